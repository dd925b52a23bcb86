#include "recipe/search_bar.h"

#include "base/widgets.h"

#include <gtksourceview/gtksource.h>

typedef struct search_bar {
    GtkWidget *widget, *view, *wanted, *replacement, *count;
    GtkTextBuffer *buffer;
    GtkSourceSearchContext *search;
} search_bar;

static void show_count(search_bar *b)
{
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_selection_bounds(b->buffer, &start, &end);
    const int count = gtk_source_search_context_get_occurrences_count(b->search);
    const int position = gtk_source_search_context_get_occurrence_position(b->search, &start, &end);

    if (count < 0 || !*gtk_editable_get_text(GTK_EDITABLE(b->wanted)))
        label_printf(b->count, "%s", "");
    else if (position > 0)
        label_printf(b->count, "%d of %d", position, count);
    else
        label_printf(b->count, "%d found", count);
}

static void select_match(search_bar *b, const GtkTextIter *from, bool is_backward)
{
    GtkTextIter start;
    GtkTextIter end;
    if ((is_backward ? gtk_source_search_context_backward
                     : gtk_source_search_context_forward)(b->search, from, &start, &end, NULL)) {
        gtk_text_buffer_select_range(b->buffer, &start, &end);
        gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(b->view), gtk_text_buffer_get_insert(b->buffer),
                                     0.1, FALSE, 0, 0);
    }
    show_count(b);
}

static void find_next(void *data)
{
    search_bar *b = data;
    GtkTextIter end;
    gtk_text_buffer_get_selection_bounds(b->buffer, NULL, &end);
    select_match(b, &end, false);
}

static void find_previous(void *data)
{
    search_bar *b = data;
    GtkTextIter start;
    gtk_text_buffer_get_selection_bounds(b->buffer, &start, NULL);
    select_match(b, &start, true);
}

/* The match that is selected stays so for as long as it matches. */
static void follow_wanted(search_bar *b)
{
    gtk_source_search_settings_set_search_text(gtk_source_search_context_get_settings(b->search),
                                               gtk_editable_get_text(GTK_EDITABLE(b->wanted)));
    GtkTextIter start;
    gtk_text_buffer_get_selection_bounds(b->buffer, &start, NULL);
    select_match(b, &start, false);
}

/* If the selection is no match, this only goes to the next. */
static void replace_one(search_bar *b)
{
    GtkTextIter start;
    GtkTextIter end;
    if (gtk_text_buffer_get_selection_bounds(b->buffer, &start, &end))
        gtk_source_search_context_replace(
            b->search, &start, &end, gtk_editable_get_text(GTK_EDITABLE(b->replacement)), -1, NULL);
    select_match(b, &end, false);
}

static void replace_all(search_bar *b)
{
    gtk_source_search_context_replace_all(
        b->search, gtk_editable_get_text(GTK_EDITABLE(b->replacement)), -1, NULL);
    /* So that Ctrl+Z undoes this, and not the typing in a field. */
    gtk_widget_grab_focus(b->view);
}

static void open_bar(void *data)
{
    search_bar *b = data;
    GtkTextIter start;
    GtkTextIter end;
    if (gtk_text_buffer_get_selection_bounds(b->buffer, &start, &end) &&
        gtk_text_iter_get_line(&start) == gtk_text_iter_get_line(&end)) {
        g_autofree char *selected = gtk_text_iter_get_text(&start, &end);
        gtk_editable_set_text(GTK_EDITABLE(b->wanted), selected);
    }

    gtk_widget_set_visible(b->widget, TRUE);
    gtk_source_search_context_set_highlight(b->search, TRUE);
    gtk_widget_grab_focus(b->wanted);
}

static void close_bar(search_bar *b)
{
    gtk_widget_grab_focus(b->view);
    gtk_widget_set_visible(b->widget, FALSE);
    gtk_source_search_context_set_highlight(b->search, FALSE);
}

static gboolean press_key(search_bar *b, guint key, guint code G_GNUC_UNUSED,
                          GdkModifierType modifiers)
{
    if (key == GDK_KEY_Escape)
        close_bar(b);
    else if (key == GDK_KEY_Return && modifiers & GDK_SHIFT_MASK)
        find_previous(b);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static GtkWidget *entry_new(search_bar *b, const char *name, GCallback activated)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", name, "hexpand", TRUE,
                                    "width-chars", 6, NULL);
    g_signal_connect_swapped(entry, "activate", activated, b);
    return widget_describe(entry, name);
}

static GtkWidget *button_new(search_bar *b, const char *label, GCallback clicked)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", label, "focus-on-click", FALSE, NULL);
    g_signal_connect_swapped(button, "clicked", clicked, b);
    return button;
}

static GtkWidget *option_new(const search_bar *b, const char *label, const char *property)
{
    GtkWidget *check = gtk_check_button_new_with_label(label);
    g_object_bind_property(check, "active", gtk_source_search_context_get_settings(b->search),
                           property, G_BINDING_DEFAULT);
    return check;
}

static GtkWidget *fields_new(search_bar *b, const commands *set)
{
    b->wanted = entry_new(b, "Text to find", G_CALLBACK(find_next));
    b->replacement = entry_new(b, "Replace with", G_CALLBACK(replace_one));
    b->count = line_new("", "dim-label numeric");
    g_signal_connect_swapped(b->wanted, "changed", G_CALLBACK(follow_wanted), b);

    GtkWidget *close = styled(gtk_button_new_from_icon_name("window-close-symbolic"), "flat");
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(close_bar), b);
    return COLUMN(4,
                  ROW(4, b->wanted, commands_buttons(set, "find-previous find-next"),
                      widget_describe(close, "Close the Search")),
                  ROW(4, b->replacement, button_new(b, "Replace", G_CALLBACK(replace_one)),
                      button_new(b, "Replace All", G_CALLBACK(replace_all))),
                  ROW(8, option_new(b, "Match case", "case-sensitive"),
                      option_new(b, "Whole words", "at-word-boundaries"), spacer_new(), b->count));
}

static void destroy(void *data)
{
    search_bar *b = data;
    g_signal_handlers_disconnect_by_data(b->search, b);
    g_object_unref(b->search);
    g_free(b);
}

GtkWidget *search_bar_new(GtkWidget *view, commands *set)
{
    static const editor_command table[] = {
        {"find", "Find and Replace", "<Control>f|<Control>h", open_bar,
         .icon = "edit-find-symbolic"},
        {"find-next", "Next Match", "F3", find_next, .icon = "go-down-symbolic"},
        {"find-previous", "Previous Match", "<Shift>F3", find_previous, .icon = "go-up-symbolic"},
        {0},
    };
    search_bar *b = g_new0(search_bar, 1);
    b->view = view;
    b->buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    b->search = gtk_source_search_context_new(GTK_SOURCE_BUFFER(b->buffer), NULL);
    gtk_source_search_settings_set_wrap_around(gtk_source_search_context_get_settings(b->search),
                                               TRUE);
    commands_add(set, "Edit", table, b);

    b->widget = styled(fields_new(b, set), "bar");
    gtk_widget_set_visible(b->widget, FALSE);
    g_object_set_data_full(G_OBJECT(b->widget), "search-bar", b, destroy);
    g_signal_connect_swapped(b->search, "notify::occurrences-count", G_CALLBACK(show_count), b);

    GtkEventController *keys =
        g_object_new(GTK_TYPE_EVENT_CONTROLLER_KEY, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), b);
    gtk_widget_add_controller(b->widget, keys);
    return b->widget;
}
