/* A heightmap being written. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_EXPORT_H
#define FELL_IO_FORMATS_HEIGHTMAP_EXPORT_H

#include "format.h"
#include "formats/heightmap/gauge.h"
#include "formats/heightmap/targets.h"

#include <fellmap/internal/georeference.h>
#include <fellmap/internal/water.h>

/* What a map is like that only carries a heightmap to another file. It is its origin's state. */
typedef struct fell_passage {
    fell_size size;                     /* Of the land, which may be smaller than a map can be. */
    double east_spacing, south_spacing; /* In meters. */
    bool is_to_scale;                   /* The file has stated those. */
    fell_gauge gauge;
    double z_scale;    /* That the import has chosen, and not told of. */
    bool is_elevation; /* What lies at sea level may be sea. */
} fell_passage;

/* It must not move. */
typedef struct fell_export {
    const fell_context *ctx;
    const fell_writing *writing;
    const fell_export_options *options;
    fell_output *output;
    fell_target target;
    fell_passage passage;      /* For any other map, that of a world. */
    fell_rect cells, vertices; /* The part of the map. */

    fell_setup setup; /* With the file's size. */
    fell_rect land;   /* Where the part lies in the file. It may be cropped there, or padded. */

    fell_surface_pool pool;
    uint16_t *values;     /* A table or an image that a surface needs. */
    fell_surface samples; /* As the file holds them, in its order. */
    fell_grays grays;
    const fell_flow *flow; /* If that is what the samples show. */
} fell_export;

fell_target fell_target_to_write(const fell_writing *writing);
/* Chooses the part, the size and the land's place. Release the export whatever the outcome. */
fell_status fell_export_start(const fell_writing *writing, fell_export *export, fell_error *err);
void fell_export_release(fell_export *export);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_export, fell_export_release)

/* These last as long as the export. The first has the part's size, and the second the file's. */
const fell_surface *fell_export_part(fell_export *export, fell_plane plane);
const fell_surface *fell_export_framed(fell_export *export, const fell_surface *part);
/* From a sample of the file to the map's vertices. */
fell_affine fell_export_transform(const fell_export *export);

/* For games. A mask of the part's vertices that are no sea: */
const fell_surface *fell_export_land_mask(fell_export *export);
/* The file's heights. Lakes count by their surface, all sea is FELL_SHALLOWS, and no land is as
 * low. */
const fell_surface *fell_export_ground(fell_export *export);
/* The options' scale, or else the one that fits `ground` into a game with so many `levels` of
 * FELL_MAX_STEP. */
fell_status fell_export_scale(const fell_export *export, const fell_surface *ground, double levels,
                              double *z_scale, fell_error *err);
/* Tells of a scale that was chosen. */
void fell_export_tell_scale(const fell_export *export, double z_scale);
/* Lowers levels until neighbors along an edge differ by at most 1. */
void fell_levels_relax(uint8_t *levels, fell_size size);
/* The same for the file's heights, with a warning if that lowers many. */
void fell_export_relax(const fell_export *export, uint8_t *levels);
/* Both set the samples and the grays. */
fell_status fell_export_openttd_grays(fell_export *export, fell_error *err);
fell_status fell_export_simutrans_grays(fell_export *export, fell_error *err);

fell_status fell_export_raw(const fell_export *export, fell_error *err);
fell_status fell_export_png(const fell_export *export, fell_error *err);
fell_status fell_export_pnm(const fell_export *export, fell_error *err);
fell_status fell_export_tiff(const fell_export *export, fell_error *err);
fell_status fell_export_mesh(const fell_export *export, fell_error *err);

/* Refuses a view without heights. */
fell_status fell_view_need_heights(const fell_view *view, fell_error *err);
/* An empty region becomes the whole map, and one that is not inside it is refused. */
fell_status fell_choose_tiles(fell_size tiles, fell_rect *region, fell_error *err);
bool fell_view_has_one_terrain(const fell_view *view);

enum {
    FELL_KEEPS_TERRAIN = 1,
    FELL_KEEPS_LOCATIONS = 2,
};

/* Warns of what the view has besides its heights and what is `kept`, if there is anything. */
void fell_view_warn_of_drops(const fell_context *ctx, const fell_view *view, const char *file,
                             unsigned kept);

typedef struct fell_waters {
    bool has_rivers; /* Or lakes that those have filled. */
    bool has_lakes;  /* Imported ones. */
} fell_waters;

fell_status fell_view_waters(const fell_context *ctx, const fell_view *view, fell_rect vertices,
                             fell_waters *waters, fell_error *err);

#endif
