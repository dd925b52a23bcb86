#include "shell/window.h"

#include "base/dialogs.h"
#include "base/preferences.h"
#include "base/recovery.h"
#include "base/widgets.h"
#include "database/database_page.h"
#include "import/import_page.h"
#include "map_page/map_page.h"
#include "recipe/recipe_page.h"
#include "shell/reopening.h"
#include "shell/scenarios.h"
#include "shell/start.h"

#include <fellmap/internal/database.h>

struct editor_window {
    GtkWidget *widget, *stack, *start, *page_buttons[2];
    AdwWindowTitle *title;
    AdwTabView *tabs;
    commands *commands;
    EditorPage *front;
    AdwTabPage *closing; /* The user is being asked about it, or it is being saved. */
    bool is_quitting;
    /* The pages as they were when the user chose to quit, which closes them one by one. */
    GPtrArray *final_pages;
    const EditorPage *final_front;
    GArray *last_tabs;
    bool had_quit; /* That run did not crash. */
    bool has_had_tabs;
};

static EditorPage *page_at(const editor_window *w, int index)
{
    return EDITOR_PAGE(adw_tab_page_get_child(adw_tab_view_get_nth_page(w->tabs, index)));
}

static AdwTabPage *tab_of(const editor_window *w, EditorPage *page)
{
    return adw_tab_view_get_page(w->tabs, GTK_WIDGET(page));
}

static GPtrArray *list_pages(const editor_window *w)
{
    GPtrArray *pages = g_ptr_array_new_with_free_func(g_object_unref);
    for (int i = 0; i < adw_tab_view_get_n_pages(w->tabs); i++)
        g_ptr_array_add(pages, g_object_ref(page_at(w, i)));
    return pages;
}

/* A window that has never had a tab leaves the last run's list alone. */
static void remember_tabs(editor_window *w)
{
    g_autoptr(GPtrArray) pages = list_pages(w);
    w->has_had_tabs |= pages->len > 0;
    if (w->has_had_tabs && !w->final_pages)
        tabs_save(pages, w->front, false);
}

static void cancel_quitting(editor_window *w)
{
    w->is_quitting = false;
    g_clear_pointer(&w->final_pages, g_ptr_array_unref);
    remember_tabs(w);
}

static void show_titles(editor_window *w)
{
    for (int i = 0; i < adw_tab_view_get_n_pages(w->tabs); i++) {
        EditorPage *page = page_at(w, i);
        g_autofree char *title =
            g_strconcat(page_is_unsaved(page) ? "• " : "", page_name(page), NULL);
        adw_tab_page_set_title(tab_of(w, page), title);
    }
    const char *title = w->front ? adw_tab_page_get_title(tab_of(w, w->front)) : "fellmap";
    g_autofree char *shown =
        w->front && page_path(w->front) ? folder_title(page_path(w->front)) : g_strdup("");
    gtk_window_set_title(GTK_WINDOW(w->widget), title);
    g_object_set(w->title, "title", title, "subtitle", shown, NULL);
}

static void follow_pages(editor_window *w)
{
    show_titles(w);
    remember_tabs(w);
}

static void bring_to_front(editor_window *w, EditorPage *page)
{
    if (w->front)
        commands_attach(page_commands(w->front), NULL);
    w->front = page;
    gtk_stack_set_visible_child(GTK_STACK(w->stack), page ? GTK_WIDGET(w->tabs) : w->start);
    for (size_t i = 0; i < G_N_ELEMENTS(w->page_buttons); i++)
        gtk_widget_set_visible(w->page_buttons[i], page != NULL);
    commands_enable(w->commands, "close", page != NULL);
    if (page) {
        commands_attach(page_commands(page), w->widget);
        page_focus(page);
    }
    follow_pages(w);
}

static void follow_selection(editor_window *w)
{
    AdwTabPage *tab = adw_tab_view_get_selected_page(w->tabs);
    bring_to_front(w, tab ? EDITOR_PAGE(adw_tab_page_get_child(tab)) : NULL);
}

static void close_page(editor_window *w, EditorPage *page)
{
    adw_tab_view_close_page(w->tabs, tab_of(w, page));
}

static gboolean go_on_quitting(void *widget)
{
    gtk_window_close(widget);
    return G_SOURCE_REMOVE;
}

static void end_closing(editor_window *w, bool closes)
{
    AdwTabPage *tab = g_steal_pointer(&w->closing);
    g_autoptr(EditorPage) page = g_object_ref(EDITOR_PAGE(adw_tab_page_get_child(tab)));
    adw_tab_view_close_page_finish(w->tabs, tab, closes);
    if (closes) {
        follow_selection(w);
        page_stop(page);
    }
    if (closes && w->is_quitting)
        g_idle_add_full(G_PRIORITY_DEFAULT, go_on_quitting, g_object_ref(w->widget),
                        g_object_unref);
    w->is_quitting = false;
}

/* The page is still at work, so it closes itself afterward. */
static void follow_save(EditorPage *page, gboolean is_saved, editor_window *w)
{
    if (w->closing != tab_of(w, page))
        return;
    const bool is_quitting = w->is_quitting;
    end_closing(w, false);
    w->is_quitting = is_quitting && is_saved;
    if (is_saved)
        page_dismiss(page);
    else
        cancel_quitting(w);
}

static void settle_unsaved(void *data, answer a)
{
    editor_window *w = data;
    if (a == ANSWER_CANCEL)
        cancel_quitting(w);

    if (a == ANSWER_ACCEPT)
        commands_run(page_commands(EDITOR_PAGE(adw_tab_page_get_child(w->closing))), "save");
    else
        end_closing(w, a == ANSWER_DESTROY);
}

static gboolean ask_to_close(AdwTabView *tabs, AdwTabPage *tab, editor_window *w)
{
    EditorPage *page = EDITOR_PAGE(adw_tab_page_get_child(tab));
    const bool is_at_work = page_is_unsaved(page) && worker_is_busy(page_worker(page));
    if (w->closing || is_at_work) {
        page_toast(page, "Wait for the work to end, or cancel it");
        cancel_quitting(w);
        adw_tab_view_close_page_finish(tabs, tab, FALSE);
        return GDK_EVENT_STOP;
    }

    w->closing = tab;
    if (!page_is_unsaved(page)) {
        end_closing(w, true);
        return GDK_EVENT_STOP;
    }

    adw_tab_view_set_selected_page(tabs, tab);
    g_autofree char *body =
        g_strdup_printf("“%s” has changes that are lost unless you save them.", page_name(page));
    dialog_ask(w->widget, (question){"Save Changes?", body, "_Save", "_Discard"}, settle_unsaved,
               w);
    return GDK_EVENT_STOP;
}

void window_add(editor_window *w, EditorPage *page)
{
    g_signal_connect_swapped(page, "changed", G_CALLBACK(follow_pages), w);
    g_signal_connect_swapped(page, "spawn", G_CALLBACK(window_add), w);
    g_signal_connect_swapped(page, "dismiss", G_CALLBACK(close_page), w);
    g_signal_connect(page, "save-ended", G_CALLBACK(follow_save), w);
    AdwTabPage *tab = adw_tab_view_append(w->tabs, GTK_WIDGET(page));
    g_autoptr(GIcon) icon = g_themed_icon_new(page_icon(page));
    adw_tab_page_set_icon(tab, icon);
    window_select(w, page);
    page_start(page);
}

void window_select(editor_window *w, EditorPage *page)
{
    adw_tab_view_set_selected_page(w->tabs, tab_of(w, page));
    follow_selection(w);
}

EditorPage *window_find(const editor_window *w, const char *path)
{
    for (int i = 0; i < adw_tab_view_get_n_pages(w->tabs); i++) {
        EditorPage *page = page_at(w, i);
        if (page_path(page) && fell_path_is_same_file(page_path(page), path))
            return page;
    }
    return NULL;
}

static EditorPage *page_for(const char *path)
{
    if (fell_path_is_database(path))
        return database_page_new(path);
    if (recipe_page_opens(path))
        return recipe_page_new(path);
    return import_opens(path) ? import_page_new(path) : map_page_open(path);
}

EditorPage *window_open(editor_window *w, const char *path)
{
    EditorPage *page = window_find(w, path);
    if (page) {
        window_select(w, page);
        return page;
    }

    page = page_for(path);
    window_add(w, page);
    return page;
}

GArray *window_last_tabs(const editor_window *w)
{
    return w->last_tabs;
}

void window_resume(editor_window *w)
{
    /* Unsaved work is offered on the start page, which the tabs would hide. */
    g_auto(GStrv) lost = recovery_list();
    if (!w->had_quit || *lost)
        return;

    reopen_tabs(w, w->last_tabs, false);
    g_array_set_size(w->last_tabs, 0);
}

void window_open_or_ask(void *data, const char *path)
{
    editor_window *w = data;
    if (path && fell_path_is_scenario_folder(path))
        scenarios_choose(w->widget, path, window_open_or_ask, w);
    else if (path)
        window_open(w, path);
}

static void open_installed(void *data)
{
    editor_window *w = data;
    g_autofree char *folder = fell_clonk_installation(preferred_assets.game_data);
    if (folder)
        scenarios_choose(w->widget, folder, window_open_or_ask, w);
}

/* A filter for the formats that can be read and have these capabilities. Free it with g_free. */
static char *format_filter(const char *start, unsigned capabilities)
{
    GString *filter = g_string_new(start);
    const fell_format *format;
    for (size_t i = 0; (format = fell_format_at(i)) != NULL; i++) {
        const char *suffix;
        for (size_t j = 0; (suffix = fell_format_suffix(format, j)) != NULL; j++)
            if (fell_format_has(format, FELL_CAN_READ | capabilities) &&
                fell_format_of_path(suffix) == format)
                g_string_append_printf(filter, "%s*%s",
                                       filter->str[filter->len - 1] == '|' ? "" : " ", suffix);
    }
    return g_string_free(filter, FALSE);
}

static void open_file(void *data)
{
    g_autofree char *all =
        format_filter("All That fellmap Opens|*.recipe *.ini Map.c *.ocs *.c4s *.ocf *.c4f", 0);
    g_autofree char *maps = format_filter("Maps|", FELL_HOLDS_TERRAIN);
    g_autofree char *worlds = format_filter("Worlds|", FELL_HOLDS_HISTORY);
    g_autofree char *heightmaps = format_filter("Heightmaps|", FELL_READS_HEIGHTMAP);
    const char *recipes = "Recipes and Clonk Scenarios|*.recipe Landscape.txt Map.c Scenario.txt "
                          "*.ocs *.c4s *.ocf *.c4f";
    const char *const filters[] = {
        all, maps, worlds, heightmaps, recipes, "Terrain Databases|*.ini", "All Files|*", NULL};

    editor_window *w = data;
    dialog_choose_file(w->widget,
                       (file_dialog_options){"Open", GTK_FILE_CHOOSER_ACTION_OPEN,
                                             w->front ? page_path(w->front) : NULL,
                                             .filters = filters},
                       window_open_or_ask, w);
}

static void open_heightmap(void *data)
{
    editor_window *w = data;
    g_autofree char *heightmaps =
        format_filter("Heightmaps and Elevation Data|", FELL_READS_HEIGHTMAP);
    const char *const filters[] = {heightmaps, "All Files|*", NULL};
    dialog_choose_file(w->widget,
                       (file_dialog_options){"Import Elevation Data or a Heightmap",
                                             GTK_FILE_CHOOSER_ACTION_OPEN, .filters = filters},
                       window_open_or_ask, w);
}

static void open_folder(void *data)
{
    editor_window *w = data;
    dialog_choose_file(w->widget,
                       (file_dialog_options){"Open a Clonk Scenario or a Terrain Database",
                                             .action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER},
                       window_open_or_ask, w);
}

static void add_page(void *w, EditorPage *page)
{
    window_add(w, page);
}

static void new_map(void *data)
{
    editor_window *w = data;
    map_page_ask_new(w->widget, add_page, w);
}

static void new_recipe(void *w)
{
    window_add(w, recipe_page_new(NULL));
}

static void new_database(void *w)
{
    window_add(w, database_page_new(NULL));
}

static void go_home(void *data)
{
    editor_window *w = data;
    if (w->front)
        bring_to_front(w, NULL);
    else
        follow_selection(w);
}

static void close_front(void *data)
{
    editor_window *w = data;
    close_page(w, w->front);
}

static void quit(void *data)
{
    gtk_window_close(GTK_WINDOW(((editor_window *)data)->widget));
}

static void set_colors(void *data)
{
    const char *choice = commands_choice(((editor_window *)data)->commands, "colors");
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       g_str_equal(choice, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                       : g_str_equal(choice, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                      : ADW_COLOR_SCHEME_DEFAULT);
}

static void choose_colors(void *data)
{
    set_colors(data);
    preferences_set_text("colors", commands_choice(((editor_window *)data)->commands, "colors"));
}

static void show_shortcuts(void *data)
{
    editor_window *w = data;
    g_autoptr(GString) xml =
        g_string_new("<interface><object class='GtkShortcutsWindow' id='window'>"
                     "<child><object class='GtkShortcutsSection'>"
                     "<property name='max-height'>14</property>");
    if (w->front)
        commands_describe(page_commands(w->front), xml);
    commands_describe(w->commands, xml);
    g_string_append(xml, "</object></child></object></interface>");
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(xml->str, -1);
    GObject *shortcuts = gtk_builder_get_object(builder, "window");
    g_object_set(shortcuts, "transient-for", w->widget, "modal", TRUE, NULL);
    gtk_window_present(GTK_WINDOW(shortcuts));
}

static void show_about(void *data)
{
    adw_show_about_window(GTK_WINDOW(((editor_window *)data)->widget), "application-name",
                          "fellmap", "application-icon", "org.fellmap.Editor", "version",
                          FELL_VERSION, "comments",
                          "Makes, checks and draws the terrain of tile games", "license-type",
                          GTK_LICENSE_MIT_X11, NULL);
}

static const editor_command window_commands[] = {
    {"new-map", "New Map…", "<Control>n", .run = new_map},
    {"new-recipe", "New Recipe", "<Control><Shift>n", .run = new_recipe},
    {"new-database", "New Terrain Database", .run = new_database},
    {"open", "Open…", "<Control>o", .run = open_file},
    {"open-folder", "Open Folder…", "<Control><Shift>o", .run = open_folder},
    {"open-heightmap", "Import Elevation Data…", .run = open_heightmap},
    {"open-installed", "Open an OpenClonk Scenario…", .run = open_installed},
    {"home", "Start Page", "<Alt>Home", go_home, .icon = "go-home-symbolic"},
    {"close", "Close Tab", "<Control>w", .run = close_front},
    {"colors::system", "System Colors", .run = choose_colors},
    {"colors::light", "Light", .run = choose_colors},
    {"colors::dark", "Dark", .run = choose_colors},
    {"shortcuts", "Keyboard Shortcuts", "<Control>question|F1", .run = show_shortcuts},
    {"about", "About fellmap", .run = show_about},
    {"quit", "Quit", "<Control>q", .run = quit},
    {0},
};

static GtkWidget *page_button(const char *action, const char *icon, const char *tip)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "action-name", action, "focus-on-click", FALSE, NULL);
    if (icon)
        gtk_button_set_icon_name(GTK_BUTTON(button), icon);
    return widget_describe(button, tip);
}

static GtkWidget *header_new(editor_window *w)
{
    w->title = ADW_WINDOW_TITLE(adw_window_title_new("", ""));
    AdwHeaderBar *bar = g_object_new(ADW_TYPE_HEADER_BAR, "title-widget", w->title, NULL);
    adw_header_bar_pack_start(bar, commands_button(w->commands, "home"));
    adw_header_bar_pack_start(
        bar, commands_menu_button(w->commands, "_New", "new-map new-recipe new-database"));
    adw_header_bar_pack_start(bar, styled(commands_button(w->commands, "open"), "flat"));
    w->page_buttons[0] = ROW(6, page_button("page.undo", "edit-undo-symbolic", "Undo (Ctrl+Z)"),
                             page_button("page.redo", "edit-redo-symbolic", "Redo (Ctrl+Y)"));
    adw_header_bar_pack_start(bar, w->page_buttons[0]);

    g_autoptr(GMenuModel) menu =
        commands_menu(w->commands, "open-folder open-heightmap open-installed close | "
                                   "colors::system colors::light colors::dark "
                                   "| shortcuts about quit");
    GtkWidget *more = g_object_new(GTK_TYPE_MENU_BUTTON, "menu-model", menu, "icon-name",
                                   "open-menu-symbolic", "primary", TRUE, NULL);
    adw_header_bar_pack_end(bar, widget_describe(more, "Main Menu"));

    /* The theme's icons for these two differ in only a few pixels. */
    GtkWidget *save_as = page_button("page.save-as", NULL, "Save As (Shift+Ctrl+S)");
    gtk_button_set_label(GTK_BUTTON(styled(save_as, "flat")), "Save As…");
    w->page_buttons[1] =
        ROW(6, page_button("page.save", "document-save-symbolic", "Save (Ctrl+S)"), save_as);
    adw_header_bar_pack_end(bar, w->page_buttons[1]);
    return GTK_WIDGET(bar);
}

/* Unsaved pages close first, so that canceling leaves the others open. */
static gboolean request_close(editor_window *w)
{
    const int count = adw_tab_view_get_n_pages(w->tabs);
    if (!w->final_pages) {
        w->final_pages = list_pages(w);
        w->final_front = w->front;
    }

    if (count == 0) {
        if (w->has_had_tabs)
            tabs_save(w->final_pages, w->final_front, true);
        g_clear_pointer(&w->final_pages, g_ptr_array_unref);
        g_signal_handlers_disconnect_by_data(w->tabs, w);
        g_signal_handlers_disconnect_by_data(w->widget, w);
        commands_attach(w->commands, NULL);
        return GDK_EVENT_PROPAGATE;
    }
    int next = 0;
    while (next < count - 1 && !page_is_unsaved(page_at(w, next)))
        next++;
    w->is_quitting = true;
    close_page(w, page_at(w, next));
    return GDK_EVENT_STOP;
}

static void destroy(void *data)
{
    editor_window *w = data;
    commands_destroy(w->commands);
    g_array_unref(w->last_tabs);
    g_free(w);
}

static gboolean drop_files(GtkDropTarget *target G_GNUC_UNUSED, const GValue *value,
                           double x G_GNUC_UNUSED, double y G_GNUC_UNUSED, editor_window *w)
{
    for (GSList *file = g_value_get_boxed(value); file; file = file->next)
        window_open_or_ask(w, g_file_peek_path(file->data));
    return TRUE;
}

/* A click on the tab that is already selected must also leave the start page. */
static GtkWidget *tab_bar_new(editor_window *w)
{
    GtkWidget *bar = g_object_new(ADW_TYPE_TAB_BAR, "view", w->tabs, "expand-tabs", FALSE,
                                  "autohide", TRUE, NULL);
    GtkEventController *click =
        g_object_new(GTK_TYPE_GESTURE_CLICK, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(follow_selection), w);
    gtk_widget_add_controller(bar, click);
    return bar;
}

editor_window *window_new(GtkApplication *app)
{
    editor_window *w = g_new0(editor_window, 1);
    w->widget = adw_application_window_new(app);
    g_object_set_data_full(G_OBJECT(w->widget), "window", w, destroy);
    w->last_tabs = tabs_load(&w->had_quit);
    w->commands = commands_create("shell");
    commands_add(w->commands, "General", window_commands, w);
    g_autofree char *clonk = fell_clonk_installation(preferred_assets.game_data);
    if (!clonk)
        commands_hide(w->commands, "open-installed");
    commands_attach(w->commands, w->widget);

    g_autofree char *colors = preferences_text("colors");
    commands_choose(w->commands, "colors", colors ? colors : "system");
    set_colors(w);

    w->tabs = adw_tab_view_new();
    adw_tab_view_remove_shortcuts(w->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME |
                                               ADW_TAB_VIEW_SHORTCUT_CONTROL_END |
                                               ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_HOME |
                                               ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_END);
    w->start = start_page_new(w, w->commands);
    w->stack = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, NULL);
    gtk_stack_add_child(GTK_STACK(w->stack), w->start);
    gtk_stack_add_child(GTK_STACK(w->stack), GTK_WIDGET(w->tabs));
    g_object_set(w->widget, "content", COLUMN(0, header_new(w), tab_bar_new(w), w->stack),
                 "default-width", 1280, "default-height", 720, NULL);
    g_signal_connect_swapped(w->tabs, "notify::selected-page", G_CALLBACK(follow_selection), w);
    g_signal_connect(w->tabs, "close-page", G_CALLBACK(ask_to_close), w);
    g_signal_connect_swapped(w->widget, "close-request", G_CALLBACK(request_close), w);
    GtkDropTarget *drop = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect(drop, "drop", G_CALLBACK(drop_files), w);
    gtk_widget_add_controller(w->widget, GTK_EVENT_CONTROLLER(drop));
    follow_selection(w);
    return w;
}
