#include "compare/land.h"

#include "land/routes/course.h"

#include <fellmap/internal/tracking.h>

#include <string.h>

enum {
    SIDE = 64,   /* Of the parts that are compared. */
    PROBES = 24, /* Along each side, to judge an offset. */
};

static fell_status read_version(fell_land_versions *land, fell_land_version *v, fell_rect tiles,
                                fell_error *err)
{
    FELL_TRY(fell_inventory_create(land->ctx, v->view, &v->own, err));
    v->sites = fell_alloc_zeroed(&land->allocator, UINT16_MAX + 1, sizeof *v->sites);
    if (!v->sites)
        return FELL_FAIL_MEMORY(err);
    for (size_t value = 1; value <= v->own->sites.list.count; value++) {
        const fell_objects objects = fell_inventory_objects(v->own, (uint16_t)value);
        FELL_TRY(fell_inventory_intern(land->shared, &objects, &v->sites[value], err));
    }

    size_t cut;
    FELL_TRY(fell_inventory_create_empty(land->ctx, &v->routes, err));
    return fell_routes_move(v->own, &(fell_motion){FELL_GRID_SQUARE, .shift = v->shift}, tiles,
                            v->routes, &cut, err);
}

fell_status fell_land_versions_read(const fell_context *ctx, const fell_versions *versions,
                                    int count, int frame, fell_rect tiles, fell_land_versions *land,
                                    fell_error *err)
{
    *land = (fell_land_versions){.ctx = ctx, .allocator = fell_context_allocator(ctx)};
    FELL_TRY(fell_inventory_create_empty(ctx, &land->shared, err));
    for (int i = 0; i < count; i++) {
        const fell_offset *offsets = versions->offsets;
        land->all[i] = (fell_land_version){
            .view = versions->maps[i].view,
            .shift = {offsets[frame].x - offsets[i].x, offsets[frame].y[0] - offsets[i].y[0]}};
        FELL_TRY(read_version(land, &land->all[i], tiles, err));
    }
    return FELL_OK;
}

void fell_land_versions_release(fell_land_versions *land)
{
    for (fell_land_version *v = land->all; v < land->all + FELL_MAX_VERSIONS; v++) {
        fell_inventory_destroy(v->own);
        fell_inventory_destroy(v->routes);
        fell_free(&land->allocator, v->sites);
    }
    fell_inventory_destroy(land->shared);
}

fell_rect fell_land_version_bounds(const fell_land_version *version, fell_plane plane)
{
    return fell_rect_moved(fell_view_bounds(version->view, plane), version->shift.x,
                           version->shift.y);
}

fell_status fell_land_version_read(const fell_land_version *version, fell_plane plane,
                                   fell_rect area, uint16_t *values, fell_error *err)
{
    const fell_rect part = fell_rect_intersection(area, fell_land_version_bounds(version, plane));
    if (fell_rect_is_empty(part))
        return FELL_OK;

    values += fell_rect_index(area, part.x, part.y);
    FELL_TRY(fell_view_read(version->view, plane,
                            fell_rect_moved(part, -version->shift.x, -version->shift.y), values,
                            (size_t)area.width, err));
    for (int32_t y = 0; plane == FELL_PLANE_OBJECTS && y < part.height; y++, values += area.width)
        for (int32_t x = 0; x < part.width; x++)
            values[x] = version->sites[values[x]];
    return FELL_OK;
}

static fell_status count_in_plane(const fell_land_version *a, const fell_land_version *b,
                                  fell_plane plane, fell_rect area, uint64_t *count,
                                  fell_error *err)
{
    uint16_t values[2][SIDE * SIDE];
    area = fell_rect_intersection(area, fell_rect_intersection(fell_land_version_bounds(a, plane),
                                                               fell_land_version_bounds(b, plane)));
    for (int32_t y = area.y; y < fell_rect_bottom(area); y += SIDE) {
        for (int32_t x = area.x; x < fell_rect_right(area); x += SIDE) {
            const fell_rect part = fell_rect_intersection(area, (fell_rect){x, y, SIDE, SIDE});
            FELL_TRY(fell_land_version_read(a, plane, part, values[0], err));
            FELL_TRY(fell_land_version_read(b, plane, part, values[1], err));
            for (size_t i = 0; i < fell_rect_size(part); i++)
                *count += values[0][i] != values[1][i];
        }
    }
    return FELL_OK;
}

fell_status fell_land_count_differences(const fell_land_versions *land, int a, int b,
                                        fell_rect vertices, uint64_t *count, fell_error *err)
{
    static const fell_plane planes[] = {FELL_PLANE_HEIGHT, FELL_PLANE_WATER, FELL_PLANE_LOCKS};
    const fell_rect tiles = {vertices.x, vertices.y, vertices.width - 1, vertices.height - 1};
    *count = 0;
    for (size_t i = 0; i < FELL_COUNT(planes); i++)
        FELL_TRY(count_in_plane(&land->all[a], &land->all[b], planes[i], vertices, count, err));
    return count_in_plane(&land->all[a], &land->all[b], FELL_PLANE_OBJECTS, tiles, count, err);
}

static bool is_same_route(const fell_route *a, const fell_route *b)
{
    bool is_same = a->kind == b->kind && a->grade == b->grade &&
                   a->follows_land == b->follows_land && a->count == b->count &&
                   a->structure_count == b->structure_count &&
                   memcmp(a->tiles, b->tiles, a->count * sizeof *a->tiles) == 0;
    for (size_t i = 0; is_same && i < a->structure_count; i++) {
        const fell_structure *first = &a->structures[i];
        const fell_structure *second = &b->structures[i];
        is_same = first->support == second->support && first->start == second->start &&
                  first->length == second->length &&
                  memcmp(first->heights, second->heights,
                         (first->length + 1) * sizeof *first->heights) == 0;
    }
    return is_same;
}

bool fell_routes_have(const fell_inventory *routes, const fell_route *route)
{
    for (size_t i = 0; i < routes->routes.count; i++)
        if (is_same_route(&routes->routes.items[i], route))
            return true;
    return false;
}

/* Counts the probes that differ. Where the maps hardly overlap, all do. */
static fell_status judge_shift(const fell_view *before, const fell_view *after, fell_point shift,
                               int32_t *differing, fell_error *err)
{
    const fell_rect area = fell_rect_intersection(
        fell_view_bounds(before, FELL_PLANE_HEIGHT),
        fell_rect_moved(fell_view_bounds(after, FELL_PLANE_HEIGHT), -shift.x, -shift.y));
    const bool overlaps = fell_min(area.width, area.height) >= PROBES;
    *differing = overlaps ? 0 : PROBES * PROBES;
    for (int32_t i = 0; overlaps && i < PROBES * PROBES; i++) {
        const fell_rect probe = {area.x + (2 * (i % PROBES) + 1) * area.width / (2 * PROBES),
                                 area.y + (2 * (i / PROBES) + 1) * area.height / (2 * PROBES), 1,
                                 1};
        uint16_t heights[2];
        FELL_TRY(fell_read(before, FELL_PLANE_HEIGHT, probe, &heights[0], err));
        FELL_TRY(fell_read(after, FELL_PLANE_HEIGHT, fell_rect_moved(probe, shift.x, shift.y),
                           &heights[1], err));
        *differing += heights[0] != heights[1];
    }
    return FELL_OK;
}

/* What the two have recorded comes first. Another guess must fit clearly better. */
fell_status fell_land_align(const fell_view *before, const fell_view *after, fell_offset *offset,
                            bool *is_turned, fell_error *err)
{
    fell_motion pasts[2];
    FELL_TRY(fell_view_past_motion(before, &pasts[0], err));
    FELL_TRY(fell_view_past_motion(after, &pasts[1], err));
    *is_turned = pasts[0].mirrored != pasts[1].mirrored || pasts[0].turns != pasts[1].turns;
    const fell_point recorded = {pasts[1].shift.x - pasts[0].shift.x,
                                 pasts[1].shift.y - pasts[0].shift.y};
    const fell_point by_terrain = {offset->x, offset->y[0]};
    const fell_rect old = fell_view_bounds(before, FELL_PLANE_HEIGHT);
    const fell_rect now = fell_view_bounds(after, FELL_PLANE_HEIGHT);
    const fell_point growth = {now.width - old.width, now.height - old.height};
    const fell_point guesses[] = {recorded,      by_terrain,    {0, 0},
                                  {growth.x, 0}, {0, growth.y}, growth};

    int32_t fewest = INT32_MAX;
    for (size_t i = 0; i < FELL_COUNT(guesses) && fewest > 0; i++) {
        int32_t differing;
        FELL_TRY(judge_shift(before, after, guesses[i], &differing, err));
        if (4 * differing >= fewest || (i > 0 && fewest - differing < PROBES * PROBES / 8))
            continue;
        fewest = differing;
        *offset = (fell_offset){guesses[i].x, {guesses[i].y, guesses[i].y}};
    }
    return FELL_OK;
}
