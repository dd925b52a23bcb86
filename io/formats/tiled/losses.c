#include "formats/tiled/losses.h"

#include "assets/tiled/schema.h"

#include <inttypes.h>

/* Whether flattening makes use of it. */
static bool is_our_property(const fell_node *property)
{
    g_autofree char *name =
        g_ascii_strdown(fell_node_get(property, "name") ? fell_node_get(property, "name") : "", -1);
    return g_str_has_prefix(name, "fellmap.") ||
           (fell_node_is(property->parent->parent, "tile") &&
            fell_words_have("terrain overlay texture underground", name));
}

static void count_node(void *user, fell_node *node)
{
    uint64_t *counts = user;
    if (fell_node_is(node, "property"))
        counts[FELL_LOSS_PROPERTIES] +=
            !fell_node_is(node->parent->parent, "property") && !is_our_property(node);
    else if (fell_node_is(node->parent, "tile"))
        counts[fell_node_is(node, "animation") ? FELL_LOSS_ANIMATIONS : FELL_LOSS_COLLISIONS] +=
            fell_words_have("animation objectgroup", node->name);
}

void fell_tiled_count_losses(const fell_tiled *tiled, fell_tiled_losses *losses)
{
    fell_tiled_count_own_losses(tiled, losses);
    for (guint i = 0; i < tiled->parts->tilesets->len; i++) {
        const fell_tileset *tileset = tiled->parts->tilesets->pdata[i];
        if (tileset->path && tileset->document)
            fell_node_walk(tileset->document, count_node, losses->counts);
    }
}

void fell_tiled_count_own_losses(const fell_tiled *tiled, fell_tiled_losses *losses)
{
    uint64_t *counts = losses->counts;
    fell_node_walk(tiled->root, count_node, counts);
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        counts[FELL_LOSS_IMAGE_LAYERS] += layer->kind == FELL_LAYER_IMAGE;
        counts[FELL_LOSS_OFFSETS] +=
            layer->kind == FELL_LAYER_TILES && (layer->offset.x != 0 || layer->offset.y != 0);
    }
    for (guint i = 0; i < tiled->objects->len; i++) {
        const fell_tiled_object *object = fell_tiled_object_at(tiled, i);
        const bool has_shape =
            object->size.x != 0 || object->size.y != 0 || fell_node_get(object->shape, "points");
        counts[FELL_LOSS_UNNAMED_OBJECTS] += !object->name;
        counts[FELL_LOSS_SHAPES] += object->name && has_shape;
    }
}

void fell_tiled_warn(const fell_context *ctx, const fell_tiled *tiled, const char *format, ...)
{
    fell_error warning;
    va_list args;
    va_start(args, format);
    fell_error_vset(&warning, FELL_OK, format, args);
    va_end(args);
    fell_error_set_file(&warning, tiled->source.name);
    fell_context_warn(ctx, &warning);
}

const char *fell_loss_name(fell_loss loss)
{
    static const char *const names[FELL_LOSS_COUNT] = {
        [FELL_LOSS_HIDDEN_LAYERS] = "hidden layers",
        [FELL_LOSS_COVERED_TILES] = "covered tiles",
        [FELL_LOSS_FLIPS] = "flipped tiles",
        [FELL_LOSS_OFFSETS] = "offsets",
        [FELL_LOSS_IMAGE_LAYERS] = "image layers",
        [FELL_LOSS_UNNAMED_OBJECTS] = "objects without a name",
        [FELL_LOSS_OUTSIDE_OBJECTS] = "objects outside the map",
        [FELL_LOSS_SURPLUS_OBJECTS] = "objects",
        [FELL_LOSS_SHAPES] = "shapes",
        [FELL_LOSS_OBJECT_NAMES] = "objects of one name",
        [FELL_LOSS_PROPERTIES] = "custom properties",
        [FELL_LOSS_ANIMATIONS] = "animations",
        [FELL_LOSS_COLLISIONS] = "collision shapes",
        [FELL_LOSS_STRAY_TILES] = "tiles past the end of a tileset",
        [FELL_LOSS_ICONS] = "art, which could not be read",
    };
    return names[loss];
}

void fell_tiled_report_losses(const fell_context *ctx, const fell_tiled *tiled,
                              const fell_tiled_losses *losses)
{
    static const struct {
        const char *before, *one, *many, *after;
    } words[FELL_LOSS_COUNT] = {
        [FELL_LOSS_HIDDEN_LAYERS] = {"dropped", "hidden tile layer", "hidden tile layers", ""},
        [FELL_LOSS_COVERED_TILES] = {"dropped", "covered tile", "covered tiles",
                                     ": a cell holds one terrain and one overlay"},
        [FELL_LOSS_FLIPS] = {"dropped the flip or turn of", "tile", "tiles", ""},
        [FELL_LOSS_OFFSETS] = {"dropped the offset of", "tile layer", "tile layers", ""},
        [FELL_LOSS_IMAGE_LAYERS] = {"dropped", "image layer", "image layers", ""},
        [FELL_LOSS_UNNAMED_OBJECTS] = {"dropped", "object", "objects", " without a name"},
        [FELL_LOSS_OUTSIDE_OBJECTS] = {"dropped", "object", "objects", " outside the map"},
        [FELL_LOSS_SURPLUS_OBJECTS] = {"dropped", "object", "objects",
                                       ": the map can have no more locations"},
        [FELL_LOSS_SHAPES] = {"dropped the shape of", "object", "objects",
                              ": a location is one cell"},
        [FELL_LOSS_OBJECT_NAMES] = {"added a number to the name of", "object", "objects",
                                    ": no two locations share a name"},
        [FELL_LOSS_PROPERTIES] = {"dropped", "custom property", "custom properties", ""},
        [FELL_LOSS_ANIMATIONS] = {"dropped the animation of", "tile", "tiles", ""},
        [FELL_LOSS_COLLISIONS] = {"dropped the collision shapes of", "tile", "tiles", ""},
        [FELL_LOSS_STRAY_TILES] = {"the map has", "tile", "tiles",
                                   " past the end of a tileset, named by number"},
        [FELL_LOSS_ICONS] = {"dropped the icons of", "terrain", "terrains",
                             ": the tileset's image is missing, damaged or too large"},
    };
    for (size_t i = 0; i < FELL_LOSS_COUNT; i++)
        if (losses->counts[i])
            fell_tiled_warn(ctx, tiled, "%s %" PRIu64 " %s%s", words[i].before, losses->counts[i],
                            losses->counts[i] == 1 ? words[i].one : words[i].many, words[i].after);
}
