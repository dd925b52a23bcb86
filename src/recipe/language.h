/* The vocabulary of recipes: attributes, algorithms and operators. */
#ifndef FELL_RECIPE_LANGUAGE_H
#define FELL_RECIPE_LANGUAGE_H

#include "recipe/lexer.h"

#define FELL_MAX_RECIPE_DEPTH 64
#define FELL_MAX_RECIPE_OBJECTS 100000

/* The numbers of attributes and of kinds of object go into seeds, so new ones come last. */
typedef enum fell_attr {
    FELL_ATTR_X,
    FELL_ATTR_Y,
    FELL_ATTR_WIDTH,
    FELL_ATTR_HEIGHT,
    FELL_ATTR_OFFSET_X,
    FELL_ATTR_OFFSET_Y,
    FELL_ATTR_A,
    FELL_ATTR_B,
    FELL_ATTR_ZOOM_X,
    FELL_ATTR_ZOOM_Y,
    FELL_ATTR_TURBULENCE,
    FELL_ATTR_LAMBDA,
    FELL_ATTR_ROTATE,
    FELL_ATTR_SEED,
    FELL_ATTR_INVERT,
    FELL_ATTR_LOOSE,
    FELL_ATTR_GROUP,
    FELL_ATTR_MASK,
    FELL_ATTR_UNDERGROUND,
    FELL_ATTR_MATERIAL,
    FELL_ATTR_TEXTURE,
    FELL_ATTR_ALGORITHM,
    FELL_ATTR_EVAL_FUNCTION,
    FELL_ATTR_DRAW_FUNCTION,
    /* The fellmap engine's. */
    FELL_ATTR_SCALE,
    FELL_ATTR_OCTAVES,
    FELL_ATTR_ROUGH,
    FELL_ATTR_WARP,
    FELL_ATTR_FALLOFF,
    FELL_ATTR_NUMBER,
    FELL_ATTR_SPACING,
    FELL_ATTR_OF,
    FELL_ATTR_WITHIN,
    FELL_ATTR_SET,
    FELL_ATTR_ADD,
    FELL_ATTR_CAP,
    FELL_ATTR_STRENGTH,
    FELL_ATTR_CATCHMENT,
    FELL_ATTR_BREACH,
    FELL_ATTR_KEEP,
    FELL_ATTR_CASTLE,
    FELL_ATTR_BRIDGE,
    FELL_ATTR_NORTH,
    FELL_ATTR_SOUTH,
    FELL_ATTR_WIND,
    FELL_ATTR_RAIN,
    FELL_ATTR_LAPSE,
    FELL_ATTR_LAND,
    FELL_ATTR_GRADE,
    FELL_ATTR_COUNT,
} fell_attr;

typedef struct fell_attribute_info {
    const char *name;
    const char *example; /* Set if the value is a word, not a number. */
    int32_t initial;
    bool percent; /* The unit of a bare number. */
} fell_attribute_info;

extern const fell_attribute_info fell_attributes[FELL_ATTR_COUNT];

typedef enum fell_algorithm {
    FELL_ALGO_SOLID,
    FELL_ALGO_RANDOM,
    FELL_ALGO_RNDCHECKER,
    FELL_ALGO_CHECKER,
    FELL_ALGO_BOZO,
    FELL_ALGO_SIN,
    FELL_ALGO_LINES,
    FELL_ALGO_BOXES,
    FELL_ALGO_RNDALL,
    FELL_ALGO_GRADIENT,
    FELL_ALGO_MANDEL,
    FELL_ALGO_BORDER,
    FELL_ALGO_POLY,
    FELL_ALGO_SCRIPT,
    /* The fellmap engine's: shapes, and from FELL_ALGO_HEIGHT on what is already there. */
    FELL_ALGO_NOISE,
    FELL_ALGO_RIDGES,
    FELL_ALGO_ELLIPSE,
    FELL_ALGO_CELLS,
    FELL_ALGO_SCATTER,
    FELL_ALGO_HEIGHT,
    FELL_ALGO_SLOPE,
    FELL_ALGO_TEMPERATURE,
    FELL_ALGO_RAIN,
    FELL_ALGO_WATER,
    FELL_ALGO_TERRAIN,
    FELL_ALGO_REACH,
    FELL_ALGO_COUNT,
} fell_algorithm;

extern const char *const fell_algorithm_names[FELL_ALGO_COUNT];

/* What joins a layer to the one before it. */
typedef enum fell_operator {
    FELL_OP_NONE = 0,
    FELL_OP_AND = '&',
    FELL_OP_OR = '|',
    FELL_OP_XOR = '^',
} fell_operator;

typedef enum fell_object_kind {
    FELL_OBJECT_MAP,
    FELL_OBJECT_OVERLAY,
    FELL_OBJECT_POINT,
    /* The fellmap engine's: one more kind of layer, and then the steps. */
    FELL_OBJECT_HEIGHT,
    FELL_OBJECT_SEA,
    FELL_OBJECT_ERODE,
    FELL_OBJECT_RIVERS,
    FELL_OBJECT_STARTS,
    FELL_OBJECT_ROADS,
    FELL_OBJECT_STREAMS,
    FELL_OBJECT_VILLAGES,
    FELL_OBJECT_VARY,
    FELL_OBJECT_CLIMATE,
    FELL_OBJECT_PLAINS,
    FELL_OBJECT_KEEPS,
    FELL_OBJECT_KINDS,
} fell_object_kind;

extern const char *const fell_object_names[FELL_OBJECT_KINDS];

/* Whether it is a step that works on the finished map's cells, and not on the land. */
static inline bool fell_is_play_step(fell_object_kind kind)
{
    return (kind >= FELL_OBJECT_STARTS && kind <= FELL_OBJECT_VARY) || kind == FELL_OBJECT_KEEPS;
}

static inline bool fell_is_land_step(fell_object_kind kind)
{
    return kind > FELL_OBJECT_HEIGHT && !fell_is_play_step(kind);
}

/* Whether a kind of object has the attribute in that engine. */
bool fell_engine_has_attribute(fell_engine engine, fell_object_kind owner, fell_attr attribute);

/* These find a name, or fail with the nearest one as a hint. */
fell_status fell_attribute_find(const fell_recipe *recipe, fell_object_kind owner,
                                const fell_token *name, fell_attr *attribute, fell_error *err);
fell_status fell_algorithm_find(const fell_recipe *recipe, const fell_token *name,
                                int32_t *algorithm, fell_error *err);
/* For a word that a Clonk engine lacks. */
fell_status fell_refuse_extension(const fell_recipe *recipe, const fell_token *word,
                                  fell_error *err);

#endif
