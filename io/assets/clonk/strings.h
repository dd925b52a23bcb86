/* A group's translated texts, which take the place of each $Key$ in its files. */
#ifndef FELL_IO_ASSETS_CLONK_STRINGS_H
#define FELL_IO_ASSETS_CLONK_STRINGS_H

#include "assets/clonk/folder.h"

/* A table from key to text, in English if the group has that. It is empty for a group without any.
 */
fell_status fell_clonk_strings_read(const fell_context *ctx, fell_groups *groups,
                                    const GPtrArray *listing, GHashTable **strings,
                                    fell_error *err);

/* An unknown key stays. It stops early once the text is past FELL_MAX_CLONK_TEXT. */
GString *fell_clonk_strings_replace(GHashTable *strings, const char *text, size_t size);

#endif
