/** A picture that is drawn on demand, so that a file of any size can be streamed from it. */
#ifndef FELL_INTERNAL_PICTURE_H
#define FELL_INTERNAL_PICTURE_H

#include <fellmap/render.h>
#include <fellmap/tiler.h>

#define FELL_MAX_PICTURE_COLORS 256

typedef struct fell_picture {
    int32_t width, height;
    /** With colors, a pixel is a uint8_t that indexes them. Without, it is a uint32_t color. */
    const uint32_t *colors;
    size_t color_count;
    bool is_opaque;
    bool repeats;      /**< Its rows repeat themselves more than they resemble the row above. */
    bool is_dithered;  /**< It has colors, and repeats where smooth but is noise where rough. */
    int32_t band_rows; /**< It draws best in whole multiples of this many rows. May be 0. */
    /** Draws `area` to rows that are `stride` pixels apart. Called from several threads. */
    fell_status (*draw)(const void *source, fell_rect area, void *pixels, size_t stride,
                        fell_error *err);
    const void *source;
} fell_picture;

/** The renderer's picture, indexed if it has few enough colors. Lives as long as the renderer. */
FELL_API fell_picture fell_renderer_picture(const fell_renderer *renderer);

/** In pixels. */
FELL_API fell_point fell_renderer_cell_size(const fell_renderer *renderer);
/** NULL unless it draws icons. */
FELL_API const fell_tiler *fell_renderer_tiler(const fell_renderer *renderer);
/** Draws pixel row `y` of one of that tiler's tiles, which is 0 outside the cell's outline. */
FELL_API void fell_renderer_draw_tile(const fell_renderer *renderer, uint32_t tile, int32_t y,
                                      uint32_t *pixels);

/** Locked land has diagonal lines of this color, so many pixels apart. */
#define FELL_HATCH_INK 0xFF181818U
#define FELL_HATCH_PERIOD 6

#endif
