/* Writes a map, a mask or a scenario: afresh, or as a change to the text that was read. */
#include "assets/assets.h"
#include "assets/wesnoth/eras.h"
#include "formats/wesnoth/project.h"
#include "formats/wesnoth/scenario.h"

#include <string.h>

static fell_status copy_with_border(const fell_context *ctx, const fell_view *view, fell_map **copy,
                                    fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_rect area = fell_view_playable(view);
    /* Hexes move one column, so every other column drops a row to keep its neighbors. */
    const int32_t drop = fell_view_grid(view) == FELL_GRID_HEX && area.x % 2 == 0;
    const fell_map_desc desc = {FELL_GRID_HEX, area.width + 2, area.height + 2 + drop, 1,
                                .fill = fell_view_palette_entry(view, 0)};

    fell_edit *edit;
    FELL_TRY(fell_map_create(ctx, &desc, copy, err));
    FELL_TRY(fell_edit_begin(*copy, NULL, &edit, err));
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        uint16_t same_as_i;
        FELL_TRY(fell_edit_intern(edit, &entry, &same_as_i, err));
    }

    g_autofree uint16_t *column = g_new(uint16_t, (size_t)desc.height);
    for (int32_t x = 0; x < desc.width; x++) {
        const int32_t top = 1 + drop * (x & 1) - area.y;
        const int32_t first = MAX(top, 0);
        const fell_rect from = {CLAMP(x - 1 + area.x, 0, all.width - 1), first - top, 1,
                                MIN(all.height + top, desc.height) - first};
        FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, from, column + first, 1, err));
        for (int32_t y = 0; y < desc.height; y++)
            column[y] = column[CLAMP(y, first, first + from.height - 1)];
        FELL_TRY(fell_edit_write(edit, FELL_PLANE_TERRAIN, (fell_rect){x, 0, 1, desc.height},
                                 column, 1, err));
    }

    size_t count;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++) {
        const int32_t x = at->cell.x + 1 - area.x;
        FELL_TRY(fell_edit_set_location(
            edit, at->name, &(fell_point){x, at->cell.y + 1 + drop * (x & 1) - area.y}, err));
    }
    return fell_edit_commit(edit, err);
}

/* Wesnoth wants hexes inside a border of one. */
static fell_status write_rows(const fell_context *ctx, const fell_view *view,
                              const fell_map_style *style, GString *out, fell_error *err)
{
    const fell_rect area = fell_view_playable(view);
    const bool hex = fell_view_grid(view) == FELL_GRID_HEX;
    if (style->is_mask || (hex && area.x == 1) || (hex && MIN(area.width, area.height) < 2) ||

        MIN(area.width, area.height) == 0)
        return fell_map_text_write(ctx, view, style, out, err);

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   hex ? "the map gets a border of one hex"
                       : "the squares become hexes, inside a new border");
    fell_context_warn(ctx, &warning);

    fell_map *copy = NULL;
    fell_status status = copy_with_border(ctx, view, &copy, err);
    if (status == FELL_OK)
        status = fell_map_text_write(ctx, fell_map_view(copy), style, out, err);
    fell_map_destroy(copy);
    return status;
}

/* Whether the output takes the place of a file, which memory and streams do not. */
static bool has_old_file(const fell_writing *writing)
{
    return !(writing->output && writing->output->finished) && fell_path_has_contents(writing->path);
}

/* Fails unless the old file is a scenario that holds its map itself, and so can be given another.
 */
static fell_status open_taker(const fell_writing *writing, fell_project *project, fell_error *err)
{
    if (fell_project_open(writing->ctx, writing->assets, writing->path, NULL, project, NULL) !=
        FELL_OK)
        return fell_refuse_to_replace(
            writing->path, err, "it is not replaced, since it is no scenario with a map inside it");
    if (project->map.rows.source == project->file)
        return FELL_OK;
    g_autofree char *name =
        fell_path_shorten(project->map.path ? project->map.path : project->map.rows.source->name);
    return fell_refuse_to_replace(writing->path, err,
                                  "this scenario's map is a file of its own; write to %s", name);
}

static bool is_taker(const fell_writing *writing)
{
    g_auto(fell_project) project = {0};
    return fell_path_ends_in(writing->path, ".cfg") && has_old_file(writing) &&
           open_taker(writing, &project, NULL) == FELL_OK;
}

/* NULL unless the origin is a Wesnoth file that was read. */
static const fell_wesnoth_file *file_of(const fell_writing *writing)
{
    return writing->origin && fell_format_dialect(writing->origin->format) ? writing->origin->state
                                                                           : NULL;
}

/* What the output is to hold. */
typedef enum save_kind {
    SAVE_NEW_ROWS,
    SAVE_KEPT_ROWS,    /* In the layout that was read. */
    SAVE_PROJECT,      /* The origin's own file, along with all the WML that moves with its map. */
    SAVE_OWN_WML,      /* The origin's scenario, with the map inside it. */
    SAVE_MERGED_WML,   /* A merged scenario that names its map. */
    SAVE_INTO_TAKER,   /* The scenario that is there, with a new map inside it. */
    SAVE_NEW_SCENARIO, /* Only for a map that has none. */
} save_kind;

/* A file that is saved over stays what it was, and a path that says nothing gets what the origin
 * was. */
static bool is_to_scenario(const fell_writing *writing)
{
    const fell_origin *origin = writing->origin;
    if (writing->is_over_origin || writing->is_over_container)
        return origin->cells_end > 0 || writing->is_over_container;
    if (writing->options->format || strcmp(writing->stem, writing->path) != 0)
        return fell_path_ends_in(writing->path, ".cfg");
    return origin->cells_end > 0 || (writing->ours && origin->container_source.text);
}

static save_kind kind_for_bare_map(const fell_writing *writing)
{
    if (!fell_path_ends_in(writing->path, ".cfg"))
        return SAVE_NEW_ROWS;
    return is_taker(writing) ? SAVE_INTO_TAKER : SAVE_NEW_SCENARIO;
}

static save_kind kind_of_save(const fell_writing *writing)
{
    const fell_wesnoth_file *file = file_of(writing);
    if (!file || !writing->view)
        return kind_for_bare_map(writing);
    const bool is_in_place = writing->is_over_origin && !writing->origin->is_in_memory &&
                             !(writing->output && writing->output->finished);
    if (is_in_place && fell_project_is_affected(writing))
        return SAVE_PROJECT;
    if (!is_to_scenario(writing))
        return writing->options->format || writing->options->pad ? SAVE_NEW_ROWS : SAVE_KEPT_ROWS;

    if (!file->scenario_path)
        return kind_for_bare_map(writing);
    if (writing->ours)
        return writing->origin->container_source.text && !writing->is_over_origin ? SAVE_MERGED_WML
                                                                                  : SAVE_OWN_WML;
    /* Another scenario keeps its own WML, unless the map has moved and so would not fit that. */
    return writing->is_over_origin || fell_project_has_moved(writing) || !is_taker(writing)
               ? SAVE_OWN_WML
               : SAVE_INTO_TAKER;
}

static fell_map_style new_style(const fell_writing *writing, bool is_embedded)
{
    const fell_save_options *options = writing->options;
    return (fell_map_style){.dialect = fell_format_dialect(writing->format),
                            .is_mask =
                                fell_path_ends_in(writing->path, ".mask") || options->is_mask,
                            .pad = options->pad,
                            .lossy = options->lossy,
                            .embedded = is_embedded,
                            .letters = options->letters};
}

static fell_status format_taker(const fell_writing *writing, GString *out, fell_error *err)
{
    g_auto(fell_project) taker = {0};
    FELL_TRY(open_taker(writing, &taker, err));
    const fell_slice rows = taker.map.rows;
    fell_map_style style = new_style(writing, true);
    style.line_end = fell_file_line_end(rows.source);

    g_string_append_len(out, rows.source->text, (gssize)rows.start);
    FELL_TRY(write_rows(writing->ctx, writing->view, &style, out, err));
    g_string_append_len(out, rows.source->text + rows.end, (gssize)(rows.source->size - rows.end));
    return FELL_OK;
}

static fell_status format_new_scenario(const fell_writing *writing, GString *out, fell_error *err)
{
    const fell_map_style style = new_style(writing, true);
    g_autoptr(GString) map_line = g_string_new("map_data=\"");
    FELL_TRY(write_rows(writing->ctx, writing->view, &style, map_line, err));
    g_string_append_c(map_line, '"');
    g_autofree char *name = g_path_get_basename(writing->stem);
    fell_scenario_append(out, name, name, fell_view_count_sides(writing->view), map_line->str);
    return FELL_OK;
}

/* The rows that were read, changed no more than it takes, unless another layout was asked for. */
static fell_status format_rows(const fell_writing *writing, bool is_embedded, GString *out,
                               fell_error *err)
{
    const fell_save_options *options = writing->options;
    const fell_map_text *text = &file_of(writing)->text;
    const fell_map_style style = {.dialect = fell_format_dialect(writing->format),
                                  .is_mask = text->is_mask,
                                  .pad = options->pad,
                                  .lossy = options->lossy,
                                  .embedded = is_embedded,
                                  .line_end = is_embedded ? fell_file_line_end(text->source) : NULL,
                                  .letters = options->letters};
    return options->format || options->pad
               ? fell_map_text_write(writing->ctx, writing->view, &style, out, err)
               : fell_map_text_rewrite(writing->ctx, text, writing->view, is_embedded,
                                       options->lossy, out, err);
}

/* The whole file that the rows were read from, with the view's rows in their place. */
static fell_status format_own_file(const fell_writing *writing, GString *out, fell_error *err)
{
    const fell_map_text *text = &file_of(writing)->text;
    g_string_append_len(out, text->source->text, (gssize)text->start);
    FELL_TRY(format_rows(writing, writing->origin->cells_end > 0, out, err));
    g_string_append_len(out, text->source->text + text->end,
                        (gssize)(text->source->size - text->end));
    return FELL_OK;
}

static fell_status format_own_wml(const fell_writing *writing, GString *out, fell_error *err)
{
    const fell_origin *origin = writing->origin;
    const bool holds_rows =
        origin->cells_end > 0 && (writing->is_over_origin || !origin->container_source.text);
    if (holds_rows && !fell_project_is_affected(writing))
        return format_own_file(writing, out, err);

    g_autoptr(GString) map_line = g_string_new("map_data=\"");
    FELL_TRY(format_rows(writing, true, map_line, err));
    return fell_project_copy(writing, g_string_append_c(map_line, '"')->str, false, out, err);
}

/* Only a save over our scenario changes the map that it names, and never one of the game's. Git's
 * temporary files have no suffix, and their map is merged by itself. */
static bool may_change_named_map(const fell_writing *writing)
{
    const char *map = writing->origin->path;
    const char *game_data = fell_assets_game_data(writing->assets);
    g_autofree char *data = game_data ? g_canonicalize_filename(game_data, NULL) : NULL;
    return writing->is_over_container && fell_path_ends_in(writing->path, ".cfg") &&
           fell_path_is_same_file(map, writing->ours->path) &&
           !(data && fell_path_is_below(map, data));
}

/* The scenario goes on naming its map, if that is the merged one or can be made so. */
static fell_status format_merged_wml(const fell_writing *writing, GString *out, fell_error *err)
{
    const fell_origin *origin = writing->origin;
    g_autoptr(GString) map = g_string_new(NULL);
    FELL_TRY(format_own_file(writing, map, err));
    const bool is_same_map =
        map->len == origin->source.size && memcmp(map->str, origin->source.text, map->len) == 0;
    if (!is_same_map && !may_change_named_map(writing))
        return format_own_wml(writing, out, err);

    g_string_append_len(out, origin->container_source.text, (gssize)origin->container_source.size);
    if (is_same_map || !writing->output)
        return FELL_OK;
    g_autofree char *path = fell_path_shorten(origin->path);
    return fell_output_write_companion(writing->output, path, map->str, map->len, err);
}

/* For SAVE_PROJECT it gives only the rows. */
static fell_status format_text(const fell_writing *writing, save_kind kind, GString *out,
                               fell_error *err)
{
    const fell_map_style style = new_style(writing, false);
    FELL_TRY(fell_letters_check(style.letters, err));
    switch (kind) {
    case SAVE_NEW_ROWS:
        return write_rows(writing->ctx, writing->view, &style, out, err);
    case SAVE_KEPT_ROWS:
        return format_rows(writing, false, out, err);
    case SAVE_PROJECT:
        return format_rows(writing, writing->origin->cells_end > 0, out, err);
    case SAVE_OWN_WML:
        return format_own_wml(writing, out, err);
    case SAVE_MERGED_WML:
        return format_merged_wml(writing, out, err);
    case SAVE_INTO_TAKER:
        return format_taker(writing, out, err);
    case SAVE_NEW_SCENARIO:
        break;
    }
    return format_new_scenario(writing, out, err);
}

fell_status fell_wesnoth_guard(const fell_writing *writing, bool *is_settled, fell_error *err)
{
    if (*is_settled || !fell_path_ends_in(writing->path, ".cfg"))
        return FELL_OK;
    const save_kind kind = kind_of_save(writing);
    /* The workspace compares what lies around the rows. */
    if (kind == SAVE_OWN_WML && writing->ours)
        return FELL_OK;

    *is_settled = true;
    if (kind == SAVE_INTO_TAKER)
        return FELL_OK;
    if (kind == SAVE_NEW_SCENARIO) {
        g_auto(fell_project) taker = {0};
        return open_taker(writing, &taker, err);
    }

    /* A command may be run again. */
    fell_save_options options = *writing->options;
    fell_writing quiet = *writing;
    options.lossy = true;
    quiet.options = &options;
    quiet.ctx = NULL;
    quiet.output = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    if (format_text(&quiet, kind, text, NULL) == FELL_OK &&
        fell_file_has_bytes(writing->path, text->str, text->len))
        return FELL_OK;
    return fell_refuse_to_replace(writing->path, err, "replacing it would lose its own WML");
}

/* Today's game takes a mask's outer ring for its border. */
static void warn_of_bare_mask(const fell_writing *writing)
{
    const fell_origin *origin = writing->origin;
    if (!origin->is_mask || !origin->is_bare || fell_view_border(writing->view) > 0 ||
        fell_format_dialect(writing->format) != FELL_DIALECT_CURRENT)
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "this mask has no border, so its [terrain_mask] needs alignment=odd");
    fell_error_set_file(&warning, writing->path);
    fell_context_warn(writing->ctx, &warning);
}

static void warn_of_lost_drags(const fell_writing *writing)
{
    if (!file_of(writing) || !fell_drags_are_pending(writing->origin, writing->view))
        return;

    fell_error warning;
    fell_error_set(
        &warning, FELL_OK,
        "this file takes only the map, and not the units, items and labels that were moved");
    fell_error_set_file(&warning, writing->path);
    fell_context_warn(writing->ctx, &warning);
}

static fell_status save_as(const fell_writing *writing, save_kind kind, fell_error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FELL_TRY(format_text(writing, kind, text, err));
    if (kind == SAVE_PROJECT)
        return fell_project_save(writing, text->str, err);

    if (kind == SAVE_NEW_ROWS || kind == SAVE_INTO_TAKER || kind == SAVE_NEW_SCENARIO)
        warn_of_bare_mask(writing);
    if (kind == SAVE_NEW_ROWS || kind == SAVE_KEPT_ROWS)
        warn_of_lost_drags(writing);
    return writing->output ? fell_output_write(writing->output, text->str, text->len, err)
                           : FELL_OK;
}

fell_status fell_wesnoth_write(const fell_writing *writing, fell_error *err)
{
    return save_as(writing, kind_for_bare_map(writing), err);
}

fell_status fell_wesnoth_rewrite(const fell_writing *writing, fell_error *err)
{
    const save_kind kind = kind_of_save(writing);
    /* Unlike a scenario that was read, a merged one is in no other file. */
    const bool is_merged_scenario =
        writing->ours && file_of(writing) && file_of(writing)->scenario_path;
    const save_kind whole = writing->origin->container_source.text ? SAVE_MERGED_WML : SAVE_OWN_WML;
    if (is_merged_scenario && kind != whole && !writing->options->lossy) {
        fell_refuse_to_replace(writing->path, err,
                               "this file takes only the map, so the merged WML would be lost");
        fell_error_advise(err, FELL_HINT_ALLOW_DROP, "allow the loss");
        return FELL_ERROR_INPUT;
    }
    return save_as(writing, kind, err);
}
