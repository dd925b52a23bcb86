/** What a world file holds besides its map. These take a map that was opened from one. */
#ifndef FELL_INTERNAL_HISTORY_H
#define FELL_INTERNAL_HISTORY_H

#include <fellmap/world.h>

FELL_API bool fell_map_is_world(const fell_map *map);

typedef struct fell_history {
    size_t count, done; /**< The first `done` steps can be undone, and the others redone. */
    uint64_t bytes, limit;
} fell_history;

typedef struct fell_history_step {
    char label[256];
    int64_t time; /**< In seconds since 1970. */
    uint64_t bytes;
} fell_history_step;

FELL_API fell_history fell_world_history(const fell_map *map);
FELL_API fell_status fell_world_history_step(const fell_map *map, size_t index,
                                             fell_history_step *step, fell_error *err);
/** Older steps are forgotten past this, but never the newest. */
FELL_API fell_status fell_world_limit_history(fell_map *map, uint64_t bytes, fell_error *err);

/** What a plane takes in the file, with its overviews. */
FELL_API fell_status fell_world_plane_bytes(const fell_map *map, fell_plane plane, uint64_t *bytes,
                                            fell_error *err);
/** Reads all of the file, history included. */
FELL_API fell_status fell_world_verify(const fell_context *ctx, const fell_map *map,
                                       fell_error *err);

/** Like fell_map_create, but a map that would crowd the memory lives in a temporary world. */
FELL_API fell_status fell_map_create_spilling(const fell_context *ctx, const fell_map_desc *desc,
                                              fell_map **map, fell_error *err);

#endif
