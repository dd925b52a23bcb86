#include "recipe/choices.h"

#include "base/widgets.h"

enum {
    MAX_PLAYERS = 64,
    MAX_PARAMETERS = 32,
};

typedef struct choices {
    recipe_draft *draft;
    void (*changed)(void *data);
    void *data;
    GtkWidget *players, *parameters, *statics;
    GPtrArray *lists; /* A drop-down for each parameter, with its "values" as "name=value". */
    char *shown;      /* All that they were built from. */
    bool is_outdated; /* The draft has values that the fields do not show yet. */
} choices;

static void read_values(choices *c)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (guint i = 0; i < c->lists->len; i++) {
        const char *const *own = g_object_get_data(c->lists->pdata[i], "values");
        g_strv_builder_add(values, own[gtk_drop_down_get_selected(c->lists->pdata[i])]);
    }

    g_auto(GStrv) typed = g_strsplit_set(gtk_editable_get_text(GTK_EDITABLE(c->statics)), " ,", -1);
    for (char **value = typed; *value; value++)
        if (**value)
            g_strv_builder_add(values, *value);

    g_strfreev(c->draft->values);
    c->draft->values = g_strv_builder_end(values);
    c->changed(c->data);
}

static void read_players(GtkSpinButton *field, choices *c)
{
    c->draft->players = gtk_spin_button_get_value_as_int(field);
    c->changed(c->data);
}

static GtkWidget *labeled(const char *label, GtkWidget *field, const char *description)
{
    return ROW(6, gtk_label_new(label), widget_describe(field, description));
}

/* A default that is none of the options is offered too. */
static GtkWidget *list_new(const choices *c, const fell_scenario_parameter *parameter)
{
    GtkStringList *names = gtk_string_list_new(NULL);
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    guint selected = G_MAXUINT;
    for (guint i = 0; i < parameter->option_count || selected == G_MAXUINT; i++) {
        const fell_parameter_option option =
            i < parameter->option_count ? parameter->options[i]
                                        : (fell_parameter_option){"Default", parameter->value};
        g_autofree char *value = g_strdup_printf("%s=%d", parameter->id, option.value);
        const bool was_chosen =
            c->draft->values && g_strv_contains((const char *const *)c->draft->values, value);
        if (was_chosen || (selected == G_MAXUINT && option.value == parameter->value))
            selected = i;
        gtk_string_list_append(names, *option.name ? option.name : value);
        g_strv_builder_add(values, value);
    }

    GtkWidget *list = gtk_drop_down_new(G_LIST_MODEL(names), NULL);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(list), selected);
    g_object_set_data_full(G_OBJECT(list), "values", g_strv_builder_end(values),
                           (GDestroyNotify)g_strfreev);
    return list;
}

static char *summarize(const fell_scenario_parameter *parameters, size_t count)
{
    GString *text = g_string_new(NULL);
    for (size_t next = 0; next < count; next++) {
        const fell_scenario_parameter *at = &parameters[next];
        g_string_append_printf(text, "%s %s %d\n", at->id, at->name, at->value);
        for (size_t i = 0; i < at->option_count; i++)
            g_string_append_printf(text, "%s %d\n", at->options[i].name, at->options[i].value);
    }
    return g_string_free(text, FALSE);
}

static void offer(choices *c, const fell_scenario_parameter *parameters, size_t count)
{
    for (GtkWidget *old; (old = gtk_widget_get_first_child(c->parameters));)
        gtk_box_remove(GTK_BOX(c->parameters), old);
    g_ptr_array_set_size(c->lists, 0);

    for (size_t i = 0; i < count && c->lists->len < MAX_PARAMETERS; i++) {
        const fell_scenario_parameter *at = &parameters[i];
        if (at->is_score || at->option_count == 0)
            continue;

        GtkWidget *list = list_new(c, at);
        g_autofree char *id = g_utf8_make_valid(at->id, -1);
        g_autofree char *tip = g_strconcat(id, *at->description ? ": " : "", at->description, NULL);
        gtk_box_append(GTK_BOX(c->parameters), labeled(*at->name ? at->name : id, list, tip));
        g_ptr_array_add(c->lists, list);
        g_signal_connect_swapped(list, "notify::selected", G_CALLBACK(read_values), c);
    }
}

/* The draft's values that no list stands for. */
static void show_statics(choices *c)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **value = c->draft->values; value && *value; value++) {
        bool is_listed = false;
        for (guint i = 0; i < c->lists->len; i++)
            is_listed |= g_strv_contains(g_object_get_data(c->lists->pdata[i], "values"), *value);
        if (!is_listed && g_utf8_validate(*value, -1, NULL))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", *value);
    }
    gtk_editable_set_text(GTK_EDITABLE(c->statics), text->str);
}

void choices_follow_draft(GtkWidget *widget)
{
    choices *c = g_object_get_data(G_OBJECT(widget), "choices");
    c->is_outdated = true;
    g_clear_pointer(&c->shown, g_free);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(c->players), c->draft->players);
}

void choices_show(GtkWidget *widget, const draft_generator *m)
{
    choices *c = g_object_get_data(G_OBJECT(widget), "choices");
    gtk_widget_set_visible(widget, m->draft.scenario != NULL);
    if (!m->generator)
        return;

    size_t count;
    const fell_scenario_parameter *parameters = fell_generator_parameters(m->generator, &count);
    g_autofree char *summary = summarize(parameters, count);
    if (g_strcmp0(summary, c->shown) == 0)
        return;

    const bool had_some = c->lists->len > 0;
    g_free(c->shown);
    c->shown = g_steal_pointer(&summary);
    offer(c, parameters, count);
    if (c->is_outdated)
        show_statics(c);
    else if (had_some)
        read_values(c);
    c->is_outdated = false;
}

static void destroy(void *data)
{
    choices *c = data;
    g_ptr_array_unref(c->lists);
    g_free(c->shown);
    g_free(c);
}

GtkWidget *choices_new(recipe_draft *d, void (*changed)(void *data), void *data)
{
    choices *c = g_new(choices, 1);
    *c = (choices){.draft = d,
                   .changed = changed,
                   .data = data,
                   .parameters = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 14),
                   .statics = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", "name=value",
                                           "width-chars", 18, NULL),
                   .lists = g_ptr_array_new()};
    c->players = gtk_spin_button_new_with_range(1, MAX_PLAYERS, 1);
    g_signal_connect(c->players, "value-changed", G_CALLBACK(read_players), c);
    g_signal_connect_swapped(c->statics, "changed", G_CALLBACK(read_values), c);

    GtkWidget *row =
        styled(ROW(14, labeled("Players", c->players, "Players at the start"), c->parameters,
                   labeled("Statics", c->statics,
                           "Statics of the scripts to preset, such as g_intro_done=true")),
               "bar");
    gtk_widget_set_margin_start(row, 8);
    GtkWidget *widget = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", row, "vscrollbar-policy",
                                     GTK_POLICY_NEVER, "visible", FALSE, NULL);
    g_object_set_data_full(G_OBJECT(widget), "choices", c, destroy);
    return widget;
}
