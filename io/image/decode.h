/* Reading BMP, PNG and JPEG files. */
#ifndef FELL_IO_IMAGE_DECODE_H
#define FELL_IO_IMAGE_DECODE_H

#include "base/file.h"

/* Gives 0xAARRGGBB, not premultiplied. Free `pixels` with g_free. */
fell_status fell_image_decode(GBytes *bytes, uint32_t **pixels, int32_t *width, int32_t *height,
                              fell_error *err);
/* The same for any format that gdk-pixbuf reads, with a limit of the caller's too. */
fell_status fell_image_decode_any(GBytes *bytes, int64_t max_pixels, uint32_t **pixels,
                                  int32_t *width, int32_t *height, fell_error *err);

#endif
