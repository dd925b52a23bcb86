/* Which art each sheet has, and where its icons lie. TerrDB.ini states the same layouts. */
#include "sheets.h"

#include "art.h"

#include <string.h>

enum {
    BLOB_COLUMNS = 12,
    PLAIN_BLOB = 4 * BLOB_COLUMNS,
    VARIED_BLOB = 6 * BLOB_COLUMNS,
};

/* The first four rows are the layout blob-12x4, with a fill in its spare place. The last two add
 * variants of what comes in long runs: edges, outer corners, channels and the fill. */
/* clang-format off */
static const uint8_t blob_masks[VARIED_BLOB] = {
     16,  20,  84,  80, 213,  92, 116,  87,  28, 125, 124, 112,
     17,  21,  85,  81,  29, 127, 253, 113,  31, 119, 255, 245,
      1,   5,  69,  65,  23, 223, 247, 209,  95, 255, 221, 241,
      0,   4,  68,  64, 117,  71, 197,  93,   7, 199, 215, 193,
    124, 124, 241, 241, 199, 199,  31,  31,  28, 112, 193,   7,
     17,  17,  68,  68, 255, 255, 255, 255, 255, 255, 255, 255,
};
/* clang-format on */

typedef struct sheet_art {
    shader *ground;
    decorator *decorate;
    int strip; /* The icons of a strip that has no masks. */
    int blob;  /* The icons of a blob. With neither, it is a strip with two for each mask. */
} sheet_art;

typedef struct terrain_art {
    const char *name;
    sheet_art square, hex;
} terrain_art;

static const terrain_art terrains[] = {
    {"edge", {edge, .strip = 30}, {edge, .strip = 2}},
    {"unexplored", {unexplored, .strip = 2}, {unexplored, .strip = 2}},
    {"grass", {meadow, flowers, .strip = 16}, {.ground = grass}},
    {"water", {deep_layer, .blob = VARIED_BLOB}, {.ground = deep_water}},
    {"shallow", {shallow_layer, .blob = VARIED_BLOB}, {.ground = shallow_water}},
    {"river", {fresh_layer, .blob = VARIED_BLOB}, {.ground = river}},
    {"lake", {fresh_layer, .blob = VARIED_BLOB}, {.ground = lake}},
    {"canal", {canal_layer, .blob = PLAIN_BLOB}, {.ground = canal}},
    {"beach", {beach_layer, .blob = VARIED_BLOB}, {.ground = beach}},
    {"snow", {snow_layer, .blob = VARIED_BLOB}, {.ground = snow}},
    {"road", {.ground = paving}, {.ground = road}},
    {"track", {.ground = trail}, {.ground = track}},
    {"bridge", {.ground = bridge_layer}, {.ground = bridge}},
    {"bedrock", {bedrock_layer, .blob = VARIED_BLOB}, {.ground = bedrock}},
    {"cave", {cave_layer, .blob = VARIED_BLOB}, {.ground = cave}},
    {"dirt", {dirt_layer, .blob = VARIED_BLOB}, {.ground = dirt}},
    {"steppe", {steppe_layer, .blob = VARIED_BLOB}, {.ground = steppe}},
    {"tundra", {tundra_layer, .blob = VARIED_BLOB}, {.ground = tundra}},
    {"lava", {lava_layer, .blob = VARIED_BLOB}, {.ground = lava}},
    {"road-overlay", {.ground = paving}, {.ground = paving}},
    {"track-overlay", {.ground = trail}, {.ground = trail}},
    {"bridge-overlay", {.ground = deck}, {.ground = deck}},
    {"forest", {forest_layer, forest, .blob = VARIED_BLOB}, {forest_floor, .decorate = forest}},
    {"hills", {NULL, hills, .blob = VARIED_BLOB}, {upland, .decorate = hills}},
    {"mountains", {scree_layer, mountains, .blob = VARIED_BLOB}, {scree, .decorate = mountains}},
    {"peaks", {firn_layer, peaks, .blob = VARIED_BLOB}, {snow, .decorate = peaks}},
    {"swamp", {swamp_layer, reeds, .blob = VARIED_BLOB}, {swamp, .decorate = reeds}},
    {"desert", {desert_layer, cacti, .blob = VARIED_BLOB}, {desert, .decorate = cacti}},
    {"village", {trail, .decorate = houses}, {track, .decorate = houses}},
    {"castle", {castle, towers, .blob = PLAIN_BLOB}, {castle, .decorate = towers}},
    {"keep", {castle, keep, .blob = PLAIN_BLOB}, {castle, .decorate = keep}},
    {"farmland", {field, .strip = 6}, {farmland, .strip = 6}},
    {"trees-overlay", {NULL, trees, .strip = 4}, {NULL, trees, .strip = 4}},
    {"village-overlay", {NULL, houses, .strip = 4}, {NULL, houses, .strip = 4}},
};

const char *sheet_name(int index)
{
    return index < COUNT(terrains) ? terrains[index].name : NULL;
}

static int count_icons(const sheet_art *art, bool hex)
{
    if (art->blob || art->strip)
        return art->blob + art->strip;
    return hex ? 128 : 32;
}

static tile blank_icon(const sheet_art *art, bool hex, int icon)
{
    tile t = {.hex = hex, .icon = icon, .sides = art->blob ? 0 : (unsigned)icon / 2};
    for (int side = 0; art->blob && side < 4; side++) {
        t.sides |= (blob_masks[icon] >> 2 * side & 1U) << side;
        t.corners |= (blob_masks[icon] >> (2 * side + 1) & 1U) << side;
    }
    return t;
}

static void draw_icon(const sheet_art *art, tile *t)
{
    for (int y = 0; art->ground && y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            t->pixels[y][x] = covers(t, x, y) ? art->ground(t, x, y) : 0;
    if (art->decorate)
        art->decorate(t);
}

void sheet_draw(int index, bool hex, sheet_image *image)
{
    const sheet_art *art = hex ? &terrains[index].hex : &terrains[index].square;
    const int count = count_icons(art, hex);
    const int columns = art->blob ? BLOB_COLUMNS : count;
    image->width = columns * SIDE;
    image->height = count / columns * SIDE;

    for (int icon = 0; icon < count; icon++) {
        tile t = blank_icon(art, hex, icon);
        draw_icon(art, &t);

        color *corner = &image->pixels[(icon / columns * image->width + icon % columns) * SIDE];
        for (int y = 0; y < SIDE; y++)
            memcpy(&corner[y * image->width], t.pixels[y], sizeof t.pixels[y]);
    }
}
