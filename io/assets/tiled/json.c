/* TMJ, TSJ and TJ, as the nodes that TMX would give. */
#include "assets/tiled/members.h"
#include "assets/tiled/schema.h"

#include <fellmap/internal/work.h>

#include <jansson.h>

typedef fell_json_member member;

#define REFUSE(r, offset, ...) FELL_NODE_REFUSE(r, FELL_ERROR_INPUT, offset, __VA_ARGS__)

/* An object's members. Those that have been taken are NULL. */
typedef struct json_members {
    fell_node_reader *r;
    size_t start, end;
    GPtrArray *list;
    GPtrArray *taken;
} json_members;

static void destroy_member(void *m)
{
    if (m)
        fell_json_member_release(m);
    g_free(m);
}

static void release_members(json_members *o)
{
    g_ptr_array_unref(o->list);
    g_ptr_array_unref(o->taken);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(json_members, release_members)

static char first_of(const fell_node_reader *r, const member *m)
{
    return r->source->text[m->start];
}

static json_members read_members(fell_node_reader *r, size_t start)
{
    json_members o = {.r = r,
                      .start = start,
                      .list = g_ptr_array_new_with_free_func(destroy_member),
                      .taken = g_ptr_array_new_with_free_func(destroy_member)};
    if (r->source->text[start] != '{')
        REFUSE(r, start, "expected a JSON object, which starts with '{'");

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(fell_json_member) m = {0};
    for (; fell_json_next_member(r, start, &m); m.name = m.text = NULL) {
        g_ptr_array_add(o.list, g_memdup2(&m, sizeof m));
        if (!g_hash_table_add(names, m.name))
            REFUSE(r, m.start, "\"%.40s\" is given twice", m.name);
    }
    o.end = m.end;
    return o;
}

/* NULL if it is missing or null. */
static const member *take(const json_members *o, const char *name)
{
    for (guint i = 0; i < o->list->len; i++) {
        member *m = o->list->pdata[i];
        if (m && strcmp(m->name, name) == 0) {
            o->list->pdata[i] = NULL;
            g_ptr_array_add(o->taken, m);
            return first_of(o->r, m) == 'n' ? NULL : m;
        }
    }
    return NULL;
}

static const char *take_text(const json_members *o, const char *name)
{
    const member *m = take(o, name);
    return m ? m->text : NULL;
}

static fell_node *add_node(fell_node_reader *r, fell_node *parent, const char *name, size_t start)
{
    size_t depth = 0;
    for (const fell_node *at = parent; at->parent; at = at->parent)
        depth++;
    if (depth >= FELL_NODE_MAX_DEPTH)
        FELL_NODE_REFUSE(r, FELL_ERROR_LIMIT, start, "the file is nested more than %d deep",
                         FELL_NODE_MAX_DEPTH);
    if (!r->status && fell_context_canceled(r->ctx))
        r->status = FELL_FAIL_CANCELED(r->err);

    fell_node *node = fell_node_add(parent, name);
    node->file = r->source->text;
    node->start = start;
    return node;
}

/* What lies between an array's brackets. Free it with g_free. */
static char *inside_of(const fell_node_reader *r, const member *m)
{
    return g_strndup(r->source->text + m->start + 1, m->end - m->start - 2);
}

/* TMX leaves out a corner without terrain, where JSON has -1. NULL if it holds more than numbers.
 */
static char *join_numbers(fell_node_reader *r, const member *list)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(fell_json_member) item = {0};
    for (bool is_first = true; fell_json_next_member(r, list->start, &item); is_first = false) {
        if (!item.text || !strchr("-0123456789", first_of(r, &item)))
            return NULL;
        g_string_append(text, is_first ? "" : ",");
        g_string_append(text, strcmp(item.text, "-1") == 0 ? "" : item.text);
    }
    return g_strdup(text->str);
}

/* The attribute's value, or NULL if XML would lose the member's type. Free it with g_free. */
static char *as_attribute(fell_node_reader *r, const member *m)
{
    const fell_attribute_type type = fell_attribute_type_of(m->name);
    const char first = first_of(r, m);
    if (!g_ascii_isalpha(*m->name) || g_ascii_strncasecmp(m->name, "xml", 3) == 0 ||
        m->name[strspn(m->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")])
        return NULL;
    if (first == '[')
        return type == FELL_ATTRIBUTE_NUMBERS ? join_numbers(r, m) : NULL;
    if (first == 't' || first == 'f')
        return type == FELL_ATTRIBUTE_FLAG ? g_strdup(first == 't' ? "1" : "0") : NULL;
    const bool is_known = type != FELL_ATTRIBUTE_TEXT || strcmp(m->name, "version") == 0;
    return first == '"' || is_known ? g_strdup(m->text) : NULL;
}

static void carry_member(fell_node_reader *r, const member *m, GString *carried)
{
    const char *text = r->source->text + m->start;
    json_error_t problem;
    json_auto_t *value =
        json_loadb(text, m->end - m->start, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &problem);
    if (!value)
        REFUSE(r, m->start + (size_t)MAX(problem.position - 1, 0), "bad JSON: %s", problem.text);

    json_auto_t *name = json_string(m->name);
    g_autofree char *quoted = json_dumps(name, JSON_ENCODE_ANY);
    g_string_append_printf(carried, "%c%s:", carried->len ? ',' : '{', quoted);

    /* Without white space, so that equal values have equal texts. Numbers keep their digits. */
    bool is_quoted = false;
    for (size_t i = 0; i < m->end - m->start; i++) {
        is_quoted ^= text[i] == '"';
        if (is_quoted || !g_ascii_isspace(text[i]))
            g_string_append_c(carried, text[i]);
        if (text[i] == '\\')
            g_string_append_c(carried, text[++i]);
    }
}

/* For all members that have not been taken. */
static void add_attributes(const json_members *o, fell_node *node)
{
    g_autoptr(GString) carried = g_string_new(NULL);
    for (guint i = 0; i < o->list->len && !o->r->status; i++) {
        const member *m = o->list->pdata[i];
        g_autofree char *value = m ? as_attribute(o->r, m) : NULL;
        if (value) {
            const fell_node_attribute added = {.name = g_ref_string_new(m->name),
                                               .value = g_ref_string_new(value)};
            g_array_append_val(node->attributes, added);
        } else if (m) {
            carry_member(o->r, m, carried);
        }
    }

    /* In XML, the one does not count without the other. */
    if (fell_node_is(node, "imagelayer") && fell_node_get(node, "offsety") &&
        !fell_node_get(node, "offsetx"))
        fell_node_set(node, "offsetx", "0");
    if (carried->len > 0)
        fell_node_set(node, FELL_CARRIED_JSON, g_string_append_c(carried, '}')->str);
}

static void add_fragment(fell_node_reader *r, fell_node *owner, const member *item)
{
    g_auto(json_members) o = read_members(r, item->start);
    const char *xml = take_text(&o, "xml");
    const char *at = take_text(&o, "at");
    const char *in = take_text(&o, "in");
    g_autofree char *text = g_strconcat("<carried>", xml ? xml : "", "</carried>", NULL);
    fell_node_reader inner = {.source = &(fell_source){"", text, strlen(text)}};
    g_autoptr(fell_node) document = fell_parse_tiled_xml(&inner, NULL);
    fell_node *child = fell_node_child(fell_node_root(document), 0);
    if (!child || !at) {
        REFUSE(r, item->start,
               "an item of \"" FELL_CARRIED_XML "\" needs \"at\" and sound \"xml\"");
        return;
    }

    fell_node *parent = in ? fell_node_find(owner, in) : NULL;
    if (g_strcmp0(in, FELL_NODE_DOCUMENT) == 0 && fell_node_is(child, FELL_NODE_COMMENT) &&
        fell_node_is(owner->parent, in))
        parent = owner->parent;
    fell_node_insert(parent ? parent : owner, (guint)g_ascii_strtoull(at, NULL, 10),
                     fell_node_detach(child));
    fell_node_forget_file(child, owner->start);
}

static fell_node *add_element(fell_node_reader *r, fell_node *parent, const char *name,
                              const member *m);

/* For a value without a stated type: in a class, or in a file from before Tiled 1.2. */
static const char *type_by_looks(const fell_node_reader *r, const member *value)
{
    const char first = first_of(r, value);
    if (first == '{' || first == '[')
        return first == '{' ? "class" : "list";
    if (first == '"' || first == 'n')
        return NULL;
    if (first == 't' || first == 'f')
        return "bool";
    return strpbrk(value->text, ".eE") ? "float" : "int";
}

static void set_value(fell_node_reader *r, fell_node *property, const member *value);

/* `properties` may have them already, with their types. */
static void add_plain_properties(fell_node_reader *r, fell_node *properties, const member *object)
{
    g_autoptr(GHashTable) typed = g_hash_table_new(g_str_hash, g_str_equal);
    fell_node *property;
    FELL_EACH_CHILD (property, properties)
        if (fell_node_get(property, "name"))
            g_hash_table_insert(typed, (void *)fell_node_get(property, "name"), property);

    g_auto(fell_json_member) m = {0};
    while (fell_json_next_member(r, object->start, &m)) {
        property = g_hash_table_lookup(typed, m.name);
        if (!property) {
            property = add_node(r, properties, "property", m.start);
            fell_node_set(property, "name", m.name);
            fell_node_set(property, "type", type_by_looks(r, &m));
        } else if (first_of(r, &m) == '[') {
            continue;
        }
        set_value(r, property, &m);
    }
}

static void set_value(fell_node_reader *r, fell_node *property, const member *value)
{
    const char first = first_of(r, value);
    g_auto(fell_json_member) item = {0};
    while (first == '[' && fell_json_next_member(r, value->start, &item))
        add_element(r, property, "item", &item);

    size_t inside = value->start + 1;
    if (first == '{' && fell_json_peek(r, &inside) != '}') {
        fell_node *members = fell_node_find(property, "properties");
        add_plain_properties(
            r, members ? members : add_node(r, property, "properties", value->start), value);
    }

    const bool has_lines = value->text && strchr(value->text, '\n') && !strchr(value->text, '\r');
    fell_node_set_text(property, has_lines ? value->text : NULL);
    fell_node_set(property, "value", has_lines ? NULL : value->text);
}

/* Before Tiled 1.2 some lists were objects, so their items may have names. */
static void add_list(fell_node_reader *r, fell_node *node, const fell_member_rule *rule,
                     const member *list)
{
    size_t inside = list->start + 1;
    if (list->text)
        REFUSE(r, list->start, "\"%s\" must be a list", list->name);
    if (r->status || strchr("]}", fell_json_peek(r, &inside)))
        return;

    fell_node *parent = rule->wrapper ? add_node(r, node, rule->wrapper, list->start) : node;
    if (first_of(r, list) == '{' && strcmp(rule->key, "properties") == 0) {
        add_plain_properties(r, parent, list);
        return;
    }
    g_auto(fell_json_member) item = {0};
    while (fell_json_next_member(r, list->start, &item)) {
        fell_node *child =
            add_element(r, parent, strchr(rule->elements, ' ') ? NULL : rule->elements, &item);
        if (item.name)
            fell_node_set(child, "id", item.name);
    }
}

static void add_old_tile_properties(fell_node_reader *r, fell_node *tileset, const member *tiles)
{
    g_auto(fell_json_member) item = {0};
    while (first_of(r, tiles) == '{' && fell_json_next_member(r, tiles->start, &item)) {
        fell_node *tile = add_node(r, tileset, "tile", item.start);
        fell_node_set(tile, "id", item.name);
        if (first_of(r, &item) == '{')
            add_plain_properties(r, add_node(r, tile, "properties", item.start), &item);
    }
}

static void add_points(fell_node_reader *r, fell_node *shape, const member *list)
{
    g_autoptr(GString) points = g_string_new(NULL);
    g_auto(fell_json_member) item = {0};
    while (first_of(r, list) == '[' && fell_json_next_member(r, list->start, &item)) {
        g_auto(json_members) point = read_members(r, item.start);
        const char *x = take_text(&point, "x");
        const char *y = take_text(&point, "y");
        g_string_append_printf(points, "%s%s,%s", points->len ? " " : "", x ? x : "0", y ? y : "0");
    }
    fell_node_set(shape, "points", points->str);
}

static void add_image(const json_members *o, fell_node *node, const member *source)
{
    fell_node *image = add_node(o->r, node, "image", source->start);
    fell_node_set(image, "source", source->text);
    for (size_t i = 1; fell_image_members[i][0]; i++) {
        const char *value = take_text(o, fell_image_members[i][1]);
        fell_node_set(image, fell_image_members[i][0], value ? value + (*value == '#') : NULL);
    }
}

static void set_cells(const fell_node_reader *r, fell_node *node, const member *data)
{
    g_autofree char *numbers = data && first_of(r, data) == '[' ? inside_of(r, data) : NULL;
    if (data)
        fell_node_set_text(node, numbers ? numbers : data->text);
}

static void add_data(const json_members *o, fell_node *layer, const member *cells)
{
    const member *chunks = take(o, "chunks");
    if (!cells && !chunks)
        return;
    fell_node *data = add_node(o->r, layer, "data", cells ? cells->start : o->start);
    const char *encoding = take_text(o, "encoding");
    const char *compression = take_text(o, "compression");
    fell_node_set(data, "encoding", encoding && *encoding ? encoding : "csv");
    fell_node_set(data, "compression", compression && *compression ? compression : NULL);
    set_cells(o->r, data, cells);
    if (chunks)
        add_list(o->r, data, &(fell_member_rule){.key = "chunks", .elements = "chunk"}, chunks);

    /* They follow from the chunks. */
    take(o, "startx");
    take(o, "starty");
}

static void apply_rule(const json_members *o, fell_node *node, const fell_member_rule *rule)
{
    fell_node_reader *r = o->r;
    const member *m = take(o, rule->key);
    if (rule->kind == FELL_MEMBER_DATA)
        add_data(o, node, m);
    else if (!m)
        return;
    else if (rule->kind == FELL_MEMBER_LIST)
        add_list(r, node, rule, m);
    else if (rule->kind == FELL_MEMBER_SINGLE)
        add_element(r, node, rule->elements, m);
    else if (rule->kind == FELL_MEMBER_POINTS)
        add_points(r, add_node(r, node, rule->elements, m->start), m);
    else if (rule->kind == FELL_MEMBER_IMAGE)
        add_image(o, node, m);
    else if (first_of(r, m) == 't')
        add_node(r, node, rule->elements, m->start);
}

static void add_content(const json_members *o, fell_node *node)
{
    fell_node_reader *r = o->r;
    const member *value = NULL;
    if (fell_node_is(node, "property") || fell_node_is(node, "item")) {
        const member *members = take(o, FELL_CARRIED_MEMBERS);
        if (members)
            add_list(
                r, node,
                &(fell_member_rule){.key = "", .elements = "property", .wrapper = "properties"},
                members);
        value = take(o, "value");
    } else if (fell_node_is(node, "text")) {
        fell_node_set_text(node, take_text(o, "text"));
    } else if (fell_node_is(node, "chunk")) {
        set_cells(r, node, take(o, "data"));
    }

    for (const fell_member_rule *rule = fell_member_rules; rule->key && !r->status; rule++)
        if (fell_words_have(rule->parents, node->name))
            apply_rule(o, node, rule);
    const member *old = fell_node_is(node, "tileset") ? take(o, "tileproperties") : NULL;
    if (old)
        add_old_tile_properties(r, node, old);

    const member *carried = take(o, FELL_CARRIED_XML);
    g_auto(fell_json_member) item = {0};
    while (carried && first_of(r, carried) == '[' &&
           fell_json_next_member(r, carried->start, &item))
        add_fragment(r, node, &item);
    add_attributes(o, node);
    if (value)
        set_value(r, node, value);
}

static const char *layer_element(const json_members *o)
{
    const char *type = take_text(o, "type");
    if (type && fell_words_have("objectgroup imagelayer group", type) && !strchr(type, ' '))
        return type;
    if (g_strcmp0(type, "tilelayer") != 0)
        REFUSE(o->r, o->start, "a layer's \"type\" is tilelayer, objectgroup, imagelayer or group");
    return "layer";
}

/* Without a name it is a layer, which says itself which element it is. */
static fell_node *add_element(fell_node_reader *r, fell_node *parent, const char *name,
                              const member *m)
{
    g_auto(json_members) o = read_members(r, m->start);
    fell_node *node = add_node(r, parent, name ? name : layer_element(&o), m->start);
    if (fell_node_json_type(node))
        take(&o, "type");
    if (!r->status)
        add_content(&o, node);
    return node;
}

static void mark_unchanged(void *user, fell_node *node)
{
    (void)user;
    node->is_changed = node->has_new_text = false;
}

fell_node *fell_parse_tiled_json(fell_node_reader *r, const char *root)
{
    member whole = {.start = fell_file_start(r->source)};
    fell_json_peek(r, &whole.start);
    g_auto(json_members) o = read_members(r, whole.start);
    size_t at = o.end;
    if (!r->status && (fell_json_peek(r, &at) || at < r->source->size))
        REFUSE(r, at, "bad JSON: expected nothing after the closing '}'");
    const char *type = take_text(&o, "type");
    if (type && strcmp(type, root) != 0)
        REFUSE(r, o.start, "this is no Tiled %s: it holds a \"%.40s\"", root, type);

    g_autoptr(fell_node) document = fell_node_create(FELL_NODE_DOCUMENT);
    document->file = r->source->text;
    document->end = r->source->size;
    bool has_layers = strcmp(root, "map") != 0;
    for (guint i = 0; i < o.list->len; i++)
        has_layers |= o.list->pdata[i] && strcmp(((member *)o.list->pdata[i])->name, "layers") == 0;
    if (!has_layers)
        REFUSE(r, o.start, "this is no Tiled map: it lacks \"layers\"");
    if (!r->status)
        add_content(&o, add_node(r, document, root, o.start));

    fell_node_walk(document, mark_unchanged, NULL);
    return r->status ? NULL : g_steal_pointer(&document);
}
