/* Masks and clips that bring their heights. These are met exactly, and the land around follows. */
#include "land/job.h"
#include "map/model.h"
#include "paint/cells.h"

typedef struct height_source height_source;

struct height_source {
    fell_rect tiles; /* Around those that it covers. It may reach past the map. */
    /* Sets the heights of those `vertices` that it covers. */
    fell_status (*read)(const height_source *self, const fell_job *job, fell_rect vertices,
                        int32_t *heights, fell_error *err);
    const void *data;
};

typedef struct height_paster {
    fell_job *job;
    fell_shape shape;
} height_paster;

static fell_status bound(void *user, size_t patch, int32_t *lowest, int32_t *highest,
                         fell_error *err)
{
    const height_paster *p = user;
    const height_source *source = p->job->argument;
    const fell_rect vertices = p->shape.patches.items[patch];
    FELL_TRY(source->read(source, p->job, vertices, lowest, err));
    for (size_t i = 0; i < fell_rect_size(vertices); i++)
        highest[i] = lowest[i] == INT32_MIN ? highest[i] : lowest[i];
    return FELL_OK;
}

static fell_status paste_heights(fell_job *job, fell_error *err)
{
    height_paster p = {.job = job};
    fell_status status = fell_shape_start(job, FELL_PLANE_HEIGHT, &p.shape, err);
    if (status == FELL_OK)
        status = fell_job_move_earth(
            job, &(fell_demand){p.shape.patches.items, p.shape.patches.count, bound, &p}, err);
    if (job->outcome->refusal == FELL_REFUSAL_PROTECTED)
        fell_error_hint(err, "remove what is built there, or unlock the land");
    fell_free(&job->allocator, p.shape.patches.items);
    return status;
}

static fell_status bring_heights(const fell_context *ctx, fell_edit *edit,
                                 const height_source *source, const fell_terrain_set *terrain,
                                 fell_error *err)
{
    const fell_view *before = fell_map_view(edit->map);
    const fell_rect tiles =
        fell_rect_intersection(source->tiles, fell_view_bounds(before, FELL_PLANE_TERRAIN));
    fell_error warning;
    if (fell_rect_is_empty(tiles))
        return FELL_OK;
    if (!fell_view_has_plane(before, FELL_PLANE_HEIGHT)) {
        fell_error_set(&warning, FELL_OK, "the map has no heights, so it gets only the terrain");
        fell_context_warn(ctx, &warning);
        return FELL_OK;
    }

    const fell_order order = {.area = fell_corners_of(tiles), .terrain = terrain};
    fell_outcome outcome = {0};
    fell_job job = fell_job_of(ctx, &order, before, edit, &outcome);
    job.own_tool = paste_heights;
    job.argument = source;
    job.is_drawn = true;
    FELL_TRY(fell_job_run(&job, err));

    fell_error_set(&warning, FELL_OK, "the new heights destroy %llu object%s",
                   (unsigned long long)outcome.destroyed, outcome.destroyed == 1 ? "" : "s");
    if (outcome.destroyed > 0)
        fell_context_warn(ctx, &warning);

    const fell_rect extent = outcome.water_extent;
    fell_error_set(
        &warning, FELL_OK,
        "the water follows the new heights: %llu vertices flood and %llu fall dry, in %d,%d,%dx%d",
        (unsigned long long)outcome.flooded, (unsigned long long)outcome.dried, extent.x, extent.y,
        extent.width, extent.height);
    if (outcome.flooded > 0)
        fell_context_warn(ctx, &warning);
    return FELL_OK;
}

static fell_status read_mask_row(const height_source *source, fell_rect tiles, fell_rect vertices,
                                 int32_t *heights, fell_error *err)
{
    const fell_view *mask = source->data;
    const fell_rect own = fell_rect_moved(tiles, -source->tiles.x, -source->tiles.y);
    uint16_t terrain[FELL_PATCH + 2];
    uint16_t corners[2 * (FELL_PATCH + 3)];
    FELL_TRY(fell_read(mask, FELL_PLANE_TERRAIN, own, terrain, err));
    FELL_TRY(fell_read(mask, FELL_PLANE_HEIGHT, fell_corners_of(own), corners, err));

    for (int32_t x = 0; x < tiles.width; x++) {
        const fell_palette_entry entry = fell_view_palette_entry(mask, terrain[x]);
        for (int corner = fell_mask_is_transparent(&entry) ? 4 : 0; corner < 4; corner++) {
            const fell_point vertex = {tiles.x + x + corner % 2, tiles.y + corner / 2};
            if (fell_rect_has_point(vertices, vertex))
                heights[fell_rect_index(vertices, vertex.x, vertex.y)] =
                    corners[fell_rect_index(fell_corners_of(tiles), vertex.x, vertex.y)];
        }
    }
    return FELL_OK;
}

static fell_status read_mask(const height_source *self, const fell_job *job, fell_rect vertices,
                             int32_t *heights, fell_error *err)
{
    const fell_rect tiles = fell_rect_intersection(fell_tiles_around(job, vertices), self->tiles);
    for (int32_t y = tiles.y; y < fell_rect_bottom(tiles); y++)
        FELL_TRY(
            read_mask_row(self, (fell_rect){tiles.x, y, tiles.width, 1}, vertices, heights, err));
    return FELL_OK;
}

fell_status fell_land_mask(const fell_context *ctx, fell_edit *edit, const fell_view *mask,
                           const fell_masking *masking, fell_error *err)
{
    FELL_TRY(fell_edit_mask(ctx, edit, mask, masking, err));
    if (!fell_view_has_plane(mask, FELL_PLANE_HEIGHT))
        return FELL_OK;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "a mask brings its terrain and heights, but not its objects and routes");
    if (fell_view_has_record(mask, FELL_RECORD_OBJECTS))
        fell_context_warn(ctx, &warning);

    const fell_point corner = fell_mask_corner(mask, masking);
    const height_source source = {
        fell_rect_moved(fell_view_bounds(mask, FELL_PLANE_TERRAIN), corner.x, corner.y), read_mask,
        mask};
    return bring_heights(ctx, edit, &source, masking->terrain, err);
}

static fell_status read_clip(const height_source *self, const fell_job *job, fell_rect vertices,
                             int32_t *heights, fell_error *err)
{
    (void)err;
    fell_stroke_heights(job->before, self->data, vertices, heights);
    return FELL_OK;
}

fell_status fell_land_paste(const fell_context *ctx, fell_edit *edit, const fell_stroke *stroke,
                            fell_error *err)
{
    FELL_TRY(fell_edit_stroke(ctx, edit, stroke, NULL, err));
    const height_source source = {fell_stroke_height_area(fell_edit_view(edit), stroke), read_clip,
                                  stroke};
    return bring_heights(ctx, edit, &source, stroke->symmetry.terrain, err);
}
