/*
 * An open map as its tools and panes share it. The session decides who has the map: the canvas and
 * the background readers, which only read, or else one edit or job.
 */
#ifndef EDITOR_MAP_SESSION_H
#define EDITOR_MAP_SESSION_H

#include "base/page.h"
#include "canvas/canvas.h"
#include "map/draft.h"

#define NEVER_SAVED INT_MIN

typedef struct map_session {
    EditorPage *page;
    commands *commands;
    EditorCanvas *canvas;
    draft draft;
    file_watch *file_watch;             /* Of the draft's target. */
    fell_render_options render_options; /* After changing it, call session_restyle. */
    const fell_art *art;                /* In the game style. */
    GtkWidget *tool_status;             /* A label in the status line, for the tool's use. */
    /* map_page_new, for a tool whose result is another map. */
    EditorPage *(*new_map_page)(fell_map *map, const char *name, const char *terrain);

    /* The rest is the session's own. */
    fell_terrain_graphics *graphics;
    fell_edit *edit;
    GArray *previewed; /* The fell_rects that show the open edit. */
    worker *previewer;
    fell_level *previewed_level; /* The draft's level with the open edit, or NULL. */
    guint level_timer;
    bool is_busy, has_recovery_note;
    GPtrArray *readers, *parts;
    GArray *listeners;
    guint reader_timer;
    int position, saved_position; /* In the history. */
} map_session;

void session_init(map_session *session, EditorPage *page);
/* Once the draft is open and the canvas is made. The number is as the next one gives it. */
void session_start(map_session *session, int steps_to_saved);
/* How many redos, or below 0 undos, lead to what the file holds, or NEVER_SAVED. */
int session_steps_to_saved(const map_session *session);
/* Ends all work on the map. */
void session_stop(map_session *session);
/* After the widgets are gone. */
void session_release(map_session *session);
/* Has `destroy` called in session_release, and returns `part`. */
void *session_own(map_session *session, void *part, GDestroyNotify destroy);

/* The map as it is shown, with the open edit. NULL while a job has it. */
const fell_view *session_view(const map_session *session);
/* The canvas's layout for a job, which may outlast a preview. */
cell_layout session_layout(const map_session *session);
void session_restyle(map_session *session);
/* As 0xRRGGBB, for a side from 1. */
uint32_t session_side_color(const map_session *session, int32_t side);
/* Whether a job or an edit has the map, so that work which can wait should. */
bool session_is_in_use(const map_session *session);
/* For the command of a choice for "tool". The hint goes to the status line. */
void session_set_tool(map_session *session, const tool *t, void *data, const char *hint);

/* False if the layer is locked, which the user is told. */
bool session_may_paint(map_session *session);

/* Edits on the main thread, for what takes no time. */

/* Aborts the open edit and begins another. NULL if it cannot, which the user is told. */
fell_edit *session_begin(map_session *session, const char *label);
/* Shows what the open edit has changed in some cells, or with NULL anywhere. */
void session_preview(map_session *session, const fell_rect *cells, size_t count);
/* Commits the open edit if `status` is FELL_OK, and otherwise aborts it and tells of `err`. */
void session_end(map_session *session, fell_status status, const fell_error *err);
/* Forgets the open edit, and stops a session_try_change. */
void session_abort(map_session *session);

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
void session_change(map_session *session, const char *title, change c);
/*
 * Tries a change while the page stays in use; any other use of the map stops it, and then `done`
 * is not called. If it succeeds its edit is the open one, to preview and to abort.
 */
void session_try_change(map_session *session, change c);
/* A page_run for a job that reads `session->draft.map`. */
void session_read(map_session *session, const char *title, job work);

void session_undo(map_session *session);
void session_redo(map_session *session);
/* The map is now as in its file, and the draft's origin says which that is. */
void session_mark_saved(map_session *session);
void session_mark_unsaved(map_session *session);

typedef enum session_event {
    SESSION_STEP, /* A commit, */
    SESSION_UNDO,
    SESSION_REDO,
    SESSION_RESTYLED,
} session_event;

void session_listen(map_session *session, void (*callback)(void *data, session_event event),
                    void *data);

/* A job that reads `session->draft.map` in the background, again after each change. */
typedef struct background_reader background_reader;

/* It may be stopped at any time, and is then run again later. `work.release` runs after each run.
 */
background_reader *session_add_reader(map_session *session, job work);
/* For a change that is not in the map, such as one of its terrain set. */
void session_restart_readers(map_session *session);
/* Stops it, so that its data may change, and has it run again. */
void session_restart_reader(map_session *session, background_reader *reader);

#endif
