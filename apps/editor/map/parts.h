/* The other parts of a map's page. Each adds its commands to the desk's, and the desk keeps it. */
#ifndef EDITOR_MAP_PARTS_H
#define EDITOR_MAP_PARTS_H

#include "map/tools.h"

/* Panes for the sidebar. `notes` are the fell_errors from reading the file. */
GtkWidget *places_pane_new(toolbox *t);
GtkWidget *problems_pane_new(desk *d, const GArray *notes, GtkWidget *summary);

/* To float over the canvas. */
GtkWidget *minimap_new(desk *d);
GtkWidget *balance_card_new(desk *d);

/* Sets the desk's look to the style that suits the map. For the job that opens it. */
fell_status looks_prepare(const fell_context *ctx, desk *d, fell_error *err);
void looks_add(desk *d);
void reshaping_add(toolbox *t);
void saving_add(desk *d);
void exporting_add(toolbox *t);

/* What to say of a Wesnoth map with so many playable hexes, or "". */
const char *map_size_warning(fell_point size);

/* Asks before a save that drops something. With `adopts`, the file becomes the map's own. */
void saving_start(desk *d, const char *path, fell_save_options options, bool adopts);
/* The map's path, or else its name, with another extension. */
char *saving_suggest(const desk *d, const char *extension);

/* Something other than the map's own file, on its way through a file chooser and a job. */
typedef struct exporting {
    desk *desk;
    fell_save_options options;
    char *path;
} exporting;

void exporting_free(void *data);

#endif
