/* Opens a map, and puts the parts of its page together. */
#include "map_page/map_page.h"

#include "base/dialogs.h"
#include "base/preferences.h"
#include "base/widgets.h"
#include "land/land_pane.h"
#include "level/parts.h"
#include "map/palette.h"
#include "map/parts.h"
#include "map/swatches.h"
#include "scenario/scenario_pane.h"

#include <fellmap/internal/recipes.h>

enum {
    SIDEBAR_PIXELS = 312
};

typedef struct map_page {
    map_session session;
    bool is_open, is_recovered;
    GtkWidget *cell, *size;
    char *other_terrain; /* While a copy is made to be shown with it. */
    char *duplicate;
    int steps_to_saved; /* Of a page that goes on with a working copy. */
    char *lost_work;    /* A working copy of this file that a crash left. */
} map_page;

static EditorPage *page_for(draft initial, int steps_to_saved);

static void show_cell(map_page *m)
{
    const map_session *session = &m->session;
    const pointer *p = canvas_pointer(session->canvas);
    const fell_view *view = session_view(session);
    fell_palette_entry entry;
    if (p && !view)
        return;
    if (!p || !view_entry_at(view, p->cell, &entry)) {
        label_printf(m->cell, "%s", "");
        return;
    }

    g_autofree char *title = draft_has_terrain(&session->draft)
                                 ? entry_title(session->draft.terrain, &entry)
                                 : tile_title(&entry);
    g_autoptr(GString) text = g_string_new(NULL);
    const fell_point first = fell_document_first_cell(session->draft.document);
    g_string_printf(text, "%d, %d   ", first.x + p->cell.x, first.y + p->cell.y);
    g_string_append(text, title);

    fell_ground ground;
    if (fell_view_has_plane(view, FELL_PLANE_HEIGHT) &&
        fell_view_ground(view, p->exact.x, p->exact.y, &ground, NULL) == FELL_OK)
        g_string_append_printf(text, "   %.1f m", ground.meters);

    size_t count;
    const fell_location *locations = fell_view_locations(view, &count);
    for (size_t i = 0; i < count; i++)
        if (same_point(locations[i].cell, p->cell))
            g_string_append_printf(text, "   %s%s",
                                   fell_location_side(locations[i].name) ? "start of side " : "",
                                   locations[i].name);

    label_printf(m->cell, "%s", text->str);
}

static void show_size(void *data, session_event event G_GNUC_UNUSED)
{
    map_page *m = data;
    const fell_view *view = session_view(&m->session);
    if (!view)
        return;

    const fell_rect size = fell_view_has_plane(view, FELL_PLANE_HEIGHT)
                               ? fell_view_bounds(view, FELL_PLANE_HEIGHT)
                               : fell_view_playable(view);
    label_printf(m->size, "%d×%d", size.width, size.height);
    show_cell(m);
}

static void show_failure(map_page *m, const fell_error *err)
{
    g_autofree char *text = error_text(err);
    page_banner(m->session.page, "drawing", text, NULL);
}

/* Makes the tools too, since they paint with what a pane holds. */
static toolbox *add_layer_panes(map_session *session, GtkStack *panes)
{
    tile_palette *tiles = tile_palette_new(session);
    toolbox *t = toolbox_new(session, tile_palette_source(tiles));
    GtkWidget *painting =
        COLUMN(8, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), tile_palette_widget(tiles));
    gtk_widget_set_visible(painting, session->draft.is_layer);
    gtk_stack_add_titled(panes, COLUMN(4, layers_pane_new(session), painting), NULL,
                         session->draft.is_layer ? "Layers and Tiles" : "Layers");
    return t;
}

static toolbox *add_terrain_panes(map_session *session, GtkStack *panes, GtkPaned *split)
{
    palette *p = palette_new(session);
    toolbox *t = toolbox_new(session, palette_source(p));
    if (session->render_options.style == FELL_STYLE_RELIEF)
        gtk_stack_add_titled(panes, land_pane_new(session, split), NULL, "Land");
    gtk_stack_add_titled(panes, palette_widget(p), NULL, "Terrain");
    gtk_stack_add_titled(panes, places_pane_new(t), NULL, "Places");
    if (fell_document_can_move_placements(session->draft.document))
        gtk_stack_add_titled(panes, scenario_pane_new(session), NULL, "Scenario");
    if (session->draft.level)
        gtk_stack_add_titled(panes, layers_pane_new(session), NULL, "Layers");
    return t;
}

static GtkWidget *sidebar_new(GtkStack *panes)
{
    GtkWidget *sidebar =
        COLUMN(8, g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", panes, NULL), GTK_WIDGET(panes));
    g_object_set(sidebar, "width-request", SIDEBAR_PIXELS, "hexpand", FALSE, NULL);
    return styled(sidebar, "sidebar-pane");
}

static GtkWidget *toolbar_new(map_session *session, toolbox *t)
{
    static const char *const menus[][2] = {
        {"_File",
         "save save-as reload | export-picture export ?export-heights install | terrain-set"},
        {"_Edit", "undo redo | cut copy paste keep-stamp | select-all select-none invert | "
                  "fill-selection erase replace"},
        {"_Map", "resize symmetric | flip-across flip-down turn-right turn-left turn-half | "
                 "apply-mask make-mask"},
        {"_View", "style::color style::icons style::game style::relief | grid coordinates codes "
                  "objects minimap balance | zoom-in zoom-out zoom-fit go-to"},
    };

    GtkWidget *bar = ROW(2, toolbox_bar(t), spacer_new());
    for (size_t i = G_N_ELEMENTS(menus); i-- > 0;)
        gtk_box_prepend(
            GTK_BOX(bar),
            styled(commands_menu_button(session->commands, menus[i][0], menus[i][1]), "flat"));
    gtk_box_append(GTK_BOX(bar),
                   commands_buttons(session->commands,
                                    draft_has_terrain(&session->draft) ? "grid balance" : "grid"));

    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", styled(bar, "bar"), "vscrollbar-policy",
                        GTK_POLICY_NEVER, NULL);
}

static GtkWidget *status_new(map_page *m, GtkWidget *summary)
{
    const commands *set = m->session.commands;
    gtk_widget_set_hexpand(m->cell, TRUE);
    return styled(ROW(14, m->cell, m->session.tool_status, m->size, summary,
                      ROW(0, styled(commands_button(set, "zoom-out"), "flat"),
                          styled(commands_button(set, "zoom-fit"), "flat"),
                          styled(commands_button(set, "zoom-in"), "flat"))),
                  "status");
}

static fell_status make_duplicate(const fell_context *ctx, void *data, fell_error *err)
{
    map_page *m = data;
    g_autoptr(fell_assets) assets = NULL;
    const fell_terrain_set *set;
    const fell_assets_desc other = preferred_assets_with(m->other_terrain);
    FELL_TRY(fell_assets_create(ctx, &other, &assets, err));
    FELL_TRY(fell_assets_terrain(ctx, assets, &set, err));

    const draft *d = &m->session.draft;
    const bool is_as_in_file = !d->copy && d->origin.path && m->session.position == 0;
    return is_as_in_file ? FELL_OK : draft_duplicate_copy(ctx, d, &m->duplicate, err);
}

/* A new page reads the file again, and takes over the steps in the duplicate. */
static void hand_over(map_page *m, const char *terrain)
{
    const recovery_origin *o = &m->session.draft.origin;
    const draft next = {.origin = {.path = g_strdup(o->path),
                                   .name = g_strdup(o->name),
                                   .terrain = g_strdup(terrain),
                                   .stamp = m->duplicate ? g_strdup(o->stamp) : NULL,
                                   .motion = o->motion,
                                   .moves = g_strdup(o->moves)},
                        .copy = g_steal_pointer(&m->duplicate),
                        .owns_target = m->session.draft.owns_target};
    if (next.copy && page_is_unsaved(m->session.page))
        recovery_note(next.copy, &next.origin, NULL);
    if (o->path)
        preferences_set_terrain(o->path, terrain);
    page_dismiss(m->session.page);
    page_spawn(m->session.page, page_for(next, session_steps_to_saved(&m->session)));
}

/* The panes, styles and commands all depend on the terrain. */
static void show_duplicate(void *data, fell_status status, const fell_error *err)
{
    map_page *m = data;
    if (status == FELL_OK)
        hand_over(m, m->other_terrain);
    else
        dialog_error(GTK_WIDGET(m->session.page), "Cannot Use That Terrain Set", err);
}

static void drop_duplicate(void *data)
{
    map_page *m = data;
    if (m->duplicate)
        recovery_discard(m->duplicate);
    g_clear_pointer(&m->duplicate, g_free);
}

static void use_terrain(void *data, const char *path)
{
    map_page *m = data;
    g_free(m->other_terrain);
    m->other_terrain = g_strdup(path);
    if (path)
        session_read(&m->session, "Loading the Terrain",
                     (job){make_duplicate, show_duplicate, m, drop_duplicate});
}

static void ask_terrain(void *data)
{
    map_page *m = data;
    dialog_choose_file(
        GTK_WIDGET(m->session.page),
        (file_dialog_options){"Choose a Terrain Database, an Add-on or Clonk Materials",
                              GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                              .suggestion = m->session.draft.target},
        use_terrain, m);
}

static fell_status try_reading(const fell_context *ctx, void *data, fell_error *err)
{
    const draft *d = &((map_session *)data)->draft;
    g_autoptr(fell_document) document = NULL;
    return fell_document_open(ctx, d->origin.path,
                              &(fell_open_options){.assets = fell_document_assets(d->document)},
                              &document, err);
}

static void reopen(void *data, fell_status status, const fell_error *err)
{
    map_session *session = data;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(session->page), "Cannot Reload the Map", err);
        return;
    }

    page_dismiss(session->page);
    page_spawn(session->page, map_page_open(session->draft.origin.path));
}

/* If the file is broken or gone, this page may hold all that is left of the map. */
static void reload_now(void *session, answer a)
{
    if (a != ANSWER_CANCEL)
        session_read(session, "Reloading", (job){try_reading, reopen, .data = session});
}

static void reload(void *data)
{
    map_session *session = data;
    if (!session->draft.origin.path)
        page_toast(session->page, "This map has no file yet");
    else if (page_is_unsaved(session->page))
        dialog_ask(
            GTK_WIDGET(session->page),
            (question){"Reload the Map?", "Your unsaved changes are lost.", .destroy = "_Reload"},
            reload_now, session);
    else
        reload_now(session, ANSWER_ACCEPT);
}

static fell_status copy_steps(const fell_context *ctx, void *data, fell_error *err)
{
    map_page *m = data;
    return draft_duplicate_copy(ctx, &m->session.draft, &m->duplicate, err);
}

/* The map has just been saved, so a failure costs only the steps. */
static void show_saved_file(void *data, fell_status status, const fell_error *err G_GNUC_UNUSED)
{
    map_page *m = data;
    if (status == FELL_OK)
        hand_over(m, m->session.draft.origin.terrain);
    else
        reopen(&m->session, FELL_OK, NULL);
}

static void follow_saved_file(void *data)
{
    map_page *m = data;
    session_read(&m->session, "Opening", (job){copy_steps, show_saved_file, m, drop_duplicate});
}

static void recover(void *data)
{
    map_page *m = data;
    page_banner(m->session.page, "lost", NULL, NULL);
    if (!page_is_unsaved(m->session.page))
        page_dismiss(m->session.page);
    page_spawn(m->session.page, map_page_recover(m->lost_work));
}

/* Whoever opens the file directly never sees the start page's offer. */
static void offer_lost_work(map_page *m)
{
    m->lost_work = recovery_find(m->session.draft.origin.path, RECOVERY_MAP);
    if (m->lost_work)
        page_banner(m->session.page, "lost", "A crash left unsaved work on this map.", "recover");
}

static void assemble(map_page *m, const GArray *messages)
{
    static const editor_command table[] = {
        {"terrain-set", "Use Another Terrain Set…", .run = ask_terrain},
        {"follow-file", "Go On in the Saved File", .run = follow_saved_file},
        {"recover", "Recover", .run = recover},
        {0},
    };
    static const editor_command reload_table[] = {
        {"reload", "Reload", "F5", .run = reload},
        {0},
    };

    map_session *session = &m->session;
    session->canvas = canvas_new();
    session->tool_status = line_new("", "dim-label");
    m->cell = line_new("", "");
    m->size = gtk_label_new("");

    GtkWidget *summary = styled(gtk_button_new_with_label("Checking…"), "flat");
    GtkPaned *split =
        g_object_new(GTK_TYPE_PANED, "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);
    GtkStack *panes = GTK_STACK(gtk_stack_new());
    toolbox *t = draft_has_terrain(&session->draft) ? add_terrain_panes(session, panes, split)
                                                    : add_layer_panes(session, panes);
    gtk_stack_add_titled(panes, problems_pane_new(session, messages, summary), NULL, "Problems");

    saving_add(session);
    commands_add(session->commands, "File", reload_table, session);
    exporting_add(t);
    commands_add(session->commands, "File", table, m);
    reshaping_add(t);
    styles_add(session);
    database_watch_add(session);

    GtkOverlay *stage = g_object_new(GTK_TYPE_OVERLAY, "child", session->canvas, NULL);
    gtk_overlay_add_overlay(stage, minimap_new(session));
    gtk_overlay_add_overlay(stage, balance_card_new(session));
    level_view_add(session);
    gtk_paned_set_start_child(split, GTK_WIDGET(stage));
    page_set_content(session->page,
                     COLUMN(0, toolbar_new(session, t),
                            gtk_separator_new(GTK_ORIENTATION_HORIZONTAL),
                            ROW(0, sidebar_new(panes), gtk_separator_new(GTK_ORIENTATION_VERTICAL),
                                GTK_WIDGET(split)),
                            gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), status_new(m, summary)),
                     GTK_WIDGET(session->canvas));

    g_signal_connect_swapped(session->canvas, "pointed", G_CALLBACK(show_cell), m);
    g_signal_connect_swapped(session->canvas, "failed", G_CALLBACK(show_failure), m);
    session_listen(session, show_size, m);
}

static fell_status load(const fell_context *ctx, void *data, fell_error *err)
{
    map_page *m = data;
    FELL_TRY(draft_open(ctx, &m->session.draft, err));
    return styles_prepare(ctx, &m->session, err);
}

static void end_loading(void *data, fell_status status, const fell_error *err)
{
    map_page *m = data;
    map_session *session = &m->session;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(session->page), "Cannot Open the Map", err);
        page_dismiss(session->page);
        return;
    }

    page_set_file(session->page, session->draft.origin.path, session->draft.origin.name);
    assemble(m, worker_messages(page_worker(session->page)));
    session_start(session, m->steps_to_saved);
    m->is_open = true;
    if (!m->is_recovered)
        offer_lost_work(m);
}

static void start(void *data)
{
    map_page *m = data;
    page_run(m->session.page, "Opening", (job){load, end_loading, .data = m});
}

static void stop(void *data)
{
    session_stop(&((map_page *)data)->session);
}

/* Work that could not be recovered stays for another try. */
static void destroy(void *data)
{
    map_page *m = data;
    g_autofree char *copy = m->is_open || !m->is_recovered ? g_strdup(m->session.draft.copy) : NULL;
    session_release(&m->session);
    if (copy)
        recovery_discard(copy);

    g_free(m->other_terrain);
    g_free(m->lost_work);
    g_free(m);
}

static EditorPage *page_for(draft initial, int steps_to_saved)
{
    static const page_kind kind = {"fell-map-symbolic", start, stop, destroy};
    g_assert(initial.origin.path || initial.origin.name);
    g_assert(!initial.map || !initial.copy);

    map_page *m = g_new0(map_page, 1);
    m->session.draft = initial;
    m->is_recovered = initial.copy != NULL;
    m->steps_to_saved = steps_to_saved;
    m->session.new_map_page = map_page_new;

    session_init(&m->session, page_new(&kind, m));
    page_set_file(m->session.page, initial.origin.path, initial.origin.name);
    return m->session.page;
}

/* A recovery may start in another folder. */
static char *absolute_name(const char *terrain)
{
    return terrain && g_file_test(terrain, G_FILE_TEST_EXISTS) &&
                   !g_str_equal(terrain, "default") && !g_str_equal(terrain, "wesnoth")
               ? g_canonicalize_filename(terrain, NULL)
               : g_strdup(terrain);
}

static EditorPage *page_of(const char *path, const char *terrain)
{
    return page_for(
        (draft){.origin = {g_canonicalize_filename(path, NULL), g_path_get_basename(path),
                           .terrain = absolute_name(terrain)}},
        0);
}

EditorPage *map_page_open(const char *path)
{
    g_autofree char *remembered = preferences_terrain(path);
    const bool holds =
        remembered && !preferred_assets.terrain && g_file_test(remembered, G_FILE_TEST_EXISTS);
    return page_of(path, holds ? remembered : preferred_assets.terrain);
}

EditorPage *map_page_new(fell_map *map, const char *name, const char *terrain)
{
    return page_for(
        (draft){{.name = g_strdup(name), .terrain = absolute_name(terrain)}, .map = map},
        NEVER_SAVED);
}

EditorPage *map_page_recover(const char *copy)
{
    draft initial = {.copy = g_strdup(copy)};
    if (!recovery_read(copy, &initial.origin))
        initial.origin.name = g_strdup("Recovered.fell");
    return page_for(initial, NEVER_SAVED);
}
