/** Pictures as files, and text in them. */
#ifndef FELL_INTERNAL_IMAGE_H
#define FELL_INTERNAL_IMAGE_H

#include <fellmap/internal/picture.h>

/** Writes a PNG. */
FELL_API fell_status fell_picture_save(const fell_context *ctx, const fell_picture *picture,
                                       const char *path, fell_error *err);

/** Draws text with the system's fonts: a `label` for fell_render_options. */
FELL_API void fell_label_draw(void *user, const char *text, uint8_t *coverage, int32_t width,
                              int32_t height);

#endif
