/* The fields of the category editor: one for the id, and one for each key of a terrain. */
#ifndef EDITOR_DATABASE_FIELDS_H
#define EDITOR_DATABASE_FIELDS_H

#include "base/library.h"

#include <fellmap/icons.h>

typedef struct fields fields;

/* `changed` is called after each change, also one by fields_set, and `entered` for Enter. */
fields *fields_create(void (*changed)(void *data), void (*entered)(void *data), void *data);
/* Before its widget goes. */
void fields_destroy(fields *f);
GtkWidget *fields_widget(const fields *f);

/* "id" first, then the keys, then NULL. */
const char *fields_key(size_t index);
const char *fields_label(size_t index);
GtkWidget *fields_find(const fields *f, const char *key);
/* Values are as in a TerrDB.ini, but a sheet that the user chose is a whole path. */
void fields_set(fields *f, const char *key, const char *value);
const char *fields_get(const fields *f, const char *key);
bool fields_want_template(const fields *f);

/* `sheet` may be NULL. */
void fields_show_sheet(fields *f, fell_grid grid, const fell_icon_sheet *sheet);

#endif
