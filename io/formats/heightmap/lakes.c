/* Connected-component labeling by runs: each row's runs are joined with those that they touch
 * above. */
#include "formats/heightmap/lakes.h"

#include <string.h>

#define MIN_SQUARE_METERS 100000.0
/* Samples for each side of a sample on the rim. Less is a valley floor that rounding has leveled.
 */
#define MIN_THICKNESS 1.0
/* The higher rim for each sample on the edge. Real land is only level where it is water, even if a
 * box cuts most of the shore away. Drawn land often has a level background. */
#define MIN_SHORE_ON_EARTH 0.125
#define MIN_SHORE_ELSEWHERE 2.0

enum {
    MIN_RUN = 3,
    MIN_SAMPLES = 25,
    HIGHER_PER_LOWER = 8, /* Along the rim. Only the outflow lies lower than a lake. */
    MASK_TOLERANCE = 100, /* Steps. A mask takes in some of the banks, and rivers that come down. */
};

typedef struct lake_run {
    int32_t start, end;
    guint parent;
    uint16_t level; /* In the end, 0 if it is no lake. */
    /* These gather in the root. The last three count along the rim. */
    uint32_t samples, higher, lower, edge;
} lake_run;

typedef struct lake_finder {
    fell_lakes *lakes;
    fell_size size;
    uint16_t sea;
    bool has_mask; /* Then a row is 0 outside it, and its runs need not be level. */
} lake_finder;

static lake_run *run_at(const fell_lakes *lakes, guint index)
{
    return &g_array_index(lakes->runs, lake_run, index);
}

static lake_run *root_of(const fell_lakes *lakes, guint index)
{
    while (run_at(lakes, index)->parent != index)
        index = run_at(lakes, index)->parent = run_at(lakes, run_at(lakes, index)->parent)->parent;
    return run_at(lakes, index);
}

static void join(const fell_lakes *lakes, guint a, guint b)
{
    lake_run *first = root_of(lakes, a);
    lake_run *second = root_of(lakes, b);
    first->parent = second->parent = MIN(first->parent, second->parent);
}

/* `row` is NULL past the edge. */
static void count_rim(lake_run *run, const uint16_t *row, int32_t start, int32_t end)
{
    run->edge += row ? 0 : (uint32_t)(end - start);
    for (int32_t x = start; row && x < end; x++) {
        run->higher += row[x] > run->level;
        run->lower += row[x] < run->level;
    }
}

static void add_runs(const lake_finder *f, const uint16_t *above, const uint16_t *row)
{
    const int32_t width = f->size.width;
    for (int32_t start = 0, end = 1; start < width; start = end++) {
        uint16_t level = row[start];
        for (; end < width && (f->has_mask ? !row[end] == !level : row[end] == level); end++)
            level = MIN(level, row[end]);
        if (f->has_mask ? level == 0 : end - start < MIN_RUN || level <= f->sea)
            continue;

        lake_run run = {.start = start,
                        .end = end,
                        .parent = f->lakes->runs->len,
                        .level = level,
                        .samples = (uint32_t)(end - start)};
        count_rim(&run, above, start, end);
        count_rim(&run, start > 0 ? row : NULL, start - 1, start);
        count_rim(&run, end < width ? row : NULL, end, end + 1);
        g_array_append_val(f->lakes->runs, run);
    }
}

static void take_row(void *user, const uint16_t *above, const uint16_t *row, int32_t y)
{
    const lake_finder *f = user;
    fell_lakes *lakes = f->lakes;
    const guint first = lakes->row_starts[y];
    add_runs(f, above, row);
    const guint end = lakes->row_starts[y + 1] = lakes->runs->len;

    guint next = first;
    for (guint upper = y > 0 ? lakes->row_starts[y - 1] : 0; upper < first; upper++) {
        lake_run *run = run_at(lakes, upper);
        count_rim(run, row, run->start, run->end);
        while (next < end && run_at(lakes, next)->end <= run->start)
            next++;
        for (guint lower = next; lower < end && run_at(lakes, lower)->start < run->end; lower++)
            if (f->has_mask || run_at(lakes, lower)->level == run->level)
                join(lakes, upper, lower);
    }
    for (guint i = first; y == f->size.height - 1 && i < end; i++)
        count_rim(run_at(lakes, i), NULL, run_at(lakes, i)->start, run_at(lakes, i)->end);
}

static fell_status label(const fell_context *ctx, lake_finder *f, const fell_surface *rows,
                         fell_error *err)
{
    fell_lakes *lakes = f->lakes;
    lakes->runs = g_array_new(FALSE, FALSE, sizeof(lake_run));
    lakes->row_starts = g_new0(guint, (size_t)rows->height + 1);
    FELL_TRY(fell_surface_scan_rows(ctx, rows, "finding lakes", take_row, f, err));

    for (guint i = 0; i < lakes->runs->len; i++) {
        const lake_run *run = run_at(lakes, i);
        lake_run *root = root_of(lakes, i);
        if (root == run)
            continue;
        root->level = MIN(root->level, run->level);
        root->samples += run->samples;
        root->higher += run->higher;
        root->lower += run->lower;
        root->edge += run->edge;
    }
    return FELL_OK;
}

static fell_status read_regions(const fell_surface *surface, fell_rect area, uint16_t *values,
                                size_t stride, fell_error *err)
{
    (void)err;
    const fell_lakes *lakes = surface->source;
    for (int32_t y = area.y; y < area.y + area.height; y++, values += stride) {
        memset(values, 0, (size_t)area.width * sizeof *values);
        for (guint i = lakes->row_starts[y]; i < lakes->row_starts[y + 1]; i++) {
            const lake_run *run = run_at(lakes, i);
            for (int32_t x = MAX(run->start, area.x); x < MIN(run->end, area.x + area.width); x++)
                values[x - area.x] = run->level;
        }
    }
    return FELL_OK;
}

static void drop_banks(const void *user, uint16_t *levels, const uint16_t *heights, size_t count)
{
    const fell_lakes *lakes = user;
    for (size_t i = 0; i < count; i++)
        levels[i] = heights[i] > levels[i] + lakes->tolerance ? 0 : levels[i];
}

/* Once the roots have their levels, this keeps the runs of the lakes alone. */
static void finish(fell_lakes *lakes, const fell_surface *heights)
{
    for (guint i = 0; i < lakes->runs->len; i++)
        run_at(lakes, i)->level = root_of(lakes, i)->level;

    guint kept = 0;
    for (int32_t y = 0; y < heights->height; y++) {
        const guint first = lakes->row_starts[y];
        lakes->row_starts[y] = kept;
        for (guint i = first; i < lakes->row_starts[y + 1]; i++)
            if (run_at(lakes, i)->level)
                *run_at(lakes, kept++) = *run_at(lakes, i);
    }
    lakes->row_starts[heights->height] = kept;

    lakes->heights = *heights;
    lakes->regions = (fell_surface){.width = heights->width,
                                    .height = heights->height,
                                    .read = read_regions,
                                    .source = lakes,
                                    .is_stepped = true};
    lakes->storage = fell_surface_mixed(&lakes->regions, &lakes->heights, drop_banks, lakes);
    if (kept > 0)
        lakes->levels = lakes->tolerance ? &lakes->storage : &lakes->regions;
}

static bool is_lake(const lake_run *region, double area, bool is_on_earth)
{
    const double rim = (double)region->higher + region->lower + region->edge;
    return region->samples >= MAX(MIN_SAMPLES, MIN_SQUARE_METERS / area) &&
           region->samples >= MIN_THICKNESS * rim &&
           region->higher / HIGHER_PER_LOWER >= region->lower &&
           region->higher >=
               region->edge * (is_on_earth ? MIN_SHORE_ON_EARTH : MIN_SHORE_ELSEWHERE);
}

fell_status fell_lakes_find(const fell_context *ctx, const fell_surface *heights, fell_gauge gauge,
                            double area, bool is_on_earth, fell_lakes *lakes, fell_error *err)
{
    lake_finder f = {lakes, {heights->width, heights->height}, gauge.sea, false};
    FELL_TRY(label(ctx, &f, heights, err));
    for (guint i = 0; i < lakes->runs->len; i++)
        if (run_at(lakes, i)->parent == i && !is_lake(run_at(lakes, i), area, is_on_earth))
            run_at(lakes, i)->level = 0;
    finish(lakes, heights);
    return FELL_OK;
}

/* What the mask has at or below sea level goes just below it, so that the sea can reach it. */
static void mask_heights(const void *user, uint16_t *heights, const uint16_t *mask, size_t count)
{
    const fell_gauge *gauge = user;
    for (size_t i = 0; i < count; i++) {
        const uint16_t level =
            heights[i] > gauge->sea ? heights[i] : (uint16_t)MAX(gauge->sea - 1, 1);
        heights[i] = fell_is_in_mask(mask[i]) ? level : 0;
    }
}

fell_status fell_lakes_from_mask(const fell_context *ctx, const fell_surface *heights,
                                 fell_gauge gauge, const fell_surface *mask, fell_lakes *lakes,
                                 fell_error *err)
{
    const fell_surface masked = fell_surface_mixed(heights, mask, mask_heights, &gauge);
    lake_finder f = {lakes, {heights->width, heights->height}, gauge.sea, true};
    FELL_TRY(label(ctx, &f, &masked, err));
    lakes->tolerance = (uint16_t)MAX(MASK_TOLERANCE / gauge.step, 1);
    finish(lakes, heights);
    return FELL_OK;
}

void fell_lakes_release(fell_lakes *lakes)
{
    g_clear_pointer(&lakes->runs, g_array_unref);
    g_free(lakes->row_starts);
}
