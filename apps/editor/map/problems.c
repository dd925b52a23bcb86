/* What `fellmap check` would say, kept up to date in the background. */
#include "map/parts.h"

#include "base/dialogs.h"
#include "base/widgets.h"
#include "canvas/overlay.h"

#include <fellmap/check.h>
#include <fellmap/internal/work.h>

enum {
    MAX_ALIKE = 5,
    MAX_PROBLEMS = 200,
    MAX_CELLS = 1 << 26,
    MARKED_CELL = 24,
};

typedef struct problems {
    map_session *session;
    GArray *from_file, *found; /* The second is the background reader's. */
    GtkListBox *list;
    GtkWidget *widget, *summary, *all_clear;
    fell_rect marked;
} problems;

/* One run of the check, whose problems go to the list and not to the worker. */
typedef struct problem_search {
    const fell_context *worker;
    GArray *found;
} problem_search;

static void keep_problem(void *user, const fell_error *problem)
{
    GArray *found = ((problem_search *)user)->found;
    if (found->len < MAX_PROBLEMS)
        g_array_append_vals(found, problem, 1);
}

static bool ask_worker(void *user)
{
    return fell_context_canceled(((problem_search *)user)->worker);
}

static fell_status inspect(const fell_context *ctx, void *data, fell_error *err)
{
    problems *p = data;
    const draft *d = &p->session->draft;
    g_array_set_size(p->found, 0);
    if (view_cells(fell_map_view(d->map)) > MAX_CELLS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a map this large is not checked while you edit");

    problem_search search = {ctx, p->found};
    fell_context *own;
    FELL_TRY(fell_context_create(
        &(fell_context_desc){.canceled = ask_worker, .warn = keep_problem, .user = &search}, &own,
        err));
    const fell_status status = fell_document_check(own, d->document, MAX_ALIKE, err);
    fell_context_destroy(own);
    return status;
}

static void add_rows(problems *p, const GArray *messages)
{
    for (guint i = 0; i < messages->len; i++) {
        const fell_error *message = &g_array_index(messages, fell_error, i);
        const bool is_error = message->status != FELL_OK;
        g_autofree char *text = error_text(message);
        GtkWidget *label = paragraph_new(text, "");
        gtk_widget_set_hexpand(label, TRUE);
        GtkWidget *icon =
            g_object_new(GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, "icon-name",
                         is_error ? "dialog-error-symbolic" : "dialog-warning-symbolic", NULL);
        GtkWidget *box = ROW(8, styled(icon, is_error ? "error" : "warning"), label);
        g_object_set(box, "margin-top", 6, "margin-bottom", 6, NULL);
        GObject *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable",
                                    message->has_cell, NULL);
        const fell_point cell = {message->cell_x, message->cell_y};
        g_object_set_data_full(row, "cell", g_memdup2(&cell, sizeof cell), g_free);
        gtk_list_box_append(p->list, GTK_WIDGET(row));
    }
}

static void show_problems(void *data, fell_status status, const fell_error *err)
{
    problems *p = data;
    list_clear(p->list);
    add_rows(p, p->found);
    add_rows(p, p->from_file);

    const guint count = p->found->len + p->from_file->len;
    g_autofree char *text = status != FELL_OK ? g_strdup("Not checked")
                            : count ? g_strdup_printf("%u problem%s", count, count == 1 ? "" : "s")
                                    : g_strdup("No problems");
    gtk_button_set_label(GTK_BUTTON(p->summary), text);

    g_autofree char *why = status != FELL_OK ? error_text(err) : NULL;
    const char *fine = !draft_has_terrain(&p->session->draft)
                           ? "Nothing is wrong with the tilesets, the layers or the objects."
                           : "Nothing is wrong with the terrain, the starts or the villages.";
    label_printf(p->all_clear, "%s", why ? why : fine);
    gtk_widget_set_visible(p->all_clear, why || count == 0);
    p->marked = (fell_rect){0};
    gtk_widget_queue_draw(GTK_WIDGET(p->session->canvas));
}

static void go_to_row(problems *p, GObject *row)
{
    const fell_point *cell = g_object_get_data(row, "cell");
    p->marked = fell_rect_between(*cell, *cell);
    canvas_center_on(p->session->canvas, *cell, MARKED_CELL);
}

static void draw_mark(void *data, GtkSnapshot *snapshot)
{
    const problems *p = data;
    overlay_cells(p->session->canvas, snapshot, (fell_cell_set){.bounds = p->marked}, 0xFFFF5040,
                  0x40FF5040);
}

static void show_pane(problems *p)
{
    gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(p->widget)), p->widget);
}

static void destroy(void *data)
{
    problems *p = data;
    g_array_unref(p->from_file);
    g_array_unref(p->found);
    g_free(p);
}

GtkWidget *problems_pane_new(map_session *session, const GArray *messages, GtkWidget *summary)
{
    const problems made = {session, g_array_copy((GArray *)messages),
                           g_array_new(FALSE, FALSE, sizeof(fell_error)), .summary = summary};
    problems *p = session_own(session, g_memdup2(&made, sizeof made), destroy);
    p->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    p->all_clear = paragraph_new("Checking…", "dim-label");
    p->widget =
        COLUMN(8, p->all_clear, scroller_new(styled(GTK_WIDGET(p->list), "navigation-sidebar")));
    g_signal_connect_swapped(p->list, "row-activated", G_CALLBACK(go_to_row), p);
    g_signal_connect_swapped(summary, "clicked", G_CALLBACK(show_pane), p);
    canvas_add_overlay(session->canvas, draw_mark, p);
    session_add_reader(session, (job){inspect, show_problems, .data = p});
    return p->widget;
}
