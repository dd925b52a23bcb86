/* Draws runs of chains over the whole map, as many in one pass as need nothing of each other but
 * the place itself. */
#include "land/job.h"
#include "land/scratch.h"
#include "map/palette.h"
#include "recipe/engine/tile.h"

#include <stdatomic.h>
#include <string.h>

enum {
    MAX_PAINTERS = 128 /* In one pass, which works out every mix of their bases and overlays. */
};

typedef struct pass_runner {
    fell_mapgen *m;
    const fell_lattice *lattice;
    fell_part *first, *end;       /* Chains of the map. Without any, its own layer paints. */
    fell_part *parts, *parts_end; /* With all inside them. */
    fell_edit *edit;
    fell_blocks blocks;
    fell_scratch scratch;
    /* The map's entries, and then all that painting may give. Only those that it does join the
     * map's. */
    fell_names palette;
    bool is_dry_run;
    atomic_bool *is_used;
    uint16_t *indices;
} pass_runner;

static fell_status run_chains(const pass_runner *p, fell_mapgen_tile *tile, fell_error *err)
{
    const fell_part *map = p->m->parts;
    float *within = tile->stack[0][0];
    FELL_TRY(fell_tile_load(tile, tile->is_soft ? FELL_ALGO_HEIGHT : FELL_ALGO_TERRAIN, err));
    memcpy(tile->is_soft ? (void *)tile->raised : (void *)tile->painted,
           tile->is_soft ? (void *)tile->heights : (void *)tile->terrain,
           tile->is_soft ? sizeof tile->raised : sizeof tile->painted);
    FELL_TRY(fell_tile_shape(
        tile, map->group && p->first ? &(fell_part){map->object, .box = map->box} : map, within,
        err));
    if (!p->first)
        fell_tile_apply(tile, map, within);
    for (fell_part *chain = p->first; chain != p->end; chain = fell_chain_end(chain)->next) {
        float *unwanted;
        FELL_TRY(fell_tile_chain(tile, chain, 1, within, &unwanted, err));
        /* The next chain finds the heights in their range, as it would in a pass of its own. */
        if (tile->is_soft)
            for (size_t i = 0; i < FELL_TILE_COUNT; i++)
                tile->heights[i] = tile->raised[i] =
                    fell_clampf(tile->raised[i], 0, UINT16_MAX / 10.0F);
        else
            memcpy(tile->terrain, tile->painted, sizeof tile->terrain);
    }
    return FELL_OK;
}

static void take_row(const pass_runner *p, const fell_mapgen_tile *tile, int32_t y,
                     uint16_t *restrict row)
{
    const float *heights = tile->raised + (ptrdiff_t)y * FELL_TILE_SIDE;
    const uint16_t *painted = tile->painted + (ptrdiff_t)y * FELL_TILE_SIDE;
    if (tile->is_soft)
        for (int32_t x = 0; x < FELL_TILE_SIDE; x++)
            row[x] = (uint16_t)(int32_t)fell_clampf(heights[x] * 10 + 0.5F, 0, UINT16_MAX);
    else if (!p->is_dry_run)
        for (int32_t x = 0; x < FELL_TILE_SIDE; x++)
            row[x] = p->indices[painted[x]];
    else
        for (int32_t x = 0; x < tile->size.x; x++)
            if (!atomic_load_explicit(&p->is_used[painted[x]], memory_order_relaxed))
                atomic_store(&p->is_used[painted[x]], true);
}

static fell_status run_block(void *user, fell_batch *batch, size_t block, int worker,
                             fell_error *err)
{
    pass_runner *p = user;
    const fell_rect area = fell_block_at(&p->blocks, block);
    uint16_t *values = fell_scratch_get(&p->scratch, worker,
                                        FELL_CHUNK_VALUES * sizeof *values + fell_tile_bytes(p->m));
    if (!values)
        return FELL_FAIL_MEMORY(err);

    fell_mapgen_tile *tile = (fell_mapgen_tile *)(void *)(values + FELL_CHUNK_VALUES);
    for (int32_t top = 0; top < area.height; top += FELL_TILE_SIDE) {
        for (int32_t left = 0; left < area.width; left += FELL_TILE_SIDE) {
            fell_tile_start(
                tile, p->m, fell_mapgen_view(p->m), p->lattice, 1,
                (fell_point){p->m->stage.x + area.x + left, p->m->stage.y + area.y + top});
            FELL_TRY(run_chains(p, tile, err));
            for (int32_t y = 0; y < tile->size.y; y++)
                take_row(p, tile, y, values + (ptrdiff_t)(top + y) * FELL_CHUNK_SIDE + left);
        }
    }

    return p->is_dry_run
               ? FELL_OK
               : fell_batch_put(batch,
                                p->lattice->is_vertices ? FELL_PLANE_HEIGHT : FELL_PLANE_TERRAIN,
                                values, FELL_CHUNK_SIDE, err);
}

static fell_status run_pass(pass_runner *p, fell_error *err)
{
    p->blocks = fell_view_blocks(fell_mapgen_view(p->m),
                                 p->lattice->is_vertices ? FELL_PLANE_HEIGHT : FELL_PLANE_TERRAIN,
                                 FELL_CHUNK_SIDE, NULL);
    return fell_edit_pass(
        p->m->ctx, p->edit,
        &(fell_pass){p->blocks, run_block, p, p->lattice->is_vertices ? "raising" : "painting"},
        err);
}

/* Without a set, a layer with no `mat` paints sky, as in the games. */
static bool paints(const pass_runner *p, const fell_part *part)
{
    const fell_mapgen *m = p->m;
    const bool has_sky = !m->options.terrain && !m->options.base && !m->has_heights;
    return !p->lattice->is_vertices && part->is_active && !part->mask &&
           part->object->kind <= FELL_OBJECT_OVERLAY &&
           (has_sky || fell_part_has(part, FELL_ATTR_MATERIAL));
}

static fell_status mix_paint(pass_runner *p, fell_part *part, fell_error *err)
{
    fell_mapgen *m = p->m;
    fell_entry_text storage;
    fell_palette_entry paint = {.terrain = "Sky", .overlay = ""};
    if (fell_part_has(part, FELL_ATTR_MATERIAL))
        FELL_TRY(fell_mapgen_entry(m, part, FELL_ATTR_MATERIAL, NULL, &storage, &paint, err));
    part->depends_on_ground =
        !*paint.terrain || strcmp(paint.terrain, "*") == 0 || strcmp(paint.overlay, "*") == 0;
    /* Windows take all that may be painted, and so have one palette. */
    p->is_dry_run |= part->depends_on_ground && !m->evaluator.window;

    const size_t count = part->depends_on_ground ? p->palette.list.count : 1;
    FELL_TRY(fell_part_keep(m, part, count * sizeof *part->paints, &part->paints, err));
    for (size_t i = 0; i < count; i++) {
        const fell_palette_entry under = fell_palette_get(&p->palette, i);
        const fell_palette_entry mixed = fell_paint_over(&paint, &under);
        const fell_status status =
            fell_palette_intern(&p->palette, &m->allocator, &mixed, &part->paints[i], err);
        if (status != FELL_OK)
            return fell_part_blame(m, part, FELL_ATTR_MATERIAL, status, NULL, err);
    }
    return FELL_OK;
}

static fell_status match_pattern(const pass_runner *p, fell_part *part, fell_error *err)
{
    fell_pattern *pattern;
    FELL_TRY(fell_part_keep(p->m, part, p->palette.list.count * sizeof *part->matches,
                            &part->matches, err));
    FELL_TRY(fell_mapgen_pattern(p->m, part, &pattern, err));
    for (size_t i = 0; i < p->palette.list.count; i++) {
        const fell_palette_entry entry = fell_palette_get(&p->palette, i);
        part->matches[i] = fell_pattern_matches(pattern, &entry);
    }
    fell_pattern_destroy(pattern);
    return FELL_OK;
}

static fell_status prepare(pass_runner *p, fell_error *err)
{
    fell_mapgen *m = p->m;
    const fell_view *view = fell_mapgen_view(m);
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        FELL_TRY(fell_palette_intern(&p->palette, &m->allocator, &entry, &(uint16_t){0}, err));
    }

    for (fell_part *part = p->parts; part < p->parts_end; part++)
        if (paints(p, part))
            FELL_TRY(mix_paint(p, part, err));
    for (fell_part *part = p->parts; part < p->parts_end; part++)
        if (part->algorithm == FELL_ALGO_TERRAIN)
            FELL_TRY(match_pattern(p, part, err));
    FELL_TRY(fell_part_prepare(m, p->lattice, m->parts, err));
    for (fell_part *chain = p->first; chain != p->end; chain = fell_chain_end(chain)->next)
        FELL_TRY(fell_chain_prepare(m, p->lattice, chain, err));
    return FELL_OK;
}

static fell_status paint(pass_runner *p, fell_error *err)
{
    const fell_mapgen *m = p->m;
    const size_t count = p->palette.list.count;
    const bool takes_all = !p->is_dry_run;
    p->is_used = fell_alloc_zeroed(&m->allocator, count, sizeof *p->is_used);
    p->indices = fell_alloc_zeroed(&m->allocator, count, sizeof *p->indices);
    if (!p->is_used || !p->indices)
        return FELL_FAIL_MEMORY(err);

    if (p->is_dry_run)
        FELL_TRY(run_pass(p, err));
    p->is_dry_run = false;
    for (size_t i = 0; i < count; i++) {
        const fell_palette_entry entry = fell_palette_get(&p->palette, i);
        if (takes_all || p->is_used[i])
            FELL_TRY(fell_edit_intern(p->edit, &entry, &p->indices[i], err));
    }
    FELL_TRY(run_pass(p, err));
    return fell_mapgen_mirror(m, p->edit, FELL_PLANE_TERRAIN, err);
}

static fell_status raise_land(fell_job *job, fell_error *err)
{
    pass_runner *p = job->order->user;
    p->edit = job->edit;
    FELL_TRY(run_pass(p, err));
    return fell_mapgen_finish_land(p->m, job->edit, err);
}

static fell_status run_batch(pass_runner *p, fell_error *err)
{
    fell_mapgen *m = p->m;
    fell_edit *edit;
    FELL_TRY(prepare(p, err));
    if (p->lattice->is_vertices) {
        FELL_TRY(fell_land_form(m->ctx, m->map,
                                &(fell_order){.terrain = m->options.terrain, .user = p}, raise_land,
                                &edit, err));
        return fell_mapgen_commit(m->map, edit, FELL_OK, err);
    }
    FELL_TRY(fell_edit_begin(m->map, NULL, &p->edit, err));
    return fell_mapgen_commit(m->map, p->edit, paint(p, err), err);
}

/* Under a symmetry, a chain that looks at the map must find the last one's images there. */
static bool starts_batch(const pass_runner *p, const fell_part *chain)
{
    return p->m->images.count > 1 || fell_chain_looks_around(p->m, chain) ||
           (!p->lattice->is_vertices && chain - p->first >= MAX_PAINTERS);
}

static fell_status run_batches(fell_mapgen *m, const fell_lattice *lattice, fell_part *first,
                               const fell_part *end, fell_error *err)
{
    do {
        pass_runner p = {m,
                         lattice,
                         first,
                         first,
                         first ? first : m->parts,
                         m->parts + 1,
                         .scratch = {.allocator = m->allocator}};
        while (p.end && p.end != end && (p.end == first || !starts_batch(&p, p.end))) {
            p.parts_end = m->parts + (fell_part_after(m, fell_chain_end(p.end)) - m->parts);
            p.end = fell_chain_end(p.end)->next;
        }
        const fell_status status = run_batch(&p, err);
        for (fell_part *part = p.parts; part < p.parts_end; part++)
            fell_part_release(m, part);
        fell_part_release(m, m->parts);
        m->prepared_bytes = 0;
        fell_names_release(&p.palette, &m->allocator);
        fell_scratch_release(&p.scratch);
        FELL_FREE_ALL(&m->allocator, (void *)p.is_used, p.indices);
        FELL_TRY(status);
        first = p.end;
    } while (first != end);
    return FELL_OK;
}

fell_status fell_mapgen_paint(fell_mapgen *m, fell_part *first, const fell_part *end,
                              fell_error *err)
{
    return run_batches(m, &m->cells, first, end, err);
}

fell_status fell_mapgen_raise(fell_mapgen *m, fell_part *first, const fell_part *end,
                              fell_error *err)
{
    return run_batches(m, &m->vertices, first, end, err);
}
