#include "map/header.h"

#include "base/integer.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

#include <string.h>

fell_rect fell_header_bounds(const fell_header *header, fell_plane plane)
{
    const int32_t extra = fell_plane_is_at_vertices(plane);
    if (extra && header->grid != FELL_GRID_SQUARE)
        return (fell_rect){0};
    return (fell_rect){0, 0, header->width + extra, header->height + extra};
}

fell_status fell_header_check_size(const fell_header *header, int64_t width, int64_t height,
                                   fell_error *err)
{
    const int extra = header->planes >> FELL_PLANE_HEIGHT != 0;
    const int min_side = extra ? FELL_MIN_VERTEX_SIDE : 1;
    const int64_t shorter = fell_min64(width, height);
    if (shorter + extra < min_side || fell_max64(width, height) + extra > FELL_MAX_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a map%s is %d to %d %s a side, not %lldx%lld",
                         extra ? " with heights" : "", min_side, FELL_MAX_SIDE,
                         extra ? "vertices" : "cells", (long long)width + extra,
                         (long long)height + extra);
    if (header->border < 0 || 2 * (int64_t)header->border > shorter)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a border of %d does not fit a %lldx%lld map",
                         header->border, (long long)width, (long long)height);
    return FELL_OK;
}

fell_status fell_header_check_area(const fell_header *header, fell_plane plane, fell_rect area,
                                   fell_error *err)
{
    if ((unsigned)plane >= FELL_PLANE_COUNT)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no plane %d", (int)plane);
    const fell_rect bounds = fell_header_bounds(header, plane);
    if (fell_rect_is_empty(bounds))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a hex map has no planes at vertices");
    if (!fell_rect_contains(bounds, area))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the area %d,%d,%dx%d is not inside the %dx%d map", area.x, area.y,
                         area.width, area.height, bounds.width, bounds.height);
    return FELL_OK;
}

/* Numbers sort by length first, and before all other names. */
static size_t rank(const char *name)
{
    const size_t digits = strspn(name, "0123456789");
    return name[digits] == '\0' ? digits : SIZE_MAX;
}

bool fell_header_find_location(const fell_header *header, const char *name, size_t *index)
{
    const fell_location *locations = header->locations.items;
    const size_t wanted = rank(name);
    size_t low = 0;
    size_t high = header->locations.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const size_t found = rank(locations[middle].name);
        if (found != wanted ? found < wanted : strcmp(locations[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < header->locations.count && strcmp(locations[low].name, name) == 0;
}

bool fell_header_same_frame(const fell_header *a, const fell_header *b)
{
    return a->width == b->width && a->height == b->height && a->origin.x == b->origin.x &&
           a->origin.y == b->origin.y;
}

bool fell_header_equal(const fell_header *a, const fell_header *b)
{
    if (!fell_header_same_frame(a, b) || a->planes != b->planes ||
        a->locations.count != b->locations.count)
        return false;
    for (size_t i = 0; i < a->locations.count; i++) {
        const fell_location *first = &a->locations.items[i];
        const fell_location *second = &b->locations.items[i];
        if (first->name != second->name || first->cell.x != second->cell.x ||
            first->cell.y != second->cell.y)
            return false;
    }
    return true;
}

bool fell_header_copy(fell_header *copy, const fell_header *header, const fell_allocator *allocator)
{
    const size_t count = header->locations.count;
    *copy = *header;
    memset(&copy->locations, 0, sizeof copy->locations);
    if (count == 0)
        return true;
    if (!FELL_RESERVE(allocator, &copy->locations, count))
        return false;
    memcpy(copy->locations.items, header->locations.items, count * sizeof(fell_location));
    copy->locations.count = count;
    return true;
}

void fell_header_release(fell_header *header, const fell_allocator *allocator)
{
    fell_free(allocator, header->locations.items);
    *header = (fell_header){0};
}
