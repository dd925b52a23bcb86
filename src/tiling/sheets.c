/* The sheets that a terrain set keeps. */
#include "terrain/set.h"
#include "tiling/choice.h"
#include "tiling/layouts.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/tiles.h>

#include <string.h>

int32_t fell_icon_count(const fell_terrain *terrain, fell_grid grid)
{
    switch (terrain->graphic) {
    case FELL_GRAPHIC_NONE:
        return 0;
    case FELL_GRAPHIC_OTHER:
        return fell_max(terrain->icon_count, 2);
    case FELL_GRAPHIC_EDGE:
        return grid == FELL_GRID_HEX ? 2 : FELL_EDGE_ICONS;
    default:
        return 2 << fell_grid_sides(grid);
    }
}

static uint64_t sheet_key(const fell_terrain_set *set, const fell_terrain *terrain, fell_grid grid)
{
    return (uint64_t)(terrain - set->terrains.items) * 2 + (grid == FELL_GRID_HEX) + 1;
}

static fell_status check_labels(const fell_icon_sheet *sheet, fell_grid grid, fell_error *err)
{
    if (grid != FELL_GRID_SQUARE || (unsigned)sheet->matching > FELL_MATCH_CORNERS ||
        !sheet->labels || sheet->count < 1 || sheet->count > FELL_MAX_ICONS)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a sheet that is no strip is for squares, and has 1 to %d labels",
                         FELL_MAX_ICONS);

    bool is_present[256] = {false};
    for (const fell_icon_label *at = sheet->labels; at < sheet->labels + sheet->count; at++) {
        if (at->mask > fell_full_mask(sheet->matching) || at->weight > FELL_MAX_WEIGHT)
            return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "icon %d has too large a mask or weight",
                             (int)(at - sheet->labels));
        is_present[at->mask] = true;
    }
    for (uint32_t mask = 0; mask < 256; mask++)
        if (fell_mask_is_needed(sheet->matching, mask) && !is_present[mask])
            return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the sheet has no icon for mask %u",
                             (unsigned)mask);
    return FELL_OK;
}

/* A counting sort by mask. Where all of a mask's weights are 0, its icons are equally likely. */
static void index_variants(const fell_icon_sheet *sheet, fell_variant_index *index)
{
    uint32_t totals[256] = {0};
    memset(index->starts, 0, sizeof index->starts);
    for (int32_t i = 0; i < sheet->count; i++) {
        index->starts[sheet->labels[i].mask + 1]++;
        totals[sheet->labels[i].mask] += sheet->labels[i].weight;
    }
    for (size_t mask = 0; mask < 256; mask++)
        index->starts[mask + 1] += index->starts[mask];

    uint16_t filled[256] = {0};
    for (int32_t i = 0; i < sheet->count; i++) {
        const fell_icon_label label = sheet->labels[i];
        fell_icon_variant *variant =
            &index->variants[index->starts[label.mask] + filled[label.mask]];
        const uint32_t before = filled[label.mask]++ ? variant[-1].end : 0;
        *variant = (fell_icon_variant){i, before + (totals[label.mask] ? label.weight : 1)};
    }
}

/* All in one block, which starts with the pixels. */
static bool copy_sheet(const fell_allocator *allocator, const fell_icon_sheet *sheet,
                       fell_kept_sheet *kept)
{
    const size_t labels = sheet->matching == FELL_MATCH_BY_TYPE ? 0 : (size_t)sheet->count;
    const uint64_t pixels =
        (uint64_t)sheet->width * (uint64_t)sheet->height * (uint64_t)sheet->count;
    const uint64_t bytes = pixels * sizeof *sheet->pixels + sizeof(fell_variant_index) +
                           labels * (sizeof *sheet->labels + sizeof(fell_icon_variant));
    uint32_t *block = bytes == (size_t)bytes ? fell_alloc(allocator, (size_t)bytes, 1) : NULL;
    if (!block)
        return false;

    *kept = (fell_kept_sheet){.icons = *sheet};
    kept->icons.pixels = memcpy(block, sheet->pixels, (size_t)pixels * sizeof *block);
    kept->icons.labels = NULL;
    if (labels > 0) {
        fell_icon_label *copied = (void *)(block + pixels);
        fell_variant_index *index = (void *)(copied + labels);
        kept->icons.labels = memcpy(copied, sheet->labels, labels * sizeof *copied);
        index_variants(sheet, index);
        kept->index = index;
    }
    return true;
}

fell_status fell_terrain_set_put_sheet(fell_terrain_set *set, const char *id, fell_grid grid,
                                       const fell_icon_sheet *sheet, fell_error *err)
{
    const fell_terrain *terrain = fell_terrain_set_find(set, id);
    const bool is_strip = sheet->matching == FELL_MATCH_BY_TYPE;
    if (!terrain || (is_strip && (!sheet->count || sheet->count != fell_icon_count(terrain, grid))))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the set has no terrain '%s' with %d icons", id,
                         sheet->count);
    if (!is_strip)
        FELL_TRY(check_labels(sheet, grid, err));
    if (fell_min(sheet->width, sheet->height) < 1 ||
        fell_max(sheet->width, sheet->height) > FELL_MAX_ICON_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "an icon is 1 to %d pixels a side",
                         FELL_MAX_ICON_SIDE);

    /* It may be one of the set's own, which making room would move. */
    const fell_icon_sheet given = *sheet;
    if (!FELL_RESERVE(&set->allocator, &set->sheets, 1) ||
        !fell_table_reserve(&set->sheet_numbers, &set->allocator, 1) ||
        !copy_sheet(&set->allocator, &given, &set->sheets.items[set->sheets.count]))
        return FELL_FAIL_MEMORY(err);
    fell_table_set(&set->sheet_numbers, sheet_key(set, terrain, grid), ++set->sheets.count);
    set->stacks |= given.matching >= FELL_MATCH_SIDES;
    return FELL_OK;
}

const fell_icon_sheet *fell_terrain_set_sheet(const fell_terrain_set *set,
                                              const fell_terrain *terrain, fell_grid grid)
{
    const uint64_t number = fell_table_get(&set->sheet_numbers, sheet_key(set, terrain, grid));
    const fell_icon_sheet *sheet = number ? &set->sheets.items[number - 1].icons : NULL;
    /* The terrain may have been put again, with another graphic type. */
    return sheet && (sheet->labels || sheet->count == fell_icon_count(terrain, grid)) ? sheet
                                                                                      : NULL;
}

int32_t fell_sheet_pick(const fell_icon_sheet *sheet, uint32_t mask, uint32_t chance)
{
    const fell_variant_index *index = ((const fell_kept_sheet *)sheet)->index;
    size_t low = index->starts[mask];
    size_t high = (size_t)index->starts[mask + 1] - 1;
    const uint32_t drawn = (uint32_t)((uint64_t)chance * index->variants[high].end >> 32);

    /* A binary search, since one mask may have thousands of variants. */
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (index->variants[middle].end <= drawn)
            low = middle + 1;
        else
            high = middle;
    }
    return index->variants[low].icon;
}

int32_t fell_sheet_fill_icon(const fell_icon_sheet *sheet, const fell_terrain *terrain)
{
    if (!sheet->labels)
        return fell_graphic_joins(terrain->graphic) ? sheet->count - 2 : 0;

    int32_t best = -1;
    for (int32_t i = 0; i < sheet->count; i++)
        if (sheet->labels[i].mask == fell_full_mask(sheet->matching) &&
            (best < 0 || sheet->labels[i].weight > sheet->labels[best].weight))
            best = i;
    return best;
}
