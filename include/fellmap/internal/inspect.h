/** Looks for what is wrong with a map's terrain, starts and villages. */
#ifndef FELL_INTERNAL_INSPECT_H
#define FELL_INTERNAL_INSPECT_H

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

/** No more warnings than this are reported for one map, and twice as many problems in all. */
#define FELL_MAX_PROBLEMS 1000
/** A map for play that is smaller gets a warning. */
#define FELL_MIN_ADVISED_SIDE 20

typedef struct fell_inspection {
    const fell_terrain_set *terrain; /**< May be NULL. */
    bool for_play;    /**< Also looks at starts, villages and the size, as a mask does not need. */
    bool is_scripted; /**< A story decides what happens on it, so fairness and size do not count. */
    bool advises;     /**< Adds a hint on where to find unknown terrain, or how to upgrade it. */
    /** Of one kind, such as one unknown code, so many are reported and the rest counted.
     * Default: 1. */
    size_t max_alike;
    /** Receives each problem, without a place in any file. */
    void (*report)(void *user, fell_error *problem);
    void *user;
} fell_inspection;

/**
 * Whether a map is meant to be played. In the format of a `game`, which may be NULL, it needs a
 * start or a game's terrain. In any other, it needs a start and a set with movement types. A mask
 * never is.
 */
FELL_API bool fell_view_is_for_play(const fell_view *view, const fell_terrain_set *terrain,
                                    const char *game, bool is_mask);

/** Unknown terrain is an error, and all else a warning. Fails only if it cannot look. */
FELL_API fell_status fell_view_inspect(const fell_context *ctx, const fell_view *view,
                                       const fell_inspection *inspection, fell_error *err);

/** Sends the context one warning for each terrain that the set lacks. `terrain` may be NULL. */
FELL_API void fell_view_warn_of_unknown(const fell_context *ctx, const fell_view *view,
                                        const fell_terrain_set *terrain);

#endif
