/**
 * Terrain databases: a folder with a TerrDB.ini and its images. Changes stay in memory until the
 * database is saved, and saving keeps comments and unknown keys. After a failed change, close it:
 * to go on after one, make the change in a copy.
 */
#ifndef FELL_INTERNAL_DATABASE_H
#define FELL_INTERNAL_DATABASE_H

#include <fellmap/internal/sheets.h>

typedef struct fell_database fell_database;

/** The path of the built-in database, which is read-only. A folder of that name is "./default". */
#define FELL_DEFAULT_DATABASE "default"

/** Whether `path` is a TerrDB.ini, a folder that has one, or FELL_DEFAULT_DATABASE. */
FELL_API bool fell_path_is_database(const char *path);

/** A database with Edge and Unexplored, which has no folder until it is saved as one. */
FELL_API fell_database *fell_database_create(const fell_context *ctx);
FELL_API fell_status fell_database_open(const fell_context *ctx, const char *path,
                                        fell_database **database, fell_error *err);
/** Also keeps off others who open it this way, until it is saved or closed. */
FELL_API fell_status fell_database_open_to_change(const fell_context *ctx, const char *path,
                                                  fell_database **database, fell_error *err);
/** Has the same folder, unsaved changes and lock, and then goes its own way. */
FELL_API fell_database *fell_database_copy(const fell_database *original);
FELL_API void fell_database_close(fell_database *database);

/** NULL for a new database and for the built-in one. */
FELL_API const char *fell_database_folder(const fell_database *database);
/** The path of its TerrDB.ini, or NULL likewise. */
FELL_API const char *fell_database_file(const fell_database *database);
/** The id of a terrain in the file's order, or NULL past the last. It lasts until a change. */
FELL_API const char *fell_database_id(const fell_database *database, size_t index);
/** A value as it is written, even a faulty one, or "". It lasts until a change. */
FELL_API const char *fell_database_get(const fell_database *database, const char *id,
                                       const char *key);
/** Whether it is Edge or Unexplored, which cannot be removed or renamed. */
FELL_API bool fell_is_mandatory_id(const char *id);
/** Whether it has a lock code, even if that has been given. */
FELL_API bool fell_database_has_lock(const fell_database *database);

/** Saving or deleting a locked database needs this first. `code` may be NULL. The built-in one
 * always refuses. */
FELL_API fell_status fell_database_unlock(fell_database *database, const char *code,
                                          fell_error *err);
/** Sets the lock code, or with NULL removes it. */
FELL_API void fell_database_lock(fell_database *database, const char *code);

/** New images are written first and the TerrDB.ini last, so a crash leaves the old state or the
 * new. */
FELL_API fell_status fell_database_save(fell_database *database, fell_error *err);
/** Whether the path is its TerrDB.ini or one of its sheets. */
FELL_API bool fell_database_uses_file(const fell_database *database, const char *path);
/** Makes a new folder, all at once, with the images in use and without a lock code. With `force`
 * the folder may hold files, of which those with the same names are replaced. */
FELL_API fell_status fell_database_save_as(fell_database *database, const char *folder, bool force,
                                           fell_error *err);
/** Writes all that is unsaved to one file, for recovery after a crash. */
FELL_API fell_status fell_database_save_working_copy(const fell_database *database,
                                                     const char *path, fell_error *err);
/** Takes the keys and the new images from such a file. Its folder stays its own. */
FELL_API fell_status fell_database_load_working_copy(fell_database *database, const char *path,
                                                     fell_error *err);
/** Removes the folder and all in it. Links are removed, never followed. */
FELL_API fell_status fell_database_delete(fell_database *database, fell_error *err);

/** With an `original`, the new terrain is a copy of that one. */
FELL_API fell_status fell_database_add(fell_database *database, const char *id,
                                       const char *original, fell_error *err);
/** Also takes it off all lists of sisters and aliases. */
FELL_API fell_status fell_database_remove(fell_database *database, const char *id, fell_error *err);
/** Also changes it in all lists of sisters and aliases. */
FELL_API fell_status fell_database_rename(fell_database *database, const char *id,
                                          const char *new_id, fell_error *err);
/** An empty value removes the key. An image that lies outside the folder is copied into it.
 * Another layout removes the keys that described the old one. */
FELL_API fell_status fell_database_set(fell_database *database, const char *id, const char *key,
                                       const char *value, fell_error *err);
/** Gives a terrain blank sheets that show each icon's outline: one in its layout, and one for hexes
 * if it has a type. */
FELL_API fell_status fell_database_add_template(fell_database *database, const char *id,
                                                fell_error *err);

/** What fell_database_fit_sheet found. */
typedef struct fell_sheet_fit {
    const char *layout; /**< NULL if the image cannot be cut yet. */
    fell_point tile_size, at;
    bool was_recognized;
    bool is_doubtful;      /**< The tiles' rims do not follow their masks. */
    bool has_more_blocks;  /**< The image has room for the layout elsewhere too. */
    uint32_t outside;      /**< The color of a background that is painted in, or 0. */
    bool has_background;   /**< A tile shows that alone, */
    fell_point background; /**< at this column and row. */
} fell_sheet_fit;

/**
 * Call it when a terrain has got an image or a layout. It recognizes the layout, unless that was
 * stated or still fits. A terrain without them also gets the art's color, and a rank on top.
 */
FELL_API fell_status fell_database_fit_sheet(fell_database *database, const char *id,
                                             bool is_layout_stated, fell_sheet_fit *fit,
                                             fell_error *err);
/** Adds the terrain that the sheet of `beside` has around itself, which may be clear. */
FELL_API fell_status fell_database_add_background(fell_database *database, const char *id,
                                                  const char *beside, const fell_sheet_fit *fit,
                                                  fell_error *err);

/**
 * A terrain's image for squares, and how it is cut. Release `image` whatever the outcome: it has
 * pixels if only the cutting fails.
 */
FELL_API fell_status fell_database_open_sheet(const fell_database *database, const char *id,
                                              fell_sheet_image *image, fell_sheet_plan *plan,
                                              fell_error *err);
FELL_API void fell_sheet_image_release(fell_sheet_image *image);
/** Sets the key "table" to the plan's cells. */
FELL_API fell_status fell_database_set_table(fell_database *database, const char *id,
                                             const fell_sheet_plan *plan, fell_error *err);
/** If the layout needs a table and has none, covers the image with one of unused tiles. */
FELL_API fell_status fell_database_start_table(fell_database *database, const char *id,
                                               fell_error *err);

/** The neighbors that a cell's label speaks of, as bits of a blob's mask. */
FELL_API uint32_t fell_sheet_plan_bits(const fell_sheet_plan *plan, int32_t cell);
/** Which quarter of a tile a half tile fills, from 0 in reading order. */
FELL_API int fell_sheet_plan_quarter(const fell_sheet_plan *plan, int32_t cell);
/**
 * Joins or parts one of those neighbors. In a blob, a diagonal brings the sides beside it along,
 * and goes with either. An unused tile comes into use, even if `bit` is 0.
 */
FELL_API void fell_sheet_plan_toggle(fell_sheet_plan *plan, int32_t cell, uint32_t bit);

/** What a blank map holds: the usual ground, or else the lowest. NULL if the set has none. */
FELL_API const fell_terrain *fell_terrain_set_ground(const fell_terrain_set *set);

typedef enum fell_merge_side {
    FELL_MERGE_NEITHER,
    FELL_MERGE_OURS,
    FELL_MERGE_THEIRS,
} fell_merge_side;

/** Adds the other's terrains. Each conflict goes to the context, and fails the call unless a side
 * is preferred. */
FELL_API fell_status fell_database_merge(fell_database *database, const fell_database *other,
                                         fell_merge_side preferred, fell_error *err);

typedef enum fell_database_use {
    FELL_USE_WITHOUT_ICONS,
    FELL_USE_WITH_ICONS,
    FELL_USE_WITH_SQUARE_ICONS, /**< Decodes the sheets of that grid alone. */
    FELL_USE_WITH_HEX_ICONS,
    FELL_USE_TO_CHECK, /**< Every fault goes to the context, and none fails the call. */
} fell_database_use;

FELL_API fell_status fell_database_terrain(const fell_database *database, fell_database_use use,
                                           fell_terrain_set **set, fell_error *err);
/** Adds one sheet, if the terrain names one, to a set that was made without icons. */
FELL_API fell_status fell_database_load_sheet(const fell_database *database, const char *id,
                                              fell_grid grid, fell_terrain_set *set,
                                              fell_error *err);

/** Such as "water". */
FELL_API const char *fell_graphic_name(fell_graphic graphic);

/** Opens a database only to get its terrain. */
FELL_API fell_status fell_database_load_terrain(const fell_context *ctx, const char *path,
                                                fell_database_use use, fell_terrain_set **set,
                                                fell_error *err);

static inline fell_database_use fell_use_with_icons(fell_grid grid)
{
    return grid == FELL_GRID_HEX ? FELL_USE_WITH_HEX_ICONS : FELL_USE_WITH_SQUARE_ICONS;
}

#endif
