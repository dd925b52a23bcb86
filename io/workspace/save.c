/* Saving a document: which format, with which terrain and art, and what that loses. */
#include "base/commit.h"
#include "workspace/document.h"

#include <fellmap/generator.h>
#include <fellmap/internal/attachment.h>
#include <fellmap/internal/history.h>
#include <fellmap/internal/image.h>

#include <assert.h>
#include <string.h>

/* One save, with all that its fell_writing points to. It must not move. */
typedef struct save_job {
    const fell_document *document;
    fell_writing writing;
    fell_save_options options;
    fell_styling styling;
    fell_level *level;
    fell_picture picture;
    char *stem;
} save_job;

static void release_job(save_job *job)
{
    fell_styling_release(&job->styling);
    fell_level_destroy(job->level);
    g_free(job->stem);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(save_job, release_job)

/* A path that names no format, or the document's own in general, keeps its format and dialect. */
fell_status fell_document_format_to_save(const fell_document *document, const char *path,
                                         const fell_save_options *options,
                                         const fell_format **format, fell_error *err)
{
    const fell_format *own = document->origin.format;
    const fell_format *by_suffix = fell_format_of_path(path);
    fell_save_options named = options ? *options : (fell_save_options){0};
    /* Many games call their Tiled maps .json. */
    const bool is_named_alike = fell_format_has(own, FELL_HOLDS_LAYERS) &&
                                by_suffix == fell_format_of_path(document->origin.path);
    if (!named.format && own && (!by_suffix || by_suffix == own->parent || is_named_alike))
        named.format = own->name;
    return fell_format_to_save(path, &named, format, err);
}

static char *stem_of(const char *path)
{
    char *stem = g_strdup(path);
    if (fell_format_of_path(path))
        *strrchr(stem, '.') = '\0';
    return stem;
}

static fell_status start_job(const fell_context *ctx, const fell_document *document,
                             const fell_view *view, const char *path,
                             const fell_save_options *options, save_job *job, fell_error *err)
{
    assert(document->is_resolved);
    job->document = document;
    job->options = options ? *options : (fell_save_options){0};
    job->options.is_mask |= document->origin.is_mask;
    if (!job->options.material_folder)
        job->options.material_folder = fell_assets_materials(document->assets);
    if (!job->options.marks)
        job->options.marks = fell_document_marks(document, &job->options.mark_count);

    /* Saving over a scenario that only names its map means saving that map, unless a merge has
     * changed the scenario itself. */
    const fell_origin *origin = &document->origin;
    const bool names_container = origin->container_source.text && origin->container &&
                                 fell_path_is_same_file(path, origin->container);
    if (names_container && !origin->is_in_memory)
        path = origin->path;
    job->stem = stem_of(path);

    const bool is_over_origin = document->has_file &&
                                fell_path_is_same_file(path, document->origin.path) &&
                                !fell_path_is_stdout(path);
    job->writing = (fell_writing){.ctx = ctx,
                                  .view = view,
                                  .path = path,
                                  .stem = job->stem,
                                  .options = &job->options,
                                  .origin = &document->origin,
                                  .assets = document->assets,
                                  .ours = document->ours ? &document->ours->origin : NULL,
                                  .is_over_origin = is_over_origin,
                                  .is_over_container = names_container && document->ours,
                                  .is_edit = is_over_origin || !job->options.format,
                                  .is_zoomed = document->is_zoomed,
                                  .materials = document->materials};
    if (document->origin.has_placements)
        FELL_TRY(fell_origin_motion(&document->origin, view, &job->writing.motion, err));
    FELL_TRY(
        fell_document_format_to_save(document, path, &job->options, &job->writing.format, err));

    const fell_rect cells = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    return fell_format_check_size(job->writing.format, cells.width, cells.height, err);
}

/* Gives the options the terrain set, with as much art as the format takes. */
static fell_status choose_terrain(save_job *job, fell_error *err)
{
    const fell_document *document = job->document;
    fell_writing *w = &job->writing;
    fell_render_options *picture = &job->options.picture;
    const fell_grid grid = fell_view_grid(w->view);
    const bool is_picture = fell_format_has(w->format, FELL_WRITES_PICTURE);
    const bool needs_icons = is_picture ? picture->style == FELL_STYLE_ICONS
                                        : fell_format_has(w->format, FELL_WRITES_ICONS);
    w->has_other_terrain = picture->terrain
                               ? picture->terrain != document->terrain
                               : fell_assets_describe(document->assets).terrain != NULL;
    fell_document_set_colors(document, picture);
    if (!picture->label)
        picture->label = fell_label_draw;

    if (is_picture)
        FELL_TRY(fell_document_draw_level(document, w, &job->level, &job->picture, err));
    if (job->level) {
        w->picture = &job->picture;
        return FELL_OK;
    }

    if (!picture->terrain && (needs_icons || fell_format_has(w->format, FELL_WRITES_LETTERS))) {
        w->borrows_terrain = true;
        return fell_assets_default(w->ctx, document->assets,
                                   needs_icons ? fell_use_with_icons(grid) : FELL_USE_WITHOUT_ICONS,
                                   &picture->terrain, err);
    }
    if (is_picture)
        return fell_document_apply_style(w->ctx, document, w->view, picture, &job->styling, err);
    if (needs_icons)
        return fell_document_add_sheets(w->ctx, document, w->view, &picture->terrain,
                                        &job->styling.icons, err);
    if (!fell_format_has(w->format, FELL_HOLDS_TERRAIN_SET))
        return FELL_OK;

    if (fell_document_records_set(document, w->view, picture->terrain))
        picture->terrain = NULL; /* The records are copied as they are. */
    return fell_assets_add_sheets(w->ctx, document->assets, grid, true, &picture->terrain, err);
}

static void warn(const fell_writing *w, fell_error *warning)
{
    fell_error_set_file(warning, w->path);
    fell_context_warn(w->ctx, warning);
}

static bool has_backgrounds(const fell_view *view)
{
    for (size_t i = 0; i < fell_view_palette_size(view); i++)
        if (*fell_view_palette_entry(view, i).background)
            return true;
    return false;
}

/* Warns of what the format's capabilities rule out. The format itself knows the rest. */
static void warn_of_dropped_parts(const fell_writing *w)
{
    fell_error warning;
    const bool is_converted = w->origin->source.name &&
                              !fell_format_has(w->format, FELL_WRITES_PICTURE) &&
                              fell_format_root(w->format) != fell_format_root(w->origin->format);
    if (is_converted && w->origin->state && w->origin->format->warn_of_extras) {
        w->origin->format->warn_of_extras(w);
    } else if (is_converted && w->origin->extras && !w->origin->is_partial &&
               !w->origin->container) {
        fell_error_set(&warning, FELL_OK, "%s drops %s", w->format->name, w->origin->extras);
        fell_error_set_file(&warning, w->origin->source.name);
        fell_context_warn(w->ctx, &warning);
    }
    if (is_converted && w->origin->has_marks) {
        fell_error_set(&warning, FELL_OK, "the marks of evalFn and drawFn are dropped");
        fell_error_advise(&warning, FELL_HINT_GENERATE_MARKS,
                          "only a map that has just been generated has them");
        warn(w, &warning);
    }
    if (!fell_format_is_flat(w->format))
        return;

    if (fell_view_has_plane(w->view, FELL_PLANE_HEIGHT)) {
        fell_error_set(
            &warning, FELL_OK, "%s holds terrain alone, and drops the heights%s%s", w->format->name,
            fell_view_has_plane(w->view, FELL_PLANE_WATER) ? " and water" : "",
            fell_view_has_plane(w->view, FELL_PLANE_OBJECTS) ? ", with all objects" : "");
        warn(w, &warning);
    }
    /* A game's format names each entry that it cannot spell. */
    if (!fell_format_has(w->format, FELL_HOLDS_BACKGROUNDS) && !w->format->game &&
        has_backgrounds(w->view)) {
        fell_error_set(&warning, FELL_OK, "%s drops the backgrounds that are no tunnel",
                       w->format->name);
        warn(w, &warning);
    }
}

static fell_status write_to(save_job *job, fell_output *output, fell_error *err)
{
    const fell_format *format = job->writing.format;
    const fell_document *document = job->document;
    const bool is_own_format =
        document->has_file && fell_format_root(format) == fell_format_root(document->origin.format);
    job->writing.output = output;
    const fell_status status =
        (is_own_format && format->rewrite ? format->rewrite : format->write)(&job->writing, err);
    return fell_output_close(output, status, err);
}

static fell_status run_job(save_job *job, fell_error *err)
{
    const fell_document *document = job->document;
    const fell_format *format = job->writing.format;
    const char *path = job->writing.path;
    if (document->is_live && job->writing.view == fell_map_view(document->map) &&
        format == document->origin.format && job->writing.is_over_origin) {
        if (job->options.written)
            job->options.written(job->options.user, path);
        return FELL_OK;
    }

    fell_commit_recover(job->writing.ctx, path);
    FELL_TRY(fell_check_replacing(document, &job->writing, err));

    /* Such a format's writer takes the same lock. */
    if (fell_format_has(format, FELL_HOLDS_HISTORY) && job->writing.is_over_origin)
        fell_file_lock_yield(document->origin.lock);
    FELL_TRY(choose_terrain(job, err));
    warn_of_dropped_parts(&job->writing);

    fell_output output;
    FELL_TRY(fell_output_open(&output, path, err));
    output.lock = document->origin.lock;
    output.written = job->options.written;
    output.user = job->options.user;
    return write_to(job, &output, err);
}

/* With `is_dry`, it only checks that the tile may replace what has its name. */
static fell_status save_tile(const save_job *whole, fell_point tile, bool is_dry, fell_error *err)
{
    const fell_writing *w = &whole->writing;
    g_autofree char *path =
        g_strdup_printf("%s_x%d_y%d%s", w->stem, tile.x, tile.y, w->path + strlen(w->stem));
    g_auto(save_job) job = {0};
    FELL_TRY(start_job(w->ctx, whole->document, w->view, path, &whole->options, &job, err));
    job.writing.tile = tile;
    return is_dry ? fell_check_replacing(job.document, &job.writing, err) : run_job(&job, err);
}

static fell_status save_tiles(const save_job *whole, fell_error *err)
{
    const fell_writing *w = &whole->writing;
    if (!w->format->count_tiles || fell_path_is_stdout(w->path))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "only heightmaps are written as tiles, and only to files");

    fell_point count;
    FELL_TRY(w->format->count_tiles(w, &count, err));
    for (int pass = 0; pass < 2; pass++)
        for (int32_t i = 0; i < count.x * count.y; i++)
            FELL_TRY(save_tile(whole, (fell_point){i % count.x, i / count.x}, pass == 0, err));
    return FELL_OK;
}

/* One layer is not the map. So the whole file is made, and opened again with all its layers. */
static fell_status open_flattened(const save_job *job, fell_document **flattened, fell_error *err)
{
    const fell_document *document = job->document;
    const fell_origin *origin = &document->origin;
    const fell_context *ctx = job->writing.ctx;
    g_auto(save_job) whole = {0};
    FELL_TRY(start_job(ctx, document, job->writing.view, origin->path,
                       &(fell_save_options){.lossy = job->options.lossy}, &whole, err));

    g_autoptr(GArray) finished = g_array_new(FALSE, FALSE, sizeof(fell_memory_file));
    fell_output output;
    fell_output_open_memory(&output, origin->path, finished);
    whole.writing.is_over_origin = true;
    FELL_TRY(write_to(&whole, &output, err));

    const fell_memory_file *text = &g_array_index(finished, fell_memory_file, 0);
    const fell_open_options opening = {.load.format = origin->format->name,
                                       .assets = document->assets};
    const fell_status status = fell_document_read(
        ctx, &(fell_file){origin->path, text->bytes, text->size}, &opening, flattened, err);
    g_free(text->name);
    g_free(text->bytes);
    return status;
}

static bool must_flatten(const save_job *job)
{
    return job->document->origin.shows_layer &&
           !fell_format_has(job->writing.format, FELL_HOLDS_LAYERS) &&
           !fell_format_has(job->writing.format, FELL_WRITES_PICTURE);
}

fell_status fell_document_save_view(const fell_context *ctx, const fell_document *document,
                                    const fell_view *view, const char *path,
                                    const fell_save_options *options, fell_error *err)
{
    g_auto(save_job) job = {0};
    FELL_TRY(start_job(ctx, document, view, path, options, &job, err));
    if (must_flatten(&job)) {
        g_autoptr(fell_document) flattened = NULL;
        FELL_TRY(open_flattened(&job, &flattened, err));
        return fell_document_save(ctx, flattened, job.writing.path, options, err);
    }
    return job.options.heights.tile_side ? save_tiles(&job, err) : run_job(&job, err);
}

fell_status fell_document_save(const fell_context *ctx, const fell_document *document,
                               const char *path, const fell_save_options *options, fell_error *err)
{
    return fell_document_save_view(ctx, document, fell_map_view(document->map), path, options, err);
}

fell_status fell_save_check(const fell_context *ctx, const fell_document *document,
                            const char *path, const fell_save_options *options, fell_error *err)
{
    g_auto(save_job) job = {0};
    if (document) {
        FELL_TRY(start_job(ctx, document, fell_map_view(document->map), path, options, &job, err));
    } else {
        job.options = options ? *options : (fell_save_options){0};
        job.stem = stem_of(path);
        job.writing =
            (fell_writing){.ctx = ctx, .path = path, .stem = job.stem, .options = &job.options};
        FELL_TRY(fell_format_to_save(path, options, &job.writing.format, err));
    }

    g_autoptr(fell_assets) own_assets = NULL;
    if (!document) {
        FELL_TRY(fell_assets_create(ctx, NULL, &own_assets, err));
        job.writing.assets = own_assets;
    }

    fell_commit_recover(ctx, job.writing.path);
    FELL_TRY(fell_output_check(job.writing.path, err));
    /* Tiles have names of their own, and how many there are depends on the map. */
    return job.options.heights.tile_side ? FELL_OK
                                         : fell_check_replacing(document, &job.writing, err);
}

fell_status fell_document_write(const fell_context *ctx, const fell_document *document,
                                const char *name, const fell_save_options *options,
                                fell_files *files, fell_error *err)
{
    g_auto(save_job) job = {0};
    *files = (fell_files){0};
    name = name ? name : FELL_NAMELESS;
    FELL_TRY(start_job(ctx, document, fell_map_view(document->map), name, options, &job, err));
    FELL_TRY(choose_terrain(&job, err));
    warn_of_dropped_parts(&job.writing);

    g_autoptr(GArray) finished = g_array_new(FALSE, FALSE, sizeof(fell_memory_file));
    fell_output output;
    fell_output_open_memory(&output, name, finished);
    const fell_status status = write_to(&job, &output, err);

    *files = (fell_files){g_new0(fell_file, finished->len), finished->len};
    for (size_t i = 0; i < files->count; i++) {
        const fell_memory_file *file = &g_array_index(finished, fell_memory_file, i);
        files->items[i] = (fell_file){file->name, file->bytes, file->size};
    }
    if (status != FELL_OK)
        fell_files_release(files);
    return status;
}

void fell_files_release(fell_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        g_free((void *)files->items[i].name);
        g_free((void *)files->items[i].bytes);
    }
    g_free(files->items);
    *files = (fell_files){0};
}

fell_status fell_document_list_losses(const fell_context *ctx, const fell_document *document,
                                      const char *path, const fell_save_options *options,
                                      fell_error *err)
{
    g_auto(save_job) job = {0};
    FELL_TRY(start_job(ctx, document, fell_map_view(document->map), path, options, &job, err));
    if (must_flatten(&job)) {
        g_autoptr(fell_document) flattened = NULL;
        FELL_TRY(open_flattened(&job, &flattened, err));
        return fell_document_list_losses(ctx, flattened, path, options, err);
    }
    job.options.lossy = job.options.replacing == FELL_REPLACE_ANY;

    fell_error loss;
    if (fell_check_replacing(document, &job.writing, &loss) != FELL_OK &&
        loss.code == FELL_CODE_WOULD_LOSE) {
        loss.status = FELL_OK;
        fell_context_warn(ctx, &loss);
    }

    job.options.lossy = true;
    job.options.replacing = FELL_REPLACE_ANY;
    warn_of_dropped_parts(&job.writing);
    if (!job.writing.format->losses)
        return FELL_OK;

    FELL_TRY(choose_terrain(&job, err));
    return job.writing.format->losses(&job.writing, err);
}

/* For a map that came from no file. It may still hold a terrain set, as an opened world does. */
static fell_status save_bare_view(const fell_context *ctx, const fell_view *view, const char *path,
                                  const fell_save_options *options, fell_error *err)
{
    g_autoptr(fell_document) document = NULL;
    FELL_TRY(fell_document_start(ctx, NULL, NULL, &document, err));
    FELL_TRY(fell_world_terrain(ctx, view, false, &document->origin.terrain, err));
    document->terrain = document->origin.terrain;
    document->is_resolved = true;
    return fell_document_save_view(ctx, document, view, path, options, err);
}

fell_status fell_view_save(const fell_context *ctx, const fell_view *view, const char *path,
                           const fell_save_options *options, fell_error *err)
{
    const fell_format *format;
    FELL_TRY(fell_format_to_save(path, options, &format, err));
    fell_save_options named = options ? *options : (fell_save_options){0};
    named.format = format->name;

    const fell_document *loaded = fell_view_attachment(view);
    if (!loaded)
        return save_bare_view(ctx, view, path, &named, err);

    /* Other threads may be saving the map too, so the set is found in a copy. */
    fell_document document = *loaded;
    if (!document.is_resolved)
        FELL_TRY(fell_document_resolve(ctx, &document, NULL, err));
    return fell_document_save_view(ctx, &document, view, path, &named, err);
}
