/**
 * Generating documents from a recipe file, a Landscape.txt or a Clonk scenario. The generator finds
 * the terrain, materials and script that belong to it. One thread at a time may use a generator.
 *
 *     fell_generator_open(ctx, &(fell_generator_desc){.path = "duel"}, &generator, &err);
 *     fell_purpose purpose = fell_generator_purpose(generator, fell_format_of_path("duel.map"), 0);
 *     fell_generator_prepare(ctx, generator, purpose, &err);
 *     fell_generator_run(ctx, generator, &(fell_run_options){.seed = 7}, &document, &err);
 *     fell_document_save(ctx, document, "duel.map", NULL, &err);
 */
#ifndef FELL_GENERATOR_H
#define FELL_GENERATOR_H

#include <fellmap/document.h>

FELL_BEGIN_DECLS

/** A loaded recipe or scenario, which can be run with any number of seeds. */
typedef struct fell_generator fell_generator;

/**
 * What to generate from, and at which size. The generator copies the strings. The script, the base
 * and the assets must outlive it.
 */
typedef struct fell_generator_desc {
    const char *path; /**< A file, a scenario, packed or not, or the name of a built-in recipe. */
    /**
     * Text in memory to use in place of the file, if it has bytes. For a scenario it replaces the
     * Landscape.txt, or the Map.c if its name ends in .c. If `path` is NULL, this name serves as
     * the path.
     */
    fell_file text;
    const fell_engine *engine; /**< Default: as in fell_recipe_load. */
    /** Values as in fell_recipe_desc, or for a scenario's parameters and static variables. */
    const char *const *values;
    const fell_script *script; /**< Default: the scenario's Script.c. */
    const fell_document *base; /**< The map to start from. */
    int32_t width, height;     /**< As in fell_generate_options. */
    bool has_grid;
    fell_grid grid;
    int32_t players; /**< For a scenario whose map grows with the players. Default: 1. */
    bool is_zoomed;  /**< Makes Clonk's full-size landscape instead of the small map behind it. */
    bool is_checked; /**< Also warns of what in a scenario is legal but probably a mistake. */
    /** As in fell_open_options. A terrain set that the assets name overrides the recipe's. */
    fell_assets *assets;
    fell_assets_desc assets_desc;
} fell_generator_desc;

/** Loads a recipe or a scenario. Free the generator with fell_generator_destroy. */
FELL_API fell_status fell_generator_open(const fell_context *ctx, const fell_generator_desc *desc,
                                         fell_generator **generator, fell_error *err);
/** Frees a generator. Destroy its documents first. Accepts NULL. */
FELL_API void fell_generator_destroy(fell_generator *generator);

/** Where the map of a Clonk scenario comes from. */
typedef enum fell_map_source {
    FELL_SOURCE_STATIC,
    FELL_SOURCE_RECIPE,
    FELL_SOURCE_SIMPLE,
    FELL_SOURCE_SCRIPT, /**< InitializeMap, which may draw over a static map or a recipe's. */
} fell_map_source;

/** What a generator has loaded. */
typedef struct fell_generator_facts {
    fell_recipe_facts recipe; /**< For a scenario, only `engine` is set. */
    /** Also true for a lone Landscape.txt if the game's materials matter to it. */
    bool is_scenario;
    fell_map_source source;
    const fell_terrain_set *terrain; /**< Set once the generator is prepared. May be NULL. */
} fell_generator_facts;

/** Returns what kind of source a generator has, and its engine and terrain set. */
FELL_API fell_generator_facts fell_generator_describe(const fell_generator *generator);

/** The kind of output that a map is generated for. One recipe may give a different map for each. */
typedef enum fell_purpose {
    FELL_PURPOSE_ANY,
    FELL_PURPOSE_TILES,   /**< Land is sampled down to cells without heights. */
    FELL_PURPOSE_WESNOTH, /**< Hexes, with that game's terrain in place of the default set. */
} fell_purpose;

/** Returns the purpose that suits saving in a format, or drawing a picture in a style. */
FELL_API fell_purpose fell_generator_purpose(const fell_generator *generator,
                                             const fell_format *format, fell_style style);
/**
 * Sets the purpose of later runs, and loads the terrain for it. Without this call, the purpose is
 * FELL_PURPOSE_ANY. Destroy the generator's earlier documents first.
 */
FELL_API fell_status fell_generator_prepare(const fell_context *ctx, fell_generator *generator,
                                            fell_purpose purpose, fell_error *err);

/** The settings of one run of a generator. */
typedef struct fell_run_options {
    int32_t seed;
    bool keeps_marks; /**< For fell_document_marks and a JSON map. They make generating slow. */
    /** Receives a scenario's zoom: landscape pixels across a map cell. May be NULL. */
    int32_t *zoom;
    /**
     * Keeps what was drawn before an error in a map script, as the game does. The error goes to the
     * context's `warn` callback, with its status, and the run succeeds.
     */
    bool survives_errors;
} fell_run_options;

/**
 * Generates a map as a new document. The caller destroys it, before the generator. `options` may be
 * NULL.
 */
FELL_API fell_status fell_generator_run(const fell_context *ctx, fell_generator *generator,
                                        const fell_run_options *options, fell_document **document,
                                        fell_error *err);
/**
 * Returns the cells of each `evalFn` and `drawFn`, from a run with `keeps_marks`. The document owns
 * them.
 */
FELL_API const fell_marks *fell_document_marks(const fell_document *document, size_t *count);

/** Checks the recipe or scenario with one seed, as fell_recipe_check does. */
FELL_API fell_status fell_generator_check(const fell_context *ctx, fell_generator *generator,
                                          int32_t seed, fell_error *err);
/**
 * Finds the seed that gives the fairest map, by fell_view_unfairness. Tries `count` seeds from
 * `*seed` on, and stores the best in `*seed`. The first wins a tie.
 */
FELL_API fell_status fell_generator_find_fairest(const fell_context *ctx, fell_generator *generator,
                                                 int32_t count, int32_t *seed, fell_error *err);

FELL_END_DECLS

#endif
