/* Planes are cut into square chunks. This is how they are named and walked. */
#ifndef FELL_MAP_CHUNK_H
#define FELL_MAP_CHUNK_H

#include "map/header.h"

#include <fellmap/internal/archive.h>

/* How far resizing may move the origin. Far inside what a key and an int32_t can hold. */
#define FELL_MAX_ORIGIN (1 << 30)

fell_chunk_key fell_chunk_key_of(int key_space, int32_t column, int32_t row);
/* The column and the row. */
fell_point fell_chunk_key_place(fell_chunk_key key);
/* The position of the chunk's first value on the map. */
fell_point fell_chunk_key_corner(fell_chunk_key key, const fell_header *header);

/* Visits the chunks under an area, row by row. */
typedef struct fell_chunk_walk {
    fell_chunk_key key;
    fell_rect part;    /* What the area covers of this chunk, from the chunk's corner. */
    fell_point offset; /* Where that part lies, from the area's corner. */
    fell_plane plane;
    fell_rect area;
    fell_point next;
} fell_chunk_walk;

fell_chunk_walk fell_chunk_walk_start(const fell_header *header, fell_plane plane, fell_rect area);
bool fell_chunk_walk_next(fell_chunk_walk *walk);

static inline size_t fell_values_offset(int32_t x, int32_t y, size_t stride)
{
    return (size_t)y * stride + (size_t)x;
}

void fell_values_copy(uint16_t *to, size_t to_stride, const uint16_t *from, size_t from_stride,
                      int32_t width, int32_t height);
void fell_values_fill(uint16_t *to, size_t stride, uint16_t value, int32_t width, int32_t height);

/* Fills an area of that size by repeating the edges of `part` of it. */
void fell_values_pad(uint16_t *values, size_t stride, fell_point size, fell_rect part);
uint16_t fell_values_largest(const uint16_t *values, size_t stride, int32_t width, int32_t height);

#endif
