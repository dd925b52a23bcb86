/* Starts an order, hands it to its tool, and checks the budget. */
#include "land/job.h"
#include "terrain/list.h"

#include <fellmap/internal/water.h>

#include <math.h>

enum {
    MAX_RATE = 1000000 /* So that one vertex's price always fits. */
};

fell_status fell_job_refuse(const fell_job *job, fell_refusal refusal, fell_point at,
                            fell_error *err)
{
    job->outcome->refusal = refusal;
    job->outcome->refused_at = at;
    if (err) {
        err->has_cell = refusal != FELL_REFUSAL_FUNDS;
        err->cell_x = at.x;
        err->cell_y = at.y;
    }
    return FELL_ERROR_REFUSED;
}

fell_status fell_job_charge(const fell_job *job, uint64_t price, fell_error *err)
{
    if (price > (uint64_t)(INT64_MAX - job->outcome->price))
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "the price is past the limit of %lld",
                         (long long)(INT64_MAX / FELL_MONEY));
    job->outcome->price += (int64_t)price;
    return FELL_OK;
}

static int64_t hundredths(double rate)
{
    return rate > 0 ? llround(fmin(rate, MAX_RATE) * 100) : 0;
}

static fell_soil soil_of(const fell_terrain_set *set, const fell_palette_entry *entry)
{
    const fell_terrain *terrain = fell_terrain_set_describe(set, entry).base;
    if (!terrain)
        return (fell_soil){.cut = 100, .fill = 100};
    return (fell_soil){terrain,
                       hundredths(terrain->cut_rate),
                       hundredths(terrain->fill_rate),
                       hundredths(terrain->clearing_rate),
                       fell_list_has(terrain->themes, "bedrock"),
                       fell_list_has(terrain->themes, "water")};
}

static fell_status use_tool(fell_job *job, fell_error *err)
{
    switch (job->order->tool) {
    case FELL_TOOL_RAISE:
    case FELL_TOOL_LOWER:
    case FELL_TOOL_LEVEL:
    case FELL_TOOL_SMOOTH:
        return fell_job_shape_land(job, err);

    case FELL_TOOL_PLACE:
    case FELL_TOOL_REMOVE:
    case FELL_TOOL_LOCK:
    case FELL_TOOL_UNLOCK:
        return fell_job_mark(job, err);
    case FELL_TOOL_SPRING:
    case FELL_TOOL_PLUG:
        return fell_job_place_springs(job, err);
    case FELL_TOOL_DRAIN:
        return fell_job_drain(job, err);
    case FELL_TOOL_QUAKE:
        return fell_job_quake(job, err);
    case FELL_TOOL_RIVERS:
        return fell_job_make_rivers(job, err);
    case FELL_TOOL_FILL_PITS:
        return fell_job_fill_pits(job, err);
    case FELL_TOOL_ERODE:
        return fell_job_erode(job, err);
    case FELL_TOOL_CARVE:
        return fell_job_carve(job, err);
    case FELL_TOOL_SCALE:
        return fell_job_scale(job, err);
    case FELL_TOOL_ROUTE: /* It brings its own. */
        break;
    }
    return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no tool %d", (int)job->order->tool);
}

fell_job fell_job_of(const fell_context *ctx, const fell_order *order, const fell_view *before,
                     fell_edit *edit, fell_outcome *outcome)
{
    const fell_view *after = edit ? fell_edit_view(edit) : before;
    return (fell_job){.ctx = ctx,
                      .allocator = fell_context_allocator(ctx),
                      .order = order,
                      .edit = edit,
                      .before = before,
                      .after = after,
                      .tiles = fell_view_bounds(after, FELL_PLANE_TERRAIN),
                      .vertices = fell_view_bounds(after, FELL_PLANE_HEIGHT),
                      .outcome = outcome};
}

fell_status fell_job_start(fell_job *job, fell_error *err)
{
    const fell_order *order = job->order;
    const size_t entries = fell_view_palette_size(job->before);
    job->soils = fell_alloc(&job->allocator, entries, sizeof *job->soils);
    if (!job->soils)
        return FELL_FAIL_MEMORY(err);

    for (size_t i = 0; i < entries; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(job->before, i);
        job->soils[i] = soil_of(order->terrain, &entry);
        job->has_bedrock |= job->soils[i].is_bedrock;
    }

    return fell_inventory_create(job->ctx, job->before, &job->inventory, err);
}

void fell_job_release(fell_job *job)
{
    fell_inventory_destroy(job->inventory);
    fell_free(&job->allocator, job->soils);
}

static fell_status carry_out(fell_job *job, fell_error *err)
{
    const fell_order *order = job->order;
    FELL_TRY(fell_job_start(job, err));
    FELL_TRY(job->own_tool ? job->own_tool(job, err) : use_tool(job, err));
    if (!job->has_own_water) {
        FELL_TRY(fell_job_follow_water(job, err));
        FELL_TRY(fell_job_check_structures(job, err));
    }
    FELL_TRY(fell_job_split_routes(job, err));
    FELL_TRY(fell_inventory_save(job->inventory, job->edit, err));
    if (!order->has_budget || job->outcome->price <= order->budget)
        return FELL_OK;

    fell_error_set(err, FELL_ERROR_REFUSED,
                   "not enough funds: the price is %.15g, and the budget %.15g",
                   (double)job->outcome->price / FELL_MONEY, (double)order->budget / FELL_MONEY);
    return fell_job_refuse(job, FELL_REFUSAL_FUNDS,
                           (fell_point){job->outcome->extent.x, job->outcome->extent.y}, err);
}

fell_status fell_job_run(fell_job *job, fell_error *err)
{
    const fell_status status = carry_out(job, err);
    fell_job_release(job);
    return status;
}

fell_status fell_job_plan(fell_job job, fell_map *map, fell_edit **edit, fell_error *err)
{
    FELL_TRY(fell_edit_begin(map, job.order->label, edit, err));
    job.edit = *edit;
    job.after = fell_edit_view(*edit);
    const fell_status status = fell_job_run(&job, err);
    if (status != FELL_OK) {
        fell_edit_abort(*edit);
        *edit = NULL;
    }
    return status;
}

static fell_status plan(const fell_context *ctx, fell_map *map, const fell_order *order,
                        int32_t block_side, fell_tool_function *tool, fell_edit **edit,
                        fell_outcome *outcome, fell_error *err)
{
    const fell_view *view = fell_map_view(map);
    *edit = NULL;
    fell_outcome unwanted;
    const bool is_unmeasured = !outcome;
    outcome = outcome ? outcome : &unwanted;
    *outcome = (fell_outcome){0};
    if (!fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the map has no heights");

    fell_job job = fell_job_of(ctx, order, view, NULL, outcome);
    job.block_side = block_side;
    job.own_tool = tool;
    job.is_unmeasured = is_unmeasured;
    return order->tool == FELL_TOOL_ROUTE ? fell_job_plan_route(job, map, edit, err)
                                          : fell_job_plan(job, map, edit, err);
}

fell_status fell_land_plan_in_blocks(const fell_context *ctx, fell_map *map,
                                     const fell_order *order, int32_t block_side, fell_edit **edit,
                                     fell_outcome *outcome, fell_error *err)
{
    return plan(ctx, map, order, block_side, NULL, edit, outcome, err);
}

fell_status fell_land_plan(const fell_context *ctx, fell_map *map, const fell_order *order,
                           fell_edit **edit, fell_outcome *outcome, fell_error *err)
{
    return plan(ctx, map, order, 0, NULL, edit, outcome, err);
}

fell_status fell_land_form(const fell_context *ctx, fell_map *map, const fell_order *order,
                           fell_tool_function *tool, fell_edit **edit, fell_error *err)
{
    return plan(ctx, map, order, 0, tool, edit, NULL, err);
}
