/* The fields that say how a heightmap is read. */
#ifndef EDITOR_IMPORT_IMPORT_FORM_H
#define EDITOR_IMPORT_IMPORT_FORM_H

#include "base/library.h"

typedef struct import_form import_form;

/* It lasts as long as its widget. */
import_form *import_form_new(const char *path, void (*changed)(void *data), void *data);
GtkWidget *import_form_widget(const import_form *f);
fell_status import_form_read(const import_form *f, fell_load_options *options, fell_error *err);
/* Fills in the field for the part to read, or with NULL empties it. */
void import_form_set_box(import_form *f, const fell_box *box);

#endif
