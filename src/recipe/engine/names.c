/* Terrain by name: a set's own ids in any letter case, and the synonyms of its conventions. */
#include "base/text.h"
#include "recipe/engine/mapgen.h"
#include "terrain/list.h"

#include <fellmap/internal/conventions.h>

#include <stdio.h>

/* One layer, with its '^' if it is an overlay. Gives the set's own spelling, or NULL. */
static const char *look_up(const fell_terrain_set *set, const char *name)
{
    const fell_terrain *found = fell_terrain_set_find(set, name);
    if (found)
        return found->id;
    for (const fell_synonym *at = fell_terrain_set_conventions(set)->synonyms; at->name; at++)
        if (fell_same_in_any_case(name, at->name))
            return at->id;
    size_t count;
    for (found = fell_terrain_set_list(set, &count); count > 0; count--, found++)
        if (fell_same_in_any_case(name, found->id))
            return found->id;
    return NULL;
}

/* Layers with wildcards, and those that the set lacks, stay as they are. */
static fell_entry_text respell(const fell_terrain_set *set, const char *text)
{
    fell_entry_text result;
    char base[FELL_MAX_NAME + 1];
    const size_t length = strcspn(text, "^");
    snprintf(base, sizeof base, "%.*s", (int)length, text);

    const bool is_kept = !set || fell_terrain_set_find(set, text);
    const char *found = is_kept || !length ? NULL : look_up(set, base);
    const char *overlay = is_kept || !text[length] ? NULL : look_up(set, text + length);
    found = found ? found : base;
    overlay = overlay ? overlay : text + length;

    /* One name may stand for a whole pair, and an overlay for a base. */
    const size_t kept = *overlay == '^' ? strcspn(found, "^") : *overlay ? 0 : strlen(found);
    snprintf(result.text, sizeof result.text, "%.*s%.255s",
             (int)fell_min64((int64_t)kept, FELL_MAX_NAME), found, overlay);
    return result;
}

fell_palette_entry fell_mapgen_translate(const fell_mapgen *m, const fell_palette_entry *entry,
                                         fell_entry_text *storage)
{
    const fell_terrain_set *set = m->options.terrain;
    if (!set || fell_terrain_set_knows(set, entry))
        return *entry;
    const fell_palette_entry other =
        fell_entry_split(respell(set, fell_entry_join(entry).text).text, storage);
    return fell_terrain_set_knows(set, &other) ? other : *entry;
}

/* A paint has no wildcard but a whole layer that it keeps. */
static const char *without_wildcards(const char *layer, fell_attr attribute)
{
    return (attribute == FELL_ATTR_OF ? strchr(layer, '*') != NULL : strcmp(layer, "*") == 0)
               ? ""
               : layer;
}

static fell_status check_known(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                               const char *text, fell_error *err)
{
    const fell_terrain_set *set = m->options.terrain;
    fell_entry_text storage;
    fell_palette_entry entry = fell_entry_split(text, &storage);
    entry.terrain = without_wildcards(entry.terrain, attribute);
    entry.overlay = without_wildcards(entry.overlay, attribute);

    char upright[sizeof storage.text + 1];
    snprintf(upright, sizeof upright, "^%s|", entry.overlay);
    if (!set || (!*entry.terrain && !*entry.overlay) || fell_terrain_set_knows(set, &entry) ||
        (attribute == FELL_ATTR_BRIDGE && fell_terrain_set_find(set, upright)))
        return FELL_OK;

    fell_error_set(err, FELL_ERROR_INPUT, "the terrain set has no '%s'", text);
    fell_suggestion suggestion = {.word = text};
    const fell_conventions *conventions = fell_terrain_set_conventions(set);
    for (const fell_synonym *at = conventions->synonyms; at->name; at++)
        fell_suggestion_offer(&suggestion, at->name);

    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(set, &count);
         count > 0 && !conventions->game; count--, at++)
        fell_suggestion_offer(&suggestion, at->id);

    fell_entry_text near;
    if (*text == '!' && attribute == FELL_ATTR_OF)
        fell_error_hint(err, "a comma follows the '!': \"!, %s\"", text + strspn(text, "! "));
    else if (suggestion.best || fell_entry_suggest(set, &entry, &near))
        fell_error_hint(err, "did you mean '%s'?", suggestion.best ? suggestion.best : near.text);
    else if (conventions->game)
        fell_error_advise(err, FELL_HINT_LIST_GAME_TERRAIN,
                          "this map takes its game's codes and the default set's names");
    else
        fell_error_advise(err, FELL_HINT_LIST_TERRAIN,
                          "use one of the set's terrains, or another set");
    fell_part_blame(m, part, attribute, FELL_ERROR_INPUT, NULL, err);
    return FELL_ERROR_INPUT;
}

/* Without a set, names ignore letter case, and are spelled throughout as they were the first time.
 */
static const char *first_spelling(const fell_mapgen *m, const fell_part *part, fell_attr attribute)
{
    return m->recipe->words.list.items[(size_t)m->values[part->object->assigned[attribute] - 1]]
        .text;
}

fell_status fell_mapgen_entry(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                              const char *fallback, fell_entry_text *storage,
                              fell_palette_entry *entry, fell_error *err)
{
    const fell_terrain_set *set = m->options.terrain;
    const char *text = fell_part_text(m, part, attribute, fallback);
    if (!*text || strlen(text) > FELL_MAX_NAME)
        return FELL_PART_FAIL(m, part, attribute, FELL_ERROR_INPUT, NULL, err,
                              "a terrain's name has 1 to %d bytes", FELL_MAX_NAME);

    const fell_entry_text spelled =
        respell(set, set || m->recipe->is_extended ? text : first_spelling(m, part, attribute));
    FELL_TRY(check_known(m, part, attribute, spelled.text, err));
    *entry = fell_entry_split(spelled.text, storage);
    if (!set) {
        entry->texture = fell_part_has(part, FELL_ATTR_TEXTURE)
                             ? first_spelling(m, part, FELL_ATTR_TEXTURE)
                             : "";
        entry->underground =
            fell_part_number(m, part, FELL_ATTR_UNDERGROUND, (float)!m->recipe->is_extended) != 0;
    }
    return FELL_OK;
}

fell_palette_entry fell_paint_over(const fell_palette_entry *paint, const fell_palette_entry *under)
{
    const bool keeps_base = !*paint->terrain || strcmp(paint->terrain, "*") == 0;
    fell_palette_entry result = keeps_base ? *under : *paint;
    result.overlay = strcmp(paint->overlay, "*") == 0 ? under->overlay : paint->overlay;
    return *result.terrain || *result.overlay ? result : *under;
}

fell_status fell_mapgen_pattern(const fell_mapgen *m, const fell_part *part, fell_pattern **pattern,
                                fell_error *err)
{
    FELL_ARRAY(char) all = {0};
    fell_status status = FELL_OK;
    const char *list = fell_part_text(m, part, FELL_ATTR_OF, "");
    *pattern = NULL;
    for (fell_item item; status == FELL_OK && fell_list_next(&list, &item);) {
        fell_entry_text given;
        snprintf(given.text, sizeof given.text, "%.*s", (int)item.length, item.text);
        const fell_entry_text spelled = respell(m->options.terrain, given.text);
        if (!FELL_RESERVE(&m->allocator, &all, sizeof spelled.text + 1))
            status = FELL_FAIL_MEMORY(err);
        else
            all.count += (size_t)snprintf(all.items + all.count, sizeof spelled.text + 1, "%s%s",
                                          all.count ? "," : "", spelled.text);
        if (status == FELL_OK && spelled.text[strspn(spelled.text, "!")])
            status = check_known(m, part, FELL_ATTR_OF, spelled.text, err);
    }

    if (status == FELL_OK)
        status = fell_pattern_parse(m->ctx, all.items ? all.items : "", false, pattern, err);
    fell_free(&m->allocator, all.items);
    return status;
}
