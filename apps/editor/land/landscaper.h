/* The land tools of one map, as their parts share them. */
#ifndef EDITOR_LAND_LANDSCAPER_H
#define EDITOR_LAND_LANDSCAPER_H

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

typedef struct landscaper {
    desk *desk;
    GtkWidget *pane;
    settings *settings;
    report *report;
    const land_tool *tool; /* The last that was taken. */
    plan *shown;           /* May be NULL. */

    /* What the user is pointing out. */
    GArray *trail; /* The fell_points so far. */
    fell_point aim;
    fell_triangle triangle; /* Under the pointer, or where the drag began. */
    bool has_aim, is_pressed, is_opposite, is_box;
    guint timer;
    uint64_t steps; /* Counts the commits. */
} landscaper;

/* Adds the tools to the desk's commands, and returns their buttons. */
GtkWidget *land_tools_add(landscaper *l);
/* Whether one of them has the pointer. */
bool landscaper_is_active(const landscaper *l);
/* Previews again soon. */
void landscaper_rethink(void *data);
/* Takes the plan, and makes it one undo step. */
void landscaper_commit(landscaper *l, plan *p);
/* Gives the pointer to a tool. */
void landscaper_take(landscaper *l, const land_tool *t);
void landscaper_listen(landscaper *l);

/* Each adds its commands or its overlays. The marks add the relief's between their own. */
void land_marks_add(landscaper *l);
void land_nature_add(landscaper *l);
void land_export_add(desk *d);
/* The 3D view, which is hidden until its command "tilt" is on. */
GtkWidget *land_tilt_new(desk *d);

#endif
