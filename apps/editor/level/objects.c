/* A level's objects: their outlines and names, and the tool that drags them. */
#include "level/parts.h"

#include "base/widgets.h"
#include "canvas/overlay.h"

#include <fellmap/internal/rect.h>

#include <math.h>

#define SHAPE_COLOR 0xFFFFD84A

enum {
    POINT_RADIUS = 4,
    GRAB_PIXELS = 6, /* How far beside an outline it can be grabbed. */
    MIN_DRAG_PIXELS = 3,
    MIN_NAMED_CELL = 8,
    MAX_NAMES = 300,
    MAX_NAME_LETTERS = 200,
    LETTER_PIXELS = 8, /* About the width of one. */
    NAME_PIXELS = 12,  /* From the top of an object to the middle of its name. */
};

typedef struct object_tool {
    map_session *session;
    /* The drag in progress, in the pixels of the level's picture. */
    bool is_dragging;
    size_t dragged;
    vec2 start;
    fell_point start_cell;
    fell_position by;
} object_tool;

static const fell_level_object *list_objects(const map_session *session, size_t *count)
{
    return fell_level_objects(canvas_layout(session->canvas)->level, count);
}

static double scale_of(const map_session *session)
{
    return layout_pitch(canvas_layout(session->canvas)).x;
}

static bool is_tool_in_use(const map_session *session)
{
    return g_str_equal(commands_choice(session->commands, "tool"), "object");
}

static bool are_shown(const map_session *session)
{
    return commands_is_on(session->commands, "objects") || is_tool_in_use(session);
}

bool objects_hide_name(const map_session *session, const char *name)
{
    size_t count;
    const fell_level_object *all = list_objects(session, &count);
    for (size_t i = 0; i < count; i++)
        if (g_str_equal(all[i].name, name))
            return !all[i].is_visible || !are_shown(session);
    return false;
}

/* The box around an object that is moved and then scaled. */
static void find_box(const fell_level_object *object, fell_position by, double scale, vec2 *from,
                     vec2 *to)
{
    *from = (vec2){INFINITY, INFINITY};
    *to = (vec2){-INFINITY, -INFINITY};
    for (size_t i = 0; i < object->corner_count; i++) {
        const vec2 at = {(object->outline[i].x + by.x) * scale,
                         (object->outline[i].y + by.y) * scale};
        *from = (vec2){MIN(from->x, at.x), MIN(from->y, at.y)};
        *to = (vec2){MAX(to->x, at.x), MAX(to->y, at.y)};
    }
}

static double distance_to_segment(vec2 at, fell_position a, fell_position b)
{
    const vec2 along = {b.x - a.x, b.y - a.y};
    const double square = along.x * along.x + along.y * along.y;
    const double part = square > 0 ? ((at.x - a.x) * along.x + (at.y - a.y) * along.y) / square : 0;
    return hypot(at.x - a.x - CLAMP(part, 0, 1) * along.x,
                 at.y - a.y - CLAMP(part, 0, 1) * along.y);
}

/* Near its outline, or inside by the even-odd rule. */
static bool is_hit(const fell_level_object *object, vec2 at, double margin)
{
    bool is_inside = false;
    for (size_t i = 0; i < object->corner_count; i++) {
        const bool is_open_end = !object->is_closed && i + 1 == object->corner_count;
        const fell_position a = object->outline[i];
        const fell_position b = object->outline[is_open_end ? i : (i + 1) % object->corner_count];
        if (distance_to_segment(at, a, b) <= margin)
            return true;
        if ((a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) * (b.x - a.x) / (b.y - a.y))
            is_inside = !is_inside;
    }
    return is_inside && object->is_closed;
}

/* The smallest one wins, so that an area does not hide what stands in it. */
static bool find_object(const map_session *session, vec2 at, size_t *found)
{
    size_t count;
    const fell_level_object *all = list_objects(session, &count);
    size_t layer_count;
    const fell_level_layer *layers =
        fell_level_layers(canvas_layout(session->canvas)->level, &layer_count);
    double min = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (!all[i].is_visible || layers[all[i].layer].is_locked ||
            !is_hit(&all[i], at, GRAB_PIXELS / scale_of(session)))
            continue;
        vec2 from;
        vec2 to;
        find_box(&all[i], (fell_position){0, 0}, 1, &from, &to);
        const double size = to.x - from.x + to.y - from.y;
        if (size <= min) {
            min = size;
            *found = i;
        }
    }
    return min < INFINITY;
}

static bool is_in_sight(EditorCanvas *canvas, vec2 from, vec2 to)
{
    const vec2 origin = canvas_origin(canvas);
    return to.x >= origin.x && from.x <= origin.x + gtk_widget_get_width(GTK_WIDGET(canvas)) &&
           to.y >= origin.y && from.y <= origin.y + gtk_widget_get_height(GTK_WIDGET(canvas));
}

static void trace(cairo_t *cr, const fell_level_object *object, fell_position by, double scale)
{
    cairo_new_sub_path(cr);
    for (size_t i = 0; i < object->corner_count; i++) {
        const vec2 at = {(object->outline[i].x + by.x) * scale,
                         (object->outline[i].y + by.y) * scale};
        if (object->corner_count == 1)
            cairo_arc(cr, at.x, at.y, POINT_RADIUS, 0, 2 * G_PI);
        else
            cairo_line_to(cr, at.x, at.y);
    }
    if (object->is_closed)
        cairo_close_path(cr);
}

/* Above its middle, or for a line above its start. */
static vec2 place_name(const fell_level_object *object, fell_position by, double scale)
{
    vec2 from;
    vec2 to;
    find_box(object, by, scale, &from, &to);
    if (!object->is_closed)
        from = to =
            (vec2){(object->outline->x + by.x) * scale, (object->outline->y + by.y) * scale};
    return (vec2){(from.x + to.x) / 2, from.y - NAME_PIXELS};
}

/* False if the name would cover an earlier one. It then shows only under the tool. */
static bool claim_room(GArray *taken, vec2 center, const char *name)
{
    const int32_t width = (int32_t)MIN(strlen(name), MAX_NAME_LETTERS) * LETTER_PIXELS;
    const fell_rect box = {(int32_t)CLAMP(center.x - width / 2.0, INT_MIN / 2.0, INT_MAX / 2.0),
                           (int32_t)CLAMP(center.y, INT_MIN / 2.0, INT_MAX / 2.0), width,
                           2 * LETTER_PIXELS};
    if (taken->len == MAX_NAMES)
        return false;
    for (guint i = 0; i < taken->len; i++)
        if (!fell_rect_is_empty(fell_rect_intersection(box, g_array_index(taken, fell_rect, i))))
            return false;
    g_array_append_val(taken, box);
    return true;
}

/* A tile shows by itself, so it is outlined only for the tool. */
static void draw_all(const map_session *session, GtkSnapshot *snapshot)
{
    size_t count;
    const fell_level_object *all = list_objects(session, &count);
    const double scale = scale_of(session);
    cairo_t *cr = count == 0
                      ? NULL
                      : overlay_begin_box(session->canvas, snapshot, (vec2){-INFINITY, -INFINITY},
                                          (vec2){INFINITY, INFINITY});
    if (!cr)
        return;

    const bool has_names = canvas_layout(session->canvas)->cell >= MIN_NAMED_CELL;
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(fell_rect));
    for (size_t i = 0; i < count; i++) {
        vec2 from;
        vec2 to;
        find_box(&all[i], (fell_position){0, 0}, scale, &from, &to);
        if (!all[i].is_visible || !is_in_sight(session->canvas, from, to))
            continue;
        if (!all[i].has_tile || is_tool_in_use(session)) {
            trace(cr, &all[i], (fell_position){0, 0}, scale);
            overlay_stroke(cr, SHAPE_COLOR);
        }
        const vec2 center = place_name(&all[i], (fell_position){0, 0}, scale);
        if (has_names && *all[i].name && claim_room(taken, center, all[i].name))
            overlay_text(session->canvas, snapshot, center, all[i].name);
    }
    cairo_destroy(cr);
}

static void draw_chosen(const map_session *session, GtkSnapshot *snapshot, size_t index,
                        fell_position by)
{
    size_t count;
    const fell_level_object *object = &list_objects(session, &count)[index];
    vec2 from;
    vec2 to;
    find_box(object, by, scale_of(session), &from, &to);
    cairo_t *cr = overlay_begin_box(session->canvas, snapshot, from, to);
    if (!cr)
        return;
    trace(cr, object, by, scale_of(session));
    overlay_stroke(cr, CURSOR_COLOR);
    cairo_destroy(cr);

    g_autofree char *number =
        g_strdup_printf("%s %d", *object->type ? object->type : "Object", object->id);
    overlay_text(session->canvas, snapshot, place_name(object, by, scale_of(session)),
                 *object->name ? object->name : number);
}

static void draw_objects(void *data, GtkSnapshot *snapshot)
{
    const object_tool *o = data;
    const pointer *p = canvas_pointer(o->session->canvas);
    size_t hovered = 0;
    if (are_shown(o->session))
        draw_all(o->session, snapshot);
    if (o->is_dragging)
        draw_chosen(o->session, snapshot, o->dragged, o->by);
    else if (p && is_tool_in_use(o->session) && find_object(o->session, p->exact, &hovered))
        draw_chosen(o->session, snapshot, hovered, (fell_position){0, 0});
}

static void grab(void *data, const pointer *p)
{
    object_tool *o = data;
    o->is_dragging = !p->is_secondary && find_object(o->session, p->exact, &o->dragged);
    o->start = p->exact;
    o->start_cell = p->cell;
    o->by = (fell_position){0, 0};
}

static void drag(void *data, const pointer *p)
{
    object_tool *o = data;
    const cell_layout *l = canvas_layout(o->session->canvas);
    const vec2 moved = {p->exact.x - o->start.x, p->exact.y - o->start.y};
    if (p->has_control) {
        fell_position from[6];
        fell_position to[6];
        fell_level_cell_outline(l->level, o->start_cell, from);
        fell_level_cell_outline(l->level, p->cell, to);
        o->by = (fell_position){to[0].x - from[0].x, to[0].y - from[0].y};
    } else if (o->by.x != 0 || o->by.y != 0 ||
               hypot(moved.x, moved.y) * scale_of(o->session) >= MIN_DRAG_PIXELS) {
        o->by = (fell_position){round(moved.x), round(moved.y)};
    }
}

static fell_status move_object(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                               fell_error *err)
{
    const object_tool *o = data;
    FELL_TRY(fell_edit_begin(map, "move object", edit, err));
    return fell_edit_move_object(ctx, o->session->draft.document, *edit, o->dragged, o->by, err);
}

static void drop(void *data, const pointer *p G_GNUC_UNUSED)
{
    object_tool *o = data;
    const bool is_moved = o->is_dragging && (o->by.x != 0 || o->by.y != 0);
    o->is_dragging = false;
    if (is_moved)
        session_change(o->session, "Moving the Object",
                       (change){move_object, .data = g_memdup2(o, sizeof *o), .release = g_free});
}

static void cancel(void *data)
{
    ((object_tool *)data)->is_dragging = false;
}

static void take_tool(void *data)
{
    static const tool mover = {grab, drag, drop, cancel};
    session_set_tool(((object_tool *)data)->session, &mover, data,
                     "Drag an object · Ctrl moves it by whole cells");
}

static void toggle(void *data)
{
    gtk_widget_queue_draw(GTK_WIDGET(((object_tool *)data)->session->canvas));
}

void objects_add(map_session *session)
{
    static const editor_command table[] = {
        {"tool::object", "Move Objects", "v", take_tool, .icon = "fell-move-symbolic"},
        {"objects", "Object Outlines", "<Shift>v", toggle, .is_switch = true},
        {0},
    };
    object_tool *o = session_own(session, g_new0(object_tool, 1), g_free);
    o->session = session;
    commands_add(session->commands, "Objects", table, o);
    commands_switch(session->commands, "objects", true);
    if (session->draft.level)
        canvas_add_overlay(session->canvas, draw_objects, o);
}
