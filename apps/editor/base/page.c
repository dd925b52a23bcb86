#include "base/page.h"

#include "base/preferences.h"
#include "base/widgets.h"

enum {
    INSTANT_MS = 100,
    PROGRESS_MS = 100,
};

struct _EditorPage { /* NOLINT: GObject asks for this name. */
    AdwBin parent;
    const page_kind *kind;
    void *owner;
    commands *commands;
    worker *worker;
    char *path, *name, *address, *settings;
    bool is_unsaved, is_stopped;
    guint progress_timer, dismissal;
    AdwToastOverlay *toasts;
    AdwToast *toast;
    GtkWidget *banners, *holder, *focus, *shield, *title, *bar;
};

G_DEFINE_FINAL_TYPE(EditorPage, editor_page, ADW_TYPE_BIN) /* NOLINT */

void page_stop(EditorPage *page)
{
    if (page->is_stopped)
        return;
    page->is_stopped = true;
    commands_attach(page->commands, NULL);
    worker_stop(page->worker);
    g_clear_handle_id(&page->progress_timer, g_source_remove);
    g_clear_handle_id(&page->dismissal, g_source_remove);
    g_clear_weak_pointer(&page->toast);
    if (page->kind->stop)
        page->kind->stop(page->owner);
    adw_bin_set_child(ADW_BIN(page), NULL);
    page->kind->destroy(page->owner);
}

static void dispose(GObject *object)
{
    page_stop(EDITOR_PAGE(object));
    G_OBJECT_CLASS(editor_page_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    EditorPage *page = EDITOR_PAGE(object);
    commands_destroy(page->commands);
    worker_destroy(page->worker);
    g_free(page->path);
    g_free(page->name);
    g_free(page->address);
    g_free(page->settings);
    G_OBJECT_CLASS(editor_page_parent_class)->finalize(object);
}

static void add_signal(const char *name, GType argument)
{
    g_signal_new(name, EDITOR_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 argument != G_TYPE_NONE, argument);
}

static void editor_page_class_init(EditorPageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    add_signal("changed", G_TYPE_NONE);
    add_signal("dismiss", G_TYPE_NONE);
    add_signal("restore", G_TYPE_STRING);
    add_signal("save-ended", G_TYPE_BOOLEAN);
    add_signal("spawn", EDITOR_TYPE_PAGE);
}

/* It lies over the content, and so takes the clicks. */
static GtkWidget *shield_new(EditorPage *page)
{
    page->title = line_new("", "heading");
    page->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "width-request", 280, NULL);
    GtkWidget *cancel = g_object_new(GTK_TYPE_BUTTON, "label", "Cancel", NULL);
    g_signal_connect_swapped(cancel, "clicked", G_CALLBACK(worker_cancel), page->worker);
    GtkWidget *card = styled(ROW(18, COLUMN(8, page->title, page->bar), cancel), "floating padded");
    g_object_set(card, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
    return g_object_new(ADW_TYPE_BIN, "child", card, "visible", FALSE, "name", "shield", NULL);
}

static void editor_page_init(EditorPage *page)
{
    page->commands = commands_create("page");
    page->worker = worker_create();
    page->banners = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    page->holder = g_object_new(ADW_TYPE_BIN, "vexpand", TRUE, NULL);
    page->shield = shield_new(page);
    GtkOverlay *overlay =
        g_object_new(GTK_TYPE_OVERLAY, "child", COLUMN(0, page->banners, page->holder), NULL);
    gtk_overlay_add_overlay(overlay, page->shield);
    page->toasts = g_object_new(ADW_TYPE_TOAST_OVERLAY, "child", overlay, NULL);
    adw_bin_set_child(ADW_BIN(page), GTK_WIDGET(page->toasts));
    /* A page from the command line comes to the front before its window is shown. */
    g_signal_connect_after(page, "map", G_CALLBACK(page_focus), NULL);
}

EditorPage *page_new(const page_kind *kind, void *owner)
{
    EditorPage *page = g_object_new(EDITOR_TYPE_PAGE, NULL);
    page->kind = kind;
    page->owner = owner;
    page->name = g_strdup("Untitled");
    return page;
}

/* A page that fails to load never gets its content. */
static void list_as_recent(const EditorPage *page)
{
    if (page->path && adw_bin_get_child(ADW_BIN(page->holder)) &&
        g_file_test(page->path, G_FILE_TEST_EXISTS))
        preferences_set_listed("recent", page->path, true);
}

void page_set_content(EditorPage *page, GtkWidget *content, GtkWidget *focus)
{
    adw_bin_set_child(ADW_BIN(page->holder), content);
    page->focus = focus;
    list_as_recent(page);
    page_focus(page);
}

commands *page_commands(EditorPage *page)
{
    return page->commands;
}

void page_set_file(EditorPage *page, const char *path, const char *name)
{
    /* The arguments may be these. */
    char *old_path = page->path;
    char *old_name = page->name;
    page->path = path ? g_canonicalize_filename(path, NULL) : NULL;
    page->name = name ? g_utf8_make_valid(name, -1) : g_filename_display_basename(page->path);
    g_free(old_path);
    g_free(old_name);
    list_as_recent(page);
    g_signal_emit_by_name(page, "changed");
}

void page_set_unsaved(EditorPage *page, bool is_unsaved)
{
    if (page->is_unsaved == is_unsaved)
        return;
    page->is_unsaved = is_unsaved;
    g_signal_emit_by_name(page, "changed");
}

void page_end_save(EditorPage *page, bool is_saved)
{
    if (is_saved)
        page_set_unsaved(page, false);
    g_signal_emit_by_name(page, "save-ended", (gboolean)is_saved);
}

const char *page_path(EditorPage *page)
{
    return page->path;
}

const char *page_name(EditorPage *page)
{
    return page->name;
}

char *page_stem(EditorPage *page)
{
    const char *dot = strrchr(page->name, '.');
    return dot && dot > page->name ? g_strndup(page->name, (size_t)(dot - page->name))
                                   : g_strdup(page->name);
}

bool page_is_unsaved(EditorPage *page)
{
    return page->is_unsaved;
}

void page_set_address(EditorPage *page, const char *address)
{
    g_free(page->address);
    page->address = g_strdup(address);
    g_signal_emit_by_name(page, "changed");
}

const char *page_address(EditorPage *page)
{
    return page->path ? page->path : page->address;
}

void page_set_settings(EditorPage *page, const char *settings)
{
    if (g_strcmp0(settings, page->settings) == 0)
        return;

    g_free(page->settings);
    page->settings = g_strdup(settings);
    g_signal_emit_by_name(page, "changed");
}

const char *page_settings(EditorPage *page)
{
    return page->settings;
}

void page_restore(EditorPage *page, const char *settings)
{
    if (settings)
        g_signal_emit_by_name(page, "restore", settings);
}

static gboolean show_progress(void *data)
{
    EditorPage *page = data;
    if (worker_progress(page->worker) < 0)
        gtk_progress_bar_pulse(GTK_PROGRESS_BAR(page->bar));
    else
        gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(page->bar), worker_progress(page->worker));
    return G_SOURCE_CONTINUE;
}

static void shield(EditorPage *page, bool is_shielded)
{
    g_clear_handle_id(&page->progress_timer, g_source_remove);
    if (is_shielded)
        page->progress_timer = g_timeout_add(PROGRESS_MS, show_progress, page);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(page->bar), 0);
    gtk_widget_set_visible(page->shield, is_shielded);
    gtk_widget_set_can_focus(page->holder, !is_shielded);
    commands_block(page->commands, is_shielded);
    if (is_shielded && gtk_widget_get_mapped(page->shield))
        gtk_widget_child_focus(page->shield, GTK_DIR_TAB_FORWARD);
    else
        page_focus(page);
}

typedef struct page_job {
    EditorPage *page;
    job work;
} page_job;

static fell_status run_job(const fell_context *ctx, void *data, fell_error *err)
{
    const page_job *j = data;
    return j->work.run(ctx, j->work.data, err);
}

static void end_job(void *data, fell_status status, const fell_error *err)
{
    const page_job *j = data;
    if (j->page->progress_timer)
        shield(j->page, false);
    if (j->work.done)
        j->work.done(j->work.data, status, err);
}

static void release_job(void *data)
{
    page_job *j = data;
    if (j->work.release)
        j->work.release(j->work.data);
    g_free(j);
}

void page_run(EditorPage *page, const char *title, job work)
{
    const page_job j = {page, work};
    label_printf(page->title, "%s", title);
    worker_start(page->worker, (job){run_job, end_job, g_memdup2(&j, sizeof j), release_job});
    worker_wait(page->worker, INSTANT_MS);
    if (worker_is_busy(page->worker) && !page->progress_timer)
        shield(page, true);
}

worker *page_worker(EditorPage *page)
{
    return page->worker;
}

void page_toast(EditorPage *page, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    GtkWidget *label = line_new(text, "");
    if (page->toast)
        adw_toast_dismiss(page->toast);
    g_set_weak_pointer(&page->toast, g_object_new(ADW_TYPE_TOAST, "custom-title", label, NULL));

    adw_toast_overlay_add_toast(page->toasts, page->toast);
}

static void remove_banner(GtkWidget *banner)
{
    gtk_box_remove(GTK_BOX(gtk_widget_get_parent(banner)), banner);
}

void page_banner(EditorPage *page, const char *name, const char *text, const char *command_name)
{
    GtkWidget *banner = gtk_widget_get_first_child(page->banners);
    while (banner && !g_str_equal(gtk_widget_get_name(banner), name))
        banner = gtk_widget_get_next_sibling(banner);
    if (banner)
        remove_banner(banner);
    if (!text)
        return;

    GtkWidget *label = paragraph_new(text, "");
    gtk_widget_set_hexpand(label, TRUE);
    banner = styled(ROW(8, label), "banner");
    gtk_widget_set_name(banner, name);
    if (command_name)
        gtk_box_append(GTK_BOX(banner), commands_button(page->commands, command_name));

    GtkWidget *close = styled(gtk_button_new_from_icon_name("window-close-symbolic"), "flat");
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(remove_banner), banner);
    gtk_box_append(GTK_BOX(banner), widget_describe(close, "Dismiss"));
    gtk_box_append(GTK_BOX(page->banners), banner);
}

void page_spawn(EditorPage *page, EditorPage *other)
{
    g_signal_emit_by_name(page, "spawn", other);
}

static gboolean dismiss(void *data)
{
    EDITOR_PAGE(data)->dismissal = 0;
    g_signal_emit_by_name(data, "dismiss");
    return G_SOURCE_REMOVE;
}

void page_dismiss(EditorPage *page)
{
    page_set_unsaved(page, false);
    if (!page->dismissal)
        page->dismissal = g_idle_add(dismiss, page);
}

const char *page_icon(EditorPage *page)
{
    return page->kind->icon;
}

void page_start(EditorPage *page)
{
    if (page->kind->start)
        page->kind->start(page->owner);
}

void page_focus(EditorPage *page)
{
    if (page->focus && gtk_widget_get_mapped(GTK_WIDGET(page)))
        gtk_widget_grab_focus(page->focus);
}
