/*
 * What a route would find on the map. It is worked out a block at a time, when it is first asked
 * for, so time and memory follow the land that is looked at.
 *
 * A survey has a pitch: a node stands for so many tiles each way. At a pitch of 1 nodes are tiles.
 */
#ifndef FELL_LAND_ROUTES_SURVEY_H
#define FELL_LAND_ROUTES_SURVEY_H

#include "base/table.h"
#include "land/job.h"
#include "land/routes/structures.h"

/* Why a route cannot lie on the ground of a tile. */
typedef enum fell_hindrance {
    FELL_HINDRANCE_NONE,
    FELL_HINDRANCE_BANK,    /* It can where it need not move the bank. */
    FELL_HINDRANCE_WATER,   /* A canal too. */
    FELL_HINDRANCE_TERRAIN, /* Or a building. */
    /* No bridge or tunnel gets past these. */
    FELL_HINDRANCE_LOCK, /* Of an author, or bedrock. It can where it need not move them. */
    FELL_HINDRANCE_OPEN_SEA,
} fell_hindrance;

/* A range of heights. It is empty if `lowest` is above `highest`. */
typedef struct fell_height_band {
    uint16_t lowest, highest;
} fell_height_band;

typedef struct fell_route_site {
    fell_height_band corner; /* What its northwest corner can be moved to, without moving a lock. */
    fell_height_band bed;    /* For a route on its ground, as other routes' structures allow. */
    fell_height_band others; /* From the lowest to the highest of those structures. */
    uint16_t ground;
    uint16_t clearance; /* The lowest deck. */
    uint16_t soil;
    int8_t east, south; /* How much the ground rises over a tile. */
    uint8_t roughness; /* By how many steps the land inside a wide node may stray from its slope. */
    uint8_t hindrance, occupant;
    bool is_built_beside; /* A corner is locked by what is built. */
    bool is_foreign;      /* The route on it, or above or below it, is of another kind. */
    bool is_shunned;      /* A line through here was refused. */
} fell_route_site;

enum {
    FELL_SURVEY_SIDE = 32
};

typedef struct fell_route_survey {
    const fell_job *job;
    int32_t pitch;
    fell_rect nodes;
    unsigned held; /* The locks that count. */
    bool builds;   /* Bridges and tunnels. */

    /* A failure sticks. From then on all is open sea. */
    fell_status status;
    fell_error error;

    fell_route_site ***rows; /* For each row of blocks, NULL or each of its blocks. */
    fell_table decks;        /* From a tile to the other routes' structures there. */
    uint8_t *is_allowed;     /* For each soil. */
    struct survey_window *window;
} fell_route_survey;

/* Release the survey whatever the outcome. */
fell_status fell_route_survey_start(const fell_job *job, int32_t pitch, fell_route_survey *survey,
                                    fell_error *err);
void fell_route_survey_release(fell_route_survey *survey);
/* Gives the failure, if there was one. */
fell_status fell_route_survey_check(const fell_route_survey *survey, fell_error *err);

fell_route_site *fell_route_survey_load(fell_route_survey *survey, fell_point node);

/* A node, or at a pitch of 1 also a vertex. It lasts as long as the survey. */
static inline fell_route_site *fell_route_survey_site(fell_route_survey *survey, fell_point node)
{
    const uint32_t x = (uint32_t)node.x;
    const uint32_t y = (uint32_t)node.y;
    fell_route_site **row = survey->rows[y / FELL_SURVEY_SIDE];
    fell_route_site *block = row ? row[x / FELL_SURVEY_SIDE] : NULL;
    return block ? block + y % FELL_SURVEY_SIDE * FELL_SURVEY_SIDE + x % FELL_SURVEY_SIDE
                 : fell_route_survey_load(survey, node);
}

static inline bool fell_band_is_empty(fell_height_band band)
{
    return band.lowest > band.highest;
}

/* How far a height lies outside a band. */
static inline int32_t fell_band_excess(fell_height_band band, int32_t height)
{
    return fell_max(fell_max(band.lowest - height, height - band.highest), 0);
}

/* fell_bank_price counts so many to one step at a rate of 1. */
#define FELL_BANK_UNIT 200

/*
 * The price of moving a vertex by `steps`, and of the bank that follows it. The land beside it can
 * stay where it is for the first `room` steps, so the vertices move by an arithmetic series.
 */
static inline int64_t fell_bank_price(int64_t steps, int64_t room)
{
    if (steps <= room)
        return steps * (steps + FELL_BANK_UNIT + 1);

    const int64_t count = (int32_t)steps / (int32_t)room + 1;
    const int64_t pairs = count * (count - 1);
    const int64_t sum = count * steps - room * pairs / 2;
    const int64_t squares =
        count * steps * steps - steps * room * pairs + room * room * pairs * (2 * count - 1) / 6;
    return squares + (FELL_BANK_UNIT + 1) * sum;
}

/* That `room`, on a slope that rises by `across` a tile. Cutting into it, or filling off it, has
 * less. */
static inline int32_t fell_bank_room(int32_t across, bool is_against_slope)
{
    return is_against_slope ? fell_max(FELL_MAX_STEP - across, 15) : FELL_MAX_STEP + across;
}

#endif
