#include "assets/tiled/schema.h"

#define LAYERS "layer objectgroup imagelayer group"

const fell_member_rule fell_member_rules[] = {
    {"map tileset", "editorsettings", "editorsettings", FELL_MEMBER_SINGLE, NULL},
    {"editorsettings", "chunksize", "chunksize", FELL_MEMBER_SINGLE, NULL},
    {"editorsettings", "export", "export", FELL_MEMBER_SINGLE, NULL},
    {"tileset", "tileoffset", "tileoffset", FELL_MEMBER_SINGLE, NULL},
    {"tileset", "grid", "grid", FELL_MEMBER_SINGLE, NULL},
    {"tileset", "transformations", "transformations", FELL_MEMBER_SINGLE, NULL},
    {"map tileset tile terrain wangset wangcolor object " LAYERS, "properties", "property",
     FELL_MEMBER_LIST, "properties"},
    {"tileset tile imagelayer", "image", "image", FELL_MEMBER_IMAGE, NULL},
    {"layer", "data", "data", FELL_MEMBER_DATA, NULL},
    {"map", "tilesets", "tileset", FELL_MEMBER_LIST, NULL},
    {"map group", "layers", LAYERS, FELL_MEMBER_LIST, NULL},
    {"objectgroup", "objects", "object", FELL_MEMBER_LIST, NULL},
    {"tileset", "terrains", "terrain", FELL_MEMBER_LIST, "terraintypes"},
    {"tileset", "tiles", "tile", FELL_MEMBER_LIST, NULL},
    {"tile", "objectgroup", "objectgroup", FELL_MEMBER_SINGLE, NULL},
    {"tile", "animation", "frame", FELL_MEMBER_LIST, "animation"},
    {"tileset", "wangsets", "wangset", FELL_MEMBER_LIST, "wangsets"},
    {"wangset", "colors", "wangcolor", FELL_MEMBER_LIST, NULL},
    {"wangset", "cornercolors", "wangcornercolor", FELL_MEMBER_LIST, NULL},
    {"wangset", "edgecolors", "wangedgecolor", FELL_MEMBER_LIST, NULL},
    {"wangset", "wangtiles", "wangtile", FELL_MEMBER_LIST, NULL},
    {"object", "ellipse", "ellipse", FELL_MEMBER_FLAG, NULL},
    {"object", "capsule", "capsule", FELL_MEMBER_FLAG, NULL},
    {"object", "point", "point", FELL_MEMBER_FLAG, NULL},
    {"object", "polygon", "polygon", FELL_MEMBER_POINTS, NULL},
    {"object", "polyline", "polyline", FELL_MEMBER_POINTS, NULL},
    {"object", "text", "text", FELL_MEMBER_SINGLE, NULL},
    {"template", "tileset", "tileset", FELL_MEMBER_SINGLE, NULL},
    {"template", "object", "object", FELL_MEMBER_SINGLE, NULL},
    {0},
};

const char *const fell_image_members[][2] = {{"source", "image"},
                                             {"trans", "transparentcolor"},
                                             {"width", "imagewidth"},
                                             {"height", "imageheight"},
                                             {NULL, NULL}};

bool fell_words_have(const char *words, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

bool fell_node_is_layer(const fell_node *node)
{
    return fell_words_have(LAYERS, node->name);
}

const char *fell_node_json_type(const fell_node *node)
{
    if (fell_node_is(node, "layer"))
        return "tilelayer";
    const bool is_root = fell_node_is(node->parent, FELL_NODE_DOCUMENT);
    return is_root || fell_node_is_layer(node) ? node->name : NULL;
}

fell_attribute_type fell_attribute_type_of(const char *name)
{
    static const char numbers[] =
        "id x y width height gid tileid tile probability duration rotation opacity offsetx offsety "
        "parallaxx parallaxy tilewidth tileheight hexsidelength nextlayerid nextobjectid "
        "compressionlevel firstgid tilecount columns spacing margin parallaxoriginx "
        "parallaxoriginy pixelsize skewx skewy";
    static const char flags[] = "visible locked infinite repeatx repeaty hflip vflip dflip rotate "
                                "preferuntransformed wrap bold italic underline strikeout kerning";
    if (fell_words_have(numbers, name))
        return FELL_ATTRIBUTE_NUMBER;
    if (fell_words_have("wangid terrain", name))
        return FELL_ATTRIBUTE_NUMBERS;
    return fell_words_have(flags, name) ? FELL_ATTRIBUTE_FLAG : FELL_ATTRIBUTE_TEXT;
}

const char *const *fell_node_defaults(const fell_node *node)
{
    static const char *const none[] = {NULL};
    static const char *const objects[] = {"draworder", "topdown", "opacity", "1", "visible", "1",
                                          "x",         "0",       "y",       "0", NULL};
    static const char *const object[] = {
        "name", "", "type", "", "width", "0", "height", "0", "rotation", "0", "visible", "1", NULL};
    static const char *const tileset[] = {"margin", "0", "spacing", "0", NULL};
    static const char *const property[] = {"type", "string", NULL};
    if (fell_node_is_layer(node))
        return fell_node_is(node, "objectgroup") ? objects : objects + 2;
    /* What an instance leaves out is its template's. */
    if (fell_node_is(node, "object") && !fell_node_get(node, "template"))
        return object;
    if (fell_node_is(node, "tileset") && !fell_node_get(node, "source"))
        return tileset;
    return fell_node_is(node, "property") || fell_node_is(node, "item") ? property : none;
}
