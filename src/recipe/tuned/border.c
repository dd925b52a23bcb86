/*
 * Borders. A border is true where its parent's chain is false somewhere on a cross around the
 * cell. Each worker remembers, cell by cell, what it has found out about those chains, so a chain
 * is evaluated about once for a cell however wide the cross is.
 */
#include "base/integer.h"
#include "recipe/tuned/worker.h"

#include <fellmap/internal/rect.h>

#include <string.h>

enum {
    CACHE_TILES = 4096,
    CACHE_SLOTS = 2 * CACHE_TILES,
    /* Between tiles it is emptied much sooner, to stay in the processor's own cache. */
    COMFORTABLE_TILES = 256,
    /* Moved cells are sorted into this many tiles at a time. */
    GROUP_COLUMNS = 4,
    GROUP_ROWS = 8,
    GROUPS = GROUP_COLUMNS * GROUP_ROWS,
};

typedef struct border_memo {
    uint64_t key;
    fell_cells known, passed;
} border_memo;

struct fell_border_cache {
    size_t count;
    uint16_t slots[CACHE_SLOTS]; /* 1 + an index of a tile, or 0. */
    border_memo tiles[CACHE_TILES];
};

size_t fell_border_cache_size(void)
{
    return sizeof(fell_border_cache);
}

void fell_border_cache_clear(fell_border_cache *cache)
{
    cache->count = 0;
    memset(cache->slots, 0, sizeof cache->slots);
}

void fell_border_cache_trim(fell_border_cache *cache)
{
    if (cache->count > COMFORTABLE_TILES)
        fell_border_cache_clear(cache);
}

/* Valid until the next call. */
static border_memo *recall(fell_border_cache *cache, size_t chain, fell_point corner)
{
    if (cache->count == CACHE_TILES)
        fell_border_cache_clear(cache);
    const uint64_t key = (uint64_t)chain << 32 | (uint64_t)corner.y << 16 | (uint64_t)corner.x;
    size_t slot = (size_t)(fell_mix(key) % CACHE_SLOTS);
    for (; cache->slots[slot]; slot = (slot + 1) % CACHE_SLOTS)
        if (cache->tiles[cache->slots[slot] - 1].key == key)
            return &cache->tiles[cache->slots[slot] - 1];
    border_memo *tile = &cache->tiles[cache->count++];
    cache->slots[slot] = (uint16_t)cache->count;
    tile->key = key;
    fell_cells_clear(&tile->known);
    fell_cells_clear(&tile->passed);
    return tile;
}

bool fell_evaluate_cached(fell_worker *worker, const fell_layer *last, fell_point corner,
                          const fell_cells *live, fell_cells *result)
{
    const size_t chain = fell_plan_index(worker->plan, last);
    fell_cells *missing = worker->free_cells++;
    fell_cells *found = worker->free_cells++;
    border_memo *tile = recall(worker->cache, chain, corner);
    bool any = fell_cells_and(result, live, &tile->passed);
    if (fell_cells_minus(missing, live, &tile->known)) {
        fell_evaluate_term(worker, &worker->plan->chains[chain].test, corner, missing, found);
        any = fell_cells_or(result, result, found);
        tile = recall(worker->cache, chain, corner);
        fell_cells_or(&tile->known, &tile->known, missing);
        fell_cells_or(&tile->passed, &tile->passed, found);
    }
    worker->free_cells -= 2;
    return any;
}

/* Moves those of the `open` cells to `found` that have a gap on their arm in one direction. */
static void search_arm(fell_worker *worker, const fell_layer *layer, fell_point corner,
                       bool downward, fell_cells *open, fell_cells *found)
{
    const fell_generate_options *map = &worker->plan->scene->options;
    const int64_t arm = downward ? layer->length_b : layer->length_a;
    const int64_t step = downward ? FELL_TILE_HEIGHT : FELL_TILE_WIDTH;
    const int64_t here = downward ? corner.y : corner.x;
    const int64_t first = fell_max64(here - arm, 0) / step * step;
    const int64_t last =
        fell_min64(here + step - 1 + arm, (downward ? map->height : map->width) - 1);
    fell_cells *gaps = worker->free_cells++;
    fell_cells *scratch = worker->free_cells++;
    for (int64_t there = first; arm >= 0 && there <= last; there += step) {
        const fell_point other = {downward ? corner.x : (int32_t)there,
                                  downward ? (int32_t)there : corner.y};
        const fell_rect tile = {other.x, other.y, FELL_TILE_WIDTH, FELL_TILE_HEIGHT};
        const fell_rect on_map =
            fell_rect_intersection(tile, (fell_rect){0, 0, map->width, map->height});
        if (fell_rect_is_empty(on_map))
            break;
        fell_cells_clear(scratch);
        fell_cells_add_rect(scratch, fell_rect_moved(on_map, -other.x, -other.y));
        fell_cells_clear(gaps);
        fell_cells_add_smear(gaps, open, downward, here - there - arm, here - there + arm);
        if (!fell_cells_and(gaps, gaps, scratch))
            continue;
        fell_evaluate_cached(worker, layer->parent, other, gaps, scratch);
        if (!fell_cells_minus(gaps, gaps, scratch))
            continue;
        fell_cells_add_smear(found, gaps, downward, there - here - arm, there - here + arm);
        if (!fell_cells_minus(open, open, found))
            break;
    }
    worker->free_cells -= 2;
}

void fell_border_keep(fell_worker *worker, const fell_layer *layer, fell_point corner,
                      fell_cells *cells)
{
    fell_cells *open = worker->free_cells++;
    fell_cells *found = worker->free_cells++;
    *open = *cells;
    fell_cells_clear(found);
    search_arm(worker, layer, corner, false, open, found);
    search_arm(worker, layer, corner, true, open, found);
    fell_cells_and(cells, cells, found);
    worker->free_cells -= 2;
}

/* The tiles that moved cells have landed in. */
typedef struct landing_tiles {
    fell_cells *cells;
    fell_point corners[GROUPS];
    uint32_t used;
} landing_tiles;

static fell_point corner_of(int32_t x, int32_t y)
{
    return (fell_point){x & -FELL_TILE_WIDTH, y & -FELL_TILE_HEIGHT};
}

static uint32_t group_of(int32_t x, int32_t y)
{
    return (uint32_t)x / FELL_TILE_WIDTH % GROUP_COLUMNS * GROUP_ROWS +
           (uint32_t)y / FELL_TILE_HEIGHT % GROUP_ROWS;
}

static uint64_t *word_of(const landing_tiles *groups, int32_t x, int32_t y)
{
    const uint32_t word =
        (uint32_t)y % FELL_TILE_HEIGHT * FELL_ROW_WORDS + (uint32_t)x % FELL_TILE_WIDTH / 64;
    return &groups->cells[group_of(x, y)].words[word];
}

/* False if the cell's group is taken by another tile. */
static bool join_group(landing_tiles *groups, int32_t x, int32_t y)
{
    const uint32_t group = group_of(x, y);
    const fell_point corner = corner_of(x, y);
    if (!(groups->used >> group & 1)) {
        groups->used |= 1U << group;
        groups->corners[group] = corner;
        fell_cells_clear(&groups->cells[group]);
    } else if (groups->corners[group].x != corner.x || groups->corners[group].y != corner.y) {
        return false;
    }
    *word_of(groups, x, y) |= UINT64_C(1) << (uint32_t)x % 64;
    return true;
}

/* Whether an arm of the cross around a cell touches the map at all. */
static bool reaches_map(const fell_generate_options *map, const fell_layer *layer, int64_t x,
                        int64_t y)
{
    return (y >= 0 && y < map->height && x + layer->length_a >= 0 &&
            x - layer->length_a < map->width) ||
           (x >= 0 && x < map->width && y + layer->length_b >= 0 &&
            y - layer->length_b < map->height);
}

void fell_border_test(fell_worker *worker, const fell_layer *layer, fell_cell_batch *batch,
                      size_t count)
{
    enum {
        WAITING = 2,
        JOINED = 3
    };

    const fell_generate_options *map = &worker->plan->scene->options;
    landing_tiles groups = {.cells = worker->free_cells};
    worker->free_cells += GROUPS;
    for (size_t i = 0; i < count; i++)
        batch->hit[i] =
            batch->hit[i] && reaches_map(map, layer, batch->x[i], batch->y[i]) ? WAITING : 0;
    for (bool waiting = true; waiting;) {
        waiting = false;
        groups.used = 0;
        for (size_t i = 0; i < count; i++) {
            if (batch->hit[i] == WAITING && join_group(&groups, batch->x[i], batch->y[i]))
                batch->hit[i] = JOINED;
            waiting |= batch->hit[i] == WAITING;
        }
        for (uint32_t group = 0; group < GROUPS; group++)
            if (groups.used >> group & 1)
                fell_border_keep(worker, layer, groups.corners[group], &groups.cells[group]);
        for (size_t i = 0; i < count; i++)
            if (batch->hit[i] == JOINED)
                batch->hit[i] =
                    (*word_of(&groups, batch->x[i], batch->y[i]) >> (batch->x[i] & 63) & 1) != 0;
    }
    worker->free_cells -= GROUPS;
}
