#include "formats/heightmap/surface.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <assert.h>
#include <string.h>

static fell_status read_plane(const fell_surface *surface, fell_rect area, uint16_t *values,
                              size_t stride, fell_error *err)
{
    area.x += surface->corner.x;
    area.y += surface->corner.y;
    return fell_view_read(surface->source, surface->plane, area, values, stride, err);
}

fell_surface fell_surface_of(const fell_view *view, fell_plane plane, fell_rect area)
{
    return (fell_surface){.width = area.width,
                          .height = area.height,
                          .read = read_plane,
                          .source = view,
                          .plane = plane,
                          .corner = {area.x, area.y},
                          .is_stepped = plane != FELL_PLANE_HEIGHT};
}

static fell_status read_window(const fell_surface *surface, fell_rect area, uint16_t *values,
                               size_t stride, fell_error *err)
{
    const fell_surface *from = surface->source;
    const fell_rect wanted = fell_rect_moved(area, surface->corner.x, surface->corner.y);
    const fell_rect near = fell_rect_between(
        (fell_point){CLAMP(wanted.x, 0, from->width - 1), CLAMP(wanted.y, 0, from->height - 1)},
        (fell_point){CLAMP(wanted.x + wanted.width - 1, 0, from->width - 1),
                     CLAMP(wanted.y + wanted.height - 1, 0, from->height - 1)});
    if (fell_rect_contains(near, wanted))
        return from->read(from, wanted, values, stride, err);

    g_autofree uint16_t *inside = NULL;
    FELL_TRY(fell_surface_fetch(from, near, &inside, err));
    for (int32_t y = 0; y < area.height; y++, values += stride) {
        const uint16_t *row =
            inside + (size_t)CLAMP(wanted.y + y - near.y, 0, near.height - 1) * (size_t)near.width;
        for (int32_t x = 0; x < area.width; x++)
            values[x] = row[CLAMP(wanted.x + x - near.x, 0, near.width - 1)];
    }
    return FELL_OK;
}

fell_surface fell_surface_window(const fell_surface *from, fell_rect area)
{
    return (fell_surface){.width = area.width,
                          .height = area.height,
                          .read = read_window,
                          .source = from,
                          .corner = {area.x, area.y},
                          .is_stepped = from->is_stepped};
}

static fell_status read_mixed(const fell_surface *surface, fell_rect area, uint16_t *values,
                              size_t stride, fell_error *err)
{
    const fell_surface *from = surface->source;
    const size_t width = (size_t)area.width;
    g_autofree uint16_t *others = NULL;
    FELL_TRY(from->read(from, area, values, stride, err));
    if (surface->other)
        FELL_TRY(fell_surface_fetch(surface->other, area, &others, err));
    for (size_t y = 0; y < (size_t)area.height; y++)
        surface->mix(surface->user, values + y * stride, others ? others + y * width : NULL, width);
    return FELL_OK;
}

fell_surface fell_surface_mixed(const fell_surface *from, const fell_surface *other,
                                fell_mixer *mix, const void *user)
{
    return (fell_surface){.width = from->width,
                          .height = from->height,
                          .read = read_mixed,
                          .source = from,
                          .other = other,
                          .mix = mix,
                          .user = user,
                          .is_stepped = from->is_stepped};
}

static void look_up(const void *table, uint16_t *values, const uint16_t *others, size_t count)
{
    (void)others;
    for (size_t i = 0; i < count; i++)
        values[i] = ((const uint16_t *)table)[values[i]];
}

fell_surface fell_surface_mapped(const fell_surface *from, const uint16_t *table)
{
    return fell_surface_mixed(from, NULL, look_up, table);
}

static void saturate(const void *user, uint16_t *values, const uint16_t *others, size_t count)
{
    (void)user;
    (void)others;
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] ? UINT16_MAX : 0;
}

fell_surface fell_surface_mask(const fell_surface *from)
{
    fell_surface mask = fell_surface_mixed(from, NULL, saturate, NULL);
    mask.is_stepped = false;
    return mask;
}

static fell_status read_memory(const fell_surface *surface, fell_rect area, uint16_t *values,
                               size_t stride, fell_error *err)
{
    (void)err;
    const size_t width = (size_t)surface->width;
    const uint16_t *from =
        (const uint16_t *)surface->source + (size_t)(area.y - surface->corner.y) * width + area.x;
    for (size_t y = 0; y < (size_t)area.height; y++)
        memcpy(values + y * stride, from + y * width, (size_t)area.width * sizeof *values);
    return FELL_OK;
}

fell_surface fell_surface_in_memory(const uint16_t *values, fell_size size, int32_t top)
{
    return (fell_surface){.width = size.width,
                          .height = size.height,
                          .read = read_memory,
                          .source = values,
                          .corner = {0, top}};
}

const fell_surface *fell_surface_keep(fell_surface_pool *pool, fell_surface surface)
{
    assert(pool->count < G_N_ELEMENTS(pool->items));
    pool->items[pool->count] = surface;
    return &pool->items[pool->count++];
}

fell_status fell_surface_fetch(const fell_surface *surface, fell_rect area, uint16_t **values,
                               fell_error *err)
{
    *values = g_try_new(uint16_t, (size_t)area.width * (size_t)area.height);
    return *values ? surface->read(surface, area, *values, (size_t)area.width, err)
                   : FELL_FAIL_MEMORY(err);
}

typedef struct scanner {
    const fell_surface *surface;
    fell_rect band;
    uint16_t *values;
} scanner;

static fell_status read_piece(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    const scanner *s = user;
    const int32_t x = (int32_t)item * FELL_CHUNK_SIDE;
    const fell_rect area = {x, s->band.y, MIN(FELL_CHUNK_SIDE, s->band.width - x), s->band.height};
    return s->surface->read(s->surface, area, s->values + x, (size_t)s->band.width, err);
}

fell_status fell_surface_scan(const fell_context *ctx, const fell_surface *surface,
                              const char *stage, fell_band_taker *take, void *user, fell_error *err)
{
    g_autofree uint16_t *values = g_try_new(uint16_t, (size_t)surface->width * FELL_CHUNK_SIDE);
    if (!values)
        return FELL_FAIL_MEMORY(err);
    const uint64_t pieces = (uint64_t)(surface->width - 1) / FELL_CHUNK_SIDE + 1;
    for (int32_t y = 0; y < surface->height; y += FELL_CHUNK_SIDE) {
        scanner s = {
            surface, {0, y, surface->width, MIN(FELL_CHUNK_SIDE, surface->height - y)}, values};
        FELL_TRY(fell_work_run(ctx, &(fell_work){read_piece, &s, pieces, NULL}, err));
        FELL_TRY(take(user, values, s.band, err));
        fell_context_progress(ctx, stage, (uint64_t)y + (uint64_t)s.band.height,
                              (uint64_t)surface->height);
    }
    return FELL_OK;
}

static fell_status copy_band(void *user, uint16_t *values, fell_rect band, fell_error *err)
{
    (void)err;
    const size_t width = (size_t)band.width;
    memcpy((uint16_t *)user + (size_t)band.y * width, values,
           width * (size_t)band.height * sizeof *values);
    return FELL_OK;
}

fell_status fell_surface_gather(const fell_context *ctx, const fell_surface *surface,
                                uint16_t **values, fell_error *err)
{
    *values = g_try_new(uint16_t, (size_t)surface->width * (size_t)surface->height);
    return *values ? fell_surface_scan(ctx, surface, "resampling", copy_band, *values, err)
                   : FELL_FAIL_MEMORY(err);
}

typedef struct row_scanner {
    fell_row_taker *take;
    void *user;
    uint16_t *last; /* The row above the band. */
} row_scanner;

static fell_status take_rows(void *user, uint16_t *values, fell_rect band, fell_error *err)
{
    (void)err;
    const row_scanner *s = user;
    const uint16_t *above = band.y > 0 ? s->last : NULL;
    for (int32_t y = 0; y < band.height; y++, values += band.width) {
        s->take(s->user, above, values, band.y + y);
        above = values;
    }
    memcpy(s->last, values - band.width, (size_t)band.width * sizeof *values);
    return FELL_OK;
}

fell_status fell_surface_scan_rows(const fell_context *ctx, const fell_surface *surface,
                                   const char *stage, fell_row_taker *take, void *user,
                                   fell_error *err)
{
    g_autofree uint16_t *last = g_new(uint16_t, (size_t)surface->width);
    return fell_surface_scan(ctx, surface, stage, take_rows, &(row_scanner){take, user, last}, err);
}

void fell_extremes_add(fell_extremes *extremes, const uint16_t *values, size_t count)
{
    uint16_t lowest = extremes->lowest;
    uint16_t highest = extremes->highest;
    for (size_t i = 0; i < count; i++) {
        lowest = MIN(lowest, values[i]);
        highest = MAX(highest, values[i]);
    }
    *extremes = (fell_extremes){lowest, highest};
}

static fell_status add_band(void *user, uint16_t *values, fell_rect band, fell_error *err)
{
    (void)err;
    fell_extremes_add(user, values, (size_t)band.width * (size_t)band.height);
    return FELL_OK;
}

fell_status fell_surface_extremes(const fell_context *ctx, const fell_surface *surface,
                                  fell_extremes *extremes, fell_error *err)
{
    *extremes = (fell_extremes){UINT16_MAX, 0};
    return fell_surface_scan(ctx, surface, "measuring", add_band, extremes, err);
}
