/* From a map's plane to the samples of a file: crop, resample, then choose the grays. */
#include "formats/heightmap/export.h"

#include "formats/heightmap/heightmap.h"

#include <math.h>
#include <string.h>

typedef struct height_encoder {
    const fell_surface *heights;
    const uint16_t *grays; /* For each height, or NULL. */
    bool flips;
} height_encoder;

static fell_status read_samples(const fell_surface *surface, fell_rect area, uint16_t *values,
                                size_t stride, fell_error *err)
{
    const height_encoder *e = surface->source;
    area.y = e->flips ? surface->height - area.y - area.height : area.y;
    FELL_TRY(e->heights->read(e->heights, area, values, stride, err));

    const size_t rows = (size_t)area.height;
    for (size_t y = 0; e->grays && y < rows; y++)
        for (uint16_t *at = values + y * stride, *end = at + area.width; at < end; at++)
            *at = e->grays[*at];
    for (size_t y = 0; e->flips && y < rows / 2; y++) {
        uint16_t *upper = values + y * stride;
        uint16_t *lower = values + (rows - 1 - y) * stride;
        for (int32_t x = 0; x < area.width; x++) {
            const uint16_t kept = upper[x];
            upper[x] = lower[x];
            lower[x] = kept;
        }
    }
    return FELL_OK;
}

fell_status fell_view_need_heights(const fell_view *view, fell_error *err)
{
    if (fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_INPUT, "the map has no heights");
    fell_error_advise(err, FELL_HINT_ADD_HEIGHTS,
                      "a map gets them from a heightmap, as new land, or from a recipe on squares "
                      "of at least 128x128");
    return FELL_ERROR_INPUT;
}

static bool is_all(const fell_view *view, fell_plane plane, uint16_t *value)
{
    return fell_view_is_uniform(view, plane, fell_view_bounds(view, plane), value);
}

bool fell_view_has_one_terrain(const fell_view *view)
{
    uint16_t value;
    return fell_view_palette_size(view) == 1 || is_all(view, FELL_PLANE_TERRAIN, &value);
}

void fell_view_warn_of_drops(const fell_context *ctx, const fell_view *view, const char *file,
                             bool keeps_terrain)
{
    const char *dropped[5] = {0};
    size_t count = 0;
    size_t locations;
    uint16_t object;
    fell_view_locations(view, &locations);
    if (!keeps_terrain && !fell_view_has_one_terrain(view))
        dropped[count++] = "terrain";
    if (fell_view_has_plane(view, FELL_PLANE_OBJECTS) &&
        (!is_all(view, FELL_PLANE_OBJECTS, &object) || object))
        dropped[count++] = "objects";
    if (fell_view_has_record(view, FELL_RECORD_ROUTES))
        dropped[count++] = "routes";
    if (locations > 0)
        dropped[count++] = "locations";

    g_autofree char *list = g_strjoinv(", ", (char **)dropped);
    if (count > 0)
        fell_heightmap_warn(ctx, file, FELL_HINT_NONE, "this drops the map's %s", list);
}

fell_status fell_view_choose_tiles(const fell_view *view, fell_rect *region, fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_rect cells = *region = region->width || region->height ? *region : all;
    if (MIN(cells.x, cells.y) < 0 || MIN(cells.width, cells.height) < 1 ||
        cells.width > all.width - cells.x || cells.height > all.height - cells.y)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the region %d,%d,%dx%d is not inside the map's %dx%d tiles", cells.x,
                         cells.y, cells.width, cells.height, all.width, all.height);
    return FELL_OK;
}

static fell_surface choose_plane(const fell_export *export)
{
    const fell_rect cells = export->cells;
    const fell_rect vertices = {cells.x, cells.y, cells.width + 1, cells.height + 1};
    const bool is_water = export->writing->options->heights.plane == FELL_EXPORT_WATER;
    return fell_surface_of(export->writing->view, is_water ? FELL_PLANE_WATER : FELL_PLANE_HEIGHT,
                           vertices);
}

/* `size` starts as the plane's. `setup` gets its extent, which fitting to a game leaves alone. */
static fell_status choose_size(const fell_export *export, fell_size size, fell_setup *setup,
                               fell_error *err)
{
    const fell_export_options *options = &export->writing->options->heights;
    const bool is_asked = options->width || options->height;
    size = is_asked ? (fell_size){options->width, options->height} : size;
    if (MIN(size.width, size.height) < 2 || MAX(size.width, size.height) > FELL_MAX_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "the size %dx%d is outside the limit of 2 to %d vertices a side",
                         size.width, size.height, FELL_MAX_SIDE);

    const fell_size fit = export->target.fit ? export->target.fit(size) : size;
    *setup = (fell_setup){fit, (size.width - 1.0) * FELL_TILE_METERS,
                          .south_meters = (size.height - 1.0) * FELL_TILE_METERS};
    if (fit.width == size.width && fit.height == size.height)
        return FELL_OK;

    if (is_asked) {
        fell_error_set(err, FELL_ERROR_ARGUMENT, "%s, so %dx%d will not do", export->target.sizes,
                       size.width, size.height);
        fell_error_advise(err, FELL_HINT_RESAMPLE_NEAREST, "the nearest is %dx%d", fit.width,
                          fit.height);
        fell_error_add_value(err, "size", "%dx%d", fit.width, fit.height);
        return FELL_ERROR_ARGUMENT;
    }

    fell_heightmap_warn(export->ctx, fell_writing_name(export->writing), FELL_HINT_NONE,
                        "%s, so %dx%d is resampled to %dx%d", export->target.sizes, size.width,
                        size.height, fit.width, fit.height);
    return FELL_OK;
}

static fell_status choose_grays(fell_export *export, const fell_surface *heights, fell_error *err)
{
    const fell_height_range asked = export->writing->options->heights.range;
    const int shore = export->target.shore_gray;
    const bool is_asked =
        fell_range_is_set(asked) && export->target.container != FELL_CONTAINER_MESH;
    export->grays = (fell_grays){{0, UINT16_MAX / FELL_STEPS_PER_METER}, shore > 0};
    export->is_in_steps = !is_asked && !export->target.is_8_bit;
    if (export->is_in_steps)
        return FELL_OK;

    fell_extremes found;
    FELL_TRY(fell_surface_extremes(export->ctx, heights, &found, err));
    const double sea = FELL_SEA_METERS;
    const double lowest = MAX(found.lowest / FELL_STEPS_PER_METER, shore ? sea : 0);
    const double highest = found.highest / FELL_STEPS_PER_METER;
    const double peak = MAX(highest, sea + 1);
    export->grays.range =
        is_asked ? asked
        : shore  ? (fell_height_range){sea - (peak - sea) * (shore - 1) / (UINT8_MAX - shore), peak}
                 : (fell_height_range){0, MAX(highest, UINT8_MAX)};
    if (is_asked && (lowest < MIN(asked.low, asked.high) || highest > MAX(asked.low, asked.high)))
        fell_heightmap_warn(export->ctx, fell_writing_name(export->writing), FELL_HINT_NONE,
                            "the heights go from %g to %g m, and are clamped to the range", lowest,
                            highest);
    return FELL_OK;
}

/* Games go by the extension. */
static void warn_of_name(const fell_export *export)
{
    static const char *const extensions[][4] = {
        [FELL_CONTAINER_RAW] = {".r16", ".raw"},
        [FELL_CONTAINER_PNG] = {".png"},
        [FELL_CONTAINER_PNM] = {".ppm", ".pnm"},
    };
    if (!export->target.advise || (export->output && fell_output_is_stream(export->output)))
        return;

    const char *const *fitting = extensions[export->target.container];
    for (const char *const *at = fitting; *at; at++)
        if (fell_path_ends_in(export->writing->path, *at))
            return;
    fell_heightmap_warn(export->ctx, fell_writing_name(export->writing), FELL_HINT_NONE,
                        "%s is written as a %s, which this name does not say", export->target.name,
                        *fitting);
}

static void advise(const fell_export *export, const fell_setup *setup)
{
    const fell_height_range range = setup->range;
    fell_error advice;
    if (export->target.advise)
        export->target.advise(setup, &advice);
    else
        fell_error_set(&advice, FELL_OK,
                       "8 bits keep steps of %.2g m, with black at %g m and white at %g m",
                       fabs(range.high - range.low) / UINT8_MAX, range.low, range.high);
    fell_error_set_file(&advice, fell_writing_name(export->writing));
    if (export->target.advise || export->target.is_8_bit)
        fell_context_warn(export->ctx, &advice);
}

static fell_status write_samples(const fell_export *export, fell_error *err)
{
    static fell_status (*const writers[])(const fell_export *, fell_error *) = {
        [FELL_CONTAINER_RAW] = fell_export_raw,   [FELL_CONTAINER_PNG] = fell_export_png,
        [FELL_CONTAINER_PNM] = fell_export_pnm,   [FELL_CONTAINER_TIFF] = fell_export_tiff,
        [FELL_CONTAINER_MESH] = fell_export_mesh,
    };
    return export->output ? writers[export->target.container](export, err) : FELL_OK;
}

/* White is 2^32 vertices, which is all that a map can have. */
static fell_status read_flow(const fell_surface *surface, fell_rect area, uint16_t *values,
                             size_t stride, fell_error *err)
{
    const fell_export *export = surface->source;
    const size_t width = (size_t)area.width;
    g_autofree uint32_t *counts = g_try_new(uint32_t, width * (size_t)area.height);
    if (!counts)
        return FELL_FAIL_MEMORY(err);
    area.x += export->cells.x;
    area.y += export->cells.y;
    FELL_TRY(fell_flow_read(export->flow, area, counts, width, err));
    const double doubling = export->target.is_8_bit ? 8 : 2048;
    for (size_t y = 0; y < (size_t)area.height; y++)
        for (size_t x = 0; x < width; x++)
            values[y * stride + x] = (uint16_t)(doubling * log2(counts[y * width + x]));
    return FELL_OK;
}

static fell_status write_flow(fell_export *export, fell_error *err)
{
    const fell_export_options *options = &export->writing->options->heights;
    if (export->target.advise || export->target.container == FELL_CONTAINER_MESH ||
        options->width || fell_range_is_set(options->range))
        return FELL_FAIL(
            err, FELL_ERROR_ARGUMENT,
            "the flow is written as it is: not as a mesh, for a game, resampled or to a range");

    fell_flow *flow;
    FELL_TRY(fell_flow_create(export->ctx, export->writing->view, 0, &flow, err));
    export->flow = flow;
    export->grays.range = (fell_height_range){0, 32};
    export->samples = (fell_surface){export->cells.width + 1, export->cells.height + 1, read_flow,
                                     .source = export};

    const fell_status status = write_samples(export, err);
    fell_flow_destroy(flow);
    return status;
}

fell_status fell_heightmap_write(const fell_writing *writing, fell_error *err)
{
    fell_export export = {writing->ctx, writing, writing->output,
                          .target = fell_target_of(writing->path, writing->format->name)};
    FELL_TRY(fell_view_need_heights(writing->view, err));
    export.cells = writing->options->picture.region;
    FELL_TRY(fell_view_choose_tiles(writing->view, &export.cells, err));
    if (writing->options->heights.plane == FELL_EXPORT_FLOW)
        return write_flow(&export, err);
    const fell_surface plane = choose_plane(&export);
    fell_setup setup;
    FELL_TRY(choose_size(&export, (fell_size){plane.width, plane.height}, &setup, err));
    const fell_surface heights =
        fell_surface_resampled(&plane, setup.size.width, setup.size.height);
    FELL_TRY(choose_grays(&export, &heights, err));
    setup.range = export.grays.range;

    g_autofree uint16_t *grays = export.is_in_steps ? NULL : g_new(uint16_t, UINT16_MAX + 1);
    for (uint32_t i = 0; grays && i <= UINT16_MAX; i++)
        grays[i] = fell_gray_of(&export.grays, (uint16_t)i,
                                export.target.is_8_bit ? UINT8_MAX : UINT16_MAX);
    const height_encoder coder = {&heights, grays, export.target.starts_south};
    export.samples = (fell_surface){heights.width, heights.height, read_samples, .source = &coder};
    FELL_TRY(write_samples(&export, err));
    fell_view_warn_of_drops(export.ctx, writing->view, fell_writing_name(export.writing),
                            export.target.container == FELL_CONTAINER_MESH);
    warn_of_name(&export);
    advise(&export, &setup);
    return FELL_OK;
}
