/* The table of map formats. */
#ifndef FELL_IO_FORMAT_H
#define FELL_IO_FORMAT_H

#include "formats/wesnoth/map_text.h"

#include <fellmap/io.h>
#include <fellmap/world.h>

typedef enum fell_family {
    FELL_FAMILY_WORLD,
    FELL_FAMILY_JSON,
    FELL_FAMILY_PICTURE,
    FELL_FAMILY_WESNOTH,
    FELL_FAMILY_TILED,
    FELL_FAMILY_ROWS,
    FELL_FAMILY_HEIGHTS,
    FELL_FAMILY_CLONK,
} fell_family;

/* One file being read. The caller destroys `map` and `own_terrain`, whatever the outcome. */
typedef struct fell_reading {
    const fell_context *ctx;
    const char *path;
    const fell_source *source;
    const fell_load_options *options;
    fell_access access;
    fell_map *map;
    fell_terrain_set *own_terrain; /* What the file itself says about its terrain, or NULL. */
    bool is_partial;               /* Saving the map over the file would lose some of it. */
    bool has_marks;                /* They were skipped. */
} fell_reading;

typedef struct fell_writing {
    const fell_context *ctx;
    const fell_view *view;
    const char *path;
    const fell_save_options *options;
    fell_output *output;
    bool borrows_terrain;             /* The map has no set, and the default one stands in. */
    struct fell_materials *materials; /* An open scenario's, or NULL. */
} fell_writing;

typedef struct fell_format {
    const char *name;
    const char *extensions[4];
    fell_family family;
    fell_dialect dialect;
    bool streams;     /* It reads its file itself, so the source has only a name. */
    bool has_letters; /* It needs a terrain set to spell its cells. */
    /* Both are NULL for Wesnoth's dialects, whose documents keep their text. */
    fell_status (*read)(fell_reading *reading, fell_error *err);
    fell_status (*write)(const fell_writing *writing, fell_error *err);
} fell_format;

/* The format that a file's contents give away, or NULL. */
const fell_format *fell_format_of_contents(const fell_source *source);
/* For a file that could not be read: adds what to do, if it is of a kind that people bring. */
void fell_format_hint_at_contents(const fell_source *source, fell_error *err);

/* The format of that name, or without one that of the path's extension. NULL if there is none. */
const fell_format *fell_format_of(const char *path, const char *name);
/* Like that, but fails with the list of formats. */
fell_status fell_format_find(const char *path, const char *name, const fell_format **format,
                             fell_error *err);

/* The same for saving, where the options may turn a .png into a heightmap. They may be NULL. */
fell_status fell_format_find_to_save(const char *path, const fell_save_options *options,
                                     const fell_format **format, fell_error *err);

/* Writes the view as a picture. */
fell_status fell_view_draw(const fell_writing *writing, fell_error *err);

/* Checks that each is "x=Code". */
fell_status fell_letters_check(const char *const *letters, fell_error *err);

#endif
