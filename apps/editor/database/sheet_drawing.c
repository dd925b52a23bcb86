#include "database/sheet_drawing.h"

#include "base/widgets.h"

enum {
    CHECKERBOARD_SIDE = 16,
    MAX_SURFACE_SIDE = INT16_MAX,
};

/* A tile has three zones each way, and a half tile the two toward its own corner. */
static const uint32_t zone_bits[3][3] = {{128, 1, 2}, {64, 0, 4}, {32, 16, 8}};

static int zones_across(const fell_sheet_plan *plan)
{
    return plan->in_quarters ? 2 : 3;
}

static uint32_t zone_bit(const fell_sheet_plan *plan, int32_t cell, int column, int row)
{
    const int quarter = plan->in_quarters ? fell_sheet_plan_quarter(plan, cell) : 0;
    return zone_bits[row + quarter / 2][column + quarter % 2];
}

uint32_t sheet_bit_at(const fell_sheet_plan *plan, int32_t cell, double x, double y)
{
    const int zones = zones_across(plan);
    return zone_bit(plan, cell, MIN((int)(x * zones), zones - 1),
                    MIN((int)(y * zones), zones - 1)) &
           fell_sheet_plan_bits(plan, cell);
}

cairo_surface_t *sheet_surface_new(const fell_sheet_image *image)
{
    if (!image->pixels || MAX(image->width, image->height) > MAX_SURFACE_SIDE)
        return NULL;
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, image->width, image->height);
    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS)
        return surface;

    /* The download premultiplies, as cairo needs. */
    const size_t size = (size_t)image->width * (size_t)image->height * sizeof *image->pixels;
    g_autoptr(GdkTexture) texture =
        texture_take(g_memdup2(image->pixels, size), image->width, image->height);
    gdk_texture_download(texture, cairo_image_surface_get_data(surface),
                         (size_t)cairo_image_surface_get_stride(surface));
    cairo_surface_mark_dirty(surface);
    return surface;
}

void sheet_draw_checkerboard(cairo_t *cr)
{
    uint32_t pixels[CHECKERBOARD_SIDE * CHECKERBOARD_SIDE];
    for (int i = 0; i < CHECKERBOARD_SIDE * CHECKERBOARD_SIDE; i++)
        pixels[i] = checkerboard_color(i % CHECKERBOARD_SIDE, i / CHECKERBOARD_SIDE);
    cairo_surface_t *checks =
        sheet_surface_new(&(fell_sheet_image){CHECKERBOARD_SIDE, CHECKERBOARD_SIDE, pixels});

    cairo_set_source_surface(cr, checks, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_REPEAT);
    cairo_paint(cr);
    cairo_surface_destroy(checks);
}

void sheet_draw_image(cairo_t *cr, cairo_surface_t *surface)
{
    cairo_set_source_surface(cr, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
}

static void trace(cairo_t *cr, fell_rect place)
{
    cairo_rectangle(cr, place.x, place.y, place.width, place.height);
}

void sheet_draw_shade(cairo_t *cr, fell_rect all, fell_rect kept)
{
    cairo_save(cr);
    trace(cr, all);
    trace(cr, kept);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.5);
    cairo_fill(cr);
    cairo_restore(cr);
}

static void draw_unused(cairo_t *cr, fell_rect place)
{
    trace(cr, place);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.45);
    cairo_fill(cr);

    cairo_move_to(cr, place.x, place.y + place.height);
    cairo_line_to(cr, place.x + place.width, place.y);
    cairo_set_source_rgba(cr, 1, 1, 1, 0.6);
    cairo_stroke(cr);
}

/* The marks are smaller than their zones and have a light rim, to show on any art and hide little.
 */
static void draw_mask(cairo_t *cr, const fell_sheet_plan *plan, int32_t cell, fell_rect place)
{
    const uint32_t joined =
        fell_sheet_plan_neighbors(plan, cell) & fell_sheet_plan_bits(plan, cell);
    const int zones = zones_across(plan);
    const double width = (double)place.width / zones;
    const double height = (double)place.height / zones;

    for (int row = 0; row < zones; row++)
        for (int column = 0; column < zones; column++)
            if (joined & zone_bit(plan, cell, column, row))
                cairo_rectangle(cr, place.x + (column + 0.3) * width,
                                place.y + (row + 0.3) * height, 0.4 * width, 0.4 * height);
    cairo_set_source_rgb(cr, 0.88, 0.1, 0.3);
    cairo_fill_preserve(cr);
    cairo_set_source_rgba(cr, 1, 1, 1, 0.9);
    cairo_stroke(cr);
}

static void draw_tile(cairo_t *cr, const fell_sheet_plan *plan, int32_t cell, fell_rect place)
{
    if (plan->cells[cell].label == FELL_NO_LABEL)
        draw_unused(cr, place);
    else
        draw_mask(cr, plan, cell, place);

    trace(cr, place);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.7);
    cairo_stroke(cr);
}

void sheet_draw_plan(cairo_t *cr, const fell_sheet_plan *plan, int32_t selected, double pixel)
{
    const int32_t cells = plan->columns * plan->rows;
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE);
    cairo_set_line_width(cr, pixel);
    for (int32_t i = 0; i < cells * plan->variants; i++)
        draw_tile(cr, plan, i % cells, fell_sheet_plan_place(plan, i / cells, i % cells));

    /* One label serves all variants. */
    for (int32_t variant = 0; selected >= 0 && variant < plan->variants; variant++)
        trace(cr, fell_sheet_plan_place(plan, variant, selected));
    cairo_set_line_width(cr, 3 * pixel);
    cairo_set_source_rgb(cr, 1, 0.85, 0.1);
    cairo_stroke(cr);
}
