/**
 * Which layer of a recipe made which cell. Generating with a trace in the fell_evaluator fills it
 * in, and gives the same map. It takes 8 bytes a cell.
 */
#ifndef FELL_INTERNAL_TRACE_H
#define FELL_INTERNAL_TRACE_H

#include <fellmap/internal/evaluator.h>

/** A layer, a step or the map itself. The texts live as long as the recipe. */
typedef struct fell_traced_layer {
    const char *kind; /**< Its keyword, such as "overlay". */
    const char *name; /**< Its own or its template's, or "". */
    size_t place;     /**< For fell_recipe_locate. */
    /** Where it starts in the outermost file, or else the nearest layer around it. Or SIZE_MAX. */
    size_t offset;
} fell_traced_layer;

FELL_API fell_status fell_trace_create(const fell_context *ctx, fell_trace **trace,
                                       fell_error *err);
FELL_API void fell_trace_destroy(fell_trace *trace);

/* The rest needs the recipe and the scripts to be alive. */

/**
 * The line of Map.c, or without one of Script.c, whose call set a cell last. For a call into a
 * library, that is the line which made it. 0 for none.
 */
FELL_API int fell_trace_find_line(const fell_trace *trace, fell_point cell, const char **file);
/** Selects the cells of such a line. False if it has none. */
FELL_API bool fell_trace_select_line(fell_trace *trace, int line);

/**
 * The layer or step that painted a cell last. Failing that, it is the last that shaped the land or
 * poured water there, and failing that the map. False off the map, where no recipe was drawn, and
 * where a map script has drawn over it.
 */
FELL_API bool fell_trace_find(const fell_trace *trace, fell_point cell, fell_traced_layer *layer);

/**
 * Selects the innermost layer whose text holds a byte of the outermost file, with its chain and all
 * inside it. In a template, that is each of its copies. False if the map has no such layer.
 */
FELL_API bool fell_trace_select(fell_trace *trace, size_t offset, fell_traced_layer *layer);
/**
 * Whether the selection painted a cell last, or had any part in shaping it. Only the first 32
 * height layers, seas and rivers are followed.
 */
FELL_API bool fell_trace_is_selected(const fell_trace *trace, fell_point cell);

#endif
