/**
 * A terrain set says what each terrain is, and what it costs each movement type. A map may hold
 * terrain that its set lacks. Threads may share a set that nobody changes.
 */
#ifndef FELL_TERRAIN_SET_H
#define FELL_TERRAIN_SET_H

#include <fellmap/terrain.h>

FELL_BEGIN_DECLS

#define FELL_IMPASSABLE 99

typedef struct fell_terrain_set fell_terrain_set;

typedef enum fell_trait {
    FELL_TRAIT_VILLAGE = 1,
    FELL_TRAIT_KEEP = 2,   /**< A leader recruits from it, */
    FELL_TRAIT_CASTLE = 4, /**< and onto this. */
    FELL_TRAIT_HIDDEN = 8, /**< Legal, but not offered in a palette. */
    FELL_TRAIT_DEPRECATED = 16,
    FELL_TRAIT_BLOCKS_SIGHT = 32,
} fell_trait;

/** The order of the icons in a terrain's strip; see <fellmap/icons.h>. */
typedef enum fell_graphic {
    FELL_GRAPHIC_NONE,
    FELL_GRAPHIC_WATER,
    FELL_GRAPHIC_SHALLOW,
    FELL_GRAPHIC_LAND,
    FELL_GRAPHIC_RIVER,
    FELL_GRAPHIC_OTHER,
    FELL_GRAPHIC_EDGE,
} fell_graphic;

/** NULL or "" means none; a terrain from a set never holds NULL. Lists are separated by commas. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct fell_terrain {
    const char *id;  /**< A terrain such as "Gg", an overlay "^Fp" or a whole pair "Mm^Xm". */
    const char *key; /**< What movement types call it. It counts only if there are no aliases. */
    const char *name;
    const char *themes;
    /** The ids that it counts as. After "+" the better counts, after "-" the worse; "_bas" is the
     * terrain beneath an overlay. */
    const char *move_aliases, *defense_aliases;
    const char *default_base; /**< Goes beneath an overlay that is placed alone. */
    /** 0xAARRGGBB. Default: that of its first alias. An overlay's tints its base. Among icons, a
     * ground without a sheet is clear if its color has an alpha of 0. */
    uint32_t color;
    unsigned traits; /**< Bits of fell_trait. */
    char letter;     /**< Its one-character id in plain text and older files, or 0. */
    const char *description;
    fell_graphic graphic;
    int32_t icon_count;  /**< For FELL_GRAPHIC_OTHER. Default: 2. */
    const char *sisters; /**< The ids that its icons join up with. They need not list it in turn. */
    const char *buildings;                     /**< Those that may stand on it. */
    double cut_rate, fill_rate, clearing_rate; /**< Prices of landscaping. */

    const char *layout;      /**< What its sheet for squares was cut by; see <fellmap/sheets.h>. */
    const char *hex_sisters; /**< On hexes, these take the place of `sisters`. */
    /* How it stacks on squares. A lower terrain goes on beneath its higher neighbors. */
    const char *base; /**< The id of a lower terrain that lies beneath it everywhere. */
    int32_t rank;     /**< The higher is on top. Of equals, it is the later one with an outline. */
    bool no_spread;   /**< It stays on its own cells, as trees and roads do. */

    /**
     * Movement points to enter, such as "foot:2,boat:no". Naming a movement type adds it to the
     * set. For a type that is left out, the aliases count; without aliases an overlay costs what
     * its base does, and a ground is impassable. In a set with costs, a ground with neither
     * costs 1.
     */
    const char *costs;
} fell_terrain;

/** Starts as a copy of `original` without its sheets, or empty if that is NULL. */
FELL_API fell_status fell_terrain_set_create(const fell_context *ctx,
                                             const fell_terrain_set *original,
                                             fell_terrain_set **set, fell_error *err);
FELL_API void fell_terrain_set_destroy(fell_terrain_set *set);

/** Copies a terrain in, in place of one with the same id. Earlier pointers into the set lapse. */
FELL_API fell_status fell_terrain_set_put(fell_terrain_set *set, const fell_terrain *terrain,
                                          fell_error *err);
/** All terrains, in the order in which they came. */
FELL_API const fell_terrain *fell_terrain_set_list(const fell_terrain_set *set, size_t *count);
/** NULL if there is none. */
FELL_API const fell_terrain *fell_terrain_set_find(const fell_terrain_set *set, const char *id);

typedef struct fell_terrain_facts {
    bool known; /**< The pair is defined whole, or each of its layers is. */
    /** The layers that are defined. A whole pair is a `base` without `overlay`. */
    const fell_terrain *base, *overlay;
    unsigned traits;
    uint32_t color;
} fell_terrain_facts;

/** With a NULL `set` nothing is known, and the color comes from the names. */
FELL_API fell_terrain_facts fell_terrain_set_describe(const fell_terrain_set *set,
                                                      const fell_palette_entry *entry);
/** Whether the entry's defense aliases lead to a terrain with this key, such as "forest". */
FELL_API bool fell_terrain_set_counts_as(const fell_terrain_set *set,
                                         const fell_palette_entry *entry, const char *key);

typedef enum fell_rate {
    FELL_RATE_COST,     /**< Movement points to enter. Default: impassable. */
    FELL_RATE_EXPOSURE, /**< The chance to be hit in percent; negative for a cap. Default: 100. */
} fell_rate;

/** Says how a movement type fares on the terrain with this key, and adds the type if it is new. */
FELL_API fell_status fell_terrain_set_put_rate(fell_terrain_set *set, const char *movement,
                                               const char *key, fell_rate rate, int32_t value,
                                               fell_error *err);
/** The name of a movement type, or NULL past the last. */
FELL_API const char *fell_terrain_set_movement(const fell_terrain_set *set, size_t index);

typedef struct fell_footing {
    int32_t cost;    /**< 1 to FELL_IMPASSABLE. */
    int32_t defense; /**< In percent. */
} fell_footing;

/** An unknown terrain or movement type is impassable and gives no defense. */
FELL_API fell_footing fell_terrain_set_footing(const fell_terrain_set *set, const char *movement,
                                               const fell_palette_entry *entry);

FELL_END_DECLS

#endif
