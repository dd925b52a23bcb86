#include "map/palette.h"

#include "base/dialogs.h"
#include "base/preferences.h"
#include "base/widgets.h"
#include "map/swatches.h"

#include <fellmap/internal/code.h>
#include <fellmap/internal/database.h>

enum {
    THEME_PIXELS = 20,
    THEMES_ACROSS = 3,
};

typedef enum theme_kind {
    KIND_ALL,
    KIND_FAVORITES,
    KIND_MAP,
    KIND_ENCOUNTERED,
    KIND_THEME,
} theme_kind;

typedef struct theme {
    palette *palette;
    theme_kind kind;
    const char *name, *title;
    const swatch *example;
    GtkWidget *image;
    GtkToggleButton *button;
} theme;

struct palette {
    map_session *session;
    swatches *swatches;
    guint shown; /* How many swatches have a widget. */
    GPtrArray *themes;
    const fell_terrain_set *themed; /* The set whose themes have their buttons. */
    const theme *theme;
    swatch *held[2];
    GtkWidget *widget, *search, *heading, *empty, *star, *held_images[2], *held_names[2];
    GtkFlowBox *grid;
    GtkGrid *theme_grid;
    GtkWidget *lists; /* The buttons of the kinds that are no theme. */
    int named_themes;
    GtkToggleButton *first_theme;
};

/* Small themes share the button of a larger one. */
static const struct theme_group {
    const char *theme, *with, *title;
} theme_groups[] = {
    {"mountain", "hills", "Hills and Mountains"},
    {"keep", "castle", "Castles and Keeps"},
    {"swamp", "water", "Water and Swamps"},
    {"lava", "cave", NULL},
    {"bedrock", "cave", NULL},
};

static const char *button_theme(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(theme_groups); i++)
        if (g_str_equal(name, theme_groups[i].theme))
            return theme_groups[i].with;
    return name;
}

static bool is_in_theme(const swatch *s, const theme *t)
{
    if (t->kind != KIND_THEME)
        return (bool[]){s->is_listed || (s->is_used && !*s->themes), s->is_favorite, s->is_used,
                        s->is_encountered}[t->kind];
    for (char **name = s->themes; *name && s->is_listed; name++)
        if (g_str_equal(button_theme(*name), t->name))
            return true;
    return false;
}

static swatch *swatch_of(GtkFlowBoxChild *child)
{
    return g_object_get_data(G_OBJECT(child), "swatch");
}

/* A search looks past the theme. */
static gboolean is_offered(GtkFlowBoxChild *child, void *data)
{
    const palette *p = data;
    const swatch *s = swatch_of(child);
    const char *words = gtk_editable_get_text(GTK_EDITABLE(p->search));
    if (!*words)
        return is_in_theme(s, p->theme);
    g_autofree char *title = g_utf8_casefold(s->title, -1);
    g_autofree char *part = g_utf8_casefold(words, -1);
    return strstr(title, part) != NULL;
}

static void refilter(palette *p)
{
    static const char *const hints[] = {
        [KIND_ALL] = "This map has no terrain set. Add a code, or pick a cell with Ctrl+click.",
        [KIND_FAVORITES] = "Choose a terrain and press the star to keep it here.",
        [KIND_MAP] = "",
        [KIND_ENCOUNTERED] = "Wesnoth lists here the terrain that you have seen in play.",
        [KIND_THEME] = ""};
    gtk_flow_box_invalidate_filter(p->grid);
    bool any = false;
    for (guint i = 0; i < p->shown && !any; i++)
        any = is_offered(gtk_flow_box_get_child_at_index(p->grid, (int)i), p);
    const bool is_search = *gtk_editable_get_text(GTK_EDITABLE(p->search));
    label_printf(p->heading, "%s", is_search ? "Search Results" : p->theme->title);
    gtk_toggle_button_set_active(p->theme->button, !is_search);
    label_printf(p->empty, "%s", is_search ? "No terrain matches." : hints[p->theme->kind]);
    gtk_widget_set_visible(p->empty, !any);
}

static void show_picture(GtkWidget *image, const swatch *s)
{
    if (gtk_image_get_paintable(GTK_IMAGE(image)) != (GdkPaintable *)s->picture)
        gtk_image_set_from_paintable(GTK_IMAGE(image), (GdkPaintable *)s->picture);
}

static void show_star(palette *p)
{
    commands_switch(p->session->commands, "favorite", p->held[0]->is_favorite);
    gtk_button_set_icon_name(GTK_BUTTON(p->star),
                             p->held[0]->is_favorite ? "starred-symbolic" : "non-starred-symbolic");
}

static void add_named_themes(palette *p);

static void show_title(const swatch *s)
{
    GtkWidget *child = gtk_widget_get_parent(s->image);
    if (g_strcmp0(gtk_widget_get_tooltip_text(child), s->title) != 0)
        widget_describe(child, s->title);
}

static void refresh(void *data)
{
    palette *p = data;
    const GPtrArray *list = swatches_list(p->swatches);
    for (; p->shown < list->len; p->shown++) {
        swatch *s = list->pdata[p->shown];
        s->image = g_object_new(GTK_TYPE_IMAGE, "pixel-size", SWATCH_PIXELS, NULL);
        styled(s->image, "swatch");
        GtkWidget *child = g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", s->image, NULL);
        g_object_set_data(G_OBJECT(child), "swatch", s);
        gtk_flow_box_append(p->grid, child);
    }
    if (p->themed != p->session->draft.terrain)
        add_named_themes(p);

    for (guint i = 0; i < list->len; i++) {
        const swatch *s = list->pdata[i];
        show_title(s);
        show_picture(s->image, s);
    }
    for (guint i = 0; i < p->themes->len; i++) {
        const theme *t = p->themes->pdata[i];
        if (t->example)
            show_picture(t->image, t->example);
    }

    for (int i = 0; i < 2; i++) {
        show_picture(p->held_images[i], p->held[i]);
        label_printf(p->held_names[i], "%s", p->held[i]->title);
    }
    show_star(p);
    refilter(p);
}

static void hold(palette *p, swatch *s, bool is_secondary)
{
    p->held[is_secondary] = s;
    refresh(p);
    gtk_flow_box_select_child(p->grid,
                              GTK_FLOW_BOX_CHILD(gtk_widget_get_parent(p->held[0]->image)));
}

static void pick(void *data, const fell_palette_entry *entry, bool is_secondary)
{
    palette *p = data;
    hold(p, swatches_get(p->swatches, entry), is_secondary);
}

static const fell_palette_entry *held_entry(const void *p, bool is_secondary)
{
    return &((const palette *)p)->held[is_secondary]->entry;
}

paint_source palette_source(palette *p)
{
    return (paint_source){held_entry, pick, p};
}

static void choose(palette *p, swatch *s, bool is_secondary)
{
    hold(p, s, is_secondary);
    take_painting_tool(p->session);
}

static void choose_first(palette *p, GtkFlowBoxChild *child)
{
    choose(p, swatch_of(child), false);
    gtk_widget_grab_focus(GTK_WIDGET(p->session->canvas));
}

static void choose_second(palette *p, int presses G_GNUC_UNUSED, double x, double y)
{
    GtkFlowBoxChild *child = gtk_flow_box_get_child_at_pos(p->grid, (int)x, (int)y);
    if (child)
        choose(p, swatch_of(child), true);
}

/* A whole code comes first, then one in other letter case, then the shortest name. */
static size_t distance(GtkFlowBoxChild *child, const char *words)
{
    const swatch *s = swatch_of(child);
    return g_str_equal(s->code, words)               ? 0
           : g_ascii_strcasecmp(s->code, words) == 0 ? 1
                                                     : strlen(s->title) + 1;
}

static void choose_found(palette *p)
{
    const char *words = gtk_editable_get_text(GTK_EDITABLE(p->search));
    GtkFlowBoxChild *best = NULL;
    for (guint i = 0; i < p->shown; i++) {
        GtkFlowBoxChild *child = gtk_flow_box_get_child_at_index(p->grid, (int)i);
        if (is_offered(child, p) && (!best || distance(child, words) < distance(best, words)))
            best = child;
    }
    if (best)
        choose_first(p, best);
}

static void stop_search(palette *p)
{
    gtk_editable_set_text(GTK_EDITABLE(p->search), "");
    gtk_widget_grab_focus(GTK_WIDGET(p->session->canvas));
}

static void choose_theme(const theme *t)
{
    t->palette->theme = t;
    gtk_editable_set_text(GTK_EDITABLE(t->palette->search), "");
    refilter(t->palette);
}

static GtkWidget *theme_face(theme *t, const char *icon)
{
    t->image =
        g_object_new(GTK_TYPE_IMAGE, "icon-name", icon, "pixel-size", icon ? 16 : THEME_PIXELS,
                     "height-request", THEME_PIXELS, "width-request", THEME_PIXELS, NULL);
    if (icon)
        return t->image;

    g_autofree char *capitalized = g_strdup(t->name);
    capitalized[0] = g_ascii_toupper(t->name[0]);
    GtkWidget *name = line_new(capitalized, "caption");
    g_object_set(name, "hexpand", TRUE, "max-width-chars", 1, NULL);
    return ROW(4, styled(t->image, "swatch"), name);
}

static void add_theme(palette *p, theme source, const char *title, const char *icon)
{
    theme *t = g_memdup2(&source, sizeof source);
    t->title = g_intern_string(title);
    t->button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", theme_face(t, icon), "group",
                             p->first_theme, "focus-on-click", FALSE, NULL);
    GtkWidget *button = widget_describe(styled(GTK_WIDGET(t->button), "flat tile"), title);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(choose_theme), t);
    g_ptr_array_add(p->themes, t);
    p->first_theme = p->first_theme ? p->first_theme : t->button;

    if (icon) {
        gtk_box_append(GTK_BOX(p->lists), button);
        return;
    }
    const int index = p->named_themes++;
    gtk_grid_attach(p->theme_grid, button, index % THEMES_ACROSS, index / THEMES_ACROSS, 1, 1);
}

/* A terrain with fewer themes shows one better, and an overlay is mostly the ground beneath it. */
static guint vagueness(const swatch *s)
{
    return 2 * g_strv_length(s->themes) + !*s->entry.terrain;
}

static void add_named_theme(palette *p, const char *name, const swatch *example)
{
    for (guint i = 0; i < p->themes->len; i++) {
        theme *t = p->themes->pdata[i];
        if (g_strcmp0(t->name, name) != 0)
            continue;
        if (vagueness(example) < vagueness(t->example))
            t->example = example;
        return;
    }

    g_autofree char *capitalized = g_strdup(name);
    capitalized[0] = g_ascii_toupper(name[0]);
    const char *title = capitalized;
    for (size_t i = 0; i < G_N_ELEMENTS(theme_groups); i++)
        if (theme_groups[i].title && g_str_equal(name, theme_groups[i].with))
            title = theme_groups[i].title;
    add_theme(p, (theme){p, KIND_THEME, g_intern_string(name), .example = example}, title, NULL);
}

static void add_named_themes(palette *p)
{
    p->themed = p->session->draft.terrain;
    const GPtrArray *list = swatches_list(p->swatches);
    for (guint i = 0; i < list->len; i++) {
        const swatch *s = list->pdata[i];
        for (char **name = s->themes; *name && s->is_listed; name++)
            if (**name)
                add_named_theme(p, button_theme(*name), s);
    }
}

static void add_themes(palette *p)
{
    add_theme(p, (theme){p, .kind = KIND_ALL}, "All Terrain", "view-app-grid-symbolic");
    add_theme(p, (theme){p, .kind = KIND_FAVORITES}, "Favorites", "starred-symbolic");
    add_theme(p, (theme){p, .kind = KIND_MAP}, "In This Map", "fell-map-symbolic");
    if (p->session->draft.is_wesnoth)
        add_theme(p, (theme){p, .kind = KIND_ENCOUNTERED}, "Encountered", "view-reveal-symbolic");

    add_named_themes(p);
    gtk_toggle_button_set_active(p->first_theme, TRUE);
    p->theme = p->themes->pdata[0];
}

static bool check_code(form *f, void *data)
{
    const draft *d = &((palette *)data)->session->draft;
    g_autofree char *code = g_strstrip(g_strdup(form_text(f, "Code")));
    fell_entry_text storage;
    const fell_palette_entry entry = fell_entry_split(code, &storage);
    fell_code packed;
    const char *fault = NULL;
    if (!*entry.terrain && !*entry.overlay)
        fault = d->is_wesnoth ? "Such as Zg, ^Zb or Gg^Zb." : "The id of a terrain.";
    else if (strpbrk(code, ",*!\"") || strchr(entry.overlay, '^'))
        fault = "A code holds no comma, quote, * or !, and at most one ^.";
    else if (d->is_wesnoth &&
             (!fell_code_parse(code, strlen(code), &packed) || strpbrk(code, " \t")))
        fault = "Each layer of a Wesnoth code has up to four characters, and no space.";

    g_autofree char *title = entry_title(d->terrain, &entry);
    form_note(f, "%s", fault ? fault : title);
    return !fault;
}

static void add_code(form *f, void *data)
{
    palette *p = data;
    g_autofree char *code = g_strstrip(g_strdup(form_text(f, "Code")));
    swatch *s = swatches_get_code(p->swatches, code);
    s->is_listed = true;
    choose(p, s, false);
}

static void ask_for_code(void *data)
{
    palette *p = data;
    form *f = form_new(p->widget, "Add a Terrain Code",
                       "Terrain that the set lacks is drawn as its code.", "_Add");
    gtk_entry_set_max_length(GTK_ENTRY(form_add_text(f, "Code", "")), FELL_MAX_NAME / 4);
    form_show(f, (form_handler){add_code, check_code, .data = p});
}

static void toggle_favorite(void *data)
{
    palette *p = data;
    p->held[0]->is_favorite = commands_is_on(p->session->commands, "favorite");
    preferences_set_listed("favorites", p->held[0]->code, p->held[0]->is_favorite);
    show_star(p);
    refilter(p);
}

static void swap(void *data)
{
    palette *p = data;
    swatch *second = p->held[1];
    p->held[1] = p->held[0];
    hold(p, second, false);
}

static void begin_search(void *data)
{
    palette *p = data;
    gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(p->widget)), p->widget);
    gtk_widget_grab_focus(p->search);
    gtk_editable_select_region(GTK_EDITABLE(p->search), 0, -1);
}

static const editor_command palette_commands[] = {
    {"search", "Search Terrain", "<Control>f", .run = begin_search},
    {"swap", "Swap Left and Right Terrain", "<Shift>x", swap,
     .icon = "object-flip-vertical-symbolic"},
    {"favorite", "Keep as a Favorite", "<Control>d", toggle_favorite, "starred-symbolic", true},
    {"add-code", "Add a Terrain Code…", "<Control>k", ask_for_code, .icon = "list-add-symbolic"},
    {0},
};

static GtkWidget *held_row(palette *p, int index, const char *mouse_button, GtkWidget *button)
{
    p->held_images[index] = styled(g_object_new(GTK_TYPE_IMAGE, "pixel-size", 32, NULL), "swatch");
    p->held_names[index] = line_new("", "");
    g_object_set(p->held_names[index], "hexpand", TRUE, "max-width-chars", 1, "ellipsize",
                 PANGO_ELLIPSIZE_MIDDLE, NULL);
    return ROW(8, p->held_images[index],
               COLUMN(0, line_new(mouse_button, "caption dim-label"), p->held_names[index]),
               styled(button, "flat"));
}

static void destroy(void *data)
{
    g_ptr_array_unref(((palette *)data)->themes);
    g_free(data);
}

/* For a set without the usual water. On a blank map, the map's own terrain would paint nothing. */
static swatch *first_to_paint(palette *p)
{
    const fell_view *view = fell_map_view(p->session->draft.map);
    const size_t count = fell_view_palette_size(view);
    const fell_palette_entry last = fell_view_palette_entry(view, count - 1);

    const GPtrArray *list = swatches_list(p->swatches);
    for (guint i = 0; count == 1 && i < list->len; i++) {
        swatch *s = list->pdata[i];
        if (s->is_listed && s != p->held[1] && !fell_is_mandatory_id(s->code))
            return s;
    }
    return swatches_get(p->swatches, &last);
}

static void hold_defaults(palette *p)
{
    const draft *d = &p->session->draft;
    const fell_palette_entry blank = draft_blank(d);
    const char *water = fell_terrain_set_conventions(d->terrain)->water;
    p->held[1] = swatches_get(p->swatches, &blank);
    hold(p,
         d->terrain && fell_terrain_set_find(d->terrain, water)
             ? swatches_get_code(p->swatches, water)
             : first_to_paint(p),
         false);
}

palette *palette_new(map_session *session)
{
    palette *p = session_own(session, g_new0(palette, 1), destroy);
    p->session = session;
    p->swatches = swatches_new(session, refresh, p);
    p->themes = g_ptr_array_new_with_free_func(g_free);
    commands_add(session->commands, "Terrain", palette_commands, p);
    p->search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", "Name or code", "hexpand",
                             TRUE, "search-delay", 0, NULL);
    g_signal_connect_swapped(widget_describe(p->search, "Search Terrain"), "search-changed",
                             G_CALLBACK(refilter), p);
    g_signal_connect_swapped(p->search, "activate", G_CALLBACK(choose_found), p);
    g_signal_connect_swapped(p->search, "stop-search", G_CALLBACK(stop_search), p);
    p->theme_grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, NULL);
    p->lists = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    p->heading = line_new("", "heading");
    g_object_set(p->heading, "hexpand", TRUE, "max-width-chars", 1, NULL);
    p->empty = paragraph_new("", "dim-label");
    p->grid = g_object_new(GTK_TYPE_FLOW_BOX, "homogeneous", TRUE, "valign", GTK_ALIGN_START,
                           "min-children-per-line", 6, "max-children-per-line", 16, NULL);
    add_themes(p);
    gtk_flow_box_set_filter_func(p->grid, is_offered, p, NULL);
    g_signal_connect_swapped(p->grid, "child-activated", G_CALLBACK(choose_first), p);

    GtkEventController *right =
        g_object_new(GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);
    g_signal_connect_swapped(right, "pressed", G_CALLBACK(choose_second), p);
    gtk_widget_add_controller(styled(GTK_WIDGET(p->grid), "tile-grid"), right);
    p->star = commands_button(session->commands, "favorite");
    p->widget = COLUMN(6, held_row(p, 0, "Left button", p->star),
                       held_row(p, 1, "Right button", commands_button(session->commands, "swap")),
                       ROW(6, p->search, commands_button(session->commands, "add-code")),
                       GTK_WIDGET(p->theme_grid), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL),
                       ROW(6, p->heading, p->lists), p->empty, scroller_new(GTK_WIDGET(p->grid)));
    hold_defaults(p);
    return p;
}

GtkWidget *palette_widget(const palette *p)
{
    return p->widget;
}
