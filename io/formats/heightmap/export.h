/* A heightmap being written. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_EXPORT_H
#define FELL_IO_FORMATS_HEIGHTMAP_EXPORT_H

#include "format.h"
#include "formats/heightmap/surface.h"
#include "formats/heightmap/targets.h"

#include <fellmap/internal/water.h>

typedef struct fell_export {
    const fell_context *ctx;
    const fell_writing *writing;
    fell_output *output;
    fell_target target;
    fell_rect cells;      /* The part of the map. */
    fell_surface samples; /* As the file holds them, in its order. */
    fell_grays grays;
    bool is_in_steps;      /* The samples are the heights themselves. */
    const fell_flow *flow; /* If that is what the samples show. */
} fell_export;

fell_status fell_export_raw(const fell_export *export, fell_error *err);
fell_status fell_export_png(const fell_export *export, fell_error *err);
fell_status fell_export_pnm(const fell_export *export, fell_error *err);
fell_status fell_export_tiff(const fell_export *export, fell_error *err);
fell_status fell_export_mesh(const fell_export *export, fell_error *err);

/* Refuses a view without heights. */
fell_status fell_view_need_heights(const fell_view *view, fell_error *err);
/* An empty region becomes the whole map, and one that is not inside it is refused. */
fell_status fell_view_choose_tiles(const fell_view *view, fell_rect *region, fell_error *err);
/* Warns of what the view has besides its heights, if there is anything. */
void fell_view_warn_of_drops(const fell_context *ctx, const fell_view *view, const char *file,
                             bool keeps_terrain);
bool fell_view_has_one_terrain(const fell_view *view);

#endif
