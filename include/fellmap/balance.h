/**
 * Measuring how fair a map is: which side reaches what first, and how symmetric the map is. A
 * terrain set may always be NULL.
 */
#ifndef FELL_BALANCE_H
#define FELL_BALANCE_H

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

#define FELL_MAX_BALANCE_SIDES 100
#define FELL_MAX_BALANCE_CELLS (1 << 24)

enum {
    FELL_NOBODY = -1,
    FELL_CONTESTED = -2,
};

/**
 * The fastest path from a start to a cell. Of equally fast paths, it is the one with the best
 * defense.
 */
typedef struct fell_trip {
    int32_t turns; /**< -1 if the cell cannot be reached. */
    int32_t steps;
    double defense; /**< The mean over the cells entered, in percent. */
} fell_trip;

/** The balance figures of one side. */
typedef struct fell_side {
    int32_t number;
    fell_point start;
    int32_t castle; /**< How many cells it can recruit onto. 0 if its start is not a keep. */
    /** Villages that it reaches before any other side, and those for which it ties. */
    int32_t villages_first, villages_shared;
    int32_t territory; /**< Cells that it reaches in fewer turns than any other side. */
    /** A trip for each of the balance's `villages`, and for each of its `sides`. */
    fell_trip *to_villages, *to_sides;
} fell_side;

/** The balance figures of a whole map. Free them with fell_balance_release. */
typedef struct fell_balance {
    fell_side *sides;
    size_t side_count;
    fell_point *villages;
    size_t village_count;
    /**
     * Who reaches each cell first, row by row: an index into `sides`, FELL_NOBODY or
     * FELL_CONTESTED.
     */
    int8_t *owners;
    fell_allocator allocator;
} fell_balance;

/**
 * Works out how many turns each side needs to reach each cell, village and other start. A unit has
 * `moves` movement points a turn, from 1 to 98, and loses those that are too few for the next cell.
 * If `movement` is NULL every cell costs 1, as unknown terrain always does. Release `balance` even
 * if the call fails.
 */
FELL_API fell_status fell_view_balance(const fell_context *ctx, const fell_view *view,
                                       const fell_terrain_set *terrain, const char *movement,
                                       int32_t moves, fell_balance *balance, fell_error *err);
/** Frees the arrays of a balance and zeroes the struct. */
FELL_API void fell_balance_release(fell_balance *balance);

/**
 * Scores how unfair a map is for units on foot, where 0 is perfectly even. Sides that cannot reach
 * each other weigh the most. Then come the differences in villages reached first, in territory, and
 * in turns to the nearest enemy. Fails if the map has fewer than two starts.
 */
FELL_API fell_status fell_view_unfairness(const fell_context *ctx, const fell_view *view,
                                          const fell_terrain_set *terrain, uint64_t *unfairness,
                                          fell_error *err);

/** How well a map matches a rotated or mirrored copy of itself. */
typedef struct fell_symmetry_match {
    const char *kind; /**< Such as "half turn" or "left-right mirror". */
    /**
     * How many playable cells have a playable counterpart, and how many of those play the same as
     * it.
     */
    uint64_t paired, alike;
    uint64_t identical; /**< Those that also look the same. */
    bool starts;        /**< True if each start's counterpart is a start. */
} fell_symmetry_match;

/** Finds the rotation or mirror under which the map is most like itself. */
FELL_API fell_status fell_view_find_symmetry(const fell_context *ctx, const fell_view *view,
                                             const fell_terrain_set *terrain,
                                             fell_symmetry_match *match, fell_error *err);

FELL_END_DECLS

#endif
