/* The category editor: a window that tries each change on a copy of the database, and shows it. */
#include "base/dialogs.h"
#include "base/widgets.h"
#include "database/fields.h"
#include "database/page_state.h"

typedef struct category {
    page_state *state;
    char *original;
    bool is_new;
    fields *fields;
    sample *sample;
    GtkWidget *window, *save, *message, *culprit;
    fell_database *draft; /* NULL while the fields are refused. */
    bool is_changed;
    guint checking;
} category;

/* A letter stands for one terrain only, so a copy starts without. */
static const char *first_value(const category *c, const char *key)
{
    return !c->original || (c->is_new && g_str_equal(key, "letter"))
               ? ""
               : fell_database_get(page_state_database(c->state), c->original, key);
}

/* The database names a refused value by its key, and the user sees a label. */
static fell_status set_field(const category *c, fell_database *draft, size_t index, fell_error *err)
{
    const char *key = fields_key(index);
    const char *value = fields_get(c->fields, key);
    fell_error fault;
    if (fell_database_set(draft, fields_get(c->fields, "id"), key, value, &fault) == FELL_OK)
        return FELL_OK;
    return FELL_FAIL(err, fault.status, "%s: %s", fields_label(index),
                     fault.code == FELL_CODE_BAD_SETTING ? fell_error_value(&fault, "cause")
                                                         : fault.message);
}

/* Keys that the user left alone keep their lines, with their comments. */
static fell_status apply_fields(category *c, fell_database *draft, fell_error *err)
{
    const char *id = fields_get(c->fields, "id");
    c->culprit = fields_find(c->fields, "id");
    c->is_changed = c->is_new || !g_str_equal(id, c->original);
    if (c->is_changed)
        FELL_TRY(c->is_new ? fell_database_add(draft, id, c->original, err)
                           : fell_database_rename(draft, c->original, id, err));

    const char *key;
    for (size_t i = 1; (key = fields_key(i)); i++) {
        if (g_str_equal(fields_get(c->fields, key), first_value(c, key)))
            continue;
        c->is_changed = true;
        c->culprit = fields_find(c->fields, key);
        FELL_TRY(set_field(c, draft, i, err));
    }

    c->culprit = NULL;
    c->is_changed |= fields_want_template(c->fields);
    return fields_want_template(c->fields) ? fell_database_add_template(draft, id, err) : FELL_OK;
}

static fell_status make_draft(category *c, fell_error *err)
{
    g_autoptr(fell_database) draft = fell_database_copy(page_state_database(c->state));
    FELL_TRY(apply_fields(c, draft, err));
    FELL_TRY(check_change(page_state_database(c->state), draft, err));
    FELL_TRY(sample_show(c->sample, draft, fields_get(c->fields, "id"), err));
    c->draft = g_steal_pointer(&draft);
    return FELL_OK;
}

static bool has_id(const fell_database *database, const char *id)
{
    const char *other;
    for (size_t i = 0; (other = fell_database_id(database, i)); i++)
        if (g_str_equal(other, id))
            return true;
    return false;
}

/* That is no reason to refuse: the other terrain may be the next to be made. */
static char *unknown_sister(const category *c)
{
    g_auto(GStrv) ids = g_strsplit(fields_get(c->fields, "sisters"), ",", 0);
    for (char **id = ids; *id; id++)
        if (*g_strstrip(*id) && !has_id(c->draft, *id))
            return g_strdup(*id);
    return NULL;
}

static void show_verdict(const category *c, const fell_error *refusal)
{
    g_autofree char *text = refusal ? error_text(refusal) : NULL;
    g_autofree char *stray = refusal ? NULL : unknown_sister(c);
    if (refusal)
        label_printf(c->message, "%s.", text);
    else if (stray)
        label_printf(c->message, "The sister “%s” is not in the database.", stray);
    else if (!c->is_new && !g_str_equal(c->original, fields_get(c->fields, "id")))
        label_printf(c->message, "Maps that hold “%s” will show it as unknown.", c->original);
    else
        label_printf(c->message, "To keep this for good, also save the database.");
    gtk_widget_set_css_classes(c->message, (const char *[]){refusal ? "error"
                                                            : stray ? "warning"
                                                                    : "dim-label",
                                                            NULL});
    gtk_widget_set_sensitive(c->save, !refusal);
}

static gboolean check(void *data)
{
    category *c = data;
    g_clear_handle_id(&c->checking, g_source_remove);
    g_clear_pointer(&c->draft, fell_database_close);
    if (c->culprit)
        gtk_widget_remove_css_class(c->culprit, "error");
    fell_error err;
    show_verdict(c, make_draft(c, &err) == FELL_OK ? NULL : &err);
    if (c->culprit)
        gtk_widget_add_css_class(c->culprit, "error");
    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++)
        fields_show_sheet(c->fields, grid, sample_sheet(c->sample, grid));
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

static void save(void *data)
{
    category *c = data;
    if (c->checking)
        check(c);
    if (!c->draft)
        return;
    page_state *state = c->state;
    fell_database *changed = c->is_changed ? g_steal_pointer(&c->draft) : NULL;
    g_autofree char *id = g_strdup(fields_get(c->fields, "id"));
    gtk_window_close(GTK_WINDOW(c->window));
    if (changed)
        page_state_change(state, changed, id);
}

static gboolean release(category *c)
{
    g_clear_handle_id(&c->checking, g_source_remove);
    fields_destroy(c->fields);
    sample_destroy(c->sample);
    fell_database_close(c->draft);
    g_free(c->original);
    g_free(c);
    return GDK_EVENT_PROPAGATE;
}

static char *unused_id(const fell_database *database, const char *stem)
{
    char *id = g_strdup(stem);
    for (int number = 2; has_id(database, id); number++) {
        g_free(id);
        id = g_strdup_printf("%s%d", stem, number);
    }
    return id;
}

static void fill_fields(const category *c)
{
    g_autofree char *id =
        c->is_new ? unused_id(page_state_database(c->state), c->original ? c->original : "Terrain")
                  : g_strdup(c->original);
    fields_set(c->fields, "id", id);

    const char *key;
    for (size_t i = 1; (key = fields_key(i)); i++)
        fields_set(c->fields, key, first_value(c, key));
    if (!c->original) {
        fields_set(c->fields, "type", fell_graphic_name(FELL_GRAPHIC_LAND));
        fields_set(c->fields, "color", "#7a9a5a");
    }

    if (!c->is_new && fell_is_mandatory_id(id))
        g_object_set(fields_find(c->fields, "id"), "sensitive", FALSE, "tooltip-text",
                     "Every database has this terrain, under this id", NULL);
}

static GtkWidget *window_new(category *c)
{
    AdwHeaderBar *bar = g_object_new(ADW_TYPE_HEADER_BAR, "show-start-title-buttons", FALSE,
                                     "show-end-title-buttons", FALSE, NULL);
    adw_header_bar_pack_start(bar,
                              g_object_new(GTK_TYPE_BUTTON, "label", "_Cancel", "use-underline",
                                           TRUE, "action-name", "window.close", NULL));
    adw_header_bar_pack_end(bar, c->save);

    GtkWidget *left = COLUMN(12, fields_widget(c->fields), c->message);
    GtkWidget *body = scroller_new(styled(ROW(18, left, sample_widget(c->sample)), "padded"));
    gtk_scrolled_window_set_propagate_natural_height(GTK_SCROLLED_WINDOW(body), TRUE);

    GtkWidget *window = g_object_new(
        ADW_TYPE_WINDOW, "title", c->is_new ? "New Terrain" : "Edit Terrain", "modal", TRUE,
        "transient-for", gtk_widget_get_root(GTK_WIDGET(c->state->page)), "default-width", 1000,
        "default-height", 620, "content", COLUMN(0, GTK_WIDGET(bar), body), NULL);
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("window.close")));
    gtk_widget_add_controller(window, keys);
    return window;
}

void category_edit(page_state *state, const char *original, bool is_new)
{
    category *c = g_new(category, 1);
    *c = (category){state,
                    g_strdup(original),
                    is_new,
                    .sample = sample_create(),
                    .save = styled(gtk_button_new_with_mnemonic("_Save"), "suggested-action"),
                    .message = paragraph_new("", "")};
    c->fields = fields_create(check_soon, save, c);
    c->window = window_new(c);
    fill_fields(c);
    check(c);
    g_signal_connect_swapped(c->save, "clicked", G_CALLBACK(save), c);
    g_signal_connect_swapped(c->window, "close-request", G_CALLBACK(release), c);
    gtk_window_present(GTK_WINDOW(c->window));
    gtk_widget_grab_focus(fields_find(c->fields, is_new ? "id" : "name"));
}
