#include "map/chunk.h"

#include "base/integer.h"

#include <fellmap/internal/rect.h>

#include <string.h>

enum {
    KEY_BITS = FELL_KEY_BITS,
    KEY_MASK = (1 << KEY_BITS) - 1,
    KEY_BIAS = 1 << (KEY_BITS - 1),
};

fell_chunk_key fell_chunk_key_of(int key_space, int32_t column, int32_t row)
{
    return ((uint64_t)key_space + 1) << 2 * KEY_BITS | ((uint64_t)row + KEY_BIAS) << KEY_BITS |
           ((uint64_t)column + KEY_BIAS);
}

fell_point fell_chunk_key_place(fell_chunk_key key)
{
    return (fell_point){(int32_t)(key & KEY_MASK) - KEY_BIAS,
                        (int32_t)(key >> KEY_BITS & KEY_MASK) - KEY_BIAS};
}

fell_point fell_chunk_key_corner(fell_chunk_key key, const fell_header *header)
{
    const int64_t column = fell_chunk_key_place(key).x;
    const int64_t row = fell_chunk_key_place(key).y;
    /* A chunk that was cropped away long ago may be anywhere; it only has to stay outside. */
    return (fell_point){
        fell_clamp(column * FELL_CHUNK_SIDE - header->origin.x, -FELL_MAX_ORIGIN, FELL_MAX_ORIGIN),
        fell_clamp(row * FELL_CHUNK_SIDE - header->origin.y, -FELL_MAX_ORIGIN, FELL_MAX_ORIGIN),
    };
}

fell_chunk_walk fell_chunk_walk_start(const fell_header *header, fell_plane plane, fell_rect area)
{
    area = fell_rect_moved(area, header->origin.x, header->origin.y);
    return (fell_chunk_walk){.plane = plane, .area = area, .next = {area.x, area.y}};
}

bool fell_chunk_walk_next(fell_chunk_walk *walk)
{
    const fell_rect area = walk->area;
    if (fell_rect_is_empty(area) || walk->next.y >= area.y + area.height)
        return false;

    const int32_t column = (int32_t)fell_floor_div(walk->next.x, FELL_CHUNK_SIDE);
    const int32_t row = (int32_t)fell_floor_div(walk->next.y, FELL_CHUNK_SIDE);
    const fell_rect chunk = {column * FELL_CHUNK_SIDE, row * FELL_CHUNK_SIDE, FELL_CHUNK_SIDE,
                             FELL_CHUNK_SIDE};
    const fell_rect covered = fell_rect_intersection(area, chunk);
    walk->key = fell_chunk_key_of((int)walk->plane, column, row);
    walk->part = fell_rect_moved(covered, -chunk.x, -chunk.y);
    walk->offset = (fell_point){covered.x - area.x, covered.y - area.y};
    walk->next.x += covered.width;
    if (walk->next.x == area.x + area.width)
        walk->next = (fell_point){area.x, covered.y + covered.height};
    return true;
}

void fell_values_copy(uint16_t *to, size_t to_stride, const uint16_t *from, size_t from_stride,
                      int32_t width, int32_t height)
{
    for (size_t y = 0; y < (size_t)height; y++)
        memcpy(to + y * to_stride, from + y * from_stride, (size_t)width * sizeof *to);
}

void fell_values_fill(uint16_t *to, size_t stride, uint16_t value, int32_t width, int32_t height)
{
    if (height <= 0)
        return;
    for (int32_t x = 0; x < width; x++)
        to[x] = value;
    for (size_t y = 1; y < (size_t)height; y++)
        memcpy(to + y * stride, to, (size_t)width * sizeof *to);
}

void fell_values_pad(uint16_t *values, size_t stride, fell_point size, fell_rect part)
{
    const int32_t end = part.x + part.width;
    for (int32_t y = part.y; y < part.y + part.height && part.width < size.x; y++) {
        uint16_t *row = values + fell_values_offset(0, y, stride);
        fell_values_fill(row, 0, row[part.x], part.x, 1);
        fell_values_fill(row + end, 0, row[end - 1], size.x - end, 1);
    }
    for (int32_t y = 0; y < size.y; y++) {
        const int32_t nearest = fell_clamp(y, part.y, part.y + part.height - 1);
        if (nearest != y)
            fell_values_copy(values + fell_values_offset(0, y, stride), 0,
                             values + fell_values_offset(0, nearest, stride), 0, size.x, 1);
    }
}

uint16_t fell_values_largest(const uint16_t *values, size_t stride, int32_t width, int32_t height)
{
    uint16_t max = 0;
    for (size_t y = 0; y < (size_t)height; y++)
        for (size_t x = 0; x < (size_t)width; x++)
            max = values[y * stride + x] > max ? values[y * stride + x] : max;
    return max;
}
