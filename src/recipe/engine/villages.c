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
    FROM_IMAGE = 4,    /* Enough at any spacing, so that the middle gets villages too. */
    DEFAULT_CELLS = 3, /* From a start, and between two villages. */
};

/* One side's search through the sites. Where they run out, it starts over with less spacing, and at
 * last farther from the start. */
typedef struct site_search {
    size_t next;
    int32_t spacing;
    bool is_anywhere; /* It has given up on staying near the start. */
} site_search;

typedef struct village_dealer {
    fell_play_grid play;
    fell_balance survey;
    fell_palette_entry village;
    int32_t spacing;
    int32_t reach; /* How far from its start a village should be at most. */
    /* For each cell, how far the nearest village is, up to the spacing. 0 if nobody can walk there.
     */
    uint8_t *room;
    FELL_ARRAY(fell_point) villages;        /* That were there before this round. */
    int32_t counts[FELL_MAX_BALANCE_SIDES]; /* How many each side reaches first. */
    FELL_ARRAY(uint64_t) sites;             /* A random number above the cell's index, in order. */
    site_search searches[FELL_MAX_BALANCE_SIDES];
    int32_t added;
    bool has_changed;
} village_dealer;

static int owner_of(const village_dealer *d, fell_point cell)
{
    return d->survey.owners[fell_play_grid_index(&d->play, cell)];
}

static int32_t cells_of(const village_dealer *d, fell_attr attribute, int32_t fallback)
{
    const fell_mapgen *m = d->play.m;
    const float pitch = m->cells.pitch.y;
    return fell_floor(fell_minf(
        fell_part_size(m, d->play.step, attribute, (float)fallback * pitch) / pitch + 0.5F,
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
           !fell_play_grid_is_at_edge(&d->play, cell) &&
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

/* The survey will not do for this: with a set that has no movement types, it walks on water. */
static fell_status find_room(village_dealer *d, fell_error *err)
{
    const fell_play_grid *play = &d->play;
    const fell_mapgen *m = play->m;
    const size_t cells = fell_coarse_count(fell_coarse_of(&m->cells, 1));
    d->room = fell_alloc_zeroed(&m->allocator, cells, sizeof *d->room);
    fell_point *queue =
        d->room ? fell_alloc(&m->allocator, cells + FELL_MAX_LOCATIONS, sizeof *queue) : NULL;
    if (!queue)
        return FELL_FAIL_MEMORY(err);

    for (size_t done = 0, waiting = fell_play_grid_starts(play, queue); done < waiting; done++) {
        for (int side = 0; side < play->sides; side++) {
            const fell_point next = fell_grid_neighbor(m->cells.grid, queue[done], side);
            if (fell_rect_has_point(play->playable, next) &&
                !d->room[fell_play_grid_index(play, next)] &&
                fell_play_grid_move_info(play, next).cost < FELL_IMPASSABLE)
                d->room[fell_play_grid_index(play, queue[waiting++] = next)] = UINT8_MAX;
        }
    }
    fell_free(&m->allocator, queue);
    return FELL_OK;
}

static fell_status note_village(village_dealer *d, fell_point cell, fell_error *err)
{
    if (!FELL_RESERVE(&d->play.m->allocator, &d->villages, 1))
        return FELL_FAIL_MEMORY(err);
    d->villages.items[d->villages.count++] = cell;
    if (owner_of(d, cell) >= 0)
        d->counts[owner_of(d, cell)]++;
    take_room(d, cell);
    return FELL_OK;
}

static fell_status list_sites(village_dealer *d, fell_error *err)
{
    const fell_mapgen *m = d->play.m;
    const fell_rect area = d->play.playable;
    const int32_t from_start = cells_of(d, FELL_ATTR_A, DEFAULT_CELLS);
    d->reach = cells_of(d, FELL_ATTR_B, FELL_MAX_SIDE);
    d->spacing =
        fell_clamp(cells_of(d, FELL_ATTR_SPACING, DEFAULT_CELLS), MIN_SPACING, MAX_SPACING);

    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            const size_t index = fell_play_grid_index(&d->play, at);
            if (fell_play_grid_move_info(&d->play, at).is_village)
                FELL_TRY(note_village(d, at, err));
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

    for (size_t side = 0; side < d->survey.side_count; side++)
        d->searches[side] = (site_search){.spacing = d->spacing};
    return FELL_OK;
}

static bool has_room(const village_dealer *d, fell_point cell, int32_t spacing)
{
    return d->room[fell_play_grid_index(&d->play, cell)] >= spacing &&
           fell_play_grid_distance_to_image(&d->play, cell) >= fell_min(spacing, FROM_IMAGE);
}

static site_search relaxed(const village_dealer *d, const site_search *search)
{
    if (search->spacing == MIN_SPACING && !search->is_anywhere)
        return (site_search){.spacing = d->spacing, .is_anywhere = true};
    return (site_search){.spacing = search->spacing - 1, .is_anywhere = search->is_anywhere};
}

static bool find_site(village_dealer *d, int side, fell_point *site)
{
    const uint32_t width = (uint32_t)d->play.m->cells.width;
    for (site_search *search = &d->searches[side]; search->spacing >= MIN_SPACING;
         *search = relaxed(d, search)) {
        for (; search->next < d->sites.count; search->next++) {
            const uint32_t index = (uint32_t)d->sites.items[search->next];
            *site = (fell_point){(int32_t)(index % width), (int32_t)(index / width)};
            if (owner_of(d, *site) == side &&
                (search->is_anywhere ||
                 fell_grid_distance(d->play.m->cells.grid, *site, d->survey.sides[side].start) <=
                     d->reach) &&
                has_room(d, *site, search->spacing))
                return true;
        }
    }
    return false;
}

/* Builds a village and its images, or with NULL takes them away. */
static fell_status change_village(village_dealer *d, fell_point cell,
                                  const fell_palette_entry *village, fell_error *err)
{
    static const fell_palette_entry no_overlay = {.terrain = "", .overlay = ""};
    const int change = village ? 1 : -1;
    fell_point images[FELL_MAX_IMAGES];
    for (int i = fell_mapgen_orbit(d->play.m, cell, images); i-- > 0; d->added += change) {
        if (owner_of(d, images[i]) >= 0)
            d->counts[owner_of(d, images[i])] += change;
        if (change > 0)
            take_room(d, images[i]);
    }
    d->has_changed = true;
    return fell_play_grid_paint(&d->play, cell, village ? village : &no_overlay, err);
}

/* With `sign` -1 the side with the fewest villages, and with 1 that with the most. */
static int find_extreme(const village_dealer *d, int sign, bool needs_sites)
{
    int found = -1;
    for (int side = 0; side < (int)d->survey.side_count; side++)
        if ((!needs_sites || d->searches[side].spacing >= MIN_SPACING) &&
            (found < 0 || sign * (d->counts[side] - d->counts[found]) > 0))
            found = side;
    return found;
}

/* Of those that are overlays, the farthest from the start. */
static bool find_spare(const village_dealer *d, int side, fell_point *spare)
{
    const fell_view *view = fell_edit_view(d->play.edit);
    int64_t farthest = -1;
    for (size_t i = 0; i < d->villages.count; i++) {
        const fell_point cell = d->villages.items[i];
        const int64_t steps =
            fell_grid_distance(d->play.m->cells.grid, cell, d->survey.sides[side].start);
        if (owner_of(d, cell) == side && steps > farthest &&
            fell_play_grid_is_in_play(&d->play, cell) &&
            *fell_view_palette_entry(view, d->play.cells[fell_play_grid_index(&d->play, cell)])
                 .overlay) {
            farthest = steps;
            *spare = cell;
        }
    }
    return farthest >= 0;
}

/* It stays the kind that it is. If the side has no room for it, it is lost. */
static fell_status move_village(village_dealer *d, fell_point cell, int side, fell_error *err)
{
    fell_palette_entry village = fell_view_palette_entry(
        fell_edit_view(d->play.edit), d->play.cells[fell_play_grid_index(&d->play, cell)]);
    village = (fell_palette_entry){.terrain = "", .overlay = village.overlay};
    fell_entry_text storage;
    village = fell_entry_split(fell_entry_join(&village).text, &storage);

    FELL_TRY(change_village(d, cell, NULL, err));
    return find_site(d, side, &cell) ? change_village(d, cell, &village, err) : FELL_OK;
}

static fell_status deal(village_dealer *d, int32_t count, fell_error *err)
{
    fell_point cell;
    for (int side; d->added < count && (side = find_extreme(d, -1, true)) >= 0;)
        if (find_site(d, side, &cell))
            FELL_TRY(change_village(d, cell, &d->village, err));

    for (;;) {
        const int poor = find_extreme(d, -1, false);
        const int rich = find_extreme(d, 1, false);
        if (d->counts[rich] - d->counts[poor] < 2 || !find_spare(d, rich, &cell))
            break;
        FELL_TRY(move_village(d, cell, poor, err));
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
    if (!fell_play_grid_describe(&d->play, &d->village).is_village)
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
    FELL_TRY(find_room(d, err));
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
        FELL_FREE_ALL(&m->allocator, d.room, d.villages.items, d.sites.items);
        FELL_TRY(fell_play_grid_close(&d.play, status, err));
    }
    return FELL_OK;
}
