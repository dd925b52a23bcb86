/* Searches for the cheapest line of a model. */
#ifndef FELL_LAND_ROUTES_SEARCH_H
#define FELL_LAND_ROUTES_SEARCH_H

#include "land/routes/model.h"

/* A line's start, and the end of each of its moves. It is empty if none was found. */
typedef struct fell_line {
    FELL_ARRAY(fell_line_end) ends;
    int32_t pitch;
} fell_line;

typedef struct fell_line_search {
    const fell_line_model *model;
    /* How many lines are followed on at each distance from the end. With 0 all are, so the result
     * is the optimum. */
    uint32_t beam;
    /* The search gives up after following on so many. */
    size_t effort;
    /* Without a beam: only the best line to each node is followed on. That gets around any wall,
     * but finds no good line. */
    bool scouts;
    /* A line at this or a wider pitch to stay near, or NULL. It needs a beam. */
    const fell_line *guide;
} fell_line_search;

/* Free the line's items whatever the outcome. */
fell_status fell_line_find(const fell_line_search *search, fell_line *line, fell_error *err);

#endif
