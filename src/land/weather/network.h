/* Where the water of each node of a grid goes next. */
#ifndef FELL_LAND_WEATHER_NETWORK_H
#define FELL_LAND_WEATHER_NETWORK_H

#include "land/weather/height_grid.h"

#include <fellmap/internal/heap.h>

/* Ways 0 to 7 lead to the neighbors, in a circle, and the odd ones are diagonal. */
enum {
    FELL_OUTLET = 8 /* The way off the edge. Such a node is its own receiver. */
};

/*
 * A forest over the nodes of a height grid. Each land node drains to one neighbor, its receiver,
 * and so in the end to water or off the edge. All arrays lie in one block of the caller's.
 */
typedef struct fell_flow_network {
    fell_height_grid land; /* Its outermost ring is not land. */
    const uint16_t *water; /* Nodes where it is not 0 receive, and are not routed. */
    ptrdiff_t around[9];   /* For each way. */
    uint64_t *chances;     /* Random bits for each node. */
    uint8_t *ways;
    uint32_t *order; /* `routed` nodes. Receivers come before their donors. */
    size_t routed;

    uint64_t *sorted; /* The land nodes from low to high, as heap keys of height and node. */
    size_t land_count;
    fell_heap heap; /* The nodes of a pit that can drain now. Its memory also serves the sort. */
    float *drained; /* The heights of the nodes that have their way out so far. */
    uint8_t *marks;
} fell_flow_network;

static inline float fell_way_length(int32_t way)
{
    static const float lengths[] = {1, 1.41421356F};
    return lengths[way & 1];
}

static inline size_t fell_flow_network_receiver(const fell_flow_network *n, size_t node)
{
    return (size_t)((ptrdiff_t)node + n->around[n->ways[node]]);
}

/* The bytes that `room` needs. */
size_t fell_flow_network_room(fell_rect area);
fell_flow_network fell_flow_network_start(fell_height_grid land, const uint16_t *water,
                                          uint64_t key, void *room);
/* Leads all land to water or to the edge, by the heights that the grid has now. */
void fell_flow_network_route(fell_flow_network *n);

#endif
