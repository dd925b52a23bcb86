/* Turns the pointer into plans: tried while it moves, and carried out when a button is let go. */
#include "land/landscaper.h"

#include "base/dialogs.h"
#include "base/widgets.h"

#include <fellmap/internal/rect.h>

#include <math.h>

enum {
    PREVIEW_DELAY_MS = 10,
    PATIENCE_MS = 150,
    ROUTE_REACH_PIXELS = 6,
};

/* A plan on its way through the desk. */
typedef struct errand {
    landscaper *landscaper;
    plan *plan;
    uint64_t steps; /* The landscaper's, before it. */
    guint patience;
} errand;

bool landscaper_is_active(const landscaper *l)
{
    return l->tool && g_str_equal(commands_choice(l->desk->commands, "tool"), l->tool->name);
}

static bool is_surveying(const landscaper *l)
{
    return g_str_equal(l->tool->name, "profile");
}

static void show(landscaper *l, plan *p)
{
    g_clear_pointer(&l->shown, plan_unref);
    l->shown = p ? plan_ref(p) : NULL;
    if (p)
        report_show(l->report, p);
    else
        report_explain(l->report, l->tool->title, l->tool->help);
    gtk_widget_queue_draw(GTK_WIDGET(l->desk->canvas));
}

static void extend(GArray *points, fell_point next)
{
    if (!points->len || !same_point(g_array_index(points, fell_point, points->len - 1), next))
        g_array_append_val(points, next);
}

static plan *plan_at_pointer(const landscaper *l)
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
    p->order.terrain = l->desk->draft.terrain;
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
    p->seen = canvas_visible(l->desk->canvas);
    p->shrink = canvas_layout(l->desk->canvas)->shrink;
    return p;
}

static fell_status run_trial(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                             fell_error *err)
{
    return plan_try(ctx, map, edit, ((errand *)data)->plan, err);
}

static fell_status run_for_good(const fell_context *ctx, fell_map *map, fell_edit **edit,
                                void *data, fell_error *err)
{
    return plan_carry_out(ctx, map, edit, ((errand *)data)->plan, err);
}

static void end_trial(void *data, fell_status status, const fell_error *err)
{
    const errand *e = data;
    e->plan->status = status;
    e->plan->err = *err;
    show(e->landscaper, e->plan);
}

static void stop_waiting(landscaper *l)
{
    g_clear_handle_id(&l->timer, g_source_remove);
}

static void end_for_good(void *data, fell_status status, const fell_error *err)
{
    const errand *e = data;
    landscaper *l = e->landscaper;
    g_autofree char *reason = status == FELL_ERROR_REFUSED ? error_text(err) : NULL;
    if (reason)
        page_toast(l->desk->page, "%s", reason);
    else if (status != FELL_OK)
        dialog_error(GTK_WIDGET(l->desk->page), "Nothing Was Changed", err);
    else if (l->steps == e->steps)
        page_toast(l->desk->page, "That changed nothing");
    else
        report_charge(l->report, e->plan->outcome.price);
    if (status == FELL_OK && e->plan->order.tool == FELL_TOOL_QUAKE)
        settings_next_seed(l->settings);
    /* The result stays in sight until the pointer moves on. */
    stop_waiting(l);
    e->plan->is_committed = true;
    if (status == FELL_OK || reason)
        end_trial(data, status, err);
    else
        show(l, NULL);
}

static void free_errand(void *data)
{
    errand *e = data;
    g_clear_handle_id(&e->patience, g_source_remove);
    plan_unref(e->plan);
    g_free(e);
}

static errand *errand_new(landscaper *l, plan *p)
{
    return g_memdup2(&(errand){l, p, .steps = l->steps}, sizeof(errand));
}

/* Or the last preview would pass for this one. */
static gboolean admit_delay(void *data)
{
    errand *e = data;
    e->patience = 0;
    show(e->landscaper, NULL);
    report_explain(e->landscaper->report, e->plan->title, "Working out what it would do…");
    return G_SOURCE_REMOVE;
}

static void try(landscaper *l, plan *p)
{
    errand *e = errand_new(l, p);
    e->patience = g_timeout_add(PATIENCE_MS, admit_delay, e);
    stop_waiting(l);
    desk_borrow(l->desk, (change){run_trial, end_trial, e, free_errand});
}

void landscaper_commit(landscaper *l, plan *p)
{
    stop_waiting(l);
    desk_change(l->desk, p->title,
                (change){run_for_good, end_for_good, errand_new(l, p), free_errand});
}

/* A profile and a result stay when the pointer leaves, so that they can be read. */
static gboolean preview(void *data)
{
    landscaper *l = data;
    l->timer = 0;
    if (!landscaper_is_active(l))
        return G_SOURCE_REMOVE;
    g_autoptr(plan) p = l->has_aim ? plan_at_pointer(l) : NULL;
    if (p && (l->tool->gesture != GESTURE_WAY || p->points->len > 1))
        try(l, g_steal_pointer(&p));
    else if (!l->shown || (!l->shown->is_committed && !l->shown->is_survey))
        show(l, NULL);
    return G_SOURCE_REMOVE;
}

void landscaper_rethink(void *data)
{
    landscaper *l = data;
    if (!landscaper_is_active(l))
        return;
    /* The canvas draws no new land while a trial has the map. */
    if (!is_surveying(l) || l->trail->len)
        desk_abort(l->desk);
    if (!l->timer)
        l->timer = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, PREVIEW_DELAY_MS, preview, l, NULL);
    gtk_widget_queue_draw(GTK_WIDGET(l->desk->canvas));
}

static fell_triangle triangle_at(spot exact)
{
    const double east = exact.x - floor(exact.x) - 0.5;
    const double south = exact.y - floor(exact.y) - 0.5;
    return fabs(east) > fabs(south) ? east > 0 ? FELL_TRIANGLE_EAST : FELL_TRIANGLE_WEST
           : south > 0              ? FELL_TRIANGLE_SOUTH
                                    : FELL_TRIANGLE_NORTH;
}

/* A drag that leaves the map goes on along its edge. Returns whether the aim is another. */
static bool take_aim(landscaper *l, const pointer *at)
{
    const landscaper before = *l;
    const layout *map = canvas_layout(l->desk->canvas);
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

static void follow_pointer(landscaper *l)
{
    if (!landscaper_is_active(l) || !take_aim(l, canvas_pointer(l->desk->canvas)))
        return;
    if (l->is_pressed && l->tool->gesture == GESTURE_BRUSH && !l->is_box)
        extend(l->trail, l->aim);
    landscaper_rethink(l);
}

static void forget_trail(landscaper *l)
{
    g_array_set_size(l->trail, 0);
    l->is_pressed = l->is_opposite = l->is_box = false;
}

static void cancel(void *data)
{
    landscaper *l = data;
    forget_trail(l);
    desk_abort(l->desk);
    stop_waiting(l);
    show(l, NULL);
}

static void pick_level(landscaper *l)
{
    uint16_t height;
    desk_abort(l->desk);
    if (desk_view(l->desk) &&
        fell_view_read(desk_view(l->desk), FELL_PLANE_HEIGHT, fell_rect_between(l->aim, l->aim),
                       &height, 1, NULL) == FELL_OK)
        settings_pick_level(l->settings, height);
}

static void press(void *data, const pointer *at)
{
    landscaper *l = data;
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
            landscaper_rethink(l);
    }
}

static void drag(void *l, const pointer *at G_GNUC_UNUSED)
{
    follow_pointer(l);
}

static double distance_to_leg(fell_point p, fell_point from, fell_point to)
{
    const spot leg = {to.x - from.x, to.y - from.y};
    const spot off = {p.x - from.x, p.y - from.y};
    const double along = (off.x * leg.x + off.y * leg.y) / fmax(leg.x * leg.x + leg.y * leg.y, 1);
    const double share = CLAMP(along, 0, 1);
    return hypot(off.x - share * leg.x, off.y - share * leg.y);
}

/* Makes the points those of the route nearest to the aim, if one is in reach. */
static void find_route(const landscaper *l, GArray *points)
{
    fell_inventory *inventory;
    desk_abort(l->desk);
    if (!desk_view(l->desk) ||
        fell_inventory_create(NULL, desk_view(l->desk), &inventory, NULL) != FELL_OK)
        return;
    double reach = 0.5 + ROUTE_REACH_PIXELS / layout_pitch(canvas_layout(l->desk->canvas)).x;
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
    landscaper *l = data;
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
    (p->is_survey ? try : landscaper_commit)(l, plan_ref(p));
}

void landscaper_take(landscaper *l, const land_tool *t)
{
    static const tool pointing = {press, drag, release, cancel};
    desk_take_tool(l->desk, &pointing, l, t->hint);
    l->tool = t;
    l->has_aim = false;
    settings_show(l->settings, t->settings);
    cancel(l);
    follow_pointer(l);
    if (gtk_widget_get_parent(l->pane))
        gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(l->pane)), l->pane);
}

static gboolean press_key(landscaper *l, guint key)
{
    if (!landscaper_is_active(l))
        return GDK_EVENT_PROPAGATE;
    if (key == GDK_KEY_bracketleft || key == GDK_KEY_bracketright)
        settings_widen(l->settings, key == GDK_KEY_bracketleft ? -1 : 1);
    else if (key == GDK_KEY_Escape && l->trail->len)
        cancel(l);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static void follow_desk(void *data, desk_event event)
{
    landscaper *l = data;
    l->steps += event == DESK_STEP;
    if (event == DESK_RESTYLED)
        return;
    /* After a resize or a turn, the waypoints of an unfinished route would be other places. */
    forget_trail(l);
    show(l, NULL);
}

/* A footprint covers only what was in sight. */
static void follow_canvas(landscaper *l)
{
    if (!worker_is_busy(page_worker(l->desk->page)) && l->has_aim &&
        !(l->shown && l->shown->is_committed))
        landscaper_rethink(l);
}

void landscaper_listen(landscaper *l)
{
    EditorCanvas *canvas = l->desk->canvas;
    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), l);
    gtk_widget_add_controller(GTK_WIDGET(canvas), keys);
    g_signal_connect_swapped(canvas, "pointed", G_CALLBACK(follow_pointer), l);
    g_signal_connect_swapped(canvas, "moved", G_CALLBACK(follow_canvas), l);
    desk_listen(l->desk, follow_desk, l);
}
