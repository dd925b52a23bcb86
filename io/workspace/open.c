/* Opening a document: which format, then its reader, then its terrain set. */
#include "assets/recipes/load.h"
#include "assets/wesnoth/eras.h"
#include "base/commit.h"
#include "base/groups.h"
#include "base/system.h"
#include "workspace/document.h"

#include <fellmap/internal/attachment.h>
#include <fellmap/internal/scenario.h>

#include <string.h>

/* The format that the options name, or else that of the suffix, or NULL. */
static fell_status find_stated_format(const char *path, const fell_load_options *options,
                                      const fell_format **format, fell_error *err)
{
    *format = fell_format_of_path(path);
    if (options->format)
        FELL_TRY(fell_format_find(path, options->format, format, err));
    if (!*format || (*format)->read)
        return FELL_OK;

    fell_error_set(err, FELL_ERROR_ARGUMENT, "the format %s can only be written", (*format)->name);
    fell_error_set_file(err, path);
    return FELL_ERROR_ARGUMENT;
}

static fell_status read_bytes(const fell_context *ctx, fell_origin *origin, const fell_file *memory,
                              fell_error *err)
{
    const fell_format *format = origin->format;
    const size_t limit = format && format->max_bytes ? format->max_bytes : FELL_MAX_MAP_TEXT;
    if (memory)
        return fell_file_copy(&(fell_source){origin->path, memory->bytes, memory->size}, limit,
                              &origin->source, err);
    if (!format || !format->streams)
        return fell_groups_read(ctx, NULL, origin->path, limit, &origin->source, err);

    origin->source =
        (fell_source){.name = strcmp(origin->path, "-") == 0 ? "<stdin>" : origin->path};
    return FELL_OK;
}

fell_status fell_document_load_file(const fell_context *ctx, fell_document *document,
                                    const char *path, const fell_file *memory,
                                    const fell_open_options *options, fell_confidence *match,
                                    fell_error *err)
{
    fell_origin *origin = &document->origin;
    origin->path = g_strdup(path);
    origin->is_in_memory = memory || strcmp(path, "-") == 0;
    document->has_file = true;
    FELL_TRY(find_stated_format(path, &options->load, &origin->format, err));
    FELL_TRY(fell_letters_check(options->load.letters, err));

    document->letters = g_strdupv((char **)options->load.letters);
    if (!memory && strcmp(path, "-") != 0)
        fell_commit_recover(ctx, path);

    /* Other writers are kept off from before it is read. A read-only scenario may still name a map
     * that can be changed. */
    if (options->access == FELL_ACCESS_WRITE && !memory && fell_system_can_write(path) &&
        !fell_format_has(origin->format, FELL_HOLDS_HISTORY))
        FELL_TRY(fell_file_lock_take(ctx, path, "map", &origin->lock, err));
    FELL_TRY(read_bytes(ctx, origin, memory, err));

    *match = FELL_CONFIDENCE_CERTAIN;
    if (!options->load.format && (!origin->format || origin->format->has_shared_suffix)) {
        const fell_sniffing sniffing = {.path = path,
                                        .source = &origin->source,
                                        .by_suffix = origin->format,
                                        .has_database = fell_assets_have_database(document->assets),
                                        .is_in_memory = memory != NULL};
        origin->format = fell_format_sniff(&sniffing, match);
    }
    if (origin->format->streams && !memory)
        fell_file_release(&origin->source);
    if (fell_format_has(origin->format, FELL_HOLDS_HISTORY))
        g_clear_pointer(&origin->lock, fell_file_lock_destroy);
    return FELL_OK;
}

fell_status fell_terrain_set_copy(const fell_context *ctx, const fell_terrain_set *set,
                                  fell_grid grid, fell_terrain_set **copy, fell_error *err)
{
    FELL_TRY(fell_terrain_set_create(ctx, set, copy, err));
    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(set, &count); count > 0; count--, at++) {
        const fell_icon_sheet *sheet = fell_terrain_set_sheet(set, at, grid);
        if (sheet)
            FELL_TRY(fell_terrain_set_put_sheet(*copy, at->id, grid, sheet, err));
    }
    return FELL_OK;
}

static fell_status start_tracking(fell_map *map, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, NULL, &edit, err));
    FELL_TRY(
        fell_edit_track(edit, &(fell_motion){.grid = fell_view_grid(fell_map_view(map))}, err));
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(map, err);
}

fell_status fell_document_parse(const fell_context *ctx, fell_document *document,
                                const fell_open_options *options, bool is_checked, fell_error *err)
{
    fell_origin *origin = &document->origin;
    const bool has_letters = fell_format_has(origin->format, FELL_WRITES_LETTERS);
    fell_load_options load = options->load;
    if (!load.material_folder)
        load.material_folder = fell_assets_materials(document->assets);
    if (has_letters && !load.terrain)
        FELL_TRY(fell_assets_letters(ctx, document->assets, &load.terrain, err));

    /* A reader may go on to another file, and so replace the origin's path. */
    g_autofree char *path = g_strdup(origin->path);
    fell_reading reading = {.ctx = ctx,
                            .path = path,
                            .source = &origin->source,
                            .options = &load,
                            .assets = document->assets,
                            .access = options->access,
                            .keeps_masks_bare = options->keeps_masks_bare,
                            .output_format = document->output_format,
                            .output_options = document->output_options,
                            .is_checked = is_checked,
                            .origin = origin};
    const fell_status status = origin->format->read(&reading, err);
    fell_document_set_map(document, reading.map);
    if (status == FELL_ERROR_INPUT && origin->source.text && !origin->format->streams)
        fell_file_refuse_utf16(&origin->source, err);
    FELL_TRY(status);

    if (origin->has_placements)
        FELL_TRY(start_tracking(document->map, err));
    if (!origin->state)
        fell_file_release(&origin->source);
    /* The caller's set need not outlive the document. */
    if (has_letters && options->load.terrain)
        FELL_TRY(fell_terrain_set_copy(ctx, load.terrain, load.grid, &origin->terrain, err));
    return FELL_OK;
}

static fell_status refuse_scenario(const char *path, fell_error *err)
{
    fell_error_set(err, FELL_ERROR_INPUT, "a scenario's map depends on a seed");
    fell_error_set_code(err, FELL_CODE_IS_SCENARIO);
    fell_error_set_file(err, path);
    fell_error_advise(err, FELL_HINT_GENERATE_SCENARIO, "generate it instead");
    return FELL_ERROR_INPUT;
}

/* Says what a file is that turned out to be no map. */
static void explain_failure(const fell_document *document, const char *path, fell_error *err)
{
    if (fell_path_is_recipe(path)) {
        fell_error_set(err, FELL_ERROR_INPUT, "this is a recipe, not a map");
        fell_error_set_code(err, FELL_CODE_IS_RECIPE);
        fell_error_set_file(err, path);
        fell_error_advise(err, FELL_HINT_GENERATE_RECIPE, "generate its map instead");
    } else if (document->origin.source.text && document->origin.format->game) {
        fell_format_hint_at_contents(&document->origin.source, err);
    }
}

/* All but finding the terrain set. */
static fell_status read_document(const fell_context *ctx, fell_document *document, const char *path,
                                 const fell_file *memory, const fell_open_options *options,
                                 fell_error *err)
{
    if (!memory && fell_path_is_scenario(path))
        return refuse_scenario(path, err);

    fell_confidence match;
    FELL_TRY(fell_document_load_file(ctx, document, path, memory, options, &match, err));
    const fell_status status = fell_document_parse(ctx, document, options, false, err);
    if (status == FELL_ERROR_INPUT)
        explain_failure(document, path, err);
    FELL_TRY(status);

    document->is_live = !memory && options->access == FELL_ACCESS_WRITE &&
                        fell_format_has(document->origin.format, FELL_HOLDS_HISTORY);
    return FELL_OK;
}

static fell_status open_unresolved(const fell_context *ctx, const char *path,
                                   const fell_file *memory, const fell_open_options *options,
                                   fell_document **document, fell_error *err)
{
    g_autoptr(fell_document) made = NULL;
    FELL_TRY(fell_document_start(ctx, options->assets, &options->assets_desc, &made, err));
    FELL_TRY(read_document(ctx, made, path, memory, options, err));
    *document = g_steal_pointer(&made);
    return FELL_OK;
}

fell_status fell_document_open_for(const fell_context *ctx, const char *path,
                                   const fell_open_options *options, const fell_format *format,
                                   const fell_save_options *saving, fell_document **document,
                                   fell_error *err)
{
    g_autoptr(fell_document) made = NULL;
    FELL_TRY(fell_document_start(ctx, options->assets, &options->assets_desc, &made, err));
    made->output_format = format;
    made->output_options = saving;
    FELL_TRY(read_document(ctx, made, path, NULL, options, err));
    FELL_TRY(fell_document_resolve(ctx, made, NULL, err));
    *document = g_steal_pointer(&made);
    return FELL_OK;
}

fell_status fell_document_open_as(const fell_context *ctx, const char *path,
                                  const fell_file *memory, const fell_format *format,
                                  const fell_open_options *options, fell_document **document,
                                  fell_error *err)
{
    g_autoptr(fell_document) made = NULL;
    *document = NULL;
    FELL_TRY(fell_document_start(ctx, options->assets, &options->assets_desc, &made, err));

    /* The reader is not told the name, so it finds the dialect itself. */
    fell_open_options named = *options;
    named.load.format = fell_format_root(format)->name;
    fell_confidence match;
    FELL_TRY(fell_document_load_file(ctx, made, path, memory, &named, &match, err));
    FELL_TRY(fell_document_parse(ctx, made, options, false, err));
    *document = g_steal_pointer(&made);
    return FELL_OK;
}

static fell_status open_document(const fell_context *ctx, const char *path, const fell_file *memory,
                                 const fell_open_options *options, fell_document **document,
                                 fell_error *err)
{
    static const fell_open_options defaults = {0};
    g_autoptr(fell_document) made = NULL;
    *document = NULL;
    FELL_TRY(open_unresolved(ctx, path, memory, options ? options : &defaults, &made, err));
    FELL_TRY(fell_document_resolve(ctx, made, NULL, err));
    *document = g_steal_pointer(&made);
    return FELL_OK;
}

fell_status fell_document_open(const fell_context *ctx, const char *path,
                               const fell_open_options *options, fell_document **document,
                               fell_error *err)
{
    return open_document(ctx, path, NULL, options, document, err);
}

fell_status fell_document_read(const fell_context *ctx, const fell_file *file,
                               const fell_open_options *options, fell_document **document,
                               fell_error *err)
{
    return open_document(ctx, file->name ? file->name : FELL_NAMELESS, file, options, document,
                         err);
}

/* Called while the map that owns the document is destroyed. */
static void destroy_from_map(void *data)
{
    fell_document *document = data;
    document->map = NULL;
    fell_document_destroy(document);
}

fell_status fell_map_load(const fell_context *ctx, const char *path,
                          const fell_load_options *options, fell_map **map, fell_error *err)
{
    const fell_open_options opening = {.load = options ? *options : (fell_load_options){0}};
    fell_document *document;
    *map = NULL;
    FELL_TRY(open_unresolved(ctx, path, NULL, &opening, &document, err));

    *map = document->map;
    fell_map_set_attachment(*map, (fell_attachment){document, destroy_from_map});
    return FELL_OK;
}
