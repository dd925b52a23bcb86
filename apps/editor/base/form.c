#include "base/dialogs.h"
#include "base/widgets.h"

struct form {
    AdwMessageDialog *dialog;
    GtkGrid *grid;
    GtkWidget *note, *first;
    GHashTable *fields;
    int rows;
    form_handler handler;
};

form *form_new(GtkWidget *parent, const char *heading, const char *body, const char *accept)
{
    form *f = g_new0(form, 1);
    f->dialog = message_new(parent, heading, body);
    adw_message_dialog_add_responses(f->dialog, "close", "_Cancel", "accept", accept, NULL);
    adw_message_dialog_set_response_appearance(f->dialog, "accept", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(f->dialog, "accept");
    f->grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 8, "column-spacing", 16, NULL);
    f->note = paragraph_new("", "dim-label");
    f->fields = g_hash_table_new(g_str_hash, g_str_equal);
    adw_message_dialog_set_extra_child(f->dialog, COLUMN(12, GTK_WIDGET(f->grid), f->note));
    return f;
}

static void check(form *f)
{
    if (!f->handler.check)
        return;
    label_printf(f->note, "%s", "");
    adw_message_dialog_set_response_enabled(f->dialog, "accept",
                                            f->handler.check(f, f->handler.data));
}

static GtkWidget *form_add(form *f, const char *label, GtkWidget *widget)
{
    GtkWidget *name = g_object_new(GTK_TYPE_LABEL, "label", label, "xalign", 0.0F,
                                   "mnemonic-widget", widget, NULL);
    gtk_grid_attach(f->grid, name, 0, f->rows, 1, 1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                   -1);
    g_hash_table_insert(f->fields, (char *)label, widget);
    f->first = f->first ? f->first : widget;
    gtk_widget_set_hexpand(widget, TRUE);
    gtk_grid_attach(f->grid, widget, 1, f->rows++, 1, 1);
    return widget;
}

/* Activating the button would leave the dialog open for typing while its animation runs. */
static void press_enter(AdwMessageDialog *dialog)
{
    if (adw_message_dialog_get_response_enabled(dialog, "accept"))
        g_signal_emit_by_name(gtk_window_get_default_widget(GTK_WINDOW(dialog)), "clicked");
}

static GtkWidget *add_watched(form *f, const char *label, GtkWidget *widget, const char *signal)
{
    g_signal_connect_swapped(widget, signal, G_CALLBACK(check), f);
    if (GTK_IS_EDITABLE(widget))
        g_signal_connect_swapped(gtk_editable_get_delegate(GTK_EDITABLE(widget)), "activate",
                                 G_CALLBACK(press_enter), f->dialog);
    return form_add(f, label, widget);
}

GtkWidget *form_add_text(form *f, const char *label, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return add_watched(
        f, label, g_object_new(GTK_TYPE_ENTRY, "text", valid, "width-chars", 26, NULL), "changed");
}

GtkWidget *form_add_number(form *f, const char *label, double value, double min, double max,
                           double step)
{
    GtkWidget *spin = gtk_spin_button_new_with_range(min, max, step);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(spin), value);
    return add_watched(f, label, spin, "changed");
}

GtkWidget *form_add_choice(form *f, const char *label, const char *const *names, guint chosen)
{
    GtkWidget *list = gtk_drop_down_new_from_strings(names);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(list), chosen);
    return add_watched(f, label, list, "notify::selected");
}

GtkWidget *form_add_switch(form *f, const char *label, bool is_on)
{
    return add_watched(
        f, label, g_object_new(GTK_TYPE_SWITCH, "active", is_on, "halign", GTK_ALIGN_END, NULL),
        "notify::active");
}

const char *form_text(const form *f, const char *label)
{
    return gtk_editable_get_text(g_hash_table_lookup(f->fields, label));
}

/* A spin button's own value lags behind what is being typed. */
double form_number(const form *f, const char *label)
{
    double min;
    double max;
    gtk_spin_button_get_range(g_hash_table_lookup(f->fields, label), &min, &max);
    const double typed = g_strtod(form_text(f, label), NULL);
    return CLAMP(typed, min, max);
}

guint form_choice(const form *f, const char *label)
{
    return gtk_drop_down_get_selected(g_hash_table_lookup(f->fields, label));
}

bool form_is_on(const form *f, const char *label)
{
    return gtk_switch_get_active(g_hash_table_lookup(f->fields, label));
}

void form_note(form *f, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    label_printf(f->note, "%s", text);
}

static void respond(AdwMessageDialog *dialog, const char *response, form *f)
{
    g_signal_handlers_disconnect_by_data(dialog, f);
    GHashTableIter fields;
    g_hash_table_iter_init(&fields, f->fields);
    for (void *field; g_hash_table_iter_next(&fields, NULL, &field);)
        g_signal_handlers_disconnect_by_data(field, f);
    if (g_str_equal(response, "accept"))
        f->handler.accept(f, f->handler.data);
    if (f->handler.release)
        f->handler.release(f->handler.data);
    g_hash_table_unref(f->fields);
    g_free(f);
}

void form_show(form *f, form_handler handler)
{
    f->handler = handler;
    gtk_widget_set_visible(f->note, handler.check != NULL);
    check(f);
    g_signal_connect(f->dialog, "response", G_CALLBACK(respond), f);
    message_present(f->dialog);
    if (f->first)
        gtk_widget_grab_focus(f->first);
}
