/*
 * Variables are the nodes of a graph, with an edge wherever one is copied from or compared with
 * another. A variable holds a coordinate if a position reads it, if it is one that the game fills,
 * such as "x1", or if an edge leads to it from one that does. The order of the actions plays no
 * part. What a [store_...] action stores was never typed, so it needs no moving.
 */
#include "assets/wesnoth/scenario/variables.h"

#include <string.h>

/* An array that is walked inside itself would give ever longer names. */
enum {
    MAX_NAME_PARTS = 6,
    MAX_COPIED_NAMES = 4096,
};

#define NAME_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

typedef enum number_role {
    ROLE_VALUE, /* The variable is set to it, or is tested for it. */
    ROLE_THRESHOLD,
    ROLE_STEP,
    ROLE_OTHER, /* Such as the end of a loop or the range of a random number. */
} number_role;

/* A key that may give a variable a number. */
typedef struct variable_use {
    const char *name;
    number_role role;
    const fell_tag *tag;
    const fell_attribute *attribute;
} variable_use;

/* All names are interned in `names`, so the tables compare their addresses. */
struct fell_variable_flow {
    const fell_tree *tree;
    GStringChunk *names;
    GArray *uses;
    GHashTable *edges;     /* From a name to the set of those that hold coordinates if it does. */
    GHashTable *originals; /* From a container's name to the set of those that it copies. */
    GHashTable *coordinates;
    GPtrArray *queue; /* The same names, in the order in which they were found. */
};

fell_variable_flow *fell_variable_flow_create(const fell_tree *tree)
{
    fell_variable_flow *flow = g_new(fell_variable_flow, 1);
    *flow = (fell_variable_flow){
        .tree = tree,
        .names = g_string_chunk_new(1024),
        .uses = g_array_new(FALSE, FALSE, sizeof(variable_use)),
        .edges = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
        .originals = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
        .coordinates = g_hash_table_new(NULL, NULL),
        .queue = g_ptr_array_new(),
    };
    return flow;
}

void fell_variable_flow_destroy(fell_variable_flow *flow)
{
    if (!flow)
        return;
    g_ptr_array_unref(flow->queue);
    g_hash_table_unref(flow->coordinates);
    g_hash_table_unref(flow->originals);
    g_hash_table_unref(flow->edges);
    g_array_unref(flow->uses);
    g_string_chunk_free(flow->names);
    g_free(flow);
}

/* "units[$i].x" and "units[0].x" are one variable here, and so is "variables.a" of any unit. */
static const char *intern(fell_variable_flow *flow, const char *text, size_t length)
{
    g_autoptr(GString) name = g_string_new(NULL);
    int open = 0;
    for (size_t i = 0; i < length; i++) {
        open += text[i] == '[';
        if (open == 0 && text[i] != '$' && text[i] != '|')
            g_string_append_c(name, text[i]);
        open -= text[i] == ']' && open > 0;
    }
    const char *owned = strstr(name->str, ".variables.");
    return g_string_chunk_insert_const(flow->names, owned ? owned + 1 : name->str);
}

/* `container` is "" for a variable that lies in none. */
static const char *member_of(fell_variable_flow *flow, const char *container, const char *key)
{
    g_autofree char *name = g_strconcat(container, *container ? "." : "", key, NULL);
    return intern(flow, name, strlen(name));
}

/* The variable that a tag's key names. */
static const char *named_by(fell_variable_flow *flow, const fell_tag *tag, const char *key,
                            const char *otherwise)
{
    const bool is_owned = tag->parent && (fell_tag_is(tag->parent, "modify_unit") ||
                                          fell_tag_is(tag->parent, "modify_side"));
    const char *name = fell_tag_text(tag, key);
    return member_of(flow, is_owned ? "variables" : "", *name ? name : otherwise);
}

/* The next "$name" in a text, which `at` then moves past, or NULL. An index is a part of it. */
static const char *next_read(fell_variable_flow *flow, const char **at)
{
    const char *start = strchr(*at, '$');
    while (start && strspn(start + 1, NAME_LETTERS) == 0)
        start = strchr(start + 1, '$');
    if (!start)
        return NULL;

    const char *end = start;
    for (int open = 0; *end && (open > 0 || strchr(NAME_LETTERS "$|[.", *end)); end++) {
        if (open == 0 && end[0] == '.' && end[1] == '.')
            break;
        open += (*end == '[') - (*end == ']');
    }
    *at = end;
    return intern(flow, start, (size_t)(end - start));
}

/* The axis of a variable that the game fills, such as "x1" or "unit.y", or -1. */
static int axis_of(const char *name)
{
    static const char *const names[FELL_AXES][5] = {{"x1", "x2", ".x", ".goto_x", NULL},
                                                    {"y1", "y2", ".y", ".goto_y", NULL}};
    for (int axis = 0; axis < FELL_AXES; axis++)
        for (const char *const *known = names[axis]; *known; known++)
            if (**known == '.' ? g_str_has_suffix(name, *known) : strcmp(name, *known) == 0)
                return axis;
    return -1;
}

static void add_coordinate(fell_variable_flow *flow, const char *name)
{
    if (g_hash_table_add(flow->coordinates, (void *)name))
        g_ptr_array_add(flow->queue, (void *)name);
}

static void add_to_set(GHashTable *sets, const char *key, const char *name)
{
    GHashTable *set = g_hash_table_lookup(sets, key);
    if (!set)
        g_hash_table_insert(sets, (void *)key, set = g_hash_table_new(NULL, NULL));
    g_hash_table_add(set, (void *)name);
}

static void add_edge(fell_variable_flow *flow, const char *from, const char *to)
{
    if (axis_of(from) >= 0)
        add_coordinate(flow, to);
    else
        add_to_set(flow->edges, from, to);
}

/* Only a plain copy is followed both ways: the difference of two coordinates is none itself. */
static void add_use(fell_variable_flow *flow, variable_use use)
{
    if (!use.attribute)
        return;
    g_array_append_val(flow->uses, use);

    const char *at = use.attribute->value;
    const bool is_plain = use.role <= ROLE_THRESHOLD && *at == '$' && at[1] != '(';
    for (const char *read; use.role != ROLE_STEP && (read = next_read(flow, &at)) != NULL;) {
        add_edge(flow, use.name, read);
        if (is_plain && !*at)
            add_edge(flow, read, use.name);
    }
}

void fell_variable_flow_add_position(fell_variable_flow *flow, const fell_attribute *axis)
{
    const char *at = axis ? axis->value : "";
    for (const char *read; (read = next_read(flow, &at)) != NULL;)
        add_coordinate(flow, read);
}

static number_role role_of(const char *key)
{
    static const char *const values[] = {"value",      "literal",          "equals",
                                         "not_equals", "numerical_equals", "numerical_not_equals",
                                         NULL};
    if (g_strv_contains(values, key))
        return ROLE_VALUE;
    if (strstr(key, "_than"))
        return ROLE_THRESHOLD;
    return strcmp(key, "add") == 0 || strcmp(key, "sub") == 0 ? ROLE_STEP : ROLE_OTHER;
}

/* For [set_variable] and [variable]. */
static void add_operations(fell_variable_flow *flow, const fell_tag *tag)
{
    const char *name = named_by(flow, tag, "name", "");
    for (const fell_attribute *at = tag->attributes; at; at = at->next) {
        if (strcmp(at->key, "to_variable") == 0)
            add_edge(flow, name, member_of(flow, "", at->value));
        else if (strcmp(at->key, "name") != 0)
            add_use(flow, (variable_use){name, role_of(at->key), tag, at});
    }

    const fell_tag *join = fell_tag_child(tag, "join");
    if (join) {
        const char *key = fell_tag_text(join, "key");
        add_edge(flow, name,
                 member_of(flow, fell_tag_text(join, "variable"), *key ? key : "value"));
    }
}

/* For a tag whose keys become variables. An x or y in it is a position already. */
static void add_members(fell_variable_flow *flow, const char *container, const fell_tag *tag,
                        int depth)
{
    for (const fell_attribute *at = tag->attributes; at; at = at->next)
        if (!fell_key_is_axis(at->key))
            add_use(flow, (variable_use){member_of(flow, container, at->key), ROLE_VALUE, tag, at});
    for (const fell_tag *child = tag->first_child; child && depth < MAX_NAME_PARTS;
         child = child->next)
        add_members(flow, member_of(flow, container, child->name), child, depth + 1);
}

/* For [set_variables]. */
static void add_array(fell_variable_flow *flow, const fell_tag *tag)
{
    const char *name = named_by(flow, tag, "name", "");
    if (fell_tag_find(tag, "to_variable"))
        add_to_set(flow->originals, name, member_of(flow, "", fell_tag_text(tag, "to_variable")));

    for (const fell_tag *child = tag->first_child; child; child = child->next) {
        const char *key = fell_tag_text(child, "key");
        if (fell_tag_is(child, "split"))
            add_use(flow, (variable_use){member_of(flow, name, *key ? key : "value"), ROLE_OTHER,
                                         child, fell_tag_find(child, "list")});
        else
            add_members(flow, name, child, 1);
    }
}

/* For [for]. Over an array, it counts items and not hexes. */
static void add_loop(fell_variable_flow *flow, const fell_tag *tag)
{
    const char *name = named_by(flow, tag, "variable", "i");
    if (fell_tag_find(tag, "array"))
        return;
    add_use(flow, (variable_use){name, ROLE_OTHER, tag, fell_tag_find(tag, "start")});
    add_use(flow, (variable_use){name, ROLE_OTHER, tag, fell_tag_find(tag, "end")});
    add_use(flow, (variable_use){name, ROLE_STEP, tag, fell_tag_find(tag, "step")});
}

/* For the [case] tags of a [switch], and the [option] tags of a [message]. */
static void add_choices(fell_variable_flow *flow, const fell_tag *tag)
{
    const char *name = named_by(flow, tag, "variable", "");
    for (const fell_tag *child = tag->first_child; child && *name; child = child->next)
        if (fell_tag_is(child, "case") || fell_tag_is(child, "option"))
            add_use(flow, (variable_use){name, ROLE_VALUE, child, fell_tag_find(child, "value")});
}

void fell_variable_flow_add_tag(fell_variable_flow *flow, const fell_tag *tag)
{
    if (fell_tag_is(tag, "set_variable") || fell_tag_is(tag, "variable")) {
        add_operations(flow, tag);
    } else if (fell_tag_is(tag, "set_variables")) {
        add_array(flow, tag);
    } else if (fell_tag_is(tag, "for")) {
        add_loop(flow, tag);
    } else if (fell_tag_is(tag, "foreach")) {
        add_to_set(flow->originals, named_by(flow, tag, "variable", "this_item"),
                   named_by(flow, tag, "array", ""));
    } else if (fell_tag_is(tag, "switch") || fell_tag_is(tag, "message")) {
        add_choices(flow, tag);
    } else if (fell_tag_is(tag, "variables")) {
        /* Those of the scenario itself lie in no container. Others are a unit's or a side's. */
        const bool is_owned = tag->parent->parent && tag->parent->parent->parent;
        add_members(flow, is_owned ? "variables" : "", tag, 1);
    } else if (fell_tag_is(tag, "data") && fell_tag_is(tag->parent, "fire_event")) {
        add_members(flow, "data", tag, 1);
    }
}

/* Adds each name in the set, which may be NULL, or else its `member`. */
static void add_coordinates(fell_variable_flow *flow, GHashTable *set, const char *member)
{
    if (!set)
        return;
    GHashTableIter all;
    g_hash_table_iter_init(&all, set);
    for (const char *name; g_hash_table_iter_next(&all, (void **)&name, NULL);)
        add_coordinate(flow, member ? member_of(flow, name, member) : name);
}

/* Breadth first. If "copy.a" holds a coordinate, then so does "original.a". */
static void spread(fell_variable_flow *flow)
{
    for (guint i = 0; i < flow->queue->len; i++) {
        const char *name = flow->queue->pdata[i];
        add_coordinates(flow, g_hash_table_lookup(flow->edges, name), NULL);

        g_auto(GStrv) parts = g_strsplit(name, ".", MAX_NAME_PARTS + 1);
        if (g_strv_length(parts) > MAX_NAME_PARTS || flow->queue->len > MAX_COPIED_NAMES)
            continue;
        for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
            const char *container = intern(flow, name, (size_t)(dot - name));
            add_coordinates(flow, g_hash_table_lookup(flow->originals, container), dot + 1);
        }
    }
}

static bool has_number(const GArray *patches, int axis)
{
    for (guint i = 0; i < patches->len; i++) {
        const fell_coordinate *given = &g_array_index(patches, fell_wml_patch, i).axes[axis];
        if (given->low.kind == FELL_BOUND_NUMBER || given->low.kind == FELL_BOUND_FORMULA ||
            given->high.kind == FELL_BOUND_NUMBER || given->high.kind == FELL_BOUND_FORMULA)
            return true;
    }
    return false;
}

static void visit_use(const fell_variable_flow *flow, const variable_use *use,
                      const fell_position_visitor *visitor)
{
    const int axis = axis_of(use->name);
    if (axis < 0 && !g_hash_table_contains(flow->coordinates, use->name))
        return;

    fell_wml_position position = {.kind = use->role == ROLE_THRESHOLD ? FELL_POSITION_THRESHOLD
                                                                      : FELL_POSITION_VALUE,
                                  .tag = use->tag};
    position.axes[MAX(axis, 0)] = use->attribute;
    g_autoptr(GArray) patches =
        fell_patches_parse(flow->tree, position.axes[FELL_AXIS_X], position.axes[FELL_AXIS_Y]);
    position.patches = patches;

    if (use->role == ROLE_STEP)
        visitor->doubt(visitor->user, FELL_DOUBT_STEP, use->attribute->offset,
                       "this step from one hex to another does not follow the map");
    else if (axis >= 0 && use->role != ROLE_OTHER && patches->len > 0)
        visitor->position(visitor->user, &position);
    else if (has_number(patches, MAX(axis, 0)))
        visitor->doubt(visitor->user, FELL_DOUBT_ALWAYS, use->attribute->offset,
                       "this number becomes a position by way of a variable");
}

void fell_variable_flow_visit(fell_variable_flow *flow, const fell_position_visitor *visitor)
{
    spread(flow);
    for (guint i = 0; i < flow->uses->len; i++)
        visit_use(flow, &g_array_index(flow->uses, variable_use, i), visitor);
}
