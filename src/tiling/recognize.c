/*
 * Tells an image's layout from its pixels. Each tile is probed at its sides and corners. If the
 * layout is right, the probes that its masks put inside the terrain differ from those outside. The
 * fit is the share of the probes' variance that this split explains (R squared).
 */
#include "base/integer.h"
#include "base/memory.h"
#include "tiling/choice.h"
#include "tiling/layouts.h"

#include <fellmap/internal/error.h>

#include <string.h>

/* Such a fit is enough if no other comes near. */
#define GOOD_FIT 0.12
/* Such a fit needs less of a lead, and may rest on a margin or a spacing that was only guessed. */
#define STRONG_FIT 0.5

enum {
    MAX_GAP = 2, /* The largest margin and spacing that are tried. */
    MIN_TILE = 4,
};

/* Sums of premultiplied alpha, red, green and blue. */
typedef struct color_sums {
    double count, sums[4], squares;
} color_sums;

static const uint32_t *row_of(const fell_icon_sheet *sheet, int32_t icon, int32_t y)
{
    return sheet->pixels + ((size_t)y * (size_t)sheet->count + (size_t)icon) * (size_t)sheet->width;
}

static color_sums sum_part(const fell_icon_sheet *sheet, int32_t icon, fell_rect part)
{
    color_sums total = {.count = (double)part.width * part.height};
    for (int32_t y = part.y; y < part.y + part.height; y++) {
        const uint32_t *row = row_of(sheet, icon, y);
        for (int32_t x = part.x; x < part.x + part.width; x++) {
            const double alpha = row[x] >> 24;
            total.sums[0] += alpha;
            for (int i = 1; i < 4; i++)
                total.sums[i] += (row[x] >> (24 - 8 * i) & 255) * alpha / 255;
        }
    }
    return total;
}

/* The part's mean color counts as one sample. */
static void add_sample(color_sums *group, color_sums part)
{
    group->count++;
    for (int i = 0; i < 4; i++) {
        const double mean = part.sums[i] / part.count;
        group->sums[i] += mean;
        group->squares += mean * mean;
    }
}

static uint32_t mean_color(color_sums group)
{
    if (group.sums[0] < 1)
        return 0;
    uint32_t color = (uint32_t)(group.sums[0] / group.count + 0.5);
    for (int i = 1; i < 4; i++)
        color = color << 8 | (uint32_t)(255 * group.sums[i] / group.sums[0] + 0.5);
    return color;
}

/* How often each value of each channel occurs. */
typedef struct color_histogram {
    uint64_t total, counts[4][256];
} color_histogram;

static void count_part(color_histogram *histogram, const fell_icon_sheet *sheet, int32_t icon,
                       fell_rect part)
{
    for (int32_t y = part.y; y < part.y + part.height; y++)
        for (int32_t x = part.x; x < part.x + part.width; x++, histogram->total++)
            for (int i = 0; i < 4; i++)
                histogram->counts[i][row_of(sheet, icon, y)[x] >> 8 * i & 255]++;
}

/* Unlike the mean, it is not tinted by an outline that reaches into the probes. */
static uint32_t median_color(const color_histogram *histogram)
{
    uint32_t color = 0;
    for (int i = 0; i < 4; i++) {
        uint32_t value = 0;
        for (uint64_t seen = 0; 2 * (seen += histogram->counts[i][value]) < histogram->total;)
            value++;
        color |= value << 8 * i;
    }
    return color;
}

static double scatter_of(color_sums group)
{
    for (int i = 0; i < 4 && group.count > 0; i++)
        group.squares -= group.sums[i] * group.sums[i] / group.count;
    return group.squares;
}

/* One axis of a probe: -1 at the start, 0 in the middle, 1 at the end. It spares grid lines. */
static void place_probe(int32_t side, int where, int32_t *start, int32_t *length)
{
    const int32_t inset = side / 24;
    *length = fell_max(side / (where ? 10 : 6), 1);
    if (where == 0)
        *start = (side - *length) / 2;
    else
        *start = where < 0 ? inset : side - inset - *length;
}

/* The probe toward a neighbor, which counts as in a blob's mask. */
static fell_rect probe_toward(const fell_icon_sheet *sheet, int neighbor)
{
    fell_rect part;
    place_probe(sheet->width, fell_blob_steps[neighbor].x, &part.x, &part.width);
    place_probe(sheet->height, fell_blob_steps[neighbor].y, &part.y, &part.height);
    return part;
}

static uint32_t neighbors_of(const fell_icon_sheet *sheet, int32_t icon)
{
    return fell_mask_neighbors(sheet->matching, sheet->labels[icon].mask);
}

static double measure_fit(const fell_icon_sheet *sheet)
{
    color_sums groups[2] = {0};
    color_sums all = {0};
    for (int32_t icon = 0; icon < sheet->count && sheet->matching >= FELL_MATCH_SIDES; icon++) {
        for (int i = 0; i < 8; i++) {
            if (sheet->matching == (i % 2 ? FELL_MATCH_SIDES : FELL_MATCH_CORNERS))
                continue;
            const color_sums sample = sum_part(sheet, icon, probe_toward(sheet, i));
            add_sample(&groups[neighbors_of(sheet, icon) >> i & 1], sample);
            add_sample(&all, sample);
        }
    }

    const double total = scatter_of(all);
    return total > 1 ? 1 - (scatter_of(groups[0]) + scatter_of(groups[1])) / total : 0;
}

static uint32_t inside_color(const fell_icon_sheet *sheet)
{
    color_sums fill = {0};
    for (int32_t icon = 0; icon < sheet->count; icon++)
        if (sheet->labels[icon].mask == fell_full_mask(sheet->matching))
            add_sample(&fill,
                       sum_part(sheet, icon, (fell_rect){0, 0, sheet->width, sheet->height}));
    return mean_color(fill);
}

/*
 * From the outer corners, since an outline may fill the rest of a tile's rim. A background that is
 * painted in covers all of them, so a few clear pixels show that there is none.
 */
static uint32_t outside_color(const fell_icon_sheet *sheet)
{
    color_histogram outside = {0};
    for (int32_t icon = 0; icon < sheet->count; icon++) {
        const uint32_t neighbors = neighbors_of(sheet, icon) * 0x101;
        for (int corner = 1; corner < 8; corner += 2)
            if ((neighbors >> (corner - 1) & 7) == 0)
                count_part(&outside, sheet, icon, probe_toward(sheet, corner));
    }

    const uint64_t clear = outside.counts[3][0];
    return 16 * clear >= outside.total ? 0 : median_color(&outside);
}

fell_status fell_sheet_examine(const fell_context *ctx, const fell_sheet_image *image,
                               const fell_sheet_desc *desc, int32_t strip_count,
                               fell_sheet_guess *guess, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_cut_sheet sheet;
    const fell_status status = fell_sheet_cut(&allocator, image, desc, strip_count, &sheet, err);
    if (status == FELL_OK) {
        *guess = (fell_sheet_guess){.desc = *desc, .leaves_blocks = sheet.leaves_blocks};
        guess->desc.tile_size = (fell_point){sheet.icons.width, sheet.icons.height};
        guess->fit = measure_fit(&sheet.icons);
        guess->inside = inside_color(&sheet.icons);
        guess->outside = outside_color(&sheet.icons);
    }
    fell_sheet_release(&allocator, &sheet);
    return status;
}

/* A part of one layout can be another, as the first four columns of blob-12x4 are sides-4x4. */
static double merit_of(const fell_sheet_guess *guess)
{
    return guess->leaves_blocks ? guess->fit / 3 : guess->fit;
}

static void insert_by_fit(fell_sheet_guesses *guesses, const fell_sheet_guess *guess)
{
    size_t at = guesses->count++;
    for (; at > 0 && merit_of(&guesses->items[at - 1]) < merit_of(guess); at--)
        guesses->items[at] = guesses->items[at - 1];
    guesses->items[at] = *guess;
}

/* Adds the layout with the margin and spacing that fit best, if it suits the image at all. */
static fell_status try_layout(const fell_context *ctx, const fell_sheet_image *image,
                              fell_sheet_desc desc, fell_sheet_guesses *guesses, fell_error *err)
{
    const bool knows_gaps = desc.margin || desc.spacing || desc.tile_size.x;
    fell_sheet_guess best = {.fit = -1};
    for (int32_t i = 0; i < (knows_gaps ? 1 : (MAX_GAP + 1) * (MAX_GAP + 1)); i++) {
        if (!knows_gaps) {
            desc.margin = i / (MAX_GAP + 1);
            desc.spacing = i % (MAX_GAP + 1);
        }
        fell_sheet_guess guess;
        const fell_status status = fell_sheet_examine(ctx, image, &desc, 0, &guess, NULL);
        if (status == FELL_ERROR_MEMORY)
            return FELL_FAIL_MEMORY(err);
        if (status == FELL_OK && guess.desc.tile_size.x >= MIN_TILE && guess.fit > best.fit)
            best = guess;
        /* Gaps are tried only where tiles without them do not fill the image. */
        if (i == 0 && best.fit >= 0)
            break;
    }
    if (best.fit >= 0)
        insert_by_fit(guesses, &best);
    return FELL_OK;
}

static bool has_guessed_gaps(const fell_sheet_guess *guess, const fell_sheet_desc *known)
{
    return guess->desc.margin != known->margin || guess->desc.spacing != known->spacing;
}

/* Whether another guess leaves the best one in doubt. */
static bool is_rival(const fell_sheet_guess *other, const fell_sheet_guess *best,
                     const fell_sheet_desc *known)
{
    if (other->leaves_blocks && !best->leaves_blocks)
        return false;
    /* Art with a thin outline fits poorly, so the layout that has the image's shape may be it. */
    if (best->leaves_blocks && !other->leaves_blocks && other->fit > 0 &&
        !has_guessed_gaps(other, known))
        return true;
    return merit_of(best) < (best->fit >= STRONG_FIT ? 1.5 : 2) * merit_of(other);
}

static bool is_certain(const fell_sheet_guesses *guesses, const fell_sheet_desc *known)
{
    const fell_sheet_guess *best = guesses->items;
    for (size_t i = 1; i < guesses->count; i++)
        if (is_rival(&guesses->items[i], best, known))
            return false;
    return guesses->count > 0 &&
           best->fit >= (has_guessed_gaps(best, known) ? STRONG_FIT : GOOD_FIT);
}

fell_status fell_sheet_recognize(const fell_context *ctx, const fell_sheet_image *image,
                                 const fell_sheet_desc *known, fell_sheet_guesses *guesses,
                                 fell_error *err)
{
    guesses->count = 0;
    fell_sheet_desc desc = *known;
    for (size_t i = 0; (desc.layout = fell_layout_name(i)) && guesses->count < FELL_MAX_GUESSES;
         i++)
        if (strcmp(desc.layout, FELL_STRIP) != 0)
            FELL_TRY(try_layout(ctx, image, desc, guesses, err));

    guesses->is_certain = is_certain(guesses, known);
    if (guesses->count == 0 || guesses->items[0].fit >= FELL_POOR_FIT)
        return FELL_OK;

    /* A square without any pattern of masks is a plain texture. */
    for (size_t i = 0; i < guesses->count; i++) {
        const fell_sheet_guess guess = guesses->items[i];
        if (strcmp(guess.desc.layout, "single") == 0) {
            guesses->items[i] = guesses->items[0];
            guesses->items[0] = guess;
            guesses->is_certain = guess.desc.tile_size.x == guess.desc.tile_size.y;
        }
    }
    return FELL_OK;
}
