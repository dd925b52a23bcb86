/* Knows which keys hold positions, and what may hide one. */
#include "assets/wesnoth/scenario/positions.h"

#include "assets/wesnoth/scenario/scripts.h"
#include "assets/wesnoth/scenario/variables.h"

#include <string.h>

/* Inside these, x and y count pixels, or hexes that are not the map's. */
static const char *const pixel_tags[] = {
    "story", "part",  "image",     "background_layer", "scroll", "animation",  "frame",
    "tile",  "theme", "generator", "resolution",       "canvas", "journeylog", NULL};
/* Inside these, x and y are where a unit is put. */
static const char *const unit_tags[] = {"unit", "side", "leader", "recall", "unstore_unit", NULL};
/* What comes before "_x" and "_y" in the keys of further positions, */
static const char *const position_prefixes[] = {
    "to",    "from", "goto", "goal",  "waypoint", "return", "station",    "guard", "seek",
    "avoid", "home", "herd", "enemy", "healer",   "loc",    "leadership", NULL};
/* and in those that count something else. */
static const char *const other_prefixes[] = {"halo",  "directional", "offset", "mod",
                                             "scale", "base",        NULL};

typedef struct position_search {
    const fell_wml_scenario *scenario;
    const fell_tree *tree;
    const fell_position_visitor *visitor;
    fell_variable_flow *variables; /* NULL unless the visitor takes doubts. */
} position_search;

static void doubt(const position_search *f, fell_doubt when, const fell_attribute *at,
                  const char *reason)
{
    if (f->visitor->doubt)
        f->visitor->doubt(f->visitor->user, when, at->offset, reason);
}

static bool has_digit(const char *value)
{
    return g_ascii_isdigit(value[*value == '-']);
}

static void visit(const position_search *f, fell_wml_position position)
{
    g_autoptr(GArray) patches =
        fell_patches_parse(f->tree, position.axes[FELL_AXIS_X], position.axes[FELL_AXIS_Y]);
    for (int axis = 0; f->variables && axis < FELL_AXES; axis++)
        fell_variable_flow_add_position(f->variables, position.axes[axis]);
    position.patches = patches;
    if (patches->len > 0)
        f->visitor->position(f->visitor->user, &position);
}

static fell_position_kind kind_of(const fell_tag *tag, const char *prefix)
{
    if (*prefix ? strcmp(prefix, "goto") == 0 : g_strv_contains(unit_tags, tag->name))
        return FELL_POSITION_UNIT;
    return fell_tag_is(tag, "terrain_mask") || fell_tag_is(tag, "terrain_graphics")
               ? FELL_POSITION_ANCHOR
               : FELL_POSITION_AREA;
}

static bool ends_in_any(const char *text, const char *const *endings)
{
    while (*endings && !g_str_has_suffix(text, *endings))
        endings++;
    return *endings != NULL;
}

/* For a key that is "x" or "y", or ends in "_x" or "_y". A pair is visited at its x. */
static void examine_axis(const position_search *f, const fell_tag *tag,
                         const fell_attribute *attribute, size_t length)
{
    const int axis = attribute->key[length - 1] == 'x' ? FELL_AXIS_X : FELL_AXIS_Y;
    g_autofree char *prefix = g_strndup(attribute->key, length > 1 ? length - 2 : 0);
    g_autofree char *other_key = g_strdup(attribute->key);
    other_key[length - 1] = axis == FELL_AXIS_X ? 'y' : 'x';
    const fell_attribute *other = fell_tag_find(tag, other_key);
    if (other && axis == FELL_AXIS_Y)
        return;

    if (strstr(tag->name, "shift") || strstr(tag->name, "offset")) {
        doubt(f, FELL_DOUBT_ALWAYS, attribute,
              "this tag is not the game's, and may take a distance");
    } else if (!*prefix || g_strv_contains(position_prefixes, prefix)) {
        fell_wml_position position = {.kind = kind_of(tag, prefix), .tag = tag};
        position.axes[axis] = attribute;
        position.axes[1 - axis] = other;
        visit(f, position);
    } else if (!ends_in_any(prefix, other_prefixes) &&
               (has_digit(attribute->value) || (other && has_digit(other->value)))) {
        doubt(f, FELL_DOUBT_ALWAYS, attribute,
              "this key is not the game's, and may hold a position");
    }
}

static bool names_some_directions(const fell_attribute *attribute)
{
    g_auto(GStrv) directions = fell_wml_split(attribute->value);
    return *directions && g_strv_length(directions) < 6 && !strchr(attribute->value, '$');
}

static void examine_other(const position_search *f, const fell_tag *tag,
                          const fell_attribute *attribute)
{
    const char *key = attribute->key;
    const char *reason = fell_script_find_positions(f->scenario, tag, attribute);
    if (reason)
        doubt(f, FELL_DOUBT_ALWAYS, attribute, reason);
    else if (strcmp(key, "shroud_data") == 0 && strchr(attribute->value, '1'))
        doubt(f, FELL_DOUBT_ALWAYS, attribute, "this shroud is laid out for the map as it was");
    else if (strchr("xy", *key) && g_ascii_isdigit(key[1]) && !key[2] &&
             has_digit(attribute->value))
        doubt(f, FELL_DOUBT_ALWAYS, attribute,
              "this key is not the game's, and may hold a position");
    else if (((strcmp(key, "adjacent") == 0 && g_str_has_prefix(tag->name, "filter_")) ||
              (strcmp(key, "dir") == 0 && fell_tag_is(tag, "move_unit"))) &&
             names_some_directions(attribute))
        doubt(f, FELL_DOUBT_DIRECTION, attribute, "this direction does not turn with the map");
}

bool fell_key_is_axis(const char *key)
{
    const size_t length = strlen(key);
    return (key[length - 1] == 'x' || key[length - 1] == 'y') &&
           (length == 1 || key[length - 2] == '_');
}

static void examine_tag(const position_search *f, const fell_tag *tag)
{
    for (const fell_attribute *at = tag->attributes; at; at = at->next) {
        const bool is_axis = fell_key_is_axis(at->key);
        if (is_axis && fell_tag_find(tag, at->key) == at)
            examine_axis(f, tag, at, strlen(at->key));
        else if (!is_axis && f->visitor->doubt)
            examine_other(f, tag, at);
    }
    if (f->variables)
        fell_variable_flow_add_tag(f->variables, tag);
}

/* The x or y of a table's row if it is negative, or NULL. A pair such as -1,-1 means nowhere. */
static const fell_attribute *find_step_back(const fell_tag *row)
{
    const fell_attribute *x = fell_tag_find(row, "x");
    const fell_attribute *y = fell_tag_find(row, "y");
    if (!x || !y || strcmp(x->value, y->value) == 0)
        return NULL;
    if (*x->value == '-' && has_digit(x->value))
        return x;
    return *y->value == '-' && has_digit(y->value) ? y : NULL;
}

/* A table with a row such as -1,0 holds offsets, so its row 1,0 is no hex either. */
static bool examine_offsets(const position_search *f, const fell_tag *tag)
{
    const fell_attribute *step = NULL;
    for (const fell_tag *row = fell_tag_is(tag, "set_variables") ? tag->first_child : NULL;
         row && !step; row = row->next)
        step = find_step_back(row);
    if (step)
        doubt(f, FELL_DOUBT_STEP, step, "the steps in this table do not follow the map");
    return step != NULL;
}

static bool counts_pixels(const fell_tag *tag)
{
    return g_strv_contains(pixel_tags, tag->name) || g_str_has_suffix(tag->name, "_anim") ||
           g_str_has_suffix(tag->name, "_frame");
}

void fell_wml_scenario_visit(const fell_wml_scenario *scenario, const fell_tag *top,
                             const fell_position_visitor *visitor)
{
    const fell_tree *tree = &scenario->build->tree;
    g_autoptr(fell_variable_flow) variables =
        visitor->doubt ? fell_variable_flow_create(tree) : NULL;
    const position_search f = {scenario, tree, visitor, variables};
    for (const fell_tag *tag = top; tag;) {
        const bool enters = !counts_pixels(tag) && !examine_offsets(&f, tag);
        if (enters)
            examine_tag(&f, tag);
        tag = fell_tag_next_inside(top, tag, enters);
    }

    if (variables)
        fell_variable_flow_visit(variables, visitor);
}

size_t fell_position_offset(const fell_wml_position *position)
{
    return position->axes[position->axes[FELL_AXIS_X] ? FELL_AXIS_X : FELL_AXIS_Y]->offset;
}
