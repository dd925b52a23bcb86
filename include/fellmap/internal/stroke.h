/** Painting by hand: shapes, lines and clips, mirrored as they are made. */
#ifndef FELL_INTERNAL_STROKE_H
#define FELL_INTERNAL_STROKE_H

#include <fellmap/internal/rect.h>
#include <fellmap/paint.h>

/** The most parts that a symmetry has. */
#define FELL_MAX_PARTS 6

typedef struct fell_cell_set {
    fell_rect bounds;
    bool (*has)(const void *data, fell_point cell); /**< NULL for all in the bounds. */
    const void *data;
} fell_cell_set;

static inline bool fell_cell_set_has(const fell_cell_set *set, fell_point cell)
{
    return fell_rect_has_point(set->bounds, cell) && (!set->has || set->has(set->data, cell));
}

/** The cell after `cell` on a shortest way across edges that stays near the straight line. */
FELL_API fell_point fell_step_along(fell_grid grid, fell_point from, fell_point to,
                                    fell_point cell);

/** A cell and then its images, which may repeat it or lie off the map. Returns how many. */
FELL_API int fell_symmetry_images(const fell_view *view, const fell_symmetry *symmetry,
                                  fell_point cell, fell_point images[FELL_MAX_PARTS]);

/** Terrain and heights that were copied from a map. It does not need that map. */
typedef struct fell_clip fell_clip;

/** The bounds of `cells` lie inside the map. */
FELL_API fell_status fell_clip_create(const fell_context *ctx, const fell_view *view,
                                      const fell_cell_set *cells, fell_clip **clip,
                                      fell_error *err);
FELL_API void fell_clip_destroy(fell_clip *clip);
FELL_API fell_grid fell_clip_grid(const fell_clip *clip);
/** Flips it around its middle cell, and then turns it clockwise by so many sides of a cell. */
FELL_API void fell_clip_turn(fell_clip *clip, fell_flip flip, int sides);
/** Around the cells that it covers with its middle cell on `at`. */
FELL_API fell_rect fell_clip_bounds(const fell_clip *clip, fell_point at);

/** Whether it changes a cell when its middle cell is on `at`. */
FELL_API bool fell_clip_covers(const fell_clip *clip, fell_point at, fell_point cell);
/** Makes a map of its terrain, to be kept in a file. A clip of all that map covers the same cells.
 */
FELL_API fell_status fell_clip_to_map(const fell_context *ctx, const fell_clip *clip,
                                      fell_map **map, fell_error *err);

typedef struct fell_stroke {
    fell_cell_set shape;
    fell_brush brush;
    const fell_clip *clip; /**< If set, it is laid on `at`, and the two above do not count. */
    fell_point at;
    const fell_cell_set *within; /**< No other cell changes. May be NULL. */
    fell_symmetry symmetry;      /**< Zero for none. Its `source` does not count. */
} fell_stroke;

/** What lies off the map is left out. `touched` may be NULL; unused parts become empty. */
FELL_API fell_status fell_edit_stroke(const fell_context *ctx, fell_edit *edit,
                                      const fell_stroke *stroke, fell_rect touched[FELL_MAX_PARTS],
                                      fell_error *err);

/** Gives the edit's map the size, cells, land and locations of `view`, which has its grid. Its
 * terrain set stays. */
FELL_API fell_status fell_edit_assign(const fell_context *ctx, fell_edit *edit,
                                      const fell_view *view, fell_error *err);

/** As fell_edit_stroke with a clip, which brings its heights as in fell_land_mask. */
FELL_API fell_status fell_land_paste(const fell_context *ctx, fell_edit *edit,
                                     const fell_stroke *stroke, fell_error *err);

/**
 * Cells that have been lifted off a map, to be moved, flipped and turned any number of times. What
 * they cover on the way comes back when they move on. Their locations go along, and their heights
 * are pasted. It holds only as long as nothing else changes the map.
 */
typedef struct fell_floating fell_floating;

typedef struct fell_floating_step {
    fell_flip flip;          /**< Around their middle, */
    int sides;               /**< then clockwise by so many sides of a cell, */
    fell_point from, to;     /**< and then as far as from one cell to another. */
    fell_palette_entry fill; /**< For the place that they were lifted from. */
    const fell_terrain_set *terrain;
} fell_floating_step;

/** The bounds of `cells` lie inside the map. */
FELL_API fell_status fell_floating_create(const fell_context *ctx, const fell_view *view,
                                          const fell_cell_set *cells, fell_floating **floating,
                                          fell_error *err);
FELL_API void fell_floating_destroy(fell_floating *floating);
/** Takes a step from the last one that was kept. It must be the edit's first change. */
FELL_API fell_status fell_edit_move_floating(const fell_context *ctx, fell_edit *edit,
                                             fell_floating *floating,
                                             const fell_floating_step *step, fell_error *err);
/** Says that the edit of the last step has been committed. */
FELL_API void fell_floating_keep_step(fell_floating *floating);
/** The cells of the map that the last step covers, until the next. */
FELL_API fell_cell_set fell_floating_cells(const fell_floating *floating);

/** The size without the border that fell_edit_reshape would give. It fails as that would. */
FELL_API fell_status fell_view_reshaped_size(const fell_view *view, const fell_reshaping *reshaping,
                                             fell_point *size, fell_error *err);

#endif
