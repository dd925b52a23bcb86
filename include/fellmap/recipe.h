/**
 * Maps from recipes: texts in the language of Clonk's Landscape.txt. A recipe, a size and a seed
 * give the same cells as the chosen engine, on any processor and any number of threads. The fellmap
 * engine adds heights, water, hexes and play to the language.
 */
#ifndef FELL_RECIPE_H
#define FELL_RECIPE_H

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

#define FELL_MAX_RECIPE_BYTES (1 << 20)
#define FELL_MAX_SCRIPT_BYTES (4 << 20)
/** The newest `version` that a recipe may state. */
#define FELL_RECIPE_VERSION 2

/** A parsed recipe never changes, so threads may share it. */
typedef struct fell_recipe fell_recipe;

/** A Script.c, of which the integer part can be run. It never changes either. */
typedef struct fell_script fell_script;

typedef enum fell_engine {
    FELL_ENGINE_OPENCLONK,
    FELL_ENGINE_LEGACYCLONK,
    FELL_ENGINE_FELLMAP,
} fell_engine;

typedef struct fell_recipe_desc {
    const char *text; /**< Copied; needs no terminator. */
    size_t size;
    const char *name;   /**< The file name for messages; may be NULL. */
    fell_engine engine; /**< Default: OpenClonk's. A .recipe needs FELL_ENGINE_FELLMAP. */
    /** Of parameters, each as "name=value", up to a NULL. May be NULL. */
    const char *const *values;
    /**
     * Finds the file that the one named `from` includes as `name`, and sets the text, size and name
     * in `file`. They must last until the next call. A name is included only once. May be NULL.
     */
    fell_status (*include)(void *user, const char *from, const char *name,
                           struct fell_recipe_desc *file, fell_error *err);
    void *include_user;
    /** Only in the `file` that `include` gets: the version that the including file states, or 1. */
    int32_t version;
} fell_recipe_desc;

/** What a recipe states about itself. The texts live as long as it does. */
typedef struct fell_recipe_facts {
    fell_engine engine;
    int32_t width, height; /**< Or 0. */
    fell_grid grid;
    bool has_grid, has_heights;
    const char *terrain;      /**< "default", "wesnoth", a path or NULL. The caller loads it. */
    const char *terrain_from; /**< The file that names it. */
} fell_recipe_facts;

/** One question to an `algo=script` layer. */
typedef struct fell_script_call {
    const char *layer; /**< The layer's name; "" if it has none, as in a copy of a template. */
    int32_t u, v;      /**< The transformed position, in hundredths of a cell. */
    int32_t a, b;      /**< The layer's attributes. */
} fell_script_call;

typedef enum fell_mark_kind {
    FELL_MARK_EVAL, /**< `evalFn`: where the layer is true. */
    FELL_MARK_DRAW, /**< `drawFn`: where it painted last. */
} fell_mark_kind;

/** The cells for which the game would call the function of one `evalFn=` or `drawFn=`. */
typedef struct fell_marks {
    const char *function; /**< Lives as long as the recipe. */
    fell_mark_kind kind;
    const fell_point *cells; /**< In the game's order: the map's last cell first. */
    size_t count;
} fell_marks;

typedef struct fell_generate_options {
    int32_t width, height; /**< Vertices with heights, playable hexes, or else cells. Default: the
                              recipe's, or 100x50. */
    int32_t seed;
    /** Answers for `algo=script` layers. Without it or `program` they are false, with a warning. */
    bool (*script)(void *user, const fell_script_call *call);
    void *script_user;
    /**
     * Promises that `script` is thread-safe and depends on its arguments alone, so that calls may
     * be skipped and reordered. Otherwise it gets the game's calls in the game's order, on the
     * calling thread, and generating is about as slow as in the game.
     */
    bool script_is_pure;
    /** Without `script`, its functions ScriptAlgo<layer>(u, v, a, b) answer. */
    const fell_script *program;
    /**
     * In the Clonk engines, gets each assignment's marks in text order, on the calling thread, once
     * all is drawn. The cells last for the call. A recipe that has marks is then as slow to
     * generate as in the game.
     */
    void (*mark)(void *user, const fell_marks *marks);
    void *mark_user;
    /**
     * If set, each `mat=` must name one of its terrains, in any letter case. Such a map has no
     * textures and nothing underground.
     */
    const fell_terrain_set *terrain;
    /* The rest is for the fellmap engine. */
    bool has_grid; /**< `grid` takes the place of the recipe's. */
    fell_grid grid;
    const fell_view *base; /**< The map to start from. */
    /** Samples land down to cells without heights, as hexes and sides under 128 always are. */
    bool is_flat;
} fell_generate_options;

FELL_API fell_status fell_recipe_parse(const fell_context *ctx, const fell_recipe_desc *desc,
                                       fell_recipe **recipe, fell_error *err);
FELL_API void fell_recipe_destroy(fell_recipe *recipe);
FELL_API fell_recipe_facts fell_recipe_describe(const fell_recipe *recipe);

/**
 * Copies the text and finds its functions. A function is read only when a recipe can call it, so
 * its errors come from checking or generating. `name` is for messages, and may be NULL.
 */
FELL_API fell_status fell_script_parse(const fell_context *ctx, const char *text, size_t size,
                                       const char *name, fell_script **script, fell_error *err);
FELL_API void fell_script_destroy(fell_script *script);

/**
 * Fails as generating with these options would, without drawing anything, and sends the context a
 * warning for each thing that is legal but hardly meant. `options` may be NULL.
 */
FELL_API fell_status fell_recipe_check(const fell_context *ctx, const fell_recipe *recipe,
                                       const fell_generate_options *options, fell_error *err);

/** The Clonk engines make a square map whose palette entry 0 is "Sky". `options` may be NULL. */
FELL_API fell_status fell_recipe_generate(const fell_context *ctx, const fell_recipe *recipe,
                                          const fell_generate_options *options, fell_map **map,
                                          fell_error *err);

/**
 * Generates only `window`, which is in the cells of the whole map, any border included. The result
 * has the window's size, and exactly the cells that the whole would have there, so a game can make
 * a large map piece by piece. All windows of a map have the same palette. On hexes, `window.x` is
 * even.
 *
 * What needs more than the place itself is refused, with its name and line: in the fellmap engine,
 * heights, steps, symmetry, `border`, `scatter`, `reach` and `within`, and in any engine a script
 * that is not pure. There is no `base` and no `mark`.
 */
FELL_API fell_status fell_recipe_generate_window(const fell_context *ctx, const fell_recipe *recipe,
                                                 const fell_generate_options *options,
                                                 fell_rect window, fell_map **map, fell_error *err);

FELL_END_DECLS

#endif
