/* The levels of a scenario. They are only ever lowered, so making them legal comes to an end. */
#include "formats/openttd/scenario.h"

#include <fellmap/internal/rect.h>

uint32_t fell_ottd_hash(fell_point at, uint32_t salt)
{
    uint32_t bits =
        (uint32_t)at.x * 0x9E3779B1U ^ (uint32_t)at.y * 0x85EBCA77U ^ salt * 0xC2B2AE3DU;
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    return bits ^ bits >> 16;
}

fell_extremes fell_ottd_levels_in(const fell_ottd_map *map, fell_rect vertices)
{
    const fell_rect area =
        fell_rect_intersection(vertices, (fell_rect){0, 0, map->size.width, map->size.height});
    fell_extremes found = {UINT16_MAX, 0};
    for (int32_t y = area.y; y < fell_rect_bottom(area); y++) {
        const uint8_t *row = map->levels + fell_ottd_index(map, (fell_point){area.x, y});
        for (int32_t x = 0; x < area.width; x++)
            found = (fell_extremes){MIN(found.lowest, row[x]), MAX(found.highest, row[x])};
    }
    return found;
}

void fell_ottd_tie_flat(fell_ottd_map *map, fell_point tile)
{
    /* Going once around the tile, no corner is above the one before. */
    for (int side = 0; side < FELL_OTTD_SIDES; side++) {
        map->ties[fell_ottd_index(map, tile)] |= (uint8_t)(1 << side);
        tile = fell_ottd_beside(tile, side);
    }
}

/* Dijkstra's algorithm with a bucket for each level, since a step costs 0 or 1. */
void fell_ottd_settle(fell_ottd_map *map)
{
    GArray *buckets[UINT8_MAX + 1];
    for (size_t level = 0; level < G_N_ELEMENTS(buckets); level++)
        buckets[level] = g_array_new(FALSE, FALSE, sizeof(fell_point));
    for (fell_point at = {0, 0}; at.y < map->size.height; at.y++)
        for (at.x = 0; at.x < map->size.width; at.x++)
            if (map->ties[fell_ottd_index(map, at)])
                g_array_append_val(buckets[map->levels[fell_ottd_index(map, at)]], at);

    const fell_rect all = {0, 0, map->size.width, map->size.height};
    for (int level = 0; level <= UINT8_MAX; level++) {
        for (guint i = 0; i < buckets[level]->len; i++) {
            const fell_point at = g_array_index(buckets[level], fell_point, i);
            for (int side = 0; side < FELL_OTTD_SIDES; side++) {
                const fell_point other = fell_ottd_beside(at, side);
                const int allowed = level + !(map->ties[fell_ottd_index(map, at)] >> side & 1);
                if (fell_rect_has_point(all, other) &&
                    map->levels[fell_ottd_index(map, other)] > allowed) {
                    map->levels[fell_ottd_index(map, other)] = (uint8_t)allowed;
                    g_array_append_val(buckets[allowed], other);
                }
            }
        }
        g_array_unref(buckets[level]);
    }
}
