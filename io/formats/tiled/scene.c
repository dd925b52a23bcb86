/* Finds the art of all that a map shows, and the size of its picture. */
#include "formats/tiled/scene.h"

#include "formats/tiled/cells.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <math.h>

enum {
    CHUNK_SIDE = 16,
    MAX_OFFSET = 1 << 24,
};

typedef struct scene_maker {
    const fell_context *ctx;
    fell_image_store *images;
    fell_tiled_scene *scene;
} scene_maker;

static bool is_opaque(const fell_tile_pixels *image)
{
    uint32_t all = UINT32_MAX;
    for (size_t y = 0; y < (size_t)image->height && all >> 24 == 255; y++)
        for (size_t x = 0; x < (size_t)image->width; x++)
            all &= image->pixels[y * image->stride + x];
    return image->pixels && all >> 24 == 255;
}

/* An animated tile shows its first frame. */
static fell_scene_tile find_art(const scene_maker *m, const fell_tileset *tileset, uint32_t id)
{
    const int32_t frame = fell_tileset_tile(tileset, id)->first_frame;
    const fell_tile_pixels image = fell_image_store_tile(
        m->ctx, m->images, tileset, frame < 0 ? id : (uint32_t)frame, FELL_ART_BUDGET);
    const fell_tiled_grid *grid = &m->scene->tiled->grid;
    m->scene->lacks_art |= !image.pixels;
    return (fell_scene_tile){.image = image,
                             .tileset = tileset,
                             .fills_cell = image.width == grid->tile_width &&
                                           image.height == grid->tile_height &&
                                           !tileset->offset.x && !tileset->offset.y};
}

static const fell_scene_tile *note_tile(const scene_maker *m, uint32_t gid)
{
    fell_tiled_scene *scene = m->scene;
    fell_scene_tile *tile = g_hash_table_lookup(scene->tiles, GUINT_TO_POINTER(gid));
    if (tile)
        return tile;
    const fell_tile_range *range = fell_tiled_range(scene->tiled->parts, gid);
    g_hash_table_insert(scene->tiles, GUINT_TO_POINTER(gid), tile = g_new0(fell_scene_tile, 1));
    if (!range)
        return tile;

    *tile = find_art(m, range->tileset, gid - range->first_gid);
    tile->is_opaque = is_opaque(&tile->image);
    const fell_tiled_grid *grid = &scene->tiled->grid;
    const double side = hypot(tile->image.width, tile->image.height) +
                        ABS(range->tileset->offset.x) + ABS(range->tileset->offset.y);
    if (!tile->fills_cell || grid->orientation != FELL_ORTHOGONAL ||
        grid->tile_width != grid->tile_height)
        scene->reach = MAX(scene->reach, side);
    return tile;
}

static void add_tiles(scene_maker *m, const fell_scene_layer *shown)
{
    fell_tiled_scene *scene = m->scene;
    const fell_tiled_layer *layer = shown->layer;
    const fell_gid_grid *cells = layer->node->cells;
    const bool can_hide = scene->floors && scene->layers->len < UINT8_MAX &&
                          shown->paint.opacity == 255 && shown->paint.mode == PIXMAN_OP_OVER &&
                          layer->offset.x == 0 && layer->offset.y == 0 &&
                          cells->area.width == scene->tiled->area.width;
    const fell_scene_tile *tile = NULL;
    uint32_t last = 0;
    for (size_t i = 0; i < (size_t)cells->area.width * (size_t)cells->area.height; i++) {
        const uint32_t gid = cells->gids[i] & FELL_GID_MASK;
        if (gid == 0)
            continue;
        tile = gid == last ? tile : note_tile(m, gid);
        last = gid;
        if (can_hide && tile && tile->is_opaque && tile->fills_cell &&
            !(cells->gids[i] & FELL_GID_DIAGONAL))
            scene->floors[i] = (uint8_t)(scene->layers->len + 1);
    }
}

static int from_the_back(const void *a, const void *b)
{
    const double first = ((const fell_scene_object *)a)->object->place.y;
    const double second = ((const fell_scene_object *)b)->object->place.y;
    return (first > second) - (first < second);
}

/* `next` is the first object that is not of an earlier layer. */
static GArray *list_objects(const scene_maker *m, guint layer, guint *next)
{
    const fell_tiled *tiled = m->scene->tiled;
    GArray *objects = g_array_new(FALSE, FALSE, sizeof(fell_scene_object));
    for (; *next < tiled->objects->len && fell_tiled_object_at(tiled, *next)->layer <= layer;
         ++*next) {
        const fell_tiled_object *object = fell_tiled_object_at(tiled, *next);
        if (object->layer == layer && object->tileset && !object->is_hidden)
            g_array_append_val(
                objects, ((fell_scene_object){
                             object, find_art(m, object->tileset, object->tile & FELL_GID_MASK)}));
    }
    if (g_strcmp0(fell_node_get(fell_tiled_layer_at(tiled, layer)->node, "draworder"), "index") !=
        0)
        g_array_sort(objects, from_the_back);
    return objects;
}

static fell_layer_paint paint_of(const fell_tiled_layer *layer)
{
    static const struct {
        const char *name;
        pixman_op_t mode;
    } modes[] = {{"add", PIXMAN_OP_ADD},
                 {"multiply", PIXMAN_OP_MULTIPLY},
                 {"screen", PIXMAN_OP_SCREEN},
                 {"overlay", PIXMAN_OP_OVERLAY},
                 {"darken", PIXMAN_OP_DARKEN},
                 {"lighten", PIXMAN_OP_LIGHTEN},
                 {"color-dodge", PIXMAN_OP_COLOR_DODGE},
                 {"color-burn", PIXMAN_OP_COLOR_BURN},
                 {"hard-light", PIXMAN_OP_HARD_LIGHT},
                 {"soft-light", PIXMAN_OP_SOFT_LIGHT},
                 {"difference", PIXMAN_OP_DIFFERENCE},
                 {"exclusion", PIXMAN_OP_EXCLUSION}};

    /* Qt counts opacity in 256ths, and rounds down twice. */
    fell_layer_paint paint = {
        .opacity = (uint32_t)(((int)(layer->opacity * 256) * 255 >> 8) * layer->tint[3] + 0.5),
        .mode = PIXMAN_OP_OVER};
    for (int i = 0; i < 3; i++) {
        paint.tint[i] = (uint32_t)(255 * layer->tint[i] + 0.5);
        paint.has_tint |= paint.tint[i] != 255 || layer->tint[3] != 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        if (g_strcmp0(fell_node_get(layer->node, "mode"), modes[i].name) == 0)
            paint.mode = modes[i].mode;
    return paint;
}

static int32_t floor_to_chunk(int32_t at)
{
    return at - (at % CHUNK_SIDE + CHUNK_SIDE) % CHUNK_SIDE;
}

/* Tiled keeps an infinite map in chunks, and has one wherever there is a tile. */
static fell_rect find_used_chunks(const fell_tiled *tiled)
{
    fell_rect used = {0};
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_gid_grid *cells = fell_tiled_layer_at(tiled, i)->node->cells;
        const fell_rect area = cells ? cells->area : (fell_rect){0};
        for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++)
            for (at.x = area.x; at.x < area.x + area.width; at.x++)
                if (*fell_gid_at(cells, at) && !fell_rect_has_point(used, at))
                    used = fell_rect_union(used,
                                           (fell_rect){floor_to_chunk(at.x), floor_to_chunk(at.y),
                                                       CHUNK_SIDE, CHUNK_SIDE});
    }
    return fell_rect_is_empty(used) ? tiled->area : used;
}

/* The picture grows by the offsets of all layers, even hidden ones. */
static fell_rect find_bounds(const fell_tiled *tiled)
{
    const fell_rect map = fell_pixels_of_cells(
        &tiled->grid, tiled->is_infinite ? find_used_chunks(tiled) : tiled->area);
    fell_position low = {0, 0};
    fell_position high = {0, 0};
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        if (layer->kind == FELL_LAYER_GROUP)
            continue;
        const fell_position offset = {CLAMP(layer->offset.x, -MAX_OFFSET, MAX_OFFSET),
                                      CLAMP(layer->offset.y, -MAX_OFFSET, MAX_OFFSET)};
        low = (fell_position){MIN(low.x, floor(offset.x)), MIN(low.y, floor(offset.y))};
        high = (fell_position){MAX(high.x, ceil(offset.x)), MAX(high.y, ceil(offset.y))};
    }
    return (fell_rect){map.x + (int32_t)low.x, map.y + (int32_t)low.y,
                       map.width + (int32_t)(high.x - low.x),
                       map.height + (int32_t)(high.y - low.y)};
}

static void clear_layer(void *data)
{
    g_clear_pointer(&((fell_scene_layer *)data)->objects, g_array_unref);
}

fell_status fell_tiled_scene_start(const fell_context *ctx, fell_tiled *tiled,
                                   fell_image_store *images, fell_tiled_scene *scene,
                                   fell_error *err)
{
    *scene = (fell_tiled_scene){.tiled = tiled,
                                .layers = g_array_new(FALSE, FALSE, sizeof(fell_scene_layer)),
                                .tiles = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_array_set_clear_func(scene->layers, clear_layer);
    FELL_TRY(fell_tiled_decode_all(ctx, tiled, tiled->is_infinite, err));
    const size_t count = (size_t)tiled->area.width * (size_t)tiled->area.height;
    if (tiled->grid.orientation == FELL_ORTHOGONAL && count <= FELL_TILED_MAX_CELLS)
        scene->floors = g_malloc0(count);

    scene_maker m = {.ctx = ctx, .images = images, .scene = scene};
    guint next_object = 0;
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        fell_scene_layer shown = {.layer = layer, .paint = paint_of(layer)};
        if (layer->is_hidden || layer->kind == FELL_LAYER_GROUP)
            continue;
        if (layer->kind == FELL_LAYER_TILES)
            add_tiles(&m, &shown);
        else if (layer->kind == FELL_LAYER_OBJECTS)
            shown.objects = list_objects(&m, i, &next_object);
        else
            shown.image = fell_image_store_get(ctx, images, &layer->image, FELL_ART_BUDGET);
        scene->lacks_art |= layer->image.path && !shown.image.pixels;
        g_array_append_val(scene->layers, shown);
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
    }

    scene->bounds = find_bounds(tiled);
    const fell_rect own = fell_pixels_of_cells(&tiled->grid, tiled->area);
    scene->is_opaque =
        scene->floors && !memchr(scene->floors, 0, count) && fell_rect_contains(own, scene->bounds);
    return FELL_OK;
}

void fell_tiled_scene_release(fell_tiled_scene *scene)
{
    g_clear_pointer(&scene->layers, g_array_unref);
    g_clear_pointer(&scene->tiles, g_hash_table_unref);
    g_clear_pointer(&scene->floors, g_free);
}
