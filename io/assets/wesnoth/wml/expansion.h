/*
 * Preprocessed WML, which knows for each byte where it was written and which calls led there.
 *
 * The text is a run of pieces. A piece is an unbroken part of one file: of its plain text, of a
 * macro's body or of an argument. An argument keeps its own pieces however often it is passed on,
 * so a number can be traced to the place where the author typed it.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_EXPANSION_H
#define FELL_IO_ASSETS_WESNOTH_WML_EXPANSION_H

#include "assets/wesnoth/wml/files.h"

typedef enum fell_piece_kind {
    FELL_PIECE_TEXT,
    FELL_PIECE_WORD,    /* Text in an argument without brackets, which a space would cut in two. */
    FELL_PIECE_UNKNOWN, /* A call that could not be followed. It gives no text, */
    FELL_PIECE_SKIPPED, /* and neither does the branch of a condition that does not hold. */
} fell_piece_kind;

typedef struct fell_piece {
    const fell_source *source;
    uint32_t start, length; /* In the source. */
    uint32_t offset;        /* In the expansion. */
    unsigned call : 30;     /* The innermost call whose body or file holds it. */
    unsigned kind : 2;
} fell_piece;

/* A "{...}". Calls refer to each other by index, and the call 0 stands for none. */
typedef struct fell_call {
    const fell_source *source;
    uint32_t start, end;
    uint32_t outer;
    bool is_include, has_arguments;
    bool is_core; /* Its macro is the game's. */
} fell_call;

typedef struct fell_expansion {
    GString *text;
    GArray *pieces, *calls;
} fell_expansion;

void fell_expansion_release(fell_expansion *expansion);

/* The index of the piece that holds an offset in the text, which must not be empty. */
size_t fell_expansion_find(const fell_expansion *expansion, size_t offset);

static inline const fell_piece *fell_expansion_piece(const fell_expansion *expansion, size_t index)
{
    return &g_array_index(expansion->pieces, fell_piece, index);
}

/* Where the text from `start` to `end` was written. It has no source unless it is in one piece. */
fell_slice fell_expansion_trace(const fell_expansion *expansion, size_t start, size_t end);

/* Each of these gives a place to show for an offset. An empty text has no source. */

/* Where it was written, or the call if one of the game's macros gave it. */
fell_slice fell_expansion_origin(const fell_expansion *expansion, size_t offset);
/* The same, but the outermost call with arguments stands for all that it gave. */
fell_slice fell_expansion_statement(const fell_expansion *expansion, size_t offset);
/* Where it was written if that is in `file`, or else the call there that led to it, or nothing. */
fell_slice fell_expansion_within(const fell_expansion *expansion, size_t offset,
                                 const fell_source *file);
/* The place in the innermost included file that led to it. */
fell_slice fell_expansion_site(const fell_expansion *expansion, size_t offset);

/* Points `err` at the origin. */
void fell_expansion_locate(const fell_expansion *expansion, size_t offset, fell_error *err);
/* Points `err` at the start of a slice, which may have no source, and names the file briefly. */
void fell_slice_locate(fell_slice slice, fell_error *err);

#endif
