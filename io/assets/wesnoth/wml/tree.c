#include "assets/wesnoth/wml/tree.h"

#include <string.h>

enum {
    BLOCK_BYTES = 1 << 16,
    MAX_DEPTH = 1000,
};

typedef struct parser {
    fell_preprocessor *preprocessor;
    fell_tree *tree;
    const char *text, *at;
    char *copy; /* Where the next name or value goes. They never take more room than the text. */
    char *block;
    size_t block_left;
    fell_tag *open;
    int depth;
    bool has_fault;
    fell_error *err;
} parser;

static bool is_letter(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static const char *past_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* An old editor may have left a Ctrl+Z at the end. */
static const char *past_space(const char *at)
{
    while (is_blank(*at) || *at == '\n' || *at == '\r' || *at == '\x1A')
        at++;
    return at;
}

static uint32_t offset_of(const parser *p, const char *place)
{
    return (uint32_t)(place - p->text);
}

static void *allocate(parser *p, size_t size)
{
    if (p->block_left < size) {
        p->block_left = BLOCK_BYTES;
        g_ptr_array_add(p->tree->blocks, p->block = g_malloc(BLOCK_BYTES));
    }
    p->block_left -= size;
    return (p->block += size) - size;
}

static fell_status complain(parser *p, size_t offset, const char *format, ...) FELL_PRINTF(3, 4);

/* Later faults mostly follow from the first. */
static fell_status complain(parser *p, size_t offset, const char *format, ...)
{
    if (p->has_fault)
        return FELL_OK;
    p->has_fault = true;

    fell_error fault;
    va_list values;
    va_start(values, format);
    fell_error_vset(&fault, FELL_ERROR_INPUT, format, values);
    va_end(values);
    fell_error_set_code(&fault, FELL_CODE_WML_SYNTAX);
    const fell_expansion *expansion = &p->tree->expansion;
    return fell_preprocessor_report(p->preprocessor, fell_expansion_site(expansion, offset).source,
                                    fell_expansion_origin(expansion, offset), &fault, p->err);
}

static fell_status skip_bad_line(parser *p, size_t offset, const char *message)
{
    while (!ends_line(*p->at))
        p->at++;
    return complain(p, offset, "%s", message);
}

static const char *take_name(parser *p)
{
    const char *name = p->copy;
    while (is_letter(*p->at))
        *p->copy++ = *p->at++;
    *p->copy++ = '\0';
    return name;
}

/* A wrong name that an outer tag has closes that one, and any other closes nothing. */
static fell_status close_tag(parser *p, const char *name, size_t offset)
{
    if (!p->open->parent)
        return complain(p, offset, "[/%s] closes nothing", name);
    if (!fell_tag_is(p->open, name))
        FELL_TRY(complain(p, offset, "expected [/%s], found [/%s]", p->open->name, name));

    const fell_tag *closed = p->open;
    while (closed->parent && !fell_tag_is(closed, name))
        closed = closed->parent;
    for (; closed->parent && p->open != closed->parent; p->open = p->open->parent, p->depth--)
        p->open->end = offset_of(p, p->at);
    return FELL_OK;
}

static fell_tag *add_tag(parser *p, const char *name, uint32_t offset)
{
    fell_tag *parent = p->open;
    fell_tag *tag = allocate(p, sizeof *tag);
    *tag = (fell_tag){.name = name,
                      .offset = offset,
                      .parent = parent,
                      .previous = parent ? parent->last_child : NULL};
    g_ptr_array_add(p->tree->tags, tag);
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->first_child) = tag;
        parent->last_child = tag;
    }
    return tag;
}

static fell_status parse_tag(parser *p)
{
    const uint32_t offset = offset_of(p, p->at);
    p->at = past_blanks(p->at + 1);
    const char sign = (char)(*p->at == '/' || *p->at == '+' ? *p->at++ : '\0');
    p->at = past_blanks(p->at);
    const char *name = take_name(p);
    p->at = past_blanks(p->at);
    if (!*name || *p->at != ']')
        return skip_bad_line(p, offset, "a tag is written [name]");
    p->at++;
    if (sign == '/')
        return close_tag(p, name, offset);

    if (++p->depth > MAX_DEPTH) {
        fell_error_set(p->err, FELL_ERROR_LIMIT, "tags are nested past the limit of %d levels",
                       MAX_DEPTH);
        fell_error_set_code(p->err, FELL_CODE_WML_SYNTAX);
        fell_expansion_locate(&p->tree->expansion, offset, p->err);
        return FELL_ERROR_LIMIT;
    }
    fell_tag *tag = sign == '+' ? p->open->last_child : NULL;
    while (tag && !fell_tag_is(tag, name))
        tag = tag->previous;
    p->open = tag ? tag : add_tag(p, name, offset);
    return FELL_OK;
}

static fell_status parse_quoted(parser *p)
{
    const size_t offset = offset_of(p, p->at);
    const bool is_verbatim = *p->at == '<';
    do {
        p->at += 1 + is_verbatim;
        const char *end = is_verbatim ? strstr(p->at, ">>") : strchr(p->at, '"');
        if (!end) {
            p->at += strlen(p->at);
            return complain(p, offset, "this string is never closed");
        }
        for (const char *cr; p->at < end; p->at = cr ? cr + 1 : end) {
            cr = memchr(p->at, '\r', (size_t)(end - p->at));
            p->copy = mempcpy(p->copy, p->at, (size_t)((cr ? cr : end) - p->at));
        }
        p->at += 1 + is_verbatim;
    } while (!is_verbatim && *p->at == '"' && (*p->copy++ = '"'));
    return FELL_OK;
}

static bool starts_string(const char *text)
{
    return *text == '"' || (text[0] == '<' && text[1] == '<');
}

/* Strings and words up to the end of the line, which a '+' puts off, or perhaps up to a comma. */
static fell_status parse_value(parser *p, fell_attribute *attribute, bool ends_at_comma)
{
    p->at = past_blanks(p->at);
    attribute->offset = attribute->end = offset_of(p, p->at);
    char *value = p->copy;
    for (bool after_word = false; !ends_line(*p->at) && !(ends_at_comma && *p->at == ',');) {
        if (*p->at == '+') {
            p->at = past_space(p->at + 1);
            continue;
        }

        if (*p->at == '_' && starts_string(past_blanks(p->at + 1)))
            p->at = past_blanks(p->at + 1);
        const bool is_word = is_letter(*p->at);
        if (is_word && after_word)
            *p->copy++ = ' ';
        if (starts_string(p->at))
            FELL_TRY(parse_quoted(p));
        else
            do
                *p->copy++ = *p->at++;
            while (is_word && is_letter(*p->at));
        after_word = is_word;
        attribute->end = offset_of(p, p->at);
        p->at = past_blanks(p->at);
    }

    attribute->value = p->copy > value ? value : "";
    if (p->copy > value)
        *p->copy++ = '\0';
    return FELL_OK;
}

/* "x,y=1,2" sets both. The last key takes what is left. */
static fell_status parse_attributes(parser *p)
{
    const uint32_t start = offset_of(p, p->at);
    const char *key = p->copy;
    size_t count = 0;
    for (bool has_more = true; has_more && is_letter(*p->at); count++) {
        take_name(p);
        /* The words of one key are joined by a space. */
        while (is_letter(*(p->at = past_blanks(p->at)))) {
            p->copy[-1] = ' ';
            take_name(p);
        }
        has_more = *p->at == ',';
        p->at = past_blanks(p->at + has_more);
    }
    if (count == 0 || *p->at != '=')
        return skip_bad_line(p, start, "expected a [tag] or key=value");

    for (size_t i = 0; i < count; i++) {
        fell_attribute *added = allocate(p, sizeof *added);
        *added = (fell_attribute){.key = key,
                                  .value = "",
                                  .next = p->open->attributes,
                                  .start = start,
                                  .is_joint = count > 1};
        p->open->attributes = added;
        p->at += i == 0 || *p->at == ',';
        FELL_TRY(parse_value(p, added, i + 1 < count));
        key += i + 1 < count ? strlen(key) + 1 : 0;
    }
    return FELL_OK;
}

static fell_status parse(parser *p)
{
    while (*(p->at = past_space(p->at)))
        FELL_TRY(*p->at == '[' ? parse_tag(p) : parse_attributes(p));
    if (offset_of(p, p->at) < p->tree->expansion.text->len)
        return complain(p, offset_of(p, p->at), "a NUL byte; WML is UTF-8 text, not UTF-16");
    return p->open->parent
               ? complain(p, p->open->offset, "this [%s] is never closed", p->open->name)
               : FELL_OK;
}

fell_status fell_tree_read(fell_preprocessor *preprocessor, const char *path, fell_tree *tree,
                           fell_error *err)
{
    *tree =
        (fell_tree){.tags = g_ptr_array_new(), .blocks = g_ptr_array_new_with_free_func(g_free)};
    parser p = {.preprocessor = preprocessor, .tree = tree, .err = err};
    fell_tag *root = p.open = add_tag(&p, "", 0);
    FELL_TRY(fell_preprocess(preprocessor, path, &tree->expansion, err));

    const GString *text = tree->expansion.text;
    root->end = (uint32_t)text->len;
    p.text = p.at = text->str;
    g_ptr_array_add(tree->blocks, p.copy = g_malloc(text->len + 2));
    return parse(&p);
}

void fell_tree_release(fell_tree *tree)
{
    fell_expansion_release(&tree->expansion);
    g_clear_pointer(&tree->tags, g_ptr_array_unref);
    g_clear_pointer(&tree->blocks, g_ptr_array_unref);
}

const fell_tag *fell_tag_next_inside(const fell_tag *top, const fell_tag *tag, bool enters)
{
    if (enters && tag->first_child)
        return tag->first_child;
    while (tag != top && !tag->next)
        tag = tag->parent;
    return tag != top ? tag->next : NULL;
}

const fell_tag *fell_tree_next_top(const fell_tree *tree, const fell_tag *tag)
{
    const fell_tag *root = fell_tree_root(tree);
    return tag ? fell_tag_next_inside(root, tag, tag->end == 0) : root->first_child;
}

bool fell_tag_is(const fell_tag *tag, const char *name)
{
    return *tag->name == *name && strcmp(tag->name, name) == 0;
}

const fell_attribute *fell_tag_find(const fell_tag *tag, const char *key)
{
    const fell_attribute *attribute = tag->attributes;
    while (attribute && (*attribute->key != *key || strcmp(attribute->key, key) != 0))
        attribute = attribute->next;
    return attribute;
}

const char *fell_tag_text(const fell_tag *tag, const char *key)
{
    const fell_attribute *attribute = fell_tag_find(tag, key);
    return attribute ? attribute->value : "";
}

const fell_tag *fell_tag_child(const fell_tag *tag, const char *name)
{
    const fell_tag *child = tag->first_child;
    while (child && !fell_tag_is(child, name))
        child = child->next;
    return child;
}

GPtrArray *fell_tag_children(const fell_tag *tag, const char *name)
{
    GPtrArray *children = g_ptr_array_new();
    for (fell_tag *child = tag->first_child; child; child = child->next)
        if (fell_tag_is(child, name))
            g_ptr_array_add(children, child);
    return children;
}

bool fell_wml_is_true(const char *value)
{
    return strcmp(value, "yes") == 0 || strcmp(value, "true") == 0 || strcmp(value, "on") == 0 ||
           g_ascii_strtoll(value, NULL, 10) != 0;
}

char **fell_wml_split(const char *list)
{
    char **items = g_strsplit(list, ",", 0);
    size_t kept = 0;
    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item))
            items[kept++] = *item;
        else
            g_free(*item);
    }
    items[kept] = NULL;
    return items;
}
