#include "assets/wesnoth/wml/tree.h"

#include <string.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"
#define BLANKS " \t"

typedef struct parser {
    fell_tree *tree;
    const char *at;
    fell_tag *open;
    GString *value;
    fell_error *err;
} parser;

static size_t offset_of(const parser *p, const char *place)
{
    return (size_t)(place - p->tree->expansion.text->str);
}

#define REFUSE(p, offset, ...)                                \
    (fell_error_set((p)->err, FELL_ERROR_INPUT, __VA_ARGS__), \
     fell_expansion_locate(&(p)->tree->expansion, (offset), (p)->err), FELL_ERROR_INPUT)

static fell_status parse_tag(parser *p)
{
    const size_t offset = offset_of(p, p->at++);
    const char sign = (char)(*p->at == '/' || *p->at == '+' ? *p->at++ : '\0');
    const size_t length = strspn(p->at, NAME_LETTERS);
    if (length == 0 || p->at[length] != ']')
        return REFUSE(p, offset, "a tag is written [name]");

    const char *name = g_string_chunk_insert_len(p->tree->texts, p->at, (gssize)length);
    p->at += length + 1;
    if (sign == '/') {
        if (!p->open->parent)
            return REFUSE(p, offset, "[/%s] closes nothing", name);
        if (strcmp(name, p->open->name) != 0)
            return REFUSE(p, offset, "expected [/%s], found [/%s]", p->open->name, name);
        p->open = p->open->parent;
        return FELL_OK;
    }

    fell_tag *tag = sign == '+' ? p->open->last_child : NULL;
    while (tag && strcmp(tag->name, name) != 0)
        tag = tag->previous;
    if (!tag) {
        tag =
            g_memdup2(&(fell_tag){name, offset, .parent = p->open, .previous = p->open->last_child},
                      sizeof *tag);
        g_ptr_array_add(p->tree->tags, tag);
        p->open->last_child = tag;
    }
    p->open = tag;
    return FELL_OK;
}

static fell_status parse_quoted(parser *p)
{
    const size_t offset = offset_of(p, p->at);
    const char *closer = *p->at == '<' ? ">>" : "\"";
    do {
        p->at += strlen(closer);
        const char *end = strstr(p->at, closer);
        if (!end)
            return REFUSE(p, offset, "this string is never closed");
        for (; p->at < end; p->at++)
            if (*p->at != '\r')
                g_string_append_c(p->value, *p->at);
        p->at += strlen(closer);
    } while (*closer == '"' && *p->at == '"' && g_string_append_c(p->value, '"'));
    return FELL_OK;
}

static bool starts_string(const char *text)
{
    return *text == '"' || (text[0] == '<' && text[1] == '<');
}

/* Strings and words up to the end of the line, which a '+' puts off. */
static fell_status parse_value(parser *p)
{
    g_string_truncate(p->value, 0);
    for (bool after_word = false, after_string = false;;) {
        const size_t blanks = strspn(p->at, BLANKS);
        p->at += blanks;
        const char *beyond = p->at + (*p->at != '\0') + (*p->at ? strspn(p->at + 1, BLANKS) : 0);
        if (strchr("\r\n", *p->at))
            return FELL_OK;
        if (*p->at == '_' && starts_string(beyond)) {
            p->at = beyond;
        } else if (*p->at == '+' &&
                   (after_string || starts_string(beyond) || strchr("\r\n", *beyond))) {
            p->at = beyond + strspn(beyond, BLANKS "\r\n");
            after_word = after_string = false;
        } else if ((after_string = starts_string(p->at))) {
            FELL_TRY(parse_quoted(p));
            after_word = false;
        } else {
            const bool is_word = strchr(NAME_LETTERS, *p->at) != NULL;
            if (is_word && after_word && blanks)
                g_string_append_c(p->value, ' ');
            g_string_append_c(p->value, *p->at++);
            after_word = is_word;
        }
    }
}

/* "x,y=1,2" sets both. The last key takes what is left. */
static fell_status parse_attributes(parser *p)
{
    const char *keys = p->at;
    p->at += strspn(p->at, NAME_LETTERS "," BLANKS);
    if (p->at == keys || *p->at != '=')
        return REFUSE(p, offset_of(p, keys), "expected a [tag] or key=value");

    const char *keys_end = p->at++;
    const size_t offset = offset_of(p, p->at + strspn(p->at, BLANKS));
    FELL_TRY(parse_value(p));
    for (const char *value = p->value->str; keys < keys_end;) {
        const size_t key_length = strspn(keys, NAME_LETTERS);
        const char *key = g_string_chunk_insert_len(p->tree->texts, keys, (gssize)key_length);
        keys += key_length + strspn(keys + key_length, "," BLANKS);
        const size_t length = keys < keys_end ? strcspn(value, ",") : strlen(value);
        const fell_attribute added = {
            key, g_string_chunk_insert_len(p->tree->texts, value, (gssize)length), offset,
            p->open->attributes};
        p->open->attributes = g_memdup2(&added, sizeof added);
        g_ptr_array_add(p->tree->attributes, p->open->attributes);
        value += length + (value[length] == ',');
    }
    return FELL_OK;
}

static fell_status parse(parser *p)
{
    /* An old editor may have left a Ctrl+Z at the end. */
    while (*(p->at += strspn(p->at, BLANKS "\r\n\x1A")))
        FELL_TRY(*p->at == '[' ? parse_tag(p) : parse_attributes(p));
    if (offset_of(p, p->at) < p->tree->expansion.text->len)
        return REFUSE(p, offset_of(p, p->at), "a NUL byte; WML is UTF-8 text, not UTF-16");
    return p->open->parent ? REFUSE(p, p->open->offset, "this [%s] is never closed", p->open->name)
                           : FELL_OK;
}

fell_status fell_tree_read(fell_preprocessor *preprocessor, const char *path, fell_tree *tree,
                           fell_error *err)
{
    *tree = (fell_tree){
        .tags = g_ptr_array_new_with_free_func(g_free),
        .attributes = g_ptr_array_new_with_free_func(g_free),
        .texts = g_string_chunk_new(4096),
    };

    fell_tag *root = g_memdup2(&(fell_tag){.name = ""}, sizeof *root);
    g_ptr_array_add(tree->tags, root);
    const fell_status expanded = fell_preprocess(preprocessor, path, &tree->expansion, err);
    if (expanded != FELL_OK && expanded != FELL_ERROR_INPUT)
        return expanded;

    g_autoptr(GString) value = g_string_new(NULL);
    const fell_status parsed = parse(
        &(parser){tree, tree->expansion.text->str, root, value, expanded == FELL_OK ? err : NULL});
    return expanded != FELL_OK ? expanded : parsed;
}

void fell_tree_release(fell_tree *tree)
{
    fell_expansion_release(&tree->expansion);
    g_ptr_array_unref(tree->tags);
    g_ptr_array_unref(tree->attributes);
    g_string_chunk_free(tree->texts);
}

const fell_attribute *fell_tag_find(const fell_tag *tag, const char *key)
{
    const fell_attribute *attribute = tag->attributes;
    while (attribute && strcmp(attribute->key, key) != 0)
        attribute = attribute->next;
    return attribute;
}

const char *fell_tag_text(const fell_tag *tag, const char *key)
{
    const fell_attribute *attribute = fell_tag_find(tag, key);
    return attribute ? attribute->value : "";
}

GPtrArray *fell_tag_children(const fell_tag *tag, const char *name)
{
    guint count = 0;
    for (const fell_tag *child = tag->last_child; child; child = child->previous)
        count += strcmp(child->name, name) == 0;
    GPtrArray *children = g_ptr_array_new();
    g_ptr_array_set_size(children, (gint)count);
    for (fell_tag *child = tag->last_child; child; child = child->previous)
        if (strcmp(child->name, name) == 0)
            children->pdata[--count] = child;
    return children;
}

bool fell_wml_is_true(const char *value)
{
    return strcmp(value, "yes") == 0 || strcmp(value, "true") == 0 || strcmp(value, "on") == 0 ||
           g_ascii_strtoll(value, NULL, 10) != 0;
}
