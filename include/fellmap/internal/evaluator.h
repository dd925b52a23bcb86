/** Choosing how a recipe is evaluated, to test and to measure. All ways give the same map. */
#ifndef FELL_INTERNAL_EVALUATOR_H
#define FELL_INTERNAL_EVALUATOR_H

#include <fellmap/internal/work.h>
#include <fellmap/recipe.h>

typedef struct fell_trace fell_trace;

typedef struct fell_evaluator {
    bool reference; /**< One cell at a time, on the calling thread, without any shortcut. */
    fell_cpu cpu;   /**< Otherwise: the tuned evaluator with these kernels. */
    /** Makes the fellmap engine's maps. Default: fell_map_create. */
    fell_status (*create_map)(const fell_context *ctx, const fell_map_desc *desc, fell_map **map,
                              fell_error *err);
    fell_trace *trace; /**< To fill in; see <fellmap/internal/trace.h>. May be NULL. */
    /** Only these cells are wanted. May be NULL, and must be with `reference` or `trace`. */
    const fell_rect *window;
} fell_evaluator;

FELL_API fell_status fell_recipe_generate_with(const fell_context *ctx, const fell_recipe *recipe,
                                               const fell_generate_options *options,
                                               fell_evaluator evaluator, fell_map **map,
                                               fell_error *err);

/** Whether some attribute has this value, in any letter case. */
FELL_API bool fell_recipe_has_word(const fell_recipe *recipe, const char *word);

/** A `$name` of a recipe. The texts live as long as it does, and only `name` has a terminator. */
typedef struct fell_recipe_parameter {
    const char *name;
    const char *value;   /**< The one that counts, as it is written. */
    const char *comment; /**< What follows that on its line, without the slashes. */
    size_t value_size, comment_size;
} fell_recipe_parameter;

/** False past the last. */
FELL_API bool fell_recipe_parameter_at(const fell_recipe *recipe, size_t index,
                                       fell_recipe_parameter *found);

#endif
