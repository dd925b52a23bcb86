#include "database/database_page.h"

#include "base/dialogs.h"
#include "base/recovery.h"
#include "base/widgets.h"
#include "database/page_state.h"

static void edit_selected(page_state *state)
{
    category_edit(state, terrain_list_selected(state->list), CATEGORY_EDIT);
}

static void edit_selected_sheet(page_state *state)
{
    category_edit(state, terrain_list_selected(state->list), CATEGORY_EDIT_SHEET);
}

static void copy_selected(page_state *state)
{
    category_edit(state, terrain_list_selected(state->list), CATEGORY_NEW);
}

static void add_terrain(page_state *state)
{
    category_edit(state, NULL, CATEGORY_NEW);
}

static void remove_selected(page_state *state)
{
    const char *id = terrain_list_selected(state->list);
    g_autoptr(fell_database) changed = fell_database_copy(page_state_database(state));
    fell_error err;
    if (fell_database_remove(changed, id, &err) != FELL_OK) {
        dialog_error(GTK_WIDGET(state->page), "Cannot Delete the Terrain", &err);
        return;
    }
    page_toast(state->page, "Deleted “%s”. Maps that hold it will show it as unknown.", id);
    page_state_change(state, g_steal_pointer(&changed), NULL);
}

static void edit(void *state)
{
    page_state_unlock(state, edit_selected);
}

static void edit_sheet(void *state)
{
    page_state_unlock(state, edit_selected_sheet);
}

static void copy(void *state)
{
    page_state_unlock(state, copy_selected);
}

static void add(void *state)
{
    page_state_unlock(state, add_terrain);
}

static void take_out(void *state)
{
    page_state_unlock(state, remove_selected);
}

static void tell_problems(void *data)
{
    const page_state *state = data;
    GtkWidget *lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
    for (guint i = 0; i < state->problems->len; i++) {
        GtkWidget *line = paragraph_new(state->problems->pdata[i], "");
        /* The list takes its height from this width. */
        g_object_set(line, "width-chars", 54, "max-width-chars", 54, NULL);
        gtk_box_append(GTK_BOX(lines), line);
    }

    GtkWidget *list = scroller_new(lines);
    g_object_set(list, "propagate-natural-height", TRUE, "max-content-height", 360, NULL);
    AdwMessageDialog *dialog =
        message_new(GTK_WIDGET(state->page), "Problems in the Database", NULL);
    adw_message_dialog_set_extra_child(dialog, list);
    adw_message_dialog_add_response(dialog, "close", "_Close");
    message_present(dialog);
}

static const editor_command terrain_commands[] = {
    {"edit", "Edit…", "<Control>e", .run = edit},
    {"sheet", "Sheet…", "<Control>t", .run = edit_sheet},
    {"delete", "Delete", "Delete", .run = take_out},
    {"new", "New…", "Insert", .run = add},
    {"copy", "Copy…", "<Control>d", .run = copy},
    {"undo", "Undo", "<Control>z", .run = page_state_undo},
    {"redo", "Redo", "<Control>y|<Control><Shift>z", .run = page_state_redo},
    {"problems", "All Problems", .run = tell_problems},
    {0},
};

static void follow_selection(void *data)
{
    page_state *state = data;
    const char *id = terrain_list_selected(state->list);
    commands *set = page_commands(state->page);
    commands_enable(set, "edit", id);
    commands_enable(set, "sheet", id);
    commands_enable(set, "copy", id);
    commands_enable(set, "delete", id && !fell_is_mandatory_id(id));
    gtk_widget_set_visible(gtk_widget_get_parent(state->name), id != NULL);
    if (!id)
        return;

    const fell_database *database = page_state_database(state);
    const char *name = fell_database_get(database, id, "name");
    const char *description = fell_database_get(database, id, "description");
    label_printf(state->name, "%s", *name ? name : id);
    label_printf(state->description, "%s", description);
    gtk_widget_set_visible(state->description, *description != '\0');
    sample_show(state->sample, database, id, NULL);
}

static GtkWidget *bar_new(page_state *state)
{
    const commands *set = page_commands(state->page);
    GtkWidget *menu = commands_menu_button(set, "_Data",
                                           "new-database load load-builtin reload | lock merge "
                                           "merge-builtin | save save-as | delete-database");
    gtk_widget_set_tooltip_text(menu, "Load, lock, merge, save or delete a database");
    state->status = line_new("", "dim-label");
    return styled(ROW(12, menu, commands_buttons(set, "edit sheet delete new copy"), state->status),
                  "bar");
}

static GtkWidget *side_new(page_state *state)
{
    state->name = paragraph_new("", "title-3");
    state->description = paragraph_new("", "");
    GtkWidget *side = scroller_new(
        styled(COLUMN(6, state->name, state->description, sample_widget(state->sample)), "padded"));
    gtk_widget_set_hexpand(side, FALSE);
    return side;
}

static void start(void *state)
{
    page_state_open(state);
}

static void stop(void *data)
{
    terrain_list_destroy(((page_state *)data)->list);
}

static void destroy(void *data)
{
    page_state *state = data;
    sample_destroy(state->sample);
    backup_destroy(state->backup);
    file_watch_destroy(state->watch);
    g_ptr_array_unref(state->history);
    g_free(state->origin);
    g_ptr_array_unref(state->problems);
    g_free(state->merging);
    g_free(state->lost_work);
    g_free(state);
}

static fell_status write_backup(void *state, const char *copy, fell_error *err)
{
    return fell_database_save_working_copy(page_state_database(state), copy, err);
}

static page_state *state_new(const char *path)
{
    static const page_kind kind = {"view-list-symbolic", start, stop, destroy};
    page_state *state = g_new0(page_state, 1);
    state->page = page_new(&kind, state);
    state->origin = g_strdup(path);
    page_set_address(state->page, path);
    state->problems = g_ptr_array_new_with_free_func(g_free);
    state->watch = file_watch_create(state->page, page_state_lose_file, state);
    state->backup =
        backup_create(state->page, state->watch, RECOVERY_DATABASE, write_backup, state);
    state->history = g_ptr_array_new_with_free_func((GDestroyNotify)fell_database_close);
    commands_add(page_commands(state->page), "Database", data_commands, state);
    commands_add(page_commands(state->page), "Terrains", terrain_commands, state);
    state->list = terrain_list_create(follow_selection, edit, state);
    state->sample = sample_create();

    GtkWidget *list = terrain_list_widget(state->list);
    GtkWidget *scrolled =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hexpand", TRUE, NULL);
    GtkWidget *body =
        ROW(0, scrolled, gtk_separator_new(GTK_ORIENTATION_VERTICAL), side_new(state));
    page_set_content(state->page,
                     COLUMN(0, bar_new(state), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), body),
                     list);
    return state;
}

EditorPage *database_page_new(const char *path)
{
    return state_new(path)->page;
}

/* The work may outlive its folder, and then is as if never saved. */
static const char *origin_of(const recovery_origin *o)
{
    if (o->path)
        return fell_path_is_database(o->path) ? o->path : NULL;
    return g_strcmp0(o->name, FELL_DEFAULT_DATABASE) == 0 ? FELL_DEFAULT_DATABASE : NULL;
}

EditorPage *database_page_recover(const char *copy)
{
    recovery_origin o;
    recovery_read(copy, &o);
    page_state *state = state_new(origin_of(&o));
    state->lost_work = g_strdup(copy);
    state->is_recovered = true;
    origin_clear(&o);
    return state->page;
}
