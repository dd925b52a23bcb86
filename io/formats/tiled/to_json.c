#include "formats/tiled/to_json.h"

#include "assets/tiled/schema.h"
#include "formats/tiled/print.h"

typedef struct json_maker {
    const char *file;
    json_t *object;
    json_t *carried;
} json_maker;

static json_t *raw(const char *before, const char *text, const char *after)
{
    g_autofree char *marked = g_strconcat(FELL_JSON_RAW, before, text, after, NULL);
    return json_string_nocheck(marked);
}

/* What is no number stays a string. */
static json_t *number(const char *text)
{
    json_auto_t *strict = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    if (json_is_number(strict))
        return raw("", text, "");

    char *end;
    char spelled[G_ASCII_DTOSTR_BUF_SIZE];
    const double value = g_ascii_strtod(text, &end);
    return end > text && !*end && ABS(value) < 1e100
               ? raw("", fell_format_decimal(spelled, value), "")
               : json_string(text);
}

static json_t *flag(const char *text)
{
    if (!fell_words_have("0 1 false true", text) || strchr(text, ' '))
        return json_string(text);
    return json_boolean(*text == '1' || *text == 't');
}

static json_t *attribute_value(const char *name, const char *text)
{
    const fell_attribute_type type = fell_attribute_type_of(name);
    if (type == FELL_ATTRIBUTE_NUMBER || type == FELL_ATTRIBUTE_FLAG)
        return type == FELL_ATTRIBUTE_NUMBER ? number(text) : flag(text);
    if (type == FELL_ATTRIBUTE_TEXT || !strchr(text, ',') || text[strspn(text, G_CSET_DIGITS ",")])
        return json_string(text);

    json_t *list = json_array();
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++)
        json_array_append_new(list, number(**item ? *item : "-1"));
    return list;
}

static void add_carried_members(json_t *object, const char *text)
{
    json_auto_t *members = json_loads(text, 0, NULL);
    const char *key;
    json_t *value;
    json_object_foreach (members, key, value) {
        g_autofree char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        json_object_set_new(object, key, raw("", dumped, ""));
    }
    if (!json_is_object(members))
        json_object_set_new(object, FELL_CARRIED_JSON, json_string(text));
}

static void add_attributes(json_t *object, const fell_node *node)
{
    for (guint i = 0; i < node->attributes->len; i++) {
        const fell_node_attribute *a = &g_array_index(node->attributes, fell_node_attribute, i);
        if (strcmp(a->name, FELL_CARRIED_JSON) == 0)
            add_carried_members(object, a->value);
        else
            json_object_set_new(object, a->name, attribute_value(a->name, a->value));
    }
    for (const char *const *at = fell_node_defaults(node); *at; at += 2)
        if (!json_object_get(object, at[0]))
            json_object_set_new(object, at[0], attribute_value(at[0], at[1]));
}

static void carry(const json_maker *m, const fell_node *child, guint index, const char *in)
{
    g_autoptr(GString) xml = g_string_new(NULL);
    fell_print_tiled_xml(child, xml, NULL);
    json_array_append_new(m->carried, json_pack("{s:o, s:s*, s:s}", "at", json_integer(index), "in",
                                                in, "xml", xml->str));
}

static json_t *node_to_json(const fell_node *node, const char *file);

/* Gives the children of one name, and carries the others. */
static json_t *list_children(const json_maker *m, const fell_node *parent, const char *name)
{
    json_t *list = json_array();
    const fell_node *child;
    FELL_EACH_CHILD (child, parent) {
        if (fell_node_is(child, name))
            json_array_append_new(list, node_to_json(child, m->file));
        else
            carry(m, child, child_index, parent->name);
    }
    return list;
}

static json_t *cells_value(const json_maker *m, const fell_node *node, bool is_base64)
{
    g_autofree char *text = g_strdup(node->text ? node->text : "");
    if (is_base64)
        return json_string(g_strstrip(text));
    if (m->file && node->file == m->file)
        return raw("[", text, "]");

    g_autoptr(GString) rows = g_string_new(NULL);
    fell_append_rows(rows, node, ",\n  ");
    return raw("[", rows->str, "]");
}

static bool is_base64(const fell_node *data)
{
    const char *encoding = fell_node_get(data, "encoding");
    return encoding && g_ascii_strcasecmp(encoding, "base64") == 0;
}

static void add_data(const json_maker *m, const fell_node *data)
{
    if (is_base64(data)) {
        const char *compression = fell_node_get(data, "compression");
        json_object_set_new(m->object, "encoding", json_string("base64"));
        json_object_set_new(m->object, "compression", json_string(compression ? compression : ""));
    }
    json_t *chunks = list_children(m, data, "chunk");
    if (json_array_size(chunks) == 0 && data->text) {
        json_object_set_new(m->object, "data", cells_value(m, data, is_base64(data)));
        json_decref(chunks);
        return;
    }

    const fell_node *chunk;
    double start[2] = {json_array_size(chunks) ? G_MAXINT32 : 0,
                       json_array_size(chunks) ? G_MAXINT32 : 0};
    FELL_EACH_CHILD (chunk, data) {
        start[0] = MIN(start[0], fell_node_number(chunk, "x", start[0]));
        start[1] = MIN(start[1], fell_node_number(chunk, "y", start[1]));
    }
    json_object_set_new(m->object, "startx", json_integer((json_int_t)start[0]));
    json_object_set_new(m->object, "starty", json_integer((json_int_t)start[1]));
    json_object_set_new(m->object, "chunks", chunks);
}

static void add_image(json_t *object, const fell_node *image)
{
    for (size_t i = 0; fell_image_members[i][0]; i++) {
        const char *name = fell_image_members[i][0];
        const char *value = fell_node_get(image, name);
        if (value && strcmp(name, "trans") == 0)
            json_object_set_new(object, fell_image_members[i][1],
                                json_sprintf("#%s", value + (*value == '#')));
        else if (value)
            json_object_set_new(object, fell_image_members[i][1], attribute_value(name, value));
    }
}

static json_t *points_value(const fell_node *shape)
{
    json_t *list = json_array();
    g_auto(GStrv) points = g_strsplit_set(
        fell_node_get(shape, "points") ? fell_node_get(shape, "points") : "", " \t\n", -1);
    for (char **point = points; *point; point++) {
        char *comma = strchr(*point, ',');
        if (!comma)
            continue;
        *comma = '\0';
        json_array_append_new(list,
                              json_pack("{s:o, s:o}", "x", number(*point), "y", number(comma + 1)));
    }
    return list;
}

static void append_to(json_t *object, const char *key, json_t *item)
{
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), item);
}

/* False if JSON has no place for it. */
static bool add_child(const json_maker *m, const fell_node *child, const fell_member_rule *rule)
{
    const bool is_repeated =
        rule->kind != FELL_MEMBER_LIST && json_object_get(m->object, rule->key);
    if (is_repeated || (rule->kind == FELL_MEMBER_IMAGE && !fell_node_get(child, "source")))
        return false;

    if (rule->wrapper)
        json_object_set_new(m->object, rule->key, list_children(m, child, rule->elements));
    else if (rule->kind == FELL_MEMBER_LIST)
        append_to(m->object, rule->key, node_to_json(child, m->file));
    else if (rule->kind == FELL_MEMBER_SINGLE)
        json_object_set_new(m->object, rule->key, node_to_json(child, m->file));
    else if (rule->kind == FELL_MEMBER_IMAGE)
        add_image(m->object, child);
    else if (rule->kind == FELL_MEMBER_DATA)
        add_data(m, child);
    else
        json_object_set_new(m->object, rule->key,
                            rule->kind == FELL_MEMBER_FLAG ? json_true() : points_value(child));
    return true;
}

static const fell_member_rule *rule_for(const fell_node *node, const fell_node *child)
{
    for (const fell_member_rule *rule = fell_member_rules; rule->key; rule++)
        if (fell_words_have(rule->wrapper ? rule->wrapper : rule->elements, child->name) &&
            fell_words_have(rule->parents, node->name))
            return rule;
    return NULL;
}

/* Whether a member of a class reads back as the same type from its bare value. */
static bool shows_its_type(const json_t *member)
{
    const char *type = json_string_value(json_object_get(member, "type"));
    return !json_object_get(member, "propertytype") && type &&
           fell_words_have("string bool int", type);
}

static void add_class_value(const json_maker *m, const fell_node *members)
{
    json_t *list = members ? list_children(m, members, "property") : json_array();
    json_t *value = json_object();
    bool is_plain = true;
    const json_t *member;
    for (size_t i = 0; (member = json_array_get(list, i)); i++) {
        json_object_set(value, json_string_value(json_object_get(member, "name")),
                        json_object_get(member, "value"));
        is_plain &= shows_its_type(member);
    }
    json_object_set_new(m->object, "value", value);

    /* Where the types were only guessed from JSON, there is nothing to keep. */
    if (!is_plain && !(m->file && members->file == m->file))
        json_object_set(m->object, FELL_CARRIED_MEMBERS, list);
    json_decref(list);
}

/* Returns false if its children are still to be added. */
static bool add_property_value(const json_maker *m, const fell_node *property)
{
    const char *type = fell_node_get(property, "type") ? fell_node_get(property, "type") : "";
    const char *text = fell_property_value(property);
    if (strcmp(type, "class") == 0)
        add_class_value(m, fell_node_find(property, "properties"));
    else if (strcmp(type, "list") == 0)
        json_object_set_new(m->object, "value", list_children(m, property, "item"));
    else if (fell_words_have("int float object", type))
        json_object_set_new(m->object, "value", number(*text ? text : "0"));
    else
        json_object_set_new(m->object, "value",
                            strcmp(type, "bool") == 0 ? flag(*text ? text : "0")
                                                      : json_string(text));
    return fell_words_have("class list", type);
}

static void add_children(const json_maker *m, const fell_node *node)
{
    const fell_node *child;
    FELL_EACH_CHILD (child, node) {
        const fell_member_rule *rule = rule_for(node, child);
        if (!rule || !add_child(m, child, rule))
            carry(m, child, child_index, NULL);
    }

    /* Tiled and the readers of games expect these. */
    for (const fell_member_rule *rule = fell_member_rules; rule->key; rule++)
        if (fell_words_have("tilesets layers objects", rule->key) &&
            fell_words_have(rule->parents, node->name) && !json_object_get(m->object, rule->key))
            json_object_set_new(m->object, rule->key, json_array());
}

static json_t *node_to_json(const fell_node *node, const char *file)
{
    const json_maker m = {file, json_object(), json_array()};
    if (file && node->file == file)
        json_object_set_new_nocheck(m.object, FELL_JSON_PLACE,
                                    json_integer((json_int_t)node->start));
    add_attributes(m.object, node);
    if (fell_node_json_type(node))
        json_object_set_new(m.object, "type", json_string(fell_node_json_type(node)));

    if (fell_node_is(node, "text"))
        json_object_set_new(m.object, "text", json_string(node->text ? node->text : ""));
    if (fell_node_is(node, "chunk"))
        json_object_set_new(m.object, "data", cells_value(&m, node, is_base64(node->parent)));
    const bool is_property = fell_node_is(node, "property") || fell_node_is(node, "item");
    if (!is_property || !add_property_value(&m, node))
        add_children(&m, node);

    const fell_node *sibling;
    FELL_EACH_CHILD (sibling, fell_node_is(node->parent, FELL_NODE_DOCUMENT) ? node->parent : NULL)
        if (sibling != node)
            carry(&m, sibling, sibling_index, FELL_NODE_DOCUMENT);
    if (json_array_size(m.carried) > 0)
        json_object_set(m.object, FELL_CARRIED_XML, m.carried);
    json_decref(m.carried);
    return m.object;
}

json_t *fell_document_to_json(const fell_node *document, const char *file)
{
    return node_to_json(fell_node_root(document), file);
}
