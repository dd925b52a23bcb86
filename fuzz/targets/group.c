/* A packed group of Clonk. An input that lacks its first two bytes is compressed first. */
#include "fuzz.h"

#include <string.h>
#include <zlib.h>

#define MAGIC "\x1e\x8c"

static const char *pack(const char *name, fuzz_bytes bytes)
{
    if (bytes.size >= 2 && memcmp(bytes.text, MAGIC, 2) == 0)
        return fuzz_write(name, bytes);

    z_stream stream = {.next_in = (Bytef *)bytes.text, .avail_in = (uInt)bytes.size};
    FUZZ_REQUIRE(deflateInit2(&stream, 0, Z_DEFLATED, 16 + 9, 1, Z_DEFAULT_STRATEGY) == Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, bytes.size);
    g_autofree char *packed = g_malloc(stream.avail_out);
    stream.next_out = (Bytef *)packed;
    FUZZ_REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK);
    packed[0] = MAGIC[0];
    packed[1] = MAGIC[1];
    return fuzz_write(name, (fuzz_bytes){packed, stream.total_out});
}

static void run(const fuzz_input *input)
{
    static const char *const names[] = {"A.ocs", "A.ocf", "A.c4s", "Material.ocg"};
    const char *const paths[] = {pack(names[input->variant], input->whole), NULL};
    const fell_check_options options = {
        .open.assets_desc.game_data = "none", .width = 24, .height = 20};
    size_t count;
    fuzz_ok(fell_paths_check(input->ctx, paths, &options, &count, &fuzz_error));
    fuzz_vacant_path(names[input->variant]);
}

const fuzz_target fuzz_group = {"group", run, .variants = 4};
