/* What the parts of the water model share. */
#ifndef FELL_LAND_WATER_WATER_H
#define FELL_LAND_WATER_WATER_H

#include "land/job.h"

#include <fellmap/internal/motion.h>

enum {
    FELL_MARKS_FRESH = FELL_WATER_RIVER | FELL_WATER_LAKE,
    FELL_MARK_GENERATED = 4096, /* A spring that was placed by its catchment. */
    FELL_MARKS_SPRING = FELL_WATER_SPRING | FELL_MARK_GENERATED,
    /* What new vertices take from the edge, along with its water. */
    FELL_MARKS_CONTINUED =
        FELL_MARKS_FRESH | FELL_WATER_NAVIGABLE | FELL_LOCK_RIVER | FELL_LOCK_SHORE,
    /* These last only while rivers settle: how far one spreads to each side, and that it is new. */
    FELL_MARK_WIDTH = 8192,
    FELL_MARKS_WIDTH = 3 * FELL_MARK_WIDTH,
    FELL_MARK_NEW = 32768,
};

static inline bool fell_is_sea(uint16_t water, uint16_t marks)
{
    return (water != 0) & !(marks & FELL_MARKS_FRESH);
}

static inline bool fell_has_sea(const fell_view *view)
{
    return fell_view_has_record(view, FELL_RECORD_WATERS);
}

/* Water above this crosses the tile with these corners diagonally. */
static inline uint16_t fell_tile_center(uint16_t a, uint16_t b, uint16_t c, uint16_t d)
{
    return (uint16_t)((a + b + c + d) / 4);
}

/* Dries the sea that rose out of it in `changed`, and floods what it can reach from there now. */
fell_status fell_job_spread_sea(fell_job *job, const fell_changed *changed, fell_error *err);

#define FELL_MEAN_RUNOFF 16

/* How much water each vertex gives, from a grid with a node at every `step`th one. */
typedef struct fell_runoff {
    const uint8_t *nodes;
    int32_t step, width;
} fell_runoff;

/* As fell_job_make_rivers, where a catchment counts water and not vertices. `runoff` may be NULL.
 */
fell_status fell_job_make_rivers_of(fell_job *job, const fell_runoff *runoff, fell_error *err);

/* Lets the water of all springs run anew, in place of all rivers and lakes. */
fell_status fell_job_settle_rivers(fell_job *job, fell_error *err);
/* Lets the water run from the springs in `around` that the order has added. */
fell_status fell_job_add_rivers(fell_job *job, fell_rect around, fell_error *err);
/* Widens the new rivers in `area`, locks their banks, and brings the terrain up to date. */
fell_status fell_job_shape_banks(fell_job *job, fell_rect area, fell_error *err);

/*
 * Keeps the fresh water that a crop has cut off from its springs, for when the rivers next settle.
 * `back` takes a vertex to its place in `source`.
 */
fell_status fell_job_mend_edges(fell_job *job, const fell_view *source, const fell_motion *back,
                                fell_error *err);

/* New tiles outside `kept` continue the edge's terrain. This ends the rivers there whose water does
 * not go on. */
fell_status fell_job_end_dry_rivers(fell_job *job, fell_rect kept, fell_error *err);

#endif
