/* What the workspace needs to offer Tiled maps as levels. */
#ifndef FELL_IO_FORMATS_TILED_LEVEL_H
#define FELL_IO_FORMATS_TILED_LEVEL_H

#include "formats/tiled/draft.h"
#include "formats/tiled/scene.h"

#include <fellmap/internal/picture.h>

struct fell_level {
    fell_tiled_draft draft;
    fell_image_store *images, *own_images;
    fell_tiled_scene scene;
    fell_legend legend;
    GArray *layers, *objects, *brushes;
    double scale;      /* Of its picture, */
    fell_point corner; /* and where that starts. */
};

/* Of a Tiled file's origin, or else of a view in the colors of `tileset`. */
fell_status fell_level_start(const fell_context *ctx, const fell_origin *origin,
                             const fell_tileset *tileset, const fell_view *view, uint32_t seed,
                             fell_level **level, fell_error *err);
/* Widens the picture of an infinite map, which Tiled crops to the chunks that have tiles. */
void fell_level_cover_all_cells(fell_level *level);
/* For the options' region and scale. It lives as long as the level, which has one at a time. */
fell_status fell_level_picture(const fell_context *ctx, fell_level *level,
                               const fell_render_options *options, fell_picture *picture,
                               fell_error *err);

fell_status fell_tiled_diff(const fell_context *ctx, fell_tiled *before, fell_tiled *after,
                            void (*changed)(void *user, const fell_level_change *change),
                            void *user, bool *has_cells, fell_error *err);

#endif
