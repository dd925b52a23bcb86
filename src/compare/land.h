/* The land of several versions of a map, in the coordinates of one of them. */
#ifndef FELL_COMPARE_LAND_H
#define FELL_COMPARE_LAND_H

#include "compare/align.h"
#include "land/job.h"

typedef struct fell_land_version {
    const fell_view *view;
    fell_point shift; /* From its own coordinates to the frame's. */
    fell_inventory *own;
    uint16_t *sites;        /* For each value of its objects, the shared one. */
    fell_inventory *routes; /* Its own, as far as they lie in the frame. */
} fell_land_version;

typedef struct fell_land_versions {
    const fell_context *ctx;
    fell_allocator allocator;
    fell_land_version all[FELL_MAX_VERSIONS];
    fell_inventory *shared;
} fell_land_versions;

/* The frame is that of one version, and routes are cut to its `tiles`. Release `land` whatever the
 * outcome. */
fell_status fell_land_versions_read(const fell_context *ctx, const fell_versions *versions,
                                    int count, int frame, fell_rect tiles, fell_land_versions *land,
                                    fell_error *err);
void fell_land_versions_release(fell_land_versions *land);

/* What a version has of a plane. */
fell_rect fell_land_version_bounds(const fell_land_version *version, fell_plane plane);
/* Reads what it has of `area` into rows that are as wide as that, and leaves the rest. Objects get
 * their shared values. */
fell_status fell_land_version_read(const fell_land_version *version, fell_plane plane,
                                   fell_rect area, uint16_t *values, fell_error *err);
/* Counts the heights, waters, locks and objects that differ, where both have them and within
 * `vertices`. */
fell_status fell_land_count_differences(const fell_land_versions *land, int a, int b,
                                        fell_rect vertices, uint64_t *count, fell_error *err);

bool fell_routes_have(const fell_inventory *routes, const fell_route *route);

/* Finds the offset between two maps with heights. It starts as the one that their terrain suggests.
 */
fell_status fell_land_align(const fell_view *before, const fell_view *after, fell_offset *offset,
                            bool *is_turned, fell_error *err);

typedef struct fell_land_merging {
    const fell_versions *versions; /* The base, ours and theirs. */
    int frame, preferred;
    bool takes_one_side; /* The frame's land is taken as it is. */
    uint64_t *conflicts;
} fell_land_merging;

/* Gives the merged map, which has its terrain, the land of both sides. */
fell_status fell_land_merge(const fell_context *ctx, const fell_land_merging *merging,
                            fell_edit *edit, fell_error *err);

#endif
