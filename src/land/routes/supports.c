/*
 * Dynamic programming along the route. For each support and height, it keeps the least cost of
 * getting there. The first pass covers all heights coarsely, and each further one a narrower band
 * around the last result, more finely.
 *
 * What is forbidden only costs more than all else, so there is always a result to refine or to
 * blame.
 */
#include "land/routes/supports.h"

#include <stdlib.h>
#include <string.h>

#define SUPPORTS (FELL_SUPPORT_TUNNEL + 1U)

enum {
    FIRST_LEVELS = 96,
    LATER_LEVELS = 32,
    REFINEMENT = 4,
    MAX_PASSES = 6,     /* With one quantum. */
    SPARE_HEIGHT = 200, /* Above and below the ground, in the first pass. */
    LUXURY = 30,        /* What a structure counts for where it is only built if it must be. */
};

/* Costs count hundredths of money. */
#define COST(money) ((int64_t)(money)*100)
#define UNREACHABLE (INT64_MAX / 4)
#define FORBIDDEN COST(100000000)
#define FORBIDDEN_STEP COST(3000000)
#define END_ON_BRIDGE COST(1000000)
#define STRAYING_STEP COST(20)   /* From a structure that runs alongside. */
#define MISSED_STEP COST(200000) /* Between an end of the route and the ground. */

/* For starting one, so that a route does not change its support from tile to tile. It is not paid.
 */
static const int64_t start_costs[SUPPORTS] = {0, COST(1500), COST(4000)};

typedef struct support_fitter {
    fell_route_survey *survey;
    const fell_order *order;
    fell_bed *bed;
    bool is_free_to_build;

    /* Level n of a station is `quantum` * (base + n) steps high. */
    int32_t quantum, levels;
    int32_t *bases;
    int32_t
        *junctions; /* For each station, the height at which the route meets itself there, or -1. */
    int64_t costs[SUPPORTS][FIRST_LEVELS];
    int64_t total; /* Of the last pass's result. */
    /* For each tile, the support that came before; and for each station, the level. Both by support
     * and level. */
    uint8_t *supports_before, *levels_before;
} support_fitter;

/* A corner on the ground. */
typedef struct fitted_pin {
    fell_height_band band;
    int32_t height;
    int32_t cut_room, fill_room;
    int64_t cut_rate, fill_rate; /* Its tile's share of them. */
} fitted_pin;

/* Where a station crosses a tile. */
typedef struct cross_section {
    const fell_route_site *site;
    fitted_pin pins[4];
    int pin_count;
    int32_t clearance;
    fell_height_band others;
    fell_height_band alongside; /* The structures on the tiles around. */
    fell_height_band junction;  /* Where the route meets itself. */
    bool is_diagonal;
    int32_t parts; /* The tile has so many sections. */
} cross_section;

static bool has_corner(const fell_bed *bed, size_t tile, fell_point vertex)
{
    return tile < bed->course.count &&
           fell_rect_has_point(fell_corners_of(fell_rect_of_point(bed->course.items[tile].at)),
                               vertex);
}

static fitted_pin pin_of(const support_fitter *f, size_t tile, int corner,
                         const fell_route_site *site, int32_t across)
{
    const fell_bed *bed = f->bed;
    const fell_point vertex = fell_corner_of(bed->course.items[tile].at, corner);
    const int32_t ground =
        (int32_t)(bed->stations[bed->pins[tile].stations[corner]].ground / FELL_FINE);
    if (fell_bed_may_spare(bed, f->order, tile, corner))
        return (fitted_pin){.band = {(uint16_t)fell_max(ground - FELL_JOINT, 0),
                                     (uint16_t)fell_min(ground + FELL_JOINT, UINT16_MAX)},
                            .cut_room = FELL_MAX_STEP,
                            .fill_room = FELL_MAX_STEP};

    const fell_soil *soil = &f->survey->job->soils[site->soil];
    const int64_t share =
        has_corner(bed, tile - 1, vertex) || has_corner(bed, tile + 1, vertex) ? 2 : 4;
    const int32_t height = bed->pins[tile].heights[corner];
    return (fitted_pin){.band = fell_route_survey_site(f->survey, vertex)->corner,
                        .height = height,
                        .cut_room = fell_bank_room(across, height >= ground),
                        .fill_room = fell_bank_room(across, height <= ground),
                        .cut_rate = share * soil->cut,
                        .fill_rate = share * soil->fill};
}

static fell_height_band band_around(fell_height_band a, fell_height_band b)
{
    return (fell_height_band){(uint16_t)fell_min(a.lowest, b.lowest),
                              (uint16_t)fell_max(a.highest, b.highest)};
}

/* Two diagonal routes can cross at a vertex, without a tile in common. */
static void add_diagonal_crossing(const support_fitter *f, size_t tile, size_t other,
                                  cross_section *s)
{
    const fell_course *course = &f->bed->course;
    const fell_point a = course->items[tile].at;
    const fell_point b = other < course->count ? course->items[other].at : a;
    if (a.x == b.x || a.y == b.y)
        return;

    const fell_route_site *left = fell_route_survey_site(f->survey, (fell_point){a.x, b.y});
    const fell_route_site *right = fell_route_survey_site(f->survey, (fell_point){b.x, a.y});
    if (left->occupant >= FELL_OCCUPANT_CANAL && right->occupant >= FELL_OCCUPANT_CANAL)
        s->clearance = fell_max(s->clearance, fell_max(left->clearance, right->clearance));
    if (!fell_band_is_empty(left->others) && !fell_band_is_empty(right->others))
        s->others = band_around(s->others, band_around(left->others, right->others));
}

static fell_height_band find_alongside(const support_fitter *f, fell_point tile)
{
    const fell_rect near = fell_rect_grown(fell_rect_of_point(tile), 1, f->survey->nodes);
    fell_height_band band = {UINT16_MAX, 0};
    for (int32_t i = 0; f->survey->decks.count > 0 && i < near.width * near.height; i++)
        band = band_around(band,
                           fell_route_survey_site(f->survey, (fell_point){near.x + i % near.width,
                                                                          near.y + i / near.width})
                               ->others);
    return band;
}

static cross_section section_of(const support_fitter *f, size_t tile, uint32_t station)
{
    const fell_pins *pins = &f->bed->pins[tile];
    const fell_route_site *site = fell_route_survey_site(f->survey, f->bed->course.items[tile].at);
    cross_section s = {.site = site,
                       .others = site->others,
                       .alongside = find_alongside(f, f->bed->course.items[tile].at),
                       .junction = f->junctions[station] < 0
                                       ? (fell_height_band){0, UINT16_MAX}
                                       : (fell_height_band){(uint16_t)f->junctions[station],
                                                            (uint16_t)f->junctions[station]},
                       .is_diagonal = pins->exit - pins->entry == 2,
                       .parts = (int32_t)(pins->exit - pins->entry) + 1};

    fell_height_band heights = {UINT16_MAX, 0};
    for (int corner = 0; corner < 4; corner++)
        if (pins->stations[corner] == station)
            heights = band_around(heights,
                                  (fell_height_band){pins->heights[corner], pins->heights[corner]});
    for (int corner = 0; corner < 4; corner++)
        if (pins->stations[corner] == station)
            s.pins[s.pin_count++] = pin_of(f, tile, corner, site, heights.highest - heights.lowest);

    s.clearance = fell_max((heights.lowest + heights.highest) / 2,
                           site->clearance > site->ground ? site->clearance : 0);
    add_diagonal_crossing(f, tile, tile - 1, &s);
    add_diagonal_crossing(f, tile, tile + 1, &s);
    return s;
}

static int64_t penalty(int32_t excess)
{
    return excess > 0 ? FORBIDDEN + excess * FORBIDDEN_STEP : 0;
}

/* The levels of a coarse pass may all miss a narrow band. */
static int32_t excess_of(const support_fitter *f, fell_height_band band, int32_t height)
{
    return fell_band_excess(band, height) -
           (band.highest - band.lowest < 2 * f->quantum ? f->quantum - 1 : 0);
}

static int64_t ground_cost(const support_fitter *f, const cross_section *s, int32_t height)
{
    const fell_route_site *site = s->site;
    const bool is_barred = site->hindrance == FELL_HINDRANCE_WATER ||
                           site->hindrance == FELL_HINDRANCE_TERRAIN ||
                           site->hindrance == FELL_HINDRANCE_OPEN_SEA;
    int64_t earth = 0;
    int32_t excess = excess_of(f, site->bed, height);
    for (const fitted_pin *pin = s->pins; pin < s->pins + s->pin_count; pin++) {
        const int32_t rise = height - pin->height;
        earth += rise > 0
                     ? pin->fill_rate * fell_min64(fell_bank_price(rise, pin->fill_room), INT32_MAX)
                     : pin->cut_rate * fell_min64(fell_bank_price(-rise, pin->cut_room), INT32_MAX);
        excess = fell_max(excess, excess_of(f, pin->band, height));
    }

    const int64_t clearing = site->occupant == FELL_OCCUPANT_TREES
                                 ? f->survey->job->soils[site->soil].clearing / s->parts
                                 : 0;
    return fell_min64(earth / FELL_BANK_UNIT + clearing, FORBIDDEN / 2) + penalty(excess) +
           is_barred * 100 * FORBIDDEN;
}

static bool is_shared(const fell_route_site *site, int32_t height, int32_t slack)
{
    return !site->is_foreign && site->others.highest - site->others.lowest < FELL_HEADROOM &&
           fell_band_excess(site->others, height) <= FELL_JOINT + slack &&
           !fell_band_is_empty(site->others);
}

/* How far a structure is from having room. */
static int32_t shortfall(const cross_section *s, fell_support support, int32_t height)
{
    /* Beside another tunnel's portal, the cutting has taken the cover. */
    const int32_t cover = fell_band_is_empty(s->alongside) ? FELL_HEADROOM : 0;
    int32_t excess =
        support == FELL_SUPPORT_BRIDGE ? s->clearance - height : height + cover - s->site->ground;
    if (!fell_band_is_empty(s->others))
        excess = fell_max(excess, FELL_HEADROOM - fell_band_excess(s->others, height));
    return fell_max(excess, fell_max(-height, height - UINT16_MAX));
}

static bool may_build(const support_fitter *f, size_t tile, const fell_route_site *site,
                      fell_support support)
{
    const bool is_end = tile == 0 || tile + 1 == f->bed->course.count;
    if (is_end)
        return support == FELL_SUPPORT_BRIDGE && site->hindrance <= FELL_HINDRANCE_BANK &&
               f->survey->builds;
    return f->survey->builds &&
           site->hindrance < (f->is_free_to_build ? FELL_HINDRANCE_LOCK : FELL_HINDRANCE_TERRAIN);
}

static int64_t structure_cost(const support_fitter *f, const cross_section *s, fell_support support,
                              int32_t height)
{
    if (is_shared(s->site, height, f->quantum - 1) &&
        (height >= s->site->ground - FELL_HEADROOM / 2) == (support == FELL_SUPPORT_BRIDGE))
        return 0;
    const int64_t price =
        COST(fell_structure_price(support, height - s->site->ground, s->is_diagonal)) / s->parts;
    const int64_t lack = penalty(shortfall(s, support, height));
    if (!fell_band_is_empty(s->alongside) && fell_band_is_empty(s->others))
        return price + lack +
               fell_min(fell_band_excess(s->alongside, height), FELL_HEADROOM) * STRAYING_STEP;
    return price * (f->is_free_to_build ? 1 : LUXURY) + lack;
}

/* A route ends on a bridge only if it must, as on a bank, and then near the ground. */
static int64_t end_cost(const support_fitter *f, uint32_t station, int32_t height,
                        fell_support support)
{
    const int32_t miss = abs(height - (int32_t)(f->bed->stations[station].ground / FELL_FINE));
    const int64_t cost = support == FELL_SUPPORT_GROUND
                             ? 0
                             : END_ON_BRIDGE + 10 * penalty(miss - f->quantum - FELL_HEADROOM);
    if (station == 0 && f->order->has_height)
        return cost + penalty(miss - f->quantum + 1) * 100;
    return cost + fell_max(miss - f->quantum / 2, 0) * MISSED_STEP * (station == 0 ? 2 : 1);
}

static void add_section(support_fitter *f, size_t tile, uint32_t station)
{
    const cross_section s = section_of(f, tile, station);
    const bool is_end = (tile == 0 && station == 0) ||
                        (tile + 1 == f->bed->course.count && station + 1 == f->bed->station_count);
    for (fell_support support = 0; support < SUPPORTS; support++) {
        const bool is_possible =
            support == FELL_SUPPORT_GROUND || may_build(f, tile, s.site, support);
        for (int32_t level = 0; level < f->levels; level++) {
            int64_t *cost = &f->costs[support][level];
            const int32_t height = f->quantum * (f->bases[station] + level);
            if (!is_possible || *cost >= UNREACHABLE) {
                *cost = UNREACHABLE;
                continue;
            }
            *cost += support == FELL_SUPPORT_GROUND ? ground_cost(f, &s, height)
                                                    : structure_cost(f, &s, support, height);
            *cost += penalty(excess_of(f, s.junction, height));
            if (is_end)
                *cost += end_cost(f, station, height, support);
        }
    }
}

static uint8_t *choices_at(const support_fitter *f, uint8_t *choices, size_t index,
                           fell_support support)
{
    return choices + (index * SUPPORTS + support) * (size_t)f->levels;
}

static void enter_tile(support_fitter *f, size_t tile)
{
    for (int32_t level = 0; level < f->levels; level++) {
        fell_support best = 0;
        for (fell_support support = 1; support < SUPPORTS; support++)
            best = f->costs[support][level] < f->costs[best][level] ? support : best;

        const int64_t least = f->costs[best][level];
        for (fell_support support = 0; support < SUPPORTS; support++) {
            const bool changes = least + start_costs[support] < f->costs[support][level];
            f->costs[support][level] =
                changes ? least + start_costs[support] : f->costs[support][level];
            choices_at(f, f->supports_before, tile, support)[level] =
                (uint8_t)(changes ? best : support);
        }
    }
}

/* Rounding the running total lets a stretch of any length climb as much as the grade allows. */
static int32_t allowed_rise(const support_fitter *f, uint32_t station)
{
    const int64_t unit = (int64_t)FELL_FINE * f->quantum;
    const fell_station *at = &f->bed->stations[station];
    return f->order->follows_land
               ? (int32_t)(f->order->grade * at->mm / unit - f->order->grade * at[-1].mm / unit)
               : UINT16_MAX;
}

/* The minimum in a sliding window, by a queue of the levels that may still become it. */
static void go_to_station(support_fitter *f, uint32_t station, fell_support support)
{
    const int32_t rise = allowed_rise(f, station);
    const int32_t shift = f->bases[station] - f->bases[station - 1];
    uint8_t *choices = choices_at(f, f->levels_before, station, support);
    int64_t before[FIRST_LEVELS];
    uint8_t queue[FIRST_LEVELS];
    memcpy(before, f->costs[support], (size_t)f->levels * sizeof *before);

    for (int32_t level = 0, next = 0, head = 0, tail = 0; level < f->levels; level++) {
        for (; next < f->levels && next <= level + shift + rise; next++) {
            while (tail > head && before[queue[tail - 1]] > before[next])
                tail--;
            queue[tail++] = (uint8_t)next;
        }
        while (head < tail && queue[head] < level + shift - rise)
            head++;
        choices[level] = head < tail ? queue[head] : 0;
        f->costs[support][level] = head < tail ? before[queue[head]] : UNREACHABLE;
    }
}

static void trace_back(support_fitter *f)
{
    fell_bed *bed = f->bed;
    fell_support support = 0;
    int32_t level = 0;
    for (fell_support other = 0; other < SUPPORTS; other++) {
        for (int32_t at = 0; at < f->levels; at++) {
            if (f->costs[other][at] < f->costs[support][level]) {
                support = other;
                level = at;
            }
        }
    }

    f->total = f->costs[support][level];
    for (size_t tile = bed->course.count; tile-- > 0;) {
        bed->course.items[tile].support = support;
        for (uint32_t station = bed->pins[tile].exit;; station--) {
            bed->stations[station].bed =
                (int64_t)f->quantum * (f->bases[station] + level) * FELL_FINE;
            if (station == bed->pins[tile].entry)
                break;
            level = choices_at(f, f->levels_before, station, support)[level];
        }
        support = choices_at(f, f->supports_before, tile, support)[level];
    }
}

static fell_status run_pass(support_fitter *f, fell_error *err)
{
    const fell_bed *bed = f->bed;
    memset(f->costs, 0, sizeof f->costs);
    for (size_t tile = 0; tile < bed->course.count; tile++) {
        if (tile % 256 == 0 && fell_context_canceled(f->survey->job->ctx))
            return FELL_FAIL_CANCELED(err);
        enter_tile(f, tile);
        add_section(f, tile, bed->pins[tile].entry);
        for (uint32_t station = bed->pins[tile].entry + 1; station <= bed->pins[tile].exit;
             station++) {
            for (fell_support support = 0; support < SUPPORTS; support++)
                go_to_station(f, station, support);
            add_section(f, tile, station);
        }
    }
    trace_back(f);
    return fell_route_survey_check(f->survey, err);
}

static void center_levels(support_fitter *f)
{
    for (size_t i = 0; i < f->bed->station_count; i++)
        f->bases[i] =
            (int32_t)fell_floor_div(fell_station_height(&f->bed->stations[i]), f->quantum) -
            f->levels / 2;
}

static void cover_all_heights(support_fitter *f)
{
    int32_t lowest = INT32_MAX;
    int32_t highest = 0;
    for (const fell_station *at = f->bed->stations; at < f->bed->stations + f->bed->station_count;
         at++) {
        lowest = fell_min(lowest, fell_clamp(at->ground / FELL_FINE - SPARE_HEIGHT, 0, UINT16_MAX));
        highest =
            fell_max(highest, fell_clamp(at->ground / FELL_FINE + SPARE_HEIGHT, 0, UINT16_MAX));
    }

    f->levels = FIRST_LEVELS;
    f->quantum = (highest - lowest) / (FIRST_LEVELS - 2) + 1;
    for (size_t i = 0; i < f->bed->station_count; i++)
        f->bases[i] = lowest / f->quantum;
}

static fell_status fit(support_fitter *f, fell_error *err)
{
    /* At an exact grade, only the supports are left to choose. */
    f->quantum = f->levels = 1;
    if (f->order->follows_land)
        cover_all_heights(f);
    else
        center_levels(f);
    FELL_TRY(run_pass(f, err));

    while (f->quantum > 1) {
        f->quantum = (f->quantum + REFINEMENT - 1) / REFINEMENT;
        f->levels = LATER_LEVELS;
        /* While something is forbidden, the way out may lie past the band. */
        int64_t before = INT64_MAX;
        for (int pass = 0;
             pass == 0 || (pass < MAX_PASSES && f->total >= FORBIDDEN && f->total < before);
             pass++) {
            before = pass > 0 ? f->total : before;
            center_levels(f);
            FELL_TRY(run_pass(f, err));
        }
    }
    return FELL_OK;
}

/* Gives both tiles one height, which is that of a junction that either has begun. */
static void join_tiles(const support_fitter *f, size_t first, size_t second)
{
    const fell_pins *tiles[] = {&f->bed->pins[first], &f->bed->pins[second]};
    int32_t height =
        fell_clamp(fell_station_height(&f->bed->stations[tiles[0]->entry]), 0, UINT16_MAX);
    for (size_t i = 0; i < 2; i++)
        for (uint32_t station = tiles[i]->entry; station <= tiles[i]->exit; station++)
            height = f->junctions[station] < 0 ? height : f->junctions[station];
    for (size_t i = 0; i < 2; i++)
        for (uint32_t station = tiles[i]->entry; station <= tiles[i]->exit; station++)
            f->junctions[station] = height;
}

/* Finds the tiles that share a corner with a far earlier one, and are not well above or below it.
 */
static fell_status find_junctions(const support_fitter *f, fell_table *owners, bool *has_any,
                                  fell_error *err)
{
    const fell_bed *bed = f->bed;
    if (!fell_table_reserve(owners, &f->survey->job->allocator, 4 * bed->course.count))
        return FELL_FAIL_MEMORY(err);

    for (size_t i = 0; i < 4 * bed->course.count; i++) {
        const size_t tile = i / 4;
        const fell_point vertex = fell_corner_of(bed->course.items[tile].at, (int)(i % 4));
        const uint64_t owner = fell_table_get(owners, fell_point_key(vertex));
        if (!owner)
            fell_table_set(owners, fell_point_key(vertex), tile + 1);
        if (!owner || tile < owner + 2)
            continue;

        const bool is_on_ground = bed->course.items[tile].support == FELL_SUPPORT_GROUND &&
                                  bed->course.items[owner - 1].support == FELL_SUPPORT_GROUND;
        const int32_t gap = abs(fell_station_height(&bed->stations[bed->pins[tile].entry]) -
                                fell_station_height(&bed->stations[bed->pins[owner - 1].entry]));
        if (is_on_ground || gap < FELL_HEADROOM) {
            join_tiles(f, (size_t)(owner - 1), tile);
            *has_any = true;
        }
    }
    return FELL_OK;
}

/* A route that crosses itself does so on the level, unless it already passes clear. */
static fell_status fit_twice(support_fitter *f, fell_error *err)
{
    fell_table owners = {0};
    bool has_junctions = false;
    memset(f->junctions, UINT8_MAX, f->bed->station_count * sizeof *f->junctions);
    FELL_TRY(fit(f, err));

    const fell_status status =
        f->order->follows_land ? find_junctions(f, &owners, &has_junctions, err) : FELL_OK;
    fell_table_release(&owners, &f->survey->job->allocator);
    return status == FELL_OK && has_junctions ? fit(f, err) : status;
}

static fell_status price_structure(const support_fitter *f, size_t index, fell_error *err)
{
    fell_course_tile *tile = &f->bed->course.items[index];
    const fell_pins *pins = &f->bed->pins[index];
    const fell_route_site *site = fell_route_survey_site(f->survey, tile->at);
    for (uint32_t station = pins->entry; station <= pins->exit; station++) {
        const cross_section s = section_of(f, index, station);
        const int32_t height = fell_station_height(&f->bed->stations[station]);
        if (structure_cost(f, &s, tile->support, height) < FORBIDDEN)
            continue;
        fell_error_set(err, FELL_ERROR_REFUSED,
                       "a %s at tile %d,%d would be at %.1f m, and lack %.1f m of %s",
                       fell_support_word(tile->support), tile->at.x, tile->at.y, height / 10.0,
                       shortfall(&s, tile->support, height) / 10.0,
                       tile->support == FELL_SUPPORT_BRIDGE ? "clearance" : "cover");
        fell_error_hint(err, "a steeper grade or a longer approach may get it there");
        return fell_job_refuse(f->survey->job, FELL_REFUSAL_SITE, tile->at, err);
    }

    tile->entry = (uint16_t)fell_station_height(&f->bed->stations[pins->entry]);
    tile->exit = (uint16_t)fell_station_height(&f->bed->stations[pins->exit]);
    const int32_t way = (tile->entry + tile->exit) / 2;
    tile->price = is_shared(site, way, 0) ? 0
                                          : fell_structure_price(tile->support, way - site->ground,
                                                                 pins->exit - pins->entry == 2);
    return FELL_OK;
}

static fell_status check_tile(const support_fitter *f, size_t index, fell_error *err)
{
    const fell_course_tile *tile = &f->bed->course.items[index];
    if (tile->support != FELL_SUPPORT_GROUND)
        return price_structure(f, index, err);

    /* On the ground these could be laid, by filling the water in. */
    const fell_hindrance hindrance = fell_route_survey_site(f->survey, tile->at)->hindrance;
    if (!f->survey->builds ||
        (hindrance != FELL_HINDRANCE_OPEN_SEA && hindrance != FELL_HINDRANCE_WATER))
        return FELL_OK;
    if (hindrance == FELL_HINDRANCE_OPEN_SEA)
        fell_error_set(err, FELL_ERROR_REFUSED,
                       "tile %d,%d is under water, and too far from land for a bridge or a tunnel: "
                       "they reach %d tiles out to sea",
                       tile->at.x, tile->at.y, FELL_MAX_OFFSHORE);
    else
        fell_error_set(err, FELL_ERROR_REFUSED,
                       "tile %d,%d is under water or touches it, so a route cannot end there",
                       tile->at.x, tile->at.y);
    return fell_job_refuse(f->survey->job, FELL_REFUSAL_SITE, tile->at, err);
}

fell_status fell_bed_fit_supports(fell_route_survey *survey, bool is_free_to_build, fell_bed *bed,
                                  fell_error *err)
{
    if (bed->course.count > FELL_MAX_FITTED_TILES)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "a route with bridges or tunnels has at most %d tiles",
                         FELL_MAX_FITTED_TILES);

    const fell_allocator *allocator = &survey->job->allocator;
    support_fitter f = {.survey = survey,
                        .order = survey->job->order,
                        .bed = bed,
                        .is_free_to_build = is_free_to_build,
                        .bases = fell_alloc(allocator, bed->station_count, sizeof *f.bases),
                        .junctions = fell_alloc(allocator, bed->station_count, sizeof *f.junctions),
                        .supports_before = fell_alloc(allocator, bed->course.count,
                                                      (size_t)SUPPORTS * FIRST_LEVELS),
                        .levels_before = fell_alloc(allocator, bed->station_count,
                                                    (size_t)SUPPORTS * FIRST_LEVELS)};
    fell_status status = f.bases && f.junctions && f.supports_before && f.levels_before
                             ? fit_twice(&f, err)
                             : FELL_FAIL_MEMORY(err);
    for (size_t i = 0; i < bed->course.count && status == FELL_OK; i++)
        status = check_tile(&f, i, err);
    FELL_FREE_ALL(allocator, f.bases, f.junctions, f.supports_before, f.levels_before);
    return status;
}
