/* A parsed recipe, with its templates copied. Nothing here depends on the size or the seed. */
#ifndef FELL_RECIPE_SYNTAX_H
#define FELL_RECIPE_SYNTAX_H

#include "base/names.h"
#include "recipe/language.h"

#include <fellmap/internal/clonk.h>

/* One `name=value;` of the text. Copies of a template share it, so a range is drawn only once. */
typedef struct fell_assignment {
    fell_attr attribute;
    int32_t value; /* A number, the low end of a range, an algorithm or an index of a word. */
    int32_t high;  /* Equal to `value` unless there is a range. */
    bool percent;
    bool wrapped;
    uint32_t offset; /* Of the value. */
    /* For the fellmap engine. */
    uint32_t owner;    /* The object in whose body it stands. */
    double ends[2];    /* `value` and `high`, with their decimals. */
    uint64_t spelling; /* A hash of the value, or of the name of its parameter. */
} fell_assignment;

/* Objects lie in text order, each followed by all that is inside it. */
typedef struct fell_object {
    fell_object_kind kind;
    fell_operator joined_by;
    uint32_t span;        /* How many objects this one and its contents are; 0 while it is open. */
    uint32_t levels;      /* How deep they go, itself included. */
    uint32_t offset, end; /* Of its first word, and just past its last. */
    const char *name;
    bool is_copy;
    uint32_t original;                  /* The template of a copy. */
    uint32_t assigned[FELL_ATTR_COUNT]; /* 1 + an index of an assignment, or 0. */
} fell_object;

/* A file-level statement. Random numbers are drawn statement by statement. */
typedef struct fell_statement {
    uint32_t object;
    uint32_t assignments_end;
} fell_statement;

typedef struct fell_recipe_part {
    const char *name;
    size_t start, size; /* In the recipe's text. */
} fell_recipe_part;

typedef enum fell_symmetry_kind {
    FELL_SYMMETRY_NONE,
    FELL_SYMMETRY_MIRROR,
    FELL_SYMMETRY_MIRROR4,
    FELL_SYMMETRY_TURN2,
    FELL_SYMMETRY_TURN3,
    FELL_SYMMETRY_TURN4,
    FELL_SYMMETRY_TURN6,
} fell_symmetry_kind;

struct fell_recipe {
    fell_allocator allocator;
    fell_engine engine;
    FELL_ARRAY(char) text; /* Of all parts, each with a terminator. */
    FELL_ARRAY(fell_recipe_part) parts;
    fell_names words;
    FELL_ARRAY(fell_assignment) assignments;
    FELL_ARRAY(fell_object) objects;
    FELL_ARRAY(fell_statement) statements;
    struct fell_parameter *parameters;
    size_t parameter_count;
    size_t drawn; /* The statement of the last map. */
    /* 1 + the offset of something that hides the rest of the text, or 0. */
    size_t stray_brace, open_comment, nul;
    fell_recipe_facts facts;
    fell_symmetry_kind symmetry;
    size_t symmetry_offset;
    bool is_extended; /* It is no Landscape.txt. */
};

/* For the fellmap engine: warns of what has no effect, and if `is_thorough` of all that is hardly
 * meant. */
void fell_recipe_lint(const fell_context *ctx, const fell_recipe *recipe, bool is_thorough,
                      bool has_script);

static inline const fell_object *fell_recipe_map(const fell_recipe *recipe)
{
    return &recipe->objects.items[recipe->statements.items[recipe->drawn].object];
}

/* NULL if the attribute has its default. */
static inline const fell_assignment *fell_assigned(const fell_recipe *recipe,
                                                   const fell_object *object, fell_attr attribute)
{
    const uint32_t number = object->assigned[attribute];
    return number ? &recipe->assignments.items[number - 1] : NULL;
}

/* Where to point when an attribute is at fault: at its value, or failing that at the object. */
static inline size_t fell_blame(const fell_recipe *recipe, const fell_object *object,
                                fell_attr attribute)
{
    const fell_assignment *assignment = fell_assigned(recipe, object, attribute);
    return assignment ? assignment->offset : object->offset;
}

#endif
