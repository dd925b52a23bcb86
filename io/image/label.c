#include "base/deferred_pango.h"

#include <fellmap/internal/image.h>

#include <string.h>

static void set_size(PangoLayout *layout, double pixels)
{
    PangoFontDescription *font = pango_font_description_from_string("Sans Bold");
    pango_font_description_set_absolute_size(font, pixels * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
}

void fell_label_draw(void *user, const char *text, uint8_t *coverage, int32_t width, int32_t height)
{
    (void)user;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, width, height);
    cairo_t *cairo = cairo_create(surface);
    PangoLayout *layout = pango_cairo_create_layout(cairo);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_text(layout, valid, -1);

    const double size = height * 0.9;
    fell_point extent;
    set_size(layout, size);
    pango_layout_get_pixel_size(layout, &extent.x, &extent.y);
    if (extent.x > width) {
        set_size(layout, MAX(size * width / extent.x, 1));
        pango_layout_get_pixel_size(layout, &extent.x, &extent.y);
    }

    const fell_point corner = {(width - extent.x) / 2, (height - extent.y) / 2};
    cairo_move_to(cairo, corner.x, corner.y);
    pango_cairo_show_layout(cairo, layout);
    cairo_surface_flush(surface);

    const uint8_t *drawn = cairo_image_surface_get_data(surface);
    for (int32_t y = 0; drawn && y < height; y++)
        memcpy(coverage + y * width, drawn + y * cairo_image_surface_get_stride(surface),
               (size_t)width);
    g_object_unref(layout);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
}
