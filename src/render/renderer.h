/* The insides of a renderer, shared by the files of this folder. */
#ifndef FELL_RENDER_RENDERER_H
#define FELL_RENDER_RENDERER_H

#include <fellmap/render.h>

typedef struct fell_decor fell_decor;
typedef struct fell_relief fell_relief;
typedef struct fell_tiles fell_tiles;

struct fell_renderer {
    fell_allocator allocator;
    const fell_view *view;
    int32_t shrink;
    fell_rect region; /* In samples: every `shrink`th cell. */
    fell_rect bounds;
    fell_point margin; /* What is cut off each side of the picture. Only the renderer itself knows
                          of it. */
    int32_t cell, cell_height; /* They differ only for icons that are not square. */
    int32_t slant; /* How far neighboring columns overlap, in pixels. 0 on a square grid. */
    int32_t drop;  /* How much lower the even columns sit. 0 on a square grid. */
    /* One for each palette entry, then a transparent one if some pixels lie outside every cell. */
    uint32_t *colors;
    size_t palette_size, color_count;
    fell_tiles *tiles;   /* NULL unless icons are drawn. */
    fell_relief *relief; /* NULL in the other styles. */
    fell_cell_art art;   /* Empty in the other styles. */
    fell_decor *decor;   /* NULL if flat colors are all. */
};

/* Where pixels go: colors, or for a picture with few enough colors their indices. */
typedef struct fell_render_target {
    void *pixels;
    size_t stride;
    bool indexed;
} fell_render_target;

/* The cells that may show in `area`, from the region's corner. */
fell_rect fell_cells_under(const fell_renderer *renderer, fell_rect area);
/* How far right of its leftmost point a cell starts, in that pixel row of a column. */
int32_t fell_inset_at(const fell_renderer *renderer, int32_t depth);

/* `area` as seen from the corner of a cell's box. The cell counts from the region's corner. */
fell_rect fell_area_from_cell(const fell_renderer *renderer, fell_rect area, fell_point cell);

typedef struct fell_pixel_span {
    int32_t start, end;
} fell_pixel_span;

/* What of pixel row `y` of a cell's box is inside its outline. */
static inline fell_pixel_span fell_cell_span(const fell_renderer *renderer, int32_t y)
{
    if (renderer->slant == 0)
        return (fell_pixel_span){0, renderer->cell};
    return (fell_pixel_span){fell_inset_at(renderer, y),
                             renderer->cell - renderer->slant +
                                 fell_inset_at(renderer, y + renderer->drop)};
}

/* Draws `area`, which lies inside the picture, with one flat color for each cell. */
fell_status fell_draw_flat(const fell_renderer *renderer, fell_rect area,
                           fell_render_target surface, fell_error *err);

/* The same with the renderer's art. */
fell_status fell_draw_art(const fell_renderer *renderer, fell_rect area, fell_render_target surface,
                          fell_error *err);

#endif
