#include "recipe/engine/figures.h"

/* Columns of hexes are narrower than rows are high, which must not squeeze a circle. */
static fell_vec2 radii_of(const fell_mapgen *m, const fell_part *part)
{
    const float squeeze = m->options.grid == FELL_GRID_HEX
                              ? fell_clampf(m->stretch.x / m->stretch.y, FELL_HEX_COLUMN, 1)
                              : 1;
    return (fell_vec2){fell_maxf(part->box.width / 2, FELL_EPSILON),
                       fell_maxf(part->box.height / 2 * squeeze, FELL_EPSILON)};
}

void fell_draw_ellipse(const fell_mapgen_tile *tile, const fell_part *part, float *restrict depths)
{
    const fell_vec2 radii = radii_of(tile->m, part);
    const fell_vec2 center = {part->box.x + part->box.width / 2,
                              part->box.y + part->box.height / 2};
    const float radius = fell_minf(radii.x, radii.y);
    FELL_EACH_PLACE (i) {
        const float x = fell_clampf((tile->u[i] - center.x) / radii.x, -1e6F, 1e6F);
        const float y = fell_clampf((tile->v[i] - center.y) / radii.y, -1e6F, 1e6F);
        depths[i] = (1 - sqrtf(x * x + y * y)) * radius;
    }
    fell_tile_soften(tile, fell_part_length(tile->m, part, FELL_ATTR_FALLOFF, radius, 0), depths);
}

enum {
    AROUND = 25
};

/* The sites of the Voronoi cells around one square of their grid. */
typedef struct sites {
    uint32_t seed;
    fell_point home;
    float x[AROUND], y[AROUND];
} sites;

static void find_sites(sites *near, fell_point home)
{
    near->home = home;
    for (int i = 0; i < AROUND; i++) {
        const fell_point away = {i % 5 - 2, i / 5 - 2};
        const uint32_t hash = fell_hash_place(near->seed, home.x + away.x, home.y + away.y);
        near->x[i] = (float)away.x + 0.1F + 0.8F * fell_share_of(hash);
        near->y[i] = (float)away.y + 0.1F + 0.8F * fell_share_of(fell_scramble(hash));
    }
}

/* The distance to the nearest wall, in cells, or below 0 in a cell that is not among the `cover`.
 */
static float measure_cell(sites *near, float cover, float u, float v)
{
    const fell_point home = {fell_floor(fell_clampf(u, -1e8F, 1e8F)),
                             fell_floor(fell_clampf(v, -1e8F, 1e8F))};
    if (home.x != near->home.x || home.y != near->home.y)
        find_sites(near, home);

    const fell_vec2 at = {fell_clampf(u - (float)home.x, 0, 1),
                          fell_clampf(v - (float)home.y, 0, 1)};
    float squares[AROUND];
    int nearest = 0;
    for (int i = 0; i < AROUND; i++)
        squares[i] =
            (near->x[i] - at.x) * (near->x[i] - at.x) + (near->y[i] - at.y) * (near->y[i] - at.y);
    for (int i = 1; i < AROUND; i++)
        nearest = squares[i] < squares[nearest] ? i : nearest;
    if (fell_share_of(fell_hash_place(~near->seed, home.x + nearest % 5 - 2,
                                      home.y + nearest / 5 - 2)) >= cover)
        return -FELL_FAR;

    float walls[AROUND];
    for (int i = 0; i < AROUND; i++) {
        const fell_vec2 apart = {near->x[i] - near->x[nearest], near->y[i] - near->y[nearest]};
        walls[i] = (squares[i] - squares[nearest]) / 2 /
                   sqrtf(apart.x * apart.x + apart.y * apart.y + 1e-9F);
    }

    walls[nearest] = FELL_FAR;
    for (int i = 1; i < AROUND; i++)
        walls[0] = fell_minf(walls[0], walls[i]);
    return walls[0];
}

void fell_draw_cells(const fell_mapgen_tile *tile, const fell_part *part, float *depths)
{
    const fell_mapgen *m = tile->m;
    const float scale = fell_maxf(
        fell_part_size(m, part, FELL_ATTR_SCALE, fell_minf(part->box.width, part->box.height) / 5),
        0.01F);
    const fell_vec2 zoom = fell_part_zoom(m, part);
    const float cover = fell_part_number(m, part, FELL_ATTR_A, 50) / 100;
    const float gap = fell_part_length(m, part, FELL_ATTR_B, scale, 0);
    sites near = {.seed = (uint32_t)part->seed};
    find_sites(&near, near.home);
    FELL_EACH_PLACE (i)
        depths[i] = fell_maxf(measure_cell(&near, cover, tile->u[i] * zoom.x / scale,
                                           tile->v[i] * zoom.y / scale),
                              -1e6F) *
                        scale -
                    gap / 2;
    fell_tile_soften(tile, fell_part_length(m, part, FELL_ATTR_FALLOFF, scale / 2, 0), depths);
}

void fell_draw_polygon(fell_mapgen_tile *tile, const fell_part *part, float *restrict depths)
{
    const fell_vec2 zoom = fell_part_zoom(tile->m, part);
    float *restrict signs = tile->spare;
    fell_tile_values_fill(depths, FELL_FAR);
    fell_tile_values_fill(signs, -1);
    for (size_t n = 0; n < part->point_count; n++) {
        const fell_vec2 from = part->points[n];
        const fell_vec2 to = part->points[(n + 1) % part->point_count];
        const fell_vec2 edge = {to.x - from.x, to.y - from.y};
        const float square = fell_maxf(edge.x * edge.x + edge.y * edge.y, 1e-9F);
        const float rise = edge.y != 0 ? edge.y : 1;
        FELL_EACH_PLACE (i) {
            const float south = tile->v[i] * zoom.y;
            const float x = tile->u[i] * zoom.x - from.x;
            const float y = south - from.y;
            const float t = fell_clampf((x * edge.x + y * edge.y) / square, 0, 1);
            depths[i] = fell_minf(depths[i], (x - t * edge.x) * (x - t * edge.x) +
                                                 (y - t * edge.y) * (y - t * edge.y));
            const int crosses = ((from.y > south) != (to.y > south)) & (x < y / rise * edge.x);
            signs[i] = crosses ? -signs[i] : signs[i];
        }
    }

    FELL_EACH_PLACE (i)
        depths[i] = signs[i] * sqrtf(depths[i]) + FELL_EPSILON;
    fell_tile_soften(tile, fell_part_size(tile->m, part, FELL_ATTR_FALLOFF, 0), depths);
}

/* Where a spot must lie to reach any of some places. */
typedef struct search_window {
    fell_vec2 min, max;
} search_window;

static search_window window_of(const float *u, const float *v, size_t count, float reach)
{
    search_window w = {{FELL_FAR, FELL_FAR}, {-FELL_FAR, -FELL_FAR}};
    for (size_t i = 0; i < count; i++)
        w = (search_window){{fell_minf(w.min.x, u[i]), fell_minf(w.min.y, v[i])},
                            {fell_maxf(w.max.x, u[i]), fell_maxf(w.max.y, v[i])}};
    return (search_window){{w.min.x - reach, w.min.y - reach}, {w.max.x + reach, w.max.y + reach}};
}

static size_t spots_above(const fell_part *part, float y)
{
    size_t count = 0;
    for (size_t end = part->point_count; count < end;) {
        const size_t middle = (count + end) / 2;
        count = part->points[middle].y < y ? middle + 1 : count;
        end = count > middle ? end : middle;
    }
    return count;
}

/* The square of the distance from each place of a row to the nearest spot that reaches it. If
 * `is_hard`, any such spot will do. */
static void measure_row(const fell_part *part, const float *u, const float *v, float reach,
                        bool is_hard, float *restrict squares)
{
    const search_window w = window_of(u, v, FELL_TILE_SIDE, reach);
    const size_t first = spots_above(part, w.min.y);
    const size_t end = spots_above(part, w.max.y);
    /* From the middle on, where the nearest are. */
    for (size_t n = (first + end) / 2, left = end - first; left > 0;
         left--, n = n + 1 < end ? n + 1 : first) {
        const fell_vec2 at = part->points[n];
        if (at.x < w.min.x || at.x > w.max.x)
            continue;
        int is_open = !is_hard;
        for (size_t i = 0; i < FELL_TILE_SIDE; i++) {
            squares[i] = fell_minf(squares[i],
                                   (u[i] - at.x) * (u[i] - at.x) + (v[i] - at.y) * (v[i] - at.y));
            is_open |= squares[i] >= reach * reach;
        }
        if (!is_open)
            return;
    }
}

void fell_draw_scatter(const fell_mapgen_tile *tile, const fell_part *part, float *restrict depths)
{
    const float radius =
        fell_maxf(fell_part_size(tile->m, part, FELL_ATTR_A, 0), 0.4F * tile->lattice->pitch.x);
    const float reach = radius * (1 + FELL_EPSILON) + FELL_EPSILON;
    const float falloff = fell_part_length(tile->m, part, FELL_ATTR_FALLOFF, radius, 0);
    fell_tile_values_fill(depths, FELL_FAR);
    for (size_t i = 0; i < (size_t)tile->size.y * FELL_TILE_SIDE; i += FELL_TILE_SIDE)
        measure_row(part, tile->u + i, tile->v + i, reach, !tile->is_soft || falloff <= 0,
                    depths + i);
    FELL_EACH_PLACE (i)
        depths[i] = reach - sqrtf(depths[i]);
    fell_tile_soften(tile, falloff, depths);
}
