#include "compare/claims.h"

#define IS_CLAIMED (UINT64_C(1) << 63)

static bool add_tiles(const fell_allocator *allocator, const fell_route *route, fell_table *tiles)
{
    for (fell_route_step step = {0}; fell_route_next(route, &step);) {
        if (!fell_table_reserve(tiles, allocator, 1))
            return false;
        if (step.support != FELL_SUPPORT_GROUND ||
            !fell_table_get(tiles, fell_point_key(step.tile)))
            fell_table_set(tiles, fell_point_key(step.tile),
                           IS_CLAIMED | (uint64_t)step.support << 32 | (uint64_t)step.exit << 16 |
                               (uint64_t)step.entry);
    }
    return true;
}

static bool lies_on(const fell_route *route, const fell_table *tiles)
{
    for (fell_route_step step = {0}; fell_route_next(route, &step);)
        if (!fell_table_get(tiles, fell_point_key(step.tile)))
            return false;
    return true;
}

fell_status fell_route_claims_find(const fell_land_versions *land, int side,
                                   fell_route_claims *claims, fell_error *err)
{
    const fell_inventory *base = land->all[FELL_BASE].routes;
    const fell_inventory *own = land->all[side].routes;
    const fell_inventory *others = land->all[FELL_OURS + FELL_THEIRS - side].routes;
    fell_table old = {0};
    bool has_room = true;
    for (size_t i = 0; i < base->routes.count && has_room; i++)
        has_room = add_tiles(&land->allocator, &base->routes.items[i], &old);

    for (size_t i = 0; i < own->routes.count && has_room; i++)
        if (!lies_on(&own->routes.items[i], &old) &&
            !fell_routes_have(others, &own->routes.items[i]))
            has_room = add_tiles(&land->allocator, &own->routes.items[i], &claims->tiles);
    fell_table_release(&old, &land->allocator);
    return has_room ? FELL_OK : FELL_FAIL_MEMORY(err);
}

fell_course_tile fell_route_claims_at(const fell_route_claims *claims, fell_point tile)
{
    const uint64_t claim = fell_table_get(&claims->tiles, fell_point_key(tile));
    return (fell_course_tile){.at = tile,
                              .support = (fell_support)(claim >> 32 & UINT8_MAX),
                              .entry = (uint16_t)claim,
                              .exit = (uint16_t)(claim >> 16),
                              .is_lost = claim == 0};
}
