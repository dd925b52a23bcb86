/* Loading and saving, as the commands share them. */
#include "commands.h"

#include <fellmap/internal/analyze.h>
#include <fellmap/internal/blocks.h>
#include <fellmap/internal/landscaping.h>

#include <stdio.h>
#include <string.h>

enum {
    LARGE_SIDE = 8192
};

recipe_settings recipe_settings_read(arguments *args)
{
    int32_t size[2] = {0};
    option_numbers(args, OPTION_SIZE, "x", size);
    const int engine = option_choice(args, OPTION_ENGINE);
    recipe_settings settings = {
        .options = {size[0], size[1], .has_grid = option_given(args, OPTION_GRID),
                    .grid = args->grid},
        .has_engine = engine >= 0,
        .engine = engine >= 0 ? (fell_engine)engine : FELL_ENGINE_OPENCLONK,
    };
    settings.has_seed = option_numbers(args, OPTION_SEED, "", &settings.options.seed);
    return settings;
}

fell_status check_map_size(session *run, int32_t width, int32_t height, bool has_heights,
                           fell_error *err)
{
    const int least = has_heights ? FELL_MIN_VERTEX_SIDE : 1;
    const char *units = has_heights ? "vertices" : "cells";
    if (MIN(width, height) < least || MAX(width, height) > FELL_MAX_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "the size %dx%d is outside the limit of %d to %d %s a side", width, height,
                         least, FELL_MAX_SIDE, units);
    if (MAX(width, height) > LARGE_SIDE) {
        fell_error_set(err, FELL_OK, "%dx%d is over %d %s a side", width, height, LARGE_SIDE,
                       units);
        if (!has_heights)
            fell_error_hint(err, "it may take up to %.0f MiB",
                            1 + 2.0 * ((width + 255) & ~255) * height / (1 << 20));
        session_tell(run, err);
    }
    return FELL_OK;
}

void warn_of_height(session *run, const arguments *args, int32_t highest)
{
    if (highest <= FELL_GREAT_HEIGHT || args->flags[OPTION_NO_HEIGHT_WARNING])
        return;
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the land reaches %.1f m, which is above 1024 m",
                   highest / 10.0);
    fell_error_hint(&warning, "--no-height-warning turns this off");
    session_tell(run, &warning);
}

fell_status open_options(session *run, const arguments *args, fell_open_options *options,
                         fell_error *err)
{
    const fell_game_desc desc = {option_text(args, OPTION_GAME_DATA),
                                 option_text(args, OPTION_TERRAIN)};
    if (!run->game)
        FELL_TRY(fell_game_create(run->ctx, &desc, &run->game, err));
    *options = (fell_open_options){
        {option_text(args, OPTION_FROM), (const char *const *)args->values[OPTION_LETTER],
         .grid = args->grid, .border = args->border, .heights = args->heights},
        .game = run->game};
    return FELL_OK;
}

fell_status named_terrain(session *run, const arguments *args, const fell_terrain_set **set,
                          fell_error *err)
{
    fell_open_options options;
    *set = NULL;
    if (!option_given(args, OPTION_TERRAIN))
        return FELL_OK;
    FELL_TRY(open_options(run, args, &options, err));
    return fell_game_terrain(run->game, NULL, NULL, set, err);
}

static void tell_unknown(void *user, fell_error *problem)
{
    if (problem->status == FELL_OK)
        return;
    problem->status = FELL_OK;
    session_tell(user, problem);
}

void warn_of_unknown(session *run, const fell_view *view, const fell_terrain_set *terrain)
{
    const fell_inspection inspection = {terrain, .most_alike = 1, .report = tell_unknown,
                                        .user = run};
    if (terrain)
        fell_view_inspect(run->ctx, view, &inspection, NULL);
}

fell_status open_map(session *run, const arguments *args, const char *path,
                     fell_document **document, fell_error *err)
{
    fell_open_options options;
    *document = NULL;
    FELL_TRY(open_options(run, args, &options, err));
    return fell_document_open(run->ctx, path, &options, document, err);
}

fell_status open_map_to_change(session *run, const arguments *args, const char *path,
                               fell_document **document, fell_error *err)
{
    fell_open_options options;
    *document = NULL;
    FELL_TRY(open_options(run, args, &options, err));
    char *const *outputs = args->values[OPTION_OUTPUT];
    options.access = outputs ? FELL_ACCESS_READ : FELL_ACCESS_WRITE;
    for (; outputs && *outputs; outputs++)
        options.access =
            fell_path_is_same_file(*outputs, path) ? FELL_ACCESS_WRITE : options.access;
    return fell_document_open(run->ctx, path, &options, document, err);
}

void tell_if_changed(session *run, const fell_map *map)
{
    session_report(run, "changed", json_boolean(fell_map_has_changed(map)));
    session_clear_bar(run);
    if (!fell_map_has_changed(map))
        fputs("nothing changed\n", stderr);
}

void report_outputs(session *run, char *const *paths)
{
    json_t *outputs = json_array();
    for (; *paths; paths++)
        json_array_append_new(outputs, text_to_json(*paths));
    session_report(run, "outputs", outputs);
}

fell_status save_map(session *run, const fell_document *document, const fell_view *view,
                     char *const *paths, const fell_save_options *options, fell_error *err)
{
    for (char *const *path = paths; *path; path++) {
        fell_save_options full = *options;
        if (!document && run->game)
            FELL_TRY(fell_game_add_sheets(run->game, view, *path, &full, err));
        FELL_TRY(document ? fell_document_save(document, view, *path, &full, err)
                          : fell_view_save(run->ctx, view, *path, &full, err));
    }
    report_outputs(run, paths);
    return FELL_OK;
}

fell_status save_picture(session *run, const arguments *args, const fell_picture *picture,
                         fell_error *err)
{
    for (char *const *path = args->values[OPTION_OUTPUT]; *path; path++)
        FELL_TRY(fell_picture_save(run->ctx, picture, *path, err));
    report_outputs(run, args->values[OPTION_OUTPUT]);
    return FELL_OK;
}

int check_picture_outputs(session *run, arguments *args)
{
    for (char *const *path = args->values[OPTION_OUTPUT]; path && *path; path++) {
        const char *format;
        if (strcmp(*path, "-") != 0 &&
            (fell_save_format(*path, NULL, &format, NULL) != FELL_OK || strcmp(format, "png") != 0))
            return arguments_refuse(args, "pictures are PNG files, so '%s' must end in .png",
                                    *path);
    }
    return session_check_outputs(run, args, args->values[OPTION_OUTPUT],
                                 &(fell_save_options){.format = "png"});
}

json_t *point_to_json(const fell_point *cell)
{
    return cell ? json_pack("[ii]", cell->x, cell->y) : json_null();
}

fell_rect stated_size(const fell_view *view)
{
    return fell_view_has_plane(view, FELL_PLANE_HEIGHT) ? fell_view_bounds(view, FELL_PLANE_HEIGHT)
                                                        : fell_view_playable(view);
}

void report_size(session *run, const fell_view *view)
{
    const fell_rect size = stated_size(view);
    session_report(run, "width", json_integer(size.width));
    session_report(run, "height", json_integer(size.height));
}

bool format_holds_only_terrain(const char *format)
{
    return g_str_has_prefix(format, "wesnoth") ||
           g_strv_contains((const char *[]){"json", "tmx", "tmj", "csv", "text", NULL}, format);
}

bool is_wml(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".cfg");
}
