/*
 * Voids that border on the sea. Some data has no samples for the sea at all, and then the voids
 * that reach the edge are the sea. In other data the coast runs into a void. Then the land's share
 * is spanned like the heights are, and the coast goes on where it is one half.
 */
#include "formats/heightmap/field.h"

enum {
    LOW_STEPS = 100, /* Land up to this far above the sea may be a shore. */
    SHORE_SHARE = 5, /* One in so many samples around a missing sea is that low. */
    ALL_LAND = 1000,
};

typedef enum sample_kind {
    SAMPLE_VOID,
    SAMPLE_SEA,
    SAMPLE_LOW,
    SAMPLE_HIGH,
    SAMPLE_KINDS,
} sample_kind;

typedef struct coast_survey {
    int32_t width;
    uint16_t lowest_land, highest_shore;
    uint64_t rim[SAMPLE_KINDS]; /* How many of each kind lie beside a void. */
} coast_survey;

static void classify(const void *user, uint16_t *heights, const uint16_t *voids, size_t count)
{
    const coast_survey *s = user;
    for (size_t i = 0; i < count; i++) {
        const int kind =
            SAMPLE_SEA + (heights[i] >= s->lowest_land) + (heights[i] > s->highest_shore);
        heights[i] = (uint16_t)(voids[i] ? SAMPLE_VOID : kind);
    }
}

static void count_rim(void *user, const uint16_t *above, const uint16_t *row, int32_t y)
{
    (void)y;
    coast_survey *s = user;
    for (int32_t x = 0; x < s->width; x++) {
        if (x > 0 && (row[x] == SAMPLE_VOID) != (row[x - 1] == SAMPLE_VOID))
            s->rim[MAX(row[x], row[x - 1])]++;
        if (above && (row[x] == SAMPLE_VOID) != (above[x] == SAMPLE_VOID))
            s->rim[MAX(row[x], above[x])]++;
    }
}

static void clear_sunk(const void *user, uint16_t *voids, const uint16_t *heights, size_t count)
{
    const fell_gauge *gauge = user;
    for (size_t i = 0; i < count; i++)
        voids[i] = voids[i] && heights[i] >= gauge->sea;
}

static fell_status flood_voids(const fell_context *ctx, fell_heightfield *field, fell_error *err)
{
    const fell_surface heights = fell_heightfield_surface(field, FELL_PLANE_HEIGHT);
    const fell_surface voids = fell_heightfield_surface(field, FELL_PLANE_VOIDS);
    const fell_surface inland = fell_surface_mixed(&voids, &heights, clear_sunk, &field->gauge);
    FELL_TRY(fell_heightfield_sink_sea(ctx, field, err));
    FELL_TRY(fell_heightfield_pour(ctx, field, FELL_PLANE_VOIDS, &inland, NULL, err));
    return fell_heightfield_fill_voids(ctx, field, err);
}

static void share_land(const void *user, uint16_t *heights, const uint16_t *others, size_t count)
{
    (void)others;
    const coast_survey *s = user;
    for (size_t i = 0; i < count; i++)
        heights[i] = heights[i] >= s->lowest_land ? ALL_LAND : 0;
}

/* Known samples are all land or all sea, and stay as they are. Known sea may lie at sea level. */
static void slope_to_coast(const void *user, uint16_t *heights, const uint16_t *shares,
                           size_t count)
{
    const int32_t sea = ((const fell_gauge *)user)->sea;
    for (size_t i = 0; i < count; i++) {
        const int32_t inland = 2 * shares[i] - ALL_LAND;
        if (inland > 0)
            heights[i] = (uint16_t)(sea + MAX((heights[i] - sea) * inland / ALL_LAND, 0));
        else if (heights[i] != sea)
            heights[i] = (uint16_t)MIN(heights[i], sea - 1);
    }
}

static fell_status continue_coast(const fell_context *ctx, fell_heightfield *field,
                                  const coast_survey *survey, fell_error *err)
{
    const fell_surface heights = fell_heightfield_surface(field, FELL_PLANE_HEIGHT);
    const fell_surface voids = fell_heightfield_surface(field, FELL_PLANE_VOIDS);
    const fell_surface known = fell_surface_mixed(&heights, NULL, share_land, survey);
    g_auto(fell_heightfield) land = {0};
    FELL_TRY(fell_heightfield_start(ctx, &land, field->width, field->height, NULL, err));
    FELL_TRY(fell_heightfield_pour(ctx, &land, FELL_PLANE_HEIGHT, &known, NULL, err));
    FELL_TRY(fell_heightfield_pour(ctx, &land, FELL_PLANE_VOIDS, &voids, NULL, err));
    FELL_TRY(fell_heightfield_fill_voids(ctx, &land, err));
    FELL_TRY(fell_heightfield_fill_voids(ctx, field, err));

    const fell_surface shares = fell_heightfield_surface(&land, FELL_PLANE_HEIGHT);
    const fell_surface joined =
        fell_surface_mixed(&heights, &shares, slope_to_coast, &field->gauge);
    return fell_heightfield_pour(ctx, field, FELL_PLANE_HEIGHT, &joined, NULL, err);
}

fell_status fell_heightfield_fill_coast(const fell_context *ctx, fell_heightfield *field,
                                        bool is_elevation, fell_error *err)
{
    const fell_gauge gauge = field->gauge;
    coast_survey s = {.width = field->width,
                      .lowest_land = (uint16_t)MIN(gauge.sea + is_elevation, UINT16_MAX),
                      .highest_shore =
                          (uint16_t)MIN(gauge.sea + LOW_STEPS / gauge.step, UINT16_MAX)};
    const fell_surface heights = fell_heightfield_surface(field, FELL_PLANE_HEIGHT);
    const fell_surface voids = fell_heightfield_surface(field, FELL_PLANE_VOIDS);
    const fell_surface kinds = fell_surface_mixed(&heights, &voids, classify, &s);
    FELL_TRY(fell_surface_scan_rows(ctx, &kinds, "measuring", count_rim, &s, err));

    const uint64_t rim = s.rim[SAMPLE_SEA] + s.rim[SAMPLE_LOW] + s.rim[SAMPLE_HIGH];
    if (is_elevation && s.rim[SAMPLE_LOW] > s.rim[SAMPLE_SEA] &&
        SHORE_SHARE * s.rim[SAMPLE_LOW] >= rim)
        return flood_voids(ctx, field, err);
    return s.rim[SAMPLE_SEA] > 0 ? continue_coast(ctx, field, &s, err)
                                 : fell_heightfield_fill_voids(ctx, field, err);
}
