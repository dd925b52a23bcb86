/* The other parts of a map's page. Each adds its commands to the session's, and the session keeps
 * it. */
#ifndef EDITOR_MAP_PARTS_H
#define EDITOR_MAP_PARTS_H

#include "map/tools.h"

/* Panes for the sidebar. `messages` are the fell_errors from reading the file. */
GtkWidget *places_pane_new(toolbox *t);
GtkWidget *problems_pane_new(map_session *session, const GArray *messages, GtkWidget *summary);

/* To float over the canvas. */
GtkWidget *minimap_new(map_session *session);
GtkWidget *balance_card_new(map_session *session);

/* Sets the session's render options to the style that suits the map. For the job that opens it. */
fell_status styles_prepare(const fell_context *ctx, map_session *session, fell_error *err);
/* After draft_renew: draws with the new terrain, in icons if it has just got its first. */
void styles_follow_terrain(map_session *session, bool had_icons);
void styles_add(map_session *session);
/* Has the map follow its terrain database whenever that is saved. */
void database_watch_add(map_session *session);
void reshaping_add(toolbox *t);
void saving_add(map_session *session);
void exporting_add(toolbox *t);

/* What to say of a Wesnoth map with so many playable hexes, or "". */
const char *map_size_warning(fell_point size);

/* Asks before a save that drops something. With `adopts`, the file becomes the map's own. */
void saving_start(map_session *session, const char *path, fell_save_options options, bool adopts);
/* The map's path, or else its name, with another extension. */
char *saving_suggest(const map_session *session, const char *extension);

/* Something other than the map's own file, on its way through a file chooser and a job. */
typedef struct export_job {
    map_session *session;
    fell_save_options options;
    char *path;
    const char *title;
    job work;
} export_job;

void export_job_free(void *data);
/* Runs `work`, whose data is an export_job. If that would destroy a file, it asks, and runs it
 * again. */
void export_start(const char *title, job work);

#endif
