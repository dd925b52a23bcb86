/* How each terrain looks. A shader gives the ground at one pixel, and a decorator adds what stands
 * on it. Light comes from the upper left.
 *
 * A hex is opaque, and has its neighbor's ground painted into its rim. Squares stack: a shader
 * named "_layer" is clear wherever the terrain beneath should show. */
#ifndef FELL_ART_ART_H
#define FELL_ART_ART_H

#include "tile.h"

typedef color shader(const tile *t, int x, int y);
typedef void decorator(tile *t);

/* ground.c */
shader meadow, sand, dunes, snowfield, soil, field, dry_grass, moss, grass, steppe, tundra, desert,
    snow, dirt, farmland;
/* water.c */
shader open_water, deep_water, shallow_water, lake, river, canal, beach, marsh, swamp;
/* rock.c */
shader rock, cave_floor, bedrock, cave, lava;
/* Which of the stones that tile the plane holds the pixel, as a random number below 4096. */
int stone_at(const tile *t, int x, int y);
/* From crust at 0 to white heat at 1. */
color magma(double heat);
/* square_ground.c */
shader beach_layer, cave_layer, dirt_layer, swamp_layer, desert_layer, snow_layer;
shader steppe_layer, tundra_layer, forest_layer, firn_layer, scree_layer;
/* square_water.c */
shader fresh_layer, canal_layer, shallow_layer, deep_layer;
/* square_rock.c */
shader bedrock_layer, lava_layer;
/* plants.c */
shader forest_floor;
decorator forest, trees, reeds, cacti, flowers;
/* relief.c */
shader upland, scree;
decorator hills, mountains, peaks;
/* ways.c */
shader paving, trail, deck, road, track, bridge, bridge_layer;
/* buildings.c */
shader castle;
decorator houses, towers, keep;
/* frame.c */
shader edge, unexplored;

#endif
