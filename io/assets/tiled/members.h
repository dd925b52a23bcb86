/*
 * Walks through JSON text. Jansson reads each plain value. The structure around them is scanned
 * here, since as Jansson's values the cells would take 40 bytes each, and nothing would know its
 * line.
 */
#ifndef FELL_IO_ASSETS_TILED_MEMBERS_H
#define FELL_IO_ASSETS_TILED_MEMBERS_H

#include "assets/tiled/parse.h"

/* A member of an object or an item of an array. */
typedef struct fell_json_member {
    char *name; /* NULL for an item. */
    char *text; /* A string's contents, or a number or a boolean as it is spelled. Else NULL. */
    size_t start, end;
} fell_json_member;

void fell_json_member_release(fell_json_member *m);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_json_member, fell_json_member_release)

/* Skips white space and returns the next byte. */
char fell_json_peek(const fell_node_reader *r, size_t *at);
/* Reads the next member of what opens at `start`. `m` is zeroed at first. False after the last,
 * with its `end` past the closing bracket. */
bool fell_json_next_member(fell_node_reader *r, size_t start, fell_json_member *m);

#endif
