/*
 * The cheapest profile within a grade. The cost of the best profile up to a station, as a function
 * of its height there, is convex and piecewise linear, so two heaps of its kinks describe it. The
 * method is known as the slope trick.
 */
#include "base/integer.h"
#include "land/routes/bed.h"

#include <fellmap/internal/heap.h>

#include <assert.h>

/* Added to a signed height, this gives a key that sorts in the same order. */
#define KEY_BIAS (UINT64_C(1) << 63)

/* The kinks on one side of the minimum, nearest first. Those on the left are negated. */
typedef struct kinks {
    fell_heap heap;
    int64_t shift; /* Counts as added to each of them, so that all can move at once. */
} kinks;

static void push(kinks *side, int64_t value)
{
    fell_heap_push(&side->heap, (uint64_t)(value - side->shift) + KEY_BIAS);
}

static int64_t nearest(const kinks *side)
{
    return (int64_t)(fell_heap_peek(&side->heap) - KEY_BIAS) + side->shift;
}

static int64_t pop(kinks *side)
{
    return (int64_t)(fell_heap_pop(&side->heap) - KEY_BIAS) + side->shift;
}

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return fell_min64(fell_max64(value, low), high);
}

static void narrow(fell_station *station, const fell_station *neighbor, int32_t grade)
{
    const int64_t slack =
        grade * fell_max64(station->mm - neighbor->mm, neighbor->mm - station->mm);
    station->lowest = fell_max64(station->lowest, neighbor->lowest - slack);
    station->highest = fell_min64(station->highest, neighbor->highest + slack);
}

static void fix(fell_station *station)
{
    station->lowest = station->highest = clamp(station->ground, station->lowest, station->highest);
}

static void find_bands(fell_station *stations, size_t count, int32_t grade)
{
    for (size_t i = 0; i < count; i++) {
        stations[i].lowest = INT64_MIN / 2;
        stations[i].highest = INT64_MAX / 2;
    }

    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < count; i++) {
            if (i > 0)
                narrow(&stations[i], &stations[i - 1], grade);
            if (round == 0 ? stations[i].is_fixed : i == (round == 1 ? 0 : count - 1))
                fix(&stations[i]);
        }
        for (size_t i = count - 1; i-- > 0;)
            narrow(&stations[i], &stations[i + 1], grade);
    }
}

void fell_profile_fit(fell_station *stations, size_t count, int32_t grade, uint64_t *room)
{
    assert(count > 0);
    kinks left = {.heap = {.items = room, .capacity = 2 * count}};
    kinks right = {.heap = {.items = room + 2 * count, .capacity = 2 * count}};

    /* With every aim inside its band, clamping the best free profile only brings it nearer. */
    find_bands(stations, count, grade);
    for (size_t i = 0; i < count; i++) {
        const int64_t aim = clamp(stations[i].ground, stations[i].lowest, stations[i].highest);
        left.shift = right.shift = grade * stations[i].mm;
        push(&left, -aim);
        push(&right, -pop(&left));
        push(&right, aim);
        push(&left, -pop(&right));
        stations[i].bed = clamp(aim, -nearest(&left), nearest(&right));
    }

    /* Going back, each bed moves as little as it must to be within the grade of the next. */
    for (size_t i = count - 1; i-- > 0;) {
        const int64_t slack = grade * (stations[i + 1].mm - stations[i].mm);
        stations[i].bed =
            clamp(stations[i].bed, stations[i + 1].bed - slack, stations[i + 1].bed + slack);
    }

    for (size_t i = 0; i < count; i++)
        stations[i].bed = clamp(stations[i].bed, stations[i].lowest, stations[i].highest);
}
