/* Writes a map, a mask or a scenario: afresh, or as a change to the text that was read. */
#include "assets/wesnoth/eras.h"
#include "formats/wesnoth/hooks.h"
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

static fell_status splice_into_scenario(const fell_context *ctx, const fell_view *view,
                                        const fell_source *source, fell_map_style style,
                                        GString *out, fell_error *err)
{
    fell_walk walk = {.source = source};
    g_autofree char *named = NULL;
    FELL_TRY(fell_scenario_find_map(&walk, NULL, &named, err));
    if (named)
        return FELL_FAIL(err, FELL_ERROR_IO, "the scenario has changed while it was being saved");

    style.line_end = fell_file_line_end(source);
    g_string_append_len(out, source->text, (gssize)walk.value);
    FELL_TRY(write_rows(ctx, view, &style, out, err));
    g_string_append_len(out, source->text + walk.value_end,
                        (gssize)(source->size - walk.value_end));
    return FELL_OK;
}

/* Whether the output takes the place of a file, which memory and streams do not. */
static bool has_old_file(const fell_writing *writing)
{
    return !(writing->output && writing->output->finished) && fell_path_has_contents(writing->path);
}

/* Fails unless the old file is a scenario that holds its map itself, and so can be given another.
 */
static fell_status check_takes_map(const fell_writing *writing, fell_error *err)
{
    fell_source source;
    FELL_TRY(fell_file_read(writing->ctx, writing->path, FELL_MAX_MAP_TEXT, &source, err));
    fell_walk walk = {.source = &source};
    g_autofree char *named = NULL;
    fell_error problem;
    const fell_status status = fell_scenario_find_map(&walk, NULL, &named, &problem);
    fell_file_release(&source);

    if (status != FELL_OK)
        return fell_refuse_to_replace(
            writing->path, err,
            "replacing it would lose all that it holds, and it takes no map: %s", problem.message);
    if (named)
        return fell_refuse_to_replace(
            writing->path, err, "this scenario's map is a file of its own; write to %s", named);
    return FELL_OK;
}

fell_status fell_wesnoth_guard(const fell_writing *writing, bool *is_settled, fell_error *err)
{
    const bool brings_wml = writing->is_whole && writing->origin->cells_end > 0;
    if (*is_settled || !fell_path_ends_in(writing->path, ".cfg") || brings_wml)
        return FELL_OK;
    *is_settled = true;
    return check_takes_map(writing, err);
}

static fell_status format_scenario(const fell_writing *writing, const fell_map_style *style,
                                   GString *out, fell_error *err)
{
    if (has_old_file(writing) && check_takes_map(writing, NULL) == FELL_OK) {
        fell_source source;
        FELL_TRY(fell_file_read(writing->ctx, writing->path, FELL_MAX_MAP_TEXT, &source, err));
        const fell_status status =
            splice_into_scenario(writing->ctx, writing->view, &source, *style, out, err);
        fell_file_release(&source);
        return status;
    }

    g_autoptr(GString) map_line = g_string_new("map_data=\"");
    FELL_TRY(write_rows(writing->ctx, writing->view, style, map_line, err));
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
    return style.embedded ? format_scenario(writing, &style, out, err)
                          : write_rows(writing->ctx, writing->view, &style, out, err);
}

/* A path that says nothing gets what the origin was. */
static bool is_to_scenario(const fell_writing *writing)
{
    const bool is_stated = writing->options->format || strcmp(writing->stem, writing->path) != 0;
    return is_stated ? fell_path_ends_in(writing->path, ".cfg") : writing->origin->cells_end > 0;
}

/* Whether the text that was read is the start for what is written. */
static bool keeps_text(const fell_writing *writing)
{
    const fell_origin *origin = writing->origin;
    if (!origin->state || !fell_format_dialect(origin->format))
        return false;
    if (!is_to_scenario(writing))
        return !writing->options->format && !writing->options->pad;

    /* Another scenario that exists keeps its own WML, and only gets the map. */
    const bool is_other = fell_path_ends_in(writing->path, ".cfg") && has_old_file(writing) &&
                          !writing->is_over_origin && check_takes_map(writing, NULL) == FELL_OK;
    return origin->cells_end > 0 && (writing->is_whole || !is_other);
}

static fell_status format_changes(const fell_writing *writing, GString *out, fell_error *err)
{
    const fell_save_options *options = writing->options;
    const fell_map_text *text = &((const fell_wesnoth_file *)writing->origin->state)->text;
    const fell_source *source = text->source;
    const bool with_wml = is_to_scenario(writing);
    const fell_map_style style = {.dialect = fell_format_dialect(writing->format),
                                  .is_mask = text->is_mask,
                                  .pad = options->pad,
                                  .lossy = options->lossy,
                                  .embedded = with_wml,
                                  .line_end = fell_file_line_end(source),
                                  .letters = options->letters};

    if (with_wml)
        g_string_append_len(out, source->text, (gssize)text->start);
    FELL_TRY(options->format || options->pad
                 ? fell_map_text_write(writing->ctx, writing->view, &style, out, err)
                 : fell_map_text_rewrite(writing->ctx, text, writing->view, with_wml,
                                         options->lossy, out, err));
    if (with_wml)
        g_string_append_len(out, source->text + text->end, (gssize)(source->size - text->end));
    return FELL_OK;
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

static fell_status write_text(const fell_writing *writing, bool is_change, fell_error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FELL_TRY(is_change ? format_changes(writing, text, err) : format_afresh(writing, text, err));
    if (!is_change)
        warn_of_bare_mask(writing);
    return writing->output ? fell_output_write(writing->output, text->str, text->len, err)
                           : FELL_OK;
}

fell_status fell_wesnoth_write(const fell_writing *writing, fell_error *err)
{
    return write_text(writing, false, err);
}

fell_status fell_wesnoth_rewrite(const fell_writing *writing, fell_error *err)
{
    return write_text(writing, keeps_text(writing), err);
}
