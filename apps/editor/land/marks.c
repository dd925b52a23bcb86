/* Draws over the map where a land tool points, and what its plan would do. */
#include "land/land_editor.h"

#include "canvas/overlay.h"
#include "land/numbers.h"
#include "land/relief.h"
#include "map/tools.h"

#include <math.h>

enum {
    RING_PIXELS = 11,
    TAG_PIXELS = 34,
    NEW_HEIGHT_PIXELS = 14,
    STRUCTURE_PIXELS = 9,
};

static vec2 place_of(const land_editor *l, fell_point point, bool is_tile)
{
    const vec2 pitch = layout_pitch(canvas_layout(l->session->canvas));
    return (vec2){(point.x + 0.5 * is_tile) * pitch.x, (point.y + 0.5 * is_tile) * pitch.y};
}

/* For a drawing around some cells that reaches so many pixels farther. */
static cairo_t *begin(const land_editor *l, GtkSnapshot *snapshot, fell_rect cells, double pixels)
{
    const double pitch = layout_pitch(canvas_layout(l->session->canvas)).x;
    return overlay_begin(l->session->canvas, snapshot,
                         fell_rect_padded(cells, 1 + (int32_t)(pixels / pitch)));
}

static fell_rect around(const GArray *points)
{
    fell_rect box = {0};
    for (guint i = 0; i < points->len; i++) {
        const fell_point point = g_array_index(points, fell_point, i);
        box = fell_rect_union(box, fell_rect_between(point, point));
    }
    return box;
}

static void draw_footprint(void *data, GtkSnapshot *snapshot)
{
    const land_editor *l = data;
    if (!land_editor_is_active(l) || !l->shown || !l->shown->footprint.tints)
        return;
    const footprint *f = &l->shown->footprint;
    EditorCanvas *canvas = l->session->canvas;
    const double side = layout_pitch(canvas_layout(canvas)).x * f->step;
    const vec2 start = canvas_origin(canvas);
    const graphene_rect_t box = {
        {(float)((f->samples.x - 0.5) * side - start.x),
         (float)((f->samples.y - 0.5) * side - start.y)},
        {(float)(f->samples.width * side), (float)(f->samples.height * side)}};
    gtk_snapshot_append_texture(snapshot, f->tints, &box);
}

static void draw_new_heights(EditorCanvas *canvas, GtkSnapshot *snapshot, const footprint *f)
{
    for (int32_t i = 0; i < f->samples.width * f->samples.height; i++) {
        const fell_point vertex = {f->samples.x + i % f->samples.width,
                                   f->samples.y + i / f->samples.width};
        if (f->after[i] != f->before[i] &&
            fell_rect_has_point(fell_rect_padded(canvas_visible(canvas), 1), vertex))
            relief_draw_height(canvas, snapshot, vertex, NEW_HEIGHT_PIXELS, f->after[i],
                               f->after[i] > f->before[i] ? 0xFFB84A00 : 0xFF6B21B0);
    }
}

static void draw_losses(const land_editor *l, GtkSnapshot *snapshot, const GArray *tiles)
{
    const double arm = fmax(0.3 * layout_pitch(canvas_layout(l->session->canvas)).x, 2);
    cairo_t *cr = tiles->len ? begin(l, snapshot, around(tiles), arm) : NULL;
    if (!cr)
        return;
    for (guint i = 0; i < tiles->len; i++) {
        const vec2 at = place_of(l, g_array_index(tiles, fell_point, i), true);
        for (int side = -1; side <= 1; side += 2) {
            cairo_move_to(cr, at.x - arm, at.y - side * arm);
            cairo_line_to(cr, at.x + arm, at.y + side * arm);
        }
    }

    const GdkRGBA ink = rgba_of(LOSS_COLOR);
    gdk_cairo_set_source_rgba(cr, &ink);
    cairo_set_line_width(cr, CLAMP(arm / 2, 1, 3));
    cairo_stroke(cr);
    cairo_destroy(cr);
}

static void draw_structures(const land_editor *l, cairo_t *cr, const GArray *profile,
                            fell_support support, uint32_t color)
{
    const fell_waymark *marks = (const fell_waymark *)(void *)profile->data;
    for (guint i = 0; i < profile->len; i++) {
        const vec2 at = place_of(l, marks[i].tile, true);
        if (marks[i].support == support && (i == 0 || marks[i - 1].support != support))
            cairo_move_to(cr, at.x, at.y);
        if (marks[i].support == support)
            cairo_line_to(cr, at.x, at.y);
    }

    const GdkRGBA ink = rgba_of(color);
    cairo_save(cr);
    gdk_cairo_set_source_rgba(cr, &ink);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_width(cr, STRUCTURE_PIXELS);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void draw_way(const land_editor *l, GtkSnapshot *snapshot, const plan *p)
{
    cairo_t *cr = begin(l, snapshot, around(p->line), STRUCTURE_PIXELS);
    if (!cr)
        return;

    const fell_waymark *marks = (const fell_waymark *)(void *)p->profile->data;
    draw_structures(l, cr, p->profile, FELL_SUPPORT_TUNNEL, TUNNEL_COLOR);
    draw_structures(l, cr, p->profile, FELL_SUPPORT_BRIDGE, BRIDGE_COLOR);
    for (guint i = 0; i < p->profile->len; i++) {
        const vec2 at = place_of(l, marks[i].tile, true);
        const bool is_straight = i > 0 && i + 1 < p->profile->len &&
                                 marks[i - 1].tile.x + marks[i + 1].tile.x == 2 * marks[i].tile.x &&
                                 marks[i - 1].tile.y + marks[i + 1].tile.y == 2 * marks[i].tile.y;
        if (!is_straight)
            cairo_line_to(cr, at.x, at.y);
    }

    const vec2 start = place_of(l, marks->tile, true);
    cairo_new_sub_path(cr);
    cairo_arc(cr, start.x, start.y, 3, 0, 2 * G_PI);
    overlay_stroke(cr, p->status == FELL_OK ? CURSOR_COLOR : LOSS_COLOR);
    cairo_destroy(cr);
}

/* A line leads there from the pointer, since it may be far off. */
static void draw_refusal(const land_editor *l, GtkSnapshot *snapshot, const plan *p)
{
    const fell_point culprit = p->outcome.refused_at;
    const fell_point aim = l->has_aim && land_editor_is_active(l) ? l->aim : culprit;
    cairo_t *cr = begin(l, snapshot, fell_rect_between(aim, culprit), RING_PIXELS);
    if (!cr)
        return;

    const vec2 at = place_of(
        l, culprit, p->outcome.refusal == FELL_REFUSAL_SITE && p->order.tool != FELL_TOOL_DRAIN);
    const vec2 from = place_of(l, aim, l->tool->is_on_tiles);
    cairo_arc(cr, at.x, at.y, RING_PIXELS, 0, 2 * G_PI);
    cairo_new_sub_path(cr);
    cairo_arc(cr, at.x, at.y, 1.5, 0, 2 * G_PI);
    overlay_stroke(cr, LOSS_COLOR);
    if (hypot(at.x - from.x, at.y - from.y) > 2 * RING_PIXELS && p->profile->len == 0) {
        cairo_set_dash(cr, (const double[]){2, 7}, 2, 0);
        cairo_move_to(cr, from.x, from.y);
        cairo_line_to(cr, at.x, at.y);
        overlay_stroke(cr, LOSS_COLOR);
    }
    cairo_destroy(cr);
}

static void trace_tile(const land_editor *l, cairo_t *cr, unsigned triangles)
{
    const vec2 center = place_of(l, l->aim, true);
    if (triangles)
        cairo_move_to(cr, center.x, center.y);
    for (unsigned i = 0; i < (triangles ? 2U : 4U); i++) {
        const vec2 corner =
            place_of(l,
                     (fell_point){l->aim.x + (int32_t)((l->triangle + i + 1) / 2 % 2),
                                  l->aim.y + (int32_t)((l->triangle + i) / 2 % 2)},
                     false);
        cairo_line_to(cr, corner.x, corner.y);
    }
    cairo_close_path(cr);
}

static void draw_cursor(const land_editor *l, GtkSnapshot *snapshot)
{
    const bool is_tile = l->tool->is_on_tiles;
    const double pitch = layout_pitch(canvas_layout(l->session->canvas)).x;
    const int32_t radius = l->is_box ? 0 : settings_radius(l->settings);
    const double reach = fmax((radius + 0.5) * pitch, 3);
    const fell_rect box = fell_rect_union(around(l->trail), fell_rect_between(l->aim, l->aim));
    cairo_t *cr = begin(l, snapshot, box, reach);
    if (!cr)
        return;

    const vec2 at = place_of(l, l->aim, is_tile);
    if (l->is_box) {
        const vec2 corner = place_of(l, (fell_point){box.x, box.y}, is_tile);
        cairo_rectangle(cr, corner.x - pitch / 2, corner.y - pitch / 2, box.width * pitch,
                        box.height * pitch);
    } else if (is_tile && radius == 0 && pitch > RING_PIXELS) {
        trace_tile(l, cr, l->shown ? l->shown->order.triangles : 0);
    } else {
        cairo_arc(cr, at.x, at.y, radius ? reach : fmin(reach, RING_PIXELS / 2.0), 0, 2 * G_PI);
    }

    overlay_stroke(cr, CURSOR_COLOR);
    for (guint i = 0; i < l->trail->len && !l->is_box; i++) {
        const vec2 point = place_of(l, g_array_index(l->trail, fell_point, i), is_tile);
        if (i == 0 || l->tool->gesture == GESTURE_WAY)
            cairo_move_to(cr, point.x, point.y);
        cairo_line_to(cr, point.x, point.y);
    }

    cairo_set_source_rgba(cr, 1, 1, 1, l->tool->gesture == GESTURE_WAY ? 1 : 0.3);
    cairo_set_line_width(cr, l->tool->gesture == GESTURE_WAY ? 8 : 2 * reach);
    cairo_stroke(cr);
    cairo_destroy(cr);
}

static void draw_tag(const land_editor *l, GtkSnapshot *snapshot, const plan *p)
{
    g_autofree char *price = price_text(p->outcome.price);
    const vec2 at = place_of(l, l->aim, l->tool->is_on_tiles);
    const double reach = p->order.radius * layout_pitch(canvas_layout(l->session->canvas)).x;
    if (p->status != FELL_OK || p->outcome.price)
        overlay_text(l->session->canvas, snapshot,
                     (vec2){at.x, at.y + TAG_PIXELS + (reach < 3 * TAG_PIXELS ? reach : 0)},
                     p->status == FELL_OK ? price : "Refused");
}

static void draw(void *data, GtkSnapshot *snapshot)
{
    const land_editor *l = data;
    const plan *p = l->shown;
    if (!land_editor_is_active(l))
        return;
    if (p && p->footprint.tints && p->footprint.step == 1 && relief_shows_heights(l->session))
        draw_new_heights(l->session->canvas, snapshot, &p->footprint);
    if (p && !p->is_committed && p->status == FELL_OK)
        draw_losses(l, snapshot, p->lost_tiles);
    if (p && p->profile->len && (!p->is_committed || p->status != FELL_OK))
        draw_way(l, snapshot, p);
    if (l->has_aim)
        draw_cursor(l, snapshot);
    if (p && p->status == FELL_ERROR_REFUSED)
        draw_refusal(l, snapshot, p);
    if (p && l->has_aim && !p->is_committed)
        draw_tag(l, snapshot, p);
}

void land_marks_add(land_editor *l)
{
    canvas_add_overlay(l->session->canvas, draw_footprint, l);
    relief_add(l->session);
    canvas_add_overlay(l->session->canvas, draw, l);
}
