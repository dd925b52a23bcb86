/* What a palette entry means to a unit that moves. */
#ifndef FELL_WALK_COSTS_H
#define FELL_WALK_COSTS_H

#include <fellmap/terrain_set.h>

typedef struct fell_entry_rules {
    int32_t foot_cost; /* 1 to FELL_IMPASSABLE. By the themes, where the set does not say. */
    bool is_water;
    bool is_built; /* A keep, a castle or a village. */
    bool is_village;
    bool can_drown; /* Under the land's water it is no longer what it seems. */
    bool blocks_sight;
} fell_entry_rules;

/* `set` may be NULL. */
fell_entry_rules fell_entry_rules_of(const fell_terrain_set *set, const fell_palette_entry *entry);

/* The set's movement type for going on foot, or NULL. `set` may be NULL. */
const char *fell_foot_movement(const fell_terrain_set *set);

/* Unknown terrain, and all without a `movement`, costs 1. */
int32_t fell_entry_cost(const fell_terrain_set *set, const char *movement,
                        const fell_palette_entry *entry);

/* Its cost where the land's water covers it. Without a `movement`, that of going on foot. */
int32_t fell_entry_flooded_cost(const fell_terrain_set *set, const char *movement,
                                const fell_palette_entry *entry);

#endif
