/* Plain WML as tags and attributes. */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_TREE_H
#define FELL_IO_ASSETS_WESNOTH_WML_TREE_H

#include "assets/wesnoth/wml/preprocessor.h"

/* Offsets count in the expansion. */
typedef struct fell_attribute {
    const char *key, *value;
    struct fell_attribute *next;
    uint32_t start;       /* Of the line's first key. */
    uint32_t offset, end; /* Of the value as it is written, with its quotes. */
    bool is_joint;        /* It shares its line with another, as in "x,y=1,2". */
} fell_attribute;

typedef struct fell_tag {
    const char *name;
    uint32_t offset, end;       /* The end is 0 if it is never closed. */
    fell_attribute *attributes; /* The latest first, so the first of a key counts. */
    struct fell_tag *parent, *first_child, *last_child, *previous, *next;
} fell_tag;

typedef struct fell_tree {
    fell_expansion expansion;
    GPtrArray *tags;   /* All, in the order of the text. The first is the nameless root. */
    GPtrArray *blocks; /* The memory of the tags, the attributes and their texts. */
} fell_tree;

/*
 * Faults are dealt with as the preprocessor's are, but only the first of the syntax is listed.
 * After a failure the tree holds what came before it. Release `tree` whatever the outcome.
 */
fell_status fell_tree_read(fell_preprocessor *preprocessor, const char *path, fell_tree *tree,
                           fell_error *err);
void fell_tree_release(fell_tree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_tree, fell_tree_release)

static inline const fell_tag *fell_tree_root(const fell_tree *tree)
{
    return tree->tags->pdata[0];
}

/* The tags of the top level in turn, from NULL to NULL. It looks into one that is never closed. */
const fell_tag *fell_tree_next_top(const fell_tree *tree, const fell_tag *tag);
/* The next tag inside `top`, in the order of the text, or NULL. `enters` false skips children. */
const fell_tag *fell_tag_next_inside(const fell_tag *top, const fell_tag *tag, bool enters);

bool fell_tag_is(const fell_tag *tag, const char *name);
/* NULL if the tag lacks it. */
const fell_attribute *fell_tag_find(const fell_tag *tag, const char *key);
/* "" if the tag lacks it. */
const char *fell_tag_text(const fell_tag *tag, const char *key);
/* The first child of that name, or NULL. */
const fell_tag *fell_tag_child(const fell_tag *tag, const char *name);
/* Those of that name, in the order of the text. */
GPtrArray *fell_tag_children(const fell_tag *tag, const char *name);

bool fell_wml_is_true(const char *value);
/* The items of a list, without the blanks around them and without empty ones. */
char **fell_wml_split(const char *list);

#endif
