/** Clonk's scenario folders and material folders. File names count in any letter case. */
#ifndef FELL_INTERNAL_SCENARIO_H
#define FELL_INTERNAL_SCENARIO_H

#include <fellmap/generator.h>
#include <fellmap/internal/clonk.h>
#include <fellmap/internal/error.h>

typedef struct fell_clonk_scenario fell_clonk_scenario;
typedef struct fell_materials fell_materials;

/** A folder with a Scenario.txt, or anything named like a scenario, even if it is packed. */
FELL_API bool fell_path_is_scenario(const char *path);
/** The same for materials. */
FELL_API bool fell_path_is_materials(const char *path);

/** The names of all materials, or of all textures, in no order. Free them with g_strfreev. */
FELL_API char **fell_materials_names(const fell_materials *materials, bool of_textures);

typedef struct fell_scenario_desc {
    const char *path;          /**< A scenario, or a Landscape.txt that stands alone. */
    const char *materials;     /**< The global folder. May be NULL. */
    const fell_engine *engine; /**< Default: by the names of the folders. */
    int32_t players;           /**< Default: 1. */
    int32_t width, height;     /**< Take the place of the scenario's, unless 0. */
    bool is_checked;           /**< Also warns of all that is legal but hardly meant. */
    const fell_source *recipe; /**< Takes the place of the Landscape.txt. May be NULL. */
} fell_scenario_desc;

/** The pointers live as long as the scenario. */
typedef struct fell_scenario_facts {
    fell_engine engine;
    fell_map_source source;
    const char *script; /**< The path of its Script.c, or NULL. */
    fell_materials *materials;
    const fell_terrain_set *terrain; /**< Colors for indices without names, or NULL. */
} fell_scenario_facts;

FELL_API fell_status fell_clonk_scenario_open(const fell_context *ctx,
                                              const fell_scenario_desc *desc,
                                              fell_clonk_scenario **scenario, fell_error *err);
FELL_API void fell_clonk_scenario_destroy(fell_clonk_scenario *scenario);
FELL_API fell_scenario_facts fell_clonk_scenario_describe(const fell_clonk_scenario *scenario);

/** Makes the map, or with `is_zoomed` the landscape. The options' size is not used. */
FELL_API fell_status fell_clonk_scenario_generate(const fell_context *ctx,
                                                  fell_clonk_scenario *scenario,
                                                  const fell_generate_options *options,
                                                  fell_evaluator evaluator, bool is_zoomed,
                                                  fell_map **map, int32_t *zoom, fell_error *err);
/** See fell_recipe_check. */
FELL_API fell_status fell_clonk_scenario_check(const fell_context *ctx,
                                               const fell_clonk_scenario *scenario,
                                               const fell_generate_options *options,
                                               fell_error *err);

#endif
