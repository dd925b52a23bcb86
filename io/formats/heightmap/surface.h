/* A grid of 16-bit values that is read, or computed, an area at a time and from any thread. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_SURFACE_H
#define FELL_IO_FORMATS_HEIGHTMAP_SURFACE_H

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>

#include <glib.h>

typedef struct fell_size {
    int32_t width, height;
} fell_size;

typedef struct fell_surface fell_surface;

/* Changes a row of one surface, given that of another. */
typedef void fell_mixer(const void *user, uint16_t *values, const uint16_t *others, size_t count);

struct fell_surface {
    int32_t width, height;
    fell_status (*read)(const fell_surface *surface, fell_rect area, uint16_t *values,
                        size_t stride, fell_error *err);
    /* These are for `read` alone, and the pointers are borrowed. */
    const void *source;
    fell_plane plane;
    fell_point corner;
    const fell_surface *other;
    fell_mixer *mix;
    const void *user;

    bool is_stepped; /* A mean of its values would make no sense. */
};

fell_surface fell_surface_of(const fell_view *view, fell_plane plane, fell_rect area);
/* The corners stay in place. */
fell_surface fell_surface_resampled(const fell_surface *from, int32_t width, int32_t height);
/* Where `area` reaches past an edge, the values at that edge go on. */
fell_surface fell_surface_window(const fell_surface *from, fell_rect area);
/* `other` has the same size, or is NULL. */
fell_surface fell_surface_mixed(const fell_surface *from, const fell_surface *other,
                                fell_mixer *mix, const void *user);
/* The table has an entry for each value. */
fell_surface fell_surface_mapped(const fell_surface *from, const uint16_t *table);
/* `values` holds the rows from `top` on, without gaps. Only those can be read. */
fell_surface fell_surface_in_memory(const uint16_t *values, fell_size size, int32_t top);

/* A mask that can be resampled: UINT16_MAX where `from` is not 0. */
fell_surface fell_surface_mask(const fell_surface *from);

static inline bool fell_is_in_mask(uint16_t value)
{
    return value > UINT16_MAX / 2;
}

/* Holds the surfaces that others are made from. It must not move. */
typedef struct fell_surface_pool {
    fell_surface items[40];
    size_t count;
} fell_surface_pool;

const fell_surface *fell_surface_keep(fell_surface_pool *pool, fell_surface surface);

/* Gives the area's rows without gaps, to be freed with g_free. */
fell_status fell_surface_fetch(const fell_surface *surface, fell_rect area, uint16_t **values,
                               fell_error *err);

/* The same for all of it, on all threads. */
fell_status fell_surface_gather(const fell_context *ctx, const fell_surface *surface,
                                uint16_t **values, fell_error *err);

typedef fell_status fell_band_taker(void *user, uint16_t *values, fell_rect band, fell_error *err);

/* Reads bands of FELL_CHUNK_SIDE rows on all threads, and hands them over in order on this one. */
fell_status fell_surface_scan(const fell_context *ctx, const fell_surface *surface,
                              const char *stage, fell_band_taker *take, void *user,
                              fell_error *err);

/* `above` is NULL for the first row. */
typedef void fell_row_taker(void *user, const uint16_t *above, const uint16_t *row, int32_t y);

fell_status fell_surface_scan_rows(const fell_context *ctx, const fell_surface *surface,
                                   const char *stage, fell_row_taker *take, void *user,
                                   fell_error *err);

typedef struct fell_extremes {
    uint16_t lowest, highest;
} fell_extremes;

void fell_extremes_add(fell_extremes *extremes, const uint16_t *values, size_t count);
fell_status fell_surface_extremes(const fell_context *ctx, const fell_surface *surface,
                                  fell_extremes *extremes, fell_error *err);

#endif
