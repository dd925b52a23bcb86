/* Trees, rocks, snow and desert: by the map's terrain, and where it has none by height and chance.
 */
#include "formats/openttd/scenario.h"

#define MIN_SNOW_SHARE 0.3 /* Of the land, in the arctic. */
#define DESERT_SHARE 0.55  /* The lowest of the land, in the tropics. */

enum {
    OASIS = 4, /* Tiles around water that are no desert. */
    MIN_SNOW_LINE = 2,
    MAX_SNOW_LINE = 253,
};

/* The themes that count, as bits. */
static const char *const themes[] = {"forest", "mountain", "hills", "swamp", "sand", "frozen"};

enum {
    FOREST = 1,
    MOUNTAIN = 2,
    HILLS = 4,
    SWAMP = 8,
    SAND = 16,
    FROZEN = 32,
};

static unsigned themes_of(const fell_terrain *terrain)
{
    g_auto(GStrv) list = g_strsplit_set(terrain ? terrain->themes : "", ", ", -1);
    unsigned bits = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(themes); i++)
        bits |= (unsigned)g_strv_contains((const char *const *)list, themes[i]) << i;
    return bits;
}

/* For each entry of the palette, its themes. `all` gets those of any. */
static uint16_t *theme_table(const fell_export *export, unsigned *all)
{
    const fell_view *view = export->writing->view;
    uint16_t *table = g_new0(uint16_t, UINT16_MAX + 1);
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        const fell_terrain_facts facts =
            fell_terrain_set_describe(export->writing->options->picture.terrain, &entry);
        *all |= table[i] = (uint16_t)(themes_of(facts.base) | themes_of(facts.overlay));
    }
    return table;
}

/* Value noise from 0 to 1, whose patches are about `side` tiles wide. */
static double noise_at(fell_point tile, int32_t side, uint32_t salt)
{
    const double across = (double)(tile.x % side) / side;
    const double down = (double)(tile.y % side) / side;
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const fell_point node = {tile.x / side + corner % 2, tile.y / side + corner / 2};
        sum += (corner % 2 ? across : 1 - across) * (corner / 2 ? down : 1 - down) *
               fell_ottd_hash(node, salt);
    }
    return sum / UINT32_MAX;
}

static double patchiness(fell_point tile, uint32_t salt)
{
    return 0.5 * noise_at(tile, 41, salt) + 0.3 * noise_at(tile, 13, salt + 1) +
           0.2 * noise_at(tile, 5, salt + 2);
}

/* `altitude` is the share of the land that lies lower. */
static unsigned invent_themes(fell_point tile, double altitude)
{
    const double chance = patchiness(tile, 2);
    if (altitude > 0.9 + (chance - 0.5) / 5)
        return MOUNTAIN;
    if (chance > 0.6 - altitude / 8)
        return FOREST;
    return chance < 0.35 && altitude > 0.4 ? HILLS : 0;
}

static fell_ottd_tile tile_for(unsigned bits, fell_point tile)
{
    const uint32_t percent = fell_ottd_hash(tile, 8) % 100;
    if (bits & FOREST)
        return percent < 85 ? FELL_OTTD_FOREST : FELL_OTTD_GROVE;
    if (bits & MOUNTAIN)
        return noise_at(tile, 4, 9) > 0.55 ? FELL_OTTD_ROCKS : FELL_OTTD_ROUGH;
    if (bits & (HILLS | SWAMP) && percent >= 60)
        return percent < 90 ? FELL_OTTD_ROUGH : FELL_OTTD_GROVE;
    return percent < 2 ? FELL_OTTD_GROVE : FELL_OTTD_GRASS;
}

/* For each level, the share of the land that lies lower, with half of that at the level itself. */
static void measure_altitudes(const fell_ottd_map *map, double altitudes[UINT8_MAX + 1])
{
    size_t counts[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < map->count; i++)
        counts[map->levels[i]]++;

    size_t lower = 0;
    altitudes[0] = 0;
    for (size_t level = 1; level <= UINT8_MAX; lower += counts[level++])
        altitudes[level] =
            ((double)lower + (double)counts[level] / 2) / (double)(map->count - counts[0]);
}

static void choose_snow_line(fell_ottd_map *map, const uint16_t *bits, const double *altitudes)
{
    size_t land = 0;
    size_t frozen = 0;
    for (size_t i = 0; i < map->count; i++) {
        land += map->levels[i] > 0;
        frozen += map->levels[i] > 0 && bits[i] & FROZEN;
    }

    const double share = MAX((double)frozen / (double)MAX(land, 1), MIN_SNOW_SHARE);
    map->snow_line = MIN_SNOW_LINE;
    while (map->snow_line < MAX_SNOW_LINE && altitudes[map->snow_line] < 1 - share)
        map->snow_line++;
}

/* Leaves in the zones how far each tile is from water. */
static void measure_dryness(fell_ottd_map *map)
{
    for (size_t i = 0; i < map->count; i++)
        map->zones[i] = map->levels[i] == 0 || map->tiles[i] == FELL_OTTD_RIVER ? 0 : UINT8_MAX;
    fell_levels_relax(map->zones, map->size);
}

static fell_ottd_zone zone_for(unsigned bits, fell_point tile, double altitude, int dryness,
                               bool is_invented)
{
    const double chance = patchiness(tile, 5) - 0.5;
    const bool is_arid = altitude + chance < DESERT_SHARE && dryness > OASIS * (1 + 3 * chance);
    if (dryness > 0 && (bits & SAND || (is_arid && (is_invented || !(bits & (FOREST | SWAMP))))))
        return FELL_OTTD_DESERT;
    return bits & FOREST ? FELL_OTTD_RAINFOREST : FELL_OTTD_GRASSLAND;
}

fell_status fell_ottd_cover(fell_ottd_map *map, fell_error *err)
{
    fell_export *export = map->export;
    unsigned all = 0;
    g_autofree uint16_t *table = theme_table(export, &all);
    const fell_surface terrain = fell_surface_mapped(
        fell_export_framed(export, fell_export_part(export, FELL_PLANE_TERRAIN)), table);
    g_autofree uint16_t *bits = NULL;
    FELL_TRY(fell_surface_gather(export->ctx, &terrain, &bits, err));

    double altitudes[UINT8_MAX + 1];
    measure_altitudes(map, altitudes);
    choose_snow_line(map, bits, altitudes);
    const bool is_tropic = export->options->climate == FELL_CLIMATE_TROPIC;
    if (is_tropic)
        measure_dryness(map);

    for (fell_point tile = {0, 0}; tile.y < map->size.height; tile.y++) {
        for (tile.x = 0; tile.x < map->size.width; tile.x++) {
            const size_t at = fell_ottd_index(map, tile);
            const double altitude = altitudes[map->levels[at]];
            if (map->levels[at] == 0)
                continue;

            const unsigned own = all ? bits[at] : invent_themes(tile, altitude);
            if (is_tropic)
                map->zones[at] = (uint8_t)zone_for(own, tile, altitude, map->zones[at], !all);
            if (map->tiles[at] == FELL_OTTD_GRASS)
                map->tiles[at] =
                    (uint8_t)tile_for(map->zones[at] == FELL_OTTD_DESERT ? 0 : own, tile);
        }
    }
    return FELL_OK;
}
