/* Spells Tiled's JSON tree as TMX. */
#include "formats/tiled/write.h"

#include <string.h>

typedef struct speller {
    GString *out;
    int depth;
    const char *unfit; /* A text that XML cannot hold. */
} speller;

static void append_text(speller *s, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    for (const char *at = text; *at; at++)
        if (((unsigned char)*at < ' ' && !strchr("\t\r\n", *at)) ||
            g_str_has_prefix(at, "\xEF\xBF\xBE") || g_str_has_prefix(at, "\xEF\xBF\xBF"))
            s->unfit = text;
    /* In an attribute, a parser would turn these into spaces. */
    for (const char *at = escaped; *at; at++) {
        if (strchr("\t\r\n", *at))
            g_string_append_printf(s->out, "&#%d;", *at);
        else
            g_string_append_c(s->out, *at);
    }
}

/* A list is written with commas. Properties spell their booleans, and all else counts 0 or 1. */
static void append_value(speller *s, const json_t *value, bool in_words)
{
    if (json_is_string(value))
        append_text(s, json_string_value(value));
    else if (json_is_integer(value))
        g_string_append_printf(s->out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_boolean(value) && in_words)
        g_string_append(s->out, json_is_true(value) ? "true" : "false");
    else if (json_is_boolean(value))
        g_string_append(s->out, json_is_true(value) ? "1" : "0");
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_string_append(s->out, i ? "," : "");
        append_value(s, json_array_get(value, i), false);
    }
}

/* Each of `keys` is a field of the object, or "attribute=field". */
static void start(speller *s, const char *element, const json_t *object, const char *const *keys,
                  const char *ending)
{
    g_string_append_printf(s->out, "%*s<%s", s->depth, "", element);
    for (; *keys; keys++) {
        const size_t length = strcspn(*keys, "=");
        const json_t *value = json_object_get(object, (*keys)[length] ? *keys + length + 1 : *keys);
        if (!value)
            continue;
        g_string_append_printf(s->out, " %.*s=\"", (int)length, *keys);
        append_value(s, value, strcmp(*keys, "value") == 0);
        g_string_append_c(s->out, '"');
    }
    g_string_append(s->out, ending);
    s->depth += ending[0] == '>';
}

#define OPEN(s, element, object, ...) \
    start(s, element, object, (const char *[]){__VA_ARGS__, NULL}, ">\n")
#define LEAF(s, element, object, ...) \
    start(s, element, object, (const char *[]){__VA_ARGS__, NULL}, "/>\n")
#define EACH(item, object, key)                                                                    \
    for (size_t at_##item = 0; ((item) = json_array_get(json_object_get(object, key), at_##item)); \
         at_##item++)

static void end(speller *s, const char *element)
{
    s->depth--;
    g_string_append_printf(s->out, "%*s</%s>\n", s->depth, "", element);
}

static void spell_properties(speller *s, const json_t *owner)
{
    const json_t *property;
    OPEN(s, "properties", NULL, NULL);
    EACH (property, owner, "properties")
        LEAF(s, "property", property, "name", "type", "value");
    end(s, "properties");
}

static void spell_tileset(speller *s, const json_t *tileset)
{
    const json_t *item;
    const json_t *set;
    OPEN(s, "tileset", tileset, "firstgid", "name", "tilewidth", "tileheight", "tilecount",
         "columns");
    spell_properties(s, tileset);
    LEAF(s, "image", tileset, "source=image", "width=imagewidth", "height=imageheight");
    EACH (item, tileset, "tiles") {
        OPEN(s, "tile", item, "id", "probability");
        spell_properties(s, item);
        end(s, "tile");
    }
    OPEN(s, "wangsets", NULL, NULL);
    EACH (set, tileset, "wangsets") {
        OPEN(s, "wangset", set, "name", "type", "tile");
        EACH (item, set, "colors")
            LEAF(s, "wangcolor", item, "name", "color", "tile", "probability");
        EACH (item, set, "wangtiles")
            LEAF(s, "wangtile", item, "tileid", "wangid");
        end(s, "wangset");
    }
    end(s, "wangsets");
    end(s, "tileset");
}

static void spell_layer(speller *s, const json_t *layer)
{
    const char *data = json_string_value(json_object_get(layer, "data"));
    const char *element = data ? "layer" : "objectgroup";
    const json_t *object;
    OPEN(s, element, layer, "id", "name", "width", "height", "visible");
    if (data) {
        OPEN(s, "data", layer, "encoding", "compression");
        g_string_append_c(g_string_append(s->out, data), '\n');
        end(s, "data");
    }

    EACH (object, layer, "objects") {
        OPEN(s, "object", object, "id", "name", "x", "y");
        LEAF(s, "point", NULL, NULL);
        end(s, "object");
    }
    end(s, element);
}

fell_status fell_tmx_format(json_t *map, GString *out, fell_error *err)
{
    speller s = {.out = g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n")};
    const json_t *item;
    OPEN(&s, "map", map, "version", "orientation", "renderorder", "width", "height", "tilewidth",
         "tileheight", "infinite", "hexsidelength", "staggeraxis", "staggerindex", "nextlayerid",
         "nextobjectid");
    spell_properties(&s, map);
    EACH (item, map, "tilesets")
        spell_tileset(&s, item);
    EACH (item, map, "layers")
        spell_layer(&s, item);
    end(&s, "map");

    g_autofree char *shown = s.unfit ? g_strescape(s.unfit, NULL) : NULL;
    return shown ? FELL_FAIL(err, FELL_ERROR_INPUT,
                             "XML cannot hold the control character in '%.80s'; write TMJ instead",
                             shown)
                 : FELL_OK;
}
