/* The forms for what works on the whole map: erosion, rivers, filling pits and scaling. */
#include "land/land_editor.h"

#include "base/dialogs.h"

#include <math.h>

enum {
    MAX_TICKS = 100000,
    MIN_CATCHMENT = 16,
};

/* Takes the label. */
static void commit(land_editor *l, const char *title, fell_order order, char *label)
{
    plan *p = plan_new(title, order.tool);
    p->order = order;
    p->order.terrain = l->session->draft.terrain;
    p->label = label;
    land_editor_commit(l, p);
}

static form *form_for(const land_editor *l, const char *heading, const char *body,
                      const char *accept)
{
    return form_new(GTK_WIDGET(l->session->page), heading, body, accept);
}

static void add_seed_and_locks(form *f)
{
    form_add_number(f, "Seed", g_random_int_range(1, 10000), 0, INT32_MAX, 1);
    form_add_switch(f, "Override locks", false);
}

static void erode(form *f, land_editor *l, fell_order order, const char *kind)
{
    order.seed = (uint32_t)form_number(f, "Seed");
    order.overrides_locks = form_is_on(f, "Override locks");
    commit(l, "Erosion", order, g_strdup_printf("erode %s, seed %u", kind, order.seed));
}

static void carve(form *f, void *l)
{
    erode(f, l, (fell_order){FELL_TOOL_CARVE, .strength = (int32_t)form_number(f, "Strength in %")},
          "by streams");
}

static void ask_carving(void *l)
{
    form *f = form_for(l, "Erode Valleys",
                       "Streams carve the whole map. Do this before you place rivers and build.",
                       "_Erode");
    form_add_number(f, "Strength in %", 100, 1, 1000, 5);
    add_seed_and_locks(f);
    form_show(f, (form_handler){carve, .data = l});
}

static void creep(form *f, void *l)
{
    erode(f, l, (fell_order){FELL_TOOL_ERODE, .ticks = (uint32_t)form_number(f, "Ticks")},
          "gently");
}

static void ask_creeping(void *l)
{
    form *f = form_for(l, "Erode Gently",
                       "Steep slopes creep, as in a game. In 16 ticks, each vertex may pass 0.1 m "
                       "of earth to a neighbor.",
                       "_Erode");
    form_add_number(f, "Ticks", 160, 1, MAX_TICKS, 16);
    add_seed_and_locks(f);
    form_show(f, (form_handler){creep, .data = l});
}

static void make_rivers(form *f, void *l)
{
    const int32_t breach = (int32_t)lround(10 * form_number(f, "Breach in meters"));
    commit(l, "Rivers",
           (fell_order){FELL_TOOL_RIVERS, .catchment = (uint32_t)form_number(f, "Catchment"),
                        .breach = breach ? breach : FELL_NO_BREACH},
           g_strdup("rivers"));
}

static bool check_rivers(form *f, void *data G_GNUC_UNUSED)
{
    const double catchment = form_number(f, "Catchment");
    if (catchment < 1)
        form_note(f, "A catchment of 0 picks one that suits the map.");
    else if (catchment < MIN_CATCHMENT)
        form_note(f, "A catchment is at least %d vertices.", MIN_CATCHMENT);
    else
        form_note(f, "Each spring drains %.2f km².",
                  catchment * FELL_TILE_METERS * FELL_TILE_METERS / 1e6);
    return catchment < 1 || catchment >= MIN_CATCHMENT;
}

static void ask_rivers(void *l)
{
    form *f = form_for(l, "Make Rivers",
                       "A spring goes wherever as many vertices drain as the catchment says. Its "
                       "river breaches the rims of pits.",
                       "_Make");
    form_add_number(f, "Catchment", 0, 0, INT32_MAX, 256);
    form_add_number(f, "Breach in meters", 10, 0, 10, 0.1);
    form_show(f, (form_handler){make_rivers, check_rivers, .data = l});
}

static void fill_pits(form *f, void *l)
{
    commit(l, "Filling Pits",
           (fell_order){FELL_TOOL_FILL_PITS, .drains_diagonally = form_is_on(f, "Drain diagonally"),
                        .overrides_locks = form_is_on(f, "Override locks")},
           g_strdup("fill-pits"));
}

static void ask_pits(void *l)
{
    form *f = form_for(l, "Fill Pits",
                       "Each hollow rises to where it would spill, at the usual price.", "_Fill");
    form_add_switch(f, "Drain diagonally", false);
    form_add_switch(f, "Override locks", false);
    form_show(f, (form_handler){fill_pits, .data = l});
}

static void scale(form *f, void *l)
{
    const double percent = form_number(f, "Height in %");
    commit(l, "Scaling", (fell_order){FELL_TOOL_SCALE, .z_scale = percent / 100},
           g_strdup_printf("scale to %g%%", percent));
}

static void ask_scale(void *l)
{
    form *f = form_for(l, "Scale Heights",
                       "All distances from sea level change, with the water and the routes. The "
                       "coast stays in place.",
                       "_Scale");
    form_add_number(f, "Height in %", 50, 1, 10000, 5);
    form_show(f, (form_handler){scale, .data = l});
}

void land_nature_add(land_editor *l)
{
    static const editor_command table[] = {
        {"carve", "Erode Valleys…", .run = ask_carving},
        {"creep", "Erode Gently…", .run = ask_creeping},
        {"rivers", "Make Rivers…", .run = ask_rivers},
        {"fill-pits", "Fill Pits…", .run = ask_pits},
        {"scale-heights", "Scale Heights…", .run = ask_scale},
        {0},
    };
    commands_add(l->session->commands, "Land", table, l);
}
