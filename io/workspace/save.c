/* Saving a map afresh. */
#include "format.h"
#include "formats/clonk/bitmap.h"
#include "formats/wesnoth/scenario.h"
#include "image/png.h"
#include "workspace/terrain.h"

#include <fellmap/internal/paint.h>

#include <string.h>

fell_status fell_picture_save(const fell_context *ctx, const fell_picture *picture,
                              const char *path, fell_error *err)
{
    fell_output output;
    FELL_TRY(fell_output_open(&output, path, err));
    return fell_output_close(&output, fell_png_write(ctx, picture, &output, err), err);
}

static void warn_without_sheets(const fell_writing *writing)
{
    const fell_terrain_set *set = writing->options->picture.terrain;
    const fell_grid grid = fell_view_grid(writing->view);
    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(set, &count); count > 0; count--, at++)
        if (fell_terrain_set_sheet(set, at, grid))
            return;
    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "the terrain set has no sheets for %s, so colors stand in for icons",
                   grid == FELL_GRID_HEX ? "hexes" : "squares");
    fell_context_warn(writing->ctx, &warning);
}

/* The largest worlds would take gigabytes, so a picture whose scale is left open is kept handy. */
static void fit_scale(const fell_context *ctx, fell_rect cells, fell_render_options *options)
{
    enum {
        LARGEST = 8192,
        HANDY = 4096,
        USUAL_ICON = 32,
    };
    const int32_t side = MAX(cells.width, cells.height);
    if (options->cell || options->shrink || options->coordinates ||
        side <= LARGEST / (options->style == FELL_STYLE_ICONS ? USUAL_ICON : 1))
        return;
    options->cell = MAX(HANDY / side, 1);
    options->shrink = 1;
    while (MAX(cells.x % options->shrink + cells.width, cells.y % options->shrink + cells.height) >
           HANDY * options->shrink)
        options->shrink *= 2;
    fell_error note;
    fell_error_set(
        &note, FELL_OK, "the picture would be over %d pixels a side, so it is drawn with %s %d",
        LARGEST, options->shrink > 1 ? "--shrink" : "--cell", MAX(options->shrink, options->cell));
    fell_error_hint(&note, "--shrink 1 gives the full size, and --region a part");
    fell_context_warn(ctx, &note);
}

static void fit_art(const fell_context *ctx, fell_rect cells, fell_render_options *options)
{
    enum {
        MOST_HEXES = 256,
        HANDY = 8192
    };
    const int32_t side = MAX(cells.width, cells.height);
    if (options->cell || options->shrink || options->coordinates || side <= MOST_HEXES)
        return;
    options->cell = MAX(HANDY / side / 4 * 4, 1);
    fell_error note;
    fell_error_set(&note, FELL_OK, "the map is over %d hexes a side, so it is drawn with --cell %d",
                   MOST_HEXES, options->cell);
    fell_error_hint(&note, "--cell 72 gives the game's size, and --region a part");
    fell_context_warn(ctx, &note);
}

static fell_render_options fit_picture(const fell_writing *writing)
{
    enum {
        /* Past this, a relief in full color takes tens of megabytes and twice the time. */
        MOST_FULL_COLOR_PIXELS = 1 << 23
    };
    fell_render_options options = writing->options->picture;
    const fell_rect map = fell_view_bounds(writing->view, FELL_PLANE_TERRAIN);
    const fell_rect cells = options.region.width ? options.region : map;
    if (options.art.draw && cells.width <= map.width && cells.height <= map.height)
        fit_art(writing->ctx, cells, &options);
    if (!fell_view_has_plane(writing->view, FELL_PLANE_HEIGHT) || MIN(cells.x, cells.y) < 0 ||
        cells.width > map.width || cells.height > map.height)
        return options;
    fit_scale(writing->ctx, cells, &options);
    const int32_t shrink = MAX(options.shrink, 1);
    options.relief.few_colors |=
        (int64_t)(cells.width / shrink) * (cells.height / shrink) > MOST_FULL_COLOR_PIXELS;
    return options;
}

static fell_status draw_with_core_art(const fell_writing *writing, fell_error *err)
{
    fell_game *game;
    FELL_TRY(fell_game_create(writing->ctx, &(fell_game_desc){.terrain = "wesnoth"}, &game, err));
    fell_save_options options = *writing->options;
    fell_writing dressed = *writing;
    dressed.options = &options;
    const fell_art *art;
    fell_terrain_graphics *scenery = NULL;
    fell_status status = fell_game_art(game, NULL, NULL, &art, err);
    if (status == FELL_OK && !options.picture.terrain)
        status = fell_game_terrain(game, NULL, NULL, &options.picture.terrain, err);
    if (status == FELL_OK)
        status = fell_terrain_graphics_create(writing->ctx, art, writing->view, &scenery, err);
    if (status == FELL_OK) {
        options.picture.art = fell_terrain_graphics_art(scenery);
        status = fell_view_draw(&dressed, err);
    }
    fell_terrain_graphics_destroy(scenery);
    fell_game_destroy(game);
    return status;
}

fell_status fell_view_draw(const fell_writing *writing, fell_error *err)
{
    fell_renderer *renderer;
    const fell_render_options options = fit_picture(writing);
    if (options.style == FELL_STYLE_GAME && !options.art.draw)
        return fell_view_grid(writing->view) == FELL_GRID_HEX ? draw_with_core_art(writing, err)
               : !fell_view_has_plane(writing->view, FELL_PLANE_HEIGHT)
                   ? fell_landscape_draw(writing, err)
                   : FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                               "the game style draws only Wesnoth's and Clonk's maps");
    if (options.style == FELL_STYLE_ICONS)
        warn_without_sheets(writing);
    FELL_TRY(fell_renderer_create(writing->ctx, writing->view, &options, &renderer, err));
    const fell_picture picture = fell_renderer_picture(renderer);
    const fell_status status = fell_png_write(writing->ctx, &picture, writing->output, err);
    fell_renderer_destroy(renderer);
    return status;
}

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
        (uint64_t)area.width * (uint64_t)area.height > FELL_MOST_MAP_TEXT / 16 ||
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
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, walk.start,
                            "this scenario's map is a file of its own; write to %s", named);
    style.line_end = fell_file_line_end(source);
    g_string_append_len(out, source->text, (gssize)walk.value);
    FELL_TRY(write_rows(ctx, view, &style, out, err));
    g_string_append_len(out, source->text + walk.value_end,
                        (gssize)(source->size - walk.value_end));
    return FELL_OK;
}

static fell_status write_scenario(const fell_context *ctx, const fell_view *view, const char *path,
                                  const fell_map_style *style, GString *out, fell_error *err)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        fell_source source;
        FELL_TRY(fell_file_read(ctx, path, FELL_MOST_MAP_TEXT, &source, err));
        const fell_status status = splice_into_scenario(ctx, view, &source, *style, out, err);
        fell_file_release(&source);
        return status;
    }
    g_autoptr(GString) map_line = g_string_new("map_data=\"");
    FELL_TRY(write_rows(ctx, view, style, map_line, err));
    g_autofree char *name = g_path_get_basename(path);
    name[strlen(name) - strlen(".cfg")] = '\0';
    fell_scenario_append(out, name, name, view, g_string_append_c(map_line, '"')->str);
    return FELL_OK;
}

static fell_status save_wesnoth(const fell_context *ctx, const fell_view *view, const char *path,
                                fell_dialect dialect, const fell_save_options *options,
                                fell_error *err)
{
    const fell_map_style style = {dialect,
                                  fell_path_ends_in(path, ".mask") || options->is_mask,
                                  options->pad,
                                  options->lossy,
                                  fell_path_ends_in(path, ".cfg"),
                                  .letters = options->letters};
    g_autoptr(GString) text = g_string_new(NULL);
    FELL_TRY(fell_letters_check(options->letters, err));
    FELL_TRY(style.embedded ? write_scenario(ctx, view, path, &style, text, err)
                            : write_rows(ctx, view, &style, text, err));
    return fell_file_write(path, text->str, text->len, err);
}

static void warn_of_lost_land(const fell_context *ctx, const fell_view *view,
                              const fell_format *format, const char *path)
{
    const fell_family family = format->family;
    if (!fell_view_has_plane(view, FELL_PLANE_HEIGHT) ||
        (family != FELL_FAMILY_JSON && family != FELL_FAMILY_WESNOTH &&
         family != FELL_FAMILY_TILED && family != FELL_FAMILY_ROWS && family != FELL_FAMILY_CLONK))
        return;
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "%s holds terrain alone, and drops the heights%s%s",
                   format->name, fell_view_has_plane(view, FELL_PLANE_WATER) ? " and water" : "",
                   fell_view_has_plane(view, FELL_PLANE_OBJECTS) ? ", with all objects" : "");
    fell_error_set_file(&warning, path);
    fell_context_warn(ctx, &warning);
}

static void warn_of_lost_backgrounds(const fell_context *ctx, const fell_view *view,
                                     const fell_format *format, const char *path)
{
    bool has_any = false;
    for (size_t i = 0; i < fell_view_palette_size(view); i++)
        has_any |= *fell_view_palette_entry(view, i).background != '\0';
    if (!has_any || (format->family != FELL_FAMILY_TILED && format->family != FELL_FAMILY_ROWS))
        return;
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "%s drops the backgrounds that are no tunnel", format->name);
    fell_error_set_file(&warning, path);
    fell_context_warn(ctx, &warning);
}

static fell_status save(const fell_context *ctx, const fell_view *view, const char *path,
                        const fell_save_options *options, fell_materials *materials,
                        fell_error *err)
{
    fell_save_options full = options ? *options : (fell_save_options){0};
    const fell_format *format;
    FELL_TRY(fell_format_find_to_save(path, &full, &format, err));

    warn_of_lost_land(ctx, view, format, path);
    warn_of_lost_backgrounds(ctx, view, format, path);
    if (format->family == FELL_FAMILY_WESNOTH)
        return save_wesnoth(ctx, view, path, format->dialect, &full, err);
    fell_terrain_set *builtin = NULL;
    const fell_database_use use = fell_format_use(format, &full, fell_view_grid(view));
    if (!full.picture.terrain && (use != FELL_USE_WITHOUT_ICONS || format->has_letters)) {
        FELL_TRY(fell_terrain_set_load_for(ctx, FELL_DEFAULT_DATABASE, use, &builtin, err));
        full.picture.terrain = builtin;
    }
    full.picture.label = full.picture.label ? full.picture.label : fell_label_draw;
    fell_output output;
    const fell_writing writing = {ctx, view, path, &full, &output, builtin != NULL, materials};
    fell_status status = fell_output_open(&output, path, err);
    if (status == FELL_OK)
        status = fell_output_close(&output, format->write(&writing, err), err);
    fell_terrain_set_destroy(builtin);
    return status;
}

fell_status fell_view_save(const fell_context *ctx, const fell_view *view, const char *path,
                           const fell_save_options *options, fell_error *err)
{
    return save(ctx, view, path, options, NULL, err);
}

fell_status fell_clonk_scenario_save(const fell_context *ctx, fell_clonk_scenario *scenario,
                                     const fell_view *view, const char *path,
                                     const fell_save_options *options, fell_error *err)
{
    return save(ctx, view, path, options, fell_clonk_scenario_describe(scenario).materials, err);
}
