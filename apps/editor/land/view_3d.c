/* The 3D view: what is in sight on the canvas, tilted. A drag or the arrow keys turn it. */
#include "land/land_editor.h"

#include "base/widgets.h"
#include "land/scene_3d.h"

#include <math.h>

enum {
    MIN_WIDTH = 240,
    KEY_PIXELS = 20,
};

#define RADIANS_A_PIXEL 0.008
#define MIN_TILT 0.15
#define MAX_TILT 1.5

typedef struct view_3d {
    map_session *session;
    GtkWidget *widget, *caption, *area;
    GtkPicture *picture;
    viewpoint viewpoint, grabbed;
    scene_3d *scene;
    /* The background reader copies the land. */
    background_reader *reader;
    fell_rect wanted;
    fell_render_options render_options;
    scene_3d *copied;
    /* The painter draws the copy, so the map stays free meanwhile. */
    worker *painter;
    bool is_stale;
    bool is_refining; /* At twice the size, which smooths the edges. */
} view_3d;

typedef struct render_job {
    view_3d *owner;
    scene_3d *scene;
    viewpoint viewpoint;
    GdkTexture *picture;
} render_job;

static fell_status run_render(const fell_context *ctx, void *data, fell_error *err)
{
    render_job *p = data;
    return scene_3d_draw(ctx, p->scene, p->viewpoint, &p->picture, err);
}

static void paint(view_3d *v, bool refines);

static void end_render(void *data, fell_status status G_GNUC_UNUSED,
                       const fell_error *err G_GNUC_UNUSED)
{
    const render_job *p = data;
    view_3d *v = p->owner;
    static const char *const directions[] = {"north", "northeast", "east", "southeast",
                                             "south", "southwest", "west", "northwest"};
    gtk_picture_set_paintable(v->picture, (GdkPaintable *)p->picture);
    label_printf(v->caption, "Looking %s · heights ×%d · drag to turn",
                 directions[lround(p->viewpoint.turn / G_PI_4) & 7],
                 scene_3d_exaggeration(p->scene));
    if (v->is_stale || !v->is_refining)
        paint(v, !v->is_stale);
}

static void free_render(void *data)
{
    render_job *p = data;
    scene_3d_unref(p->scene);
    g_clear_object(&p->picture);
    g_free(p);
}

static void paint(view_3d *v, bool refines)
{
    v->is_stale = false;
    v->is_refining = refines;
    if (!v->scene || v->viewpoint.width < 1 || v->viewpoint.height < 1)
        return;
    render_job p = {v, scene_3d_ref(v->scene), .viewpoint = v->viewpoint};
    p.viewpoint.width <<= refines;
    p.viewpoint.height <<= refines;
    worker_start(v->painter, (job){run_render, end_render, g_memdup2(&p, sizeof p), free_render});
}

/* A rough picture that is under way is finished first, or a steady drag would show none. */
static void repaint(view_3d *v)
{
    if (worker_is_busy(v->painter) && !v->is_refining)
        v->is_stale = true;
    else
        paint(v, false);
}

static fell_status copy_land(const fell_context *ctx, void *data, fell_error *err)
{
    view_3d *v = data;
    return v->wanted.width ? scene_3d_create(ctx, fell_map_view(v->session->draft.map),
                                             v->render_options, v->wanted, &v->copied, err)
                           : FELL_OK;
}

static void end_copying(void *data, fell_status status G_GNUC_UNUSED,
                        const fell_error *err G_GNUC_UNUSED)
{
    view_3d *v = data;
    g_clear_pointer(&v->scene, scene_3d_unref);
    v->scene = g_steal_pointer(&v->copied);
    if (!v->scene) {
        worker_stop(v->painter);
        gtk_picture_set_paintable(v->picture, NULL);
    }
    repaint(v);
}

static void drop_copy(void *data)
{
    g_clear_pointer(&((view_3d *)data)->copied, scene_3d_unref);
}

static void follow_canvas(view_3d *v)
{
    const bool is_on = commands_is_on(v->session->commands, "tilt");
    if (!is_on && !v->wanted.width)
        return;
    session_restart_reader(v->session, v->reader);
    v->wanted = is_on ? canvas_visible(v->session->canvas) : (fell_rect){0};
    v->render_options = v->session->render_options;
    v->render_options.relief.locks = false;
    v->render_options.relief.mesh &= canvas_layout(v->session->canvas)->cell >= FELL_MIN_MESH_CELL;
}

static void follow_session(void *v, session_event event)
{
    if (event == SESSION_RESTYLED)
        follow_canvas(v);
}

static void resize(view_3d *v, int width, int height)
{
    v->viewpoint.width = width;
    v->viewpoint.height = height;
    follow_canvas(v);
    repaint(v);
}

static void grab(view_3d *v)
{
    v->grabbed = v->viewpoint;
    gtk_widget_grab_focus(v->area);
}

static void turn(view_3d *v, double across, double down)
{
    v->viewpoint.turn = v->grabbed.turn + across * RADIANS_A_PIXEL;
    v->viewpoint.tilt = fmin(fmax(v->grabbed.tilt + down * RADIANS_A_PIXEL, MIN_TILT), MAX_TILT);
    repaint(v);
}

static gboolean press_key(view_3d *v, guint key)
{
    const int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (!across && !down)
        return GDK_EVENT_PROPAGATE;
    grab(v);
    turn(v, across * KEY_PIXELS, down * KEY_PIXELS);
    return GDK_EVENT_STOP;
}

static void toggle(void *data)
{
    view_3d *v = data;
    GtkWidget *split = gtk_widget_get_parent(v->widget);
    gtk_widget_set_visible(v->widget, commands_is_on(v->session->commands, "tilt"));
    gtk_paned_set_position(GTK_PANED(split), gtk_widget_get_width(split) / 2);
    follow_canvas(v);
}

static void destroy(void *data)
{
    view_3d *v = data;
    worker_destroy(v->painter);
    g_clear_pointer(&v->scene, scene_3d_unref);
    g_free(v);
}

GtkWidget *view_3d_new(map_session *session)
{
    static const editor_command table[] = {{"tilt", "3D View", "3", toggle, .is_switch = true},
                                           {0}};
    view_3d *v = session_own(
        session, g_memdup2(&(view_3d){session, .viewpoint = {-0.35, .tilt = 0.62}}, sizeof *v),
        destroy);
    commands_add(session->commands, "Land", table, v);
    v->painter = worker_create();
    v->reader = session_add_reader(session, (job){copy_land, end_copying, v, drop_copy});
    v->area = g_object_new(GTK_TYPE_DRAWING_AREA, "focusable", TRUE, "accessible-role",
                           GTK_ACCESSIBLE_ROLE_IMG, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(v->area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   "The Land in 3D", -1);
    gtk_widget_set_cursor_from_name(v->area, "grab");
    v->picture = g_object_new(GTK_TYPE_PICTURE, "can-target", FALSE, NULL);
    v->caption = line_new("", "dim-label caption padded");

    GtkOverlay *stage = g_object_new(GTK_TYPE_OVERLAY, "child", v->area, "vexpand", TRUE, NULL);
    gtk_overlay_add_overlay(stage, GTK_WIDGET(v->picture));
    v->widget = styled(COLUMN(0, GTK_WIDGET(stage), v->caption), "view");
    g_object_set(v->widget, "visible", FALSE, "width-request", MIN_WIDTH, NULL);

    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(grab), v);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(turn), v);
    gtk_widget_add_controller(v->area, GTK_EVENT_CONTROLLER(drag));

    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), v);
    gtk_widget_add_controller(v->area, keys);
    g_signal_connect_swapped(v->area, "resize", G_CALLBACK(resize), v);
    g_signal_connect_swapped(session->canvas, "moved", G_CALLBACK(follow_canvas), v);
    session_listen(session, follow_session, v);
    return v->widget;
}
