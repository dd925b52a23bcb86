#include "land/routes/survey.h"

#include "land/water/water.h"

#include <stdlib.h>
#include <string.h>

enum {
    MARGIN = FELL_MAX_OFFSHORE,
    MAX_SIDE = FELL_SURVEY_SIDE + 2 * MARGIN + 1,
    ROOM = MAX_SIDE * MAX_SIDE,
    /* At a wider pitch a sample hits a river by chance, and would stand for far too much of it. */
    MAX_PITCH_FOR_RIVERS = 8,
    ROUGHNESS_TILES = 8, /* The size of the bumps that a line cannot go around. */
};

/* An entry of the decks: the band of their heights, and these. */
#define HAS_BRIDGE (UINT64_C(1) << 32)
#define HAS_TUNNEL (UINT64_C(1) << 33)
#define HAS_FOREIGN (UINT64_C(1) << 34)

/* A block with its margin. The rows of all planes are as wide as the area. */
typedef struct survey_window {
    fell_rect area;
    uint16_t planes[FELL_PLANE_LOCKS + 1][ROOM];
    uint16_t lowest[ROOM], highest[ROOM];
    uint16_t inshore[ROOM]; /* It falls by FELL_MAX_STEP with each node from land. */
    uint64_t decks[ROOM];
    fell_route_site nowhere;
} survey_window;

static fell_height_band band_of(uint64_t decks)
{
    return decks ? (fell_height_band){(uint16_t)decks, (uint16_t)(decks >> 16)}
                 : (fell_height_band){UINT16_MAX, 0};
}

static bool index_decks(fell_route_survey *s, const fell_route *route)
{
    const uint64_t foreign = strcmp(route->kind, s->job->order->kind) != 0 ? HAS_FOREIGN : 0;
    for (fell_route_step step = {0};
         step.structure < route->structure_count && fell_route_next(route, &step);) {
        if (step.support == FELL_SUPPORT_GROUND)
            continue;
        if (!fell_table_reserve(&s->decks, &s->job->allocator, 1))
            return false;

        const uint64_t known = fell_table_get(&s->decks, fell_point_key(step.tile));
        const int32_t lowest = fell_min(band_of(known).lowest, fell_min(step.entry, step.exit));
        const int32_t highest = fell_max(band_of(known).highest, fell_max(step.entry, step.exit));
        fell_table_set(&s->decks, fell_point_key(step.tile),
                       known >> 32 << 32 | foreign |
                           (step.support == FELL_SUPPORT_BRIDGE ? HAS_BRIDGE : HAS_TUNNEL) |
                           (uint64_t)highest << 16 | (uint64_t)lowest);
    }
    return true;
}

static size_t count_blocks(int32_t nodes)
{
    return (size_t)nodes / FELL_SURVEY_SIDE + 1;
}

fell_status fell_route_survey_start(const fell_job *job, int32_t pitch, fell_route_survey *survey,
                                    fell_error *err)
{
    const fell_order *order = job->order;
    *survey = (fell_route_survey){.job = job,
                                  .pitch = pitch,
                                  .nodes = fell_rect_shrunk(job->tiles, pitch),
                                  .builds = strcmp(order->kind, "canal") != 0};
    survey->held = FELL_LOCK_ANY;
    if (order->overrides_locks)
        survey->held = survey->builds ? FELL_WATER_LOCKS : 0;

    const size_t soils = fell_view_palette_size(job->before);
    survey->rows = fell_alloc_zeroed(&job->allocator, count_blocks(survey->nodes.height),
                                     sizeof *survey->rows);
    survey->is_allowed = fell_alloc(&job->allocator, soils, 1);
    survey->window = fell_alloc(&job->allocator, 1, sizeof *survey->window);
    if (!survey->rows || !survey->is_allowed || !survey->window)
        return FELL_FAIL_MEMORY(err);

    for (size_t i = 0; i < soils; i++)
        survey->is_allowed[i] = fell_soil_allows(&job->soils[i], order->kind);
    for (size_t i = 0; pitch == 1 && i < job->inventory->routes.count; i++)
        if (!index_decks(survey, &job->inventory->routes.items[i]))
            return FELL_FAIL_MEMORY(err);
    return FELL_OK;
}

void fell_route_survey_release(fell_route_survey *survey)
{
    if (!survey->job)
        return;
    const fell_allocator *allocator = &survey->job->allocator;
    for (size_t y = 0; survey->rows && y < count_blocks(survey->nodes.height); y++) {
        for (size_t x = 0; survey->rows[y] && x < count_blocks(survey->nodes.width); x++)
            fell_free(allocator, survey->rows[y][x]);
        fell_free(allocator, (void *)survey->rows[y]);
    }
    FELL_FREE_ALL(allocator, (void *)survey->rows, survey->is_allowed, survey->window);
    fell_table_release(&survey->decks, allocator);
    survey->job = NULL;
}

fell_status fell_route_survey_check(const fell_route_survey *survey, fell_error *err)
{
    if (survey->status != FELL_OK && err)
        *err = survey->error;
    return survey->status;
}

/* The index of a corner of the tile at `at`. */
static size_t corner_index(const survey_window *w, size_t at, size_t corner)
{
    return at + corner % 2 + corner / 2 * (size_t)w->area.width;
}

/* Locks the corners of bedrock, and keeps those under other routes' structures from harming them.
 */
static void bind_tile(const fell_route_survey *s, survey_window *w, fell_point tile)
{
    const size_t at = fell_rect_index(w->area, tile.x, tile.y);
    const uint64_t decks = w->decks[at] =
        s->decks.count ? fell_table_get(&s->decks, fell_point_key(tile)) : 0;
    const bool is_bedrock = s->job->soils[w->planes[FELL_PLANE_TERRAIN][at]].is_bedrock;
    for (size_t corner = 0; corner < 4 && (decks || is_bedrock); corner++) {
        const size_t i = corner_index(w, at, corner);
        const int32_t height = w->planes[FELL_PLANE_HEIGHT][i];
        w->planes[FELL_PLANE_LOCKS][i] |= is_bedrock ? FELL_LOCK_BEDROCK : 0;
        if (decks & HAS_BRIDGE)
            w->highest[i] =
                (uint16_t)fell_min(w->highest[i], fell_max(height, band_of(decks).lowest));
        if (decks & HAS_TUNNEL)
            w->lowest[i] = (uint16_t)fell_max(
                w->lowest[i], fell_min(height, band_of(decks).highest + FELL_HEADROOM));
    }
}

/* The slope rule carries each lock's hold outward. */
static void find_bands(const fell_route_survey *s, survey_window *w)
{
    const size_t count = fell_rect_size(w->area);
    const uint16_t *heights = w->planes[FELL_PLANE_HEIGHT];
    memset(w->lowest, 0, count * sizeof *w->lowest);
    memset(w->highest, UINT8_MAX, count * sizeof *w->highest);
    memset(w->decks, 0, count * sizeof *w->decks);
    if (s->pitch > 1)
        return;

    for (int32_t y = 0; (s->decks.count || s->job->has_bedrock) && y + 1 < w->area.height; y++)
        for (int32_t x = 0; x + 1 < w->area.width; x++)
            bind_tile(s, w, (fell_point){w->area.x + x, w->area.y + y});
    for (size_t i = 0; i < count; i++) {
        const bool is_held = w->planes[FELL_PLANE_LOCKS][i] & s->held;
        w->lowest[i] = is_held ? heights[i] : w->lowest[i];
        w->highest[i] = is_held ? heights[i] : w->highest[i];
    }
    fell_window_close((fell_window){w->area, w->lowest}, true);
    fell_window_close((fell_window){w->area, w->highest}, false);
}

static void find_coast(survey_window *w)
{
    for (size_t i = 0, count = fell_rect_size(w->area); i < count; i++)
        w->inshore[i] = fell_is_sea(w->planes[FELL_PLANE_WATER][i], w->planes[FELL_PLANE_LOCKS][i])
                            ? 0
                            : UINT16_MAX;
    fell_window_close((fell_window){w->area, w->inshore}, true);
}

/* A wide node takes its water from one sample, since four would stand for four times as much. */
static fell_route_ground ground_at(const fell_route_survey *s, const survey_window *w, size_t at)
{
    const uint16_t object = w->planes[FELL_PLANE_OBJECTS][at];
    fell_route_ground ground = {.occupant = object
                                                ? fell_inventory_occupant(s->job->inventory, object)
                                                : FELL_OCCUPANT_NONE};
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t i = corner_index(w, at, corner);
        const size_t sampled = s->pitch > 1 ? at : i;
        const uint16_t marks = w->planes[FELL_PLANE_LOCKS][sampled];
        const bool is_left_out = s->pitch > MAX_PITCH_FOR_RIVERS && marks & FELL_LOCK_RIVER &&
                                 !(marks & FELL_WATER_LAKE);
        ground.heights[corner] = w->planes[FELL_PLANE_HEIGHT][i];
        ground.water[corner] = is_left_out ? 0 : w->planes[FELL_PLANE_WATER][sampled];
        ground.marks[corner] = is_left_out ? 0 : marks;
    }
    return ground;
}

static fell_hindrance hindrance_at(const fell_route_survey *s, const survey_window *w, size_t at,
                                   const fell_route_ground *f)
{
    const uint16_t soil = w->planes[FELL_PLANE_TERRAIN][at];
    const unsigned locks = (f->marks[0] | f->marks[1] | f->marks[2] | f->marks[3]) & s->held;
    const bool is_wet = f->water[0] | f->water[1] | f->water[2] | f->water[3];
    const bool is_lost_river = s->pitch > MAX_PITCH_FOR_RIVERS &&
                               w->planes[FELL_PLANE_LOCKS][at] & FELL_LOCK_RIVER && !is_wet;
    const int32_t offshore = (UINT16_MAX - w->inshore[at]) / FELL_MAX_STEP * s->pitch;
    if (offshore > FELL_MAX_OFFSHORE)
        return FELL_HINDRANCE_OPEN_SEA;
    if (locks & ~(FELL_WATER_LOCKS | FELL_LOCK_STRUCTURE))
        return FELL_HINDRANCE_LOCK;
    if (is_lost_river)
        return FELL_HINDRANCE_NONE;

    const bool is_water = is_wet || f->occupant == FELL_OCCUPANT_CANAL ||
                          f->occupant == FELL_OCCUPANT_BRIDGE ||
                          (s->job->soils[soil].is_water && !s->is_allowed[soil]);
    if (s->builds && is_water)
        return FELL_HINDRANCE_WATER;
    if (!s->is_allowed[soil] ||
        (f->occupant == FELL_OCCUPANT_BUILDING && !s->job->order->overrides_locks))
        return FELL_HINDRANCE_TERRAIN;
    return locks & FELL_WATER_LOCKS ? FELL_HINDRANCE_BANK : FELL_HINDRANCE_NONE;
}

/* Land looks alike at all scales, so its bends from node to node tell of those that a route will
 * meet. */
static uint8_t roughness_at(const fell_route_survey *s, const survey_window *w, size_t at)
{
    const ptrdiff_t stride = w->area.width;
    int32_t bends = 0;
    for (size_t corner = 0; s->pitch > ROUGHNESS_TILES && corner < 4; corner++) {
        const uint16_t *h = &w->planes[FELL_PLANE_HEIGHT][corner_index(w, at, corner)];
        bends += abs(h[-1] - 2 * h[0] + h[1]) + abs(h[-stride] - 2 * h[0] + h[stride]);
    }
    return (uint8_t)fell_min(bends / 8 * ROUGHNESS_TILES / s->pitch, UINT8_MAX);
}

static fell_route_site site_at(const fell_route_survey *s, const survey_window *w, size_t at)
{
    const fell_route_ground f = ground_at(s, w, at);
    const uint16_t *h = f.heights;
    const uint64_t decks = w->decks[at];
    fell_route_site site = {
        .corner = {w->lowest[at], w->highest[at]},
        .bed = {0, UINT16_MAX},
        .others = band_of(decks),
        .ground = (uint16_t)fell_route_ground_height(&f),
        .clearance = (uint16_t)fell_min(fell_route_ground_clearance(&f), UINT16_MAX),
        .soil = w->planes[FELL_PLANE_TERRAIN][at],
        .east = (int8_t)fell_clamp((h[1] + h[3] - h[0] - h[2]) / (2 * s->pitch), -FELL_MAX_STEP,
                                   FELL_MAX_STEP),
        .south = (int8_t)fell_clamp((h[2] + h[3] - h[0] - h[1]) / (2 * s->pitch), -FELL_MAX_STEP,
                                    FELL_MAX_STEP),
        .roughness = roughness_at(s, w, at),
        .hindrance = (uint8_t)hindrance_at(s, w, at, &f),
        .occupant = (uint8_t)f.occupant,
        .is_built_beside =
            (f.marks[0] | f.marks[1] | f.marks[2] | f.marks[3]) & s->held & FELL_LOCK_STRUCTURE,
        .is_foreign = (decks & HAS_FOREIGN) != 0};

    if (f.occupant >= FELL_OCCUPANT_CANAL)
        site.is_foreign |=
            strcmp(
                fell_inventory_objects(s->job->inventory, w->planes[FELL_PLANE_OBJECTS][at]).whole,
                s->job->order->kind) != 0;
    if (decks & HAS_BRIDGE)
        site.bed.highest = (uint16_t)fell_max(site.others.lowest - FELL_HEADROOM, 0);
    if (decks & HAS_TUNNEL)
        site.bed.lowest = (uint16_t)fell_min(site.others.highest + FELL_HEADROOM, UINT16_MAX);
    /* A cutting below the sea might let it in. */
    if (fell_has_sea(s->job->before))
        site.bed.lowest =
            (uint16_t)fell_max(site.bed.lowest, site.ground < FELL_SEA_LEVEL ? 0 : FELL_SEA_LEVEL);
    return site;
}

static fell_status load_block(fell_route_survey *s, fell_point corner, fell_route_site **block,
                              fell_error *err)
{
    survey_window *w = s->window;
    const int32_t margin = fell_max(MARGIN / s->pitch, 1);
    w->area = fell_rect_padded(
        (fell_rect){corner.x, corner.y, FELL_SURVEY_SIDE + 1, FELL_SURVEY_SIDE + 1}, margin);
    for (fell_plane plane = 0; plane <= FELL_PLANE_LOCKS; plane++)
        if (plane != FELL_PLANE_EARTHWORK)
            FELL_TRY(fell_view_sample(s->job->before, plane, s->pitch, w->area, w->planes[plane],
                                      (size_t)w->area.width, err));
    find_bands(s, w);
    find_coast(w);

    fell_route_site *site = *block =
        fell_alloc(&s->job->allocator, FELL_SURVEY_SIDE, FELL_SURVEY_SIDE * sizeof *site);
    if (!site)
        return FELL_FAIL_MEMORY(err);
    for (int32_t y = corner.y; y < corner.y + FELL_SURVEY_SIDE; y++)
        for (int32_t x = corner.x; x < corner.x + FELL_SURVEY_SIDE; x++)
            *site++ = site_at(s, w, fell_rect_index(w->area, x, y));
    return FELL_OK;
}

static fell_status load(fell_route_survey *s, fell_point node, fell_error *err)
{
    const fell_point place = {node.x / FELL_SURVEY_SIDE, node.y / FELL_SURVEY_SIDE};
    if (!s->rows[place.y])
        s->rows[place.y] = fell_alloc_zeroed(&s->job->allocator, count_blocks(s->nodes.width),
                                             sizeof(fell_route_site *));
    if (!s->rows[place.y])
        return FELL_FAIL_MEMORY(err);
    return load_block(s, (fell_point){place.x * FELL_SURVEY_SIDE, place.y * FELL_SURVEY_SIDE},
                      &s->rows[place.y][place.x], err);
}

fell_route_site *fell_route_survey_load(fell_route_survey *survey, fell_point node)
{
    if (survey->status == FELL_OK)
        survey->status = load(survey, node, &survey->error);
    if (survey->status == FELL_OK)
        return survey->rows[node.y / FELL_SURVEY_SIDE][node.x / FELL_SURVEY_SIDE] +
               node.y % FELL_SURVEY_SIDE * FELL_SURVEY_SIDE + node.x % FELL_SURVEY_SIDE;

    survey->window->nowhere = (fell_route_site){.hindrance = FELL_HINDRANCE_OPEN_SEA};
    return &survey->window->nowhere;
}
