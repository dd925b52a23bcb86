/* What an entry becomes when it is turned, or continued past the edge. */
#include "paint/cells.h"

#include <string.h>

fell_palette_entry fell_turn_entry(void *turning, const fell_palette_entry *entry)
{
    static const char axes[] = "|/\\"; /* Clockwise from north. */
    fell_turning *t = turning;
    if (t->motion.grid != FELL_GRID_HEX)
        return *entry;

    fell_entry_text text = fell_entry_join(entry);
    for (char *at = text.text; (at = strpbrk(at, axes)) != NULL; at++) {
        const int axis = (int)(strchr(axes, *at) - axes);
        *at = axes[((t->motion.mirrored ? 3 - axis : axis) + t->motion.turns) % 3];
    }

    fell_palette_entry turned = fell_entry_split(text.text, &t->storage);
    turned.texture = entry->texture;
    turned.underground = entry->underground;

    /* An add-on's bridge may exist in one direction only. */
    const bool spoiled =
        fell_terrain_set_knows(t->terrain, entry) && !fell_terrain_set_knows(t->terrain, &turned);
    return spoiled ? *entry : turned;
}

/* The castle that goes with a keep: "Kh" has "Ch", and "Ket" has "Ce". NULL if there is none. */
static const fell_terrain *castle_for(const fell_terrain_set *set, const fell_terrain *keep)
{
    fell_entry_text id = fell_entry_join(&(fell_palette_entry){.terrain = keep->id});
    id.text[0] = 'C';
    for (size_t length = strlen(id.text); keep->id[0] == 'K' && length > 1;
         id.text[--length] = '\0') {
        const fell_terrain *castle = fell_terrain_set_find(set, id.text);
        if (castle)
            return castle;
    }
    return NULL;
}

fell_palette_entry fell_entry_as_border(const fell_terrain_set *set,
                                        const fell_palette_entry *entry)
{
    fell_palette_entry result = *entry;
    const fell_terrain_facts facts = fell_terrain_set_describe(set, entry);
    if (facts.base && facts.overlay &&
        facts.overlay->traits & (FELL_TRAIT_VILLAGE | FELL_TRAIT_KEEP))
        result.overlay = "";
    const fell_terrain *castle =
        facts.base && facts.base->traits & FELL_TRAIT_KEEP ? castle_for(set, facts.base) : NULL;
    if (castle)
        result.terrain = castle->id;
    if (facts.known && strcmp(entry->terrain, "Gg") == 0 && strcmp(entry->overlay, "Fet") == 0)
        result = (fell_palette_entry){"Gs", "Fp", .texture = ""};
    return result;
}
