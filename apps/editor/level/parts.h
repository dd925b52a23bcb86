/* The parts of a map's page that a level adds: see draft.level. The session keeps each of them. */
#ifndef EDITOR_LEVEL_PARTS_H
#define EDITOR_LEVEL_PARTS_H

#include "map/tools.h"

/* The Wang colors and the tiles, for a map that is one layer. */
typedef struct tile_palette tile_palette;

tile_palette *tile_palette_new(map_session *session);
GtkWidget *tile_palette_widget(const tile_palette *p);
paint_source tile_palette_source(tile_palette *p);
/* What to call the entry of a layer's cell. */
char *tile_title(const fell_palette_entry *entry);

GtkWidget *layers_pane_new(map_session *session);

/* Adds the switch "objects" and the choice "tool::object". */
void objects_add(map_session *session);
/* Whether an object has this name, and is not drawn with it. */
bool objects_hide_name(const map_session *session, const char *name);
/*
 * Adds the objects and what else is drawn over a level, and hides the commands that make no sense
 * for it. For other maps it hides those of levels. Call it after all other commands are added.
 */
void level_view_add(map_session *session);

#endif
