#include "recipe/controls.h"

#include "base/widgets.h"

enum {
    LARGEST_DRAWN_SEED = 999999
};

/* By the text, since the value follows only when the user leaves the field. */
static void read_seed(GtkEditable *field, controls *c)
{
    gint64 seed;
    if (!g_ascii_string_to_signed(gtk_editable_get_text(field), 10, INT32_MIN, INT32_MAX, &seed,
                                  NULL) ||
        seed == c->draft->seed)
        return;
    c->draft->seed = (int32_t)seed;
    c->reseeded(c->data);
}

void controls_set_seed(controls *c, int32_t seed)
{
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(c->seed), seed);
}

static void shuffle(void *c)
{
    controls_set_seed(c, g_random_int_range(1, LARGEST_DRAWN_SEED));
}

static bool parse_size(const char *text, fell_point *size)
{
    g_autofree char *copy = g_strdup(text);
    g_auto(GStrv) sides =
        g_regex_split_simple("\\s*(?:x|×)\\s*", g_strstrip(copy), G_REGEX_CASELESS, 0);
    gint64 width = 0;
    gint64 height = 0;
    const bool is_valid =
        !*copy || (g_strv_length(sides) == 2 &&
                   g_ascii_string_to_signed(sides[0], 10, 1, FELL_MAX_SIDE, &width, NULL) &&
                   g_ascii_string_to_signed(sides[1], 10, 1, FELL_MAX_SIDE, &height, NULL));
    *size = is_valid ? (fell_point){(int32_t)width, (int32_t)height} : (fell_point){0, 0};
    return is_valid;
}

/* A faulty size counts as none, and not as whichever part of it was typed first. */
static void read_size(GtkEditable *field, controls *c)
{
    if (parse_size(gtk_editable_get_text(field), &c->draft->size))
        gtk_widget_remove_css_class(GTK_WIDGET(field), "error");
    else
        gtk_widget_add_css_class(GTK_WIDGET(field), "error");
    c->changed(c->data);
}

static void read_grid(GtkDropDown *list, GParamSpec *spec G_GNUC_UNUSED, controls *c)
{
    c->draft->grid = (grid_choice)gtk_drop_down_get_selected(list);
    c->changed(c->data);
}

static void read_engine(GtkDropDown *list, GParamSpec *spec G_GNUC_UNUSED, controls *c)
{
    const guint chosen = gtk_drop_down_get_selected(list);
    c->draft->has_engine = chosen > 0;
    c->draft->engine = (fell_engine)(MAX(chosen, 1) - 1);
    c->changed(c->data);
}

/* Each field writes back only its own part of the draft. */
void controls_follow_draft(controls *c)
{
    const recipe_draft *d = c->draft;
    g_autofree char *size =
        d->size.x ? g_strdup_printf("%dx%d", d->size.x, d->size.y) : g_strdup("");
    gtk_editable_set_text(GTK_EDITABLE(c->size), size);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(c->grid), d->grid);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(c->engine), d->has_engine ? d->engine + 1 : 0);
    controls_set_seed(c, d->seed);
}

void controls_follow_engine(controls *c, fell_engine engine)
{
    gtk_widget_set_sensitive(c->grid_row, engine == FELL_ENGINE_FELLMAP);
}

static GtkWidget *labeled(const char *label, GtkWidget *field, const char *description)
{
    GtkWidget *words = gtk_label_new_with_mnemonic(label);
    gtk_label_set_mnemonic_widget(GTK_LABEL(words), field);
    return ROW(6, words, widget_describe(field, description));
}

GtkWidget *controls_build(controls *c, commands *set)
{
    static const editor_command table[] = {
        {"shuffle", "Random Seed", "<Control>r", shuffle,
         .icon = "media-playlist-shuffle-symbolic"},
        {0},
    };
    static const char *const grids[] = {"Automatic", "Squares", "Hexes", "Wesnoth", NULL};
    static const char *const engines[] = {"Automatic", "OpenClonk", "LegacyClonk", "fellmap", NULL};
    commands_add(set, "Recipe", table, c);
    c->seed = gtk_spin_button_new_with_range(INT32_MIN, INT32_MAX, 1);
    g_object_set(c->seed, "value", (double)c->draft->seed, "width-chars", 7, "max-width-chars", 7,
                 NULL);

    c->size = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", "Automatic", "width-chars", 12,
                           "max-width-chars", 12, NULL);
    c->grid = gtk_drop_down_new_from_strings(grids);
    c->engine = gtk_drop_down_new_from_strings(engines);
    g_signal_connect(c->seed, "changed", G_CALLBACK(read_seed), c);
    g_signal_connect(c->size, "changed", G_CALLBACK(read_size), c);
    g_signal_connect(c->grid, "notify::selected", G_CALLBACK(read_grid), c);
    g_signal_connect(c->engine, "notify::selected", G_CALLBACK(read_engine), c);
    c->grid_row = labeled("_Grid", c->grid, "Grid, for the fellmap engine");
    return ROW(14,
               ROW(4, labeled("See_d", c->seed, "Seed of the random numbers"),
                   commands_button(set, "shuffle")),
               labeled("Si_ze", c->size, "Size, such as 400x200, in place of the recipe's"),
               c->grid_row,
               labeled("_Engine", c->engine,
                       "Engine; the automatic one goes by the names of the file and its folder"));
}
