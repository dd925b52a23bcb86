/* Turns the pointer into plans: tried while it moves, and carried out when a button is let go. */
#include "land/land_editor.h"

#include "base/dialogs.h"
#include "base/widgets.h"

#include <fellmap/internal/rect.h>

#include <math.h>

enum {
    PREVIEW_DELAY_MS = 10,
    SLOW_MS = 150,
    ROUTE_REACH_PIXELS = 6,
};

/* A plan on its way through the session. */
typedef struct plan_job {
    land_editor *editor;
    plan *plan;
    uint64_t steps; /* The land editor's, before it. */
    guint slow_timer;
} plan_job;

bool land_editor_is_active(const land_editor *l)
{
    return l->tool && g_str_equal(commands_choice(l->session->commands, "tool"), l->tool->name);
}

static bool is_surveying(const land_editor *l)
{
    return g_str_equal(l->tool->name, "profile");
}

static void show(land_editor *l, plan *p)
{
    g_clear_pointer(&l->shown, plan_unref);
    l->shown = p ? plan_ref(p) : NULL;
    if (p)
        report_show(l->report, p);
    else
        report_explain(l->report, l->tool->title, l->tool->help);
    gtk_widget_queue_draw(GTK_WIDGET(l->session->canvas));
}

static void extend(GArray *points, fell_point next)
{
    if (!points->len || !same_point(g_array_index(points, fell_point, points->len - 1), next))
        g_array_append_val(points, next);
}

static plan *plan_at_pointer(const land_editor *l)
{
    const land_tool *t = l->tool;
    const bool is_turned = l->is_opposite && t->opposite != t->order;
    const char *title = !is_turned                        ? t->title
                        : t->opposite == FELL_TOOL_RAISE  ? "Raise"
                        : t->opposite == FELL_TOOL_LOWER  ? "Lower"
                        : t->opposite == FELL_TOOL_LOCK   ? "Lock"
                        : t->opposite == FELL_TOOL_UNLOCK ? "Unlock"
                                                          : "Remove";
    plan *p = plan_new(title, is_turned ? t->opposite : t->order);
    p->is_survey = is_surveying(l);
    p->kind = t->gesture == GESTURE_WAY ? g_strdup(t->name) : NULL;
    p->order.terrain = l->session->draft.terrain;
    settings_apply(l->settings, l->triangle, p);
    if (l->is_box) {
        p->order.area = fell_rect_between(g_array_index(l->trail, fell_point, 0), l->aim);
        p->order.radius = 0;
    } else {
        g_array_append_vals(p->points, l->trail->data, l->trail->len);
        extend(p->points, l->aim);
    }

    g_autofree char *verb = g_ascii_strdown(title, -1);
    p->label = t->settings & WITH(SEED) ? g_strdup_printf("%s at %d,%d, seed %u", verb, l->aim.x,
                                                          l->aim.y, p->order.seed)
                                        : g_strdup_printf("%s at %d,%d", verb, l->aim.x, l->aim.y);
    p->seen = canvas_visible(l->session->canvas);
    p->shrink = canvas_layout(l->session->canvas)->shrink;
    return p;
}

static fell_status run_trial(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                             fell_error *err)
{
    return plan_try(ctx, map, edit, ((plan_job *)data)->plan, err);
}

static fell_status run_for_good(const fell_context *ctx, fell_map *map, fell_edit **edit,
                                void *data, fell_error *err)
{
    return plan_apply(ctx, map, edit, ((plan_job *)data)->plan, err);
}

static void end_trial(void *data, fell_status status, const fell_error *err)
{
    const plan_job *j = data;
    j->plan->status = status;
    j->plan->err = *err;
    show(j->editor, j->plan);
}

static void stop_waiting(land_editor *l)
{
    g_clear_handle_id(&l->timer, g_source_remove);
}

static void end_for_good(void *data, fell_status status, const fell_error *err)
{
    const plan_job *j = data;
    land_editor *l = j->editor;
    g_autofree char *reason = status == FELL_ERROR_REFUSED ? error_text(err) : NULL;
    if (reason)
        page_toast(l->session->page, "%s", reason);
    else if (status != FELL_OK)
        dialog_error(GTK_WIDGET(l->session->page), "Nothing Was Changed", err);
    else if (l->steps == j->steps)
        page_toast(l->session->page, "That changed nothing");
    else
        ledger_charge(l->ledger, j->plan->outcome.price);
    if (status == FELL_OK && j->plan->order.tool == FELL_TOOL_QUAKE)
        settings_next_seed(l->settings);

    /* The result stays in sight until the pointer moves on. */
    stop_waiting(l);
    j->plan->is_committed = true;
    if (status == FELL_OK || reason)
        end_trial(data, status, err);
    else
        show(l, NULL);
}

static void free_plan_job(void *data)
{
    plan_job *j = data;
    g_clear_handle_id(&j->slow_timer, g_source_remove);
    plan_unref(j->plan);
    g_free(j);
}

static plan_job *plan_job_new(land_editor *l, plan *p)
{
    return g_memdup2(&(plan_job){l, p, .steps = l->steps}, sizeof(plan_job));
}

/* Or the last preview would pass for this one. */
static gboolean show_delay(void *data)
{
    plan_job *j = data;
    j->slow_timer = 0;
    show(j->editor, NULL);
    report_explain(j->editor->report, j->plan->title, "Working out what it would do…");
    return G_SOURCE_REMOVE;
}

static void try(land_editor *l, plan *p)
{
    plan_job *j = plan_job_new(l, p);
    j->slow_timer = g_timeout_add(SLOW_MS, show_delay, j);
    stop_waiting(l);
    session_try_change(l->session, (change){run_trial, end_trial, j, free_plan_job});
}

void land_editor_commit(land_editor *l, plan *p)
{
    stop_waiting(l);
    session_change(l->session, p->title,
                   (change){run_for_good, end_for_good, plan_job_new(l, p), free_plan_job});
}

/* A profile and a result stay when the pointer leaves, so that they can be read. */
static gboolean preview(void *data)
{
    land_editor *l = data;
    l->timer = 0;
    if (!land_editor_is_active(l))
        return G_SOURCE_REMOVE;
    g_autoptr(plan) p = l->has_aim ? plan_at_pointer(l) : NULL;
    if (p && (l->tool->gesture != GESTURE_WAY || p->points->len > 1))
        try(l, g_steal_pointer(&p));
    else if (!l->shown || (!l->shown->is_committed && !l->shown->is_survey))
        show(l, NULL);
    return G_SOURCE_REMOVE;
}

void land_editor_refresh(void *data)
{
    land_editor *l = data;
    if (!land_editor_is_active(l))
        return;
    /* The canvas draws no new land while a trial has the map. */
    if (!is_surveying(l) || l->trail->len)
        session_abort(l->session);
    if (!l->timer)
        l->timer = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, PREVIEW_DELAY_MS, preview, l, NULL);
    gtk_widget_queue_draw(GTK_WIDGET(l->session->canvas));
}

static fell_triangle triangle_at(vec2 exact)
{
    const double east = exact.x - floor(exact.x) - 0.5;
    const double south = exact.y - floor(exact.y) - 0.5;
    return fabs(east) > fabs(south) ? east > 0 ? FELL_TRIANGLE_EAST : FELL_TRIANGLE_WEST
           : south > 0              ? FELL_TRIANGLE_SOUTH
                                    : FELL_TRIANGLE_NORTH;
}

/* A drag that leaves the map goes on along its edge. Returns whether the aim is another. */
static bool take_aim(land_editor *l, const pointer *at)
{
    const land_editor before = *l;
    const cell_layout *map = canvas_layout(l->session->canvas);
    const int32_t inset = l->tool->is_on_tiles;
    if (at) {
        const fell_point wanted = inset ? at->cell : at->vertex;
        l->aim = (fell_point){CLAMP(wanted.x, 0, map->columns - inset),
                              CLAMP(wanted.y, 0, map->rows - inset)};
        l->has_aim = same_point(l->aim, wanted) || l->trail->len > 0;
        if (!l->is_pressed && l->tool->settings & WITH(PART))
            l->triangle = triangle_at(at->exact);
    } else {
        l->has_aim = false;
    }
    return l->has_aim != before.has_aim || !same_point(l->aim, before.aim) ||
           l->triangle != before.triangle;
}

static void follow_pointer(land_editor *l)
{
    if (!land_editor_is_active(l) || !take_aim(l, canvas_pointer(l->session->canvas)))
        return;
    if (l->is_pressed && l->tool->gesture == GESTURE_BRUSH && !l->is_box)
        extend(l->trail, l->aim);
    land_editor_refresh(l);
}

static void forget_trail(land_editor *l)
{
    g_array_set_size(l->trail, 0);
    l->is_pressed = l->is_opposite = l->is_box = false;
}

static void cancel(void *data)
{
    land_editor *l = data;
    forget_trail(l);
    session_abort(l->session);
    stop_waiting(l);
    show(l, NULL);
}

static void pick_level(land_editor *l)
{
    uint16_t height;
    session_abort(l->session);
    if (session_view(l->session) &&
        fell_view_read(session_view(l->session), FELL_PLANE_HEIGHT,
                       fell_rect_between(l->aim, l->aim), &height, 1, NULL) == FELL_OK)
        settings_pick_level(l->settings, height);
}

static void press(void *data, const pointer *at)
{
    land_editor *l = data;
    const land_tool *t = l->tool;
    take_aim(l, at);
    if (!l->has_aim)
        return;

    if (at->is_secondary && t->order == FELL_TOOL_LEVEL) {
        pick_level(l);
    } else if (at->is_secondary && t->opposite == t->order) {
        cancel(l);
    } else {
        l->is_pressed = true;
        l->is_opposite = at->is_secondary;
        l->is_box = at->has_shift && t->gesture == GESTURE_BRUSH;
        if (t->gesture != GESTURE_POINT && !l->trail->len)
            extend(l->trail, l->aim);
        if (l->is_opposite || l->is_box)
            land_editor_refresh(l);
    }
}

static void drag(void *l, const pointer *at G_GNUC_UNUSED)
{
    follow_pointer(l);
}

static double distance_to_leg(fell_point p, fell_point from, fell_point to)
{
    const vec2 leg = {to.x - from.x, to.y - from.y};
    const vec2 off = {p.x - from.x, p.y - from.y};
    const double along = (off.x * leg.x + off.y * leg.y) / fmax(leg.x * leg.x + leg.y * leg.y, 1);
    const double share = CLAMP(along, 0, 1);
    return hypot(off.x - share * leg.x, off.y - share * leg.y);
}

/* Makes the points those of the route nearest to the aim, if one is in reach. */
static void find_route(const land_editor *l, GArray *points)
{
    fell_inventory *inventory;
    session_abort(l->session);
    if (!session_view(l->session) ||
        fell_inventory_create(NULL, session_view(l->session), &inventory, NULL) != FELL_OK)
        return;

    double reach = 0.5 + ROUTE_REACH_PIXELS / layout_pitch(canvas_layout(l->session->canvas)).x;
    size_t count;
    const fell_route *routes = fell_inventory_routes(inventory, &count);
    for (size_t r = 0; r < count; r++) {
        for (size_t i = 1; i < routes[r].count; i++) {
            const double distance =
                distance_to_leg(l->aim, routes[r].tiles[i - 1], routes[r].tiles[i]);
            if (distance >= reach)
                continue;
            reach = distance;
            g_array_set_size(points, 0);
            g_array_append_vals(points, routes[r].tiles, (guint)routes[r].count);
        }
    }
    fell_inventory_destroy(inventory);
}

static void release(void *data, const pointer *at)
{
    land_editor *l = data;
    if (!l->is_pressed || !l->has_aim) {
        forget_trail(l);
        return;
    }

    g_autoptr(plan) p = plan_at_pointer(l);
    if (p->is_survey && p->points->len == 1)
        find_route(l, p->points);
    if (l->tool->gesture == GESTURE_WAY && (at->has_shift || p->points->len == 1)) {
        l->is_pressed = false;
        extend(l->trail, l->aim);
        return;
    }
    forget_trail(l);
    (p->is_survey ? try : land_editor_commit)(l, plan_ref(p));
}

void land_editor_set_tool(land_editor *l, const land_tool *t)
{
    static const tool pointing = {press, drag, release, cancel};
    session_set_tool(l->session, &pointing, l, t->hint);
    l->tool = t;
    l->has_aim = false;
    settings_show(l->settings, t->settings);
    cancel(l);
    follow_pointer(l);
    if (gtk_widget_get_parent(l->pane))
        gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(l->pane)), l->pane);
}

static gboolean press_key(land_editor *l, guint key)
{
    if (!land_editor_is_active(l))
        return GDK_EVENT_PROPAGATE;
    if (key == GDK_KEY_bracketleft || key == GDK_KEY_bracketright)
        settings_widen(l->settings, key == GDK_KEY_bracketleft ? -1 : 1);
    else if (key == GDK_KEY_Escape && l->trail->len)
        cancel(l);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static void follow_session(void *data, session_event event)
{
    land_editor *l = data;
    l->steps += event == SESSION_STEP;
    if (event == SESSION_RESTYLED)
        return;
    /* After a resize or a turn, the waypoints of an unfinished route would be other places. */
    forget_trail(l);
    show(l, NULL);
}

/* A footprint covers only what was in sight. */
static void follow_canvas(land_editor *l)
{
    if (!worker_is_busy(page_worker(l->session->page)) && l->has_aim &&
        !(l->shown && l->shown->is_committed))
        land_editor_refresh(l);
}

void land_editor_listen(land_editor *l)
{
    EditorCanvas *canvas = l->session->canvas;
    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), l);
    gtk_widget_add_controller(GTK_WIDGET(canvas), keys);
    g_signal_connect_swapped(canvas, "pointed", G_CALLBACK(follow_pointer), l);
    g_signal_connect_swapped(canvas, "moved", G_CALLBACK(follow_canvas), l);
    session_listen(l->session, follow_session, l);
}
