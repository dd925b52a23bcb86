/* A packed map or terrain set, as the core reads it. */
#include "fuzz.h"

#include <fellmap/pack.h>

#include <string.h>
#include <zlib.h>

enum {
    SUM_BYTES = 4
};

static void pack_again(const fell_context *ctx, const fell_view *view, const fell_terrain_set *set)
{
    fell_packed packed;
    fell_map *copy = NULL;
    if (fuzz_ok(fell_view_pack(ctx, view, set, &packed, &fuzz_error))) {
        const fell_status status =
            fell_map_unpack(ctx, packed.bytes, packed.size, &copy, NULL, NULL);
        FUZZ_REQUIRE(status == FELL_OK || status == FELL_ERROR_CANCELED);
    }
    if (copy)
        fuzz_require_same_cells(view, fell_map_view(copy));
    fell_map_destroy(copy);
    fell_packed_release(&packed);
}

static void use_map(const fell_context *ctx, fell_map *map, const fell_terrain_set *set)
{
    const fell_view *view = fell_map_view(map);
    fuzz_look_at(ctx, view, set);
    fuzz_draw(ctx, view,
              &(fell_render_options){.cell = 4, .style = FELL_STYLE_ICONS, .terrain = set});
    fuzz_change_land(ctx, map);
    if (fuzz_is_small(view))
        pack_again(ctx, view, set);
}

static void run(const fuzz_input *input)
{
    const fuzz_bytes bytes = input->whole;
    fell_map *map;
    fell_terrain_set *set;
    if (fuzz_ok(fell_map_unpack(input->ctx, bytes.text, bytes.size, &map, &set, &fuzz_error)))
        use_map(input->ctx, map, set);
    else
        fuzz_ok(fell_terrain_set_unpack(input->ctx, bytes.text, bytes.size, &set, &fuzz_error));
    if (set)
        fuzz_use_terrain(set);
    fell_map_destroy(map);
    fell_terrain_set_destroy(set);
}

static size_t mutate(uint8_t *data, size_t size, size_t room, unsigned seed, fuzz_mutator *plain)
{
    if (seed % 32 == 0 || size <= SUM_BYTES)
        return plain(data, size, room);
    size = plain(data, size - SUM_BYTES, room - SUM_BYTES);
    const uint32_t sum = GUINT32_TO_LE((uint32_t)crc32(0, data, (uInt)size));
    memcpy(data + size, &sum, SUM_BYTES);
    return size + SUM_BYTES;
}

const fuzz_target fuzz_packed = {"packed", run, 1, mutate};
