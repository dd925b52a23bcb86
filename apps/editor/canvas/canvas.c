#include "canvas/private.h"

#include "base/widgets.h"
#include "canvas/overlay.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/tiles.h>

#include <math.h>

enum {
    FIT_MARGIN = 8,
    LARGEST_FIT = 144,
    MIN_SHARP_FIT = 12, /* From this size on, cells of whole pixels fill the window well enough. */
    LEGIBLE_CELL = 28,
};

/* Pixels across a cell for each zoom from 0. Each zoom below 0 shrinks by half. */
static const int32_t cell_sizes[] = {1,  2,  3,  4,  5,  6,  8,  10, 12, 14, 16, 18,  20,  22, 24,
                                     26, 28, 30, 32, 36, 40, 48, 56, 64, 72, 96, 128, 144, 192};

typedef struct overlay {
    void (*draw)(void *data, GtkSnapshot *snapshot);
    void *data;
} overlay;

G_DEFINE_FINAL_TYPE(EditorCanvas, editor_canvas, GTK_TYPE_WIDGET) /* NOLINT */

static vec2 room_of(EditorCanvas *canvas)
{
    return (vec2){gtk_widget_get_width(GTK_WIDGET(canvas)),
                  gtk_widget_get_height(GTK_WIDGET(canvas))};
}

static cell_layout with_cell(const EditorCanvas *canvas, cell_layout l, int32_t cell)
{
    l.cell = cell;
    l.cell_height = cell == 1 ? 1 : MAX(2, (int32_t)(cell * canvas->aspect.y / canvas->aspect.x));
    return l;
}

static cell_layout layout_at(const EditorCanvas *canvas, int zoom)
{
    cell_layout l = with_cell(canvas, canvas->layout, cell_sizes[MAX(zoom, 0)]);
    l.shrink = 1 << MAX(-zoom, 0);
    l.reduction = 0;
    return l;
}

/* How many times as large the picture could be in the window. */
static double room_for(EditorCanvas *canvas, const cell_layout *l)
{
    const vec2 room = room_of(canvas);
    const vec2 size = layout_size(l);
    return MIN(MAX(room.x - FIT_MARGIN, 1) / size.x, MAX(room.y - FIT_MARGIN, 1) / size.y);
}

static int fitting_zoom(EditorCanvas *canvas)
{
    for (int zoom = G_N_ELEMENTS(cell_sizes) - 1;; zoom--) {
        const cell_layout l = layout_at(canvas, zoom);
        if (l.cell <= LARGEST_FIT && room_for(canvas, &l) >= 1)
            return zoom;
    }
}

/* Goes on from the fitting zoom toward the next, until the window is full. */
static cell_layout filling_layout(EditorCanvas *canvas, int zoom)
{
    cell_layout l = layout_at(canvas, zoom);
    if (l.cell < MIN_SHARP_FIT) {
        cell_layout next = layout_at(canvas, zoom + 1);
        next.reduction = 1 - room_for(canvas, &next);
        return room_for(canvas, &l) > 1.1 ? next : l;
    }

    /* Every other column of hexes lies half a cell lower. */
    const int32_t step = l.grid == FELL_GRID_HEX ? 2 : 1;
    for (;;) {
        const cell_layout next = with_cell(canvas, l, l.cell + step);
        if (next.cell > LARGEST_FIT || room_for(canvas, &next) < 1)
            return l;
        l = next;
    }
}

static void place(EditorCanvas *canvas, vec2 pixel)
{
    const vec2 size = layout_size(&canvas->layout);
    const vec2 room = room_of(canvas);
    canvas->origin = (vec2){round(CLAMP(pixel.x, -room.x / 2, size.x - room.x / 2)),
                            round(CLAMP(pixel.y, -room.y / 2, size.y - room.y / 2))};
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
    g_signal_emit_by_name(canvas, "moved");
    canvas_repoint(canvas);
}

void canvas_move(EditorCanvas *canvas, vec2 pixel)
{
    canvas->fits = false;
    place(canvas, pixel);
}

static void set_layout(EditorCanvas *canvas, int zoom, cell_layout l)
{
    canvas->zoom = zoom;
    canvas->layout = l;
    if (!canvas->tiles || !layout_is_same(tiles_layout(canvas->tiles), &canvas->layout)) {
        if (!canvas->earlier)
            canvas->earlier = g_steal_pointer(&canvas->tiles);
        tiles_destroy(canvas->tiles);
        canvas->tiles = tiles_create(&canvas->layout);
    }
}

/* Returns how much larger the picture has become. The same zoom keeps the scale of a fit. */
static vec2 set_zoom(EditorCanvas *canvas, int zoom)
{
    const vec2 before = layout_pitch(&canvas->layout);
    set_layout(canvas, zoom,
               zoom == canvas->zoom ? with_cell(canvas, canvas->layout, canvas->layout.cell)
                                    : layout_at(canvas, zoom));
    const vec2 after = layout_pitch(&canvas->layout);
    return (vec2){after.x / before.x, after.y / before.y};
}

static void zoom_to(EditorCanvas *canvas, int zoom, vec2 fixed)
{
    const vec2 growth = set_zoom(canvas, zoom);
    place(canvas, (vec2){(canvas->origin.x + fixed.x) * growth.x - fixed.x,
                         (canvas->origin.y + fixed.y) * growth.y - fixed.y});
}

void canvas_zoom(EditorCanvas *canvas, int steps, vec2 fixed)
{
    const int min = MIN(fitting_zoom(canvas) - 2, canvas->zoom);
    canvas->fits = false;
    if (canvas->tiles)
        zoom_to(canvas,
                CLAMP(canvas->zoom + steps, MAX(min, -16), (int)G_N_ELEMENTS(cell_sizes) - 1),
                fixed);
}

/* Shows the whole map, also after changes of size, until the user pans or zooms. */
static void canvas_fit(EditorCanvas *canvas)
{
    canvas->fits = true;
    const vec2 room = room_of(canvas);
    if (!canvas->tiles || room.x == 0)
        return;
    const int zoom = fitting_zoom(canvas);
    set_layout(canvas, zoom, filling_layout(canvas, zoom));
    const vec2 size = layout_size(&canvas->layout);
    place(canvas, (vec2){(size.x - room.x) / 2, (size.y - room.y) / 2});
}

void canvas_center_on(EditorCanvas *canvas, fell_point cell, int32_t min_cell)
{
    int zoom = canvas->zoom;
    while (min_cell > 0 && (zoom < 0 || cell_sizes[zoom] < MIN(min_cell, LARGEST_FIT)))
        zoom++;
    set_zoom(canvas, zoom);
    canvas_center_on_pixel(canvas, layout_center(&canvas->layout, cell));
}

void canvas_center_on_pixel(EditorCanvas *canvas, vec2 pixel)
{
    const vec2 room = room_of(canvas);
    canvas_move(canvas, (vec2){pixel.x - room.x / 2, pixel.y - room.y / 2});
}

static void lay_out(EditorCanvas *canvas)
{
    const fell_rect all = fell_view_bounds(canvas->view, FELL_PLANE_TERRAIN);
    canvas->layout.grid = fell_view_grid(canvas->view);
    canvas->layout.columns = all.width;
    canvas->layout.rows = all.height;
    const vec2 room = room_of(canvas);
    zoom_to(canvas, canvas->zoom, (vec2){room.x / 2, room.y / 2});
    if (canvas->fits)
        canvas_fit(canvas);
}

void canvas_refresh(EditorCanvas *canvas, const fell_view *view, const fell_rect *cells)
{
    if (canvas->tiles && !canvas->layout.level)
        tiles_invalidate(canvas->tiles, cells);
    if (canvas->tiles && view != canvas->view)
        tiles_forget_view(canvas->tiles);
    canvas->view = view;
    if (!cells)
        lay_out(canvas);
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
}

void canvas_show_level(EditorCanvas *canvas, const fell_level *level)
{
    cell_layout *l = &canvas->layout;
    if (level == l->level)
        return;
    if (canvas->tiles)
        tiles_set_level(canvas->tiles, level, fell_level_changed_area(l->level, level));

    const fell_point size = fell_level_size(level);
    const fell_position cell = fell_level_cell_size(level);
    l->level = level;
    l->level_size = (vec2){size.x, size.y};
    l->level_cell = canvas->aspect = (vec2){MAX(cell.x, 1), MAX(cell.y, 1)};
    if (canvas->tiles)
        set_zoom(canvas, canvas->zoom);
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
}

/* Icons need not be as high as they are wide. */
static vec2 aspect_of(const fell_view *view, const fell_render_options *render_options)
{
    const fell_render_options options = {FELL_STYLE_ICONS, .region = {0, 0, 1, 1},
                                         .terrain = render_options->terrain};
    g_autoptr(fell_renderer) renderer = NULL;
    if (render_options->style != FELL_STYLE_ICONS ||
        fell_renderer_create(NULL, view, &options, &renderer, NULL) != FELL_OK)
        return (vec2){1, 1};
    const fell_point size = fell_renderer_cell_size(renderer);
    return (vec2){size.x, size.y};
}

void canvas_show(EditorCanvas *canvas, const fell_view *view,
                 const fell_render_options *render_options)
{
    if (canvas->tiles)
        tiles_forget_view(canvas->tiles);
    if (canvas->earlier)
        tiles_forget_view(canvas->earlier);
    canvas->view = NULL;
    if (!view)
        return;
    canvas->render_options = *render_options;
    if (!canvas->layout.level)
        canvas->aspect = aspect_of(view, render_options);
    canvas_refresh(canvas, view, NULL);
}

static gboolean draw_next_frame(void *data)
{
    EditorCanvas *canvas = data;
    canvas->next_frame = 0;
    const fell_error failure = canvas->failure;
    canvas->failure.status = FELL_OK;
    if (failure.status != FELL_OK)
        g_signal_emit_by_name(canvas, "failed", &failure);
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
    return G_SOURCE_REMOVE;
}

/* How many times as large as they were drawn some tiles are shown. */
static vec2 scale_of(const EditorCanvas *canvas, const tiles *t)
{
    const vec2 now = layout_pitch(&canvas->layout);
    const vec2 then = layout_pitch(tiles_layout(t));
    return (vec2){now.x / then.x, now.y / then.y};
}

static vec2 divided(vec2 pixel, vec2 scale)
{
    return (vec2){pixel.x / scale.x, pixel.y / scale.y};
}

static void show_tiles(const EditorCanvas *canvas, const tiles *t, GtkSnapshot *snapshot, vec2 end)
{
    const vec2 scale = scale_of(canvas, t);
    tiles_snapshot(t, snapshot, divided(canvas->origin, scale), divided(end, scale), scale);
}

static void draw_tiles(EditorCanvas *canvas, vec2 end)
{
    const vec2 scale = scale_of(canvas, canvas->tiles);
    fell_render_options render_options = canvas->render_options;
    render_options.coordinates &= canvas->layout.cell >= LEGIBLE_CELL;
    render_options.relief.mesh &= canvas->layout.cell >= FELL_MIN_MESH_CELL;
    const bool is_complete =
        tiles_draw(canvas->tiles, canvas->ctx, canvas->view, &render_options,
                   divided(canvas->origin, scale), divided(end, scale), &canvas->failure);
    if (is_complete)
        g_clear_pointer(&canvas->earlier, tiles_destroy);
    if ((!is_complete || canvas->failure.status != FELL_OK) && !canvas->next_frame)
        canvas->next_frame = g_idle_add(draw_next_frame, canvas);
}

/* Shows how far an empty level reaches. */
static void draw_background(const EditorCanvas *canvas, GtkSnapshot *snapshot)
{
    const uint32_t own = fell_level_background(canvas->layout.level);
    const GdkRGBA color = rgba_of(own ? own : 0x30000000);
    const vec2 size = layout_size(&canvas->layout);
    gtk_snapshot_append_color(
        snapshot, &color,
        &(graphene_rect_t){{(float)-canvas->origin.x, (float)-canvas->origin.y},
                           {(float)size.x, (float)size.y}});
}

static void draw_frame(GtkWidget *widget, GtkSnapshot *snapshot)
{
    EditorCanvas *canvas = EDITOR_CANVAS(widget);
    if (!canvas->tiles)
        return;

    const vec2 from = canvas->origin;
    const vec2 to = {from.x + room_of(canvas).x, from.y + room_of(canvas).y};
    if (canvas->view)
        draw_tiles(canvas, to);
    if (canvas->layout.level)
        draw_background(canvas, snapshot);
    if (canvas->earlier)
        show_tiles(canvas, canvas->earlier, snapshot, to);

    show_tiles(canvas, canvas->tiles, snapshot, to);
    for (guint i = 0; i < canvas->overlays->len; i++) {
        const overlay *o = &g_array_index(canvas->overlays, overlay, i);
        o->draw(o->data, snapshot);
    }
}

static void allocate(GtkWidget *widget, int width G_GNUC_UNUSED, int height G_GNUC_UNUSED,
                     int baseline G_GNUC_UNUSED)
{
    EditorCanvas *canvas = EDITOR_CANVAS(widget);
    if (canvas->fits)
        canvas_fit(canvas);
}

static void finalize(GObject *object)
{
    EditorCanvas *canvas = EDITOR_CANVAS(object);
    g_clear_handle_id(&canvas->next_frame, g_source_remove);
    tiles_destroy(canvas->tiles);
    tiles_destroy(canvas->earlier);
    g_array_unref(canvas->overlays);
    fell_context_destroy(canvas->ctx);
    G_OBJECT_CLASS(editor_canvas_parent_class)->finalize(object);
}

static void describe(GObject *object, guint id G_GNUC_UNUSED, GValue *value,
                     GParamSpec *spec G_GNUC_UNUSED)
{
    const EditorCanvas *canvas = EDITOR_CANVAS(object);
    const cell_layout *l = &canvas->layout;
    char shrink[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_dtostr(shrink, sizeof shrink, l->shrink / (1 - l->reduction));
    g_value_take_string(value,
                        g_strdup_printf("%s %d %d %s %.0f %.0f %s",
                                        l->grid == FELL_GRID_HEX ? "hex" : "square", l->cell,
                                        l->cell_height, shrink, canvas->origin.x, canvas->origin.y,
                                        canvas->view && !canvas->next_frame ? "drawn" : "busy"));
}

static void editor_canvas_class_init(EditorCanvasClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    G_OBJECT_CLASS(class)->get_property = describe;
    GTK_WIDGET_CLASS(class)->snapshot = draw_frame;
    GTK_WIDGET_CLASS(class)->size_allocate = allocate;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "canvas");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);

    /* The grid, cell width and height, shrink, origin and state, for GTK's inspector and tests. */
    g_object_class_install_property(
        G_OBJECT_CLASS(class), 1, g_param_spec_string("camera", NULL, NULL, "", G_PARAM_READABLE));
    g_signal_new("moved", EDITOR_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("pointed", EDITOR_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("failed", EDITOR_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, G_TYPE_POINTER);
}

static void editor_canvas_init(EditorCanvas *canvas)
{
    fell_context_create(&(fell_context_desc){.runner = fell_thread_runner(0)}, &canvas->ctx, NULL);
    canvas->layout =
        (cell_layout){.columns = 1, .rows = 1, .cell = 1, .cell_height = 1, .shrink = 1};
    canvas->aspect = (vec2){1, 1};
    canvas->fits = true;
    canvas->overlays = g_array_new(FALSE, FALSE, sizeof(overlay));
    canvas_listen(canvas);
}

EditorCanvas *canvas_new(void)
{
    EditorCanvas *canvas = g_object_new(EDITOR_TYPE_CANVAS, "hexpand", TRUE, "vexpand", TRUE,
                                        "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                                        "width-request", 200, "height-request", 150, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(canvas), GTK_ACCESSIBLE_PROPERTY_LABEL, "Map",
                                   -1);
    return canvas;
}

void canvas_add_overlay(EditorCanvas *canvas, void (*draw)(void *data, GtkSnapshot *snapshot),
                        void *data)
{
    g_array_append_val(canvas->overlays, ((overlay){draw, data}));
}

const cell_layout *canvas_layout(EditorCanvas *canvas)
{
    return &canvas->layout;
}

vec2 canvas_origin(EditorCanvas *canvas)
{
    return canvas->origin;
}

fell_rect canvas_visible(EditorCanvas *canvas)
{
    const vec2 room = room_of(canvas);
    return layout_cells_in(&canvas->layout, canvas->origin,
                           (vec2){canvas->origin.x + room.x, canvas->origin.y + room.y});
}

static void zoom_in(void *canvas)
{
    canvas_zoom(canvas, 2, (vec2){room_of(canvas).x / 2, room_of(canvas).y / 2});
}

static void zoom_out(void *canvas)
{
    canvas_zoom(canvas, -2, (vec2){room_of(canvas).x / 2, room_of(canvas).y / 2});
}

static void zoom_fit(void *canvas)
{
    canvas_fit(canvas);
}

void canvas_add_commands(EditorCanvas *canvas, commands *set)
{
    static const editor_command table[] = {
        {"zoom-in", "Zoom In", "<Control>plus|<Control>equal|plus", zoom_in,
         .icon = "zoom-in-symbolic"},
        {"zoom-out", "Zoom Out", "<Control>minus|minus", zoom_out, .icon = "zoom-out-symbolic"},
        {"zoom-fit", "Fit in Window", "<Control>0|<Control>slash", zoom_fit,
         .icon = "zoom-fit-best-symbolic"},
        {0},
    };
    commands_add(set, "View", table, canvas);
}
