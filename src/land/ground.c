/* The surface between the vertices. */
#include "base/integer.h"

#include <fellmap/internal/error.h>
#include <fellmap/land.h>

fell_status fell_view_ground(const fell_view *view, double x, double y, fell_ground *ground,
                             fell_error *err)
{
    const fell_rect tiles = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if (!fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the map has no heights");
    if (!(x >= 0 && y >= 0 && x <= tiles.width && y <= tiles.height))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "%g,%g is not on the map, which goes from 0,0 to %d,%d", x, y, tiles.width,
                         tiles.height);

    const fell_point tile = {fell_min((int32_t)x, tiles.width - 1),
                             fell_min((int32_t)y, tiles.height - 1)};
    uint16_t h[2][2];
    FELL_TRY(
        fell_view_read(view, FELL_PLANE_HEIGHT, (fell_rect){tile.x, tile.y, 2, 2}, h[0], 2, err));

    /* From the center. A point on a diagonal belongs to the first triangle that touches it. */
    const double east = x - tile.x - 0.5;
    const double south = y - tile.y - 0.5;
    const fell_triangle triangle = south <= east && south <= -east   ? FELL_TRIANGLE_NORTH
                                   : east >= south && east >= -south ? FELL_TRIANGLE_EAST
                                   : south >= -east                  ? FELL_TRIANGLE_SOUTH
                                                                     : FELL_TRIANGLE_WEST;
    /* Along its outer edge a triangle slopes as that edge, and across it as the whole tile. */
    const double across[] = {h[0][1] - h[0][0], h[1][1] - h[1][0]};
    const double down[] = {h[1][0] - h[0][0], h[1][1] - h[0][1]};
    const double east_rise =
        triangle % 2 ? (across[0] + across[1]) / 2 : across[triangle == FELL_TRIANGLE_SOUTH];
    const double south_rise =
        triangle % 2 ? down[triangle == FELL_TRIANGLE_EAST] : (down[0] + down[1]) / 2;
    const double center = (h[0][0] + h[0][1] + h[1][0] + h[1][1]) / 4.0;
    *ground =
        (fell_ground){tile, triangle, (center + east * east_rise + south * south_rise) / 10,
                      east_rise / (10 * FELL_TILE_METERS), south_rise / (10 * FELL_TILE_METERS)};
    return FELL_OK;
}
