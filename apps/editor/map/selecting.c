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

static void show_selection(toolbox *t)
{
    static const char *const needing[] = {"cut", "copy", "erase", "fill-selection", "select-none"};
    t->selected = selection_cells(&t->selection);
    for (size_t i = 0; i < G_N_ELEMENTS(needing); i++)
        commands_enable(t->session->commands, needing[i], !fell_rect_is_empty(t->selection.bounds));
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
    if (status == FELL_OK && s->inverts)
        status = selection_combine(&s->found, &t->selection, SELECT_EXCEPT, &failure);
    if (status == FELL_OK)
        status = selection_combine(&t->selection, &s->found, s->how, &failure);
    if (status != FELL_OK)
        dialog_error(GTK_WIDGET(t->session->page), "Cannot Select That", &failure);
    show_selection(t);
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
    t->anchor = p->cell;
    t->is_dragging = true;
}

static void cancel(void *data)
{
    ((toolbox *)data)->is_dragging = false;
}

/* As in Tiled, a right click clears the selection, and so does a plain click without a drag. */
static void end(void *data, const pointer *p)
{
    toolbox *t = data;
    t->is_dragging = false;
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
    static const tool selector = {begin, NULL, end, cancel};
    session_set_tool(((toolbox *)data)->session, &selector, data, "Shift adds · Ctrl takes away");
}

static void select_all(void *t)
{
    start_search((select_job){t, .found.bounds = whole_map(t)});
}

static void select_none(void *data)
{
    selection_clear(&((toolbox *)data)->selection);
    show_selection(data);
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

static void draw_selection(void *data, GtkSnapshot *snapshot)
{
    const toolbox *t = data;
    overlay_cells(t->session->canvas, snapshot, t->selected, 0xFF7FC4FF, 0x383584E4);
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
