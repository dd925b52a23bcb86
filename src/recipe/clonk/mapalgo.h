/*
 * The algorithms of map scripts. Each Draw or Blit builds a tree of them from the script's
 * proplists, which draws the random seeds, and then tests pixels against it, which draws none.
 */
#ifndef FELL_RECIPE_CLONK_MAPALGO_H
#define FELL_RECIPE_CLONK_MAPALGO_H

#include "recipe/clonk/pixels.h"

typedef enum fell_mapalgo_kind {
#define FELL_MAPALGO(name, constant, number) constant = (number),
#include "recipe/script/algorithms.def"
#undef FELL_MAPALGO
} fell_mapalgo_kind;

/* From `left` to `right` and so on, all included. It is empty if they are in the wrong order. */
typedef struct fell_mapalgo_box {
    int32_t left, top, right, bottom;
} fell_mapalgo_box;

typedef struct fell_mapalgo fell_mapalgo;

struct fell_mapalgo {
    fell_mapalgo_kind kind;
    fell_mapalgo *first_operand, *next;
    bool loads_colors; /* It or an operand is a layer, a filter or an Xor. */
    /* Of the points that it can be asked about, it is true at none outside the first box, and at
     * all in the second. */
    fell_mapalgo_box box, core;

    /* The keys of these names, with their defaults, for the kinds that have them. */
    int32_t x, y, width, height;
    fell_point offset; /* For a RndChecker, the one that its seed gives. */
    int32_t seed;
    union {
        const fell_pixel_layer *layer;
        int32_t ratio;
        struct {
            fell_point *points;
            size_t count;
            bool is_empty, is_open;
        } polygon;
        struct {
            int64_t thickness, period;
        } lines;
        struct {
            int32_t sine, cosine; /* In thousandths. */
        } rotation;
        struct {
            int32_t amplitudes[2], scales[2], iterations;
        } turbulence;
        struct {
            int32_t inner[4], outer[4]; /* Left, top, right and bottom. */
        } border;
        fell_pixel_mask *filter;
    };
};

typedef struct fell_mapalgo_tree {
    fell_mapalgo *root;
    int depth;
    size_t count;
    bool has_filter;
    /* The layer that is drawn on is read away from the pixel at hand, so the order matters. */
    bool reads_ahead;
} fell_mapalgo_tree;

/* mapalgo_build.c. Release the tree also if this fails. */
fell_status fell_mapalgo_build(fell_machine *m, fell_value algorithm,
                               const fell_pixel_layer *target, fell_mapalgo_tree *tree);
void fell_mapalgo_release(const fell_allocator *allocator, fell_mapalgo_tree *tree);

/* mapalgo_bounds.c: sets all boxes, for points up to `reach` away from 0 on both axes. */
void fell_mapalgo_bound(fell_mapalgo *algorithm, int64_t reach);

#define FELL_BATCH_SIDE 16
#define FELL_GRID_POINTS 2048
#define FELL_BATCH_POINTS (FELL_BATCH_SIDE * FELL_BATCH_SIDE)
/* In place of a pixel: no layer has been read. */
#define FELL_NO_COLORS 0x10000U

/* Points that are tested together. */
typedef struct fell_point_batch {
    size_t count;
    fell_mapalgo_box box; /* Holds them all. */
    int32_t x[FELL_BATCH_POINTS], y[FELL_BATCH_POINTS];
    uint8_t hits[FELL_BATCH_POINTS];
    uint32_t colors[FELL_BATCH_POINTS]; /* The pixel of the layer that was read last. */
    uint8_t sources[FELL_BATCH_POINTS]; /* Where each point is in the batch that it came from. */
    uint8_t grid[FELL_GRID_POINTS]; /* For a border: its operand's answers all around the points. */
} fell_point_batch;

/* While a polygon is tested, a hit has this bit, beside the lowest one for being inside. */
#define FELL_ON_OUTLINE 2

/* The inner loops, for one instruction set. */
typedef struct fell_mapalgo_kernels {
    void (*test_checker)(const fell_mapalgo *checker, fell_point_batch *batch);
    /* Moves the points by one of a turbulence's iterations, from 1. */
    void (*displace)(const fell_mapalgo *turbulence, int32_t iteration, fell_point_batch *batch);
    /* Marks the points within `width` of a corner, or of the edge that starts there. */
    void (*test_outline)(fell_point corner, fell_point edge, int32_t width, bool has_edge,
                         fell_point_batch *batch);
    /* Flips the lowest bit of the points to the right of an edge that is not level. */
    void (*count_crossings)(fell_point from, fell_point to, fell_point_batch *batch);
    void (*find_box)(fell_point_batch *batch);
} fell_mapalgo_kernels;

extern const fell_mapalgo_kernels fell_mapalgo_portable, fell_mapalgo_avx2;

/* What one thread needs to test points. */
typedef struct fell_mapalgo_tester {
    const fell_mapalgo_kernels *kernels;
    bool follows_colors;
    bool lacks_colors;         /* A filter needed some where no layer was read. */
    uint64_t tests, max_tests; /* Past the limit, the answers mean nothing. */
} fell_mapalgo_tester;

/*
 * mapalgo_test.c: sets the hits and colors of `batch`. It works in the batches that follow that one
 * in memory, up to two for each level of the tree.
 */
void fell_mapalgo_test(fell_mapalgo_tester *tester, const fell_mapalgo *algorithm,
                       fell_point_batch *batch);

/* Starts the next batch with the points whose hit is this. */
fell_point_batch *fell_point_batch_pick(fell_point_batch *batch, uint8_t hit);

/* Counts tests, and a few for the batch. False past the limit. */
static inline bool fell_mapalgo_charge(fell_mapalgo_tester *tester, uint64_t tests)
{
    tester->tests += tests + 8;
    return tester->tests <= tester->max_tests;
}

/* mapalgo_border.c */
void fell_mapalgo_test_border(fell_mapalgo_tester *tester, const fell_mapalgo *a,
                              fell_point_batch *batch);

/* A Draw, or for a `paint` of -1 a Blit. */
typedef struct fell_draw_call {
    fell_pixel_layer *target;
    fell_rect area;
    int32_t paint;
    uint32_t *lines; /* For each pixel of the target, or NULL. Those that are set get: */
    uint32_t line;
} fell_draw_call;

static inline void fell_draw_call_set(const fell_draw_call *call, int32_t x, int32_t y,
                                      uint16_t pixel)
{
    const size_t at = (size_t)y * (size_t)call->target->width + (size_t)x;
    call->target->pixels[at] = pixel;
    if (call->lines)
        call->lines[at] = call->line;
}

/* mapalgo_draw.c. An `algorithm` of nil is true everywhere. */
fell_status fell_mapalgo_draw(fell_machine *m, fell_value algorithm, const fell_draw_call *call);

#endif
