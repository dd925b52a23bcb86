/*
 * The places on the map that a scenario names.
 *
 * A position is a pair of keys such as x and y. Each holds a list of coordinates, and the two lists
 * pair up item by item: "x=3,5-7" and "y=2,4" are the hex 3,2 and the hexes 5,4 to 7,4.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_SCENARIO_POSITIONS_H
#define FELL_IO_ASSETS_WESNOTH_SCENARIO_POSITIONS_H

#include "assets/wesnoth/scenario/scenario.h"

#include <fellmap/grid.h>

/* What "infinity" counts as, and the most that any number does. */
#define FELL_FAR_OFF (1 << 20)

enum {
    FELL_AXIS_X,
    FELL_AXIS_Y,
    FELL_AXES
};

typedef enum fell_bound_kind {
    FELL_BOUND_ANY, /* Nothing is given, so every column or row fits. */
    FELL_BOUND_NUMBER,
    FELL_BOUND_VARIABLE,
    FELL_BOUND_FORMULA, /* Arithmetic with numbers in it. */
    FELL_BOUND_WORD,    /* No place on the map, such as "recall". */
} fell_bound_kind;

/* One end of a coordinate. */
typedef struct fell_bound {
    fell_bound_kind kind;
    int32_t value;
    uint32_t start, end; /* Of its text in the expansion. */
} fell_bound;

/* An item of a list. A single value has the same two bounds. */
typedef struct fell_coordinate {
    fell_bound low, high;
} fell_coordinate;

/* One item of each list. */
typedef struct fell_wml_patch {
    fell_coordinate axes[FELL_AXES];
} fell_wml_patch;

typedef enum fell_position_kind {
    FELL_POSITION_AREA,
    FELL_POSITION_UNIT,      /* Where one stands or goes. Under 1 it is none. */
    FELL_POSITION_ANCHOR,    /* Of a shape that cannot turn: a mask or a graphics rule. */
    FELL_POSITION_VALUE,     /* One coordinate that a variable is given, or is compared with, */
    FELL_POSITION_THRESHOLD, /* or that it must be above or below. */
} fell_position_kind;

typedef struct fell_wml_position {
    fell_position_kind kind;
    const fell_tag *tag;
    const fell_attribute *axes[FELL_AXES]; /* One may be NULL. */
    const GArray *patches;                 /* Of fell_wml_patch. */
} fell_wml_position;

/* When a thing that may hold a position matters. */
typedef enum fell_doubt {
    FELL_DOUBT_ALWAYS,
    FELL_DOUBT_STEP,      /* It counts hexes, and so holds after an even shift. */
    FELL_DOUBT_DIRECTION, /* It holds after any shift. */
} fell_doubt;

typedef struct fell_position_visitor {
    void (*position)(void *user, const fell_wml_position *position);
    /* For what holds or may hold positions that cannot be traced, such as Lua. May be NULL. */
    void (*doubt)(void *user, fell_doubt when, size_t offset, const char *reason);
    void *user;
} fell_position_visitor;

/* Goes through `top`, which is the scenario's tag or another of its build, and all inside it. */
void fell_wml_scenario_visit(const fell_wml_scenario *scenario, const fell_tag *top,
                             const fell_position_visitor *visitor);

/* Whether a key is "x" or "y", or ends in "_x" or "_y". */
bool fell_key_is_axis(const char *key);

/* Of fell_wml_patch. Either attribute may be NULL. */
GArray *fell_patches_parse(const fell_tree *tree, const fell_attribute *x, const fell_attribute *y);

static inline bool fell_coordinate_is_literal(const fell_coordinate *coordinate)
{
    return coordinate->low.kind == FELL_BOUND_NUMBER && coordinate->high.kind == FELL_BOUND_NUMBER;
}

/* False unless each axis is numbers or is not given, which then stands for all of `map`. */
bool fell_patch_rect(const fell_wml_patch *patch, fell_rect map, fell_rect *rect);
/* False unless it is one hex. */
bool fell_patch_cell(const fell_wml_patch *patch, fell_point *cell);

/* The offset of a position's first value. */
size_t fell_position_offset(const fell_wml_position *position);

#endif
