/* WML as it is written, macros and all: for finding a value and replacing just that. */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_WALK_H
#define FELL_IO_ASSETS_WESNOTH_WML_WALK_H

#include "base/file.h"

#include <glib.h>

typedef enum fell_mention {
    FELL_MENTION_OPEN,
    FELL_MENTION_CLOSE,
    FELL_MENTION_VALUE,
} fell_mention;

/* Start with `{source}`. */
typedef struct fell_walk {
    const fell_source *source;
    size_t at;
    fell_mention kind;
    size_t start;            /* Of the tag or the key. */
    char name[32];           /* The tag's or the key's. */
    size_t value, value_end; /* Inside the quotes, if the value is one quoted string. */
    size_t quoted;           /* Then the length of each quote mark, else 0. */
    size_t counted;
    int lines; /* That end before the value. */
    int depth; /* Of the innermost open tag, which for a tag is itself. */
    char tags[64][32];
} fell_walk;

bool fell_walk_next(fell_walk *walk);

/* Whether the walk stands at a value of this key. */
bool fell_walk_is(const fell_walk *walk, const char *key);
/* The name of the open tag `up` levels above the innermost, or "". */
const char *fell_walk_tag(const fell_walk *walk, int up);
/* Free it with g_free. */
char *fell_walk_value(const fell_walk *walk);

/* Appends a WML string that holds exactly `text`: no quote ends it and no macro is called. */
void fell_wml_append_string(GString *to, const char *text);

#endif
