/* Plain WML as tags and attributes. */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_TREE_H
#define FELL_IO_ASSETS_WESNOTH_WML_TREE_H

#include "assets/wesnoth/wml/preprocessor.h"

typedef struct fell_attribute {
    const char *key, *value;
    size_t offset; /* Of the value, in the expansion. */
    struct fell_attribute *next;
} fell_attribute;

typedef struct fell_tag {
    const char *name;
    size_t offset;
    fell_attribute *attributes; /* The latest first, so the first of a key counts. */
    struct fell_tag *parent, *last_child, *previous;
} fell_tag;

typedef struct fell_tree {
    fell_expansion expansion;
    GPtrArray *tags; /* All, in the order of the text. The first is the nameless root. */
    GPtrArray *attributes;
    GStringChunk *texts;
} fell_tree;

/* After a failure the tree holds what came before it. Release `tree` whatever the outcome. */
fell_status fell_tree_read(fell_preprocessor *preprocessor, const char *path, fell_tree *tree,
                           fell_error *err);
void fell_tree_release(fell_tree *tree);

/* NULL if the tag lacks it. */
const fell_attribute *fell_tag_find(const fell_tag *tag, const char *key);
/* "" if the tag lacks it. */
const char *fell_tag_text(const fell_tag *tag, const char *key);
/* Those of that name, in the order of the text. */
GPtrArray *fell_tag_children(const fell_tag *tag, const char *name);
bool fell_wml_is_true(const char *value);

#endif
