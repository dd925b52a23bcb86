/* Starts and named locations: their tool and their list. */
#include "map/parts.h"

#include "base/widgets.h"

enum {
    MAX_ROWS = 500,
    MARKED_CELL = 24,
};

typedef struct places {
    toolbox *toolbox;
    map_session *session;
    GtkWidget *widget, *name;
    GtkListBox *list;
    char *carried;   /* The location that is being dragged. */
    GString *listed; /* What the list shows, to see whether it still holds. */
} places;

static const fell_location *location_at(const fell_view *view, fell_point cell)
{
    size_t count;
    const fell_location *all = fell_view_locations(view, &count);
    for (size_t i = 0; i < count; i++)
        if (same_point(all[i].cell, cell))
            return &all[i];
    return NULL;
}

static char *next_side(const fell_view *view)
{
    size_t count;
    const fell_location *all = fell_view_locations(view, &count);
    int32_t side = 1;
    for (size_t i = 0; i < count; i++)
        side += fell_location_side(all[i].name) == side;
    return g_strdup_printf("%d", side);
}

static void set_location(places *p, const char *name, const fell_point *cell)
{
    g_autofree char *own = g_strdup(name);
    fell_edit *edit = session_begin(p->session, "location");
    fell_error err;
    if (!edit)
        return;
    const fell_status status = fell_edit_set_location(edit, own, cell, &err);
    session_preview(p->session, NULL, 0);
    session_end(p->session, status, &err);
}

/* Each image under the symmetry becomes the start of another side. */
static fell_status add_starts(const places *p, fell_edit *edit, fell_point cell, fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    const fell_symmetry symmetry = toolbox_symmetry(p->toolbox);
    fell_point images[FELL_MAX_PARTS];
    const int count = fell_symmetry_images(view, &symmetry, cell, images);
    for (int i = 0; i < count; i++) {
        g_autofree char *name = next_side(view);
        if (!location_at(view, images[i]) &&
            fell_rect_has_point(fell_view_bounds(view, FELL_PLANE_TERRAIN), images[i]))
            FELL_TRY(fell_edit_set_location(edit, name, &images[i], err));
    }
    return FELL_OK;
}

static void press(void *data, const pointer *at)
{
    places *p = data;
    session_abort(p->session);
    const fell_location *found =
        session_view(p->session) ? location_at(session_view(p->session), at->cell) : NULL;
    g_free(p->carried);
    p->carried = found ? g_strdup(found->name) : NULL;
}

static void release(void *data, const pointer *at)
{
    places *p = data;
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(p->name))));
    fell_edit *edit;
    fell_error err;
    if (at->is_secondary && p->carried) {
        set_location(p, p->carried, NULL);
    } else if (at->is_secondary || !at->is_on_map) {
        return;
    } else if (p->carried || *name) {
        set_location(p, p->carried ? p->carried : name, &at->cell);
        gtk_editable_set_text(GTK_EDITABLE(p->name), p->carried ? name : "");
    } else if ((edit = session_begin(p->session, "start")) != NULL) {
        const fell_status status = add_starts(p, edit, at->cell, &err);
        session_preview(p->session, NULL, 0);
        session_end(p->session, status, &err);
    }
}

static void take_tool(void *data)
{
    static const tool place_tool = {press, .release = release};
    places *p = data;
    session_set_tool(p->session, &place_tool, p, "Click places · drag moves · right click removes");
    gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(p->widget)), p->widget);
}

static void follow_name(places *p)
{
    if (*gtk_editable_get_text(GTK_EDITABLE(p->name)) && !toolbox_uses(p->toolbox, "place"))
        commands_run(p->session->commands, "tool::place");
}

static void remove_row(GtkWidget *button, places *p)
{
    set_location(p, g_object_get_data(G_OBJECT(button), "location"), NULL);
}

static void go_to_row(places *p, GObject *row)
{
    canvas_center_on(p->session->canvas, *(fell_point *)g_object_get_data(row, "cell"),
                     MARKED_CELL);
}

static GtkWidget *row_new(places *p, const fell_location *location)
{
    g_autofree char *title =
        g_strconcat(fell_location_side(location->name) ? "Side " : "", location->name, NULL);
    g_autofree char *where = g_strdup_printf("%d, %d", location->cell.x, location->cell.y);
    g_autofree char *tip = g_strconcat("Remove ", title, NULL);
    GtkWidget *name = line_new(title, "");
    g_object_set(name, "hexpand", TRUE, "max-width-chars", 1, NULL);

    GtkWidget *button = styled(gtk_button_new_from_icon_name("user-trash-symbolic"), "flat");
    g_object_set_data_full(G_OBJECT(button), "location", g_strdup(location->name), g_free);
    g_signal_connect(widget_describe(button, tip), "clicked", G_CALLBACK(remove_row), p);

    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child",
                                  ROW(8, name, line_new(where, "dim-label"), button), NULL);
    g_object_set_data_full(G_OBJECT(row), "cell", g_memdup2(&location->cell, sizeof(fell_point)),
                           g_free);
    return row;
}

static void refresh(void *data, session_event event G_GNUC_UNUSED)
{
    places *p = data;
    const fell_view *view = session_view(p->session);
    if (!view)
        return;

    size_t count;
    const fell_location *all = fell_view_locations(view, &count);
    g_autoptr(GString) now = g_string_new("\n");
    for (size_t i = 0; i < MIN(count, MAX_ROWS); i++)
        g_string_append_printf(now, "%s %d %d\n", all[i].name, all[i].cell.x, all[i].cell.y);
    if (g_string_equal(now, p->listed))
        return;

    g_string_assign(p->listed, now->str);
    list_clear(p->list);
    for (size_t i = 0; i < MIN(count, MAX_ROWS); i++)
        gtk_list_box_append(p->list, row_new(p, &all[i]));

    g_autofree char *side = next_side(view);
    g_autofree char *hint = g_strconcat("Start of side ", side, NULL);
    gtk_entry_set_placeholder_text(GTK_ENTRY(p->name), hint);
}

static void destroy(void *data)
{
    places *p = data;
    g_string_free(p->listed, TRUE);
    g_free(p->carried);
    g_free(p);
}

GtkWidget *places_pane_new(toolbox *t)
{
    static const editor_command table[] = {
        {"tool::place", "Starts and Locations", "o", take_tool, .icon = "fell-flag-symbolic"},
        {0},
    };
    places *p = session_own(
        t->session, g_memdup2(&(places){t, t->session, .listed = g_string_new("")}, sizeof *p),
        destroy);
    commands_add(t->session->commands, "Places", table, p);
    p->name = widget_describe(g_object_new(GTK_TYPE_ENTRY, "hexpand", TRUE, NULL),
                              "Name of the Next Location");
    g_signal_connect_swapped(p->name, "changed", G_CALLBACK(follow_name), p);
    p->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    g_signal_connect_swapped(p->list, "row-activated", G_CALLBACK(go_to_row), p);
    p->widget = COLUMN(8,
                       paragraph_new("With the flag, a click on the map places the next side’s "
                                     "start, or the location that you name here.",
                                     "dim-label"),
                       ROW(6, commands_button(t->session->commands, "tool::place"), p->name),
                       scroller_new(styled(GTK_WIDGET(p->list), "navigation-sidebar")));
    session_listen(t->session, refresh, p);
    return p->widget;
}
