/*
 * TMJ and TSJ. Jansson reads each plain value. The structure around them is scanned here, since as
 * Jansson's values the cells would take 40 bytes each, and nothing would know its line.
 */
#include "formats/tiled/additions.h"
#include "formats/tiled/elements.h"
#include "formats/tiled/read.h"

#include <jansson.h>
#include <string.h>

typedef fell_tiled_builder builder;

/* A member of an object or an item of an array. */
typedef struct member {
    char *name; /* NULL for an item. */
    char *text; /* NULL for null, an array or an object. */
    size_t start, end;
} member;

#define REFUSE(b, offset, ...) FELL_TILED_REFUSE(b, FELL_ERROR_INPUT, offset, __VA_ARGS__)

static void release_member(member *m)
{
    g_clear_pointer(&m->name, g_free);
    g_clear_pointer(&m->text, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(member, release_member)

/* Skips white space and returns the next byte. */
static char peek(const builder *b, size_t *at)
{
    *at += strspn(b->source->text + *at, " \t\r\n");
    return b->source->text[*at];
}

static void expect(builder *b, size_t *at, char wanted)
{
    if (peek(b, at) == wanted)
        ++*at;
    else
        REFUSE(b, *at, "bad JSON: %sexpected '%c'",
               *at == b->source->size ? "the file ends early: " : "", wanted);
}

/* A string's contents, or another plain value as it is spelled. */
static char *read_plain(builder *b, size_t *at)
{
    json_error_t problem;
    const char *text = b->source->text + *at;
    json_auto_t *value =
        json_loadb(text, MIN(b->source->size - *at, INT32_MAX),
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &problem);
    *at += (size_t)problem.position;
    if (!value)
        REFUSE(b, *at - (*at > 0), "bad JSON: %s", problem.text);
    return !value || json_is_null(value) ? NULL
           : json_is_string(value)       ? g_strdup(json_string_value(value))
                                         : g_strndup(text, (size_t)problem.position);
}

/* Moves past an array or an object. What is wrong inside shows if it is read. */
static void skip_nested(builder *b, size_t *at)
{
    const char *text = b->source->text;
    bool in_string = false;
    for (size_t depth = 0; text[*at]; *at += strcspn(text + *at, in_string ? "\"\\" : "[]{}\"")) {
        const char mark = text[(*at)++];
        if (mark == '\\')
            *at += text[*at] != '\0';
        else if (mark == '"')
            in_string = !in_string;
        else if ((depth += mark == '[' || mark == '{' ? 1 : SIZE_MAX) == 0)
            return;
    }
    REFUSE(b, *at, "bad JSON: the file ends early, or a quote or bracket is not closed");
}

/* Reads the next member of what starts at `start`. `m` is zeroed at first. False after the last. */
static bool next_member(builder *b, size_t start, member *m)
{
    const char closer = b->source->text[start] == '{' ? '}' : ']';
    size_t at = m->end ? m->end : start + 1;
    release_member(m);
    if (b->status || peek(b, &at) == closer) {
        m->end = at + 1;
        return false;
    }

    if (m->end)
        expect(b, &at, ',');
    if (closer == '}') {
        if (peek(b, &at) == '"')
            m->name = read_plain(b, &at);
        else
            REFUSE(b, at, "bad JSON: expected the name of a field, in double quotes");
        expect(b, &at, ':');
    }

    const char first = peek(b, &at);
    m->start = at;
    if (first == '{' || first == '[')
        skip_nested(b, &at);
    else if (!b->status)
        m->text = read_plain(b, &at);
    m->end = at;
    return !b->status;
}

typedef struct object {
    size_t start, end;
    GHashTable *members;
} object;

static void release_object(object *o)
{
    g_hash_table_unref(o->members);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(object, release_object)

static void destroy_member(void *m)
{
    release_member(m);
    g_free(m);
}

static object read_object(builder *b, size_t start)
{
    object o = {start,
                .members = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, destroy_member)};
    if (b->source->text[start] != '{')
        REFUSE(b, start, "expected a JSON object, which starts with '{'");
    g_auto(member) m = {0};
    for (; next_member(b, start, &m); m.name = m.text = NULL)
        if (!g_hash_table_replace(o.members, m.name, g_memdup2(&m, sizeof m)))
            REFUSE(b, m.start, "\"%.40s\" is given twice", m.name);
    o.end = m.end;
    return o;
}

/* NULL if it is missing or null. */
static member *find(const builder *b, const object *o, const char *name)
{
    member *m = g_hash_table_lookup(o->members, name);
    return m && b->source->text[m->start] != 'n' ? m : NULL;
}

static const char *text_of(const builder *b, const object *o, const char *name)
{
    const member *m = find(b, o, name);
    return m ? m->text : NULL;
}

/* Opens an element with the object's plain members as attributes. `id` may stand in for its own. */
static void open_element(builder *b, const char *name, const object *o, const char *id)
{
    g_autoptr(GPtrArray) attributes = g_ptr_array_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, o->members);
    for (member *m; g_hash_table_iter_next(&all, NULL, (void **)&m);) {
        const bool is_list = strcmp(m->name, "wangid") == 0 || strcmp(m->name, "terrain") == 0;
        if (is_list && !m->text && b->source->text[m->start] == '[')
            m->text = g_strndup(b->source->text + m->start + 1, m->end - m->start - 2);
        if (m->text) {
            g_ptr_array_add(attributes, m->name);
            g_ptr_array_add(attributes, m->text);
        }
    }

    g_ptr_array_add(attributes, id ? "id" : NULL);
    g_ptr_array_add(attributes, (void *)id);
    g_ptr_array_add(attributes, NULL);
    fell_tiled_open(b, name, (const char *const *)attributes->pdata, o->start);
}

static void add_leaf(builder *b, const char *name, const char *const *attributes, size_t offset)
{
    fell_tiled_open(b, name, attributes, offset);
    fell_tiled_close(b);
}

typedef void adder(builder *b, const char *element, const member *item);

/* Before Tiled 1.2 some lists were objects, so their items may have names. */
static void add_each(builder *b, const object *o, const char *list, const char *element, adder *add)
{
    const member *found = find(b, o, list);
    if (found && found->text)
        REFUSE(b, found->start, "\"%s\" must be a list", list);
    g_auto(member) item = {0};
    while (found && next_member(b, found->start, &item))
        add(b, element, &item);
}

static void add_property(builder *b, const char *element, const member *item)
{
    if (item->name) {
        add_leaf(b, element,
                 (const char *[]){"name", item->name, "value", item->text ? item->text : "", NULL},
                 item->start);
        return;
    }
    g_auto(object) o = read_object(b, item->start);
    open_element(b, element, &o, NULL);
    fell_tiled_close(b);
}

static void add_old_properties(builder *b, const char *element, const member *item)
{
    fell_tiled_open(b, element, (const char *[]){"id", item->name ? item->name : "", NULL},
                    item->start);
    g_auto(member) property = {0};
    while (b->source->text[item->start] == '{' && next_member(b, item->start, &property))
        add_property(b, "property", &property);
    fell_tiled_close(b);
}

static void add_cells(builder *b, const member *data)
{
    if (data && data->text)
        fell_tiled_text(b, data->text, strlen(data->text));
    else if (data && b->source->text[data->start] == '[')
        fell_tiled_text(b, b->source->text + data->start + 1, data->end - data->start - 2);
}

static adder add_element;

static void add_data(builder *b, const object *layer)
{
    const member *data = find(b, layer, "data");
    if (!data && !find(b, layer, "chunks"))
        return;
    object placed = {data ? data->start : layer->start, .members = layer->members};
    open_element(b, "data", &placed, NULL);
    add_cells(b, data);
    add_each(b, layer, "chunks", "chunk", add_element);
    fell_tiled_close(b);
}

/* What TMX has as elements and JSON as plain members. */
static void add_details(builder *b, const object *o)
{
    static const char *const marks[] = {"animation", "objectgroup", "polygon", "polyline"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (find(b, o, marks[i]))
            add_leaf(b, marks[i], (const char *[]){NULL}, o->start);
    const char *clear = text_of(b, o, "transparentcolor");
    if (text_of(b, o, "image"))
        add_leaf(
            b, "image",
            (const char *[]){"source", text_of(b, o, "image"), "trans", clear ? clear : "", NULL},
            o->start);
}

static const char *layer_element(builder *b, const object *o)
{
    static const char *const same[] = {"objectgroup", "imagelayer", "group", NULL};
    const char *type = text_of(b, o, "type");
    if (type && g_strv_contains(same, type))
        return type;
    if (g_strcmp0(type, "tilelayer") != 0)
        REFUSE(b, o->start, "a layer's \"type\" is tilelayer, objectgroup, imagelayer or group");
    return "layer";
}

static void add_object(builder *b, const char *element, const object *o, const char *id)
{
    /* In the order in which they must come. A layer says itself which element it is. */
    static const struct {
        const char *list, *element;
        adder *add;
    } children[] = {
        {"properties", "property", add_property},
        {"tilesets", "tileset", add_element},
        {"layers", NULL, add_element},
        {"objects", "object", add_element},
        {"terrains", "terrain", add_element},
        {"tiles", "tile", add_element},
        {"tileproperties", "tile", add_old_properties},
        {"wangsets", "wangset", add_element},
        {"colors", "wangcolor", add_element},
        {"edgecolors", "wangedgecolor", add_element},
        {"cornercolors", "wangcornercolor", add_element},
        {"wangtiles", "wangtile", add_element},
    };
    element = element ? element : layer_element(b, o);
    open_element(b, element, o, id);
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++)
        add_each(b, o, children[i].list, children[i].element, children[i].add);
    add_details(b, o);

    /* Nested members that became no element are lost like those that did. */
    GHashTableIter all;
    g_hash_table_iter_init(&all, o->members);
    for (const member *m; g_hash_table_iter_next(&all, NULL, (void **)&m);) {
        bool is_known = m->text || b->source->text[m->start] == 'n' || strcmp(m->name, "data") == 0;
        for (size_t i = 0; i < G_N_ELEMENTS(children); i++)
            is_known |= strcmp(m->name, children[i].list) == 0;
        if (!is_known)
            fell_tiled_check_element(b->tiled, m->name, (const char *[]){NULL});
    }

    if (strcmp(element, "layer") == 0)
        add_data(b, o);
    else if (strcmp(element, "chunk") == 0)
        add_cells(b, find(b, o, "data"));
    fell_tiled_close(b);
}

static void add_element(builder *b, const char *element, const member *item)
{
    g_auto(object) o = read_object(b, item->start);
    add_object(b, element, &o, item->name);
}

void fell_tiled_parse_json(builder *b)
{
    size_t at = fell_file_start(b->source);
    peek(b, &at);
    g_auto(object) root = read_object(b, at);
    at = root.end;
    if (!b->status && (peek(b, &at) || at < b->source->size))
        REFUSE(b, at, "bad JSON: expected nothing after the closing '}'");
    const char *type = text_of(b, &root, "type");
    type = type ? type : b->tileset ? "tileset" : "map";
    if (strcmp(type, "map") == 0 && !find(b, &root, "layers"))
        REFUSE(b, root.start, "this is no Tiled map: it lacks \"layers\"");
    add_object(b, type, &root, NULL);
}

bool fell_tmj_is_likely(const fell_source *source)
{
    static const char *const signs[] = {"layers", "tilesets", "tilewidth", NULL};
    builder b = {.source = source};
    size_t start = fell_file_start(source);
    bool found = false;
    g_auto(member) m = {0};
    /* Even a member that is cut off has its name. */
    for (bool more = peek(&b, &start) == '{'; more;) {
        more = next_member(&b, start, &m);
        if (g_strcmp0(m.name, "format") == 0)
            return false;
        found |= m.name && g_strv_contains(signs, m.name);
    }
    return found;
}
