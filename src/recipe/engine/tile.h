/* Layers are worked out for a square of places at a time. */
#ifndef FELL_RECIPE_ENGINE_TILE_H
#define FELL_RECIPE_ENGINE_TILE_H

#include "recipe/engine/mapgen.h"

enum {
    FELL_TILE_SIDE = 64,
    FELL_TILE_COUNT = FELL_TILE_SIDE * FELL_TILE_SIDE,
    FELL_TILE_RINGED = FELL_TILE_SIDE + 2,
};

typedef float fell_tile_values[FELL_TILE_COUNT];

/* A worker's own. The part past the lattice's edge holds values that mean nothing. */
typedef struct fell_mapgen_tile {
    const fell_mapgen *m;
    const fell_lattice *lattice;
    const fell_view *view;
    int32_t step;      /* It has every so many points of the lattice, */
    fell_point corner; /* from this one of those on. */
    fell_point size;   /* What is inside the lattice. */
    bool is_soft;      /* Layers have a strength from 0 to 1, and not just one of the two. */
    fell_tile_values x, y;
    fell_tile_values u, v, spare; /* For the layer at hand. */
    fell_tile_values south;       /* For fell_tile_warp alone. */

    /* What is there, once it is asked for. */
    bool has_terrain, has_heights, has_slopes, has_water, has_temperatures, has_rains;
    uint16_t terrain[FELL_TILE_COUNT];
    fell_tile_values heights, slopes, depths, temperatures, rains;
    uint8_t water[FELL_TILE_COUNT];
    uint16_t ringed[3][FELL_TILE_RINGED * FELL_TILE_RINGED];

    /* What the chain at hand makes of it. */
    uint16_t painted[FELL_TILE_COUNT];
    fell_tile_values raised;
    fell_tile_values stack[][2]; /* For each level of the recipe. */
} fell_mapgen_tile;

/* What the layer's zoom multiplies its places by. */
static inline fell_vec2 fell_part_zoom(const fell_mapgen *m, const fell_part *part)
{
    return (fell_vec2){
        fell_clampf(100 - fell_part_number(m, part, FELL_ATTR_ZOOM_X, 0), 1, 200) / 100,
        fell_clampf(100 - fell_part_number(m, part, FELL_ATTR_ZOOM_Y, 0), 1, 200) / 100};
}

/* The percent of its box in which noise has any strength. */
static inline float fell_part_cover(const fell_mapgen *m, const fell_mapgen_tile *tile,
                                    const fell_part *part)
{
    return fell_part_number(m, part, FELL_ATTR_A, tile->lattice->is_vertices ? 100 : 50);
}

/* ground.c */
size_t fell_tile_bytes(const fell_mapgen *m);
void fell_tile_start(fell_mapgen_tile *tile, const fell_mapgen *m, const fell_view *view,
                     const fell_lattice *lattice, int32_t step, fell_point corner);
/* Reads what a layer with this algorithm looks at. */
fell_status fell_tile_load(fell_mapgen_tile *tile, fell_algorithm algorithm, fell_error *err);

/* Those that it has read for an algorithm that selects by a range. */
const float *fell_tile_values_of(const fell_mapgen_tile *tile, fell_algorithm algorithm);

/* climate.c: the tile has its heights. */
void fell_tile_load_climate(fell_mapgen_tile *tile, bool is_rain);

/* shapes.c: one layer alone. */
fell_status fell_tile_shape(fell_mapgen_tile *tile, const fell_part *part, float *strengths,
                            fell_error *err);
/* How far each place is inside the range that the layer selects, or below 0. `within` is left
 * aside. */
fell_status fell_tile_select(fell_mapgen_tile *tile, const fell_part *part, float *depths,
                             fell_error *err);

/* patterns.c: the algorithms of the games, at `u` and `v`. */
void fell_tile_add_turbulence(fell_mapgen_tile *tile, const fell_part *part);
void fell_tile_pattern(fell_mapgen_tile *tile, const fell_part *part, float *hits);

/* noise.c */
typedef struct fell_noise {
    uint32_t seed;
    float scale, rough; /* The width of the largest features, and what is left in each octave. */
    int octaves;
    bool is_ridged;
} fell_noise;

/* Adds about -1 to 1 to each sum. */
void fell_noise_add(const fell_noise *noise, const float *u, const float *v, size_t count,
                    float *sums);

/* fields.c: what varies slowly, and so is worked out at fewer places on a large map. */
/* Moves places as the layer's warp does. */
void fell_tile_warp(fell_mapgen_tile *tile, const fell_part *part);
void fell_tile_noise(fell_mapgen_tile *tile, const fell_part *part, float *values);
/* Finds the level above which the noise covers its share of the box, and its peak. */
void fell_part_gauge_noise(fell_mapgen_tile *tile, fell_part *part);
/* Applies the layer's rotation and offset to `count` places. */
void fell_part_move(const fell_mapgen *m, const fell_part *part, size_t count, float *u, float *v);

/* tracing.c: records where a layer has painted or raised. */
void fell_tile_trace(const fell_mapgen_tile *tile, const fell_part *part, const float *strengths);

/* chains.c */
/* Lets one layer paint or raise. */
void fell_tile_apply(fell_mapgen_tile *tile, const fell_part *part, const float *strengths);
/* The strength of the chain that starts at `first`. With `within`, its layers also do their work
 * there. */
fell_status fell_tile_chain(fell_mapgen_tile *tile, const fell_part *first, int level,
                            const float *within, float **result, fell_error *err);

typedef fell_status fell_tile_visitor(void *user, fell_mapgen_tile *tile, fell_error *err);
/* Visits all tiles of a coarse grid, on all threads. */
fell_status fell_mapgen_visit(const fell_mapgen *m, const fell_lattice *lattice, int32_t step,
                              fell_tile_visitor *visit, void *user, fell_error *err);

/* prepare.c: works out all that the chain and its children need, from the map as it is. */
fell_status fell_chain_prepare(fell_mapgen *m, const fell_lattice *lattice, fell_part *first,
                               fell_error *err);
fell_status fell_part_prepare(fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                              fell_error *err);
/* The least step at which a lattice has no more than `max` places. */
int32_t fell_lattice_step_for(const fell_lattice *lattice, size_t max);
/* Whether it looks at other places of the map than the one that it draws. */
bool fell_part_looks_around(const fell_mapgen *m, const fell_part *part, bool is_in_heights);
bool fell_chain_looks_around(const fell_mapgen *m, const fell_part *first);
void fell_part_release(fell_mapgen *m, fell_part *part);
/* Where the chains around a border or a scatter are true. Free `mask`. */
fell_status fell_part_surroundings(const fell_mapgen *m, const fell_lattice *lattice,
                                   const fell_part *part, fell_coarse *grid, uint8_t **mask,
                                   fell_error *err);
/* Allocates zeros for the pointer at `pointer`, within the limit for one pass. */
fell_status fell_part_keep(fell_mapgen *m, const fell_part *part, size_t bytes, void *pointer,
                           fell_error *err);

/* levels.c: these go by how values are spread over the whole map. */
/* Sets the range that a layer selects. */
fell_status fell_part_find_range(const fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                                 fell_error *err);
bool fell_part_has_rank(const fell_mapgen *m, const fell_part *part);
/* Sets what a height layer adds. Its chain is prepared. */
fell_status fell_part_find_rise(const fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                                fell_error *err);

/* scatter.c, distances.c */
fell_status fell_part_scatter(fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                              fell_error *err);
fell_status fell_part_measure_within(fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                                     fell_error *err);
fell_status fell_part_measure_reach(fell_mapgen *m, fell_part *part, fell_error *err);
fell_status fell_part_measure_border(fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                                     fell_error *err);

/* The first part after all that is inside this one. */
static inline const fell_part *fell_part_after(const fell_mapgen *m, const fell_part *part)
{
    const fell_object *end = part->object + part->object->span;
    while (part < m->parts + m->part_count && part->object < end)
        part++;
    return part;
}

#endif
