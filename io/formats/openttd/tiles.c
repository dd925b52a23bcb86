#include "formats/openttd/tiles.h"

enum {
    TYPE_GROUND = 0x00,
    TYPE_ROAD = 0x20,
    TYPE_HOUSE = 0x30,
    TYPE_TREES = 0x40,
    TYPE_WATER = 0x60,
    TYPE_VOID = 0x70,

    OWNER_TOWN = 0x0F,
    OWNER_NOBODY = 0x10,
    OWNER_SEA = 0x11,
    OWNER_RIVER = 0x51,
    OWNER_TREES = 0x70,

    GROUND_DESERT = 5, /* After grass, rough land and rocks, which have the numbers of our tiles. */
    FLOOR_SNOW_OR_DESERT = 2,
    UNDER_SNOW = 0x10,
    FULL_DENSITY = 3,
    GROWN = 3,
    COAST = 1,
    CACTUS = 27,

    ROAD_ALONG_X = 10,
    ROAD_ALONG_Y = 5,
    NO_TRAM_OWNER = 0xF0,
    NO_TRAM = 0x0FC0,
    HOUSE_COMPLETE = 0x80,
};

typedef struct species_range {
    uint8_t first, count;
} species_range;

static fell_climate climate_of(const fell_ottd_map *map)
{
    return map->export->options->climate;
}

/* The game aborts when it draws a coast that is flat or a saddle. */
static bool is_coast(const fell_ottd_map *map, fell_point tile)
{
    const uint8_t *north = map->levels + fell_ottd_index(map, tile);
    const uint8_t *south = north + map->size.width;
    return fell_ottd_corners(map, tile).lowest == 0 &&
           !(north[0] == south[1] && north[1] == south[0]);
}

/* The density of the snow, or -1 without any. */
static int snow_at(const fell_ottd_map *map, fell_point tile)
{
    const int depth = fell_ottd_corners(map, tile).lowest - map->snow_line + 1;
    return climate_of(map) == FELL_CLIMATE_ARCTIC ? CLAMP(depth, -1, FULL_DENSITY) : -1;
}

static int desert_density(const fell_ottd_map *map, fell_point tile)
{
    for (int side = 0; side < FELL_OTTD_SIDES; side++) {
        const fell_point other = fell_ottd_beside(tile, side);
        if (fell_ottd_is_inside(map, other) &&
            map->zones[fell_ottd_index(map, other)] != FELL_OTTD_DESERT)
            return 1;
    }
    return FULL_DENSITY;
}

/* Kinds of trees grow in stands. */
static uint8_t species_at(const fell_ottd_map *map, fell_point tile, fell_ottd_zone zone)
{
    static const species_range by_climate[] = {[FELL_CLIMATE_TEMPERATE] = {0, 12},
                                               [FELL_CLIMATE_ARCTIC] = {12, 8},
                                               [FELL_CLIMATE_TROPIC] = {28, 4},
                                               [FELL_CLIMATE_TOYLAND] = {32, 9}};
    static const species_range by_zone[] = {
        [FELL_OTTD_DESERT] = {CACTUS, 1}, [FELL_OTTD_RAINFOREST] = {20, 7}};
    const species_range kinds = zone ? by_zone[zone] : by_climate[climate_of(map)];
    assert(kinds.count > 0);
    const uint32_t stand = fell_ottd_hash((fell_point){tile.x / 8, tile.y / 8}, 10);
    return (uint8_t)(kinds.first +
                     (stand % kinds.count + fell_ottd_hash(tile, 11) % 3) % kinds.count);
}

static fell_ottd_bytes encode_nature(const fell_ottd_map *map, fell_point tile, fell_ottd_tile kind,
                                     fell_ottd_zone zone)
{
    const int snow = snow_at(map, tile);
    int density = snow >= 0 ? snow : FULL_DENSITY;
    if (zone == FELL_OTTD_DESERT)
        density = desert_density(map, tile);

    if (kind < FELL_OTTD_GROVE) {
        const int ground = zone == FELL_OTTD_DESERT ? GROUND_DESERT : (int)kind;
        return (fell_ottd_bytes){.type = TYPE_GROUND,
                                 .owner = OWNER_NOBODY,
                                 .m3 = snow >= 0 ? UNDER_SNOW : 0,
                                 .m5 = (uint8_t)(ground << 2 | density)};
    }

    const int floor = snow >= 0 || zone == FELL_OTTD_DESERT ? FLOOR_SNOW_OR_DESERT : 0;
    const uint32_t more_trees = (kind == FELL_OTTD_FOREST ? 1U : 0) + fell_ottd_hash(tile, 12) % 2;
    return (fell_ottd_bytes){.type = TYPE_TREES,
                             .owner = OWNER_TREES,
                             .m2 = (uint16_t)(floor << 6 | density << 4),
                             .m3 = species_at(map, tile, zone),
                             .m5 = (uint8_t)(more_trees << 6 | GROWN)};
}

static fell_ottd_bytes encode_town(const fell_ottd_map *map, fell_point tile, fell_ottd_tile kind)
{
    static const uint8_t houses[][3] = {[FELL_CLIMATE_TEMPERATE] = {6, 26, 27},
                                        [FELL_CLIMATE_ARCTIC] = {44, 46, 44},
                                        [FELL_CLIMATE_TROPIC] = {78, 79, 82},
                                        [FELL_CLIMATE_TOYLAND] = {92, 94, 98}};
    const uint16_t town = map->owners[fell_ottd_index(map, tile)];
    if (kind == FELL_OTTD_HOUSE) {
        /* Each arctic house is followed by the same in snow. */
        const int house =
            houses[climate_of(map)][fell_ottd_hash(tile, 13) % 3] + (snow_at(map, tile) > 1);
        return (fell_ottd_bytes){
            .type = TYPE_HOUSE, .m2 = town, .m3 = HOUSE_COMPLETE, .m4 = (uint8_t)house};
    }

    const int pieces = (kind != FELL_OTTD_ROAD_DOWN ? ROAD_ALONG_X : 0) |
                       (kind != FELL_OTTD_ROAD_ACROSS ? ROAD_ALONG_Y : 0);
    return (fell_ottd_bytes){.type = TYPE_ROAD,
                             .owner = OWNER_TOWN,
                             .m2 = town,
                             .m3 = NO_TRAM_OWNER,
                             .m5 = (uint8_t)pieces,
                             .m8 = NO_TRAM};
}

fell_ottd_bytes fell_ottd_encode(const fell_ottd_map *map, fell_point tile)
{
    if (!fell_ottd_is_inside(map, tile))
        return (fell_ottd_bytes){.type = TYPE_VOID};

    const fell_ottd_tile kind = map->tiles[fell_ottd_index(map, tile)];
    const fell_ottd_zone zone = map->zones[fell_ottd_index(map, tile)];
    fell_ottd_bytes bytes;
    if (fell_ottd_corners(map, tile).highest == 0)
        bytes = (fell_ottd_bytes){.type = TYPE_WATER, .owner = OWNER_SEA};
    else if (kind == FELL_OTTD_RIVER)
        bytes = (fell_ottd_bytes){
            .type = TYPE_WATER, .owner = OWNER_RIVER, .m4 = (uint8_t)fell_ottd_hash(tile, 14)};
    else if (is_coast(map, tile))
        bytes = (fell_ottd_bytes){.type = TYPE_WATER, .owner = OWNER_SEA, .m5 = COAST};
    else
        bytes = kind > FELL_OTTD_RIVER ? encode_town(map, tile, kind)
                                       : encode_nature(map, tile, kind, zone);

    bytes.type |= (uint8_t)zone;
    return bytes;
}
