/* Files as the games find and read them. */
#ifndef FELL_IO_ASSETS_CLONK_FOLDER_H
#define FELL_IO_ASSETS_CLONK_FOLDER_H

#include "base/file.h"

#define FELL_MAX_CLONK_TEXT ((size_t)16 << 20)

/* The path of that name in any letter case, or NULL. Free it with g_free. */
char *fell_folder_find(const char *folder, const char *name);
/* Fails, and says how to unpack it, unless the path is a folder. */
fell_status fell_group_need_folder(const char *path, fell_error *err);

typedef struct fell_line {
    char *text; /* Without blanks at its ends. */
    size_t offset, next;
} fell_line;

/* Start with all zeros. False at the end, when nothing is left to free; until then free `text`. */
bool fell_line_next(const fell_source *source, fell_line *line);

typedef struct fell_setting_text {
    char *value; /* NULL if the key is not there. Free it with g_free. */
    size_t offset;
} fell_setting_text;

/* The games want the exact spelling. Any other gets a warning: a section does when `key` is "". */
fell_setting_text fell_setting_find(const fell_context *ctx, const fell_source *source,
                                    const char *section, const char *key);

#endif
