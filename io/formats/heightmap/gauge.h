/* What the 16-bit values of a surface mean, and the scaling of heights. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_GAUGE_H
#define FELL_IO_FORMATS_HEIGHTMAP_GAUGE_H

#include "formats/heightmap/grays.h"
#include "formats/heightmap/surface.h"

/* A world's heights reach from 32 m below the sea to 6,521.5 m above it. Data that goes farther has
 * another gauge until it is scaled, or all the way to another heightmap. */
typedef struct fell_gauge {
    uint16_t sea; /* The value of sea level. It is above 0. */
    double step;  /* The steps of 0.1 m from one value to the next. */
} fell_gauge;

#define FELL_WORLD_GAUGE ((fell_gauge){FELL_SEA_LEVEL, 1})

static inline bool fell_gauge_is_worlds(fell_gauge gauge)
{
    return gauge.sea == FELL_SEA_LEVEL && gauge.step == 1;
}

/* The nearest to a world's that holds these steps from sea level. */
fell_gauge fell_gauge_holding(double lowest, double highest);
fell_height_range fell_gauge_range(fell_gauge gauge);
/* For each value, the world's height that is `z_scale` times as far from sea level, or the nearest.
 * The coast stays in place. Free it with g_free. */
uint16_t *fell_gauge_table(fell_gauge gauge, double z_scale);

/* What land must be like to stay as it is in a world or a game. */
typedef struct fell_slope_rule {
    bool binds_slopes;    /* Neighbors differ by at most FELL_MAX_STEP, */
    bool binds_diagonals; /* also across a tile. */
    double slack;         /* Steps that rounding may have added to a slope. */
    bool prefers_exact;   /* If the land looks as if it kept such a rule, all of it is to fit. */
    double highest;       /* Steps above the sea. */
} fell_slope_rule;

/*
 * The factor of at most 1 by which the land keeps its shape under the rule. A few cliffs may still
 * break it, but none that would cost the summit its place.
 */
fell_status fell_surface_fit(const fell_context *ctx, const fell_surface *heights, fell_gauge gauge,
                             const fell_slope_rule *rule, double *z_scale, fell_error *err);
/* The first of the highest tiles. */
fell_status fell_surface_summit(const fell_context *ctx, const fell_surface *heights,
                                fell_point *summit, fell_error *err);
/* `file` may be NULL. */
void fell_warn_of_scale(const fell_context *ctx, const char *file, double z_scale);

#endif
