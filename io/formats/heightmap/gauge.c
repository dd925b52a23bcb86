#include "formats/heightmap/gauge.h"

#include <fellmap/internal/water.h>

#include <math.h>

fell_gauge fell_gauge_holding(double lowest, double highest)
{
    /* Two values are spare, for rounding and for the sea that lies just below its level. */
    const double depth = MAX(-lowest, 0);
    const double step = MAX(ceil(10 * (depth + MAX(highest, 0)) / (UINT16_MAX - 3)) / 10, 1);
    const double room = floor(UINT16_MAX - MAX(highest, 0) / step);
    return (fell_gauge){(uint16_t)MAX(ceil(depth / step) + 1, MIN(room, FELL_SEA_LEVEL)), step};
}

fell_height_range fell_gauge_range(fell_gauge gauge)
{
    const double low = FELL_SEA_LEVEL - gauge.sea * gauge.step;
    return (fell_height_range){low / FELL_STEPS_PER_METER,
                               (low + UINT16_MAX * gauge.step) / FELL_STEPS_PER_METER};
}

uint16_t *fell_gauge_table(fell_gauge gauge, double z_scale)
{
    uint16_t *table = g_new(uint16_t, UINT16_MAX + 1);
    for (int32_t value = 0; value <= UINT16_MAX; value++) {
        const double above = round((value - gauge.sea) * gauge.step * z_scale);
        const double height =
            FELL_SEA_LEVEL + (value < gauge.sea ? MIN(above, -1) : MAX(above, value > gauge.sea));
        table[value] = (uint16_t)CLAMP(height, 0, UINT16_MAX);
    }
    table[gauge.sea - 1] = FELL_SHALLOWS;
    return table;
}
