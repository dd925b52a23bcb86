/*
 * The design of a route: its tiles, what carries each, and the heights along it. Making one changes
 * nothing, so several can be tried.
 *
 * A station is a line across the route, at one height. Each corner of a tile is pinned to one. A
 * straight tile spans two stations, a diagonal one three, and a sharp bend has only one.
 */
#ifndef FELL_LAND_ROUTES_BED_H
#define FELL_LAND_ROUTES_BED_H

#include "land/job.h"
#include "land/routes/course.h"

/* A grade times a length in mm counts this many to a step of height. */
#define FELL_FINE 1000000

enum {
    FELL_STRAIGHT_MM = 16000,
    FELL_HALF_DIAGONAL_MM = 11314,
};

/* Heights are in FELL_FINE. */
typedef struct fell_station {
    int64_t mm;
    int64_t ground; /* The mean of its locked pins, or else of all. */
    bool is_fixed;  /* Some are locked. */
    int64_t bed;
    int64_t lowest, highest; /* Working room. */
} fell_station;

/* A tile's corners, in row order. */
typedef struct fell_pins {
    uint32_t stations[4];
    uint32_t entry, exit; /* The first and the last of those. */
    uint16_t heights[4];  /* Of the land. */
    uint8_t built;        /* A bit for each that only a structure locks. */
} fell_pins;

/* All zeros is an empty one. */
typedef struct fell_bed {
    fell_course course;
    fell_pins *pins; /* For each tile. */
    fell_station *stations;
    size_t station_count;
} fell_bed;

/* Traces the line through `points`, all on the ground, and gives it the order's profile. Release
 * the bed whatever the outcome. */
fell_status fell_bed_design(const fell_job *job, const fell_point *points, size_t count,
                            fell_bed *bed, fell_error *err);
void fell_bed_release(const fell_allocator *allocator, fell_bed *bed);

/* In steps. */
int32_t fell_station_height(const fell_station *station);
/* Whether a corner belongs to something that is built, and may stay as it is if the bed is at its
 * station's ground. */
bool fell_bed_may_spare(const fell_bed *bed, const fell_order *order, size_t tile, int corner);
bool fell_bed_spares(const fell_bed *bed, const fell_order *order, size_t tile, int corner);
/* Laying it costs no less than this. */
fell_status fell_bed_min_price(const fell_job *job, const fell_bed *bed, int64_t *price,
                               fell_error *err);

/* The tool that lays the bed which is the job's `argument`. */
fell_status fell_job_lay_bed(fell_job *job, fell_error *err);

/*
 * Gives the beds that stray least from the ground in all, at a grade of at most `grade`. As far as
 * that allows, they meet the fixed stations, then the start, then the end. `room` holds 4 * count.
 */
void fell_profile_fit(fell_station *stations, size_t count, int32_t grade, uint64_t *room);

static inline fell_point fell_corner_of(fell_point tile, int corner)
{
    return (fell_point){tile.x + corner % 2, tile.y + corner / 2};
}

#endif
