#include "formats/heightmap/surface.h"

#include <fellmap/internal/work.h>

static fell_status read_plane(const fell_surface *surface, fell_rect area, uint16_t *values,
                              size_t stride, fell_error *err)
{
    area.x += surface->corner.x;
    area.y += surface->corner.y;
    return fell_view_read(surface->source, surface->plane, area, values, stride, err);
}

fell_surface fell_surface_of(const fell_view *view, fell_plane plane, fell_rect area)
{
    return (fell_surface){area.width,
                          area.height,
                          read_plane,
                          view,
                          plane,
                          {area.x, area.y},
                          plane != FELL_PLANE_HEIGHT};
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
