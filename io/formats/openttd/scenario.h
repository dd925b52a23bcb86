/*
 * An OpenTTD scenario being made. It lies as a heightmap does, with north up, and each vertex
 * stands for the tile to its south-east. Only savegame.c turns it the game's way.
 */
#ifndef FELL_IO_FORMATS_OPENTTD_SCENARIO_H
#define FELL_IO_FORMATS_OPENTTD_SCENARIO_H

#include "formats/heightmap/export.h"

typedef enum fell_ottd_tile {
    FELL_OTTD_GRASS,
    FELL_OTTD_ROUGH,
    FELL_OTTD_ROCKS,
    FELL_OTTD_GROVE, /* One or two trees. */
    FELL_OTTD_FOREST,
    /* These are not free to build on. */
    FELL_OTTD_RIVER, /* Or a lake. */
    FELL_OTTD_ROAD_ACROSS,
    FELL_OTTD_ROAD_DOWN,
    FELL_OTTD_CROSSING,
    FELL_OTTD_HOUSE,
} fell_ottd_tile;

/* Of the tropical climate, with the game's numbers. */
typedef enum fell_ottd_zone {
    FELL_OTTD_GRASSLAND,
    FELL_OTTD_DESERT,
    FELL_OTTD_RAINFOREST,
} fell_ottd_zone;

typedef struct fell_ottd_place {
    const char *name; /* NULL has the game make one up. */
    fell_point tile;
} fell_ottd_place;

typedef struct fell_ottd_map {
    fell_export *export;
    fell_size size;
    size_t count;      /* Of vertices. Each of these arrays has a value for each. */
    uint16_t *heights; /* In steps, before they became levels. */
    uint8_t *levels;
    uint8_t *ties; /* A bit for each side whose neighbor may be no higher than this vertex. */
    uint8_t *tiles, *zones;
    uint16_t *owners; /* The town that a road or a house belongs to. */

    GArray *towns, *signs; /* Of fell_ottd_place. */
    int snow_line;         /* A level, in the arctic. */
} fell_ottd_map;

/* The four sides are east, south, west and north, so `side ^ 2` is the way back. */
enum {
    FELL_OTTD_SIDES = 4
};

static inline fell_point fell_ottd_beside(fell_point at, int side)
{
    return (fell_point){at.x + (side == 0) - (side == 2), at.y + (side == 1) - (side == 3)};
}

static inline size_t fell_ottd_index(const fell_ottd_map *map, fell_point at)
{
    return (size_t)at.y * (size_t)map->size.width + (size_t)at.x;
}

/* The game has void all around its map. */
static inline bool fell_ottd_is_inside(const fell_ottd_map *map, fell_point tile)
{
    return tile.x >= 0 && tile.x < map->size.width - 2 && tile.y > 0 &&
           tile.y < map->size.height - 1;
}

/* A number that depends on the place alone, and looks random. */
uint32_t fell_ottd_hash(fell_point at, uint32_t salt);
/* The lowest and highest level among a rectangle of vertices, which may reach past the map. */
fell_extremes fell_ottd_levels_in(const fell_ottd_map *map, fell_rect vertices);

static inline fell_extremes fell_ottd_corners(const fell_ottd_map *map, fell_point tile)
{
    return fell_ottd_levels_in(map, (fell_rect){tile.x, tile.y, 2, 2});
}

/* Ties a tile's corners to each other, so that it ends up flat. */
void fell_ottd_tie_flat(fell_ottd_map *map, fell_point tile);
/* Lowers the levels until all ties hold, and the game's slope rule too. */
void fell_ottd_settle(fell_ottd_map *map);

/* These come in this order. The first two only tie what must be flat, and settling follows them. */
fell_status fell_ottd_lay_waters(fell_ottd_map *map, bool invents_rivers, fell_error *err);
fell_status fell_ottd_site_towns(fell_ottd_map *map, fell_error *err);
void fell_ottd_build_towns(fell_ottd_map *map);
fell_status fell_ottd_cover(fell_ottd_map *map, fell_error *err);
fell_status fell_ottd_save(const fell_ottd_map *map, fell_output *output, fell_error *err);

/* Whether fell_ottd_save made the file, and the game has not saved it since. */
bool fell_ottd_is_ours(const char *path);

#endif
