/* <gdk-pixbuf/gdk-pixbuf.h>, loaded at its first call. See deferred.h. */
#ifndef FELL_IO_BASE_DEFERRED_PIXBUF_H
#define FELL_IO_BASE_DEFERRED_PIXBUF_H

#include "base/deferred.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#define g_object_unref FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, g_object_unref)
#define g_signal_connect_data FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, g_signal_connect_data)
#define gdk_pixbuf_get_height FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_get_height)
#define gdk_pixbuf_get_n_channels FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_get_n_channels)
#define gdk_pixbuf_get_rowstride FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_get_rowstride)
#define gdk_pixbuf_get_width FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_get_width)
#define gdk_pixbuf_loader_close FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_loader_close)
#define gdk_pixbuf_loader_get_pixbuf \
    FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_loader_get_pixbuf)
#define gdk_pixbuf_loader_new FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_loader_new)
#define gdk_pixbuf_loader_new_with_type \
    FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_loader_new_with_type)
#define gdk_pixbuf_loader_set_size \
    FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_loader_set_size)
#define gdk_pixbuf_loader_write FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_loader_write)
#define gdk_pixbuf_loader_write_bytes \
    FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_loader_write_bytes)
#define gdk_pixbuf_read_pixels FELL_DEFERRED(FELL_GDK_PIXBUF_LIBRARY, gdk_pixbuf_read_pixels)

#endif
