/* A new map from a part of another, or from all of it at another size or scale. */
#include "formats/heightmap/export.h"
#include "formats/heightmap/import.h"

#include <fellmap/internal/landscaping.h>
#include <fellmap/internal/rect.h>

#include <math.h>

static bool is_imported_lake(uint16_t marks)
{
    return marks & FELL_LOCK_LAKE && marks & FELL_WATER_LAKE;
}

static void keep_imported_lakes(const void *user, uint16_t *water, const uint16_t *marks,
                                size_t count)
{
    (void)user;
    for (size_t i = 0; i < count; i++)
        water[i] = is_imported_lake(marks[i]) ? water[i] : 0;
}

static void raise_to_level(const void *user, uint16_t *heights, const uint16_t *levels,
                           size_t count)
{
    (void)user;
    for (size_t i = 0; i < count; i++)
        heights[i] = MAX(heights[i], levels[i]);
}

static fell_status copy_locations(const fell_view *view, const fell_affine *back, fell_edit *edit,
                                  fell_error *err)
{
    const fell_affine forth = fell_affine_inverse(back);
    const fell_rect tiles = fell_view_bounds(fell_edit_view(edit), FELL_PLANE_TERRAIN);
    size_t count;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++) {
        const fell_coordinates moved =
            fell_affine_apply(&forth, at->cell.x + 0.5, at->cell.y + 0.5);
        const fell_point cell = {(int32_t)floor(moved.x), (int32_t)floor(moved.y)};
        if (fell_rect_has_point(tiles, cell))
            FELL_TRY(fell_edit_set_location(edit, at->name, &cell, err));
    }
    return FELL_OK;
}

static fell_status copy_place(const fell_view *view, const fell_affine *back, double z_scale,
                              fell_edit *edit, fell_error *err)
{
    fell_georeference place;
    FELL_TRY(fell_view_georeference(view, &place, err));
    place.transform = fell_affine_then(back, &place.transform);
    place.z_scale *= z_scale;
    const fell_status status =
        place.system ? fell_edit_set_georeference(edit, &place, err) : FELL_OK;
    fell_view_release_record(view, &place.record);
    return status;
}

static fell_status choose_size(fell_rect vertices, const fell_import_options *options,
                               fell_size *size, fell_error *err)
{
    *size = (fell_size){options->width, options->height};
    if (size->width || size->height)
        return fell_import_check_size(*size, FELL_MIN_VERTEX_SIDE, err);

    *size = (fell_size){vertices.width, vertices.height};
    if (MIN(size->width, size->height) >= FELL_MIN_VERTEX_SIDE)
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_LIMIT,
                     "the region has %dx%d vertices, outside the limit of %d to %d a side",
                     size->width, size->height, FELL_MIN_VERTEX_SIDE, FELL_MAX_SIDE);
}

static fell_status copy_land(fell_shaping *shaping, const fell_view *view, fell_rect region,
                             fell_heightfield *field, fell_error *err)
{
    const fell_context *ctx = shaping->ctx;
    const fell_rect vertices = {region.x, region.y, region.width + 1, region.height + 1};
    fell_waters waters;
    FELL_TRY(fell_view_waters(ctx, view, vertices, &waters, err));
    if (waters.has_rivers)
        fell_heightmap_warn(
            ctx, NULL, FELL_HINT_CROP_INSTEAD,
            "this drops the map's springs, so its rivers and lakes stay as dry terrain");

    /* An imported lake gets its bed anew, so it goes over as the level surface that it was. */
    const fell_surface terrain = fell_surface_of(view, FELL_PLANE_TERRAIN, region);
    const fell_surface heights = fell_surface_of(view, FELL_PLANE_HEIGHT, vertices);
    const fell_surface water = fell_surface_of(view, FELL_PLANE_WATER, vertices);
    const fell_surface marks = fell_surface_of(view, FELL_PLANE_LOCKS, vertices);
    const fell_surface lakes = fell_surface_mixed(&water, &marks, keep_imported_lakes, NULL);
    const fell_surface top = fell_surface_mixed(&heights, &lakes, raise_to_level, NULL);
    FELL_TRY(fell_heightfield_resample(ctx, field, FELL_PLANE_TERRAIN, &terrain, err));
    FELL_TRY(fell_heightfield_resample(ctx, field, FELL_PLANE_HEIGHT,
                                       waters.has_lakes ? &top : &heights, err));

    shaping->lakes = waters.has_lakes ? &lakes : NULL;
    const fell_status status = fell_heightfield_shape(shaping, field, err);
    shaping->lakes = NULL;
    return status;
}

/* Fails with FELL_ERROR_REFUSED if the scale would break the slope rule. */
static fell_status crop_and_scale(const fell_context *ctx, const fell_view *view, fell_rect region,
                                  double z_scale, fell_map **map, fell_error *err)
{
    g_auto(fell_heightfield) field = {0};
    const fell_palette_entry fill = fell_view_palette_entry(view, 0);
    FELL_TRY(fell_heightfield_start(ctx, &field, region.width + 1, region.height + 1, &fill, err));
    FELL_TRY(fell_land_copy_region(ctx, field.edit, view, (fell_point){region.x, region.y}, err));
    FELL_TRY(fell_edit_commit_in(ctx, field.edit, err));
    FELL_TRY(fell_land_plan(ctx, field.map,
                            &(fell_order){.tool = FELL_TOOL_SCALE, .z_scale = z_scale}, &field.edit,
                            NULL, err));
    return fell_heightfield_finish(&field, map, err);
}

/* At its own size and with its own sea, a part keeps all that is on it. `map` stays NULL otherwise.
 */
static fell_status try_whole(const fell_context *ctx, const fell_view *view, fell_rect region,
                             fell_size size, const fell_import_options *options, fell_map **map,
                             fell_error *err)
{
    fell_sea sea;
    FELL_TRY(fell_view_sea(view, &sea, err));
    if (size.width != region.width + 1 || size.height != region.height + 1 ||
        (options->has_sea && sea != options->sea))
        return FELL_OK;

    const double z_scale = options->z_scale > 0 ? options->z_scale : 1;
    const fell_status status = crop_and_scale(ctx, view, region, z_scale, map, err);
    if (*map && options->report)
        *options->report = (fell_import_report){.source_width = size.width,
                                                .source_height = size.height,
                                                .width = size.width,
                                                .height = size.height,
                                                .z_scale = z_scale};
    return status == FELL_ERROR_REFUSED ? FELL_OK : status;
}

fell_status fell_view_resample(const fell_context *ctx, const fell_view *view, fell_rect region,
                               const fell_import_options *options, fell_map **map, fell_error *err)
{
    static const fell_import_options defaults = {0};
    options = options ? options : &defaults;
    *map = NULL;
    FELL_TRY(fell_view_need_heights(view, err));
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    FELL_TRY(fell_choose_tiles((fell_size){all.width, all.height}, &region, err));
    const fell_rect vertices = {region.x, region.y, region.width + 1, region.height + 1};
    fell_size size;
    FELL_TRY(choose_size(vertices, options, &size, err));
    fell_import_warn_of_size(ctx, NULL, size);
    FELL_TRY(try_whole(ctx, view, region, size, options, map, err));
    if (*map)
        return FELL_OK;
    fell_view_warn_of_drops(ctx, view, NULL, FELL_KEEPS_TERRAIN | FELL_KEEPS_LOCATIONS);

    g_auto(fell_heightfield) field = {0};
    const fell_palette_entry fill = fell_view_palette_entry(view, 0);
    FELL_TRY(fell_heightfield_start(ctx, &field, size.width, size.height, &fill, err));
    FELL_TRY(fell_edit_copy_tables(field.edit, view, FELL_RECORD_TERRAIN, FELL_RECORD_SHEETS, err));

    fell_import_report report = {.source_width = vertices.width, .source_height = vertices.height};
    const fell_import_plan plan = {
        .is_for_world = true, .finds_lakes = true, .repair = options->repair};
    fell_shaping shaping = {.ctx = ctx,
                            .options = options,
                            .plan = &plan,
                            .z_scale = MAX(options->z_scale, 0),
                            .sea = options->sea,
                            .report = &report};
    FELL_TRY(copy_land(&shaping, view, region, &field, err));

    fell_affine back =
        fell_resampling_transform((fell_size){vertices.width, vertices.height}, size);
    back.origin = (fell_coordinates){region.x, region.y};
    FELL_TRY(copy_locations(view, &back, field.edit, err));
    FELL_TRY(copy_place(view, &back, shaping.z_scale, field.edit, err));

    report.z_scale = shaping.z_scale;
    if (options->report)
        *options->report = report;
    return fell_heightfield_finish(&field, map, err);
}
