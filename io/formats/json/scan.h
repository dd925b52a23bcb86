/* Walks through JSON text that is known to be well-formed, to change parts of it in place. */
#ifndef FELL_IO_FORMATS_JSON_SCAN_H
#define FELL_IO_FORMATS_JSON_SCAN_H

#include "formats/rows/splice.h"

#include <jansson.h>

/* A member of an object or an item of an array. */
typedef struct fell_json_item {
    size_t gap;   /* The end of the item before, or else what follows the bracket. */
    size_t start; /* Of its name, if it has one. */
    size_t value, end;
} fell_json_item;

/* Goes on to the next item of what opens at `open`. `item` is zeroed at first. After the last it is
 * false, with `gap` at the last one's end and `end` past the closing bracket. */
bool fell_json_next(const char *text, size_t open, fell_json_item *item);
/* All items. */
GArray *fell_json_items(const char *text, size_t open);
/* A member's name. Free it with g_free. */
char *fell_json_name(const char *text, const fell_json_item *item);
json_t *fell_json_value(const char *text, const fell_json_item *item);
/* The member of that name. False if there is none. */
bool fell_json_find(const char *text, size_t open, const char *name, fell_json_item *item);

/* Builds an array or an object in the layout of an old one. */
typedef struct fell_json_builder {
    GString *out;
    const char *text;
    size_t open;
    fell_json_item first, last; /* Of the old one. Zero if it is empty. */
    size_t close;
    size_t count;
} fell_json_builder;

fell_json_builder fell_json_build(GString *out, const char *text, size_t open);
/* Appends what comes before an item: the gap of `old`, or for NULL one like the last. */
void fell_json_build_gap(fell_json_builder *builder, const fell_json_item *old);
/* Appends an old item as it is. */
void fell_json_build_copy(fell_json_builder *builder, const fell_json_item *old);
void fell_json_build_end(const fell_json_builder *builder);

/* Appends a whole number in the style of the one at `old`: 3 for 2, but 3.0 for 2.0. */
void fell_json_append_whole(GString *out, int64_t number, const char *text, fell_span old);
/* The same for a pair such as [2, 5]. */
void fell_json_append_pair(GString *out, fell_point pair, const char *text, size_t open);

#endif
