/* What the parsers of objects and of file-level statements share. */
#ifndef FELL_RECIPE_PARSER_H
#define FELL_RECIPE_PARSER_H

#include "recipe/syntax.h"

/* A name that is in scope, and what it hides. */
typedef struct fell_binding {
    size_t word;
    uint64_t hidden;
} fell_binding;

/* A `$name`. Its value is a piece of the text, which is read anew for each use. */
typedef struct fell_parameter {
    char name[FELL_WORD_LENGTH + 1];
    size_t start, end;
    int depth; /* Of the file that gave the value; -1 for the caller. */
    bool is_declared;
    size_t home;    /* The most deeply included file that declares it, */
    int home_depth; /* and how deep that is. */
} fell_parameter;

typedef enum fell_setting {
    FELL_SETTING_VERSION,
    FELL_SETTING_SIZE,
    FELL_SETTING_GRID,
    FELL_SETTING_TERRAIN,
    FELL_SETTING_SYMMETRY,
    FELL_SETTING_COUNT,
} fell_setting;

typedef struct fell_parser {
    fell_recipe *recipe;
    const fell_recipe_desc *desc;
    fell_error *err;
    fell_lexer lexer;
    fell_token token;
    size_t previous_end;
    fell_table visible; /* From 1 + a word to 1 + the nearest object of that name. */
    FELL_ARRAY(fell_binding) bindings;
    uint32_t depth;
    fell_names parameter_names;
    FELL_ARRAY(fell_parameter) parameters;
    size_t file;     /* Among the recipe's parts. */
    int32_t version; /* That it has stated so far. */
    int include_depth;
    int map_depth;                          /* Of the file whose map is drawn. */
    int setting_depths[FELL_SETTING_COUNT]; /* One more than that of the file that gave each. */
} fell_parser;

fell_status fell_parser_refuse(fell_parser *p, size_t offset, const char *hint, const char *format,
                               ...) FELL_PRINTF(4, 5);
fell_status fell_parser_refuse_token(fell_parser *p, size_t offset, const char *expected,
                                     const char *hint);
fell_status fell_parser_advance(fell_parser *p);
fell_status fell_parser_expect(fell_parser *p, char kind, const char *hint);
bool fell_parser_at_word(const fell_parser *p, const char *word);
/* Interns the current word or string. */
fell_status fell_parser_intern(fell_parser *p, size_t *index);

/* A `map`, or a template. */
fell_status fell_parse_file_object(fell_parser *p);

/* For a parameter that stands for a template and names none: lists those of its file as a hint. */
fell_status fell_parser_refuse_choice(fell_parser *p, const char *name, const fell_token *value);

/* Calls `parse` on the value at the current token, or on that of the parameter there. */
fell_status fell_parse_value(fell_parser *p, fell_status (*parse)(fell_parser *p, void *user),
                             void *user);

#endif
