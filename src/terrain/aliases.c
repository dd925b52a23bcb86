/* Follows aliases down to the terrains that have none: for costs, defense and colors. */
#include "base/integer.h"
#include "terrain/list.h"
#include "terrain/set.h"
#include <fellmap/internal/blend.h>

#include <fellmap/internal/entry.h>

enum {
    DEEPEST = 100,     /* As in Wesnoth. */
    MAX_VISITS = 2000, /* Aliases that branch at every level would otherwise take forever. */
};

typedef struct alias_walk alias_walk;

struct alias_walk {
    const fell_terrain_set *set;
    bool defense;
    /* The value of a terrain without aliases. A lower value is a better one. */
    int32_t (*value_of)(alias_walk *walk, const fell_terrain *terrain);
    int32_t best, worst;
    const char *wanted; /* A movement type, or a key. */
    uint32_t found;
    int depth, visits;
    fell_item unknown;
    bool reads_lists; /* The terrains' own lists of costs come before their aliases. */
};

typedef struct fold {
    int32_t value;
    bool started, takes_worse;
} fold;

static int32_t evaluate(alias_walk *walk, const fell_terrain_facts *facts);

/* NULL if the terrain stands for itself. */
static const char *aliases_of(const alias_walk *walk, const fell_terrain *terrain)
{
    const char *list = walk->defense ? terrain->defense_aliases : terrain->move_aliases;
    return *list && strcmp(list, terrain->id) != 0 ? list : NULL;
}

static int32_t evaluate_item(alias_walk *walk, fell_item item)
{
    fell_entry_text id;
    const size_t length = item.length < sizeof id.text ? item.length : sizeof id.text - 1;
    memcpy(id.text, item.text, length);
    id.text[length] = '\0';
    fell_entry_text storage;
    const fell_palette_entry entry = fell_entry_split(id.text, &storage);
    const fell_terrain_facts facts = fell_terrain_set_look_up(walk->set, &entry);
    if (!facts.known && !fell_item_is(item, "_bas") && walk->depth == 1)
        walk->unknown = item;
    return evaluate(walk, &facts);
}

static void fold_value(fold *f, int32_t value)
{
    f->value = f->takes_worse ? fell_max(f->value, value) : fell_min(f->value, value);
    f->started = true;
}

/* The list of `base`, if there is one, takes the place of the first "_bas". */
static void fold_list(alias_walk *walk, fold *f, const fell_terrain *terrain,
                      const fell_terrain *base)
{
    const char *rest = aliases_of(walk, terrain);
    const int32_t listed = walk->reads_lists ? fell_terrain_listed_cost(terrain, walk->wanted) : 0;
    if (listed) {
        fold_value(f, listed);
        return;
    }

    if (!rest && base && walk->reads_lists)
        fold_list(walk, f, base, NULL);
    else if (!rest)
        fold_value(f, walk->value_of(walk, terrain));
    for (fell_item item; rest && fell_list_next(&rest, &item) && walk->visits++ < MAX_VISITS;) {
        if (base && fell_item_is(item, "_bas")) {
            const bool took_worse = f->takes_worse;
            fold_list(walk, f, base, NULL);
            f->takes_worse = took_worse;
            base = NULL;
        } else if (fell_item_is(item, "+") || fell_item_is(item, "-")) {
            f->takes_worse = *item.text == '-';
            f->value = f->takes_worse && !f->started ? walk->best : f->value;
            f->started = true;
        } else {
            fold_value(f, evaluate_item(walk, item));
        }
    }
}

static int32_t evaluate(alias_walk *walk, const fell_terrain_facts *facts)
{
    fold f = {.value = walk->worst};
    if (walk->depth == DEEPEST)
        walk->visits = MAX_VISITS + 1;
    walk->depth++;
    if (facts->known && facts->overlay)
        fold_list(walk, &f, facts->overlay, facts->base);
    else if (facts->known && facts->base)
        fold_list(walk, &f, facts->base, NULL);
    walk->depth--;
    return walk->visits > MAX_VISITS ? walk->worst : f.value;
}

static int32_t rate_of(const alias_walk *walk, const fell_terrain *terrain, fell_rate rate,
                       int32_t missing)
{
    int32_t value;
    return fell_terrain_set_find_rate(walk->set, walk->wanted, terrain->key, rate, &value)
               ? value
               : missing;
}

static int32_t cost_of(alias_walk *walk, const fell_terrain *terrain)
{
    const int32_t missing = walk->reads_lists && !*terrain->costs ? 1 : FELL_IMPASSABLE;
    return fell_clamp(rate_of(walk, terrain, FELL_RATE_COST, missing), 1, FELL_IMPASSABLE);
}

static int32_t exposure_of(alias_walk *walk, const fell_terrain *terrain)
{
    const int64_t exposure = rate_of(walk, terrain, FELL_RATE_EXPOSURE, 100);
    return fell_clamp(fell_max64(exposure, -exposure), 0, 100);
}

/* Negative, since of two caps the higher exposure counts. */
static int32_t cap_of(alias_walk *walk, const fell_terrain *terrain)
{
    return fell_clamp(rate_of(walk, terrain, FELL_RATE_EXPOSURE, 0), -100, 0);
}

int32_t fell_terrain_set_cost(const fell_terrain_set *set, const char *movement,
                              const fell_terrain_facts *facts)
{
    size_t index;
    alias_walk walk = {set, false, cost_of, 1, FELL_IMPASSABLE, .wanted = movement};
    walk.reads_lists =
        set->has_costs && fell_names_find(&set->movements, movement, strlen(movement), &index);
    return evaluate(&walk, facts);
}

fell_footing fell_terrain_set_footing(const fell_terrain_set *set, const char *movement,
                                      const fell_palette_entry *entry)
{
    const fell_terrain_facts facts = fell_terrain_set_look_up(set, entry);
    alias_walk exposure = {set, true, exposure_of, 0, 100, .wanted = movement};
    alias_walk cap = {set, true, cap_of, -100, 0, .wanted = movement};
    return (fell_footing){fell_terrain_set_cost(set, movement, &facts),
                          100 - fell_max(evaluate(&exposure, &facts), -evaluate(&cap, &facts))};
}

static int32_t note_key(alias_walk *walk, const fell_terrain *terrain)
{
    walk->found |= strcmp(terrain->key, walk->wanted) == 0;
    return 0;
}

bool fell_terrain_set_counts_as(const fell_terrain_set *set, const fell_palette_entry *entry,
                                const char *key)
{
    const fell_terrain_facts facts = fell_terrain_set_look_up(set, entry);
    alias_walk walk = {set, true, note_key, .wanted = key};
    evaluate(&walk, &facts);
    return walk.found;
}

static int32_t note_color(alias_walk *walk, const fell_terrain *terrain)
{
    walk->found = walk->found ? walk->found : terrain->color;
    return 0;
}

static uint32_t color_of(const fell_terrain_set *set, const fell_terrain *terrain)
{
    alias_walk walk = {set, true, note_color, .found = terrain->color};
    if (!walk.found)
        evaluate(&walk, &(fell_terrain_facts){.known = true, .base = terrain});
    return walk.found;
}

fell_terrain_facts fell_terrain_set_describe(const fell_terrain_set *set,
                                             const fell_palette_entry *entry)
{
    fell_terrain_facts facts = set ? fell_terrain_set_look_up(set, entry) : (fell_terrain_facts){0};
    facts.color = facts.base ? color_of(set, facts.base) : 0;
    facts.color = fell_color_blend(facts.color ? facts.color : fell_palette_entry_color(entry),
                                   facts.overlay ? facts.overlay->color : 0);
    return facts;
}

bool fell_terrain_find_bad_alias(const fell_terrain_set *set, const fell_terrain *terrain,
                                 fell_entry_text *culprit)
{
    for (int defense = 0; defense < 2; defense++) {
        alias_walk walk = {set, defense, note_color, .unknown = {terrain->id, 0}};
        evaluate(&walk, &(fell_terrain_facts){.known = true, .base = terrain});
        if (walk.visits > MAX_VISITS)
            walk.unknown = (fell_item){terrain->id, strlen(terrain->id)};
        *culprit = (fell_entry_text){{0}};
        memcpy(culprit->text, walk.unknown.text,
               (size_t)fell_min64((int64_t)walk.unknown.length, FELL_MAX_NAME));
        if (walk.unknown.length > 0)
            return true;
    }
    return false;
}
