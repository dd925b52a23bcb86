/* The whole map in memory, for the steps that walk around on it. */
#ifndef FELL_RECIPE_ENGINE_ARENA_H
#define FELL_RECIPE_ENGINE_ARENA_H

#include "recipe/engine/making.h"

/* What an entry of the palette means to someone on foot. */
typedef struct fell_going {
    int32_t cost; /* 1 to FELL_IMPASSABLE. */
    bool is_water;
    bool is_built;  /* A keep, a castle or a village. */
    bool matches;   /* The step's pattern. */
    bool can_drown; /* Under the land's water it is no longer what it seems. */
} fell_going;

typedef struct fell_arena {
    const fell_making *m;
    const fell_part *step;
    fell_edit *edit; /* Both NULL if it is only read. */
    fell_pattern *pattern;
    int sides;
    fell_rect playable;
    uint16_t *cells;
    uint16_t *water; /* At each cell's northwest corner, if the map has heights. */
    FELL_ARRAY(fell_going) goings;
} fell_arena;

/* With a `step` it can be painted. Close it whatever the outcome, which also ends the edit by that.
 */
fell_status fell_arena_open(const fell_making *m, const fell_part *step, fell_arena *arena,
                            fell_error *err);
fell_status fell_arena_close(fell_arena *arena, fell_status status, fell_error *err);

static inline size_t fell_arena_index(const fell_arena *arena, fell_point cell)
{
    return (size_t)cell.y * (size_t)arena->m->cells.width + (size_t)cell.x;
}

static inline fell_going fell_arena_going(const fell_arena *arena, fell_point cell)
{
    const size_t index = fell_arena_index(arena, cell);
    const fell_going going = arena->goings.items[arena->cells[index]];
    return going.can_drown && arena->water && arena->water[index]
               ? (fell_going){FELL_IMPASSABLE, .is_water = true}
               : going;
}

/* Whether the cell and all its images are for play. */
bool fell_arena_is_in_play(const fell_arena *arena, fell_point cell);
/* Paints the cell and its images. */
fell_status fell_arena_paint(fell_arena *arena, fell_point cell, const fell_palette_entry *paint,
                             fell_error *err);
/* Lists the starts that are for play, and gives their number. */
size_t fell_arena_starts(const fell_arena *arena, fell_point *starts);

#endif
