/* Tiles for terrain without a sheet: its symbols, and its name unless the set gives it a look. */
#include "base/integer.h"
#include "render/symbols.h"
#include "render/tiles.h"

#include <string.h>

enum {
    MIN_SIDE = 12,
    MAX_SIDE = 128,
    MAX_PIXELS = 1 << 22, /* Past that, the other terrains are their colors alone. */
};

typedef struct icon_canvas {
    int32_t side;
    uint32_t *pixels;
    uint8_t *coverage;
} icon_canvas;

static uint32_t lay_over(uint32_t under, uint32_t color, uint32_t alpha)
{
    const uint32_t rest = (under >> 24) * (255 - alpha) / 255;
    uint32_t mixed = (alpha + rest) << 24;
    for (unsigned shift = 0; shift < 24; shift += 8)
        mixed |= ((color >> shift & 255) * alpha + (under >> shift & 255) * rest) / (alpha + rest)
                 << shift;
    return mixed;
}

/* `place` is where the coverage goes. */
static void press(const icon_canvas *on, fell_rect place, uint32_t color)
{
    for (int32_t y = 0; y < place.height; y++) {
        uint32_t *row = on->pixels + (size_t)(place.y + y) * (size_t)on->side + place.x;
        for (int32_t x = 0; x < place.width; x++) {
            const uint32_t alpha = (color >> 24) * on->coverage[y * place.width + x] / 255;
            row[x] = alpha ? lay_over(row[x], color, alpha) : row[x];
        }
    }
}

/* An overlay's name goes below its ground's. */
static void press_name(const icon_canvas *on, const fell_render_options *options,
                       const fell_palette_entry *entry)
{
    const int32_t width = on->side * 76 / 100;
    const int32_t height = on->side * 34 / 100;
    const fell_point corner = {(on->side - width) / 2,
                               on->side / 2 - (*entry->overlay ? 0 : height)};
    memset(on->coverage, 0, (size_t)width * (size_t)height);
    options->label(options->user, *entry->overlay ? entry->overlay : entry->terrain, on->coverage,
                   width, height);
    for (int side = 0; side < 4; side++) {
        const fell_point shadow = fell_grid_neighbor(FELL_GRID_SQUARE, corner, side);
        press(on, (fell_rect){shadow.x, shadow.y, width, height}, 0xFF101010);
    }
    press(on, (fell_rect){corner.x, corner.y, width, height}, 0xFFFFFFFF);
}

static void draw(const icon_canvas *on, const fell_tile_run *run, uint32_t symbols)
{
    for (int32_t i = 0; i < on->side * on->side; i++)
        on->pixels[i] = run->color;
    for (fell_symbol symbol = 0; symbols >> symbol; symbol++) {
        if (symbols >> symbol & 1) {
            fell_symbol_draw(symbol, on->coverage, on->side);
            press(on, (fell_rect){0, 0, on->side, on->side}, fell_symbol_color(symbol));
        }
    }
}

bool fell_tiles_draw_stand_ins(const fell_renderer *renderer, const fell_render_options *options)
{
    const fell_tiles *tiles = renderer->tiles;
    uint8_t coverage[MAX_SIDE * MAX_SIDE];
    icon_canvas on = {fell_min(renderer->cell, MAX_SIDE), .coverage = coverage};
    const size_t size = (size_t)on.side * (size_t)on.side;
    for (size_t i = 0, spent = 0;
         on.side >= MIN_SIDE && i < tiles->tiler->runs.count && spent < MAX_PIXELS; i++) {
        const fell_tile_run *run = &tiles->tiler->runs.items[i];
        const uint32_t symbols = run->terrain ? fell_symbols_of(tiles->tiler->set, &run->entry) : 0;
        const bool is_named =
            options->label && (!run->terrain || (*run->entry.overlay && !symbols && !run->color));
        if (run->sheet || run->layer == FELL_NO_LAYER || !(symbols || is_named))
            continue;
        on.pixels = fell_alloc(&renderer->allocator, size, sizeof *on.pixels);
        if (!on.pixels)
            return false;
        tiles->art[i] = (fell_tile_icons){
            .sheet = {.width = on.side, .height = on.side, .count = 1, .pixels = on.pixels},
            .stand_in = on.pixels};
        spent += size;
        draw(&on, run, symbols);
        if (is_named)
            press_name(&on, options, &run->entry);
    }
    return true;
}
