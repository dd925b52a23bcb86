/*
 * What the search for a line minimizes. A line is a chain of moves between a survey's nodes. A move
 * is one step straight on, or a bend of 45 degrees with the straight run that must follow it. All
 * along a move, the line keeps as near the ground as its grade allows, or climbs or falls at that
 * grade.
 *
 * A step costs its length, and the cheapest of earthworks, a bridge and a tunnel at that height.
 * Costs count whole money. They are estimates: the bed that is fitted to the line has the price.
 */
#ifndef FELL_LAND_ROUTES_MODEL_H
#define FELL_LAND_ROUTES_MODEL_H

#include "land/routes/survey.h"
#include "land/water/tiling.h"

enum {
    FELL_LINE_FINE = 16, /* A line's heights count so many to a step. */
    FELL_MAX_RUN = 5,
    FELL_MAX_FOUND_WAYPOINTS = 255,
    FELL_BLOCKED_COST = 2000000, /* Of a node where nothing can be built. */
    FELL_MISS_COST = 100,        /* For each 1 / FELL_LINE_FINE that the end lies off the ground. */
};

typedef enum fell_climb {
    FELL_CLIMB_GROUND,
    FELL_CLIMB_UP,
    FELL_CLIMB_DOWN,
    FELL_CLIMBS,
} fell_climb;

typedef struct fell_line_model {
    fell_route_survey *survey;
    fell_point waypoints[FELL_MAX_FOUND_WAYPOINTS]; /* Nodes. */
    size_t count;
    int32_t start_height, end_height;
    int32_t rises[2];    /* The most, on a straight step and on a diagonal one. */
    int32_t run;         /* The steps of a move that bends. */
    uint32_t lengths[2]; /* The cost of the two kinds of step. */
    uint32_t bend_cost;
    int64_t ramp_factor;
} fell_line_model;

/* What a search weighs besides the price. */
typedef struct fell_line_weights {
    uint32_t length; /* What a tile counts for, in money. Bends follow from it. */
    int32_t
        caution; /* From 0. Each step up makes a line less willing to leave its ramps to the bed. */
} fell_line_weights;

/* The end of a line so far. */
typedef struct fell_line_end {
    fell_point node;
    int32_t height;
    uint32_t cost;
    uint8_t heading; /* As for fell_go. */
    uint8_t leg;     /* The waypoint that it is bound for. Past the last, it is complete. */
} fell_line_end;

fell_status fell_line_model_start(fell_route_survey *survey, fell_line_weights weights,
                                  fell_line_model *model, fell_error *err);
/* The line of the first waypoint alone. */
fell_line_end fell_line_start(const fell_line_model *model, int heading);
/*
 * Makes the move with a `turn` of -1, 0 or 1 in each way of climbing, and returns how many
 * different ends that gives. A move stops at the last waypoint, and cannot leave the map.
 */
int fell_line_move(const fell_line_model *model, const fell_line_end *from, int turn,
                   fell_line_end ends[FELL_CLIMBS]);
/* Whether only FELL_BLOCKED_COST gets a line past a node. */
bool fell_line_is_blocked(const fell_route_survey *survey, const fell_route_site *site);

static inline uint32_t fell_cost_sum(uint64_t a, uint64_t b)
{
    return a + b < UINT32_MAX ? (uint32_t)(a + b) : UINT32_MAX - 1;
}

#endif
