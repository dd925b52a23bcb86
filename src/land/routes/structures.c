#include "land/routes/structures.h"

#include "land/water/water.h"

/* Above the water. */
enum {
    BROOK_CLEARANCE = 10,
    BOAT_CLEARANCE = 50,
    SHIP_CLEARANCE = 80,
};

enum {
    RUIN = 20 /* The ground or the water may rise so far above a deck, or come so near a tunnel. */
};

fell_status fell_route_ground_read(const fell_view *view, const fell_inventory *inventory,
                                   fell_point tile, fell_route_ground *ground, fell_error *err)
{
    const fell_rect corners = fell_corners_of(fell_rect_of_point(tile));
    uint16_t object;
    FELL_TRY(fell_read(view, FELL_PLANE_HEIGHT, corners, ground->heights, err));
    FELL_TRY(fell_read(view, FELL_PLANE_WATER, corners, ground->water, err));
    FELL_TRY(fell_read(view, FELL_PLANE_LOCKS, corners, ground->marks, err));
    FELL_TRY(fell_read(view, FELL_PLANE_OBJECTS, fell_rect_of_point(tile), &object, err));
    ground->occupant = fell_inventory_occupant(inventory, object);
    return FELL_OK;
}

static int32_t clearance_above(uint16_t water, uint16_t marks)
{
    if (fell_is_sea(water, marks))
        return SHIP_CLEARANCE;
    return marks & (FELL_WATER_NAVIGABLE | FELL_WATER_LAKE) ? BOAT_CLEARANCE : BROOK_CLEARANCE;
}

int32_t fell_route_ground_clearance(const fell_route_ground *ground)
{
    int32_t deck = fell_route_ground_height(ground);
    if (ground->occupant >= FELL_OCCUPANT_BUILDING)
        deck += ground->occupant == FELL_OCCUPANT_CANAL ? BOAT_CLEARANCE : FELL_HEADROOM;
    for (size_t i = 0; i < 4; i++)
        if (ground->water[i])
            deck = fell_max(deck,
                            ground->water[i] + clearance_above(ground->water[i], ground->marks[i]));
    return deck;
}

/* By how much a structure lacks the room that it needs, or with `is_bare` any room at all. */
static int32_t shortfall(const fell_course_tile *tile, const fell_route_ground *ground,
                         bool is_bare)
{
    const int32_t way = (tile->entry + tile->exit) / 2;
    int32_t top = fell_route_ground_height(ground);
    if (tile->support == FELL_SUPPORT_TUNNEL)
        return way + (is_bare ? RUIN : FELL_HEADROOM) - top;
    for (size_t i = 0; i < 4; i++)
        top = fell_max(top, ground->water[i]);
    return (is_bare ? top - RUIN : fell_route_ground_clearance(ground)) - way;
}

bool fell_structure_is_harmed(const fell_course_tile *tile, const fell_route_ground *was,
                              const fell_route_ground *now, bool is_bare)
{
    return shortfall(tile, now, is_bare) > fell_max(shortfall(tile, was, is_bare), FELL_JOINT);
}
