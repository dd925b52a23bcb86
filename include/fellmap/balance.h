/** How fairly a map plays: who reaches what first, and how symmetric it is. A terrain set may
 * always be NULL. */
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

/** The quickest way to a cell; among those, the best covered one. */
typedef struct fell_trip {
    int32_t turns; /**< -1 if there is no way. */
    int32_t steps;
    double defense; /**< The mean over the cells entered, in percent. */
} fell_trip;

typedef struct fell_side {
    int32_t number;
    fell_point start;
    int32_t castle; /**< Cells to recruit onto; 0 off a keep. */
    int32_t villages_first, villages_shared;
    int32_t territory; /**< Cells that it reaches in fewer turns than any other side. */
    fell_trip *to_villages, *to_sides;
} fell_side;

typedef struct fell_balance {
    fell_side *sides;
    size_t side_count;
    fell_point *villages;
    size_t village_count;
    /** For each cell, row by row: an index of a side, FELL_NOBODY or FELL_CONTESTED. */
    int8_t *owners;
    fell_allocator allocator;
} fell_balance;

/**
 * Walks from each start with `moves` points a turn; points that do not pay for the next cell are
 * lost. Without a `movement` every cell costs 1, as unknown terrain always does. Release `balance`
 * whatever the outcome.
 */
FELL_API fell_status fell_view_balance(const fell_context *ctx, const fell_view *view,
                                       const fell_terrain_set *terrain, const char *movement,
                                       int32_t moves, fell_balance *balance, fell_error *err);
FELL_API void fell_balance_release(fell_balance *balance);

/**
 * 0 for a map that is even on foot. It grows first with the sides that cannot meet, then with the
 * differences in villages reached first, in territory, and in the turns to the nearest enemy.
 */
FELL_API fell_status fell_view_unfairness(const fell_context *ctx, const fell_view *view,
                                          const fell_terrain_set *terrain, uint64_t *unfairness,
                                          fell_error *err);

typedef struct fell_symmetry_match {
    const char *kind; /**< Such as "half turn" or "left-right mirror". */
    /** Playable cells whose image is playable too, and those of them that play the same. */
    uint64_t paired, alike;
    uint64_t identical; /**< Those that also look the same. */
    bool starts;        /**< Each start's image is a start. */
} fell_symmetry_match;

/** Finds the turn or mirror under which the map is most like itself. */
FELL_API fell_status fell_view_find_symmetry(const fell_context *ctx, const fell_view *view,
                                             const fell_terrain_set *terrain,
                                             fell_symmetry_match *match, fell_error *err);

FELL_END_DECLS

#endif
