/**
 * Error reporting. A call that can fail returns a status and describes the failure in a
 * `fell_error`, which the caller owns and may pass as NULL. A failed call leaves its objects as
 * they were.
 */
#ifndef FELL_STATUS_H
#define FELL_STATUS_H

#include <fellmap/api.h>
#include <fellmap/codes.h>

#include <stdbool.h>

FELL_BEGIN_DECLS

/** The result of a call: FELL_OK, or the kind of failure. */
typedef enum fell_status {
    FELL_OK,
    FELL_ERROR_INPUT,    /**< A file or text is malformed. */
    FELL_ERROR_LIMIT,    /**< The job exceeds a documented limit. */
    FELL_ERROR_ARGUMENT, /**< The call cannot be made with these arguments, or not now. */
    FELL_ERROR_MEMORY,
    FELL_ERROR_IO,
    FELL_ERROR_CANCELED,
    FELL_ERROR_REFUSED, /**< The landscaping rules forbid it; see fell_refusal. */
} fell_status;

/**
 * An error or a warning, with its place in the input. Parts that do not apply are empty or 0, and
 * texts that are too long are truncated. It holds no pointers, so it can be copied.
 */
typedef struct fell_error {
    fell_status status; /**< FELL_OK in a warning. */
    int line;           /**< From 1. */
    int column;         /**< From 1, in characters; a tab counts as one. */
    int source_offset;  /**< The byte of `source` that `column` refers to. */
    bool has_cell;      /**< True if the message is about one cell of a map. */
    int cell_x, cell_y; /**< That cell. */
    char file[1024];
    char message[320];
    char hint[256];           /**< What to try instead. */
    char source[160];         /**< The offending line, or the part of it around `column`. */
    fell_error_code code;     /**< What went wrong, for a program to act on. */
    fell_hint_code hint_code; /**< The remedy that `hint` suggests. */
    char values[320];         /**< Read them with fell_error_value. */
} fell_error;

/**
 * Returns a named detail of an error, such as "size", or "" if it has none. <fellmap/codes.h> lists
 * the names for each code. The text points into `err`.
 */
FELL_API const char *fell_error_value(const fell_error *err, const char *name);
/**
 * Returns a code's stable name, such as "off-map". That is "" for FELL_CODE_NONE, and NULL for a
 * number past the last code.
 */
FELL_API const char *fell_error_code_name(fell_error_code code);

FELL_END_DECLS

#endif
