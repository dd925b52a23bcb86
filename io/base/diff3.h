/* Three-way merging of text, line by line. */
#ifndef FELL_IO_BASE_DIFF3_H
#define FELL_IO_BASE_DIFF3_H

#include <fellmap/internal/error.h>

#include <glib.h>

enum {
    FELL_BASE,
    FELL_OURS,
    FELL_THEIRS,
    FELL_SIDES
};

/* A run of bytes in a text. */
typedef struct fell_span {
    size_t start, end;
} fell_span;

/* A merge in progress. Each conflict goes to the context as an error. */
typedef struct fell_text_merge {
    const fell_context *ctx;
    const fell_source *sources[FELL_SIDES];
    bool prefers_theirs;
    uint64_t conflicts;
    GString *out;
} fell_text_merge;

/* Appends the merge of a part of each source. */
void fell_merge_lines(fell_text_merge *merge, const fell_span parts[FELL_SIDES]);

/* Reports a conflict at an offset in our source, and returns the side that wins. */
int fell_merge_conflict(fell_text_merge *merge, size_t offset, const char *what);

#endif
