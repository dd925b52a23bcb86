/* TMX, TSX and TX, through Expat. */
#include "assets/tiled/parse.h"

#include <fellmap/internal/work.h>

#include <expat.h>

#define SPACE " \t\r\n"

enum {
    SLICE = 1 << 24
};

typedef struct xml_reader {
    fell_node_reader *r;
    XML_Parser parser;
    size_t start;
    const char *root;
    fell_node *open;
    size_t depth;
    size_t last_end;                         /* Of the last tag or comment. */
    GString *texts[FELL_NODE_MAX_DEPTH + 1]; /* Of the open elements. */
    size_t cell_depth;                       /* How far inside a <tile> that is a cell. */
} xml_reader;

/* XML allows no blank line before its declaration, but people leave one. */
static size_t find_start(const fell_source *source)
{
    const size_t start = fell_file_start(source);
    return start + strspn(source->text + start, SPACE);
}

static size_t offset_of(const xml_reader *x)
{
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
    const int64_t index = XML_GetCurrentByteIndex64(x->parser);
#else
    const int64_t index = XML_GetCurrentByteIndex(x->parser);
#endif
    return x->start + (size_t)MAX(index, 0);
}

static void stop_on_failure(const xml_reader *x)
{
    if (x->r->status)
        XML_StopParser(x->parser, XML_FALSE);
}

static fell_node *add_node(xml_reader *x, const char *name)
{
    fell_node *node = fell_node_create(name);
    node->parent = x->open;
    node->file = x->r->source->text;
    node->is_xml = true;
    node->gap = x->last_end;
    node->start = offset_of(x);
    g_ptr_array_add(x->open->children, node);
    return node;
}

/* Expat has checked the tag, and gives the attributes in its order. */
static void add_attributes(fell_node *node, const char **pairs)
{
    const char *text = node->file;
    size_t at = node->start + strcspn(text + node->start, SPACE "/>");
    for (; *pairs; pairs += 2) {
        fell_node_attribute attribute = {
            .name = g_ref_string_new(pairs[0]), .value = g_ref_string_new(pairs[1]), .gap = at};
        attribute.start = at + strcspn(text + at, "\"'") + 1;
        attribute.end = (size_t)(strchr(text + attribute.start, text[attribute.start - 1]) - text);
        g_array_append_val(node->attributes, attribute);
        at = attribute.end + 1;
    }
    node->tail = at;
    node->content = at + strcspn(text + at, ">") + 1;
}

/* As nodes, the cells of a large layer would take gigabytes. */
static void add_cell(xml_reader *x, const char **pairs)
{
    const char *gid = "0";
    for (; *pairs; pairs += 2)
        gid = strcmp(pairs[0], "gid") == 0 && *pairs[1] ? pairs[1] : gid;
    GString *cells = x->texts[x->depth];
    if (!x->open->has_tile_elements)
        g_string_truncate(cells, 0);
    g_string_append(cells, gid);
    g_string_append_c(cells, ',');
    x->open->has_tile_elements = true;
}

static void on_start(void *user, const char *name, const char **pairs)
{
    xml_reader *x = user;
    const bool holds_cells = fell_node_is(x->open, "data") || fell_node_is(x->open, "chunk");
    if (x->cell_depth > 0 || (holds_cells && strcmp(name, "tile") == 0)) {
        if (x->cell_depth++ == 0)
            add_cell(x, pairs);
        return;
    }

    if (x->depth == 0 && x->root && strcmp(name, x->root) != 0)
        FELL_NODE_REFUSE(x->r, FELL_ERROR_INPUT, offset_of(x),
                         "this is no Tiled %s: it holds a \"%.40s\"", x->root, name);
    if (x->depth == FELL_NODE_MAX_DEPTH)
        FELL_NODE_REFUSE(x->r, FELL_ERROR_LIMIT, offset_of(x),
                         "the file is nested more than %d deep", FELL_NODE_MAX_DEPTH);
    if (!x->r->status && fell_context_canceled(x->r->ctx))
        x->r->status = FELL_FAIL_CANCELED(x->r->err);
    stop_on_failure(x);
    if (x->r->status)
        return;

    x->open = add_node(x, name);
    add_attributes(x->open, pairs);
    x->last_end = x->open->content;
    g_string_truncate(x->texts[++x->depth], 0);
}

static void on_text(void *user, const char *text, int size)
{
    const xml_reader *x = user;
    if (!x->open->has_tile_elements)
        g_string_append_len(x->texts[x->depth], text, size);
}

static void on_end(void *user, G_GNUC_UNUSED const char *name)
{
    xml_reader *x = user;
    if (x->r->status || x->cell_depth > 0) {
        x->cell_depth -= x->cell_depth > 0;
        return;
    }

    fell_node *node = x->open;
    const bool is_empty = node->file[node->content - 2] == '/';
    node->trailer = x->last_end;
    node->close = is_empty ? node->content : offset_of(x);
    node->end = is_empty ? node->content : node->close + strcspn(node->file + node->close, ">") + 1;

    /* White space is layout, except where people write their own text. */
    const GString *text = x->texts[x->depth--];
    const bool is_prose =
        node->children->len == 0 && (fell_node_is(node, "property") || fell_node_is(node, "text"));
    if (text->len > (is_prose ? 0 : strspn(text->str, SPACE)))
        node->text = g_ref_string_new_len(text->str, (gssize)text->len);
    x->last_end = node->end;
    x->open = node->parent;
}

static void on_comment(void *user, const char *text)
{
    xml_reader *x = user;
    if (x->r->status || x->cell_depth > 0)
        return;
    fell_node *node = add_node(x, FELL_NODE_COMMENT);
    node->text = g_ref_string_new(text);
    x->last_end = node->end =
        (size_t)(strstr(node->file + node->start + 4, "-->") + 3 - node->file);
}

/* Entities and default attributes let a small file grow without bound, and Tiled writes neither. */
static void on_doctype(void *user, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED const char *system,
                       G_GNUC_UNUSED const char *public, int has_declarations)
{
    const xml_reader *x = user;
    if (has_declarations)
        FELL_NODE_REFUSE(x->r, FELL_ERROR_INPUT, offset_of(x),
                         "a Tiled file may not declare XML entities or attributes of its own");
    stop_on_failure(x);
}

static void feed(xml_reader *x)
{
    fell_node_reader *r = x->r;
    XML_SetUserData(x->parser, x);
    XML_SetElementHandler(x->parser, on_start, on_end);
    XML_SetCharacterDataHandler(x->parser, on_text);
    XML_SetCommentHandler(x->parser, on_comment);
    XML_SetStartDoctypeDeclHandler(x->parser, on_doctype);

    /* The places of nodes count bytes, and are found by looking for ASCII. */
    const char *zero = memchr(r->source->text, 0, r->source->size);
    if (zero)
        FELL_NODE_REFUSE(r, FELL_ERROR_INPUT, (size_t)(zero - r->source->text),
                         "bad XML: there is a zero byte");
    for (size_t at = x->start; at <= r->source->size && !r->status; at += SLICE) {
        const size_t size = MIN(r->source->size - at, SLICE);
        if (fell_context_canceled(r->ctx))
            r->status = FELL_FAIL_CANCELED(r->err);
        else if (XML_Parse(x->parser, r->source->text + at, (int)size, size < SLICE) !=
                 XML_STATUS_OK)
            FELL_NODE_REFUSE(r, FELL_ERROR_INPUT, offset_of(x), "bad XML: %s",
                             x->depth && XML_GetErrorCode(x->parser) == XML_ERROR_NO_ELEMENTS
                                 ? "the file ends early"
                                 : XML_ErrorString(XML_GetErrorCode(x->parser)));
    }
}

fell_node *fell_parse_tiled_xml(fell_node_reader *r, const char *root)
{
    g_autoptr(fell_node) document = fell_node_create(FELL_NODE_DOCUMENT);
    document->file = r->source->text;
    document->is_xml = true;
    document->close = document->end = r->source->size;
    xml_reader x = {.r = r,
                    .parser = XML_ParserCreate(NULL),
                    .start = find_start(r->source),
                    .root = root,
                    .open = document};
    if (!x.parser) {
        r->status = FELL_FAIL_MEMORY(r->err);
        return NULL;
    }

    for (size_t i = 0; i < G_N_ELEMENTS(x.texts); i++)
        x.texts[i] = g_string_new(NULL);
    const char *declared =
        g_str_has_prefix(document->file + x.start, "<?xml") ? strstr(document->file, "?>") : NULL;
    x.last_end = document->content = declared ? (size_t)(declared + 2 - document->file) : x.start;
    feed(&x);
    document->trailer = x.last_end;
    for (size_t i = 0; i < G_N_ELEMENTS(x.texts); i++)
        g_string_free(x.texts[i], TRUE);
    XML_ParserFree(x.parser);
    return r->status ? NULL : g_steal_pointer(&document);
}

bool fell_tmx_is_likely(const fell_source *source)
{
    const char *text = source->text + find_start(source);
    /* Git's conflict markers start with '<' too. */
    return text[0] == '<' && text[1] != '<' && strstr(text, "<map");
}
