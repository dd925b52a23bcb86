/** Clonk's scenarios and materials, packed or not. File names count in any letter case. */
#ifndef FELL_INTERNAL_SCENARIO_H
#define FELL_INTERNAL_SCENARIO_H

#include <fellmap/generator.h>
#include <fellmap/internal/clonk.h>
#include <fellmap/internal/error.h>

typedef struct fell_clonk_scenario fell_clonk_scenario;
typedef struct fell_materials fell_materials;

/** By its name, which is Map.c. */
FELL_API bool fell_path_is_map_script(const char *path);
/** A Map.c or a Scenario.txt, which stands for the scenario that it lies in. */
FELL_API bool fell_path_stands_for_scenario(const char *path);
/** That, a folder with a Scenario.txt, anything named like a scenario, or a packed folder of them.
 */
FELL_API bool fell_path_is_scenario(const char *path);
/** The same for materials. */
FELL_API bool fell_path_is_materials(const char *path);

/**
 * The path of a scenario's Map.c if it has one and `prefers_script`, or else of its Landscape.txt,
 * or NULL. Free it with g_free.
 */
FELL_API char *fell_scenario_find_text(const char *scenario, bool prefers_script);

/**
 * The scenarios in a folder of them, packed or not, and in its own folders. One with a Map.c is
 * given as that. Free them with g_strfreev.
 */
FELL_API char **fell_scenarios_in(const char *folder);
/** Whether it is named like a folder of scenarios, such as "Worlds.ocf". */
FELL_API bool fell_path_is_scenario_folder(const char *path);
/** Whether it is named like a scenario, such as "Chine.ocs". It need not exist. */
FELL_API bool fell_path_names_scenario(const char *path);
/** The folder of the installed OpenClonk, or NULL. `game_data` is as in fell_assets_desc. Free it
 * with g_free. */
FELL_API char *fell_clonk_installation(const char *game_data);
/** Where OpenClonk looks for the user's own scenarios. It may not exist. Free it with g_free. */
FELL_API char *fell_clonk_user_folder(void);
/**
 * Copies a scenario, packed or not, to a new plain folder. The scripts and definitions that it had
 * from the folders around it go along.
 */
FELL_API fell_status fell_scenario_copy(const fell_context *ctx, const char *scenario,
                                        const char *copy, fell_error *err);

/** The names of all materials, or of all textures, in no order. Free them with g_strfreev. */
FELL_API char **fell_materials_names(const fell_materials *materials, bool of_textures);

typedef struct fell_scenario_desc {
    const char *path;           /**< A scenario, or a Landscape.txt that stands alone. */
    const char *materials;      /**< The global folder. Default: the game's. */
    const char *game_data;      /**< As in fell_assets_desc. */
    struct fell_groups *groups; /**< Packed files that were read before. May be NULL. */
    const fell_engine *engine;  /**< Default: by the names of the folders. */
    int32_t players;            /**< Default: 1. */
    const char *const *values;  /**< As the presets of a fell_script_set. */
    int32_t width, height;      /**< Take the place of the scenario's, unless 0. */
    bool is_checked;            /**< Also warns of all that is legal but hardly meant. */
    /** Takes the place of the Map.c if it ends in .c, or else of the Landscape.txt. May be NULL.
     */
    const fell_source *text;
    const fell_script *script; /**< Takes the place of the Script.c. May be NULL. */
} fell_scenario_desc;

typedef struct fell_parameter_option {
    const char *name;
    int32_t value;
} fell_parameter_option;

/** One of a ParameterDefs.txt. */
typedef struct fell_scenario_parameter {
    const char *id, *name, *description;
    int32_t value; /**< The default. */
    bool is_score; /**< It is not for players to choose. */
    const fell_parameter_option *options;
    size_t option_count;
} fell_scenario_parameter;

/** The pointers live as long as the scenario. */
typedef struct fell_scenario_facts {
    fell_engine engine;
    fell_map_source source;
    const fell_scenario_parameter *parameters;
    size_t parameter_count;
    fell_materials *materials;
    const char *backdrop; /**< The path of a bitmap that the map script draws over, or NULL. */
    const fell_terrain_set *terrain; /**< Colors for indices without names, or NULL. */
} fell_scenario_facts;

FELL_API fell_status fell_clonk_scenario_open(const fell_context *ctx,
                                              const fell_scenario_desc *desc,
                                              fell_clonk_scenario **scenario, fell_error *err);
FELL_API void fell_clonk_scenario_destroy(fell_clonk_scenario *scenario);
FELL_API fell_scenario_facts fell_clonk_scenario_describe(const fell_clonk_scenario *scenario);

typedef struct fell_scenario_run {
    const fell_generate_options *options; /**< Their size and program are not used. */
    fell_evaluator evaluator;
    bool is_zoomed;       /**< Makes the landscape, and not the map. */
    bool survives_errors; /**< As in fell_clonk_job. */
} fell_scenario_run;

FELL_API fell_status fell_clonk_scenario_generate(const fell_context *ctx,
                                                  fell_clonk_scenario *scenario,
                                                  const fell_scenario_run *run, fell_map **map,
                                                  int32_t *zoom, fell_error *err);
/** As fell_recipe_check, but a map script is run too. */
FELL_API fell_status fell_clonk_scenario_check(const fell_context *ctx,
                                               fell_clonk_scenario *scenario,
                                               const fell_generate_options *options,
                                               fell_error *err);

#endif
