/* What the operations on terrain share. */
#ifndef FELL_PAINT_CELLS_H
#define FELL_PAINT_CELLS_H

#include "base/integer.h"
#include "base/memory.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/motion.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/stroke.h>
#include <fellmap/internal/work.h>

/* A copy of a map's whole terrain plane, for work that jumps around in it. */
typedef struct fell_terrain_copy {
    const fell_view *view;
    fell_grid grid;
    fell_rect bounds;
    uint16_t *values;
    fell_allocator allocator;
} fell_terrain_copy;

/* Release `copy` whatever the outcome. */
fell_status fell_terrain_copy_read(const fell_context *ctx, const fell_view *view,
                                   fell_terrain_copy *copy, fell_error *err);
void fell_terrain_copy_release(fell_terrain_copy *copy);

static inline size_t fell_cell_index(const fell_terrain_copy *copy, fell_point cell)
{
    return (size_t)cell.y * (size_t)copy->bounds.width + (size_t)cell.x;
}

/* Remembers what each entry of one palette is in an edit's palette. */
typedef struct fell_translation {
    fell_edit *edit;
    const fell_view *from;
    fell_translate *translate; /* NULL leaves entries as they are. */
    void *user;
    uint32_t *results; /* 1 + an index, or 0 until it is asked for. */
    fell_allocator allocator;
} fell_translation;

/* Fill in the first four fields before. Release `translation` whatever the outcome. */
fell_status fell_translation_start(fell_translation *translation, fell_error *err);
fell_status fell_translation_apply(fell_translation *translation, uint16_t *value, fell_error *err);
void fell_translation_release(fell_translation *translation);

fell_palette_entry fell_brush_apply(const fell_brush *brush, const fell_palette_entry *old);

/* Turns the directions in an entry's names, as of bridges. A `fell_translate` for these. */
typedef struct fell_turning {
    fell_motion motion;
    const fell_terrain_set *terrain;
    fell_entry_text storage;
} fell_turning;

fell_palette_entry fell_turn_entry(void *turning, const fell_palette_entry *entry);

/*
 * Reshapes all planes, and removes the routes. New vertices take the `continued_marks` of the locks
 * plane from the edge. `motion` takes a cell to its new place.
 */
fell_status fell_edit_reshape_planes(const fell_context *ctx, fell_edit *edit,
                                     const fell_reshaping *reshaping, uint16_t continued_marks,
                                     fell_motion *motion, fell_error *err);

/* On squares: where a mask's cell 0,0 lands, */
fell_point fell_mask_corner(const fell_view *mask, const fell_masking *masking);
/* and whether such a cell changes nothing. */
bool fell_mask_is_transparent(const fell_palette_entry *entry);

/* The flip, and then so many sides of a cell clockwise. It has no shift. */
fell_motion fell_flip_and_turn(fell_grid grid, fell_flip flip, int sides);
/* Turns a clip as the motion does, and returns where to lay it so that it moves that way too. */
fell_point fell_clip_aim(fell_clip *clip, const fell_motion *motion);
/* Whether it has a cell of the map that it was copied from. */
bool fell_clip_has(const fell_clip *clip, fell_point cell);

/* Around the cells that a stroke's clip gives heights. Empty if it has none. */
fell_rect fell_stroke_height_area(const fell_view *view, const fell_stroke *stroke);
/* Sets the `heights` of those `vertices` that it covers. */
void fell_stroke_heights(const fell_view *view, const fell_stroke *stroke, fell_rect vertices,
                         int32_t *heights);

/* The first changes nothing. Returns how many there are. */
int fell_symmetry_motions(const fell_view *view, const fell_symmetry *symmetry,
                          fell_motion motions[FELL_MAX_PARTS]);

/* NULL if there is none. */
const fell_point *fell_find_location(const fell_view *view, const char *name);

/* "hex" or "cell", for messages. */
static inline const char *fell_cell_word(const fell_view *view)
{
    return fell_view_grid(view) == FELL_GRID_HEX ? "hex" : "cell";
}

fell_status fell_check_cell(const fell_view *view, fell_point cell, fell_error *err);

#endif
