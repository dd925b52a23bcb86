/* Heights on their way from a file, or from another map, into a new map. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_IMPORT_H
#define FELL_IO_FORMATS_HEIGHTMAP_IMPORT_H

#include "formats/heightmap/raster.h"

/* What is done to the land. It depends on where that is going. */
typedef struct fell_import_plan {
    bool is_for_world; /* Else the map only carries the land to another file. */
    bool is_for_game;  /* That file is a game's, which has no depths and a scale of its own. */
    bool keeps_grid;   /* Samples become vertices, however far apart they are. */
    int32_t max_side;  /* That the output can use of those, or 0. */
    bool keeps_gauge;  /* Heights that a world cannot hold stay as they are. */
    bool sinks_sea;    /* The output can only show the sea as lying below its level. */
    bool finds_lakes;
    fell_repair repair;
} fell_import_plan;

/* Whether the land is to be scaled, repaired and given beds for its water. */
static inline bool fell_plan_is_playable(const fell_import_plan *plan)
{
    return plan->is_for_world && plan->repair != FELL_REPAIR_NONE;
}

/* The size that the options ask for. */
fell_status fell_import_check_size(fell_size size, int32_t min_side, fell_error *err);
/* The map's size, which the options may leave to the raster. */
fell_status fell_import_choose_size(const fell_raster *raster, const fell_import_plan *plan,
                                    fell_size *size, fell_error *err);
/* Has the raster average its samples while they are read, if it has far more than `size` needs. */
fell_status fell_import_shrink(fell_raster *raster, fell_size size, fell_error *err);
void fell_import_warn_of_size(const fell_context *ctx, const char *name, fell_size size);

/* Reads a picture as a mask for the samples of `model`. Release the field whatever the outcome. */
fell_status fell_water_mask_read(const fell_raster *model, const char *path, fell_heightfield *mask,
                                 fell_error *err);

typedef struct fell_shaping {
    const fell_context *ctx;
    const char *name; /* May be NULL. */
    const fell_import_options *options;
    const fell_import_plan *plan;
    fell_slope_rule rule; /* Its `slack` and `prefers_exact`. */
    double z_scale;       /* To apply, or 0 to choose one. Then it is the one that was applied. */
    const fell_surface *lakes; /* Their levels, in any size. May be NULL. */
    fell_sea sea;
    bool digs_sea_floor;
    fell_import_report *report; /* Gets the size, the repairs and the lakes. */
} fell_shaping;

/* Fills a plane of the field's map from a surface of any size. */
fell_status fell_heightfield_resample(const fell_context *ctx, fell_heightfield *field,
                                      fell_plane plane, const fell_surface *from, fell_error *err);
/* Makes a field's heights the land of its map: scales and repairs them, and adds the water. */
fell_status fell_heightfield_shape(fell_shaping *shaping, fell_heightfield *field, fell_error *err);
/* Ends the field's edit, and takes its map. */
fell_status fell_heightfield_finish(fell_heightfield *field, fell_map **map, fell_error *err);

/* From a vertex of `to` to the same place of `from`, when one is resampled to the other. */
static inline fell_affine fell_resampling_transform(fell_size from, fell_size to)
{
    return fell_affine_of_grid(0, 0, MAX(from.width - 1.0, 1) / MAX(to.width - 1, 1),
                               MAX(from.height - 1.0, 1) / MAX(to.height - 1, 1));
}

#endif
