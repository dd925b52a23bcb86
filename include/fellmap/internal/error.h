/** Building errors and warnings. Every function here accepts a NULL `err`. */
#ifndef FELL_INTERNAL_ERROR_H
#define FELL_INTERNAL_ERROR_H

#include <fellmap/context.h>

#include <stdarg.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define FELL_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define FELL_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define FELL_PRINTF(string, first)
#endif

/** Returns from the calling function if `call` fails. */
#define FELL_TRY(call)                    \
    do {                                  \
        const fell_status tried = (call); \
        if (tried != FELL_OK)             \
            return tried;                 \
    } while (0)

/** A text that messages can point into. */
typedef struct fell_source {
    const char *name;
    const char *text;
    size_t size;
} fell_source;

/** Starts `err` afresh with a status and a message. */
FELL_API void fell_error_set(fell_error *err, fell_status status, const char *format, ...)
    FELL_PRINTF(3, 4);
FELL_API void fell_error_vset(fell_error *err, fell_status status, const char *format, va_list args)
    FELL_PRINTF(3, 0);
FELL_API void fell_error_set_code(fell_error *err, fell_error_code code);
/** A hint that suits any program, such as "did you mean...". */
FELL_API void fell_error_hint(fell_error *err, const char *format, ...) FELL_PRINTF(2, 3);
/**
 * A hint that each program words for itself: the command names a flag, and the editor a control.
 * The text is for those that do not, so it names neither.
 */
FELL_API void fell_error_advise(fell_error *err, fell_hint_code code, const char *format, ...)
    FELL_PRINTF(3, 4);
/** Adds a value that the codes promise. An overlong one is cut. */
FELL_API void fell_error_add_value(fell_error *err, const char *name, const char *format, ...)
    FELL_PRINTF(3, 4);
/** Copies `wording` to `text`, with each {name} replaced by that value of the error. */
FELL_API void fell_error_reword(const fell_error *err, const char *wording, char *text,
                                size_t size);
FELL_API void fell_error_set_cell(fell_error *err, int32_t x, int32_t y);
/** Says in the message and as the value "count" that it stands for so many cells. */
FELL_API void fell_error_set_count(fell_error *err, size_t count);
FELL_API void fell_error_set_file(fell_error *err, const char *name);

/** Sets the file, line, column and source line from a byte offset. */
FELL_API void fell_error_locate(fell_error *err, const fell_source *source, size_t offset);

/*
 * These set an error and yield its status. They are macros so that static analysis sees that a
 * failure never yields FELL_OK.
 */
#define FELL_FAIL(err, status, ...) \
    (fell_error_set((err), (status), __VA_ARGS__), (fell_status)(status))
#define FELL_FAIL_AT(err, status, source, offset, ...)                                           \
    (fell_error_set((err), (status), __VA_ARGS__), fell_error_locate((err), (source), (offset)), \
     (fell_status)(status))
#define FELL_FAIL_MEMORY(err) FELL_FAIL((err), FELL_ERROR_MEMORY, "out of memory")
#define FELL_FAIL_CANCELED(err) FELL_FAIL((err), FELL_ERROR_CANCELED, "canceled")

FELL_API void fell_context_warn(const fell_context *ctx, const fell_error *warning);

/** Finds the candidate nearest to a misspelled word. Start with `{.word = word}`. */
typedef struct fell_suggestion {
    const char *word;
    const char *best; /**< NULL until a candidate is near enough. */
    size_t distance;
} fell_suggestion;

FELL_API void fell_suggestion_offer(fell_suggestion *suggestion, const char *candidate);

#endif
