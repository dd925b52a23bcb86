/*
 * Preloaded into the editor, so that tests can find its widgets on the screen. For each line on
 * standard input it prints a line of JSON with the widgets in sight, once the editor is idle.
 */
#include <adwaita.h>
#include <gdk/x11/gdkx.h>
#include <glib-unix.h>
#include <jansson.h>

static void add_property(json_t *found, GtkWidget *widget, const char *name)
{
    const GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(widget), name);
    if (!spec)
        return;
    g_auto(GValue) value = G_VALUE_INIT;
    g_object_get_property(G_OBJECT(widget), name, &value);
    if (G_VALUE_HOLDS_BOOLEAN(&value))
        json_object_set_new(found, name, json_boolean(g_value_get_boolean(&value)));
    else if (G_VALUE_HOLDS_STRING(&value) && g_value_get_string(&value))
        json_object_set_new(found, name, json_string(g_value_get_string(&value)));
}

/* This asks the X server, which is too slow to do for every widget. */
static graphene_point_t origin_on_screen(GtkNative *native)
{

    GdkSurface *surface = gtk_native_get_surface(native);
    Display *display = GDK_SURFACE_XDISPLAY(surface);
    int left;
    int top;
    Window child;
    XTranslateCoordinates(display, gdk_x11_surface_get_xid(surface), DefaultRootWindow(display), 0,
                          0, &left, &top, &child);
    double dx;
    double dy;
    gtk_native_get_surface_transform(native, &dx, &dy);
    return (graphene_point_t){(float)(left + dx), (float)(top + dy)};
}

static void list_widgets(json_t *list, GtkWidget *widget, graphene_point_t origin)
{
    static const char *const properties[] = {"tooltip-text", "text",   "title", "placeholder-text",
                                             "active",       "camera", "name",  "has-focus"};
    if (!gtk_widget_get_mapped(widget))
        return;
    if (GTK_IS_NATIVE(widget))
        origin = origin_on_screen(GTK_NATIVE(widget));
    graphene_rect_t box = {0};
    if (gtk_widget_compute_bounds(widget, GTK_WIDGET(gtk_widget_get_native(widget)), &box))
        graphene_rect_offset(&box, origin.x, origin.y);
    json_t *found = json_pack("{ss s[ffff] sb}", "type", G_OBJECT_TYPE_NAME(widget), "box",
                              box.origin.x, box.origin.y, box.size.width, box.size.height,
                              "enabled", gtk_widget_is_sensitive(widget));
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        add_property(found, widget, properties[i]);
    if (GTK_IS_LABEL(widget))
        json_object_set_new(found, "text", json_string(gtk_label_get_text(GTK_LABEL(widget))));
    if (GTK_IS_TEXT_VIEW(widget)) {
        g_autofree char *text = NULL;
        g_object_get(gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget)), "text", &text, NULL);
        json_object_set_new(found, "text", json_string(text));
    }
    if (GTK_IS_WINDOW(widget))
        json_object_set_new(found, "xid",
                            json_integer((json_int_t)gdk_x11_surface_get_xid(
                                gtk_native_get_surface(GTK_NATIVE(widget)))));
    if (!g_str_equal(G_OBJECT_TYPE_NAME(widget), "GtkTooltipWindow"))
        json_array_append(list, found);
    json_decref(found);
    for (GtkWidget *child = gtk_widget_get_first_child(widget);
         child && !g_str_equal(G_OBJECT_TYPE_NAME(widget), "GtkTooltipWindow");
         child = gtk_widget_get_next_sibling(child))
        list_widgets(list, child, origin);
}

static gboolean answer(void *data G_GNUC_UNUSED)
{
    json_t *list = json_array();
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
        list_widgets(list, window, (graphene_point_t){0, 0});
    }
    json_dumpf(list, stdout, JSON_COMPACT);
    json_decref(list);
    puts("");
    fflush(stdout);
    return G_SOURCE_REMOVE;
}

/* Input that was sent before the question is handled before the answer. */
static gboolean hear(int input, GIOCondition condition G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    char byte;
    if (read(input, &byte, 1) != 1)
        return G_SOURCE_REMOVE;
    if (gdk_display_get_default()) {
        g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
        gdk_display_sync(gdk_display_get_default());
    }
    g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, answer, NULL, NULL);
    return G_SOURCE_CONTINUE;
}

__attribute__((constructor)) static void listen_to_tests(void)
{
    g_unsetenv("LD_PRELOAD");
    g_unix_fd_add(STDIN_FILENO, G_IO_IN, hear, NULL);
}
