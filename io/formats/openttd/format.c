/* An OpenTTD scenario, which carries what a heightmap cannot: rivers, lakes, trees and towns. */
#include "formats/openttd/scenario.h"

#include <math.h>

enum {
    MAX_LEVEL = 240 /* The game lets players build a little higher than the land. */
};

static void release_map(fell_ottd_map *map)
{
    void *const arrays[] = {map->heights, map->levels, map->ties,
                            map->tiles,   map->zones,  map->owners};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
    g_clear_pointer(&map->towns, g_array_unref);
    g_clear_pointer(&map->signs, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_ottd_map, release_map)

static void start_map(fell_export *export, fell_ottd_map *map)
{
    const fell_size size = export->setup.size;
    const size_t count = (size_t)size.width * (size_t)size.height;
    *map = (fell_ottd_map){.export = export,
                           .size = size,
                           .count = count,
                           .levels = g_new0(uint8_t, count),
                           .ties = g_new0(uint8_t, count),
                           .tiles = g_new0(uint8_t, count),
                           .zones = g_new0(uint8_t, count),
                           .owners = g_new0(uint16_t, count),
                           .towns = g_array_new(FALSE, FALSE, sizeof(fell_ottd_place)),
                           .signs = g_array_new(FALSE, FALSE, sizeof(fell_ottd_place))};
}

static fell_status make_levels(fell_ottd_map *map, fell_error *err)
{
    fell_export *export = map->export;
    FELL_TRY(fell_surface_gather(export->ctx, fell_export_ground(export), &map->heights, err));

    const fell_surface heights = fell_surface_in_memory(map->heights, map->size, 0);
    double z_scale;
    FELL_TRY(fell_export_scale(export, &heights, MAX_LEVEL - 1, &z_scale, err));
    fell_export_tell_scale(export, z_scale);
    for (size_t i = 0; i < map->count; i++) {
        const double level =
            1 + floor((map->heights[i] - FELL_SEA_LEVEL) * z_scale / FELL_MAX_STEP);
        map->levels[i] = (uint8_t)CLAMP(level, 0, UINT8_MAX);
    }
    fell_export_relax(export, map->levels);
    return FELL_OK;
}

/* A stored world is taken as it is. Land that was never one gets rivers, unless it has some. */
static fell_status lay_waters(fell_ottd_map *map, fell_error *err)
{
    const fell_export *export = map->export;
    const fell_writing *writing = export->writing;
    const bool is_stored = fell_format_has(writing->origin->format, FELL_HOLDS_HISTORY);
    fell_waters waters;
    FELL_TRY(fell_view_waters(export->ctx, writing->view, export->vertices, &waters, err));
    if (is_stored && !waters.has_rivers)
        fell_heightmap_warn(export->ctx, fell_writing_name(writing), FELL_HINT_MAKE_RIVERS,
                            "the world has no rivers");
    return fell_ottd_lay_waters(map, !is_stored && !waters.has_rivers, err);
}

static fell_status write_scenario(const fell_writing *writing, fell_error *err)
{
    const fell_export_options *options = &writing->options->heights;
    if (options->plane > FELL_EXPORT_HEIGHT || fell_range_is_set(options->range) ||
        (unsigned)options->climate > FELL_CLIMATE_TOYLAND)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a scenario takes one of the four climates, and no plane or range");

    g_auto(fell_export) export = {0};
    g_auto(fell_ottd_map) map = {0};
    FELL_TRY(fell_export_start(writing, &export, err));
    fell_view_warn_of_drops(export.ctx, writing->view, fell_writing_name(writing),
                            FELL_KEEPS_TERRAIN | FELL_KEEPS_LOCATIONS);
    if (!writing->output)
        return FELL_OK;

    start_map(&export, &map);
    FELL_TRY(make_levels(&map, err));
    FELL_TRY(lay_waters(&map, err));
    FELL_TRY(fell_ottd_site_towns(&map, err));
    fell_ottd_settle(&map);
    fell_ottd_build_towns(&map);
    FELL_TRY(fell_ottd_cover(&map, err));
    return fell_ottd_save(&map, writing->output, err);
}

static fell_status guard_scenario(const fell_writing *writing, bool *is_settled, fell_error *err)
{
    const bool is_free = *is_settled || fell_ottd_is_ours(writing->path);
    *is_settled = true;
    return is_free
               ? FELL_OK
               : fell_refuse_to_replace(
                     writing->path, err,
                     "it is not replaced, since it holds more than fellmap has written into it");
}

const fell_format fell_format_openttd_scenario = {
    .name = "openttd-scenario",
    .title = "OpenTTD scenario",
    .suffixes = {".scn"},
    .capabilities = FELL_HOLDS_HEIGHTS,
    .has_common_suffix = true,
    .write = write_scenario,
    .losses = write_scenario,
    .guard = guard_scenario,
};
