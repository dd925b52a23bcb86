/** Cutting an image of autotiles into a terrain's icons. docs/sheets.md shows the layouts. */
#ifndef FELL_SHEETS_H
#define FELL_SHEETS_H

#include <fellmap/icons.h>

FELL_BEGIN_DECLS

/** A decoded image. Pixels are 0xAARRGGBB, not premultiplied, in rows of `width`. */
typedef struct fell_sheet_image {
    int32_t width, height;
    const uint32_t *pixels;
} fell_sheet_image;

/** Where the tiles lie in an image, and what each one is. NULL and "" mean the default. */
typedef struct fell_sheet_desc {
    /**
     * A built-in layout such as "blob-12x4". With a `table`, it may be "sides", "blob", "corners"
     * or "quarters". Default: "strip".
     */
    const char *layout;
    /**
     * Replaces the layout's own table. It gives each tile's mask, or "-" for none, with "/" between
     * rows. A "*" and a weight may follow a mask: "2 6 4 / 3 15 12 / 1 9 8 / 15*0.2".
     */
    const char *table;
    /** The image repeats the layout once for each of these weights, as in "1,1,0.2". */
    const char *variants;
    fell_point tile_size;    /**< In pixels. Default: worked out from the image's size. */
    fell_point at;           /**< The layout's first column and row in a larger atlas. */
    int32_t margin, spacing; /**< The pixels around all tiles, and between them. */
} fell_sheet_desc;

/**
 * Returns the name of the built-in layout at `index`, or NULL past the last. These layouts need no
 * table.
 */
FELL_API const char *fell_layout_name(size_t index);

/**
 * Cuts an image into icons, and gives them to a terrain that is in the set. Icons that the layout
 * lacks are assembled from parts of the others. For hexes, the layout must be a strip.
 */
FELL_API fell_status fell_terrain_set_put_image(fell_terrain_set *set, const char *id,
                                                fell_grid grid, const fell_sheet_image *image,
                                                const fell_sheet_desc *desc, fell_error *err);

FELL_END_DECLS

#endif
