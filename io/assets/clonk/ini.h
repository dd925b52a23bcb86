/*
 * Files such as Scenario.txt, as the games read them. A line that they cannot make sense of is
 * passed over without a word. A section belongs to the last one that is indented less.
 */
#ifndef FELL_IO_ASSETS_CLONK_INI_H
#define FELL_IO_ASSETS_CLONK_INI_H

#include "assets/clonk/folder.h"

typedef struct fell_clonk_line {
    char *name;  /* Blanks before the '=' are part of it. */
    char *value; /* Without blanks at its ends. NULL for a section. */
    size_t offset, value_offset;
    const struct fell_clonk_line *section; /* NULL at the top. */
    size_t indent;
    bool is_lost; /* It follows a byte order mark. */
} fell_clonk_line;

/* All zeros is an empty one. */
typedef struct fell_clonk_ini {
    fell_source source;
    GPtrArray *lines;
} fell_clonk_ini;

/* A `path` of NULL gives an empty one. */
fell_status fell_clonk_ini_read(const fell_context *ctx, fell_groups *groups, const char *path,
                                fell_clonk_ini *ini, fell_error *err);
void fell_clonk_ini_release(fell_clonk_ini *ini);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_clonk_ini, fell_clonk_ini_release)

/* The lines of this name directly in a section, or for NULL at the top. Unref the array. */
GPtrArray *fell_clonk_ini_list(const fell_clonk_ini *ini, const fell_clonk_line *section,
                               const char *name);
/*
 * The first such section at the top, or key in a section, which may be NULL. Or NULL. With a
 * context, they warn of each line that was meant to be it and that the game ignores.
 */
const fell_clonk_line *fell_clonk_ini_section(const fell_context *ctx, const fell_clonk_ini *ini,
                                              const char *name);
const fell_clonk_line *fell_clonk_ini_key(const fell_context *ctx, const fell_clonk_ini *ini,
                                          const fell_clonk_line *section, const char *name);
/* Says why the game does not take a line for the one of this name. */
void fell_clonk_ini_warn(const fell_context *ctx, const fell_clonk_ini *ini,
                         const fell_clonk_line *line, const char *name);
/* The value of that key, or "". */
const char *fell_clonk_ini_text(const fell_context *ctx, const fell_clonk_ini *ini,
                                const fell_clonk_line *section, const char *name);
/* As a number, where "true" is 1 and any other word 0. */
int32_t fell_clonk_ini_number(const fell_context *ctx, const fell_clonk_ini *ini,
                              const fell_clonk_line *section, const char *name, int32_t fallback);

#endif
