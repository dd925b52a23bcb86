/* The selection's tools, and the commands that fill it. */
#include "map/tools.h"

#include "base/dialogs.h"
#include "canvas/overlay.h"

typedef struct select_job {
    toolbox *toolbox;
    selection_mode how;
    selection found;
    cell_layout layout;
    fell_point start;
    bool finds_alike, is_joined, inverts;
} select_job;

void toolbox_show_selection(toolbox *t)
{
    static const char *const needing[] = {"cut",         "copy",      "erase", "fill-selection",
                                          "select-none", "keep-stamp"};
    t->selected = selection_cells(&t->selection);
    for (size_t i = 0; i < G_N_ELEMENTS(needing); i++)
        commands_enable(t->session->commands, needing[i], toolbox_has_selection(t));
    gtk_widget_queue_draw(GTK_WIDGET(t->session->canvas));
}

static fell_status find(const fell_context *ctx, void *data, fell_error *err)
{
    select_job *s = data;
    if (s->finds_alike)
        FELL_TRY(selection_of_alike(ctx, fell_map_view(s->toolbox->session->draft.map), &s->layout,
                                    s->start, s->is_joined, &s->found, err));
    return FELL_OK;
}

static void take_found(void *data, fell_status status, const fell_error *err)
{
    select_job *s = data;
    toolbox *t = s->toolbox;
    fell_error failure = *err;
    moving_end(t);
    if (status == FELL_OK && s->inverts)
        status = selection_combine(&s->found, &t->selection, SELECT_EXCEPT, &failure);
    if (status == FELL_OK)
        status = selection_combine(&t->selection, &s->found, s->how, &failure);
    if (status != FELL_OK)
        dialog_error(GTK_WIDGET(t->session->page), "Cannot Select That", &failure);
    toolbox_show_selection(t);
}

static void free_search(void *data)
{
    selection_clear(&((select_job *)data)->found);
    g_free(data);
}

static void start_search(select_job s)
{
    s.layout = session_layout(s.toolbox->session);
    session_read(s.toolbox->session, "Selecting",
                 (job){find, take_found, g_memdup2(&s, sizeof s), free_search});
}

static fell_rect whole_map(const toolbox *t)
{
    const cell_layout *l = canvas_layout(t->session->canvas);
    return (fell_rect){0, 0, l->columns, l->rows};
}

static void begin(void *data, const pointer *p)
{
    toolbox *t = data;
    t->anchor = t->last = p->cell;
    t->is_carrying = !p->is_secondary && !p->has_shift && !p->has_control &&
                     fell_cell_set_has(&t->selected, p->cell);
    t->is_dragging = !t->is_carrying;
}

static void carry(void *data, const pointer *p)
{
    toolbox *t = data;
    if (!t->is_carrying || same_point(t->last, p->cell))
        return;
    t->last = p->cell;
    moving_preview(t, t->anchor, p->cell);
}

static void cancel(void *data)
{
    toolbox *t = data;
    if (t->is_carrying)
        session_abort(t->session);
    t->is_dragging = t->is_carrying = false;
}

/* As in Tiled, a right click clears the selection, and so does a plain click without a drag. */
static void end(void *data, const pointer *p)
{
    toolbox *t = data;
    const bool drops = t->is_carrying && !same_point(t->anchor, p->cell);
    t->is_dragging = t->is_carrying = false;
    if (drops) {
        moving_drop(t, t->anchor, p->cell);
        return;
    }

    select_job s = {t,
                    p->has_shift     ? SELECT_ALSO
                    : p->has_control ? SELECT_EXCEPT
                                     : SELECT_INSTEAD,
                    .start = p->cell, .is_joined = toolbox_uses(t, "wand")};
    if (!toolbox_uses(t, "area"))
        s.finds_alike = p->is_on_map && !p->is_secondary;
    else if (!p->is_secondary && (s.how != SELECT_INSTEAD || !same_point(t->anchor, p->cell)))
        s.found.bounds =
            fell_rect_intersection(whole_map(t), fell_rect_between(t->anchor, p->cell));
    start_search(s);
}

static void take_tool(void *data)
{
    static const tool selector = {begin, carry, end, cancel};
    session_set_tool(((toolbox *)data)->session, &selector, data,
                     ((toolbox *)data)->session->draft.is_layer
                         ? "Shift adds · Ctrl takes away · drag moves"
                         : "Shift adds · Ctrl takes away · drag moves · X, Y flip · Z turns");
}

static void select_all(void *t)
{
    start_search((select_job){t, .found.bounds = whole_map(t)});
}

static void select_none(void *data)
{
    selection_clear(&((toolbox *)data)->selection);
    moving_end(data);
    toolbox_show_selection(data);
}

static void invert(void *t)
{
    start_search((select_job){t, .found.bounds = whole_map(t), .inverts = true});
}

static void fill_selection(void *data)
{
    toolbox *t = data;
    fell_stroke stroke = toolbox_stroke(t, NULL);
    stroke.symmetry = (fell_symmetry){0};
    toolbox_paint(t, "fill", stroke, (selection){.bounds = t->selection.bounds});
}

static void erase(void *data)
{
    toolbox *t = data;
    toolbox_paint(
        t, "erase",
        (fell_stroke){.brush.entry = draft_blank(&t->session->draft), .within = &t->selected},
        (selection){.bounds = t->selection.bounds});
}

static fell_motion drag_between(const toolbox *t, fell_point from, fell_point to)
{
    const fell_grid grid = canvas_layout(t->session->canvas)->grid;
    from = fell_to_lattice(grid, from);
    to = fell_to_lattice(grid, to);
    return (fell_motion){.grid = grid, .shift = {to.x - from.x, to.y - from.y}};
}

static bool is_carried_to(const void *data, fell_point cell)
{
    const toolbox *t = data;
    const fell_motion back = drag_between(t, t->last, t->anchor);
    return fell_cell_set_has(&t->selected, fell_motion_of_cell(&back, cell));
}

static void draw_selection(void *data, GtkSnapshot *snapshot)
{
    const toolbox *t = data;
    fell_cell_set cells = t->selected;
    if (t->is_carrying && toolbox_has_selection(t)) {
        const fell_motion drag = drag_between(t, t->anchor, t->last);
        cells = (fell_cell_set){fell_motion_of_rect(&drag, cells.bounds), is_carried_to, t};
    }
    overlay_cells(t->session->canvas, snapshot, cells, 0xFF7FC4FF, 0x383584E4);
}

/* After a change of size, the same numbers are other cells. */
static void follow_size(void *data, session_event event G_GNUC_UNUSED)
{
    toolbox *t = data;
    const fell_point size = {whole_map(t).width, whole_map(t).height};
    if (!same_point(size, t->map_size))
        select_none(t);
    t->map_size = size;
}

void selecting_add(toolbox *t)
{
    static const editor_command table[] = {
        {"tool::area", "Select an Area", "r", take_tool, .icon = "fell-select-symbolic"},
        {"tool::wand", "Select Joined Terrain", "w", take_tool, .icon = "fell-wand-symbolic"},
        {"tool::alike", "Select Same Terrain", "s", take_tool, .icon = "fell-alike-symbolic"},
        {"select-all", "Select All", "<Control>a", .run = select_all},
        {"select-none", "Select None", "<Control><Shift>a", .run = select_none},
        {"invert", "Invert Selection", "<Control>i", .run = invert},
        {"fill-selection", "Fill Selection", "<Control>comma", .run = fill_selection},
        {"erase", "Erase Selection", "Delete", .run = erase},
        {0},
    };
    commands_add(t->session->commands, "Selection", table, t);
    canvas_add_overlay(t->session->canvas, draw_selection, t);
    session_listen(t->session, follow_size, t);
}
