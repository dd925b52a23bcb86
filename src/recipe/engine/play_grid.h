/* The play grid: all cells of the map in memory, for the steps that place starts and lay roads. */
#ifndef FELL_RECIPE_ENGINE_PLAY_GRID_H
#define FELL_RECIPE_ENGINE_PLAY_GRID_H

#include "recipe/engine/mapgen.h"

/* What an entry of the palette means to a unit on foot: its move cost, and what it is. */
typedef struct fell_move_info {
    int32_t cost; /* 1 to FELL_IMPASSABLE. */
    bool is_water;
    bool is_built; /* A keep, a castle or a village. */
    bool is_village;
    bool matches;   /* The step's pattern. */
    bool can_drown; /* Under the land's water it is no longer what it seems. */
} fell_move_info;

typedef struct fell_play_grid {
    const fell_mapgen *m;
    const fell_part *step;
    fell_edit *edit; /* Both NULL if it is only read. */
    fell_pattern *pattern;
    int sides;
    fell_rect playable;
    uint16_t *cells;
    uint16_t *water; /* At each cell's northwest corner, if the map has heights. */
    FELL_ARRAY(fell_move_info) move_infos;
} fell_play_grid;

fell_move_info fell_play_grid_describe(const fell_play_grid *play, const fell_palette_entry *entry);

/* With a `step` it can be painted. Close it whatever the outcome, which also ends the edit by that.
 */
fell_status fell_play_grid_open(const fell_mapgen *m, const fell_part *step, fell_play_grid *play,
                                fell_error *err);
fell_status fell_play_grid_close(fell_play_grid *play, fell_status status, fell_error *err);

static inline size_t fell_play_grid_index(const fell_play_grid *play, fell_point cell)
{
    return (size_t)cell.y * (size_t)play->m->cells.width + (size_t)cell.x;
}

static inline fell_move_info fell_play_grid_move_info(const fell_play_grid *play, fell_point cell)
{
    const size_t index = fell_play_grid_index(play, cell);
    const fell_move_info info = play->move_infos.items[play->cells[index]];
    return info.can_drown && play->water && play->water[index]
               ? (fell_move_info){FELL_IMPASSABLE, .is_water = true}
               : info;
}

/* Whether the cell and all its images are for play. */
bool fell_play_grid_is_in_play(const fell_play_grid *play, fell_point cell);
/* The steps to its nearest image: 0 if it is one of them itself, INT32_MAX without a symmetry. */
int64_t fell_play_grid_distance_to_image(const fell_play_grid *play, fell_point cell);
/* Whether a cell beside it is not for play. */
bool fell_play_grid_is_at_edge(const fell_play_grid *play, fell_point cell);
/* Gives those cells at least this value. */
void fell_play_grid_mark_edge(const fell_play_grid *play, uint8_t *values, uint8_t value);
/* 0 on winding lines whose bends are about `scale` pixels wide, and up to 1 between them. */
float fell_play_grid_meander(const fell_play_grid *play, uint32_t seed, float scale,
                             fell_point cell);
/* Lets values of up to `peak` fade into the cells around them, by 1 for each step. */
void fell_play_grid_spread(const fell_play_grid *play, uint8_t *values, int peak);
/* Paints the cell and its images. */
fell_status fell_play_grid_paint(fell_play_grid *play, fell_point cell,
                                 const fell_palette_entry *paint, fell_error *err);
/* Lists the starts that are for play, and gives their number. */
size_t fell_play_grid_starts(const fell_play_grid *play, fell_point *starts);

#endif
