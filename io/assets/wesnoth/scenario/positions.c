/* Knows which keys hold positions, and what may hide one. */
#include "assets/wesnoth/scenario/positions.h"

#include "assets/wesnoth/scenario/scripts.h"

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
    GHashTable *variables; /* The names of those that a position is read from. */
    GPtrArray *uses;       /* The tags that set or test any variable. */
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

/* "units[$i].x" and "units[0].x" are one variable here. */
static char *variable_name(const char *text, size_t length)
{
    GString *name = g_string_new(NULL);
    int open = 0;
    for (size_t i = 0; i < length; i++) {
        open += text[i] == '[';
        if (open == 0 && text[i] != '$' && text[i] != '|')
            g_string_append_c(name, text[i]);
        open -= text[i] == ']' && open > 0;
    }
    return g_string_free(name, FALSE);
}

static void note_variable(const position_search *f, const fell_bound *bound)
{
    if (bound->kind == FELL_BOUND_VARIABLE)
        g_hash_table_add(f->variables, variable_name(f->tree->expansion.text->str + bound->start,
                                                     bound->end - bound->start));
}

static void visit(const position_search *f, fell_position position)
{
    g_autoptr(GArray) patches =
        fell_patches_parse(f->tree, position.axes[FELL_AXIS_X], position.axes[FELL_AXIS_Y]);
    for (guint i = 0; f->variables && i < patches->len; i++) {
        for (int axis = 0; axis < FELL_AXES; axis++) {
            note_variable(f, &g_array_index(patches, fell_wml_patch, i).axes[axis].low);
            note_variable(f, &g_array_index(patches, fell_wml_patch, i).axes[axis].high);
        }
    }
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
        fell_position position = {.kind = kind_of(tag, prefix), .tag = tag};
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

static void examine_tag(const position_search *f, const fell_tag *tag)
{
    for (const fell_attribute *at = tag->attributes; at; at = at->next) {
        const size_t length = strlen(at->key);
        const bool is_axis = (at->key[length - 1] == 'x' || at->key[length - 1] == 'y') &&
                             (length == 1 || at->key[length - 2] == '_');
        if (is_axis && fell_tag_find(tag, at->key) == at)
            examine_axis(f, tag, at, length);
        else if (!is_axis && f->visitor->doubt)
            examine_other(f, tag, at);
    }
    if (f->uses && (fell_tag_is(tag, "set_variable") || fell_tag_is(tag, "variable")))
        g_ptr_array_add(f->uses, (void *)tag);
}

/* The axis of a variable that the game fills, such as "x1" or "unit.y", or -1. */
static int axis_of_variable(const char *name)
{
    static const char *const names[FELL_AXES][5] = {{"x1", "x2", ".x", ".goto_x", NULL},
                                                    {"y1", "y2", ".y", ".goto_y", NULL}};
    for (int axis = 0; axis < FELL_AXES; axis++)
        for (const char *const *known = names[axis]; *known; known++)
            if (**known == '.' ? g_str_has_suffix(name, *known) : strcmp(name, *known) == 0)
                return axis;
    return -1;
}

/* Numbers that reach a position by way of a variable. */
static void examine_variable(const position_search *f, const fell_tag *tag)
{
    static const char *const values[] = {"value",      "literal",          "equals",
                                         "not_equals", "numerical_equals", "numerical_not_equals",
                                         NULL};
    const char *written = fell_tag_text(tag, "name");
    g_autofree char *name = variable_name(written, strlen(written));
    const int axis = axis_of_variable(name);
    if (axis < 0 && !g_hash_table_contains(f->variables, name))
        return;

    for (const fell_attribute *at = tag->attributes; at; at = at->next) {
        const bool is_threshold = strstr(at->key, "_than") != NULL;
        if (strcmp(at->key, "add") == 0 || strcmp(at->key, "sub") == 0) {
            doubt(f, FELL_DOUBT_STEP, at,
                  "this step from one hex to another does not follow the map");
        } else if (axis >= 0 && (is_threshold || g_strv_contains(values, at->key))) {
            fell_position position = {
                .kind = is_threshold ? FELL_POSITION_THRESHOLD : FELL_POSITION_VALUE, .tag = tag};
            position.axes[axis] = at;
            visit(&(position_search){.tree = f->tree, .visitor = f->visitor}, position);
        } else if (strcmp(at->key, "name") != 0 && has_digit(at->value)) {
            doubt(f, FELL_DOUBT_ALWAYS, at, "this number becomes a position by way of a variable");
        }
    }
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
    g_autoptr(GHashTable) variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    const position_search f = {scenario, &scenario->build->tree, visitor,
                               visitor->doubt ? variables : NULL, visitor->doubt ? uses : NULL};
    for (const fell_tag *tag = top; tag;) {
        const bool enters = !counts_pixels(tag) && !examine_offsets(&f, tag);
        if (enters)
            examine_tag(&f, tag);
        tag = fell_tag_next_inside(top, tag, enters);
    }

    for (guint i = 0; i < uses->len; i++)
        examine_variable(&f, uses->pdata[i]);
}

size_t fell_position_offset(const fell_position *position)
{
    return position->axes[position->axes[FELL_AXIS_X] ? FELL_AXIS_X : FELL_AXIS_Y]->offset;
}
