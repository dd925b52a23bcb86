#include "map/session.h"

#include "base/dialogs.h"
#include "base/widgets.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/rect.h>

enum {
    QUIET_MS = 150,
    PREVIEW_WAIT_MS = 12,
    COPY_MS = 1000,
};

struct background_reader {
    worker *worker;
    job work;
    bool is_stale;
};

typedef struct session_listener {
    void (*callback)(void *data, session_event event);
    void *data;
} session_listener;

typedef struct owned_part {
    void *part;
    GDestroyNotify destroy;
} owned_part;

static void free_reader(void *data)
{
    worker_destroy(((background_reader *)data)->worker);
    g_free(data);
}

static void free_part(void *data)
{
    owned_part *b = data;
    b->destroy(b->part);
    g_free(b);
}

void session_init(map_session *session, EditorPage *page)
{
    session->page = page;
    session->commands = page_commands(page);
    session->previewed = g_array_new(FALSE, FALSE, sizeof(fell_rect));
    session->previewer = worker_create();
    session->readers = g_ptr_array_new_with_free_func(free_reader);
    session->parts = g_ptr_array_new_with_free_func(free_part);
    session->listeners = g_array_new(FALSE, FALSE, sizeof(session_listener));
    session->is_busy = true;
}

void *session_own(map_session *session, void *part, GDestroyNotify destroy)
{
    g_ptr_array_add(session->parts, g_memdup2(&(owned_part){part, destroy}, sizeof(owned_part)));
    return part;
}

const fell_view *session_view(const map_session *session)
{
    return session->is_busy ? NULL
           : session->edit  ? fell_edit_view(session->edit)
                            : fell_map_view(session->draft.map);
}

cell_layout session_layout(const map_session *session)
{
    cell_layout l = *canvas_layout(session->canvas);
    l.level = session->draft.level;
    return l;
}

uint32_t session_side_color(const map_session *session, int32_t side)
{
    const fell_render_options *options = &session->render_options;
    const uint32_t own =
        (size_t)side <= options->side_color_count ? options->side_colors[side - 1] : 0;
    return (own ? own : fell_side_color(side)) & 0xFFFFFF;
}

bool session_is_in_use(const map_session *session)
{
    return session->is_busy || session->edit || worker_is_busy(page_worker(session->page));
}

static void notify(const map_session *session, session_event event)
{
    for (guint i = 0; i < session->listeners->len; i++) {
        const session_listener l = g_array_index(session->listeners, session_listener, i);
        l.callback(l.data, event);
    }
}

void session_listen(map_session *session, void (*callback)(void *data, session_event event),
                    void *data)
{
    g_array_append_val(session->listeners, ((session_listener){callback, data}));
}

static gboolean start_readers(void *data)
{
    map_session *session = data;
    session->reader_timer = 0;
    for (guint i = 0; i < session->readers->len && !session->is_busy && !session->edit; i++) {
        background_reader *reader = session->readers->pdata[i];
        if (reader->is_stale)
            worker_start(reader->worker, reader->work);
        reader->is_stale = false;
    }
    return G_SOURCE_REMOVE;
}

static void schedule_readers(map_session *session)
{
    g_clear_handle_id(&session->reader_timer, g_source_remove);
    session->reader_timer = g_timeout_add(QUIET_MS, start_readers, session);
}

static void stop_readers(map_session *session, bool invalidates_all)
{
    for (guint i = 0; i < session->readers->len; i++) {
        background_reader *reader = session->readers->pdata[i];
        reader->is_stale |= invalidates_all || worker_is_busy(reader->worker);
        worker_stop(reader->worker);
    }
}

background_reader *session_add_reader(map_session *session, job work)
{
    const background_reader reader = {worker_create(), work, true};
    g_ptr_array_add(session->readers, g_memdup2(&reader, sizeof reader));
    schedule_readers(session);
    return session->readers->pdata[session->readers->len - 1];
}

void session_restart_readers(map_session *session)
{
    stop_readers(session, true);
    schedule_readers(session);
}

void session_restart_reader(map_session *session, background_reader *reader)
{
    worker_stop(reader->worker);
    reader->is_stale = true;
    schedule_readers(session);
}

void session_restyle(map_session *session)
{
    if (session->is_busy)
        session_abort(session);
    canvas_show(session->canvas, session_view(session), &session->render_options);
    notify(session, SESSION_RESTYLED);
}

/* Returns the cells that look different. A map that outgrows its graphics loses it. */
static fell_rect update_graphics(map_session *session, const fell_view *view)
{
    const fell_point *cells;
    size_t count = 0;
    if (session->graphics && fell_terrain_graphics_update(NULL, session->graphics, view, &cells,
                                                          &count, NULL) != FELL_OK) {
        g_clear_pointer(&session->graphics, fell_terrain_graphics_destroy);
        return (fell_rect){0};
    }
    fell_rect around = {0};
    for (size_t i = 0; i < count; i++)
        around = fell_rect_union(around, fell_rect_between(cells[i], cells[i]));
    return around;
}

static void redraw(map_session *session, const fell_rect *cells, size_t count)
{
    const fell_view *view = session_view(session);
    const fell_rect art = update_graphics(session, view);
    if (session->render_options.style == FELL_STYLE_GAME && !session->graphics) {
        session->render_options.style = FELL_STYLE_COLOR;
        session->render_options.art = (fell_cell_art){0};
        session_restyle(session);
    }
    canvas_refresh(session->canvas, view, cells ? &art : NULL);
    for (size_t i = 0; cells && i < count; i++)
        canvas_refresh(session->canvas, view, &cells[i]);
}

/* Takes a level that the draft's gives way to, or with NULL goes back to the draft's. */
static void show_level(map_session *session, fell_level *next)
{
    if (!session->draft.level)
        return;
    g_clear_handle_id(&session->level_timer, g_source_remove);
    fell_level *previewed = g_steal_pointer(&session->previewed_level);
    fell_level *old = next ? session->draft.level : NULL;
    if (next)
        session->draft.level = next;
    canvas_show_level(session->canvas, session->draft.level);
    fell_level_destroy(previewed);
    fell_level_destroy(old);
}

/* An edit that the level cannot follow keeps the last picture. Its commit then says why. */
static gboolean preview_level(void *data)
{
    map_session *session = data;
    session->level_timer = 0;
    fell_level *next;
    fell_error err;
    if (session_view(session) && fell_level_create(NULL, session->draft.document,
                                                   session_view(session), &next, &err) == FELL_OK) {
        canvas_show_level(session->canvas, next);
        fell_level_destroy(session->previewed_level);
        session->previewed_level = next;
    }
    return G_SOURCE_REMOVE;
}

void session_preview(map_session *session, const fell_rect *cells, size_t count)
{
    /* Once for all the moves of a frame, and before that is drawn. */
    if (session->draft.level && !session->level_timer)
        session->level_timer = g_idle_add_full(G_PRIORITY_HIGH_IDLE, preview_level, session, NULL);

    const fell_rect all = fell_view_bounds(session_view(session), FELL_PLANE_TERRAIN);
    g_array_append_vals(session->previewed, cells ? cells : &all, cells ? (guint)count : 1);
    redraw(session, cells, count);
}

static void take_from_job(map_session *session)
{
    session->is_busy = false;
    g_array_append_val(session->previewed, (fell_rect){0});
    redraw(session, (fell_rect *)(void *)session->previewed->data, session->previewed->len);
    g_array_set_size(session->previewed, 0);
    schedule_readers(session);
}

void session_abort(map_session *session)
{
    const bool was_previewing = worker_is_busy(session->previewer);
    worker_stop(session->previewer);
    if (!was_previewing && (!session->edit || session->is_busy))
        return;
    g_clear_pointer(&session->edit, fell_edit_abort);
    show_level(session, NULL);
    take_from_job(session);
}

void session_set_tool(map_session *session, const tool *t, void *data, const char *hint)
{
    canvas_set_tool(session->canvas, t, data);
    session_abort(session);
    label_printf(session->tool_status, "%s", hint);
}

static void hand_to_job(map_session *session)
{
    session_abort(session);
    stop_readers(session, false);
    session->is_busy = true;
    canvas_show(session->canvas, NULL, NULL);
}

static void show_state(map_session *session)
{
    const bool is_unsaved = session->position != session->saved_position;
    g_autoptr(GError) error = NULL;
    if (session->draft.copy && is_unsaved != session->has_recovery_note) {
        recovery_note(session->draft.copy, is_unsaved ? &session->draft.origin : NULL, &error);
        session->has_recovery_note = is_unsaved;
    }

    if (is_unsaved && !page_is_unsaved(session->page) &&
        (error || session->draft.copy_failure.status)) {
        g_autofree char *text = g_strdup_printf(
            RECOVERY_FAILURE "%s", error ? error->message : session->draft.copy_failure.message);
        page_banner(session->page, "recovery", text, NULL);
    }

    page_set_unsaved(session->page, is_unsaved);
    commands_enable(session->commands, "undo", fell_map_undo_label(session->draft.map) != NULL);
    commands_enable(session->commands, "redo", fell_map_redo_label(session->draft.map) != NULL);
}

static void record_step(map_session *session, session_event event)
{
    if (event == SESSION_STEP && session->saved_position > session->position)
        session->saved_position = NEVER_SAVED;
    session->position += event == SESSION_UNDO ? -1 : 1;
    stop_readers(session, true);
    show_state(session);
    notify(session, event);
}

void session_mark_saved(map_session *session)
{
    session->saved_position = session->position;
    show_state(session);
}

void session_mark_unsaved(map_session *session)
{
    session->saved_position = NEVER_SAVED;
    show_state(session);
}

int session_steps_to_saved(const map_session *session)
{
    return session->saved_position == NEVER_SAVED ? NEVER_SAVED
                                                  : session->saved_position - session->position;
}

void session_start(map_session *session, int steps_to_saved)
{
    session->saved_position = steps_to_saved;
    session->is_busy = false;
    show_level(session, NULL);
    show_state(session);
    session_restyle(session);
    schedule_readers(session);
}

/* A job that has the map to itself. */
typedef struct session_job {
    map_session *session;
    const char *title;
    change change;
    job reading;
    session_event event;
    bool has_stepped;
    fell_level *level; /* After the step. */
} session_job;

static fell_status make_change(const fell_context *ctx, session_job *j, fell_error *err)
{
    map_session *session = j->session;
    if (draft_lacks_copy(&session->draft))
        FELL_TRY(draft_make_copy(ctx, &session->draft, err));
    if (j->event != SESSION_STEP) {
        FELL_TRY(
            (j->event == SESSION_UNDO ? fell_map_undo : fell_map_redo)(session->draft.map, err));
        j->has_stepped = true;
        /* The step is taken, so this is not to be canceled. */
        return session->draft.level
                   ? fell_level_create(NULL, session->draft.document,
                                       fell_map_view(session->draft.map), &j->level, err)
                   : FELL_OK;
    }

    if (j->change.run)
        FELL_TRY(j->change.run(ctx, session->draft.map, &session->edit, j->change.data, err));
    if (session->edit) {
        FELL_TRY(draft_finish_edit(ctx, &session->draft, session->edit, &j->level, err));
        FELL_TRY(fell_edit_commit_in(ctx, g_steal_pointer(&session->edit), err));
        j->has_stepped = fell_map_has_changed(session->draft.map);
    }
    return FELL_OK;
}

static fell_status run_change(const fell_context *ctx, void *data, fell_error *err)
{
    session_job *j = data;
    map_session *session = j->session;
    const fell_status status = make_change(ctx, j, err);
    g_clear_pointer(&session->edit, fell_edit_abort);
    update_graphics(session, fell_map_view(session->draft.map));
    return status;
}

static void end_change(void *data, fell_status status, const fell_error *err)
{
    session_job *j = data;
    map_session *session = j->session;
    show_level(session, j->has_stepped ? g_steal_pointer(&j->level) : NULL);
    take_from_job(session);
    if (j->has_stepped) {
        redraw(session, NULL, 0);
        record_step(session, j->event);
    }

    const GArray *messages = worker_messages(page_worker(session->page));
    g_autofree char *message =
        messages->len ? error_text(&g_array_index(messages, fell_error, 0)) : NULL;
    if (status == FELL_OK && message)
        page_toast(session->page, "%s", message);
    if (j->change.done)
        j->change.done(j->change.data, status, err);
    else if (status != FELL_OK)
        dialog_error(GTK_WIDGET(session->page), "Nothing Was Changed", err);
}

static void free_job(void *data)
{
    session_job *j = data;
    if (j->change.release)
        j->change.release(j->change.data);
    if (j->reading.release)
        j->reading.release(j->reading.data);
    fell_level_destroy(j->level);
    g_free(j);
}

static void run_job(session_job j, job work)
{
    hand_to_job(j.session);
    work.data = g_memdup2(&j, sizeof j);
    work.release = free_job;
    page_run(j.session->page, j.title, work);
}

static void dispatch(session_job j, job work)
{
    canvas_interrupt(j.session->canvas);
    run_job(j, work);
}

void session_change(map_session *session, const char *title, change c)
{
    dispatch((session_job){session, title, .change = c}, (job){run_change, .done = end_change});
}

void session_undo(map_session *session)
{
    dispatch((session_job){session, "Undoing", .event = SESSION_UNDO},
             (job){run_change, .done = end_change});
}

void session_redo(map_session *session)
{
    dispatch((session_job){session, "Redoing", .event = SESSION_REDO},
             (job){run_change, .done = end_change});
}

static fell_status run_reading(const fell_context *ctx, void *data, fell_error *err)
{
    const session_job *j = data;
    return j->reading.run(ctx, j->reading.data, err);
}

static void end_reading(void *data, fell_status status, const fell_error *err)
{
    const session_job *j = data;
    take_from_job(j->session);
    if (j->reading.done)
        j->reading.done(j->reading.data, status, err);
}

void session_read(map_session *session, const char *title, job work)
{
    dispatch((session_job){session, title, .reading = work},
             (job){run_reading, .done = end_reading});
}

static fell_status run_preview(const fell_context *ctx, void *data, fell_error *err)
{
    const session_job *j = data;
    return j->change.run(ctx, j->session->draft.map, &j->session->edit, j->change.data, err);
}

static void end_preview(void *data, fell_status status, const fell_error *err)
{
    const session_job *j = data;
    if (status != FELL_OK)
        g_clear_pointer(&j->session->edit, fell_edit_abort);
    take_from_job(j->session);
    if (j->change.done)
        j->change.done(j->change.data, status, err);
}

void session_try_change(map_session *session, change c)
{
    session_job *j = g_memdup2(&(session_job){session, .change = c}, sizeof *j);
    session_abort(session);
    if (session->is_busy) {
        free_job(j);
        return;
    }
    hand_to_job(session);
    worker_start(session->previewer, (job){run_preview, end_preview, j, free_job});
    worker_wait(session->previewer, PREVIEW_WAIT_MS);
}

/* The drag that needs the copy goes on, unless that takes long. */
static void make_copy(map_session *session)
{
    run_job((session_job){session, .title = "Making a Working Copy"},
            (job){run_change, .done = end_change});
    worker_wait(page_worker(session->page), COPY_MS);
    if (session->is_busy) {
        canvas_interrupt(session->canvas);
        page_toast(session->page, "Repeat that edit when the copy is made");
    }
}

bool session_may_paint(map_session *session)
{
    const fell_level_layer *locked = draft_locked_layer(&session->draft);
    if (locked)
        page_toast(session->page, "The layer “%s” is locked", locked->name);
    return !locked;
}

fell_edit *session_begin(map_session *session, const char *label)
{
    session_abort(session);
    if (!session->is_busy && draft_lacks_copy(&session->draft))
        make_copy(session);
    if (session->is_busy)
        return NULL;
    stop_readers(session, false);
    fell_error err;
    if (fell_edit_begin(session->draft.map, label, &session->edit, &err) != FELL_OK)
        dialog_error(GTK_WIDGET(session->page), "Nothing Was Changed", &err);
    return session->edit;
}

void session_end(map_session *session, fell_status status, const fell_error *err)
{
    fell_error failure;
    g_autoptr(fell_level) level = NULL;
    if (status == FELL_OK) {
        status = draft_finish_edit(NULL, &session->draft, session->edit, &level, &failure);
        err = &failure;
    }
    if (status == FELL_OK)
        status = fell_edit_commit(g_steal_pointer(&session->edit), &failure);
    g_clear_pointer(&session->edit, fell_edit_abort);
    show_level(session, status == FELL_OK ? g_steal_pointer(&level) : NULL);
    if (status == FELL_OK)
        g_array_set_size(session->previewed, 0);
    take_from_job(session);
    if (status != FELL_OK)
        dialog_error(GTK_WIDGET(session->page), "Nothing Was Changed", err);
    else if (fell_map_has_changed(session->draft.map))
        record_step(session, SESSION_STEP);
}

void session_stop(map_session *session)
{
    worker_stop(session->previewer);
    stop_readers(session, false);
    g_clear_handle_id(&session->reader_timer, g_source_remove);
    g_clear_handle_id(&session->level_timer, g_source_remove);
    g_array_set_size(session->listeners, 0);
    session->is_busy = true;
    if (session->canvas) {
        canvas_set_tool(session->canvas, NULL, NULL);
        canvas_show(session->canvas, NULL, NULL);
    }
}

void session_release(map_session *session)
{
    g_clear_handle_id(&session->reader_timer, g_source_remove);
    g_ptr_array_unref(session->readers);
    g_ptr_array_unref(session->parts);
    worker_destroy(session->previewer);
    g_array_unref(session->listeners);
    g_array_unref(session->previewed);
    fell_terrain_graphics_destroy(session->graphics);
    fell_level_destroy(session->previewed_level);
    draft_close(&session->draft);
}
