/* What each heightmap format and preset stands for. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_TARGETS_H
#define FELL_IO_FORMATS_HEIGHTMAP_TARGETS_H

#include "formats/heightmap/grays.h"
#include "formats/heightmap/surface.h"

#include <fellmap/internal/error.h>

typedef enum fell_container {
    FELL_CONTAINER_RAW,
    FELL_CONTAINER_HGT,
    FELL_CONTAINER_PNG,
    FELL_CONTAINER_PNM,
    FELL_CONTAINER_TIFF,
    FELL_CONTAINER_MESH,
    FELL_CONTAINER_GDAL,
    FELL_CONTAINER_SCENARIO,
} fell_container;

/* What the user needs to know of an export to set up the game. */
typedef struct fell_setup {
    fell_size size;
    double east_meters, south_meters; /* From edge to edge. */
    fell_height_range range;
    int peak; /* OpenTTD's level for white. */
} fell_setup;

typedef struct fell_target {
    const char *name;
    fell_container container;
    bool is_8_bit, starts_south;
    bool is_game;    /* It has a slope rule of its own, and its sea is black. */
    bool keeps_grid; /* It can say how far apart its samples are, so they need not be tiles. */
    /* The nearest size that the game takes. May be NULL, as may `advise`. */
    fell_size (*fit)(fell_size size);
    const char *sizes; /* The rule in words. */
    int32_t max_side;
    void (*advise)(const fell_setup *setup, fell_error *advice);
} fell_target;

/* By a format's name. Some presets take their container from the path. */
fell_target fell_target_of(const char *path, const char *format);

/* Tells the context a warning about the file, which may be NULL. The hint is one without values. */
void fell_heightmap_warn(const fell_context *ctx, const char *file, fell_hint_code hint,
                         const char *format, ...) FELL_PRINTF(4, 5);

#endif
