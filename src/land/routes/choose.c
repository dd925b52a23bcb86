/*
 * Chooses among the beds that an order could have. Each is tried in an edit of its own, without a
 * word to the caller, so every price that is compared is one that would be paid.
 */
#include "land/routes/find.h"
#include "land/routes/supports.h"

#include <fellmap/internal/landscaping.h>

#include <stdlib.h>
#include <string.h>

enum {
    MAX_REPAIRS = 4,    /* Lines that are tried after one was refused. */
    MAX_MISS = 20,      /* Steps from the ground, within which a route has arrived. */
    SHUNNED_RADIUS = 1, /* Around the place of that refusal. */
    /* What the length of a tile counts for in a search. It is not paid. */
    LENGTH_COST = 150,
    THRIFTY_LENGTH_COST = 10,
};

typedef enum structure_use {
    STRUCTURES_NONE,
    STRUCTURES_NEEDED,
    STRUCTURES_CHEAPER,
} structure_use;

typedef struct route_trial {
    fell_bed bed;
    fell_status status; /* FELL_OK or FELL_ERROR_REFUSED. */
    fell_outcome outcome;
    fell_error error;
} route_trial;

typedef struct route_chooser {
    fell_job job; /* It only looks. */
    fell_order quiet;
    fell_map *map;
    fell_route_survey survey;
    bool must_arrive; /* A bed that ends far off the ground is not tried. */
    route_trial last;
    route_trial best; /* Or while all are refused, the one whose refusal is to be told. */
    fell_edit *edit;  /* That of `best`, if it is still open. */
} route_chooser;

int32_t fell_route_default_grade(const char *kind)
{
    return strcmp(kind, "road") == 0 ? 1000 : strcmp(kind, "track") == 0 ? 200 : 0;
}

static fell_status check_order(const fell_job *job, fell_error *err)
{
    const fell_order *order = job->order;
    if (!fell_route_kind(order->kind))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a route is a road, a track or a canal");
    if (order->point_count < 2)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a route needs two or more waypoints");
    if (order->grade > FELL_MAX_GRADE || order->grade < (order->follows_land ? 0 : -FELL_MAX_GRADE))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a route cannot have a grade of %g%%",
                         order->grade / 100.0);
    if (order->finds_line && !order->follows_land)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a line is found within a greatest grade, not at an exact one");

    for (size_t i = 0; i < order->point_count; i++)
        if (!fell_rect_has_point(job->tiles, order->points[i]))
            return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                             "%d,%d is not among the map's %dx%d tiles, which count from 0,0",
                             order->points[i].x, order->points[i].y, job->tiles.width,
                             job->tiles.height);
    return FELL_OK;
}

static void close_edit(route_chooser *c)
{
    fell_edit_abort(c->edit);
    c->edit = NULL;
}

static fell_status lay(route_chooser *c, const fell_order *order, const fell_bed *bed,
                       fell_outcome *outcome, fell_error *err)
{
    close_edit(c);
    *outcome = (fell_outcome){0};
    fell_job job = fell_job_of(c->job.ctx, order, c->job.before, NULL, outcome);
    job.block_side = c->job.block_side;
    job.own_tool = fell_job_lay_bed;
    job.argument = bed;
    return fell_job_plan(job, c->map, &c->edit, err);
}

static fell_status need_survey(route_chooser *c, fell_error *err)
{
    return c->survey.job ? FELL_OK : fell_route_survey_start(&c->job, 1, &c->survey, err);
}

static bool has_best(const route_chooser *c)
{
    return c->best.bed.course.count > 0 && c->best.status == FELL_OK;
}

static fell_status design(route_chooser *c, const fell_point *points, size_t count,
                          structure_use use, fell_error *err)
{
    FELL_TRY(fell_bed_design(&c->job, points, count, &c->last.bed, err));
    if (use == STRUCTURES_NONE)
        return FELL_OK;
    FELL_TRY(need_survey(c, err));
    return fell_bed_fit_supports(&c->survey, use == STRUCTURES_CHEAPER, &c->last.bed, err);
}

/* How far above the ground a bed ends. */
static int32_t miss_at_end(const fell_bed *bed)
{
    const fell_station *last = &bed->stations[bed->station_count - 1];
    return fell_station_height(last) - (int32_t)(last->ground / FELL_FINE);
}

static void keep_last(route_chooser *c)
{
    fell_bed_release(&c->job.allocator, &c->best.bed);
    c->best = c->last;
    c->last.bed = (fell_bed){0};
}

/* Fails only for another reason than a refusal. */
static fell_status try_line(route_chooser *c, const fell_point *points, size_t count,
                            structure_use use, fell_error *err)
{
    route_trial *t = &c->last;
    fell_bed_release(&c->job.allocator, &t->bed);
    t->outcome = (fell_outcome){0};
    t->status = design(c, points, count, use, &t->error);

    /* Moving the earth for a hopeless one might take longer than all the rest. */
    int64_t min_price = 0;
    if (t->status == FELL_OK && has_best(c))
        t->status = fell_bed_min_price(&c->job, &t->bed, &min_price, &t->error);
    if (t->status == FELL_OK && has_best(c) &&
        (min_price >= c->best.outcome.price ||
         (c->must_arrive && abs(miss_at_end(&t->bed)) > MAX_MISS)))
        return FELL_OK;

    if (t->status == FELL_OK)
        t->status = lay(c, &c->quiet, &t->bed, &t->outcome, &t->error);
    if (t->status != FELL_OK && t->status != FELL_ERROR_REFUSED) {
        if (err)
            *err = t->error;
        return t->status;
    }

    if (c->best.bed.course.count == 0 ||
        (t->status == FELL_OK && (!has_best(c) || t->outcome.price < c->best.outcome.price)))
        keep_last(c);
    else if (t->status == FELL_OK)
        close_edit(c);
    return FELL_OK;
}

static fell_status try_waypoints(route_chooser *c, structure_use use, fell_error *err)
{
    return try_line(c, c->quiet.points, c->quiet.point_count, use, err);
}

static bool has_structures(const fell_bed *bed)
{
    for (size_t i = 0; i < bed->course.count; i++)
        if (bed->course.items[i].support != FELL_SUPPORT_GROUND)
            return true;
    return false;
}

/* Whether a refusal is for what a bridge may get past. */
static fell_status needs_structures(route_chooser *c, const route_trial *plain, bool *needs,
                                    fell_error *err)
{
    const fell_outcome *outcome = &plain->outcome;
    *needs =
        (outcome->refusal == FELL_REFUSAL_PROTECTED || outcome->refusal == FELL_REFUSAL_SITE) &&
        strcmp(c->quiet.kind, "canal") != 0 && plain->bed.course.count <= FELL_MAX_FITTED_TILES;
    if (!*needs)
        return FELL_OK;

    FELL_TRY(need_survey(c, err));
    *needs =
        fell_route_survey_site(&c->survey, outcome->refused_at)->hindrance != FELL_HINDRANCE_LOCK;
    return fell_route_survey_check(&c->survey, err);
}

static fell_status choose_plainly(route_chooser *c, fell_error *err)
{
    bool needs;
    FELL_TRY(try_waypoints(c, STRUCTURES_NONE, err));
    FELL_TRY(needs_structures(c, &c->best, &needs, err));
    if (!needs)
        return FELL_OK;

    FELL_TRY(try_waypoints(c, STRUCTURES_NEEDED, err));
    /* The first refusal may name a bank or water that the second try has bridged. */
    const fell_hindrance first =
        fell_route_survey_site(&c->survey, c->best.outcome.refused_at)->hindrance;
    if (!has_best(c) && has_structures(&c->last.bed) && first != FELL_HINDRANCE_NONE &&
        first != FELL_HINDRANCE_TERRAIN)
        keep_last(c);
    return FELL_OK;
}

/* A route without structures may cross a canal on the level, but one that is free to build does
 * not. */
static fell_status try_as_drawn(route_chooser *c, fell_error *err)
{
    const fell_route line = {.tiles = c->quiet.points, .count = c->quiet.point_count};
    for (fell_route_step step = {0};
         has_best(c) && c->survey.builds && fell_route_next(&line, &step);) {
        uint16_t value;
        FELL_TRY(fell_read(c->job.before, FELL_PLANE_OBJECTS, fell_rect_of_point(step.tile), &value,
                           err));
        if (fell_inventory_occupant(c->job.inventory, value) == FELL_OCCUPANT_CANAL)
            return FELL_OK;
    }

    bool needs;
    FELL_TRY(try_waypoints(c, STRUCTURES_NONE, err));
    FELL_TRY(needs_structures(c, &c->last, &needs, err));
    return needs ? try_waypoints(c, STRUCTURES_NEEDED, err) : FELL_OK;
}

static void shun(route_chooser *c, fell_point place)
{
    const fell_rect area = fell_rect_grown(fell_rect_of_point(place), SHUNNED_RADIUS, c->job.tiles);
    for (int32_t y = area.y; y < area.y + area.height; y++)
        for (int32_t x = area.x; x < area.x + area.width; x++)
            fell_route_survey_site(&c->survey, (fell_point){x, y})->is_shunned = true;
}

/* Searches until a line can be laid. The model is only an estimate, so one may be refused after
 * all. */
static fell_status try_found_lines(route_chooser *c, uint32_t length_cost, fell_error *err)
{
    fell_line_weights weights = {.length = length_cost};
    bool is_thorough = false;
    for (int repairs = 0; repairs <= MAX_REPAIRS; repairs++) {
        fell_found_line line;
        fell_status status = fell_find_line(&c->survey, weights, is_thorough, &line, err);
        c->last.status = FELL_ERROR_REFUSED;
        if (status == FELL_OK && line.tiles.count > 0)
            status = try_line(c, line.tiles.items, line.tiles.count, STRUCTURES_CHEAPER, err);
        fell_free(&c->job.allocator, line.tiles.items);
        if (status != FELL_OK || c->last.status == FELL_OK)
            return status;

        if (line.tiles.count == 0 || line.is_blocked) {
            if (is_thorough)
                break;
            is_thorough = true;
        } else if (weights.caution++ > 0) {
            shun(c, c->last.outcome.refused_at);
        }
    }
    return FELL_OK;
}

/* No search gets a route onto these. */
static bool has_hopeless_end(route_chooser *c)
{
    const fell_point ends[] = {c->quiet.points[0], c->quiet.points[c->quiet.point_count - 1]};
    for (size_t i = 0; i < FELL_COUNT(ends); i++) {
        const fell_hindrance hindrance = fell_route_survey_site(&c->survey, ends[i])->hindrance;
        if (hindrance != FELL_HINDRANCE_NONE && hindrance != FELL_HINDRANCE_BANK &&
            hindrance != FELL_HINDRANCE_LOCK) {
            c->best.outcome.refused_at = ends[i];
            return true;
        }
    }
    return false;
}

static fell_status choose_freely(route_chooser *c, fell_error *err)
{
    const fell_order *order = c->job.order;
    FELL_TRY(need_survey(c, err));
    if (order->finds_line && has_hopeless_end(c)) {
        const fell_point end = c->best.outcome.refused_at;
        FELL_TRY(try_line(c, &end, 1, STRUCTURES_CHEAPER, err));
        if (!has_best(c))
            return FELL_OK;
        fell_bed_release(&c->job.allocator, &c->best.bed);
    }

    if (order->finds_line)
        FELL_TRY(try_found_lines(c, LENGTH_COST, err));
    c->must_arrive = has_best(c) && abs(miss_at_end(&c->best.bed)) <= MAX_MISS;
    FELL_TRY(try_waypoints(c, STRUCTURES_CHEAPER, err));
    c->must_arrive = false;
    FELL_TRY(try_as_drawn(c, err));
    if (order->finds_line && order->has_budget && has_best(c) &&
        c->best.outcome.price > order->budget)
        FELL_TRY(try_found_lines(c, THRIFTY_LENGTH_COST, err));
    return FELL_OK;
}

static fell_status tell_route(const route_chooser *c, fell_error *err)
{
    const fell_order *order = c->job.order;
    const fell_route model = {fell_route_kind(order->kind), order->grade,
                              .follows_land = order->follows_land};
    if (!order->on_route)
        return FELL_OK;

    FELL_TRY(fell_course_record(c->job.inventory, model, &c->best.bed.course, err));
    order->on_route(order->user,
                    &c->job.inventory->routes.items[c->job.inventory->routes.count - 1]);
    return FELL_OK;
}

static void warn_of_miss(const route_chooser *c)
{
    const int32_t miss = miss_at_end(&c->best.bed);
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the cheapest line ends %.1f m %s where the ground was",
                   abs(miss) / 10.0, miss > 0 ? "above" : "below");
    fell_error_hint(&warning, "a waypoint off to one side gives it the length to get there");
    if (c->quiet.finds_line && abs(miss) > MAX_MISS)
        fell_context_warn(c->job.ctx, &warning);
}

static fell_status tell_refusal(const route_chooser *c, fell_error *err)
{
    if (!err)
        return FELL_ERROR_REFUSED;
    *err = c->best.error;
    if (c->quiet.finds_line) {
        fell_error_set(err, FELL_ERROR_REFUSED, "no way was found, and on the best line %s",
                       c->best.error.message);
        fell_job_refuse(&c->job, c->best.outcome.refusal, c->best.outcome.refused_at, err);
    }
    return FELL_ERROR_REFUSED;
}

static fell_status choose(route_chooser *c, fell_outcome *outcome, fell_error *err)
{
    const fell_order *order = c->job.order;
    FELL_TRY(check_order(&c->job, err));
    FELL_TRY(fell_job_start(&c->job, err));
    FELL_TRY(
        (order->finds_line || order->builds_structures ? choose_freely : choose_plainly)(c, err));
    FELL_TRY(tell_route(c, err));

    *outcome = c->best.outcome;
    if (c->best.status != FELL_OK)
        return tell_refusal(c, err);
    warn_of_miss(c);

    const bool has_news = (order->on_loss && outcome->destroyed) ||
                          (order->on_flood && outcome->flooded) ||
                          (order->has_budget && outcome->price > order->budget);
    return c->edit && !has_news ? FELL_OK : lay(c, order, &c->best.bed, outcome, err);
}

fell_status fell_job_plan_route(fell_job job, fell_map *map, fell_edit **edit, fell_error *err)
{
    route_chooser c = {.job = job, .quiet = *job.order, .map = map};
    c.job.outcome = &c.last.outcome;
    c.quiet.has_budget = false;
    c.quiet.on_loss = NULL;
    c.quiet.on_flood = NULL;

    const fell_status status = choose(&c, job.outcome, err);
    if (status != FELL_OK)
        close_edit(&c);
    *edit = c.edit;
    fell_bed_release(&job.allocator, &c.last.bed);
    fell_bed_release(&job.allocator, &c.best.bed);
    fell_route_survey_release(&c.survey);
    fell_job_release(&c.job);
    return status;
}
