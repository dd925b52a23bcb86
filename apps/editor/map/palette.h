/* The pane that offers terrain, and holds that of the two mouse buttons. */
#ifndef EDITOR_MAP_PALETTE_H
#define EDITOR_MAP_PALETTE_H

#include "map/session.h"

typedef struct palette palette;

/* The session keeps it. */
palette *palette_new(map_session *session);
GtkWidget *palette_widget(const palette *p);

/* Its names last as long as the palette. */
const fell_palette_entry *palette_entry(const palette *p, bool is_secondary);
void palette_pick(palette *p, const fell_palette_entry *entry, bool is_secondary);

#endif
