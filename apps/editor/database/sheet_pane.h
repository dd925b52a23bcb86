/* The category editor's page for the sheet: what was recognized, the tiles, and the selected one.
 */
#ifndef EDITOR_DATABASE_SHEET_PANE_H
#define EDITOR_DATABASE_SHEET_PANE_H

#include "database/fields.h"

#include <fellmap/internal/database.h>

typedef struct sheet_pane sheet_pane;

/* It makes its changes in the fields. `picked` is as in a fields_listener. */
sheet_pane *sheet_pane_create(fields *f, void (*picked)(void *data, const char *key), void *data);
/* Before its widget goes. */
void sheet_pane_destroy(sheet_pane *p);
GtkWidget *sheet_pane_widget(const sheet_pane *p);

/* Copies what it needs of the database. */
void sheet_pane_show(sheet_pane *p, const fell_database *database, const char *id);
/* After sheet_pane_show: says what was found, or offers layouts. It stays until the next show. */
void sheet_pane_tell_fit(sheet_pane *p, const fell_sheet_fit *fit);

#endif
