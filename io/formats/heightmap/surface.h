/* A grid of 16-bit values that is read, or computed, an area at a time and from any thread. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_SURFACE_H
#define FELL_IO_FORMATS_HEIGHTMAP_SURFACE_H

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>

#include <glib.h>

typedef struct fell_surface fell_surface;

struct fell_surface {
    int32_t width, height;
    fell_status (*read)(const fell_surface *surface, fell_rect area, uint16_t *values,
                        size_t stride, fell_error *err);
    const void *source; /* Borrowed. This, `plane` and `corner` are for `read` alone. */
    fell_plane plane;
    fell_point corner;
    bool is_stepped; /* A mean of its values would make no sense. */
};

fell_surface fell_surface_of(const fell_view *view, fell_plane plane, fell_rect area);
/* The corners stay in place. */
fell_surface fell_surface_resampled(const fell_surface *from, int32_t width, int32_t height);

/* Gives the area's rows without gaps, to be freed with g_free. */
fell_status fell_surface_fetch(const fell_surface *surface, fell_rect area, uint16_t **values,
                               fell_error *err);

typedef fell_status fell_band_taker(void *user, uint16_t *values, fell_rect band, fell_error *err);

/* Reads bands of FELL_CHUNK_SIDE rows on all threads, and hands them over in order on this one. */
fell_status fell_surface_scan(const fell_context *ctx, const fell_surface *surface,
                              const char *stage, fell_band_taker *take, void *user,
                              fell_error *err);

typedef struct fell_extremes {
    uint16_t lowest, highest;
} fell_extremes;

void fell_extremes_add(fell_extremes *extremes, const uint16_t *values, size_t count);
fell_status fell_surface_extremes(const fell_context *ctx, const fell_surface *surface,
                                  fell_extremes *extremes, fell_error *err);

#endif
