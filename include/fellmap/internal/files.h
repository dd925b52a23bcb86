/** More of libfellmap-io: whether a file can be written, labels and contact sheets. */
#ifndef FELL_INTERNAL_FILES_H
#define FELL_INTERNAL_FILES_H

#include <fellmap/internal/picture.h>
#include <fellmap/io.h>

/** The name of the format that saving would write. `options` may be NULL. */
FELL_API fell_status fell_save_format(const char *path, const fell_save_options *options,
                                      const char **format, fell_error *err);

FELL_API bool fell_format_is_heightmap(const char *format);
/** Whether its extension says that it would be read as a heightmap. */
FELL_API bool fell_path_is_heightmap(const char *path);

/** Whether both exist and are one file, as by a link. */
FELL_API bool fell_path_is_same_file(const char *path, const char *other);

/** Fails if the path cannot be written, so that this shows before any long work. */
FELL_API fell_status fell_output_check(const char *path, fell_error *err);

/** Replaces the file whole, or leaves it untouched. */
FELL_API fell_status fell_file_write(const char *path, const void *bytes, size_t size,
                                     fell_error *err);

FELL_API fell_status fell_picture_save(const fell_context *ctx, const fell_picture *picture,
                                       const char *path, fell_error *err);

/** Draws text with the system's fonts: a `label` for fell_render_options. */
FELL_API void fell_label_draw(void *user, const char *text, uint8_t *coverage, int32_t width,
                              int32_t height);

#define FELL_MAX_SHEET_MAPS 1024

/** One picture of many labeled maps, in the room that the first takes. */
typedef struct fell_sheet fell_sheet;

FELL_API fell_status fell_sheet_create(int32_t count, fell_sheet **sheet, fell_error *err);
FELL_API void fell_sheet_destroy(fell_sheet *sheet);
/** Draws the next map. Without a `cell`, it is scaled to a few hundred pixels. */
FELL_API fell_status fell_sheet_add(const fell_context *ctx, fell_sheet *sheet,
                                    const fell_view *view, const fell_render_options *options,
                                    const char *label, fell_error *err);
/** Lives as long as the sheet. */
FELL_API fell_picture fell_sheet_picture(const fell_sheet *sheet);

#endif
