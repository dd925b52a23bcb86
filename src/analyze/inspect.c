#include "analyze/board.h"
#include "terrain/list.h"

#include <fellmap/internal/conventions.h>
#include <fellmap/internal/inspect.h>

#include <stdio.h>
#include <string.h>

/* Marks of cells, for the way that leads there. */
enum {
    UNREACHED,
    FROM_A_START,
    FROM_THE_FIRST_START
};

typedef struct inspector {
    const fell_inspection *options;
    fell_board board;
    size_t *left, *shown; /* For each palette entry, cells still to be met and reported so far. */
    uint8_t *on_foot, *by_any_means;
    size_t *problem_count;
    size_t max_alike;
    struct tally *tally;
} inspector;

/* Warnings about play are counted in a first pass, so that the second can say how many are alike.
 */
typedef struct tally {
    bool is_counting;
    size_t totals[FELL_CODE_UNREACHABLE_VILLAGE + 1], shown[FELL_CODE_UNREACHABLE_VILLAGE + 1];
} tally;

/* `count` is that of the cells which the problem stands for. */
static void report(const inspector *in, fell_error *problem, const fell_point *cell, size_t count)
{
    /* An error must show however many warnings came first. */
    if (++*in->problem_count > (problem->status == FELL_OK ? 1U : 2U) * FELL_MAX_PROBLEMS)
        return;
    if (cell) {
        const size_t length = strlen(problem->message);
        snprintf(problem->message + length, sizeof problem->message - length, " (%s %d,%d)",
                 fell_cell_word(in->board.map.view), cell->x, cell->y);
        fell_error_set_cell(problem, cell->x, cell->y);
    }
    fell_error_set_count(problem, count);
    in->options->report(in->options->user, problem);
}

/* The last that is shown of `total` alike stands for the rest too. */
static size_t count_for(const inspector *in, size_t shown, size_t total)
{
    return shown == in->max_alike ? total - shown + 1 : 1;
}

static void warn(const inspector *in, fell_error_code code, const fell_point *cell,
                 const char *format, ...) FELL_PRINTF(4, 5);

static void warn(const inspector *in, fell_error_code code, const fell_point *cell,
                 const char *format, ...)
{
    tally *alike = in->tally;
    alike->totals[code] += alike->is_counting;
    if (alike->is_counting || alike->shown[code] == in->max_alike)
        return;

    fell_error problem;
    va_list values;
    va_start(values, format);
    fell_error_vset(&problem, FELL_OK, format, values);
    va_end(values);
    fell_error_set_code(&problem, code);
    report(in, &problem, cell, count_for(in, ++alike->shown[code], alike->totals[code]));
}

static void describe_terrain(const inspector *in, uint16_t value, fell_error *problem)
{
    const fell_palette_entry entry = fell_view_palette_entry(in->board.map.view, value);
    if (!in->board.grounds[value].facts.known) {
        fell_entry_describe_unknown(in->board.terrain, &entry, problem);
        return;
    }
    fell_error_set(problem, FELL_OK, "terrain '%s' is deprecated", fell_entry_join(&entry).text);
    fell_error_set_code(problem, FELL_CODE_DEPRECATED_TERRAIN);
}

static void advise(const inspector *in, uint16_t value, fell_error *problem)
{
    const fell_palette_entry entry = fell_view_palette_entry(in->board.map.view, value);
    const fell_conventions *conventions = fell_terrain_set_conventions(in->board.terrain);
    if (conventions->advise)
        conventions->advise(in->board.terrain, &entry, problem);
    else if (problem->code == FELL_CODE_UNKNOWN_TERRAIN && !*problem->hint)
        fell_error_advise(problem, FELL_HINT_NAME_TERRAIN, "use the terrain set that has it");
}

static void inspect_terrain(const inspector *in)
{
    const fell_terrain_copy *map = &in->board.map;
    for (size_t i = 0; i < in->board.cell_count; i++)
        in->left[map->values[i]]++;
    for (size_t i = 0; i < in->board.cell_count; i++) {
        const uint16_t value = map->values[i];
        const fell_terrain_facts *facts = &in->board.grounds[value].facts;
        if ((facts->known && !(facts->traits & FELL_TRAIT_DEPRECATED)) ||
            in->shown[value] == in->max_alike)
            continue;
        fell_error problem;
        describe_terrain(in, value, &problem);
        if (in->options->advises)
            advise(in, value, &problem);
        const size_t width = (size_t)map->bounds.width;
        report(in, &problem, &(fell_point){(int32_t)(i % width), (int32_t)(i / width)},
               count_for(in, ++in->shown[value], in->left[value]));
    }
}

/* A terrain database has themes, but no traits. */
static bool is_keep(const fell_terrain_facts *facts)
{
    return facts->traits & FELL_TRAIT_KEEP ||
           (facts->base && fell_list_has(facts->base->themes, "keep"));
}

static bool is_castle(const fell_terrain_facts *facts)
{
    return !facts->known || facts->traits & (FELL_TRAIT_CASTLE | FELL_TRAIT_KEEP);
}

static bool has_castle(const fell_board *board, fell_point keep)
{
    const fell_grid grid = fell_view_grid(board->map.view);
    for (int side = 0; side < fell_grid_sides(grid); side++) {
        const fell_point next = fell_grid_neighbor(grid, keep, side);
        if (fell_rect_has_point(board->playable, next) &&
            is_castle(&fell_ground_at(board, next)->facts))
            return true;
    }
    return false;
}

static void inspect_start(const inspector *in, const fell_location *at)
{
    const fell_board *board = &in->board;
    const fell_terrain_facts *facts = &fell_ground_at(board, at->cell)->facts;
    if (!fell_rect_has_point(board->playable, at->cell))
        warn(in, FELL_CODE_START_ON_BORDER, &at->cell, "side %s starts on the border", at->name);
    else if (in->options->is_scripted)
        return;
    else if (facts->known && !is_keep(facts))
        warn(in, FELL_CODE_START_OFF_KEEP, &at->cell, "side %s does not start on a keep", at->name);
    else if (at > board->locations && fell_location_side(at[-1].name) &&
             memcmp(&at[-1].cell, &at->cell, sizeof at->cell) == 0)
        warn(in, FELL_CODE_SHARED_START, &at->cell, "sides %s and %s share one start", at[-1].name,
             at->name);
    else if (facts->traits & FELL_TRAIT_KEEP && !has_castle(board, at->cell))
        warn(in, FELL_CODE_NO_CASTLE, &at->cell, "side %s has no castle hex to recruit onto",
             at->name);
}

static void inspect_starts(const inspector *in)
{
    const fell_board *board = &in->board;
    const bool needs_all = !in->options->is_scripted;
    int32_t last = 0;
    for (const fell_location *at = board->locations; at < board->locations + board->location_count;
         at++) {
        const int32_t side = fell_location_side(at->name);
        if (side == 0)
            continue;
        if (needs_all && side == last + 2)
            warn(in, FELL_CODE_MISSING_START, &at->cell, "side %d has no start, but side %d has",
                 last + 1, side);
        else if (needs_all && side > last + 2)
            warn(in, FELL_CODE_MISSING_START, &at->cell,
                 "sides %d to %d have no start, but side %d has", last + 1, side - 1, side);
        last = side;
        inspect_start(in, at);
    }

    if (needs_all && last == 0)
        warn(in, FELL_CODE_MISSING_START, NULL, "no side has a start");
}

static void inspect_border(const inspector *in)
{
    const fell_rect all = in->board.map.bounds;
    const fell_rect inner = in->board.playable;
    for (fell_point at = {0, 0}; at.y < all.height; at.y++) {
        for (at.x = 0; at.x < all.width; at.x++) {
            if (fell_rect_has_point(inner, at))
                at.x += inner.width - 1;
            else if (fell_ground_at(&in->board, at)->facts.traits & FELL_TRAIT_VILLAGE)
                warn(in, FELL_CODE_VILLAGE_IN_BORDER, &at,
                     "a village is in the border, where nobody can capture it");
        }
    }
}

static bool is_passable(const fell_board_terrain *ground)
{
    return ground->footing.cost < FELL_IMPASSABLE;
}

static bool is_start(const fell_board *board, const fell_location *location)
{
    return fell_location_side(location->name) &&
           fell_rect_has_point(board->playable, location->cell);
}

/* Sets `first` to the first start, if there is one. */
static bool mark_ways(fell_board *board, uint8_t *marks, const fell_location **first)
{
    int32_t count = 0;
    *first = NULL;
    for (const fell_location *at = board->locations; at < board->locations + board->location_count;
         at++) {
        if (!is_start(board, at) || marks[fell_cell_index(&board->map, at->cell)] != UNREACHED)
            continue;
        if (!fell_board_spread(board, at->cell, is_passable, marks,
                               *first ? FROM_A_START : FROM_THE_FIRST_START, &count))
            return false;
        *first = *first ? *first : at;
    }
    return true;
}

/* Lets each ground be passable if it is for one of the first `count` movement types. */
static void choose_movements(fell_board *board, size_t count)
{
    for (fell_board_terrain *ground = board->grounds;
         ground < board->grounds + fell_view_palette_size(board->map.view); ground++) {
        const char *movement;
        ground->footing.cost = ground->facts.known ? FELL_IMPASSABLE : 1;
        for (size_t i = 0; !is_passable(ground) && i < count &&
                           (movement = fell_terrain_set_movement(board->terrain, i));
             i++)
            ground->footing.cost = fell_terrain_set_cost(board->terrain, movement, &ground->facts);
    }
}

static bool is_stranded_village(const inspector *in, fell_point cell)
{
    return fell_ground_at(&in->board, cell)->facts.traits & FELL_TRAIT_VILLAGE &&
           in->on_foot[fell_cell_index(&in->board.map, cell)] == UNREACHED;
}

static bool is_stranded_start(const inspector *in, const fell_location *location)
{
    return is_start(&in->board, location) &&
           in->on_foot[fell_cell_index(&in->board.map, location->cell)] != FROM_THE_FIRST_START;
}

static void report_stranded(const inspector *in, const fell_location *first)
{
    const fell_board *board = &in->board;
    const fell_rect area = board->playable;
    for (const fell_location *at = first; at < board->locations + board->location_count; at++) {
        if (!is_stranded_start(in, at))
            continue;
        warn(in, FELL_CODE_UNREACHABLE_START, &at->cell,
             "the start of side %s cannot be reached%s from that of side %s", at->name,
             in->by_any_means[fell_cell_index(&board->map, at->cell)] == FROM_THE_FIRST_START
                 ? " on foot"
                 : "",
             first->name);
    }

    for (fell_point at = {area.x, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            if (!is_stranded_village(in, at))
                continue;
            warn(in, FELL_CODE_UNREACHABLE_VILLAGE, &at,
                 "a village cannot be reached%s from any start",
                 in->by_any_means[fell_cell_index(&board->map, at)] != UNREACHED ? " on foot" : "");
        }
    }
}

/* A database's costs alone do not make its maps subject to a game's rules for starts. */
static bool has_game_rules(const fell_terrain_set *set)
{
    return set && fell_terrain_set_movement(set, 0) && !set->has_costs;
}

/* The set's first movement type counts as walking. If anything is cut off, `stranding` becomes the
 * first start. */
static bool find_ways(inspector *in, const fell_location **stranding)
{
    fell_board *board = &in->board;
    const fell_location *first;
    if (!has_game_rules(board->terrain))
        return true;
    in->on_foot = fell_alloc_zeroed(&board->map.allocator, board->cell_count, 1);
    choose_movements(board, 1);
    if (!in->on_foot || !mark_ways(board, in->on_foot, &first))
        return false;

    const fell_rect area = board->playable;
    size_t villages = 0;
    size_t starts = 0;
    for (fell_point at = {area.x, area.y}; at.y < area.y + area.height; at.y++)
        for (at.x = area.x; at.x < area.x + area.width; at.x++)
            villages += is_stranded_village(in, at);
    for (size_t i = 0; i < board->location_count; i++)
        starts += is_stranded_start(in, &board->locations[i]);
    if (!first || villages + starts == 0)
        return true;

    in->by_any_means = fell_alloc_zeroed(&board->map.allocator, board->cell_count, 1);
    choose_movements(board, SIZE_MAX);
    if (!in->by_any_means || !mark_ways(board, in->by_any_means, &first))
        return false;
    *stranding = first;
    return true;
}

static void inspect_play(const inspector *in, const fell_location *stranding)
{
    const fell_rect playable = in->board.playable;
    if (!in->options->is_scripted &&
        fell_min(playable.width, playable.height) < FELL_MIN_ADVISED_SIDE)
        warn(in, FELL_CODE_SMALL_MAP, NULL,
             "at %dx%d the map is under %dx%d, and may not work as a scenario's main map",
             playable.width, playable.height, FELL_MIN_ADVISED_SIDE, FELL_MIN_ADVISED_SIDE);
    inspect_starts(in);
    inspect_border(in);
    if (stranding)
        report_stranded(in, stranding);
}

static fell_status inspect(const fell_context *ctx, const fell_view *view, inspector *in,
                           fell_error *err)
{
    FELL_TRY(fell_board_read(ctx, view, in->options->terrain, &in->board, err));
    in->left = fell_alloc_zeroed(&in->board.map.allocator, fell_view_palette_size(view),
                                 2 * sizeof(size_t));
    if (!in->left)
        return FELL_FAIL_MEMORY(err);

    in->shown = in->left + fell_view_palette_size(view);
    if (in->options->terrain)
        inspect_terrain(in);
    if (!in->options->for_play)
        return FELL_OK;

    const fell_location *first = NULL;
    if (!in->options->is_scripted && in->options->terrain && !find_ways(in, &first))
        return FELL_FAIL_MEMORY(err);
    tally alike = {.is_counting = true};
    in->tally = &alike;
    inspect_play(in, first);
    alike.is_counting = false;
    inspect_play(in, first);
    in->tally = NULL;
    return FELL_OK;
}

/* Then no cell needs to be read, which matters on a large world. */
static bool is_palette_sound(const fell_view *view, const fell_terrain_set *set)
{
    for (size_t i = 0; set && i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        const fell_terrain_facts facts = fell_terrain_set_look_up(set, &entry);
        if (!facts.known || !facts.base || facts.traits & FELL_TRAIT_DEPRECATED ||
            has_game_rules(set))
            return false;
    }
    return true;
}

bool fell_view_is_for_play(const fell_view *view, const fell_terrain_set *terrain, const char *game,
                           bool is_mask)
{
    size_t count;
    bool has_start = false;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++)
        has_start |= fell_location_side(at->name) != 0;
    if (is_mask)
        return false;
    if (game)
        return has_start || !terrain || fell_terrain_set_conventions(terrain)->game;
    return has_start && has_game_rules(terrain);
}

fell_status fell_view_inspect(const fell_context *ctx, const fell_view *view,
                              const fell_inspection *inspection, fell_error *err)
{
    if (!inspection->for_play && is_palette_sound(view, inspection->terrain))
        return FELL_OK;
    size_t problem_count = 0;
    inspector in = {.options = inspection,
                    .problem_count = &problem_count,
                    .max_alike = inspection->max_alike ? inspection->max_alike : 1};
    const fell_status status = inspect(ctx, view, &in, err);
    fell_free(&in.board.map.allocator, in.left);
    fell_free(&in.board.map.allocator, in.on_foot);
    fell_free(&in.board.map.allocator, in.by_any_means);
    fell_board_release(&in.board);
    return status;
}

static void warn_if_unknown(void *ctx, fell_error *problem)
{
    if (problem->code != FELL_CODE_UNKNOWN_TERRAIN)
        return;
    problem->status = FELL_OK;
    fell_context_warn(ctx, problem);
}

void fell_view_warn_of_unknown(const fell_context *ctx, const fell_view *view,
                               const fell_terrain_set *terrain)
{
    const fell_inspection inspection = {
        .terrain = terrain, .report = warn_if_unknown, .user = (void *)ctx};
    if (terrain)
        fell_view_inspect(ctx, view, &inspection, NULL);
}
