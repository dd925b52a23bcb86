/* What the relief shows: contours, locks, triangles, terrain, and the heights of vertices. */
#ifndef EDITOR_LAND_RELIEF_H
#define EDITOR_LAND_RELIEF_H

#include "map/session.h"

/* Adds its commands and its overlay. */
void relief_add(map_session *session);
/* Whether they are on, and the zoom has room for them. */
bool relief_shows_heights(const map_session *session);
/* A label for a height in steps, so many pixels below a vertex. */
void relief_draw_height(EditorCanvas *canvas, GtkSnapshot *snapshot, fell_point vertex, int drop,
                        uint16_t height, uint32_t ground);

/* A line that says what the hatching means, and is shown along with it. */
GtkWidget *relief_legend_new(map_session *session);
/* The colors of the terrain, unless the map has only ever had one. Then those of the heights. */
fell_tint relief_tint_for(const fell_view *view);

#endif
