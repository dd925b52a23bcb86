/* Blank sheets for artists: each icon has its number or its mask, and a sketch of what belongs
 * there. */
#include "assets/terrdb/database.h"
#include "base/deferred_cairo.h"

#include <fellmap/internal/image.h>

enum {
    SIDE = 32,
    HALF = SIDE / 2,
    RIM = 5,
    LABEL_WIDTH = 20,
    LABEL_HEIGHT = 12,
    MAX_PIXELS = 1 << 26,
};

typedef enum ink {
    PAPER,
    WATER,
    LAND,
    FRAME
} ink;

/* Clockwise from the left end of the north side, and around to it again. */
static const fell_point corners[2][7] = {
    {{-16, -16}, {16, -16}, {16, 16}, {-16, 16}, {-16, -16}},
    {{-8, -16}, {8, -16}, {16, 0}, {8, 16}, {-8, 16}, {-16, 0}, {-8, -16}},
};

static cairo_status_t append_bytes(void *array, const unsigned char *bytes, unsigned size)
{
    g_byte_array_append(array, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

/* Every other icon is darker, so that it stands out from its neighbors on the sheet. */
static void dip(cairo_t *cairo, ink chosen, int32_t icon)
{
    static const double inks[][3] = {
        {0.97, 0.96, 0.92}, {0.58, 0.76, 0.96}, {0.62, 0.84, 0.5}, {0.8, 0.74, 0.68}};
    const double light = icon % 2 ? 0.9 : 1;
    cairo_set_source_rgb(cairo, inks[chosen][0] * light, inks[chosen][1] * light,
                         inks[chosen][2] * light);
}

/* A river has an arm to each side that it joins. The others have a rim on each that they don't. */
static void sketch_mask(cairo_t *cairo, fell_graphic graphic, fell_grid grid, int32_t icon)
{
    const bool is_river = graphic == FELL_GRAPHIC_RIVER;
    dip(cairo, is_river ? PAPER : graphic == FELL_GRAPHIC_LAND ? LAND : WATER, icon);
    cairo_paint(cairo);
    for (int side = 0; side < fell_grid_sides(grid); side++) {
        const fell_point *ends = &corners[grid][side];
        const int joined = icon / 2 >> side & 1;
        if (is_river) {
            cairo_move_to(cairo, 0, 0);
            cairo_line_to(cairo, joined * (ends[0].x + ends[1].x),
                          joined * (ends[0].y + ends[1].y));
        } else if (!joined) {
            cairo_move_to(cairo, ends[0].x, ends[0].y);
            cairo_line_to(cairo, ends[1].x, ends[1].y);
        }
    }

    dip(cairo, is_river ? WATER : PAPER, icon);
    cairo_set_line_width(cairo, 2 * RIM);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_stroke(cairo);
}

/* A strip on the side that faces the map shows the cell there, between its two flanks. */
static void sketch_edge(cairo_t *cairo, int32_t icon)
{
    /* The side of the map, and water or land from west to east. The first is a corner. */
    static const char *const kinds[] = {"",     "Nwww", "Nwww", "Swww", "Swww",
                                        "Nlll", "Nlll", "Slll", "Slll", "Nwwl",
                                        "Nlww", "Swwl", "Slww", "Nlwl", "Slwl"};
    const char *kind = kinds[(size_t)icon % G_N_ELEMENTS(kinds)];
    cairo_save(cairo);
    if ((size_t)icon >= G_N_ELEMENTS(kinds))
        cairo_rotate(cairo, -G_PI / 2);
    for (int part = 0; *kind && part < 3; part++) {
        static const int starts[] = {-HALF, -HALF / 2, HALF / 2, HALF};
        dip(cairo, kind[1 + part] == 'w' ? WATER : LAND, icon);
        cairo_rectangle(cairo, starts[part], *kind == 'N' ? HALF / 2.0 : -HALF,
                        starts[part + 1] - starts[part], HALF / 2.0);
        cairo_fill(cairo);
    }
    cairo_restore(cairo);
}

static void write_number(cairo_t *cairo, int32_t number)
{
    uint8_t coverage[LABEL_HEIGHT * LABEL_WIDTH] = {0};
    g_autofree char *text = g_strdup_printf("%d", number);
    fell_label_draw(NULL, text, coverage, LABEL_WIDTH, LABEL_HEIGHT);

    cairo_surface_t *label = cairo_image_surface_create_for_data(
        coverage, CAIRO_FORMAT_A8, LABEL_WIDTH, LABEL_HEIGHT, LABEL_WIDTH);
    cairo_set_source_rgb(cairo, 0.1, 0.1, 0.1);
    cairo_mask_surface(cairo, label, -LABEL_WIDTH / 2.0, -LABEL_HEIGHT / 2.0);
    cairo_surface_destroy(label);
}

static void draw_icon(cairo_t *cairo, const fell_terrain *terrain, fell_grid grid, int32_t icon)
{
    /* Without smoothing, the outline has just the pixels of a cell. */
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    for (int side = 0; side < fell_grid_sides(grid); side++)
        cairo_line_to(cairo, corners[grid][side].x, corners[grid][side].y);
    cairo_clip(cairo);

    const bool is_edge = terrain->graphic == FELL_GRAPHIC_EDGE;
    dip(cairo, is_edge ? FRAME : PAPER, icon);
    cairo_paint(cairo);
    if (is_edge && grid == FELL_GRID_SQUARE)
        sketch_edge(cairo, icon);
    else if (!is_edge && terrain->graphic != FELL_GRAPHIC_OTHER)
        sketch_mask(cairo, terrain->graphic, grid, icon);

    write_number(cairo, icon + 1);
}

/* Takes the surface. NULL if that could not be made. */
static GBytes *to_png(cairo_surface_t *surface)
{
    g_autoptr(GByteArray) png = g_byte_array_new();
    const bool drawn =
        cairo_surface_write_to_png_stream(surface, append_bytes, png) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(surface);
    return drawn ? g_bytes_new(png->data, png->len) : NULL;
}

static GBytes *draw_strip(const fell_terrain *terrain, fell_grid grid)
{
    const int32_t count = fell_icon_count(terrain, grid);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, count * SIDE, SIDE);
    for (int32_t icon = 0; icon < count; icon++) {
        cairo_t *cairo = cairo_create(surface);
        cairo_translate(cairo, (icon + 0.5) * SIDE, SIDE / 2.0);
        draw_icon(cairo, terrain, grid, icon);
        cairo_destroy(cairo);
    }
    return to_png(surface);
}

/* The terrain, on a clear ground: a middle, and a patch toward each neighbor that joins. */
static void sketch_neighbors(cairo_t *cairo, uint32_t neighbors, bool on_corners)
{
    static const fell_point places[] = {{1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2},
                                        {0, 2}, {0, 1}, {0, 0}, {1, 1}};
    const int inner = on_corners ? 0 : HALF - RIM;
    const int lines[] = {-HALF, -inner, inner, HALF};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const fell_point at = places[i];
        if ((neighbors | 256) >> i & 1)
            cairo_rectangle(cairo, lines[at.x], lines[at.y], lines[at.x + 1] - lines[at.x],
                            lines[at.y + 1] - lines[at.y]);
    }
    cairo_fill(cairo);
}

static void draw_table_cell(cairo_t *cairo, const fell_sheet_plan *plan, int32_t variant,
                            int32_t cell)
{
    const int32_t label = plan->cells[cell].label;
    const fell_rect place = fell_sheet_plan_place(plan, variant, cell);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    cairo_rectangle(cairo, place.x, place.y, place.width, place.height);
    cairo_clip(cairo);

    /* A half tile is that quarter of a whole one. */
    const int32_t quarter = label % 10 - 1;
    const fell_point right_down = {!(quarter & 1), !(quarter & 2)};
    if (plan->in_quarters)
        cairo_translate(cairo, place.x + right_down.x * place.width,
                        place.y + right_down.y * place.height);
    else
        cairo_translate(cairo, place.x + place.width / 2.0, place.y + place.height / 2.0);
    cairo_scale(cairo, (double)plan->tile_size.x / SIDE, (double)plan->tile_size.y / SIDE);

    dip(cairo, LAND, cell % plan->columns + cell / plan->columns);
    sketch_neighbors(cairo, fell_sheet_plan_neighbors(plan, cell),
                     plan->matching == FELL_MATCH_CORNERS);
    if (!plan->in_quarters && plan->matching != FELL_MATCH_NONE)
        write_number(cairo, label);
}

static fell_status draw_layout(fell_sheet_desc desc, GBytes **png, fell_error *err)
{
    if (!desc.tile_size.x)
        desc.tile_size = (fell_point){SIDE, SIDE};
    g_autofree fell_sheet_plan *plan = g_new(fell_sheet_plan, 1);
    FELL_TRY(fell_sheet_plan_make(&desc, (fell_point){0, 0}, 0, plan, err));

    const int32_t cells = plan->columns * plan->rows;
    const fell_rect last = fell_sheet_plan_place(plan, plan->variants - 1, cells - 1);
    /* A table of half tiles may end in the middle of a tile. */
    const fell_point parts = {1 + (plan->in_quarters && plan->columns % 2),
                              1 + (plan->in_quarters && plan->rows % 2)};
    const fell_point size = {last.x + parts.x * last.width + plan->margin,
                             last.y + parts.y * last.height + plan->margin};
    if ((int64_t)size.x * size.y > MAX_PIXELS)
        return FELL_OK;

    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.x, size.y);
    for (int32_t i = 0; i < cells * plan->variants; i++) {
        cairo_t *cairo = cairo_create(surface);
        if (plan->cells[i % cells].label != FELL_NO_LABEL)
            draw_table_cell(cairo, plan, i / cells, i % cells);
        cairo_destroy(cairo);
    }
    *png = to_png(surface);
    return FELL_OK;
}

static fell_status add_image(fell_database *database, fell_ini_section *section, fell_grid grid,
                             GBytes *png, fell_error *err)
{
    if (!png)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "a blank sheet has at most %d icons in a row, and %d pixels",
                         INT16_MAX / SIDE, MAX_PIXELS);
    const char *id = section->name;
    g_autofree char *stem =
        g_strcanon(g_ascii_strdown(id + (*id == '^'), -1), G_CSET_a_2_z G_CSET_DIGITS, '_');
    g_autofree char *wanted = g_strconcat(stem, grid == FELL_GRID_HEX ? "-hex.png" : ".png", NULL);
    g_autofree char *name = fell_database_adopt_image(database, wanted, png);
    fell_ini_set(section, fell_image_keys[grid], name);
    return FELL_OK;
}

fell_status fell_database_add_template(fell_database *database, const char *id, fell_error *err)
{
    fell_ini_section *section;
    FELL_TRY(fell_database_need(database, id, &section, err));
    const fell_terrain_settings settings = fell_section_settings(section);
    const bool has_type = settings.terrain.graphic != FELL_GRAPHIC_NONE;
    const bool has_layout =
        settings.sheet.layout && g_ascii_strcasecmp(settings.sheet.layout, FELL_STRIP) != 0;
    if (!has_type && !has_layout)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'%s' needs a layout or a type, such as layout=blob-12x4 or type=land, to "
                         "get blank sheets",
                         id);

    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++) {
        const bool is_strip = grid == FELL_GRID_HEX || !has_layout;
        if (*fell_ini_get(section, fell_image_keys[grid]) || (is_strip && !has_type))
            continue;
        g_autoptr(GBytes) png = is_strip ? draw_strip(&settings.terrain, grid) : NULL;
        if (!is_strip)
            FELL_TRY(draw_layout(settings.sheet, &png, err));
        FELL_TRY(add_image(database, section, grid, png, err));
    }
    return FELL_OK;
}
