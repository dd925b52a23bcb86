/* An order to the land, and what comes of it. It knows no widgets. */
#ifndef EDITOR_LAND_PLAN_H
#define EDITOR_LAND_PLAN_H

#include "base/library.h"

#include <fellmap/internal/landscaping.h>

/* What an order does to every `step`th vertex each way. */
typedef struct footprint {
    fell_rect samples;
    int32_t step;
    uint16_t *before, *after; /* Heights. */
    GdkTexture *tints;        /* A pixel for each sample. */
} footprint;

typedef struct plan {
    fell_order order; /* Its texts, points and callbacks are set when it runs. */
    GArray *points;   /* Of fell_point. */
    char *label, *kind;
    const char *title; /* Static. */
    bool is_survey;    /* Only the profile along the points is wanted. */
    /* The footprint is wanted for these cells, with so many across a pixel. */
    fell_rect seen;
    int32_t shrink;

    fell_status status;
    fell_error err;
    fell_outcome outcome;
    bool is_committed;
    footprint footprint;
    GArray *lost_tiles; /* The fell_points of the first objects that it destroys. */
    GArray *losses;     /* A tally for each kind. */
    GArray *line;       /* The fell_points of a route's ends and bends, or of a survey's. */
    uint64_t structures[FELL_SUPPORT_TUNNEL + 1]; /* How many of each it builds, */
    int64_t structure_price;                      /* and for how much. */
    GArray *profile;                              /* The fell_waymarks of a route or a survey. */
} plan;

typedef struct loss_count {
    char *kind;
    uint64_t count;
} loss_count;

#define RISE_COLOR 0xFFFF7A1A
#define SINK_COLOR 0xFF9B45E4
#define FLOOD_COLOR 0xFF0A5CFF
#define DRY_COLOR 0xFFFFE14A
#define LOSS_COLOR 0xFFFF3B30
#define BRIDGE_COLOR 0xFF17A589
#define TUNNEL_COLOR 0xFF4A4038

plan *plan_new(const char *title, fell_tool which);
plan *plan_ref(plan *p);
void plan_unref(void *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plan, plan_unref)

/* Both are a change's `run` for a plan. The first leaves no edit, but a footprint. */
fell_status plan_try(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                     fell_error *err);
fell_status plan_apply(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                       fell_error *err);

#endif
