#include "database/database_page.h"

#include "base/dialogs.h"
#include "base/widgets.h"
#include "database/keeper.h"

static void edit_selected(keeper *k)
{
    category_edit(k, terrain_list_selected(k->list), false);
}

static void copy_selected(keeper *k)
{
    category_edit(k, terrain_list_selected(k->list), true);
}

static void add_terrain(keeper *k)
{
    category_edit(k, NULL, true);
}

static void remove_selected(keeper *k)
{
    const char *id = terrain_list_selected(k->list);
    g_autoptr(fell_database) changed = fell_database_copy(keeper_database(k));
    fell_error err;
    if (fell_database_remove(changed, id, &err) != FELL_OK) {
        dialog_error(GTK_WIDGET(k->page), "Cannot Delete the Terrain", &err);
        return;
    }
    page_toast(k->page, "Deleted “%s”. Maps that hold it will show it as unknown.", id);
    keeper_change(k, g_steal_pointer(&changed), NULL);
}

static void edit(void *k)
{
    keeper_unlock(k, edit_selected);
}

static void copy(void *k)
{
    keeper_unlock(k, copy_selected);
}

static void add(void *k)
{
    keeper_unlock(k, add_terrain);
}

static void take_out(void *k)
{
    keeper_unlock(k, remove_selected);
}

static void tell_problems(void *data)
{
    const keeper *k = data;
    GtkWidget *lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
    for (guint i = 0; i < k->problems->len; i++) {
        GtkWidget *line = paragraph_new(k->problems->pdata[i], "");
        /* The list takes its height from this width. */
        g_object_set(line, "width-chars", 54, "max-width-chars", 54, NULL);
        gtk_box_append(GTK_BOX(lines), line);
    }
    GtkWidget *list = scroller_new(lines);
    g_object_set(list, "propagate-natural-height", TRUE, "max-content-height", 360, NULL);
    AdwMessageDialog *dialog =
        g_object_new(ADW_TYPE_MESSAGE_DIALOG, "heading", "Problems in the Database", "extra-child",
                     list, "transient-for", gtk_widget_get_root(GTK_WIDGET(k->page)), NULL);
    adw_message_dialog_add_response(dialog, "close", "_Close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static const command terrain_commands[] = {
    {"edit", "Edit…", "<Control>e", .run = edit},
    {"delete", "Delete", "Delete", .run = take_out},
    {"new", "New…", "Insert", .run = add},
    {"copy", "Copy…", "<Control>d", .run = copy},
    {"undo", "Undo", "<Control>z", .run = keeper_undo},
    {"redo", "Redo", "<Control>y|<Control><Shift>z", .run = keeper_redo},
    {"problems", "All Problems", .run = tell_problems},
    {0},
};

static void follow_selection(void *data)
{
    keeper *k = data;
    const char *id = terrain_list_selected(k->list);
    commands *set = page_commands(k->page);
    commands_enable(set, "edit", id);
    commands_enable(set, "copy", id);
    commands_enable(set, "delete", id && !fell_is_mandatory_id(id));
    gtk_widget_set_visible(gtk_widget_get_parent(k->name), id != NULL);
    if (!id)
        return;
    const fell_database *database = keeper_database(k);
    const char *name = fell_database_get(database, id, "name");
    const char *description = fell_database_get(database, id, "description");
    label_printf(k->name, "%s", *name ? name : id);
    label_printf(k->description, "%s", description);
    gtk_widget_set_visible(k->description, *description != '\0');
    sample_show(k->sample, database, id, NULL);
}

static GtkWidget *bar_new(keeper *k)
{
    const commands *set = page_commands(k->page);
    GtkWidget *menu = commands_menu_button(set, "_Data",
                                           "new-database load load-builtin reload | lock merge "
                                           "merge-builtin | save save-as | delete-database");
    gtk_widget_set_tooltip_text(menu, "Load, lock, merge, save or delete a database");
    k->status = line_new("", "dim-label");
    return styled(ROW(12, menu, commands_buttons(set, "edit delete new copy"), k->status), "bar");
}

static GtkWidget *side_new(keeper *k)
{
    k->name = paragraph_new("", "title-3");
    k->description = paragraph_new("", "");
    GtkWidget *side = scroller_new(
        styled(COLUMN(6, k->name, k->description, sample_widget(k->sample)), "padded"));
    gtk_widget_set_hexpand(side, FALSE);
    return side;
}

static void start(void *k)
{
    keeper_open(k);
}

static void stop(void *data)
{
    terrain_list_destroy(((keeper *)data)->list);
}

static void destroy(void *data)
{
    keeper *k = data;
    sample_destroy(k->sample);
    file_watch_destroy(k->watch);
    g_ptr_array_unref(k->history);
    g_free(k->origin);
    g_ptr_array_unref(k->problems);
    g_free(k->merging);
    g_free(k);
}

EditorPage *database_page_new(const char *path)
{
    static const page_kind kind = {"view-list-symbolic", start, stop, destroy};
    keeper *k = g_new0(keeper, 1);
    k->page = page_new(&kind, k);
    k->origin = g_strdup(path);
    k->problems = g_ptr_array_new_with_free_func(g_free);
    k->watch = file_watch_create(k->page, keeper_lose_file, k);
    k->history = g_ptr_array_new_with_free_func((GDestroyNotify)fell_database_close);
    commands_add(page_commands(k->page), "Database", data_commands, k);
    commands_add(page_commands(k->page), "Terrains", terrain_commands, k);
    k->list = terrain_list_create(follow_selection, edit, k);
    k->sample = sample_create();
    GtkWidget *list = terrain_list_widget(k->list);
    GtkWidget *scrolled =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hexpand", TRUE, NULL);
    GtkWidget *body = ROW(0, scrolled, gtk_separator_new(GTK_ORIENTATION_VERTICAL), side_new(k));
    page_set_content(
        k->page, COLUMN(0, bar_new(k), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), body), list);
    return k->page;
}
