#include "database/sheet_view.h"

#include "base/widgets.h"
#include "database/sheet_drawing.h"

#include <fellmap/internal/database.h>
#include <fellmap/internal/rect.h>

enum {
    MIN_TILE_PIXELS = 36, /* Smaller tiles are hard to click on, so the view scrolls instead. */
    MAX_PIXELS = 8192,
};

struct sheet_view {
    sheet_view_listener listener;
    GtkWidget *widget, *frame, *area;
    cairo_surface_t *surface;
    fell_sheet_plan *plan;
    fell_rect shown; /* Of the image. */
    int32_t selected;
};

static int32_t cell_count(const sheet_view *v)
{
    return v->plan ? v->plan->columns * v->plan->rows : 0;
}

/* A strip's order follows from its type. */
static bool has_table(const sheet_view *v)
{
    return v->plan && v->plan->matching != FELL_MATCH_BY_TYPE;
}

static fell_rect covered_by(const fell_sheet_plan *plan)
{
    fell_rect covered = fell_sheet_plan_place(plan, 0, 0);
    for (int32_t variant = 0; variant < plan->variants; variant++) {
        covered = fell_rect_union(covered, fell_sheet_plan_place(plan, variant, 0));
        covered = fell_rect_union(
            covered, fell_sheet_plan_place(plan, variant, plan->columns * plan->rows - 1));
    }
    return covered;
}

static void draw(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cr, int width, int height, void *data)
{
    const sheet_view *v = data;
    if (!v->surface || width < 1 || height < 1)
        return;

    sheet_draw_checkerboard(cr);
    cairo_scale(cr, (double)width / v->shown.width, (double)height / v->shown.height);
    cairo_translate(cr, -v->shown.x, -v->shown.y);
    sheet_draw_image(cr, v->surface);
    if (!v->plan)
        return;

    sheet_draw_shade(cr, v->shown, covered_by(v->plan));
    sheet_draw_plan(cr, v->plan, v->selected, (double)v->shown.width / width);
}

static void select_tile(sheet_view *v, int32_t cell)
{
    v->selected = cell;
    gtk_widget_queue_draw(v->area);
    v->listener.selected(v->listener.data);
}

static void toggle_bit(sheet_view *v, uint32_t bit)
{
    if (!(bit & fell_sheet_plan_bits(v->plan, v->selected)))
        return;
    fell_sheet_plan_toggle(v->plan, v->selected, bit);
    v->listener.relabeled(v->listener.data);
}

void sheet_view_toggle_use(sheet_view *v)
{
    fell_table_cell *cell = &v->plan->cells[v->selected];
    if (cell->label == FELL_NO_LABEL)
        fell_sheet_plan_toggle(v->plan, v->selected, 0);
    else
        cell->label = FELL_NO_LABEL;
    v->listener.relabeled(v->listener.data);
}

static int32_t find_tile(const sheet_view *v, fell_point pixel, fell_rect *place)
{
    const int32_t cells = cell_count(v);
    for (int32_t i = 0; i < cells * v->plan->variants; i++) {
        *place = fell_sheet_plan_place(v->plan, i / cells, i % cells);
        if (fell_rect_has_point(*place, pixel))
            return i % cells;
    }
    return NO_TILE;
}

/* A click in the spacing between two of its tiles is only a miss. */
static void move_layout(const sheet_view *v, fell_point pixel)
{
    const fell_sheet_plan *plan = v->plan;
    if (!fell_rect_has_point(covered_by(plan), pixel))
        v->listener.moved(
            v->listener.data,
            (fell_point){MAX(pixel.x - plan->margin, 0) / (plan->tile_size.x + plan->spacing),
                         MAX(pixel.y - plan->margin, 0) / (plan->tile_size.y + plan->spacing)});
}

static void press(GtkGestureSingle *click, int presses G_GNUC_UNUSED, double x, double y,
                  sheet_view *v)
{
    if (!has_table(v))
        return;
    gtk_widget_grab_focus(v->area);
    x = v->shown.x + x * v->shown.width / gtk_widget_get_width(v->area);
    y = v->shown.y + y * v->shown.height / gtk_widget_get_height(v->area);

    fell_rect place;
    const fell_point pixel = {(int32_t)x, (int32_t)y};
    const int32_t cell = find_tile(v, pixel, &place);
    select_tile(v, cell);
    if (cell == NO_TILE)
        move_layout(v, pixel);
    else if (gtk_gesture_single_get_current_button(click) == GDK_BUTTON_SECONDARY)
        sheet_view_toggle_use(v);
    else
        toggle_bit(v, sheet_bit_at(v->plan, cell, (x - place.x) / place.width,
                                   (y - place.y) / place.height));
}

/* The digits lie around the 5 of a keypad as the neighbors lie around a tile. */
static gboolean press_key(sheet_view *v, guint key)
{
    static const uint32_t keypad[] = {32, 16, 8, 64, 0, 4, 128, 1, 2};
    if (!has_table(v))
        return GDK_EVENT_PROPAGATE;

    const gunichar digit = gdk_keyval_to_unicode(key);
    const int32_t step = (key == GDK_KEY_Right) - (key == GDK_KEY_Left) +
                         ((key == GDK_KEY_Down) - (key == GDK_KEY_Up)) * v->plan->columns;
    if (step)
        select_tile(v,
                    v->selected == NO_TILE ? 0 : CLAMP(v->selected + step, 0, cell_count(v) - 1));
    else if (v->selected != NO_TILE && digit >= '1' && digit <= '9')
        toggle_bit(v, keypad[digit - '1']);
    else if (v->selected != NO_TILE && key == GDK_KEY_Delete)
        sheet_view_toggle_use(v);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

sheet_view *sheet_view_create(sheet_view_listener listener)
{
    sheet_view *v = g_new(sheet_view, 1);
    *v = (sheet_view){listener, .selected = NO_TILE};
    v->area = g_object_new(GTK_TYPE_DRAWING_AREA, "name", "sheet", "focusable", TRUE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(v->area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   "The sheet’s tiles", -1);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(v->area), draw, v, NULL);

    GtkEventController *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect(click, "pressed", G_CALLBACK(press), v);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), v);
    gtk_widget_add_controller(v->area, click);
    gtk_widget_add_controller(v->area, keys);

    v->frame = g_object_new(GTK_TYPE_ASPECT_FRAME, "child", v->area, "obey-child", FALSE, NULL);
    v->widget = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", v->frame, "vexpand", TRUE,
                             "has-frame", TRUE, NULL);
    return v;
}

void sheet_view_destroy(sheet_view *v)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(v->area), NULL, NULL, NULL);
    cairo_surface_destroy(v->surface);
    g_free(v);
}

GtkWidget *sheet_view_widget(const sheet_view *v)
{
    return v->widget;
}

static void fit_area(const sheet_view *v, bool is_whole)
{
    double scale = 0;
    if (v->plan && !is_whole)
        scale = MIN((double)MIN_TILE_PIXELS / MIN(v->plan->tile_size.x, v->plan->tile_size.y),
                    (double)MAX_PIXELS / MAX(v->shown.width, v->shown.height));

    gtk_widget_set_size_request(v->area, (int)(v->shown.width * scale),
                                (int)(v->shown.height * scale));
    gtk_aspect_frame_set_ratio(GTK_ASPECT_FRAME(v->frame),
                               (float)v->shown.width / (float)v->shown.height);
}

void sheet_view_show(sheet_view *v, const fell_sheet_image *image, fell_sheet_plan *plan,
                     bool is_whole)
{
    cairo_surface_destroy(v->surface);
    v->surface = sheet_surface_new(image);
    v->plan = plan;
    if (!has_table(v) || v->selected >= cell_count(v))
        v->selected = NO_TILE;

    v->shown = plan && !is_whole ? covered_by(plan)
                                 : (fell_rect){0, 0, MAX(image->width, 1), MAX(image->height, 1)};
    fit_area(v, is_whole);
    gtk_widget_queue_draw(v->area);
}

int32_t sheet_view_selected(const sheet_view *v)
{
    return v->selected;
}
