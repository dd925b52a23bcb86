/* The insides of a scenery. */
#ifndef FELL_IO_SCENERY_SCENERY_H
#define FELL_IO_SCENERY_SCENERY_H

#include "scenery/art.h"
#include "scenery/field.h"

struct fell_scenery {
    const fell_art *art;
    fell_field field;
    GArray *changes; /* Of fell_point. */
};

#endif
