/* Towns at the map's locations, or else at good sites. The game does not start without one. */
#include "formats/openttd/scenario.h"

#include <fellmap/internal/rect.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SQUARE = 1, /* Tiles around a town's center that are made flat. */
    ARM = 4,    /* Tiles of road in each direction. */
    EDGE_MARGIN = 4,
    MAX_DETOUR = 16, /* Tiles from a location to its town. */
    NAMED_SPACING = 6,
    CHOSEN_SPACING = 20, /* As the game has it for its own towns. */
    DISTRICT = 48,       /* The side of a square that has at most one chosen town. */
    TILES_PER_TOWN = 5000,
    MAX_TOWNS = 10000,
    NO_SITE = INT32_MAX,
};

typedef struct town_site {
    fell_point tile;
    int32_t cost;
} town_site;

static fell_rect square_around(fell_point tile, int32_t reach)
{
    return fell_rect_padded((fell_rect){tile.x, tile.y, 1, 1}, reach);
}

static bool has_river(const fell_ottd_map *map, fell_rect tiles)
{
    tiles = fell_rect_intersection(tiles, (fell_rect){0, 0, map->size.width, map->size.height});
    for (int32_t y = tiles.y; y < fell_rect_bottom(tiles); y++)
        if (memchr(map->tiles + fell_ottd_index(map, (fell_point){tiles.x, y}), FELL_OTTD_RIVER,
                   (size_t)tiles.width))
            return true;
    return false;
}

static fell_extremes levels_around(const fell_ottd_map *map, fell_point tile, int32_t reach)
{
    return fell_ottd_levels_in(map, fell_rect_padded((fell_rect){tile.x, tile.y, 2, 2}, reach));
}

/* How much flattening the site takes. Until the towns are built, `owners` marks what is too near
 * one. */
static int32_t cost_of(const fell_ottd_map *map, fell_point tile)
{
    const fell_rect inland = {EDGE_MARGIN, EDGE_MARGIN, map->size.width - 2 * EDGE_MARGIN - 2,
                              map->size.height - 2 * EDGE_MARGIN - 1};
    if (!fell_rect_has_point(inland, tile) || map->owners[fell_ottd_index(map, tile)])
        return NO_SITE;

    const fell_extremes square = levels_around(map, tile, SQUARE);
    if (square.lowest == 0 || has_river(map, square_around(tile, SQUARE + 1)))
        return NO_SITE;
    const fell_extremes outskirts = levels_around(map, tile, ARM);
    return 3 * (square.highest - square.lowest) + outskirts.highest - outskirts.lowest;
}

static void found_town(fell_ottd_map *map, const char *name, fell_point tile, int32_t spacing)
{
    const fell_ottd_place town = {name, tile};
    g_array_append_val(map->towns, town);
    for (int32_t y = -SQUARE; y <= SQUARE; y++)
        for (int32_t x = -SQUARE; x <= SQUARE; x++)
            fell_ottd_tie_flat(map, (fell_point){tile.x + x, tile.y + y});

    const fell_rect taken = fell_rect_intersection(
        square_around(tile, spacing - 1), (fell_rect){0, 0, map->size.width, map->size.height});
    for (int32_t y = taken.y; y < fell_rect_bottom(taken); y++)
        for (int32_t x = taken.x; x < fell_rect_right(taken); x++)
            map->owners[fell_ottd_index(map, (fell_point){x, y})] = true;
}

static town_site site_near(const fell_ottd_map *map, fell_point wanted)
{
    town_site best = {wanted, NO_SITE};
    for (int32_t y = -MAX_DETOUR; y <= MAX_DETOUR; y++) {
        for (int32_t x = -MAX_DETOUR; x <= MAX_DETOUR; x++) {
            const fell_point tile = {wanted.x + x, wanted.y + y};
            const int32_t detour = 2 * (abs(x) + abs(y));
            const int32_t cost = detour < best.cost ? cost_of(map, tile) : NO_SITE;
            if (cost != NO_SITE && cost + detour < best.cost)
                best = (town_site){tile, cost + detour};
        }
    }
    return best;
}

/* A location that is a mere number, such as a side's start, gets a name from the game. */
static void site_named_towns(fell_ottd_map *map)
{
    const fell_export *export = map->export;
    const fell_affine to_map = fell_export_transform(export);
    const fell_affine to_file = fell_affine_inverse(&to_map);
    size_t count;
    size_t outside = 0;
    const char *first_outside = NULL;
    for (const fell_location *at = fell_view_locations(export->writing->view, &count); count > 0;
         count--, at++) {
        const fell_coordinates exact =
            fell_affine_apply(&to_file, at->cell.x + 0.5, at->cell.y + 0.5);
        const fell_ottd_place place = {at->name,
                                       {(int32_t)floor(exact.x), (int32_t)floor(exact.y)}};
        if (!fell_rect_has_point(export->cells, at->cell) ||
            !fell_ottd_is_inside(map, place.tile)) {
            first_outside = outside++ ? first_outside : at->name;
            continue;
        }

        const town_site site = site_near(map, place.tile);
        if (site.cost != NO_SITE && map->towns->len < MAX_TOWNS)
            found_town(map, at->name[strspn(at->name, G_CSET_DIGITS)] ? at->name : NULL, site.tile,
                       NAMED_SPACING);
        else if (map->signs->len < MAX_TOWNS)
            g_array_append_val(map->signs, place);
    }

    const char *file = fell_writing_name(export->writing);
    if (outside > 0)
        fell_heightmap_warn(export->ctx, file, FELL_HINT_NONE,
                            "cropping leaves out %zu of the places, such as '%s'", outside,
                            first_outside);
    if (map->signs->len > 0)
        fell_heightmap_warn(
            export->ctx, file, FELL_HINT_NONE,
            "%u of the places, such as '%s', get a sign, since there is no room for a town",
            map->signs->len, g_array_index(map->signs, fell_ottd_place, 0).name);
}

/* People settle on level lowland by the water. */
static town_site best_in(const fell_ottd_map *map, fell_point corner)
{
    town_site best = {corner, NO_SITE};
    for (fell_point tile = corner; tile.y < corner.y + DISTRICT; tile.y += 2) {
        for (tile.x = corner.x; tile.x < corner.x + DISTRICT; tile.x += 2) {
            const int32_t roughness = cost_of(map, tile);
            if (roughness == NO_SITE || 8 * roughness >= best.cost)
                continue;
            const bool has_water = levels_around(map, tile, 2 * ARM).lowest == 0 ||
                                   has_river(map, square_around(tile, 2 * ARM));
            const int32_t cost = 8 * roughness + 8 * !has_water +
                                 map->levels[fell_ottd_index(map, tile)] / 2 +
                                 (int32_t)(fell_ottd_hash(tile, 1) % 8);
            best = cost < best.cost ? (town_site){tile, cost} : best;
        }
    }
    return best;
}

static int cheapest_first(const void *a, const void *b)
{
    return ((const town_site *)a)->cost - ((const town_site *)b)->cost;
}

static void choose_towns(fell_ottd_map *map)
{
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(town_site));
    for (fell_point corner = {0, 0}; corner.y < map->size.height; corner.y += DISTRICT) {
        for (corner.x = 0; corner.x < map->size.width; corner.x += DISTRICT) {
            const town_site site = best_in(map, corner);
            if (site.cost != NO_SITE)
                g_array_append_val(sites, site);
        }
    }
    g_array_sort(sites, cheapest_first);

    size_t land = 0;
    for (size_t i = 0; i < map->count; i++)
        land += map->levels[i] > 0;
    for (guint i = 0; i < sites->len && map->towns->len < 2 + land / TILES_PER_TOWN; i++) {
        const fell_point tile = g_array_index(sites, town_site, i).tile;
        if (cost_of(map, tile) != NO_SITE)
            found_town(map, NULL, tile, CHOSEN_SPACING);
    }
}

fell_status fell_ottd_site_towns(fell_ottd_map *map, fell_error *err)
{
    site_named_towns(map);
    if (map->towns->len == 0)
        choose_towns(map);
    if (map->towns->len > 0)
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_INPUT,
                     "the map has no dry land for a town, without which OpenTTD does not play it");
}

static bool build(fell_ottd_map *map, fell_point tile, fell_ottd_tile what, guint town)
{
    const fell_extremes corners = fell_ottd_corners(map, tile);
    if (!fell_ottd_is_inside(map, tile) || corners.lowest == 0 ||
        corners.lowest != corners.highest ||
        map->tiles[fell_ottd_index(map, tile)] >= FELL_OTTD_RIVER)
        return false;

    map->tiles[fell_ottd_index(map, tile)] = (uint8_t)what;
    map->owners[fell_ottd_index(map, tile)] = (uint16_t)town;
    return true;
}

/* Each is a cross of roads, with houses along them. All squares come first, so that no town takes
 * another's. */
void fell_ottd_build_towns(fell_ottd_map *map)
{
    for (int32_t reach = SQUARE; reach <= ARM; reach += ARM - SQUARE) {
        for (guint town = 0; town < map->towns->len; town++) {
            const fell_point center = g_array_index(map->towns, fell_ottd_place, town).tile;
            build(map, center, FELL_OTTD_CROSSING, town);
            for (int side = 0; side < FELL_OTTD_SIDES; side++) {
                fell_point road = center;
                for (int32_t step = 1; step <= reach; step++) {
                    road = fell_ottd_beside(road, side);
                    if (!build(map, road, side % 2 ? FELL_OTTD_ROAD_DOWN : FELL_OTTD_ROAD_ACROSS,
                               town) &&
                        step > SQUARE)
                        break;
                    build(map, fell_ottd_beside(road, side ^ 1), FELL_OTTD_HOUSE, town);
                    build(map, fell_ottd_beside(road, side ^ 3), FELL_OTTD_HOUSE, town);
                }
            }
        }
    }
}
