#include "assets/wesnoth/scenario/opening.h"

#include "assets/wesnoth/scenario/board.h"
#include "assets/wesnoth/scenario/positions.h"
#include "assets/wesnoth/scenario/sides.h"

#include <fellmap/internal/rect.h>
#include <fellmap/paint.h>

#include <string.h>

enum {
    MAX_PROPS = 1 << 20
};

typedef struct setup {
    const fell_tree *tree;
    const fell_wml_board *board;
    GArray *props;      /* One that is taken away again gets a cell off the map. */
    GHashTable *starts; /* From a variable's name to the start that was stored in it. */
    guint *holders;     /* For each hex and kind of prop, the latest one's index plus 1, or 0. */
} setup;

static const fell_point gone = {-1, -1};

static guint *holder_at(const setup *s, fell_prop_kind kind, fell_point cell)
{
    const size_t hex = (size_t)cell.y * (size_t)s->board->bounds.width + (size_t)cell.x;
    return &s->holders[hex * (FELL_PROP_TIME + 1) + kind];
}

/* A hex holds any number of items, and one of each other kind. */
static void put(const setup *s, fell_prop prop)
{
    guint *holder = holder_at(s, prop.kind, prop.cell);
    if (*holder && prop.kind != FELL_PROP_ITEM) {
        g_array_index(s->props, fell_prop, *holder - 1) = prop;
    } else if (s->props->len < MAX_PROPS) {
        g_array_append_val(s->props, prop);
        *holder = s->props->len;
    }
}

static void capture(const setup *s, fell_point cell, int32_t side)
{
    if (fell_rect_has_point(s->board->playable, cell) && fell_wml_board_is_village(s->board, cell))
        put(s, (fell_prop){.kind = FELL_PROP_FLAG, .cell = cell, .side = side});
}

static void put_on_filter(const setup *s, const fell_tag *filter, fell_prop prop)
{
    g_autoptr(GArray) cells = fell_wml_board_pick(s->board, s->tree, filter, s->starts);
    for (guint i = 0; i < cells->len; i++) {
        prop.cell = g_array_index(cells, fell_point, i);
        if (prop.kind == FELL_PROP_FLAG)
            capture(s, prop.cell, prop.side);
        else
            put(s, prop);
    }
}

static bool is_free(const setup *s, fell_point cell)
{
    return fell_rect_has_point(s->board->playable, cell) && !*holder_at(s, FELL_PROP_UNIT, cell);
}

/* False if it goes to the recall list, or to a place that only the running game knows. */
static bool find_unit_cell(const setup *s, const fell_tag *tag, int32_t side, fell_point *cell)
{
    g_autoptr(GArray) patches =
        fell_patches_parse(s->tree, fell_tag_find(tag, "x"), fell_tag_find(tag, "y"));
    if (patches->len > 0)
        return fell_patch_cell(&g_array_index(patches, fell_wml_patch, 0), cell);

    g_autofree char *start = g_strdup_printf("%d", side);
    const bool is_at_start =
        !fell_tag_is(tag, "unit") || strstr(fell_tag_text(tag, "placement"), "leader");
    const char *name = fell_tag_text(tag, "location_id");
    const fell_point *named =
        fell_wml_board_location(s->board, *name || !is_at_start ? name : start);
    if (named)
        *cell = *named;
    return named != NULL;
}

static void put_unit(const setup *s, const fell_tag *tag, int32_t side)
{
    fell_point wanted;
    if (!*fell_tag_text(tag, "type") || !find_unit_cell(s, tag, side, &wanted) ||
        !fell_rect_has_point(s->board->playable, wanted))
        return;

    /* The game puts it beside a hex that is taken. */
    fell_point cell = wanted;
    for (int turn = 0; !is_free(s, cell) && turn < fell_grid_sides(FELL_GRID_HEX); turn++)
        cell = fell_grid_neighbor(FELL_GRID_HEX, wanted, turn);
    if (!is_free(s, cell))
        return;
    const bool is_leader = fell_tag_find(tag, "canrecruit")
                               ? fell_wml_is_true(fell_tag_text(tag, "canrecruit"))
                               : !fell_tag_is(tag, "unit");
    const fell_tag *status = fell_tag_child(tag, "status");
    const bool is_petrified = status && fell_wml_is_true(fell_tag_text(status, "petrified"));
    put(s, (fell_prop){FELL_PROP_UNIT, cell, tag, side, is_leader, is_petrified});
    capture(s, cell, side);
}

/* For [kill], [petrify] and [unpetrify], if they name a unit by its id. */
static void change_units(const setup *s, const fell_tag *filter)
{
    const char *id = fell_tag_text(filter, "id");
    for (guint i = 0; *id && i < s->props->len; i++) {
        fell_prop *prop = &g_array_index(s->props, fell_prop, i);
        if (prop->kind != FELL_PROP_UNIT || prop->cell.x < 0 ||
            strcmp(fell_tag_text(prop->tag, "id"), id) != 0)
            continue;
        if (fell_tag_is(filter, "kill")) {
            *holder_at(s, FELL_PROP_UNIT, prop->cell) = 0;
            prop->cell = gone;
        } else {
            prop->is_petrified = fell_tag_is(filter, "petrify");
        }
    }
}

const fell_tag *fell_schedule_first(const fell_tag *tag)
{
    g_autoptr(GPtrArray) times = fell_tag_children(tag, "time");
    const uint64_t index = g_ascii_strtoull(fell_tag_text(tag, "current_time"), NULL, 10);
    return times->len > 0 ? times->pdata[index % times->len] : NULL;
}

/* For a tag of the scenario itself, or an action in one of its first events. */
static void act(const setup *s, const fell_tag *tag)
{
    const int32_t side = fell_location_side(fell_tag_text(tag, "side"));
    const fell_point *start = fell_wml_board_location(s->board, fell_tag_text(tag, "side"));
    if (fell_tag_is(tag, "unit"))
        put_unit(s, tag, side ? side : 1);
    else if (fell_tag_is(tag, "item"))
        put_on_filter(s, tag, (fell_prop){.kind = FELL_PROP_ITEM, .tag = tag});
    else if (fell_tag_is(tag, "label"))
        put_on_filter(s, tag, (fell_prop){.kind = FELL_PROP_LABEL, .tag = tag});
    else if (fell_tag_is(tag, "capture_village") && side)
        put_on_filter(s, tag, (fell_prop){.kind = FELL_PROP_FLAG, .side = side});
    else if (fell_tag_is(tag, "time_area") && fell_schedule_first(tag))
        put_on_filter(s, tag, (fell_prop){.kind = FELL_PROP_TIME, .tag = fell_schedule_first(tag)});
    else if (fell_tag_is(tag, "store_starting_location"))
        g_hash_table_insert(s->starts, (void *)fell_tag_text(tag, "variable"), (void *)start);
    else if (fell_tag_is(tag, "kill") || fell_tag_is(tag, "petrify") ||
             fell_tag_is(tag, "unpetrify"))
        change_units(s, tag);
}

static void set_up_side(const setup *s, const fell_tag *own, int32_t side)
{
    if (!fell_wml_is_true(fell_tag_text(own, "no_leader")))
        put_unit(s, own, side);
    for (const fell_tag *tag = own->first_child; tag; tag = tag->next) {
        if (fell_tag_is(tag, "unit") || fell_tag_is(tag, "leader"))
            put_unit(s, tag, side);
        else if (fell_tag_is(tag, "village"))
            put_on_filter(s, tag, (fell_prop){.kind = FELL_PROP_FLAG, .side = side});
    }
}

static void fire_events(const setup *s, const fell_tag *scenario, const char *name)
{
    for (const fell_tag *event = scenario->first_child; event; event = event->next) {
        g_auto(GStrv) names =
            fell_wml_split(fell_tag_is(event, "event") ? fell_tag_text(event, "name") : "");
        if (!g_strv_contains((const char *const *)names, name) ||
            fell_tag_child(event, "filter_condition"))
            continue;
        for (const fell_tag *tag = event->first_child; tag; tag = tag->next)
            act(s, tag);
    }
}

fell_status fell_wml_scenario_list_props(const fell_wml_scenario *scenario, const fell_view *view,
                                         const fell_terrain_set *terrain, GArray **props,
                                         fell_error *err)
{
    g_auto(fell_wml_board) board = {0};
    *props = NULL;
    FELL_TRY(fell_wml_board_read(view, terrain, &board, err));
    g_autoptr(GHashTable) starts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree guint *holders = g_new0(
        guint, (size_t)board.bounds.width * (size_t)board.bounds.height * (FELL_PROP_TIME + 1));
    const setup s = {&scenario->build->tree, &board, g_array_new(FALSE, FALSE, sizeof(fell_prop)),
                     starts, holders};

    g_autoptr(GPtrArray) sides = fell_wml_scenario_sides(scenario);
    for (guint i = 0; i < sides->len; i++)
        if (sides->pdata[i])
            set_up_side(&s, sides->pdata[i], (int32_t)i + 1);
    for (const fell_tag *tag = scenario->tag->first_child; tag; tag = tag->next)
        act(&s, tag);
    fire_events(&s, scenario->tag, "prestart");
    fire_events(&s, scenario->tag, "start");

    for (guint i = s.props->len; i-- > 0;)
        if (g_array_index(s.props, fell_prop, i).cell.x < 0)
            g_array_remove_index(s.props, i);
    *props = s.props;
    return FELL_OK;
}
