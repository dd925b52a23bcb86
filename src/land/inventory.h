/* The insides of an inventory, for the tools that change it. */
#ifndef FELL_LAND_INVENTORY_H
#define FELL_LAND_INVENTORY_H

#include "base/names.h"

#include <fellmap/land.h>

struct fell_inventory {
    fell_allocator allocator;
    fell_names sites; /* For each value from 1: its five kinds, each with a terminator. */
    FELL_ARRAY(fell_route) routes;
};

fell_status fell_inventory_create_empty(const fell_context *ctx, fell_inventory **inventory,
                                        fell_error *err);

/* "road", "track" or "canal" as a text that lives forever, or NULL for another kind. */
const char *fell_route_kind(const char *kind);

/* The value of FELL_PLANE_OBJECTS for these. NULL counts as "". */
fell_status fell_inventory_intern(fell_inventory *inventory, const fell_objects *objects,
                                  uint16_t *value, fell_error *err);

/* What is on a tile, as far as routes care. From the bridge on, they lock its corners. */
typedef enum fell_occupant {
    FELL_OCCUPANT_NONE,
    FELL_OCCUPANT_TREES,
    FELL_OCCUPANT_BRIDGE, /* One that was placed as an object. */
    FELL_OCCUPANT_BUILDING,
    FELL_OCCUPANT_CANAL,
    FELL_OCCUPANT_ROUTE, /* A road or a track. */
} fell_occupant;

bool fell_kind_locks_tile(const char *kind);
fell_occupant fell_inventory_occupant(const fell_inventory *inventory, uint16_t value);

#define FELL_MAX_ROUTE_TILES (1 << 20)

typedef struct fell_route_room {
    fell_structure *structures;
    fell_point *tiles;
    uint16_t *heights; /* Of all structures. */
} fell_route_room;

/* Adds a route with these counts, whose arrays the caller then fills in. */
fell_status fell_inventory_append_route(fell_inventory *inventory, fell_route route, size_t heights,
                                        fell_route_room *room, fell_error *err);
void fell_inventory_remove_route(fell_inventory *inventory, size_t index);

fell_status fell_inventory_save(const fell_inventory *inventory, fell_edit *edit, fell_error *err);

#endif
