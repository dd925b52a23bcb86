#include "shell/scenarios.h"

#include "base/dialogs.h"
#include "base/widgets.h"

typedef struct scenario_chooser {
    AdwMessageDialog *dialog;
    GtkWidget *search, *list;
    GStrv paths;
    void (*chosen)(void *data, const char *path);
    void *data;
} scenario_chooser;

static void choose_row(scenario_chooser *c, GtkListBoxRow *row)
{
    g_autofree char *path = g_strdup(c->paths[gtk_list_box_row_get_index(row)]);
    const scenario_chooser ended = *c;
    gtk_window_close(GTK_WINDOW(c->dialog));
    ended.chosen(ended.data, path);
}

static gboolean matches_search(GtkListBoxRow *row, void *data)
{
    const scenario_chooser *c = data;
    return g_str_match_string(gtk_editable_get_text(GTK_EDITABLE(c->search)),
                              gtk_label_get_text(GTK_LABEL(gtk_list_box_row_get_child(row))), TRUE);
}

static void choose_first(scenario_chooser *c)
{
    GtkListBoxRow *row;
    for (int i = 0; (row = gtk_list_box_get_row_at_index(GTK_LIST_BOX(c->list), i)); i++) {
        if (matches_search(row, c)) {
            choose_row(c, row);
            return;
        }
    }
}

static void destroy(void *data)
{
    g_strfreev(((scenario_chooser *)data)->paths);
    g_free(data);
}

static GtkWidget *content_new(scenario_chooser *c, const char *folder)
{
    c->search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", "Find a scenario", NULL);
    c->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    for (char **path = c->paths; *path; path++) {
        const char *inside = *path + strlen(folder);
        gtk_list_box_append(GTK_LIST_BOX(c->list),
                            line_new(inside + (*inside == G_DIR_SEPARATOR), "bar"));
    }

    gtk_list_box_set_filter_func(GTK_LIST_BOX(c->list), matches_search, c, NULL);
    g_signal_connect_swapped(c->list, "row-activated", G_CALLBACK(choose_row), c);
    g_signal_connect_swapped(c->search, "activate", G_CALLBACK(choose_first), c);
    g_signal_connect_swapped(c->search, "stop-search", G_CALLBACK(gtk_window_close), c->dialog);
    g_signal_connect_object(c->search, "search-changed", G_CALLBACK(gtk_list_box_invalidate_filter),
                            c->list, G_CONNECT_SWAPPED);

    GtkWidget *scroller = scroller_new(c->list);
    gtk_widget_set_size_request(scroller, 400, 320);
    return COLUMN(8, c->search, scroller);
}

void scenarios_choose(GtkWidget *parent, const char *folder,
                      void (*chosen)(void *data, const char *path), void *data)
{
    g_auto(GStrv) paths = fell_scenarios_in(folder);
    if (!*paths) {
        g_autofree char *body = g_strdup_printf("“%s” holds none that can be read.", folder);
        dialog_tell(parent, "No Scenario Was Found", body);
        return;
    }

    scenario_chooser *c = g_new(scenario_chooser, 1);
    *c = (scenario_chooser){.dialog = message_new(parent, "Open a Scenario", NULL),
                            .paths = g_steal_pointer(&paths),
                            .chosen = chosen,
                            .data = data};
    g_object_set_data_full(G_OBJECT(c->dialog), "chooser", c, destroy);
    adw_message_dialog_set_extra_child(c->dialog, content_new(c, folder));
    adw_message_dialog_add_response(c->dialog, "close", "_Cancel");
    message_present(c->dialog);
    gtk_widget_grab_focus(c->search);
}
