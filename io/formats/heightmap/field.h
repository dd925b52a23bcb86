/*
 * Heights on their way into a map. They are kept in a map of their own, so any size fits in
 * bounded memory, and usually that map is the result.
 */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_FIELD_H
#define FELL_IO_FORMATS_HEIGHTMAP_FIELD_H

#include "formats/heightmap/gauge.h"

#include <fellmap/heightmap.h>

/* Is 1 where the source has no height. */
#define FELL_PLANE_VOIDS FELL_PLANE_LOCKS

/* It may be smaller than a map can be, and then lies in the map's corner. */
typedef struct fell_heightfield {
    int32_t width, height;
    fell_map *map;
    fell_edit *edit;
    fell_gauge gauge; /* It starts as a world's. */
} fell_heightfield;

/* `fill` may be NULL for grass. Release the field whatever the outcome. */
fell_status fell_heightfield_start(const fell_context *ctx, fell_heightfield *field, int32_t width,
                                   int32_t height, const fell_palette_entry *fill, fell_error *err);
void fell_heightfield_release(fell_heightfield *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_heightfield, fell_heightfield_release)

fell_surface fell_heightfield_surface(const fell_heightfield *field, fell_plane plane);
/* Copies a surface to a plane on all threads: all of it, or the chunks that `area` touches. */
fell_status fell_heightfield_pour(const fell_context *ctx, fell_heightfield *field,
                                  fell_plane plane, const fell_surface *surface,
                                  const fell_rect *area, fell_error *err);

/* Spans the voids smoothly. At least one height must be known. */
fell_status fell_heightfield_fill_voids(const fell_context *ctx, fell_heightfield *field,
                                        fell_error *err);
/* The same, but where the sea borders on them it goes on. They start at sea level. */
fell_status fell_heightfield_fill_coast(const fell_context *ctx, fell_heightfield *field,
                                        bool is_elevation, fell_error *err);
/* Lowers what is just at sea level by one, where water from the edge could reach it. */
fell_status fell_heightfield_sink_sea(const fell_context *ctx, fell_heightfield *field,
                                      fell_error *err);

#endif
