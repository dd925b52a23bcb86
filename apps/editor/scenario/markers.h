/* A scenario's units, items and labels, as they are listed and drawn. */
#ifndef EDITOR_SCENARIO_MARKERS_H
#define EDITOR_SCENARIO_MARKERS_H

#include "map/session.h"

/* One cell of a placement. */
typedef struct marker {
    fell_placement placement; /* It owns the texts, and has no cells. */
    fell_point cell;
    char *title;
} marker;

/* An empty array of them. */
GArray *markers_new(void);
/* Appends those of the map as it was last committed. For a job. */
fell_status markers_list(const fell_context *ctx, const fell_document *document, GArray *markers,
                         fell_error *err);
/* A unit wins over what it stands on. Returns its index, or -1. */
int markers_find(const GArray *markers, fell_point cell);

/* Of a unit's side, or of its kind. */
uint32_t marker_color(const map_session *session, const marker *m);
void markers_draw(const map_session *session, GtkSnapshot *snapshot, const GArray *markers);
/* Draws it on a cell, with an outline and its title. */
void marker_draw_chosen(const map_session *session, GtkSnapshot *snapshot, const marker *m,
                        fell_point cell);

#endif
