/* The JSON map, or anything without a brace as CSV. What is read must survive saving. */
#include "fuzz.h"

#include <string.h>

static void run(const fuzz_input *input)
{
    const fell_load_options options = {
        .format = memchr(input->whole.text, '{', input->whole.size) ? "json" : "csv"};
    fell_map *map;
    if (!fuzz_ok(
            fell_map_load(input->ctx, fuzz_write("a", input->whole), &options, &map, &fuzz_error)))
        return;
    fuzz_look_at(input->ctx, fell_map_view(map), NULL);
    fuzz_round_trip(input->ctx, fell_map_view(map), "b.json");
    fell_map_destroy(map);
}

const fuzz_target fuzz_json = {"json", run, .variants = 1};
