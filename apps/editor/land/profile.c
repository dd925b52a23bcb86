#include "land/profile.h"

#include "base/widgets.h"
#include "canvas/overlay.h"
#include "land/numbers.h"
#include "land/plan.h"

#include <math.h>

enum {
    CHART_HEIGHT = 96,
    GRADE_TILES = 8, /* Over fewer, the rounding to steps would pass for a slope. */
};

#define GROUND_COLOR 0x90A89878
#define WATER_COLOR 0xC04A90D9

typedef struct chart {
    const fell_waymark *marks;
    guint count;
    double lowest, highest;
    vec2 size;
} chart;

static chart chart_of(const GArray *marks)
{
    chart c = {(const fell_waymark *)(void *)marks->data, marks->len, INFINITY, .highest = 0};
    for (const fell_waymark *m = c.marks; m < c.marks + c.count; m++) {
        c.lowest = fmin(c.lowest, fmin(fmin(m->height, m->way), m->original));
        c.highest = fmax(c.highest, fmax(fmax(m->height, m->original), fmax(m->water, m->way)));
    }
    c.lowest = floor(c.lowest - 0.5);
    c.highest = ceil(c.highest + 0.5);
    return c;
}

static double height_of(const fell_waymark *m)
{
    return m->height;
}

static double way_of(const fell_waymark *m)
{
    return m->way;
}

static double deck_of(const fell_waymark *m)
{
    return fmax(m->way, m->height);
}

static double floor_of(const fell_waymark *m)
{
    return fmin(m->way, m->height);
}

static double original_of(const fell_waymark *m)
{
    return m->original;
}

static double surface_of(const fell_waymark *m)
{
    return fmax(m->water, m->height);
}

/* A long way gets two points a pixel. */
static void trace(cairo_t *cr, const chart *c, double (*meters)(const fell_waymark *), bool is_back)
{
    const guint points = MIN(c->count, 2 * (guint)c->size.x + 2);
    for (guint i = 0; i < points; i++) {
        const fell_waymark *m =
            &c->marks[(uint64_t)(is_back ? points - 1 - i : i) * (c->count - 1) / (points - 1)];
        cairo_line_to(cr, c->size.x * m->distance / c->marks[c->count - 1].distance,
                      c->size.y * (c->highest - meters(m)) / (c->highest - c->lowest));
    }
}

static void fill(cairo_t *cr, uint32_t color)
{
    const GdkRGBA rgba = rgba_of(color);
    gdk_cairo_set_source_rgba(cr, &rgba);
    cairo_fill(cr);
}

static double top_of(const fell_waymark *m)
{
    return fmax(m->height, m->original);
}

static double bottom_of(const fell_waymark *m)
{
    return fmin(m->height, m->original);
}

static void fill_between(cairo_t *cr, const chart *c, double (*upper)(const fell_waymark *),
                         double (*lower)(const fell_waymark *), uint32_t color)
{
    trace(cr, c, upper, false);
    trace(cr, c, lower, true);
    fill(cr, color);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *profile)
{
    chart c = chart_of(g_object_get_data(profile, "marks"));
    c.size = (vec2){width, height};
    trace(cr, &c, bottom_of, false);
    cairo_line_to(cr, width, height);
    cairo_line_to(cr, 0, height);
    fill(cr, GROUND_COLOR);
    fill_between(cr, &c, top_of, original_of, RISE_COLOR & 0xB0FFFFFF);
    fill_between(cr, &c, top_of, height_of, SINK_COLOR & 0xB0FFFFFF);
    fill_between(cr, &c, deck_of, height_of, BRIDGE_COLOR & 0xB0FFFFFF);
    fill_between(cr, &c, height_of, floor_of, TUNNEL_COLOR & 0xB0FFFFFF);
    fill_between(cr, &c, surface_of, height_of, WATER_COLOR);

    GdkRGBA ink;
    gtk_style_context_get_color(gtk_widget_get_style_context(GTK_WIDGET(area)), &ink);
    gdk_cairo_set_source_rgba(cr, &ink);
    cairo_set_line_width(cr, 1.5);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    trace(cr, &c, way_of, false);
    cairo_stroke(cr);
}

static GtkWidget *part(GtkWidget *profile, const char *name)
{
    return g_object_get_data(G_OBJECT(profile), name);
}

GtkWidget *profile_new(void)
{
    GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", CHART_HEIGHT, "hexpand",
                                   TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
    GtkWidget *top = styled(gtk_label_new(""), "caption dim-label numeric");
    GtkWidget *bottom = styled(gtk_label_new(""), "caption dim-label numeric");
    GtkWidget *caption = paragraph_new("", "caption numeric");
    g_object_set(top, "xalign", 1.0F, "yalign", 0.0F, "vexpand", TRUE, NULL);
    g_object_set(bottom, "xalign", 1.0F, NULL);

    GtkWidget *profile =
        COLUMN(4, ROW(4, COLUMN(0, top, bottom), widget_describe(area, "Height Profile")), caption);
    g_object_set(profile, "margin-top", 6, "vexpand", FALSE, "visible", FALSE, NULL);
    g_object_set_data(G_OBJECT(profile), "area", area);
    g_object_set_data(G_OBJECT(profile), "top", top);
    g_object_set_data(G_OBJECT(profile), "bottom", bottom);
    g_object_set_data(G_OBJECT(profile), "caption", caption);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, profile, NULL);
    return profile;
}

static double steepest_grade(const chart *c)
{
    const guint span = MIN(GRADE_TILES, c->count - 1);
    double steepest = 0;
    for (const fell_waymark *m = c->marks; m + span < c->marks + c->count; m++)
        steepest = fmax(steepest, fabs(m[span].way - m->way) / (m[span].distance - m->distance));
    return steepest;
}

/* The deepest cut and the highest fill, as a line to append. Empty if there is neither. */
static char *earthwork_text(const chart *c)
{
    double cut = 0;
    double bank = 0;
    for (const fell_waymark *m = c->marks; m < c->marks + c->count; m++) {
        cut = fmax(cut, m->original - m->height);
        bank = fmax(bank, m->height - m->original);
    }
    return cut > 0 || bank > 0
               ? g_strdup_printf("\nDeepest cut %.1f m, highest fill %.1f m", cut, bank)
               : g_strdup("");
}

void profile_show(GtkWidget *profile, GArray *marks)
{
    gtk_widget_set_visible(profile, marks && marks->len > 1);
    if (!marks || marks->len < 2)
        return;
    g_object_set_data_full(G_OBJECT(profile), "marks", g_array_ref(marks),
                           (GDestroyNotify)g_array_unref);
    const chart c = chart_of(marks);
    const fell_waymark *last = &c.marks[c.count - 1];
    g_autofree char *length = count_text((uint64_t)llround(last->distance), "m", "m");
    g_autofree char *earthwork = earthwork_text(&c);
    label_printf(part(profile, "top"), "%.0f m", c.highest);
    label_printf(part(profile, "bottom"), "%.0f m", c.lowest);
    label_printf(part(profile, "caption"),
                 "%s long, from %.1f to %.1f m\nSteepest stretch %.1f%%%s", length, c.marks->way,
                 last->way, 100 * steepest_grade(&c), earthwork);
    gtk_widget_queue_draw(part(profile, "area"));
}
