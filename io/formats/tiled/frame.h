/* Where Tiled's cells and pixels lie on our map. */
#ifndef FELL_IO_FORMATS_TILED_FRAME_H
#define FELL_IO_FORMATS_TILED_FRAME_H

#include "formats/tiled/model.h"

#include <fellmap/edit.h>

/* The part of Tiled's cells that becomes the map. With staggered rows, it is then transposed. */
fell_status fell_tiled_frame(const fell_tiled *tiled, fell_rect *frame, fell_error *err);

/* Adds a location for each object. */
fell_status fell_tiled_place_objects(fell_tiled *tiled, fell_rect frame, fell_edit *edit,
                                     fell_error *err);

#endif
