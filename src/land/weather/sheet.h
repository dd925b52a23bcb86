/* Heights at one level of detail, as fractions of steps. */
#ifndef FELL_LAND_WEATHER_SHEET_H
#define FELL_LAND_WEATHER_SHEET_H

#include "base/floats.h"
#include "land/envelope.h"

/* Rows without gaps. `area` counts the level's nodes. */
typedef struct fell_sheet {
    fell_rect area;
    float *values;
} fell_sheet;

static inline float fell_blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* What a sheet must cover for one of twice the detail to cover `area`. */
fell_rect fell_sheet_source(fell_rect area);
/* What that one then covers. */
fell_rect fell_sheet_doubled(fell_rect source);
/*
 * Doubles the detail without making pits or dams. `ground` has the heights before any carving, for
 * fell_sheet_doubled(coarse.area) and one more row and column. Some of their bumps are kept.
 */
void fell_sheet_refine(fell_sheet coarse, const uint16_t *ground, float *fine);

/* Gives `sheet` what `tile` has of it. Past the edge of `bounds`, that edge repeats. */
void fell_sheet_copy(fell_sheet tile, fell_rect bounds, fell_sheet sheet);
/* `area` is inside the sheet. */
void fell_sheet_crop(fell_sheet *sheet, fell_rect area);

#endif
