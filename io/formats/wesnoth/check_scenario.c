#include "formats/wesnoth/check_scenario.h"

#include "assets/wesnoth/scenario/positions.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/rect.h>

#include <string.h>

enum {
    /* Authors write such numbers for "nowhere" and for "as far as the map goes". */
    FIRST_SENTINEL = 99
};

typedef struct checker {
    const fell_scenario_check *check;
    const fell_wml_board *board; /* The scenario's own map, or NULL. */
    bool has_other_map;          /* It may be replaced by one of another size. */
    bool has_mask;
    bool makes_locations;
    GArray *altered; /* Of fell_rect: where an action changes the terrain. */
} checker;

static void warn(const checker *c, size_t offset, fell_error_code code, const char *format, ...)
    FELL_PRINTF(4, 5);

static void warn(const checker *c, size_t offset, fell_error_code code, const char *format, ...)
{
    fell_error problem;
    va_list values;
    va_start(values, format);
    fell_error_vset(&problem, FELL_OK, format, values);
    va_end(values);
    fell_error_set_code(&problem, code);
    c->check->report(c->check->user, offset, &problem);
}

/* What a macro of another file says may well suit another map. */
static bool is_own_text(const checker *c, size_t offset)
{
    const fell_wml_scenario *scenario = c->check->scenario;
    return fell_expansion_trace(&scenario->build->tree.expansion, offset, offset + 1).source ==
           scenario->file;
}

static void note_altered(checker *c, const fell_tag *tag)
{
    g_autoptr(GArray) patches = fell_patches_parse(
        &c->check->scenario->build->tree, fell_tag_find(tag, "x"), fell_tag_find(tag, "y"));
    const fell_rect all = c->board->bounds;
    if (patches->len == 0 || fell_tag_find(tag, "radius") || fell_tag_child(tag, "or"))
        g_array_append_val(c->altered, all);
    for (guint i = 0; i < patches->len; i++) {
        fell_rect area;
        if (fell_patch_rect(&g_array_index(patches, fell_wml_patch, i), all, &area))
            g_array_append_val(c->altered, area);
    }
}

/* Whether the hex still has the terrain that the map gives it. */
static bool is_as_drawn(const checker *c, fell_point cell)
{
    bool is_altered =
        c->has_other_map || c->has_mask || !fell_rect_has_point(c->board->playable, cell);
    for (guint i = 0; i < c->altered->len && !is_altered; i++)
        is_altered = fell_rect_has_point(g_array_index(c->altered, fell_rect, i), cell);
    return !is_altered;
}

static bool is_off_map(const checker *c, const fell_wml_position *position,
                       const fell_coordinate *coordinate, int32_t size)
{
    const int32_t last = position->kind == FELL_POSITION_UNIT ? size - 2 : size - 1;
    const int32_t low = coordinate->low.value;
    return !c->has_other_map && coordinate->low.kind == FELL_BOUND_NUMBER && low > last &&
           (low < FIRST_SENTINEL || low < 2 * size);
}

static bool is_impassable(const checker *c, const fell_tag *unit, const fell_palette_entry *entry)
{
    const fell_terrain_set *terrain = c->check->terrain;
    const fell_unit_types *types = c->check->units;
    const char *movement = fell_unit_text(types, unit, "movement_type");
    const fell_tag *own = fell_unit_child(types, unit, "movement_costs");
    const fell_tag *changes = fell_tag_child(unit, "modifications");
    if (!fell_terrain_set_knows(terrain, entry) || (changes && fell_tag_child(changes, "object")) ||
        fell_tag_child(unit, "movement_costs"))
        return false;

    /* A type's own costs may open any terrain to it. */
    for (const fell_attribute *cost = own ? own->attributes : NULL; cost; cost = cost->next)
        if (fell_terrain_set_counts_as(terrain, entry, cost->key))
            return false;
    int32_t rate;
    if (fell_terrain_set_find_rate(terrain, movement, "flat", FELL_RATE_COST, &rate) ||
        fell_terrain_set_find_rate(terrain, movement, "shallow_water", FELL_RATE_COST, &rate))
        return fell_terrain_set_footing(terrain, movement, entry).cost >= FELL_IMPASSABLE;

    /* The type is not known, so only what stops every unit counts. */
    const bool is_wall = fell_terrain_set_counts_as(terrain, entry, "impassable");
    return is_wall && !*movement &&
           fell_terrain_set_footing(terrain, "fly", entry).cost >= FELL_IMPASSABLE;
}

static void check_cell(const checker *c, const fell_wml_position *position, fell_point cell)
{
    const fell_tag *tag = position->tag;
    const size_t offset = fell_position_offset(position);
    const fell_palette_entry entry = fell_wml_board_entry(c->board, cell);
    const bool is_unit = position->kind == FELL_POSITION_UNIT &&
                         strlen(position->axes[FELL_AXIS_X]->key) == 1 &&
                         *fell_tag_text(tag, "type");
    const bool is_relocated = fell_wml_is_true(fell_tag_text(tag, "passable")) ||
                              strstr(fell_tag_text(tag, "placement"), "passable");
    const fell_tag *status = fell_tag_child(tag, "status");
    const bool is_statue = status && fell_wml_is_true(fell_tag_text(status, "petrified"));
    if (is_unit && !is_relocated && !is_statue && !fell_tag_find(tag, "to_variable") &&
        is_impassable(c, tag, &entry))
        warn(c, offset, FELL_CODE_IMPASSABLE_UNIT,
             "this %s at %d,%d stands on '%s', which it cannot enter", fell_tag_text(tag, "type"),
             cell.x, cell.y, fell_entry_join(&entry).text);

    const bool is_owned = fell_tag_is(tag, "village") ||
                          (fell_tag_is(tag, "capture_village") && !fell_tag_find(tag, "radius"));
    if (is_owned && fell_terrain_set_knows(c->check->terrain, &entry) &&
        !fell_wml_board_is_village(c->board, cell))
        warn(c, offset, FELL_CODE_NOT_A_VILLAGE, "%d,%d is owned as a village, but it is '%s'",
             cell.x, cell.y, fell_entry_join(&entry).text);
}

static void check_position(void *user, const fell_wml_position *position)
{
    const checker *c = user;
    const fell_rect bounds = c->board->bounds;
    if (position->kind > FELL_POSITION_UNIT)
        return;
    for (guint i = 0; i < position->patches->len; i++) {
        const fell_wml_patch *patch = &g_array_index(position->patches, fell_wml_patch, i);
        for (int axis = 0; axis < FELL_AXES; axis++) {
            const fell_bound *low = &patch->axes[axis].low;
            if (!is_off_map(c, position, &patch->axes[axis],
                            axis == FELL_AXIS_X ? bounds.width : bounds.height) ||
                !is_own_text(c, low->start))
                continue;
            warn(c, low->start, FELL_CODE_OFF_MAP, "%s=%d in this [%s] is off the %dx%d map",
                 position->axes[axis]->key, low->value, position->tag->name,
                 c->board->playable.width, c->board->playable.height);
            return;
        }

        fell_point cell;
        if (fell_patch_cell(patch, &cell) && is_own_text(c, patch->axes[FELL_AXIS_X].low.start) &&
            is_as_drawn(c, cell))
            check_cell(c, position, cell);
    }
}

static void check_locations(const checker *c, const fell_attribute *attribute)
{
    if (c->makes_locations || strchr(attribute->value, '$') || !is_own_text(c, attribute->offset))
        return;
    g_auto(GStrv) names = fell_wml_split(attribute->value);
    for (char **name = names; *name; name++) {
        bool is_known = false;
        for (guint i = 0; i < c->check->maps->len; i++)
            is_known |= !c->check->boards[i] || fell_wml_board_location(c->check->boards[i], *name);
        if (!is_known)
            warn(c, attribute->offset, FELL_CODE_UNKNOWN_LOCATION, "the map has no location '%s'",
                 *name);
    }
}

/* Such as the "^Xm" that exists only in "Mm^Xm". */
static bool is_layer_of_pair(const fell_terrain_set *set, const fell_palette_entry *entry)
{
    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(set, &count); count > 0 && !*entry->terrain;
         count--, at++)
        if (strchr(at->id, '^') && strcmp(strchr(at->id, '^') + 1, entry->overlay) == 0)
            return true;
    return false;
}

/* A layer with a wildcard cannot be wrong, but the other one can. */
static void check_code(const checker *c, const fell_attribute *attribute, const char *code)
{
    fell_entry_text storage;
    fell_palette_entry entry = fell_entry_split(code, &storage);
    entry.terrain = strchr(entry.terrain, '*') ? "" : entry.terrain;
    entry.overlay = strchr(entry.overlay, '*') ? "" : entry.overlay;
    if ((!*entry.terrain && !*entry.overlay) || strpbrk(code, "!$") ||
        fell_terrain_set_knows(c->check->terrain, &entry) ||
        (*code != '^' && is_layer_of_pair(c->check->terrain, &entry)))
        return;

    fell_error problem;
    fell_entry_describe_unknown(c->check->terrain, &entry, &problem);
    problem.status = FELL_OK;
    problem.code = FELL_CODE_WML_TERRAIN;
    c->check->report(c->check->user, attribute->offset, &problem);
}

static bool holds_terrain(const fell_tag *tag, const char *key)
{
    static const char *const data_tags[] = {"set_variables", "variables", "value", "literal",
                                            "args",          "generator", NULL};
    if (strcmp(key, "terrain") != 0 &&
        !(fell_tag_is(tag, "rule") && (strcmp(key, "old") == 0 || strcmp(key, "new") == 0)))
        return false;
    while (tag->parent && !g_strv_contains(data_tags, tag->name))
        tag = tag->parent;
    return !tag->parent;
}

static void check_names(const checker *c, const fell_tag *tag)
{
    const fell_wml_scenario *scenario = c->check->scenario;
    for (const fell_attribute *at = tag->attributes; at; at = at->next) {
        if (strcmp(at->key, "location_id") == 0 || strcmp(at->key, "to_location") == 0 ||
            (fell_tag_is(tag, "micro_ai") && g_str_has_suffix(at->key, "_loc")))
            check_locations(c, at);
        if (!holds_terrain(tag, at->key) || strstr(at->value, "$("))
            continue;

        const fell_slice written =
            fell_expansion_trace(&scenario->build->tree.expansion, at->offset, at->offset + 1);
        g_auto(GStrv) codes = fell_wml_split(at->value);
        for (char **code = codes; *code && written.source &&
                                  fell_addon_owns(scenario->build->addon, written.source->name);
             code++)
            check_code(c, at, *code);
    }
}

void fell_wml_scenario_check(const fell_scenario_check *check)
{
    g_autoptr(GArray) altered = g_array_new(FALSE, FALSE, sizeof(fell_rect));
    checker c = {.check = check, .board = check->boards[0], .altered = altered};
    const fell_tag *top = check->scenario->tag;
    for (const fell_tag *tag = top; tag; tag = fell_tag_next_inside(top, tag, true)) {
        c.has_other_map |= fell_tag_is(tag, "replace_map");
        c.has_mask |= fell_tag_is(tag, "terrain_mask");
        c.makes_locations |=
            fell_tag_is(tag, "lua") && strstr(fell_tag_text(tag, "code"), "special_locations");
        if (c.board && fell_tag_is(tag, "terrain"))
            note_altered(&c, tag);
    }

    if (c.board)
        fell_wml_scenario_visit(check->scenario, top,
                                &(fell_position_visitor){.position = check_position, .user = &c});
    for (const fell_tag *tag = top; tag; tag = fell_tag_next_inside(top, tag, true))
        check_names(&c, tag);
}
