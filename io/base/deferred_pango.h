/* <pango/pangocairo.h>, loaded at its first call. See deferred.h. */
#ifndef FELL_IO_BASE_DEFERRED_PANGO_H
#define FELL_IO_BASE_DEFERRED_PANGO_H

#include "base/deferred_cairo.h"

#include <pango/pangocairo.h>

#define g_object_unref FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, g_object_unref)
#define pango_cairo_create_layout FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_cairo_create_layout)
#define pango_cairo_show_layout FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_cairo_show_layout)
#define pango_font_description_free \
    FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_font_description_free)
#define pango_font_description_from_string \
    FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_font_description_from_string)
#define pango_font_description_set_absolute_size \
    FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_font_description_set_absolute_size)
#define pango_layout_get_pixel_size \
    FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_layout_get_pixel_size)
#define pango_layout_set_font_description \
    FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_layout_set_font_description)
#define pango_layout_set_single_paragraph_mode \
    FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_layout_set_single_paragraph_mode)
#define pango_layout_set_text FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_layout_set_text)
#define pango_parse_markup FELL_DEFERRED(FELL_PANGOCAIRO_LIBRARY, pango_parse_markup)

#endif
