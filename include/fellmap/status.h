/**
 * How calls fail. A call that can fail returns a status and describes the failure in a
 * caller-owned `fell_error`, which may be NULL. A failed call leaves its objects as they were.
 */
#ifndef FELL_STATUS_H
#define FELL_STATUS_H

#include <fellmap/api.h>
#include <fellmap/codes.h>

#include <stdbool.h>

FELL_BEGIN_DECLS

typedef enum fell_status {
    FELL_OK,
    FELL_ERROR_INPUT,    /**< A file or text is malformed. */
    FELL_ERROR_LIMIT,    /**< The job is past a documented limit. */
    FELL_ERROR_ARGUMENT, /**< The call cannot be made with these arguments, or not now. */
    FELL_ERROR_MEMORY,
    FELL_ERROR_IO,
    FELL_ERROR_CANCELED,
    FELL_ERROR_REFUSED, /**< The rules of the land forbid it. */
} fell_status;

/** An error or a warning. Parts that do not apply are empty or 0; overlong texts are cut. */
typedef struct fell_error {
    fell_status status; /**< FELL_OK in a warning. */
    int line;           /**< From 1. */
    int column;         /**< From 1, in characters; a tab counts as one. */
    int source_offset;  /**< The byte of `source` that `column` refers to. */
    bool has_cell;      /**< The message is about one cell of a map: */
    int cell_x, cell_y; /**< this one. */
    char file[1024];
    char message[320];
    char hint[256];   /**< What to try instead. */
    char source[160]; /**< The offending line, or the part of it around `column`. */
    fell_error_code code;
    fell_hint_code hint_code;
    char values[320]; /**< Read them with fell_error_value. */
} fell_error;

/** One of the values that <fellmap/codes.h> names for the error's codes, or "". */
FELL_API const char *fell_error_value(const fell_error *err, const char *name);
/** The code's lasting name, such as "off-map". "" for FELL_CODE_NONE, and NULL past the last. */
FELL_API const char *fell_error_code_name(fell_error_code code);

FELL_END_DECLS

#endif
