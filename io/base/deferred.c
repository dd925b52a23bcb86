#include "base/deferred.h"

#include "base/system.h"

#include <fellmap/internal/error.h>

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_NOT_LINKED = 127 /* The dynamic linker's. */
};

/* The linker has a lock too, but ThreadSanitizer cannot see that it orders a library's start. */
static const void *load(const char *library, const char *name, const char **problem)
{
    static GMutex lock;
    g_mutex_lock(&lock);
    const void *address = fell_system_load(library, name, problem);
    g_mutex_unlock(&lock);
    return address;
}

fell_status fell_deferred_require(const char *library, const char *name, fell_error *err)
{
    const char *problem;
    return load(library, name, &problem)
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_IO, "cannot load a library: %s", problem);
}

fell_any_function *fell_deferred_find(const char *library, const char *name,
                                      fell_any_function *_Atomic *found)
{
    fell_any_function *function = *found;
    if (function)
        return function;

    const char *problem;
    const void *address = load(library, name, &problem);
    if (!address) {
        fprintf(stderr, "fellmap: error while loading shared libraries: %s\n", problem);
        _Exit(EXIT_NOT_LINKED);
    }
    memcpy((void *)&function, (const void *)&address, sizeof function);
    *found = function;
    return function;
}
