/*
 * Libraries that are loaded at their first call. Those for fonts and image files bring forty more
 * with them, and SQLite has more symbols to bind than all the rest. Linking them takes longer than
 * most commands do. Each has a header beside this one, which takes the place of its own and turns
 * the calls that we use into FELL_DEFERRED ones.
 */
#ifndef FELL_IO_BASE_DEFERRED_H
#define FELL_IO_BASE_DEFERRED_H

#include <fellmap/status.h>

#include <stdatomic.h>

typedef void fell_any_function(void);

/* For whoever can fail before the first call. `name` is any function of the library. */
fell_status fell_deferred_require(const char *library, const char *name, fell_error *err);

/* Ends the program if the library is missing, as linking it at the start would have. */
fell_any_function *fell_deferred_find(const char *library, const char *name,
                                      fell_any_function *_Atomic *found);

#define FELL_DEFERRED(library, function)                                                    \
    __extension__({                                                                         \
        static fell_any_function *_Atomic found_function;                                   \
        (__typeof__(&(function)))fell_deferred_find((library), #function, &found_function); \
    })

#endif
