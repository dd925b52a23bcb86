/* The scenarios in a build, and the maps that they name. */
#ifndef FELL_IO_ASSETS_WESNOTH_SCENARIO_SCENARIO_H
#define FELL_IO_ASSETS_WESNOTH_SCENARIO_SCENARIO_H

#include "assets/wesnoth/wml/addon.h"

/* For a filter: texts of which each scenario has one. */
extern const char *const fell_scenario_signs[];

/* It lives as long as its build. */
typedef struct fell_wml_scenario {
    const fell_build *build;
    const fell_tag *tag;
    const fell_source *file; /* The one that holds the tag, or calls the macro that gives it. */
    const GPtrArray *binary_paths; /* The build's, as folders. */
} fell_wml_scenario;

typedef struct fell_scenario_list {
    GArray *items; /* Of fell_wml_scenario. */
    GPtrArray *binary_paths;
} fell_scenario_list;

fell_scenario_list fell_build_list_scenarios(const fell_build *build);
void fell_scenario_list_release(fell_scenario_list *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_scenario_list, fell_scenario_list_release)

/* One scenario with its build. */
typedef struct fell_opened_scenario {
    fell_wml_scenario scenario; /* Its tag is NULL if the file has none. */
    fell_build *build;
    fell_scenario_list list;
} fell_opened_scenario;

typedef struct fell_scenario_request {
    const char *path;
    bool has_graphics; /* As in fell_core_use. */
    bool has_units;    /* The build is to hold the add-on's unit types too. */
} fell_scenario_request;

/* Finds a file's first scenario, at the usual difficulty. Close it whatever the outcome. */
fell_status fell_wml_scenario_open(const fell_context *ctx, fell_addon *addon,
                                   const fell_scenario_request *request,
                                   fell_opened_scenario *opened, fell_error *err);
void fell_wml_scenario_close(fell_opened_scenario *opened);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_opened_scenario, fell_wml_scenario_close)

/* The place to show for an offset in the expansion. It is in the scenario's own file if it can be.
 */
fell_slice fell_wml_scenario_place(const fell_wml_scenario *scenario, size_t offset);

typedef enum fell_map_storage {
    FELL_MAP_NONE,
    FELL_MAP_IN_FILE,
    FELL_MAP_IN_WML,
    FELL_MAP_GENERATED,
    FELL_MAP_COMPUTED, /* From variables, or from several parts. */
    FELL_MAP_MISSING,
    FELL_MAP_ELSEWHERE, /* In an add-on or a game that was not found. */
} fell_map_storage;

/* The map of a scenario, or that of a [replace_map] or a [terrain_mask] in it. */
typedef struct fell_map_use {
    fell_map_storage storage;
    const fell_tag *tag;
    const fell_attribute *attribute; /* That gives or names it. NULL if there is none. */
    char *path;                      /* Of its file. */
    fell_slice rows;                 /* In the WML. */
} fell_map_use;

/* `tag` is the scenario's own, or one inside it. */
fell_map_use fell_wml_scenario_map(const fell_wml_scenario *scenario, const fell_tag *tag);
void fell_map_use_release(fell_map_use *use);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_map_use, fell_map_use_release)

/* Of fell_map_use: the scenario's own map, and then all others that it names. */
GArray *fell_wml_scenario_list_maps(const fell_wml_scenario *scenario);

/* Fails with the reason why a map that is in neither a file nor the WML cannot be opened. */
fell_status fell_map_use_explain(const fell_wml_scenario *scenario, const fell_map_use *use,
                                 fell_error *err);

#endif
