/* From one file to another, with the upgrading and resampling that lie between. */
#include "workspace/document.h"

#include <fellmap/generator.h>
#include <fellmap/internal/inspect.h>

typedef struct conversion {
    const fell_context *ctx;
    const char *to;
    const fell_convert_options *options;
    const fell_format *format; /* Of the output. */
    fell_open_options open;
    fell_save_options save;
    fell_import_report report;
    fell_document *document;
} conversion;

static void warn_of_ignored_options(const conversion *c)
{
    const fell_import_options *given = &c->open.load.heights;
    const bool has_range = given->range.low != given->range.high;
    const bool is_resampled = given->width || given->z_scale > 0 || c->save.picture.region.width;
    if (!given->raw_width && !given->units && !has_range && !given->voids && given->sea_rise == 0 &&
        !given->has_nodata && !given->water_mask && (is_resampled || !given->has_sea))
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "the options for reading a heightmap do not apply to this file");
    fell_error_set_code(&warning, FELL_CODE_IMPORT_IGNORED);
    if (has_range)
        fell_error_advise(&warning, FELL_HINT_RANGE_OF_OUTPUT, "the output has a range of its own");
    fell_context_warn(c->ctx, &warning);
}

/* Samples land down to cells, which is all that an empty recipe does. */
static fell_status save_sampled(const conversion *c, fell_error *err)
{
    static const char text[] = "terrain=default; map Sampled {};";
    static const fell_engine engine = FELL_ENGINE_FELLMAP;
    const fell_load_options *load = &c->options->open.load;
    const fell_generator_desc desc = {.path = "",
                                      .text = {.bytes = text, .size = sizeof text - 1},
                                      .engine = &engine,
                                      .base = c->document,
                                      .width = load->heights.width,
                                      .height = load->heights.height,
                                      .has_grid = !c->format->game,
                                      .grid = load->grid,
                                      .assets = c->document->assets};
    fell_generator *generator;
    FELL_TRY(fell_generator_open(c->ctx, &desc, &generator, err));

    fell_document *sampled = NULL;
    fell_status status = fell_generator_prepare(
        c->ctx, generator, fell_generator_purpose(generator, c->format, FELL_STYLE_AUTO), err);
    if (status == FELL_OK)
        status = fell_generator_run(c->ctx, generator, NULL, &sampled, err);
    /* The cells keep the land's own terrain set, unless they have become a game's codes. */
    if (status == FELL_OK)
        status = fell_document_save_view(c->ctx, c->format->game ? sampled : c->document,
                                         fell_map_view(sampled->map), c->to, &c->save, err);
    fell_document_destroy(sampled);
    fell_generator_destroy(generator);
    return status;
}

/* Whether a map that was not imported must be made anew, since its format's writer cannot do that.
 */
static bool needs_resampling(const conversion *c)
{
    const fell_import_options *importing = &c->open.load.heights;
    const bool has_heights =
        fell_view_has_plane(fell_map_view(c->document->map), FELL_PLANE_HEIGHT);
    return !fell_format_is_heightmap(c->format) &&
           (importing->width || (importing->z_scale > 0 && has_heights));
}

/* A heightmap is resampled and scaled as it is read. Any other map is here, or as it is written. */
static fell_status save_resampled(conversion *c, fell_error *err)
{
    const fell_view *view = fell_map_view(c->document->map);
    const fell_import_options *importing = &c->open.load.heights;
    const bool is_imported = c->report.source_width > 0;
    if (!is_imported)
        warn_of_ignored_options(c);

    g_autoptr(fell_map) resampled = NULL;
    const bool holds_all = fell_format_has(c->format, FELL_HOLDS_TERRAIN | FELL_HOLDS_HEIGHTS);
    const fell_rect crop = holds_all ? c->save.picture.region : (fell_rect){0};
    if (crop.width || (!is_imported && needs_resampling(c))) {
        fell_import_options options =
            is_imported ? (fell_import_options){.no_height_warning = true} : *importing;
        if (is_imported || !importing->has_sea)
            FELL_TRY(fell_view_sea(view, &options.sea, err));
        FELL_TRY(fell_view_resample(c->ctx, view, crop, &options, &resampled, err));
        view = fell_map_view(resampled);
        c->report.width = fell_view_bounds(view, FELL_PLANE_HEIGHT).width;
        c->report.height = fell_view_bounds(view, FELL_PLANE_HEIGHT).height;
    } else if ((!is_imported || !c->save.picture.region.width) && !c->save.heights.width) {
        c->save.heights.width = c->options->open.load.heights.width;
        c->save.heights.height = c->options->open.load.heights.height;
    }
    if (importing->z_scale > 0 && c->save.heights.z_scale == 0)
        c->save.heights.z_scale = is_imported ? 1 : importing->z_scale;

    if ((is_imported || resampled) && c->options->imported)
        c->options->imported(c->options->user, view, &c->report);
    return fell_document_save_view(c->ctx, c->document, view, c->to, &c->save, err);
}

/* A lossy save would turn all of a world's terrain into grass, where sampling translates it. */
static void hint_at_sampling(const conversion *c, fell_error *err)
{
    const fell_terrain_set *terrain = c->document->terrain;
    if (!err || err->code != FELL_CODE_CANNOT_HOLD || !c->format->game || !terrain ||
        fell_terrain_set_conventions(terrain)->game ||
        !fell_view_has_plane(fell_map_view(c->document->map), FELL_PLANE_HEIGHT))
        return;
    fell_error_advise(err, FELL_HINT_RESAMPLE_TO_HEXES,
                      "resampling it to 64x64 turns the land into hexes of the game's terrain");
    fell_error_add_value(err, "path", "%s", c->document->origin.path);
}

static fell_status open_input(conversion *c, const char *from, fell_error *err)
{
    /* A scenario places a mask by its first cell, so a border would move it. */
    c->open.keeps_masks_bare = !fell_format_has(c->format, FELL_WRITES_PICTURE);
    fell_import_options *importing = &c->open.load.heights;
    importing->report = &c->report;
    /* The output may be smaller than the map that the land goes through. */
    if (importing->width &&
        (c->save.heights.plane > FELL_EXPORT_HEIGHT || fell_format_is_flat(c->format))) {
        importing->width = MAX(importing->width, FELL_MIN_VERTEX_SIDE);
        importing->height = MAX(importing->height, FELL_MIN_VERTEX_SIDE);
    }

    FELL_TRY(
        fell_document_open_for(c->ctx, from, &c->open, c->format, &c->save, &c->document, err));
    if (c->options->opened)
        c->options->opened(c->options->user, c->document);
    if (!c->options->keeps_codes)
        FELL_TRY(fell_document_upgrade(c->ctx, c->document, c->options->deprecated, err));
    fell_view_warn_of_unknown(c->ctx, fell_map_view(c->document->map), c->document->terrain);
    return FELL_OK;
}

static fell_status add_places(const conversion *c, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(c->document->map, "add places", &edit, err));
    const fell_status status = fell_edit_add_places(c->ctx, edit, c->options->places, err);
    if (status != FELL_OK) {
        fell_edit_abort(edit);
        return status;
    }
    return fell_edit_commit(edit, err);
}

/* Elevation data is cut to its box as it is read. Of a world, the box is a region. */
static fell_status apply_earth_options(conversion *c, fell_error *err)
{
    const fell_import_options *importing = &c->open.load.heights;
    const fell_box box = importing->box;
    if (c->options->places)
        FELL_TRY(add_places(c, err));
    if (c->report.source_width > 0)
        return FELL_OK;

    if (importing->more_paths && *importing->more_paths)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "only tiles of elevation data can be joined, and '%s' is none",
                         c->document->origin.path);
    if (box.south == 0 && box.north == 0)
        return FELL_OK;
    if (c->save.picture.region.width || fell_format_is_flat(c->format))
        return FELL_FAIL(
            err, FELL_ERROR_ARGUMENT,
            "a box on a world goes neither with a region nor with a format that has no heights");
    return fell_view_tiles_in(fell_map_view(c->document->map), box, &c->save.picture.region, err);
}

static fell_status convert(conversion *c, const char *from, fell_error *err)
{
    FELL_TRY(fell_format_to_save(c->to, &c->save, &c->format, err));
    c->save.format = c->format->name;

    if (c->format->upgrade) {
        fell_upgrading upgrading = {.ctx = c->ctx,
                                    .from = from,
                                    .to = c->to,
                                    .options = c->options,
                                    .assets = c->open.assets};
        bool is_done = false;
        if (c->open.load.format)
            FELL_TRY(fell_format_find(from, c->open.load.format, &upgrading.era, err));
        FELL_TRY(c->format->upgrade(&upgrading, &is_done, err));
        if (is_done)
            return FELL_OK;
    }

    /* Importing may take long, so a refusal comes first. */
    if (!fell_path_is_same_file(from, c->to) &&
        fell_format_has(fell_format_of_path(from), FELL_READS_HEIGHTMAP))
        FELL_TRY(fell_save_check(c->ctx, NULL, c->to, &c->save, err));

    if (c->open.load.heights.repair == FELL_REPAIR_NONE &&
        fell_format_has(c->format, FELL_HOLDS_TERRAIN | FELL_HOLDS_HEIGHTS))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a world keeps the slope rule, so its repair cannot be left out");

    FELL_TRY(open_input(c, from, err));
    FELL_TRY(apply_earth_options(c, err));
    if (c->open.load.heights.width && fell_format_is_flat(c->format) &&
        fell_view_has_plane(fell_map_view(c->document->map), FELL_PLANE_HEIGHT))
        return save_sampled(c, err);
    const fell_status status = save_resampled(c, err);
    if (status != FELL_OK)
        hint_at_sampling(c, err);
    return status;
}

fell_status fell_convert(const fell_context *ctx, const char *from, const char *to,
                         const fell_convert_options *options, fell_error *err)
{
    static const fell_convert_options defaults = {0};
    options = options ? options : &defaults;
    conversion c = {
        .ctx = ctx, .to = to, .options = options, .open = options->open, .save = options->save};
    g_autoptr(fell_assets) own_assets = NULL;
    if (!c.open.assets) {
        FELL_TRY(fell_assets_create(ctx, &c.open.assets_desc, &own_assets, err));
        c.open.assets = own_assets;
    }

    const fell_status status = convert(&c, from, err);
    if (options->open.load.heights.report)
        *options->open.load.heights.report = c.report;
    fell_document_destroy(c.document);
    return status;
}
