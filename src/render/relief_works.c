/* What stands on the land: trees and buildings. */
#include "base/memory.h"
#include "render/relief.h"

#define SHADOW 0x50101820U
#define CROWN 0xFF2E6B3AU
#define LIT_CROWN 0xFF4F9148U
#define WALL 0xFF4A2420U

enum {
    MIN_FIGURE = 5, /* Pixels a tile. Below it, a tile takes its objects' color. */
};

static fell_knot nudged(fell_knot knot, double shift, double scale)
{
    return (fell_knot){knot.x + knot.radius * shift, knot.y + knot.radius * shift,
                       knot.radius * scale};
}

static void draw_disc(const fell_canvas *canvas, fell_knot disc, uint32_t color)
{
    fell_canvas_stroke(canvas, disc, disc, (fell_pen){.color = color});
}

static void draw_figure(const fell_canvas *canvas, uint8_t figure, fell_knot place)
{
    if (figure == FELL_FIGURE_TREE) {
        draw_disc(canvas, nudged(place, 0.22, 1), SHADOW);
        draw_disc(canvas, place, CROWN);
        draw_disc(canvas, nudged(place, -0.2, 0.58), LIT_CROWN);
    } else if (figure == FELL_FIGURE_BUILDING) {
        fell_canvas_square(canvas, nudged(place, 0.2, 0.9), SHADOW);
        fell_canvas_square(canvas, nudged(place, 0, 0.9), WALL);
        fell_canvas_square(canvas, nudged(place, 0, 0.72), FELL_INK_ROOF);
    }
}

static void draw_site(const fell_patch *patch, fell_point tile, const fell_site_look *site)
{
    static const fell_knot places[] = {{0.5, 0.19, 0.15},
                                       {0.81, 0.5, 0.15},
                                       {0.5, 0.81, 0.15},
                                       {0.19, 0.5, 0.15},
                                       {0.5, 0.5, 0.38}};
    const int32_t cell = patch->renderer->cell;
    const fell_plot plot = fell_patch_plot(patch, tile.x, tile.y);
    /* Only the tile's own pixels, since its neighbor may be in another patch. */
    const fell_canvas canvas = {plot.pixels,      plot.stride,      plot.part.width,
                                plot.part.height, .x = plot.part.x, .y = plot.part.y};
    uint8_t boldest = FELL_FIGURE_NONE;
    for (size_t i = 0; i < FELL_COUNT(places); i++) {
        boldest = site->figures[i] > boldest ? site->figures[i] : boldest;
        if (cell >= MIN_FIGURE)
            draw_figure(
                &canvas, site->figures[i],
                (fell_knot){places[i].x * cell, places[i].y * cell, places[i].radius * cell});
    }
    if (cell >= MIN_FIGURE || boldest == FELL_FIGURE_NONE)
        return;

    /* The hills show through a forest. */
    const uint32_t color = boldest == FELL_FIGURE_TREE ? FELL_INK_FOREST : FELL_INK_ROOF;
    for (int32_t y = 0; y < plot.part.height; y++)
        for (uint32_t *at = fell_plot_row(&plot, y), *end = at + plot.part.width; at < end; at++)
            *at = fell_color_blend(*at, color);
}

void fell_relief_draw_objects(const fell_patch *patch)
{
    const fell_relief *relief = patch->renderer->relief;
    for (int32_t y = patch->tiles.y; y < patch->tiles.y + patch->tiles.height; y++) {
        for (int32_t x = patch->tiles.x; x < patch->tiles.x + patch->tiles.width; x++) {
            const uint16_t value = patch->cells[fell_patch_index(patch, x, y)];
            if (value > 0 && value < relief->site_count)
                draw_site(patch, (fell_point){x, y}, &relief->sites[value]);
        }
    }
}
