/* One order being carried out, shared by the files of this folder. */
#ifndef FELL_LAND_JOB_H
#define FELL_LAND_JOB_H

#include "base/integer.h"
#include "land/envelope.h"
#include "land/inventory.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#define FELL_WATER_LOCKS ((unsigned)FELL_LOCK_SHORE | FELL_LOCK_RIVER | FELL_LOCK_LAKE)

/* What a palette entry means for landscaping. Rates are in hundredths. */
typedef struct fell_soil {
    const fell_terrain *terrain; /* NULL if the set lacks it. */
    int64_t cut, fill, clearing;
    bool is_bedrock, is_water;
} fell_soil;

/* Whether an object or a route of this kind may be on it. */
bool fell_soil_allows(const fell_soil *soil, const char *kind);

typedef struct fell_job fell_job;
typedef fell_status fell_tool_function(fell_job *job, fell_error *err);

struct fell_job {
    const fell_context *ctx;
    fell_allocator allocator;
    const fell_order *order;
    fell_edit *edit;
    const fell_view *before, *after;
    fell_rect tiles, vertices; /* Of the map. */
    int32_t block_side;        /* For work on the whole map, or 0 for the best. */
    fell_outcome *outcome;
    fell_soil *soils;
    bool has_bedrock; /* Among them. */
    fell_inventory *inventory;
    fell_rect broken; /* Around the tiles whose routes were destroyed. */
    bool must_settle_rivers;
    bool is_unmeasured; /* Nobody asks for the outcome. */
    /* The land is drawn and not built: the locks of water give way, and the new heights are the
     * original ones. */
    bool is_drawn;
    bool
        has_own_water; /* The tool has moved the water with the land, so that it need not follow. */
    fell_tool_function *own_tool;
    const void *argument; /* For that. */
    bool has_laid_route;  /* It is the inventory's last. */
};

/* A job on the map as it is in `before`. Without an `edit` it can only look. */
fell_job fell_job_of(const fell_context *ctx, const fell_order *order, const fell_view *before,
                     fell_edit *edit, fell_outcome *outcome);
/* Finds the soils and the inventory. Release the job whatever the outcome. */
fell_status fell_job_start(fell_job *job, fell_error *err);
void fell_job_release(fell_job *job);
/* Runs a job without an edit in a new one, as fell_land_plan does. */
fell_status fell_job_plan(fell_job job, fell_map *map, fell_edit **edit, fell_error *err);

/* Plans an order of nature, whose outcome nobody asks for. `tool` may take the place of the
 * order's. */
fell_status fell_land_form(const fell_context *ctx, fell_map *map, const fell_order *order,
                           fell_tool_function *tool, fell_edit **edit, fell_error *err);

static inline bool fell_comes_before(fell_point a, fell_point b)
{
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

/* For a fell_table. */
static inline uint64_t fell_point_key(fell_point point)
{
    return (uint64_t)(uint32_t)point.y << 32 | (uint32_t)point.x | UINT64_C(1) << 31;
}

static inline fell_point fell_point_of_key(uint64_t key)
{
    return (fell_point){(int32_t)(key & INT32_MAX), (int32_t)(key >> 32)};
}

static inline fell_rect fell_rect_of_point(fell_point point)
{
    return (fell_rect){point.x, point.y, 1, 1};
}

/* The tiles that have a corner among `vertices`. */
static inline fell_rect fell_tiles_around(const fell_job *job, fell_rect vertices)
{
    return fell_rect_intersection(job->tiles, (fell_rect){vertices.x - 1, vertices.y - 1,
                                                          vertices.width + 1, vertices.height + 1});
}

static inline fell_rect fell_corners_of(fell_rect tiles)
{
    return (fell_rect){tiles.x, tiles.y, tiles.width + 1, tiles.height + 1};
}

/* These read and write rows without gaps. */
static inline fell_status fell_read(const fell_view *view, fell_plane plane, fell_rect area,
                                    uint16_t *values, fell_error *err)
{
    return fell_view_read(view, plane, area, values, (size_t)area.width, err);
}

static inline fell_status fell_write(const fell_job *job, fell_plane plane, fell_rect area,
                                     const uint16_t *values, fell_error *err)
{
    return fell_edit_write(job->edit, plane, area, values, (size_t)area.width, err);
}

/* Whether `area` is known to hold only 0, without reading it. */
static inline bool fell_is_blank(const fell_view *view, fell_plane plane, fell_rect area)
{
    uint16_t value;
    return fell_view_is_uniform(view, plane, area, &value) && value == 0;
}

/* Starts the job, uses the tool, lets the water follow, and releases the job. */
fell_status fell_job_run(fell_job *job, fell_error *err);

/* Notes a refusal whose message is in `err`, and yields its status. */
fell_status fell_job_refuse(const fell_job *job, fell_refusal refusal, fell_point at,
                            fell_error *err);
fell_status fell_job_charge(const fell_job *job, uint64_t price, fell_error *err);

/* Where an order applies, cut into patches of up to FELL_PATCH a side. */
enum {
    FELL_PATCH = FELL_CHUNK_SIDE,
    /* Holds a patch with a ring of two. */
    FELL_PATCH_ROOM = (FELL_PATCH + 4) * (FELL_PATCH + 4),
};

typedef struct fell_shape {
    const fell_order *order;
    FELL_ARRAY(fell_rect) patches;
} fell_shape;

/* `plane` says whether the order counts tiles or vertices. Free `patches` either way. */
fell_status fell_shape_start(const fell_job *job, fell_plane plane, fell_shape *shape,
                             fell_error *err);
bool fell_shape_has(const fell_shape *shape, fell_point place);
/* Sets one byte for each place of a patch: whether it is in the shape. */
void fell_shape_mask(const fell_shape *shape, fell_rect patch, uint8_t *mask);

/* Bounds on heights. Where there is none, they start as the widest int32_t. */
typedef struct fell_demand {
    const fell_rect *patches;
    size_t count;
    fell_status (*bound)(void *user, size_t patch, int32_t *lowest, int32_t *highest,
                         fell_error *err);
    void *user;
} fell_demand;

/* Meets the demand by the least change, then checks the locks, charges, and clears what moved. */
fell_status fell_job_move_earth(fell_job *job, const fell_demand *demand, fell_error *err);

typedef struct fell_obstacle {
    fell_point vertex;
    unsigned locks; /* 0 if there is no obstacle. */
    int32_t from, to;
} fell_obstacle;

/* For each patch of a plane, what the order has touched of it. Free `parts`. */
typedef struct fell_changed {
    fell_blocks blocks;
    fell_rect *parts;
    size_t count;
} fell_changed;

fell_status fell_job_changes(const fell_job *job, fell_plane plane, fell_changed *changed,
                             fell_error *err);

/*
 * Takes stock, once, of the heights that differ between the two views. With `first`, it charges for
 * them, clears their tiles and looks for locks. Without, they are nature's doing.
 */
fell_status fell_job_settle(fell_job *job, fell_obstacle *first, fell_error *err);
/* `cause` ends the message. */
fell_status fell_job_refuse_obstacle(const fell_job *job, const fell_obstacle *obstacle,
                                     const char *cause, fell_error *err);
/* Takes back what moved the vertices with `held` locks. The heights are legal, and stay so. */
fell_status fell_job_confine(const fell_job *job, unsigned held, fell_error *err);
/* The locks of `vertices`, at most a patch with a ring of one, with those of bedrock terrain. */
fell_status fell_job_read_locks(const fell_job *job, fell_rect vertices, uint16_t *locks,
                                uint16_t *scratch, fell_error *err);

/* Destroys what is on the tiles of a patch where `mask` is set, for a fee if `is_paid`. */
fell_status fell_job_clear(fell_job *job, fell_rect tiles, const uint8_t *mask, bool is_paid,
                           fell_error *err);
/* Puts the order's object on them. */
fell_status fell_job_build(fell_job *job, fell_rect tiles, const uint8_t *mask, fell_error *err);
/* Cuts the routes where their tiles were cleared. A bridge or a tunnel goes with either approach.
 */
fell_status fell_job_split_routes(fell_job *job, fell_error *err);
/* Refuses an order that takes a structure's clearance or cover. Nature destroys it instead. */
fell_status fell_job_check_structures(fell_job *job, fell_error *err);
/* For FELL_TOOL_REMOVE: takes down the bridges in the shape, or the whole routes. */
fell_status fell_job_remove_routes(fell_job *job, const fell_shape *shape, fell_error *err);
/* Chooses a route's line and structures, and lays it as fell_land_plan does. */
fell_status fell_job_plan_route(fell_job job, fell_map *map, fell_edit **edit, fell_error *err);

/* The tools. */
fell_status fell_job_shape_land(fell_job *job, fell_error *err);
fell_status fell_job_mark(fell_job *job, fell_error *err);
fell_status fell_job_scale(fell_job *job, fell_error *err);
fell_status fell_job_place_springs(fell_job *job, fell_error *err);
fell_status fell_job_drain(fell_job *job, fell_error *err);
fell_status fell_job_make_rivers(fell_job *job, fell_error *err);
fell_status fell_job_fill_pits(fell_job *job, fell_error *err);
fell_status fell_job_erode(fell_job *job, fell_error *err);
fell_status fell_job_carve(fell_job *job, fell_error *err);
/* The same, where no stream falls by more than `steepest` steps a vertex. */
fell_status fell_job_carve_within(fell_job *job, int32_t steepest, fell_error *err);
fell_status fell_job_quake(fell_job *job, fell_error *err);

/* For land that has no "before": floods what is low and meets the sea or the map's edge. The rivers
 * stay as they are. */
fell_status fell_job_let_sea_in(fell_job *job, fell_error *err);
/* After any tool: lets the sea and the rivers answer to the heights, and drowns objects. */
fell_status fell_job_follow_water(fell_job *job, fell_error *err);

#endif
