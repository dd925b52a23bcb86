/*
 * Resizes, flips, turns and crops land with all that is on it. The water is copied and does not
 * settle again, so land that stays keeps its rivers.
 */
#include "land/routes/course.h"
#include "land/water/water.h"
#include "map/model.h"
#include "paint/cells.h"

#include <fellmap/internal/georeference.h>
#include <fellmap/internal/landscaping.h>
#include <fellmap/internal/tracking.h>

typedef struct moved_land {
    const fell_view *source;
    fell_motion motion; /* Of its cells. */
    bool continues_terrain;
} moved_land;

/* Each kind of site keeps its value, so the plane is right as it is. */
static fell_status turn_sites(const fell_inventory *from, const fell_motion *motion,
                              fell_inventory *to, fell_error *err)
{
    static const fell_point sides[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    const fell_motion turn = {motion->grid, motion->mirrored, .turns = motion->turns};
    for (size_t value = 1; value <= from->sites.list.count; value++) {
        const fell_objects old = fell_inventory_objects(from, (uint16_t)value);
        fell_objects turned = {.whole = old.whole};
        for (size_t i = 0; i < 16; i++)
            if (fell_point_equal(fell_motion_of_point(&turn, sides[i / 4]), sides[i % 4]))
                turned.triangles[i % 4] = old.triangles[i / 4];

        uint16_t same_as_value;
        FELL_TRY(fell_inventory_intern(to, &turned, &same_as_value, err));
    }
    return FELL_OK;
}

static void warn_of_count(const fell_context *ctx, const char *start, uint64_t count,
                          const char *thing)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "%s %llu %s%s", start, (unsigned long long)count, thing,
                   count == 1 ? "" : "s");
    if (count > 0)
        fell_context_warn(ctx, &warning);
}

static fell_status move_inventory(fell_job *job, const moved_land *land, fell_error *err)
{
    fell_inventory *old;
    size_t cut = 0;
    fell_inventory_destroy(job->inventory);
    FELL_TRY(fell_inventory_create_empty(job->ctx, &job->inventory, err));
    FELL_TRY(fell_inventory_create(job->ctx, land->source, &old, err));

    fell_status status = turn_sites(old, &land->motion, job->inventory, err);
    if (status == FELL_OK)
        status = fell_routes_move(old, &land->motion, job->tiles, job->inventory, &cut, err);
    fell_inventory_destroy(old);
    warn_of_count(job->ctx, "cropping cuts or removes", cut, "route");
    return status;
}

static fell_status follow_land(fell_job *job, fell_error *err)
{
    const moved_land *land = job->argument;
    const fell_motion forth = fell_motion_of_vertices(&land->motion);
    const fell_motion back = fell_motion_inverse(&forth);
    FELL_TRY(move_inventory(job, land, err));
    FELL_TRY(fell_job_mend_edges(job, land->source, &back, err));
    if (land->continues_terrain) {
        const fell_rect old =
            fell_motion_of_rect(&land->motion, fell_view_bounds(land->source, FELL_PLANE_TERRAIN));
        FELL_TRY(fell_job_end_dry_rivers(job, fell_rect_intersection(old, job->tiles), err));
    }
    return fell_job_let_sea_in(job, err);
}

/* The planes have been moved, and the routes left behind. */
static fell_status finish(const fell_context *ctx, fell_edit *edit, const moved_land *land,
                          const fell_terrain_set *terrain, fell_error *err)
{
    const fell_order order = {.terrain = terrain, .overrides_locks = true};
    fell_outcome outcome = {0};
    fell_job job = fell_job_of(ctx, &order, fell_edit_view(edit), edit, &outcome);
    job.own_tool = follow_land;
    job.argument = land;
    job.has_own_water = true;
    FELL_TRY(fell_job_run(&job, err));

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "low land has come to the map's edge, so the sea floods %llu vertices",
                   (unsigned long long)outcome.flooded);
    if (outcome.flooded > 0)
        fell_context_warn(ctx, &warning);
    warn_of_count(ctx, "the sea destroys", outcome.destroyed, "object");
    return FELL_OK;
}

fell_status fell_land_reshape(const fell_context *ctx, fell_edit *edit,
                              const fell_reshaping *reshaping, fell_error *err)
{
    moved_land land = {.source = fell_map_view(edit->map), .continues_terrain = !reshaping->fill};
    if (!fell_view_has_plane(land.source, FELL_PLANE_HEIGHT))
        return fell_edit_reshape(ctx, edit, reshaping, err);
    FELL_TRY(
        fell_edit_reshape_planes(ctx, edit, reshaping, FELL_MARKS_CONTINUED, &land.motion, err));
    return finish(ctx, edit, &land, reshaping->terrain, err);
}

fell_status fell_land_copy_region(const fell_context *ctx, fell_edit *edit, const fell_view *view,
                                  fell_point corner, fell_error *err)
{
    const moved_land land = {.source = view,
                             .motion = {FELL_GRID_SQUARE, .shift = {-corner.x, -corner.y}}};
    const fell_affine back = fell_affine_of_grid(corner.x, corner.y, 1, 1);
    FELL_TRY(fell_edit_copy_part(ctx, edit, view, corner, err));
    FELL_TRY(fell_edit_set_record(edit, FELL_RECORD_ROUTES, NULL, 0, err));
    FELL_TRY(fell_edit_set_record(edit, FELL_RECORD_MOTION, NULL, 0, err));
    FELL_TRY(fell_edit_add_past_motion(edit, &land.motion, err));
    FELL_TRY(fell_edit_move_georeference(edit, &back, err));
    return finish(ctx, edit, &land, NULL, err);
}
