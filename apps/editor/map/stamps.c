/* Selections that are kept under a name, to be pasted into any map. Each is a small world file. */
#include "map/tools.h"

#include "base/dialogs.h"
#include "base/widgets.h"

#include <glib/gstdio.h>

#define EXTENSION ".fell"

enum {
    MAX_NAME_LETTERS = 40,
    LIST_WIDTH = 260,
    MAX_LIST_HEIGHT = 400,
};

typedef struct stamp_job {
    toolbox *toolbox;
    char *name, *path;
    fell_clip *clip;
} stamp_job;

/* Hexes cannot be pasted on squares. */
static char *folder_for(const toolbox *t)
{
    const bool is_hex = canvas_layout(t->session->canvas)->grid == FELL_GRID_HEX;
    return g_build_filename(g_get_user_data_dir(), "fellmap", "stamps", is_hex ? "hex" : "square",
                            NULL);
}

static char *path_of(const toolbox *t, const char *name)
{
    g_autofree char *folder = folder_for(t);
    g_autofree char *escaped = g_uri_escape_string(name, " ", TRUE);
    return g_strconcat(folder, G_DIR_SEPARATOR_S, escaped, EXTENSION, NULL);
}

static stamp_job *job_for(toolbox *t, const char *name)
{
    return g_memdup2(&(stamp_job){t, g_strdup(name), path_of(t, name), NULL}, sizeof(stamp_job));
}

static void free_job(void *data)
{
    stamp_job *s = data;
    fell_clip_destroy(s->clip);
    g_free(s->name);
    g_free(s->path);
    g_free(s);
}

static fell_status write_stamp(const fell_context *ctx, void *data, fell_error *err)
{
    stamp_job *s = data;
    const toolbox *t = s->toolbox;
    g_autoptr(fell_map) map = NULL;
    FELL_TRY(selection_check_size(t->selected.bounds, err));
    FELL_TRY(
        fell_clip_create(ctx, fell_map_view(t->session->draft.map), &t->selected, &s->clip, err));
    FELL_TRY(fell_clip_to_map(ctx, s->clip, &map, err));

    g_autofree char *folder = g_path_get_dirname(s->path);
    g_mkdir_with_parents(folder, 0700);
    return fell_view_save(ctx, fell_map_view(map), s->path,
                          &(fell_save_options){.replacing = FELL_REPLACE_ANY}, err);
}

static void end_writing(void *data, fell_status status, const fell_error *err)
{
    const stamp_job *s = data;
    EditorPage *page = s->toolbox->session->page;
    if (status == FELL_OK)
        page_toast(page, "“%s” is now among the stamps in the toolbar", s->name);
    else
        dialog_error(GTK_WIDGET(page), "The Stamp Was Not Kept", err);
}

static char *typed_name(const form *f)
{
    return g_strstrip(g_strdup(form_text(f, "Name")));
}

static void keep(form *f, void *data)
{
    toolbox *t = data;
    g_autofree char *name = typed_name(f);
    session_read(t->session, "Keeping the Stamp",
                 (job){write_stamp, end_writing, job_for(t, name), free_job});
}

static bool check_name(form *f, void *data)
{
    g_autofree char *name = typed_name(f);
    g_autofree char *path = path_of(data, name);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        form_note(f, "This replaces the stamp of that name.");
    return *name;
}

static void ask_name(void *data)
{
    toolbox *t = data;
    form *f = form_new(GTK_WIDGET(t->session->page), "Keep the Selection as a Stamp",
                       "You can then paste its terrain into any map.", "_Keep");
    gtk_entry_set_max_length(GTK_ENTRY(form_add_text(f, "Name", "")), MAX_NAME_LETTERS);
    form_show(f, (form_handler){keep, check_name, .data = t});
}

static fell_status read_stamp(const fell_context *ctx, void *data, fell_error *err)
{
    stamp_job *s = data;
    g_autoptr(fell_map) map = NULL;
    FELL_TRY(fell_world_open(ctx, s->path, FELL_ACCESS_READ, &map, err));
    const fell_cell_set all = {.bounds = fell_view_bounds(fell_map_view(map), FELL_PLANE_TERRAIN)};
    FELL_TRY(selection_check_size(all.bounds, err));
    return fell_clip_create(ctx, fell_map_view(map), &all, &s->clip, err);
}

static void end_reading(void *data, fell_status status, const fell_error *err)
{
    stamp_job *s = data;
    map_session *session = s->toolbox->session;
    gtk_widget_grab_focus(GTK_WIDGET(session->canvas));
    if (status == FELL_OK)
        clipboard_paste_clip(s->toolbox, g_steal_pointer(&s->clip));
    else
        dialog_error(GTK_WIDGET(session->page), "Cannot Use That Stamp", err);
}

/* Also closes the list. */
static stamp_job *job_of_button(GtkWidget *button, toolbox *t)
{
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(button, GTK_TYPE_POPOVER)));
    return job_for(t, g_object_get_data(G_OBJECT(gtk_widget_get_parent(button)), "stamp"));
}

static void choose(GtkWidget *button, toolbox *t)
{
    session_read(t->session, "Reading the Stamp",
                 (job){read_stamp, end_reading, job_of_button(button, t), free_job});
}

static void delete_stamp(void *data, answer a)
{
    stamp_job *s = data;
    if (a == ANSWER_DESTROY && g_remove(s->path) != 0)
        page_toast(s->toolbox->session->page, "Cannot delete “%s”", s->name);
    free_job(s);
}

static void ask_to_delete(GtkWidget *button, toolbox *t)
{
    stamp_job *s = job_of_button(button, t);
    g_autofree char *body = g_strdup_printf("“%s” cannot be brought back.", s->name);
    dialog_ask(GTK_WIDGET(t->session->page),
               (question){"Delete the Stamp?", body, .destroy = "_Delete"}, delete_stamp, s);
}

static GtkWidget *row_new(toolbox *t, const char *name)
{
    g_autofree char *tip = g_strconcat("Delete ", name, NULL);
    GtkWidget *use =
        g_object_new(GTK_TYPE_BUTTON, "child", line_new(name, "body"), "hexpand", TRUE, NULL);
    GtkWidget *trash = widget_describe(gtk_button_new_from_icon_name("user-trash-symbolic"), tip);
    g_signal_connect(use, "clicked", G_CALLBACK(choose), t);
    g_signal_connect(trash, "clicked", G_CALLBACK(ask_to_delete), t);

    GtkWidget *row = ROW(2, styled(use, "flat"), styled(trash, "flat"));
    g_object_set_data_full(G_OBJECT(row), "stamp", g_strdup(name), g_free);
    return row;
}

static int by_name(const void *a, const void *b)
{
    return g_utf8_collate(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_names(const toolbox *t)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = folder_for(t);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *file; folder && (file = g_dir_read_name(folder));) {
        g_autofree char *name =
            g_str_has_suffix(file, EXTENSION)
                ? g_uri_unescape_segment(file, file + strlen(file) - strlen(EXTENSION), NULL)
                : NULL;
        if (name && g_utf8_validate(name, -1, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_ptr_array_sort(names, by_name);
    return names;
}

/* At each opening, since other tabs and editors share the folder. */
static void fill_popover(GtkMenuButton *button, void *data)
{
    toolbox *t = data;
    g_autoptr(GPtrArray) names = list_names(t);
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    for (guint i = 0; i < names->len; i++)
        gtk_box_append(GTK_BOX(list), row_new(t, names->pdata[i]));
    if (names->len == 0)
        gtk_box_append(GTK_BOX(list),
                       line_new("Select some cells to make one.", "dim-label padded"));

    GtkWidget *scroller = scroller_new(list);
    g_object_set(scroller, "propagate-natural-height", TRUE, "max-content-height", MAX_LIST_HEIGHT,
                 "width-request", LIST_WIDTH, NULL);
    GtkWidget *add = commands_button(t->session->commands, "keep-stamp");
    GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "child", COLUMN(6, scroller, add), NULL);
    g_signal_connect_swapped(add, "clicked", G_CALLBACK(gtk_popover_popdown), popover);
    gtk_menu_button_set_popover(button, popover);
}

GtkWidget *stamps_button_new(toolbox *t)
{
    GtkMenuButton *button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "fell-stamp-symbolic",
                                         "focus-on-click", FALSE, NULL);
    gtk_menu_button_set_create_popup_func(button, fill_popover, t, NULL);
    return widget_describe(GTK_WIDGET(button), "Stamps");
}

void stamps_add(toolbox *t)
{
    static const editor_command table[] = {
        {"keep-stamp", "Keep Selection as Stamp…", "<Control>m", .run = ask_name},
        {0},
    };
    commands_add(t->session->commands, "Clipboard", table, t);
}
