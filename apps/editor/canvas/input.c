/* The canvas's pointer, wheel and keys. */
#include "canvas/private.h"

#include <fellmap/internal/rect.h>

#include <math.h>

enum {
    KEY_PIXELS = 64,
    WHEEL_PIXELS = 64,
};

static void note_modifiers(EditorCanvas *canvas, void *controller)
{
    const GdkModifierType state = gtk_event_controller_get_current_event_state(controller);
    canvas->pointer.has_shift = state & GDK_SHIFT_MASK;
    canvas->pointer.has_control = state & GDK_CONTROL_MASK;
}

static void locate(EditorCanvas *canvas)
{
    const cell_layout *l = &canvas->layout;
    const vec2 pixel = {canvas->origin.x + canvas->mouse.x, canvas->origin.y + canvas->mouse.y};
    const vec2 pitch = layout_pitch(l);
    pointer *p = &canvas->pointer;
    p->cell = layout_cell_at(l, pixel);
    p->exact = (vec2){pixel.x / pitch.x, pixel.y / pitch.y};
    p->vertex = layout_cell_at(l, (vec2){pixel.x + pitch.x / 2, pixel.y + pitch.y / 2});
    p->is_on_map = fell_rect_has_point((fell_rect){0, 0, l->columns, l->rows}, p->cell);
}

void canvas_repoint(EditorCanvas *canvas)
{
    const pointer before = canvas->pointer;
    locate(canvas);
    if (!canvas->tiles ||
        (before.exact.x == canvas->pointer.exact.x && before.exact.y == canvas->pointer.exact.y))
        return;
    if (canvas->grip == GRIP_TOOL && canvas->tool->drag)
        canvas->tool->drag(canvas->tool_data, &canvas->pointer);
    if (canvas->has_pointer)
        g_signal_emit_by_name(canvas, "pointed");
}

const pointer *canvas_pointer(EditorCanvas *canvas)
{
    return canvas->has_pointer || canvas->grip == GRIP_TOOL ? &canvas->pointer : NULL;
}

static void follow(EditorCanvas *canvas, vec2 mouse)
{
    canvas->mouse = mouse;
    if (canvas->grip == GRIP_PAN)
        canvas_move(canvas, (vec2){canvas->grabbed.x - mouse.x, canvas->grabbed.y - mouse.y});
    else
        canvas_repoint(canvas);
}

/* GTK merges the moves of one frame, and a fast curve would lose its bends. */
static void follow_history(EditorCanvas *canvas, GdkEvent *event, vec2 mouse)
{
    vec2 last;
    if (!event || gdk_event_get_event_type(event) != GDK_MOTION_NOTIFY ||
        !gdk_event_get_position(event, &last.x, &last.y))
        return;
    guint count = 0;
    g_autofree GdkTimeCoord *history = gdk_event_get_history(event, &count);
    for (guint i = 0; i < count; i++)
        follow(canvas, (vec2){mouse.x + history[i].axes[GDK_AXIS_X] - last.x,
                              mouse.y + history[i].axes[GDK_AXIS_Y] - last.y});
}

static void move(GtkEventController *motion, double x, double y, EditorCanvas *canvas)
{
    canvas->has_pointer = true;
    note_modifiers(canvas, motion);
    if (canvas->grip == GRIP_NONE)
        follow(canvas, (vec2){x, y});
}

/* So that Space and the arrows move the map, and do not open the menu that was last used. */
static void enter(GtkEventController *motion, double x, double y, EditorCanvas *canvas)
{
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(canvas)));
    if (GTK_IS_BUTTON(focus) && !gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER))
        gtk_widget_grab_focus(GTK_WIDGET(canvas));
    move(motion, x, y, canvas);
}

static void leave(EditorCanvas *canvas)
{
    canvas->has_pointer = canvas->has_space = false;
    canvas->pointer.exact.x = NAN;
    if (canvas->tiles)
        g_signal_emit_by_name(canvas, "pointed");
}

static void press(GtkGestureSingle *drag, double x, double y, EditorCanvas *canvas)
{
    gtk_widget_grab_focus(GTK_WIDGET(canvas));
    const guint button = gtk_gesture_single_get_current_button(drag);
    note_modifiers(canvas, drag);
    follow(canvas, (vec2){x, y});
    locate(canvas);
    canvas->pointer.is_secondary = button == GDK_BUTTON_SECONDARY;
    if (button == GDK_BUTTON_MIDDLE || canvas->has_space || !canvas->tool) {
        canvas->grip = GRIP_PAN;
        canvas->grabbed = (vec2){canvas->origin.x + x, canvas->origin.y + y};
        gtk_widget_set_cursor_from_name(GTK_WIDGET(canvas), "grabbing");
    } else if (canvas->tiles && button <= GDK_BUTTON_SECONDARY) {
        canvas->grip = GRIP_TOOL;
        if (canvas->tool->press)
            canvas->tool->press(canvas->tool_data, &canvas->pointer);
    }
}

static void drag_on(GtkGestureDrag *drag, double dx, double dy, EditorCanvas *canvas)
{
    vec2 start;
    gtk_gesture_drag_get_start_point(drag, &start.x, &start.y);
    const vec2 mouse = {start.x + dx, start.y + dy};
    note_modifiers(canvas, drag);
    if (canvas->grip == GRIP_TOOL)
        follow_history(canvas, gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(drag)),
                       mouse);
    follow(canvas, mouse);
}

static grip let_go(EditorCanvas *canvas)
{
    const grip old = canvas->grip;
    canvas->grip = GRIP_NONE;
    gtk_widget_set_cursor(GTK_WIDGET(canvas), NULL);
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
    return old;
}

static void release(EditorCanvas *canvas)
{
    if (let_go(canvas) == GRIP_TOOL && canvas->tool->release)
        canvas->tool->release(canvas->tool_data, &canvas->pointer);
    canvas->pointer.is_secondary = false;
}

void canvas_interrupt(EditorCanvas *canvas)
{
    if (canvas->grip == GRIP_TOOL && let_go(canvas) && canvas->tool->cancel)
        canvas->tool->cancel(canvas->tool_data);
}

void canvas_set_tool(EditorCanvas *canvas, const tool *t, void *data)
{
    canvas_interrupt(canvas);
    canvas->tool = t;
    canvas->tool_data = data;
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
}

static void pan(EditorCanvas *canvas, double dx, double dy)
{
    canvas_move(canvas, (vec2){canvas->origin.x + dx, canvas->origin.y + dy});
}

static void zoom_by(EditorCanvas *canvas, double steps)
{
    canvas->wheel += steps;
    const int whole = (int)canvas->wheel;
    canvas->wheel -= whole;
    if (whole)
        canvas_zoom(canvas, whole, canvas->mouse);
}

/* As in Tiled, the wheel scrolls, and with Ctrl it zooms. */
static gboolean scroll(GtkEventControllerScroll *wheel, double dx, double dy, EditorCanvas *canvas)
{
    note_modifiers(canvas, wheel);
    const double pixels =
        gtk_event_controller_scroll_get_unit(wheel) == GDK_SCROLL_UNIT_WHEEL ? WHEEL_PIXELS : 1;
    if (canvas->pointer.has_control)
        zoom_by(canvas, -dy * pixels / WHEEL_PIXELS);
    else if (canvas->pointer.has_shift)
        pan(canvas, (dx + dy) * pixels, 0);
    else
        pan(canvas, dx * pixels, dy * pixels);
    return GDK_EVENT_STOP;
}

static void begin_pinch(EditorCanvas *canvas)
{
    canvas_interrupt(canvas);
    canvas->pinched = 1;
}

static void pinch(EditorCanvas *canvas, double scale)
{
    zoom_by(canvas, 4 * log2(scale / canvas->pinched));
    canvas->pinched = scale;
}

static gboolean press_key(EditorCanvas *canvas, guint key, guint code G_GNUC_UNUSED,
                          GdkModifierType state)
{
    const int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    const int pixels = state & GDK_SHIFT_MASK ? 4 * KEY_PIXELS : KEY_PIXELS;
    if (across || down)
        pan(canvas, across * pixels, down * pixels);
    else if (key == GDK_KEY_space)
        canvas->has_space = true;
    else if (key == GDK_KEY_Escape && canvas->grip == GRIP_TOOL)
        canvas_interrupt(canvas);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static void release_key(EditorCanvas *canvas, guint key)
{
    canvas->has_space &= key != GDK_KEY_space;
}

static void *add(EditorCanvas *canvas, void *controller)
{
    gtk_widget_add_controller(GTK_WIDGET(canvas), controller);
    return controller;
}

void canvas_listen(EditorCanvas *canvas)
{
    void *motion = add(canvas, gtk_event_controller_motion_new());
    g_signal_connect(motion, "enter", G_CALLBACK(enter), canvas);
    g_signal_connect(motion, "motion", G_CALLBACK(move), canvas);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(leave), canvas);

    void *drag = add(canvas, g_object_new(GTK_TYPE_GESTURE_DRAG, "button", 0, NULL));
    g_signal_connect(drag, "drag-begin", G_CALLBACK(press), canvas);
    g_signal_connect(drag, "drag-update", G_CALLBACK(drag_on), canvas);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(release), canvas);
    g_signal_connect(
        add(canvas, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
        "scroll", G_CALLBACK(scroll), canvas);

    void *fingers = add(canvas, gtk_gesture_zoom_new());
    g_signal_connect_swapped(fingers, "begin", G_CALLBACK(begin_pinch), canvas);
    g_signal_connect_swapped(fingers, "scale-changed", G_CALLBACK(pinch), canvas);

    void *keys = add(canvas, gtk_event_controller_key_new());
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), canvas);
    g_signal_connect_swapped(keys, "key-released", G_CALLBACK(release_key), canvas);
}
