/* From a file to a map: decode, fill the voids, sink the sea, find the lakes, resample and shape.
 */
#include "formats/heightmap/import.h"

#include "formats/heightmap/color_codes.h"
#include "formats/heightmap/export.h"
#include "formats/heightmap/gdal_module.h"
#include "formats/heightmap/heightmap.h"
#include "formats/heightmap/lakes.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* No coast has its lowest land as high as the second. With the first it is in doubt. */
#define DOUBTFUL_SHORE_METERS 30.0
#define IMPOSSIBLE_SHORE_METERS 200.0

/* It must not move. */
typedef struct importer {
    const fell_context *ctx;
    const char *name;
    fell_import_options options; /* With what the samples have shown about themselves. */
    fell_import_plan plan;
    fell_target target;
    fell_raster raster;
    fell_size size;    /* Of the map. */
    double late_scale; /* The height scale that was asked for, if decoding is not to apply it. */
    fell_gauge gauge;
    fell_heightfield source;
    fell_decoding found;
    fell_lakes lakes;
    fell_import_report report;
} importer;

static void release_importer(importer *job)
{
    fell_lakes_release(&job->lakes);
    fell_heightfield_release(&job->source);
    fell_raster_release(&job->raster);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(importer, release_importer)

static fell_import_plan plan_for(const fell_reading *reading)
{
    const fell_import_options *options = &reading->options->heights;
    const fell_save_options *saving = reading->output_options;
    if (!fell_format_is_heightmap(reading->output_format))
        return (fell_import_plan){.is_for_world = true,
                                  .sinks_sea = true,
                                  .finds_lakes =
                                      !options->no_lakes && options->repair != FELL_REPAIR_NONE,
                                  .repair = options->repair};

    /* Repairs, regions and the flow all count tiles of a world's size. */
    const fell_target target = fell_target_of("", reading->output_format->name);
    const bool repairs =
        options->repair != FELL_REPAIR_NONE && (options->has_repair || options->repair);
    const bool is_as_read = !repairs && saving->heights.plane != FELL_EXPORT_FLOW;
    const bool is_water = saving->heights.plane == FELL_EXPORT_WATER;
    const bool is_heights = is_as_read && !is_water;
    return (fell_import_plan){
        .is_for_game = target.is_game,
        .keeps_grid = target.keeps_grid && is_as_read && !saving->picture.region.width,
        .max_side = saving->heights.tile_side ? 0 : target.max_side,
        .keeps_gauge = is_heights && !target.is_game && target.container != FELL_CONTAINER_MESH,
        .sinks_sea = target.container != FELL_CONTAINER_TIFF || !is_heights,
        .finds_lakes =
            (target.container == FELL_CONTAINER_SCENARIO || is_water) && !options->no_lakes,
        .repair = repairs ? options->repair : FELL_REPAIR_NONE};
}

static bool can_reread(const importer *job)
{
    return fell_raster_length(&job->raster) >= 0;
}

/* Each of these three looks for one reason to read the file in another way. */

static fell_status revise_colors(importer *job, bool *is_revised, fell_error *err)
{
    const fell_units encoding = job->found.encoding;
    if (!encoding || job->options.units || fell_range_is_set(job->options.range))
        return FELL_OK;

    fell_error message;
    fell_error_set(&message, FELL_OK, "its colors are elevations in the %s encoding",
                   fell_encoding_title(encoding));
    fell_error_set_file(&message, job->name);
    if (!can_reread(job)) {
        fell_error_set(err, FELL_ERROR_INPUT, "%s, and a pipe cannot be read again",
                       message.message);
        fell_error_advise(err, FELL_HINT_NAME_UNITS, "name that encoding");
        fell_error_add_value(err, "units", "%s",
                             encoding == FELL_UNITS_TERRARIUM ? "terrarium" : "terrain-rgb");
        return FELL_ERROR_INPUT;
    }

    fell_context_warn(job->ctx, &message);
    job->options.units = encoding;
    *is_revised = true;
    return FELL_OK;
}

/* Warping a tile leaves zeros around it, unless a value for no data was named. */
static bool revise_zeros(importer *job)
{
    const fell_decoding *found = &job->found;
    const fell_import_options *options = &job->options;
    const double shore = (found->lowest_land - job->gauge.sea) * job->gauge.step /
                         FELL_STEPS_PER_METER / (options->z_scale > 0 ? options->z_scale : 1);
    const uint64_t zeros = found->zeros - (options->voids == FELL_VOIDS_SEA ? 0 : found->voids);
    if (!found->is_elevation || options->has_nodata || options->has_sea || options->sea_rise != 0 ||
        zeros == 0 ||
        found->extremes.lowest + (options->voids == FELL_VOIDS_SEA) < job->gauge.sea ||
        shore < DOUBTFUL_SHORE_METERS)
        return false;

    const bool is_sure = shore > IMPOSSIBLE_SHORE_METERS && can_reread(job) &&
                         (fell_plan_is_playable(&job->plan) || job->plan.is_for_game);
    fell_heightmap_warn(
        job->ctx, job->name, is_sure ? FELL_HINT_ZERO_IS_SEA : FELL_HINT_ZERO_IS_NODATA,
        "%" PRIu64 " samples are 0 while all others are %.0f m or more, so they %s missing data",
        zeros, shore, is_sure ? "count as" : "may be");
    job->options.has_nodata = true;
    job->options.nodata = is_sure ? 0 : NAN;
    return is_sure;
}

static bool revise_gauge(importer *job)
{
    const fell_decoding *found = &job->found;
    const bool is_clamped_anyway =
        !job->plan.keeps_gauge && (job->options.z_scale > 0 || !found->too_high) &&
        !(job->options.z_scale == 0 && (job->late_scale > 0 || fell_plan_is_playable(&job->plan)));
    if (found->too_low + found->too_high == 0 || is_clamped_anyway ||
        !fell_gauge_is_worlds(job->gauge) || !can_reread(job))
        return false;

    job->gauge = fell_gauge_holding(MIN(found->deepest, found->extremes.lowest - FELL_SEA_LEVEL),
                                    MAX(found->tallest, found->extremes.highest - FELL_SEA_LEVEL));
    return true;
}

static fell_status decode(importer *job, fell_error *err)
{
    fell_raster *raster = &job->raster;
    for (;;) {
        FELL_TRY(fell_import_shrink(raster, job->size, err));
        FELL_TRY(fell_heightfield_start(job->ctx, &job->source, raster->width, raster->height, NULL,
                                        err));
        job->source.gauge = job->gauge;
        FELL_TRY(fell_raster_decode(raster, &job->source, &job->found, err));

        bool is_revised = false;
        FELL_TRY(revise_colors(job, &is_revised, err));
        if (!is_revised && !revise_zeros(job) && !revise_gauge(job))
            return FELL_OK;
        fell_heightfield_release(&job->source);
        FELL_TRY(fell_raster_restart(raster, &job->target, err));
    }
}

static fell_status resolve_voids(importer *job, fell_error *err)
{
    const uint64_t count = job->found.voids;
    const uint64_t all = (uint64_t)job->source.width * (uint64_t)job->source.height;
    const fell_voids how = job->options.voids;
    if (count == 0 || how == FELL_VOIDS_SEA)
        return FELL_OK;
    if (how == FELL_VOIDS_REFUSE || count == all)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "%" PRIu64 " of its %" PRIu64 " samples have no data", count, all);

    fell_heightmap_warn(job->ctx, job->name,
                        count > all / 20 ? FELL_HINT_VOIDS_TO_SEA : FELL_HINT_NONE,
                        "%" PRIu64 " of %" PRIu64
                        " samples have no data, and are interpolated, or beside the sea become sea",
                        count, all);
    if (job->options.sea == FELL_SEA_NONE)
        return fell_heightfield_fill_voids(job->ctx, &job->source, err);
    return fell_heightfield_fill_coast(job->ctx, &job->source, job->found.is_elevation, err);
}

static void warn_of_meaning(const importer *job)
{
    const fell_raster *raster = &job->raster;
    const fell_decoding *found = &job->found;
    if (found->colored > (uint64_t)raster->width * (uint64_t)raster->height / 2)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_EXPORT_HEIGHTS,
                            "it is a picture in color, whose brightness is taken for height");
    if (found->is_elevation && raster->number == FELL_NUMBER_FLOAT && raster->white <= 1 &&
        !found->too_low && fell_gauge_is_worlds(job->gauge) &&
        found->extremes.highest <= FELL_SEA_LEVEL + FELL_STEPS_PER_METER)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_GIVE_RANGE,
                            "nothing lies more than 1 m above the sea");
}

/* Grays are level all over, and a world's level ground is no lake. */
static fell_status find_lakes(importer *job, fell_error *err)
{
    const fell_raster *raster = &job->raster;
    const fell_surface heights = fell_heightfield_surface(&job->source, FELL_PLANE_HEIGHT);
    if (job->options.water_mask) {
        g_auto(fell_heightfield) field = {0};
        FELL_TRY(fell_water_mask_read(raster, job->options.water_mask, &field, err));
        const fell_surface marks = fell_heightfield_surface(&field, FELL_PLANE_HEIGHT);
        const fell_surface mask = fell_surface_resampled(&marks, heights.width, heights.height);
        return fell_lakes_from_mask(job->ctx, &heights, job->gauge, &mask, &job->lakes, err);
    }

    const bool is_exported = raster->is_exported || fell_range_is_set(raster->grays.range);
    if (!job->plan.finds_lakes || is_exported || job->found.quantum > 0)
        return FELL_OK;
    const double area = raster->east_spacing > 0 ? raster->east_spacing * raster->south_spacing
                                                 : FELL_TILE_METERS * FELL_TILE_METERS;
    return fell_lakes_find(job->ctx, &heights, job->gauge, area,
                           raster->place.system && *raster->place.system, &job->lakes, err);
}

static fell_status read_source(importer *job, fell_error *err)
{
    FELL_TRY(fell_raster_start(&job->raster, &job->target, err));
    job->report.source_width = job->raster.width;
    job->report.source_height = job->raster.height;
    FELL_TRY(fell_import_choose_size(&job->raster, &job->plan, &job->size, err));
    if (!job->plan.keeps_grid)
        fell_import_warn_of_size(job->ctx, job->name, job->size);

    /* Lakes and shores are found before the land is flattened, which makes more of it level. */
    if (job->options.z_scale < 1 && !job->plan.keeps_gauge && can_reread(job)) {
        job->late_scale = job->options.z_scale;
        job->options.z_scale = 0;
    }

    FELL_TRY(decode(job, err));
    job->report.voids = job->found.voids;
    FELL_TRY(resolve_voids(job, err));
    warn_of_meaning(job);
    if (job->found.is_elevation && job->plan.sinks_sea && job->options.sea != FELL_SEA_NONE)
        FELL_TRY(fell_heightfield_sink_sea(job->ctx, &job->source, err));
    return find_lakes(job, err);
}

typedef struct clamp_counter {
    double lowest, highest; /* The values that a world's limits have in the source. */
    uint64_t too_low, too_high;
} clamp_counter;

static fell_status count_clamped(void *user, uint16_t *values, fell_rect band, fell_error *err)
{
    (void)err;
    clamp_counter *counter = user;
    for (size_t i = 0; i < (size_t)band.width * (size_t)band.height; i++) {
        counter->too_low += values[i] < counter->lowest;
        counter->too_high += values[i] > counter->highest;
    }
    return FELL_OK;
}

static fell_status warn_of_clamping(importer *job, double z_scale, fell_error *err)
{
    const double step = z_scale * job->gauge.step;
    clamp_counter found = {job->gauge.sea - (FELL_SEA_LEVEL + 0.5) / step,
                           job->gauge.sea + (UINT16_MAX - FELL_SEA_LEVEL + 0.5) / step,
                           job->found.too_low, job->found.too_high};
    if (!fell_gauge_is_worlds(job->gauge) && !job->plan.keeps_gauge) {
        const fell_surface heights = fell_heightfield_surface(&job->source, FELL_PLANE_HEIGHT);
        FELL_TRY(fell_surface_scan(job->ctx, &heights, "measuring", count_clamped, &found, err));
    }

    found.too_low = job->plan.is_for_game ? 0 : found.too_low;
    job->report.clamped = found.too_low + found.too_high;
    if (found.too_low)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_NONE,
                            "%" PRIu64 " samples lie more than 32 m below the sea, and are clamped",
                            found.too_low);
    if (found.too_high)
        fell_heightmap_warn(job->ctx, job->name, FELL_HINT_CHECK_UNITS,
                            "%" PRIu64
                            " samples lie more than 6521.5 m above the sea, and are clamped",
                            found.too_high);
    return FELL_OK;
}

/* Notes the land's place on Earth, and for a game's heightmap what its grays have become. */
static fell_status record_source(const importer *job, fell_edit *edit, fell_error *err)
{
    const fell_affine back =
        fell_resampling_transform((fell_size){job->raster.width, job->raster.height}, job->size);
    fell_georeference place = job->raster.place;
    place.transform = fell_affine_then(&back, &place.transform);
    place.z_scale = job->report.z_scale;
    if (place.system)
        FELL_TRY(fell_edit_set_georeference(edit, &place, err));

    fell_grays grays = job->found.grays;
    if (!grays.has_sea || grays.range.low != FELL_SEA_METERS || job->options.sea_rise != 0)
        return FELL_OK;
    grays.range.high = FELL_SEA_METERS + (grays.range.high - FELL_SEA_METERS) * job->report.z_scale;
    g_autofree char *note = fell_grays_note(&grays);
    return fell_edit_set_record(edit, FELL_RECORD_GRAYS, note, strlen(note), err);
}

static fell_status make_map(importer *job, fell_map **map, fell_error *err)
{
    const fell_import_options *options = &job->options;
    const bool is_elevation = job->found.is_elevation;
    const bool has_sea_grays = job->found.grays.has_sea;
    fell_shaping shaping = {
        .ctx = job->ctx,
        .name = job->name,
        .options = options,
        .plan = &job->plan,
        .rule = {.slack = fell_range_is_set(job->raster.grays.range) && !has_sea_grays
                              ? job->found.quantum
                              : 0,
                 .prefers_exact = has_sea_grays},
        .z_scale = options->z_scale > 0 ? 1 : job->late_scale,
        .lakes = job->lakes.levels,
        .sea =
            is_elevation && !options->has_sea && !options->sea ? FELL_SEA_CONNECTED : options->sea,
        .digs_sea_floor = is_elevation && fell_plan_is_playable(&job->plan),
        .report = &job->report};

    /* Most heightmaps become the map as they lie. */
    g_auto(fell_heightfield) resampled = {0};
    fell_heightfield *field = &job->source;
    if (job->size.width != field->width || job->size.height != field->height ||
        MIN(field->width, field->height) < FELL_MIN_VERTEX_SIDE || job->found.voids > 0 ||
        !fell_gauge_is_worlds(job->gauge)) {
        const fell_surface heights = fell_heightfield_surface(field, FELL_PLANE_HEIGHT);
        field = &resampled;
        FELL_TRY(
            fell_heightfield_start(job->ctx, field, job->size.width, job->size.height, NULL, err));
        field->gauge = job->gauge;
        FELL_TRY(fell_heightfield_resample(job->ctx, field, FELL_PLANE_HEIGHT, &heights, err));
    }

    FELL_TRY(fell_heightfield_shape(&shaping, field, err));
    job->report.z_scale = options->z_scale > 0 ? options->z_scale : shaping.z_scale;
    FELL_TRY(warn_of_clamping(job, shaping.z_scale, err));
    FELL_TRY(record_source(job, field->edit, err));
    return fell_heightfield_finish(field, map, err);
}

static fell_passage *describe_passage(const importer *job)
{
    const fell_raster *raster = &job->raster;
    const fell_affine back =
        fell_resampling_transform((fell_size){raster->width, raster->height}, job->size);
    const bool is_to_scale = raster->east_spacing > 0;
    const fell_passage passage = {
        .size = job->size,
        .east_spacing = is_to_scale ? raster->east_spacing * back.across.x : FELL_TILE_METERS,
        .south_spacing = is_to_scale ? raster->south_spacing * back.down.y : FELL_TILE_METERS,
        .is_to_scale = is_to_scale,
        .gauge = job->plan.keeps_gauge ? job->gauge : FELL_WORLD_GAUGE,
        .z_scale = job->options.z_scale > 0 || job->late_scale > 0 ? 1 : job->report.z_scale,
        .is_elevation = job->found.is_elevation && !job->plan.sinks_sea};
    return g_memdup2(&passage, sizeof passage);
}

static fell_status import(importer *job, fell_reading *reading, fell_error *err)
{
    const fell_box box = job->options.box;
    if (fell_box_is_set(box))
        FELL_TRY(fell_box_check(box, err));
    FELL_TRY(read_source(job, err));
    FELL_TRY(make_map(job, &reading->map, err));

    if (!job->plan.is_for_world)
        reading->origin->state = describe_passage(job);
    if (job->options.report)
        *job->options.report = job->report;
    return FELL_OK;
}

static void list_parts(const importer *job, fell_origin *origin)
{
    if (job->target.container == FELL_CONTAINER_RAW) {
        g_autofree char *sidecar = fell_sidecar_path(job->raster.path);
        fell_origin_add_part(origin, sidecar);
    }
    for (const char *const *more = job->options.more_paths; more && *more; more++)
        fell_origin_add_part(origin, *more);
    if (job->options.water_mask)
        fell_origin_add_part(origin, job->options.water_mask);
}

fell_status fell_heightmap_read(fell_reading *reading, fell_error *err)
{
    g_auto(importer) job = {.ctx = reading->ctx,
                            .name = reading->source->name ? reading->source->name : reading->path,
                            .options = reading->options->heights,
                            .plan = plan_for(reading),
                            .target = fell_target_of(reading->path, reading->origin->format->name),
                            .gauge = FELL_WORLD_GAUGE};
    job.raster = (fell_raster){.ctx = job.ctx,
                               .path = reading->path,
                               .name = job.name,
                               .options = &job.options,
                               .memory = reading->source->text ? reading->source : NULL};
    const fell_status status = import(&job, reading, err);
    if (status != FELL_OK && err && !*err->file)
        fell_error_set_file(err, job.name);

    reading->origin->is_partial = true;
    reading->origin->extras = g_strdup("what importing has changed or left out");
    list_parts(&job, reading->origin);
    return status;
}
