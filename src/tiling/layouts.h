/* Layouts, their tables, and the icons that are cut by them. */
#ifndef FELL_TILING_LAYOUTS_H
#define FELL_TILING_LAYOUTS_H

#include <fellmap/internal/sheets.h>

#define FELL_MAX_ICON_SIDE 4096

typedef struct fell_layout_row {
    const char *name;
    const char *table; /* As in fell_sheet_desc. NULL if the user must give one. */
    fell_matching matching;
    bool in_quarters, has_background;
    fell_point background;
    /* For a well-known atlas: its size in tiles, and where its first block of this layout is. */
    fell_point atlas, at;
} fell_layout_row;

/* These fill their part of a plan whose matching is set. */
fell_status fell_plan_read_table(fell_sheet_plan *plan, const char *text, fell_error *err);
fell_status fell_plan_read_variants(fell_sheet_plan *plan, const char *text, fell_error *err);

/* Whether some cell can have this mask. */
bool fell_mask_is_needed(fell_matching matching, uint32_t mask);

/* A blob's bits for the neighbors toward each quarter's corner, in reading order. */
typedef struct fell_quarter_bits {
    uint8_t beside, upright, diagonal;
} fell_quarter_bits;

extern const fell_quarter_bits fell_quarters[4];

typedef struct fell_cut_sheet {
    fell_icon_sheet icons;
    bool leaves_blocks; /* The image has room for the layout elsewhere too. */
} fell_cut_sheet;

/* Release the sheet whatever the outcome. */
fell_status fell_sheet_cut(const fell_allocator *allocator, const fell_sheet_image *image,
                           const fell_sheet_desc *desc, int32_t strip_count, fell_cut_sheet *sheet,
                           fell_error *err);
void fell_sheet_release(const fell_allocator *allocator, fell_cut_sheet *sheet);

#endif
