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

#define FELL_MAX_SYNONYMS 63

struct fell_terrain_set {
    fell_allocator allocator;
    FELL_ARRAY(fell_terrain) terrains;
    fell_names ids; /* In the order of `terrains`. */
    fell_names texts, movements;
    FELL_ARRAY(fell_kept_sheet) sheets;
    fell_table sheet_numbers; /* From a terrain and a grid to 1 + an index. */
    fell_table rates;         /* From a movement type, a text and a kind of rate to its value. */
    const fell_conventions *conventions; /* NULL for the default ones. */
    /* What that points to if the set keeps them itself. */
    fell_conventions own_conventions;
    fell_synonym own_synonyms[FELL_MAX_SYNONYMS + 1];
    bool stacks;    /* Some terrain has a rank, or a sheet with an outline. */
    bool has_costs; /* Some terrain has a list of costs. */
};

/* Follows a copy of the conventions, without their functions. */
fell_status fell_terrain_set_keep_conventions(fell_terrain_set *set,
                                              const fell_conventions *conventions, fell_error *err);

typedef struct fell_rate_entry {
    size_t movement;
    const char *key;
    fell_rate rate;
    int32_t value;
} fell_rate_entry;

/* False if that slot of `rates` is empty. */
bool fell_terrain_set_rate_at(const fell_terrain_set *set, size_t slot, fell_rate_entry *entry);

/* The layers and traits of an entry, without its color. */
fell_terrain_facts fell_terrain_set_look_up(const fell_terrain_set *set,
                                            const fell_palette_entry *entry);
/* Adds the movement types that a sound list of costs names. */
fell_status fell_terrain_set_add_movements(fell_terrain_set *set, const char *costs,
                                           fell_error *err);
/* What the terrain's own list says that it costs, or 0. */
int32_t fell_terrain_listed_cost(const fell_terrain *terrain, const char *movement);
/* The cost alone, which is a third of the work of a footing. */
int32_t fell_terrain_set_cost(const fell_terrain_set *set, const char *movement,
                              const fell_terrain_facts *facts);

#endif
