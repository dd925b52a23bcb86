/* Laying versions of a map over each other. */
#ifndef FELL_COMPARE_ALIGN_H
#define FELL_COMPARE_ALIGN_H

#include "base/names.h"
#include "paint/cells.h"

#include <fellmap/compare.h>

enum {
    FELL_MAX_VERSIONS = 3,
    FELL_NO_CELL = -1,
};

/* The versions of a merge. */
enum {
    FELL_BASE,
    FELL_OURS,
    FELL_THEIRS,
};

static inline const char *fell_side_name(int side)
{
    return side == FELL_OURS ? "ours" : "theirs";
}

/* Copies of some maps, whose values all index one palette. */
typedef struct fell_versions {
    fell_terrain_copy maps[FELL_MAX_VERSIONS];
    fell_offset offsets[FELL_MAX_VERSIONS]; /* From the first map to each. */
    bool has_turned[FELL_MAX_VERSIONS];     /* As worlds have recorded. */
    fell_names palette;
} fell_versions;

/* Release `versions` whatever the outcome. */
fell_status fell_versions_read(const fell_context *ctx, const fell_view *const *views, int count,
                               fell_versions *versions, fell_error *err);
void fell_versions_release(fell_versions *versions);

/* Whether a version is the first one flipped or turned, which no offset describes. */
bool fell_version_is_turned(const fell_versions *versions, int version);

/* The value at a cell, or FELL_NO_CELL. */
static inline int32_t fell_value_at(const fell_terrain_copy *map, fell_point cell)
{
    return fell_rect_has_point(map->bounds, cell) ? map->values[fell_cell_index(map, cell)]
                                                  : FELL_NO_CELL;
}

#endif
