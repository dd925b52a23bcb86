/*
 * How Tiled's JSON spells what TMX has as elements and attributes.
 *
 * What one of the two has no place for is carried in a field that Tiled passes over: in XML the
 * unknown members of an object, and in JSON the comments and unknown children of an element.
 */
#ifndef FELL_IO_ASSETS_TILED_SCHEMA_H
#define FELL_IO_ASSETS_TILED_SCHEMA_H

#include "assets/tiled/node.h"

/* An attribute with a JSON object. */
#define FELL_CARRIED_JSON "fellmap.json"
/* A list of objects with the fields "xml", "at" for the index among its siblings, and "in" for the
 * name of a parent that JSON has no object for. */
#define FELL_CARRIED_XML "fellmap.xml"
/* The members of a class as a list of properties, since its value does not say their types. */
#define FELL_CARRIED_MEMBERS "fellmap.members"

typedef enum fell_member_kind {
    FELL_MEMBER_LIST,   /* An array with an object for each such child. */
    FELL_MEMBER_SINGLE, /* One object. */
    FELL_MEMBER_FLAG,   /* True if there is such a child. */
    FELL_MEMBER_POINTS, /* An array of the child's points. */
    FELL_MEMBER_IMAGE,  /* The child's attributes are members of the parent. */
    FELL_MEMBER_DATA,   /* Likewise, with the cells or the chunks. */
} fell_member_kind;

typedef struct fell_member_rule {
    const char *parents, *key;
    const char *elements;
    fell_member_kind kind;
    const char *wrapper; /* The element that holds the list in XML, or NULL. */
} fell_member_rule;

/* In the order of TMX, up to one without a key. */
extern const fell_member_rule fell_member_rules[];
/* An image's attributes, each with its key in the parent, up to a NULL. */
extern const char *const fell_image_members[][2];

/* Whether a list with spaces between its words has this one. */
bool fell_words_have(const char *words, const char *word);
bool fell_node_is_layer(const fell_node *node);
/* The "type" that stands for this element's name in JSON, or NULL. */
const char *fell_node_json_type(const fell_node *node);

typedef enum fell_attribute_type {
    FELL_ATTRIBUTE_TEXT,
    FELL_ATTRIBUTE_NUMBER,
    FELL_ATTRIBUTE_FLAG,
    FELL_ATTRIBUTE_NUMBERS, /* With commas between them. */
} fell_attribute_type;

fell_attribute_type fell_attribute_type_of(const char *name);

/* The attributes that TMX leaves out and JSON must have: names and values in turn, up to a NULL. */
const char *const *fell_node_defaults(const fell_node *node);

#endif
