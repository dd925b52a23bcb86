/* A list of terrains with check boxes, for an entry that holds ids with commas between them. */
#ifndef EDITOR_DATABASE_ID_PICKER_H
#define EDITOR_DATABASE_ID_PICKER_H

#include "base/library.h"

/* Returns the button that opens it. The entry's other ids and their order are left alone. */
GtkWidget *id_picker_new(GtkWidget *entry, const char *const *ids);

#endif
