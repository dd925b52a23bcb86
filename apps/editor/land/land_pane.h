/* The landscaping tools, for maps with heights. */
#ifndef EDITOR_LAND_LAND_PANE_H
#define EDITOR_LAND_LAND_PANE_H

#include "map/session.h"

/*
 * For the sidebar. It adds its commands to the session's, and its tools as choices for "tool". The
 * 3D view becomes the end of `split`.
 */
GtkWidget *land_pane_new(map_session *session, GtkPaned *split);

#endif
