/* What the evaluators record for <fellmap/internal/trace.h>. */
#ifndef FELL_RECIPE_TRACE_H
#define FELL_RECIPE_TRACE_H

#include "recipe/syntax.h"

#include <fellmap/internal/trace.h>

#define FELL_MAX_SHAPERS 32
/* In place of a line: the cell was set by another script than the one that is traced. */
#define FELL_OTHER_SCRIPT UINT32_MAX

typedef struct fell_traced_cell {
    uint32_t painter; /* An object, counted from the map. */
    uint32_t shapers; /* A bit for each that had a part in its land or its water. */
} fell_traced_cell;

struct fell_trace {
    fell_allocator allocator;
    const fell_recipe *recipe;
    const fell_object *map;
    int32_t width, height;
    fell_traced_cell *cells;
    const fell_object *shapers[FELL_MAX_SHAPERS];
    bool *is_selected; /* For each object of the map. */
    uint32_t selected_shapers;

    /* If a map script has run: */
    const fell_source *script;
    uint32_t *lines; /* For each cell, the line that set it last: 0 for none. */
    fell_table lines_by_offset;
    uint32_t selected_line;
};

/* Starts afresh, with all cells left to the map. Does nothing if `trace` is NULL. */
fell_status fell_trace_start(fell_trace *trace, const fell_recipe *recipe, int32_t width,
                             int32_t height, fell_error *err);
/* Goes on with a map script, over the recipe's cells if it `keeps_cells`. `script` may be NULL. */
fell_status fell_trace_start_script(fell_trace *trace, const fell_source *script, int32_t width,
                                    int32_t height, bool keeps_cells, fell_error *err);
/* What `lines` gets for a call at this place. */
fell_status fell_trace_line_of(fell_trace *trace, const fell_source *source, size_t offset,
                               uint32_t *line, fell_error *err);
/* 0 for an object that has none. */
uint32_t fell_trace_shaper_bit(const fell_trace *trace, const fell_object *object);

static inline fell_traced_cell *fell_trace_cell(const fell_trace *trace, fell_point cell)
{
    return &trace->cells[(size_t)cell.y * (size_t)trace->width + (size_t)cell.x];
}

/* Does nothing if `trace` is NULL. */
static inline void fell_trace_paint(fell_trace *trace, fell_point cell, const fell_object *painter)
{
    if (trace)
        fell_trace_cell(trace, cell)->painter = (uint32_t)(painter - trace->map);
}

#endif
