/*
 * Colors lie on the points that tiles share: corners, and the middles of edges. Painting a cell
 * colors all its points. Cells for whose points there is no tile are then mended in two rounds:
 *
 * 1. Outward from the paint, each takes the tile that changes its other points least. Across a
 * chain such as sea, shallows, sand and grass, that lays the colors between as rings.
 * 2. If no tile keeps the settled points, some of them give way, and move toward the hub: the color
 *    that is nearest to all others. They can only get nearer, so this ends.
 */
#include "formats/tiled/wang.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <math.h>
#include <stdlib.h>

enum {
    COLORS = FELL_MAX_WANG_COLORS + 1,
    FAR = 1000,
    PAINT_COST = 8,
};

typedef enum cell_state {
    UNREAD,
    FOREIGN, /* It is empty or has another set's tile, and stays so. */
    READ,
    TOUCHED,
    QUEUED,
} cell_state;

typedef struct wang_cell {
    fell_wang_id sides;
    uint8_t state;
    uint8_t settled, painted; /* A bit for each side. */
} wang_cell;

typedef struct wang_option {
    fell_wang_id sides;
    uint32_t tile; /* With flags. */
    double weight;
} wang_option;

typedef struct wang_solver {
    const fell_wang_painting *p;
    unsigned used;
    GArray *options;  /* Sorted by their sides. */
    bool has_nothing; /* Some tiles end in no color, so an empty cell is one of the set. */
    uint16_t distances[COLORS][COLORS];
    uint16_t depths[COLORS]; /* From the hub. */
    wang_cell *cells;
    GArray *queue, *touched; /* Of fell_point. */
} wang_solver;

static const wang_option *option_at(const wang_solver *s, guint index)
{
    return &g_array_index(s->options, wang_option, index);
}

static int by_sides(const void *a, const void *b)
{
    const wang_option *first = a;
    const wang_option *second = b;
    if (first->sides != second->sides)
        return first->sides < second->sides ? -1 : 1;
    return (first->tile > second->tile) - (first->tile < second->tile);
}

static bool may_flip(const wang_solver *s, uint32_t flags)
{
    const fell_tileset *tileset = s->p->range->tileset;
    const bool x = flags & FELL_GID_HORIZONTAL;
    const bool y = flags & FELL_GID_VERTICAL;
    const bool diagonal = flags & FELL_GID_DIAGONAL;
    if (flags && fell_is_staggered(s->p->grid))
        return false;
    if (tileset->may_turn)
        return tileset->may_flip_x || tileset->may_flip_y || (x ^ y ^ diagonal) == 0;
    return !diagonal && (!x || tileset->may_flip_x) && (!y || tileset->may_flip_y);
}

static void list_options(wang_solver *s)
{
    const fell_wang_set *set = s->p->set;
    for (guint i = 0; i < 8 * set->tiles->len; i++) {
        const uint32_t id = g_array_index(set->tiles, fell_wang_tile, i / 8).tile;
        wang_option option = {.tile = id | i % 8 * FELL_GID_DIAGONAL,
                              .weight = fell_tileset_tile(s->p->range->tileset, id)->probability};
        if (!may_flip(s, option.tile & ~FELL_GID_MASK))
            continue;
        fell_wang_set_find(set, option.tile, &option.sides);
        for (int side = 0; side < FELL_WANG_SIDES; side++)
            s->has_nothing |= s->used >> side & 1 && fell_wang_side(option.sides, side) == 0;
        g_array_append_val(s->options, option);
    }
    if (s->has_nothing)
        g_array_append_val(s->options, ((wang_option){.weight = 1}));
    g_array_sort(s->options, by_sides);
}

/* Floyd and Warshall's shortest paths. Two colors are one step apart if a tile has both. No path
 * leads through the lack of a color, which would leave holes. */
static void measure_colors(wang_solver *s)
{
    const unsigned count = s->p->set->colors->len + 1;
    for (unsigned a = 0; a < count; a++)
        for (unsigned b = 0; b < count; b++)
            s->distances[a][b] = a == b ? 0 : FAR;
    for (guint i = 0; i < s->options->len; i++) {
        for (int k = 0; k < FELL_WANG_SIDES * FELL_WANG_SIDES; k++) {
            const unsigned a = fell_wang_side(option_at(s, i)->sides, k / 8);
            const unsigned b = fell_wang_side(option_at(s, i)->sides, k % 8);
            if (s->used >> k / 8 & s->used >> k % 8 & 1)
                s->distances[a][b] = a != b;
        }
    }
    for (unsigned via = 1; via < count; via++)
        for (unsigned a = 0; a < count; a++)
            for (unsigned b = 0; b < count; b++)
                s->distances[a][b] =
                    (uint16_t)MIN(s->distances[a][b], s->distances[a][via] + s->distances[via][b]);

    uint32_t sums[COLORS] = {0};
    for (unsigned a = 1; a < count; a++)
        for (unsigned b = 1; b < count; b++)
            sums[a] += s->distances[a][b];
    s->depths[0] = FAR;
    for (unsigned a = 1; a < count; a++) {
        unsigned hub = a;
        for (unsigned b = count; b-- > 1;)
            hub = s->distances[a][b] < FAR && sums[b] <= sums[hub] ? b : hub;
        s->depths[a] = s->distances[a][hub];
    }
}

/* The index of the first option with these sides, or the count of all. */
static guint find_options(const wang_solver *s, fell_wang_id sides)
{
    guint low = 0;
    for (guint high = s->options->len; low < high;) {
        const guint middle = (low + high) / 2;
        if (option_at(s, middle)->sides < sides)
            low = middle + 1;
        else
            high = middle;
    }
    return low < s->options->len && option_at(s, low)->sides == sides ? low : s->options->len;
}

static size_t index_of(const wang_solver *s, fell_point at)
{
    return (size_t)(fell_gid_at(s->p->cells, at) - s->p->cells->gids);
}

/* False if the cell has no tile of the set. */
static bool read_sides(const wang_solver *s, fell_point at, fell_wang_id *sides)
{
    const uint32_t gid = *fell_gid_at(s->p->cells, at);
    *sides = 0;
    if ((gid & FELL_GID_MASK) < s->p->range->first_gid)
        return (gid & FELL_GID_MASK) == 0 && s->has_nothing;
    return fell_wang_set_find(s->p->set, gid - s->p->range->first_gid, sides);
}

/* NULL if it is off the map or stays as it is. */
static wang_cell *cell_at(const wang_solver *s, fell_point at)
{
    if (!fell_rect_has_point(s->p->cells->area, at))
        return NULL;
    wang_cell *cell = &s->cells[index_of(s, at)];
    if (cell->state == UNREAD)
        cell->state =
            read_sides(s, at, &cell->sides) || s->p->colors[index_of(s, at)] ? READ : FOREIGN;
    return cell->state == FOREIGN ? NULL : cell;
}

static void enqueue(const wang_solver *s, fell_point at, wang_cell *cell)
{
    if (cell->state == READ)
        g_array_append_val(s->touched, at);
    if (cell->state != QUEUED)
        g_array_append_val(s->queue, at);
    cell->state = QUEUED;
}

static void set_side(const wang_solver *s, fell_point at, int side, unsigned color, bool is_paint)
{
    wang_cell *cell = cell_at(s, at);
    if (!cell)
        return;
    cell->settled |= (uint8_t)(1 << side);
    cell->painted |= (uint8_t)(is_paint << side);
    if (fell_wang_side(cell->sides, side) == color)
        return;
    cell->sides = (cell->sides & ~((fell_wang_id)255 << 8 * side)) | (fell_wang_id)color
                                                                         << 8 * side;
    enqueue(s, at, cell);
}

/* In the two cells of an edge, or the four of a corner. */
static void set_point(const wang_solver *s, fell_point at, int side, unsigned color, bool is_paint)
{
    const fell_tiled_grid *grid = s->p->grid;
    set_side(s, at, side, color, is_paint);
    set_side(s, fell_wang_neighbor(grid, at, side), (side + 4) % 8, color, is_paint);
    if (side % 2) {
        set_side(s, fell_wang_neighbor(grid, at, side - 1), (side + 2) % 8, color, is_paint);
        set_side(s, fell_wang_neighbor(grid, at, (side + 1) % 8), (side + 6) % 8, color, is_paint);
    }
}

static bool will_have(const wang_solver *s, fell_point at, unsigned color)
{
    fell_wang_id sides;
    if (!fell_rect_has_point(s->p->cells->area, at))
        return false;
    if (s->p->colors[index_of(s, at)])
        return s->p->colors[index_of(s, at)] == color;
    read_sides(s, at, &sides);
    for (int side = 0; side < FELL_WANG_SIDES; side += 2)
        if (fell_wang_side(sides, side) == color)
            return true;
    return false;
}

/* Edges alone draw roads, which lead to the next piece of road and not to every side. */
static unsigned sides_to_paint(const wang_solver *s, fell_point at, unsigned color)
{
    if (s->used & 0xAA || (s->depths[color] == 0 && !s->has_nothing))
        return s->used;
    unsigned sides = 0;
    for (int side = 0; side < FELL_WANG_SIDES; side += 2)
        sides |= (unsigned)will_have(s, fell_wang_neighbor(s->p->grid, at, side), color) << side;
    return sides & s->used ? sides & s->used : s->used;
}

/* Where two painted cells share a point, the rarer color has it, so that thin features survive. */
static void paint_cell(const wang_solver *s, fell_point at, unsigned color)
{
    wang_cell *cell = cell_at(s, at);
    const unsigned sides = sides_to_paint(s, at, color);
    enqueue(s, at, cell);
    for (int side = 0; side < FELL_WANG_SIDES; side++) {
        const unsigned other = fell_wang_side(cell->sides, side);
        const bool yields = cell->painted >> side & 1 &&
                            s->depths[other] * COLORS + other > s->depths[color] * COLORS + color;
        if (sides >> side & 1 && !yields)
            set_point(s, at, side, color, true);
    }
}

static double cost_of(const wang_solver *s, const wang_cell *cell, fell_wang_id sides,
                      bool may_unsettle)
{
    double cost = 0;
    for (int side = 0; side < FELL_WANG_SIDES; side++) {
        const unsigned from = fell_wang_side(cell->sides, side);
        const unsigned to = fell_wang_side(sides, side);
        if (from == to)
            continue;
        const bool is_settled = cell->settled >> side & 1;
        const int distance = from == 0 ? 1 : s->distances[from][to];
        if (to == 0 || distance >= FAR ||
            (is_settled && !(may_unsettle && s->depths[to] < s->depths[from])))
            return INFINITY;
        const fell_wang_color *color = s->p->set->colors->pdata[to - 1];
        cost += distance + is_settled + PAINT_COST * (cell->painted >> side & 1) -
                CLAMP(color->probability, 0, 9) / 100;
    }
    return cost;
}

static bool mend_cell(const wang_solver *s, fell_point at, bool may_unsettle)
{
    const wang_cell *cell = cell_at(s, at);
    double min = INFINITY;
    fell_wang_id best = 0;
    for (guint i = 0; i < s->options->len; i++) {
        const fell_wang_id sides = option_at(s, i)->sides;
        const double cost = i > 0 && sides == option_at(s, i - 1)->sides
                                ? INFINITY
                                : cost_of(s, cell, sides, may_unsettle);
        if (cost < min) {
            min = cost;
            best = sides;
        }
    }

    for (int side = 0; min < INFINITY && side < FELL_WANG_SIDES; side++)
        if (fell_wang_side(best, side) != fell_wang_side(cell->sides, side))
            set_point(s, at, side, fell_wang_side(best, side), false);
    return min < INFINITY;
}

static fell_status refuse_cell(const wang_solver *s, fell_point at, fell_error *err)
{
    unsigned pair[2] = {0, 0};
    for (int k = 0; k < FELL_WANG_SIDES * FELL_WANG_SIDES; k++) {
        const unsigned a = fell_wang_side(cell_at(s, at)->sides, k / 8);
        const unsigned b = fell_wang_side(cell_at(s, at)->sides, k % 8);
        if (a && b && (!pair[0] || s->distances[a][b] > s->distances[pair[0]][pair[1]])) {
            pair[0] = a;
            pair[1] = b;
        }
    }

    const fell_wang_set *set = s->p->set;
    const fell_tiled_id first = fell_wang_color_id(set, MAX(pair[0], 1));
    const fell_tiled_id second = fell_wang_color_id(set, MAX(pair[1], 1));
    if (pair[0] == pair[1])
        fell_error_set(err, FELL_ERROR_INPUT,
                       "the Wang set \"%.40s\" lacks a tile of %s that cell %d,%d needs", set->name,
                       first.text, at.x, at.y);
    else
        fell_error_set(err, FELL_ERROR_INPUT,
                       "%s and %s meet at cell %d,%d, and the Wang set \"%.40s\" has no transition "
                       "that joins them",
                       first.text, second.text, at.x, at.y, set->name);
    fell_error_hint(
        err, "draw the missing tiles, or keep a color between them that has transitions to both");
    return FELL_ERROR_INPUT;
}

static fell_status mend_all(const wang_solver *s, fell_error *err)
{
    for (guint i = 0; i < s->queue->len; i++) {
        const fell_point at = g_array_index(s->queue, fell_point, i);
        wang_cell *cell = cell_at(s, at);
        if (i % 4096 == 0 && fell_context_canceled(s->p->ctx))
            return FELL_FAIL_CANCELED(err);
        if (find_options(s, cell->sides) == s->options->len && !mend_cell(s, at, false) &&
            !mend_cell(s, at, true))
            return refuse_cell(s, at, err);
        cell->state = TOUCHED;
    }
    return FELL_OK;
}

/* From 0 up to 1, by the cell's place alone. */
static double chance_at(fell_point at, uint32_t seed)
{
    uint64_t value = ((uint64_t)(uint32_t)at.y << 32 | (uint32_t)at.x) +
                     (seed + UINT64_C(1)) * 0x9E3779B97F4A7C15U;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return (double)((value ^ value >> 31) >> 11) / (double)(UINT64_C(1) << 53);
}

/* Flipped tiles only stand in where no other fits. */
static uint32_t pick_tile(const wang_solver *s, fell_point at, fell_wang_id sides)
{
    const guint first = find_options(s, sides);
    guint end = first;
    double totals[2] = {0, 0};
    for (; end < s->options->len && option_at(s, end)->sides == sides; end++)
        totals[option_at(s, end)->tile > FELL_GID_MASK] += option_at(s, end)->weight;

    double rest = chance_at(at, s->p->seed) * (totals[0] > 0 ? totals[0] : totals[1]);
    for (guint i = first; i < end; i++)
        if ((rest -= option_at(s, i)->weight) < 0)
            return option_at(s, i)->tile;
    return option_at(s, first)->tile;
}

/* A tile that fits stays, unless its own cell was painted. */
static void place_tiles(const wang_solver *s)
{
    for (guint i = 0; i < s->touched->len; i++) {
        const fell_point at = g_array_index(s->touched, fell_point, i);
        const fell_wang_id sides = cell_at(s, at)->sides;
        fell_wang_id old;
        if (read_sides(s, at, &old) && old == sides && !s->p->colors[index_of(s, at)])
            continue;
        *fell_gid_at(s->p->cells, at) =
            sides ? s->p->range->first_gid + pick_tile(s, at, sides) : 0;
        s->p->cells->is_changed = true;
    }
}

fell_status fell_wang_paint(const fell_wang_painting *painting, fell_error *err)
{
    const fell_rect area = painting->cells->area;
    g_autoptr(GArray) options = g_array_new(FALSE, FALSE, sizeof(wang_option));
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(fell_point));
    g_autoptr(GArray) touched = g_array_new(FALSE, FALSE, sizeof(fell_point));
    g_autofree wang_cell *cells = g_try_new0(wang_cell, (size_t)area.width * (size_t)area.height);
    g_autofree wang_solver *s = g_new0(wang_solver, 1);
    if (!cells)
        return FELL_FAIL_MEMORY(err);
    s->p = painting;
    s->used = painting->set->used_sides;
    s->options = options;
    s->queue = queue;
    s->touched = touched;
    s->cells = cells;
    list_options(s);
    measure_colors(s);

    const uint8_t *color = painting->colors;
    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++)
        for (at.x = area.x; at.x < area.x + area.width; at.x++, color++)
            if (*color)
                paint_cell(s, at, *color);
    FELL_TRY(mend_all(s, err));
    place_tiles(s);
    return FELL_OK;
}
