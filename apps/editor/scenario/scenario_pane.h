/* A scenario's units, items and labels: their list, and the tool that drags them. */
#ifndef EDITOR_SCENARIO_SCENARIO_PANE_H
#define EDITOR_SCENARIO_SCENARIO_PANE_H

#include "map/session.h"

/* Adds the switch "objects" and the choice "tool::object". The session keeps it. */
GtkWidget *scenario_pane_new(map_session *session);

#endif
