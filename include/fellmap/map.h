/**
 * Creating and reading maps. A map is a grid with a palette, named locations and planes of 16-bit
 * values. It is read through a view and changed through an edit (<fellmap/edit.h>).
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

/** A grid of squares or hexes, with its undo history. */
typedef struct fell_map fell_map;
/**
 * Read access to a map or to an open edit. It belongs to that map or edit, and is not a snapshot.
 */
typedef struct fell_view fell_view;

/**
 * The kinds of value that a map stores, one for each cell or each vertex. A plane reads as 0 and
 * takes no memory until it is written. Only square grids have vertices.
 */
typedef enum fell_plane {
    FELL_PLANE_TERRAIN,   /**< At cells: an index into the palette. */
    FELL_PLANE_OBJECTS,   /**< At cells: see fell_inventory. */
    FELL_PLANE_HEIGHT,    /**< At vertices, in steps of 0.1 m. */
    FELL_PLANE_EARTHWORK, /**< At vertices: the height minus the original height, modulo 65536. */
    FELL_PLANE_WATER,     /**< At vertices: the height of the surface, 0 where dry. */
    FELL_PLANE_LOCKS,     /**< At vertices: bits of fell_lock and fell_fresh_water. */
} fell_plane;

/** The settings of a new map. */
typedef struct fell_map_desc {
    fell_grid grid;
    int32_t width, height;   /**< In cells, the border included. */
    int32_t border;          /**< How many outer rings of cells are scenery and not for play. */
    fell_palette_entry fill; /**< Palette entry 0, which fills the map. Default: "Unexplored". */
    /** The memory for undo; the oldest steps are dropped beyond it. Default: 256 MiB. */
    uint64_t history_bytes;
} fell_map_desc;

/** A named cell. A name that is a number marks that side's start. */
typedef struct fell_location {
    const char *name;
    fell_point cell;
} fell_location;

/** An area of a plane that may have changed, and needs redrawing. */
typedef struct fell_change {
    fell_plane plane;
    fell_rect area;
} fell_change;

/** Creates a map in memory, filled with one terrain. Free it with fell_map_destroy. */
FELL_API fell_status fell_map_create(const fell_context *ctx, const fell_map_desc *desc,
                                     fell_map **map, fell_error *err);
/** Frees a map, and aborts its open edit if it has one. Accepts NULL. */
FELL_API void fell_map_destroy(fell_map *map);

/**
 * Returns a view of the map as last committed. It lives as long as the map, and shows each later
 * commit, undo and redo.
 */
FELL_API const fell_view *fell_map_view(const fell_map *map);

/** Returns whether the cells are squares or hexes. */
FELL_API fell_grid fell_view_grid(const fell_view *view);
/** Returns how many outer rings of cells are scenery and not for play. */
FELL_API int32_t fell_view_border(const fell_view *view);
/**
 * Tests whether a plane is in use. Every map has terrain, and gets the others by writing to them.
 */
FELL_API bool fell_view_has_plane(const fell_view *view, fell_plane plane);

/**
 * Returns the size of a plane, as a rectangle at 0,0. A plane at vertices has one more column and
 * row than a plane at cells.
 */
FELL_API fell_rect fell_view_bounds(const fell_view *view, fell_plane plane);

/**
 * Copies an area of a plane to `values`, in rows that are `stride` values apart. The area must lie
 * inside the plane.
 */
FELL_API fell_status fell_view_read(const fell_view *view, fell_plane plane, fell_rect area,
                                    uint16_t *values, size_t stride, fell_error *err);

/**
 * Finds where the map's original cell 0,0 lies after all resizing. Icon variants are chosen
 * relative to it, so a resize does not change the look of the cells that stay.
 */
FELL_API fell_status fell_view_origin(const fell_view *view, fell_point *origin, fell_error *err);

/**
 * Returns the number of palette entries. The palette only grows, even across undo, so an index
 * never changes its meaning.
 */
FELL_API size_t fell_view_palette_size(const fell_view *view);
/**
 * Returns the palette entry at `index`, or one with empty names past the end. The names of a
 * committed entry live as long as the map.
 */
FELL_API fell_palette_entry fell_view_palette_entry(const fell_view *view, size_t index);

/** Gets the palette entry of one cell. For many cells, fell_view_read is much faster. */
FELL_API fell_status fell_view_entry_at(const fell_view *view, fell_point cell,
                                        fell_palette_entry *entry, fell_error *err);

/**
 * Returns all locations, with the numbered ones first and in numerical order. The array is valid
 * until the view changes.
 */
FELL_API const fell_location *fell_view_locations(const fell_view *view, size_t *count);

/**
 * Lists the areas that need redrawing. For a map's view, those are what the last commit, undo or
 * redo touched. For an edit's view, they are what the edit has touched so far. After a resize, they
 * cover all of every plane. Writes up to `capacity` changes, and returns how many there are in all.
 */
FELL_API size_t fell_view_changes(const fell_view *view, fell_change *changes, size_t capacity);

FELL_END_DECLS

#endif
