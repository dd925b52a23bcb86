/**
 * Saving without dependencies: a map or a terrain set as bytes in memory, and back. The bytes are
 * those of a .fmap or .fset file, which the command reads and writes too. They are the same on
 * every platform, and carry a version and a checksum. docs/formats.md describes them.
 */
#ifndef FELL_PACK_H
#define FELL_PACK_H

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

#define FELL_PACK_VERSION 1
#define FELL_MAX_PACKED_CELLS (1 << 28)
/** The first eight bytes. As PNG's, they show if line ends or the eighth bit were changed. */
#define FELL_PACKED_MAP_SIGNATURE "\211FMAP\r\n\032"
#define FELL_PACKED_SET_SIGNATURE "\211FSET\r\n\032"

typedef struct fell_packed {
    uint8_t *bytes;
    size_t size;
    fell_allocator allocator;
} fell_packed;

/**
 * Packs all planes, locations, objects and routes, but no undo history. `terrain` goes with them,
 * with its sheets for the map's grid, or may be NULL. Release `packed` whatever the outcome.
 */
FELL_API fell_status fell_view_pack(const fell_context *ctx, const fell_view *view,
                                    const fell_terrain_set *terrain, fell_packed *packed,
                                    fell_error *err);
/** `terrain` may be NULL. It is set to NULL if the map was packed without a set. */
FELL_API fell_status fell_map_unpack(const fell_context *ctx, const void *bytes, size_t size,
                                     fell_map **map, fell_terrain_set **terrain, fell_error *err);

/** With its movement types and all its sheets. Release `packed` whatever the outcome. */
FELL_API fell_status fell_terrain_set_pack(const fell_context *ctx, const fell_terrain_set *set,
                                           fell_packed *packed, fell_error *err);
FELL_API fell_status fell_terrain_set_unpack(const fell_context *ctx, const void *bytes,
                                             size_t size, fell_terrain_set **set, fell_error *err);

FELL_API void fell_packed_release(fell_packed *packed);

FELL_END_DECLS

#endif
