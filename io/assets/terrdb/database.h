/* The insides of a terrain database, shared by the files of this folder. */
#ifndef FELL_IO_ASSETS_TERRDB_DATABASE_H
#define FELL_IO_ASSETS_TERRDB_DATABASE_H

#include "assets/terrdb/ini.h"
#include "base/file.h"

#include <fellmap/internal/database.h>

#define FELL_DATABASE_FILE "TerrDB.ini"
#define FELL_DATABASE_VERSION 1
#define FELL_MAX_IMAGE_BYTES (256 << 20)

struct fell_database {
    const fell_context *ctx;
    char *folder, *path;         /* NULL until it is saved, and in the built-in one. */
    fell_file_lock *writer_lock; /* NULL unless it was opened to be changed. */
    fell_source source;
    GPtrArray *ini;
    fell_ini_section *head; /* [Database] */
    GHashTable *new_images; /* From a name to the GBytes that saving will write. */
    bool unlocked, is_builtin;
};

/* The keys of a terrain's sheets, for each grid. */
extern const char *const fell_image_keys[2];

bool fell_is_image_key(const char *key);

/* The section at `index` if it is a terrain's, else NULL. */
fell_ini_section *fell_database_section(const fell_database *database, guint index);
/* NULL if there is none. */
fell_ini_section *fell_database_find(const fell_database *database, const char *id);
/* NULL if the id is a good one. */
const char *fell_id_fault(const char *id);

/* Reads one of a terrain's keys into `terrain`. Returns what is wrong with the value, or NULL. */
const char *fell_terrain_read_key(fell_terrain *terrain, const char *key, const char *value);
/* The known key that is spelled like this one, or NULL. */
const char *fell_terrain_nearest_key(const char *key);

/* Reads an image of the database. Its name must not lead out of the folder. */
fell_status fell_database_read_image(const fell_database *database, const char *name,
                                     GBytes **bytes, fell_error *err);
/* Takes in an image under `name`, or a like name if that is taken. Returns the name; free it with
 * g_free. */
char *fell_database_adopt_image(fell_database *database, const char *name, GBytes *bytes);

#endif
