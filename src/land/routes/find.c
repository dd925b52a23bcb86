#include "land/routes/find.h"

#include "land/routes/search.h"

#include <stdlib.h>

enum {
    RATIO = 4, /* From one pitch to the next. */
    MAX_PITCH = 256,
    MIN_NODES = 16,         /* Along a line, at the pitch that the search starts with. */
    MAX_WINDING_PITCH = 16, /* Wider nodes are no use for winding up a slope. */
    MAX_EXACT_TILES = 24,
    EXACT_EFFORT = 40000,
    BEAM = 36,
    WINDING_BEAM = 384,
    MAX_FIRST_BEAM = 4096,
    MAX_EFFORT = 800000, /* Of a search without a guide. */
};

typedef struct line_finder {
    fell_route_survey *fine;
    fell_line_weights weights;
    int64_t distance, climb; /* The tiles that the line needs to get there, and to get that high. */
    fell_line line;          /* The finest so far. */
} line_finder;

static fell_status measure(line_finder *f, fell_error *err)
{
    fell_line_model model;
    FELL_TRY(fell_line_model_start(f->fine, f->weights, &model, err));
    for (const fell_point *at = model.waypoints + 1; at < model.waypoints + model.count; at++)
        f->distance += fell_max(abs(at->x - at[-1].x), abs(at->y - at[-1].y));
    f->climb = model.rises[0] ? abs(model.start_height - model.end_height) / model.rises[0] : 0;
    return FELL_OK;
}

static int32_t first_pitch(const line_finder *f)
{
    int32_t pitch = 1;
    for (;; pitch *= RATIO) {
        const int64_t tiles =
            pitch < MAX_WINDING_PITCH ? fell_max64(f->distance, f->climb / 2) : f->distance * 3 / 4;
        if (pitch == MAX_PITCH || tiles < (int64_t)RATIO * pitch * MIN_NODES)
            return pitch;
    }
}

static fell_status search_in(line_finder *f, fell_route_survey *survey, fell_line_search search,
                             fell_error *err)
{
    fell_line_model model;
    fell_line line;
    FELL_TRY(fell_line_model_start(survey, f->weights, &model, err));
    search.model = &model;

    const fell_status status = fell_line_find(&search, &line, err);
    fell_free(&survey->job->allocator, f->line.ends.items);
    f->line = line;
    return status;
}

static fell_status search_at(line_finder *f, int32_t pitch, fell_line_search search,
                             fell_error *err)
{
    if (pitch == 1)
        return search_in(f, f->fine, search, err);

    fell_route_survey coarse;
    fell_status status = fell_route_survey_start(f->fine->job, pitch, &coarse, err);
    if (status == FELL_OK)
        status = search_in(f, &coarse, search, err);
    fell_route_survey_release(&coarse);
    return status;
}

/* Searches along the line so far, at each pitch from this one down. */
static fell_status refine(line_finder *f, int32_t pitch, fell_error *err)
{
    const bool winds = 2 * f->climb > f->distance && f->climb > (int64_t)2 * RATIO * MIN_NODES;
    const uint32_t beam = winds ? WINDING_BEAM : BEAM;
    for (; pitch >= 1 && f->line.ends.count > 0; pitch /= RATIO) {
        /* A wide pitch has few nodes, and decides much. */
        const uint32_t width = pitch > RATIO ? 3 * beam : beam + beam / 2 * (pitch > 1);
        FELL_TRY(search_at(f, pitch,
                           (fell_line_search){.beam = width, .effort = SIZE_MAX, .guide = &f->line},
                           err));
    }
    return FELL_OK;
}

static fell_status find(line_finder *f, bool is_thorough, fell_error *err)
{
    FELL_TRY(measure(f, err));
    const int64_t tiles = fell_max64(f->distance, f->climb) + 1;
    if (is_thorough) {
        const int32_t pitch = fell_max(first_pitch(f) / (RATIO * RATIO), 1);
        FELL_TRY(
            search_at(f, pitch, (fell_line_search){.scouts = true, .effort = MAX_EFFORT}, err));
        return refine(f, pitch, err);
    }

    if (tiles <= MAX_EXACT_TILES)
        FELL_TRY(search_at(f, 1, (fell_line_search){.effort = EXACT_EFFORT}, err));
    if (f->line.ends.count > 0)
        return FELL_OK;

    const int32_t pitch = first_pitch(f);
    const uint32_t beam =
        (uint32_t)fell_clamp(tiles + 2 * f->climb + tiles * tiles / 256, 4 * BEAM, MAX_FIRST_BEAM);
    FELL_TRY(search_at(f, pitch, (fell_line_search){.beam = beam, .effort = MAX_EFFORT}, err));
    return refine(f, pitch / RATIO, err);
}

static fell_status take_tiles(line_finder *f, fell_found_line *found, fell_error *err)
{
    const fell_line_end *ends = f->line.ends.items;
    const size_t count = f->line.ends.count;
    if (!FELL_RESERVE(&f->fine->job->allocator, &found->tiles, count))
        return FELL_FAIL_MEMORY(err);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || i + 1 == count || ends[i].heading != ends[i + 1].heading)
            found->tiles.items[found->tiles.count++] = ends[i].node;

    const fell_route route = {.tiles = found->tiles.items, .count = found->tiles.count};
    for (fell_route_step step = {0}; fell_route_next(&route, &step);)
        found->is_blocked |=
            fell_line_is_blocked(f->fine, fell_route_survey_site(f->fine, step.tile));
    return FELL_OK;
}

fell_status fell_find_line(fell_route_survey *survey, fell_line_weights weights, bool is_thorough,
                           fell_found_line *found, fell_error *err)
{
    line_finder f = {.fine = survey, .weights = weights};
    *found = (fell_found_line){0};
    if (survey->job->order->point_count > FELL_MAX_FOUND_WAYPOINTS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a line is found through at most %d waypoints",
                         FELL_MAX_FOUND_WAYPOINTS);

    fell_status status = find(&f, is_thorough, err);
    if (status == FELL_OK)
        status = take_tiles(&f, found, err);
    fell_free(&survey->job->allocator, f.line.ends.items);
    return status;
}
