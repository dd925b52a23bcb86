/*
 * What libfellmap-io asks of GDAL. GDAL takes long to start, so the other files of this folder are
 * a module of their own, which is loaded on first use. Its one function serves these requests.
 */
#ifndef FELL_IO_GDAL_REQUEST_H
#define FELL_IO_GDAL_REQUEST_H

#include <fellmap/heightmap.h>
#include <fellmap/internal/georeference.h>

#include <glib.h>
#include <math.h>

static inline bool fell_box_is_set(fell_box box)
{
    return box.west != 0 || box.south != 0 || box.east != 0 || box.north != 0;
}

/* Files on one grid, read as one raster. */
typedef struct fell_mosaic fell_mosaic;

typedef struct fell_mosaic_desc {
    const char *const *paths; /* Up to a NULL. */
    GBytes *bytes;            /* The one file, if its path is only to give it a name. Or NULL. */
    fell_box box;             /* All 0 for all. */
    /* The grid to fit the files to, with its size. NULL for their own. */
    const fell_georeference *grid;
    int32_t width, height;
    bool is_raw;       /* Leaves out the files' scales and offsets, and their units, */
    bool ignores_unit; /* or only those. */
    bool has_nodata;
    double nodata;
} fell_mosaic_desc;

typedef struct fell_mosaic_facts {
    int32_t width, height;
    fell_georeference place; /* Of the samples' centers. It lives as long as the mosaic. */
    double east_spacing, south_spacing; /* In meters on the ground, or 0. */
    double white;                       /* The highest number of the type, or 1 for floats. */
    bool is_elevation;                  /* Else the samples may be mere grays, or steps. */
    bool is_color;                      /* A sample is 65536 red + 256 green + blue. */
    bool is_ours;                       /* It was made from the heights of a world. */
    bool is_clipped;                    /* The box reaches past the files. */
} fell_mosaic_facts;

/* Each result is the mean of `step` samples each way, or NaN if none of them has data. */
typedef struct fell_mosaic_rows {
    fell_point step;
    int32_t first, count;
    float *values;
} fell_mosaic_rows;

/* Files often leave the value that they use for no data undeclared. No land is that deep or high.
 */
static inline bool fell_is_usual_nodata(double sample)
{
    return sample == -9999 || sample == INT16_MIN || sample == -INT16_MAX || !(fabs(sample) < 1e30);
}

typedef struct fell_named_place {
    char *name;
    fell_coordinates at;
} fell_named_place;

typedef enum fell_gdal_task {
    FELL_GDAL_OPEN,  /* From `desc` to `mosaic` and `facts`. Close it whatever the outcome. */
    FELL_GDAL_READ,  /* The `rows` of a `mosaic`. */
    FELL_GDAL_CLOSE, /* A `mosaic`. */
    /* Both change `points`, from a `system` or to it. One that has no place there becomes NaN. */
    FELL_GDAL_TO_DEGREES,
    FELL_GDAL_FROM_DEGREES,
    FELL_GDAL_READ_PLACES, /* Adds those at `path` to `places`, in the coordinates of `system`. */
    FELL_GDAL_MAKE_TIFF,   /* A `tiff` of one pixel, with the tags that name a `system`. */
} fell_gdal_task;

typedef struct fell_gdal_request {
    fell_gdal_task task;
    const fell_mosaic_desc *desc;
    fell_mosaic *mosaic;
    fell_mosaic_facts facts;
    fell_mosaic_rows rows;

    const char *system; /* As WKT. */
    fell_coordinates *points;
    size_t count;
    const char *path;
    GArray *places; /* Of fell_named_place. */
    GBytes *tiff;

    fell_error failure; /* Its status, message and hint, and perhaps its file. */
} fell_gdal_request;

/* False on failure. Requests may come from any thread, but only one at a time for a mosaic. */
FELL_API bool fell_gdal_serve(fell_gdal_request *request);

#endif
