/* The insides of a terrain set, shared by the files of this folder. */
#ifndef FELL_TERRAIN_SET_INSIDE_H
#define FELL_TERRAIN_SET_INSIDE_H

#include "base/names.h"

#include <fellmap/icons.h>
#include <fellmap/internal/conventions.h>

typedef struct fell_icon_variant {
    int32_t icon;
    uint32_t end; /* The sum of the weights of its mask's variants, up to and with this one. */
} fell_icon_variant;

/* A sheet's icons, sorted by mask. */
typedef struct fell_variant_index {
    uint16_t starts[256 + 2];
    fell_icon_variant variants[];
} fell_variant_index;

/* Its labels and index lie in the block of its pixels. */
typedef struct fell_kept_sheet {
    fell_icon_sheet icons;
    const fell_variant_index *index; /* NULL for a strip. */
} fell_kept_sheet;

struct fell_terrain_set {
    fell_allocator allocator;
    FELL_ARRAY(fell_terrain) terrains;
    fell_names ids; /* In the order of `terrains`. */
    fell_names texts, movements;
    FELL_ARRAY(fell_kept_sheet) sheets;
    fell_table sheet_numbers; /* From a terrain and a grid to 1 + an index. */
    fell_table rates;         /* From a movement type, a text and a kind of rate to its value. */
    const fell_conventions *conventions; /* NULL for the default ones. */
    bool stacks;                         /* Some terrain has a rank, or a sheet with an outline. */
};

/* The layers and traits of an entry, without its color. */
fell_terrain_facts fell_terrain_set_look_up(const fell_terrain_set *set,
                                            const fell_palette_entry *entry);
/* The cost alone, which is a third of the work of a footing. */
int32_t fell_terrain_set_cost(const fell_terrain_set *set, const char *movement,
                              const fell_terrain_facts *facts);

#endif
