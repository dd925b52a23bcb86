/*
 * Samples land down to cells. Every cell that holds any water starts out wet, so all that was
 * joined stays joined. Those that are mostly land then dry, one by one, unless that would part any
 * water.
 */
#include "recipe/engine/mapgen.h"

#include <fellmap/internal/work.h>
#include <fellmap/paint.h>

#include <string.h>

enum {
    MIN_PROBES = 4, /* Across a cell. */
    ROUNDS = 8,     /* The cells with the least water dry first. */
};

typedef struct cell_tally {
    float heights, slopes, depths;
    uint32_t all, sea, lake, river;
    uint16_t terrain; /* The most common on dry land, by Boyer and Moore's vote. */
    uint16_t votes;
} cell_tally;

typedef struct sampler {
    fell_mapgen *m;
    const fell_view *land;
    fell_rect vertices;
    cell_tally *tallies;
    uint16_t *rows; /* Of heights, the heights below, water, marks and terrain. */
    uint16_t *cells;
} sampler;

static size_t index_of(const sampler *s, fell_point cell)
{
    return (size_t)cell.y * (size_t)s->m->target.width + (size_t)cell.x;
}

static fell_point cell_at(const fell_lattice *cells, fell_vec2 at)
{
    fell_point best = fell_lattice_point(cells, at);
    const fell_vec2 center = fell_lattice_position(cells, best);
    if (cells->grid == FELL_GRID_HEX) {
        const fell_point other = fell_lattice_point(
            cells, (fell_vec2){center.x + (at.x > center.x ? 1.0F : -1.0F) * cells->pitch.x, at.y});
        const fell_vec2 rival = fell_lattice_position(cells, other);
        if ((rival.x - at.x) * (rival.x - at.x) + (rival.y - at.y) * (rival.y - at.y) <
            (center.x - at.x) * (center.x - at.x) + (center.y - at.y) * (center.y - at.y))
            best = other;
    }
    return (fell_point){fell_clamp(best.x, 0, cells->width - 1),
                        fell_clamp(best.y, 0, cells->height - 1)};
}

static void count_probe(const sampler *s, int32_t x, cell_tally *t)
{
    const size_t width = (size_t)s->vertices.width;
    const uint16_t *heights = s->rows + x;
    const uint16_t water = s->rows[2 * width + (size_t)x];
    const uint16_t marks = s->rows[3 * width + (size_t)x];
    const uint16_t terrain = s->rows[4 * width + (size_t)fell_min(x, s->vertices.width - 2)];
    const float east = (float)(heights[x + 1 < s->vertices.width ? 1 : -1] - *heights);
    const float south = (float)(heights[width] - *heights);
    t->all++;
    t->heights += (float)*heights;
    t->slopes += sqrtf(east * east + south * south);
    t->depths += water ? (float)(water - *heights) : 0;
    if (water) {
        ++*(marks & FELL_WATER_RIVER ? &t->river : marks & FELL_WATER_LAKE ? &t->lake : &t->sea);
    } else {
        t->terrain = t->votes == 0 ? terrain : t->terrain;
        t->votes =
            (uint16_t)(t->terrain == terrain ? t->votes + (t->votes < UINT16_MAX) : t->votes - 1);
    }
}

static fell_status read_row(const sampler *s, int32_t y, fell_error *err)
{
    const size_t width = (size_t)s->vertices.width;
    const fell_rect row = {0, y, s->vertices.width, 1};
    FELL_TRY(fell_view_read(s->land, FELL_PLANE_HEIGHT, row, s->rows, 0, err));
    FELL_TRY(fell_view_read(s->land, FELL_PLANE_HEIGHT,
                            fell_rect_moved(row, 0, y + 1 < s->vertices.height ? 1 : -1),
                            s->rows + width, 0, err));
    FELL_TRY(fell_view_read(s->land, FELL_PLANE_WATER, row, s->rows + 2 * width, 0, err));
    FELL_TRY(fell_view_read(s->land, FELL_PLANE_LOCKS, row, s->rows + 3 * width, 0, err));
    return fell_view_read(s->land, FELL_PLANE_TERRAIN,
                          (fell_rect){0, fell_min(y, s->vertices.height - 2), row.width - 1, 1},
                          s->rows + 4 * width, 0, err);
}

static fell_status survey(const sampler *s, fell_error *err)
{
    const fell_mapgen *m = s->m;
    const fell_point probes = {fell_max(s->vertices.width, MIN_PROBES * m->target.width),
                               fell_max(s->vertices.height, MIN_PROBES * m->target.height)};
    for (int32_t y = 0; y < probes.y; y++) {
        if (fell_context_canceled(m->ctx))
            return FELL_FAIL_CANCELED(err);
        FELL_TRY(read_row(s, (int32_t)((int64_t)y * s->vertices.height / probes.y), err));
        for (int32_t x = 0; x < probes.x; x++) {
            const fell_vec2 at = {((float)x + 0.5F) / (float)probes.x * m->extent.x,
                                  ((float)y + 0.5F) / (float)probes.y * m->extent.y};
            count_probe(s, (int32_t)((int64_t)x * s->vertices.width / probes.x),
                        &s->tallies[index_of(s, cell_at(&m->target, at))]);
        }
        fell_context_progress(m->ctx, "sampling", (uint64_t)y + 1, (uint64_t)probes.y);
    }

    const float percent =
        100 / (10.0F * FELL_TILE_METERS) * (float)(s->vertices.width - 1) / m->extent.x;
    for (size_t i = 0, count = fell_coarse_count(fell_coarse_of(&m->target, 1)); i < count; i++) {
        const cell_tally *t = &s->tallies[i];
        const float all = (float)(t->all ? t->all : 1);
        const uint8_t standing = t->sea >= t->lake ? FELL_WET_SEA : FELL_WET_LAKE;
        const bool is_river = t->river > 0 && 2 * (t->sea + t->lake) < t->all;
        m->samples[i] =
            (fell_sample){t->heights / all / 10, t->slopes / all * percent, t->depths / all / 10,
                          is_river               ? FELL_WET_RIVER
                          : t->sea + t->lake > 0 ? standing
                                                 : 0};
    }
    return FELL_OK;
}

/* Beyond the edge it is dry. */
static bool is_wet(const sampler *s, fell_point cell)
{
    return fell_rect_has_point((fell_rect){0, 0, s->m->target.width, s->m->target.height}, cell) &&
           s->m->samples[index_of(s, cell)].water;
}

/* Squares that meet at a corner need one more between them. */
static void join_corners(const sampler *s)
{
    const fell_lattice *cells = &s->m->target;
    for (fell_point at = {0, 0}; cells->grid == FELL_GRID_SQUARE && at.y + 1 < cells->height;
         at.y++) {
        for (at.x = 0; at.x < cells->width; at.x++) {
            for (int32_t x = at.x - 1; x <= at.x + 1 && is_wet(s, at); x += 2) {
                const fell_point corner = {x, at.y + 1};
                const fell_point between = {at.x, at.y + 1};
                if (is_wet(s, corner) && !is_wet(s, between) && !is_wet(s, (fell_point){x, at.y}))
                    s->m->samples[index_of(s, between)].water =
                        s->m->samples[index_of(s, at)].water |
                        s->m->samples[index_of(s, corner)].water;
                uint8_t *water = &s->m->samples[index_of(s, between)].water;
                *water = *water & FELL_WET_RIVER ? FELL_WET_RIVER
                         : *water & FELL_WET_SEA ? FELL_WET_SEA
                                                 : *water;
            }
        }
    }
}

/* A cell can dry if its wet neighbors touch each other, and it is not the end of a river. */
static bool can_dry(const sampler *s, fell_point cell)
{
    const fell_lattice *cells = &s->m->target;
    const int sides = fell_grid_sides(cells->grid);
    int wet = 0;
    int links = 0;
    for (int side = 0; side < sides; side++) {
        const fell_point near = fell_grid_neighbor(cells->grid, cell, side);
        wet += is_wet(s, near);
        links += is_wet(s, near) && is_wet(s, fell_grid_neighbor(cells->grid, cell, side + 1)) &&
                 (cells->grid == FELL_GRID_HEX ||
                  is_wet(s, fell_grid_neighbor(cells->grid, near, side + 1)));
    }

    const bool is_river = s->m->samples[index_of(s, cell)].water == FELL_WET_RIVER;
    const bool is_at_edge =
        cell.x == 0 || cell.y == 0 || cell.x == cells->width - 1 || cell.y == cells->height - 1;
    return is_river ? wet - links == 1 && wet > 1 && !is_at_edge : wet - links <= 1;
}

static void thin(const sampler *s)
{
    const fell_lattice *cells = &s->m->target;
    for (uint32_t round = 1, dried = 0; round <= ROUNDS || dried > 0; round++) {
        dried = 0;
        for (fell_point at = {0, 0}; at.y < cells->height; at.y++) {
            for (at.x = 0; at.x < cells->width; at.x++) {
                const cell_tally *t = &s->tallies[index_of(s, at)];
                const uint64_t share = (uint64_t)2 * ROUNDS * (t->sea + t->lake + t->river);
                if (is_wet(s, at) && share < (uint64_t)t->all * (round < ROUNDS ? round : ROUNDS) &&
                    can_dry(s, at)) {
                    s->m->samples[index_of(s, at)].water = 0;
                    dried++;
                }
            }
        }
    }
}

static fell_status intern(const sampler *s, fell_edit *edit, fell_palette_entry entry,
                          uint32_t *known, uint16_t *index, fell_error *err)
{
    if (!*known) {
        fell_entry_text storage;
        entry = fell_mapgen_translate(s->m, &entry, &storage);
        FELL_TRY(fell_edit_intern(edit, &entry, index, err));
        *known = *index + 1U;
    }
    *index = (uint16_t)(*known - 1);
    return FELL_OK;
}

static fell_status paint(const sampler *s, fell_edit *edit, uint32_t *known, fell_error *err)
{
    static const char *const waters[] = {
        [FELL_WET_SEA] = "Water", [FELL_WET_RIVER] = "River", [FELL_WET_LAKE] = "Lake"};
    const fell_mapgen *m = s->m;
    const fell_rect all = {0, 0, m->target.width, m->target.height};
    for (size_t i = 0; i < (size_t)all.width * (size_t)all.height; i++) {
        const uint8_t water = m->samples[i].water;
        FELL_TRY(
            water ? intern(s, edit, (fell_palette_entry){waters[water], "", "", .background = ""},
                           &known[water], &s->cells[i], err)
                  : intern(s, edit, fell_view_palette_entry(s->land, s->tallies[i].terrain),
                           &known[FELL_COUNT(waters) + s->tallies[i].terrain], &s->cells[i], err));
    }

    FELL_TRY(fell_edit_write(edit, FELL_PLANE_TERRAIN, all, s->cells, (size_t)all.width, err));
    size_t count;
    for (const fell_location *at = fell_view_locations(s->land, &count); count > 0; count--, at++) {
        const fell_point cell = cell_at(
            &m->target,
            (fell_vec2){((float)at->cell.x + 0.5F) / (float)s->vertices.width * m->extent.x,
                        ((float)at->cell.y + 0.5F) / (float)s->vertices.height * m->extent.y});
        FELL_TRY(fell_edit_set_location(edit, at->name, &cell, err));
    }
    return fell_mapgen_mirror(m, edit, FELL_PLANE_TERRAIN, err);
}

static fell_status sample(const sampler *s, uint32_t *known, fell_map **map, fell_error *err)
{
    FELL_TRY(survey(s, err));
    join_corners(s);
    thin(s);
    FELL_TRY(fell_mapgen_trace_samples(s->m, err));
    fell_entry_text storage;
    const fell_palette_entry first = fell_view_palette_entry(s->land, 0);
    const fell_palette_entry fill = fell_mapgen_translate(s->m, &first, &storage);
    fell_edit *edit;
    FELL_TRY(fell_mapgen_create_map(s->m, &s->m->target, &fill, map, err));
    FELL_TRY(fell_edit_begin(*map, NULL, &edit, err));
    return fell_mapgen_commit(*map, edit, paint(s, edit, known, err), err);
}

fell_status fell_mapgen_sample(fell_mapgen *m, const fell_view *land, fell_error *err)
{
    const size_t count = fell_coarse_count(fell_coarse_of(&m->target, 1));
    sampler s = {m, land, fell_view_bounds(land, FELL_PLANE_HEIGHT),
                 .tallies = fell_alloc_zeroed(&m->allocator, count, sizeof *s.tallies)};
    s.rows = fell_alloc(&m->allocator, (size_t)s.vertices.width, 5 * sizeof *s.rows);
    s.cells = fell_alloc(&m->allocator, count, sizeof *s.cells);
    m->samples = fell_alloc(&m->allocator, count, sizeof *m->samples);

    uint32_t *known = fell_alloc_zeroed(
        &m->allocator, fell_view_palette_size(land) + FELL_WET_LAKE + 1, sizeof *known);
    fell_map *map = NULL;
    const fell_status status = s.tallies && s.rows && s.cells && m->samples && known
                                   ? sample(&s, known, &map, err)
                                   : FELL_FAIL_MEMORY(err);
    FELL_FREE_ALL(&m->allocator, s.tallies, s.rows, s.cells, known);
    fell_map_destroy(m->map);
    m->map = map;
    m->cells = m->target;
    return status;
}
