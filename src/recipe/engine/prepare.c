/* What layers need to know of the whole map before any tile of them can be drawn. */
#include "recipe/engine/tile.h"

#include <string.h>

enum {
    MAX_PREPARED_MIB = 512,
    MAX_MASK = 1 << 24,
};

fell_status fell_part_keep(fell_mapgen *m, const fell_part *part, size_t bytes, void *pointer,
                           fell_error *err)
{
    m->prepared_bytes += bytes;
    if (m->prepared_bytes > (size_t)MAX_PREPARED_MIB << 20)
        return FELL_PART_FAIL(m, part, FELL_ATTR_ALGORITHM, FELL_ERROR_LIMIT,
                              "move some of its borders and distances directly into the map", err,
                              "one layer with all inside it passes the limit of %d MiB",
                              MAX_PREPARED_MIB);
    void *block = fell_alloc_zeroed(&m->allocator, bytes, 1);
    memcpy(pointer, (void *)&block, sizeof block);
    return block ? FELL_OK : FELL_FAIL_MEMORY(err);
}

void fell_part_release(fell_mapgen *m, fell_part *part)
{
    FELL_FREE_ALL(&m->allocator, part->bits, part->distances, part->points, part->paints,
                  part->matches);
    part->bits = NULL;
    part->distances = NULL;
    part->points = NULL;
    part->paints = NULL;
    part->matches = NULL;
    part->point_count = 0;
    part->is_prepared = false;
}

int32_t fell_lattice_step_for(const fell_lattice *lattice, size_t max)
{
    int32_t step = 1;
    while (fell_coarse_count(fell_coarse_of(lattice, step)) > max)
        step *= 2;
    return step;
}

typedef struct masker {
    const fell_part *part;
    fell_coarse grid;
    uint8_t *mask;
} masker;

static bool is_all_and(const fell_part *first)
{
    for (; !fell_part_ends_chain(first); first = first->next)
        if (first->next->object->joined_by != FELL_OP_AND)
            return false;
    return true;
}

/* A border looks at its parent's chain alone, and a scatter at all that could hide one of its
 * spots. */
static fell_status mask_tile(void *user, fell_mapgen_tile *tile, fell_error *err)
{
    const masker *k = user;
    const bool is_border = k->part->algorithm == FELL_ALGO_BORDER;
    float *all = tile->raised;
    for (size_t i = 0; i < FELL_TILE_COUNT; i++)
        all[i] = 1;
    for (const fell_part *at = is_border ? k->part->parent : k->part; at;
         at = is_border ? NULL : at->parent) {
        float *hits = tile->stack[0][0];
        if (at == k->part && (at->invert || !is_all_and(at->chain))) {
            const fell_part box = {at->object, at->parent, .box = at->box};
            FELL_TRY(fell_tile_shape(tile, &box, hits, err));
        } else if (at->group && !is_border) {
            continue;
        } else {
            FELL_TRY(fell_tile_chain(tile, at->chain, 0, NULL, &hits, err));
        }
        for (size_t i = 0; i < FELL_TILE_COUNT; i++)
            all[i] *= hits[i];
    }

    for (int32_t y = 0; y < tile->size.y; y++) {
        uint8_t *row =
            k->mask + (size_t)(tile->corner.y + y) * (size_t)k->grid.width + tile->corner.x;
        for (int32_t x = 0; x < tile->size.x; x++)
            row[x] = all[y * FELL_TILE_SIDE + x] != 0;
    }
    return FELL_OK;
}

fell_status fell_part_surroundings(const fell_mapgen *m, const fell_lattice *lattice,
                                   const fell_part *part, fell_coarse *grid, uint8_t **mask,
                                   fell_error *err)
{
    *grid = fell_coarse_of(lattice, fell_lattice_step_for(lattice, MAX_MASK));
    *mask = fell_alloc(&m->allocator, fell_coarse_count(*grid), 1);
    return *mask ? fell_mapgen_visit(m, lattice, grid->step, mask_tile,
                                     &(masker){part, *grid, *mask}, err)
                 : FELL_FAIL_MEMORY(err);
}

static fell_status gauge_noise(const fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                               fell_error *err)
{
    fell_mapgen_tile *tile = fell_alloc(&m->allocator, 1, sizeof *tile);
    if (!tile)
        return FELL_FAIL_MEMORY(err);
    fell_tile_start(tile, m, NULL, lattice, 1, (fell_point){0, 0});
    fell_part_gauge_noise(tile, part);
    fell_free(&m->allocator, tile);
    return fell_context_canceled(m->ctx) ? FELL_FAIL_CANCELED(err) : FELL_OK;
}

static fell_status collect_corners(fell_mapgen *m, fell_part *part, fell_error *err)
{
    const fell_part *end = fell_part_after(m, part);
    FELL_TRY(
        fell_part_keep(m, part, (size_t)(end - part) * sizeof *part->points, &part->points, err));
    for (const fell_part *at = part + 1; at < end; at++)
        if (at->parent == part && at->object->kind == FELL_OBJECT_POINT)
            part->points[part->point_count++] = (fell_vec2){at->box.x, at->box.y};
    return FELL_OK;
}

static fell_status prepare_part(fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                                fell_error *err)
{
    fell_error warning;
    if (part->algorithm == FELL_ALGO_WATER && m->awaits_sea)
        (void)FELL_PART_FAIL(m, part, FELL_ATTR_ALGORITHM, FELL_OK, "put a 'sea' step above it",
                             &warning, "the sea comes only after this layer");
    if ((part->algorithm == FELL_ALGO_TEMPERATURE || part->algorithm == FELL_ALGO_RAIN) &&
        !m->climate.rains)
        return FELL_PART_FAIL(m, part, FELL_ATTR_ALGORITHM, FELL_ERROR_INPUT,
                              "put a 'climate' step above it", err, "the land has no climate yet");
    part->rise = fell_part_number(m, part, FELL_ATTR_ADD, 0);

    switch (part->algorithm) {
    case FELL_ALGO_NOISE:
    case FELL_ALGO_RIDGES:
        return gauge_noise(m, lattice, part, err);

    case FELL_ALGO_POLY:
        return collect_corners(m, part, err);
    case FELL_ALGO_BORDER:
        return part->parent ? fell_part_measure_border(m, lattice, part, err) : FELL_OK;
    case FELL_ALGO_SCATTER:
        return fell_part_scatter(m, lattice, part, err);
    default:
        if (part->algorithm < FELL_ALGO_HEIGHT)
            return FELL_OK;
        FELL_TRY(fell_part_find_range(m, lattice, part, err));
        if (part->algorithm == FELL_ALGO_REACH)
            return fell_part_measure_reach(m, part, err);
        return fell_part_size(m, part, FELL_ATTR_WITHIN, 0) > 0
                   ? fell_part_measure_within(m, lattice, part, err)
                   : FELL_OK;
    }
}

static fell_status prepare_children(fell_mapgen *m, const fell_lattice *lattice,
                                    const fell_part *part, fell_error *err)
{
    for (fell_part *child = part->first_child; child; child = fell_chain_end(child)->next)
        FELL_TRY(fell_chain_prepare(m, lattice, child, err));
    return FELL_OK;
}

fell_status fell_part_prepare(fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                              fell_error *err)
{
    FELL_TRY(prepare_part(m, lattice, part, err));
    part->is_prepared = true;
    return FELL_OK;
}

/* A scatter comes last, since it looks for room in the rest of its chain. */
fell_status fell_chain_prepare(fell_mapgen *m, const fell_lattice *lattice, fell_part *first,
                               fell_error *err)
{
    fell_part *last = fell_chain_end(first);
    for (int is_scatter = 0; is_scatter < 2; is_scatter++) {
        for (fell_part *part = first; part != last->next; part = part->next) {
            if ((part->algorithm == FELL_ALGO_SCATTER) == is_scatter)
                FELL_TRY(fell_part_prepare(m, lattice, part, err));
            if (part->group && !is_scatter)
                FELL_TRY(prepare_children(m, lattice, part, err));
        }
    }
    FELL_TRY(fell_part_find_rise(m, lattice, last, err));
    return last->group ? FELL_OK : prepare_children(m, lattice, last, err);
}

bool fell_part_looks_around(const fell_mapgen *m, const fell_part *part, bool is_in_heights)
{
    const fell_algorithm algorithm = part->algorithm;
    return algorithm == FELL_ALGO_BORDER || algorithm == FELL_ALGO_SCATTER ||
           algorithm == FELL_ALGO_REACH || fell_part_has(part, FELL_ATTR_LAND) ||
           fell_part_has(part, FELL_ATTR_GRADE) ||
           (algorithm >= FELL_ALGO_HEIGHT && fell_part_has(part, FELL_ATTR_WITHIN)) ||
           (is_in_heights && (algorithm == FELL_ALGO_SLOPE || algorithm == FELL_ALGO_WATER ||
                              fell_part_has_rank(m, part)));
}

bool fell_chain_looks_around(const fell_mapgen *m, const fell_part *first)
{
    const fell_part *last = first;
    while (!fell_part_ends_chain(last))
        last = last->next;
    for (const fell_part *at = first, *end = fell_part_after(m, last); at < end; at++)
        if (fell_part_looks_around(m, at, last->object->kind == FELL_OBJECT_HEIGHT))
            return true;
    return false;
}
