/* The insides of fell_terrain_graphics: the rules and images, and where they apply on one map. */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_TERRAIN_GRAPHICS_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_TERRAIN_GRAPHICS_H

#include "assets/wesnoth/graphics/art.h"
#include "assets/wesnoth/graphics/match_grid.h"
#include "assets/wesnoth/graphics/stage.h"

struct fell_terrain_graphics {
    const fell_art *art;
    fell_match_grid grid;
    fell_stage *stage; /* NULL unless the art is for playing. It does not follow edits. */
    GArray *changes;   /* Of fell_point: the hexes that the last update changed. */
};

#endif
