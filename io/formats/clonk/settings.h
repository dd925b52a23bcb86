/* The [Landscape] section of a Scenario.txt. */
#ifndef FELL_IO_FORMATS_CLONK_SETTINGS_H
#define FELL_IO_FORMATS_CLONK_SETTINGS_H

#include "assets/clonk/materials.h"

typedef struct fell_landscape_settings {
    fell_clonk_settings map;
    bool is_exact, is_flat;
    GStringChunk *names;
} fell_landscape_settings;

/* An empty file gives the defaults. `names` must be set. */
fell_status fell_settings_read(const fell_context *ctx, const fell_clonk_ini *file,
                               const fell_scenario_desc *desc, fell_materials *materials,
                               fell_landscape_settings *settings, fell_error *err);
/* Adds the materials of the simple map. */
fell_status fell_settings_read_simple(const fell_context *ctx, const fell_clonk_ini *file,
                                      bool is_checked, fell_materials *materials,
                                      fell_landscape_settings *settings, fell_error *err);

/* Looks a pair up as the game would. `warning` gets a message if TexMap.txt lacks it.
 * `blames_texture` may be NULL. */
fell_status fell_materials_admit(fell_materials *materials, const char *name, const char *texture,
                                 bool *blames_texture, fell_error *warning, fell_error *err);

#endif
