/* How many vertices imported land gets. */
#include "formats/heightmap/import.h"

#include <math.h>

enum {
    MAX_ENLARGEMENT = 8,
    LARGE_SIDE = 8192,
    MIN_HEIGHTMAP_SIDE = 2,
};

/* Samples that are kept for each vertex, so that resampling them evens out the steps of shrinking.
 */
#define OVERSAMPLING 1.5

static bool fits(double width, double height, int32_t min_side)
{
    return MIN(width, height) >= min_side && MAX(width, height) <= FELL_MAX_SIDE;
}

fell_status fell_import_check_size(fell_size size, int32_t min_side, fell_error *err)
{
    if (fits(size.width, size.height, min_side))
        return FELL_OK;

    fell_error_set(
        err, FELL_ERROR_LIMIT,
        "the size to resample to has %dx%d vertices, outside the limit of %d to %d a side",
        size.width, size.height, min_side, FELL_MAX_SIDE);
    fell_error_set_code(err, FELL_CODE_RESAMPLE_LIMIT);
    fell_error_add_value(err, "asked", "%dx%d", size.width, size.height);
    fell_error_add_value(err, "limit", "%d to %d", min_side, FELL_MAX_SIDE);
    return FELL_ERROR_LIMIT;
}

static fell_size grid_size(const fell_raster *raster, const fell_import_plan *plan)
{
    const int32_t limit = plan->max_side ? 2 * plan->max_side : FELL_MAX_SIDE;
    const double factor = MIN((double)limit / MAX(raster->width, raster->height), 1);
    return (fell_size){MAX((int32_t)lround(raster->width * factor), MIN_HEIGHTMAP_SIDE),
                       MAX((int32_t)lround(raster->height * factor), MIN_HEIGHTMAP_SIDE)};
}

fell_status fell_import_choose_size(const fell_raster *raster, const fell_import_plan *plan,
                                    fell_size *size, fell_error *err)
{
    const bool is_world = plan->is_for_world;
    const int32_t min_side = is_world ? FELL_MIN_VERTEX_SIDE : MIN_HEIGHTMAP_SIDE;
    *size = (fell_size){raster->options->width, raster->options->height};
    if (size->width || size->height)
        return fell_import_check_size(*size, min_side, err);
    *size = grid_size(raster, plan);
    if (plan->keeps_grid)
        return FELL_OK;

    /* These count tiles, at true scale if the file has one. */
    const bool is_to_scale = raster->east_spacing > 0;
    const double east = is_to_scale ? raster->east_spacing / FELL_TILE_METERS : 1;
    const double south = is_to_scale ? raster->south_spacing / FELL_TILE_METERS : 1;
    const double across = (raster->width - 1) * east;
    const double down = (raster->height - 1) * south;
    const bool is_true =
        MAX(east, south) <= MAX_ENLARGEMENT && fits(round(across) + 1, round(down) + 1, min_side);

    double factor = 1;
    if (!is_true) {
        factor =
            MIN(MIN(MAX_ENLARGEMENT / MAX(east, south), 1), (LARGE_SIDE - 1) / MAX(across, down));
        factor = MAX(factor, (min_side - 1) / MIN(across, down));
    }
    if (!is_true && !(round(factor * MAX(across, down)) < LARGE_SIDE)) {
        fell_error_set(
            err, FELL_ERROR_LIMIT,
            "its %dx%d samples are too narrow a strip for a map of %d to %d vertices a side",
            raster->width, raster->height, min_side, LARGE_SIDE);
        fell_error_advise(err, FELL_HINT_CHOOSE_SIZE, "resampling gives it any size");
        return FELL_ERROR_LIMIT;
    }

    *size = (fell_size){(int32_t)lround(across * factor) + 1, (int32_t)lround(down * factor) + 1};
    if (!is_true && is_to_scale)
        fell_heightmap_warn(raster->ctx, raster->name, FELL_HINT_CHOOSE_SIZE,
                            "true scale would be %.0fx%.0f vertices, so it gets %dx%d, with %.3g m "
                            "of land to a tile",
                            across + 1, down + 1, size->width, size->height,
                            FELL_TILE_METERS / factor);
    else if (!is_true)
        fell_heightmap_warn(raster->ctx, raster->name, FELL_HINT_CHOOSE_SIZE,
                            "a map cannot have its %dx%d vertices, so it gets %dx%d", raster->width,
                            raster->height, size->width, size->height);
    return FELL_OK;
}

static int32_t step_for(int32_t samples, int32_t vertices)
{
    const int32_t needed = (samples - 1) / FELL_MAX_SIDE + 1;
    return MAX((int32_t)(samples / (OVERSAMPLING * vertices)), needed);
}

fell_status fell_import_shrink(fell_raster *raster, fell_size size, fell_error *err)
{
    if (raster->shrink)
        raster->shrink(raster, (fell_point){step_for(raster->width, size.width),
                                            step_for(raster->height, size.height)});
    return fell_raster_set_size(raster, (uint64_t)raster->width, (uint64_t)raster->height, err);
}

void fell_import_warn_of_size(const fell_context *ctx, const char *name, fell_size size)
{
    if (MAX(size.width, size.height) > LARGE_SIDE)
        fell_heightmap_warn(ctx, name, FELL_HINT_NONE,
                            "%dx%d is over %d vertices a side, which few games can load",
                            size.width, size.height, LARGE_SIDE);
}
