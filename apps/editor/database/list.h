/* The table of a database's terrains, with columns that sort and can be dragged. */
#ifndef EDITOR_DATABASE_LIST_H
#define EDITOR_DATABASE_LIST_H

#include "base/library.h"

#include <fellmap/internal/database.h>

typedef struct terrain_list terrain_list;

/* `activated` is for a double click or Enter. */
terrain_list *terrain_list_create(void (*selected)(void *data), void (*activated)(void *data),
                                  void *data);
/* Before its widget goes. */
void terrain_list_destroy(terrain_list *list);
GtkWidget *terrain_list_widget(const terrain_list *list);

/* Copies what it shows. With a NULL `id` it selects the same terrain, or the one in its place. */
void terrain_list_show(terrain_list *list, const fell_database *database,
                       const fell_terrain_set *set, const char *id);
guint terrain_list_count(const terrain_list *list);
/* NULL if the list is empty. */
const char *terrain_list_selected(const terrain_list *list);

#endif
