/* Each cell draws only inside its own outline, so the order of cells does not matter. */
#include "base/integer.h"
#include "render/decor.h"
#include <fellmap/internal/blend.h>

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>
#include <fellmap/paint.h>

#include <stdio.h>
#include <string.h>

#define WHITE 0xFFFFFFFFU
#define BLACK 0xFF101010U
#define OUTLINE 0x30000000U
#define GRID 0x80000000U
#define BORDER_SHADE 0x60000000U

typedef struct cell_pen {
    const fell_renderer *renderer;
    fell_render_target surface;
    fell_rect area;   /* From the cell's corner, */
    fell_rect inside; /* and what of the cell's square lies in it. */
} cell_pen;

/* Blends part of a row of the cell. `coverage` belongs to `left`, and may be NULL. */
static void blend_span(const cell_pen *pen, int32_t y, int32_t left, int32_t right, uint32_t color,
                       const uint8_t *coverage)
{
    const fell_pixel_span span = fell_cell_span(pen->renderer, y);
    const int32_t from = fell_max(fell_max(left, pen->inside.x), span.start);
    const int32_t to = fell_min(fell_min(right, pen->inside.x + pen->inside.width), span.end);
    uint32_t *row =
        (uint32_t *)pen->surface.pixels + (size_t)(y - pen->area.y) * pen->surface.stride;
    for (int32_t x = from; x < to; x++) {
        const uint32_t alpha = coverage ? (color >> 24) * coverage[x - left] / 255 : color >> 24;
        if (row[x - pen->area.x])
            row[x - pen->area.x] =
                fell_color_blend(row[x - pen->area.x], alpha << 24 | (color & 0xFFFFFF));
    }
}

static void tint(const cell_pen *pen, uint32_t color)
{
    for (int32_t y = pen->inside.y; color && y < pen->inside.y + pen->inside.height; y++)
        blend_span(pen, y, 0, pen->renderer->cell, color, NULL);
}

static void outline(const cell_pen *pen, uint32_t color)
{
    for (int32_t y = pen->inside.y; y < pen->inside.y + pen->inside.height; y++)
        blend_span(pen, y, 0, y == 0 ? pen->renderer->cell : fell_inset_at(pen->renderer, y) + 1,
                   color, NULL);
}

/* `shift` is from the cell's center to the stamp's. */
static void press(const cell_pen *pen, const fell_stamp *stamp, fell_point shift, uint32_t color)
{
    const int32_t left = (pen->renderer->cell - stamp->width) / 2 + shift.x;
    const int32_t top = (pen->renderer->cell_height - stamp->height) / 2 + shift.y;
    const int32_t end = fell_min(top + stamp->height, pen->inside.y + pen->inside.height);
    for (int32_t y = fell_max(top, pen->inside.y); stamp->coverage && color && y < end; y++)
        blend_span(pen, y, left, left + stamp->width, color,
                   stamp->coverage + (y - top) * stamp->width);
}

static void press_text(const cell_pen *pen, const fell_stamp *stamp, fell_point shift)
{
    for (int side = 0; side < 4; side++)
        press(pen, stamp, fell_grid_neighbor(FELL_GRID_SQUARE, shift, side), BLACK);
    press(pen, stamp, shift, WHITE);
}

static void press_coordinates(const cell_pen *pen, fell_point cell)
{
    const fell_decor *decor = pen->renderer->decor;
    char text[32];
    snprintf(text, sizeof text, "%d,%d", cell.x, cell.y);
    int32_t width = 0;
    for (const char *at = text; *at; at++)
        width += decor->digits[strchr(FELL_DIGITS, *at) - FELL_DIGITS].width;
    /* Long ones go nearer the middle, where a hex is wider. */
    fell_point shift = {-width / 2, -decor->side * (strlen(text) > 5 ? 16 : 29) / 100};
    for (const char *at = text; *at; at++) {
        const fell_stamp *digit = &decor->digits[strchr(FELL_DIGITS, *at) - FELL_DIGITS];
        press_text(pen, digit, (fell_point){shift.x + digit->width / 2, shift.y});
        shift.x += digit->width;
    }
}

static void press_location(const cell_pen *pen, const fell_location_look *look)
{
    const fell_decor *decor = pen->renderer->decor;
    const uint32_t color = look->color;
    const bool light = (color >> 16 & 255) * 3 + (color >> 8 & 255) * 6 + (color & 255) > 1500;
    if (!color) {
        press_text(pen, &look->label, (fell_point){0, 0});
        return;
    }
    press(pen, &decor->symbols[FELL_SYMBOL_DISC_RIM], (fell_point){0, 0}, light ? BLACK : WHITE);
    press(pen, &decor->symbols[FELL_SYMBOL_DISC], (fell_point){0, 0}, color);
    press(pen, &look->label, (fell_point){0, 0}, light ? BLACK : WHITE);
}

static void draw_cell(const cell_pen *pen, fell_point cell, uint16_t value)
{
    const fell_decor *decor = pen->renderer->decor;
    const fell_highlight highlight = decor->options.highlight
                                         ? decor->options.highlight(decor->options.user, cell)
                                         : (fell_highlight){0};
    if (decor->side == 0) {
        tint(pen, highlight.ring ? highlight.ring : highlight.tint);
        return;
    }

    const fell_entry_look *look = &decor->entries[value];
    for (fell_symbol symbol = 0; look->symbols >> symbol; symbol++)
        if (look->symbols >> symbol & 1)
            press(pen, &decor->symbols[symbol], (fell_point){0, 0}, fell_symbol_color(symbol));
    if (decor->options.style == FELL_STYLE_COLOR || decor->options.outlines)
        outline(pen, decor->options.outlines ? GRID : OUTLINE);
    if (decor->options.style == FELL_STYLE_COLOR &&
        !fell_rect_has_point(fell_view_playable(pen->renderer->view), cell))
        tint(pen, BORDER_SHADE);
    tint(pen, highlight.tint);
    press(pen, &decor->symbols[FELL_SYMBOL_RING], (fell_point){0, 0}, highlight.ring);

    const int32_t spread =
        look->labels[0].height && look->labels[1].height ? look->labels[0].height / 2 : 0;
    const int32_t middle = decor->options.coordinates ? decor->side / 7 : 0;
    press_text(pen, &look->labels[0], (fell_point){0, middle - spread});
    press_text(pen, &look->labels[1], (fell_point){0, middle + spread});

    const uint64_t location = fell_table_get(&decor->location_at, fell_decor_key(cell));
    if (location)
        press_location(pen, &decor->locations[location - 1]);
    if (decor->options.coordinates)
        press_coordinates(pen, cell);
}

fell_status fell_decor_draw(const fell_renderer *renderer, fell_rect area,
                            fell_render_target surface, fell_error *err)
{
    const fell_rect cells = fell_cells_under(renderer, area);
    const fell_rect square = {0, 0, renderer->cell, renderer->cell_height};
    for (int32_t y = cells.y; y < cells.y + cells.height; y++) {
        for (int32_t x = cells.x; x < cells.x + cells.width; x++) {
            const fell_point cell = {(renderer->region.x + x) * renderer->shrink,
                                     (renderer->region.y + y) * renderer->shrink};
            cell_pen pen = {renderer, .surface = surface};
            pen.area = fell_area_from_cell(renderer, area, (fell_point){x, y});
            pen.inside = fell_rect_intersection(pen.area, square);
            if (fell_rect_is_empty(pen.inside))
                continue;
            uint16_t value = 0;
            if (renderer->decor->side > 0)
                FELL_TRY(fell_view_read(renderer->view, FELL_PLANE_TERRAIN,
                                        (fell_rect){cell.x, cell.y, 1, 1}, &value, 1, err));
            draw_cell(&pen, cell, value);
        }
    }
    return FELL_OK;
}
