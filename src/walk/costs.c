#include "walk/costs.h"

#include "terrain/list.h"
#include "terrain/set.h"

#include <fellmap/internal/entry.h>

/* For sets without movement types. */
static int32_t cost_by_theme(const char *themes)
{
    static const struct {
        const char *theme;
        int32_t cost;
    } costs[] = {{"road", 1},
                 {"water", FELL_IMPASSABLE},
                 {"bedrock", FELL_IMPASSABLE},
                 {"lava", FELL_IMPASSABLE},
                 {"mountain", 3},
                 {"swamp", 3},
                 {"frozen", 3},
                 {"hills", 2},
                 {"forest", 2},
                 {"sand", 2}};
    for (size_t i = 0; i < FELL_COUNT(costs); i++)
        if (fell_list_has(themes, costs[i].theme))
            return costs[i].cost;
    return 1;
}

/* Without a set, the default set's names mean what they do there. */
static const char *themes_of(const fell_terrain *terrain, const char *name)
{
    static const char *const named[][2] = {{"Shallow,River,Lake,Canal", "water"},
                                           {"Keep", "castle"},
                                           {"Track,Bridge", "road"},
                                           {"Mountains,Peaks", "mountain"},
                                           {"Beach,Desert", "sand"},
                                           {"Snow", "frozen"},
                                           {"Trees", "forest"}};
    for (size_t i = 0; !terrain && i < FELL_COUNT(named); i++)
        if (fell_list_has(named[i][0], name))
            return named[i][1];
    return terrain ? terrain->themes : name;
}

static bool has_smallfoot(const fell_terrain_set *set)
{
    return fell_terrain_set_find_rate(set, "smallfoot", "flat", FELL_RATE_COST, &(int32_t){0});
}

const char *fell_foot_movement(const fell_terrain_set *set)
{
    if (!set)
        return NULL;
    if (has_smallfoot(set))
        return "smallfoot";
    size_t index;
    return fell_names_find(&set->movements, "foot", strlen("foot"), &index) ? "foot" : NULL;
}

/*
 * False for terrain that was added to a database without costs. Also for the frame around a map,
 * which recipes have always taken for open ground.
 */
static bool states_costs(const fell_terrain_set *set, const fell_terrain_facts *facts)
{
    const fell_terrain *top = facts->overlay ? facts->overlay : facts->base;
    return set->has_costs && (*top->costs || *top->move_aliases) &&
           top->graphic != FELL_GRAPHIC_EDGE;
}

fell_entry_rules fell_entry_rules_of(const fell_terrain_set *set, const fell_palette_entry *entry)
{
    const fell_terrain_facts facts =
        set ? fell_terrain_set_look_up(set, entry) : (fell_terrain_facts){0};
    const char *base = themes_of(facts.base, entry->terrain);
    const char *top = facts.overlay || (!set && *entry->overlay)
                          ? themes_of(facts.overlay, entry->overlay)
                          : base;
    const bool is_village = facts.traits & FELL_TRAIT_VILLAGE || fell_list_has(base, "village") ||
                            fell_list_has(top, "village");
    fell_entry_rules rules = {.foot_cost = cost_by_theme(top),
                              .is_water = fell_list_has(base, "water"),
                              .is_built = is_village ||
                                          facts.traits & (FELL_TRAIT_KEEP | FELL_TRAIT_CASTLE) ||
                                          fell_list_has(base, "castle"),
                              .is_village = is_village,
                              .blocks_sight = facts.traits & FELL_TRAIT_BLOCKS_SIGHT};
    if (!set)
        rules.blocks_sight =
            fell_list_has("forest,mountain,bedrock", base) || fell_list_has("forest", top);

    const char *foot = facts.known ? fell_foot_movement(set) : NULL;
    if (foot && has_smallfoot(set)) {
        const fell_palette_entry beneath = {entry->terrain, "", "", .background = ""};
        rules.foot_cost = fell_terrain_set_cost(set, foot, &facts);
        rules.is_water = fell_terrain_set_counts_as(set, &beneath, "shallow_water") ||
                         fell_terrain_set_counts_as(set, &beneath, "deep_water") ||
                         fell_terrain_set_counts_as(set, &beneath, "reef");
    } else if (foot && states_costs(set, &facts)) {
        rules.foot_cost = fell_terrain_set_cost(set, foot, &facts);
    }

    rules.can_drown = !rules.is_water && !rules.is_built && !fell_list_has(top, "road") &&
                      !fell_list_has(top, "bridge");
    return rules;
}

int32_t fell_entry_cost(const fell_terrain_set *set, const char *movement,
                        const fell_palette_entry *entry)
{
    if (!set || !movement)
        return 1;
    const fell_terrain_facts facts = fell_terrain_set_look_up(set, entry);
    return facts.known ? fell_terrain_set_cost(set, movement, &facts) : 1;
}

int32_t fell_entry_flooded_cost(const fell_terrain_set *set, const char *movement,
                                const fell_palette_entry *entry)
{
    const fell_entry_rules rules = fell_entry_rules_of(set, entry);
    const int32_t dry = movement ? fell_entry_cost(set, movement, entry) : rules.foot_cost;
    if (rules.is_water || rules.is_built)
        return dry;

    const fell_conventions *conventions = fell_terrain_set_conventions(set);
    int32_t afloat = FELL_IMPASSABLE;
    if (set && movement && !conventions->game) {
        const fell_terrain_facts water =
            fell_terrain_set_look_up(set, &(fell_palette_entry){.terrain = conventions->water});
        afloat = fell_terrain_set_cost(set, movement, &water);
    }

    /* What is left is a road or a bridge, which a boat passes under. */
    return rules.can_drown || dry == FELL_IMPASSABLE ? afloat : dry;
}
