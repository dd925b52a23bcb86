/* What the grays of an image mean. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_GRAYS_H
#define FELL_IO_FORMATS_HEIGHTMAP_GRAYS_H

#include <fellmap/heightmap.h>

#define FELL_STEPS_PER_METER 10.0
#define FELL_SEA_METERS (FELL_SEA_LEVEL / FELL_STEPS_PER_METER)
#define FELL_FOOT 0.3048

typedef struct fell_grays {
    fell_height_range range;
    bool has_sea; /* Black is the sea, and the range starts at the next gray. */
} fell_grays;

static inline bool fell_range_is_set(fell_height_range range)
{
    return range.low != range.high;
}

static inline uint32_t fell_gray_of_color(uint32_t red, uint32_t green, uint32_t blue)
{
    return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

/* In steps, and not rounded. */
double fell_gray_height(const fell_grays *grays, double gray, double white);
/* The nearest gray to a height in steps that is on the same side of sea level. */
uint16_t fell_gray_of(const fell_grays *grays, double height, uint16_t white);

/* The comment that lets an image be read back. Free it with g_free. */
char *fell_grays_note(const fell_grays *grays);
/* Leaves `grays` alone if the text is no such note. */
void fell_grays_parse(const char *text, fell_grays *grays);

#endif
