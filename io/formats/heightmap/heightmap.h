/* Heightmaps, for the table of formats. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_HEIGHTMAP_H
#define FELL_IO_FORMATS_HEIGHTMAP_HEIGHTMAP_H

#include "format.h"

fell_status fell_heightmap_read(fell_reading *reading, fell_error *err);
/* Without an output, it only warns. */
fell_status fell_heightmap_write(const fell_writing *writing, fell_error *err);
fell_status fell_heightmap_count_tiles(const fell_writing *writing, fell_point *count,
                                       fell_error *err);

fell_status fell_heightmap_guard(const fell_writing *writing, bool *is_settled, fell_error *err);
/* The same for writing a picture, which must not replace a heightmap. */
fell_status fell_picture_guard(const fell_writing *writing, bool *is_settled, fell_error *err);

#endif
