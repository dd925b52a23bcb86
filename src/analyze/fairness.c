/* Sums a survey up in one number. */
#include "analyze/fairness.h"

#include "base/integer.h"
#include "walk/costs.h"

#include <fellmap/internal/error.h>

enum {
    MOVES = 5,
    BITS = 16, /* For each of the figures. */
};

typedef struct range {
    int64_t min, max;
} range;

static void add(range *r, int64_t value)
{
    *r = (range){fell_min64(r->min, value), fell_max64(r->max, value)};
}

static uint64_t weigh(const fell_balance *survey)
{
    range villages = {INT32_MAX, 0};
    range territory = villages;
    range enemies = villages;
    int64_t cut_off = 0;
    for (size_t i = 0; i < survey->side_count; i++) {
        const fell_side *side = &survey->sides[i];
        int64_t nearest = INT32_MAX;
        for (size_t other = 0; other < survey->side_count; other++) {
            const int32_t turns = side->to_sides[other].turns;
            cut_off += other != i && turns < 0;
            nearest = other != i && turns >= 0 ? fell_min64(nearest, turns) : nearest;
        }
        add(&villages, side->villages_first);
        add(&territory, side->territory);
        add(&enemies, nearest);
    }

    const int64_t figures[] = {cut_off, villages.max - villages.min,
                               100 * (territory.max - territory.min) / fell_max64(territory.max, 1),
                               enemies.max - enemies.min};
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        sum = sum << BITS | (uint64_t)fell_clamp(figures[i], 0, (1 << BITS) - 1);
    return sum;
}

fell_status fell_view_balance_on_foot(const fell_context *ctx, const fell_view *view,
                                      const fell_terrain_set *terrain, fell_balance *balance,
                                      fell_error *err)
{
    return fell_view_balance(ctx, view, terrain, fell_foot_movement(terrain), MOVES, balance, err);
}

fell_status fell_view_unfairness(const fell_context *ctx, const fell_view *view,
                                 const fell_terrain_set *terrain, uint64_t *unfairness,
                                 fell_error *err)
{
    fell_balance survey;
    fell_status status = fell_view_balance_on_foot(ctx, view, terrain, &survey, err);
    if (status == FELL_OK && survey.side_count < 2)
        status = FELL_FAIL(err, FELL_ERROR_INPUT,
                           "the map has no two starts, so no seed is fairer than another");
    *unfairness = status == FELL_OK ? weigh(&survey) : 0;
    fell_balance_release(&survey);
    return status;
}
