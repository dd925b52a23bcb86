#include "base/widgets.h"

#include <fellmap/internal/tiles.h>

enum {
    CHECK_PIXELS = 8
};

GtkWidget *styled(GtkWidget *widget, const char *classes)
{
    g_auto(GStrv) names = g_strsplit(classes, " ", -1);
    for (char **name = names; *name; name++)
        gtk_widget_add_css_class(widget, *name);
    return widget;
}

GtkWidget *widget_describe(GtkWidget *widget, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    gtk_widget_set_tooltip_text(widget, valid);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, valid,
                                   -1);
    return widget;
}

GtkWidget *box_of(GtkOrientation orientation, int spacing, ...)
{
    GtkWidget *box = gtk_box_new(orientation, spacing);
    va_list children;
    va_start(children, spacing);
    for (GtkWidget *child; (child = va_arg(children, GtkWidget *));)
        gtk_box_append(GTK_BOX(box), child);
    va_end(children);
    return box;
}

GtkWidget *spacer_new(void)
{
    return g_object_new(GTK_TYPE_BOX, "hexpand", TRUE, NULL);
}

GtkWidget *scroller_new(GtkWidget *child)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "vexpand", TRUE, NULL);
}

void list_clear(GtkListBox *list)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, 0));)
        gtk_list_box_remove(list, GTK_WIDGET(row));
}

GtkWidget *line_new(const char *text, const char *classes)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    label_printf(label, "%s", text);
    return styled(label, classes);
}

GtkWidget *paragraph_new(const char *text, const char *classes)
{
    GtkWidget *label = line_new(text, classes);
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_NONE, "wrap", TRUE, "wrap-mode",
                 PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, NULL);
    return label;
}

void label_printf(GtkWidget *label, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (!g_str_equal(gtk_label_get_text(GTK_LABEL(label)), valid))
        gtk_label_set_text(GTK_LABEL(label), valid);
}

char *folder_title(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *home = g_strconcat(g_get_home_dir(), G_DIR_SEPARATOR_S, NULL);
    const bool is_home = g_str_has_prefix(path, home);
    g_autofree char *shown = g_filename_display_name(folder + (is_home ? strlen(home) - 1 : 0));
    return g_strconcat(is_home ? "~" : "", shown, NULL);
}

GdkTexture *texture_take(uint32_t *pixels, int width, int height)
{
    const size_t stride = (size_t)width * sizeof *pixels;
    g_autoptr(GBytes) bytes = g_bytes_new_take(pixels, stride * (size_t)height);
    return gdk_memory_texture_new(
        width, height, G_BYTE_ORDER == G_LITTLE_ENDIAN ? GDK_MEMORY_B8G8R8A8 : GDK_MEMORY_A8R8G8B8,
        bytes, stride);
}

uint32_t checkerboard_color(int x, int y)
{
    return (x / CHECK_PIXELS + y / CHECK_PIXELS) % 2 ? 0xFFB4B4B4 : 0xFFDCDCDC;
}

GdkTexture *texture_on_checkerboard(GdkTexture *texture)
{
    if (!texture)
        return NULL;
    const int width = gdk_texture_get_width(texture);
    const int height = gdk_texture_get_height(texture);
    uint32_t *pixels = g_new(uint32_t, (size_t)width * (size_t)height);
    gdk_texture_download(texture, (guchar *)pixels, (size_t)width * sizeof *pixels);
    g_object_unref(texture);

    /* The download is premultiplied, so the gray that shows through is simply added. */
    for (int i = 0; i < width * height; i++) {
        const uint32_t gray = checkerboard_color(i % width, i / width) & 0xFF;
        pixels[i] = (pixels[i] + gray * (255 - (pixels[i] >> 24)) / 255 * 0x010101) | 0xFF000000;
    }
    return texture_take(pixels, width, height);
}

static GdkTexture *render(const fell_view *view, const fell_render_options *options,
                          bool is_one_cell)
{
    g_autoptr(fell_renderer) renderer = NULL;
    if (fell_renderer_create(NULL, view, options, &renderer, NULL) != FELL_OK)
        return NULL;
    fell_rect all = fell_renderer_bounds(renderer);
    all.height = is_one_cell ? fell_renderer_cell_size(renderer).y : all.height;
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)all.width * (size_t)all.height);
    return fell_renderer_draw(renderer, all, pixels, (size_t)all.width, NULL) == FELL_OK
               ? texture_take(g_steal_pointer(&pixels), all.width, all.height)
               : NULL;
}

GdkTexture *texture_render(const fell_view *view, const fell_render_options *options)
{
    return render(view, options, false);
}

GdkTexture *texture_of_cell(const fell_view *view, fell_render_options options, fell_point cell)
{
    options.region = (fell_rect){cell.x, cell.y, 1, 1};
    return render(view, &options, true);
}
