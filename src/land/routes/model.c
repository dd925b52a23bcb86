#include "land/routes/model.h"

#include "land/routes/bed.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The straight tiles after a bend. Bend after bend, they make a circle of about 100 m, or 40 m,
     * in radius. */
    TRACK_RUN = 5,
    ROAD_RUN = 2,
    FOREIGN_COST = 1000, /* Keeps a road off a track, except to cross it. */
    MAX_STEP_COST = 1000000,
    /* A coarse line gets less than the whole grade, since the fine one cuts its corners. */
    COARSE_GRADE_PERCENT = 90,
    RAMP_UNIT = 1024,
};

static fell_status read_end_height(const fell_job *job, fell_point tile, int32_t *height,
                                   fell_error *err)
{
    fell_route_ground ground;
    FELL_TRY(fell_route_ground_read(job->before, job->inventory, tile, &ground, err));
    *height = fell_route_ground_height(&ground) * FELL_LINE_FINE;
    return FELL_OK;
}

fell_status fell_line_model_start(fell_route_survey *survey, fell_line_weights weights,
                                  fell_line_model *model, fell_error *err)
{
    const fell_order *order = survey->job->order;
    const int32_t pitch = survey->pitch;
    const int64_t rise = (int64_t)order->grade * FELL_STRAIGHT_MM * FELL_LINE_FINE * pitch *
                         (pitch > 1 ? COARSE_GRADE_PERCENT : 100) / 100;
    const uint32_t length = weights.length * (uint32_t)pitch;
    const int32_t run = strcmp(order->kind, "road") == 0 ? ROAD_RUN : TRACK_RUN;
    *model = (fell_line_model){
        .survey = survey,
        .count = order->point_count,
        .rises = {(int32_t)(rise / FELL_FINE), (int32_t)(rise / FELL_FINE * 141 / 100)},
        .run = (run + pitch - 1) / pitch,
        .lengths = {length, (length * 141 + 99) / 100},
        .bend_cost = weights.length * (uint32_t)(run - 1) + length / 2,
        .ramp_factor = ((int64_t)2 * RAMP_UNIT * FELL_FINE << 3 * weights.caution) /
                       fell_max64((int64_t)order->grade * FELL_STRAIGHT_MM, FELL_FINE / 4)};
    for (size_t i = 0; i < model->count; i++)
        model->waypoints[i] = (fell_point){order->points[i].x / pitch, order->points[i].y / pitch};

    FELL_TRY(read_end_height(survey->job, order->points[0], &model->start_height, err));
    if (order->has_height)
        model->start_height = fell_clamp(order->height, 0, UINT16_MAX) * FELL_LINE_FINE;
    return read_end_height(survey->job, order->points[model->count - 1], &model->end_height, err);
}

static void pass_waypoints(const fell_line_model *model, fell_line_end *end)
{
    while (end->leg < model->count && fell_point_equal(model->waypoints[end->leg], end->node))
        end->leg++;
}

fell_line_end fell_line_start(const fell_line_model *model, int heading)
{
    fell_line_end start = {
        .node = model->waypoints[0], .height = model->start_height, .heading = (uint8_t)heading};
    pass_waypoints(model, &start);
    return start;
}

static bool has_ground(const fell_route_survey *survey, const fell_route_site *site)
{
    return site->hindrance == FELL_HINDRANCE_NONE ||
           (site->hindrance == FELL_HINDRANCE_BANK && survey->pitch > 1 && !survey->builds);
}

bool fell_line_is_blocked(const fell_route_survey *survey, const fell_route_site *site)
{
    return site->is_shunned || (!has_ground(survey, site) &&
                                (!survey->builds || site->hindrance >= FELL_HINDRANCE_LOCK));
}

/*
 * A line that is too low for a bridge, or misses another height that it must have, is not barred.
 * It pays for the ramps that the bed will get on either side.
 */
static int64_t ramp_cost(const fell_line_model *model, int64_t miss)
{
    return miss > 0 ? miss * (10 + miss * model->ramp_factor / RAMP_UNIT) : 0;
}

static int64_t pin_cost(const fell_soil *soil, int32_t rise, int32_t cut_room, int32_t fill_room)
{
    const int64_t price = fell_bank_price(abs(rise), rise > 0 ? fill_room : cut_room);
    return (rise > 0 ? soil->fill : soil->cut) * fell_min64(price, INT32_MAX);
}

static int64_t ground_cost(const fell_line_model *model, const fell_route_site *site, int heading,
                           int32_t height)
{
    const fell_soil *soil = &model->survey->job->soils[site->soil];
    const int64_t fees = site->is_foreign * FOREIGN_COST +
                         (site->occupant == FELL_OCCUPANT_TREES ? soil->clearing / 100 : 0);
    if (site->is_built_beside)
        return fees + ramp_cost(model, abs(height - site->ground) - FELL_JOINT);

    const int32_t slopes[] = {site->south, site->east - site->south, site->east,
                              site->east + site->south};
    const int32_t across = fell_min(abs(slopes[heading % 4]), FELL_MAX_STEP);
    const int32_t miss =
        fell_max(fell_band_excess(site->bed, height), fell_band_excess(site->corner, height));
    int32_t rise = height - site->ground;
    /* Within a wide node, the line can shift to where the slope has its height. */
    const int32_t play = across * (model->survey->pitch - 1) / 3;
    rise = rise > 0 ? fell_max(rise - play, 0) : fell_min(rise + play, 0);

    const int32_t tight = fell_bank_room(across, true);
    const int32_t wide = fell_bank_room(across, false);
    const int64_t earth = pin_cost(soil, rise - across / 2, tight, wide) +
                          pin_cost(soil, rise + across / 2, wide, tight) +
                          (heading % 2 ? pin_cost(soil, rise, UINT16_MAX, UINT16_MAX) : 0);
    const int64_t bumps = (soil->cut + soil->fill) * site->roughness * FELL_BANK_UNIT;
    return fees + 4 * (earth + bumps) / ((int64_t)100 * FELL_BANK_UNIT) + ramp_cost(model, miss);
}

static int64_t structure_cost(const fell_line_model *model, const fell_route_site *site,
                              int heading, int32_t height)
{
    const int32_t deck = fell_max(height, site->clearance);
    const int32_t floor = fell_min(height, site->ground - FELL_HEADROOM);
    const int64_t bridge =
        fell_structure_price(FELL_SUPPORT_BRIDGE, deck - site->ground, heading % 2) +
        ramp_cost(model, deck - height);
    const int64_t tunnel =
        fell_structure_price(FELL_SUPPORT_TUNNEL, floor - site->ground, heading % 2) +
        ramp_cost(model, height - floor);
    if (fell_band_is_empty(site->others))
        return fell_min64(bridge, tunnel);

    const int32_t apart = fell_band_excess(site->others, height);
    const int64_t own = fell_min64(bridge, tunnel) + ramp_cost(model, FELL_HEADROOM - apart);
    return site->is_foreign ? own : fell_min64(own, ramp_cost(model, apart - FELL_JOINT));
}

static uint32_t step_cost(const fell_line_model *model, const fell_route_site *site, int heading,
                          int32_t height)
{
    const fell_route_survey *survey = model->survey;
    const int32_t steps = (height + FELL_LINE_FINE / 2) / FELL_LINE_FINE;
    if (fell_line_is_blocked(survey, site))
        return FELL_BLOCKED_COST + model->lengths[heading % 2];

    int64_t cost =
        has_ground(survey, site) ? ground_cost(model, site, heading, steps) : MAX_STEP_COST;
    if (survey->builds && (cost > fell_structure_price(FELL_SUPPORT_BRIDGE, 0, false) ||
                           !fell_band_is_empty(site->others)))
        cost = fell_min64(cost, structure_cost(model, site, heading, steps));
    return fell_cost_sum((uint64_t)fell_min64(cost, MAX_STEP_COST) * (uint64_t)survey->pitch,
                         model->lengths[heading % 2]);
}

/* Takes all of `ends` one step on. Those that have the same height so far share the work. */
static void take_step(const fell_line_model *model, int32_t rise, fell_line_end ends[FELL_CLIMBS])
{
    fell_line_end next = ends[0];
    next.node = fell_go(next.node, next.heading);
    pass_waypoints(model, &next);

    const fell_route_site *site = fell_route_survey_site(model->survey, next.node);
    const bool is_complete = next.leg == model->count;
    const int32_t aims[FELL_CLIMBS] = {
        is_complete ? model->end_height
                    : fell_max(site->ground,
                               site->hindrance == FELL_HINDRANCE_WATER ? site->clearance : 0) *
                          FELL_LINE_FINE,
        UINT16_MAX * FELL_LINE_FINE, 0};
    uint32_t costs[FELL_CLIMBS];
    for (fell_climb climb = 0; climb < FELL_CLIMBS; climb++) {
        next.height = fell_clamp(aims[climb], ends[climb].height - rise, ends[climb].height + rise);
        costs[climb] = climb > 0 && next.height == ends[0].height
                           ? costs[0]
                           : step_cost(model, site, next.heading, next.height);
        const uint64_t miss =
            is_complete ? (uint64_t)abs(next.height - model->end_height) * FELL_MISS_COST : 0;
        next.cost = fell_cost_sum(ends[climb].cost, costs[climb] + miss);
        ends[climb] = next;
    }
}

int fell_line_move(const fell_line_model *model, const fell_line_end *from, int turn,
                   fell_line_end ends[FELL_CLIMBS])
{
    fell_line_end start = *from;
    start.heading = (uint8_t)((from->heading + turn + FELL_WAYS) % FELL_WAYS);
    start.cost = fell_cost_sum(from->cost, turn ? model->bend_cost : 0);
    for (fell_climb climb = 0; climb < FELL_CLIMBS; climb++)
        ends[climb] = start;

    for (int32_t step = 0; step < (turn ? model->run : 1) && ends->leg < model->count; step++) {
        if (!fell_rect_has_point(model->survey->nodes, fell_go(ends->node, ends->heading)))
            return 0;
        /* The tile of a bend is as long as a straight one. */
        const bool is_diagonal =
            start.heading % 2 && !(turn && step == 0 && model->survey->pitch == 1);
        take_step(model, model->rises[is_diagonal], ends);
    }

    int count = 1;
    for (fell_climb climb = 1; climb < FELL_CLIMBS; climb++)
        if (ends[climb].height != ends->height || ends[climb].cost < ends->cost)
            ends[count++] = ends[climb];
    return count;
}
