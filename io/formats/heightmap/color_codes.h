/* Web maps pack elevations into the colors of a picture, as Terrain-RGB or Terrarium. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_COLOR_CODES_H
#define FELL_IO_FORMATS_HEIGHTMAP_COLOR_CODES_H

#include <fellmap/heightmap.h>

const char *fell_encoding_title(fell_units encoding);
/* In meters, or NaN for black, which is no data. */
double fell_color_elevation(fell_units encoding, const uint8_t rgb[3]);

/* Tells such a picture from any other. It starts as all zeros. */
typedef struct fell_color_survey {
    uint64_t pixels, grays;
    uint64_t terrain_rgb, terrarium; /* Pixels with a red that each has for land and sea. */
    uint64_t reds;                   /* Their sum. A picture without any red is just that. */
    uint64_t red_changes, carries;   /* From a pixel to the next, and those where green wraps. */
} fell_color_survey;

void fell_color_survey_add(fell_color_survey *survey, const uint8_t *row, size_t width,
                           size_t channels, bool has_alpha);
/* FELL_UNITS_OF_FILE if it is neither. */
fell_units fell_color_survey_encoding(const fell_color_survey *survey);

#endif
