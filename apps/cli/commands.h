/* The commands, a file each. */
#ifndef FELL_CLI_COMMANDS_H
#define FELL_CLI_COMMANDS_H

#include "session.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/file.h>
#include <fellmap/internal/image.h>
#include <fellmap/land.h>

extern const command generate_command, convert_command, info_command, check_command, render_command,
    edit_command, diff_command, merge_command, balance_command, install_command, terrain_command,
    recipes_command, new_command, land_command, undo_command, redo_command, history_command;

/* What `generate` and `check` are told about recipes. */
typedef struct recipe_settings {
    int32_t width, height, seed, players;
    bool has_seed, has_engine;
    fell_engine engine;
} recipe_settings;

/* Reads --size, --seed, --players and --engine. */
recipe_settings recipe_settings_read(arguments *args);
/* Loads the file in --script. Without one, `script` becomes NULL. */
fell_status load_script(const session *run, const arguments *args, fell_script **script,
                        fell_error *err);

/* Reads --terrain and --game-data. */
fell_assets_desc option_assets(const arguments *args);
/* Reads the options about inputs, and loads the assets. */
fell_status open_options(session *run, const arguments *args, fell_open_options *options,
                         fell_error *err);
fell_status open_map(session *run, const arguments *args, const char *path,
                     fell_document **document, fell_error *err);
/* A world that is to be saved over itself is opened for writing. */
fell_status open_map_to_change(session *run, const arguments *args, const char *path,
                               fell_document **document, fell_error *err);
/* Names each path that saving would refuse. `document` is NULL if it has yet to be made. */
fell_status check_saves(session *run, const fell_document *document, char *const *paths,
                        const fell_save_options *options, fell_error *err);
/* Saves to each path or to none, and lists them in the report. */
fell_status save_map(session *run, const fell_document *document, char *const *paths,
                     const fell_save_options *options, fell_error *err);
/* What saving would write, or NULL. `options` may be NULL. */
const fell_format *output_format(const char *path, const fell_save_options *options);
/* After a commit: reports `changed`, and says so if nothing did. */
void tell_if_changed(session *run, const fell_map *map);
/* Saves a picture to each path of --output, and lists them in the report. */
fell_status save_picture(session *run, const arguments *args, const fell_picture *picture,
                         fell_error *err);
/* Checks that --output names pictures that can be written. Returns an exit code. */
int check_picture_outputs(session *run, arguments *args);

/* As --size counts: vertices for a map with heights, else the cells inside the border. */
fell_rect stated_size(const fell_view *view);
/* Reports that as `width` and `height`. */
void report_size(session *run, const fell_view *view);

json_t *point_to_json(const fell_point *cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_document, fell_document_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_inventory, fell_inventory_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_map, fell_map_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_pattern, fell_pattern_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_renderer, fell_renderer_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_script, fell_script_destroy)

#endif
