/* Writes a map, a mask or a scenario: afresh, or as a change to the text that was read. */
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

static fell_status format_scenario(const fell_writing *writing, fell_map_style style, GString *out,
                                   fell_error *err)
{
    g_auto(fell_project) taker = {0};
    if (has_old_file(writing) && open_taker(writing, &taker, NULL) == FELL_OK) {
        const fell_slice rows = taker.map.rows;
        style.line_end = fell_file_line_end(rows.source);
        g_string_append_len(out, rows.source->text, (gssize)rows.start);
        FELL_TRY(write_rows(writing->ctx, writing->view, &style, out, err));
        g_string_append_len(out, rows.source->text + rows.end,
                            (gssize)(rows.source->size - rows.end));
        return FELL_OK;
    }

    g_autoptr(GString) map_line = g_string_new("map_data=\"");
    FELL_TRY(write_rows(writing->ctx, writing->view, &style, map_line, err));
    g_string_append_c(map_line, '"');
    g_autofree char *name = g_path_get_basename(writing->stem);
    fell_scenario_append(out, name, name, fell_view_count_sides(writing->view), map_line->str);
    return FELL_OK;
}

static fell_status format_afresh(const fell_writing *writing, GString *out, fell_error *err)
{
    const fell_save_options *options = writing->options;
    const fell_map_style style = {.dialect = fell_format_dialect(writing->format),
                                  .is_mask =
                                      fell_path_ends_in(writing->path, ".mask") || options->is_mask,
                                  .pad = options->pad,
                                  .lossy = options->lossy,
                                  .embedded = fell_path_ends_in(writing->path, ".cfg"),
                                  .letters = options->letters};
    FELL_TRY(fell_letters_check(options->letters, err));
    return style.embedded ? format_scenario(writing, style, out, err)
                          : write_rows(writing->ctx, writing->view, &style, out, err);
}

/* A path that says nothing gets what the origin was. */
static bool is_to_scenario(const fell_writing *writing)
{
    const bool is_stated = writing->options->format || strcmp(writing->stem, writing->path) != 0;
    return is_stated ? fell_path_ends_in(writing->path, ".cfg") : writing->origin->cells_end > 0;
}

/* NULL unless the origin is a Wesnoth file that was read. */
static const fell_wesnoth_file *file_of(const fell_writing *writing)
{
    return writing->origin && fell_format_dialect(writing->origin->format) ? writing->origin->state
                                                                           : NULL;
}

/* Whether the output is the origin's scenario. Another that exists keeps its own WML and only gets
 * the map, unless the map has moved and so would not fit that WML. */
static bool brings_wml(const fell_writing *writing)
{
    const fell_wesnoth_file *file = file_of(writing);
    return file && file->scenario_path && is_to_scenario(writing) &&
           (writing->is_whole || writing->is_over_origin || fell_project_has_moved(writing) ||
            !is_taker(writing));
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

/* The origin's scenario, with the map inside it. */
static fell_status format_with_wml(const fell_writing *writing, GString *out, fell_error *err)
{
    const fell_origin *origin = writing->origin;
    const fell_wesnoth_file *file = file_of(writing);
    const fell_source *source = file->text.source;
    const bool holds_rows =
        origin->cells_end > 0 &&
        (writing->is_over_origin || strcmp(file->scenario_path, origin->path) == 0);
    if (holds_rows && !fell_project_is_affected(writing)) {
        g_string_append_len(out, source->text, (gssize)file->text.start);
        FELL_TRY(format_rows(writing, true, out, err));
        g_string_append_len(out, source->text + file->text.end,
                            (gssize)(source->size - file->text.end));
        return FELL_OK;
    }

    g_autoptr(GString) map_line = g_string_new("map_data=\"");
    FELL_TRY(format_rows(writing, true, map_line, err));
    return fell_project_copy(writing, g_string_append_c(map_line, '"')->str, false, out, err);
}

fell_status fell_wesnoth_guard(const fell_writing *writing, bool *is_settled, fell_error *err)
{
    if (*is_settled || !fell_path_ends_in(writing->path, ".cfg") ||
        (writing->is_whole && writing->origin->cells_end > 0))
        return FELL_OK;
    *is_settled = true;
    if (!writing->view || !brings_wml(writing)) {
        g_auto(fell_project) taker = {0};
        return open_taker(writing, &taker, err);
    }

    /* A command may be run again. */
    fell_save_options options = *writing->options;
    fell_writing quiet = *writing;
    options.lossy = true;
    quiet.options = &options;
    quiet.ctx = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    if (format_with_wml(&quiet, text, NULL) == FELL_OK &&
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

static fell_status finish(const fell_writing *writing, const GString *text, fell_error *err)
{
    return writing->output ? fell_output_write(writing->output, text->str, text->len, err)
                           : FELL_OK;
}

fell_status fell_wesnoth_write(const fell_writing *writing, fell_error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FELL_TRY(format_afresh(writing, text, err));
    warn_of_bare_mask(writing);
    return finish(writing, text, err);
}

fell_status fell_wesnoth_rewrite(const fell_writing *writing, fell_error *err)
{
    if (!file_of(writing))
        return fell_wesnoth_write(writing, err);
    g_autoptr(GString) text = g_string_new(NULL);
    const bool is_in_place = writing->is_over_origin && !writing->origin->is_in_memory &&
                             !(writing->output && writing->output->finished);
    if (is_in_place && fell_project_is_affected(writing)) {
        FELL_TRY(format_rows(writing, writing->origin->cells_end > 0, text, err));
        return fell_project_save(writing, text->str, err);
    }

    if (brings_wml(writing))
        FELL_TRY(format_with_wml(writing, text, err));
    else if (is_to_scenario(writing) || writing->options->format || writing->options->pad)
        return fell_wesnoth_write(writing, err);
    else
        FELL_TRY(format_rows(writing, false, text, err));
    return finish(writing, text, err);
}
