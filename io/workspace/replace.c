/* Which files a save may replace. The rules hold for every format, which only adds its `guard`. */
#include "assets/assets.h"
#include "workspace/document.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/entry.h>
#include <fellmap/internal/history.h>

#include <string.h>

static bool is_among(const char *path, const char *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (others[i] && fell_path_is_same_file(path, others[i]))
            return true;
    return false;
}

static bool is_read_by(const fell_document *document, const char *path)
{
    const fell_origin *origin = &document->origin;
    const char *const files[] = {document->has_file ? origin->path : NULL, origin->container,
                                 document->recipe};
    return is_among(path, files, G_N_ELEMENTS(files)) ||
           (origin->parts &&
            is_among(path, (const char *const *)origin->parts->pdata, origin->parts->len)) ||
           (document->base && is_read_by(document->base, path)) ||
           fell_assets_use_file(document->assets, path);
}

bool fell_document_has_history(const fell_document *document)
{
    if (document->ours)
        return fell_document_has_history(document->ours);
    return fell_format_has(document->origin.format, FELL_HOLDS_HISTORY) &&
           fell_map_is_world(document->map) && fell_world_history(document->map).count > 0;
}

static bool is_own_format(const fell_document *document, const fell_writing *w)
{
    return document && document->has_file &&
           fell_format_root(w->format) == fell_format_root(document->origin.format) &&
           !fell_format_has(w->format, FELL_WRITES_PICTURE);
}

static bool is_in_game(const fell_document *document, const char *path)
{
    const char *game_data = fell_assets_game_data(document->assets);
    g_autofree char *data = game_data ? g_canonicalize_filename(game_data, NULL) : NULL;
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return data && fell_path_is_below(whole, data);
}

/* Someone who edits an add-on's scenario does not mean to change the game. */
static fell_status check_borrowed_map(const fell_document *document, const fell_writing *w,
                                      fell_error *err)
{
    const fell_origin *origin = &document->origin;
    if (!w->is_over_origin || !origin->container || w->options->replacing == FELL_REPLACE_ANY ||
        !is_in_game(document, origin->path) || is_in_game(document, origin->container))
        return FELL_OK;
    fell_refuse_to_replace(w->path, err,
                           "it is not changed, since the scenario's map is the game's own");
    fell_error_advise(err, FELL_HINT_SAVE_ELSEWHERE, "write to another file");
    return FELL_ERROR_INPUT;
}

/* An edit must not lose what the document left unread, even if it goes to another file. */
static fell_status check_edit(const fell_document *document, const fell_writing *w, fell_error *err)
{
    const bool loses_history = w->is_over_origin && fell_document_has_history(document) &&
                               !document->is_live && !w->options->keeps_history;
    const bool loses_parts = document->origin.is_partial && w->is_edit &&
                             (w->is_over_origin || !fell_format_is_heightmap(w->format));
    const bool is_forced = w->is_over_origin && w->options->replacing == FELL_REPLACE_ANY;
    if (!(loses_history || loses_parts) || w->options->lossy || is_forced)
        return FELL_OK;

    const char *lost = loses_history ? "its history" : document->origin.extras;
    if (w->is_over_origin)
        fell_refuse_to_replace(w->path, err, "saving over it would lose %s", lost);
    else
        fell_refuse_to_replace(document->origin.source.name, err, "a changed copy would lack %s",
                               lost);

    /* A copy of a file that was read in part would be refused too. */
    if (loses_history || fell_format_is_heightmap(w->format))
        fell_error_advise(err, FELL_HINT_SAVE_ELSEWHERE,
                          "write to another file, or allow the loss");
    else
        fell_error_advise(err, FELL_HINT_ALLOW_DROP, "allow the loss");
    return FELL_ERROR_INPUT;
}

static bool has_objects(const fell_view *view)
{
    uint16_t value;
    return fell_view_has_plane(view, FELL_PLANE_OBJECTS) &&
           (!fell_view_is_uniform(view, FELL_PLANE_OBJECTS,
                                  fell_view_bounds(view, FELL_PLANE_OBJECTS), &value) ||
            value);
}

/* Whether the new file will hold the same around its map, as when a command is run again. */
static bool has_same_extras(const fell_context *quiet, const fell_document *old,
                            const fell_document *document, const fell_writing *w)
{
    fell_files files;
    const bool is_twin = document && fell_format_has(w->format, FELL_HOLDS_LAYERS) &&
                         fell_document_is_level(document);
    if (!(is_twin || is_own_format(document, w)) || !document->origin.extras ||
        old->origin.is_partial ||
        fell_document_write(quiet, document, w->path, w->options, &files, NULL) != FELL_OK)
        return false;

    const fell_open_options options = {.load.letters = w->options->letters,
                                       .assets = document->assets};
    g_autoptr(fell_document) fresh = NULL;
    fell_document_open_as(quiet, w->path, &files.items[0], w->format, &options, &fresh, NULL);
    fell_files_release(&files);
    return fresh && fell_document_same_around(old, fresh);
}

/* Whether it has icons for a terrain that the default set lacks. */
static bool has_own_art(const fell_context *quiet, const fell_document *old)
{
    const fell_terrain_set *own = old->origin.terrain;
    const fell_terrain_set *standard;
    if (!own ||
        fell_assets_default(quiet, old->assets, FELL_USE_WITHOUT_ICONS, &standard, NULL) != FELL_OK)
        return false;

    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(own, &count); count > 0; count--, at++)
        if (fell_terrain_set_sheet(own, at, fell_view_grid(fell_map_view(old->map))) &&
            !fell_terrain_set_find(standard, at->id))
            return true;
    return false;
}

/* What the old file holds and the new one will not, or NULL. */
static const char *find_loss(const fell_context *quiet, const fell_document *old,
                             const fell_document *document, const fell_writing *w)
{
    if (fell_document_has_history(old))
        return "its history";
    if (old->origin.extras && !old->origin.is_plain && !has_same_extras(quiet, old, document, w))
        return old->origin.extras;
    if (old->origin.container && !old->origin.extras)
        return "its scenario";
    if (!w->view)
        return NULL;

    const fell_view *view = fell_map_view(old->map);
    if (fell_view_has_record(view, FELL_RECORD_ROUTES) &&
        !fell_view_has_record(w->view, FELL_RECORD_ROUTES))
        return "its routes";
    if (has_objects(view) && !has_objects(w->view))
        return "its objects";
    if (fell_view_has_plane(view, FELL_PLANE_HEIGHT) &&
        !fell_view_has_plane(w->view, FELL_PLANE_HEIGHT))
        return "its heights";
    if (fell_format_has(w->format, FELL_WRITES_ICONS) && !document->terrain &&
        !w->options->picture.terrain && has_own_art(quiet, old))
        return "its art";
    return NULL;
}

/* A note or a spreadsheet reads as a map too, but few of its cells are then any known terrain. */
static fell_status check_vocabulary(const fell_context *ctx, fell_document *old,
                                    const fell_document *document, const fell_writing *w,
                                    fell_error *err)
{
    const fell_view *view = fell_map_view(old->map);
    FELL_TRY(fell_document_resolve(ctx, old, NULL, err));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < fell_view_palette_size(w->view); i++)
        g_hash_table_add(names, (void *)fell_view_palette_entry(w->view, i).terrain);

    const fell_terrain_set *fallback;
    FELL_TRY(fell_assets_letters(ctx, old->assets, &fallback, err));
    const fell_terrain_set *const sets[] = {old->terrain, document->terrain, fallback};

    const size_t count = fell_view_palette_size(view);
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        /* A lossy save writes a question mark for terrain without a letter. */
        bool is_known =
            g_hash_table_contains(names, entry.terrain) || strcmp(entry.terrain, "?") == 0;
        for (size_t s = 0; s < G_N_ELEMENTS(sets); s++)
            is_known |= sets[s] && fell_terrain_set_knows(sets[s], &entry);
        known += is_known;
    }

    /* Most letters are some terrain's, so plain text must have no other. */
    if (fell_format_has(w->format, FELL_WRITES_LETTERS) ? known == count : 2 * known >= count)
        return FELL_OK;
    return fell_refuse_to_replace(w->path, err,
                                  "it is not replaced, since its text is no map of known terrain");
}

static bool ask_outer(void *user)
{
    return fell_context_canceled(user);
}

static fell_status check_contents(const fell_context *quiet, const fell_document *document,
                                  const fell_writing *w, fell_error *err)
{
    const fell_open_options options = {.load.letters = w->options->letters,
                                       .load.terrain = document ? document->terrain : NULL,
                                       .load.material_folder = w->options->material_folder,
                                       .assets = document ? document->assets : NULL,
                                       .keeps_masks_bare = true};
    g_autoptr(fell_document) old = NULL;
    const fell_status status =
        fell_document_open_as(quiet, w->path, NULL, w->format, &options, &old, err);
    if (status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT || status == FELL_ERROR_ARGUMENT)
        return fell_refuse_to_replace(w->path, err,
                                      "it is not replaced, since it cannot be read as %s",
                                      fell_format_root(w->format)->title);
    FELL_TRY(status);

    const char *lost = find_loss(quiet, old, document, w);
    if (lost)
        return fell_refuse_to_replace(w->path, err, "replacing it would lose %s", lost);
    if (!w->view)
        return FELL_OK;

    /* A single word passes for a row of letters, or for one code. */
    const bool reads_words = fell_format_has(w->format, FELL_WRITES_LETTERS) || w->format->game;
    if (reads_words && fell_view_bounds(fell_map_view(old->map), FELL_PLANE_TERRAIN).height == 1 &&
        fell_view_bounds(w->view, FELL_PLANE_TERRAIN).height > 1)
        return fell_refuse_to_replace(w->path, err,
                                      "it is not replaced, since a single line may be no map");
    return w->format->reads_any_text ? check_vocabulary(quiet, old, document, w, err) : FELL_OK;
}

/* The old file's warnings are of no interest. */
static fell_status check_contents_quietly(const fell_document *document, const fell_writing *w,
                                          fell_error *err)
{
    const fell_context_desc desc = {.canceled = ask_outer, .user = (void *)w->ctx};
    fell_context *quiet;
    FELL_TRY(fell_context_create(&desc, &quiet, err));
    const fell_status status = check_contents(quiet, document, w, err);
    fell_context_destroy(quiet);
    return status;
}

fell_status fell_check_replacing(const fell_document *document, const fell_writing *writing,
                                 fell_error *err)
{
    const fell_writing *w = writing;
    const fell_save_options *options = w->options;
    const bool is_own = is_own_format(document, w);
    if (is_own) {
        FELL_TRY(check_borrowed_map(document, w, err));
        FELL_TRY(check_edit(document, w, err));
    }
    if (options->replacing == FELL_REPLACE_ANY || strcmp(w->path, "-") == 0)
        return FELL_OK;

    if (options->replacing == FELL_REPLACE_NONE && !fell_path_is_stdout(w->path) &&
        g_file_test(w->path, G_FILE_TEST_IS_REGULAR))
        return fell_refuse_to_replace(w->path, err,
                                      "it exists already, and would lose all that it holds");
    if (is_own && (w->is_over_origin || w->is_over_container))
        return FELL_OK;

    const bool has_contents = fell_path_has_contents(w->path);
    const size_t inputs = options->inputs ? g_strv_length((char **)options->inputs) : 0;
    if (has_contents &&
        (is_among(w->path, options->inputs, inputs) || (document && is_read_by(document, w->path))))
        return fell_refuse_to_replace(w->path, err,
                                      "it is not replaced, since the output is made from it");

    bool is_settled = !has_contents;
    if (w->format->guard)
        FELL_TRY(w->format->guard(w, &is_settled, err));
    if (is_settled)
        return FELL_OK;
    if (!w->format->read)
        return fell_refuse_to_replace(
            w->path, err, "it is not replaced, since fellmap cannot tell what it holds");
    return check_contents_quietly(document, w, err);
}
