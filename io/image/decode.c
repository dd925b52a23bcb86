#include "image/decode.h"

#include "base/deferred_pixbuf.h"

#include <string.h>

enum {
    MAX_PIXELS = 1 << 26
};

/* GdkPixbufLoader's own cleanup would link GObject at the start. */
typedef GdkPixbufLoader image_loader;

static void drop_loader(image_loader *loader)
{
    g_object_unref(loader);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(image_loader, drop_loader)

typedef struct size_limit {
    int64_t pixels;
    bool is_passed;
} size_limit;

/* A size of 0 makes the loader stop before it allocates. */
static void limit_size(GdkPixbufLoader *loader, int width, int height, void *user)
{
    size_limit *limit = user;
    limit->is_passed = (int64_t)width * height > limit->pixels;
    if (limit->is_passed)
        gdk_pixbuf_loader_set_size(loader, 0, 0);
}

/* Leaves out the packed texts, of which the loader would unpack and keep gigabytes. */
static bool feed_png(GdkPixbufLoader *loader, GBytes *bytes, GError **problem)
{
    enum {
        SIGNATURE = 8,
        FRAME = 12, /* A chunk's length, type and checksum. */
    };

    size_t size;
    const guchar *data = g_bytes_get_data(bytes, &size);
    size_t fed = 0;
    for (size_t at = SIGNATURE; at + FRAME <= size;) {
        uint32_t length;
        memcpy(&length, data + at, sizeof length);
        const size_t end = at + FRAME + MIN(GUINT32_FROM_BE(length), size - at - FRAME);
        const guchar *type = data + at + sizeof length;
        if (memcmp(type, "zTXt", 4) == 0 || memcmp(type, "iTXt", 4) == 0 ||
            memcmp(type, "iCCP", 4) == 0) {
            if (at > fed && !gdk_pixbuf_loader_write(loader, data + fed, at - fed, problem))
                return false;
            fed = end;
        }
        at = end;
    }
    return fed == size || gdk_pixbuf_loader_write(loader, data + fed, size - fed, problem);
}

static bool starts_with(GBytes *bytes, const char *start)
{
    return g_bytes_get_size(bytes) >= 2 && memcmp(g_bytes_get_data(bytes, NULL), start, 2) == 0;
}

/* Without a type, the loader goes by the contents. */
static fell_status decode(GBytes *bytes, const char *type, size_limit limit, uint32_t **pixels,
                          int32_t *width, int32_t *height, fell_error *err)
{
    FELL_TRY(fell_deferred_require(FELL_GDK_PIXBUF_LIBRARY, "gdk_pixbuf_loader_new", err));
    g_autoptr(GError) problem = NULL;
    g_autoptr(image_loader) loader =
        type ? gdk_pixbuf_loader_new_with_type(type, &problem) : gdk_pixbuf_loader_new();
    if (loader) {
        g_signal_connect(loader, "size-prepared", G_CALLBACK(limit_size), &limit);
        if (g_strcmp0(type, "png") == 0 ? feed_png(loader, bytes, &problem)
                                        : gdk_pixbuf_loader_write_bytes(loader, bytes, &problem))
            gdk_pixbuf_loader_close(loader, &problem);
    }

    const GdkPixbuf *image = problem ? NULL : gdk_pixbuf_loader_get_pixbuf(loader);
    if (limit.is_passed)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "the image is past the limit of %lld pixels",
                         (long long)limit.pixels);
    if (!image)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the image is no sound BMP or PNG: %s",
                         problem ? problem->message : "it is empty");

    *width = gdk_pixbuf_get_width(image);
    *height = gdk_pixbuf_get_height(image);
    uint32_t *to = *pixels = g_try_new(uint32_t, (size_t)*width * (size_t)*height);
    if (!to)
        return FELL_FAIL_MEMORY(err);

    const int channels = gdk_pixbuf_get_n_channels(image);
    for (int32_t y = 0; y < *height; y++) {
        const guint8 *from =
            gdk_pixbuf_read_pixels(image) + (size_t)y * (size_t)gdk_pixbuf_get_rowstride(image);
        for (int32_t x = 0; x < *width; x++, from += channels)
            *to++ = (channels == 4 ? from[3] : 255U) << 24 | (uint32_t)from[0] << 16 |
                    (uint32_t)from[1] << 8 | from[2];
    }
    return FELL_OK;
}

fell_status fell_image_decode(GBytes *bytes, uint32_t **pixels, int32_t *width, int32_t *height,
                              fell_error *err)
{
    const char *type = starts_with(bytes, "BM") ? "bmp" : "png";
    return decode(bytes, starts_with(bytes, "\xFF\xD8") ? "jpeg" : type,
                  (size_limit){.pixels = MAX_PIXELS}, pixels, width, height, err);
}

fell_status fell_image_decode_any(GBytes *bytes, int64_t max_pixels, uint32_t **pixels,
                                  int32_t *width, int32_t *height, fell_error *err)
{
    const bool is_png = starts_with(bytes, "\x89P") || g_bytes_get_size(bytes) == 0;
    return decode(bytes, is_png ? "png" : NULL, (size_limit){.pixels = MIN(max_pixels, MAX_PIXELS)},
                  pixels, width, height, err);
}
