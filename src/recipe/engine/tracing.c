/* Keeps a trace in step with the map. */
#include "recipe/engine/tile.h"

void fell_tile_trace(const fell_mapgen_tile *tile, const fell_part *part, const float *strengths)
{
    fell_trace *trace = tile->m->evaluator.trace;
    const uint32_t bit = fell_trace_shaper_bit(trace, part->object);
    /* A cell goes with the vertex at its northwest corner. */
    for (int32_t y = 0; y < fell_min(tile->size.y, trace->height - tile->corner.y); y++) {
        for (int32_t x = 0; x < fell_min(tile->size.x, trace->width - tile->corner.x); x++) {
            const fell_point cell = {tile->corner.x + x, tile->corner.y + y};
            if (strengths[y * FELL_TILE_SIDE + x] == 0)
                continue;
            if (tile->is_soft)
                fell_trace_cell(trace, cell)->shapers |= bit;
            else if (part->paints)
                fell_trace_paint(trace, cell, part->object);
        }
    }
}

static uint32_t bits_of(const fell_trace *trace, fell_object_kind kind)
{
    uint32_t bits = 0;
    for (int i = 0; i < FELL_MAX_SHAPERS && trace->shapers[i]; i++)
        bits |= (uint32_t)(trace->shapers[i]->kind == kind) << i;
    return bits;
}

fell_status fell_mapgen_trace_water(const fell_mapgen *m, fell_error *err)
{
    const fell_trace *trace = m->evaluator.trace;
    const fell_view *view = fell_mapgen_view(m);
    if (!trace || !fell_view_has_plane(view, FELL_PLANE_WATER))
        return FELL_OK;

    const uint32_t sea = bits_of(trace, FELL_OBJECT_SEA);
    const uint32_t rivers = bits_of(trace, FELL_OBJECT_RIVERS);
    uint16_t *water = fell_alloc(&m->allocator, (size_t)trace->width, 2 * sizeof *water);
    if (!water)
        return FELL_FAIL_MEMORY(err);

    uint16_t *marks = water + trace->width;
    fell_status status = FELL_OK;
    for (fell_rect row = {0, 0, trace->width, 1}; status == FELL_OK && row.y < trace->height;
         row.y++) {
        status = fell_view_read(view, FELL_PLANE_WATER, row, water, 0, err);
        if (status == FELL_OK)
            status = fell_view_read(view, FELL_PLANE_LOCKS, row, marks, 0, err);
        for (int32_t x = 0; status == FELL_OK && x < row.width; x++)
            if (water[x])
                fell_trace_cell(trace, (fell_point){x, row.y})->shapers |=
                    marks[x] & (FELL_WATER_RIVER | FELL_WATER_LAKE) ? rivers : sea;
    }
    fell_free(&m->allocator, water);
    return status;
}

/* A dry cell takes the record of the land at its center. */
fell_status fell_mapgen_trace_samples(const fell_mapgen *m, fell_error *err)
{
    fell_trace *trace = m->evaluator.trace;
    if (!trace)
        return FELL_OK;

    const fell_trace land = *trace;
    trace->cells = NULL;
    const fell_status status =
        fell_trace_start(trace, m->recipe, m->target.width, m->target.height, err);
    const uint32_t sea = bits_of(trace, FELL_OBJECT_SEA);
    const uint32_t rivers = bits_of(trace, FELL_OBJECT_RIVERS);
    const fell_sample *sample = m->samples;
    for (fell_point at = {0, 0}; at.y < trace->height; at.y++) {
        for (at.x = 0; at.x < trace->width; at.x++, sample++) {
            fell_traced_cell *cell = fell_trace_cell(trace, at);
            const fell_point near =
                fell_lattice_point(&m->cells, fell_lattice_position(&m->target, at));
            /* A base that is only sampled has no record. */
            if (m->map)
                *cell =
                    *fell_trace_cell(&land, (fell_point){fell_clamp(near.x, 0, land.width - 1),
                                                         fell_clamp(near.y, 0, land.height - 1)});
            if (sample->water)
                *cell = (fell_traced_cell){0, cell->shapers |
                                                  (sample->water == FELL_WET_SEA ? sea : rivers)};
        }
    }
    fell_free(&land.allocator, land.cells);
    return status;
}
