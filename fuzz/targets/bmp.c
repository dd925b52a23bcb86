/* A Clonk scenario with a static map. The parts: its BMP, TexMap.txt, a material, Scenario.txt. */
#include "fuzz.h"

#include <fellmap/unstable/scenario.h>

static void read_scenario(const fuzz_input *input)
{
    const fell_scenario_desc desc = {fuzz_path("A.ocs"), .is_checked = true};
    fell_clonk_scenario *scenario;
    if (!fuzz_ok(fell_clonk_scenario_open(input->ctx, &desc, &scenario, &fuzz_error)))
        return;
    const fell_generate_options options = {.seed = 1};
    fuzz_ok(fell_clonk_scenario_check(input->ctx, scenario, &options, &fuzz_error));
    fell_clonk_scenario_destroy(scenario);
}

static void run(const fuzz_input *input)
{
    const bool is_pair = input->variant == 1;
    const char *name = is_pair ? "A.ocs/MapFg.bmp" : "A.ocs/Map.bmp";
    const char *path = fuzz_write(name, input->parts[0]);
    fuzz_write_if_any("A.ocs/MapBg.bmp", is_pair ? input->parts[0] : fuzz_text(""));
    fuzz_write_image("A.ocs/Material.ocg/dflt.png", 4, 4);
    fuzz_write_if_any("A.ocs/Material.ocg/TexMap.txt", input->parts[1]);
    fuzz_write_if_any("A.ocs/Material.ocg/Earth.ocm", input->parts[2]);
    fuzz_write("A.ocs/Scenario.txt", input->parts[3]);
    fell_map *map;
    if (fuzz_ok(fell_map_load(input->ctx, path, NULL, &map, &fuzz_error))) {
        fuzz_look_at(input->ctx, fell_map_view(map), NULL);
        fuzz_ok(fell_view_save(input->ctx, fell_map_view(map), fuzz_vacant_path("A.ocs/b.bmp"),
                               NULL, &fuzz_error));
        fell_map_destroy(map);
    }
    if (input->parts[3].size)
        read_scenario(input);
    fuzz_vacant_path(name);
}

const fuzz_target fuzz_bmp = {"bmp", run, .variants = 2};
