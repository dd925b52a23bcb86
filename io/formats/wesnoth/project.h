/* A map's scenarios: finding the map in one, and writing them anew when the map is saved. */
#ifndef FELL_IO_FORMATS_WESNOTH_PROJECT_H
#define FELL_IO_FORMATS_WESNOTH_PROJECT_H

#include "formats/wesnoth/hooks.h"
#include "formats/wesnoth/move.h"

/* A scenario's file, read within its add-on. */
typedef struct fell_project {
    fell_addon *addon;
    const fell_source *file;
    fell_opened_scenario opened;
    fell_map_use map;
} fell_project;

/*
 * `text` stands for the file, or is NULL. Fails unless the file has a scenario whose map is in a
 * file or in the WML. Close `project` whatever the outcome.
 */
fell_status fell_project_open(const fell_context *ctx, fell_assets *assets, const char *path,
                              const fell_source *text, fell_project *project, fell_error *err);
/* The same for the scenario that a document was opened by. */
fell_status fell_project_reopen(const fell_context *ctx, const fell_origin *origin,
                                fell_project *project, fell_error *err);
void fell_project_close(fell_project *project);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_project, fell_project_close)

/* Whether the view has been shifted, turned or cropped since the WML was last written, or something
 * on it has been dragged. */
bool fell_project_has_moved(const fell_writing *writing);
/* Whether a save to the map's own file has to change more than the text that was read. */
bool fell_project_is_affected(const fell_writing *writing);

/* Saves `rows` over the map's own, and moves all that stands on it. Closes the output. */
fell_status fell_project_save(const fell_writing *writing, const char *rows, fell_error *err);

/*
 * Appends a copy of the scenario that a document was opened by, for the writing's view. `map_line`
 * is the whole "map_data=..." that it gets. With `stands_alone`, it may not need its add-on.
 */
fell_status fell_project_copy(const fell_writing *writing, const char *map_line, bool stands_alone,
                              GString *out, fell_error *err);

#endif
