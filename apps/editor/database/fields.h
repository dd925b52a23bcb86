/* The fields of the category editor: one for the id, and one for each key of a terrain. */
#ifndef EDITOR_DATABASE_FIELDS_H
#define EDITOR_DATABASE_FIELDS_H

#include "base/library.h"

#include <fellmap/icons.h>

/* Not a key of the database: the field that asks for blank sheets, and is then not empty. */
#define TEMPLATE_FIELD "template"

typedef struct fields fields;

typedef enum field_group {
    GROUP_TERRAIN,
    GROUP_SHEET,
} field_group;

typedef struct fields_listener {
    void (*changed)(void *data); /* Also after fields_set. */
    /* Then, if the user has picked the value and not typed it. */
    void (*picked)(void *data, const char *key);
    void (*entered)(void *data);
    void *data;
} fields_listener;

/* `others` are the ids to offer as sisters and as the base. */
fields *fields_create(const char *const *others, fields_listener listener);
/* Before its widgets go. */
void fields_destroy(fields *f);
GtkWidget *fields_widget(const fields *f, field_group group);

/* "id" first, then the keys, then NULL. The layout comes before the keys that it resets. */
const char *fields_key(size_t index);
const char *fields_label(size_t index);
/* NULL for the table, which is shown on the sheet. */
GtkWidget *fields_find(const fields *f, const char *key);
/* Values are as in a TerrDB.ini, but a sheet that the user chose is a whole path. */
void fields_set(fields *f, const char *key, const char *value);
const char *fields_get(const fields *f, const char *key);

/* `sheet` may be NULL. */
void fields_show_sheet(fields *f, fell_grid grid, const fell_icon_sheet *sheet);

#endif
