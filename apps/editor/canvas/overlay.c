#include "canvas/overlay.h"

#include <fellmap/internal/rect.h>

#include <math.h>

enum {
    SLACK = 8,
    MIN_OUTLINED_CELL = 6,
};

GdkRGBA rgba_of(uint32_t color)
{
    return (GdkRGBA){(float)(color >> 16 & 255) / 255, (float)(color >> 8 & 255) / 255,
                     (float)(color & 255) / 255, (float)(color >> 24) / 255};
}

static void set_color(cairo_t *cr, uint32_t color)
{
    const GdkRGBA rgba = rgba_of(color);
    gdk_cairo_set_source_rgba(cr, &rgba);
}

cairo_t *overlay_begin(EditorCanvas *canvas, GtkSnapshot *snapshot, fell_rect cells)
{
    const cell_layout *l = canvas_layout(canvas);
    const fell_rect seen =
        fell_rect_intersection(cells, fell_rect_padded(canvas_visible(canvas), 1));
    if (fell_rect_is_empty(seen))
        return NULL;

    vec2 from;
    vec2 to;
    layout_box(l, seen, &from, &to);
    return overlay_begin_box(canvas, snapshot, from, to);
}

cairo_t *overlay_begin_box(EditorCanvas *canvas, GtkSnapshot *snapshot, vec2 from, vec2 to)
{
    const vec2 origin = canvas_origin(canvas);
    from =
        (vec2){floor(MAX(from.x - origin.x - SLACK, 0)), floor(MAX(from.y - origin.y - SLACK, 0))};
    to = (vec2){ceil(MIN(to.x - origin.x + SLACK, gtk_widget_get_width(GTK_WIDGET(canvas)))),
                ceil(MIN(to.y - origin.y + SLACK, gtk_widget_get_height(GTK_WIDGET(canvas))))};
    if (to.x <= from.x || to.y <= from.y)
        return NULL;

    const graphene_rect_t box = {{(float)from.x, (float)from.y},
                                 {(float)(to.x - from.x), (float)(to.y - from.y)}};
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &box);
    cairo_translate(cr, -origin.x, -origin.y);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    return cr;
}

void overlay_stroke(cairo_t *cr, uint32_t color)
{
    set_color(cr, 0x90000000);
    cairo_set_line_width(cr, 4);
    cairo_stroke_preserve(cr);
    set_color(cr, color);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
}

/* Runs down each column, in steps of a pixel or a cell. */
static void trace_runs(cairo_t *cr, const cell_layout *l, const fell_cell_set *set, fell_rect seen)
{
    const vec2 pitch = layout_pitch(l);
    const int32_t step = MAX(1, (int32_t)(2 / pitch.y));
    for (int32_t x = seen.x; x < seen.x + seen.width; x += step) {
        for (int32_t y = seen.y; y < seen.y + seen.height; y += step) {
            const int32_t first = y;
            while (y < seen.y + seen.height && fell_cell_set_has(set, (fell_point){x, y}))
                y += step;
            const vec2 corner = layout_corner(l, (fell_point){x, first});
            if (y > first)
                cairo_rectangle(cr, corner.x, corner.y, step * pitch.x, (y - first) * pitch.y);
        }
    }
}

/* A level's columns are straight unless it is staggered, but they may be slanted. */
static void trace_level_runs(cairo_t *cr, const cell_layout *l, const fell_cell_set *set,
                             fell_rect seen)
{
    for (int32_t x = seen.x; x < seen.x + seen.width; x++) {
        for (int32_t y = seen.y; y < seen.y + seen.height; y++) {
            const int32_t first = y;
            while (y < seen.y + seen.height && fell_cell_set_has(set, (fell_point){x, y}))
                y++;
            if (y == first)
                continue;
            vec2 top[6];
            vec2 bottom[6];
            layout_outline(l, (fell_point){x, first}, top);
            layout_outline(l, (fell_point){x, y - 1}, bottom);
            cairo_move_to(cr, top[0].x, top[0].y);
            cairo_line_to(cr, top[1].x, top[1].y);
            cairo_line_to(cr, bottom[2].x, bottom[2].y);
            cairo_line_to(cr, bottom[3].x, bottom[3].y);
        }
    }
}

static void trace_cells(cairo_t *cr, const cell_layout *l, const fell_cell_set *set, fell_rect seen,
                        bool only_edges)
{
    for (int32_t i = 0; i < seen.width * seen.height; i++) {
        const fell_point cell = {seen.x + i % seen.width, seen.y + i / seen.width};
        vec2 corners[6];
        const int sides = fell_cell_set_has(set, cell) ? layout_outline(l, cell, corners) : 0;
        for (int side = 0; side < sides; side++) {
            if (only_edges && fell_cell_set_has(set, layout_neighbor(l, cell, side)))
                continue;
            if (only_edges || side == 0)
                cairo_move_to(cr, corners[side].x, corners[side].y);
            cairo_line_to(cr, corners[(side + 1) % sides].x, corners[(side + 1) % sides].y);
        }
    }
}

static void trace_area(cairo_t *cr, const cell_layout *l, const fell_cell_set *set, fell_rect seen)
{
    if (l->level && !fell_level_is_staggered(l->level))
        trace_level_runs(cr, l, set, seen);
    else if (!l->level && (l->cell < MIN_OUTLINED_CELL || l->grid == FELL_GRID_SQUARE))
        trace_runs(cr, l, set, seen);
    else
        trace_cells(cr, l, set, seen, false);
}

void overlay_cells(EditorCanvas *canvas, GtkSnapshot *snapshot, fell_cell_set cells, uint32_t line,
                   uint32_t tint)
{
    const cell_layout *l = canvas_layout(canvas);
    const fell_rect seen = fell_rect_intersection(cells.bounds, canvas_visible(canvas));
    cairo_t *cr = overlay_begin(canvas, snapshot, seen);
    if (!cr)
        return;

    const bool is_fine = l->cell >= MIN_OUTLINED_CELL;
    if (tint || !is_fine)
        trace_area(cr, l, &cells, seen);
    set_color(cr, is_fine ? tint : (line & 0xFFFFFF) | 0x90000000);
    cairo_fill(cr);
    if (is_fine) {
        trace_cells(cr, l, &cells, seen, true);
        overlay_stroke(cr, line);
    }
    cairo_destroy(cr);
}

void overlay_text(EditorCanvas *canvas, GtkSnapshot *snapshot, vec2 center, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(PangoLayout) words = gtk_widget_create_pango_layout(GTK_WIDGET(canvas), valid);
    pango_layout_set_alignment(words, PANGO_ALIGN_CENTER);

    int width;
    int height;
    pango_layout_get_pixel_size(words, &width, &height);

    const vec2 origin = canvas_origin(canvas);
    const GdkRGBA ground = rgba_of(0xA0000000);
    const GdkRGBA ink = rgba_of(0xFFFFFFFF);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot,
                           &(graphene_point_t){(float)round(center.x - origin.x - width / 2.0),
                                               (float)round(center.y - origin.y - height / 2.0)});
    gtk_snapshot_append_color(snapshot, &ground,
                              &(graphene_rect_t){{-2, 0}, {(float)width + 4, (float)height}});
    gtk_snapshot_append_layout(snapshot, words, &ink);
    gtk_snapshot_restore(snapshot);
}
