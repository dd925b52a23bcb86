/* A heightmap file, read a row at a time. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_RASTER_H
#define FELL_IO_FORMATS_HEIGHTMAP_RASTER_H

#include "formats/heightmap/field.h"
#include "formats/heightmap/grays.h"
#include "formats/heightmap/targets.h"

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
    FILE *stream;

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
    bool is_on_earth;                   /* It names a coordinate system. */
    double east_spacing, south_spacing; /* In meters, or 0. */

    fell_status (*next)(fell_raster *raster, void *row, fell_error *err);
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
void fell_raster_set_degrees(fell_raster *raster, double east, double south, double latitude);
size_t fell_raster_row_bytes(const fell_raster *raster);
/* A `next` for rows that follow each other in the stream. */
fell_status fell_raster_next_plain(fell_raster *raster, void *row, fell_error *err);

/* Opens the file, and reads its header. */
fell_status fell_raster_start(fell_raster *raster, const fell_target *target, fell_error *err);

/* The JSON file beside a raw one. Free it with g_free. */
char *fell_sidecar_path(const char *path);
/* Fails if a file has that name and holds anything else than a sidecar does. */
fell_status fell_sidecar_guard(const char *path, fell_error *err);

/* Each reads a header. */
fell_status fell_raster_start_raw(fell_raster *raster, fell_error *err);
fell_status fell_raster_start_hgt(fell_raster *raster, fell_error *err);
fell_status fell_raster_start_png(fell_raster *raster, fell_error *err);
fell_status fell_raster_start_pnm(fell_raster *raster, fell_error *err);
fell_status fell_raster_start_tiff(fell_raster *raster, fell_error *err);

typedef struct fell_decoding {
    uint64_t voids, too_low, too_high, colored;
    uint16_t highest;
    bool is_elevation; /* Its heights were measured from the sea. */
} fell_decoding;

/* Reads all rows as heights into a field of the raster's size. */
fell_status fell_raster_decode(fell_raster *raster, fell_heightfield *field,
                               fell_decoding *decoding, fell_error *err);

#endif
