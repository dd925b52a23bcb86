/* What the tuned evaluator works out once for a scene, and all its threads share. */
#ifndef FELL_RECIPE_TUNED_PLAN_H
#define FELL_RECIPE_TUNED_PLAN_H

#include "recipe/shapes.h"

/* The kernels reduce angles only roughly, so their sine table runs on past its peak. */
#define FELL_SINE_PAIRS (FELL_QUARTER_TURN + 1000)

/* One pass of turbulence: three moves along each axis. */
typedef struct fell_turbulence_pass {
    int32_t add_p, add_q; /* The pass's seed over the zoom. */
    int32_t strength;     /* 3 times the octave's number. */
    /* Dividing a magnitude by `strength` is multiplying by this, then shifting right by that. */
    uint32_t multiplier, shift;
    bool is_overflow_safe; /* No position or sum comes near wrapping, as the vector kernels require.
                            */
} fell_turbulence_pass;

/* A range of u or v, both ends included. */
typedef struct fell_interval {
    int64_t low, high;
} fell_interval;

/* A layer's own test, prepared. */
typedef struct fell_probe {
    const fell_layer *layer;
    fell_rect box;    /* The cells of the map that it can hit. */
    bool transformed; /* Positions go through fixed point, for turbulence or rotation. */
    const fell_turbulence_pass *passes;
    size_t pass_count;
    int64_t reach; /* How far turbulence can move a position along one axis, in fixed point. */
    int32_t cosine, sine;
    int32_t shift_u, shift_v;
    fell_interval bounds_u, bounds_v; /* Everything, unless the bounds are loose. */
    double cost;                      /* For one cell, in moves of turbulence. */
} fell_probe;

/* A probe, or terms folded from left to right. */
typedef struct fell_term {
    fell_operator joined_by; /* Ignored in a first term. */
    const fell_probe *probe;
    struct fell_term *terms;
    size_t count;
    double cost, chance; /* Estimates, which only decide the order of work. */
} fell_term;

/* An operator chain. It is kept at the index of its last member. */
typedef struct fell_chain {
    fell_term test; /* Where it paints if it is active, else its result. */
    bool paints;    /* It, or something inside it, can show on the map. */
    bool cached;    /* A border reads it. */
} fell_chain;

typedef struct fell_plan {
    const fell_scene *scene;
    fell_probe *probes; /* For each layer. */
    fell_chain *chains;
    fell_turbulence_pass *passes;
    fell_term *terms;
    size_t border_count;
    int32_t waves[360]; /* The height of `sin` at each degree. */
    /*
     * Two neighbors add up to a sine minus 32768. That makes the table small enough for the
     * first-level cache, and lets one instruction both unpack and scale an entry.
     */
    int16_t sine_pairs[FELL_SINE_PAIRS + 1];
} fell_plan;

/* NULL when memory runs out. */
fell_plan *fell_plan_create(const fell_scene *scene);
void fell_plan_destroy(fell_plan *plan);

/* Fills in `chains`, once the probes are ready. */
void fell_plan_order_chains(fell_plan *plan);

static inline size_t fell_plan_index(const fell_plan *plan, const fell_layer *layer)
{
    return (size_t)(layer - plan->scene->layers);
}

/* The height of `sin` in the column u / 100. */
static inline int32_t fell_plan_wave(const fell_plan *plan, int32_t column)
{
    const int32_t degrees = fell_fix(column * 10) >> 16;
    return plan->waves[(degrees < 0 ? 180 - degrees : degrees) % 360];
}

#endif
