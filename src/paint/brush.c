#include "paint/cells.h"

enum {
    PIECE = 1024
};

fell_palette_entry fell_brush_apply(const fell_brush *brush, const fell_palette_entry *old)
{
    fell_palette_entry result = brush->layers == FELL_LAYERS_OVERLAY ? *old : brush->entry;
    result.overlay = brush->layers == FELL_LAYERS_BASE ? old->overlay : brush->entry.overlay;
    return result;
}

typedef struct stroke {
    const fell_brush *brush;
    const fell_pattern *pattern;
} stroke;

static fell_palette_entry apply_stroke(void *user, const fell_palette_entry *entry)
{
    const stroke *s = user;
    return !s->pattern || fell_pattern_matches(s->pattern, entry)
               ? fell_brush_apply(s->brush, entry)
               : *entry;
}

/* The cells have not been translated before. */
static fell_status translate_row(fell_translation *translation, fell_rect row, fell_error *err)
{
    uint16_t values[PIECE];
    for (int32_t x = row.x; x < row.x + row.width; x += PIECE) {
        const fell_rect piece = {x, row.y, fell_min(PIECE, row.x + row.width - x), 1};
        FELL_TRY(fell_view_read(translation->from, FELL_PLANE_TERRAIN, piece, values, 0, err));
        for (int32_t i = 0; i < piece.width; i++)
            FELL_TRY(fell_translation_apply(translation, &values[i], err));
        FELL_TRY(fell_edit_write(translation->edit, FELL_PLANE_TERRAIN, piece, values, 0, err));
    }
    return FELL_OK;
}

fell_status fell_edit_translate(const fell_context *ctx, fell_edit *edit, fell_rect area,
                                fell_translate *translate, void *user, fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if (!fell_rect_contains(all, area))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the area %d,%d,%dx%d is not inside the map, which goes from 0,0 to %d,%d",
                         area.x, area.y, area.width, area.height, all.width - 1, all.height - 1);

    fell_translation translation = {edit, view, translate, .user = user};
    fell_status status = fell_translation_start(&translation, err);
    for (int32_t y = area.y; y < area.y + area.height && status == FELL_OK; y++)
        status = fell_context_canceled(ctx)
                     ? FELL_FAIL_CANCELED(err)
                     : translate_row(&translation, (fell_rect){area.x, y, area.width, 1}, err);
    fell_translation_release(&translation);
    return status;
}

fell_status fell_edit_replace(const fell_context *ctx, fell_edit *edit, const fell_brush *brush,
                              fell_rect area, const fell_pattern *pattern, fell_error *err)
{
    return fell_edit_translate(ctx, edit, area, apply_stroke, &(stroke){brush, pattern}, err);
}

bool fell_footprint_has(const fell_footprint *footprint, fell_point cell)
{
    return fell_grid_distance(footprint->grid, footprint->center, cell) <=
           fell_max(footprint->radius, 0);
}

fell_rect fell_footprint_bounds(const fell_footprint *footprint)
{
    const fell_rect center = fell_rect_between(footprint->center, footprint->center);
    return fell_rect_padded(center, fell_clamp(footprint->radius, 0, 2 * FELL_MAX_SIDE));
}

fell_status fell_edit_paint(fell_edit *edit, const fell_brush *brush, fell_point center,
                            int32_t radius, fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    FELL_TRY(fell_check_cell(view, center, err));
    const fell_footprint footprint = {fell_view_grid(view), center, radius};
    const fell_rect area = fell_rect_intersection(fell_view_bounds(view, FELL_PLANE_TERRAIN),
                                                  fell_footprint_bounds(&footprint));

    stroke s = {brush, NULL};
    fell_translation translation = {edit, view, apply_stroke, .user = &s};
    fell_status status = fell_translation_start(&translation, err);
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        for (int32_t x = area.x, start = x; x <= area.x + area.width && status == FELL_OK; x++) {
            if (x < area.x + area.width && fell_footprint_has(&footprint, (fell_point){x, y}))
                continue;
            status = translate_row(&translation, (fell_rect){start, y, x - start, 1}, err);
            start = x + 1;
        }
    }
    fell_translation_release(&translation);
    return status;
}

/* The cells at one distance from the start. Breadth first, so that this stays short. */
typedef FELL_ARRAY(fell_point) wave;

static bool spread(fell_terrain_copy *map, const wave *from, wave *to, uint16_t old, uint16_t value)
{
    const int sides = fell_grid_sides(map->grid);
    to->count = 0;
    for (size_t i = 0; i < from->count; i++) {
        if (!FELL_RESERVE(&map->allocator, to, (size_t)sides))
            return false;
        for (int side = 0; side < sides; side++) {
            const fell_point next = fell_grid_neighbor(map->grid, from->items[i], side);
            if (fell_rect_has_point(map->bounds, next) &&
                map->values[fell_cell_index(map, next)] == old) {
                map->values[fell_cell_index(map, next)] = value;
                to->items[to->count++] = next;
            }
        }
    }
    return true;
}

static fell_status flood(const fell_context *ctx, fell_edit *edit, fell_terrain_copy *map,
                         const fell_brush *brush, fell_point start, wave waves[2], fell_error *err)
{
    const uint16_t old = map->values[fell_cell_index(map, start)];
    const fell_palette_entry was = fell_view_palette_entry(map->view, old);
    const fell_palette_entry entry = fell_brush_apply(brush, &was);
    uint16_t value;
    FELL_TRY(fell_edit_intern(edit, &entry, &value, err));
    if (value == old)
        return FELL_OK;
    if (!FELL_RESERVE(&map->allocator, &waves[0], 1))
        return FELL_FAIL_MEMORY(err);

    waves[0].items[waves[0].count++] = start;
    map->values[fell_cell_index(map, start)] = value;
    fell_rect touched = {0};
    for (size_t now = 0; waves[now].count > 0; now = !now) {
        for (const fell_point *at = waves[now].items; at < waves[now].items + waves[now].count;
             at++)
            touched = fell_rect_union(touched, (fell_rect){at->x, at->y, 1, 1});
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        if (!spread(map, &waves[now], &waves[!now], old, value))
            return FELL_FAIL_MEMORY(err);
    }

    return fell_edit_write(edit, FELL_PLANE_TERRAIN, touched,
                           map->values + fell_cell_index(map, (fell_point){touched.x, touched.y}),
                           (size_t)map->bounds.width, err);
}

fell_status fell_edit_flood(const fell_context *ctx, fell_edit *edit, const fell_brush *brush,
                            fell_point start, fell_error *err)
{
    FELL_TRY(fell_check_cell(fell_edit_view(edit), start, err));
    fell_terrain_copy map;
    wave waves[2] = {0};
    fell_status status = fell_terrain_copy_read(ctx, fell_edit_view(edit), &map, err);
    if (status == FELL_OK)
        status = flood(ctx, edit, &map, brush, start, waves, err);
    fell_free(&map.allocator, waves[0].items);
    fell_free(&map.allocator, waves[1].items);
    fell_terrain_copy_release(&map);
    return status;
}
