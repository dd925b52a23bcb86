/**
 * World files (.fell), in libfellmap-io. A world's map stays in its file, like a database: reading
 * loads only the chunks that it needs, and each commit, undo and redo is saved whole or not at all.
 * Create a world with fell_view_save.
 */
#ifndef FELL_WORLD_H
#define FELL_WORLD_H

#include <fellmap/edit.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

/** Whether a file is opened for reading or for writing. */
typedef enum fell_access {
    /**
     * The map can still be edited, but the file does not change. A writer's commit waits until all
     * readers have closed the file.
     */
    FELL_ACCESS_READ,
    FELL_ACCESS_WRITE, /**< For one program at a time. */
} fell_access;

/** Opens a world file as a map. Close it with fell_map_destroy. `path` cannot be "-". */
FELL_API fell_status fell_world_open(const fell_context *ctx, const char *path, fell_access access,
                                     fell_map **map, fell_error *err);

/**
 * Reads the terrain set that is stored in a map. `set` receives a new set, which the caller
 * destroys, or NULL if the map stores none.
 */
FELL_API fell_status fell_world_terrain(const fell_context *ctx, const fell_view *view,
                                        bool with_sheets, fell_terrain_set **set, fell_error *err);
/** Stores a copy of a terrain set in the map, with its sheets for the map's grid. */
FELL_API fell_status fell_world_set_terrain(fell_edit *edit, const fell_terrain_set *set,
                                            fell_error *err);

FELL_END_DECLS

#endif
