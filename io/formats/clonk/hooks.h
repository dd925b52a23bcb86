/* Answers what a scenario's scripts ask about its materials and its settings. */
#ifndef FELL_IO_FORMATS_CLONK_HOOKS_H
#define FELL_IO_FORMATS_CLONK_HOOKS_H

#include "formats/clonk/settings.h"

typedef struct fell_hook_sources {
    fell_materials *materials;
    const fell_clonk_ini *file; /* Scenario.txt. */
    const fell_landscape_settings *settings;
} fell_hook_sources;

/* The sources must outlive the hooks. */
fell_script_hooks fell_hooks_for(fell_hook_sources *sources);

#endif
