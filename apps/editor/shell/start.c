#include "shell/start.h"

#include "base/dialogs.h"
#include "base/preferences.h"
#include "base/recovery.h"
#include "base/widgets.h"
#include "recipe/recipe_page.h"
#include "shell/reopening.h"

#include <fellmap/internal/recipes.h>

enum {
    MAX_RECENT = 6,
    SAMPLE_WIDTH = 100,
    SAMPLE_HEIGHT = 84,
};

/* The built-in recipes that stand alone. */
static const struct sample_recipe {
    const char *name, *title;
} samples[] = {
    {"island", "Island"},       {"archipelago", "Archipelago"},
    {"continent", "Continent"}, {"cave", "Cave"},
    {"duel", "Duel"},           {"four", "Four Players"},
    {"skirmish", "Skirmish"},   {"journey", "Journey"},
    {"caverns", "Caverns"},
};

typedef struct start_page {
    editor_window *window;
    GtkWidget *widget, *lists;
    GtkPicture *pictures[G_N_ELEMENTS(samples)];
    worker *painter;
    size_t painted;
    GdkTexture *picture; /* The painter's result. */
    char *discarding;    /* The working copy that the user is being asked about. */
} start_page;

static fell_status paint_sample(const fell_context *ctx, void *data, fell_error *err)
{
    start_page *s = data;
    const fell_generator_desc desc = {.path = samples[s->painted].name,
                                      .assets_desc.game_data = "none"};
    g_autoptr(fell_generator) generator = NULL;
    FELL_TRY(fell_generator_open(ctx, &desc, &generator, err));
    const bool has_heights = fell_generator_describe(generator).recipe.has_heights;
    if (has_heights)
        FELL_TRY(fell_generator_resize(ctx, generator, 2 * SAMPLE_WIDTH, 2 * SAMPLE_HEIGHT, err));

    g_autoptr(fell_document) document = NULL;
    FELL_TRY(fell_generator_run(ctx, generator, &(fell_run_options){.seed = 8}, &document, err));
    const fell_render_options options = {.cell = has_heights ? 1 : 8,
                                         .terrain = fell_document_terrain(document),
                                         .relief.tint = FELL_TINT_TERRAIN};
    s->picture = texture_render(fell_map_view(fell_document_map(document)), &options);
    return FELL_OK;
}

static void paint_next(start_page *s);

static void show_sample(void *data, fell_status status G_GNUC_UNUSED,
                        const fell_error *err G_GNUC_UNUSED)
{
    start_page *s = data;
    gtk_picture_set_paintable(s->pictures[s->painted++], GDK_PAINTABLE(s->picture));
    g_clear_object(&s->picture);
    paint_next(s);
}

static void paint_next(start_page *s)
{
    if (s->painted < G_N_ELEMENTS(samples) && !worker_is_busy(s->painter) &&
        gtk_widget_get_mapped(s->widget))
        worker_start(s->painter, (job){paint_sample, show_sample, .data = s});
}

static const char *path_of(void *widget)
{
    return g_object_get_data(widget, "path");
}

static void open_sample(GtkWidget *button, start_page *s)
{
    window_add(s->window, recipe_page_new(path_of(button)));
}

static void open_recent(GtkWidget *row, start_page *s)
{
    g_autofree char *path = g_strdup(path_of(row));
    window_open(s->window, path);
}

static void recover(GtkWidget *button, start_page *s)
{
    g_autofree char *copy = g_strdup(path_of(button));
    reopen_copy(s->window, copy);
}

static void reopen(const start_page *s, bool recovers)
{
    GArray *tabs = window_last_tabs(s->window);
    reopen_tabs(s->window, tabs, recovers);
    g_array_set_size(tabs, 0);
}

static void reopen_last_tabs(const start_page *s)
{
    reopen(s, false);
}

static void recover_all(const start_page *s)
{
    reopen(s, true);
}

static void refresh(start_page *s);

static void discard(void *data, answer a)
{
    start_page *s = data;
    if (a == ANSWER_DESTROY)
        recovery_discard(s->discarding);
    g_clear_pointer(&s->discarding, g_free);
    refresh(s);
}

static void ask_to_discard(GtkWidget *button, start_page *s)
{
    s->discarding = g_strdup(path_of(button));
    dialog_ask(s->widget,
               (question){"Discard the Unsaved Work?", "It cannot be recovered afterward.",
                          .destroy = "_Discard"},
               discard, s);
}

static GtkWidget *with_path(start_page *s, GtkWidget *widget, const char *path,
                            void (*run)(GtkWidget *, start_page *))
{
    g_object_set_data_full(G_OBJECT(widget), "path", g_strdup(path), g_free);
    g_signal_connect(widget, GTK_IS_BUTTON(widget) ? "clicked" : "activated", G_CALLBACK(run), s);
    return widget;
}

static AdwPreferencesGroup *add_group(start_page *s, const char *heading)
{
    AdwPreferencesGroup *group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", heading, NULL);
    gtk_box_append(GTK_BOX(s->lists), GTK_WIDGET(group));
    return group;
}

static AdwActionRow *add_row(AdwPreferencesGroup *group, const char *name, const char *path)
{
    g_autofree char *shown = g_filename_display_basename(name);
    g_autofree char *place = path ? folder_title(path) : g_strdup("Never saved");
    /* Its lines are not limited, since GTK warns of a text as short as "~" that may get an
     * ellipsis. */
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
    g_object_set(row, "title", shown, "subtitle", place, NULL);
    adw_preferences_group_add(group, GTK_WIDGET(row));
    return row;
}

static GtkWidget *row_button(const char *label)
{
    return g_object_new(GTK_TYPE_BUTTON, "label", label, "valign", GTK_ALIGN_CENTER, NULL);
}

static GtkWidget *time_label_new(int64_t seconds)
{
    g_autoptr(GDateTime) then = g_date_time_new_from_unix_local(seconds);
    g_autofree char *text = then ? g_date_time_format(then, "Changed %F at %R") : NULL;
    return styled(gtk_label_new(text), "dim-label numeric");
}

static void list_unsaved_work(start_page *s)
{
    g_auto(GStrv) copies = recovery_list();
    if (!*copies)
        return;

    AdwPreferencesGroup *group = add_group(s, "Unsaved Work");
    GtkWidget *all = styled(row_button("Recover All"), "suggested-action");
    gtk_widget_set_tooltip_text(all, "Along With the Other Tabs That Were Open");
    g_signal_connect_swapped(all, "clicked", G_CALLBACK(recover_all), s);
    adw_preferences_group_set_header_suffix(group, all);

    for (char **copy = copies; *copy; copy++) {
        recovery_origin o;
        if (recovery_read(*copy, &o)) {
            AdwActionRow *row = add_row(group, o.name, o.path);
            adw_action_row_add_suffix(row, time_label_new(recovery_time(*copy)));
            adw_action_row_add_suffix(row,
                                      with_path(s, row_button("Discard"), *copy, ask_to_discard));
            adw_action_row_add_suffix(row, with_path(s, row_button("Recover"), *copy, recover));
        }
        origin_clear(&o);
    }
}

static GtkWidget *reopen_button_new(start_page *s, const GArray *tabs)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < tabs->len; i++) {
        g_autofree char *name =
            g_filename_display_basename(g_array_index(tabs, saved_tab, i).address);
        g_string_append_printf(names, "%s%s", i ? ", " : "", name);
    }

    GtkWidget *button = row_button("Reopen the Last Tabs");
    gtk_widget_set_tooltip_text(button, names->str);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(reopen_last_tabs), s);
    return button;
}

static void list_recent_files(start_page *s)
{
    const GArray *tabs = window_last_tabs(s->window);
    AdwPreferencesGroup *group = add_group(s, "Recent");
    if (tabs->len > 0)
        adw_preferences_group_set_header_suffix(group, reopen_button_new(s, tabs));

    g_auto(GStrv) recent = preferences_list("recent");
    int count = 0;
    for (char **path = recent; *path; path++) {
        if (count == MAX_RECENT)
            preferences_set_listed("recent", *path, false);
        if (count == MAX_RECENT || !g_file_test(*path, G_FILE_TEST_EXISTS))
            continue;
        GtkWidget *row = GTK_WIDGET(add_row(group, *path, *path));
        g_object_set(with_path(s, row, *path, open_recent), "activatable", TRUE, NULL);
        count++;
    }

    if (count == 0 && tabs->len == 0)
        gtk_box_remove(GTK_BOX(s->lists), GTK_WIDGET(group));
}

static void refresh(start_page *s)
{
    for (GtkWidget *old; (old = gtk_widget_get_first_child(s->lists));)
        gtk_box_remove(GTK_BOX(s->lists), old);

    list_unsaved_work(s);
    list_recent_files(s);
    gtk_widget_set_visible(s->lists, gtk_widget_get_first_child(s->lists) != NULL);
    paint_next(s);
}

static GtkWidget *samples_new(start_page *s)
{
    GtkFlowBox *box =
        g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "homogeneous", TRUE,
                     "max-children-per-line", (guint)G_N_ELEMENTS(samples), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        s->pictures[i] = g_object_new(GTK_TYPE_PICTURE, "content-fit", GTK_CONTENT_FIT_COVER, NULL);
        GtkWidget *frame =
            g_object_new(GTK_TYPE_OVERLAY, "width-request", SAMPLE_WIDTH, "height-request",
                         SAMPLE_HEIGHT, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
        gtk_overlay_add_overlay(GTK_OVERLAY(styled(frame, "card")), GTK_WIDGET(s->pictures[i]));
        GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child",
                                         COLUMN(6, frame, gtk_label_new(samples[i].title)), NULL);
        widget_describe(styled(button, "flat tile"), samples[i].title);
        gtk_flow_box_append(box, with_path(s, button, samples[i].name, open_sample));
        gtk_widget_set_focusable(gtk_widget_get_parent(button), FALSE);
    }
    return COLUMN(8, line_new("Start From a Recipe", "heading"), GTK_WIDGET(box));
}

/* A row to make something new, and one to open what is there. */
static GtkWidget *buttons_new(const commands *set)
{
    GtkWidget *making =
        ROW(8, styled(commands_button(set, "new-map"), "suggested-action"),
            commands_button(set, "new-recipe"), commands_button(set, "new-database"));
    GtkWidget *opening = ROW(8, commands_button(set, "open"), commands_button(set, "open-folder"),
                             commands_button(set, "open-heightmap"));
    if (commands_title(set, "open-installed"))
        gtk_box_append(GTK_BOX(opening), commands_button(set, "open-installed"));
    return COLUMN(8, making, opening);
}

static void destroy(void *data)
{
    start_page *s = data;
    worker_destroy(s->painter);
    g_clear_object(&s->picture);
    g_free(s);
}

static void stop_painting(start_page *s)
{
    worker_stop(s->painter);
    g_clear_object(&s->picture);
}

GtkWidget *start_page_new(editor_window *w, const commands *window_commands)
{
    start_page *s = g_new0(start_page, 1);
    s->window = w;
    s->painter = worker_create();
    s->lists = gtk_box_new(GTK_ORIENTATION_VERTICAL, 18);

    GtkWidget *logo =
        g_object_new(GTK_TYPE_IMAGE, "icon-name", "org.fellmap.Editor", "pixel-size", 72, NULL);
    GtkWidget *words =
        COLUMN(2, line_new("fellmap", "title-1"),
               line_new("Make, check and draw the terrain of tile games", "dim-label"));
    gtk_widget_set_valign(words, GTK_ALIGN_CENTER);

    GtkWidget *column = styled(
        COLUMN(22, ROW(14, logo, words), buttons_new(window_commands), s->lists, samples_new(s)),
        "padded");
    s->widget =
        scroller_new(g_object_new(ADW_TYPE_CLAMP, "child", column, "maximum-size", 1080,
                                  "tightening-threshold", 1080, "valign", GTK_ALIGN_CENTER, NULL));
    g_object_set_data_full(G_OBJECT(s->widget), "start-page", s, destroy);
    g_signal_connect_data(s->widget, "map", G_CALLBACK(refresh), s, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_swapped(s->widget, "unmap", G_CALLBACK(stop_painting), s);
    return s->widget;
}
