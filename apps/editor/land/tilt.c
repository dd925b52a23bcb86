/* The 3D view: what is in sight on the canvas, tilted. A drag or the arrow keys turn it. */
#include "land/landscaper.h"

#include "base/widgets.h"
#include "land/diorama.h"

#include <math.h>

enum {
    LEAST_WIDTH = 240,
    KEY_PIXELS = 20,
};

#define RADIANS_A_PIXEL 0.008
#define LEAST_TILT 0.15
#define MOST_TILT 1.5

typedef struct tilt {
    desk *desk;
    GtkWidget *widget, *caption, *area;
    GtkPicture *picture;
    viewpoint viewpoint, grabbed;
    diorama *diorama;
    /* The watcher copies the land. */
    watcher *watcher;
    fell_rect wanted;
    fell_render_options look;
    diorama *copied;
    /* The painter draws the copy, so the map stays free meanwhile. */
    worker *painter;
    bool is_stale;
    bool is_refining; /* At twice the size, which smooths the edges. */
} tilt;

typedef struct painting {
    tilt *tilt;
    diorama *diorama;
    viewpoint viewpoint;
    GdkTexture *picture;
} painting;

static fell_status run_painting(const fell_context *ctx, void *data, fell_error *err)
{
    painting *p = data;
    return diorama_draw(ctx, p->diorama, p->viewpoint, &p->picture, err);
}

static void paint(tilt *t, bool refines);

static void end_painting(void *data, fell_status status G_GNUC_UNUSED,
                         const fell_error *err G_GNUC_UNUSED)
{
    const painting *p = data;
    tilt *t = p->tilt;
    static const char *const directions[] = {"north", "northeast", "east", "southeast",
                                             "south", "southwest", "west", "northwest"};
    gtk_picture_set_paintable(t->picture, (GdkPaintable *)p->picture);
    label_printf(t->caption, "Looking %s · heights ×%d · drag to turn",
                 directions[lround(p->viewpoint.turn / G_PI_4) & 7],
                 diorama_exaggeration(p->diorama));
    if (t->is_stale || !t->is_refining)
        paint(t, !t->is_stale);
}

static void free_painting(void *data)
{
    painting *p = data;
    diorama_unref(p->diorama);
    g_clear_object(&p->picture);
    g_free(p);
}

static void paint(tilt *t, bool refines)
{
    t->is_stale = false;
    t->is_refining = refines;
    if (!t->diorama || t->viewpoint.width < 1 || t->viewpoint.height < 1)
        return;
    painting p = {t, diorama_ref(t->diorama), .viewpoint = t->viewpoint};
    p.viewpoint.width <<= refines;
    p.viewpoint.height <<= refines;
    worker_start(t->painter,
                 (job){run_painting, end_painting, g_memdup2(&p, sizeof p), free_painting});
}

/* A rough picture that is under way is finished first, or a steady drag would show none. */
static void repaint(tilt *t)
{
    if (worker_is_busy(t->painter) && !t->is_refining)
        t->is_stale = true;
    else
        paint(t, false);
}

static fell_status copy_land(const fell_context *ctx, void *data, fell_error *err)
{
    tilt *t = data;
    return t->wanted.width ? diorama_create(ctx, fell_map_view(t->desk->draft.map), t->look,
                                            t->wanted, &t->copied, err)
                           : FELL_OK;
}

static void end_copying(void *data, fell_status status G_GNUC_UNUSED,
                        const fell_error *err G_GNUC_UNUSED)
{
    tilt *t = data;
    g_clear_pointer(&t->diorama, diorama_unref);
    t->diorama = g_steal_pointer(&t->copied);
    if (!t->diorama) {
        worker_stop(t->painter);
        gtk_picture_set_paintable(t->picture, NULL);
    }
    repaint(t);
}

static void drop_copy(void *data)
{
    g_clear_pointer(&((tilt *)data)->copied, diorama_unref);
}

static void follow_canvas(tilt *t)
{
    const bool is_on = commands_is_on(t->desk->commands, "tilt");
    if (!is_on && !t->wanted.width)
        return;
    desk_rewatch(t->desk, t->watcher);
    t->wanted = is_on ? canvas_visible(t->desk->canvas) : (fell_rect){0};
    t->look = t->desk->look;
    t->look.relief.locks = false;
    t->look.relief.mesh &= canvas_layout(t->desk->canvas)->cell >= FELL_MIN_MESH_CELL;
}

static void follow_desk(void *t, desk_event event)
{
    if (event == DESK_RESTYLED)
        follow_canvas(t);
}

static void resize(tilt *t, int width, int height)
{
    t->viewpoint.width = width;
    t->viewpoint.height = height;
    follow_canvas(t);
    repaint(t);
}

static void grab(tilt *t)
{
    t->grabbed = t->viewpoint;
    gtk_widget_grab_focus(t->area);
}

static void turn(tilt *t, double across, double down)
{
    t->viewpoint.turn = t->grabbed.turn + across * RADIANS_A_PIXEL;
    t->viewpoint.tilt = fmin(fmax(t->grabbed.tilt + down * RADIANS_A_PIXEL, LEAST_TILT), MOST_TILT);
    repaint(t);
}

static gboolean press_key(tilt *t, guint key)
{
    const int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (!across && !down)
        return GDK_EVENT_PROPAGATE;
    grab(t);
    turn(t, across * KEY_PIXELS, down * KEY_PIXELS);
    return GDK_EVENT_STOP;
}

static void toggle(void *data)
{
    tilt *t = data;
    GtkWidget *split = gtk_widget_get_parent(t->widget);
    gtk_widget_set_visible(t->widget, commands_is_on(t->desk->commands, "tilt"));
    gtk_paned_set_position(GTK_PANED(split), gtk_widget_get_width(split) / 2);
    follow_canvas(t);
}

static void destroy(void *data)
{
    tilt *t = data;
    worker_destroy(t->painter);
    g_clear_pointer(&t->diorama, diorama_unref);
    g_free(t);
}

GtkWidget *land_tilt_new(desk *d)
{
    static const command table[] = {{"tilt", "3D View", "3", toggle, .is_switch = true}, {0}};
    tilt *t =
        desk_keep(d, g_memdup2(&(tilt){d, .viewpoint = {-0.35, .tilt = 0.62}}, sizeof *t), destroy);
    commands_add(d->commands, "Land", table, t);
    t->painter = worker_create();
    t->watcher = desk_watch(d, (job){copy_land, end_copying, t, drop_copy});
    t->area = g_object_new(GTK_TYPE_DRAWING_AREA, "focusable", TRUE, "accessible-role",
                           GTK_ACCESSIBLE_ROLE_IMG, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(t->area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   "The Land in 3D", -1);
    gtk_widget_set_cursor_from_name(t->area, "grab");
    t->picture = g_object_new(GTK_TYPE_PICTURE, "can-target", FALSE, NULL);
    t->caption = line_new("", "dim-label caption padded");
    GtkOverlay *stage = g_object_new(GTK_TYPE_OVERLAY, "child", t->area, "vexpand", TRUE, NULL);
    gtk_overlay_add_overlay(stage, GTK_WIDGET(t->picture));
    t->widget = styled(COLUMN(0, GTK_WIDGET(stage), t->caption), "view");
    g_object_set(t->widget, "visible", FALSE, "width-request", LEAST_WIDTH, NULL);
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(grab), t);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(turn), t);
    gtk_widget_add_controller(t->area, GTK_EVENT_CONTROLLER(drag));
    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), t);
    gtk_widget_add_controller(t->area, keys);
    g_signal_connect_swapped(t->area, "resize", G_CALLBACK(resize), t);
    g_signal_connect_swapped(d->canvas, "moved", G_CALLBACK(follow_canvas), t);
    desk_listen(d, follow_desk, t);
    return t->widget;
}
