/* Heights as the levels of OpenTTD and Simutrans. One level stands for FELL_MAX_STEP. */
#include "formats/heightmap/export.h"

#include <inttypes.h>
#include <math.h>

#define LEVEL_METERS (FELL_MAX_STEP / FELL_STEPS_PER_METER)
/* Simutrans gives a gray the level -11 + 44 gray / 255, and its water is at -2. */
#define SIMUTRANS_GRAYS_PER_LEVEL (255.0 / 44)

enum {
    WHITE = UINT8_MAX,
    SIMUTRANS_SHORE = 58,
    MAX_TERRACES = 128, /* An image with no more grays than this has one for each level. */
};

static void mark_land(const void *user, uint16_t *water, const uint16_t *marks, size_t count)
{
    (void)user;
    for (size_t i = 0; i < count; i++)
        water[i] = water[i] && !(marks[i] & (FELL_WATER_RIVER | FELL_WATER_LAKE)) ? 0 : UINT16_MAX;
}

const fell_surface *fell_export_land_mask(fell_export *export)
{
    fell_surface mask =
        fell_surface_mixed(fell_export_part(export, FELL_PLANE_WATER),
                           fell_export_part(export, FELL_PLANE_LOCKS), mark_land, NULL);
    mask.is_stepped = false;
    return fell_surface_keep(&export->pool, mask);
}

static void take_top(const void *user, uint16_t *heights, const uint16_t *water, size_t count)
{
    (void)user;
    for (size_t i = 0; i < count; i++)
        heights[i] = MAX(MAX(heights[i], water[i]), FELL_SEA_LEVEL);
}

static void sink_sea(const void *user, uint16_t *heights, const uint16_t *land, size_t count)
{
    (void)user;
    for (size_t i = 0; i < count; i++)
        heights[i] = fell_is_in_mask(land[i]) ? heights[i] : FELL_SHALLOWS;
}

const fell_surface *fell_export_ground(fell_export *export)
{
    const fell_surface *top = fell_surface_keep(
        &export->pool,
        fell_surface_mixed(fell_export_part(export, FELL_PLANE_HEIGHT),
                           fell_export_part(export, FELL_PLANE_WATER), take_top, NULL));
    const fell_surface *land = fell_export_framed(export, fell_export_land_mask(export));
    return fell_surface_keep(
        &export->pool, fell_surface_mixed(fell_export_framed(export, top), land, sink_sea, NULL));
}

fell_status fell_export_scale(const fell_export *export, const fell_surface *ground, double levels,
                              double *z_scale, fell_error *err)
{
    const fell_slope_rule rule = {.binds_slopes = true, .highest = levels * FELL_MAX_STEP};
    *z_scale = export->options->z_scale;
    if (!(*z_scale > 0))
        return fell_surface_fit(export->ctx, ground, FELL_WORLD_GAUGE, &rule, z_scale, err);

    fell_extremes found;
    FELL_TRY(fell_surface_extremes(export->ctx, ground, &found, err));
    const double top = (found.highest - FELL_SEA_LEVEL) * *z_scale / FELL_MAX_STEP;
    if (top > levels + 1 && !fell_range_is_set(export->options->range))
        fell_heightmap_warn(
            export->ctx, fell_writing_name(export->writing), FELL_HINT_NONE,
            "at this scale the land rises by %.0f levels, and the game has room for %.0f", top,
            levels);
    return FELL_OK;
}

void fell_export_tell_scale(const fell_export *export, double z_scale)
{
    z_scale *= export->passage.z_scale;
    if (!(export->options->z_scale > 0) && z_scale != 1)
        fell_warn_of_scale(export->ctx, fell_writing_name(export->writing), z_scale);
}

/* Two sweeps, as in a distance transform. */
void fell_levels_relax(uint8_t *levels, fell_size size)
{
    const ptrdiff_t width = size.width;
    for (ptrdiff_t step = 1; step >= -1; step -= 2) {
        uint8_t *at = step > 0 ? levels : levels + width * size.height - 1;
        for (int32_t row = 0; row < size.height; row++) {
            for (ptrdiff_t column = 0; column < width; column++) {
                uint8_t *level = at + step * (row * width + column);
                if (column > 0)
                    *level = (uint8_t)MIN(*level, level[-step] + 1);
                if (row > 0)
                    *level = (uint8_t)MIN(*level, level[-step * width] + 1);
            }
        }
    }
}

void fell_export_relax(const fell_export *export, uint8_t *levels)
{
    const size_t count = (size_t) export->setup.size.width * (size_t) export->setup.size.height;
    g_autofree uint8_t *before = g_memdup2(levels, count);
    fell_levels_relax(levels, export->setup.size);

    uint64_t cut = 0;
    int deepest = 0;
    for (size_t i = 0; i < count; i++) {
        cut += levels[i] < before[i];
        deepest = MAX(deepest, before[i] - levels[i]);
    }
    if (cut > count / 50)
        fell_heightmap_warn(export->ctx, fell_writing_name(export->writing), FELL_HINT_NONE,
                            "OpenTTD's slopes lower %" PRIu64
                            " of %zu vertices, by up to %d levels",
                            cut, count, deepest);
}

static uint16_t *gray_table(const fell_grays *grays)
{
    uint16_t *table = g_new(uint16_t, UINT16_MAX + 1);
    for (uint32_t height = 0; height <= UINT16_MAX; height++)
        table[height] = fell_gray_of(grays, height, WHITE);
    return table;
}

static int openttd_level(int gray, int peak)
{
    return gray == 0 ? 0 : 1 + (gray - 1) * peak / WHITE;
}

/* For each gray, the brightest that lies beside it, or -1 if the image lacks it. */
static void find_neighbors(const uint16_t *heights, fell_size size, const uint16_t *table,
                           int brightest[WHITE + 1])
{
    for (int gray = 0; gray <= WHITE; gray++)
        brightest[gray] = -1;
    for (int32_t y = 0; y < size.height; y++) {
        for (int32_t x = 0; x < size.width; x++, heights++) {
            const int across = MAX(heights[-(x > 0)], heights[x + 1 < size.width]);
            const int down = MAX(heights[y > 0 ? -size.width : 0],
                                 heights[y + 1 < size.height ? size.width : 0]);
            brightest[table[*heights]] = MAX(brightest[table[*heights]], table[MAX(across, down)]);
        }
    }
}

static bool is_legal(const int brightest[WHITE + 1], int peak)
{
    for (int gray = 0; gray <= WHITE; gray++)
        if (brightest[gray] >= 0 &&
            openttd_level(brightest[gray], peak) > openttd_level(gray, peak) + 1)
            return false;
    return true;
}

/* The highest peak near the likely one at which the game leaves these grays alone, or 0. */
static int find_legal_peak(const uint16_t *heights, fell_size size, const fell_grays *grays,
                           double z_scale)
{
    g_autofree uint16_t *table = gray_table(grays);
    int brightest[WHITE + 1];
    find_neighbors(heights, size, table, brightest);

    int count = 0;
    int top = 1;
    for (int gray = 1; gray <= WHITE; gray++) {
        count += brightest[gray] >= 0;
        top = brightest[gray] >= 0 ? gray : top;
    }

    const double levels = (grays->range.high - grays->range.low) / LEVEL_METERS;
    const double likely = count <= MAX_TERRACES ? (double)count * WHITE / top : levels;
    for (int peak = (int)CLAMP(round(likely), 1, WHITE);
         peak >= 1 && peak >= MIN(likely, levels * z_scale) / 2; peak--)
        if (is_legal(brightest, peak))
            return peak;
    return 0;
}

/* Land that came from a game's heightmap gets its own grays back, as long as the game takes them.
 */
static fell_status recall_grays(fell_export *export, uint16_t top, double z_scale, fell_error *err)
{
    const fell_view *view = export->writing->view;
    fell_bytes record;
    FELL_TRY(fell_view_record(view, FELL_RECORD_GRAYS, &record, err));
    g_autofree char *note = g_strndup(record.size ? (const char *)record.data : "", record.size);
    fell_view_release_record(view, &record);

    fell_grays grays = {0};
    fell_grays_parse(note, &grays);
    if (!grays.has_sea || top > grays.range.high * FELL_STEPS_PER_METER + 1 ||
        export->options->z_scale > 0 || export->land.width != export->vertices.width ||
        export->land.height != export->vertices.height)
        return FELL_OK;

    export->grays = grays;
    export->setup.peak = find_legal_peak(export->values, export->setup.size, &grays, z_scale);
    return FELL_OK;
}

/* White is where the game has its highest level end, so that each level is as high as the others.
 */
static void choose_grays(fell_export *export, uint16_t top, double z_scale)
{
    const fell_height_range asked = export->options->range;
    const double span = fell_range_is_set(asked) ? fabs(asked.high - asked.low)
                                                 : top / FELL_STEPS_PER_METER - FELL_SEA_METERS;
    const double peak = 1 + floor(MAX(span, 0) * z_scale / LEVEL_METERS);
    const double white = FELL_SEA_METERS + peak * LEVEL_METERS / z_scale * (WHITE - 1) / WHITE;
    export->grays = (fell_grays){
        fell_range_is_set(asked) ? asked : (fell_height_range){FELL_SEA_METERS, white}, true};
    export->setup.peak = (int)MIN(peak, WHITE);
}

/* The game would cut the same, but only after the user has chosen the peak. */
static void cut_cliffs(const fell_export *export)
{
    const int peak = export->setup.peak;
    const size_t count = (size_t) export->setup.size.width * (size_t) export->setup.size.height;
    uint8_t level_of[WHITE + 1];
    uint8_t gray_of[WHITE + 1] = {0}; /* The brightest of each level. */
    for (int gray = 0; gray <= WHITE; gray++)
        gray_of[level_of[gray] = (uint8_t)openttd_level(gray, peak)] = (uint8_t)gray;

    uint16_t *grays = export->values;
    g_autofree uint8_t *levels = g_new0(uint8_t, count);
    for (size_t i = 0; i < count; i++)
        levels[i] = level_of[grays[i]];
    fell_export_relax(export, levels);
    for (size_t i = 0; i < count; i++)
        grays[i] = MIN(grays[i], gray_of[levels[i]]);
}

fell_status fell_export_openttd_grays(fell_export *export, fell_error *err)
{
    const fell_size size = export->setup.size;
    const size_t count = (size_t)size.width * (size_t)size.height;
    FELL_TRY(fell_surface_gather(export->ctx, fell_export_ground(export), &export->values, err));
    export->samples = fell_surface_in_memory(export->values, size, 0);

    double z_scale;
    fell_extremes found = {0};
    FELL_TRY(fell_export_scale(export, &export->samples, WHITE - 1, &z_scale, err));
    fell_extremes_add(&found, export->values, count);
    if (!fell_range_is_set(export->options->range))
        FELL_TRY(recall_grays(export, found.highest, z_scale, err));
    if (export->setup.peak == 0) {
        choose_grays(export, found.highest, z_scale);
        fell_export_tell_scale(export, z_scale);
    }

    g_autofree uint16_t *table = gray_table(&export->grays);
    for (size_t i = 0; i < count; i++)
        export->values[i] = table[export->values[i]];
    cut_cliffs(export);
    return FELL_OK;
}

fell_status fell_export_simutrans_grays(fell_export *export, fell_error *err)
{
    const fell_surface *ground = fell_export_ground(export);
    double z_scale;
    FELL_TRY(fell_export_scale(
        export, ground, (WHITE - SIMUTRANS_SHORE) / SIMUTRANS_GRAYS_PER_LEVEL, &z_scale, err));

    const double gray = LEVEL_METERS / SIMUTRANS_GRAYS_PER_LEVEL / z_scale; /* In meters. */
    export->grays = (fell_grays){export->options->range, true};
    if (!fell_range_is_set(export->grays.range)) {
        export->grays.range =
            (fell_height_range){FELL_SEA_METERS - (SIMUTRANS_SHORE - 1) * gray,
                                FELL_SEA_METERS + (WHITE - SIMUTRANS_SHORE) * gray};
        fell_export_tell_scale(export, z_scale);
    }

    export->values = gray_table(&export->grays);
    export->samples = fell_surface_mapped(ground, export->values);
    return FELL_OK;
}
