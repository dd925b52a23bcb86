/* The insides of a scenery. */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_SCENERY_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_SCENERY_H

#include "assets/wesnoth/graphics/art.h"
#include "assets/wesnoth/graphics/field.h"

struct fell_scenery {
    const fell_art *art;
    fell_field field;
    GArray *changes; /* Of fell_point. */
};

#endif
