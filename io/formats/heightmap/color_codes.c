#include "formats/heightmap/color_codes.h"

#include <math.h>

/* The reds from the deepest trench to the highest peak. */
enum {
    MAX_TERRAIN_RGB_RED = 2,
    MIN_TERRARIUM_RED = 85,
    MAX_TERRARIUM_RED = 162,
    MIN_WRAP = 32, /* Steep land hides much of the 256 by which green wraps. */
};

const char *fell_encoding_title(fell_units encoding)
{
    return encoding == FELL_UNITS_TERRARIUM ? "Terrarium" : "Terrain-RGB";
}

double fell_color_elevation(fell_units encoding, const uint8_t rgb[3])
{
    const int32_t number = rgb[0] << 16 | rgb[1] << 8 | rgb[2];
    if (number == 0)
        return NAN;
    return encoding == FELL_UNITS_TERRARIUM ? number / 256.0 - 32768 : (number - 100000) / 10.0;
}

void fell_color_survey_add(fell_color_survey *survey, const uint8_t *row, size_t width,
                           size_t channels, bool has_alpha)
{
    const uint8_t *last = NULL;
    for (const uint8_t *at = row; at < row + width * channels; at += channels) {
        if (!(at[0] | at[1] | at[2]) || (has_alpha && !at[channels - 1]))
            continue;
        survey->pixels++;
        survey->grays += at[0] == at[1] && at[1] == at[2];
        survey->terrain_rgb += at[0] <= MAX_TERRAIN_RGB_RED;
        survey->terrarium += at[0] >= MIN_TERRARIUM_RED && at[0] <= MAX_TERRARIUM_RED;
        survey->reds += at[0];
        if (last && at[0] != last[0]) {
            survey->red_changes++;
            survey->carries += (at[0] > last[0] ? last[1] - at[1] : at[1] - last[1]) > MIN_WRAP;
        }
        last = at;
    }
}

fell_units fell_color_survey_encoding(const fell_color_survey *survey)
{
    /* Red changes as green wraps. Where it never does, the land is a plateau or low. */
    if (5 * survey->carries < 3 * survey->red_changes || 2 * survey->grays >= survey->pixels)
        return FELL_UNITS_OF_FILE;
    if (survey->terrain_rgb == survey->pixels)
        return survey->reds > 0 ? FELL_UNITS_TERRAIN_RGB : FELL_UNITS_OF_FILE;
    return survey->terrarium == survey->pixels ? FELL_UNITS_TERRARIUM : FELL_UNITS_OF_FILE;
}
