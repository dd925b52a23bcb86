/*
 * One map being made. Layers live in a space of the recipe's pixels, which are square. The cells
 * and vertices of a map of any size and grid are lattices of places in it.
 */
#ifndef FELL_RECIPE_ENGINE_MAPGEN_H
#define FELL_RECIPE_ENGINE_MAPGEN_H

#include "base/integer.h"
#include "recipe/engine/engine.h"
#include "recipe/engine/numbers.h"
#include "recipe/trace.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/entry.h>
#include <fellmap/internal/motion.h>
#include <fellmap/internal/rect.h>
#include <fellmap/land.h>

typedef struct fell_vec2 {
    float x, y;
} fell_vec2;

typedef struct fell_layer_box {
    float x, y, width, height;
} fell_layer_box;

typedef struct fell_lattice {
    fell_grid grid;
    bool is_vertices;
    int32_t width, height;
    fell_vec2 first, pitch; /* The place of 0,0, and from one column and one row to the next. */
} fell_lattice;

static inline fell_vec2 fell_lattice_position(const fell_lattice *lattice, fell_point at)
{
    const float lift = lattice->grid == FELL_GRID_HEX && at.x & 1 ? 0.5F : 0;
    return (fell_vec2){lattice->first.x + (float)at.x * lattice->pitch.x,
                       lattice->first.y + ((float)at.y - lift) * lattice->pitch.y};
}

/* The nearest one, or on hexes one of the nearest. It may lie outside. */
static inline fell_point fell_lattice_point(const fell_lattice *lattice, fell_vec2 at)
{
    const int32_t x =
        fell_floor(fell_clampf((at.x - lattice->first.x) / lattice->pitch.x + 0.5F, -1e6F, 1e6F));
    const float lift = lattice->grid == FELL_GRID_HEX && x & 1 ? 1 : 0.5F;
    return (fell_point){x, fell_floor(fell_clampf(
                               (at.y - lattice->first.y) / lattice->pitch.y + lift, -1e6F, 1e6F))};
}

/* A value for every `step`th point of a lattice each way. */
typedef struct fell_coarse {
    int32_t step, width, height;
} fell_coarse;

static inline fell_coarse fell_coarse_of(const fell_lattice *lattice, int32_t step)
{
    return (fell_coarse){step, (lattice->width - 1) / step + 1, (lattice->height - 1) / step + 1};
}

static inline size_t fell_coarse_count(fell_coarse grid)
{
    return (size_t)grid.width * (size_t)grid.height;
}

/* A layer or a step. */
typedef struct fell_part fell_part;

struct fell_part {
    const fell_object *object;
    fell_part *parent, *first_child, *next, *chain; /* `chain` is the first member of its own. */
    fell_algorithm algorithm;
    bool is_active; /* It ends its chain, and so do all around it. */
    bool invert, loose, group, mask;
    bool is_unbounded; /* It has no box of its own, inside a shape that may leave its box. */
    uint64_t seed;
    fell_layer_box box;

    /* What is worked out just before it is drawn, and freed after. */
    bool is_prepared;
    float low, high;   /* Of noise, or of what it selects. */
    float rise;        /* What a height layer adds at full strength. */
    fell_coarse grid;  /* Of `bits` or `distances`. */
    uint8_t *bits;     /* Of a border. */
    float *distances;  /* In pixels. */
    fell_vec2 *points; /* Of a scatter from the top down, or of a polygon. */
    size_t point_count;
    uint16_t *paints;       /* What it turns each entry of the palette into. */
    bool depends_on_ground; /* Otherwise there is only one. */
    bool *matches;          /* For each entry, whether its pattern takes it. */
};

static inline bool fell_part_ends_chain(const fell_part *part)
{
    return !part->next || part->next->object->joined_by == FELL_OP_NONE;
}

static inline fell_part *fell_chain_end(fell_part *part)
{
    while (!fell_part_ends_chain(part))
        part = part->next;
    return part;
}

enum {
    FELL_WET_SEA = 1,
    FELL_WET_RIVER = 2,
    FELL_WET_LAKE = 4,
};

/* What is left of land that was sampled down to a cell. */
typedef struct fell_sample {
    float height, slope, depth; /* In meters, and in percent at the stated size. */
    uint8_t water;
} fell_sample;

#define FELL_MAX_IMAGES 6

/* The motions of a symmetry. The first changes nothing. */
typedef struct fell_images {
    int count;
    fell_motion motions[FELL_MAX_IMAGES];
} fell_images;

/* Values at every so many vertices of the land. */
typedef struct fell_climate_grid {
    fell_coarse grid;
    fell_vec2 pitch; /* From node to node, in pixels. */
    /* As they would be at the sea's level, in degrees Celsius and in millimeters a year. NULL until
     * the step has run. */
    float *temperatures, *rains;
    float cooling, wetting; /* For each meter above it: in degrees, and as a share of the rain. */
    uint8_t *runoff; /* The rain that falls at each node, where the mean is FELL_MEAN_RUNOFF. */
} fell_climate_grid;

typedef struct fell_mapgen {
    const fell_context *ctx;
    fell_allocator allocator;
    const fell_recipe *recipe;
    fell_generate_options options; /* With the size and the grid filled in. */
    fell_evaluator evaluator;
    bool has_heights, is_sampled;
    fell_point world;    /* The vertices that the land has. */
    fell_vec2 extent;    /* Of the space. */
    fell_vec2 stretch;   /* What a stated pixel has become, across and down. */
    fell_lattice target; /* The cells of the finished map. */
    fell_images images;  /* Of those. */
    double *values;      /* For each assignment: a number, or the word that first spelled a name. */
    fell_part *parts;    /* The map, then the others in text order. */
    size_t part_count;

    fell_map *map;
    fell_rect stage;              /* What `map` has of the finished one. See window.h. */
    fell_lattice cells, vertices; /* Of `map`, or of the whole that it is a part of. */
    fell_sample *samples;         /* For each cell, once the land is sampled. */
    bool awaits_sea;
    fell_climate_grid climate;
    size_t prepared_bytes;
} fell_mapgen;

static inline const fell_view *fell_mapgen_view(const fell_mapgen *m)
{
    return fell_map_view(m->map);
}

/* layout.c: sets the size, the grid and the space from the recipe and the options. */
fell_status fell_mapgen_lay_out(fell_mapgen *m, fell_error *err);
fell_lattice fell_mapgen_lattice(const fell_mapgen *m, fell_grid grid, int32_t width,
                                 int32_t height, bool is_vertices);

/* parts.c: draws the random numbers and places the layers. */
fell_status fell_mapgen_resolve(fell_mapgen *m, fell_error *err);

static inline bool fell_part_has(const fell_part *part, fell_attr attribute)
{
    return part->object->assigned[attribute] != 0;
}

bool fell_part_is_percent(const fell_mapgen *m, const fell_part *part, fell_attr attribute);
float fell_part_number(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                       float fallback);
/* In pixels, or in percent of `whole`. */
float fell_part_length(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                       float whole, float fallback);
/* The same, where the whole is the shorter side of the layer's box. */
float fell_part_size(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                     float fallback);
const char *fell_part_text(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                           const char *fallback);

/* Says where the message in `err` arose, and yields its status. A warning goes to the context. */
fell_status fell_part_blame(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                            fell_status status, const char *hint, fell_error *err);
#define FELL_PART_FAIL(m, part, attribute, status, hint, err, ...) \
    (fell_error_set((err), (status), __VA_ARGS__),                 \
     fell_part_blame((m), (part), (attribute), (status), (hint), (err)), (fell_status)(status))

/* rules.c: refuses what makes no sense or would take too long. */
fell_status fell_mapgen_validate(const fell_mapgen *m, fell_error *err);

/* Sets the stage, and refuses what cannot be drawn in the evaluator's window. */
fell_status fell_mapgen_set_stage(fell_mapgen *m, fell_error *err);

/* names.c: terrain by name. An entry's texts live in `storage`. */
fell_status fell_mapgen_entry(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                              const char *fallback, fell_entry_text *storage,
                              fell_palette_entry *entry, fell_error *err);
/* The entry as the set has it, or else as it is. */
fell_palette_entry fell_mapgen_translate(const fell_mapgen *m, const fell_palette_entry *entry,
                                         fell_entry_text *storage);
/* The layer's `of`. */
fell_status fell_mapgen_pattern(const fell_mapgen *m, const fell_part *part, fell_pattern **pattern,
                                fell_error *err);
/* What painting `paint` over `under` gives. It borrows the texts of both. */
fell_palette_entry fell_paint_over(const fell_palette_entry *paint,
                                   const fell_palette_entry *under);

/* symmetry.c */
static inline bool fell_is_west_of(fell_point a, fell_point b)
{
    return a.x != b.x ? a.x < b.x : a.y < b.y;
}

fell_status fell_mapgen_find_images(fell_mapgen *m, fell_error *err);
/* Lists the distinct images of a finished cell, itself first. Gives 0 if one of them is not for
 * play. */
int fell_mapgen_orbit(const fell_mapgen *m, fell_point cell, fell_point images[FELL_MAX_IMAGES]);
/* Where a motion takes a place. */
fell_vec2 fell_mapgen_image(const fell_mapgen *m, int image, fell_vec2 at);
/* Copies the west of a plane over the rest, if there is a symmetry and the map has its last grid.
 */
fell_status fell_mapgen_mirror(const fell_mapgen *m, fell_edit *edit, fell_plane plane,
                               fell_error *err);
/* The motions of the symmetry for the land's vertices. */
fell_images fell_mapgen_vertex_images(const fell_mapgen *m);
/* Takes the cells without a full set of images out of play, and copies nothing from then on. `step`
 * is NULL at the recipe's end. */
fell_status fell_mapgen_end_symmetry(fell_mapgen *m, const fell_part *step, fell_error *err);

/* passes.c: draws the chains of the map from `first` up to `end`. With a NULL `first`, the map's
 * own layer. */
fell_status fell_mapgen_paint(fell_mapgen *m, fell_part *first, const fell_part *end,
                              fell_error *err);
fell_status fell_mapgen_raise(fell_mapgen *m, fell_part *first, const fell_part *end,
                              fell_error *err);

/* weather.c: the steps `erode` and `rivers`. */
fell_status fell_mapgen_weather(fell_mapgen *m, const fell_part *step, fell_error *err);
/* Ends a tool that has shaped the land: makes that symmetric and legal. */
fell_status fell_mapgen_finish_land(const fell_mapgen *m, fell_edit *edit, fell_error *err);

/* climate.c, plains.c */
fell_status fell_mapgen_find_climate(fell_mapgen *m, const fell_part *step, fell_error *err);
fell_status fell_mapgen_lay_plains(fell_mapgen *m, const fell_part *step, fell_error *err);

/* sample.c: replaces the land by cells of the finished size. */
fell_status fell_mapgen_sample(fell_mapgen *m, const fell_view *land, fell_error *err);

/* starts.c, roads.c, streams.c, villages.c */
enum {
    FELL_MAX_STARTS = 12,
    FELL_MAX_CASTLE = 60,
};

static inline int fell_part_sides(const fell_mapgen *m, const fell_part *step)
{
    return fell_min(
        (int32_t)fell_part_number(m, step, FELL_ATTR_NUMBER, (float)fell_max(m->images.count, 2)),
        FELL_MAX_STARTS);
}

fell_status fell_mapgen_place_starts(fell_mapgen *m, const fell_part *step, fell_error *err);
fell_status fell_mapgen_lay_roads(fell_mapgen *m, const fell_part *step, fell_error *err);
fell_status fell_mapgen_lay_streams(fell_mapgen *m, const fell_part *step, fell_error *err);
fell_status fell_mapgen_place_keeps(fell_mapgen *m, const fell_part *step, fell_error *err);
fell_status fell_mapgen_share_villages(fell_mapgen *m, const fell_part *step, fell_error *err);

/* tracing.c: these do nothing without a trace. */
/* Credits the finished map's water to the steps that poured it. */
fell_status fell_mapgen_trace_water(const fell_mapgen *m, fell_error *err);
/* Goes over from the land's cells to the sampled ones. */
fell_status fell_mapgen_trace_samples(const fell_mapgen *m, fell_error *err);

/* run.c */
fell_status fell_mapgen_create_map(const fell_mapgen *m, const fell_lattice *cells,
                                   const fell_palette_entry *fill, fell_map **map, fell_error *err);
/* Ends the edit, which is no undo step, by `status`. */
fell_status fell_mapgen_commit(fell_map *map, fell_edit *edit, fell_status status, fell_error *err);

#endif
