/* The category editor: a window that tries each change on a copy of the database, and shows it. */
#include "base/dialogs.h"
#include "base/widgets.h"
#include "database/field_history.h"
#include "database/page_state.h"
#include "database/sheet_pane.h"
#include "database/terrain_form.h"

typedef struct category {
    page_state *state;
    terrain_form form;
    terrain_trial trial;
    field_history *history;
    sheet_pane *sheet;
    sample *sample;
    GtkWidget *window, *pages, *save, *undo, *redo, *message;
    guint checking;
} category;

/* Checking */

/* That is no reason to refuse: the other terrain may be the next to be made. */
static char *unknown_sister(const category *c)
{
    g_auto(GStrv) ids = g_strsplit(fields_get(c->form.fields, "sisters"), ",", 0);
    for (char **id = ids; *id; id++)
        if (*g_strstrip(*id) && !database_has_id(c->trial.database, *id))
            return g_strdup(*id);
    return NULL;
}

static bool is_refused(const category *c)
{
    return c->trial.refusal.status != FELL_OK;
}

static void show_verdict(const category *c)
{
    g_autofree char *refusal = is_refused(c) ? error_text(&c->trial.refusal) : NULL;
    g_autofree char *stray = unknown_sister(c);
    const char *style = "dim-label";
    if (refusal) {
        label_printf(c->message, "%s.", refusal);
        style = "error";
    } else if (stray) {
        label_printf(c->message, "The sister “%s” is not in the database.", stray);
        style = "warning";
    } else if (!c->form.is_new && !g_str_equal(c->form.original, c->trial.id)) {
        label_printf(c->message, "Maps that hold “%s” will show it as unknown.", c->form.original);
    } else {
        label_printf(c->message, "To keep this for good, also save the database.");
    }

    gtk_widget_set_css_classes(c->message, (const char *[]){style, NULL});
    gtk_widget_set_sensitive(c->save, !refusal);
}

static void mark_culprit(const category *c, void (*change_style)(GtkWidget *, const char *))
{
    GtkWidget *culprit = c->trial.culprit ? fields_find(c->form.fields, c->trial.culprit) : NULL;
    if (culprit)
        change_style(culprit, "error");
}

static void run_trial(category *c)
{
    mark_culprit(c, gtk_widget_remove_css_class);
    terrain_trial_release(&c->trial);
    c->trial = terrain_form_try(&c->form);
    mark_culprit(c, gtk_widget_add_css_class);

    fell_error fault;
    if ((check_change(c->form.database, c->trial.database, &fault) != FELL_OK ||
         sample_show(c->sample, c->trial.database, c->trial.id, &fault) != FELL_OK) &&
        !is_refused(c))
        c->trial.refusal = fault;
}

static gboolean check(void *data)
{
    category *c = data;
    g_clear_handle_id(&c->checking, g_source_remove);
    run_trial(c);

    show_verdict(c);
    sheet_pane_show(c->sheet, c->trial.database, c->trial.id);
    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++)
        fields_show_sheet(c->form.fields, grid, sample_sheet(c->sample, grid));

    field_history_record(c->history);
    gtk_widget_set_sensitive(c->undo, field_history_can_go(c->history, -1));
    gtk_widget_set_sensitive(c->redo, field_history_can_go(c->history, 1));
    return G_SOURCE_REMOVE;
}

/* Fast typing makes one check, not one for each key. Until then, Save must not be turned away. */
static void check_soon(void *data)
{
    category *c = data;
    gtk_widget_set_sensitive(c->save, TRUE);
    if (!c->checking)
        c->checking = g_idle_add(check, c);
}

/* What the user does */

static void fit_sheet(category *c, bool is_layout_stated)
{
    const fell_sheet_fit fit = terrain_form_fit_sheet(&c->form, is_layout_stated);
    check(c);
    if (fit.layout || !is_layout_stated)
        sheet_pane_tell_fit(c->sheet, &fit);
}

static void follow_pick(void *data, const char *key)
{
    category *c = data;
    fields *f = c->form.fields;
    const bool is_layout = g_str_equal(key, "layout");

    /* Sizes and places describe the image, and so stay. */
    if (is_layout) {
        fields_set(f, "table", "");
        fields_set(f, "variants", "");
    }
    if (g_str_equal(key, "type") && !gtk_widget_get_sensitive(fields_find(f, "icons")))
        fields_set(f, "icons", "");

    if (g_str_equal(key, "image"))
        fit_sheet(c, false);
    else if (is_layout || g_str_equal(key, "at") ||
             (g_str_equal(key, TEMPLATE_FIELD) && *fields_get(f, "layout")))
        fit_sheet(c, true);
}

static void undo(category *c)
{
    field_history_go(c->history, -1);
}

static void redo(category *c)
{
    field_history_go(c->history, 1);
}

static void save(void *data)
{
    category *c = data;
    if (c->checking)
        check(c);
    if (is_refused(c))
        return;

    page_state *state = c->state;
    fell_database *changed = c->trial.is_changed ? g_steal_pointer(&c->trial.database) : NULL;
    g_autofree char *id = g_strdup(c->trial.id);
    gtk_window_close(GTK_WINDOW(c->window));
    if (changed)
        page_state_change(state, changed, id);
}

static gboolean release(category *c)
{
    g_clear_handle_id(&c->checking, g_source_remove);
    sheet_pane_destroy(c->sheet);
    field_history_destroy(c->history);
    terrain_form_release(&c->form);
    sample_destroy(c->sample);
    terrain_trial_release(&c->trial);
    g_free(c);
    return GDK_EVENT_PROPAGATE;
}

/* The window */

static gboolean click_button(GtkWidget *window G_GNUC_UNUSED, GVariant *args G_GNUC_UNUSED,
                             void *button)
{
    g_signal_emit_by_name(button, "clicked");
    return TRUE;
}

static void add_shortcut(GtkWidget *window, GtkPropagationPhase phase, const char *keys,
                         GtkShortcutAction *action)
{
    GtkEventController *controller = gtk_shortcut_controller_new();
    gtk_event_controller_set_propagation_phase(controller, phase);
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(controller),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys), action));
    gtk_widget_add_controller(window, controller);
}

static GtkWidget *header_new(category *c)
{
    c->undo = widget_describe(gtk_button_new_from_icon_name("edit-undo-symbolic"), "Undo");
    c->redo = widget_describe(gtk_button_new_from_icon_name("edit-redo-symbolic"), "Redo");
    g_signal_connect_swapped(c->undo, "clicked", G_CALLBACK(undo), c);
    g_signal_connect_swapped(c->redo, "clicked", G_CALLBACK(redo), c);
    g_signal_connect_swapped(c->save, "clicked", G_CALLBACK(save), c);

    GtkWidget *switcher = g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", c->pages, NULL);
    AdwHeaderBar *bar =
        g_object_new(ADW_TYPE_HEADER_BAR, "show-start-title-buttons", FALSE,
                     "show-end-title-buttons", FALSE, "title-widget", switcher, NULL);
    adw_header_bar_pack_start(bar,
                              g_object_new(GTK_TYPE_BUTTON, "label", "_Cancel", "use-underline",
                                           TRUE, "action-name", "window.close", NULL));
    adw_header_bar_pack_start(bar, ROW(0, c->undo, c->redo));
    adw_header_bar_pack_end(bar, c->save);
    return GTK_WIDGET(bar);
}

static GtkWidget *body_new(category *c)
{
    c->pages = g_object_new(GTK_TYPE_STACK, "hexpand", TRUE, NULL);
    gtk_stack_add_titled(GTK_STACK(c->pages), fields_widget(c->form.fields, GROUP_TERRAIN),
                         "terrain", "Terrain");
    gtk_stack_add_titled(GTK_STACK(c->pages), sheet_pane_widget(c->sheet), "sheet", "Sheet");

    GtkWidget *id = line_new("", "title-3");
    g_object_set(id, "max-width-chars", 1, NULL);
    g_object_bind_property(fields_find(c->form.fields, "id"), "text", id, "label",
                           G_BINDING_DEFAULT);

    /* Tall icons make a tall sample, which must not push the rest out of sight. */
    GtkWidget *side = COLUMN(8, id, scroller_new(sample_widget(c->sample)), c->message);
    gtk_widget_set_hexpand(side, FALSE);
    return scroller_new(styled(ROW(18, c->pages, side), "padded"));
}

static GtkWidget *window_new(category *c)
{
    GtkWidget *body = body_new(c);
    GtkWidget *window = g_object_new(
        ADW_TYPE_WINDOW, "title", c->form.is_new ? "New Terrain" : "Edit Terrain", "modal", TRUE,
        "transient-for", gtk_widget_get_root(GTK_WIDGET(c->state->page)), "default-width", 1240,
        "default-height", 680, "content", COLUMN(0, header_new(c), body), NULL);

    /* These two come before an entry's own undo, which knows nothing of the other fields. */
    add_shortcut(window, GTK_PHASE_CAPTURE, "<Control>z",
                 gtk_callback_action_new(click_button, c->undo, NULL));
    add_shortcut(window, GTK_PHASE_CAPTURE, "<Control>y|<Control><Shift>z",
                 gtk_callback_action_new(click_button, c->redo, NULL));
    add_shortcut(window, GTK_PHASE_BUBBLE, "Escape", gtk_named_action_new("window.close"));
    g_signal_connect_swapped(window, "close-request", G_CALLBACK(release), c);
    return window;
}

static GStrv other_ids(const terrain_form *t)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    const char *id;
    for (size_t i = 0; (id = fell_database_id(t->database, i)); i++)
        if (g_utf8_validate(id, -1, NULL) && (t->is_new || !g_str_equal(id, t->original)))
            g_strv_builder_add(ids, id);
    return g_strv_builder_end(ids);
}

void category_edit(page_state *state, const char *original, category_task task)
{
    category *c = g_new(category, 1);
    *c = (category){
        .state = state,
        .form = {page_state_database(state), g_strdup(original), .is_new = task == CATEGORY_NEW},
        .sample = sample_create(),
        .save = styled(gtk_button_new_with_mnemonic("_Save"), "suggested-action"),
        .message = paragraph_new("", "")};

    g_auto(GStrv) others = other_ids(&c->form);
    fields *f = c->form.fields = fields_create((const char *const *)others,
                                               (fields_listener){check_soon, follow_pick, save, c});
    c->sheet = sheet_pane_create(f, follow_pick, c);
    c->window = window_new(c);
    terrain_form_fill(&c->form);
    c->history = field_history_create(f);
    check(c);

    if (task == CATEGORY_EDIT_SHEET)
        gtk_stack_set_visible_child_name(GTK_STACK(c->pages), "sheet");
    gtk_window_present(GTK_WINDOW(c->window));
    static const char *const first_keys[] = {
        [CATEGORY_NEW] = "id", [CATEGORY_EDIT] = "name", [CATEGORY_EDIT_SHEET] = "image"};
    gtk_widget_grab_focus(fields_find(f, first_keys[task]));
}
