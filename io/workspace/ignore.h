/* Which problems the user has turned off: by name, in a .fellmapignore file or by a comment. */
#ifndef FELL_IO_WORKSPACE_IGNORE_H
#define FELL_IO_WORKSPACE_IGNORE_H

#include <fellmap/context.h>

typedef struct fell_ignores fell_ignores;

/* `names` ends with NULL, or is NULL. The context is told of mistakes in those files and comments.
 */
fell_status fell_ignores_create(const fell_context *ctx, const char *const *names,
                                fell_ignores **ignores, fell_error *err);
void fell_ignores_destroy(fell_ignores *ignores);

bool fell_ignores_cover(fell_ignores *ignores, const fell_error *problem);

#endif
