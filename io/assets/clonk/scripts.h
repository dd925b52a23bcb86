/* Loads the scripts that OpenClonk links for a scenario, in its order. */
#ifndef FELL_IO_ASSETS_CLONK_SCRIPTS_H
#define FELL_IO_ASSETS_CLONK_SCRIPTS_H

#include "assets/clonk/ini.h"

#include <fellmap/internal/script_set.h>

typedef struct fell_scripts_desc {
    fell_groups *groups;
    const char *game_data; /* As for fell_clonk_find_data. */
    const char *folder;    /* The scenario. */
    const GPtrArray *listing;
    const fell_clonk_ini *settings; /* Its Scenario.txt. */
    const fell_script *script;      /* Takes the place of its Script.c. May be NULL. */
    const fell_source *map_script;  /* The same for its Map.c. */
    bool is_alone;                  /* Only Script.c is wanted. */
    /* Whether the game's own scripts are wanted even if no other has an InitializeMap. They take
     * long to unpack, and have none. */
    bool needs_all;
} fell_scripts_desc;

typedef struct fell_scenario_scripts {
    GArray *units;     /* Of fell_script_unit. */
    GPtrArray *loaded; /* Owns their scripts. */
    GStringChunk *ids;
} fell_scenario_scripts;

/* Release them also if this fails. */
fell_status fell_scenario_scripts_load(const fell_context *ctx, const fell_scripts_desc *desc,
                                       fell_scenario_scripts *scripts, fell_error *err);
void fell_scenario_scripts_release(fell_scenario_scripts *scripts);

#endif
