/*
 * An open map as its tools and panes share it. The desk decides who has the map: the canvas and the
 * watchers, which only read, or else one edit or job.
 */
#ifndef EDITOR_MAP_DESK_H
#define EDITOR_MAP_DESK_H

#include "base/page.h"
#include "canvas/canvas.h"
#include "map/draft.h"

typedef struct desk {
    EditorPage *page;
    commands *commands;
    EditorCanvas *canvas;
    draft draft;
    file_watch *file_watch;   /* Of the draft's target. */
    fell_render_options look; /* After changing it, call desk_restyle. */
    const fell_art *art;      /* In the game style. */
    GtkWidget *remark;        /* A label in the status line, for the tool's use. */
    /* map_page_new, for a tool whose result is another map. */
    EditorPage *(*new_map_page)(fell_map *map, const char *name, const char *terrain);

    /* The rest is the desk's own. */
    fell_scenery *scenery;
    fell_edit *edit;
    GArray *previewed; /* The fell_rects that show the open edit. */
    worker *borrower;
    bool is_away, has_note;
    GPtrArray *watchers, *belongings;
    GArray *listeners;
    guint watch_timer;
    int position, saved_position; /* In the history. */
} desk;

void desk_init(desk *d, EditorPage *page);
/* Once the draft is open and the canvas is made. */
void desk_start(desk *d, bool is_unsaved);
/* Ends all work on the map. */
void desk_stop(desk *d);
/* After the widgets are gone. */
void desk_release(desk *d);
/* Has `destroy` called in desk_release, and returns `thing`. */
void *desk_keep(desk *d, void *thing, GDestroyNotify destroy);

/* The map as it is shown, with the open edit. NULL while a job has it. */
const fell_view *desk_view(const desk *d);
void desk_restyle(desk *d);
/* For the command of a choice for "tool". The hint goes to the status line. */
void desk_take_tool(desk *d, const tool *t, void *data, const char *hint);

/* Edits on the main thread, for what takes no time. */

/* Aborts the open edit and begins another. NULL if it cannot, which the user is told. */
fell_edit *desk_begin(desk *d, const char *label);
/* Shows what the open edit has changed in some cells, or with NULL anywhere. */
void desk_preview(desk *d, const fell_rect *cells, size_t count);
/* Commits the open edit if `status` is FELL_OK, and otherwise aborts it and tells of `err`. */
void desk_end(desk *d, fell_status status, const fell_error *err);
/* Forgets the open edit, and stops a borrower. */
void desk_abort(desk *d);

/* Work off the main thread. */

typedef struct change {
    /* Begins an edit of `map` and leaves it open, or leaves `edit` NULL. */
    fell_status (*run)(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                       fell_error *err);
    /* May be NULL: then the user is told of a failure. */
    void (*done)(void *data, fell_status status, const fell_error *err);
    void *data;
    GDestroyNotify release; /* May be NULL. */
} change;

/* Commits the change, with progress and cancel. Its first warning is shown. */
void desk_change(desk *d, const char *title, change c);
/*
 * Tries a change while the page stays in use; any other use of the map stops it, and then `done`
 * is not called. If it succeeds its edit is the open one, to preview and to abort.
 */
void desk_borrow(desk *d, change c);
/* A page_run for a job that reads `d->draft.map`. */
void desk_read(desk *d, const char *title, job work);

void desk_undo(desk *d);
void desk_redo(desk *d);
/* The map is now as in its file, and the draft's origin says which that is. */
void desk_mark_saved(desk *d);
void desk_mark_unsaved(desk *d);

typedef enum desk_event {
    DESK_STEP, /* A commit, */
    DESK_UNDO,
    DESK_REDO,
    DESK_RESTYLED,
} desk_event;

void desk_listen(desk *d, void (*hear)(void *data, desk_event event), void *data);

/* A job that reads `d->draft.map` in the background, again after each change. */
typedef struct watcher watcher;

/* It may be stopped at any time, and is then run again later. `work.release` runs after each run.
 */
watcher *desk_watch(desk *d, job work);
/* Stops it, so that its data may change, and has it run again. */
void desk_rewatch(desk *d, watcher *w);

#endif
