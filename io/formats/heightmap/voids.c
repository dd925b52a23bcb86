/*
 * Voids are spanned like a soap film. A field of half the size is filled first and gives the
 * broad shape, and a few rounds of averaging then fit that to the heights around.
 */
#include "formats/heightmap/field.h"

#include <math.h>
#include <string.h>

enum {
    ROUNDS = 24 /* Also how far a height bears on others, so blocks meet without a seam. */
};

static fell_rect clipped(fell_rect area, const fell_heightfield *field)
{
    const int32_t x = MAX(area.x, 0);
    const int32_t y = MAX(area.y, 0);
    return (fell_rect){x, y, MIN(area.x + area.width, field->width) - x,
                       MIN(area.y + area.height, field->height) - y};
}

static fell_status fetch(const fell_heightfield *field, fell_plane plane, fell_rect area,
                         uint16_t **values, fell_error *err)
{
    const fell_surface surface = fell_heightfield_surface(field, plane);
    return fell_surface_fetch(&surface, area, values, err);
}

/* Of each four heights, the mean of those that are known, or whether none is. */
static fell_status read_halved(const fell_surface *surface, fell_rect area, uint16_t *values,
                               size_t stride, fell_error *err)
{
    const fell_heightfield *fine = surface->source;
    const fell_rect from =
        clipped((fell_rect){2 * area.x, 2 * area.y, 2 * area.width, 2 * area.height}, fine);
    g_autofree uint16_t *heights = NULL;
    g_autofree uint16_t *voids = NULL;
    FELL_TRY(fetch(fine, FELL_PLANE_HEIGHT, from, &heights, err));
    FELL_TRY(fetch(fine, FELL_PLANE_VOIDS, from, &voids, err));
    for (int32_t y = 0; y < area.height; y++, values += stride) {
        for (int32_t x = 0; x < area.width; x++) {
            uint32_t sum = 0;
            uint32_t known = 0;
            for (int32_t i = 0; i < 4; i++) {
                const size_t at = (size_t)MIN(2 * y + i / 2, from.height - 1) * (size_t)from.width +
                                  (size_t)MIN(2 * x + i % 2, from.width - 1);
                sum += voids[at] ? 0 : heights[at];
                known += !voids[at];
            }
            values[x] =
                (uint16_t)(surface->plane == FELL_PLANE_VOIDS ? known == 0
                                                              : (sum + known / 2) / MAX(known, 1));
        }
    }
    return FELL_OK;
}

typedef struct levels {
    const fell_heightfield *fine, *coarse;
} levels;

/* Of the two coarse samples around a fine one, that which is farther. */
static int32_t farther(int32_t fine, int32_t first, int32_t count)
{
    return CLAMP(fine / 2 + (fine % 2 ? 1 : -1) - first, 0, count - 1);
}

static fell_status guess(const fell_heightfield *coarse, fell_rect area, const uint16_t *heights,
                         const uint16_t *voids, float *film, fell_error *err)
{
    const fell_rect from = clipped(
        (fell_rect){area.x / 2 - 1, area.y / 2 - 1, area.width / 2 + 3, area.height / 2 + 3},
        coarse);
    g_autofree uint16_t *broad = NULL;
    FELL_TRY(fetch(coarse, FELL_PLANE_HEIGHT, from, &broad, err));
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        const uint16_t *near = broad + (y / 2 - from.y) * from.width;
        const uint16_t *far = broad + farther(y, from.y, from.height) * from.width;
        for (int32_t x = area.x; x < area.x + area.width; x++, heights++) {
            const int32_t own = x / 2 - from.x;
            const int32_t other = farther(x, from.x, from.width);
            *film++ = *voids++
                          ? (float)(9 * near[own] + 3 * (near[other] + far[own]) + far[other]) / 16
                          : (float)*heights;
        }
    }
    return FELL_OK;
}

static void relax(const float *restrict from, float *restrict to, const uint16_t *voids,
                  size_t width, size_t height)
{
    for (size_t y = 0; y < height; y++, from += width, to += width, voids += width) {
        const float *above = y > 0 ? from - width : from;
        const float *below = y + 1 < height ? from + width : from;
        for (size_t x = 0; x < width; x++)
            to[x] = above[x] + below[x] - 4 * from[x];
        to[0] += from[0];
        to[width - 1] += from[width - 1];
        for (size_t x = 1; x < width; x++)
            to[x] += from[x - 1];
        for (size_t x = 1; x < width; x++)
            to[x - 1] += from[x];
        for (size_t x = 0; x < width; x++)
            to[x] = from[x] + 0.2F * (float)voids[x] * to[x];
    }
}

static fell_status read_filled(const fell_surface *surface, fell_rect area, uint16_t *values,
                               size_t stride, fell_error *err)
{
    const levels *both = surface->source;
    const fell_view *view = fell_edit_view(both->fine->edit);
    uint16_t is_void;
    if (fell_view_is_uniform(view, FELL_PLANE_VOIDS, area, &is_void) && !is_void)
        return fell_view_read(view, FELL_PLANE_HEIGHT, area, values, stride, err);

    const fell_rect around = clipped((fell_rect){area.x - ROUNDS, area.y - ROUNDS,
                                                 area.width + 2 * ROUNDS, area.height + 2 * ROUNDS},
                                     both->fine);
    const size_t width = (size_t)around.width;
    const size_t count = width * (size_t)around.height;
    g_autofree uint16_t *heights = NULL;
    g_autofree uint16_t *voids = NULL;
    g_autofree float *film = g_new0(float, 2 * count);
    FELL_TRY(fetch(both->fine, FELL_PLANE_HEIGHT, around, &heights, err));
    FELL_TRY(fetch(both->fine, FELL_PLANE_VOIDS, around, &voids, err));
    FELL_TRY(guess(both->coarse, around, heights, voids, film, err));
    for (int round = 0; round < ROUNDS; round += 2) {
        relax(film, film + count, voids, width, (size_t)around.height);
        relax(film + count, film, voids, width, (size_t)around.height);
    }

    const float *row = film + (size_t)(area.y - around.y) * width + (area.x - around.x);
    for (int32_t y = 0; y < area.height; y++, row += width, values += stride)
        for (int32_t x = 0; x < area.width; x++)
            values[x] = (uint16_t)lrintf(row[x]);
    return FELL_OK;
}

fell_status fell_heightfield_fill_voids(const fell_context *ctx, fell_heightfield *field,
                                        fell_error *err)
{
    g_auto(fell_heightfield) coarse = {0};
    fell_surface halved = {(field->width + 1) / 2, (field->height + 1) / 2, read_halved, field,
                           .plane = FELL_PLANE_HEIGHT};
    FELL_TRY(fell_heightfield_start(ctx, &coarse, halved.width, halved.height, NULL, err));
    FELL_TRY(fell_heightfield_pour(ctx, &coarse, halved.plane, &halved, NULL, err));
    halved.plane = FELL_PLANE_VOIDS;
    FELL_TRY(fell_heightfield_pour(ctx, &coarse, halved.plane, &halved, NULL, err));

    const fell_surface voids = fell_heightfield_surface(&coarse, FELL_PLANE_VOIDS);
    fell_extremes marks;
    FELL_TRY(fell_surface_extremes(ctx, &voids, &marks, err));
    if (marks.highest)
        FELL_TRY(fell_heightfield_fill_voids(ctx, &coarse, err));
    const levels both = {field, &coarse};
    const fell_surface filled = {field->width, field->height, read_filled, .source = &both};
    return fell_heightfield_pour(ctx, field, FELL_PLANE_HEIGHT, &filled, NULL, err);
}
