/** More about sheets, for databases, templates and the editor. */
#ifndef FELL_INTERNAL_SHEETS_H
#define FELL_INTERNAL_SHEETS_H

#include <fellmap/sheets.h>

#define FELL_STRIP "strip"
#define FELL_NO_LABEL (-1)
#define FELL_MAX_VARIANTS 64
#define FELL_MAX_GUESSES 16
/** A layout that explains less of an image than this is hardly the right one. */
#define FELL_POOR_FIT 0.03

/** A quarter of a tile is one of these, by the three neighbors toward its corner. */
typedef enum fell_quarter_piece {
    FELL_PIECE_OUTER = 1,
    FELL_PIECE_TOP_EDGE,  /**< Or the bottom edge. */
    FELL_PIECE_SIDE_EDGE, /**< Left or right. */
    FELL_PIECE_INNER,
    FELL_PIECE_FILL,
} fell_quarter_piece;

typedef struct fell_table_cell {
    /** A mask or FELL_NO_LABEL. Of a half tile: 10 times its piece, plus 1 to 4 for the quarter
     * that it fills, in reading order. */
    int32_t label;
    uint32_t weight;
} fell_table_cell;

/** A description with all its defaults settled for one image. It owns no memory. */
typedef struct fell_sheet_plan {
    const char *layout;
    fell_matching matching;
    bool in_quarters;      /**< The table counts half tiles. */
    int32_t columns, rows; /**< Of the table. */
    fell_table_cell cells[FELL_MAX_ICONS];

    fell_point tile_size, at;
    int32_t margin, spacing;
    fell_point blocks; /**< How often the table fits into the image, from `at` on. */
    int32_t variants;
    uint32_t weights[FELL_MAX_VARIANTS];
    bool has_background;   /**< The layout has a tile that shows only what is around the terrain, */
    fell_point background; /**< at this column and row of the image. */
} fell_sheet_plan;

/**
 * Checks the description, and fits it to an image of this size. A size of 0 stands for one that is
 * just large enough. `strip_count` is the terrain's fell_icon_count.
 */
FELL_API fell_status fell_sheet_plan_make(const fell_sheet_desc *desc, fell_point image_size,
                                          int32_t strip_count, fell_sheet_plan *plan,
                                          fell_error *err);
/** The pixels of one cell of the table, in one of the variants. */
FELL_API fell_rect fell_sheet_plan_place(const fell_sheet_plan *plan, int32_t variant,
                                         int32_t cell);
/** Whether a layout has this name, in any letter case. Some of them need a table. */
FELL_API bool fell_is_layout(const char *name);
/** The mask of an icon that joins all around. */
FELL_API uint32_t fell_full_mask(fell_matching matching);
/** Clears the diagonals that do not count. */
FELL_API uint32_t fell_blob_mask(uint32_t neighbors);
/** The same neighbors as the bits of a blob's mask. The sides of a corner tile count as unset. */
FELL_API uint32_t fell_mask_neighbors(fell_matching matching, uint32_t mask);
/**
 * What a cell of the table shows as the terrain, as a blob's mask whose diagonals all count. Of a
 * half tile, only the three bits toward its own corner mean anything.
 */
FELL_API uint32_t fell_sheet_plan_neighbors(const fell_sheet_plan *plan, int32_t cell);

/** Whether icons of this size are too narrow or too flat to be meant. */
static inline bool fell_is_sliver(int32_t width, int32_t height)
{
    return width > 4 * height || height > 4 * width;
}

/** What an image looks like when it is cut in one way. */
typedef struct fell_sheet_guess {
    fell_sheet_desc desc;
    /** From 0 to 1: how much of the difference between the tiles' rims their masks explain. */
    double fit;
    /** The typical colors of the terrain and of what is around it, which is clear if it can stack.
     */
    uint32_t inside, outside;
    bool leaves_blocks; /**< The image has room for the layout elsewhere too. */
} fell_sheet_guess;

FELL_API fell_status fell_sheet_examine(const fell_context *ctx, const fell_sheet_image *image,
                                        const fell_sheet_desc *desc, int32_t strip_count,
                                        fell_sheet_guess *guess, fell_error *err);

typedef struct fell_sheet_guesses {
    fell_sheet_guess items[FELL_MAX_GUESSES]; /**< The best first. */
    size_t count;
    bool is_certain; /**< Of the first. */
} fell_sheet_guesses;

/** Tries each layout but the strip. What `known` says of sizes and places holds for all. */
FELL_API fell_status fell_sheet_recognize(const fell_context *ctx, const fell_sheet_image *image,
                                          const fell_sheet_desc *known, fell_sheet_guesses *guesses,
                                          fell_error *err);

/** An icon that joins all around, to stand for the terrain. */
FELL_API int32_t fell_sheet_fill_icon(const fell_icon_sheet *sheet, const fell_terrain *terrain);
/** Whether `base` is drawn before `terrain` on squares, as it must be to lie beneath it. */
FELL_API bool fell_terrain_is_beneath(const fell_terrain_set *set, const fell_terrain *base,
                                      const fell_terrain *terrain);

#endif
