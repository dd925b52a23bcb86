/* The steps `erode` and `rivers`: the land's own tools, with the recipe's rain and symmetry. */
#include "land/water/water.h"
#include "recipe/engine/mapgen.h"

#define DEFAULT_CATCHMENT 0.15F /* In percent of the map. */

enum {
    MIN_CATCHMENT = 16,
    CELLS_FOR_A_RIVER = 25, /* At least, where the land is sampled. */
};

typedef struct weather_step {
    const fell_mapgen *m;
    const fell_part *part;
} weather_step;

fell_status fell_mapgen_finish_land(const fell_mapgen *m, fell_edit *edit, fell_error *err)
{
    FELL_TRY(fell_mapgen_mirror(m, edit, FELL_PLANE_HEIGHT, err));
    return fell_land_repair(m->ctx, edit, FELL_REPAIR_CUT, &(fell_repairs){0}, err);
}

static fell_status carve(fell_job *job, fell_error *err)
{
    const weather_step *step = job->order->user;
    const fell_mapgen *m = step->m;
    const float grade = fell_part_number(m, step->part, FELL_ATTR_GRADE, 100);
    FELL_TRY(fell_job_carve_within(job, (int32_t)(grade * FELL_TILE_METERS / 10 + 0.5F), err));
    return m->images.count > 1 ? fell_mapgen_finish_land(m, job->edit, err) : FELL_OK;
}

static fell_status make_rivers(fell_job *job, fell_error *err)
{
    const fell_climate_grid *climate = &((const weather_step *)job->order->user)->m->climate;
    const fell_runoff runoff = {climate->runoff, climate->grid.step, climate->grid.width};
    return fell_job_make_rivers_of(job, climate->runoff ? &runoff : NULL, err);
}

/*
 * Water breaks ties by noise, so it takes slightly different ways on the parts of symmetric land.
 * Each part therefore gets the beds of all, only the western part keeps its springs, and the rivers
 * from those are laid over all their images.
 */
typedef struct river_mirror {
    const fell_mapgen *m;
    fell_edit *edit;
    fell_images images;
    fell_rect vertices, tiles;
    uint16_t *values, *marks;
} river_mirror;

/* Where the image of a place is kept, or the place itself if that is off the map. */
static size_t image_index(const fell_motion *motion, fell_rect all, fell_point at)
{
    const fell_point image = fell_motion_of_cell(motion, at);
    const fell_point kept = fell_rect_has_point(all, image) ? image : at;
    return fell_rect_index(all, kept.x, kept.y);
}

static fell_status read_planes(const river_mirror *r, fell_plane plane, fell_error *err)
{
    const fell_view *view = fell_edit_view(r->edit);
    FELL_TRY(fell_read(view, FELL_PLANE_LOCKS, r->vertices, r->marks, err));
    return fell_read(view, plane, fell_view_bounds(view, plane), r->values, err);
}

static fell_status write_plane(const river_mirror *r, fell_plane plane, const uint16_t *values,
                               fell_error *err)
{
    const fell_rect all = fell_view_bounds(fell_edit_view(r->edit), plane);
    return fell_edit_write(r->edit, plane, all, values, (size_t)all.width, err);
}

static fell_status share_beds(fell_job *job, fell_error *err)
{
    river_mirror *r = job->order->user;
    r->edit = job->edit;
    FELL_TRY(read_planes(r, FELL_PLANE_HEIGHT, err));
    size_t i = 0;
    for (fell_point at = {0, 0}; at.y < r->vertices.height; at.y++) {
        for (at.x = 0; at.x < r->vertices.width; at.x++, i++) {
            for (const fell_motion *motion = r->images.motions + 1;
                 motion < r->images.motions + r->images.count; motion++) {
                const fell_point image = fell_motion_of_cell(motion, at);
                r->values[i] = (uint16_t)fell_min(r->values[i],
                                                  r->values[image_index(motion, r->vertices, at)]);
                if (r->marks[i] & FELL_MARK_GENERATED && fell_rect_has_point(r->vertices, image) &&
                    fell_is_west_of(image, at))
                    r->marks[i] &= (uint16_t)~FELL_MARKS_SPRING;
            }
        }
    }
    FELL_TRY(write_plane(r, FELL_PLANE_HEIGHT, r->values, err));
    FELL_TRY(write_plane(r, FELL_PLANE_LOCKS, r->marks, err));
    job->must_settle_rivers = true;
    return fell_land_repair(job->ctx, job->edit, FELL_REPAIR_CUT, &(fell_repairs){0}, err);
}

/* A tile takes the terrain of the first of its images that has fresh water, or else of the first.
 */
static void share_terrain(const river_mirror *r)
{
    const fell_images *images = &r->m->images;
    for (fell_point at = {0, 0}; at.y < r->tiles.height; at.y++) {
        for (at.x = 0; at.x < r->tiles.width; at.x++) {
            size_t best = SIZE_MAX;
            bool is_best_wet = false;
            for (int k = 0; k < images->count; k++) {
                const size_t index = image_index(&images->motions[k], r->tiles, at);
                const bool is_wet =
                    r->marks[index + index / (size_t)r->tiles.width] & FELL_MARKS_FRESH;
                if (is_wet == is_best_wet ? index < best : is_wet) {
                    best = index;
                    is_best_wet = is_wet;
                }
            }
            r->values[fell_rect_index(r->tiles, at.x, at.y)] = r->values[best];
        }
    }
}

static fell_status share_water(const river_mirror *r, fell_error *err)
{
    FELL_TRY(read_planes(r, FELL_PLANE_TERRAIN, err));
    share_terrain(r);
    FELL_TRY(write_plane(r, FELL_PLANE_TERRAIN, r->values, err));

    FELL_TRY(read_planes(r, FELL_PLANE_WATER, err));
    size_t i = 0;
    for (fell_point at = {0, 0}; at.y < r->vertices.height; at.y++) {
        for (at.x = 0; at.x < r->vertices.width; at.x++, i++) {
            for (int k = 1; k < r->images.count; k++) {
                const size_t image = image_index(&r->images.motions[k], r->vertices, at);
                r->values[i] = (uint16_t)fell_max(r->values[i], r->values[image]);
                r->marks[i] |= r->marks[image];
            }
            if (r->marks[i] & FELL_WATER_LAKE)
                r->marks[i] &= (uint16_t)~FELL_WATER_RIVER;
        }
    }
    FELL_TRY(write_plane(r, FELL_PLANE_WATER, r->values, err));
    return write_plane(r, FELL_PLANE_LOCKS, r->marks, err);
}

static fell_status run_tool(const fell_mapgen *m, const fell_order *order, fell_tool_function *tool,
                            fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_land_form(m->ctx, m->map, order, tool, &edit, err));
    return fell_mapgen_commit(m->map, edit, FELL_OK, err);
}

static fell_status mirror_rivers(const fell_mapgen *m, fell_order order, fell_error *err)
{
    const fell_rect all = {0, 0, m->world.x, m->world.y};
    river_mirror r = {.m = m,
                      .images = fell_mapgen_vertex_images(m),
                      .vertices = all,
                      .tiles = {0, 0, all.width - 1, all.height - 1},
                      .values = fell_alloc(&m->allocator, fell_rect_size(all), sizeof *r.values),
                      .marks = fell_alloc(&m->allocator, fell_rect_size(all), sizeof *r.marks)};
    order.user = &r;
    fell_status status =
        r.values && r.marks ? run_tool(m, &order, share_beds, err) : FELL_FAIL_MEMORY(err);
    if (status == FELL_OK)
        status = fell_edit_begin(m->map, NULL, &r.edit, err);
    if (status == FELL_OK)
        status = fell_mapgen_commit(m->map, r.edit, share_water(&r, err), err);
    FELL_FREE_ALL(&m->allocator, r.values, r.marks);
    return status;
}

fell_status fell_mapgen_weather(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    const float vertices = (float)m->world.x * (float)m->world.y;
    const float pixels = m->extent.x * m->extent.y;
    const float share =
        fell_part_length(m, step, FELL_ATTR_CATCHMENT, pixels, DEFAULT_CATCHMENT / 100 * pixels) /
        pixels;
    const float min =
        m->is_sampled ? CELLS_FOR_A_RIVER / ((float)m->target.width * (float)m->target.height) : 0;
    const int32_t breach = (int32_t)(fell_part_number(m, step, FELL_ATTR_BREACH, 10) * 10 + 0.5F);
    const fell_order order = {
        FELL_TOOL_RIVERS,
        .catchment = (uint32_t)fell_clampf(fell_maxf(share, min) * vertices, MIN_CATCHMENT, 4e9F),
        .breach = breach ? breach : FELL_NO_BREACH,
        .seed = (uint32_t)step->seed,
        .strength = (int32_t)fell_part_number(m, step, FELL_ATTR_STRENGTH, 100),
        .terrain = m->options.terrain,
        .user = &(weather_step){m, step}};
    if (step->object->kind == FELL_OBJECT_ERODE)
        return run_tool(m, &order, carve, err);

    FELL_TRY(run_tool(m, &order, make_rivers, err));
    return m->images.count > 1 && !m->is_sampled ? mirror_rivers(m, order, err) : FELL_OK;
}
