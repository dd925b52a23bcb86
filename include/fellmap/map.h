/**
 * A map is a grid with a palette, named locations and planes of 16-bit values. It is read
 * through a view and changed through an edit (<fellmap/edit.h>).
 *
 * Any number of threads may read a view at once, as long as none changes the map or its edit.
 */
#ifndef FELL_MAP_H
#define FELL_MAP_H

#include <fellmap/context.h>
#include <fellmap/grid.h>
#include <fellmap/terrain.h>

FELL_BEGIN_DECLS

/** The most cells, or vertices, along one side. */
#define FELL_MAX_SIDE 65536
/** The fewest vertices along one side of a map that has a plane at its vertices. */
#define FELL_MIN_VERTEX_SIDE 128
#define FELL_MAX_PALETTE 65536
#define FELL_MAX_LOCATIONS 65536

typedef struct fell_map fell_map;
typedef struct fell_view fell_view;

/** A plane reads as 0 and costs nothing until it is written. Only square grids have vertices. */
typedef enum fell_plane {
    FELL_PLANE_TERRAIN,   /**< At cells: an index into the palette. */
    FELL_PLANE_OBJECTS,   /**< At cells: see fell_inventory. */
    FELL_PLANE_HEIGHT,    /**< At vertices, in steps of 0.1 m. */
    FELL_PLANE_EARTHWORK, /**< At vertices: the height less the original one, modulo 65536. */
    FELL_PLANE_WATER,     /**< At vertices: the height of the surface, 0 where dry. */
    FELL_PLANE_LOCKS,     /**< At vertices: one bit for each reason. */
} fell_plane;

typedef struct fell_map_desc {
    fell_grid grid;
    int32_t width, height;   /**< In cells, the border included. */
    int32_t border;          /**< How many outer rings of cells are scenery and not for play. */
    fell_palette_entry fill; /**< Palette entry 0, which fills the map. Default: "Unexplored". */
    uint64_t history_bytes;  /**< Older undo steps are forgotten past this. Default: 256 MiB. */
} fell_map_desc;

typedef struct fell_location {
    const char *name;
    fell_point cell;
} fell_location;

/** A part of a plane that may look different now. */
typedef struct fell_change {
    fell_plane plane;
    fell_rect area;
} fell_change;

FELL_API fell_status fell_map_create(const fell_context *ctx, const fell_map_desc *desc,
                                     fell_map **map, fell_error *err);
/** Also aborts the open edit, if there is one. */
FELL_API void fell_map_destroy(fell_map *map);

/** The map as last committed. The view lives as long as the map and follows its changes. */
FELL_API const fell_view *fell_map_view(const fell_map *map);

FELL_API fell_grid fell_view_grid(const fell_view *view);
FELL_API int32_t fell_view_border(const fell_view *view);
FELL_API bool fell_view_has_plane(const fell_view *view, fell_plane plane);

/** The whole plane, from 0,0. One at vertices is one wider and higher than one at cells. */
FELL_API fell_rect fell_view_bounds(const fell_view *view, fell_plane plane);

/** Copies `area`, which must lie inside the plane, to rows that are `stride` values apart. */
FELL_API fell_status fell_view_read(const fell_view *view, fell_plane plane, fell_rect area,
                                    uint16_t *values, size_t stride, fell_error *err);

/**
 * Where the cell that was first at 0,0 lies now, after all resizing. The variants of icons count
 * from there, so the cells that stay keep their looks.
 */
FELL_API fell_status fell_view_origin(const fell_view *view, fell_point *origin, fell_error *err);

/** The palette only grows: undo leaves it alone, so an index never changes its meaning. */
FELL_API size_t fell_view_palette_size(const fell_view *view);
/** Past the end, all names are empty. A committed entry's names live as long as the map. */
FELL_API fell_palette_entry fell_view_palette_entry(const fell_view *view, size_t index);

/** What one cell holds. For many cells, fell_view_read is much faster. */
FELL_API fell_status fell_view_entry_at(const fell_view *view, fell_point cell,
                                        fell_palette_entry *entry, fell_error *err);

/** All locations: numbers in their order, then other names. Valid until the view changes. */
FELL_API const fell_location *fell_view_locations(const fell_view *view, size_t *count);

/**
 * What to redraw: for a map's view, what the last commit, undo or redo touched; for an edit's,
 * what it has touched so far. After a resize that is every plane, whole. Writes up to `capacity`
 * changes and returns how many there are.
 */
FELL_API size_t fell_view_changes(const fell_view *view, fell_change *changes, size_t capacity);

FELL_END_DECLS

#endif
