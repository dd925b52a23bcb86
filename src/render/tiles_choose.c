/* Chooses the tiles of many cells, as fell_icon_choose would one by one. */
#include "base/integer.h"
#include "render/tiles.h"
#include "terrain/choice.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

enum {
    STRETCH = 1024, /* Cells that are read at once. */
    MEMORY = 1024,
};

#define OFF_MAP UINT32_MAX

typedef struct chooser {
    const fell_renderer *renderer;
    fell_grid grid;
    fell_rect map;
    fell_rect read; /* Where `values` lie: three rows, and a column more on each side. */
    uint16_t values[3][STRETCH + 2];
    /* For even and odd columns. */
    fell_point steps[2][6];
    /* 1 + (run, value), then in the lowest bit whether they join. */
    uint64_t answers[MEMORY];
} chooser;

static uint32_t value_at(const chooser *c, fell_point cell)
{
    return (uint32_t)cell.x < (uint32_t)c->map.width && (uint32_t)cell.y < (uint32_t)c->map.height
               ? c->values[cell.y - c->read.y][cell.x - c->read.x]
               : OFF_MAP;
}

static bool look(void *user, fell_point cell, fell_palette_entry *entry)
{
    const chooser *c = user;
    const uint32_t value = value_at(c, cell);
    *entry = fell_view_palette_entry(c->renderer->view, value);
    return value != OFF_MAP;
}

static bool joins(chooser *c, uint32_t run, uint32_t value)
{
    if (value == OFF_MAP)
        return true;
    const uint64_t key = ((uint64_t)run << 16 | value) + 1;
    uint64_t *answer = &c->answers[(run * 37 + value) % MEMORY];
    if (*answer >> 1 != key) {
        const fell_palette_entry entry = fell_view_palette_entry(c->renderer->view, value);
        *answer = key << 1 | fell_icon_joins(c->renderer->tiles->runs.items[run].terrain, &entry);
    }
    return *answer & 1;
}

static uint32_t choose(chooser *c, uint32_t index, fell_point cell)
{
    if (index == FELL_NO_RUN)
        return 0;
    const fell_tiles *tiles = c->renderer->tiles;
    const fell_tile_run *run = &tiles->runs.items[index];
    if (!run->has_icons)
        return run->first;
    if (run->terrain->graphic == FELL_GRAPHIC_OTHER)
        return run->first + fell_icon_chance(cell, tiles->seed) % run->count;
    if (!fell_graphic_joins(run->terrain->graphic))
        return run->first + (uint32_t)fell_icon_choose(
                                tiles->set, run->terrain,
                                &(fell_surroundings){c->grid, cell, tiles->seed, look, c});

    uint32_t icon = fell_icon_chance(cell, tiles->seed) & 1;
    const fell_point *step = c->steps[cell.x & 1];
    for (uint32_t bit = 2; bit < run->count; bit *= 2, step++)
        icon |=
            bit * joins(c, index, value_at(c, (fell_point){cell.x + step->x, cell.y + step->y}));
    return run->first + icon;
}

fell_status fell_renderer_choose_tiles(const fell_renderer *renderer, fell_point start,
                                       size_t count, uint32_t *grounds, uint32_t *overlays,
                                       fell_error *err)
{
    const fell_view *view = renderer->view;
    chooser c = {renderer, fell_view_grid(view), .map = fell_view_bounds(view, FELL_PLANE_TERRAIN)};
    for (int32_t odd = 0; odd < 2; odd++) {
        for (int side = 0; side < fell_grid_sides(c.grid); side++) {
            c.steps[odd][side] = fell_grid_neighbor(c.grid, (fell_point){odd, 0}, side);
            c.steps[odd][side].x -= odd;
        }
    }

    for (size_t done = 0; done < count; done++, start.x++) {
        if (done % STRETCH == 0) {
            const int32_t width = (int32_t)fell_min64((int64_t)(count - done), STRETCH);
            c.read =
                fell_rect_intersection(c.map, (fell_rect){start.x - 1, start.y - 1, width + 2, 3});
            FELL_TRY(
                fell_view_read(view, FELL_PLANE_TERRAIN, c.read, c.values[0], STRETCH + 2, err));
        }
        const uint32_t *used =
            renderer->tiles->used[c.values[start.y - c.read.y][start.x - c.read.x]];
        if (grounds)
            grounds[done] = choose(&c, used[0], start);
        if (overlays)
            overlays[done] = choose(&c, used[1], start);
    }
    return FELL_OK;
}
