#include "scenario/scenario_pane.h"

#include "base/dialogs.h"
#include "base/widgets.h"
#include "scenario/excerpt.h"
#include "scenario/markers.h"

#include <fellmap/internal/rect.h>

enum {
    MAX_ROWS = 500,
    MARKED_CELL = 24,
    POLL_MS = 700,
};

typedef struct scenario_pane {
    map_session *session;
    background_reader *reader;
    GArray *markers, *found;      /* The second is the background reader's. */
    char *listed_for, *found_for; /* What state_of said for each. */
    char *stamp;                  /* Of the scenario's file. */
    guint timer;
    int chosen; /* Among the markers, or -1. */
    bool is_dragging;
    fell_point target;
    GtkWidget *widget, *hint;
    GtkListBox *list;
    excerpt *excerpt;
} scenario_pane;

static marker *marker_at(const scenario_pane *p, int index)
{
    return &g_array_index(p->markers, marker, index);
}

static bool is_tool_in_use(const scenario_pane *p)
{
    return g_str_equal(commands_choice(p->session->commands, "tool"), "object");
}

static void choose(scenario_pane *p, int index)
{
    const fell_placement *placement = index >= 0 ? &marker_at(p, index)->placement : NULL;
    p->chosen = index;
    gtk_list_box_select_row(p->list, gtk_list_box_get_row_at_index(p->list, index));
    excerpt_show(p->excerpt, placement ? placement->path : NULL, placement ? placement->line : 0);
    gtk_widget_queue_draw(GTK_WIDGET(p->session->canvas));
}

static GtkWidget *row_new(const scenario_pane *p, const marker *m)
{
    static const char *const shapes[][2] = {[FELL_ROLE_UNIT] = {"●", "○"},
                                            [FELL_ROLE_ITEM] = {"◆", "◇"},
                                            [FELL_ROLE_LABEL] = {"“", "“"}};
    const char *event = m->placement.event;
    const char *shape = shapes[m->placement.role][event != NULL];
    g_autofree char *colored = g_strdup_printf("<span color='#%06X'>%s</span>",
                                               marker_color(p->session, m) & 0xFFFFFF, shape);
    GtkWidget *symbol = g_object_new(GTK_TYPE_LABEL, "width-chars", 2, NULL);
    gtk_label_set_markup(GTK_LABEL(symbol), m->placement.role == FELL_ROLE_LABEL ? shape : colored);

    GtkWidget *name = line_new("", "");
    label_printf(name, "%s%s%s", m->title, event ? " · " : "", event ? event : "");
    g_object_set(name, "hexpand", TRUE, "max-width-chars", 1, NULL);
    g_autofree char *where = g_strdup_printf("%d, %d", m->cell.x, m->cell.y);
    return ROW(4, symbol, name, styled(gtk_label_new(where), "dim-label"));
}

/* All in the map that the list depends on. Reading the WML is too slow for every stroke. */
static fell_status state_of(const fell_view *view, char **state, fell_error *err)
{
    g_autofree char *moves = NULL;
    fell_motion motion;
    FELL_TRY(fell_view_placement_moves(view, &moves, err));
    FELL_TRY(fell_view_motion(view, &motion, err));
    *state = g_strdup_printf("%d %d %d %d %s", motion.mirrored, motion.turns, motion.shift.x,
                             motion.shift.y, moves);
    return FELL_OK;
}

static fell_status find_markers(const fell_context *ctx, void *data, fell_error *err)
{
    scenario_pane *p = data;
    const draft *d = &p->session->draft;
    FELL_TRY(state_of(fell_map_view(d->map), &p->found_for, err));
    if (g_strcmp0(p->found_for, p->listed_for) == 0)
        return FELL_OK;
    p->found = markers_new();
    return markers_list(ctx, d->document, p->found, err);
}

/* The new marker for the one that was chosen, or -1. */
static int find_chosen(const scenario_pane *p, const GArray *markers)
{
    const marker *old = p->chosen >= 0 ? marker_at(p, p->chosen) : NULL;
    int best = -1;
    for (guint i = 0; old && i < markers->len; i++) {
        const marker *m = &g_array_index(markers, marker, i);
        if (m->placement.index == old->placement.index && g_str_equal(m->title, old->title) &&
            (best < 0 || same_point(m->cell, old->cell)))
            best = (int)i;
    }
    return best;
}

static void show_markers(void *data, fell_status status, const fell_error *err)
{
    scenario_pane *p = data;
    if (!p->found)
        return;
    const int chosen = find_chosen(p, p->found);
    g_array_unref(p->markers);
    p->markers = g_steal_pointer(&p->found);
    g_free(p->listed_for);
    p->listed_for = status == FELL_OK ? g_steal_pointer(&p->found_for) : NULL;

    list_clear(p->list);
    for (guint i = 0; i < MIN(p->markers->len, MAX_ROWS); i++)
        gtk_list_box_append(p->list, row_new(p, marker_at(p, (int)i)));
    p->is_dragging &= chosen >= 0;
    choose(p, chosen);

    g_autofree char *why = status != FELL_OK ? error_text(err) : NULL;
    const char *usual = p->markers->len > 0
                            ? "Drag one with this tool. Hollow ones come with a later event."
                            : "This scenario puts no unit, item or label on a numbered hex.";
    label_printf(p->hint, "%s", why ? why : usual);
}

static void end_search(void *data)
{
    scenario_pane *p = data;
    g_clear_pointer(&p->found, g_array_unref);
    g_clear_pointer(&p->found_for, g_free);
}

/* The author may go on writing, and a save changes the numbers in the excerpt. */
static gboolean poll_file(void *data)
{
    scenario_pane *p = data;
    g_autofree char *stamp = file_stamp(p->session->draft.origin.path);
    if (g_strcmp0(stamp, p->stamp) != 0) {
        session_restart_reader(p->session, p->reader);
        g_clear_pointer(&p->listed_for, g_free);
        g_free(p->stamp);
        p->stamp = g_steal_pointer(&stamp);
    }
    return G_SOURCE_CONTINUE;
}

static void draw(void *data, GtkSnapshot *snapshot)
{
    const scenario_pane *p = data;
    if (!commands_is_on(p->session->commands, "objects") && !is_tool_in_use(p))
        return;
    markers_draw(p->session, snapshot, p->markers);
    if (!is_tool_in_use(p))
        return;

    const pointer *at = canvas_pointer(p->session->canvas);
    const int hovered = at && !p->is_dragging ? markers_find(p->markers, at->cell) : -1;
    if (p->chosen >= 0)
        marker_draw_chosen(p->session, snapshot, marker_at(p, p->chosen),
                           p->is_dragging ? p->target : marker_at(p, p->chosen)->cell);
    if (hovered >= 0 && !(p->chosen >= 0 && same_point(marker_at(p, p->chosen)->cell, at->cell)))
        marker_draw_chosen(p->session, snapshot, marker_at(p, hovered), at->cell);
}

static void show_pane(const scenario_pane *p)
{
    gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(p->widget)), p->widget);
}

static void scroll_to_chosen(const scenario_pane *p)
{
    GtkAdjustment *scroll = gtk_list_box_get_adjustment(p->list);
    const double height = gtk_adjustment_get_upper(scroll) / CLAMP(p->markers->len, 1, MAX_ROWS);
    if (p->chosen >= 0)
        gtk_adjustment_clamp_page(scroll, p->chosen * height, (p->chosen + 1) * height);
}

static void explain_start(const scenario_pane *p, fell_point cell)
{
    size_t count = 0;
    const fell_view *view = session_view(p->session);
    for (const fell_location *at = view ? fell_view_locations(view, &count) : NULL; count > 0;
         count--, at++)
        if (same_point(at->cell, cell))
            page_toast(p->session->page,
                       "This is the map’s own location. Drag it with the flag (O).");
}

/* Of several on one hex, the list chooses. */
static void grab(void *data, const pointer *at)
{
    scenario_pane *p = data;
    if (p->chosen < 0 || !same_point(marker_at(p, p->chosen)->cell, at->cell))
        choose(p, markers_find(p->markers, at->cell));
    if (p->chosen < 0)
        explain_start(p, at->cell);
    p->is_dragging = p->chosen >= 0 && !at->is_secondary;
    p->target = at->cell;
    show_pane(p);
    scroll_to_chosen(p);
}

static void drag(void *data, const pointer *at)
{
    ((scenario_pane *)data)->target = at->cell;
}

/* The background reader waits meanwhile, so the markers stay as they are. */
static fell_status move_chosen(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                               fell_error *err)
{
    const scenario_pane *p = data;
    const marker *m = marker_at(p, p->chosen);
    FELL_TRY(fell_edit_begin(map, "move placement", edit, err));
    return fell_edit_move_placement(ctx, p->session->draft.document, *edit, &m->placement, m->cell,
                                    p->target, err);
}

static void end_move(void *data, fell_status status, const fell_error *err)
{
    scenario_pane *p = data;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(p->session->page), "This Cannot Be Moved", err);
        return;
    }
    marker_at(p, p->chosen)->cell = p->target;
    g_clear_pointer(&p->listed_for, g_free);
}

static void drop(void *data, const pointer *at)
{
    scenario_pane *p = data;
    const bool is_moved = p->is_dragging && !same_point(marker_at(p, p->chosen)->cell, at->cell);
    p->is_dragging = false;
    p->target = at->cell;
    if (is_moved)
        session_change(p->session, "Moving", (change){move_chosen, end_move, .data = p});
}

static void cancel(void *data)
{
    ((scenario_pane *)data)->is_dragging = false;
}

static void take_tool(void *data)
{
    static const tool mover = {grab, drag, drop, cancel};
    scenario_pane *p = data;
    session_set_tool(p->session, &mover, p, "Drag a unit, item or label · click shows its WML");
    show_pane(p);
}

static void go_to_row(scenario_pane *p, GtkListBoxRow *row)
{
    EditorCanvas *canvas = p->session->canvas;
    commands_run(p->session->commands, "tool::object");
    choose(p, gtk_list_box_row_get_index(row));
    if (!fell_rect_has_point(canvas_visible(canvas), marker_at(p, p->chosen)->cell))
        canvas_center_on(canvas, marker_at(p, p->chosen)->cell, MARKED_CELL);
}

static void toggle(void *data)
{
    gtk_widget_queue_draw(GTK_WIDGET(((scenario_pane *)data)->session->canvas));
}

static void destroy(void *data)
{
    scenario_pane *p = data;
    g_source_remove(p->timer);
    g_array_unref(p->markers);
    g_free(p->listed_for);
    g_free(p->stamp);
    g_free(p);
}

GtkWidget *scenario_pane_new(map_session *session)
{
    static const editor_command table[] = {
        {"tool::object", "Move Units, Items and Labels", "v", take_tool,
         .icon = "fell-move-symbolic"},
        {"objects", "Units, Items and Labels", "<Shift>v", toggle, .is_switch = true},
        {0},
    };
    scenario_pane *p = session_own(session, g_new(scenario_pane, 1), destroy);
    *p = (scenario_pane){.session = session,
                         .markers = markers_new(),
                         .stamp = file_stamp(session->draft.origin.path),
                         .timer = g_timeout_add(POLL_MS, poll_file, p),
                         .chosen = -1,
                         .excerpt = excerpt_new(session)};
    commands_add(session->commands, "Scenario", table, p);
    commands_switch(session->commands, "objects", true);
    canvas_add_overlay(session->canvas, draw, p);
    p->reader = session_add_reader(session, (job){find_markers, show_markers, p, end_search});

    p->hint = paragraph_new("Reading the scenario…", "dim-label");
    p->list = GTK_LIST_BOX(styled(gtk_list_box_new(), "navigation-sidebar layer-list"));
    g_signal_connect_swapped(p->list, "row-activated", G_CALLBACK(go_to_row), p);
    GtkWidget *button = commands_button(session->commands, "tool::object");
    gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
    p->widget = COLUMN(6, ROW(8, button, p->hint), scroller_new(GTK_WIDGET(p->list)),
                       excerpt_widget(p->excerpt));
    return p->widget;
}
