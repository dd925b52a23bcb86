/* From the model to a map. */
#ifndef FELL_IO_FORMATS_TILED_FLATTEN_H
#define FELL_IO_FORMATS_TILED_FLATTEN_H

#include "formats/tiled/legend.h"

/* The caller destroys `map`, whatever the outcome. */
fell_status fell_tiled_flatten(fell_legend *legend, fell_map **map, fell_error *err);

#endif
