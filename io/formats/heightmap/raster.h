/* A heightmap file, read a row at a time. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_RASTER_H
#define FELL_IO_FORMATS_HEIGHTMAP_RASTER_H

#include "formats/heightmap/field.h"
#include "formats/heightmap/grays.h"
#include "formats/heightmap/targets.h"

#include <fellmap/internal/georeference.h>

#include <stdio.h>

/* The most that a reader holds of a file whose layout keeps it from going row by row. */
#define FELL_MAX_RASTER_BUFFER ((size_t)512 << 20)

typedef enum fell_number {
    FELL_NUMBER_UNSIGNED,
    FELL_NUMBER_SIGNED,
    FELL_NUMBER_FLOAT,
} fell_number;

typedef struct fell_raster fell_raster;

struct fell_raster {
    const fell_context *ctx;
    const char *path, *name;
    const fell_import_options *options;
    const fell_source *memory; /* The file, if it is not to be read from `path`. */
    const fell_raster *model; /* One whose grid it is to take, if both have coordinates. Or NULL. */
    FILE *stream;
    bool is_reread; /* Its warnings have been given. */

    /* A reader sets the rest, as far as its file says. */
    int32_t width, height;
    fell_number number;
    size_t bytes, channels; /* Of a sample, and samples in a pixel. */
    bool is_color, has_alpha, is_big_endian, starts_south;
    double white; /* Default: the highest number, or 1 for floats. */
    fell_grays grays;
    fell_units units;
    double scale, offset; /* From samples to `units`. A scale of 0 means 1. */
    bool has_nodata;
    double nodata;
    bool is_exported;                   /* It was made from a world, and shows that as it was. */
    fell_georeference place;            /* Its `system` is NULL if it has no coordinates. */
    double east_spacing, south_spacing; /* In meters, or 0. */

    fell_status (*next)(fell_raster *raster, void *row, fell_error *err);
    /* Before the first row: has each sample be the mean of so many. NULL if it cannot. */
    void (*shrink)(fell_raster *raster, fell_point step);
    void (*close)(void *state);
    void *state;
    int32_t row; /* How many were read. */
};

/* Opens `path`. Release the raster whatever the outcome. */
fell_status fell_raster_open(fell_raster *raster, fell_error *err);
void fell_raster_release(fell_raster *raster);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_raster, fell_raster_release)

/* The bytes that are left, or -1 for a pipe. */
int64_t fell_raster_length(const fell_raster *raster);
/* Makes a pipe seekable, by way of a temporary file. */
fell_status fell_raster_make_seekable(fell_raster *raster, fell_error *err);
/* The error for a read that fell short. */
fell_status fell_raster_fail(const fell_raster *raster, fell_error *err);
/* Sets the size, if it is within the limits. */
fell_status fell_raster_set_size(fell_raster *raster, uint64_t width, uint64_t height,
                                 fell_error *err);
/* The whole file. */
fell_status fell_raster_bytes(fell_raster *raster, GBytes **bytes, fell_error *err);
/* Whether a file lies beside it with one of the `suffixes`, which spaces separate. That either
 * takes the place of its own, or follows it. */
bool fell_raster_has_side_file(const fell_raster *raster, bool replaces_suffix,
                               const char *suffixes);
size_t fell_raster_row_bytes(const fell_raster *raster);
/* A `next` for rows that follow each other in the stream. */
fell_status fell_raster_next_plain(fell_raster *raster, void *row, fell_error *err);

/* Opens the file, and reads its header. */
fell_status fell_raster_start(fell_raster *raster, const fell_target *target, fell_error *err);
/* Closes its reader, and forgets what that has found. The file stays open. */
void fell_raster_forget(fell_raster *raster);
/* Reads the header once more, of a file that is no pipe. The options may have changed. */
fell_status fell_raster_restart(fell_raster *raster, const fell_target *target, fell_error *err);

/* The JSON file beside a raw one. Free it with g_free. */
char *fell_sidecar_path(const char *path);
/* Fails if a file has that name and holds anything else than a sidecar does. */
fell_status fell_sidecar_guard(const char *path, fell_error *err);

/* Each reads a header. */
fell_status fell_raster_start_raw(fell_raster *raster, fell_error *err);
fell_status fell_raster_start_hgt(fell_raster *raster, fell_error *err);
fell_status fell_raster_start_png(fell_raster *raster, fell_error *err);
fell_status fell_raster_start_pnm(fell_raster *raster, fell_error *err);
fell_status fell_raster_start_bmp(fell_raster *raster, fell_error *err);
fell_status fell_raster_start_tiff(fell_raster *raster, fell_error *err);
/* The same, for a TIFF's pixels alone. `is_on_earth` is whether another program has placed it. */
fell_status fell_raster_start_tiff_image(fell_raster *raster, bool *is_on_earth, fell_error *err);
/* `alias` is the name that GDAL needs the file to have, or NULL. */
fell_status fell_raster_start_gdal(fell_raster *raster, const char *alias, fell_error *err);

typedef struct fell_decoding {
    uint64_t voids, too_low, too_high, colored;
    double deepest, tallest; /* Of those that are too low and too high, in steps from sea level. */
    fell_extremes extremes;
    uint64_t zeros;       /* Samples at sea level, with the voids. */
    uint16_t lowest_land; /* The lowest value above sea level, or 0. */
    double quantum;       /* Steps from a gray to the next, or 0 if the samples are no grays. */
    fell_grays grays;     /* What those have meant. */
    bool is_elevation;    /* Its heights were measured from the sea. */
    fell_units encoding;  /* That its colors look like, or FELL_UNITS_OF_FILE. */
} fell_decoding;

/* Reads all rows as heights into a field of the raster's size, by the field's gauge. Voids lie at
 * sea level. */
fell_status fell_raster_decode(fell_raster *raster, fell_heightfield *field,
                               fell_decoding *decoding, fell_error *err);

#endif
