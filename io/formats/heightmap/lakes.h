/* The lakes of elevation data, which shows each as a level surface. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_LAKES_H
#define FELL_IO_FORMATS_HEIGHTMAP_LAKES_H

#include "formats/heightmap/gauge.h"

/* All zeros is none. It must not move. */
typedef struct fell_lakes {
    GArray *runs;
    guint *row_starts;  /* For each row and one more, its first run. */
    uint16_t tolerance; /* How far above its level a lake's samples may lie. */
    fell_surface regions, heights;
    const fell_surface
        *levels; /* The level of the lake at each sample, or 0. NULL without lakes. */
    fell_surface storage;
} fell_lakes;

/* Takes the level areas that are wide enough and lie in a hollow. A sample has `area` square
 * meters. */
fell_status fell_lakes_find(const fell_context *ctx, const fell_surface *heights, fell_gauge gauge,
                            double area, bool is_on_earth, fell_lakes *lakes, fell_error *err);
/* Takes each area of the mask, at its lowest height. */
fell_status fell_lakes_from_mask(const fell_context *ctx, const fell_surface *heights,
                                 fell_gauge gauge, const fell_surface *mask, fell_lakes *lakes,
                                 fell_error *err);
void fell_lakes_release(fell_lakes *lakes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_lakes, fell_lakes_release)

#endif
