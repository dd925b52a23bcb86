#include "land/plan.h"

#include "base/widgets.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/rect.h>

enum {
    MAX_LOST_TILES = 4096,
    FAINTEST_TINT = 70,
    STRONGEST_TINT = 170,
};

static void clear_tally(void *data)
{
    g_free(((loss_count *)data)->kind);
}

plan *plan_new(const char *title, fell_tool which)
{
    plan *p = g_rc_box_new0(plan);
    p->title = title;
    p->order.tool = which;
    p->points = g_array_new(FALSE, FALSE, sizeof(fell_point));
    p->line = g_array_new(FALSE, FALSE, sizeof(fell_point));
    p->lost_tiles = g_array_new(FALSE, FALSE, sizeof(fell_point));
    p->losses = g_array_new(FALSE, FALSE, sizeof(loss_count));
    g_array_set_clear_func(p->losses, clear_tally);
    p->profile = g_array_new(FALSE, FALSE, sizeof(fell_waymark));
    return p;
}

plan *plan_ref(plan *p)
{
    return g_rc_box_acquire(p);
}

static void clear(void *data)
{
    plan *p = data;
    g_array_unref(p->points);
    g_array_unref(p->line);
    g_array_unref(p->lost_tiles);
    g_array_unref(p->losses);
    g_array_unref(p->profile);
    g_clear_object(&p->footprint.tints);
    g_free(p->footprint.before);
    g_free(p->footprint.after);
    g_free(p->label);
    g_free(p->kind);
}

void plan_unref(void *p)
{
    g_rc_box_release_full(p, clear);
}

static void note_loss(void *data, fell_point tile, const char *kind)
{
    plan *p = data;
    if (p->lost_tiles->len < MAX_LOST_TILES)
        g_array_append_val(p->lost_tiles, tile);
    guint i = 0;
    while (i < p->losses->len && !g_str_equal(g_array_index(p->losses, loss_count, i).kind, kind))
        i++;
    if (i == p->losses->len)
        g_array_append_vals(p->losses, &(loss_count){.kind = g_strdup(kind)}, 1);
    g_array_index(p->losses, loss_count, i).count++;
}

static void note_waymark(void *profile, const fell_waymark *mark)
{
    g_array_append_vals(profile, mark, 1);
}

static void note_route(void *data, const fell_route *route)
{
    plan *p = data;
    g_array_append_vals(p->line, route->tiles, (guint)route->count);
    for (size_t i = 0; i < route->structure_count; i++) {
        p->structures[route->structures[i].support]++;
        p->structure_price += route->structures[i].price;
    }
}

static void note_ground(void *data, const fell_waymark *mark)
{
    fell_waymark **next = data;
    (*next)++->original = mark->height;
}

/*
 * Along a route of the map, it shows that route's bridges and tunnels. Its cuts and fills are
 * measured from the ground in `before`, whatever earthwork has shaped that.
 */
static fell_status take_profile(const fell_context *ctx, const fell_view *before,
                                const fell_view *view, plan *p, fell_error *err)
{
    g_autoptr(fell_inventory) inventory = NULL;
    FELL_TRY(fell_inventory_create(ctx, view, &inventory, err));

    fell_route line = {.tiles = (const fell_point *)(void *)p->line->data, .count = p->line->len};
    size_t count;
    for (const fell_route *route = fell_inventory_routes(inventory, &count); count > 0;
         count--, route++)
        if (route->count == line.count &&
            memcmp(route->tiles, line.tiles, line.count * sizeof *line.tiles) == 0)
            line = *route;
    FELL_TRY(fell_view_profile(ctx, view, &line, note_waymark, p->profile, err));

    fell_waymark *next = (fell_waymark *)(void *)p->profile->data;
    return fell_view_profile(ctx, before, &line, note_ground, &next, err);
}

fell_status plan_apply(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                       fell_error *err)
{
    plan *p = data;
    fell_order order = p->order;
    order.label = p->label;
    order.kind = p->kind;
    order.points = (const fell_point *)(void *)p->points->data;
    order.point_count = p->points->len;
    order.on_loss = note_loss;
    order.on_route = note_route;
    order.user = p;
    const fell_status status = fell_land_plan(ctx, map, &order, edit, &p->outcome, err);
    /* The ground under a route that was refused shows why. */
    if (order.tool == FELL_TOOL_ROUTE && (status == FELL_OK || status == FELL_ERROR_REFUSED))
        FELL_TRY(take_profile(ctx, fell_map_view(map),
                              *edit ? fell_edit_view(*edit) : fell_map_view(map), p, err));
    return status;
}

static uint32_t tint(uint32_t color, int32_t alpha)
{
    return (color & 0xFFFFFF) | (uint32_t)alpha << 24;
}

/* Land that moves farther is tinted more. */
static uint32_t *tints_of(const footprint *f, const uint16_t *was_wet, const uint16_t *is_wet)
{
    const size_t count = (size_t)f->samples.width * (size_t)f->samples.height;
    int32_t farthest = 1;
    for (size_t i = 0; i < count; i++)
        farthest = MAX(farthest, abs(f->after[i] - f->before[i]));

    uint32_t *pixels = g_new0(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const int32_t rise = f->after[i] - f->before[i];
        if (!was_wet[i] != !is_wet[i])
            pixels[i] = tint(is_wet[i] ? FLOOD_COLOR : DRY_COLOR, STRONGEST_TINT);
        else if (rise)
            pixels[i] =
                tint(rise > 0 ? RISE_COLOR : SINK_COLOR,
                     FAINTEST_TINT + (STRONGEST_TINT - FAINTEST_TINT) * abs(rise) / farthest);
    }
    return pixels;
}

static fell_status take_footprint(const fell_view *before, const fell_view *after, plan *p,
                                  fell_error *err)
{
    const fell_rect touched = fell_rect_union(p->outcome.extent, p->outcome.water_extent);
    const fell_rect seen = fell_rect_intersection(
        fell_rect_intersection(fell_rect_padded(touched, p->shrink), fell_rect_padded(p->seen, 2)),
        fell_view_bounds(before, FELL_PLANE_HEIGHT));
    if (fell_rect_is_empty(touched) || fell_rect_is_empty(seen))
        return FELL_OK;

    footprint *f = &p->footprint;
    f->step = p->shrink;
    f->samples = fell_rect_shrunk(seen, f->step);

    const size_t width = (size_t)f->samples.width;
    const size_t count = width * (size_t)f->samples.height;
    f->before = g_new(uint16_t, count);
    f->after = g_new(uint16_t, count);

    g_autofree uint16_t *was_wet = g_new(uint16_t, count);
    g_autofree uint16_t *is_wet = g_new(uint16_t, count);
    FELL_TRY(
        fell_view_sample(before, FELL_PLANE_HEIGHT, f->step, f->samples, f->before, width, err));
    FELL_TRY(fell_view_sample(after, FELL_PLANE_HEIGHT, f->step, f->samples, f->after, width, err));
    FELL_TRY(fell_view_sample(before, FELL_PLANE_WATER, f->step, f->samples, was_wet, width, err));
    FELL_TRY(fell_view_sample(after, FELL_PLANE_WATER, f->step, f->samples, is_wet, width, err));
    f->tints = texture_take(tints_of(f, was_wet, is_wet), f->samples.width, f->samples.height);
    return FELL_OK;
}

fell_status plan_try(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                     fell_error *err)
{
    plan *p = data;
    if (p->is_survey) {
        g_array_append_vals(p->line, p->points->data, p->points->len);
        return take_profile(ctx, fell_map_view(map), fell_map_view(map), p, err);
    }

    fell_status status = plan_apply(ctx, map, edit, p, err);
    if (status == FELL_OK)
        status = take_footprint(fell_map_view(map), fell_edit_view(*edit), p, err);
    g_clear_pointer(edit, fell_edit_abort);
    return status;
}
