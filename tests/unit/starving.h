/* Refuses each allocation of an action in turn. */
#ifndef FELL_TESTS_STARVING_H
#define FELL_TESTS_STARVING_H

#include "land_support.h"

#include <fellmap/internal/error.h>

typedef struct trial {
    const fell_context *ctx;
    fell_error *err;
    const void *with;
    /* A copy of the start, in the context's memory. Making it is its one undo step. */
    fell_map *map;
    const fell_view *view;
    /* The rest is for the action to set. */
    fell_edit *edit; /* Committed if the action succeeds, and else aborted, */
    bool insists;    /* or with this committed all the same. */
    fell_map *made;
    uint64_t answer; /* Stands for any other result. */
    struct diet *diet;
} trial;

typedef fell_status action(trial *t);

/*
 * Each run must end in FELL_ERROR_MEMORY with the map as it was and nothing made, or else with the
 * results of a run that lacks nothing. None may leak. `start` may be NULL.
 */
void starve(const char *name, const fell_view *start, action *act, const void *with);
/* The same, but the map is the start's world file. */
void starve_world(const char *name, const fell_view *start, action *act, const void *with);

/* What an action does between these two lacks nothing, and makes the map that a failure keeps. */
void feed(trial *t);
void fast(trial *t);

/* Adds bytes to the answer. */
void note(trial *t, const void *bytes, size_t size);

#endif
