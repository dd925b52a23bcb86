/* <cairo.h>, loaded at its first call. See deferred.h. */
#ifndef FELL_IO_BASE_DEFERRED_CAIRO_H
#define FELL_IO_BASE_DEFERRED_CAIRO_H

#include "base/deferred.h"

#include <cairo.h>

#define cairo_clip FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_clip)
#define cairo_create FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_create)
#define cairo_destroy FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_destroy)
#define cairo_fill FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_fill)
#define cairo_image_surface_create FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_image_surface_create)
#define cairo_image_surface_create_for_data \
    FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_image_surface_create_for_data)
#define cairo_image_surface_get_data FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_image_surface_get_data)
#define cairo_image_surface_get_stride \
    FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_image_surface_get_stride)
#define cairo_line_to FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_line_to)
#define cairo_mask_surface FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_mask_surface)
#define cairo_matrix_init FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_matrix_init)
#define cairo_matrix_invert FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_matrix_invert)
#define cairo_matrix_multiply FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_matrix_multiply)
#define cairo_matrix_scale FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_matrix_scale)
#define cairo_matrix_transform_point FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_matrix_transform_point)
#define cairo_matrix_translate FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_matrix_translate)
#define cairo_move_to FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_move_to)
#define cairo_paint FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_paint)
#define cairo_rectangle FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_rectangle)
#define cairo_restore FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_restore)
#define cairo_rotate FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_rotate)
#define cairo_save FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_save)
#define cairo_scale FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_scale)
#define cairo_set_antialias FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_set_antialias)
#define cairo_set_line_cap FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_set_line_cap)
#define cairo_set_line_width FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_set_line_width)
#define cairo_set_source_rgb FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_set_source_rgb)
#define cairo_stroke FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_stroke)
#define cairo_surface_destroy FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_surface_destroy)
#define cairo_surface_flush FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_surface_flush)
#define cairo_surface_write_to_png_stream \
    FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_surface_write_to_png_stream)
#define cairo_translate FELL_DEFERRED(FELL_CAIRO_LIBRARY, cairo_translate)

#endif
