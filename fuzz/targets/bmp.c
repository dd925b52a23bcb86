/*
 * A Clonk scenario. The parts: its BMP or else its Landscape.txt, TexMap.txt, a material and
 * Scenario.txt.
 */
#include "fuzz.h"

#include <fellmap/internal/scenario.h>

enum {
    LARGEST_ZOOM = 4
};

/* Gives the zoom, or 0 if there is no small map. */
static int32_t generate(const fell_context *ctx, fell_clonk_scenario *scenario, bool is_zoomed)
{
    const fell_generate_options options = {.seed = 1};
    fell_map *map;
    int32_t zoom;
    const fell_scenario_run making = {.options = &options, .is_zoomed = is_zoomed};
    if (!fuzz_ok(fell_clonk_scenario_generate(ctx, scenario, &making, &map, &zoom, &fuzz_error)))
        return 0;
    const bool is_small = fuzz_is_small(fell_map_view(map));
    fell_map_destroy(map);
    return is_small ? zoom : 0;
}

static void read_scenario(const fuzz_input *input)
{
    const fell_engine engine = (fell_engine)input->variant;
    const fell_scenario_desc desc = {fuzz_path("A.ocs"), .game_data = "none", .engine = &engine,
                                     .width = 24,        .height = 20,        .is_checked = true};
    fell_clonk_scenario *scenario;
    if (!fuzz_ok(fell_clonk_scenario_open(input->ctx, &desc, &scenario, &fuzz_error)))
        return;
    const fell_generate_options options = {.seed = 1};
    fuzz_ok(fell_clonk_scenario_check(input->ctx, scenario, &options, &fuzz_error));
    const int32_t zoom = generate(input->ctx, scenario, false);
    if (zoom > 0 && zoom <= LARGEST_ZOOM)
        generate(input->ctx, scenario, true);
    fell_clonk_scenario_destroy(scenario);
}

static void read_bitmap(const fell_context *ctx, const char *path)
{
    fell_map *map;
    if (!fuzz_ok(fell_map_load(ctx, path, NULL, &map, &fuzz_error)))
        return;
    fuzz_look_at(ctx, fell_map_view(map), NULL);
    fuzz_ok(fell_view_save(ctx, fell_map_view(map), fuzz_vacant_path("A.ocs/b.bmp"), NULL,
                           &fuzz_error));
    fell_map_destroy(map);
}

static void run(const fuzz_input *input)
{
    const bool is_bitmap = input->parts[0].size && *input->parts[0].text == 'B';
    const bool is_pair = is_bitmap && input->variant == 1;
    const char *name = !is_bitmap ? "A.ocs/Landscape.txt"
                       : is_pair  ? "A.ocs/MapFg.bmp"
                                  : "A.ocs/Map.bmp";
    fuzz_write_if_any(name, input->parts[0]);
    fuzz_write_if_any("A.ocs/MapBg.bmp", is_pair ? input->parts[0] : fuzz_text(""));
    fuzz_write_image("A.ocs/Material.ocg/dflt.png", 4, 4);
    fuzz_write_if_any("A.ocs/Material.ocg/TexMap.txt", input->parts[1]);
    fuzz_write_if_any("A.ocs/Material.ocg/Earth.ocm", input->parts[2]);
    fuzz_write("A.ocs/Scenario.txt", input->parts[3]);
    if (is_bitmap)
        read_bitmap(input->ctx, fuzz_path(name));
    if (input->parts[3].size)
        read_scenario(input);
    fuzz_vacant_path(name);
}

const fuzz_target fuzz_bmp = {"bmp", run, .variants = 2};
