#include "database/color_button.h"

#include "base/widgets.h"

#include <math.h>

/* The database puts the alpha first, and GTK puts it last. */
static void follow_color_text(GtkEditable *entry, GtkColorChooser *swatch)
{
    const char *text = gtk_editable_get_text(entry);
    text += *text == '#';
    g_autofree char *css = strlen(text) == 8 ? g_strdup_printf("#%s%.2s", text + 2, text)
                                             : g_strconcat("#", text, NULL);
    GdkRGBA color;
    gtk_color_chooser_set_rgba(
        swatch, gdk_rgba_parse(&color, css) ? &color : &(GdkRGBA){0.5F, 0.5F, 0.5F, 1});
}

static unsigned byte_of(float channel)
{
    return (unsigned)lroundf(channel * 255);
}

static void follow_swatch(GtkColorChooser *swatch, GtkEditable *entry)
{
    GdkRGBA color;
    gtk_color_chooser_get_rgba(swatch, &color);
    const unsigned rgb = byte_of(color.red) << 16 | byte_of(color.green) << 8 | byte_of(color.blue);
    g_autofree char *text = color.alpha < 1
                                ? g_strdup_printf("#%02x%06x", byte_of(color.alpha), rgb)
                                : g_strdup_printf("#%06x", rgb);
    gtk_editable_set_text(entry, text);
}

static void follow_id(GtkEditable *id, GtkColorChooser *swatch)
{
    gtk_color_chooser_set_use_alpha(swatch, *gtk_editable_get_text(id) == '^');
}

GtkWidget *color_button_new(GtkWidget *entry, GtkWidget *id)
{
    GtkWidget *swatch =
        g_object_new(GTK_TYPE_COLOR_BUTTON, "title", "Terrain Color", "modal", TRUE, NULL);
    follow_color_text(GTK_EDITABLE(entry), GTK_COLOR_CHOOSER(swatch));

    g_signal_connect_object(entry, "changed", G_CALLBACK(follow_color_text), swatch, 0);
    g_signal_connect_object(id, "changed", G_CALLBACK(follow_id), swatch, 0);
    g_signal_connect(swatch, "color-set", G_CALLBACK(follow_swatch), entry);
    return widget_describe(swatch, "Choose a color");
}
