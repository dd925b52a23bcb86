/* Finds the scale at which heights keep their shape under a slope rule. */
#include "formats/heightmap/gauge.h"
#include "formats/heightmap/targets.h"

#include <math.h>
#include <stdlib.h>

/* Land with fewer tiles over the limit than the first share stays true to scale. Other land is
 * scaled until only the second share is left. */
#define TOLERATED_SHARE 0.02
#define REMAINING_SHARE 0.005
/* Of the land's height. The summit may lose that much, or FELL_MAX_STEP if that is more. */
#define SUMMIT_LOSS 0.03

typedef struct slope_survey {
    const fell_slope_rule *rule;
    fell_gauge gauge;
    int32_t width;
    uint16_t *rises;  /* Of a row of tiles. */
    uint64_t *counts; /* Of the tiles with each rise. Level sea is left out. */
    fell_extremes extremes;
    /* A tile is as high as its lowest corner here, so that a spike is no summit. */
    fell_point summit;
    uint16_t summit_height;
    double summit_scale;
} slope_survey;

static void find_summit(void *user, const uint16_t *above, const uint16_t *row, int32_t y)
{
    slope_survey *s = user;
    uint16_t highest = 0;
    for (int32_t x = 1; above && x < s->width; x++)
        highest = MAX(highest, MIN(MIN(above[x - 1], above[x]), MIN(row[x - 1], row[x])));
    if (highest <= s->summit_height)
        return;

    int32_t x = 1;
    while (MIN(MIN(above[x - 1], above[x]), MIN(row[x - 1], row[x])) < highest)
        x++;
    s->summit = (fell_point){x, y};
    s->summit_height = highest;
}

fell_status fell_surface_summit(const fell_context *ctx, const fell_surface *heights,
                                fell_point *summit, fell_error *err)
{
    slope_survey s = {.width = heights->width};
    FELL_TRY(fell_surface_scan_rows(ctx, heights, "measuring", find_summit, &s, err));
    *summit = s.summit;
    return FELL_OK;
}

static uint16_t distance(uint16_t a, uint16_t b)
{
    return (uint16_t)(MAX(a, b) - MIN(a, b));
}

static void count_rises(void *user, const uint16_t *above, const uint16_t *row, int32_t y)
{
    slope_survey *s = user;
    fell_extremes_add(&s->extremes, row, (size_t)s->width);
    find_summit(s, above, row, y);
    if (!above)
        return;

    const int32_t tiles = s->width - 1;
    uint16_t *restrict rises = s->rises;
    for (int32_t x = 0; s->rule->binds_diagonals && x < tiles; x++)
        rises[x] = (uint16_t)(MAX(MAX(above[x], above[x + 1]), MAX(row[x], row[x + 1])) -
                              MIN(MIN(above[x], above[x + 1]), MIN(row[x], row[x + 1])));
    for (int32_t x = 0; !s->rule->binds_diagonals && x < tiles; x++)
        rises[x] = MAX(distance(row[x], row[x + 1]), distance(row[x], above[x]));
    for (int32_t x = 0; x < tiles; x++)
        s->counts[rises[x]] += rises[x] > 0 || row[x] >= s->gauge.sea;
}

/* Repair cuts the summit down to the cone that any lower vertex allows. */
static void protect_summit(void *user, const uint16_t *above, const uint16_t *row, int32_t y)
{
    (void)above;
    slope_survey *s = user;
    const double step = s->gauge.step;
    const double loss = MAX(SUMMIT_LOSS * (s->summit_height - s->extremes.lowest) * step,
                            FELL_MAX_STEP + s->rule->slack);
    const int32_t down = abs(y - s->summit.y);
    const double reach = s->summit_height * step * s->summit_scale / FELL_MAX_STEP;
    for (int32_t x = 0; down < reach && x < s->width; x++) {
        const int32_t across = abs(x - s->summit.x);
        const double allowed = (FELL_MAX_STEP + s->rule->slack) *
                               (s->rule->binds_diagonals ? MAX(across, down) : across + down);
        const double drop = (s->summit_height - row[x]) * step - loss;
        if (drop * s->summit_scale > allowed)
            s->summit_scale = allowed / drop;
    }
}

/* The rise that at most `share` of the tiles exceed, of those that rise by at least `least`. */
static int32_t rise_at(const uint64_t *counts, int32_t least, double share)
{
    uint64_t all = 0;
    for (int32_t rise = least; rise <= UINT16_MAX; rise++)
        all += counts[rise];

    int32_t rise = UINT16_MAX;
    for (uint64_t steeper = counts[rise]; rise > least && (double)steeper <= share * (double)all;)
        steeper += counts[--rise];
    return rise;
}

static double two_digits(double factor)
{
    const double unit = pow(10, floor(log10(factor)) - 1);
    return floor(factor / unit + 1e-9) * unit;
}

fell_status fell_surface_fit(const fell_context *ctx, const fell_surface *heights, fell_gauge gauge,
                             const fell_slope_rule *rule, double *z_scale, fell_error *err)
{
    g_autofree uint16_t *rises = g_new(uint16_t, (size_t)heights->width);
    g_autofree uint64_t *counts = g_new0(uint64_t, UINT16_MAX + 1);
    slope_survey s = {.rule = rule,
                      .gauge = gauge,
                      .width = heights->width,
                      .rises = rises,
                      .counts = counts,
                      .extremes = {UINT16_MAX, 0}};
    FELL_TRY(fell_surface_scan_rows(ctx, heights, "measuring", count_rises, &s, err));

    const double top = (s.extremes.highest - gauge.sea) * gauge.step;
    const double limit = (FELL_MAX_STEP + rule->slack) / gauge.step;
    const int32_t steepest = rise_at(counts, 0, 0);
    *z_scale = top > rule->highest ? two_digits(rule->highest / top) : 1;
    if (!rule->binds_slopes || steepest * *z_scale <= limit)
        return FELL_OK;

    s.summit_scale = *z_scale;
    if (rise_at(counts, 0, TOLERATED_SHARE) > limit)
        s.summit_scale = MIN(s.summit_scale, limit / rise_at(counts, 0, REMAINING_SHARE));
    FELL_TRY(fell_surface_scan_rows(ctx, heights, "measuring", protect_summit, &s, err));

    /* A game's legal tile rises by one level, or by two from corner to corner. */
    const double exact = limit / steepest;
    const bool looks_legal =
        2.1 * exact >= s.summit_scale || steepest <= 2.5 * rise_at(counts, 2, 0.5);
    *z_scale = rule->prefers_exact && looks_legal ? exact : two_digits(s.summit_scale);
    return FELL_OK;
}

void fell_warn_of_scale(const fell_context *ctx, const char *file, double z_scale)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "the heights are scaled by %.3g, so that the land keeps its shape", z_scale);
    fell_error_set_code(&warning, FELL_CODE_HEIGHTS_SCALED);
    fell_error_add_value(&warning, "z_scale", "%.6g", z_scale);
    fell_error_advise(&warning, FELL_HINT_CHOOSE_SCALE,
                      "a height scale of your own takes its place");
    if (file)
        fell_error_set_file(&warning, file);
    fell_context_warn(ctx, &warning);
}
