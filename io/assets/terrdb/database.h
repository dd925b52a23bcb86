/* The insides of a terrain database, shared by the files of this folder. */
#ifndef FELL_IO_ASSETS_TERRDB_DATABASE_H
#define FELL_IO_ASSETS_TERRDB_DATABASE_H

#include "assets/terrdb/ini.h"
#include "base/file.h"

#include <fellmap/internal/database.h>

#define FELL_DATABASE_FILE "TerrDB.ini"
#define FELL_DATABASE_VERSION 2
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
/* How the image for squares is cut: the layout, and then its details. */
extern const char *const fell_cutting_keys[7];

bool fell_is_image_key(const char *key);
/* Removes the keys that say where the tiles of its layout lie, and what they are. */
void fell_section_forget_cutting(fell_ini_section *section);

/* Fills the empty `ini` and `head` from the `source`. */
fell_status fell_database_parse(fell_database *database, fell_error *err);

/* The section at `index` if it is a terrain's, else NULL. */
fell_ini_section *fell_database_section(const fell_database *database, guint index);
/* NULL if there is none. */
fell_ini_section *fell_database_find(const fell_database *database, const char *id);
/* NULL if the id is a good one. */
const char *fell_id_fault(const char *id);

/* As fell_database_find, with an error that suggests an id. */
fell_status fell_database_need(const fell_database *database, const char *id,
                               fell_ini_section **section, fell_error *err);

/* What a terrain's keys say. Its texts are those of the file. */
typedef struct fell_terrain_settings {
    fell_terrain terrain;
    fell_sheet_desc sheet;
} fell_terrain_settings;

/* Returns what is wrong with the value, or NULL. */
const char *fell_settings_read_key(fell_terrain_settings *settings, const char *key,
                                   const char *value);
/* Passes over faulty values, and leaves out the id. */
fell_terrain_settings fell_section_settings(const fell_ini_section *section);
/* The known key that is spelled like this one, or NULL. */
const char *fell_terrain_nearest_key(const char *key);
/* The version of the format that brought this key. 0 for an unknown one. */
int fell_key_version(const char *key);
/*
 * The version whose keys count. A file of version 1 was free to use the later ones for its own
 * ends, so they count there only once some terrain names a layout.
 */
int fell_database_version(const fell_database *database);
/* Raises it if an older fellmap would misread the setting, so that it refuses the file instead. */
void fell_database_raise_version(fell_database *database, const char *key, const char *value);

/* Reads an image of the database. Its name must not lead out of the folder. */
fell_status fell_database_read_image(const fell_database *database, const char *name,
                                     GBytes **bytes, fell_error *err);
/* Release `image` whatever the outcome. */
fell_status fell_database_decode(const fell_database *database, const char *name,
                                 fell_sheet_image *image, fell_error *err);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_sheet_image, fell_sheet_image_release)
/* Gives a problem with an image a hint that names the layouts which it may have. */
void fell_sheet_hint_at_layout(const fell_context *ctx, const fell_sheet_image *image,
                               fell_error *problem);
/* Takes in an image under `name`, or a like name if that is taken. Returns the name; free it with
 * g_free. */
char *fell_database_adopt_image(fell_database *database, const char *name, GBytes *bytes);

#endif
