/* The insides of a terrain set, shared by the files of this folder. */
#ifndef FELL_TERRAIN_SET_INSIDE_H
#define FELL_TERRAIN_SET_INSIDE_H

#include "base/names.h"

#include <fellmap/icons.h>
#include <fellmap/internal/conventions.h>

struct fell_terrain_set {
    fell_allocator allocator;
    FELL_ARRAY(fell_terrain) terrains;
    fell_names ids; /* In the order of `terrains`. */
    fell_names texts, movements;
    FELL_ARRAY(fell_icon_sheet) sheets;
    fell_table sheet_numbers; /* From a terrain and a grid to 1 + an index. */
    fell_table rates;         /* From a movement type, a text and a kind of rate to its value. */
    const fell_conventions *conventions; /* NULL for the default ones. */
};

/* The layers and traits of an entry, without its color. */
fell_terrain_facts fell_terrain_set_look_up(const fell_terrain_set *set,
                                            const fell_palette_entry *entry);
/* The cost alone, which is a third of the work of a footing. */
int32_t fell_terrain_set_cost(const fell_terrain_set *set, const char *movement,
                              const fell_terrain_facts *facts);

#endif
