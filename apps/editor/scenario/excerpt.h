/* A few lines of a text file around one of them, with a button that opens the file. */
#ifndef EDITOR_SCENARIO_EXCERPT_H
#define EDITOR_SCENARIO_EXCERPT_H

#include "map/session.h"

typedef struct excerpt excerpt;

/* The session keeps it. */
excerpt *excerpt_new(map_session *session);
GtkWidget *excerpt_widget(const excerpt *e);
/* Lines count from 1. A NULL `path` hides it. */
void excerpt_show(excerpt *e, const char *path, int line);

#endif
