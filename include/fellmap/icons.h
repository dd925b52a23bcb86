/**
 * Autotiling: a terrain's icons (its tiles), and which of them a cell shows. The choice depends on
 * the cell's neighbors, its position and a seed, never on the order of painting.
 *
 * <fellmap/sheets.h> cuts an artist's image into icons. <fellmap/tiler.h> chooses them for a whole
 * map, including the terrains that lie beneath others.
 */
#ifndef FELL_ICONS_H
#define FELL_ICONS_H

#include <fellmap/grid.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

/** The weight of an ordinary variant. */
#define FELL_WEIGHT_ONE 1000
#define FELL_MAX_WEIGHT (1000 * FELL_WEIGHT_ONE)
#define FELL_MAX_ICONS 4096

/**
 * Which neighbors decide a sheet's icon. An icon's mask has a bit for each neighbor that it joins.
 */
typedef enum fell_matching {
    FELL_MATCH_BY_TYPE, /**< A strip, whose order follows from the terrain's graphic type. */
    FELL_MATCH_NONE,    /**< Any icon fits. The mask is 0. */
    FELL_MATCH_SIDES,   /**< North 1, east 2, south 4, west 8. */
    /** North 1, northeast 2 and so on to northwest 128. A diagonal counts only if both sides
     * beside it do, which leaves 47 masks. */
    FELL_MATCH_BLOB,
    /** Northeast 1, southeast 2, southwest 4, northwest 8. The icon's middle lies on the point
     * where those four cells meet. Mask 0 is never drawn. */
    FELL_MATCH_CORNERS,
} fell_matching;

/** Says where an icon fits, and how often it is chosen. */
typedef struct fell_icon_label {
    uint32_t mask;
    uint32_t weight; /**< Its relative frequency among the icons with that mask. */
} fell_icon_label;

/**
 * A terrain's icons, all of one size, side by side in one image. Pixels are 0xAARRGGBB, not
 * premultiplied, in rows of `count * width`.
 */
typedef struct fell_icon_sheet {
    int32_t width, height, count;
    const uint32_t *pixels;
    fell_matching matching;
    const fell_icon_label *labels; /**< One for each icon, unless it matches by type. */
} fell_icon_sheet;

/** Returns how many icons a terrain's strip has on a grid, or 0 if it has no graphic type. */
FELL_API int32_t fell_icon_count(const fell_terrain *terrain, fell_grid grid);

/**
 * Gives a terrain that is in the set a copy of a sheet. A strip must have fell_icon_count icons.
 * Any other sheet is for squares, and must have an icon for every mask.
 */
FELL_API fell_status fell_terrain_set_put_sheet(fell_terrain_set *set, const char *id,
                                                fell_grid grid, const fell_icon_sheet *sheet,
                                                fell_error *err);
/** Returns a terrain's sheet for a grid, or NULL if it has none. The set owns it. */
FELL_API const fell_icon_sheet *fell_terrain_set_sheet(const fell_terrain_set *set,
                                                       const fell_terrain *terrain, fell_grid grid);

/** A cell and a way to read its neighbors, so that icons can be chosen without a fell_map. */
typedef struct fell_surroundings {
    fell_grid grid;
    fell_point cell;
    uint32_t seed;
    /**
     * Gets another cell's entry, or returns false if that cell is off the map. The names must stay
     * valid until fell_icon_choose returns.
     */
    bool (*look)(void *user, fell_point cell, fell_palette_entry *entry);
    void *user;
    fell_point origin; /**< As fell_view_origin gives it, so that variants survive a resize. */
} fell_surroundings;

/**
 * Returns the index of the icon for a cell that has `terrain` as its base or its overlay.
 *
 * A neighbor joins if it is the same terrain, one of its sisters, "Unexplored", off the map, or a
 * terrain that this one lies beneath. With a corner sheet, `cell` names the point at that cell's
 * northwest, and the result is -1 if none of the four cells there has the terrain.
 *
 * In a strip, the graphic type decides. Water, Shallow, Land and River give 2 * mask + variant,
 * where bit n of the mask is side n, clockwise from north. Other gives a random icon. Edge gives
 * the piece of frame that suits the adjacent map cell and the cells on both sides of that one.
 */
FELL_API int32_t fell_icon_choose(const fell_terrain_set *set, const fell_terrain *terrain,
                                  const fell_surroundings *around);

FELL_END_DECLS

#endif
