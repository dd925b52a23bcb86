/** Palette entries as text, such as "Gg^Fp". */
#ifndef FELL_INTERNAL_ENTRY_H
#define FELL_INTERNAL_ENTRY_H

#include <fellmap/terrain_set.h>

/** For entries without NULL names, as from a map. */
FELL_API bool fell_entry_equal(const fell_palette_entry *a, const fell_palette_entry *b);

/** The `known` of fell_terrain_set_describe, with less work. */
FELL_API bool fell_terrain_set_knows(const fell_terrain_set *set, const fell_palette_entry *entry);

/** False if the movement type says nothing about that key. */
FELL_API bool fell_terrain_set_find_rate(const fell_terrain_set *set, const char *movement,
                                         const char *key, fell_rate rate, int32_t *value);

/** True if its terrains list their own costs, as a database's do. A game's set has only rates. */
FELL_API bool fell_terrain_set_has_costs(const fell_terrain_set *set);
/** What is wrong with a terrain's list of costs, or NULL. */
FELL_API const char *fell_costs_fault(const char *costs);

/** Finds a known entry that is spelled almost like an unknown one. */
FELL_API bool fell_entry_suggest(const fell_terrain_set *set, const fell_palette_entry *entry,
                                 fell_entry_text *suggestion);

/** Starts `err` as the error that the entry is unknown, with the likeliest cause as its hint. */
FELL_API void fell_entry_describe_unknown(const fell_terrain_set *set,
                                          const fell_palette_entry *entry, fell_error *err);

/**
 * Looks for a fault in a terrain's aliases. `culprit` becomes an alias that is not in the set, or
 * the terrain's own id if its aliases never end.
 */
FELL_API bool fell_terrain_find_bad_alias(const fell_terrain_set *set, const fell_terrain *terrain,
                                          fell_entry_text *culprit);

/** What an edge cell is continued with: itself, but no second village, keep or great tree. */
FELL_API fell_palette_entry fell_entry_as_border(const fell_terrain_set *set,
                                                 const fell_palette_entry *entry);

#endif
