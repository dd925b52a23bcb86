/* The commands, a file each. */
#ifndef FELL_CLI_COMMANDS_H
#define FELL_CLI_COMMANDS_H

#include "session.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/files.h>
#include <fellmap/land.h>

extern const command generate_command, convert_command, info_command, check_command, render_command,
    edit_command, diff_command, merge_command, balance_command, install_command, terrain_command,
    recipes_command, new_command, land_command, undo_command, redo_command, history_command;

/* What `generate` and `check` are told about recipes. */
typedef struct recipe_settings {
    fell_generate_options options;
    bool has_seed, has_engine;
    fell_engine engine;
} recipe_settings;

/* Reads --size, --grid, --seed and --engine. */
recipe_settings recipe_settings_read(arguments *args);
/* Refuses a size past the limits, and warns about a very large one. */
fell_status check_map_size(session *run, int32_t width, int32_t height, bool has_heights,
                           fell_error *err);
/* Warns of land above 1,024 m, unless that is turned off. */
void warn_of_height(session *run, const arguments *args, int32_t highest);

/* Reads --from and --letter, and finds the game. */
fell_status open_options(session *run, const arguments *args, fell_open_options *options,
                         fell_error *err);
/* The set in --terrain, or NULL. */
fell_status named_terrain(session *run, const arguments *args, const fell_terrain_set **set,
                          fell_error *err);
/* Names each terrain that the set lacks, if there is a set. */
void warn_of_unknown(session *run, const fell_view *view, const fell_terrain_set *terrain);
fell_status open_map(session *run, const arguments *args, const char *path,
                     fell_document **document, fell_error *err);
/* A world that is to be saved over itself is opened for writing. */
fell_status open_map_to_change(session *run, const arguments *args, const char *path,
                               fell_document **document, fell_error *err);
/* Saves to each path, and lists them in the report. With a `document`, in its manner. */
fell_status save_map(session *run, const fell_document *document, const fell_view *view,
                     char *const *paths, const fell_save_options *options, fell_error *err);
/* After a commit: reports `changed`, and says so if nothing did. */
void tell_if_changed(session *run, const fell_map *map);
void report_outputs(session *run, char *const *paths);
/* Saves a picture to each path of --output, and lists them in the report. */
fell_status save_picture(session *run, const arguments *args, const fell_picture *picture,
                         fell_error *err);
/* Checks that --output names pictures that can be written. Returns an exit code. */
int check_picture_outputs(session *run, arguments *args);

/* As --size counts: vertices for a map with heights, else the cells inside the border. */
fell_rect stated_size(const fell_view *view);
/* Reports that as `width` and `height`. */
void report_size(session *run, const fell_view *view);

bool format_holds_only_terrain(const char *format);
bool is_wml(const char *path);
json_t *point_to_json(const fell_point *cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_document, fell_document_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_inventory, fell_inventory_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_map, fell_map_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_pattern, fell_pattern_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_renderer, fell_renderer_destroy)

#endif
