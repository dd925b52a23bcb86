/* A terrain auto-tiled beside its sisters, on squares and on hexes. */
#ifndef EDITOR_DATABASE_PREVIEW_H
#define EDITOR_DATABASE_PREVIEW_H

#include "base/library.h"

#include <fellmap/unstable/database.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_database, fell_database_close)

typedef struct preview preview;

preview *preview_create(void);
void preview_destroy(preview *p);
GtkWidget *preview_widget(const preview *p);

/* Fails if one of the terrain's own sheets is faulty, and draws its color instead. */
fell_status preview_show(preview *p, const fell_database *database, const char *id,
                         fell_error *err);
/* The sheet of the terrain that it shows, or NULL. */
const fell_icon_sheet *preview_sheet(const preview *p, fell_grid grid);

/* Some icons of a sheet, side by side. */
GdkTexture *texture_of_icons(const fell_icon_sheet *sheet, int first, int count);

#endif
