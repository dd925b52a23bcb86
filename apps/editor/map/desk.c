#include "map/desk.h"

#include "base/dialogs.h"
#include "base/widgets.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/rect.h>

enum {
    QUIET_MS = 150,
    BORROW_MS = 12,
    COPY_MS = 1000,
    NEVER_SAVED = INT_MIN,
};

struct watcher {
    worker *worker;
    job work;
    bool is_stale;
};

typedef struct listener {
    void (*hear)(void *data, desk_event event);
    void *data;
} listener;

typedef struct belonging {
    void *thing;
    GDestroyNotify destroy;
} belonging;

static void free_watcher(void *data)
{
    worker_destroy(((watcher *)data)->worker);
    g_free(data);
}

static void free_belonging(void *data)
{
    belonging *b = data;
    b->destroy(b->thing);
    g_free(b);
}

void desk_init(desk *d, EditorPage *page)
{
    d->page = page;
    d->commands = page_commands(page);
    d->previewed = g_array_new(FALSE, FALSE, sizeof(fell_rect));
    d->borrower = worker_create();
    d->watchers = g_ptr_array_new_with_free_func(free_watcher);
    d->belongings = g_ptr_array_new_with_free_func(free_belonging);
    d->listeners = g_array_new(FALSE, FALSE, sizeof(listener));
    d->is_away = true;
}

void *desk_keep(desk *d, void *thing, GDestroyNotify destroy)
{
    g_ptr_array_add(d->belongings, g_memdup2(&(belonging){thing, destroy}, sizeof(belonging)));
    return thing;
}

const fell_view *desk_view(const desk *d)
{
    return d->is_away ? NULL : d->edit ? fell_edit_view(d->edit) : fell_map_view(d->draft.map);
}

static void tell(const desk *d, desk_event event)
{
    for (guint i = 0; i < d->listeners->len; i++) {
        const listener l = g_array_index(d->listeners, listener, i);
        l.hear(l.data, event);
    }
}

void desk_listen(desk *d, void (*hear)(void *data, desk_event event), void *data)
{
    g_array_append_val(d->listeners, ((listener){hear, data}));
}

static gboolean start_watchers(void *data)
{
    desk *d = data;
    d->watch_timer = 0;
    for (guint i = 0; i < d->watchers->len && !d->is_away && !d->edit; i++) {
        watcher *w = d->watchers->pdata[i];
        if (w->is_stale)
            worker_start(w->worker, w->work);
        w->is_stale = false;
    }
    return G_SOURCE_REMOVE;
}

static void watch_soon(desk *d)
{
    g_clear_handle_id(&d->watch_timer, g_source_remove);
    d->watch_timer = g_timeout_add(QUIET_MS, start_watchers, d);
}

static void stop_watchers(desk *d, bool spoils_all)
{
    for (guint i = 0; i < d->watchers->len; i++) {
        watcher *w = d->watchers->pdata[i];
        w->is_stale |= spoils_all || worker_is_busy(w->worker);
        worker_stop(w->worker);
    }
}

watcher *desk_watch(desk *d, job work)
{
    const watcher w = {worker_create(), work, true};
    g_ptr_array_add(d->watchers, g_memdup2(&w, sizeof w));
    watch_soon(d);
    return d->watchers->pdata[d->watchers->len - 1];
}

void desk_rewatch(desk *d, watcher *w)
{
    worker_stop(w->worker);
    w->is_stale = true;
    watch_soon(d);
}

void desk_restyle(desk *d)
{
    if (d->is_away)
        desk_abort(d);
    canvas_show(d->canvas, desk_view(d), &d->look);
    tell(d, DESK_RESTYLED);
}

/* Returns the cells that look different. A map that outgrows its scenery loses it. */
static fell_rect update_scenery(desk *d, const fell_view *view)
{
    const fell_point *cells;
    size_t count = 0;
    if (d->scenery &&
        fell_scenery_update(NULL, d->scenery, view, &cells, &count, NULL) != FELL_OK) {
        g_clear_pointer(&d->scenery, fell_scenery_destroy);
        return (fell_rect){0};
    }
    fell_rect around = {0};
    for (size_t i = 0; i < count; i++)
        around = fell_rect_union(around, fell_rect_between(cells[i], cells[i]));
    return around;
}

static void redraw(desk *d, const fell_rect *cells, size_t count)
{
    const fell_view *view = desk_view(d);
    const fell_rect art = update_scenery(d, view);
    if (d->look.style == FELL_STYLE_GAME && !d->scenery) {
        d->look.style = FELL_STYLE_COLOR;
        d->look.art = (fell_cell_art){0};
        desk_restyle(d);
    }
    canvas_refresh(d->canvas, view, cells ? &art : NULL);
    for (size_t i = 0; cells && i < count; i++)
        canvas_refresh(d->canvas, view, &cells[i]);
}

void desk_preview(desk *d, const fell_rect *cells, size_t count)
{
    const fell_rect all = fell_view_bounds(desk_view(d), FELL_PLANE_TERRAIN);
    g_array_append_vals(d->previewed, cells ? cells : &all, cells ? (guint)count : 1);
    redraw(d, cells, count);
}

static void come_back(desk *d)
{
    d->is_away = false;
    g_array_append_val(d->previewed, (fell_rect){0});
    redraw(d, (fell_rect *)(void *)d->previewed->data, d->previewed->len);
    g_array_set_size(d->previewed, 0);
    watch_soon(d);
}

void desk_abort(desk *d)
{
    const bool was_lent = worker_is_busy(d->borrower);
    worker_stop(d->borrower);
    if (!was_lent && (!d->edit || d->is_away))
        return;
    g_clear_pointer(&d->edit, fell_edit_abort);
    come_back(d);
}

void desk_take_tool(desk *d, const tool *t, void *data, const char *hint)
{
    canvas_set_tool(d->canvas, t, data);
    desk_abort(d);
    label_printf(d->remark, "%s", hint);
}

static void go_away(desk *d)
{
    desk_abort(d);
    stop_watchers(d, false);
    d->is_away = true;
    canvas_show(d->canvas, NULL, NULL);
}

static void show_state(desk *d)
{
    const bool is_unsaved = d->position != d->saved_position;
    g_autoptr(GError) error = NULL;
    if (d->draft.copy && is_unsaved != d->has_note) {
        recovery_note(d->draft.copy, is_unsaved ? &d->draft.origin : NULL, &error);
        d->has_note = is_unsaved;
    }
    if (is_unsaved && !page_is_unsaved(d->page) && (error || d->draft.copy_failure.status)) {
        g_autofree char *text = g_strdup_printf(
            RECOVERY_FAILURE "%s", error ? error->message : d->draft.copy_failure.message);
        page_banner(d->page, "recovery", text, NULL);
    }
    page_set_unsaved(d->page, is_unsaved);
    commands_enable(d->commands, "undo", fell_map_undo_label(d->draft.map) != NULL);
    commands_enable(d->commands, "redo", fell_map_redo_label(d->draft.map) != NULL);
}

static void note_step(desk *d, desk_event event)
{
    if (event == DESK_STEP && d->saved_position > d->position)
        d->saved_position = NEVER_SAVED;
    d->position += event == DESK_UNDO ? -1 : 1;
    stop_watchers(d, true);
    show_state(d);
    tell(d, event);
}

void desk_mark_saved(desk *d)
{
    d->saved_position = d->position;
    show_state(d);
}

void desk_mark_unsaved(desk *d)
{
    d->saved_position = NEVER_SAVED;
    show_state(d);
}

void desk_start(desk *d, bool is_unsaved)
{
    d->saved_position = is_unsaved ? NEVER_SAVED : 0;
    d->is_away = false;
    show_state(d);
    desk_restyle(d);
    watch_soon(d);
}

/* A job that has the map to itself. */
typedef struct errand {
    desk *desk;
    const char *title;
    change change;
    job reading;
    desk_event event;
    bool has_stepped;
} errand;

static fell_status make_change(const fell_context *ctx, errand *e, fell_error *err)
{
    desk *d = e->desk;
    if (draft_lacks_copy(&d->draft))
        FELL_TRY(draft_make_copy(ctx, &d->draft, err));
    if (e->event != DESK_STEP) {
        FELL_TRY((e->event == DESK_UNDO ? fell_map_undo : fell_map_redo)(d->draft.map, err));
        e->has_stepped = true;
        return FELL_OK;
    }
    if (e->change.run)
        FELL_TRY(e->change.run(ctx, d->draft.map, &d->edit, e->change.data, err));
    if (d->edit) {
        FELL_TRY(fell_edit_commit_in(ctx, g_steal_pointer(&d->edit), err));
        e->has_stepped = fell_map_has_changed(d->draft.map);
    }
    return FELL_OK;
}

static fell_status run_change(const fell_context *ctx, void *data, fell_error *err)
{
    errand *e = data;
    desk *d = e->desk;
    const fell_status status = make_change(ctx, e, err);
    g_clear_pointer(&d->edit, fell_edit_abort);
    update_scenery(d, fell_map_view(d->draft.map));
    return status;
}

static void end_change(void *data, fell_status status, const fell_error *err)
{
    const errand *e = data;
    desk *d = e->desk;
    come_back(d);
    if (e->has_stepped) {
        redraw(d, NULL, 0);
        note_step(d, e->event);
    }
    const GArray *notes = worker_notes(page_worker(d->page));
    g_autofree char *note = notes->len ? error_text(&g_array_index(notes, fell_error, 0)) : NULL;
    if (status == FELL_OK && note)
        page_toast(d->page, "%s", note);
    if (e->change.done)
        e->change.done(e->change.data, status, err);
    else if (status != FELL_OK)
        dialog_error(GTK_WIDGET(d->page), "Nothing Was Changed", err);
}

static void free_errand(void *data)
{
    errand *e = data;
    if (e->change.release)
        e->change.release(e->change.data);
    if (e->reading.release)
        e->reading.release(e->reading.data);
    g_free(e);
}

static void run_errand(errand e, job work)
{
    go_away(e.desk);
    work.data = g_memdup2(&e, sizeof e);
    work.release = free_errand;
    page_run(e.desk->page, e.title, work);
}

static void dispatch(errand e, job work)
{
    canvas_interrupt(e.desk->canvas);
    run_errand(e, work);
}

void desk_change(desk *d, const char *title, change c)
{
    dispatch((errand){d, title, .change = c}, (job){run_change, .done = end_change});
}

void desk_undo(desk *d)
{
    dispatch((errand){d, "Undoing", .event = DESK_UNDO}, (job){run_change, .done = end_change});
}

void desk_redo(desk *d)
{
    dispatch((errand){d, "Redoing", .event = DESK_REDO}, (job){run_change, .done = end_change});
}

static fell_status run_reading(const fell_context *ctx, void *data, fell_error *err)
{
    const errand *e = data;
    return e->reading.run(ctx, e->reading.data, err);
}

static void end_reading(void *data, fell_status status, const fell_error *err)
{
    const errand *e = data;
    come_back(e->desk);
    if (e->reading.done)
        e->reading.done(e->reading.data, status, err);
}

void desk_read(desk *d, const char *title, job work)
{
    dispatch((errand){d, title, .reading = work}, (job){run_reading, .done = end_reading});
}

static fell_status run_borrower(const fell_context *ctx, void *data, fell_error *err)
{
    const errand *e = data;
    return e->change.run(ctx, e->desk->draft.map, &e->desk->edit, e->change.data, err);
}

static void end_borrower(void *data, fell_status status, const fell_error *err)
{
    const errand *e = data;
    if (status != FELL_OK)
        g_clear_pointer(&e->desk->edit, fell_edit_abort);
    come_back(e->desk);
    if (e->change.done)
        e->change.done(e->change.data, status, err);
}

void desk_borrow(desk *d, change c)
{
    errand *e = g_memdup2(&(errand){d, .change = c}, sizeof *e);
    desk_abort(d);
    if (d->is_away) {
        free_errand(e);
        return;
    }
    go_away(d);
    worker_start(d->borrower, (job){run_borrower, end_borrower, e, free_errand});
    worker_wait(d->borrower, BORROW_MS);
}

/* The drag that needs the copy goes on, unless that takes long. */
static void make_copy(desk *d)
{
    run_errand((errand){d, .title = "Making a Working Copy"},
               (job){run_change, .done = end_change});
    worker_wait(page_worker(d->page), COPY_MS);
    if (d->is_away) {
        canvas_interrupt(d->canvas);
        page_toast(d->page, "Repeat that edit when the copy is made");
    }
}

fell_edit *desk_begin(desk *d, const char *label)
{
    desk_abort(d);
    if (!d->is_away && draft_lacks_copy(&d->draft))
        make_copy(d);
    if (d->is_away)
        return NULL;
    stop_watchers(d, false);
    fell_error err;
    if (fell_edit_begin(d->draft.map, label, &d->edit, &err) != FELL_OK)
        dialog_error(GTK_WIDGET(d->page), "Nothing Was Changed", &err);
    return d->edit;
}

void desk_end(desk *d, fell_status status, const fell_error *err)
{
    fell_error failure;
    if (status == FELL_OK) {
        status = fell_edit_commit(g_steal_pointer(&d->edit), &failure);
        err = &failure;
    }
    g_clear_pointer(&d->edit, fell_edit_abort);
    if (status == FELL_OK)
        g_array_set_size(d->previewed, 0);
    come_back(d);
    if (status != FELL_OK)
        dialog_error(GTK_WIDGET(d->page), "Nothing Was Changed", err);
    else if (fell_map_has_changed(d->draft.map))
        note_step(d, DESK_STEP);
}

void desk_stop(desk *d)
{
    worker_stop(d->borrower);
    stop_watchers(d, false);
    g_clear_handle_id(&d->watch_timer, g_source_remove);
    g_array_set_size(d->listeners, 0);
    d->is_away = true;
    if (d->canvas) {
        canvas_set_tool(d->canvas, NULL, NULL);
        canvas_show(d->canvas, NULL, NULL);
    }
}

void desk_release(desk *d)
{
    g_clear_handle_id(&d->watch_timer, g_source_remove);
    g_ptr_array_unref(d->watchers);
    g_ptr_array_unref(d->belongings);
    worker_destroy(d->borrower);
    g_array_unref(d->listeners);
    g_array_unref(d->previewed);
    fell_scenery_destroy(d->scenery);
    draft_close(&d->draft);
}
