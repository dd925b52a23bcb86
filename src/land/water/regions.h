/* Connected sets of vertices: runs are joined inside each block, and then along the rims. */
#ifndef FELL_LAND_WATER_REGIONS_H
#define FELL_LAND_WATER_REGIONS_H

#include "land/water/tiling.h"

/* The bits that describe a vertex. Inside the block, links go only to members. */
enum {
    FELL_LINK_WEST = 1, /* These four are in the order of the ways from 4 on. */
    FELL_LINK_NORTHWEST = 2,
    FELL_LINK_NORTH = 4,
    FELL_LINK_NORTHEAST = 8,
    FELL_LINKS = 15,
    FELL_MEMBER = 16,
    FELL_FIRST_TRAIT = 32, /* It and the two above are the caller's. */
};

typedef struct fell_region {
    uint64_t vertices;
    fell_rect extent;
    int32_t first_x;          /* In its first row. */
    uint16_t lowest, highest; /* Of the values. */
    uint8_t traits;           /* That any of its vertices has. */
} fell_region;

typedef struct fell_run {
    uint32_t start, length; /* In the window. */
    uint32_t region;
} fell_run;

typedef FELL_ARRAY(fell_region) fell_region_list;

/* A block's runs, and the regions that they are part of. */
typedef struct fell_parts {
    FELL_ARRAY(fell_run) runs;
    fell_region_list regions;
    FELL_ARRAY(uint32_t) parents;
    FELL_ARRAY(uint32_t) shared; /* For each region, 0 or its number among those on the rim. */
} fell_parts;

/* Set the first four and zero the rest. */
typedef struct fell_regions {
    fell_tiling *tiling;
    /* Fills in the block's `cells`, which start as 0, and the `values` of its members. */
    fell_status (*describe)(void *user, fell_block_task task, uint8_t *cells, uint16_t *values,
                            fell_error *err);
    /* Gets each whole region once. No two calls at once share a `worker`. May be NULL. */
    void (*take)(void *user, int worker, const fell_region *region);
    void *user;
    uint32_t *rims;
    fell_region_list *outer; /* For each block, the regions on its rim. */
    fell_parts *parts;       /* For each worker. */
} fell_regions;

fell_status fell_regions_find(fell_regions *regions, const char *stage, fell_error *err);
void fell_regions_release(fell_regions *regions);

/* Once they are found: the block's parts, with whole regions. They last until the worker's next. */
fell_status fell_regions_read(const fell_regions *regions, fell_block_task task,
                              const fell_parts **parts, fell_error *err);

#endif
