/* World files, for the rest of libfellmap-io. */
#ifndef FELL_IO_FORMATS_WORLD_WORLD_H
#define FELL_IO_FORMATS_WORLD_WORLD_H

#include "format.h"

#include <fellmap/internal/recipes.h>

fell_status fell_world_read(fell_reading *reading, fell_error *err);
/* Closes the output itself, while it still keeps writers off the old world. */
fell_status fell_world_write(const fell_writing *writing, fell_error *err);

#endif
