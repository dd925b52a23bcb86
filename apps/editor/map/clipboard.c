/* Cut, copy and paste. What is being pasted follows the pointer as an open edit. */
#include "map/tools.h"

#include "base/dialogs.h"
#include "canvas/overlay.h"

enum {
    MAX_CELLS_PREVIEWED = 1 << 16
};

/* Shared by all tabs. */
static fell_clip *clipboard;
static int pastes_at_work;

/* Another tab's job may be reading the clipboard. */
static bool may_change_clipboard(const map_session *session)
{
    if (pastes_at_work > 0)
        page_toast(session->page, "Wait for the paste in the other tab to end");
    return pastes_at_work == 0;
}

typedef struct copy_job {
    toolbox *toolbox;
    bool cuts;
    fell_clip *clip;
} copy_job;

static fell_status run_copy(const fell_context *ctx, void *data, fell_error *err)
{
    copy_job *c = data;
    FELL_TRY(selection_check_size(c->toolbox->selected.bounds, err));
    return fell_clip_create(ctx, fell_map_view(c->toolbox->session->draft.map),
                            &c->toolbox->selected, &c->clip, err);
}

static void end_copy(void *data, fell_status status, const fell_error *err)
{
    copy_job *c = data;
    map_session *session = c->toolbox->session;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(session->page), "Cannot Copy That", err);
        return;
    }
    if (!may_change_clipboard(session))
        return;
    fell_clip_destroy(clipboard);
    clipboard = g_steal_pointer(&c->clip);
    if (c->cuts)
        commands_run(session->commands, "erase");
}

static void free_copy_job(void *data)
{
    fell_clip_destroy(((copy_job *)data)->clip);
    g_free(data);
}

static void start_copy(toolbox *t, bool cuts)
{
    session_read(t->session, "Copying",
                 (job){run_copy, end_copy,
                       g_memdup2(&(copy_job){t, .cuts = cuts}, sizeof(copy_job)), free_copy_job});
}

static void copy(void *t)
{
    start_copy(t, false);
}

static void cut(void *t)
{
    start_copy(t, true);
}

static bool is_pasting(const toolbox *t)
{
    return toolbox_uses(t, "paste") && clipboard &&
           fell_clip_grid(clipboard) == canvas_layout(t->session->canvas)->grid;
}

static fell_stroke stroke_at(const toolbox *t, fell_point cell)
{
    return (fell_stroke){.clip = clipboard, .at = cell, .symmetry = toolbox_symmetry(t)};
}

static void preview(toolbox *t)
{
    const pointer *p = canvas_pointer(t->session->canvas);
    session_abort(t->session);
    if (!p || !session_view(t->session) || draft_lacks_copy(&t->session->draft))
        return;
    t->last = p->cell;
    const fell_rect box = fell_clip_bounds(clipboard, p->cell);
    fell_edit *edit = (int64_t)box.width * box.height <= MAX_CELLS_PREVIEWED
                          ? session_begin(t->session, NULL)
                          : NULL;
    const fell_stroke stroke = stroke_at(t, p->cell);
    fell_rect touched[FELL_MAX_PARTS];
    if (edit && fell_edit_stroke(NULL, edit, &stroke, touched, NULL) == FELL_OK)
        session_preview(t->session, touched, FELL_MAX_PARTS);
}

static void follow_pointer(toolbox *t)
{
    const pointer *p = canvas_pointer(t->session->canvas);
    if (is_pasting(t) && (!p || !same_point(p->cell, t->last) || !t->session->edit))
        preview(t);
}

static bool is_under_paste(const void *at, fell_point cell)
{
    return fell_clip_covers(clipboard, *(const fell_point *)at, cell);
}

static void draw_outline(void *data, GtkSnapshot *snapshot)
{
    const toolbox *t = data;
    const pointer *p = canvas_pointer(t->session->canvas);
    if (p && is_pasting(t))
        overlay_cells(
            t->session->canvas, snapshot,
            (fell_cell_set){fell_clip_bounds(clipboard, p->cell), is_under_paste, &p->cell},
            CURSOR_COLOR, 0);
}

static fell_status run_paste(const fell_context *ctx, fell_map *map, fell_edit **edit, void *stroke,
                             fell_error *err)
{
    FELL_TRY(fell_edit_begin(map, "paste", edit, err));
    return fell_land_paste(ctx, *edit, stroke, err);
}

static void end_paste(void *stroke)
{
    pastes_at_work--;
    g_free(stroke);
}

static void stamp(void *data, const pointer *p)
{
    toolbox *t = data;
    if (p->is_secondary || !is_pasting(t)) {
        commands_run(t->session->commands, "tool::brush");
        return;
    }
    const fell_stroke stroke = stroke_at(t, p->cell);
    pastes_at_work++;
    session_change(
        t->session, "Pasting",
        (change){run_paste, .data = g_memdup2(&stroke, sizeof stroke), .release = end_paste});
}

static void paste(void *data)
{
    static const tool paste_tool = {.release = stamp};
    toolbox *t = data;
    if (!clipboard || fell_clip_grid(clipboard) != canvas_layout(t->session->canvas)->grid) {
        page_toast(t->session->page, clipboard ? "What was copied has another grid than this map"
                                               : "Select and copy some terrain first");
        return;
    }
    if (!session_may_paint(t->session))
        return;
    commands_run(t->session->commands, "select-none");
    commands_choose(t->session->commands, "tool", "paste");
    session_set_tool(t->session, &paste_tool, t,
                     t->session->draft.is_layer
                         ? "Click pastes · Esc ends"
                         : "Click pastes · X and Y flip · Z turns · Esc ends");
    preview(t);
}

void clipboard_paste_clip(toolbox *t, fell_clip *clip)
{
    if (!may_change_clipboard(t->session)) {
        fell_clip_destroy(clip);
        return;
    }
    fell_clip_destroy(clipboard);
    clipboard = clip;
    paste(t);
}

static void turn(toolbox *t, fell_flip flip, int sides)
{
    if (!is_pasting(t) && toolbox_has_selection(t))
        moving_turn(t, flip, sides);
    if (!is_pasting(t) || !may_change_clipboard(t->session))
        return;
    fell_clip_turn(clipboard, flip, sides);
    preview(t);
    gtk_widget_queue_draw(GTK_WIDGET(t->session->canvas));
}

static void flip_across(void *t)
{
    turn(t, FELL_FLIP_HORIZONTAL, 0);
}

static void flip_down(void *t)
{
    turn(t, FELL_FLIP_VERTICAL, 0);
}

static void turn_right(void *t)
{
    turn(t, FELL_FLIP_NONE, 1);
}

static void turn_left(void *t)
{
    turn(t, FELL_FLIP_NONE, -1);
}

static void escape(void *data)
{
    toolbox *t = data;
    commands_run(t->session->commands, toolbox_uses(t, "paste") ? "tool::brush" : "select-none");
}

void clipboard_add(toolbox *t)
{
    static const editor_command table[] = {
        {"cut", "Cut", "<Control>x", .run = cut},
        {"copy", "Copy", "<Control>c", .run = copy},
        {"paste", "Paste", "<Control>v", .run = paste},
        {"paste-across", "Flip Paste or Selection Left–Right", "x", .run = flip_across},
        {"paste-down", "Flip Paste or Selection Top–Bottom", "y", .run = flip_down},
        {"paste-right", "Turn Paste or Selection Right", "z", .run = turn_right},
        {"paste-left", "Turn Paste or Selection Left", "<Shift>z", .run = turn_left},
        {"escape", "End Paste or Selection", "Escape", .run = escape},
        {0},
    };
    commands_add(t->session->commands, "Clipboard", table, t);
    canvas_add_overlay(t->session->canvas, draw_outline, t);
    g_signal_connect_swapped(t->session->canvas, "pointed", G_CALLBACK(follow_pointer), t);
}
