#include "base/deferred.h"

#include "base/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_NOT_LINKED = 127 /* The dynamic linker's. */
};

fell_any_function *fell_deferred_find(const char *library, const char *name,
                                      fell_any_function *_Atomic *found)
{
    fell_any_function *function = *found;
    if (function)
        return function;

    const char *problem;
    const void *address = fell_system_load(library, name, &problem);
    if (!address) {
        fprintf(stderr, "fellmap: error while loading shared libraries: %s\n", problem);
        _Exit(EXIT_NOT_LINKED);
    }
    memcpy((void *)&function, (const void *)&address, sizeof function);
    *found = function;
    return function;
}
