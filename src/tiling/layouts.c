/* The known layouts of sheets, and fitting one to an image. A new layout is a row of the table. */
#include "tiling/layouts.h"

#include "base/integer.h"
#include "base/memory.h"
#include "base/text.h"

#include <fellmap/internal/error.h>

#include <string.h>

#define A2_BLOCK "- - 41 42 / - - 43 44 / 11 22 21 12 / 33 54 53 34 / 31 52 51 32 / 13 24 23 14"
#define XP_BLOCK                                                                       \
    "- - - - 41 42 / - - - - 43 44 / 11 - 21 22 - 12 / - / 31 - 51 52 - 32 / 33 - 53 " \
    "54 - 34 / - / 13 - 23 24 - 14"

/* Rows with one name are its forms. The first that suits the image's shape counts. */
static const fell_layout_row layouts[] = {
    {FELL_STRIP, .matching = FELL_MATCH_BY_TYPE, .table = "0"},
    {"single", .matching = FELL_MATCH_NONE, .table = "0"},
    {"sides-4x4", .matching = FELL_MATCH_SIDES,
     .table = "4 6 14 12 / 5 7 15 13 / 1 3 11 9 / 0 2 10 8"},
    {"blob-12x4", .matching = FELL_MATCH_BLOB,
     .table = "16 20 84 80 213 92 116 87 28 125 124 112 /"
              "17 21 85 81 29 127 253 113 31 119 - 245 /"
              "1 5 69 65 23 223 247 209 95 255 221 241 /"
              "0 4 68 64 117 71 197 93 7 199 215 193",
     .has_background = true, .background = {10, 1}},
    {"blob-7x7", .matching = FELL_MATCH_BLOB,
     .table = "0 4 92 124 116 80 0 /"
              "16 20 87 223 241 21 64 /"
              "29 117 85 71 221 125 112 /"
              "31 253 113 28 127 247 209 /"
              "23 199 213 95 255 245 81 /"
              "5 84 93 119 215 193 17 /"
              "0 1 7 197 69 68 65"},
    {"blob-11x5", .matching = FELL_MATCH_BLOB,
     .table = "28 124 112 16 20 116 92 80 84 221 - /"
              "31 255 241 17 23 247 223 209 215 119 - /"
              "7 199 193 1 29 253 127 113 125 93 117 /"
              "4 68 64 0 5 197 71 65 69 87 213 /"
              "- - - - 21 245 95 81 85 - -"},
    {"blob-running", .matching = FELL_MATCH_BLOB,
     .table = "- 255 127 253 125 247 119 245 117 223 95 221 /"
              "93 215 87 213 85 31 29 23 21 124 116 92 /"
              "84 241 209 113 81 199 71 197 69 17 68 28 /"
              "20 112 80 193 65 7 5 16 4 1 64 0",
     .has_background = true},
    {"blob-running", .matching = FELL_MATCH_BLOB,
     .table = "255 127 253 125 247 119 245 117 /"
              "223 95 221 93 215 87 213 85 /"
              "31 29 23 21 124 116 92 84 /"
              "241 209 113 81 199 71 197 69 /"
              "17 68 28 20 112 80 193 65 /"
              "7 5 16 4 1 64 0 -"},
    {"corners-4x4", .matching = FELL_MATCH_CORNERS,
     .table = "4 3 14 6 / 10 7 15 13 / 1 9 11 12 / 0 2 5 8", .has_background = true,
     .background = {0, 3}},
    {"corners-5x3", .matching = FELL_MATCH_CORNERS,
     .table = "2 6 4 13 11 / 3 15 12 14 7 / 1 9 8 10 5"},
    {"lpc", .matching = FELL_MATCH_CORNERS,
     .table = "- 13 11 / - 14 7 / 2 6 4 / 3 15 12 / 1 9 8 / 15 15 15"},
    {"rpgmaker-a2", .matching = FELL_MATCH_BLOB, .in_quarters = true, .table = A2_BLOCK},
    {"rpgmaker-a2", .matching = FELL_MATCH_BLOB, .in_quarters = true, .table = A2_BLOCK,
     .atlas = {16, 12}},
    {"rpgmaker-xp", .matching = FELL_MATCH_BLOB, .in_quarters = true, .table = XP_BLOCK,
     .has_background = true, .background = {1, 0}},
    /* RPG Maker 2000's chipset, whose first six columns are water of another kind. */
    {"rpgmaker-xp", .matching = FELL_MATCH_BLOB, .in_quarters = true, .table = XP_BLOCK,
     .has_background = true, .background = {1, 0}, .atlas = {30, 16}, .at = {6, 0}},
    {"minitiles", .matching = FELL_MATCH_BLOB, .in_quarters = true,
     .table = "11 12 31 32 21 22 41 42 51 52 / 13 14 33 34 23 24 43 44 53 54"},

    {"sides", .matching = FELL_MATCH_SIDES},
    {"blob", .matching = FELL_MATCH_BLOB},
    {"corners", .matching = FELL_MATCH_CORNERS},
    {"quarters", .matching = FELL_MATCH_BLOB, .in_quarters = true},
};

const char *fell_layout_name(size_t index)
{
    for (size_t i = 0; layouts[i].table; i++)
        if ((i == 0 || strcmp(layouts[i].name, layouts[i - 1].name) != 0) && index-- == 0)
            return layouts[i].name;
    return NULL;
}

static const fell_layout_row *find_layout(const char *name)
{
    for (size_t i = 0; i < FELL_COUNT(layouts); i++)
        if (fell_same_in_any_case(name, layouts[i].name))
            return &layouts[i];
    return NULL;
}

bool fell_is_layout(const char *name)
{
    return find_layout(name) != NULL;
}

/* How many whole tiles the table spans. */
static fell_point block_of(const fell_sheet_plan *plan)
{
    return (fell_point){(plan->columns + plan->in_quarters) >> plan->in_quarters,
                        (plan->rows + plan->in_quarters) >> plan->in_quarters};
}

/* The size of a tile if `count` of them fill `pixels`, or else 0. */
static int32_t divide(const fell_sheet_plan *plan, int32_t pixels, int32_t count)
{
    const int64_t room = (int64_t)pixels - 2 * (int64_t)plan->margin + plan->spacing;
    return room % count == 0 ? (int32_t)fell_max64(room / count - plan->spacing, 0) : 0;
}

/* The size of square tiles if so many of them fill the image, or else 0. */
static int32_t fit_squares(const fell_sheet_plan *plan, fell_point image, fell_point tiles)
{
    const int32_t side = divide(plan, image.x, tiles.x);
    return side == divide(plan, image.y, tiles.y) ? side : 0;
}

/* The same for an image that is one block wide and several high, or the reverse. */
static int32_t fit_line_of_blocks(const fell_sheet_plan *plan, fell_point image, int32_t min)
{
    const fell_point block = block_of(plan);
    for (int32_t count = min; count <= FELL_MAX_VARIANTS; count++) {
        const int32_t side =
            fell_max(fit_squares(plan, image, (fell_point){block.x, block.y * count}),
                     fit_squares(plan, image, (fell_point){block.x * count, block.y}));
        if (side > 0)
            return side;
    }
    return 0;
}

/* Leaves the size 0 if the image's shape does not suit this form of the layout. */
static void derive_tile_size(const fell_layout_row *row, fell_point image, bool is_exact,
                             fell_sheet_plan *plan)
{
    const fell_point block = block_of(plan);
    const fell_point across = {block.x * plan->variants, block.y};
    int32_t side =
        fell_max(fit_squares(plan, image, across),
                 fit_squares(plan, image, (fell_point){block.x, block.y * plan->variants}));
    if (row->atlas.x)
        side = fit_squares(plan, image, row->atlas);
    else if (side == 0 && !is_exact && plan->matching != FELL_MATCH_NONE)
        side = fit_line_of_blocks(plan, image, plan->variants);
    plan->tile_size = (fell_point){side, side};

    /* Only icons without an outline may have any shape. */
    if (plan->matching == FELL_MATCH_BY_TYPE || (plan->matching == FELL_MATCH_NONE && side == 0))
        plan->tile_size =
            (fell_point){divide(plan, image.x, across.x), divide(plan, image.y, across.y)};
}

static fell_status start_plan(const fell_layout_row *row, const fell_sheet_desc *desc,
                              int32_t strip_count, fell_sheet_plan *plan, fell_error *err)
{
    const bool has_table = desc->table && *desc->table;
    plan->layout = row->name;
    plan->matching = row->matching;
    plan->in_quarters = row->in_quarters;
    plan->tile_size = desc->tile_size;
    plan->at = desc->at.x || desc->at.y ? desc->at : row->at;
    plan->margin = desc->margin;
    plan->spacing = desc->spacing;
    plan->has_background = row->has_background && !has_table;
    if (!has_table && !row->table)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the layout '%s' needs a table of its tiles' masks",
                         row->name);
    FELL_TRY(fell_plan_read_table(plan, has_table ? desc->table : row->table, err));
    FELL_TRY(fell_plan_read_variants(plan, desc->variants, err));
    if (row->matching != FELL_MATCH_BY_TYPE)
        return FELL_OK;

    if (has_table || plan->variants > 1)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "a strip has no table and no further variants");
    if (strip_count < 1 || strip_count > FELL_MAX_ICONS)
        return FELL_FAIL(
            err, FELL_ERROR_INPUT,
            "a terrain with an image needs a layout, or for a strip a type such as type=land");
    plan->columns = strip_count;
    for (int32_t i = 0; i < strip_count; i++)
        plan->cells[i] = (fell_table_cell){0, FELL_WEIGHT_ONE};
    return FELL_OK;
}

static bool is_sized(const fell_sheet_plan *plan)
{
    return plan->tile_size.x > 0 && plan->tile_size.y > 0;
}

/* How many tiles lie wholly in so many pixels. */
static int32_t count_tiles(const fell_sheet_plan *plan, int32_t pixels, int32_t side)
{
    return (int32_t)(((int64_t)pixels - plan->margin + plan->spacing) / (side + plan->spacing));
}

/* Whether the layout, or a row of its variants, ends where the image does. */
static bool fills_width(const fell_sheet_plan *plan, const fell_sheet_desc *desc, int32_t width)
{
    const int32_t columns = count_tiles(plan, width, plan->tile_size.x) - desc->at.x;
    return columns == block_of(plan).x || columns == block_of(plan).x * plan->variants;
}

/* Tries the forms of the layout: first for an exact fit, then for a line of blocks. */
static fell_status choose_form(const fell_layout_row **form, const fell_sheet_desc *desc,
                               fell_point image, int32_t strip_count, fell_sheet_plan *plan,
                               fell_error *err)
{
    const fell_layout_row *first = *form;
    for (int pass = 0; pass < 2; pass++) {
        for (const fell_layout_row *row = first;
             row < layouts + FELL_COUNT(layouts) && strcmp(row->name, first->name) == 0; row++) {
            FELL_TRY(start_plan(row, desc, strip_count, plan, err));
            *form = row;
            if (desc->tile_size.x == 0)
                derive_tile_size(row, image, pass == 0, plan);
            else if (pass == 0 && image.x > 0 && !fills_width(plan, desc, image.x))
                continue;
            if (is_sized(plan))
                return FELL_OK;
        }
    }

    FELL_TRY(start_plan(first, desc, strip_count, plan, err));
    if (plan->matching == FELL_MATCH_BY_TYPE)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the image is %d pixels wide, which does not divide into %d icons",
                         image.x, strip_count);
    fell_error_set(err, FELL_ERROR_INPUT,
                   "an image of %dx%d pixels does not divide into the %dx%d square tiles of %s",
                   image.x, image.y, block_of(plan).x, block_of(plan).y, first->name);
    fell_error_hint(err, "give its tile_size, and any margin, spacing or place 'at' in an atlas");
    return FELL_ERROR_INPUT;
}

static fell_status check_numbers(const fell_sheet_desc *desc, fell_error *err)
{
    const int32_t numbers[] = {desc->tile_size.x, desc->tile_size.y, desc->at.x,
                               desc->at.y,        desc->margin,      desc->spacing};
    for (size_t i = 0; i < FELL_COUNT(numbers); i++)
        if (numbers[i] < 0 || numbers[i] > FELL_MAX_ICON_SIDE)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "a sheet's sizes and places are 0 to %d",
                             FELL_MAX_ICON_SIDE);
    return (desc->tile_size.x == 0) == (desc->tile_size.y == 0)
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a tile needs both a width and a height");
}

/* Counts the blocks that the image has room for. One of size 0 gets its variants side by side. */
static fell_status place_blocks(fell_sheet_plan *plan, fell_point image, fell_error *err)
{
    const fell_point block = block_of(plan);
    const fell_point size = plan->tile_size;
    if (image.x == 0) {
        const int64_t columns = plan->at.x + (int64_t)block.x * plan->variants;
        plan->blocks = (fell_point){plan->variants, 1};
        return columns * (size.x + plan->spacing) <= INT32_MAX / 2
                   ? FELL_OK
                   : FELL_FAIL(err, FELL_ERROR_LIMIT, "such a sheet would be too wide");
    }

    const fell_point tiles = {count_tiles(plan, image.x, size.x),
                              count_tiles(plan, image.y, size.y)};
    plan->blocks = (fell_point){fell_max(tiles.x - plan->at.x, 0) / block.x,
                                fell_max(tiles.y - plan->at.y, 0) / block.y};
    if ((int64_t)plan->blocks.x * plan->blocks.y >= plan->variants)
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_INPUT,
                     "the image has %dx%d tiles of %dx%d pixels, which leaves no room at %d,%d for "
                     "the %dx%d of %s%s",
                     fell_max(tiles.x, 0), fell_max(tiles.y, 0), size.x, size.y, plan->at.x,
                     plan->at.y, block.x, block.y, plan->layout,
                     plan->variants > 1 ? " and its variants" : "");
}

fell_status fell_sheet_plan_make(const fell_sheet_desc *desc, fell_point image_size,
                                 int32_t strip_count, fell_sheet_plan *plan, fell_error *err)
{
    const char *name = desc->layout && *desc->layout ? desc->layout : FELL_STRIP;
    const fell_layout_row *form = find_layout(name);
    if (!form)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "there is no layout '%.40s'", name);
    FELL_TRY(check_numbers(desc, err));
    FELL_TRY(choose_form(&form, desc, image_size, strip_count, plan, err));

    const fell_point size = plan->tile_size;
    if (fell_max(size.x, size.y) > FELL_MAX_ICON_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "an icon is 1 to %d pixels a side",
                         FELL_MAX_ICON_SIDE);
    if (plan->in_quarters && (size.x | size.y) & 1)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "%s is drawn in quarters, so its tiles need an even size, not %dx%d",
                         form->name, size.x, size.y);
    plan->background =
        (fell_point){plan->at.x + form->background.x, plan->at.y + form->background.y};
    return place_blocks(plan, image_size, err);
}

fell_rect fell_sheet_plan_place(const fell_sheet_plan *plan, int32_t variant, int32_t cell)
{
    const fell_point block = block_of(plan);
    const int32_t parts = 1 + plan->in_quarters;
    const fell_point in_table = {cell % plan->columns, cell / plan->columns};
    const fell_point tile = {plan->at.x + variant % plan->blocks.x * block.x + in_table.x / parts,
                             plan->at.y + variant / plan->blocks.x * block.y + in_table.y / parts};
    const fell_point size = {plan->tile_size.x / parts, plan->tile_size.y / parts};
    return (fell_rect){
        plan->margin + tile.x * (plan->tile_size.x + plan->spacing) + in_table.x % parts * size.x,
        plan->margin + tile.y * (plan->tile_size.y + plan->spacing) + in_table.y % parts * size.y,
        size.x, size.y};
}
