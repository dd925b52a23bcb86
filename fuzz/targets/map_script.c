/* A Clonk scenario with a map script. The parts: Map.c, Script.c, and two definitions' scripts. */
#include "fuzz.h"

#include <fellmap/internal/scenario.h>

static void write_scenario(void)
{
    static const struct {
        const char *name;
        int density;
    } materials[] = {{"Tunnel", 0}, {"Water", 25}, {"Earth", 50}, {"Rock", 50}, {"Gold", 50}};
    for (size_t i = 0; i < G_N_ELEMENTS(materials); i++) {
        g_autofree char *name = g_strdup_printf("A.ocs/Material.ocg/%s.ocm", materials[i].name);
        g_autofree char *text =
            g_strdup_printf("[Material]\nName=%s\nDensity=%d\nTextureOverlay=t1\n",
                            materials[i].name, materials[i].density);
        fuzz_write(name, fuzz_text(text));
    }
    fuzz_write_image("A.ocs/Material.ocg/t1.png", 4, 4);
    fuzz_write_image("A.ocs/Material.ocg/t2.png", 4, 4);
    fuzz_write_image("A.ocs/Material.ocg/t3.png", 4, 4);
    fuzz_write("A.ocs/Material.ocg/TexMap.txt", fuzz_text("1=Tunnel-t1\n3=Water-t1\n5=Earth-t2\n"));
    fuzz_write("A.ocs/A.ocd/DefCore.txt", fuzz_text("[DefCore]\nid=Lib_A\n"));
    fuzz_write("A.ocs/B.ocd/DefCore.txt", fuzz_text("[DefCore]\nid=Lib_B\n"));
    fuzz_write("A.ocs/Scenario.txt", fuzz_text("[Definitions]\nLocalOnly=1\n[Landscape]\n"
                                               "MapWidth=37,0,1\nMapHeight=12,0,1\n"));
}

static fell_map *generate(const fell_context *ctx, fell_clonk_scenario *scenario, fell_cpu cpu)
{
    const fell_generate_options options = {.seed = 1};
    const fell_scenario_run making = {&options, .evaluator.cpu = cpu, .survives_errors = true};
    fell_map *map;
    int32_t zoom;
    fuzz_ok(fell_clonk_scenario_generate(ctx, scenario, &making, &map, &zoom, &fuzz_error));
    return map;
}

static void run(const fuzz_input *input)
{
    static bool is_written;
    if (!is_written)
        write_scenario();
    is_written = true;
    fuzz_write("A.ocs/Map.c", input->parts[0]);
    fuzz_write_if_any("A.ocs/Script.c", input->parts[1]);
    fuzz_write_if_any("A.ocs/A.ocd/Script.c", input->parts[2]);
    fuzz_write_if_any("A.ocs/B.ocd/Script.c", input->parts[3]);

    const fell_scenario_desc desc = {fuzz_path("A.ocs"), .game_data = "none", .is_checked = true};
    fell_clonk_scenario *scenario;
    if (!fuzz_ok(fell_clonk_scenario_open(input->ctx, &desc, &scenario, &fuzz_error)))
        return;

    /* A second run, with the other loops, gives the same map. */
    fell_map *first = generate(input->ctx, scenario, fell_cpu_detect());
    if (first && fuzz_is_small(fell_map_view(first))) {
        fell_map *second = generate(input->ctx, scenario, FELL_CPU_PORTABLE);
        FUZZ_REQUIRE(second || fuzz_was_canceled());
        if (second)
            fuzz_require_same_cells(fell_map_view(first), fell_map_view(second));
        fell_map_destroy(second);
    }
    fell_map_destroy(first);
    fell_clonk_scenario_destroy(scenario);
}

const fuzz_target fuzz_map_script = {"map_script", run, .variants = 1};
