/*
 * Deals villages out to the sides. Each new one goes to the side that reaches the fewest first, and
 * then villages move from the richest side to the poorest. A village may change who is first
 * elsewhere, so the map is surveyed again until that settles.
 */
#include "analyze/fairness.h"
#include "land/envelope.h"
#include "recipe/engine/play_grid.h"

#include <fellmap/internal/entry.h>

#include <stdlib.h>

enum {
    MAX_ROUNDS = 8,
    MIN_SPACING = 2,
    MAX_SPACING = 64,
    DEFAULT_CELLS = 3, /* From a start, and between two villages. */
};

/* One side's search through the sites. Where they run out, it starts over with less spacing. */
typedef struct site_search {
    size_t next;
    int32_t spacing;
} site_search;

typedef struct village_dealer {
    fell_play_grid play;
    fell_balance survey;
    fell_palette_entry village;
    int32_t spacing;
    uint8_t *room; /* For each cell, how far the nearest village is, up to the spacing. */
    FELL_ARRAY(uint64_t) sites; /* A random number above the cell's index, in order. */
    site_search searches[FELL_MAX_BALANCE_SIDES];
    int32_t added;
    bool has_changed;
} village_dealer;

static int owner_of(const village_dealer *d, fell_point cell)
{
    return d->survey.owners[fell_play_grid_index(&d->play, cell)];
}

static int32_t cells_of(const village_dealer *d, fell_attr attribute)
{
    const fell_mapgen *m = d->play.m;
    const float pitch = m->cells.pitch.y;
    return fell_floor(
        fell_minf(fell_part_size(m, d->play.step, attribute, DEFAULT_CELLS * pitch) / pitch + 0.5F,
                  FELL_MAX_SIDE));
}

static void take_room(const village_dealer *d, fell_point village)
{
    const fell_rect near =
        fell_rect_grown((fell_rect){village.x, village.y, 1, 1}, d->spacing, d->play.playable);
    for (fell_point at = {0, near.y}; at.y < near.y + near.height; at.y++) {
        for (at.x = near.x; at.x < near.x + near.width; at.x++) {
            uint8_t *room = &d->room[fell_play_grid_index(&d->play, at)];
            *room =
                (uint8_t)fell_min64(*room, fell_grid_distance(d->play.m->cells.grid, at, village));
        }
    }
}

static bool is_site(const village_dealer *d, fell_point cell, int32_t from_start)
{
    const fell_move_info info = fell_play_grid_move_info(&d->play, cell);
    const int owner = owner_of(d, cell);
    return owner >= 0 && !info.is_built && fell_play_grid_is_in_play(&d->play, cell) &&
           (d->play.pattern ? info.matches : !info.is_water && info.cost < FELL_IMPASSABLE) &&
           fell_grid_distance(d->play.m->cells.grid, cell, d->survey.sides[owner].start) >=
               from_start;
}

static int compare_sites(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static fell_status list_sites(village_dealer *d, fell_error *err)
{
    const fell_mapgen *m = d->play.m;
    const fell_rect area = d->play.playable;
    const int32_t from_start = cells_of(d, FELL_ATTR_A);
    d->spacing = fell_clamp(cells_of(d, FELL_ATTR_SPACING), MIN_SPACING, MAX_SPACING);
    d->room = fell_alloc(&m->allocator, fell_coarse_count(fell_coarse_of(&m->cells, 1)), 1);
    if (!d->room)
        return FELL_FAIL_MEMORY(err);

    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            const size_t index = fell_play_grid_index(&d->play, at);
            d->room[index] = UINT8_MAX;
            if (!is_site(d, at, from_start))
                continue;
            if (!FELL_RESERVE(&m->allocator, &d->sites, 1))
                return FELL_FAIL_MEMORY(err);
            d->sites.items[d->sites.count++] =
                (uint64_t)fell_hash_place((uint32_t)d->play.step->seed, at.x, at.y) << 32 | index;
        }
    }
    if (d->sites.count > 0)
        qsort(d->sites.items, d->sites.count, sizeof *d->sites.items, compare_sites);

    for (size_t i = 0; i < d->survey.village_count; i++)
        take_room(d, d->survey.villages[i]);
    for (size_t side = 0; side < d->survey.side_count; side++)
        d->searches[side] = (site_search){.spacing = d->spacing};
    return FELL_OK;
}

static bool has_room(const village_dealer *d, fell_point cell, int32_t spacing)
{
    fell_point images[FELL_MAX_IMAGES];
    const int count = fell_mapgen_orbit(d->play.m, cell, images);
    for (int i = 1; i < count; i++)
        if (fell_grid_distance(d->play.m->cells.grid, cell, images[i]) < spacing)
            return false;
    return d->room[fell_play_grid_index(&d->play, cell)] >= spacing;
}

static bool find_site(village_dealer *d, int side, fell_point *site)
{
    const uint32_t width = (uint32_t)d->play.m->cells.width;
    for (site_search *search = &d->searches[side]; search->spacing >= MIN_SPACING;
         *search = (site_search){.spacing = search->spacing - 1}) {
        for (; search->next < d->sites.count; search->next++) {
            const uint32_t index = (uint32_t)d->sites.items[search->next];
            *site = (fell_point){(int32_t)(index % width), (int32_t)(index / width)};
            if (owner_of(d, *site) == side && has_room(d, *site, search->spacing))
                return true;
        }
    }
    return false;
}

/* Builds a village and its images, or with a `change` of -1 takes them away. */
static fell_status change_village(village_dealer *d, fell_point cell, int change, fell_error *err)
{
    static const fell_palette_entry no_overlay = {.terrain = "", .overlay = ""};
    fell_point images[FELL_MAX_IMAGES];
    for (int i = fell_mapgen_orbit(d->play.m, cell, images); i-- > 0; d->added += change) {
        if (owner_of(d, images[i]) >= 0)
            d->survey.sides[owner_of(d, images[i])].villages_first += change;
        if (change > 0)
            take_room(d, images[i]);
    }
    d->has_changed = true;
    return fell_play_grid_paint(&d->play, cell, change > 0 ? &d->village : &no_overlay, err);
}

/* With `sign` -1 the side with the fewest villages, and with 1 that with the most. */
static int find_extreme(const village_dealer *d, int sign, bool needs_sites)
{
    int found = -1;
    for (int side = 0; side < (int)d->survey.side_count; side++)
        if ((!needs_sites || d->searches[side].spacing >= MIN_SPACING) &&
            (found < 0 ||
             sign * (d->survey.sides[side].villages_first - d->survey.sides[found].villages_first) >
                 0))
            found = side;
    return found;
}

/* Of those that are overlays, the one that the side reaches last. */
static bool find_spare(const village_dealer *d, int side, fell_point *spare)
{
    const fell_view *view = fell_edit_view(d->play.edit);
    int32_t latest = -1;
    for (size_t i = 0; i < d->survey.village_count; i++) {
        const fell_point cell = d->survey.villages[i];
        const int32_t turns = d->survey.sides[side].to_villages[i].turns;
        if (owner_of(d, cell) == side && turns > latest &&
            fell_play_grid_is_in_play(&d->play, cell) &&
            *fell_view_palette_entry(view, d->play.cells[fell_play_grid_index(&d->play, cell)])
                 .overlay) {
            latest = turns;
            *spare = cell;
        }
    }
    return latest >= 0;
}

static fell_status deal(village_dealer *d, int32_t count, fell_error *err)
{
    fell_point cell;
    for (int side; d->added < count && (side = find_extreme(d, -1, true)) >= 0;)
        if (find_site(d, side, &cell))
            FELL_TRY(change_village(d, cell, 1, err));

    const fell_side *sides = d->survey.sides;
    for (;;) {
        const int poor = find_extreme(d, -1, false);
        const int rich = find_extreme(d, 1, false);
        if (sides[rich].villages_first - sides[poor].villages_first < 2 ||
            !find_spare(d, rich, &cell))
            break;
        FELL_TRY(change_village(d, cell, -1, err));
        if (find_site(d, poor, &cell))
            FELL_TRY(change_village(d, cell, 1, err));
    }

    fell_error warning;
    return d->added >= count || count == 0
               ? FELL_OK
               : FELL_PART_FAIL(d->play.m, d->play.step, FELL_ATTR_NUMBER, FELL_OK,
                                "lower the count, or allow more terrain", &warning,
                                "only %d of these %d can be shared fairly", fell_max(d->added, 0),
                                count);
}

static fell_status run_round(village_dealer *d, int32_t count, fell_error *err)
{
    const fell_mapgen *m = d->play.m;
    const fell_part *step = d->play.step;
    fell_entry_text storage;
    FELL_TRY(
        fell_mapgen_entry(m, step, FELL_ATTR_MATERIAL, "^Village", &storage, &d->village, err));
    if (!(fell_terrain_set_describe(m->options.terrain, &d->village).traits & FELL_TRAIT_VILLAGE))
        return FELL_PART_FAIL(m, step, FELL_ATTR_MATERIAL, FELL_ERROR_INPUT,
                              m->options.terrain ? NULL : "name a set, as in terrain=default;", err,
                              "the terrain set knows no village '%s'",
                              fell_entry_join(&d->village).text);

    FELL_TRY(fell_view_balance_on_foot(m->ctx, fell_mapgen_view(m), m->options.terrain, &d->survey,
                                       err));
    if (d->survey.side_count == 0)
        return FELL_PART_FAIL(m, step, FELL_ATTR_X, FELL_ERROR_INPUT,
                              "put a 'starts' step above it", err,
                              "there are no sides to give villages to");
    FELL_TRY(list_sites(d, err));
    return deal(d, count, err);
}

fell_status fell_mapgen_share_villages(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    const int32_t count = (int32_t)fell_part_number(m, step, FELL_ATTR_NUMBER, 0);
    bool has_changed = true;
    for (int round = 0; round < MAX_ROUNDS && has_changed; round++) {
        village_dealer d = {0};
        fell_status status = fell_play_grid_open(m, step, &d.play, err);
        if (status == FELL_OK)
            status = run_round(&d, round == 0 ? count : 0, err);
        has_changed = d.has_changed;
        fell_balance_release(&d.survey);
        FELL_FREE_ALL(&m->allocator, d.room, d.sites.items);
        FELL_TRY(fell_play_grid_close(&d.play, status, err));
    }
    return FELL_OK;
}
