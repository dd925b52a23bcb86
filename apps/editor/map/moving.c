/* Dragging, flipping and turning the selected cells. They float until something else is done. */
#include "map/tools.h"

#include "base/dialogs.h"

enum {
    MAX_CELLS_PREVIEWED = 1 << 16
};

typedef struct selection_mover {
    toolbox *toolbox;
    fell_floating *floating; /* NULL until the selection first moves. */
    fell_floating_step step; /* The one at work. */
    bool is_stepping, has_moved;
} selection_mover;

void moving_end(toolbox *t)
{
    g_clear_pointer(&t->mover->floating, fell_floating_destroy);
    t->mover->has_moved = false;
}

static fell_floating_step completed(const toolbox *t, fell_floating_step step)
{
    const draft *d = &t->session->draft;
    const fell_palette_entry *held = toolbox_entry(t, true);
    step.fill = *held->terrain && !d->is_layer ? *held : draft_blank(d);
    step.terrain = d->terrain;
    return step;
}

static fell_status take_step(const fell_context *ctx, selection_mover *m, fell_edit *edit,
                             fell_error *err)
{
    const fell_cell_set *selected = &m->toolbox->selected;
    FELL_TRY(selection_check_size(selected->bounds, err));
    if (!m->floating)
        FELL_TRY(fell_floating_create(ctx, fell_edit_view(edit), selected, &m->floating, err));
    return fell_edit_move_floating(ctx, edit, m->floating, &m->step, err);
}

void moving_preview(toolbox *t, fell_point from, fell_point to)
{
    const draft *d = &t->session->draft;
    const fell_rect box = t->selection.bounds;
    if (!toolbox_has_selection(t) || (int64_t)box.width * box.height > MAX_CELLS_PREVIEWED ||
        !session_view(t->session) || draft_lacks_copy(d) || draft_locked_layer(d))
        return;

    /* The land and the water around would take too long to follow. */
    if (fell_view_has_plane(session_view(t->session), FELL_PLANE_HEIGHT))
        return;

    fell_edit *edit = session_begin(t->session, NULL);
    fell_error err;
    t->mover->step = completed(t, (fell_floating_step){.from = from, .to = to});
    if (edit && take_step(NULL, t->mover, edit, &err) == FELL_OK)
        session_preview(t->session, NULL, 0);
    else
        session_abort(t->session);
}

static fell_status run_step(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                            fell_error *err)
{
    FELL_TRY(fell_edit_begin(map, "move selection", edit, err));
    return take_step(ctx, data, *edit, err);
}

static void end_step(void *data, fell_status status, const fell_error *err)
{
    selection_mover *m = data;
    toolbox *t = m->toolbox;
    m->is_stepping = false;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(t->session->page), "Nothing Was Changed", err);
        return;
    }

    fell_floating_keep_step(m->floating);
    m->has_moved = true;
    selection_clear(&t->selection);
    t->selection = selection_of(fell_floating_cells(m->floating));
    toolbox_show_selection(t);
}

static void start_step(toolbox *t, fell_floating_step step)
{
    if (!toolbox_has_selection(t) || !session_may_paint(t->session))
        return;
    t->mover->step = completed(t, step);
    t->mover->is_stepping = true;
    session_change(t->session, "Moving the Selection",
                   (change){run_step, end_step, .data = t->mover});
}

void moving_drop(toolbox *t, fell_point from, fell_point to)
{
    start_step(t, (fell_floating_step){.from = from, .to = to});
}

void moving_turn(toolbox *t, fell_flip flip, int sides)
{
    if (t->session->draft.is_layer)
        page_toast(t->session->page,
                   "Tiles flip and turn only with the whole map. Esc ends the selection.");
    else
        start_step(t, (fell_floating_step){.flip = flip, .sides = sides});
}

/* Once a move is undone, the selection is no longer where its cells are. */
static void follow_map(void *data, session_event event)
{
    selection_mover *m = data;
    if (m->is_stepping || event == SESSION_RESTYLED)
        return;
    if (event == SESSION_UNDO && m->has_moved)
        commands_run(m->toolbox->session->commands, "select-none");
    moving_end(m->toolbox);
}

static void destroy(void *data)
{
    fell_floating_destroy(((selection_mover *)data)->floating);
    g_free(data);
}

void moving_add(toolbox *t)
{
    t->mover = session_own(t->session, g_new0(selection_mover, 1), destroy);
    t->mover->toolbox = t;
    session_listen(t->session, follow_map, t->mover);
}
