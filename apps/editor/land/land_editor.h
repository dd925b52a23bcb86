/* The land tools of one map, as their parts share them. */
#ifndef EDITOR_LAND_LAND_EDITOR_H
#define EDITOR_LAND_LAND_EDITOR_H

#include "land/ledger.h"
#include "land/report.h"
#include "land/settings.h"

typedef enum gesture {
    GESTURE_BRUSH, /* Along the pointer's trail, or with Shift in a rectangle. */
    GESTURE_POINT,
    GESTURE_WAY, /* From waypoint to waypoint. */
} gesture;

typedef struct land_tool {
    const char *name; /* Its choice for "tool". */
    const char *title;
    fell_tool order, opposite; /* For the left button and the right. */
    gesture gesture;
    bool is_on_tiles; /* And not on vertices. */
    unsigned settings;
    const char *hint, *help;
} land_tool;

typedef struct land_editor {
    map_session *session;
    GtkWidget *pane;
    settings *settings;
    report *report;
    cost_ledger *ledger;
    const land_tool *tool; /* The last that was taken. */
    plan *shown;           /* May be NULL. */

    /* What the user is pointing out. */
    GArray *trail; /* The fell_points so far. */
    fell_point aim;
    fell_triangle triangle; /* Under the pointer, or where the drag began. */
    bool has_aim, is_pressed, is_opposite, is_box;
    guint timer;
    uint64_t steps; /* Counts the commits. */
} land_editor;

/* Adds the tools to the session's commands, and returns their buttons. */
GtkWidget *land_tools_add(land_editor *l);
/* Whether one of them has the pointer. */
bool land_editor_is_active(const land_editor *l);
/* Previews again soon. */
void land_editor_refresh(void *data);
/* Takes the plan, and makes it one undo step. */
void land_editor_commit(land_editor *l, plan *p);
/* Gives the pointer to a tool. */
void land_editor_set_tool(land_editor *l, const land_tool *t);
void land_editor_listen(land_editor *l);

/* Each adds its commands or its overlays. The marks add the relief's between their own. */
void land_marks_add(land_editor *l);
void land_nature_add(land_editor *l);
void land_export_add(map_session *session);
/* The 3D view, which is hidden until its command "tilt" is on. */
GtkWidget *view_3d_new(map_session *session);

#endif
