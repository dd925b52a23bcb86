/**
 * Generating maps from recipes, which are texts in the language of Clonk's Landscape.txt. A recipe,
 * a size and a seed give the same cells as the chosen engine, on any processor and any number of
 * threads. The fellmap engine extends the language with heights, water, hexes and features for
 * play, such as starts.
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

/** A parsed recipe. It never changes, so threads may share it. */
typedef struct fell_recipe fell_recipe;

/**
 * A parsed Clonk Script.c, whose integer functions a recipe can call. It never changes, so threads
 * may share it.
 */
typedef struct fell_script fell_script;

/** The rules that turn a recipe into a map: those of one of the two Clonk games, or fellmap's. */
typedef enum fell_engine {
    FELL_ENGINE_OPENCLONK,
    FELL_ENGINE_LEGACYCLONK,
    FELL_ENGINE_FELLMAP,
} fell_engine;

/** The text of a recipe, and how to parse it. */
typedef struct fell_recipe_desc {
    const char *text; /**< Copied; needs no terminator. */
    size_t size;
    const char *name;   /**< The file name for messages; may be NULL. */
    fell_engine engine; /**< Default: OpenClonk's. A .recipe needs FELL_ENGINE_FELLMAP. */
    /** Values for the recipe's parameters, each as "name=value", ending with NULL. May be NULL. */
    const char *const *values;
    /**
     * Supplies an included file. `from` names the including file, and `name` is what it asks for.
     * Set `text`, `size` and `name` in `file`; they must stay valid until the next call. Each name
     * is included only once. May be NULL.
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
    int32_t width, height; /**< The size that it asks for, or 0. */
    fell_grid grid;
    bool has_grid, has_heights;
    /**
     * The terrain set that it asks for, which the caller loads: "default", "wesnoth", a path or
     * NULL.
     */
    const char *terrain;
    const char *terrain_from; /**< The file that names it. */
} fell_recipe_facts;

/** The arguments of a call that asks whether an `algo=script` layer covers a position. */
typedef struct fell_script_call {
    const char *layer; /**< The layer's name; "" if it has none, as in a copy of a template. */
    int32_t u, v;      /**< The transformed position, in hundredths of a cell. */
    int32_t a, b;      /**< The layer's attributes. */
} fell_script_call;

/** The attribute that a list of marked cells comes from. */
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

/** The size, seed and other inputs for generating a map. Zero means the default. */
typedef struct fell_generate_options {
    /**
     * The size: in vertices for land with heights, in playable hexes for a hex map, and otherwise
     * in cells. Default: the recipe's, or 100x50.
     */
    int32_t width, height;
    int32_t seed;
    /**
     * Decides whether an `algo=script` layer covers a position. Without this or `program`, such
     * layers cover nothing and give a warning.
     */
    bool (*script)(void *user, const fell_script_call *call);
    void *script_user;
    /**
     * Promises that `script` is thread-safe and depends on its arguments alone, so that calls may
     * be skipped and reordered. Otherwise it gets the game's calls in the game's order, on the
     * calling thread, and generating is about as slow as in the game.
     */
    bool script_is_pure;
    /**
     * A script whose functions `ScriptAlgo<layer>(u, v, a, b)` decide instead, if `script` is NULL.
     */
    const fell_script *program;
    /**
     * Receives the cells of each `evalFn=` and `drawFn=`, in the Clonk engines. It is called in the
     * order of the text, on the calling thread, once the map is drawn. The cells are valid only
     * during the call. With it, a recipe that has marks is as slow to generate as in the game.
     */
    void (*mark)(void *user, const fell_marks *marks);
    void *mark_user;
    /**
     * If set, each `mat=` must name one of its terrains, in any letter case. Such a map has no
     * textures and nothing underground.
     */
    const fell_terrain_set *terrain;
    /* The rest is for the fellmap engine. */
    bool has_grid; /**< True if `grid` overrides the recipe's. */
    fell_grid grid;
    const fell_view *base; /**< The map to start from. */
    /**
     * Turns land into plain cells without heights. That always happens on hexes, and if a side is
     * under 128.
     */
    bool is_flat;
} fell_generate_options;

/** Parses a recipe from text in memory. Free it with fell_recipe_destroy. */
FELL_API fell_status fell_recipe_parse(const fell_context *ctx, const fell_recipe_desc *desc,
                                       fell_recipe **recipe, fell_error *err);
/** Frees a recipe. Accepts NULL. */
FELL_API void fell_recipe_destroy(fell_recipe *recipe);
/** Returns a recipe's engine, and the size, grid and terrain set that it asks for. */
FELL_API fell_recipe_facts fell_recipe_describe(const fell_recipe *recipe);

/**
 * Creates a script from a copy of the text of a Script.c. Free it with fell_script_destroy. A
 * function is compiled only when a recipe can call it, so errors in it show when you check or
 * generate. `name` is for messages, and may be NULL.
 */
FELL_API fell_status fell_script_parse(const fell_context *ctx, const char *text, size_t size,
                                       const char *name, fell_script **script, fell_error *err);
/** Frees a script. Accepts NULL. */
FELL_API void fell_script_destroy(fell_script *script);

/**
 * Checks a recipe without drawing anything. It fails as generating with these options would, and
 * also on an unknown name in a branch of a script that generating might not take. It sends the
 * context a warning for each thing that is legal but probably a mistake. `options` may be NULL.
 */
FELL_API fell_status fell_recipe_check(const fell_context *ctx, const fell_recipe *recipe,
                                       const fell_generate_options *options, fell_error *err);

/**
 * Generates a map from a recipe. Free it with fell_map_destroy. The Clonk engines make a map of
 * squares whose palette entry 0 is "Sky". `options` may be NULL.
 */
FELL_API fell_status fell_recipe_generate(const fell_context *ctx, const fell_recipe *recipe,
                                          const fell_generate_options *options, fell_map **map,
                                          fell_error *err);

/**
 * Generates one rectangle of a map, so that a game can make a large map piece by piece. The result
 * has the window's size, and exactly the cells that the whole map would have there. The caller
 * destroys it. All windows of a map have the same palette. `window` is in the cells of the whole
 * map, any border included, and on hexes `window.x` must be even. The result's fell_view_origin is
 * minus the window's corner, so it gets the whole map's tile variants.
 *
 * Anything that depends on other parts of the map is refused, with its name and line. In the
 * fellmap engine, that is heights, steps, symmetry, `border`, `scatter`, `reach` and `within`. In
 * any engine, it is a script that is not pure. The options `base` and `mark` are not supported.
 */
FELL_API fell_status fell_recipe_generate_window(const fell_context *ctx, const fell_recipe *recipe,
                                                 const fell_generate_options *options,
                                                 fell_rect window, fell_map **map, fell_error *err);

FELL_END_DECLS

#endif
