/**
 * Terrain sets, which give each terrain its color, properties and movement costs. A map may hold
 * terrain that its set lacks. Threads may share a set as long as none changes it.
 */
#ifndef FELL_TERRAIN_SET_H
#define FELL_TERRAIN_SET_H

#include <fellmap/terrain.h>

FELL_BEGIN_DECLS

/** The movement cost of a cell that cannot be entered. */
#define FELL_IMPASSABLE 99

/** A collection of terrain definitions, with their movement types and icon sheets. */
typedef struct fell_terrain_set fell_terrain_set;

/** Flags for a terrain's role in play and in an editor. */
typedef enum fell_trait {
    FELL_TRAIT_VILLAGE = 1,
    FELL_TRAIT_KEEP = 2,   /**< A leader who stands here can recruit. */
    FELL_TRAIT_CASTLE = 4, /**< Recruits can be placed here. */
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

/**
 * The definition of one terrain. NULL or "" means none; a terrain that comes from a set never holds
 * NULL. Lists are separated by commas.
 */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct fell_terrain {
    const char *id;  /**< A terrain such as "Gg", an overlay "^Fp" or a whole pair "Mm^Xm". */
    const char *key; /**< Its name in the tables of movement types. Ignored if it has aliases. */
    const char *name;
    const char *themes;
    /**
     * The ids of the terrains whose movement cost, or defense, it takes on. After "+" the best of
     * them applies, and after "-" the worst. "_bas" stands for the base beneath an overlay.
     */
    const char *move_aliases, *defense_aliases;
    const char *default_base; /**< Goes beneath an overlay that is placed alone. */
    /**
     * Its color as 0xAARRGGBB. Default: that of its first alias. An overlay's color tints its base.
     * In the icon style, a base terrain without a sheet is transparent if its alpha is 0.
     */
    uint32_t color;
    unsigned traits; /**< Bits of fell_trait. */
    char letter;     /**< Its one-character id in plain text and older files, or 0. */
    const char *description;
    fell_graphic graphic;
    int32_t icon_count;  /**< For FELL_GRAPHIC_OTHER. Default: 2. */
    const char *sisters; /**< The ids that its icons join up with. They need not list it in turn. */
    const char *buildings; /**< The kinds of object that may stand on it. */
    /** The prices of lowering it, raising it and clearing objects from it. */
    double cut_rate, fill_rate, clearing_rate;

    const char *layout;      /**< The layout of its sheet for squares; see <fellmap/sheets.h>. */
    const char *hex_sisters; /**< On hexes, these take the place of `sisters`. */
    /* How it stacks on squares. A lower terrain goes on beneath its higher neighbors. */
    const char *base; /**< The id of a lower terrain that lies beneath it everywhere. */
    /**
     * Its place in the drawing order, with the higher on top. At equal ranks, the later terrain
     * with an outline is on top.
     */
    int32_t rank;
    bool no_spread; /**< It stays on its own cells, as trees and roads do. */

    /**
     * The movement points needed to enter it, such as "foot:2,boat:no". Naming a movement type adds
     * that type to the set.
     *
     * For a type that is not listed, the aliases decide. Without aliases, an overlay costs what its
     * base does, and a base terrain is impassable. In a set that has costs, a base terrain with
     * neither costs nor aliases costs 1.
     */
    const char *costs;
} fell_terrain;

/**
 * Creates a terrain set. It starts as a copy of `original` without the icon sheets, or empty if
 * that is NULL. Free it with fell_terrain_set_destroy.
 */
FELL_API fell_status fell_terrain_set_create(const fell_context *ctx,
                                             const fell_terrain_set *original,
                                             fell_terrain_set **set, fell_error *err);
/** Frees a set with its terrains and sheets. Accepts NULL. */
FELL_API void fell_terrain_set_destroy(fell_terrain_set *set);

/**
 * Adds a copy of a terrain, or replaces the one with the same id. Earlier pointers into the set
 * become invalid.
 */
FELL_API fell_status fell_terrain_set_put(fell_terrain_set *set, const fell_terrain *terrain,
                                          fell_error *err);
/** Returns all terrains, in the order in which they were added. The set owns the array. */
FELL_API const fell_terrain *fell_terrain_set_list(const fell_terrain_set *set, size_t *count);
/** Returns the terrain with this id, or NULL if there is none. */
FELL_API const fell_terrain *fell_terrain_set_find(const fell_terrain_set *set, const char *id);

/** What a terrain set knows about a palette entry. */
typedef struct fell_terrain_facts {
    bool known; /**< True if the set defines the base and overlay, as one terrain or as two. */
    /** Their definitions, or NULL. A pair that is defined as one terrain has only `base`. */
    const fell_terrain *base, *overlay;
    unsigned traits;
    uint32_t color;
} fell_terrain_facts;

/**
 * Looks up the definitions, traits and color of a palette entry. If `set` is NULL, nothing is known
 * and the color comes from the names.
 */
FELL_API fell_terrain_facts fell_terrain_set_describe(const fell_terrain_set *set,
                                                      const fell_palette_entry *entry);
/** Tests whether an entry's defense aliases lead to a terrain with this key, such as "forest". */
FELL_API bool fell_terrain_set_counts_as(const fell_terrain_set *set,
                                         const fell_palette_entry *entry, const char *key);

/** The two values that a movement type has for each terrain. */
typedef enum fell_rate {
    FELL_RATE_COST,     /**< Movement points to enter. Default: impassable. */
    FELL_RATE_EXPOSURE, /**< The chance to be hit in percent; negative for a cap. Default: 100. */
} fell_rate;

/**
 * Sets a movement type's cost or exposure on the terrain with this key. A new type is added to the
 * set.
 */
FELL_API fell_status fell_terrain_set_put_rate(fell_terrain_set *set, const char *movement,
                                               const char *key, fell_rate rate, int32_t value,
                                               fell_error *err);
/** Returns the name of the movement type at `index`, or NULL past the last. */
FELL_API const char *fell_terrain_set_movement(const fell_terrain_set *set, size_t index);

/** The movement cost and the defense of one movement type on one kind of cell. */
typedef struct fell_footing {
    int32_t cost;    /**< 1 to FELL_IMPASSABLE. */
    int32_t defense; /**< In percent. */
} fell_footing;

/**
 * Returns a movement type's cost and defense on a palette entry. An unknown terrain or movement
 * type is impassable and gives no defense.
 */
FELL_API fell_footing fell_terrain_set_footing(const fell_terrain_set *set, const char *movement,
                                               const fell_palette_entry *entry);

FELL_END_DECLS

#endif
