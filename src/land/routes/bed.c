#include "land/routes/bed.h"

#include "land/routes/structures.h"

#include <stdlib.h>

/* The direction in which a tile climbs: none at a sharp bend, whose two ends share a corner. */
static fell_point climb_of(const fell_course *course, size_t i)
{
    if (course->count == 1)
        return (fell_point){0, 0};
    const fell_course_tile *before = course->items + (i > 0 ? i - 1 : 0);
    const fell_course_tile *after = course->items + (i + 1 < course->count ? i : i - 1);
    const fell_point in = {before[1].at.x - before->at.x, before[1].at.y - before->at.y};
    const fell_point out = {after[1].at.x - after->at.x, after[1].at.y - after->at.y};
    if (in.x * out.x + in.y * out.y <= 0)
        return (fell_point){0, 0};
    return in.x && in.y ? out : in;
}

static void place_stations(fell_bed *bed)
{
    uint32_t last = 0;
    for (size_t i = 0; i < bed->course.count; i++) {
        const fell_point way = climb_of(&bed->course, i);
        fell_pins *pins = &bed->pins[i];
        for (int corner = 0; corner < 4; corner++)
            pins->stations[corner] =
                last + (way.x && corner % 2 == (way.x > 0)) + (way.y && corner / 2 == (way.y > 0));

        pins->entry = last;
        for (int steps = (way.x != 0) + (way.y != 0); steps > 0; steps--, last++)
            bed->stations[last + 1].mm =
                bed->stations[last].mm +
                (way.x && way.y ? FELL_HALF_DIAGONAL_MM : FELL_STRAIGHT_MM);
        pins->exit = last;
    }
    bed->station_count = last + 1;
}

static fell_status measure_ground(const fell_job *job, fell_bed *bed, fell_error *err)
{
    for (size_t i = 0; i < bed->course.count; i++) {
        const fell_rect corners = fell_corners_of(fell_rect_of_point(bed->course.items[i].at));
        fell_pins *pins = &bed->pins[i];
        uint16_t locks[4];
        uint16_t scratch[9];
        FELL_TRY(fell_read(job->before, FELL_PLANE_HEIGHT, corners, pins->heights, err));
        FELL_TRY(fell_job_read_locks(job, corners, locks, scratch, err));
        for (size_t corner = 0; corner < 4; corner++) {
            fell_station *station = &bed->stations[pins->stations[corner]];
            const unsigned held = job->order->overrides_locks ? 0 : locks[corner] & FELL_LOCK_ANY;
            pins->built |= (uint8_t)((held == FELL_LOCK_STRUCTURE) << corner);
            if (held && !station->is_fixed)
                *station = (fell_station){station->mm, .is_fixed = true};
            if (held || !station->is_fixed) {
                station->ground += pins->heights[corner];
                station->bed++; /* Counts the pins, for now. */
            }
        }
    }

    for (fell_station *at = bed->stations; at < bed->stations + bed->station_count; at++)
        at->ground = (at->ground + at->bed / 2) / at->bed * FELL_FINE;
    return FELL_OK;
}

static fell_status choose_profile(const fell_job *job, fell_bed *bed, fell_error *err)
{
    const fell_order *order = job->order;
    if (order->has_height)
        bed->stations[0] =
            (fell_station){.ground = (int64_t)order->height * FELL_FINE, .is_fixed = true};
    if (!order->follows_land) {
        for (size_t i = 0; i < bed->station_count; i++)
            bed->stations[i].bed = bed->stations[0].ground + order->grade * bed->stations[i].mm;
        return FELL_OK;
    }

    uint64_t *room = fell_alloc(&job->allocator, bed->station_count, 4 * sizeof *room);
    if (!room)
        return FELL_FAIL_MEMORY(err);
    fell_profile_fit(bed->stations, bed->station_count, order->grade, room);
    fell_free(&job->allocator, room);
    return FELL_OK;
}

fell_status fell_bed_design(const fell_job *job, const fell_point *points, size_t count,
                            fell_bed *bed, fell_error *err)
{
    *bed = (fell_bed){0};
    FELL_TRY(fell_course_trace(&job->allocator, &(fell_route){.tiles = points, .count = count},
                               &bed->course, err));
    bed->pins = fell_alloc_zeroed(&job->allocator, bed->course.count, sizeof *bed->pins);
    bed->stations =
        fell_alloc_zeroed(&job->allocator, 2 * bed->course.count + 1, sizeof *bed->stations);
    if (!bed->pins || !bed->stations)
        return FELL_FAIL_MEMORY(err);

    place_stations(bed);
    FELL_TRY(measure_ground(job, bed, err));
    return choose_profile(job, bed, err);
}

void fell_bed_release(const fell_allocator *allocator, fell_bed *bed)
{
    FELL_FREE_ALL(allocator, bed->course.items, bed->pins, bed->stations);
    *bed = (fell_bed){0};
}

int32_t fell_station_height(const fell_station *station)
{
    return fell_clamp(fell_floor_div(station->bed + FELL_FINE / 2, FELL_FINE), INT32_MIN / 2,
                      INT32_MAX / 2);
}

/*
 * A route that is crossed on its slope tilts the crossing sideways, and one that runs alongside has
 * rounded its heights in its own way. Their corners can stay where our middle line meets them.
 */
bool fell_bed_may_spare(const fell_bed *bed, const fell_order *order, size_t tile, int corner)
{
    const fell_pins *pins = &bed->pins[tile];
    return pins->built >> corner & 1 && (pins->stations[corner] || !order->has_height) &&
           (order->follows_land ||
            abs(pins->heights[corner] -
                fell_station_height(&bed->stations[pins->stations[corner]])) <= FELL_JOINT);
}

bool fell_bed_spares(const fell_bed *bed, const fell_order *order, size_t tile, int corner)
{
    const fell_station *station = &bed->stations[bed->pins[tile].stations[corner]];
    return fell_bed_may_spare(bed, order, tile, corner) &&
           llabs(fell_station_height(station) - station->ground / FELL_FINE) <= FELL_JOINT;
}

/* A tile adds its rate to the price of each step at each of its corners. */
fell_status fell_bed_min_price(const fell_job *job, const fell_bed *bed, int64_t *price,
                               fell_error *err)
{
    double sum = 0;
    for (size_t i = 0; i < bed->course.count; i++) {
        const fell_course_tile *tile = &bed->course.items[i];
        uint16_t terrain;
        FELL_TRY(fell_read(job->before, FELL_PLANE_TERRAIN, fell_rect_of_point(tile->at), &terrain,
                           err));
        sum += tile->price;
        for (int corner = 0; corner < 4 && tile->support == FELL_SUPPORT_GROUND; corner++) {
            const int32_t rise =
                fell_station_height(&bed->stations[bed->pins[i].stations[corner]]) -
                bed->pins[i].heights[corner];
            const int64_t rate = rise > 0 ? job->soils[terrain].fill : job->soils[terrain].cut;
            sum += bed->pins[i].built >> corner & 1 ? 0 : (double)rate * abs(rise) / 100;
        }
    }
    *price = sum < (double)(INT64_MAX / FELL_MONEY / 2) ? (int64_t)sum * FELL_MONEY : INT64_MAX / 2;
    return FELL_OK;
}
