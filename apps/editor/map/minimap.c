/* The whole map in a corner, while some of it is out of sight. A click or a drag goes there. */
#include "map/parts.h"

#include "base/widgets.h"
#include "canvas/overlay.h"

enum {
    SIDE = 168,
    MIN_SIDE = 24,
};

typedef struct minimap {
    map_session *session;
    GtkWidget *widget, *frame;
    GtkPicture *picture;
    GdkTexture *drawn; /* The background reader's. */
} minimap;

static GdkTexture *draw_level(const fell_level *level)
{
    const fell_point size = fell_level_size(level);
    const double scale = 2.0 * SIDE / MAX(MAX(size.x, size.y), 1);
    const fell_rect all = {0, 0, MAX((int32_t)(size.x * scale), 1),
                           MAX((int32_t)(size.y * scale), 1)};
    uint32_t *pixels = g_new(uint32_t, (size_t)all.width * (size_t)all.height);
    fell_level_draw(level, scale, all, pixels, (size_t)all.width);
    return texture_take(pixels, all.width, all.height);
}

static fell_status draw_map(const fell_context *ctx G_GNUC_UNUSED, void *data,
                            fell_error *err G_GNUC_UNUSED)
{
    minimap *m = data;
    if (m->session->draft.level) {
        m->drawn = draw_level(m->session->draft.level);
        return FELL_OK;
    }

    const fell_view *view = fell_map_view(m->session->draft.map);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const int32_t longest = MAX(all.width, all.height);
    fell_render_options render_options = {.cell = CLAMP(SIDE / longest + 1, 1, 8),
                                          .terrain = m->session->draft.terrain,
                                          .shrink = 1,
                                          .relief.contours = FELL_NO_CONTOURS};
    while (longest / render_options.shrink > 2 * SIDE)
        render_options.shrink *= 2;
    m->drawn = texture_render(view, &render_options);
    return FELL_OK;
}

static void follow_canvas(minimap *m)
{
    const cell_layout *l = canvas_layout(m->session->canvas);
    const vec2 size = layout_size(l);
    const vec2 corner = canvas_origin(m->session->canvas);
    GtkWidget *canvas = GTK_WIDGET(m->session->canvas);
    const bool shows_all = corner.x <= 0 && corner.y <= 0 &&
                           corner.x + gtk_widget_get_width(canvas) >= size.x &&
                           corner.y + gtk_widget_get_height(canvas) >= size.y;
    /* Not by its visibility, since the canvas also moves while widgets are being laid out. */
    const bool is_shown = commands_is_on(m->session->commands, "minimap") && !shows_all &&
                          gtk_picture_get_paintable(m->picture);
    gtk_widget_set_opacity(m->widget, is_shown);
    gtk_widget_set_can_target(m->widget, is_shown);
    gtk_widget_queue_draw(m->frame);
}

static void show_map(void *data, fell_status status G_GNUC_UNUSED,
                     const fell_error *err G_GNUC_UNUSED)
{
    minimap *m = data;
    const vec2 size = layout_size(canvas_layout(m->session->canvas));
    const double scale = SIDE / MAX(size.x, size.y);
    gtk_widget_set_size_request(m->widget, MAX((int)(size.x * scale), MIN_SIDE),
                                MAX((int)(size.y * scale), MIN_SIDE));
    gtk_picture_set_paintable(m->picture, (GdkPaintable *)m->drawn);
    follow_canvas(m);
}

static void end_run(void *data)
{
    g_clear_object(&((minimap *)data)->drawn);
}

static void draw_frame(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cr, int width, int height,
                       void *data)
{
    const minimap *m = data;
    EditorCanvas *canvas = m->session->canvas;
    const vec2 size = layout_size(canvas_layout(canvas));
    const vec2 origin = canvas_origin(canvas);
    const vec2 from = {MAX(origin.x, 0), MAX(origin.y, 0)};
    const vec2 to = {MIN(origin.x + gtk_widget_get_width(GTK_WIDGET(canvas)), size.x),
                     MIN(origin.y + gtk_widget_get_height(GTK_WIDGET(canvas)), size.y)};
    const vec2 scale = {width / size.x, height / size.y};
    cairo_rectangle(cr, from.x * scale.x, from.y * scale.y, MAX((to.x - from.x) * scale.x, 2),
                    MAX((to.y - from.y) * scale.y, 2));
    overlay_stroke(cr, CURSOR_COLOR);
}

static void go(GtkGesture *drag, double dx G_GNUC_UNUSED, double dy G_GNUC_UNUSED, minimap *m)
{
    const vec2 size = layout_size(canvas_layout(m->session->canvas));
    vec2 at;
    if (gtk_gesture_get_bounding_box_center(drag, &at.x, &at.y))
        canvas_center_on_pixel(m->session->canvas,
                               (vec2){at.x * size.x / gtk_widget_get_width(m->widget),
                                      at.y * size.y / gtk_widget_get_height(m->widget)});
}

static void toggle(void *m)
{
    follow_canvas(m);
}

GtkWidget *minimap_new(map_session *session)
{
    static const editor_command table[] = {{"minimap", "Minimap", "m", toggle, .is_switch = true},
                                           {0}};
    minimap *m = session_own(session, g_memdup2(&(minimap){.session = session}, sizeof *m), g_free);
    commands_add(session->commands, "View", table, m);
    commands_switch(session->commands, "minimap", true);
    m->picture = g_object_new(GTK_TYPE_PICTURE, "content-fit", GTK_CONTENT_FIT_FILL, NULL);
    m->frame = gtk_drawing_area_new();
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(m->frame), draw_frame, m, NULL);
    m->widget = g_object_new(GTK_TYPE_OVERLAY, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_END,
                             "margin-end", 10, "margin-bottom", 10, "opacity", 0.0, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(m->widget), GTK_WIDGET(m->picture));
    gtk_overlay_add_overlay(GTK_OVERLAY(m->widget), m->frame);

    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect(drag, "drag-begin", G_CALLBACK(go), m);
    g_signal_connect(drag, "drag-update", G_CALLBACK(go), m);
    gtk_widget_add_controller(m->widget, GTK_EVENT_CONTROLLER(drag));
    g_signal_connect_swapped(session->canvas, "moved", G_CALLBACK(follow_canvas), m);
    session_add_reader(session, (job){draw_map, show_map, m, end_run});
    return widget_describe(styled(m->widget, "minimap"), "Minimap");
}
