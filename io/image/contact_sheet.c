/* Contact sheets. */
#include <fellmap/internal/contact_sheet.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/image.h>
#include <fellmap/internal/work.h>

#include <glib.h>
#include <string.h>

enum {
    THUMBNAIL_SIDE = 512, /* At most, unless the caller sets the scale. */
    NARROWEST_SLOT = 140, /* Holds the label of any seed. */
    GAP = 8,
    LABEL_HEIGHT = 16,
    LABEL_ROOM = 22,
    MAX_PIXELS = 1 << 28,
};

#define BACKGROUND 0xFF202226U

struct fell_contact_sheet {
    int32_t count;
    int32_t shrink; /* Pixels of a map's picture across one of the sheet, at least. */
    fell_point thumbnail, slot;
    int32_t columns, added;
    int32_t width, height;
    uint32_t *pixels;
};

static int32_t divide_up(int32_t value, int32_t divisor)
{
    return (value - 1) / divisor + 1;
}

static fell_status lay_out(fell_contact_sheet *sheet, fell_rect whole, bool is_scaled,
                           fell_error *err)
{

    sheet->shrink = is_scaled ? divide_up(MAX(whole.width, whole.height), THUMBNAIL_SIDE) : 1;
    sheet->thumbnail =
        (fell_point){divide_up(whole.width, sheet->shrink), divide_up(whole.height, sheet->shrink)};
    sheet->slot = (fell_point){MAX(sheet->thumbnail.x, NARROWEST_SLOT) + GAP,
                               sheet->thumbnail.y + LABEL_ROOM + GAP};
    while (sheet->columns * sheet->columns < sheet->count)
        sheet->columns++;
    sheet->width = sheet->columns * sheet->slot.x + GAP;
    sheet->height = divide_up(sheet->count, sheet->columns) * sheet->slot.y + GAP;
    const size_t count = (size_t)sheet->width * (size_t)sheet->height;
    if (count > MAX_PIXELS) {
        fell_error_set(err, FELL_ERROR_LIMIT, "the contact sheet would pass the limit of %d pixels",
                       MAX_PIXELS);
        fell_error_hint(err, "use fewer seeds or smaller cells");
        return FELL_ERROR_LIMIT;
    }
    sheet->pixels = g_try_new(uint32_t, count);
    if (!sheet->pixels)
        return FELL_FAIL_MEMORY(err);
    for (size_t i = 0; i < count; i++)
        sheet->pixels[i] = BACKGROUND;
    return FELL_OK;
}

fell_status fell_contact_sheet_create(int32_t count, fell_contact_sheet **sheet, fell_error *err)
{
    *sheet = NULL;
    if (count < 1 || count > FELL_MAX_SHEET_MAPS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a contact sheet holds 1 to %d maps",
                         FELL_MAX_SHEET_MAPS);
    *sheet = g_memdup2(&(fell_contact_sheet){count, .columns = 1}, sizeof **sheet);
    return FELL_OK;
}

void fell_contact_sheet_destroy(fell_contact_sheet *sheet)
{
    if (sheet)
        g_free(sheet->pixels);
    g_free(sheet);
}

static uint32_t *pixel_at(const fell_contact_sheet *sheet, int32_t x, int32_t y)
{
    return sheet->pixels + (size_t)y * (size_t)sheet->width + (size_t)x;
}

/* What is outside every hex shows the background. */
static uint32_t average(const uint32_t *pixels, size_t stride, int32_t width, int32_t height)
{
    uint32_t red = 0;
    uint32_t green = 0;
    uint32_t blue = 0;
    for (int32_t y = 0; y < height; y++, pixels += stride) {
        for (int32_t x = 0; x < width; x++) {
            const uint32_t pixel = pixels[x] >> 24 ? pixels[x] : BACKGROUND;
            red += pixel >> 16 & 0xFF;
            green += pixel >> 8 & 0xFF;
            blue += pixel & 0xFF;
        }
    }
    const uint32_t divisor = (uint32_t)MAX(width * height, 1);
    return 0xFF000000 | red / divisor << 16 | green / divisor << 8 | blue / divisor;
}

typedef struct thumbnail_job {
    const fell_contact_sheet *sheet;
    const fell_renderer *renderer;
    fell_point corner;
    int32_t shrink;
} thumbnail_job;

static fell_status draw_thumbnail_row(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    const thumbnail_job *job = user;
    const fell_rect whole = fell_renderer_bounds(job->renderer);
    const int32_t shrink = job->shrink;
    const int32_t y = (int32_t)item * shrink;
    uint32_t *to = pixel_at(job->sheet, job->corner.x, job->corner.y + (int32_t)item);
    const int32_t rows = MIN(shrink, whole.height - y);
    g_autofree uint32_t *band = g_new(uint32_t, (size_t)whole.width * (size_t)rows);
    FELL_TRY(fell_renderer_draw(job->renderer, (fell_rect){0, y, whole.width, rows}, band,
                                (size_t)whole.width, err));
    for (int32_t x = 0; x < whole.width; x += shrink)
        *to++ = average(band + x, (size_t)whole.width, MIN(shrink, whole.width - x), rows);
    return FELL_OK;
}

static void draw_label(const fell_contact_sheet *sheet, fell_point corner, const char *label)
{
    const int32_t width = sheet->slot.x - GAP;
    g_autofree uint8_t *coverage = g_malloc0((size_t)width * LABEL_HEIGHT);
    fell_label_draw(NULL, label, coverage, width, LABEL_HEIGHT);
    for (int32_t y = 0; y < LABEL_HEIGHT; y++) {
        for (int32_t x = 0; x < width; x++) {
            const uint32_t light = coverage[y * width + x] * 3U / 4;
            *pixel_at(sheet, corner.x + x, corner.y + y) = BACKGROUND + light * 0x010101;
        }
    }
}

static fell_status draw_next(const fell_context *ctx, fell_contact_sheet *sheet,
                             const fell_renderer *renderer, const char *label, fell_error *err)
{
    const fell_rect whole = fell_renderer_bounds(renderer);
    if (sheet->added == sheet->count)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the contact sheet has no place for this map");

    const fell_point corner = {GAP + sheet->added % sheet->columns * sheet->slot.x,
                               GAP + sheet->added / sheet->columns * sheet->slot.y};
    const int32_t shrink = MAX(divide_up(whole.width, sheet->thumbnail.x),
                               divide_up(whole.height, sheet->thumbnail.y));
    thumbnail_job job = {sheet, renderer, corner, MAX(shrink, sheet->shrink)};
    const fell_work work = {draw_thumbnail_row, &job, (uint64_t)divide_up(whole.height, job.shrink),
                            NULL};
    FELL_TRY(fell_work_run(ctx, &work, err));
    draw_label(sheet, (fell_point){corner.x, corner.y + sheet->thumbnail.y + 2}, label);
    sheet->added++;
    return FELL_OK;
}

fell_status fell_contact_sheet_add(const fell_context *ctx, fell_contact_sheet *sheet,
                                   const fell_view *view, const fell_render_options *options,
                                   const char *label, fell_error *err)
{
    const fell_rect cells = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const bool is_hex = fell_view_grid(view) == FELL_GRID_HEX;
    fell_render_options fitted = *options;
    fitted.label = fell_label_draw;
    if (!options->cell) {
        const int32_t room = is_hex || options->style == FELL_STYLE_ICONS ? 2 * THUMBNAIL_SIDE - 64
                                                                          : THUMBNAIL_SIDE * 3 / 4;
        fitted.cell = MAX(room / MAX(cells.width, cells.height), is_hex ? 4 : 1);
        fitted.relief.contours = FELL_NO_CONTOURS;
    }

    fell_renderer *renderer;
    FELL_TRY(fell_renderer_create(ctx, view, &fitted, &renderer, err));
    fell_status status = sheet->pixels
                             ? FELL_OK
                             : lay_out(sheet, fell_renderer_bounds(renderer), !options->cell, err);
    if (status == FELL_OK)
        status = draw_next(ctx, sheet, renderer, label, err);
    fell_renderer_destroy(renderer);
    return status;
}

static fell_status copy_area(const void *source, fell_rect area, void *pixels, size_t stride,
                             fell_error *err)
{
    (void)err;
    for (int32_t y = 0; y < area.height; y++)
        memcpy((uint32_t *)pixels + (size_t)y * stride, pixel_at(source, area.x, area.y + y),
               (size_t)area.width * sizeof(uint32_t));
    return FELL_OK;
}

fell_picture fell_contact_sheet_picture(const fell_contact_sheet *sheet)
{
    return (fell_picture){
        .width = sheet->width,
        .height = sheet->height,
        .draw = copy_area,
        .source = sheet,
    };
}
