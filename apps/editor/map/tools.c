#include "map/tools.h"

#include "base/preferences.h"
#include "base/widgets.h"
#include "canvas/overlay.h"

enum {
    LARGEST_BRUSH = 32
};

/* The cells under the brush. */
typedef struct brush_dab {
    fell_footprint footprint;
    const fell_level *staggered; /* A level whose cells do not touch as the map's do, or NULL. */
} brush_dab;

static bool is_in_dab(const void *data, fell_point cell)
{
    const brush_dab *dab = data;
    if (dab->staggered)
        return fell_level_distance(dab->staggered, dab->footprint.center, cell) <=
               dab->footprint.radius;
    return fell_footprint_has(&dab->footprint, cell);
}

static fell_cell_set cells_of(const brush_dab *dab)
{
    return (fell_cell_set){fell_footprint_bounds(&dab->footprint), is_in_dab, dab};
}

static brush_dab dab_at(const toolbox *t, fell_point center)
{
    const draft *d = &t->session->draft;
    const bool has_size =
        toolbox_uses(t, "brush") || toolbox_uses(t, "line") || toolbox_uses(t, "eraser");
    return (brush_dab){{canvas_layout(t->session->canvas)->grid, center,
                        has_size ? gtk_spin_button_get_value_as_int(t->size) - 1 : 0},
                       d->is_layer && fell_level_is_staggered(d->level) ? d->level : NULL};
}

static void move_dab(brush_dab *dab, fell_point from, fell_point to)
{
    fell_point *at = &dab->footprint.center;
    *at = dab->staggered ? fell_level_step_along(dab->staggered, from, to, *at)
                         : fell_step_along(dab->footprint.grid, from, to, *at);
}

const fell_palette_entry *toolbox_entry(const toolbox *t, bool is_secondary)
{
    return t->palette.entry(t->palette.data, is_secondary);
}

void take_painting_tool(const map_session *session)
{
    static const char *const painting[] = {"brush", "line", "rectangle", "fill", NULL};
    if (!g_strv_contains(painting, commands_choice(session->commands, "tool")))
        commands_run(session->commands, "tool::brush");
}

bool toolbox_uses(const toolbox *t, const char *name)
{
    return g_str_equal(commands_choice(t->session->commands, "tool"), name);
}

bool toolbox_has_selection(const toolbox *t)
{
    return !fell_rect_is_empty(t->selection.bounds);
}

fell_symmetry toolbox_symmetry(const toolbox *t)
{
    const guint kind = gtk_drop_down_get_selected(t->symmetry);
    const bool is_hex = canvas_layout(t->session->canvas)->grid == FELL_GRID_HEX;
    return (fell_symmetry){kind == 1 || kind == 3, kind == 2 || kind == 3,
                           (int32_t[]){0, 0, 0, 0, 2, is_hex ? 3 : 4, 6}[kind],
                           .terrain = t->session->draft.terrain};
}

fell_stroke toolbox_stroke(const toolbox *t, const pointer *p)
{
    const bool erases = p && toolbox_uses(t, "eraser");
    fell_brush brush = {erases ? draft_blank(&t->session->draft)
                               : *toolbox_entry(t, p && p->is_secondary),
                        (fell_layers)gtk_drop_down_get_selected(t->layers)};
    if (!*brush.entry.terrain)
        brush.layers = FELL_LAYERS_OVERLAY;
    else if (p && p->has_shift && !t->session->draft.is_layer && brush.layers == FELL_LAYERS_BOTH)
        brush.layers = erases || *brush.entry.overlay ? FELL_LAYERS_OVERLAY : FELL_LAYERS_BASE;
    return (fell_stroke){.brush = brush,
                         .within = toolbox_has_selection(t) ? &t->selected : NULL,
                         .symmetry = toolbox_symmetry(t)};
}

typedef struct paint_job {
    const char *label;
    fell_stroke stroke;
    selection cells;
    cell_layout layout;
    bool floods; /* Then the cells are found from the stroke's `at`. */
} paint_job;

static fell_status paint(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                         fell_error *err)
{
    paint_job *p = data;
    if (p->floods)
        FELL_TRY(selection_of_alike(ctx, fell_map_view(map), &p->layout, p->stroke.at, true,
                                    &p->cells, err));
    p->stroke.shape = selection_cells(&p->cells);
    FELL_TRY(fell_edit_begin(map, p->label, edit, err));
    return fell_edit_stroke(ctx, *edit, &p->stroke, NULL, err);
}

static void free_painting(void *data)
{
    selection_clear(&((paint_job *)data)->cells);
    g_free(data);
}

static void start_painting(toolbox *t, paint_job p)
{
    p.layout = session_layout(t->session);
    session_change(t->session, "Painting",
                   (change){paint, .data = g_memdup2(&p, sizeof p), .release = free_painting});
}

void toolbox_paint(toolbox *t, const char *label, fell_stroke stroke, selection cells)
{
    start_painting(t, (paint_job){label, stroke, .cells = cells});
}

static void paint_line(toolbox *t, const pointer *p, fell_point from)
{
    fell_stroke stroke = toolbox_stroke(t, p);
    brush_dab dab = dab_at(t, from);
    fell_rect around[FELL_MAX_PARTS] = {0};
    for (;; move_dab(&dab, from, p->cell)) {
        fell_rect touched[FELL_MAX_PARTS];
        fell_error err;
        stroke.shape = cells_of(&dab);
        const fell_status status = fell_edit_stroke(NULL, t->edit, &stroke, touched, &err);
        if (status != FELL_OK) {
            t->edit = NULL;
            session_end(t->session, status, &err);
            return;
        }
        for (int i = 0; i < FELL_MAX_PARTS; i++)
            around[i] = fell_rect_union(around[i], touched[i]);
        if (same_point(dab.footprint.center, p->cell))
            break;
    }
    session_preview(t->session, around, FELL_MAX_PARTS);
}

static void pick(void *data, const pointer *p)
{
    toolbox *t = data;
    session_abort(t->session);
    fell_palette_entry entry;
    if (session_view(t->session) && view_entry_at(session_view(t->session), p->cell, &entry))
        t->palette.pick(t->palette.data, &entry, p->is_secondary);
}

/* With Ctrl, every painting tool picks, as in Wesnoth's editor. */
static void begin_drag(void *data, const pointer *p)
{
    toolbox *t = data;
    t->anchor = t->last = p->cell;
    t->is_dragging = !p->has_control && session_may_paint(t->session);
    if (p->has_control)
        pick(t, p);
}

static void begin_stroke(void *data, const pointer *p)
{
    toolbox *t = data;
    begin_drag(t, p);
    t->edit = t->is_dragging
                  ? session_begin(t->session, commands_choice(t->session->commands, "tool"))
                  : NULL;
    if (t->edit)
        paint_line(t, p, p->cell);
}

static void extend_stroke(void *data, const pointer *p)
{
    toolbox *t = data;
    if (!t->edit || same_point(t->last, p->cell))
        return;
    const bool is_straight = toolbox_uses(t, "line");
    if (is_straight)
        t->edit = session_begin(t->session, "line");
    if (t->edit)
        paint_line(t, p, is_straight ? t->anchor : t->last);
    t->last = p->cell;
}

static void end_stroke(void *data, const pointer *p G_GNUC_UNUSED)
{
    toolbox *t = data;
    t->is_dragging = false;
    if (g_steal_pointer(&t->edit))
        session_end(t->session, FELL_OK, NULL);
}

static void cancel_stroke(void *data)
{
    toolbox *t = data;
    t->is_dragging = false;
    t->edit = NULL;
    session_abort(t->session);
}

static void end_rectangle(void *data, const pointer *p)
{
    toolbox *t = data;
    if (t->is_dragging)
        toolbox_paint(t, "rectangle", toolbox_stroke(t, p),
                      (selection){.bounds = fell_rect_between(t->anchor, p->cell)});
    t->is_dragging = false;
}

static void fill(void *data, const pointer *p)
{
    toolbox *t = data;
    paint_job request = {"fill", toolbox_stroke(t, p), .floods = true};
    request.stroke.at = p->cell;
    if (t->is_dragging && p->is_on_map)
        start_painting(t, request);
    t->is_dragging = false;
}

static const char *hint_for_tool(const toolbox *t)
{
    if (toolbox_uses(t, "picker"))
        return "Click takes a cell’s terrain for that button";
    if (t->session->draft.is_layer)
        return "Ctrl+click picks";
    return toolbox_uses(t, "eraser") ? "Shift erases only overlays"
                                     : "Shift paints one layer · Ctrl+click picks";
}

static void take_tool(void *data)
{
    static const tool stroking = {begin_stroke, extend_stroke, end_stroke, cancel_stroke};
    static const tool rectangle_tool = {begin_drag, NULL, end_rectangle, cancel_stroke};
    static const tool filling = {begin_drag, NULL, fill, cancel_stroke};
    static const tool picking = {pick, .drag = pick};
    toolbox *t = data;
    const bool picks = toolbox_uses(t, "picker");
    session_set_tool(t->session,
                     picks                          ? &picking
                     : toolbox_uses(t, "rectangle") ? &rectangle_tool
                     : toolbox_uses(t, "fill")      ? &filling
                                                    : &stroking,
                     t, hint_for_tool(t));
}

static void draw_cursor(void *data, GtkSnapshot *snapshot)
{
    static const char *const plain[] = {"brush", "line", "rectangle", "fill",  "eraser", "picker",
                                        "area",  "wand", "alike",     "place", NULL};
    const toolbox *t = data;
    EditorCanvas *canvas = t->session->canvas;
    const pointer *p = canvas_pointer(canvas);
    const fell_view *view = session_view(t->session);
    if (!p || !view || !g_strv_contains(plain, commands_choice(t->session->commands, "tool")))
        return;

    if (t->is_dragging && (toolbox_uses(t, "rectangle") || toolbox_uses(t, "area"))) {
        overlay_cells(canvas, snapshot,
                      (fell_cell_set){.bounds = fell_rect_between(t->anchor, p->cell)},
                      CURSOR_COLOR, 0x40FFFFFF);
        return;
    }

    const fell_symmetry symmetry = toolbox_symmetry(t);
    fell_point images[FELL_MAX_PARTS];
    const int count = fell_symmetry_images(view, &symmetry, p->cell, images);
    for (int i = 0; i < count; i++) {
        const brush_dab dab = dab_at(t, images[i]);
        overlay_cells(canvas, snapshot, cells_of(&dab), i ? 0xFFFFD84A : CURSOR_COLOR, 0);
    }
}

static void enlarge(void *data)
{
    gtk_spin_button_spin(((toolbox *)data)->size, GTK_SPIN_STEP_FORWARD, 1);
}

static void reduce(void *data)
{
    gtk_spin_button_spin(((toolbox *)data)->size, GTK_SPIN_STEP_BACKWARD, 1);
}

static const editor_command tool_commands[] = {
    {"tool::brush", "Brush", "b", take_tool, .icon = "fell-brush-symbolic"},
    {"tool::line", "Line", "l", take_tool, .icon = "fell-line-symbolic"},
    {"tool::rectangle", "Rectangle", "p", take_tool, .icon = "fell-rectangle-symbolic"},
    {"tool::fill", "Fill", "f", take_tool, .icon = "fell-fill-symbolic"},
    {"tool::eraser", "Eraser", "e", take_tool, .icon = "fell-eraser-symbolic"},
    {"tool::picker", "Picker", "i", take_tool, .icon = "color-select-symbolic"},
    {"larger", "Larger Brush", "bracketright", .run = enlarge},
    {"smaller", "Smaller Brush", "bracketleft", .run = reduce},
    {0},
};

static void destroy(void *data)
{
    selection_clear(&((toolbox *)data)->selection);
    g_free(data);
}

/* So that the tools' keys work again at once. */
static void return_to_map(toolbox *t)
{
    gtk_widget_queue_draw(GTK_WIDGET(t->session->canvas));
    gtk_widget_grab_focus(GTK_WIDGET(t->session->canvas));
}

static GtkDropDown *setting_new(toolbox *t, const char *name, const char *const *choices)
{
    GtkWidget *list = widget_describe(gtk_drop_down_new_from_strings(choices), name);
    g_signal_connect_swapped(list, "notify::selected", G_CALLBACK(return_to_map), t);
    return GTK_DROP_DOWN(list);
}

/* NULL for a map without a file. */
static char *symmetry_key(const toolbox *t)
{
    const char *path = t->session->draft.origin.path;
    g_autofree char *sum = path ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, path, -1) : NULL;
    return sum ? g_strconcat("symmetry-", sum, NULL) : NULL;
}

static guint remembered_symmetry(const toolbox *t)
{
    g_autofree char *key = symmetry_key(t);
    g_autofree char *text = key ? preferences_text(key) : NULL;
    const guint64 kind = text ? g_ascii_strtoull(text, NULL, 10) : 0;
    const guint count = g_list_model_get_n_items(gtk_drop_down_get_model(t->symmetry));
    return kind < count && draft_has_terrain(&t->session->draft) ? (guint)kind : 0;
}

static void remember_symmetry(const toolbox *t)
{
    const guint kind = gtk_drop_down_get_selected(t->symmetry);
    g_autofree char *key = symmetry_key(t);
    g_autofree char *text = g_strdup_printf("%u", kind);
    if (key && kind != remembered_symmetry(t))
        preferences_set_text(key, text);
}

toolbox *toolbox_new(map_session *session, paint_source source)
{
    toolbox *t =
        session_own(session, g_memdup2(&(toolbox){session, .palette = source}, sizeof *t), destroy);
    const bool is_hex = fell_view_grid(fell_map_view(session->draft.map)) == FELL_GRID_HEX;
    t->size = GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(1, LARGEST_BRUSH, 1));
    widget_describe(GTK_WIDGET(t->size), "Brush Size ([ and ])");
    g_signal_connect_swapped(t->size, "value-changed", G_CALLBACK(return_to_map), t);
    t->layers = setting_new(t, "Layers to Paint",
                            (const char *[]){"Both Layers", "Base Only", "Overlay Only", NULL});
    t->symmetry = setting_new(
        t, "Symmetry While Painting",
        (const char *[]){"No Symmetry", "Left–Right", "Top–Bottom", "Both Mirrors", "Half Turn",
                         is_hex ? "Three Parts" : "Four Parts", is_hex ? "Six Parts" : NULL, NULL});
    gtk_drop_down_set_selected(t->symmetry, remembered_symmetry(t));
    g_signal_connect_swapped(t->symmetry, "notify::selected", G_CALLBACK(remember_symmetry), t);
    g_signal_connect_swapped(session->page, "save-ended", G_CALLBACK(remember_symmetry), t);

    commands_add(session->commands, "Tools", tool_commands, t);
    moving_add(t);
    selecting_add(t);
    clipboard_add(t);
    stamps_add(t);
    canvas_add_overlay(session->canvas, draw_cursor, t);
    g_signal_connect(session->canvas, "pointed", G_CALLBACK(gtk_widget_queue_draw), NULL);
    commands_run(session->commands, "tool::brush");
    return t;
}

GtkWidget *toolbox_bar(toolbox *t)
{
    const commands *set = t->session->commands;
    const draft *d = &t->session->draft;
    GtkWidget *painting =
        ROW(6,
            commands_buttons(set, "tool::brush tool::line tool::rectangle tool::fill tool::eraser "
                                  "tool::picker"),
            commands_buttons(set, "tool::area tool::wand tool::alike"), stamps_button_new(t));
    GtkWidget *moving = commands_button(set, "tool::object");
    GtkWidget *settings = ROW(6, GTK_WIDGET(t->layers), GTK_WIDGET(t->symmetry));
    if (draft_has_terrain(d))
        gtk_box_append(GTK_BOX(painting), commands_button(set, "tool::place"));

    gtk_widget_set_visible(painting, !d->lacks_tiles);
    gtk_widget_set_visible(GTK_WIDGET(t->size), !d->lacks_tiles);
    gtk_widget_set_visible(moving, d->level || fell_document_can_move_placements(d->document));
    /* A layer has no overlays, and its tiles have no mirror images. */
    gtk_widget_set_visible(settings, draft_has_terrain(d));
    return ROW(6, painting, moving, GTK_WIDGET(t->size), settings);
}
