/* The pane that offers terrain, and holds that of the two mouse buttons. */
#ifndef EDITOR_MAP_PALETTE_H
#define EDITOR_MAP_PALETTE_H

#include "map/tools.h"

typedef struct palette palette;

/* The session keeps it. */
palette *palette_new(map_session *session);
GtkWidget *palette_widget(const palette *p);
paint_source palette_source(palette *p);

#endif
