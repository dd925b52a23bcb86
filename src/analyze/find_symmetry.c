/* Tries each turn and mirror around the middle of the map, and around the middle of its starts. */
#include "analyze/board.h"
#include "base/text.h"

#include <string.h>

enum {
    MAX_SAMPLES = 1 << 14
};

typedef struct searcher {
    fell_board board;
    uint64_t *classes; /* For each palette entry: equal if they play the same. */
    uint64_t *looks;   /* Equal if they are the same but for their direction. */
    fell_motion best;
    double best_score;
} searcher;

static void classify(const searcher *s, size_t index)
{
    const fell_palette_entry entry = fell_view_palette_entry(s->board.map.view, index);
    const fell_terrain_facts *facts = &s->board.grounds[index].facts;
    fell_entry_text text = fell_entry_join(&entry);
    for (char *at = text.text; (at = strpbrk(at, "/\\")) != NULL;)
        *at = '|';
    s->looks[index] = fell_hash_bytes(text.text, strlen(text.text)) +
                      fell_hash_bytes(entry.texture, strlen(entry.texture)) * 3;

    uint64_t class = facts->traits & (FELL_TRAIT_VILLAGE | FELL_TRAIT_KEEP | FELL_TRAIT_CASTLE);
    size_t count = 0;
    for (const char *movement;
         facts->known && (movement = fell_terrain_set_movement(s->board.terrain, count)); count++) {
        const fell_footing footing = fell_terrain_set_footing(s->board.terrain, movement, &entry);
        class = fell_mix(class + 1) + (uint64_t)(footing.cost << 8 | footing.defense);
    }
    s->classes[index] = count ? class : s->looks[index];
}

/* Looks at every `stride`th cell. */
static fell_symmetry_match measure(const searcher *s, const fell_motion *motion, int64_t stride)
{
    const fell_terrain_copy *map = &s->board.map;
    const fell_rect area = s->board.playable;
    fell_symmetry_match match = {0};
    for (int64_t i = 0; i < (int64_t)area.width * area.height; i += stride) {
        const fell_point cell = {area.x + (int32_t)(i % area.width),
                                 area.y + (int32_t)(i / area.width)};
        const fell_point image = fell_motion_of_cell(motion, cell);
        if (!fell_rect_has_point(area, image))
            continue;
        const uint16_t a = map->values[fell_cell_index(map, cell)];
        const uint16_t b = map->values[fell_cell_index(map, image)];
        match.paired++;
        match.alike += s->classes[a] == s->classes[b];
        match.identical += s->looks[a] == s->looks[b];
    }
    return match;
}

static bool swaps_starts(const fell_board *board, const fell_motion *motion)
{
    size_t starts = 0;
    for (size_t i = 0; i < board->location_count; i++) {
        if (!fell_location_side(board->locations[i].name))
            continue;
        const fell_point image = fell_motion_of_cell(motion, board->locations[i].cell);
        bool found = false;
        for (size_t j = 0; j < board->location_count && !found; j++)
            found = fell_location_side(board->locations[j].name) &&
                    memcmp(&image, &board->locations[j].cell, sizeof image) == 0;
        if (!found || ++starts > FELL_MAX_BALANCE_SIDES)
            return false;
    }
    return starts > 0;
}

static bool repeats_in_place(const fell_motion *motion)
{
    /* A mirror that also slides along its axis is no symmetry of a bounded map. */
    const fell_point twice = fell_motion_of_point(motion, motion->shift);
    return !motion->mirrored || (twice.x == 0 && twice.y == 0);
}

static void try_around(searcher *s, fell_motion motion, fell_point center)
{
    const int64_t cells = (int64_t)s->board.playable.width * s->board.playable.height;
    const int64_t stride = cells / MAX_SAMPLES | 1;
    fell_motion_fix_center(&motion, center);

    const fell_point shift = motion.shift;
    for (int i = 0; i < 25; i++) {
        motion.shift = (fell_point){shift.x + i % 5 - 2, shift.y + i / 5 - 2};
        if (!fell_is_on_lattice(motion.grid, motion.shift) || !repeats_in_place(&motion))
            continue;
        const fell_symmetry_match found = measure(s, &motion, stride);
        /* A match counts for it and a mismatch against it, and the starts settle a tie. */
        const double score = (double)found.alike - 3 * (double)(found.paired - found.alike) +
                             (swaps_starts(&s->board, &motion) ? 0.5 : 0);
        if ((int64_t)found.paired * stride * 2 >= cells && score > s->best_score) {
            s->best_score = score;
            s->best = motion;
        }
    }
}

static fell_point center_of_starts(const fell_board *board, fell_point otherwise)
{
    int64_t x = 0;
    int64_t y = 0;
    int64_t count = 0;
    for (size_t i = 0; i < board->location_count; i++) {
        const fell_point point = fell_to_lattice(board->map.grid, board->locations[i].cell);
        const bool is_start = fell_location_side(board->locations[i].name) != 0;
        x += is_start ? 2 * point.x : 0;
        y += is_start ? 2 * point.y : 0;
        count += is_start;
    }
    return count ? (fell_point){(int32_t)(x / count), (int32_t)(y / count)} : otherwise;
}

static const char *kind_of(const fell_motion *motion)
{
    const int degrees = motion->turns * 360 / fell_grid_sides(motion->grid);
    if (motion->mirrored)
        return degrees == 0     ? "left-right mirror"
               : degrees == 180 ? "top-bottom mirror"
                                : "diagonal mirror";
    return degrees == 180   ? "half turn"
           : degrees == 120 ? "third of a turn"
           : degrees == 90  ? "quarter turn"
                            : "sixth of a turn";
}

static fell_status search(const fell_context *ctx, searcher *s, fell_symmetry_match *match,
                          fell_error *err)
{
    const fell_board *board = &s->board;
    const size_t entries = fell_view_palette_size(board->map.view);
    s->classes = fell_alloc(&board->map.allocator, entries, 2 * sizeof(uint64_t));
    if (!s->classes)
        return FELL_FAIL_MEMORY(err);

    s->looks = s->classes + entries;
    for (size_t i = 0; i < entries; i++)
        classify(s, i);

    const fell_grid grid = board->map.grid;
    const int sides = fell_grid_sides(grid);
    const fell_point middle = fell_lattice_center(grid, board->playable);
    s->best = (fell_motion){grid, .turns = sides / 2};
    fell_motion_fix_center(&s->best, middle);
    for (int i = -sides / 2; i < sides; i++) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        const fell_motion motion = {grid, .mirrored = i >= 0, .turns = i < 0 ? -i : i};
        try_around(s, motion, middle);
        try_around(s, motion, center_of_starts(board, middle));
    }

    *match = measure(s, &s->best, 1);
    match->kind = kind_of(&s->best);
    match->starts = swaps_starts(board, &s->best);
    return FELL_OK;
}

fell_status fell_view_find_symmetry(const fell_context *ctx, const fell_view *view,
                                    const fell_terrain_set *terrain, fell_symmetry_match *match,
                                    fell_error *err)
{
    searcher s = {.best_score = -1e30};
    fell_status status = fell_board_read(ctx, view, terrain, &s.board, err);
    if (status == FELL_OK)
        status = search(ctx, &s, match, err);
    fell_free(&s.board.map.allocator, s.classes);
    fell_board_release(&s.board);
    return status;
}
