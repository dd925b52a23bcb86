/* A terrain auto-tiled beside its sisters, on squares and on hexes. */
#ifndef EDITOR_DATABASE_SAMPLE_H
#define EDITOR_DATABASE_SAMPLE_H

#include "base/library.h"

#include <fellmap/internal/database.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_database, fell_database_close)

typedef struct sample sample;

sample *sample_create(void);
void sample_destroy(sample *s);
GtkWidget *sample_widget(const sample *s);

/* Fails if one of the terrain's own sheets is faulty, and draws its color instead. */
fell_status sample_show(sample *s, const fell_database *database, const char *id, fell_error *err);
/* The sheet of the terrain that it shows, or NULL. */
const fell_icon_sheet *sample_sheet(const sample *s, fell_grid grid);

/* Some icons of a sheet, side by side. */
GdkTexture *texture_of_icons(const fell_icon_sheet *sheet, int first, int count);

#endif
