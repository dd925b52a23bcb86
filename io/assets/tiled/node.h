/*
 * A Tiled file as a tree of elements, named as in TMX whether it was XML or JSON. It holds all that
 * the file does, known or not. Each node remembers where it stood, and whether it has been changed
 * since, so that writing can copy the rest byte for byte.
 */
#ifndef FELL_IO_ASSETS_TILED_NODE_H
#define FELL_IO_ASSETS_TILED_NODE_H

#include "base/file.h"

#include <fellmap/grid.h>

#include <string.h>

/* The names of nodes that are no elements. */
#define FELL_NODE_DOCUMENT "#document"
#define FELL_NODE_COMMENT "#comment"

#define FELL_NODE_MAX_DEPTH 64

typedef struct fell_node_attribute {
    const char *name, *value;
    /* In XML: the space before its name, its value, and its closing quote. All 0 for a new one. */
    size_t gap, start, end;
    bool is_changed;
} fell_node_attribute;

/* A layer's global tile ids, row by row. */
typedef struct fell_gid_grid {
    fell_rect area;
    fell_rect text_area; /* What the area was when they were decoded. */
    uint32_t *gids;
    bool is_changed;
} fell_gid_grid;

typedef struct fell_node {
    const char *name;
    const char *text; /* Its character data, or NULL. A list of cells is text in every encoding. */
    GArray *attributes;
    GPtrArray *children;
    struct fell_node *parent;
    fell_gid_grid *cells; /* Of a layer that has been decoded. They are newer than its text. */
    guint identity; /* While maps are compared: the same for one thing in all of them. Else 0. */

    const char
        *file; /* The text that it was read from, which must outlive it. NULL if it is new. */
    size_t start;
    /* In XML: the space before it, the end of its attributes, its content, what follows its last
     * child, and its end tag. */
    size_t gap, tail, content, trailer, close, end;
    bool is_xml;
    bool has_tile_elements; /* Its cells were written as <tile gid="1"/>. */
    bool is_changed;        /* Or something inside it is. */
    bool has_new_text;
} fell_node;

fell_node *fell_node_create(const char *name);
/* With all its children. It has no parent. */
fell_node *fell_node_copy(const fell_node *node);
void fell_node_destroy(fell_node *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_node, fell_node_destroy)

static inline bool fell_node_is(const fell_node *node, const char *name)
{
    return node && strcmp(node->name, name) == 0;
}

/* NULL past the last, and for a NULL node. */
static inline fell_node *fell_node_child(const fell_node *node, guint index)
{
    return node && index < node->children->len ? node->children->pdata[index] : NULL;
}

#define FELL_EACH_CHILD(child, node)                                                  \
    for (guint child##_index = 0; ((child) = fell_node_child((node), child##_index)); \
         child##_index++)

/* These accept a NULL node, and give NULL if there is none. */
fell_node *fell_node_find(const fell_node *node, const char *name);
const char *fell_node_get(const fell_node *node, const char *name);
/* The element that a document holds. */
fell_node *fell_node_root(const fell_node *document);
/* One of its custom properties, by a name in any letter case, and that one's value. */
fell_node *fell_node_property(const fell_node *node, const char *name);
const char *fell_property_value(const fell_node *property);

/* The attribute as a number, or `otherwise` if it is none. */
double fell_node_number(const fell_node *node, const char *name, double otherwise);

/* A NULL value removes the attribute. Setting what is there already changes nothing. */
void fell_node_set(fell_node *node, const char *name, const char *value);
void fell_node_set_number(fell_node *node, const char *name, double value);
void fell_node_set_text(fell_node *node, const char *text);
/* Gives it a property that is a string, or with a NULL value removes that. */
void fell_node_set_property(fell_node *node, const char *name, const char *value);

/* Takes the child, and returns it. An index past the last appends it. */
fell_node *fell_node_insert(fell_node *parent, guint index, fell_node *child);
fell_node *fell_node_add(fell_node *parent, const char *name);
/* Takes it out of its parent, and returns it. */
fell_node *fell_node_detach(fell_node *node);
guint fell_node_index(const fell_node *node);
void fell_node_mark_changed(fell_node *node);
/* Makes it and all below it new nodes, for which messages point at `start`. */
void fell_node_forget_file(fell_node *node, size_t start);

/* Visits the node, and then all below it. */
void fell_node_walk(fell_node *node, void (*visit)(void *user, fell_node *node), void *user);
/* Whether both say the same, however it is written. Decoded cells count in place of their text. */
bool fell_node_equal(const fell_node *a, const fell_node *b);

/* All its cells are empty. */
fell_gid_grid *fell_gid_grid_create(fell_rect area);
void fell_gid_grid_destroy(fell_gid_grid *grid);

static inline uint32_t *fell_gid_at(const fell_gid_grid *grid, fell_point cell)
{
    return &grid->gids[(size_t)(cell.y - grid->area.y) * (size_t)grid->area.width +
                       (size_t)(cell.x - grid->area.x)];
}

/* A number as Tiled writes it, in a buffer of G_ASCII_DTOSTR_BUF_SIZE. */
const char *fell_format_decimal(char *buffer, double value);

#endif
