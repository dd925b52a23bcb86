/* Cuts an image into icons, and makes those that its layout lacks from parts of the others. */
#include "base/integer.h"
#include "terrain/set.h"
#include "tiling/layouts.h"

#include <fellmap/internal/blend.h>
#include <fellmap/internal/error.h>

#include <string.h>

enum {
    MAX_PIXELS = 1 << 26,
    NO_CELL = -1,
};

typedef struct sheet_cutter {
    const fell_sheet_image *image;
    fell_sheet_plan plan;
    /* The cell of the table with the greatest weight: for each mask, and for each piece in each
     * quarter. */
    int32_t by_mask[256];
    int32_t by_piece[FELL_PIECE_FILL + 1][4];

    fell_icon_sheet *sheet;
    uint32_t *pixels;
    fell_icon_label *labels;
    int32_t done, variant;
} sheet_cutter;

static fell_quarter_piece piece_of(uint32_t neighbors, int quarter)
{
    const fell_quarter_bits bits = fell_quarters[quarter];
    if (neighbors & bits.beside && neighbors & bits.upright)
        return neighbors & bits.diagonal ? FELL_PIECE_FILL : FELL_PIECE_INNER;
    if (neighbors & bits.beside)
        return FELL_PIECE_TOP_EDGE;
    return neighbors & bits.upright ? FELL_PIECE_SIDE_EDGE : FELL_PIECE_OUTER;
}

static void offer(const sheet_cutter *c, int32_t *best, int32_t cell)
{
    if (*best == NO_CELL || c->plan.cells[cell].weight > c->plan.cells[*best].weight)
        *best = cell;
}

/* Whether a cell of the table becomes an icon as it is. */
static bool is_whole_icon(const fell_sheet_plan *plan, int32_t cell)
{
    return !plan->in_quarters && plan->cells[cell].label != FELL_NO_LABEL &&
           fell_mask_is_needed(plan->matching, (uint32_t)plan->cells[cell].label);
}

/* Returns how many icons one variant has. */
static int32_t index_table(sheet_cutter *c)
{
    const fell_sheet_plan *plan = &c->plan;
    memset(c->by_mask, 0xFF, sizeof c->by_mask);
    memset(c->by_piece, 0xFF, sizeof c->by_piece);

    int32_t count = 0;
    for (int32_t cell = 0; cell < plan->columns * plan->rows; cell++) {
        const int32_t label = plan->cells[cell].label;
        if (plan->in_quarters && label != FELL_NO_LABEL)
            offer(c, &c->by_piece[label / 10][label % 10 - 1], cell);
        if (!is_whole_icon(plan, cell))
            continue;
        count++;
        offer(c, &c->by_mask[label], cell);
        for (int quarter = 0; quarter < 4; quarter++)
            offer(c,
                  &c->by_piece[piece_of(fell_sheet_plan_neighbors(plan, cell), quarter)][quarter],
                  cell);
    }

    for (uint32_t mask = 0; mask < 256; mask++)
        count += fell_mask_is_needed(plan->matching, mask) && c->by_mask[mask] == NO_CELL;
    return count;
}

static const uint32_t *source_at(const sheet_cutter *c, int32_t cell, fell_point offset)
{
    const fell_rect place = fell_sheet_plan_place(&c->plan, c->variant, cell);
    return c->image->pixels + (size_t)(place.y + offset.y) * (size_t)c->image->width + place.x +
           offset.x;
}

static uint32_t *target_at(const sheet_cutter *c, fell_point offset)
{
    const fell_icon_sheet *sheet = c->sheet;
    return c->pixels +
           ((size_t)offset.y * (size_t)sheet->count + (size_t)c->done) * (size_t)sheet->width +
           offset.x;
}

/* `part` is of the icon. A half tile is that part itself. */
static void copy_part(const sheet_cutter *c, int32_t cell, fell_rect part)
{
    const fell_point from = c->plan.in_quarters ? (fell_point){0, 0} : (fell_point){part.x, part.y};
    for (int32_t y = 0; y < part.height; y++)
        memcpy(target_at(c, (fell_point){part.x, part.y + y}),
               source_at(c, cell, (fell_point){from.x, from.y + y}),
               (size_t)part.width * sizeof *c->pixels);
}

static bool join_quarters(const sheet_cutter *c, uint32_t mask)
{
    const fell_point size = c->plan.tile_size;
    for (int quarter = 0; quarter < 4; quarter++) {
        const int32_t cell =
            c->by_piece[piece_of(fell_mask_neighbors(c->plan.matching, mask), quarter)][quarter];
        if (cell == NO_CELL)
            return false;
        const int32_t right = quarter % 2;
        const int32_t low = quarter / 2;
        copy_part(c, cell,
                  (fell_rect){right * (size.x / 2), low * (size.y / 2), (size.x + right) / 2,
                              (size.y + low) / 2});
    }
    return true;
}

/* Two opposite corners. Each lies on top in its own half, which also suits an opaque background. */
static bool join_corners(const sheet_cutter *c, uint32_t mask)
{
    const int32_t upper = c->by_mask[mask == 5 ? 1 : 8];
    const int32_t lower = c->by_mask[mask == 5 ? 4 : 2];
    if ((mask != 5 && mask != 10) || upper == NO_CELL || lower == NO_CELL)
        return false;

    const fell_point size = c->plan.tile_size;
    for (int32_t y = 0; y < size.y; y++) {
        const uint32_t *above = source_at(c, upper, (fell_point){0, y});
        const uint32_t *below = source_at(c, lower, (fell_point){0, y});
        uint32_t *row = target_at(c, (fell_point){0, y});
        for (int32_t x = 0; x < size.x; x++) {
            const bool is_upper = (mask == 5 ? x : size.x - 1 - x) * size.y >= y * size.x;
            row[x] = is_upper ? fell_color_over(below[x], above[x])
                              : fell_color_over(above[x], below[x]);
        }
    }
    return true;
}

static void finish_icon(sheet_cutter *c, uint32_t mask, uint32_t weight)
{
    const uint64_t product =
        ((uint64_t)weight * c->plan.weights[c->variant] + FELL_WEIGHT_ONE - 1) / FELL_WEIGHT_ONE;
    c->labels[c->done++] =
        (fell_icon_label){mask, (uint32_t)fell_min64((int64_t)product, FELL_MAX_WEIGHT)};
}

static fell_status cut_variant(sheet_cutter *c, fell_error *err)
{
    const fell_sheet_plan *plan = &c->plan;
    for (int32_t cell = 0; cell < plan->columns * plan->rows; cell++) {
        if (!is_whole_icon(plan, cell))
            continue;
        copy_part(c, cell, (fell_rect){0, 0, plan->tile_size.x, plan->tile_size.y});
        finish_icon(c, (uint32_t)plan->cells[cell].label, plan->cells[cell].weight);
    }

    for (uint32_t mask = 0; mask < 256; mask++) {
        if (!fell_mask_is_needed(plan->matching, mask) || c->by_mask[mask] != NO_CELL)
            continue;
        if (!(plan->matching == FELL_MATCH_CORNERS ? join_corners : join_quarters)(c, mask))
            return FELL_FAIL(err, FELL_ERROR_INPUT,
                             "the table has no tile for mask %u, nor the parts to make one",
                             (unsigned)mask);
        finish_icon(c, mask, FELL_WEIGHT_ONE);
    }
    return FELL_OK;
}

static fell_status cut(const fell_allocator *allocator, sheet_cutter *c, fell_error *err)
{
    const fell_point size = c->plan.tile_size;
    const int32_t count = index_table(c) * c->plan.variants;
    if (count > FELL_MAX_ICONS || (int64_t)count * size.x * size.y > MAX_PIXELS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a sheet has at most %d icons and %d pixels",
                         FELL_MAX_ICONS, MAX_PIXELS);

    c->pixels = fell_alloc(allocator, (size_t)(count * size.x * size.y), sizeof *c->pixels);
    c->labels = fell_alloc(allocator, (size_t)count, sizeof *c->labels);
    *c->sheet = (fell_icon_sheet){size.x, size.y, count, c->pixels, c->plan.matching, c->labels};
    if (!c->pixels || !c->labels)
        return FELL_FAIL_MEMORY(err);

    for (; c->variant < c->plan.variants; c->variant++)
        FELL_TRY(cut_variant(c, err));
    return FELL_OK;
}

fell_status fell_sheet_cut(const fell_allocator *allocator, const fell_sheet_image *image,
                           const fell_sheet_desc *desc, int32_t strip_count, fell_cut_sheet *sheet,
                           fell_error *err)
{
    *sheet = (fell_cut_sheet){0};
    if (image->width < 1 || image->height < 1)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the image is empty");
    sheet_cutter *c = fell_alloc_zeroed(allocator, 1, sizeof *c);
    if (!c)
        return FELL_FAIL_MEMORY(err);
    c->image = image;
    c->sheet = &sheet->icons;

    fell_status status = fell_sheet_plan_make(desc, (fell_point){image->width, image->height},
                                              strip_count, &c->plan, err);
    if (status == FELL_OK) {
        sheet->leaves_blocks = (int64_t)c->plan.blocks.x * c->plan.blocks.y > c->plan.variants;
        status = cut(allocator, c, err);
    }
    fell_free(allocator, c);
    return status;
}

void fell_sheet_release(const fell_allocator *allocator, fell_cut_sheet *sheet)
{
    FELL_FREE_ALL(allocator, (void *)sheet->icons.pixels, (void *)sheet->icons.labels);
    *sheet = (fell_cut_sheet){0};
}

fell_status fell_terrain_set_put_image(fell_terrain_set *set, const char *id, fell_grid grid,
                                       const fell_sheet_image *image, const fell_sheet_desc *desc,
                                       fell_error *err)
{
    const fell_terrain *terrain = fell_terrain_set_find(set, id);
    if (!terrain)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the set has no terrain '%s'", id);

    fell_cut_sheet sheet;
    fell_status status =
        fell_sheet_cut(&set->allocator, image, desc, fell_icon_count(terrain, grid), &sheet, err);
    if (status == FELL_OK)
        status = fell_terrain_set_put_sheet(set, id, grid, &sheet.icons, err);
    fell_sheet_release(&set->allocator, &sheet);
    return status;
}
