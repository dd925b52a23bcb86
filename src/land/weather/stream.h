/* Stream-power erosion of one grid, after Braun and Willett (2013). */
#ifndef FELL_LAND_WEATHER_STREAM_H
#define FELL_LAND_WEATHER_STREAM_H

#include "land/weather/height_grid.h"

typedef struct fell_streams {
    fell_height_grid land;  /* Its outermost ring is not land, and is spoiled. */
    const uint16_t *water;  /* For each node. Where it is not 0, water leaves at a fixed height. */
    const uint16_t *ground; /* For each node, the height before any carving. */
    uint64_t key;
    /* It is all of a map that is not carved yet. Otherwise causes stay within some nodes. */
    bool is_whole;
    bool is_finest; /* No level follows. */
    float power;    /* Of a stream that drains one node. */
    float steepest; /* In steps from node to node. */
} fell_streams;

size_t fell_streams_room(fell_rect area);
/* Afterward all land drains to water or to the edge. `room` has fell_streams_room bytes. */
fell_status fell_streams_carve(const fell_context *ctx, const fell_streams *streams, void *room,
                               fell_error *err);

#endif
