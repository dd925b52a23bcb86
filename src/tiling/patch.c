/*
 * Chooses the tiles of one layer, for a patch of cells at a time.
 *
 * A layer holds a terrain on its own cells and on those that have it as their base. From there it
 * spreads one cell further, beneath any neighbor that lies higher than the cell it comes from. So
 * the clear rim of a higher terrain always shows the very terrain that lies beside it. icons.c
 * gives the same tiles for a single cell.
 */
#include "tiling/choice.h"
#include "tiling/tiler.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/sheets.h>

#include <string.h>

enum {
    REACH = FELL_TILING_REACH,
    STRIDE = FELL_TILE_PATCH_STRIDE,
};

/* One layer of a patch. Both lists have a run for each cell, or FELL_NO_RUN. */
typedef struct layer_patch {
    fell_tile_patch *patch;
    const fell_tile_run *runs;
    uint32_t own[FELL_TILE_PATCH_CELLS];
    /* With what has spread, up to one cell around the area. */
    uint32_t held[FELL_TILE_PATCH_CELLS];
} layer_patch;

static int32_t index_of(const fell_tile_patch *patch, fell_point cell)
{
    return (cell.y - patch->area.y + REACH) * STRIDE + cell.x - patch->area.x + REACH;
}

static fell_point nearest_on_map(const fell_tile_patch *patch, fell_point cell)
{
    return (fell_point){fell_clamp(cell.x, 0, patch->map.width - 1),
                        fell_clamp(cell.y, 0, patch->map.height - 1)};
}

static void note_distinct(fell_tile_patch *patch, uint16_t value)
{
    for (size_t i = patch->distinct_count; i-- > 0;)
        if (patch->distinct[i] == value)
            return;
    patch->distinct[patch->distinct_count++] = value;
}

fell_status fell_tile_patch_read(fell_tile_patch *patch, fell_rect area, fell_error *err)
{
    const fell_view *view = patch->tiler->view;
    if (fell_view_palette_size(view) != patch->tiler->palette_size)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the palette has grown; make a new tiler");
    patch->map = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    patch->area = area;
    const fell_rect around = fell_rect_padded(area, REACH);
    const fell_rect read = fell_rect_intersection(patch->map, around);
    FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, read,
                            &patch->values[index_of(patch, (fell_point){read.x, read.y})], STRIDE,
                            err));

    patch->distinct_count = 0;
    int32_t last = -1;
    for (fell_point at = {0, around.y}; at.y < around.y + around.height; at.y++) {
        for (at.x = around.x; at.x < around.x + around.width; at.x++) {
            const uint16_t value = patch->values[index_of(patch, nearest_on_map(patch, at))];
            patch->values[index_of(patch, at)] = value;
            if (value != last)
                note_distinct(patch, value);
            last = value;
        }
    }
    return FELL_OK;
}

/* The lowest run of a value's ground and its bases, or of its overlay, from layer `first` on. */
static uint32_t lowest_run(const fell_tiler *tiler, uint16_t value, uint32_t first)
{
    const fell_tile_run *runs = tiler->runs.items;
    uint32_t found = FELL_NO_RUN;
    uint32_t run = tiler->used[value][0];
    for (int depth = 0; depth < FELL_MAX_BASES && run != FELL_NO_RUN && runs[run].layer >= first;
         depth++, run = runs[run].base)
        found = run;

    const uint32_t overlay = tiler->used[value][1];
    return found == FELL_NO_RUN && overlay != FELL_NO_RUN && runs[overlay].layer >= first ? overlay
                                                                                          : found;
}

uint32_t fell_tile_patch_next_layer(const fell_tile_patch *patch, uint32_t first)
{
    const fell_tiler *tiler = patch->tiler;
    uint32_t next = FELL_NO_LAYER;
    for (size_t i = 0; i < patch->distinct_count; i++) {
        const uint32_t run = lowest_run(tiler, patch->distinct[i], first);
        if (run != FELL_NO_RUN && tiler->runs.items[run].layer < next)
            next = tiler->runs.items[run].layer;
    }
    return next;
}

/* The layer of a cell's own ground. Nothing spreads beneath a cell without one. */
static uint32_t top_at(const layer_patch *l, int32_t index)
{
    const uint32_t run = l->patch->tiler->used[l->patch->values[index]][0];
    return run == FELL_NO_RUN ? 0 : l->runs[run].layer;
}

static bool spreads_beneath(const layer_patch *l, int32_t from, int32_t to)
{
    if (l->own[from] == FELL_NO_RUN || !l->runs[l->own[from]].spreads)
        return false;

    /* Across a corner, a lower cell beside the two cuts it off, and fills that corner itself. */
    const int32_t across = to % STRIDE - from % STRIDE;
    const uint32_t top = top_at(l, from);
    return top < top_at(l, to) && top <= top_at(l, from + across) && top <= top_at(l, to - across);
}

/* Of several terrains that share the layer, one at a side comes before one at a corner. */
static uint32_t spread_to(const layer_patch *l, int32_t index)
{
    static const int32_t steps[8] = {-STRIDE,    1,          STRIDE,     -1,
                                     1 - STRIDE, 1 + STRIDE, STRIDE - 1, -STRIDE - 1};
    for (size_t i = 0; i < FELL_COUNT(steps); i++)
        if (spreads_beneath(l, index + steps[i], index))
            return l->own[index + steps[i]];
    return FELL_NO_RUN;
}

static void find_region(layer_patch *l, uint32_t layer)
{
    const fell_tile_patch *patch = l->patch;
    const fell_point size = {patch->area.width + 2 * REACH, patch->area.height + 2 * REACH};
    int32_t last = -1;
    uint32_t run = FELL_NO_RUN;
    for (int32_t y = 0; y < size.y; y++) {
        for (int32_t i = y * STRIDE; i < y * STRIDE + size.x; i++) {
            if (patch->values[i] != last) {
                last = patch->values[i];
                run = lowest_run(patch->tiler, patch->values[i], layer);
                run = run != FELL_NO_RUN && l->runs[run].layer == layer ? run : FELL_NO_RUN;
            }
            l->own[i] = run;
        }
    }

    for (int32_t y = 1; y < size.y - 1; y++)
        for (int32_t i = y * STRIDE + 1; i < y * STRIDE + size.x - 1; i++)
            l->held[i] =
                l->own[i] == FELL_NO_RUN && top_at(l, i) > layer ? spread_to(l, i) : l->own[i];
}

static bool is_sister(const layer_patch *l, uint32_t run, int32_t index)
{
    fell_tile_patch *patch = l->patch;
    const uint16_t value = patch->values[index];
    const uint64_t key = ((uint64_t)run << 16 | value) + 1;
    uint64_t *answer = &patch->answers[(run * 37 + value) % FELL_TILE_PATCH_ANSWERS];
    if (*answer >> 1 != key) {
        const fell_palette_entry entry = fell_view_palette_entry(patch->tiler->view, value);
        *answer = key << 1 | fell_icon_joins(l->runs[run].terrain, l->runs[run].sheet,
                                             patch->tiler->grid, &entry);
    }
    return *answer & 1;
}

static bool joins(const layer_patch *l, fell_point cell, fell_point neighbor)
{
    if (!fell_rect_has_point(l->patch->map, neighbor))
        return true;
    const int32_t from = index_of(l->patch, cell);
    const int32_t to = index_of(l->patch, neighbor);
    const uint32_t run = l->held[from];
    return (l->held[to] != FELL_NO_RUN && l->runs[l->held[to]].terrain == l->runs[run].terrain) ||
           spreads_beneath(l, from, to) || is_sister(l, run, to);
}

static bool look(void *user, fell_point cell, fell_palette_entry *entry)
{
    const fell_tile_patch *patch = user;
    const bool is_on_map = fell_rect_has_point(patch->map, cell);
    if (is_on_map)
        *entry = fell_view_palette_entry(patch->tiler->view, patch->values[index_of(patch, cell)]);
    return is_on_map;
}

static uint32_t chance_at(const fell_tiler *tiler, fell_point cell)
{
    return fell_icon_chance(tiler->grid, cell, tiler->origin, tiler->seed);
}

static uint32_t choose_on_cell(const layer_patch *l, fell_point cell)
{
    const uint32_t held = l->held[index_of(l->patch, cell)];
    if (held == FELL_NO_RUN)
        return 0;
    const fell_tiler *tiler = l->patch->tiler;
    const fell_tile_run *run = &l->runs[held];
    if (!run->sheet)
        return run->first;

    const fell_matching matching = run->sheet->matching;
    if (matching == FELL_MATCH_BY_TYPE && !fell_graphic_joins(run->terrain->graphic))
        return run->first +
               (uint32_t)fell_icon_choose(tiler->set, run->terrain,
                                          &(fell_surroundings){tiler->grid, cell, tiler->seed, look,
                                                               l->patch, tiler->origin});

    uint32_t mask = 0;
    for (int i = 0; matching == FELL_MATCH_BLOB && i < 8; i++) {
        const fell_point step = fell_blob_steps[i];
        mask |= (uint32_t)joins(l, cell, (fell_point){cell.x + step.x, cell.y + step.y}) << i;
    }
    const bool has_sides = matching == FELL_MATCH_SIDES || matching == FELL_MATCH_BY_TYPE;
    for (int side = 0; has_sides && side < fell_grid_sides(tiler->grid); side++)
        mask |= (uint32_t)joins(l, cell, fell_grid_neighbor(tiler->grid, cell, side)) << side;

    const uint32_t chance = chance_at(tiler, cell);
    if (matching == FELL_MATCH_BY_TYPE)
        return run->first + 2 * mask + (chance & 1);
    mask = matching == FELL_MATCH_BLOB ? fell_blob_mask(mask) : mask;
    return run->first + (uint32_t)fell_sheet_pick(run->sheet, mask, chance);
}

static uint32_t choose_on_corner(const layer_patch *l, fell_point point)
{
    int32_t cells[4];
    uint32_t held = FELL_NO_RUN;
    uint32_t mask = 0;
    for (int i = 0; i < 4; i++) {
        const fell_point cell = {point.x + fell_corner_steps[i].x,
                                 point.y + fell_corner_steps[i].y};
        cells[i] = index_of(l->patch, nearest_on_map(l->patch, cell));
        if (l->held[cells[i]] != FELL_NO_RUN) {
            held = l->held[cells[i]];
            mask |= 1U << i;
        }
    }
    if (mask == 0)
        return 0;

    const fell_tile_run *run = &l->runs[held];
    uint32_t hidden = 0;
    for (int i = 0; *run->terrain->sisters && i < 4; i++)
        hidden |= (uint32_t)(!(mask >> i & 1) && is_sister(l, held, cells[i])) << i;
    return run->first + hidden * (uint32_t)run->sheet->count +
           (uint32_t)fell_sheet_pick(run->sheet, mask | hidden, chance_at(l->patch->tiler, point));
}

void fell_tile_patch_choose(fell_tile_patch *patch, uint32_t layer, fell_point size,
                            uint32_t *tiles, size_t stride)
{
    layer_patch l = {.patch = patch, .runs = patch->tiler->runs.items};
    find_region(&l, layer);

    const bool on_corners = patch->tiler->layers[layer].on_corners;
    for (int32_t y = 0; y < size.y; y++, tiles += stride) {
        for (int32_t x = 0; x < size.x; x++) {
            const fell_point place = {patch->area.x + x, patch->area.y + y};
            tiles[x] = on_corners ? choose_on_corner(&l, place) : choose_on_cell(&l, place);
        }
    }
}

typedef void patch_chooser(fell_tile_patch *patch, uint32_t what, uint32_t *tiles, size_t stride);

static fell_status choose_area(const fell_tiler *tiler, patch_chooser *choose, uint32_t what,
                               fell_rect area, uint32_t *tiles, size_t stride, fell_error *err)
{
    if (stride < (size_t)area.width)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the stride is less than the area's width");

    fell_tile_patch patch = {.tiler = tiler};
    for (int32_t y = 0; y < area.height; y += FELL_TILE_PATCH_ROWS) {
        for (int32_t x = 0; x < area.width; x += FELL_TILE_PATCH_COLUMNS) {
            const fell_rect part = {area.x + x, area.y + y, FELL_TILE_PATCH_COLUMNS,
                                    FELL_TILE_PATCH_ROWS};
            FELL_TRY(fell_tile_patch_read(&patch, fell_rect_intersection(area, part), err));
            choose(&patch, what, tiles + (size_t)y * stride + x, stride);
        }
    }
    return FELL_OK;
}

static void clear_area(const fell_tile_patch *patch, uint32_t *tiles, size_t stride)
{
    for (size_t y = 0; y < (size_t)patch->area.height; y++)
        memset(tiles + y * stride, 0, (size_t)patch->area.width * sizeof *tiles);
}

static void choose_layer(fell_tile_patch *patch, uint32_t layer, uint32_t *tiles, size_t stride)
{
    if (fell_tile_patch_next_layer(patch, layer) == layer)
        fell_tile_patch_choose(patch, layer, (fell_point){patch->area.width, patch->area.height},
                               tiles, stride);
    else
        clear_area(patch, tiles, stride);
}

static fell_status check_area(const fell_tiler *tiler, bool on_corners, fell_rect area,
                              fell_error *err)
{
    fell_rect bounds = fell_view_bounds(tiler->view, FELL_PLANE_TERRAIN);
    bounds.width += on_corners;
    bounds.height += on_corners;
    return fell_rect_contains(bounds, area)
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                           "the area %d,%d,%dx%d is not inside the %dx%d layer", area.x, area.y,
                           area.width, area.height, bounds.width, bounds.height);
}

fell_status fell_tiler_choose(const fell_tiler *tiler, size_t layer, fell_rect area,
                              uint32_t *tiles, size_t stride, fell_error *err)
{
    if (layer >= tiler->layer_count)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no layer %zu", layer);
    FELL_TRY(check_area(tiler, tiler->layers[layer].on_corners, area, err));
    return choose_area(tiler, choose_layer, (uint32_t)layer, area, tiles, stride, err);
}

static void choose_own(fell_tile_patch *patch, uint32_t is_overlay, uint32_t *tiles, size_t stride)
{
    const fell_tiler *tiler = patch->tiler;
    const fell_rect area = patch->area;
    clear_area(patch, tiles, stride);

    layer_patch l = {.patch = patch, .runs = tiler->runs.items};
    for (uint32_t layer = 0; (layer = fell_tile_patch_next_layer(patch, layer)) != FELL_NO_LAYER;
         layer++) {
        if (tiler->layers[layer].is_overlay != (bool)is_overlay)
            continue;
        find_region(&l, layer);
        for (int32_t i = 0; i < area.width * area.height; i++) {
            const fell_point cell = {area.x + i % area.width, area.y + i / area.width};
            const fell_tile_run *run =
                fell_tiler_run_of_entry(tiler, patch->values[index_of(patch, cell)], is_overlay);
            if (run && run->layer == layer)
                tiles[(size_t)(i / area.width) * stride + (size_t)(i % area.width)] =
                    tiler->layers[layer].on_corners
                        ? run->first + (uint32_t)fell_sheet_fill_icon(run->sheet, run->terrain)
                        : choose_on_cell(&l, cell);
        }
    }
}

fell_status fell_tiler_choose_own(const fell_tiler *tiler, bool is_overlay, fell_rect area,
                                  uint32_t *tiles, size_t stride, fell_error *err)
{
    FELL_TRY(check_area(tiler, false, area, err));
    return choose_area(tiler, choose_own, is_overlay, area, tiles, stride, err);
}
