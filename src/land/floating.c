/*
 * Every step lays the cells anew from the copy that was made when they were lifted. So nothing is
 * lost off the edge of the map, and rounding does not add up: two flips give back what was there.
 */
#include "paint/cells.h"

#include <fellmap/internal/attachment.h>

typedef struct floating_pose {
    fell_motion turn;  /* Without a shift. */
    fell_point offset; /* On the lattice. */
    fell_motion back;  /* From the map to where a cell was lifted. */
    fell_rect bounds;  /* Inside the map. */
    fell_clip *under;  /* What they cover. NULL where they were lifted, and off the map. */
    bool has_moved;
} floating_pose;

struct fell_floating {
    fell_allocator allocator;
    fell_clip *clip;
    fell_rect lifted;
    fell_point *homes; /* For each location of the map, its cell when they were lifted. */
    size_t location_count;
    floating_pose kept, tried;
};

static fell_status lift(const fell_context *ctx, fell_floating *floating, const fell_view *view,
                        const fell_cell_set *cells, fell_error *err)
{
    const fell_location *locations = fell_view_locations(view, &floating->location_count);
    floating->homes =
        fell_alloc(&floating->allocator, floating->location_count + 1, sizeof *floating->homes);
    if (!floating->homes)
        return FELL_FAIL_MEMORY(err);
    for (size_t i = 0; i < floating->location_count; i++)
        floating->homes[i] = locations[i].cell;
    return fell_clip_create(ctx, view, cells, &floating->clip, err);
}

fell_status fell_floating_create(const fell_context *ctx, const fell_view *view,
                                 const fell_cell_set *cells, fell_floating **floating,
                                 fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    *floating = NULL;
    fell_floating *made = fell_alloc(&allocator, 1, sizeof *made);
    if (!made)
        return FELL_FAIL_MEMORY(err);

    const fell_motion still = {.grid = fell_view_grid(view)};
    const floating_pose start = {.turn = still, .back = still, .bounds = cells->bounds};
    *made = (fell_floating){
        .allocator = allocator, .lifted = cells->bounds, .kept = start, .tried = start};
    const fell_status status = lift(ctx, made, view, cells, err);
    if (status == FELL_OK)
        *floating = made;
    else
        fell_floating_destroy(made);
    return status;
}

void fell_floating_destroy(fell_floating *floating)
{
    if (!floating)
        return;
    const fell_allocator allocator = floating->allocator;
    fell_clip_destroy(floating->clip);
    fell_clip_destroy(floating->kept.under);
    fell_clip_destroy(floating->tried.under);
    FELL_FREE_ALL(&allocator, floating->homes, floating);
}

static bool was_lifted(const void *floating, fell_point cell)
{
    return fell_clip_has(((const fell_floating *)floating)->clip, cell);
}

static bool is_covered(const void *data, fell_point cell)
{
    const fell_floating *floating = data;
    return was_lifted(floating, fell_motion_of_cell(&floating->tried.back, cell));
}

fell_cell_set fell_floating_cells(const fell_floating *floating)
{
    return (fell_cell_set){floating->tried.bounds, is_covered, floating};
}

/* Leaves the map as it would be without the cells. */
static fell_status uncover(const fell_context *ctx, fell_edit *edit, const fell_floating *floating,
                           const fell_floating_step *step, fell_error *err)
{
    const floating_pose *kept = &floating->kept;
    fell_stroke stroke = {.shape = {floating->lifted, was_lifted, floating},
                          .brush.entry = step->fill};
    if (kept->has_moved && !kept->under)
        return FELL_OK;
    if (kept->under) {
        stroke.clip = kept->under;
        stroke.at = fell_clip_aim(kept->under, &(fell_motion){.grid = kept->turn.grid});
    }
    return fell_edit_stroke(ctx, edit, &stroke, NULL, err);
}

/* Sets the pose that is tried, and returns the motion from where the cells were lifted. */
static fell_motion advance(fell_floating *floating, const fell_floating_step *step, fell_rect map)
{
    const floating_pose *kept = &floating->kept;
    const fell_grid grid = kept->turn.grid;
    const fell_motion more = fell_flip_and_turn(grid, step->flip, step->sides);
    const fell_motion turn = fell_motion_then(&kept->turn, &more);
    const fell_point from = fell_to_lattice(grid, step->from);
    const fell_point to = fell_to_lattice(grid, step->to);
    const fell_point offset = {kept->offset.x + to.x - from.x, kept->offset.y + to.y - from.y};

    fell_motion motion = turn;
    fell_motion_fix_center(&motion, fell_lattice_center(grid, floating->lifted));
    motion.shift = (fell_point){motion.shift.x + offset.x, motion.shift.y + offset.y};

    fell_clip_destroy(floating->tried.under);
    floating->tried = (floating_pose){
        .turn = turn,
        .offset = offset,
        .back = fell_motion_inverse(&motion),
        .bounds = fell_rect_intersection(map, fell_motion_of_rect(&motion, floating->lifted)),
        .has_moved = true};
    return motion;
}

/* One that would leave the map waits where it is. */
static fell_status carry_locations(fell_edit *edit, const fell_floating *floating,
                                   const fell_motion *motion, fell_error *err)
{
    const fell_view *before = fell_map_view(fell_view_map(fell_edit_view(edit)));
    size_t count;
    const fell_location *locations = fell_view_locations(before, &count);
    for (size_t i = 0; i < count && i < floating->location_count; i++) {
        const fell_point cell = fell_motion_of_cell(motion, floating->homes[i]);
        if (was_lifted(floating, floating->homes[i]) &&
            fell_rect_has_point(floating->tried.bounds, cell))
            FELL_TRY(fell_edit_set_location(edit, locations[i].name, &cell, err));
    }
    return FELL_OK;
}

fell_status fell_edit_move_floating(const fell_context *ctx, fell_edit *edit,
                                    fell_floating *floating, const fell_floating_step *step,
                                    fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    FELL_TRY(uncover(ctx, edit, floating, step, err));
    const fell_motion motion = advance(floating, step, fell_view_bounds(view, FELL_PLANE_TERRAIN));
    const fell_cell_set covered = fell_floating_cells(floating);
    if (fell_rect_is_empty(covered.bounds))
        return FELL_OK;

    FELL_TRY(fell_clip_create(ctx, view, &covered, &floating->tried.under, err));
    const fell_stroke stroke = {.clip = floating->clip,
                                .at = fell_clip_aim(floating->clip, &motion),
                                .symmetry.terrain = step->terrain};
    FELL_TRY(fell_land_paste(ctx, edit, &stroke, err));
    return carry_locations(edit, floating, &motion, err);
}

void fell_floating_keep_step(fell_floating *floating)
{
    fell_clip_destroy(floating->kept.under);
    floating->kept = floating->tried;
    floating->tried.under = NULL;
}
