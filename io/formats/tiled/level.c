/* A level: a draft with its scene, and the lists that an editor shows. */
#include "formats/tiled/level.h"

#include <fellmap/internal/rect.h>

#include <math.h>

enum {
    ELLIPSE_CORNERS = 32,
    MAX_BRUSHES = 1 << 16,
};

static void list_layers(const fell_level *level)
{
    const fell_tiled *tiled = level->draft.tiled;
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        const fell_level_layer listed = {
            layer->name,
            layer->kind,
            layer->depth,
            fell_read_flag(&(fell_node_reader){.source = &tiled->source}, layer->node, "visible",
                           true),
            (int)i == level->draft.flat.layer,
            fell_node_number(layer->node, "locked", 0) != 0,
            layer->is_locked};
        g_array_append_val(level->layers, listed);
    }
}

/* From its place, before it is turned. */
static GArray *trace_shape(const fell_tiled *tiled, const fell_tiled_object *object)
{
    GArray *points = fell_shape_points(object->shape);
    const fell_position size = fell_object_size(object);
    const fell_position anchor = fell_object_anchor(tiled, object);
    const bool is_round = fell_node_is(object->shape, "ellipse");
    const int count = size.x == 0 && size.y == 0 ? 1 : is_round ? ELLIPSE_CORNERS : 4;
    for (int i = points->len > 0 ? count : 0; i < count; i++) {
        const double angle = 2 * G_PI * i / count;
        const fell_position part = is_round
                                       ? (fell_position){(1 + cos(angle)) / 2, (1 + sin(angle)) / 2}
                                       : (fell_position){i == 1 || i == 2, i >= 2};
        g_array_append_val(
            points, ((fell_position){(part.x - anchor.x) * size.x, (part.y - anchor.y) * size.y}));
    }
    return points;
}

static fell_level_object describe_object(const fell_level *level, const fell_tiled_object *object)
{
    const fell_tiled *tiled = level->draft.tiled;
    const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, object->layer);
    const fell_position origin = fell_object_to_screen(&tiled->grid, object->place);
    const double angle = object->degrees * G_PI / 180;
    GArray *points = trace_shape(tiled, object);
    for (guint i = 0; i < points->len; i++) {
        fell_position *at = &g_array_index(points, fell_position, i);
        if (!object->tileset) {
            *at = fell_object_to_screen(
                &tiled->grid, (fell_position){object->place.x + at->x, object->place.y + at->y});
            *at = (fell_position){at->x - origin.x, at->y - origin.y};
        }
        *at = (fell_position){layer->offset.x - level->scene.bounds.x + origin.x +
                                  at->x * cos(angle) - at->y * sin(angle),
                              layer->offset.y - level->scene.bounds.y + origin.y +
                                  at->x * sin(angle) + at->y * cos(angle)};
    }

    const size_t count = points->len;
    return (fell_level_object){
        .name = object->name ? object->name : "",
        .type = object->type ? object->type : "",
        .id = (int32_t)CLAMP(fell_node_number(object->node, "id", 0), 0, INT32_MAX),
        .layer = object->layer,
        .is_visible = !object->is_hidden && !layer->is_hidden,
        .has_tile = object->tileset != NULL,
        .is_closed = !fell_node_is(object->shape, "polyline"),
        .outline = (const void *)g_array_free(points, FALSE),
        .corner_count = count};
}

static void list_objects(const fell_level *level)
{
    const fell_tiled *tiled = level->draft.tiled;
    for (guint i = 0; i < tiled->objects->len; i++) {
        const fell_level_object object = describe_object(level, fell_tiled_object_at(tiled, i));
        g_array_append_val(level->objects, object);
    }
}

static void clear_object(void *data)
{
    g_free((void *)((fell_level_object *)data)->outline);
}

static fell_status make_level(fell_level *level, const fell_origin *origin,
                              const fell_tileset *tileset, fell_error *err)
{
    fell_tiled_draft *draft = &level->draft;
    FELL_TRY(tileset ? fell_tiled_draft_compose(draft, tileset, tileset->path, err)
                     : fell_tiled_draft_apply(draft, origin, err));
    g_clear_pointer(&draft->values, g_free);
    g_clear_pointer(&draft->changes, g_free);

    level->own_images = tileset ? fell_image_store_create() : NULL;
    level->images = tileset ? level->own_images : fell_tiled_file_of(origin)->images;
    FELL_TRY(fell_tiled_scene_start(draft->ctx, draft->tiled, level->images, &level->scene, err));

    list_layers(level);
    list_objects(level);
    return FELL_OK;
}

fell_status fell_level_start(const fell_context *ctx, const fell_origin *origin,
                             const fell_tileset *tileset, const fell_view *view, uint32_t seed,
                             fell_level **level, fell_error *err)
{
    fell_level *made = g_new0(fell_level, 1);
    made->draft = (fell_tiled_draft){.ctx = ctx, .view = view, .is_lossy = true, .seed = seed};
    made->layers = g_array_new(FALSE, FALSE, sizeof(fell_level_layer));
    made->objects = g_array_new(FALSE, FALSE, sizeof(fell_level_object));
    g_array_set_clear_func(made->objects, clear_object);

    const fell_status status = make_level(made, origin, tileset, err);
    made->draft.ctx = NULL;
    made->draft.view = NULL;
    if (status != FELL_OK)
        g_clear_pointer(&made, fell_level_destroy);
    *level = made;
    return status;
}

void fell_level_destroy(fell_level *level)
{
    if (!level)
        return;
    if (level->brushes) {
        g_array_unref(level->brushes);
        fell_legend_release(&level->legend);
    }
    g_array_unref(level->layers);
    g_array_unref(level->objects);
    fell_tiled_scene_release(&level->scene);
    fell_tiled_draft_release(&level->draft);
    fell_image_store_destroy(level->own_images);
    g_free(level);
}

const fell_level_layer *fell_level_layers(const fell_level *level, size_t *count)
{
    *count = level->layers->len;
    return (const void *)level->layers->data;
}

const fell_level_object *fell_level_objects(const fell_level *level, size_t *count)
{
    *count = level->objects->len;
    return (const void *)level->objects->data;
}

static void add_brush(const fell_level *level, const fell_tileset *tileset, int32_t tile,
                      fell_level_brush brush)
{
    const fell_tile_pixels image =
        tile < 0
            ? (fell_tile_pixels){0}
            : fell_image_store_tile(NULL, level->images, tileset, (uint32_t)tile, FELL_ART_BUDGET);
    brush.entry.overlay = brush.entry.background = "";
    brush.pixels = image.pixels;
    brush.width = image.width;
    brush.height = image.height;
    brush.stride = image.stride;
    g_array_append_val(level->brushes, brush);
}

/* The tile that the artist chose for a color, or else the one that has most of it, or -1. */
static int32_t find_example(const fell_wang_set *set, unsigned number)
{
    int32_t best = ((const fell_wang_color *)set->colors->pdata[number - 1])->tile;
    int max = best < 0 ? 0 : FELL_WANG_SIDES;
    for (guint i = 0; i < set->tiles->len; i++) {
        const uint32_t tile = g_array_index(set->tiles, fell_wang_tile, i).tile;
        fell_wang_id sides = 0;
        fell_wang_set_find(set, tile, &sides);
        int count = 0;
        for (int side = 0; side < FELL_WANG_SIDES; side++)
            count += fell_wang_side(sides, side) == number;
        best = count > max ? (int32_t)tile : best;
        max = MAX(max, count);
    }
    return best;
}

static void add_colors(const fell_level *level, const fell_tileset *tileset)
{
    for (guint i = 0; i < tileset->wang_sets->len; i++) {
        const fell_wang_set *set = tileset->wang_sets->pdata[i];
        for (guint number = 1; set->tiles->len > 0 && number <= set->colors->len; number++) {
            const fell_wang_color *color = set->colors->pdata[number - 1];
            const char *id = g_string_chunk_insert_const(level->legend.strings,
                                                         fell_wang_color_id(set, number).text);
            add_brush(level, tileset, find_example(set, number),
                      (fell_level_brush){.entry = {.terrain = id, .texture = ""},
                                         .title = color->name ? color->name : id,
                                         .group = set->name ? set->name : "",
                                         .is_color = true});
        }
    }
}

/* Old files do not state them. */
static int32_t count_columns(const fell_level *level, const fell_tileset *tileset)
{
    const fell_tile_pixels whole =
        fell_image_store_get(NULL, level->images, &tileset->image, FELL_ART_BUDGET);
    const int64_t step = MAX((int64_t)tileset->tile_width + tileset->spacing, 1);
    return (int32_t)CLAMP(((int64_t)whole.width - tileset->margin + tileset->spacing) / step, 0,
                          whole.pixels ? MAX_BRUSHES : 0);
}

static void add_tiles(fell_level *level, const fell_tile_range *range)
{
    const fell_tileset *tileset = range->tileset;
    const uint32_t span = MIN(fell_tileset_span(tileset), MAX_BRUSHES);
    const int32_t columns = count_columns(level, tileset);
    for (uint32_t id = 0; id < span && level->brushes->len < MAX_BRUSHES; id++) {
        if (!fell_tileset_may_have(tileset, id))
            continue;
        const char *name = fell_legend_spell(&level->legend, range, range->first_gid + id);
        add_brush(level, tileset, (int32_t)id,
                  (fell_level_brush){.entry = {.terrain = name, .texture = ""},
                                     .title = name,
                                     .group = tileset->name ? tileset->name : range->stem,
                                     .columns = columns});
    }
}

const fell_level_brush *fell_level_brushes(fell_level *level, size_t *count)
{
    const fell_tiled *tiled = level->draft.tiled;
    if (!level->brushes) {
        level->brushes = g_array_new(FALSE, FALSE, sizeof(fell_level_brush));
        level->legend = fell_legend_start(tiled);
        for (guint i = 0; i < tiled->parts->ranges->len; i++)
            add_colors(level, fell_tiled_range_at(tiled, i)->tileset);
        for (guint i = 0; i < tiled->parts->ranges->len; i++)
            add_tiles(level, fell_tiled_range_at(tiled, i));
    }
    *count = level->brushes->len;
    return (const void *)level->brushes->data;
}

const fell_level_brush *fell_level_find_brush(const fell_level *level,
                                              const fell_palette_entry *entry)
{
    const char *name = *entry->texture ? entry->texture : entry->terrain;
    const size_t length = strcspn(name, "/");
    for (guint i = 0; i < level->brushes->len; i++) {
        const fell_level_brush *brush = &g_array_index(level->brushes, fell_level_brush, i);
        if (strncmp(brush->entry.terrain, name, length) == 0 && !brush->entry.terrain[length])
            return brush;
    }
    return NULL;
}

fell_point fell_level_size(const fell_level *level)
{
    return (fell_point){level->scene.bounds.width, level->scene.bounds.height};
}

void fell_level_draw(const fell_level *level, double scale, fell_rect area, uint32_t *pixels,
                     size_t stride)
{
    fell_tiled_scene_draw(&level->scene, scale, &(fell_sprite_target){area, pixels, stride});
}

uint32_t fell_level_background(const fell_level *level)
{
    const char *text = fell_node_get(level->draft.tiled->root, "backgroundcolor");
    if (!text)
        return 0;
    text += *text == '#';
    return (uint32_t)g_ascii_strtoull(text, NULL, 16) | (strlen(text) > 6 ? 0 : 0xFF000000);
}

void fell_level_cover_all_cells(fell_level *level)
{
    const fell_tiled *tiled = level->draft.tiled;
    const fell_rect old = level->scene.bounds;
    const fell_rect now = fell_rect_union(old, fell_pixels_of_cells(&tiled->grid, tiled->area));
    if (fell_rect_contains(old, now))
        return;
    level->scene.bounds = now;
    g_array_set_size(level->objects, 0);
    list_objects(level);
}

static bool has_same_objects(const fell_tiled *a, const fell_tiled *b)
{
    for (guint i = 0; a->objects->len == b->objects->len && i < a->objects->len; i++) {
        const fell_tiled_object *first = fell_tiled_object_at(a, i);
        const fell_tiled_object *second = fell_tiled_object_at(b, i);
        if (first->place.x != second->place.x || first->place.y != second->place.y ||
            first->tile != second->tile || first->degrees != second->degrees)
            return false;
    }
    return a->objects->len == b->objects->len;
}

/* The cells whose tiles differ. False if the layers differ in more than that. */
static bool compare_layers(const fell_tiled_layer *a, const fell_tiled_layer *b, fell_rect *cells)
{
    *cells = (fell_rect){0};
    if (a->kind != b->kind || a->is_hidden != b->is_hidden || a->offset.x != b->offset.x ||
        a->offset.y != b->offset.y)
        return false;
    if (a->kind != FELL_LAYER_TILES || a->is_hidden)
        return true;

    const fell_rect area = a->node->cells->area;
    if (memcmp(&area, &b->node->cells->area, sizeof area) != 0)
        return false;
    const uint32_t *first = a->node->cells->gids;
    const uint32_t *second = b->node->cells->gids;
    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++)
        for (at.x = area.x; at.x < area.x + area.width; at.x++)
            if (*first++ != *second++ && !fell_rect_has_point(*cells, at))
                *cells = fell_rect_union(*cells, fell_rect_between(at, at));
    return true;
}

fell_rect fell_level_changed_area(const fell_level *before, const fell_level *after)
{
    const fell_tiled *old = before->draft.tiled;
    const fell_tiled *now = after->draft.tiled;
    const fell_rect bounds = after->scene.bounds;
    const fell_rect all = {0, 0, bounds.width, bounds.height};
    if (memcmp(&bounds, &before->scene.bounds, sizeof bounds) != 0 ||
        old->layers->len != now->layers->len || old->grid.staggers_odd != now->grid.staggers_odd ||
        !has_same_objects(old, now))
        return all;

    const double reach = MAX(before->scene.reach, after->scene.reach);
    fell_rect changed = {0};
    for (guint i = 0; i < now->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(now, i);
        fell_rect cells;
        if (!compare_layers(fell_tiled_layer_at(old, i), layer, &cells) ||
            reach + fabs(layer->offset.x) + fabs(layer->offset.y) > MAX(all.width, all.height))
            return all;
        if (fell_rect_is_empty(cells))
            continue;
        const fell_rect pixels = fell_rect_moved(fell_pixels_of_cells(&now->grid, cells),
                                                 (int32_t)layer->offset.x - bounds.x,
                                                 (int32_t)layer->offset.y - bounds.y);
        changed = fell_rect_union(changed, fell_rect_padded(pixels, (int32_t)reach + 2));
    }
    return fell_rect_intersection(changed, all);
}

static fell_status draw_picture(const void *source, fell_rect area, void *pixels, size_t stride,
                                fell_error *err)
{
    (void)err;
    const fell_level *level = source;
    fell_level_draw(level, level->scale, fell_rect_moved(area, level->corner.x, level->corner.y),
                    pixels, stride);
    return FELL_OK;
}

static fell_status find_region(const fell_level *level, fell_rect region, fell_rect *pixels,
                               fell_error *err)
{
    const fell_flattening *flat = &level->draft.flat;
    const fell_rect all = flat->is_transposed
                              ? (fell_rect){0, 0, flat->frame.height, flat->frame.width}
                              : (fell_rect){0, 0, flat->frame.width, flat->frame.height};
    if (fell_rect_is_empty(region) || !fell_rect_contains(all, region))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the region %d,%d,%dx%d is not inside the %dx%d map", region.x, region.y,
                         region.width, region.height, all.width, all.height);
    const fell_point last = {region.x + region.width - 1, region.y + region.height - 1};
    *pixels = fell_pixels_of_cells(
        &level->draft.tiled->grid,
        fell_rect_between(fell_cell_to_tiled(flat, (fell_point){region.x, region.y}),
                          fell_cell_to_tiled(flat, last)));
    return FELL_OK;
}

fell_status fell_level_picture(const fell_context *ctx, fell_level *level,
                               const fell_render_options *options, fell_picture *picture,
                               fell_error *err)
{
    const fell_tiled *tiled = level->draft.tiled;
    const fell_rect region = options->region;
    fell_rect part = level->scene.bounds;
    if (region.x || region.y || region.width || region.height)
        FELL_TRY(find_region(level, region, &part, err));

    const double scale = level->scale =
        options->cell > 0 ? (double)options->cell / tiled->grid.tile_width : 1;
    const fell_position size = {MAX(round(part.width * scale), 1),
                                MAX(round(part.height * scale), 1)};
    const fell_position corner = {round(((double)part.x - level->scene.bounds.x) * scale),
                                  round(((double)part.y - level->scene.bounds.y) * scale)};
    if (MAX(size.x, size.y) > FELL_MAX_PICTURE_SIDE ||
        MAX(fabs(corner.x), fabs(corner.y)) > 1 << 28) {
        fell_error_set(err, FELL_ERROR_LIMIT,
                       "a picture of %.0fx%.0f pixels is past the limit of %d a side", size.x,
                       size.y, FELL_MAX_PICTURE_SIDE);
        fell_error_hint(err, "use smaller cells, or draw a region");
        return FELL_ERROR_LIMIT;
    }
    if (level->scene.lacks_art)
        fell_tiled_warn(ctx, tiled,
                        "the picture lacks some tiles or images, whose files are missing, damaged "
                        "or too large");

    level->corner = (fell_point){(int32_t)corner.x, (int32_t)corner.y};
    *picture = (fell_picture){.width = (int32_t)size.x,
                              .height = (int32_t)size.y,
                              .is_opaque = level->scene.is_opaque && scale == 1,
                              .repeats = true,
                              .draw = draw_picture,
                              .source = level};
    return FELL_OK;
}
