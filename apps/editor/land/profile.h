/* A chart of the heights along a way. */
#ifndef EDITOR_LAND_PROFILE_H
#define EDITOR_LAND_PROFILE_H

#include "base/library.h"

GtkWidget *profile_new(void);
/* Keeps a reference to the fell_waymarks. With NULL, or fewer than two, the chart hides. */
void profile_show(GtkWidget *profile, GArray *marks);

#endif
