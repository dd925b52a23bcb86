#include "land/settings.h"

#include "base/widgets.h"
#include "land/numbers.h"

#include <math.h>

enum {
    MAX_CHOICES = 7,
    LARGEST_RADIUS = 2048,
    LARGEST_SEED = 999999,
};

#define HIGHEST_METERS 6553.5
#define STEEPEST_PERCENT 62.5

/* A number with the same ends has no field. */
typedef struct choice {
    const char *title;
    double value, min, max;
} choice;

#define GRADES                                                \
    {                                                         \
        {"At most", 0, 0, STEEPEST_PERCENT},                  \
        {                                                     \
            "Exactly", 0, -STEEPEST_PERCENT, STEEPEST_PERCENT \
        }                                                     \
    }

static const struct row_kind {
    const char *label, *number_name, *choice_name;
    guint digits;
    choice choices[MAX_CHOICES];
} row_kinds[SETTING_COUNT] = {
    [SETTING_RADIUS] = {"Radius", "Radius in Tiles ([ and ])",
                        .choices = {{NULL, 3, 0, LARGEST_RADIUS}}},
    [SETTING_SPREAD] = {"Radius", "Radius in Tiles ([ and ])",
                        .choices = {{NULL, 0, 0, LARGEST_RADIUS}}},
    [SETTING_QUAKE_RADIUS] = {"Radius", "Radius in Tiles ([ and ])",
                              .choices = {{NULL, FELL_DEFAULT_QUAKE_RADIUS, 1, LARGEST_RADIUS}}},
    [SETTING_MOVE] = {"Meters",
                      "Meters, in Steps of 0.1",
                      "By an Amount, or to a Height",
                      1,
                      {{"By", 1, 0.1, HIGHEST_METERS}, {"To", 50, 0, HIGHEST_METERS}}},
    [SETTING_LEVEL] = {"Meters",
                       "Height in Meters",
                       "To the Mean, or to a Height",
                       1,
                       {{.title = "Mean"}, {"To", 50, 0, HIGHEST_METERS}}},
    [SETTING_SHIFT] = {"Meters",
                       "Greatest Move in Meters",
                       "By the Radius, or as Given",
                       1,
                       {{.title = "Auto"}, {"Up to", 10, 0.1, HIGHEST_METERS}}},
    [SETTING_SEED] = {"Seed", "Seed of the Fault", .choices = {{NULL, 1, 0, LARGEST_SEED}}},
    [SETTING_ROAD_GRADE] = {"Grade %", "Grade in Percent", "Follow the Land, or Keep One Grade", 2,
                            GRADES},
    [SETTING_TRACK_GRADE] = {"Grade %", "Grade in Percent", "Follow the Land, or Keep One Grade", 2,
                             GRADES},
    [SETTING_CANAL_GRADE] = {"Grade %", "Grade in Percent", "Follow the Land, or Keep One Grade", 2,
                             GRADES},
    [SETTING_LINE] =
        {"Line", .choice_name = "As Drawn, With Viaducts and Tunnels, or the Cheapest Line",
         .choices = {{.title = "As drawn"}, {.title = "With structures"}, {.title = "Find a way"}}},
    [SETTING_START] = {"Start",
                       "Height of the Start in Meters",
                       "On the Ground, or at a Height",
                       1,
                       {{.title = "Ground"}, {"Meters", 50, 0, HIGHEST_METERS}}},
    [SETTING_OBJECT] = {"Object", .choice_name = "Kind of Object"},
    [SETTING_PART] = {"On", .choice_name = "Whole Tiles, or the Triangle Under the Pointer",
                      .choices = {{.title = "Whole tile"}, {.title = "Triangle"}}},
    [SETTING_REMOVAL] = {"Take", .choice_name = "What Is on the Tiles, or Whole Routes",
                         .choices = {{.title = "What is there"}, {.title = "Whole routes"}}},
    [SETTING_REASON] = {"Reason", .choice_name = "Reason of the Lock",
                        .choices = {{.title = "Yours; unlock all"},
                                    {.title = "Bedrock"},
                                    {.title = "Shore"},
                                    {.title = "River"},
                                    {.title = "Structure"},
                                    {.title = "Yours alone"},
                                    {.title = "Lake"}}},
    [SETTING_OVERRIDE] = {.label = "Override locks"},
};

typedef struct setting_row {
    settings *owner;
    GtkWidget *widget;
    GtkDropDown *list;
    GtkSpinButton *spin;
    choice choices[MAX_CHOICES]; /* Each remembers its value. */
    guint chosen;
} setting_row;

struct settings {
    map_session *session;
    void (*changed)(void *data);
    void *data;
    unsigned shown;
    GtkWidget *widget, *other_kind, *override;
    setting_row rows[SETTING_COUNT];
};

static bool has_number(const setting_row *r)
{
    return r->choices[r->chosen].max > r->choices[r->chosen].min;
}

static int32_t scaled(const setting_row *r, double factor)
{
    return (int32_t)lround(typed_number(r->spin) * factor);
}

static void tell(settings *s)
{
    if (s->shown)
        s->changed(s->data);
}

static void show_number(setting_row *r)
{
    const choice c = r->choices[r->chosen];
    gtk_widget_set_visible(GTK_WIDGET(r->spin), has_number(r));
    gtk_spin_button_set_range(r->spin, c.min, c.max);
    gtk_spin_button_set_value(r->spin, c.value);
}

static bool is_other_kind(const settings *s)
{
    const setting_row *r = &s->rows[SETTING_OBJECT];
    return r->chosen + 1 == g_list_model_get_n_items(gtk_drop_down_get_model(r->list));
}

/* So that the tools' keys work again. */
static void return_to_map(settings *s)
{
    gtk_widget_grab_focus(GTK_WIDGET(s->session->canvas));
}

static void follow_choice(setting_row *r)
{
    settings *s = r->owner;
    if (r->spin)
        r->choices[r->chosen].value = typed_number(r->spin);
    r->chosen = gtk_drop_down_get_selected(r->list);
    if (r->spin)
        show_number(r);
    gtk_widget_set_visible(s->other_kind, is_other_kind(s));
    return_to_map(s);
    tell(s);
}

static GtkStringList *kinds_of_objects(const fell_terrain_set *set)
{
    g_autoptr(GPtrArray) kinds = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(kinds, g_strdup("tree"));
    size_t count = 0;
    const fell_terrain *terrains = set ? fell_terrain_set_list(set, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        g_autofree char *valid = g_utf8_make_valid(terrains[i].buildings, -1);
        g_autofree char *lower = g_ascii_strdown(valid, -1);
        g_auto(GStrv) names = g_strsplit(lower, ",", -1);
        for (char **name = names; *name; name++)
            if (!g_strv_contains((const char *[]){"", "*", "road", "track", "canal", NULL},
                                 g_strstrip(*name)) &&
                !g_ptr_array_find_with_equal_func(kinds, *name, g_str_equal, NULL))
                g_ptr_array_add(kinds, g_strdup(*name));
    }

    g_ptr_array_add(kinds, g_strdup("Other"));
    g_ptr_array_add(kinds, NULL);
    return gtk_string_list_new((const char *const *)kinds->pdata);
}

static void add_list(settings *s, setting which)
{
    setting_row *r = &s->rows[which];
    GtkStringList *titles = which == SETTING_OBJECT ? kinds_of_objects(s->session->draft.terrain)
                                                    : gtk_string_list_new(NULL);
    for (size_t i = 0; i < MAX_CHOICES && r->choices[i].title; i++)
        gtk_string_list_append(titles, r->choices[i].title);
    GtkWidget *list = gtk_drop_down_new(G_LIST_MODEL(titles), NULL);
    gtk_widget_set_hexpand(list, TRUE);
    r->list = GTK_DROP_DOWN(widget_describe(list, row_kinds[which].choice_name));
    g_signal_connect_swapped(list, "notify::selected", G_CALLBACK(follow_choice), r);
    gtk_box_append(GTK_BOX(r->widget), list);
}

static void add_field(settings *s, setting_row *r, GtkWidget *field, const char *name)
{
    g_object_set(field, "width-chars", 5, "max-width-chars", 5, "hexpand", TRUE, NULL);
    g_signal_connect_swapped(field, "changed", G_CALLBACK(tell), s);
    g_signal_connect_swapped(gtk_editable_get_delegate(GTK_EDITABLE(field)), "activate",
                             G_CALLBACK(return_to_map), s);
    gtk_box_append(GTK_BOX(r->widget), widget_describe(field, name));
}

static GtkWidget *row_new(settings *s, setting which, GtkSizeGroup *labels)
{
    const struct row_kind *kind = &row_kinds[which];
    setting_row *r = &s->rows[which];
    r->owner = s;
    memcpy(r->choices, kind->choices, sizeof r->choices);
    if (which == SETTING_OVERRIDE) {
        s->override = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", kind->label, "focus-on-click",
                                   FALSE, "tooltip-text", "Let Locked Land Move", NULL);
        g_signal_connect_swapped(s->override, "toggled", G_CALLBACK(tell), s);
        return r->widget = s->override;
    }

    if (which >= SETTING_ROAD_GRADE && which <= SETTING_CANAL_GRADE)
        r->choices[0].value = fell_route_default_grade((const char *[]){
                                  "road", "track", "canal"}[which - SETTING_ROAD_GRADE]) /
                              100.0;

    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", kind->label, "xalign", 0.0F, NULL);
    gtk_size_group_add_widget(labels, label);
    r->widget = ROW(6, label);
    if (kind->choice_name)
        add_list(s, which);
    if (kind->number_name) {
        r->spin = GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(0, 1, kind->digits ? 0.1 : 1));
        gtk_spin_button_set_digits(r->spin, kind->digits);
        add_field(s, r, GTK_WIDGET(r->spin), kind->number_name);
        show_number(r);
    }
    return r->widget;
}

settings *settings_new(map_session *session, void (*changed)(void *data), void *data)
{
    settings *s = session_own(
        session, g_memdup2(&(settings){session, changed, .data = data}, sizeof *s), g_free);
    s->widget = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
    g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    for (setting i = 0; i < SETTING_COUNT; i++)
        gtk_box_append(GTK_BOX(s->widget), row_new(s, i, labels));
    s->other_kind =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", "Its name", "visible", FALSE, NULL);
    add_field(s, &s->rows[SETTING_OBJECT], s->other_kind, "Name of the Object");
    return s;
}

GtkWidget *settings_widget(const settings *s)
{
    return s->widget;
}

void settings_show(settings *s, unsigned shown)
{
    s->shown = shown;
    for (setting i = 0; i < SETTING_COUNT; i++)
        gtk_widget_set_visible(s->rows[i].widget, (shown >> i & 1) != 0);
    gtk_widget_set_visible(s->widget, shown != 0);
}

static char *chosen_kind(const settings *s)
{
    const char *kind = is_other_kind(s)
                           ? gtk_editable_get_text(GTK_EDITABLE(s->other_kind))
                           : gtk_string_object_get_string(
                                 gtk_drop_down_get_selected_item(s->rows[SETTING_OBJECT].list));
    return g_strstrip(g_ascii_strdown(kind, -1));
}

static void apply(const settings *s, setting which, fell_triangle triangle, plan *p)
{
    const setting_row *r = &s->rows[which];
    fell_order *order = &p->order;
    switch (which) {
    case SETTING_MOVE:
    case SETTING_LEVEL:
    case SETTING_START:
        order->has_height = r->chosen == 1;
        *(order->has_height ? &order->height : &order->amount) = scaled(r, 10);
        break;

    case SETTING_SHIFT:
        order->amount = scaled(r, 10);
        break;
    case SETTING_SEED:
        order->seed = (uint32_t)scaled(r, 1);
        break;
    case SETTING_ROAD_GRADE:
    case SETTING_TRACK_GRADE:
    case SETTING_CANAL_GRADE:
        order->follows_land = r->chosen == 0;
        order->grade = scaled(r, 100);
        break;
    case SETTING_LINE:
        order->builds_structures = r->chosen == 1;
        order->finds_line = r->chosen == 2;
        order->follows_land |= order->finds_line;
        order->grade = order->finds_line ? abs(order->grade) : order->grade;
        break;
    case SETTING_REMOVAL:
        order->removes_routes = r->chosen == 1;
        break;
    case SETTING_OBJECT:
        p->kind = chosen_kind(s);
        break;
    case SETTING_PART:
        order->triangles = r->chosen ? 1U << triangle : 0;
        break;
    case SETTING_REASON:
        order->locks = r->chosen ? 1U << (r->chosen - 1) : 0;
        break;
    case SETTING_OVERRIDE:
        order->overrides_locks = gtk_check_button_get_active(GTK_CHECK_BUTTON(s->override));
        break;
    default:
        order->radius = scaled(r, 1);
    }
}

void settings_apply(const settings *s, fell_triangle triangle, plan *p)
{
    for (setting i = 0; i < SETTING_COUNT; i++)
        if (s->shown >> i & 1)
            apply(s, i, triangle, p);
}

static const setting_row *radius_row(const settings *s)
{
    for (setting i = SETTING_RADIUS; i <= SETTING_QUAKE_RADIUS; i++)
        if (s->shown >> i & 1)
            return &s->rows[i];
    return NULL;
}

int32_t settings_radius(const settings *s)
{
    return radius_row(s) ? scaled(radius_row(s), 1) : 0;
}

void settings_widen(settings *s, int32_t by)
{
    const int32_t radius = settings_radius(s);
    const int32_t step = 1 + radius / 8;
    if (radius_row(s))
        gtk_spin_button_set_value(radius_row(s)->spin, radius + by * step);
}

void settings_pick_level(settings *s, int32_t height)
{
    gtk_drop_down_set_selected(s->rows[SETTING_LEVEL].list, 1);
    gtk_spin_button_set_value(s->rows[SETTING_LEVEL].spin, height / 10.0);
}

void settings_next_seed(settings *s)
{
    const setting_row *r = &s->rows[SETTING_SEED];
    gtk_spin_button_set_value(r->spin, (scaled(r, 1) + 1) % (LARGEST_SEED + 1));
}
