/*
 * Rivers and lakes on slopes that the game allows: a river's tile is flat, or inclined straight.
 *
 * The vertices are divided into blocks of 2x2. The tile inside a block is made flat, so the tile
 * between two blocks is flat or inclined, and rivers run from block to block. Their courses come
 * from a least-cost search that starts at the sea and the edges and always goes on at the lowest
 * block. It takes the blocks of a world's own rivers before all others, and so follows them.
 */
#include "formats/openttd/scenario.h"

#include <fellmap/internal/heap.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <math.h>

enum {
    MIN_BRANCH = 4,  /* Blocks. Shorter branches are the fringes of wide rivers. */
    MAIN_RIVER = 24, /* Blocks upstream that are worth keeping above a waterfall. */
    MAX_CUT = 2,     /* Levels that a river digs to get down a slope, */
    MAX_BREACH = 4,  /* and through the rim of a hollow. */
    /* An invented river starts where one in so many blocks of the land drains, within limits. */
    CATCHMENT_SHARE = 200,
    MIN_CATCHMENT = 60,
    MAX_CATCHMENT = 1500,
    LAKE_TO_SEA = 2, /* Vertices. A mouth would pull a nearer lake down to the sea. */
    NO_SIDE = FELL_OTTD_SIDES,
};

typedef struct river_block {
    uint32_t area;            /* The blocks that drain through it. */
    uint32_t length;          /* Of the longest stream that comes down to it, or 0 if it is dry. */
    uint8_t outflow;          /* A side, or NO_SIDE. */
    uint8_t main_inflow;      /* The side of that stream. */
    uint8_t level, bed;       /* Its lowest corner, and how low the streams from above leave it. */
    bool has_river, has_lake; /* In the world. */
    bool is_reached, is_kept;
} river_block;

typedef struct river_planner {
    fell_ottd_map *map;
    fell_size size; /* In blocks. */
    river_block *blocks;
    uint32_t *order; /* Each land block after the one that it drains to. */
    size_t land_count;
    fell_heap heap;
    fell_affine to_file; /* From the vertices of the exported part. */
} river_planner;

static river_block *block_at(const river_planner *p, fell_point at)
{
    return &p->blocks[(size_t)at.y * (size_t)p->size.width + (size_t)at.x];
}

static fell_point place_of(const river_planner *p, uint32_t index)
{
    return (fell_point){(int32_t)index % p->size.width, (int32_t)index / p->size.width};
}

static fell_point tile_of(fell_point block)
{
    return (fell_point){2 * block.x, 2 * block.y};
}

static bool is_block(const river_planner *p, fell_point at)
{
    return fell_rect_has_point((fell_rect){0, 0, p->size.width, p->size.height}, at);
}

static void mark_waters(void *user, const uint16_t *above, const uint16_t *marks, int32_t y)
{
    (void)above;
    const river_planner *p = user;
    for (int32_t x = 0; x < p->map->export->vertices.width; x++) {
        if (!(marks[x] & (FELL_WATER_RIVER | FELL_WATER_LAKE)))
            continue;
        const fell_coordinates at = fell_affine_apply(&p->to_file, x, y);
        const fell_point block = {(int32_t)floor((at.x + 0.5) / 2),
                                  (int32_t)floor((at.y + 0.5) / 2)};
        if (is_block(p, block))
            *(marks[x] & FELL_WATER_RIVER ? &block_at(p, block)->has_river
                                          : &block_at(p, block)->has_lake) = true;
    }
}

/* A pinch of noise keeps rivers from running straight across level land. */
static void reach(river_planner *p, fell_point at, int outflow)
{
    river_block *block = block_at(p, at);
    block->is_reached = true;
    block->outflow = (uint8_t)outflow;

    const uint16_t *corner = p->map->heights + fell_ottd_index(p->map, tile_of(at));
    const uint16_t *below = corner + p->map->size.width;
    const uint32_t height = MIN(MIN(corner[0], corner[1]), MIN(below[0], below[1]));
    const uint32_t is_dry = block->level > 0 && !block->has_river && !block->has_lake;
    const uint32_t priority = is_dry << 24 | height << 8 | (fell_ottd_hash(at, 0) & UINT8_MAX);
    fell_heap_push(&p->heap, fell_heap_key(priority, (size_t)(block - p->blocks)));
}

static void search(river_planner *p)
{
    for (fell_point at = {0, 0}; at.y < p->size.height; at.y++) {
        for (at.x = 0; at.x < p->size.width; at.x++) {
            river_block *block = block_at(p, at);
            block->bed = block->level = (uint8_t)fell_ottd_corners(p->map, tile_of(at)).lowest;
            if (block->level == 0 || at.x == 0 || at.y == 0 || at.x == p->size.width - 1 ||
                at.y == p->size.height - 1)
                reach(p, at, NO_SIDE);
        }
    }

    while (p->heap.count > 0) {
        const uint32_t index = fell_heap_key_index(fell_heap_pop(&p->heap));
        if (p->blocks[index].outflow != NO_SIDE)
            p->order[p->land_count++] = index;
        for (int side = 0; side < FELL_OTTD_SIDES; side++) {
            const fell_point other = fell_ottd_beside(place_of(p, index), side);
            if (is_block(p, other) && !block_at(p, other)->is_reached)
                reach(p, other, side ^ 2);
        }
    }
}

/* From the springs down. Without a `catchment`, the streams are the world's. */
static void gather_streams(const river_planner *p, uint32_t catchment)
{
    for (size_t i = p->land_count; i-- > 0;) {
        river_block *block = &p->blocks[p->order[i]];
        river_block *next = block_at(p, fell_ottd_beside(place_of(p, p->order[i]), block->outflow));
        block->area++;
        block->length +=
            block->length > 0 || (catchment ? block->area >= catchment : block->has_river);
        if (block->length > 0 && next->level > block->bed + MAX_BREACH) {
            block->outflow = NO_SIDE;
            continue;
        }

        next->area += block->area;
        next->bed = block->length > 0 ? MIN(next->bed, block->bed) : next->bed;
        if (block->length > next->length) {
            next->length = block->length;
            next->main_inflow = block->outflow ^ 2;
        }
    }
}

static void wet(fell_ottd_map *map, fell_point tile)
{
    map->tiles[fell_ottd_index(map, tile)] = FELL_OTTD_RIVER;
}

static void wet_flat(fell_ottd_map *map, fell_point tile)
{
    wet(map, tile);
    fell_ottd_tie_flat(map, tile);
}

static void link_blocks(fell_ottd_map *map, fell_point block, int side)
{
    const fell_point tile = tile_of(block);
    const fell_point corner = side < 2 ? fell_ottd_beside(tile, side) : tile;
    map->ties[fell_ottd_index(map, corner)] |= (uint8_t)(1 << side);
    wet(map, fell_ottd_beside(tile, side));
    wet_flat(map, tile_of(fell_ottd_beside(block, side)));
}

/* From the mouths up. A river rises by at most one level from a block to the next. */
static void lay_stream(const river_planner *p, fell_point at)
{
    river_block *block = block_at(p, at);
    const river_block *next =
        block->outflow == NO_SIDE ? NULL : block_at(p, fell_ottd_beside(at, block->outflow));
    const bool is_mouth = !next || (next->outflow == NO_SIDE && !next->is_kept);
    const bool is_main = !is_mouth && next->main_inflow == (block->outflow ^ 2);
    if (block->length == 0 || (!is_mouth && !next->is_kept) ||
        (!is_main && block->length < MIN_BRANCH))
        return;

    const bool is_too_steep = next && block->bed > next->bed + 1 + MAX_CUT;
    if (is_too_steep && block->length < MAIN_RIVER)
        return;

    block->is_kept = true;
    wet_flat(p->map, tile_of(at));
    if (next && !is_too_steep) {
        block->bed = (uint8_t)MIN(block->bed, next->bed + 1);
        link_blocks(p->map, at, block->outflow);
    }
}

static void keep_lakes(const void *user, uint16_t *marks, const uint16_t *others, size_t count)
{
    (void)user;
    (void)others;
    for (size_t i = 0; i < count; i++)
        marks[i] &= FELL_WATER_LAKE;
}

static fell_status lay_lakes(fell_ottd_map *map, const fell_surface *marks, fell_error *err)
{
    const fell_surface lakes = fell_surface_mixed(marks, NULL, keep_lakes, NULL);
    const fell_surface mask = fell_surface_mask(&lakes);
    g_autofree uint16_t *shares = NULL;
    FELL_TRY(fell_surface_gather(map->export->ctx, fell_export_framed(map->export, &mask), &shares,
                                 err));

    for (fell_point tile = {0, 0}; tile.y + 1 < map->size.height; tile.y++) {
        for (tile.x = 0; tile.x + 1 < map->size.width; tile.x++) {
            const uint16_t *corner = shares + fell_ottd_index(map, tile);
            const uint16_t *below = corner + map->size.width;
            if (!fell_is_in_mask((uint16_t)((corner[0] + corner[1] + below[0] + below[1]) / 4)))
                continue;

            /* Lakes one above the other must not be tied together. */
            const fell_extremes own = fell_ottd_corners(map, tile);
            const fell_rect around =
                fell_rect_padded((fell_rect){tile.x, tile.y, 2, 2}, LAKE_TO_SEA);
            if (own.lowest == own.highest && fell_ottd_levels_in(map, around).lowest > 0)
                wet_flat(map, tile);
        }
    }
    return FELL_OK;
}

fell_status fell_ottd_lay_waters(fell_ottd_map *map, bool invents_rivers, fell_error *err)
{
    fell_export *export = map->export;
    const size_t count = map->count / 4;
    g_autofree river_block *blocks = g_try_new0(river_block, count);
    g_autofree uint32_t *order = g_try_new(uint32_t, count);
    g_autofree uint64_t *keys = g_try_new(uint64_t, count);
    if (!blocks || !order || !keys)
        return FELL_FAIL_MEMORY(err);

    fell_affine to_part = fell_export_transform(export);
    to_part.origin.x -= export->vertices.x;
    to_part.origin.y -= export->vertices.y;
    river_planner p = {.map = map,
                       .size = {map->size.width / 2, map->size.height / 2},
                       .blocks = blocks,
                       .order = order,
                       .heap = {.items = keys, .capacity = count},
                       .to_file = fell_affine_inverse(&to_part)};
    const fell_surface *marks = fell_export_part(export, FELL_PLANE_LOCKS);
    FELL_TRY(fell_surface_scan_rows(export->ctx, marks, "finding rivers", mark_waters, &p, err));

    search(&p);
    if (fell_context_canceled(export->ctx))
        return FELL_FAIL_CANCELED(err);
    gather_streams(&p, invents_rivers ? (uint32_t)CLAMP(p.land_count / CATCHMENT_SHARE,
                                                        MIN_CATCHMENT, MAX_CATCHMENT)
                                      : 0);
    for (size_t i = 0; i < p.land_count; i++)
        lay_stream(&p, place_of(&p, order[i]));
    return lay_lakes(map, marks, err);
}
