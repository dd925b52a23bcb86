/* A tile as the game's planes hold it. */
#ifndef FELL_IO_FORMATS_OPENTTD_TILES_H
#define FELL_IO_FORMATS_OPENTTD_TILES_H

#include "formats/openttd/scenario.h"

/* The names are those of the planes. What each means depends on the type. */
typedef struct fell_ottd_bytes {
    uint8_t type, owner;
    uint16_t m2;
    uint8_t m3, m4, m5;
    uint16_t m8;
} fell_ottd_bytes;

fell_ottd_bytes fell_ottd_encode(const fell_ottd_map *map, fell_point tile);

#endif
