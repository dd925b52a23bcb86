/* An INI file that keeps its lines, so that saving changes only what was set. */
#ifndef FELL_IO_ASSETS_TERRDB_INI_H
#define FELL_IO_ASSETS_TERRDB_INI_H

#include "base/file.h"

#define FELL_MAX_INI_BYTES (16 << 20)

typedef struct fell_ini_line {
    char *text;
    char *key, *value; /* NULL in a comment, a blank line or a section's head. */
    char end[3]; /* Its line end as it was read. Empty in a new line, and in a last one without. */
    size_t offset; /* In the file as it was read. */
} fell_ini_line;

/* Its first line is its head, unless it is the nameless one before all heads. */
typedef struct fell_ini_section {
    char *name;
    GPtrArray *lines;
} fell_ini_section;

/* Refuses a text with too many bytes, lines or sections. */
fell_status fell_ini_check_size(const fell_source *source, fell_error *err);

/* A list of sections, of which the first is nameless. */
GPtrArray *fell_ini_create(void);
GPtrArray *fell_ini_copy(const GPtrArray *ini);
fell_status fell_ini_parse(const fell_source *source, GPtrArray *ini, fell_error *err);
/* The line ends and the byte order mark follow `original`, which has no text for a new file. */
GString *fell_ini_format(const GPtrArray *ini, const fell_source *original);

#define FELL_INI_HASH_FAULT "a comment after a value starts with ';', not with '#'"
/* Whether its value seems to end in a comment, which to an INI file is more of the value. */
bool fell_ini_has_hash_comment(const fell_ini_line *line);

/* With an `original`, the new section has its lines. */
fell_ini_section *fell_ini_add(GPtrArray *ini, const char *name, const fell_ini_section *original);
/* The comments before the next section stay. */
void fell_ini_remove(GPtrArray *ini, fell_ini_section *section);
void fell_ini_rename(fell_ini_section *section, const char *name);
size_t fell_ini_offset(const fell_ini_section *section);

/* Keys are found in any letter case, and the last one counts. NULL if there is none. */
fell_ini_line *fell_ini_find(const fell_ini_section *section, const char *key);
/* "" if there is none. */
const char *fell_ini_get(const fell_ini_section *section, const char *key);
/* The rest of the key's line stays, with its comment. An empty value removes the key. */
void fell_ini_set(fell_ini_section *section, const char *key, const char *value);

#endif
