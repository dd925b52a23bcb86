#include "render/symbols.h"

#include <string.h>

enum {
    SAMPLES = 4
};

/* A polygon in hundredths of a cell, up to the first 0; or else a ring between two radii. */
static const struct {
    uint32_t color;
    uint8_t corners[36];
    int32_t inner, outer;
} shapes[FELL_SYMBOL_COUNT] = {
    [FELL_SYMBOL_HILLS] = {0x48301800, .corners = {16, 66, 26, 48, 36, 41, 46, 46, 52, 53, 59, 48,
                                                   67, 47, 76, 54, 84, 66}},
    [FELL_SYMBOL_MOUNTAIN] = {0x70201810, .corners = {16, 76, 44, 20, 58, 47, 65, 38, 84, 76}},
    [FELL_SYMBOL_PEAK] = {0xC0FFFFFF, .corners = {34, 40, 44, 20, 54, 40, 48, 36, 44, 43, 40, 36}},
    [FELL_SYMBOL_TREES] = {0xC0123A1C,
                           .corners = {20, 70, 39, 20, 52, 54, 63, 30, 81, 72, 65, 72, 65,
                                       80, 60, 80, 60, 72, 42, 70, 42, 79, 36, 79, 36, 70}},
    [FELL_SYMBOL_MUSHROOM] = {0xB0E8D0E8, .corners = {26, 52, 32, 36, 50, 28, 68, 36, 74, 52, 55,
                                                      52, 56, 74, 44, 74, 45, 52}},
    [FELL_SYMBOL_BRIDGE_NORTH] = {0xFF9A6A38, .corners = {39, 1, 61, 1, 61, 99, 39, 99}},
    [FELL_SYMBOL_BRIDGE_NORTHEAST] = {0xFF9A6A38, .corners = {8, 65, 82, 15, 92, 35, 18, 85}},
    [FELL_SYMBOL_BRIDGE_NORTHWEST] = {0xFF9A6A38, .corners = {18, 15, 92, 65, 82, 85, 8, 35}},
    [FELL_SYMBOL_BARRIER] = {0x90501010,
                             .corners = {30, 37, 37, 30, 50, 43, 63, 30, 70, 37, 57, 50,
                                         70, 63, 63, 70, 50, 57, 37, 70, 30, 63, 43, 50}},
    [FELL_SYMBOL_WALL] = {0x70282420, .corners = {25, 66, 25, 38, 35, 38, 35, 48, 45, 48, 45, 38,
                                                  55, 38, 55, 48, 65, 48, 65, 38, 75, 38, 75, 66}},
    [FELL_SYMBOL_TOWER] = {0xD0302C30, .corners = {33, 82, 33, 44, 27, 38, 27, 18, 37, 18, 37,
                                                   28, 45, 28, 45, 18, 55, 18, 55, 28, 63, 28,
                                                   63, 18, 73, 18, 73, 38, 67, 44, 67, 82}},
    [FELL_SYMBOL_HOUSE_SHADOW] = {0xD0201410, .corners = {27, 79, 27, 53, 14, 53, 50, 15, 86, 53,
                                                          73, 53, 73, 79}},
    [FELL_SYMBOL_HOUSE] = {0xFFFFF4DC, .corners = {31, 75, 31, 49, 69, 49, 69, 75, 56, 75, 56, 60,
                                                   44, 60, 44, 75}},
    [FELL_SYMBOL_ROOF] = {0xFFD84A30, .corners = {23, 49, 50, 21, 77, 49}},
    [FELL_SYMBOL_DISC_RIM] = {.outer = 40},
    [FELL_SYMBOL_DISC] = {.outer = 33},
    [FELL_SYMBOL_RING] = {.inner = 36, .outer = 45},
};

uint32_t fell_symbol_color(fell_symbol symbol)
{
    return shapes[symbol].color;
}

static bool covers(fell_symbol symbol, double x, double y)
{
    const uint8_t *corners = shapes[symbol].corners;
    size_t count = 0;
    while (corners[count])
        count += 2;

    const double squared = (x - 50) * (x - 50) + (y - 50) * (y - 50);
    bool inside = squared >= shapes[symbol].inner * shapes[symbol].inner &&
                  squared < shapes[symbol].outer * shapes[symbol].outer;
    for (size_t i = 0; i < count; i += 2) {
        const uint8_t *a = corners + i;
        const uint8_t *b = corners + (i + 2) % count;
        if ((a[1] < y) != (b[1] < y))
            inside ^= x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]);
    }
    return inside;
}

void fell_symbol_draw(fell_symbol symbol, uint8_t *coverage, int32_t side)
{
    const double step = 100.0 / (side * SAMPLES);
    for (int32_t y = 0; y < side; y++) {
        for (int32_t x = 0; x < side; x++) {
            int hits = 0;
            for (int down = 0; down < SAMPLES; down++)
                for (int across = 0; across < SAMPLES; across++)
                    hits += covers(symbol, (x * SAMPLES + across + 0.5) * step,
                                   (y * SAMPLES + down + 0.5) * step);
            *coverage++ = (uint8_t)(hits * 255 / (SAMPLES * SAMPLES));
        }
    }
}

uint32_t fell_symbols_of(const fell_terrain_set *set, const fell_palette_entry *entry)
{
    const fell_terrain_facts facts = fell_terrain_set_describe(set, entry);
    if (!facts.known)
        return 0;
    if (facts.traits & FELL_TRAIT_VILLAGE)
        return 1U << FELL_SYMBOL_HOUSE_SHADOW | 1U << FELL_SYMBOL_HOUSE | 1U << FELL_SYMBOL_ROOF;
    if (facts.traits & (FELL_TRAIT_KEEP | FELL_TRAIT_CASTLE))
        return 1U << (facts.traits & FELL_TRAIT_KEEP ? FELL_SYMBOL_TOWER : FELL_SYMBOL_WALL);

    const bool blocked = fell_terrain_set_counts_as(set, entry, "impassable");
    if (facts.overlay && (blocked || strstr(facts.overlay->themes, "obstacle")) &&
        !strchr(entry->overlay, '_'))
        return strpbrk(entry->overlay, "|/\\") && !blocked ? 0 : 1U << FELL_SYMBOL_BARRIER;

    const char *direction = strpbrk(entry->overlay, "|/\\");
    if (direction)
        return 1U << (*direction == '|'   ? FELL_SYMBOL_BRIDGE_NORTH
                      : *direction == '/' ? FELL_SYMBOL_BRIDGE_NORTHEAST
                                          : FELL_SYMBOL_BRIDGE_NORTHWEST);

    static const struct {
        const char *key;
        fell_symbol symbol;
    } looks[] = {{"hills", FELL_SYMBOL_HILLS},
                 {"mountains", FELL_SYMBOL_MOUNTAIN},
                 {"forest", FELL_SYMBOL_TREES},
                 {"fungus", FELL_SYMBOL_MUSHROOM}};
    uint32_t symbols = 0;
    for (size_t i = 0; i < sizeof looks / sizeof *looks; i++)
        symbols |= (uint32_t)fell_terrain_set_counts_as(set, entry, looks[i].key)
                   << looks[i].symbol;
    return symbols | (uint32_t)(blocked && symbols >> FELL_SYMBOL_MOUNTAIN & 1) << FELL_SYMBOL_PEAK;
}
