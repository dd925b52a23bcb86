/* PNG, BMP, PNM and TIFF by their first bytes, and else raw samples. The second part is a sidecar.
 */
#include "fuzz.h"

#include <string.h>
#include <zlib.h>

enum {
    PNG_SIGNATURE = 8,
    PNG_FRAME = 12, /* Around a chunk's data: its length, its type and its checksum. */
};

static bool starts_with(fuzz_bytes bytes, const char *sign)
{
    return bytes.size >= strlen(sign) && memcmp(bytes.text, sign, strlen(sign)) == 0;
}

static const char *name_for(const fuzz_input *input)
{
    const fuzz_bytes bytes = input->whole;
    return starts_with(bytes, "\x89PNG")                          ? "a.png"
           : starts_with(bytes, "BM")                             ? "a.bmp"
           : starts_with(bytes, "P")                              ? "a.pgm"
           : starts_with(bytes, "II") || starts_with(bytes, "MM") ? "a.tif"
           : input->parts[1].size                                 ? "a.r16"
                                                                  : "tile.hgt";
}

static void run(const fuzz_input *input)
{
    const char *path = fuzz_write(name_for(input), input->parts[0]);
    fuzz_write_if_any("a.r16.json", input->parts[1]);
    /* Few small files have enough samples for a map, unless they are resampled. */
    const fell_import_options variants[] = {
        {0},
        {.width = FELL_MIN_VERTEX_SIDE, .height = FELL_MIN_VERTEX_SIDE, .sea = FELL_SEA_NONE},
    };
    const fell_load_options options = {.format =
                                           starts_with(input->whole, "BM") ? "bmp-heights" : NULL,
                                       .heights = variants[input->variant]};
    fell_map *map;
    if (fuzz_ok(fell_map_load(input->ctx, path, &options, &map, &fuzz_error))) {
        FUZZ_REQUIRE(fell_view_has_plane(fell_map_view(map), FELL_PLANE_HEIGHT));
        fell_map_destroy(map);
    }
}

static size_t mutate(uint8_t *data, size_t size, size_t room, unsigned seed, fuzz_mutator *plain)
{
    (void)seed;
    size = plain(data, size, room);
    if (!starts_with((fuzz_bytes){(const char *)data, size}, "\x89PNG"))
        return size;
    for (size_t at = PNG_SIGNATURE; at + PNG_FRAME <= size;) {
        uint32_t length;
        memcpy(&length, data + at, sizeof length);
        length = GUINT32_FROM_BE(length);
        if (length > size - at - PNG_FRAME)
            break;
        const uint32_t sum = GUINT32_TO_BE((uint32_t)crc32(0, data + at + 4, length + 4));
        at += length + PNG_FRAME;
        memcpy(data + at - sizeof sum, &sum, sizeof sum);
    }
    return size;
}

const fuzz_target fuzz_heightmap = {"heightmap", run, 2, mutate};
