/* The list of a level's layers, which shows, hides and locks them and chooses the one to paint on.
 */
#include "level/parts.h"

#include "base/dialogs.h"
#include "base/widgets.h"

enum {
    INDENT_PIXELS = 16,
    MAX_INDENTS = 8,
    MAX_ROWS = 1000,
    SHARED_HEIGHT = 190, /* At most, above the palette. */
};

typedef struct layer_list layer_list;

typedef struct layer_row {
    layer_list *list;
    size_t layer;
    GtkWidget *row, *check, *mark, *lock;
} layer_row;

struct layer_list {
    map_session *session;
    GtkListBox *box;
    GPtrArray *rows;
    GString *listed; /* The layers that the rows were made for. */
    bool is_following;
    guint scroll_timer;
};

typedef enum layer_change {
    LAYER_CHOOSE,
    LAYER_SHOW,
    LAYER_LOCK,
} layer_change;

typedef struct layer_job {
    layer_list *list;
    size_t layer;
    layer_change change;
    bool is_on, was_saved;
} layer_job;

static const fell_level_layer *layer_at(const layer_list *list, size_t index)
{
    size_t count;
    return &fell_level_layers(list->session->draft.level, &count)[index];
}

static void add_rows(layer_list *list, size_t first, size_t end, int depth);

/* Painting our own export adds a layer for each new terrain. */
static void renew_rows(layer_list *list)
{
    size_t count;
    const fell_level_layer *all = fell_level_layers(list->session->draft.level, &count);
    g_autoptr(GString) now = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(now, "%d %d %s\n", all[i].kind, all[i].depth, all[i].name);
    if (g_string_equal(now, list->listed))
        return;

    g_string_assign(list->listed, now->str);
    list_clear(list->box);
    g_ptr_array_set_size(list->rows, 0);
    add_rows(list, 0, count, 0);
}

static void follow_level(void *data, session_event event G_GNUC_UNUSED)
{
    layer_list *list = data;
    renew_rows(list);
    list->is_following = true;
    for (guint i = 0; i < list->rows->len; i++) {
        const layer_row *r = list->rows->pdata[i];
        const fell_level_layer *layer = layer_at(list, r->layer);
        gtk_check_button_set_active(GTK_CHECK_BUTTON(r->check), layer->is_visible);
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(r->lock), layer->has_lock);
        gtk_button_set_icon_name(GTK_BUTTON(r->lock),
                                 layer->is_locked ? "fell-lock-symbolic" : "fell-unlock-symbolic");
        gtk_widget_set_opacity(r->lock, layer->is_locked ? 1 : 0.35);
        gtk_widget_set_visible(r->mark, layer->is_chosen);
        if (layer->is_chosen)
            gtk_list_box_select_row(list->box, GTK_LIST_BOX_ROW(r->row));
    }
    list->is_following = false;
}

static fell_status change_layer(const fell_context *ctx, fell_map *map, fell_edit **edit,
                                void *data, fell_error *err)
{
    const layer_job *j = data;
    const fell_document *document = j->list->session->draft.document;
    FELL_TRY(fell_edit_begin(map, "layer", edit, err));
    if (j->change == LAYER_CHOOSE)
        return fell_edit_choose_layer(ctx, document, *edit, j->layer, err);
    return j->change == LAYER_SHOW
               ? fell_edit_show_layer(ctx, document, *edit, j->layer, j->is_on, err)
               : fell_edit_lock_layer(ctx, document, *edit, j->layer, j->is_on, err);
}

static void end_change(void *data, fell_status status, const fell_error *err)
{
    const layer_job *j = data;
    map_session *session = j->list->session;
    follow_level(j->list, SESSION_STEP);
    gtk_widget_grab_focus(GTK_WIDGET(session->canvas));
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(session->page), "Nothing Was Changed", err);
        return;
    }

    /* The choice is a step to undo, but it is not in the file. */
    if (j->change == LAYER_CHOOSE && j->was_saved)
        session_mark_saved(session);
    if (j->change == LAYER_CHOOSE && !layer_at(j->list, j->layer)->is_visible)
        page_toast(session->page, "This layer is hidden, so what you paint does not show");
}

static void start_change(layer_job j)
{
    j.was_saved = !page_is_unsaved(j.list->session->page);
    session_change(j.list->session, "Changing the Layer",
                   (change){change_layer, end_change, g_memdup2(&j, sizeof j), g_free});
}

static void toggle(GtkCheckButton *check, const layer_row *r)
{
    if (!r->list->is_following)
        start_change((layer_job){r->list, r->layer, LAYER_SHOW,
                                 .is_on = gtk_check_button_get_active(check)});
}

static void toggle_lock(GtkToggleButton *lock, const layer_row *r)
{
    if (!r->list->is_following)
        start_change((layer_job){r->list, r->layer, LAYER_LOCK,
                                 .is_on = gtk_toggle_button_get_active(lock)});
}

static GtkWidget *lock_new(layer_row *r, const char *name)
{
    g_autofree char *action = g_strconcat("Lock ", name, NULL);
    GtkWidget *lock = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "focus-on-click", FALSE, "valign",
                                   GTK_ALIGN_CENTER, NULL);
    g_signal_connect(lock, "toggled", G_CALLBACK(toggle_lock), r);
    return widget_describe(styled(lock, "flat tile"), action);
}

static void activate(layer_list *list, GtkListBoxRow *row)
{
    const layer_row *r = list->rows->pdata[gtk_list_box_row_get_index(row)];
    const fell_level_layer *layer = layer_at(list, r->layer);
    if (layer->kind == FELL_LAYER_OBJECTS) {
        commands_run(list->session->commands, "tool::object");
        return;
    }

    if (g_str_equal(commands_choice(list->session->commands, "tool"), "object"))
        take_painting_tool(list->session);
    if (!layer->is_chosen)
        start_change((layer_job){list, r->layer, .change = LAYER_CHOOSE});
}

static void add_row(layer_list *list, size_t index)
{
    static const char *const icons[] = {[FELL_LAYER_TILES] = "view-grid-symbolic",
                                        [FELL_LAYER_OBJECTS] = "fell-move-symbolic",
                                        [FELL_LAYER_IMAGE] = "insert-image-symbolic",
                                        [FELL_LAYER_GROUP] = "folder-symbolic"};
    const fell_level_layer *layer = layer_at(list, index);
    const char *name = *layer->name ? layer->name : "Unnamed layer";
    g_autofree char *action = g_strconcat("Show ", name, NULL);
    g_autofree char *chosen = g_strconcat("Painting on ", name, NULL);
    layer_row *r = g_new0(layer_row, 1);
    r->list = list;
    r->layer = index;
    r->check =
        widget_describe(g_object_new(GTK_TYPE_CHECK_BUTTON, "focus-on-click", FALSE, NULL), action);
    GtkWidget *label = line_new(name, "");
    r->mark = widget_describe(gtk_image_new_from_icon_name("fell-brush-symbolic"), chosen);
    r->lock = lock_new(r, name);
    g_object_set(label, "hexpand", TRUE, "max-width-chars", 1, NULL);
    g_signal_connect(r->check, "toggled", G_CALLBACK(toggle), r);

    GtkWidget *box =
        ROW(6, r->check, styled(gtk_image_new_from_icon_name(icons[layer->kind]), "dim-label"),
            label, r->mark, r->lock);
    gtk_widget_set_margin_start(box, MIN(layer->depth, MAX_INDENTS) * INDENT_PIXELS);
    const bool takes_paint = layer->kind == FELL_LAYER_TILES && list->session->draft.is_layer;
    r->row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "selectable", takes_paint,
                          "activatable", takes_paint || layer->kind == FELL_LAYER_OBJECTS, NULL);
    gtk_list_box_append(list->box, r->row);
    g_ptr_array_add(list->rows, r);
}

/* The highest comes first, as in Tiled, but each group stays above its own layers. */
static void add_rows(layer_list *list, size_t first, size_t end, int depth)
{
    for (size_t i = end; i-- > first && list->rows->len < MAX_ROWS;) {
        if (layer_at(list, i)->depth != depth)
            continue;
        add_row(list, i);
        add_rows(list, i + 1, end, depth + 1);
        end = i;
    }
}

/* The chosen layer is mostly the lowest, and so the last row. */
static gboolean scroll_to_chosen(void *data)
{
    layer_list *list = data;
    list->scroll_timer = 0;
    GtkAdjustment *scroll = gtk_list_box_get_adjustment(list->box);
    GtkListBoxRow *row = gtk_list_box_get_selected_row(list->box);
    const double height = gtk_adjustment_get_upper(scroll) / MAX(list->rows->len, 1);
    const int index = row ? gtk_list_box_row_get_index(row) : 0;
    gtk_adjustment_clamp_page(scroll, index * height, (index + 1) * height);
    return G_SOURCE_REMOVE;
}

/* GTK does not show a scroll that is made while it lays the list out. */
static void scroll_soon(layer_list *list)
{
    if (!list->scroll_timer)
        list->scroll_timer = g_idle_add(scroll_to_chosen, list);
}

static void destroy(void *data)
{
    g_clear_handle_id(&((layer_list *)data)->scroll_timer, g_source_remove);
    g_ptr_array_unref(((layer_list *)data)->rows);
    g_string_free(((layer_list *)data)->listed, TRUE);
    g_free(data);
}

GtkWidget *layers_pane_new(map_session *session)
{
    layer_list *list = session_own(session, g_new0(layer_list, 1), destroy);
    list->session = session;
    list->rows = g_ptr_array_new_with_free_func(g_free);
    list->listed = g_string_new(NULL);
    list->box = GTK_LIST_BOX(styled(gtk_list_box_new(), "navigation-sidebar layer-list"));
    g_signal_connect_swapped(list->box, "row-activated", G_CALLBACK(activate), list);
    session_listen(session, follow_level, list);

    GtkWidget *scroller = scroller_new(GTK_WIDGET(list->box));
    g_signal_connect_swapped(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)),
                             "changed", G_CALLBACK(scroll_soon), list);
    if (session->draft.is_layer)
        g_object_set(scroller, "vexpand", FALSE, "propagate-natural-height", TRUE,
                     "max-content-height", SHARED_HEIGHT, NULL);
    return scroller;
}
