#include "terrain/set.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>

#include <string.h>

enum {
    MAX_NAMES = 1 << 24
};

static bool copy_names(fell_names *to, const fell_names *from, const fell_allocator *allocator)
{
    size_t index;
    for (size_t i = 0; i < from->list.count; i++)
        if (!fell_names_intern(to, allocator, from->list.items[i].text, from->list.items[i].size,
                               &index))
            return false;
    return true;
}

static fell_status copy_set(fell_terrain_set *set, const fell_terrain_set *original,
                            fell_error *err)
{
    if (!copy_names(&set->texts, &original->texts, &set->allocator) ||
        !copy_names(&set->movements, &original->movements, &set->allocator) ||
        !fell_table_reserve(&set->rates, &set->allocator, original->rates.count))
        return FELL_FAIL_MEMORY(err);
    for (size_t i = 0; i < original->rates.capacity; i++)
        if (original->rates.slots[i].key)
            fell_table_set(&set->rates, original->rates.slots[i].key,
                           original->rates.slots[i].value);
    for (size_t i = 0; i < original->terrains.count; i++)
        FELL_TRY(fell_terrain_set_put(set, &original->terrains.items[i], err));
    set->conventions = original->conventions;
    return set->conventions == &original->own_conventions
               ? fell_terrain_set_keep_conventions(set, original->conventions, err)
               : FELL_OK;
}

fell_status fell_terrain_set_create(const fell_context *ctx, const fell_terrain_set *original,
                                    fell_terrain_set **set, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    *set = fell_alloc_zeroed(&allocator, 1, sizeof **set);
    if (!*set)
        return FELL_FAIL_MEMORY(err);
    (*set)->allocator = allocator;
    const fell_status status = original ? copy_set(*set, original, err) : FELL_OK;
    if (status != FELL_OK) {
        fell_terrain_set_destroy(*set);
        *set = NULL;
    }
    return status;
}

void fell_terrain_set_destroy(fell_terrain_set *set)
{
    if (!set)
        return;
    const fell_allocator allocator = set->allocator;
    for (size_t i = 0; i < set->sheets.count; i++)
        fell_free(&allocator, (void *)set->sheets.items[i].icons.pixels);
    fell_free(&allocator, set->sheets.items);
    fell_table_release(&set->sheet_numbers, &allocator);
    fell_free(&allocator, set->terrains.items);
    fell_names_release(&set->ids, &allocator);
    fell_names_release(&set->texts, &allocator);
    fell_names_release(&set->movements, &allocator);
    fell_table_release(&set->rates, &allocator);
    fell_free(&allocator, set);
}

static fell_status intern(fell_terrain_set *set, fell_names *names, const char *text, size_t *index,
                          fell_error *err)
{
    if (names->list.count == MAX_NAMES)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a terrain set holds at most %d names", MAX_NAMES);
    if (!fell_names_intern(names, &set->allocator, text, strlen(text), index))
        return FELL_FAIL_MEMORY(err);
    return FELL_OK;
}

fell_status fell_terrain_set_put(fell_terrain_set *set, const fell_terrain *terrain,
                                 fell_error *err)
{
    if (!terrain->id || !*terrain->id || strlen(terrain->id) > FELL_MAX_NAME)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a terrain's id has 1 to %d bytes",
                         FELL_MAX_NAME);

    const char *fault = terrain->costs ? fell_costs_fault(terrain->costs) : NULL;
    if (fault)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the costs of '%s': %s", terrain->id, fault);

    fell_terrain copy = *terrain;
    const char **texts[] = {&copy.key,
                            &copy.name,
                            &copy.themes,
                            &copy.move_aliases,
                            &copy.defense_aliases,
                            &copy.default_base,
                            &copy.description,
                            &copy.sisters,
                            &copy.buildings,
                            &copy.layout,
                            &copy.base,
                            &copy.hex_sisters,
                            &copy.costs};
    size_t index;
    for (size_t i = 0; i < FELL_COUNT(texts); i++) {
        FELL_TRY(intern(set, &set->texts, *texts[i] ? *texts[i] : "", &index, err));
        *texts[i] = set->texts.list.items[index].text;
    }
    if (!FELL_RESERVE(&set->allocator, &set->terrains, 1))
        return FELL_FAIL_MEMORY(err);

    FELL_TRY(fell_terrain_set_add_movements(set, copy.costs, err));
    FELL_TRY(intern(set, &set->ids, copy.id, &index, err));
    copy.id = set->ids.list.items[index].text;
    set->terrains.items[index] = copy;
    set->terrains.count = set->ids.list.count;
    set->stacks |= copy.rank != 0;
    return FELL_OK;
}

const fell_terrain *fell_terrain_set_list(const fell_terrain_set *set, size_t *count)
{
    *count = set->terrains.count;
    return set->terrains.items;
}

const fell_terrain *fell_terrain_set_find(const fell_terrain_set *set, const char *id)
{
    size_t index;
    return fell_names_find(&set->ids, id, strlen(id), &index) ? &set->terrains.items[index] : NULL;
}

fell_terrain_facts fell_terrain_set_look_up(const fell_terrain_set *set,
                                            const fell_palette_entry *entry)
{
    const fell_entry_text whole = fell_entry_join(entry);
    const char *caret = entry->overlay && *entry->overlay ? strchr(whole.text, '^') : NULL;
    fell_terrain_facts facts = {.base = fell_terrain_set_find(set, whole.text)};
    facts.known = facts.base != NULL;
    if (caret == whole.text) {
        facts.overlay = facts.base;
        facts.base = NULL;
    } else if (caret && !facts.known) {
        facts.base = fell_terrain_set_find(set, entry->terrain);
        facts.overlay = fell_terrain_set_find(set, caret);
        facts.known = facts.base && facts.overlay;
    }

    facts.traits =
        (facts.base ? facts.base->traits : 0) | (facts.overlay ? facts.overlay->traits : 0);
    return facts;
}

bool fell_terrain_set_knows(const fell_terrain_set *set, const fell_palette_entry *entry)
{
    return set && fell_terrain_set_look_up(set, entry).known;
}

static uint64_t rate_key(size_t movement, size_t key, fell_rate rate)
{
    return ((uint64_t)movement + 1) << 32 | (uint64_t)key << 1 | (rate == FELL_RATE_COST);
}

fell_status fell_terrain_set_put_rate(fell_terrain_set *set, const char *movement, const char *key,
                                      fell_rate rate, int32_t value, fell_error *err)
{
    size_t mover;
    size_t place;
    if (!fell_table_reserve(&set->rates, &set->allocator, 1))
        return FELL_FAIL_MEMORY(err);
    FELL_TRY(intern(set, &set->texts, key, &place, err));
    FELL_TRY(intern(set, &set->movements, movement, &mover, err));
    fell_table_set(&set->rates, rate_key(mover, place, rate), UINT64_C(1) << 32 | (uint32_t)value);
    return FELL_OK;
}

bool fell_terrain_set_find_rate(const fell_terrain_set *set, const char *movement, const char *key,
                                fell_rate rate, int32_t *value)
{
    size_t mover;
    size_t place;
    if (!fell_names_find(&set->movements, movement, strlen(movement), &mover) ||
        !fell_names_find(&set->texts, key, strlen(key), &place))
        return false;
    const uint64_t stored = fell_table_get(&set->rates, rate_key(mover, place, rate));
    *value = (int32_t)(uint32_t)stored;
    return stored != 0;
}

bool fell_terrain_set_rate_at(const fell_terrain_set *set, size_t slot, fell_rate_entry *entry)
{
    const uint64_t key = set->rates.slots[slot].key;
    if (key)
        *entry = (fell_rate_entry){(size_t)(key >> 32) - 1,
                                   set->texts.list.items[(uint32_t)key >> 1].text,
                                   key & 1 ? FELL_RATE_COST : FELL_RATE_EXPOSURE,
                                   (int32_t)(uint32_t)set->rates.slots[slot].value};
    return key != 0;
}

const char *fell_terrain_set_movement(const fell_terrain_set *set, size_t index)
{
    return index < set->movements.list.count ? set->movements.list.items[index].text : NULL;
}

const fell_conventions *fell_terrain_set_conventions(const fell_terrain_set *set)
{
    static const fell_synonym no_synonyms[] = {{0}};
    static const fell_conventions defaults = {
        .ground = "Grass", .water = "Water", .synonyms = no_synonyms};
    return set && set->conventions ? set->conventions : &defaults;
}

void fell_terrain_set_follow(fell_terrain_set *set, const fell_conventions *conventions)
{
    set->conventions = conventions;
}

/* Leaves NULL as it is. */
static fell_status keep_text(fell_terrain_set *set, const char **text, fell_error *err)
{
    size_t index;
    if (!*text)
        return FELL_OK;
    FELL_TRY(intern(set, &set->texts, *text, &index, err));
    *text = set->texts.list.items[index].text;
    return FELL_OK;
}

fell_status fell_terrain_set_keep_conventions(fell_terrain_set *set,
                                              const fell_conventions *conventions, fell_error *err)
{
    const fell_conventions *c = conventions;
    fell_conventions *own = &set->own_conventions;
    *own = (fell_conventions){.game = c->game,
                              .grid = c->grid,
                              .ground = c->ground,
                              .water = c->water,
                              .off_map = c->off_map,
                              .transparent = c->transparent,
                              .synonyms = set->own_synonyms};
    const char **texts[] = {&own->game, &own->ground, &own->water, &own->off_map,
                            &own->transparent};
    for (size_t i = 0; i < FELL_COUNT(texts); i++)
        FELL_TRY(keep_text(set, texts[i], err));
    for (size_t i = 0; i < FELL_MAX_SYNONYMS && c->synonyms[i].name; i++) {
        set->own_synonyms[i] = c->synonyms[i];
        FELL_TRY(keep_text(set, &set->own_synonyms[i].name, err));
        FELL_TRY(keep_text(set, &set->own_synonyms[i].id, err));
    }
    set->conventions = own;
    return FELL_OK;
}
