/* The part that each layer plays in our export. */
#ifndef FELL_IO_FORMATS_TILED_ROLES_H
#define FELL_IO_FORMATS_TILED_ROLES_H

#include "formats/tiled/model.h"

#include <fellmap/tiler.h>

/* The role and the name of a tiler's layer in our export. Free them with g_free. */
char *fell_tiled_role_of(const fell_tile_layer *layer, bool is_stacked);
char *fell_tiled_name_of_role(const char *role);

#endif
