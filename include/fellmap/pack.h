/**
 * Serializing maps and terrain sets to memory and back, with the core alone. The bytes are those of
 * a .fmap or .fset file, which the command reads and writes too. They are the same on every
 * platform, and carry a version and a checksum. docs/formats.md describes them.
 */
#ifndef FELL_PACK_H
#define FELL_PACK_H

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

#define FELL_PACK_VERSION 1
#define FELL_MAX_PACKED_CELLS (1 << 28)
/**
 * The first eight bytes. As in PNG, they reveal a transfer that changed line ends or the eighth
 * bit.
 */
#define FELL_PACKED_MAP_SIGNATURE "\211FMAP\r\n\032"
#define FELL_PACKED_SET_SIGNATURE "\211FSET\r\n\032"

/** The bytes of a serialized map or terrain set. Free them with fell_packed_release. */
typedef struct fell_packed {
    uint8_t *bytes;
    size_t size;
    fell_allocator allocator;
} fell_packed;

/**
 * Serializes a map with all its planes, locations, objects and routes, but no undo history. Unless
 * `terrain` is NULL, that set is included, with its sheets for the map's grid. Release `packed`
 * even if the call fails.
 */
FELL_API fell_status fell_view_pack(const fell_context *ctx, const fell_view *view,
                                    const fell_terrain_set *terrain, fell_packed *packed,
                                    fell_error *err);
/**
 * Creates a map from the bytes of a .fmap file. Unless `terrain` is NULL, it receives the set that
 * was packed with the map, or NULL if there is none. The caller destroys both.
 */
FELL_API fell_status fell_map_unpack(const fell_context *ctx, const void *bytes, size_t size,
                                     fell_map **map, fell_terrain_set **terrain, fell_error *err);

/**
 * Serializes a terrain set with its movement types, at most 1,024, and all its sheets, at most 2^27
 * pixels. Release `packed` even if the call fails.
 */
FELL_API fell_status fell_terrain_set_pack(const fell_context *ctx, const fell_terrain_set *set,
                                           fell_packed *packed, fell_error *err);
/** Creates a terrain set from the bytes of a .fset file. Free it with fell_terrain_set_destroy. */
FELL_API fell_status fell_terrain_set_unpack(const fell_context *ctx, const void *bytes,
                                             size_t size, fell_terrain_set **set, fell_error *err);

/** Frees the bytes and zeroes the struct. */
FELL_API void fell_packed_release(fell_packed *packed);

FELL_END_DECLS

#endif
