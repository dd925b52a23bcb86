#include "import/crop_box.h"

#include "canvas/overlay.h"

#include <fellmap/internal/rect.h>

enum {
    LABEL_DROP_PIXELS = 14,
    MIN_BOX_PIXELS = 8, /* Anything smaller was a click. */
};

typedef struct crop_box {
    EditorCanvas *canvas;
    void (*drawn)(void *data, fell_rect tiles);
    void *data;
    fell_point anchor;
    fell_rect tiles; /* Empty between drags. */
} crop_box;

static void drag(void *data, const pointer *p)
{
    crop_box *b = data;
    const cell_layout *l = canvas_layout(b->canvas);
    b->tiles = fell_rect_intersection(fell_rect_between(b->anchor, p->cell),
                                      (fell_rect){0, 0, l->columns, l->rows});
    gtk_widget_queue_draw(GTK_WIDGET(b->canvas));
}

static void press(void *data, const pointer *p)
{
    ((crop_box *)data)->anchor = p->cell;
}

static void cancel(void *data)
{
    crop_box *b = data;
    b->tiles = (fell_rect){0};
    gtk_widget_queue_draw(GTK_WIDGET(b->canvas));
}

static void release(void *data, const pointer *p)
{
    crop_box *b = data;
    drag(b, p);
    const fell_rect tiles = b->tiles;
    cancel(b);

    if (MIN(tiles.width, tiles.height) * layout_pitch(canvas_layout(b->canvas)).x >= MIN_BOX_PIXELS)
        b->drawn(b->data, tiles);
}

static void draw(void *data, GtkSnapshot *snapshot)
{
    const crop_box *b = data;
    const cell_layout *l = canvas_layout(b->canvas);
    const fell_rect all = {0, 0, l->columns, l->rows};
    cairo_t *cr = fell_rect_is_empty(b->tiles) ? NULL : overlay_begin(b->canvas, snapshot, all);
    if (!cr)
        return;

    vec2 from;
    vec2 to;
    layout_box(l, b->tiles, &from, &to);
    cairo_rectangle(cr, 0, 0, layout_size(l).x, layout_size(l).y);
    cairo_rectangle(cr, from.x, from.y, to.x - from.x, to.y - from.y);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.4);
    cairo_fill(cr);

    cairo_rectangle(cr, from.x, from.y, to.x - from.x, to.y - from.y);
    overlay_stroke(cr, 0xFFFFFFFF);
    cairo_destroy(cr);

    g_autofree char *size = g_strdup_printf("%d×%d", b->tiles.width + 1, b->tiles.height + 1);
    overlay_text(b->canvas, snapshot, (vec2){(from.x + to.x) / 2, to.y + LABEL_DROP_PIXELS}, size);
}

void crop_box_add(EditorCanvas *canvas, void (*drawn)(void *data, fell_rect tiles), void *data)
{
    static const tool cropping = {press, drag, release, cancel};
    crop_box *b = g_new(crop_box, 1);
    *b = (crop_box){.canvas = canvas, .drawn = drawn, .data = data};
    g_object_set_data_full(G_OBJECT(canvas), "crop-box", b, g_free);
    canvas_set_tool(canvas, &cropping, b);
    canvas_add_overlay(canvas, draw, b);
}
