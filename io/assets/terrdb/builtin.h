/* The files of the built-in database. The program in tools/art writes them as C at build time. */
#ifndef FELL_IO_ASSETS_TERRDB_BUILTIN_H
#define FELL_IO_ASSETS_TERRDB_BUILTIN_H

#include <stddef.h>

typedef struct fell_builtin_file {
    const char *name;
    const unsigned char *bytes; /* A zero follows them. */
    size_t size;
} fell_builtin_file;

/* The TerrDB.ini, then its images, then one without a name. */
const fell_builtin_file *fell_builtin_files(void);

#endif
