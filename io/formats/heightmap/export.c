/* From a map's plane to the samples of a file: frame it, then choose the grays. */
#include "formats/heightmap/export.h"

#include "formats/heightmap/heightmap.h"

#include <math.h>
#include <string.h>

static fell_status read_flipped(const fell_surface *surface, fell_rect area, uint16_t *values,
                                size_t stride, fell_error *err)
{
    const fell_surface *from = surface->source;
    area.y = surface->height - area.y - area.height;
    FELL_TRY(from->read(from, area, values, stride, err));

    const size_t rows = (size_t)area.height;
    for (size_t y = 0; y < rows / 2; y++) {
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

/* In steps from height 0, as the file is to show it. Scaling leaves the coast in place. */
static double height_of(const fell_export *export, uint16_t value)
{
    const fell_gauge gauge = export->passage.gauge;
    const double above = (value - gauge.sea) * gauge.step *
                         (export->options->z_scale > 0 ? export->options->z_scale : 1);
    const bool is_dry = export->options->plane == FELL_EXPORT_WATER && value == 0;
    return is_dry ? 0 : FELL_SEA_LEVEL + (value < gauge.sea ? MIN(above, -1) : above);
}

/* Without a range that is asked for, 16 bits keep a world's steps as far as they can. */
static fell_status choose_range(fell_export *export, const fell_surface *heights, fell_error *err)
{
    fell_extremes found;
    FELL_TRY(fell_surface_extremes(export->ctx, heights, &found, err));
    const double lowest = height_of(export, found.lowest) / FELL_STEPS_PER_METER;
    const double highest = height_of(export, found.highest) / FELL_STEPS_PER_METER;

    fell_height_range *range = &export->grays.range;
    if (export->target.container == FELL_CONTAINER_MESH)
        *range = fell_gauge_range(FELL_WORLD_GAUGE);
    else if (fell_range_is_set(export->options->range))
        *range = export->options->range;
    else if (export->target.is_8_bit)
        *range = (fell_height_range){MIN(lowest, 0), MAX(highest, UINT8_MAX)};
    else
        *range =
            fell_gauge_range(fell_gauge_holding(lowest * FELL_STEPS_PER_METER - FELL_SEA_LEVEL,
                                                highest * FELL_STEPS_PER_METER - FELL_SEA_LEVEL));

    if (lowest < MIN(range->low, range->high) || highest > MAX(range->low, range->high))
        fell_heightmap_warn(export->ctx, fell_writing_name(export->writing), FELL_HINT_NONE,
                            "the heights go from %g to %g m, and are clamped to the range", lowest,
                            highest);
    return FELL_OK;
}

static fell_status encode_heights(fell_export *export, fell_error *err)
{
    const fell_export_options *options = export->options;
    const fell_surface *part = fell_export_part(
        export, options->plane == FELL_EXPORT_WATER ? FELL_PLANE_WATER : FELL_PLANE_HEIGHT);
    const fell_surface *heights = fell_export_framed(export, part);
    export->grays = (fell_grays){fell_gauge_range(export->passage.gauge), false};
    export->samples = *heights;
    if (!export->target.is_8_bit && !fell_range_is_set(options->range) &&
        (options->z_scale == 0 || options->z_scale == 1))
        return FELL_OK;

    /* Tiles must agree on their range. */
    FELL_TRY(choose_range(export, options->tile_side ? part : heights, err));
    export->values = g_new(uint16_t, UINT16_MAX + 1);
    for (uint32_t i = 0; i <= UINT16_MAX; i++)
        export->values[i] = fell_gray_of(&export->grays, height_of(export, (uint16_t)i),
                                         export->target.is_8_bit ? UINT8_MAX : UINT16_MAX);
    export->samples = fell_surface_mapped(heights, export->values);
    return FELL_OK;
}

static fell_status encode_terrain(fell_export *export, fell_error *err)
{
    const size_t count = fell_view_palette_size(export->writing->view);
    if (export->target.container == FELL_CONTAINER_MESH)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a mesh shows the terrain by itself, and has no mask");
    if (export->target.is_8_bit && count > UINT8_MAX + 1)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "a mask of 8 bits holds 256 terrains, and the map has %zu", count);

    export->grays.range = fell_gauge_range(FELL_WORLD_GAUGE);
    export->samples = *fell_export_framed(export, fell_export_part(export, FELL_PLANE_TERRAIN));
    return FELL_OK;
}

static void tell_legend(const fell_export *export)
{
    enum {
        LINE_BYTES = 160
    };
    const fell_view *view = export->writing->view;
    const size_t count = fell_view_palette_size(view);
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        g_string_append_printf(line, "%s%zu is %s", line->len ? ", " : "", i,
                               fell_entry_join(&entry).text);
        if (line->len > LINE_BYTES || i + 1 == count) {
            fell_heightmap_warn(export->ctx, fell_writing_name(export->writing), FELL_HINT_NONE,
                                "in the mask, %s", line->str);
            g_string_truncate(line, 0);
        }
    }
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

static void advise(fell_export *export)
{
    const fell_height_range range = export->setup.range = export->grays.range;
    fell_error advice;
    if (export->target.advise)
        export->target.advise(&export->setup, &advice);
    else
        fell_error_set(&advice, FELL_OK,
                       "8 bits keep steps of %.2g m, with black at %g m and white at %g m",
                       fabs(range.high - range.low) / UINT8_MAX, range.low, range.high);
    fell_error_set_file(&advice, fell_writing_name(export->writing));
    if (export->target.advise || export->target.is_8_bit)
        fell_context_warn(export->ctx, &advice);
}

static bool is_openttd(const fell_export *export)
{
    return strcmp(export->target.name, "openttd") == 0;
}

static fell_status warn_of_waters(const fell_export *export, fell_error *err)
{
    fell_waters waters;
    if (!export->target.advise || export->options->plane == FELL_EXPORT_WATER)
        return FELL_OK;

    FELL_TRY(fell_view_waters(export->ctx, export->writing->view, export->vertices, &waters, err));
    if (waters.has_rivers || waters.has_lakes)
        fell_heightmap_warn(export->ctx, fell_writing_name(export->writing),
                            is_openttd(export) ? FELL_HINT_WRITE_SCENARIO : FELL_HINT_NONE,
                            "a heightmap cannot carry the map's rivers and lakes");
    return FELL_OK;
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
    const fell_export_options *options = export->options;
    if (export->target.advise || export->target.container == FELL_CONTAINER_MESH ||
        options->width || fell_range_is_set(options->range))
        return FELL_FAIL(
            err, FELL_ERROR_ARGUMENT,
            "the flow is written as it is: not as a mesh, for a game, resampled or to a range");

    fell_flow *flow;
    FELL_TRY(fell_flow_create(export->ctx, export->writing->view, 0, &flow, err));
    export->flow = flow;
    export->grays.range = (fell_height_range){0, 32};
    export->samples = (fell_surface){.width = export->vertices.width,
                                     .height = export->vertices.height,
                                     .read = read_flow,
                                     .source = export};

    const fell_status status = write_samples(export, err);
    fell_flow_destroy(flow);
    return status;
}

static fell_status encode(fell_export *export, fell_error *err)
{
    const fell_export_plane plane = export->options->plane;
    if (plane == FELL_EXPORT_TERRAIN)
        FELL_TRY(encode_terrain(export, err));
    else if (!export->target.is_game || plane == FELL_EXPORT_WATER)
        FELL_TRY(encode_heights(export, err));
    else
        FELL_TRY((is_openttd(export) ? fell_export_openttd_grays
                                     : fell_export_simutrans_grays)(export, err));

    if (export->target.starts_south)
        export->samples =
            (fell_surface){.width = export->samples.width,
                           .height = export->samples.height,
                           .read = read_flipped,
                           .source = fell_surface_keep(&export->pool, export->samples)};
    return FELL_OK;
}

fell_status fell_heightmap_write(const fell_writing *writing, fell_error *err)
{
    g_auto(fell_export) export = {0};
    FELL_TRY(fell_export_start(writing, &export, err));
    if (export.options->plane == FELL_EXPORT_FLOW)
        return write_flow(&export, err);

    FELL_TRY(encode(&export, err));
    FELL_TRY(write_samples(&export, err));
    if (writing->tile.x > 0 || writing->tile.y > 0)
        return FELL_OK;
    if (export.options->plane == FELL_EXPORT_TERRAIN) {
        tell_legend(&export);
        return FELL_OK;
    }

    fell_view_warn_of_drops(export.ctx, writing->view, fell_writing_name(writing),
                            export.target.container == FELL_CONTAINER_MESH ? FELL_KEEPS_TERRAIN
                                                                           : 0);
    FELL_TRY(warn_of_waters(&export, err));
    warn_of_name(&export);
    if (!export.target.is_game || export.options->plane != FELL_EXPORT_WATER)
        advise(&export);
    return FELL_OK;
}
