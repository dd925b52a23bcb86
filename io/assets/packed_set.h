/* A terrain set in the core's packed form, as a file. */
#ifndef FELL_IO_ASSETS_PACKED_SET_H
#define FELL_IO_ASSETS_PACKED_SET_H

#include <fellmap/terrain_set.h>

bool fell_path_is_packed_set(const char *path);
fell_status fell_packed_set_load(const fell_context *ctx, const char *path, fell_terrain_set **set,
                                 fell_error *err);

#endif
