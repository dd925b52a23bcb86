/* Clonk's landscapes in the game's own textures. */
#ifndef FELL_IO_FORMATS_PICTURE_TEXTURES_H
#define FELL_IO_FORMATS_PICTURE_TEXTURES_H

#include "format.h"

fell_status fell_landscape_draw(const fell_writing *writing, fell_error *err);

#endif
