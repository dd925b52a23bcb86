#include "land/report.h"

#include "base/dialogs.h"
#include "base/widgets.h"
#include "canvas/overlay.h"
#include "land/numbers.h"
#include "land/profile.h"

#include <math.h>

enum {
    MAX_KINDS_NAMED = 4
};

/* The lines of the card. Each has the color of its marks on the map. */
enum {
    LINE_FILL,
    LINE_CUT,
    LINE_FLOOD,
    LINE_DRY,
    LINE_BRIDGES,
    LINE_TUNNELS,
    LINE_LOSS,
    LINE_COUNT,
};

struct report {
    GtkWidget *card, *title, *price, *text, *profile;
    GtkWidget *lines[LINE_COUNT];
};

static void show_text(GtkWidget *label, const char *text)
{
    label_printf(label, "%s", text);
    gtk_widget_set_visible(label, *text != '\0');
}

static void show_line(report *r, int line, const char *start, uint64_t count, const char *one,
                      const char *many)
{
    g_autofree char *text = count_text(count, one, many);
    label_printf(r->lines[line], "%s %s", start, text);
    gtk_widget_set_visible(gtk_widget_get_parent(r->lines[line]), count > 0);
}

static void show_losses(report *r, const plan *p)
{
    g_autoptr(GString) text = g_string_new(p->is_committed ? "Destroyed" : "Destroys");
    for (guint i = 0; i < MIN(p->losses->len, MAX_KINDS_NAMED); i++) {
        const loss_count *t = &g_array_index(p->losses, loss_count, i);
        g_string_append_printf(text, "%s %s ×%" G_GUINT64_FORMAT, i ? "," : "", t->kind, t->count);
    }
    label_printf(r->lines[LINE_LOSS], "%s%s", text->str,
                 p->losses->len > MAX_KINDS_NAMED ? " and more" : "");
    gtk_widget_set_visible(gtk_widget_get_parent(r->lines[LINE_LOSS]), p->losses->len > 0);
}

static void add_count(GString *text, const char *start, uint64_t count, const char *one,
                      const char *many)
{
    g_autofree char *counted = count_text(count, one, many);
    if (count)
        g_string_append_printf(text, "%s%s %s", text->len ? "\n" : "", start, counted);
}

static void show_outcome(report *r, const plan *p)
{
    const fell_outcome *o = &p->outcome;
    const bool is_past = p->is_committed;
    g_autofree char *price = price_text(o->price);
    label_printf(r->price, "%s %s", is_past ? "Cost" : "Costs", price);
    show_line(r, LINE_FILL, is_past ? "Filled" : "Fills", (uint64_t)llround(o->fill), "m³", "m³");
    show_line(r, LINE_CUT, is_past ? "Cut" : "Cuts", (uint64_t)llround(o->cut), "m³", "m³");
    show_line(r, LINE_FLOOD, is_past ? "Flooded" : "Floods", o->flooded, "vertex", "vertices");
    show_line(r, LINE_DRY, is_past ? "Dried" : "Dries", o->dried, "vertex", "vertices");
    show_line(r, LINE_BRIDGES, is_past ? "Built" : "Builds", p->structures[FELL_SUPPORT_BRIDGE],
              "bridge", "bridges");
    show_line(r, LINE_TUNNELS, is_past ? "Built" : "Builds", p->structures[FELL_SUPPORT_TUNNEL],
              "tunnel", "tunnels");
    show_losses(r, p);

    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *structure_price = price_text(p->structure_price);
    if (p->structure_price > 0)
        g_string_printf(text, "Of that, %s is for structures", structure_price);
    add_count(text, is_past ? "Removed" : "Removes", o->routes, "route", "routes");
    add_count(text, is_past ? "Moved" : "Moves", o->moved, "vertex", "vertices");
    if (p->order.tool == FELL_TOOL_PLACE)
        add_count(text, is_past ? "Placed" : "Places", o->placed, "object", "objects");
    if (p->order.tool == FELL_TOOL_RIVERS)
        add_count(text, "Placed", o->springs, "spring", "springs");
    if (o->highest > FELL_GREAT_HEIGHT)
        g_string_append_printf(text, "%sThe land reaches %.1f m, which is above 1024 m",
                               text->len ? "\n" : "", o->highest / 10.0);
    show_text(r->text, text->str);
}

void report_explain(report *r, const char *title, const char *text)
{
    label_printf(r->title, "%s", title);
    gtk_widget_remove_css_class(r->title, "error");
    label_printf(r->price, "%s", "");
    show_text(r->text, text);
    for (int i = 0; i < LINE_COUNT; i++)
        gtk_widget_hide(gtk_widget_get_parent(r->lines[i]));
    profile_show(r->profile, NULL);
}

void report_show(report *r, plan *p)
{
    g_autofree char *reason = p->status == FELL_OK ? g_strdup("") : error_text(&p->err);
    report_explain(r, p->status == FELL_OK ? p->title : "Refused", reason);
    if (p->status != FELL_OK)
        gtk_widget_add_css_class(r->title, "error");
    else if (!p->is_survey)
        show_outcome(r, p);
    profile_show(r->profile, p->profile);
}

static void draw_key(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cr, int width, int height,
                     void *color)
{
    const GdkRGBA rgba = rgba_of(*(const uint32_t *)color);
    gdk_cairo_set_source_rgba(cr, &rgba);
    cairo_arc(cr, width / 2.0, height / 2.0, width / 2.0, 0, 2 * G_PI);
    cairo_fill(cr);
}

report *report_new(map_session *session)
{
    static const uint32_t colors[LINE_COUNT] = {RISE_COLOR,   SINK_COLOR,   FLOOD_COLOR, DRY_COLOR,
                                                BRIDGE_COLOR, TUNNEL_COLOR, LOSS_COLOR};
    report *r = session_own(session, g_new0(report, 1), g_free);
    r->title = line_new("", "heading");
    r->price = line_new("", "heading numeric");
    r->text = paragraph_new("", "");
    r->card = styled(COLUMN(2, ROW(8, r->title, spacer_new(), r->price), r->text), "card padded");
    for (int i = 0; i < LINE_COUNT; i++) {
        GtkWidget *key = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", 10, "accessible-role",
                                      GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
        gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(key), draw_key, (void *)&colors[i], NULL);
        r->lines[i] = paragraph_new("", "numeric");
        gtk_widget_set_hexpand(r->lines[i], TRUE);
        gtk_box_append(GTK_BOX(r->card), ROW(6, key, r->lines[i]));
    }

    r->profile = profile_new();
    gtk_box_append(GTK_BOX(r->card), r->profile);
    return r;
}

GtkWidget *report_card(const report *r)
{
    return r->card;
}
