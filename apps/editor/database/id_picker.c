#include "database/id_picker.h"

#include "base/widgets.h"

enum {
    MAX_HEIGHT = 320
};

static GStrv ids_in(GtkEditable *entry)
{
    GStrv ids = g_strsplit(gtk_editable_get_text(entry), ",", 0);
    for (char **id = ids; *id; id++)
        g_strstrip(*id);
    return ids;
}

static void follow_box(GtkCheckButton *box, GtkEditable *entry)
{
    const char *own = gtk_check_button_get_label(box);
    const bool is_checked = gtk_check_button_get_active(box);
    g_auto(GStrv) ids = ids_in(entry);
    if (is_checked == (bool)g_strv_contains((const char *const *)ids, own))
        return;

    g_autoptr(GString) text = g_string_new(NULL);
    for (char **id = ids; *id; id++)
        if (**id && !g_str_equal(*id, own))
            g_string_append_printf(text, ",%s", *id);
    if (is_checked)
        g_string_append_printf(text, ",%s", own);
    gtk_editable_set_text(entry, text->str + (text->len > 0));
}

static void check_boxes(GtkWidget *boxes, GtkEditable *entry)
{
    g_auto(GStrv) ids = ids_in(entry);
    for (GtkWidget *child = gtk_widget_get_first_child(boxes); child;
         child = gtk_widget_get_next_sibling(child)) {
        GtkCheckButton *box = GTK_CHECK_BUTTON(child);
        gtk_check_button_set_active(
            box, g_strv_contains((const char *const *)ids, gtk_check_button_get_label(box)));
    }
}

GtkWidget *id_picker_new(GtkWidget *entry, const char *const *ids)
{
    GtkWidget *boxes = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    for (const char *const *id = ids; *id; id++) {
        GtkWidget *box = gtk_check_button_new_with_label(*id);
        g_signal_connect_object(box, "toggled", G_CALLBACK(follow_box), entry, 0);
        gtk_box_append(GTK_BOX(boxes), box);
    }
    g_signal_connect_object(boxes, "map", G_CALLBACK(check_boxes), entry, 0);

    GtkWidget *list = scroller_new(boxes);
    g_object_set(list, "propagate-natural-height", TRUE, "max-content-height", MAX_HEIGHT, NULL);
    return g_object_new(GTK_TYPE_MENU_BUTTON, "popover",
                        g_object_new(GTK_TYPE_POPOVER, "child", list, NULL), "sensitive",
                        *ids != NULL, "vexpand", FALSE, NULL);
}
