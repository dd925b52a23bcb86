#include "routes.h"

#include "commands.h"

#include <math.h>
#include <stdio.h>

static double length_of(const fell_route *route)
{
    double tiles = 0;
    for (fell_route_step step = {0}; fell_route_next(route, &step);)
        tiles += hypot(step.next.x - step.tile.x, step.next.y - step.tile.y);
    return round(tiles * FELL_TILE_METERS);
}

static json_t *structure_to_json(const fell_structure *structure, bool has_price)
{
    return json_pack("{s:s, s:o, s:o, s:I, s:f, s:f, s:o*}", "kind",
                     structure->support == FELL_SUPPORT_BRIDGE ? "bridge" : "tunnel", "from",
                     point_to_json(&structure->first), "to", point_to_json(&structure->last),
                     "tiles", (json_int_t)structure->length, "start_height",
                     structure->heights[0] / 10.0, "end_height",
                     structure->heights[structure->length] / 10.0, "price",
                     has_price ? json_real((double)structure->price / FELL_MONEY) : NULL);
}

json_t *route_to_json(const fell_route *route, bool has_prices)
{
    json_t *tiles = json_array();
    for (size_t i = 0; i < route->count; i++)
        json_array_append_new(tiles, point_to_json(&route->tiles[i]));

    json_t *structures = route->structure_count || has_prices ? json_array() : NULL;
    for (size_t i = 0; i < route->structure_count; i++)
        json_array_append_new(structures, structure_to_json(&route->structures[i], has_prices));
    return json_pack("{s:s, s:f, s:o, s:o*, s:o*}", "kind", route->kind,
                     route->follows_land ? "max_grade" : "grade", route->grade / 100.0, "tiles",
                     tiles, "structures", structures, "meters",
                     has_prices ? json_real(length_of(route)) : NULL);
}

static void print_structure(const json_t *structure)
{
    const char *kind;
    fell_point from;
    fell_point to;
    int tiles;
    double heights[2];
    json_unpack((json_t *)structure, "{s:s, s:[ii], s:[ii], s:i, s:f, s:f}", "kind", &kind, "from",
                &from.x, &from.y, "to", &to.x, &to.y, "tiles", &tiles, "start_height", &heights[0],
                "end_height", &heights[1]);
    print("  %s of %d tile%s from %d,%d to %d,%d, at %.1f to %.1f m", kind, tiles,
          plural((size_t)tiles), from.x, from.y, to.x, to.y, heights[0], heights[1]);
    if (json_object_get(structure, "price"))
        print(", for %.15g", json_real_value(json_object_get(structure, "price")));
    putchar('\n');
}

void print_route(const json_t *route)
{
    const json_t *tiles = json_object_get(route, "tiles");
    const json_t *max_grade = json_object_get(route, "max_grade");
    fell_point from;
    fell_point to;
    json_unpack(json_array_get(tiles, 0), "[ii]", &from.x, &from.y);
    json_unpack(json_array_get(tiles, json_array_size(tiles) - 1), "[ii]", &to.x, &to.y);
    print("route:   %s%s from %d,%d to %d,%d at %s%g%%",
          json_object_get(route, "meters") ? "  " : "",
          json_string_value(json_object_get(route, "kind")), from.x, from.y, to.x, to.y,
          max_grade ? "up to " : "",
          json_real_value(max_grade ? max_grade : json_object_get(route, "grade")));
    if (json_object_get(route, "meters"))
        print(", %.0f m long", json_real_value(json_object_get(route, "meters")));
    putchar('\n');

    size_t i;
    const json_t *structure;
    json_array_foreach (json_object_get(route, "structures"), i, structure)
        print_structure(structure);
}
