/**
 * A generator makes documents from a recipe, a Landscape.txt or a Clonk scenario, with the terrain,
 * materials and script that belong to it. One thread at a time may use it.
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

typedef struct fell_generator fell_generator;

/** The generator copies the texts. The objects must outlive it. */
typedef struct fell_generator_desc {
    const char *path; /**< A file, a scenario, packed or not, or the name of a built-in recipe. */
    /** If it has bytes, it takes the place of that file, or of the scenario's Landscape.txt, or of
     * its Map.c if its name ends in .c. Without a path, its name stands for one. */
    fell_file text;
    const fell_engine *engine; /**< Default: as in fell_recipe_load. */
    const char *const
        *values; /**< As in fell_recipe_desc, or for a scenario's parameters and statics. */
    const fell_script *script; /**< Default: the scenario's Script.c. */
    const fell_document *base; /**< The map to start from. */
    int32_t width, height;     /**< As in fell_generate_options. */
    bool has_grid;
    fell_grid grid;
    int32_t players; /**< For a scenario that grows with them. Default: 1. */
    bool is_zoomed;  /**< Makes Clonk's landscape, and not its map. */
    bool is_checked; /**< Also warns of all in a scenario that is legal but hardly meant. */
    /** As for opening a document. Terrain that they name takes the place of the recipe's. */
    fell_assets *assets;
    fell_assets_desc assets_desc;
} fell_generator_desc;

FELL_API fell_status fell_generator_open(const fell_context *ctx, const fell_generator_desc *desc,
                                         fell_generator **generator, fell_error *err);
FELL_API void fell_generator_destroy(fell_generator *generator);

/** Where the map of a Clonk scenario comes from. */
typedef enum fell_map_source {
    FELL_SOURCE_STATIC,
    FELL_SOURCE_RECIPE,
    FELL_SOURCE_SIMPLE,
    FELL_SOURCE_SCRIPT, /**< InitializeMap, which may draw over a static map or a recipe's. */
} fell_map_source;

typedef struct fell_generator_facts {
    fell_recipe_facts recipe; /**< Of a scenario, only the engine. */
    bool is_scenario;         /**< A Landscape.txt alone counts as one where materials matter. */
    fell_map_source source;
    const fell_terrain_set *terrain; /**< Once it is prepared. May be NULL. */
} fell_generator_facts;

FELL_API fell_generator_facts fell_generator_describe(const fell_generator *generator);

/** What a map is made for. One recipe may give each of these another map. */
typedef enum fell_purpose {
    FELL_PURPOSE_ANY,
    FELL_PURPOSE_TILES,   /**< Land is sampled down to cells without heights. */
    FELL_PURPOSE_WESNOTH, /**< Hexes, with that game's terrain in place of the default set. */
} fell_purpose;

/** The purpose that suits saving in this format, and for a picture in this style. */
FELL_API fell_purpose fell_generator_purpose(const fell_generator *generator,
                                             const fell_format *format, fell_style style);
/**
 * Loads the terrain for a purpose, which the calls below then serve. Without it, they serve
 * FELL_PURPOSE_ANY. Destroy the generator's earlier documents first.
 */
FELL_API fell_status fell_generator_prepare(const fell_context *ctx, fell_generator *generator,
                                            fell_purpose purpose, fell_error *err);

typedef struct fell_run_options {
    int32_t seed;
    bool keeps_marks; /**< For fell_document_marks and a JSON map. They make generating slow. */
    int32_t *zoom;    /**< Gets a scenario's pixels for each cell of its map. May be NULL. */
    /**
     * After an error in its map script, the game logs it and keeps what was drawn. This does the
     * same: the error goes to the context as a warning would, but with its status.
     */
    bool survives_errors;
} fell_run_options;

/** The generator must outlive the document. `options` may be NULL. */
FELL_API fell_status fell_generator_run(const fell_context *ctx, fell_generator *generator,
                                        const fell_run_options *options, fell_document **document,
                                        fell_error *err);
/** The marks that a run has kept. They live as long as the document. */
FELL_API const fell_marks *fell_document_marks(const fell_document *document, size_t *count);

/** As fell_recipe_check. */
FELL_API fell_status fell_generator_check(const fell_context *ctx, fell_generator *generator,
                                          int32_t seed, fell_error *err);
/** Tries `count` seeds from `seed` on, and sets that to the first with the fairest map. */
FELL_API fell_status fell_generator_find_fairest(const fell_context *ctx, fell_generator *generator,
                                                 int32_t count, int32_t *seed, fell_error *err);

FELL_END_DECLS

#endif
