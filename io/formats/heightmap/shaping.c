/* From heights of the right size to a map's land. Every import and every resampling ends here. */
#include "formats/heightmap/import.h"

#include <fellmap/internal/water.h>

#include <inttypes.h>

enum {
    HIGH_METERS = 1024
};

fell_status fell_heightfield_resample(const fell_context *ctx, fell_heightfield *field,
                                      fell_plane plane, const fell_surface *from, fell_error *err)
{
    const int32_t fewer = plane == FELL_PLANE_TERRAIN;
    const fell_surface resampled =
        fell_surface_resampled(from, field->width - fewer, field->height - fewer);
    const fell_surface whole =
        fell_surface_window(&resampled, fell_view_bounds(fell_edit_view(field->edit), plane));
    return fell_heightfield_pour(ctx, field, plane, &whole, NULL, err);
}

static fell_surface whole_plane(const fell_heightfield *field, fell_plane plane)
{
    const fell_view *view = fell_edit_view(field->edit);
    return fell_surface_of(view, plane, fell_view_bounds(view, plane));
}

/* A lake's outline comes from its mask, which resamples smoothly, and its level from the nearest
 * sample. */
static fell_status read_lake_levels(const fell_surface *surface, fell_rect area, uint16_t *values,
                                    size_t stride, fell_error *err)
{
    const fell_surface *levels = surface->source;
    const fell_surface nearest = fell_surface_resampled(levels, surface->width, surface->height);
    FELL_TRY(nearest.read(&nearest, area, values, stride, err));
    fell_extremes found = {0};
    for (size_t y = 0; y < (size_t)area.height; y++)
        fell_extremes_add(&found, values + y * stride, (size_t)area.width);
    if (found.highest == 0)
        return FELL_OK;

    const fell_surface mask = fell_surface_mask(levels);
    const fell_surface outline = fell_surface_resampled(&mask, surface->width, surface->height);
    g_autofree uint16_t *inside = NULL;
    FELL_TRY(fell_surface_fetch(&outline, area, &inside, err));
    for (size_t y = 0, i = 0; y < (size_t)area.height; y++, values += stride)
        for (int32_t x = 0; x < area.width; x++)
            values[x] = fell_is_in_mask(inside[i++]) ? values[x] : 0;
    return FELL_OK;
}

static void lower_to_level(const void *user, uint16_t *heights, const uint16_t *levels,
                           size_t count)
{
    (void)user;
    for (size_t i = 0; i < count; i++)
        heights[i] = levels[i] ? MIN(heights[i], levels[i]) : heights[i];
}

static void lock_as_lake(const void *user, uint16_t *levels, const uint16_t *others, size_t count)
{
    (void)others;
    const uint16_t lock = *(const bool *)user ? FELL_LOCK_LAKE : 0;
    for (size_t i = 0; i < count; i++)
        levels[i] = levels[i] ? lock : 0;
}

/* The plane of locks holds the levels meanwhile. */
static fell_status level_lakes(const fell_shaping *s, fell_heightfield *field, fell_error *err)
{
    const fell_surface resampled = {.width = field->width,
                                    .height = field->height,
                                    .read = read_lake_levels,
                                    .source = s->lakes};
    FELL_TRY(fell_heightfield_resample(s->ctx, field, FELL_PLANE_LOCKS, &resampled, err));

    const fell_surface heights = whole_plane(field, FELL_PLANE_HEIGHT);
    const fell_surface levels = whole_plane(field, FELL_PLANE_LOCKS);
    const fell_surface leveled = fell_surface_mixed(&heights, &levels, lower_to_level, NULL);
    const fell_surface locks =
        fell_surface_mixed(&levels, NULL, lock_as_lake, &s->plan->finds_lakes);
    FELL_TRY(fell_heightfield_pour(s->ctx, field, FELL_PLANE_HEIGHT, &leveled, NULL, err));
    return fell_heightfield_pour(s->ctx, field, FELL_PLANE_LOCKS, &locks, NULL, err);
}

static fell_status choose_scale(fell_shaping *s, const fell_heightfield *field, fell_error *err)
{
    s->rule.binds_slopes = s->rule.binds_diagonals = fell_plan_is_playable(s->plan);
    s->rule.highest = UINT16_MAX - FELL_SEA_LEVEL;
    s->z_scale = 1;
    if (!s->rule.binds_slopes && fell_gauge_is_worlds(field->gauge))
        return FELL_OK;

    const fell_surface heights = fell_heightfield_surface(field, FELL_PLANE_HEIGHT);
    return fell_surface_fit(s->ctx, &heights, field->gauge, &s->rule, &s->z_scale, err);
}

static fell_status scale(const fell_shaping *s, fell_heightfield *field, fell_error *err)
{
    if (s->z_scale == 1 && fell_gauge_is_worlds(field->gauge))
        return FELL_OK;

    g_autofree uint16_t *table = fell_gauge_table(field->gauge, s->z_scale);
    const fell_surface heights = whole_plane(field, FELL_PLANE_HEIGHT);
    const fell_surface scaled = fell_surface_mapped(&heights, table);
    field->gauge = FELL_WORLD_GAUGE;
    return fell_heightfield_pour(s->ctx, field, FELL_PLANE_HEIGHT, &scaled, NULL, err);
}

static fell_status repair(const fell_shaping *s, fell_heightfield *field, fell_error *err)
{
    fell_repairs *repairs = &s->report->repairs;
    FELL_TRY(fell_land_repair(s->ctx, field->edit, s->plan->repair, repairs, err));
    if (repairs->moved == 0)
        return FELL_OK;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "repairing slopes moved %" PRIu64 " of %" PRIu64 " vertices, by up to %.1f m",
                   repairs->moved, (uint64_t)field->width * (uint64_t)field->height,
                   repairs->farthest / FELL_STEPS_PER_METER);
    fell_error_set_code(&warning, FELL_CODE_SLOPES_REPAIRED);
    fell_error_set_file(&warning, s->name);
    fell_context_warn(s->ctx, &warning);
    return FELL_OK;
}

static fell_status warn_of_height(const fell_shaping *s, const fell_heightfield *field,
                                  fell_error *err)
{
    if (s->options->no_height_warning || !s->plan->is_for_world)
        return FELL_OK;

    const fell_surface heights = fell_heightfield_surface(field, FELL_PLANE_HEIGHT);
    fell_extremes found;
    FELL_TRY(fell_surface_extremes(s->ctx, &heights, &found, err));
    if (found.highest > HIGH_METERS * FELL_STEPS_PER_METER)
        fell_heightmap_warn(s->ctx, s->name, FELL_HINT_FLATTEN,
                            "the land rises to %.1f m, which is above %d m",
                            found.highest / FELL_STEPS_PER_METER, HIGH_METERS);
    return FELL_OK;
}

fell_status fell_heightfield_shape(fell_shaping *shaping, fell_heightfield *field, fell_error *err)
{
    fell_shaping *s = shaping;
    s->report->width = field->width;
    s->report->height = field->height;
    if (s->lakes)
        FELL_TRY(level_lakes(s, field, err));
    if (s->plan->keeps_gauge) {
        s->z_scale = 1;
        return FELL_OK;
    }

    if (s->z_scale == 0) {
        FELL_TRY(choose_scale(s, field, err));
        if (s->z_scale != 1 && !s->plan->is_for_game)
            fell_warn_of_scale(s->ctx, s->name, s->z_scale);
    }
    FELL_TRY(scale(s, field, err));
    FELL_TRY(repair(s, field, err));
    FELL_TRY(warn_of_height(s, field, err));

    FELL_TRY(fell_land_flood(s->ctx, field->edit, s->sea, err));
    if (s->digs_sea_floor)
        FELL_TRY(fell_land_dig_sea_floor(s->ctx, field->edit, err));
    if (s->lakes && s->plan->finds_lakes)
        FELL_TRY(fell_land_dig_lakes(s->ctx, field->edit, &s->report->lakes, err));
    return FELL_OK;
}

fell_status fell_heightfield_finish(fell_heightfield *field, fell_map **map, fell_error *err)
{
    FELL_TRY(fell_edit_commit(field->edit, err));
    FELL_TRY(fell_map_clear_history(field->map, err));
    *map = g_steal_pointer(&field->map);
    return FELL_OK;
}
