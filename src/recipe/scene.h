/* A recipe resolved for one size and seed: the layers that drawing can reach, as plain numbers. */
#ifndef FELL_RECIPE_SCENE_H
#define FELL_RECIPE_SCENE_H

#include "recipe/arithmetic.h"
#include "recipe/random.h"
#include "recipe/trace.h"

#include <fellmap/edit.h>
#include <fellmap/internal/evaluator.h>

typedef struct fell_layer fell_layer;

struct fell_layer {
    const fell_object *object;
    const fell_layer *parent, *first_child, *last_child, *previous, *next;
    const fell_layer *chain; /* The first member of its operator chain. */
    fell_operator joined_by;
    /* It ends its chain, and so do all layers around it: only then does a layer paint. */
    bool active;
    bool invert, loose, group, mask, underground;
    fell_algorithm algorithm;
    fell_rect box; /* May be empty or negative, and its right and bottom edges may wrap. */
    int32_t offset_x, offset_y;
    int32_t zoom_x, zoom_y; /* Units of u and v to a cell: 1 to 200. */
    int32_t turbulence, lambda, rotate, seed;
    int32_t a, b;               /* As written, whatever the unit. */
    int32_t length_a, length_b; /* In cells, as this algorithm measures them. */
    const fell_point *points;   /* In hundredths of a cell. */
    size_t point_count;
    bool point_comes_first; /* The very first child is a point. */
    uint16_t paint;         /* Its palette index. */
};

typedef struct fell_scene {
    fell_allocator allocator;
    const fell_recipe *recipe;
    fell_generate_options options; /* With the size filled in. */
    fell_rect stage;               /* What is drawn of the map. See window.h. */
    fell_layer *layers;            /* The map, then the others in text order. */
    size_t layer_count;
    fell_point *points;
    size_t point_count;
    fell_sines sines;
    fell_random *random; /* The game's numbers, as far as they have been drawn. */
    fell_trace *trace;   /* May be NULL. */
} fell_scene;

/* `random` has given the map's size, and must outlive the scene. */
fell_status fell_scene_resolve(const fell_context *ctx, const fell_recipe *recipe,
                               const fell_generate_options *options, fell_random *random,
                               fell_scene **scene, fell_error *err);
void fell_scene_destroy(fell_scene *scene);

struct fell_program;

/* Resolves and draws a recipe of a Clonk engine. A `program` takes the place of the options'. */
fell_status fell_recipe_draw(const fell_context *ctx, const fell_recipe *recipe,
                             const fell_generate_options *options, fell_evaluator evaluator,
                             fell_random *random, struct fell_program *program, fell_map **map,
                             fell_error *err);
/* The same for fell_recipe_check. */
fell_status fell_recipe_check_drawn(const fell_context *ctx, const fell_recipe *recipe,
                                    const fell_generate_options *options, fell_random *random,
                                    struct fell_program *program, fell_error *err);

/* Refuses what would crash or hang the games, and what would take too long here. */
fell_status fell_scene_validate(const fell_scene *scene, bool by_reference, fell_error *err);

/* Warns of what is legal but hardly meant. */
void fell_scene_lint(const fell_context *ctx, const fell_scene *scene);
/* The one warning that also matters when generating: scripts that nobody answers. */
void fell_scene_lint_scripts(const fell_context *ctx, const fell_scene *scene);

/* Fills the terrain plane of an edit, one cell at a time and in the games' own order. */
fell_status fell_scene_draw_reference(const fell_context *ctx, const fell_scene *scene,
                                      fell_edit *edit, fell_error *err);

static inline bool fell_layer_ends_chain(const fell_layer *layer)
{
    return !layer->next || layer->next->joined_by == FELL_OP_NONE;
}

/* One octave of turbulence for each of 10, 100, 1000... that is reached. */
static inline int32_t fell_layer_octaves(const fell_layer *layer)
{
    int32_t octaves = 0;
    for (int32_t rest = layer->turbulence; rest >= 10; rest /= 10)
        octaves++;
    return octaves;
}

static inline int64_t fell_layer_passes(const fell_layer *layer)
{
    return layer->lambda < 0 ? 0 : fell_layer_octaves(layer) * ((int64_t)layer->lambda + 1);
}

#endif
