#include "workspace/document.h"

#include "assets/clonk/materials.h"
#include "assets/wesnoth/game.h"
#include "formats/wesnoth/scenario.h"
#include "formats/wesnoth/upgrade.h"
#include "workspace/terrain.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/history.h>

#include <string.h>
#include <unistd.h>

#define MOST_JSON_BYTES ((size_t)MIN(UINT64_C(4) << 30, SIZE_MAX / 4))

fell_status fell_map_file_read(const fell_context *ctx, const char *path, const char *format,
                               fell_source *source, fell_error *err)
{
    const fell_format *known = fell_format_of(path, format);
    if (known && known->streams) {
        *source = (fell_source){.name = strcmp(path, "-") == 0 ? "<stdin>" : path};
        return FELL_OK;
    }
    return fell_file_read(ctx, path,
                          known && known->read && known->family != FELL_FAMILY_ROWS
                              ? MOST_JSON_BYTES
                              : FELL_MOST_MAP_TEXT,
                          source, err);
}

/* Git hands its drivers files without their names, so the contents count as well. */
static bool is_scenario(const fell_document *document)
{
    const char *text = document->source.text;
    return fell_path_ends_in(document->path, ".cfg") ||
           (text && strstr(text, "map_data") && strstr(text, "[/"));
}

/* Keeps other writers off the file at the document's path, from before it is read. */
static fell_status lock_file(fell_document *document, const fell_open_options *options,
                             fell_error *err)
{
    g_clear_pointer(&document->lock, fell_file_lock_destroy);
    /* A read-only scenario may still name a map that can be changed. */
    return options->access == FELL_ACCESS_WRITE && access(document->path, W_OK) == 0
               ? fell_file_lock_take(document->ctx, document->path, "map", &document->lock, err)
               : FELL_OK;
}

/* Narrows the text to the scenario's map, or goes on to the file that holds it. */
static fell_status enter_scenario(fell_document *document, const fell_open_options *options,
                                  fell_error *err)
{
    const fell_game *game = options->game;
    fell_walk walk = {.source = &document->source};
    char *named;
    FELL_TRY(fell_scenario_find_map(&walk, game ? fell_game_data(game) : NULL, &named, err));
    document->side_colors = fell_scenario_side_colors(&document->source);
    document->embedded = !named;
    document->scenario = strcmp(document->path, "-") != 0 ? g_strdup(document->path) : NULL;
    if (named) {
        fell_file_release(&document->source);
        g_free(document->path);
        document->path = named;
        FELL_TRY(lock_file(document, options, err));
        FELL_TRY(fell_file_read(document->ctx, named, FELL_MOST_MAP_TEXT, &document->source, err));
    }
    document->text.lines_before = named ? 0 : walk.lines;
    document->text.start = named ? 0 : walk.value;
    document->text.end = named ? document->source.size : walk.value_end;
    return FELL_OK;
}

static fell_status read_document(fell_document *document, const fell_open_options *options,
                                 fell_error *err)
{
    const fell_format *format = fell_format_of(document->path, NULL);
    if (options->load.format)
        FELL_TRY(fell_format_find(document->path, options->load.format, &format, err));
    if (format && format->write && !format->read) {
        fell_error_set(err, FELL_ERROR_ARGUMENT, "the format %s can only be written", format->name);
        fell_error_set_file(err, document->path);
        return FELL_ERROR_ARGUMENT;
    }
    FELL_TRY(fell_letters_check(options->load.letters, err));
    if (!format || format->family != FELL_FAMILY_WORLD)
        FELL_TRY(lock_file(document, options, err));
    FELL_TRY(fell_map_file_read(document->ctx, document->path, options->load.format,
                                &document->source, err));
    /* Tiled's maps may end in .json too. */
    if (!format || (format->family == FELL_FAMILY_JSON && !options->load.format)) {
        const fell_format *shown = fell_format_of_contents(&document->source);
        format = shown ? shown : format;
    }
    if (!options->load.format && (!format || format->has_letters))
        format = fell_format_of_plain_text(&document->source, format != NULL, options->game);
    if (format && format->family == FELL_FAMILY_WORLD)
        fell_file_lock_yield(document->lock);
    if (format && format->read) {
        fell_reading reading = {document->ctx, document->path, &document->source,
                                .options = &options->load, .access = options->access};
        const fell_status status =
            fell_format_read(format, options->game, NULL, &reading, &document->terrain, err);
        document->format = format;
        document->is_live =
            format->family == FELL_FAMILY_WORLD && options->access == FELL_ACCESS_WRITE;
        document->map = reading.map;
        document->own_terrain = reading.own_terrain;
        document->is_partial = reading.is_partial;
        document->has_marks = reading.has_marks;
        return status;
    }
    document->text = (fell_map_text){
        .ctx = document->ctx,
        .source = &document->source,
        .end = document->source.size,
        .dialect = format && options->load.format ? format->dialect : FELL_DIALECT_UNKNOWN,
        .is_mask = fell_path_ends_in(document->path, ".mask"),
        .letters = (const char *const *)document->letters,
        .keeps_masks_bare = options->keeps_masks_bare,
    };
    if (is_scenario(document))
        FELL_TRY(enter_scenario(document, options, err));
    const fell_status status = fell_map_text_read(&document->text, &document->map, err);
    if (status == FELL_ERROR_INPUT)
        fell_format_hint_at_contents(&document->source, err);
    return status;
}

fell_status fell_document_open(const fell_context *ctx, const char *path,
                               const fell_open_options *options, fell_document **document,
                               fell_error *err)
{
    *document = NULL;
    if (fell_path_is_scenario(path)) {
        FELL_TRY(fell_group_need_folder(path, err));
        fell_error_set(err, FELL_ERROR_INPUT, "a scenario's map depends on a seed");
        fell_error_set_file(err, path);
        fell_error_hint(err, "'fellmap generate' makes it, in any format");
        return FELL_ERROR_INPUT;
    }
    fell_document *made = g_new(fell_document, 1);
    *made = (fell_document){ctx, options->game, g_strdup(path),
                            .letters = g_strdupv((char **)options->load.letters)};
    fell_status status = read_document(made, options, err);
    if (status == FELL_ERROR_INPUT && fell_path_is_recipe(path)) {
        fell_error_set(err, status, "this is a recipe, not a map");
        fell_error_set_file(err, path);
        fell_error_hint(err, "'fellmap generate' makes its map, in any format");
    }
    if (status == FELL_OK && !made->text.dialect)
        fell_file_release(&made->source);
    if (status == FELL_OK && options->game && made->text.dialect)
        status = fell_game_terrain(options->game, made->path, NULL, &made->terrain, err);
    if (status != FELL_OK)
        g_clear_pointer(&made, fell_document_destroy);
    *document = made;
    return status;
}

void fell_document_destroy(fell_document *document)
{
    if (!document)
        return;
    fell_map_destroy(document->map);
    fell_terrain_set_destroy(document->own_terrain);
    fell_map_text_release(&document->text);
    fell_file_release(&document->source);
    g_clear_pointer(&document->side_colors, g_array_unref);
    fell_file_lock_destroy(document->lock);
    g_strfreev(document->letters);
    g_free(document->scenario);
    g_free(document->path);
    g_free(document);
}

fell_status fell_map_load(const fell_context *ctx, const char *path,
                          const fell_load_options *options, fell_map **map, fell_error *err)
{
    *map = NULL;
    const fell_open_options full = {options ? *options : (fell_load_options){0},
                                    .keeps_masks_bare = true};
    fell_document *document;
    FELL_TRY(fell_document_open(ctx, path, &full, &document, err));
    *map = g_steal_pointer(&document->map);
    fell_document_destroy(document);
    return FELL_OK;
}

fell_map *fell_document_map(const fell_document *document)
{
    return document->map;
}

void fell_document_close_map(fell_document *document)
{
    /* Rewriting a Wesnoth text needs the map that was read from it. */
    if (!document->text.dialect)
        g_clear_pointer(&document->map, fell_map_destroy);
    document->is_live = false;
}

bool fell_document_is_partial(const fell_document *document)
{
    return document->is_partial;
}

const fell_terrain_set *fell_document_terrain(const fell_document *document)
{
    return document->terrain;
}

const char *fell_document_format(const fell_document *document)
{
    return document->text.dialect ? fell_dialect_name(document->text.dialect)
                                  : document->format->name;
}

const char *fell_document_path(const fell_document *document)
{
    return document->path;
}

bool fell_document_is_mask(const fell_document *document)
{
    return document->text.is_mask;
}

bool fell_document_is_bare(const fell_document *document)
{
    return document->text.bare;
}

void fell_document_dress(const fell_document *document, fell_render_options *picture)
{
    picture->terrain = document->terrain;
    picture->side_colors =
        document->side_colors ? (const uint32_t *)(void *)document->side_colors->data : NULL;
    picture->side_color_count = document->side_colors ? document->side_colors->len : 0;
}

fell_status fell_document_art(const fell_document *document, const fell_art **art, fell_error *err)
{
    return fell_game_art(document->game, document->path, document->scenario, art, err);
}

fell_status fell_document_scenery(const fell_document *document, const fell_view *view,
                                  fell_render_options *picture, fell_terrain_graphics **scenery,
                                  fell_error *err)
{
    *scenery = NULL;
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if (picture->style == FELL_STYLE_AUTO && document->text.dialect && !document->text.is_mask &&
        (int64_t)all.width * all.height <= FELL_MAX_GRAPHICS_HEXES &&
        fell_game_has_art(document->game) && !fell_game_has_named_database(document->game))
        picture->style = FELL_STYLE_GAME;
    if (picture->style != FELL_STYLE_GAME || fell_view_grid(view) != FELL_GRID_HEX)
        return FELL_OK;
    const fell_art *art;
    FELL_TRY(fell_document_art(document, &art, err));
    FELL_TRY(fell_terrain_graphics_create(document->ctx, art, view, scenery, err));
    picture->art = fell_terrain_graphics_art(*scenery);
    return FELL_OK;
}

bool fell_document_same_around(const fell_document *a, const fell_document *b)
{
    if (!a->embedded || !b->embedded)
        return a->embedded == b->embedded;
    return a->text.start == b->text.start &&
           memcmp(a->source.text, b->source.text, a->text.start) == 0 &&
           strcmp(a->source.text + a->text.end, b->source.text + b->text.end) == 0;
}

fell_status fell_document_upgrade(fell_document *document, bool deprecated, fell_error *err)
{
    const fell_upgrading wish = {document->terrain, .renames = true, .deprecated = deprecated};
    return fell_upgrade_codes(document->ctx, document->map, document->source.name, &wish, err);
}

/* `format` is NULL for the text's own layout. */
static fell_status save_text(const fell_document *document, const fell_view *view, const char *path,
                             bool with_wml, const fell_format *format,
                             const fell_save_options *options, fell_error *err)
{
    const fell_source *source = &document->source;
    const fell_map_text *text = &document->text;
    const fell_map_style style = {format ? format->dialect : text->dialect,
                                  text->is_mask,
                                  options->pad,
                                  options->lossy,
                                  with_wml,
                                  fell_file_line_end(source),
                                  options->letters};
    g_autoptr(GString) out = g_string_new_len(source->text, with_wml ? (gssize)text->start : 0);
    FELL_TRY(format || options->pad
                 ? fell_map_text_write(document->ctx, view, &style, out, err)
                 : fell_map_text_rewrite(text, view, with_wml, options->lossy, out, err));
    g_string_append_len(out, source->text + text->end,
                        with_wml ? (gssize)(source->size - text->end) : 0);
    return fell_file_write(path, out->str, out->len, err);
}

static void warn_of_lost_marks(const fell_document *document, const char *path)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the marks of evalFn and drawFn are dropped");
    fell_error_set_file(&warning, path);
    fell_error_hint(&warning, "only 'fellmap generate' writes them");
    fell_context_warn(document->ctx, &warning);
}

/* Sheets are loaded only if the output needs them. */
static fell_status save_afresh(const fell_document *document, const fell_view *view,
                               const char *path, fell_save_options *options, fell_error *err)
{
    const fell_format *format;
    fell_terrain_set *with_sheets = NULL;
    FELL_TRY(fell_format_find(path, options->format, &format, err));
    /* Writing a world takes the same lock. */
    if (format->family == FELL_FAMILY_WORLD && fell_path_is_same_file(path, document->path))
        fell_file_lock_yield(document->lock);
    if (document->terrain != document->own_terrain ||
        !fell_view_has_record(view, FELL_RECORD_TERRAIN)) {
        if (document->game)
            FELL_TRY(fell_game_add_sheets(document->game, view, path, options, err));
    } else if (format->family == FELL_FAMILY_WORLD) {
        options->picture.terrain = NULL; /* The view's own records are copied. */
    } else if (fell_format_use(format, options, fell_view_grid(view)) != FELL_USE_WITHOUT_ICONS) {
        FELL_TRY(fell_world_terrain(document->ctx, view, true, &with_sheets, err));
        options->picture.terrain = with_sheets;
    }
    if (document->has_marks && format->family != FELL_FAMILY_PICTURE)
        warn_of_lost_marks(document, path);
    fell_terrain_graphics *scenery = NULL;
    fell_status status =
        strcmp(format->name, "png") == 0
            ? fell_document_scenery(document, view, &options->picture, &scenery, err)
            : FELL_OK;
    if (status == FELL_OK)
        status = fell_view_save(document->ctx, view, path, options, err);
    fell_terrain_graphics_destroy(scenery);
    fell_terrain_set_destroy(with_sheets);
    return status;
}

fell_status fell_document_save(const fell_document *document, const fell_view *view,
                               const char *path, const fell_save_options *options, fell_error *err)
{
    const bool is_over_itself = fell_path_is_same_file(path, document->path);
    if (document->is_live && view == fell_map_view(document->map) && is_over_itself &&
        (!options || !options->format || fell_format_of(path, options->format) == document->format))
        return FELL_OK;
    fell_save_options full = options ? *options : (fell_save_options){0};
    const fell_format *by_name = fell_format_of(path, NULL);
    const fell_format *asked = full.format ? fell_format_of(path, full.format) : NULL;
    const fell_format *wanted = full.format ? asked : by_name;
    const bool stays_wesnoth =
        document->text.dialect && (wanted ? wanted->family == FELL_FAMILY_WESNOTH : !full.format);
    const bool to_scenario =
        by_name || full.format ? fell_path_ends_in(path, ".cfg") : document->embedded;
    if (stays_wesnoth && (to_scenario ? document->embedded : !full.format && !full.pad))
        return save_text(document, view, path, to_scenario, asked, &full, err);
    if (!full.format && (stays_wesnoth || !by_name))
        full.format = fell_document_format(document);
    full.is_mask |= document->text.is_mask;
    const bool has_history = document->format && document->format->family == FELL_FAMILY_WORLD &&
                             !document->is_live && document->map &&
                             fell_world_history(document->map).count > 0;
    if ((document->is_partial || has_history) && !full.lossy && is_over_itself) {
        fell_error_set(err, FELL_ERROR_INPUT, "saving over it would lose %s",
                       has_history ? "its history" : "what fellmap does not read");
        fell_error_set_file(err, path);
        fell_error_hint(err, "write to another file with -o, or allow it with --lossy");
        return FELL_ERROR_INPUT;
    }
    fell_document_dress(document, &full.picture);
    return save_afresh(document, view, path, &full, err);
}

bool fell_document_is_in_game(const fell_document *document, const fell_game *game)
{
    g_autofree char *data =
        fell_game_data(game) ? g_canonicalize_filename(fell_game_data(game), NULL) : NULL;
    g_autofree char *path = g_canonicalize_filename(document->path, NULL);
    return data && g_str_has_prefix(path, data) && path[strlen(data)] == G_DIR_SEPARATOR;
}

fell_status fell_wml_upgrade(const fell_context *ctx, const char *from, const char *to,
                             const fell_open_options *options, bool renames, bool deprecated,
                             fell_error *err)
{
    fell_upgrading wish = {
        .renames = renames, .deprecated = deprecated, .letters = options->load.letters};
    const fell_format *era = NULL;
    if (options->load.format)
        FELL_TRY(fell_format_find(from, options->load.format, &era, err));
    wish.dialect = era ? era->dialect : FELL_DIALECT_UNKNOWN;
    FELL_TRY(fell_letters_check(wish.letters, err));
    if (options->game)
        FELL_TRY(fell_game_terrain(options->game, from, from, &wish.terrain, err));
    fell_source source;
    FELL_TRY(fell_file_read(ctx, from, FELL_MOST_MAP_TEXT, &source, err));
    g_autoptr(GString) out = g_string_new(NULL);
    const fell_status status = fell_upgrade_wml(ctx, &source, &wish, out, err);
    fell_file_release(&source);
    return status == FELL_OK ? fell_file_write(to, out->str, out->len, err) : status;
}
