/* Loading and saving, as the commands share them. */
#include "commands.h"

#include <fellmap/internal/blocks.h>

#include <stdio.h>
#include <string.h>

recipe_settings recipe_settings_read(arguments *args)
{
    int32_t size[2] = {0};
    option_numbers(args, OPTION_SIZE, "x", size);
    const int engine = option_choice(args, OPTION_ENGINE);
    recipe_settings settings = {.width = size[0],
                                .height = size[1],
                                .has_engine = engine >= 0,
                                .engine =
                                    engine >= 0 ? (fell_engine)engine : FELL_ENGINE_OPENCLONK};
    settings.has_seed = option_numbers(args, OPTION_SEED, "", &settings.seed);
    settings.players = option_positive(args, OPTION_PLAYERS);
    return settings;
}

fell_status load_script(const session *run, const arguments *args, fell_script **script,
                        fell_error *err)
{
    const char *path = option_text(args, OPTION_SCRIPT);
    *script = NULL;
    return path ? fell_script_load(run->ctx, path, script, err) : FELL_OK;
}

fell_assets_desc option_assets(const arguments *args)
{
    const char *const *terrain = (const char *const *)args->values[OPTION_TERRAIN];
    return (fell_assets_desc){.game_data = option_text(args, OPTION_GAME_DATA),
                              .terrain = terrain ? terrain[0] : NULL,
                              .more_terrain = terrain ? terrain + 1 : NULL,
                              .game_version = option_text(args, OPTION_GAME_VERSION)};
}

fell_status open_options(session *run, const arguments *args, fell_open_options *options,
                         fell_error *err)
{
    const fell_assets_desc desc = option_assets(args);
    if (!run->assets)
        FELL_TRY(fell_assets_create(run->ctx, &desc, &run->assets, err));

    *options =
        (fell_open_options){.load = {.format = option_text(args, OPTION_FROM),
                                     .letters = (const char *const *)args->values[OPTION_LETTER],
                                     .grid = args->grid,
                                     .border = args->border,
                                     .heights = args->heights,
                                     .layer = args->layer},
                            .assets = run->assets};
    return FELL_OK;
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

fell_status check_saves(session *run, const fell_document *document, char *const *paths,
                        const fell_save_options *options, fell_error *err)
{
    fell_save_options tracked = *options;
    session_track_outputs(run, &tracked);

    fell_status status = FELL_OK;
    for (fell_error problem; *paths; paths++) {
        if (fell_save_check(run->ctx, document, *paths, &tracked, &problem) == FELL_OK)
            continue;
        if (status != FELL_OK)
            session_tell(run, err);
        *err = problem;
        status = problem.status;
    }
    return status;
}

fell_status save_map(session *run, const fell_document *document, char *const *paths,
                     const fell_save_options *options, fell_error *err)
{
    if (paths[0] && paths[1])
        FELL_TRY(check_saves(run, document, paths, options, err));

    fell_save_options tracked = *options;
    session_track_outputs(run, &tracked);
    for (; *paths; paths++)
        FELL_TRY(fell_document_save(run->ctx, document, *paths, &tracked, err));
    return FELL_OK;
}

const fell_format *output_format(const char *path, const fell_save_options *options)
{
    const fell_format *format;
    return fell_format_to_save(path, options, &format, NULL) == FELL_OK ? format : NULL;
}

fell_status save_picture(session *run, const arguments *args, const fell_picture *picture,
                         fell_error *err)
{
    for (char *const *path = args->values[OPTION_OUTPUT]; *path; path++) {
        FELL_TRY(fell_picture_save(run->ctx, picture, *path, err));
        session_note_output(run, *path);
    }
    return FELL_OK;
}

int check_picture_outputs(session *run, arguments *args)
{
    for (char *const *path = args->values[OPTION_OUTPUT]; path && *path; path++) {
        if (!fell_path_is_stdout(*path) &&
            !fell_format_has(fell_format_of_path(*path), FELL_WRITES_PICTURE))
            return arguments_refuse(args, "pictures are PNG files, so '%s' must end in .png",
                                    *path);
    }

    const fell_save_options options = {.format = "png", .replacing = option_saving(args).replacing};
    const int code = session_check_outputs(run, args, args->values[OPTION_OUTPUT], &options);
    fell_error err;
    return code != EXIT_DONE
               ? code
               : session_finish(run,
                                check_saves(run, NULL, args->values[OPTION_OUTPUT], &options, &err),
                                &err);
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
