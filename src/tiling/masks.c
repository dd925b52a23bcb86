/* What masks mean, and reading tables of them. */
#include "base/integer.h"
#include "base/text.h"
#include "tiling/layouts.h"

#include <fellmap/internal/error.h>

#include <string.h>

#define GAPS " \t,"
#define ROW_ENDS "/\r\n"

const fell_quarter_bits fell_quarters[4] = {{64, 1, 128}, {4, 1, 2}, {64, 16, 32}, {4, 16, 8}};

uint32_t fell_full_mask(fell_matching matching)
{
    if (matching == FELL_MATCH_BLOB)
        return 255;
    return matching == FELL_MATCH_SIDES || matching == FELL_MATCH_CORNERS ? 15 : 0;
}

uint32_t fell_blob_mask(uint32_t neighbors)
{
    const uint32_t sides = neighbors & 0x55;
    return sides | (neighbors & sides << 1 & (sides >> 1 | sides << 7));
}

bool fell_mask_is_needed(fell_matching matching, uint32_t mask)
{
    if (matching == FELL_MATCH_BLOB && fell_blob_mask(mask) != mask)
        return false;
    return mask <= fell_full_mask(matching) && (mask > 0 || matching != FELL_MATCH_CORNERS);
}

uint32_t fell_mask_neighbors(fell_matching matching, uint32_t mask)
{
    if (matching == FELL_MATCH_BLOB)
        return mask;
    if (matching < FELL_MATCH_SIDES)
        return 255;
    const uint32_t spread = (mask & 1) | (mask & 2) << 1 | (mask & 4) << 2 | (mask & 8) << 3;
    return matching == FELL_MATCH_CORNERS ? spread << 1 : fell_blob_mask(spread | 0xAA);
}

uint32_t fell_sheet_plan_neighbors(const fell_sheet_plan *plan, int32_t cell)
{
    const int32_t label = plan->cells[cell].label;
    if (label == FELL_NO_LABEL)
        return 0;
    if (!plan->in_quarters)
        return fell_mask_neighbors(plan->matching, (uint32_t)label);

    const int32_t piece = label / 10;
    const fell_quarter_bits bits = fell_quarters[label % 10 - 1];
    return (piece == FELL_PIECE_TOP_EDGE || piece >= FELL_PIECE_INNER ? bits.beside : 0U) |
           (piece >= FELL_PIECE_SIDE_EDGE ? bits.upright : 0U) |
           (piece == FELL_PIECE_FILL ? bits.diagonal : 0U);
}

/* Reads a number such as 0.25 in thousandths, rounding up. False if there is none, or it is too
 * large. */
static bool read_weight(const char **at, uint32_t *weight)
{
    const char *text = *at;
    uint64_t value = 0;
    for (; fell_is_digit(*text) && value <= FELL_MAX_WEIGHT; text++)
        value = 10 * value + FELL_WEIGHT_ONE * (uint64_t)(*text - '0');

    bool has_rest = false;
    if (*text == '.' && fell_is_digit(text[1])) {
        for (uint64_t unit = FELL_WEIGHT_ONE / 10; fell_is_digit(*++text); unit /= 10) {
            value += unit * (uint64_t)(*text - '0');
            has_rest |= unit == 0 && *text != '0';
        }
    }
    *weight = (uint32_t)value + has_rest;

    const bool is_number = text > *at;
    *at = text;
    return is_number && value + has_rest <= FELL_MAX_WEIGHT;
}

static bool is_label(const fell_sheet_plan *plan, int32_t label)
{
    if (!plan->in_quarters)
        return (uint32_t)label <= fell_full_mask(plan->matching);
    return label / 10 >= FELL_PIECE_OUTER && label / 10 <= FELL_PIECE_FILL && label % 10 >= 1 &&
           label % 10 <= 4;
}

static fell_status read_cell(const fell_sheet_plan *plan, const char *text, fell_table_cell *cell,
                             fell_error *err)
{
    const size_t length = strcspn(text, GAPS ROW_ENDS);
    if (length == 1 && *text == '-')
        return FELL_OK;

    const char *at = text;
    *cell = (fell_table_cell){0, FELL_WEIGHT_ONE};
    for (; fell_is_digit(*at) && cell->label < 1000; at++)
        cell->label = 10 * cell->label + (*at - '0');
    bool is_sound = at > text && is_label(plan, cell->label);
    if (is_sound && *at == '*') {
        at++;
        is_sound = read_weight(&at, &cell->weight);
    }

    if (is_sound && at == text + length) {
        if (plan->matching == FELL_MATCH_BLOB && !plan->in_quarters)
            cell->label = (int32_t)fell_blob_mask((uint32_t)cell->label);
        return FELL_OK;
    }
    const int shown = (int)fell_min64((int64_t)length, 20);
    if (plan->in_quarters)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the table has '%.*s', where a half tile is '-', or a piece from 1 to 5 "
                         "and then a quarter from 1 to 4",
                         shown, text);
    return FELL_FAIL(err, FELL_ERROR_INPUT,
                     "the table has '%.*s', where a tile is '-' or a mask from 0 to %u, perhaps "
                     "with a weight up to 1000 as in 0*0.5",
                     shown, text, (unsigned)fell_full_mask(plan->matching));
}

/* Goes on to the next cell's text, and moves `place` with it. NULL at the end. */
static const char *next_cell(const char *text, fell_point *place)
{
    const size_t gap = strspn(text, GAPS ROW_ENDS);
    const bool ends_row = strcspn(text, ROW_ENDS) < gap && place->x >= 0;
    *place = ends_row ? (fell_point){0, place->y + 1} : (fell_point){place->x + 1, place->y};
    return text[gap] ? text + gap : NULL;
}

fell_status fell_plan_read_table(fell_sheet_plan *plan, const char *text, fell_error *err)
{
    plan->columns = plan->rows = 0;
    fell_point place = {-1, 0};
    for (const char *at = text; (at = next_cell(at, &place)); at += strcspn(at, GAPS ROW_ENDS)) {
        plan->columns = fell_max(plan->columns, place.x + 1);
        plan->rows = place.y + 1;
        if (plan->columns * plan->rows > FELL_MAX_ICONS)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "a table has at most %d tiles", FELL_MAX_ICONS);
    }
    if (plan->rows == 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the table is empty");

    for (int32_t i = 0; i < plan->columns * plan->rows; i++)
        plan->cells[i] = (fell_table_cell){FELL_NO_LABEL, FELL_WEIGHT_ONE};
    place = (fell_point){-1, 0};
    for (const char *at = text; (at = next_cell(at, &place)); at += strcspn(at, GAPS ROW_ENDS))
        FELL_TRY(read_cell(plan, at, &plan->cells[place.y * plan->columns + place.x], err));
    return FELL_OK;
}

fell_status fell_plan_read_variants(fell_sheet_plan *plan, const char *text, fell_error *err)
{
    plan->variants = 0;
    for (const char *at = text ? text : ""; *(at += strspn(at, GAPS));)
        if (plan->variants == FELL_MAX_VARIANTS ||
            !read_weight(&at, &plan->weights[plan->variants++]) || !strchr(GAPS, *at))
            return FELL_FAIL(err, FELL_ERROR_INPUT,
                             "variants are up to %d weights from 0 to 1000, as in 1,1,0.25",
                             FELL_MAX_VARIANTS);
    if (plan->variants == 0)
        plan->weights[plan->variants++] = FELL_WEIGHT_ONE;
    return FELL_OK;
}
