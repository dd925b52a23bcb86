/**
 * What a game's terrain has in common beyond the single terrains: which code plays which part, and
 * how old codes are spelled today. Generic code asks a set for its conventions, and so needs to
 * know no game.
 */
#ifndef FELL_INTERNAL_CONVENTIONS_H
#define FELL_INTERNAL_CONVENTIONS_H

#include <fellmap/grid.h>
#include <fellmap/internal/entry.h>

typedef struct fell_synonym {
    const char *name, *id;
} fell_synonym;

typedef struct fell_conventions {
    const char *game; /**< As in fell_format. NULL for a set that belongs to no game. */
    fell_grid grid;
    const char *ground, *water; /**< What a blank map holds, and the plainest water. */
    const char *off_map;        /**< For cells that are no part of the map. May be NULL. */
    const char *transparent;    /**< The cell of a mask that changes nothing. May be NULL. */
    /** The default set's names, so that one recipe serves both. Ends with a NULL name. */
    const fell_synonym *synonyms;
    /** Today's spelling of an entry that `set` lacks or deprecates. May be NULL. */
    bool (*rename)(const fell_terrain_set *set, const fell_palette_entry *entry, bool deprecated,
                   fell_entry_text *renamed);
    /** The version of the game that has an entry which `set` lacks, or NULL. May be NULL. */
    const char *(*version_with)(const fell_terrain_set *set, const fell_palette_entry *entry);
    /** Gives a problem with such an entry its hint. May be NULL. */
    void (*advise)(const fell_terrain_set *set, const fell_palette_entry *entry,
                   fell_error *problem);
} fell_conventions;

/** Never NULL. `set` may be, and then has those of the default set. */
FELL_API const fell_conventions *fell_terrain_set_conventions(const fell_terrain_set *set);
/** `conventions` must outlive the set and its copies. */
FELL_API void fell_terrain_set_follow(fell_terrain_set *set, const fell_conventions *conventions);

#endif
