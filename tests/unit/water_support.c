#include "water_support.h"

#include <math.h>

field field_of(const fell_view *view)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_HEIGHT);
    return (field){all.width,
                   all.height,
                   all.width * all.height,
                   read_plane(view, FELL_PLANE_HEIGHT),
                   read_plane(view, FELL_PLANE_WATER),
                   read_plane(view, FELL_PLANE_LOCKS),
                   read_plane(view, FELL_PLANE_TERRAIN)};
}

void field_release(field *f)
{
    g_free(f->heights);
    g_free(f->water);
    g_free(f->marks);
    g_free(f->terrain);
}

int32_t neighbor(const field *f, int32_t at, int way)
{
    static const int32_t east[] = {1, 1, 0, -1, -1, -1, 0, 1};
    const int32_t x = at % f->width + east[way];
    const int32_t y = at / f->width + east[(way + 6) % 8];
    return x < 0 || y < 0 || x >= f->width || y >= f->height ? -1 : y * f->width + x;
}

bool is_edge(const field *f, int32_t at)
{
    return neighbor(f, at, 1) < 0 || neighbor(f, at, 5) < 0;
}

bool is_sea(const field *f, int32_t at)
{
    return f->water[at] && !(f->marks[at] & (FELL_WATER_RIVER | FELL_WATER_LAKE));
}

int32_t sill(const field *f, int32_t at, int32_t other)
{
    const int32_t east = other % f->width - at % f->width;
    return east == 0 || other - at == east ? 0
                                           : (f->heights[at] + f->heights[other] +
                                              f->heights[at + east] + f->heights[other - east]) /
                                                 4;
}

uint16_t *spill_levels(const field *f, int connect)
{
    uint16_t *levels = g_new(uint16_t, (size_t)f->count);
    GArray **waiting = g_new0(GArray *, UINT16_MAX + 1);
    waiting[0] = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t at = 0; at < f->count; at++) {
        levels[at] = is_edge(f, at) || is_sea(f, at) ? f->heights[at] : UINT16_MAX;
        if (levels[at] < UINT16_MAX)
            g_array_append_val(waiting[0], at);
    }
    for (int32_t level = 0; level <= UINT16_MAX; level++) {
        for (guint i = 0; waiting[level] && i < waiting[level]->len; i++) {
            const int32_t at = g_array_index(waiting[level], int32_t, i);
            for (int way = 0; way < 8; way += connect == 4 ? 2 : 1) {
                const int32_t to = neighbor(f, at, way);
                const int32_t offer =
                    to < 0 ? 0
                           : MAX(MAX(levels[at], f->heights[to]), connect ? 0 : sill(f, at, to));
                if (to < 0 || offer >= levels[to])
                    continue;
                levels[to] = (uint16_t)offer;
                waiting[offer] =
                    waiting[offer] ? waiting[offer] : g_array_new(FALSE, FALSE, sizeof(int32_t));
                g_array_append_val(waiting[offer], to);
            }
        }
        g_clear_pointer(&waiting[level], g_array_unref);
    }
    g_free(waiting);
    return levels;
}

fell_map *hilly_land(GRand *random, int32_t width, int32_t height, int32_t roughness,
                     int32_t terrace)
{
    double waves[8][3];
    for (size_t i = 0; i < G_N_ELEMENTS(waves); i++)
        for (size_t n = 0; n < 3; n++)
            waves[i][n] =
                g_rand_double_range(random, -1, 1) * (n == 2 ? G_PI : 0.02 * (double)(i + 1));
    uint16_t *heights = g_new(uint16_t, (size_t)width * (size_t)height);
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            double sum = 460;
            for (size_t i = 0; i < G_N_ELEMENTS(waves); i++)
                sum +=
                    130.0 / (double)(i + 1) * sin(waves[i][0] * x + waves[i][1] * y + waves[i][2]);
            heights[y * width + x] =
                (uint16_t)((int32_t)sum / terrace * terrace + pick(random, 0, roughness));
        }
    }
    fell_map *map = land_of(heights, width, height);
    assert_legal(fell_map_view(map));
    return map;
}

void give_sea(fell_map *map, fell_sea sea)
{
    fell_edit *edit;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_land_flood(NULL, edit, sea, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
}
