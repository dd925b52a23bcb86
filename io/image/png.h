/* Writing PNG files. */
#ifndef FELL_IO_IMAGE_PNG_H
#define FELL_IO_IMAGE_PNG_H

#include "base/output.h"

#include <fellmap/internal/image.h>
#include <fellmap/internal/picture.h>

fell_status fell_png_write(const fell_context *ctx, const fell_picture *picture,
                           fell_output *output, fell_error *err);

/* Whether fell_png_write made the file, and no other program has saved it since. */
bool fell_png_is_our_picture(const char *path);

typedef enum fell_png_kind {
    FELL_PNG_GRAY = 0,
    FELL_PNG_RGB = 2,
    FELL_PNG_INDEXED = 3,
    FELL_PNG_RGBA = 6,
} fell_png_kind;

/* The parts, for images that are not pictures. */
fell_status fell_png_write_header(fell_output *output, int32_t width, int32_t height, uint8_t bits,
                                  fell_png_kind kind, fell_error *err);
fell_status fell_png_write_chunk(fell_output *output, const char *type, const void *data,
                                 size_t size, fell_error *err);

#endif
