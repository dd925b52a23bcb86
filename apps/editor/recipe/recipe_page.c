#include "recipe/recipe_page.h"

#include "base/dialogs.h"
#include "base/preferences.h"
#include "base/widgets.h"
#include "map/draft.h"
#include "map_page/map_page.h"
#include "recipe/choices.h"
#include "recipe/completion.h"
#include "recipe/controls.h"
#include "recipe/export.h"
#include "recipe/gallery.h"
#include "recipe/materials.h"
#include "recipe/preview.h"
#include "recipe/search_bar.h"
#include "recipe/settings.h"
#include "recipe/source_file.h"
#include "recipe/storage.h"

#include <fellmap/internal/recipes.h>

/* The minimum widths, and so the shares of the window until the user drags the line. */
enum {
    LEFT_WIDTH = 430,
    RIGHT_WIDTH = 370,
};

typedef struct recipe_page {
    EditorPage *page;
    char *asked;       /* The path to open. */
    bool is_recovered; /* That is a working copy. */
    recipe_draft draft;
    text_pane text;
    controls controls;
    storage *storage;
    preview *preview;
    gallery *gallery;
    GtkWidget *materials, *choices;
    draft_generator *whole; /* For "Edit as Map". */
    recipe_export *export;
} recipe_page;

static void refresh(void *data)
{
    recipe_page *r = data;
    if (!r->draft.file)
        return;

    text_pane_set_script(&r->text, recipe_draft_is_script(&r->draft));
    if (r->draft.scenario && !r->draft.assets)
        fell_assets_create(NULL, &preferred_assets, &r->draft.assets, NULL);
    gallery_invalidate(r->gallery);
    preview_update(r->preview);
}

static void follow_controls(void *data)
{
    recipe_page *r = data;
    storage_follow_settings(r->storage);
    refresh(r);
}

static void follow_seed(void *data)
{
    recipe_page *r = data;
    storage_follow_settings(r->storage);
    gallery_follow_seed(r->gallery);
    preview_update(r->preview);
}

static void restore(recipe_page *r, const char *settings)
{
    recipe_settings_parse(&r->draft, settings);
    controls_follow_draft(&r->controls);
    choices_follow_draft(r->choices);
    gallery_follow_seed(r->gallery);
    follow_controls(r);
}

static void follow_cursor(recipe_page *r)
{
    int cursor;
    g_object_get(r->text.buffer, "cursor-position", &cursor, NULL);
    const char *text = r->draft.text;
    /* The cursor may tell of its move before the text does. */
    const char *at = g_utf8_offset_to_pointer(text, MIN(cursor, g_utf8_strlen(text, -1)));
    preview_point_at(r->preview, (size_t)(at - text));
}

static void follow_text(recipe_page *r)
{
    g_free(r->draft.text);
    g_object_get(r->text.buffer, "text", &r->draft.text, NULL);
    storage_follow_text(r->storage);
    follow_cursor(r);
    refresh(r);
}

static void follow_history(recipe_page *r)
{
    commands_enable(page_commands(r->page), "undo", gtk_text_buffer_get_can_undo(r->text.buffer));
    commands_enable(page_commands(r->page), "redo", gtk_text_buffer_get_can_redo(r->text.buffer));
}

static void show_outcome(void *data, const draft_generator *m, bool is_made, const GArray *problems)
{
    recipe_page *r = data;
    text_pane_show_problems(&r->text, r->draft.file, problems);
    controls_follow_engine(&r->controls, recipe_draft_engine(&r->draft));
    choices_show(r->choices, m);
    /* The list helps most when a name is wrong. */
    if (is_made || generator_terrain(m) || generator_materials(m))
        materials_show(r->materials, m);
    if (is_made) {
        recipe_export_follow(r->export, m);
        gallery_paint(r->gallery);
    }
}

static void go_to_layer(void *data, size_t offset)
{
    recipe_page *r = data;
    text_pane_go_to(&r->text, (int)g_utf8_strlen(r->draft.text, (gssize)offset));
}

static void pick_seed(void *data, int32_t seed)
{
    controls_set_seed(&((recipe_page *)data)->controls, seed);
}

static fell_status make_whole(const fell_context *ctx, void *data, fell_error *err)
{
    draft_generator *m = ((recipe_page *)data)->whole;
    FELL_TRY(generator_open(ctx, m, err));
    return generator_make(ctx, m, false, err);
}

static void spawn_map(void *data, fell_status status, const fell_error *err)
{
    recipe_page *r = data;
    draft_generator *m = r->whole;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(r->page), "Cannot Make the Map", err);
        return;
    }

    const bool is_wesnoth = has_game_terrain(m->document);
    g_autofree char *stem = page_stem(r->page);
    g_autofree char *name = g_strconcat(stem, is_wesnoth ? ".map" : ".fell", NULL);
    const char *named = recipe_draft_assets(&r->draft).terrain;
    const bool has_materials = generator_materials(m) && fell_path_is_materials(named);
    g_autofree char *terrain = has_materials
                                   ? g_strdup(named)
                                   : fell_assets_lasting_name(fell_document_assets(m->document));
    m->map = NULL;
    page_spawn(r->page,
               map_page_new(fell_document_take_map(g_steal_pointer(&m->document)), name, terrain));
}

/* Afresh, since the preview may be stale, rough or reduced. */
static void edit_as_map(void *data)
{
    recipe_page *r = data;
    generator_destroy(r->whole);
    r->whole = generator_create(&r->draft);
    page_run(r->page, "Making the map", (job){make_whole, spawn_map, .data = r});
}

static void undo(void *data)
{
    g_signal_emit_by_name(((recipe_page *)data)->text.buffer, "undo");
}

static void redo(void *data)
{
    g_signal_emit_by_name(((recipe_page *)data)->text.buffer, "redo");
}

static void show_panes(void *data)
{
    const recipe_page *r = data;
    const commands *set = page_commands(r->page);
    gtk_widget_set_visible(r->materials, commands_is_on(set, "materials"));
    gtk_widget_set_visible(gallery_widget(r->gallery), commands_is_on(set, "gallery"));
}

static const editor_command edit_commands[] = {
    {"undo", "Undo", "<Control>z", .run = undo},
    {"redo", "Redo", "<Control>y|<Control><Shift>z", .run = redo},
    {0},
};

static const editor_command recipe_commands[] = {
    {"edit-as-map", "Edit as Map", "<Control>e", .run = edit_as_map},
    {"refresh", "Read Included Files Again", "F5", refresh, .icon = "view-refresh-symbolic"},
    {0},
};

static const editor_command view_commands[] = {
    {"materials", "Materials and Textures", "F9", show_panes, "sidebar-show-symbolic", true},
    {"gallery", "Gallery of Seeds", "<Control>g", show_panes, "view-grid-symbolic", true},
    {0},
};

static GtkWidget *content_new(recipe_page *r, GtkWidget *fields)
{
    const commands *set = page_commands(r->page);
    GtkWidget *more = commands_menu_button(set, "_More", "find | refresh terrain-set");
    gtk_menu_button_set_icon_name(GTK_MENU_BUTTON(widget_describe(more, "More")),
                                  "view-more-symbolic");
    GtkWidget *tools = styled(ROW(6, commands_button(set, "materials"), fields, spacer_new(), more,
                                  commands_buttons(set, "light gallery"),
                                  commands_buttons(set, "zoom-out zoom-fit zoom-in"),
                                  commands_button(set, "export"),
                                  styled(commands_button(set, "edit-as-map"), "suggested-action")),
                              "bar");
    gtk_widget_set_margin_start(fields, 8);

    GtkWidget *bar = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", tools, "vscrollbar-policy",
                                  GTK_POLICY_NEVER, NULL);
    GtkWidget *left = ROW(0, r->materials, r->text.widget);
    GtkWidget *right = COLUMN(0, preview_widget(r->preview), gallery_widget(r->gallery));
    gtk_widget_set_size_request(left, LEFT_WIDTH, -1);
    gtk_widget_set_size_request(right, RIGHT_WIDTH, -1);

    GtkWidget *halves =
        g_object_new(GTK_TYPE_PANED, "start-child", left, "end-child", right, "shrink-start-child",
                     FALSE, "shrink-end-child", FALSE, "vexpand", TRUE, NULL);
    return COLUMN(0, bar, r->choices, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), halves);
}

static void start(void *data);

static void start_as_latin1(void *data, answer a)
{
    recipe_page *r = data;
    if (a == ANSWER_CANCEL) {
        page_dismiss(r->page);
        return;
    }

    storage_use_latin1(r->storage);
    start(r);
}

static void start(void *data)
{
    recipe_page *r = data;
    fell_error err;
    if ((r->is_recovered ? storage_recover : storage_open)(r->storage, r->asked, &err) != FELL_OK) {
        if (!r->is_recovered && storage_offer_latin1(r->storage, start_as_latin1, r))
            return;

        g_autofree char *name =
            r->is_recovered ? g_strdup(page_name(r->page)) : g_filename_display_basename(r->asked);
        g_autofree char *heading = g_strdup_printf("Cannot Open “%s”", name);
        dialog_error(GTK_WIDGET(r->page), heading, &err);
        page_dismiss(r->page);
        return;
    }

    refresh(r);
    /* Another tab may have saved a file that this one includes. */
    g_signal_connect_swapped(r->text.view, "map", G_CALLBACK(refresh), r);
}

static void stop(void *data)
{
    recipe_page *r = data;
    g_signal_handlers_disconnect_by_data(r->text.buffer, r);
    preview_stop(r->preview);
}

static void destroy(void *data)
{
    recipe_page *r = data;
    generator_destroy(r->whole);
    recipe_export_destroy(r->export);
    gallery_destroy(r->gallery);
    preview_destroy(r->preview);
    storage_destroy(r->storage);
    fell_assets_destroy(r->draft.assets);
    recipe_draft_clear(&r->draft);
    g_free(r->asked);
    g_free(r);
}

static void listen_to_text(recipe_page *r)
{
    GtkTextBuffer *buffer = r->text.buffer;
    g_signal_connect_swapped(buffer, "changed", G_CALLBACK(follow_text), r);
    g_signal_connect_swapped(buffer, "notify::cursor-position", G_CALLBACK(follow_cursor), r);
    g_signal_connect_swapped(buffer, "notify::can-undo", G_CALLBACK(follow_history), r);
    g_signal_connect_swapped(buffer, "notify::can-redo", G_CALLBACK(follow_history), r);
    follow_history(r);
}

static EditorPage *page_for(const char *path, bool is_recovered)
{
    static const page_kind kind = {"text-x-generic-symbolic", start, stop, destroy};
    recipe_page *r = g_new(recipe_page, 1);
    *r = (recipe_page){page_new(&kind, r),
                       g_strdup(path),
                       is_recovered,
                       {g_strdup(""), .seed = 1},
                       .controls = {&r->draft, follow_seed, follow_controls, .data = r}};

    commands *set = page_commands(r->page);
    text_pane_build(&r->text);
    r->materials = materials_new(&r->text);
    r->choices = choices_new(&r->draft, follow_controls, r);
    r->gallery = gallery_create(&r->draft, pick_seed, r);
    r->storage = storage_create(r->page, r->text.buffer, &r->draft, refresh, r);
    commands_add(set, "Edit", edit_commands, r);
    gtk_box_prepend(GTK_BOX(r->text.widget), search_bar_new(r->text.view, set));
    completion_add(r->text.view, &r->draft, r->materials);
    commands_add(set, "Recipe", recipe_commands, r);
    r->export = recipe_export_create(r->page, &r->draft, follow_controls, r);

    GtkWidget *fields = controls_build(&r->controls, set);
    r->preview = preview_create(&r->draft, set, (preview_listener){show_outcome, go_to_layer, r});
    commands_add(set, "View", view_commands, r);
    commands_switch(set, "materials", true);
    commands_switch(set, "gallery", true);
    listen_to_text(r);
    g_signal_connect_swapped(r->page, "restore", G_CALLBACK(restore), r);
    page_set_content(r->page, content_new(r, fields), r->text.view);
    return r->page;
}

EditorPage *recipe_page_new(const char *path)
{
    return page_for(path, false);
}

EditorPage *recipe_page_recover(const char *copy)
{
    return page_for(copy, true);
}

static bool holds_recipe(const char *path)
{
    g_autofree char *bytes = NULL;
    return source_file_check(path, NULL) == FELL_OK &&
           g_file_get_contents(path, &bytes, NULL, NULL) && fell_text_is_recipe(bytes);
}

bool recipe_page_opens(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_ascii_strdown(base, -1);
    g_autofree char *inside =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? fell_scenario_find_text(path, true) : NULL;
    return g_str_has_suffix(name, ".recipe") || g_str_equal(name, "landscape.txt") ||
           g_str_equal(name, "scenario.txt") || inside || fell_path_is_scenario(path) ||
           storage_builtin(path, NULL) || (g_str_has_suffix(name, ".txt") && holds_recipe(path));
}
