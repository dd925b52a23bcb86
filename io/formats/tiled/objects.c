/* Where objects are, and how large. */
#include "formats/tiled/model.h"

#include <math.h>

fell_position fell_object_size(const fell_tiled_object *object)
{
    if (!object->tileset)
        return object->size;
    const fell_tiled_tile *tile = fell_tileset_tile(object->tileset, object->tile & FELL_GID_MASK);
    fell_point own = {tile->part.width ? tile->part.width : tile->image.width,
                      tile->part.height ? tile->part.height : tile->image.height};
    if (own.x == 0 || own.y == 0)
        own = (fell_point){object->tileset->tile_width, object->tileset->tile_height};
    return (fell_position){object->size.x != 0 ? object->size.x : own.x,
                           object->size.y != 0 ? object->size.y : own.y};
}

fell_position fell_object_anchor(const fell_tiled *tiled, const fell_tiled_object *object)
{
    if (!object->tileset)
        return (fell_position){0, 0};
    if (object->tileset->has_anchor)
        return (fell_position){object->tileset->anchor_x, object->tileset->anchor_y};
    return (fell_position){tiled->grid.orientation == FELL_ISOMETRIC ? 0.5 : 0, 1};
}

/* An object turns about its place. A tile stands upright, and other shapes lie on the grid. */
fell_position fell_object_center(const fell_tiled *tiled, const fell_tiled_object *object)
{
    const fell_position size = fell_object_size(object);
    const fell_position anchor = fell_object_anchor(tiled, object);
    const fell_position origin = fell_object_to_screen(&tiled->grid, object->place);
    fell_position arm = {size.x * (0.5 - anchor.x), size.y * (0.5 - anchor.y)};
    if (!object->tileset) {
        arm = fell_object_to_screen(
            &tiled->grid, (fell_position){object->place.x + arm.x, object->place.y + arm.y});
        arm = (fell_position){arm.x - origin.x, arm.y - origin.y};
    }

    const double angle = object->degrees * G_PI / 180;
    const fell_position offset = fell_tiled_layer_at(tiled, object->layer)->offset;
    return (fell_position){offset.x + origin.x + arm.x * cos(angle) - arm.y * sin(angle),
                           offset.y + origin.y + arm.x * sin(angle) + arm.y * cos(angle)};
}

void fell_object_shift(const fell_tiled *tiled, const fell_tiled_object *object, fell_position by)
{
    const fell_position from = fell_screen_to_object(&tiled->grid, (fell_position){0, 0});
    const fell_position to = fell_screen_to_object(&tiled->grid, by);
    if (to.x != from.x)
        fell_node_set_number(object->node, "x", object->place.x + to.x - from.x);
    if (to.y != from.y)
        fell_node_set_number(object->node, "y", object->place.y + to.y - from.y);
}

GArray *fell_shape_points(const fell_node *shape)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(fell_position));
    const char *at = fell_node_get(shape, "points");
    for (char *end; at; at = end) {
        fell_position point = {.x = g_ascii_strtod(at, &end)};
        if (end == at || *end != ',')
            break;
        point.y = g_ascii_strtod(end + 1, &end);
        if (isfinite(point.x) && isfinite(point.y))
            g_array_append_val(points, point);
    }
    return points;
}
