/* From a Tiled map to one of ours: a single layer as it is, or all of them flattened. */
#ifndef FELL_IO_FORMATS_TILED_FLATTEN_H
#define FELL_IO_FORMATS_TILED_FLATTEN_H

#include "formats/tiled/legend.h"
#include "formats/tiled/losses.h"

/* How the map's cells and Tiled's belong together. */
typedef struct fell_flattening {
    int layer; /* The one that is shown, or FELL_NO_TILED_LAYER for all. */
    fell_grid grid;
    fell_rect frame;    /* The cells of Tiled's that the map has. */
    bool is_transposed; /* Its hexes lie in rows, and ours stand in columns. */
    bool has_new_column;
    bool is_forgiving;        /* A tile of no tileset counts as none, since checking reports it. */
    fell_tiled_losses losses; /* Of the cells and the locations. */
} fell_flattening;

/* A single layer keeps Tiled's own coordinates, so it is a grid of squares however it is drawn. */
fell_status fell_flattening_plan(const fell_tiled *tiled, int layer, fell_flattening *flat,
                                 fell_error *err);

/* The caller destroys `map`, whatever the outcome. */
fell_status fell_tiled_flatten(const fell_context *ctx, fell_legend *legend, fell_flattening *flat,
                               fell_map **map, fell_error *err);

static inline fell_point fell_cell_to_tiled(const fell_flattening *flat, fell_point cell)
{
    cell = flat->is_transposed ? (fell_point){cell.y, cell.x} : cell;
    return (fell_point){cell.x + flat->frame.x, cell.y + flat->frame.y};
}

static inline fell_point fell_cell_from_tiled(const fell_flattening *flat, fell_point cell)
{
    cell = (fell_point){cell.x - flat->frame.x, cell.y - flat->frame.y};
    return flat->is_transposed ? (fell_point){cell.y, cell.x} : cell;
}

/* A named object, as a location. */
typedef struct fell_named_object {
    guint object;
    char *name; /* With a number after it, if another has that. */
    fell_point cell;
    bool is_on_map;
} fell_named_object;

GArray *fell_tiled_name_objects(const fell_tiled *tiled, const fell_flattening *flat);
/* Moves, adds and removes objects so that they are where the view's locations are. `before` is the
 * map as it was read. */
void fell_tiled_apply_locations(fell_tiled *tiled, const fell_flattening *flat,
                                const fell_view *before, const fell_view *view);

#endif
