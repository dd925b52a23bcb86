#include "base/commands.h"

#include "base/widgets.h"

typedef struct command_binding {
    const editor_command *row;
    const char *heading;
    void *owner;
    bool is_disabled;
} command_binding;

struct commands {
    const char *prefix;
    GArray *bindings;
    GSimpleActionGroup *actions;
    GtkWidget *window;
    GtkEventController *keys;
    bool is_blocked;
};

commands *commands_create(const char *prefix)
{
    const commands set = {prefix, g_array_new(FALSE, FALSE, sizeof(command_binding)),
                          .actions = g_simple_action_group_new()};
    return g_memdup2(&set, sizeof set);
}

void commands_destroy(commands *set)
{
    commands_attach(set, NULL);
    g_object_unref(set->actions);
    g_array_unref(set->bindings);
    g_free(set);
}

static command_binding *look_up(const commands *set, const char *name)
{
    for (guint i = 0; i < set->bindings->len; i++)
        if (g_str_equal(g_array_index(set->bindings, command_binding, i).row->name, name))
            return &g_array_index(set->bindings, command_binding, i);
    return NULL;
}

static command_binding *find(const commands *set, const char *name)
{
    command_binding *b = look_up(set, name);
    if (!b)
        g_error("there is no command '%s'", name);
    return b;
}

/* NULL if the name is not that of a choice. */
static const char *choice_in(const char *name)
{
    const char *colons = strstr(name, "::");
    return colons ? colons + 2 : NULL;
}

static GSimpleAction *action_of(const commands *set, const char *name)
{
    g_autofree char *stem = g_strndup(name, strcspn(name, ":"));
    return (GSimpleAction *)g_action_map_lookup_action(G_ACTION_MAP(set->actions), stem);
}

const char *commands_title(const commands *set, const char *name)
{
    const command_binding *b = look_up(set, name);
    return b && !b->is_disabled && g_action_get_enabled(G_ACTION(action_of(set, name)))
               ? b->row->title
               : NULL;
}

void commands_run(commands *set, const char *name)
{
    const command_binding *b = find(set, name);
    GSimpleAction *action = action_of(set, name);
    if (b->is_disabled || !g_action_get_enabled(G_ACTION(action)))
        return;
    if (choice_in(name))
        g_simple_action_set_state(action, g_variant_new_string(choice_in(name)));
    else if (b->row->is_switch)
        commands_switch(set, name, !commands_is_on(set, name));
    if (b->row->run)
        b->row->run(b->owner);
}

static void activate(GAction *action, GVariant *choice, commands *set)
{
    g_autofree char *name = g_strconcat(g_action_get_name(action), choice ? "::" : "",
                                        choice ? g_variant_get_string(choice, NULL) : "", NULL);
    if (!set->is_blocked)
        commands_run(set, name);
}

void commands_add(commands *set, const char *heading, const editor_command *table, void *owner)
{
    for (const editor_command *row = table; row->name; row++) {
        g_array_append_val(set->bindings, ((command_binding){row, heading, .owner = owner}));
        if (action_of(set, row->name))
            continue;
        const char *choice = choice_in(row->name);
        g_autofree char *stem = g_strndup(row->name, strcspn(row->name, ":"));
        g_autoptr(GSimpleAction) action =
            choice ? g_simple_action_new_stateful(stem, G_VARIANT_TYPE_STRING,
                                                  g_variant_new_string(choice))
            : row->is_switch
                ? g_simple_action_new_stateful(stem, NULL, g_variant_new_boolean(FALSE))
                : g_simple_action_new(stem, NULL);
        g_signal_connect(action, "activate", G_CALLBACK(activate), set);
        g_action_map_add_action(G_ACTION_MAP(set->actions), G_ACTION(action));
    }
    commands_attach(set, set->window);
}

static GtkShortcut *shortcut_of(const commands *set, const editor_command *row)
{
    g_autofree char *action =
        g_strdup_printf("%s.%.*s", set->prefix, (int)strcspn(row->name, ":"), row->name);
    GtkShortcut *shortcut = gtk_shortcut_new(gtk_shortcut_trigger_parse_string(row->keys),
                                             gtk_named_action_new(action));
    if (choice_in(row->name))
        gtk_shortcut_set_arguments(shortcut, g_variant_new_string(choice_in(row->name)));
    return shortcut;
}

void commands_attach(commands *set, GtkWidget *window)
{
    if (set->window) {
        gtk_widget_insert_action_group(set->window, set->prefix, NULL);
        gtk_widget_remove_controller(set->window, set->keys);
    }

    set->window = window;
    if (!window)
        return;
    gtk_widget_insert_action_group(window, set->prefix, G_ACTION_GROUP(set->actions));
    set->keys = gtk_shortcut_controller_new();
    for (guint i = 0; i < set->bindings->len; i++) {
        const editor_command *row = g_array_index(set->bindings, command_binding, i).row;
        if (row->keys)
            gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(set->keys),
                                                 shortcut_of(set, row));
    }
    gtk_widget_add_controller(window, set->keys);
}

void commands_block(commands *set, bool is_blocked)
{
    set->is_blocked = is_blocked;
}

void commands_enable(commands *set, const char *name, bool is_enabled)
{
    if (choice_in(name))
        find(set, name)->is_disabled = !is_enabled;
    else
        g_simple_action_set_enabled(action_of(set, name), is_enabled);
}

void commands_hide(commands *set, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        find(set, *name)->is_disabled = true;
}

void commands_choose(commands *set, const char *name, const char *choice)
{
    g_simple_action_set_state(action_of(set, name), g_variant_new_string(choice));
}

void commands_switch(commands *set, const char *name, bool is_on)
{
    g_simple_action_set_state(action_of(set, name), g_variant_new_boolean(is_on));
}

const char *commands_choice(const commands *set, const char *name)
{
    g_autoptr(GVariant) state = g_action_get_state(G_ACTION(action_of(set, name)));
    return g_variant_get_string(state, NULL);
}

bool commands_is_on(const commands *set, const char *name)
{
    g_autoptr(GVariant) state = g_action_get_state(G_ACTION(action_of(set, name)));
    return g_variant_get_boolean(state);
}

static char *first_key(const editor_command *row)
{
    return row->keys ? g_strndup(row->keys, strcspn(row->keys, "|")) : NULL;
}

GtkWidget *commands_button(const commands *set, const char *name)
{
    const editor_command *row = find(set, name)->row;
    GtkWidget *button =
        row->is_switch || choice_in(name) ? gtk_toggle_button_new() : gtk_button_new();
    g_object_set(button, row->icon ? "icon-name" : "label", row->icon ? row->icon : row->title,
                 "focus-on-click", FALSE, NULL);

    g_autofree char *action = g_strconcat(set->prefix, ".", name, NULL);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
    widget_describe(button, row->title);

    g_autofree char *first = first_key(row);
    guint key;
    GdkModifierType modifiers;
    if (first && gtk_accelerator_parse(first, &key, &modifiers)) {
        g_autofree char *keys = gtk_accelerator_get_label(key, modifiers);
        g_autofree char *tip = g_strdup_printf("%s (%s)", row->title, keys);
        gtk_widget_set_tooltip_text(button, tip);
    }
    return button;
}

GtkWidget *commands_buttons(const commands *set, const char *names)
{
    GtkWidget *box = styled(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0), "linked");
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        gtk_box_append(GTK_BOX(box), commands_button(set, *name));
    return box;
}

GMenuModel *commands_menu(const commands *set, const char *names)
{
    GMenu *menu = g_menu_new();
    GMenu *section = NULL;
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++) {
        if (!section || **name == '|') {
            section = g_menu_new();
            g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
            g_object_unref(section);
        }
        const command_binding *b = NULL;
        if (**name == '?')
            b = look_up(set, *name + 1);
        else if (**name != '|')
            b = find(set, *name);
        if (!b || b->is_disabled)
            continue;
        g_autofree char *action = g_strconcat(set->prefix, ".", b->row->name, NULL);
        g_autofree char *key = first_key(b->row);
        g_autoptr(GMenuItem) item = g_menu_item_new(b->row->title, action);
        if (key)
            g_menu_item_set_attribute(item, "accel", "s", key);
        g_menu_append_item(section, item);
    }
    return G_MENU_MODEL(menu);
}

static void fill_menu(GtkMenuButton *button, void *set)
{
    g_autoptr(GMenuModel) menu = commands_menu(set, g_object_get_data(G_OBJECT(button), "names"));
    gtk_menu_button_set_menu_model(button, menu);
}

GtkWidget *commands_menu_button(const commands *set, const char *label, const char *names)
{
    GtkWidget *button = gtk_menu_button_new();
    g_object_set(button, "label", label, "use-underline", TRUE, "focus-on-click", FALSE, NULL);
    g_object_set_data_full(G_OBJECT(button), "names", g_strdup(names), g_free);
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(button), fill_menu, (void *)set, NULL);
    return button;
}

void commands_describe(const commands *set, GString *xml)
{
    const char *heading = NULL;
    for (guint i = 0; i < set->bindings->len; i++) {
        const command_binding *b = &g_array_index(set->bindings, command_binding, i);
        if (!b->row->keys || b->is_disabled)
            continue;
        if (g_strcmp0(heading, b->heading) != 0)
            g_string_append_printf(xml,
                                   "%s<child><object class='GtkShortcutsGroup'>"
                                   "<property name='title'>%s</property>",
                                   heading ? "</object></child>" : "", b->heading);
        heading = b->heading;
        g_autofree char *key = first_key(b->row);
        g_autofree char *line =
            g_markup_printf_escaped("<child><object class='GtkShortcutsShortcut'>"
                                    "<property name='title'>%s</property>"
                                    "<property name='accelerator'>%s</property></object></child>",
                                    b->row->title, key);
        g_string_append(xml, line);
    }
    g_string_append(xml, heading ? "</object></child>" : "");
}
