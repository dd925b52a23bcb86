/* From a file to a map: decode, fill the voids, sink the sea, resample, repair. */
#include "formats/heightmap/export.h"
#include "formats/heightmap/heightmap.h"
#include "formats/heightmap/raster.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_ENLARGEMENT = 8,
    LARGE_SIDE = 8192,
    HIGH_METERS = 1024,
};

typedef struct importer {
    const fell_context *ctx;
    const char *name; /* May be NULL. */
    const fell_import_options *options;
    fell_import_report report;
    uint16_t highest; /* No height is above it. */
    double scale;     /* Of the map to the land that it shows, or 0 if that is not known. */
} importer;

static void warn_of_ignored_size(const fell_raster *raster)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "the size of a raw file is ignored, since this file states its own");
    fell_error_set_code(&warning, FELL_CODE_RAW_SIZE_IGNORED);
    fell_error_set_file(&warning, raster->name);
    fell_error_advise(&warning, FELL_HINT_RESAMPLE_INSTEAD,
                      "resampling gives the map another size");
    fell_context_warn(raster->ctx, &warning);
}

fell_status fell_raster_start(fell_raster *raster, const fell_target *target, fell_error *err)
{
    FELL_TRY(fell_raster_open(raster, err));
    raster->starts_south = target->starts_south;
    raster->grays.has_sea = target->shore_gray > 0;
    if (target->container == FELL_CONTAINER_RAW)
        return fell_raster_start_raw(raster, err);
    if (raster->options->raw_width || raster->options->raw_height)
        warn_of_ignored_size(raster);
    if (target->container == FELL_CONTAINER_HGT)
        return fell_raster_start_hgt(raster, err);
    if (target->container == FELL_CONTAINER_TIFF)
        return fell_raster_start_tiff(raster, err);
    const int first = ungetc(getc(raster->stream), raster->stream);
    return (first == 'P' ? fell_raster_start_pnm : fell_raster_start_png)(raster, err);
}

static bool fits_a_map(double width, double height)
{
    return MIN(width, height) >= FELL_MIN_VERTEX_SIDE && MAX(width, height) <= FELL_MAX_SIDE;
}

static fell_status refuse_size(double width, double height, const char *when, fell_error *err)
{
    return FELL_FAIL(err, FELL_ERROR_LIMIT,
                     "%s%.0fx%.0f vertices, outside the limit of %d to %d a side", when, width,
                     height, FELL_MIN_VERTEX_SIDE, FELL_MAX_SIDE);
}

static fell_status refuse_asked_size(fell_size size, fell_error *err)
{
    refuse_size(size.width, size.height, "the size to resample to has ", err);
    fell_error_set_code(err, FELL_CODE_RESAMPLE_LIMIT);
    fell_error_add_value(err, "asked", "%dx%d", size.width, size.height);
    fell_error_add_value(err, "limit", "%d to %d", FELL_MIN_VERTEX_SIDE, FELL_MAX_SIDE);
    return FELL_ERROR_LIMIT;
}

static void refuse_enlargement(const fell_raster *raster, double width, double height,
                               fell_error *err)
{
    fell_error_set(err, FELL_ERROR_LIMIT,
                   "its samples are %.0f by %.0f m apart, so true scale is %.0fx%.0f vertices; "
                   "enlarging more than %d times needs a size to resample to",
                   raster->east_spacing, raster->south_spacing, width, height, MAX_ENLARGEMENT);
    fell_error_set_code(err, FELL_CODE_ENLARGE_LIMIT);
    fell_error_add_value(err, "spacing", "%.0f by %.0f", raster->east_spacing,
                         raster->south_spacing);
    fell_error_add_value(err, "true_size", "%.0fx%.0f", width, height);
    fell_error_add_value(err, "limit", "%d", MAX_ENLARGEMENT);
}

/* Suggests about `factor` times a size that counts tiles. */
static void suggest_size(double across, double down, double factor, bool is_to_scale,
                         fell_error *err)
{
    factor = MIN(factor, (LARGE_SIDE - 1) / MAX(across, down));
    factor = MAX(factor, (FELL_MIN_VERTEX_SIDE - 1) / MAX(MIN(across, down), 1));
    const double width = CLAMP(round(across * factor) + 1, FELL_MIN_VERTEX_SIDE, FELL_MAX_SIDE);
    const double height = CLAMP(round(down * factor) + 1, FELL_MIN_VERTEX_SIDE, FELL_MAX_SIDE);

    fell_error_add_value(err, "size", "%.0fx%.0f", width, height);
    if (is_to_scale) {
        fell_error_advise(err, FELL_HINT_RESAMPLE_AND_SCALE,
                          "%.0fx%.0f keeps its shape, and a height scale of %.2g its slopes", width,
                          height, factor);
        fell_error_add_value(err, "z_scale", "%.2g", factor);
    } else {
        fell_error_advise(err, FELL_HINT_RESAMPLE, "%.0fx%.0f keeps its shape", width, height);
    }
}

static fell_status choose_size(const fell_raster *raster, fell_size *size, fell_error *err)
{
    *size = (fell_size){raster->options->width, raster->options->height};
    if (size->width || size->height)
        return fits_a_map(size->width, size->height) ? FELL_OK : refuse_asked_size(*size, err);

    const bool is_to_scale = raster->east_spacing > 0 && raster->south_spacing > 0 &&
                             isfinite(raster->east_spacing * raster->south_spacing);
    const double east = is_to_scale ? raster->east_spacing / FELL_TILE_METERS : 1;
    const double south = is_to_scale ? raster->south_spacing / FELL_TILE_METERS : 1;
    const double across = round((raster->width - 1) * east);
    const double down = round((raster->height - 1) * south);
    const bool is_resampled = across != raster->width - 1 || down != raster->height - 1;
    if (MAX(east, south) > MAX_ENLARGEMENT) {
        refuse_enlargement(raster, across + 1, down + 1, err);
    } else if (!fits_a_map(across + 1, down + 1)) {
        refuse_size(across + 1, down + 1, is_resampled ? "at true scale it has " : "it has ", err);
    } else {
        *size = (fell_size){(int32_t)across + 1, (int32_t)down + 1};
        return FELL_OK;
    }
    suggest_size(across, down, MIN(MAX_ENLARGEMENT / MAX(east, south), 1), is_resampled, err);
    return FELL_ERROR_LIMIT;
}

static void warn_of_size(const importer *job, fell_size size)
{
    if (MAX(size.width, size.height) > LARGE_SIDE)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_NONE,
                            "%dx%d is over %d vertices a side, which few games can load",
                            size.width, size.height, LARGE_SIDE);
}

static fell_status resolve_voids(const importer *job, fell_heightfield *field, fell_error *err)
{
    const uint64_t count = job->report.voids;
    const uint64_t all = (uint64_t)field->width * (uint64_t)field->height;
    const fell_voids how = job->options->voids;
    if (count == 0)
        return FELL_OK;
    if (how == FELL_VOIDS_REFUSE || (how == FELL_VOIDS_INTERPOLATE && count == all))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "%" PRIu64 " of its %" PRIu64 " samples have no data", count, all);
    if (how == FELL_VOIDS_SEA)
        return FELL_OK;

    fell_heightmap_warn(
        job->ctx, job->name, count > all / 20 ? FELL_HINT_VOIDS_TO_SEA : FELL_HINT_NONE,
        "%" PRIu64 " of %" PRIu64 " samples have no data, and are interpolated", count, all);
    return fell_heightfield_fill_voids(job->ctx, field, err);
}

static void warn_of_range(const importer *job, const fell_raster *raster,
                          const fell_decoding *found)
{
    if (found->colored > (uint64_t)raster->width * (uint64_t)raster->height / 2)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_EXPORT_HEIGHTS,
                            "it is a picture in color, whose brightness is taken for height");
    if (found->too_low)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_NONE,
                            "%" PRIu64 " samples lie more than 32 m below the sea, and are clamped",
                            found->too_low);
    if (found->too_high)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_CHECK_UNITS,
                            "%" PRIu64
                            " samples lie more than 6521.5 m above the sea, and are clamped",
                            found->too_high);
    if (found->is_elevation && raster->number == FELL_NUMBER_FLOAT && !found->too_low &&
        found->highest <= FELL_SEA_LEVEL + FELL_STEPS_PER_METER)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_GIVE_RANGE,
                            "nothing lies more than 1 m above the sea");
}

static fell_status warn_of_height(const importer *job, const fell_heightfield *field,
                                  fell_error *err)
{
    const double limit = HIGH_METERS * FELL_STEPS_PER_METER;
    if (job->options->no_height_warning || job->highest <= limit)
        return FELL_OK;
    const fell_surface heights = fell_heightfield_surface(field, FELL_PLANE_HEIGHT);
    fell_extremes found;
    FELL_TRY(fell_surface_extremes(job->ctx, &heights, &found, err));
    if (found.highest > limit)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_FLATTEN,
                            "the land rises to %.1f m, which is above %d m",
                            found.highest / FELL_STEPS_PER_METER, HIGH_METERS);
    return FELL_OK;
}

/* Of the axis that shrinks most, given the meters that the source spans. */
static double scale_of(fell_size size, double across, double down)
{
    return across > 0 && down > 0
               ? FELL_TILE_METERS * MIN((size.width - 1) / across, (size.height - 1) / down)
               : 0;
}

static void warn_of_repairs(const importer *job, const fell_heightfield *field)
{
    const fell_repairs *repairs = &job->report.repairs;
    if (repairs->moved == 0)
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "repairing slopes moved %" PRIu64 " of %" PRIu64 " vertices, by up to %.1f m",
                   repairs->moved, (uint64_t)field->width * (uint64_t)field->height,
                   repairs->farthest / FELL_STEPS_PER_METER);
    fell_error_set_code(&warning, FELL_CODE_SLOPES_REPAIRED);
    fell_error_set_file(&warning, job->name);

    const double z_scale = job->options->z_scale > 0 ? job->options->z_scale : 1;
    if (job->scale > 0 && job->scale < 0.9 * z_scale) {
        fell_error_advise(&warning, FELL_HINT_SCALE_HEIGHTS,
                          "at this size, a height scale of %.2g keeps its slopes", job->scale);
        fell_error_add_value(&warning, "z_scale", "%.2g", job->scale);
    }
    fell_context_warn(job->ctx, &warning);
}

/* Every import ends here. */
static fell_status finish(importer *job, fell_heightfield *field, fell_map **map, fell_error *err)
{
    fell_repairs *repairs = &job->report.repairs;
    FELL_TRY(fell_land_repair(job->ctx, field->edit, job->options->repair, repairs, err));
    warn_of_repairs(job, field);
    FELL_TRY(warn_of_height(job, field, err));
    FELL_TRY(fell_land_flood(job->ctx, field->edit, job->options->sea, err));
    FELL_TRY(fell_edit_commit(field->edit, err));
    FELL_TRY(fell_map_clear_history(field->map, err));
    if (job->options->report)
        *job->options->report = job->report;
    *map = g_steal_pointer(&field->map);
    return FELL_OK;
}

static fell_status pour_resampled(const importer *job, fell_heightfield *field, fell_plane plane,
                                  const fell_surface *from, fell_error *err)
{
    const fell_rect to = fell_view_bounds(fell_edit_view(field->edit), plane);
    const fell_surface resampled = fell_surface_resampled(from, to.width, to.height);
    return fell_heightfield_pour(job->ctx, field, plane, &resampled, NULL, err);
}

static fell_status import(importer *job, fell_raster *raster, fell_map **map, fell_error *err)
{
    fell_size size;
    FELL_TRY(choose_size(raster, &size, err));
    warn_of_size(job, size);
    g_auto(fell_heightfield) source = {0};
    fell_decoding found;
    FELL_TRY(fell_heightfield_start(job->ctx, &source, raster->width, raster->height, NULL, err));
    FELL_TRY(fell_raster_decode(raster, &source, &found, err));
    job->report = (fell_import_report){raster->width, raster->height, found.voids,
                                       .clamped = found.too_low + found.too_high};
    job->highest = found.highest;
    job->scale = scale_of(size, (raster->width - 1) * raster->east_spacing,
                          (raster->height - 1) * raster->south_spacing);
    FELL_TRY(resolve_voids(job, &source, err));
    warn_of_range(job, raster, &found);
    if (found.is_elevation && job->options->sea != FELL_SEA_NONE)
        FELL_TRY(fell_heightfield_sink_sea(job->ctx, &source, err));
    if (size.width == source.width && size.height == source.height &&
        !fell_view_has_plane(fell_edit_view(source.edit), FELL_PLANE_VOIDS))
        return finish(job, &source, map, err);

    g_auto(fell_heightfield) result = {0};
    const fell_surface heights = fell_heightfield_surface(&source, FELL_PLANE_HEIGHT);
    FELL_TRY(fell_heightfield_start(job->ctx, &result, size.width, size.height, NULL, err));
    FELL_TRY(pour_resampled(job, &result, FELL_PLANE_HEIGHT, &heights, err));
    fell_heightfield_release(&source);
    return finish(job, &result, map, err);
}

fell_status fell_heightmap_read(fell_reading *reading, fell_error *err)
{
    importer job = {reading->ctx, reading->source->name, .options = &reading->options->heights};
    g_auto(fell_raster) raster = {.ctx = job.ctx,
                                  .path = reading->path,
                                  .name = job.name,
                                  .options = job.options,
                                  .memory = reading->source->text ? reading->source : NULL};
    const fell_target target = fell_target_of(reading->path, reading->origin->format->name);
    fell_status status = fell_raster_start(&raster, &target, err);
    if (status == FELL_OK)
        status = import(&job, &raster, &reading->map, err);
    if (status != FELL_OK && err && !*err->file)
        fell_error_set_file(err, job.name);
    reading->origin->is_partial = true;
    reading->origin->extras = g_strdup("what importing has changed or left out");
    if (target.container == FELL_CONTAINER_RAW) {
        g_autofree char *sidecar = fell_sidecar_path(reading->path);
        fell_origin_add_part(reading->origin, sidecar);
    }
    return status;
}

/* The palette, and the set that a world carries. */
static fell_status warn_of_rivers(const fell_context *ctx, const fell_view *view,
                                  fell_rect vertices, fell_error *err)
{
    const fell_surface marks = fell_surface_of(view, FELL_PLANE_LOCKS, vertices);
    fell_extremes found = {0};
    if (fell_view_has_plane(view, FELL_PLANE_LOCKS))
        FELL_TRY(fell_surface_extremes(ctx, &marks, &found, err));
    if (found.highest >= FELL_WATER_RIVER)
        fell_heightmap_warn(
            ctx, NULL, FELL_HINT_CROP_INSTEAD,
            "this drops the map's springs, so its rivers and lakes stay as dry terrain");
    return FELL_OK;
}

fell_status fell_view_resample(const fell_context *ctx, const fell_view *view, fell_rect region,
                               const fell_import_options *options, fell_map **map, fell_error *err)
{
    static const fell_import_options defaults = {0};
    options = options ? options : &defaults;
    *map = NULL;
    FELL_TRY(fell_view_need_heights(view, err));
    FELL_TRY(fell_view_choose_tiles(view, &region, err));
    const fell_rect vertices = {region.x, region.y, region.width + 1, region.height + 1};
    const bool is_asked = options->width || options->height;
    const fell_size size = is_asked ? (fell_size){options->width, options->height}
                                    : (fell_size){vertices.width, vertices.height};
    if (!fits_a_map(size.width, size.height))
        return is_asked ? refuse_asked_size(size, err)
                        : refuse_size(size.width, size.height, "the region has ", err);
    importer job = {ctx,
                    NULL,
                    options,
                    {.source_width = vertices.width, .source_height = vertices.height},
                    .highest = UINT16_MAX};
    warn_of_size(&job, size);
    fell_view_warn_of_drops(ctx, view, NULL, true);
    FELL_TRY(warn_of_rivers(ctx, view, vertices, err));

    g_auto(fell_heightfield) field = {0};
    const fell_palette_entry fill = fell_view_palette_entry(view, 0);
    FELL_TRY(fell_heightfield_start(ctx, &field, size.width, size.height, &fill, err));
    FELL_TRY(fell_edit_copy_tables(field.edit, view, FELL_RECORD_TERRAIN, FELL_RECORD_SHEETS, err));
    static const fell_plane planes[] = {FELL_PLANE_TERRAIN, FELL_PLANE_HEIGHT};
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++) {
        const fell_surface from =
            fell_surface_of(view, planes[i], planes[i] == FELL_PLANE_HEIGHT ? vertices : region);
        FELL_TRY(pour_resampled(&job, &field, planes[i], &from, err));
    }
    return finish(&job, &field, map, err);
}
