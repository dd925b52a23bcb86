#include "level/tile_sheet.h"

#include "base/widgets.h"
#include "canvas/overlay.h"

#include <fellmap/internal/blend.h>
#include <fellmap/internal/rect.h>

enum {
    ROOM = 288, /* The width that the sheet should fit in. */
    MIN_SLOT = 24,
    MAX_SLOT = 72,
    LOOSE_COLUMNS = 4, /* For tiles that are images of their own. */
};

struct _EditorTileSheet { /* NOLINT: GObject asks for this name. */
    GtkWidget parent;
    const fell_level_brush *brushes, *marked;
    int count, columns;
    int slot;             /* Pixels from one tile to the next. */
    GHashTable *textures; /* By brush. */
};

G_DEFINE_FINAL_TYPE(EditorTileSheet, editor_tile_sheet, GTK_TYPE_WIDGET) /* NOLINT */

/* The average of the brush's pixels in a box, over a color. Enlarged pixels stay sharp. */
static uint32_t average(const fell_level_brush *brush, fell_rect box, uint32_t ground)
{
    const int32_t step = MAX(box.width, box.height) / 8 + 1;
    uint32_t sums[3] = {0};
    uint32_t count = 0;
    for (int32_t y = box.y; y < box.y + box.height; y += step) {
        for (int32_t x = box.x; x < box.x + box.width; x += step, count++) {
            const uint32_t pixel =
                fell_color_over(ground, brush->pixels[(size_t)y * brush->stride + (size_t)x]);
            for (int i = 0; i < 3; i++)
                sums[i] += pixel >> 8 * i & 255;
        }
    }
    return count ? 0xFF000000 | sums[2] / count << 16 | sums[1] / count << 8 | sums[0] / count
                 : ground;
}

GdkTexture *brush_thumbnail(const fell_level_brush *brush, int side)
{
    const bool has_image = brush && brush->pixels;
    const fell_rect all = {0, 0, has_image ? brush->width : 0, has_image ? brush->height : 0};
    const int32_t longest = MAX(all.width, all.height);
    const int32_t reach = MAX(longest / side, 1);
    uint32_t *pixels = g_new(uint32_t, (size_t)side * (size_t)side);
    for (int i = 0; i < side * side; i++) {
        const fell_rect box = {
            (i % side * 2 + 1) * longest / side / 2 - (longest - all.width + reach) / 2,
            (i / side * 2 + 1) * longest / side / 2 - (longest - all.height + reach) / 2, reach,
            reach};
        const uint32_t ground = checkerboard_color(i % side, i / side);
        pixels[i] = has_image ? average(brush, fell_rect_intersection(box, all), ground) : ground;
    }
    return texture_take(pixels, side, side);
}

static GtkScrolledWindow *scroller_of(EditorTileSheet *sheet)
{
    return GTK_SCROLLED_WINDOW(
        gtk_widget_get_ancestor(GTK_WIDGET(sheet), GTK_TYPE_SCROLLED_WINDOW));
}

static graphene_rect_t box_of_tile(const EditorTileSheet *sheet, int index)
{
    const int left = index % sheet->columns * sheet->slot;
    const int top = index / sheet->columns * sheet->slot;
    return (graphene_rect_t){{(float)left, (float)top},
                             {(float)sheet->slot - 1, (float)sheet->slot - 1}};
}

/* The columns, or the rows, from `x` up to `y` are in sight. */
static fell_point range_in_sight(const EditorTileSheet *sheet, GtkAdjustment *scroll)
{
    const int first = (int)gtk_adjustment_get_value(scroll);
    return (fell_point){first / sheet->slot,
                        (first + (int)gtk_adjustment_get_page_size(scroll)) / sheet->slot + 1};
}

static void draw_tile(EditorTileSheet *sheet, GtkSnapshot *snapshot, int index)
{
    const fell_level_brush *brush = &sheet->brushes[index];
    GdkTexture *texture = g_hash_table_lookup(sheet->textures, brush);
    if (!texture) {
        texture = brush_thumbnail(brush, sheet->slot - 1);
        g_hash_table_insert(sheet->textures, (void *)brush, texture);
    }
    const graphene_rect_t box = box_of_tile(sheet, index);
    gtk_snapshot_append_texture(snapshot, texture, &box);
    if (brush != sheet->marked)
        return;

    const GdkRGBA blue = rgba_of(0xFF3584E4);
    gtk_snapshot_append_border(snapshot, &(GskRoundedRect){.bounds = box}, (float[]){3, 3, 3, 3},
                               (GdkRGBA[]){blue, blue, blue, blue});
}

static void draw(GtkWidget *widget, GtkSnapshot *snapshot)
{
    EditorTileSheet *sheet = EDITOR_TILE_SHEET(widget);
    const fell_point columns =
        range_in_sight(sheet, gtk_scrolled_window_get_hadjustment(scroller_of(sheet)));
    const fell_point rows =
        range_in_sight(sheet, gtk_scrolled_window_get_vadjustment(scroller_of(sheet)));
    for (int y = rows.x; y < rows.y; y++)
        for (int x = columns.x; x < MIN(columns.y, sheet->columns); x++)
            if (y * sheet->columns + x < sheet->count)
                draw_tile(sheet, snapshot, y * sheet->columns + x);
}

static const fell_level_brush *brush_at(const EditorTileSheet *sheet, int x, int y)
{
    const int index = y / sheet->slot * sheet->columns + x / sheet->slot;
    const bool is_inside = x >= 0 && y >= 0 && x / sheet->slot < sheet->columns;
    return is_inside && index < sheet->count ? &sheet->brushes[index] : NULL;
}

static void press(GtkGestureSingle *click, int presses G_GNUC_UNUSED, double x, double y,
                  EditorTileSheet *sheet)
{
    const fell_level_brush *brush = brush_at(sheet, (int)x, (int)y);
    if (brush)
        g_signal_emit_by_name(sheet, "chosen", brush,
                              gtk_gesture_single_get_current_button(click) == GDK_BUTTON_SECONDARY);
}

static gboolean name_tile(GtkWidget *widget, int x, int y, gboolean by_keyboard G_GNUC_UNUSED,
                          GtkTooltip *tooltip)
{
    const fell_level_brush *brush = brush_at(EDITOR_TILE_SHEET(widget), x, y);
    g_autofree char *title = brush ? g_utf8_make_valid(brush->title, -1) : NULL;
    gtk_tooltip_set_text(tooltip, title);
    return brush != NULL;
}

void tile_sheet_show(EditorTileSheet *sheet, const fell_level_brush *brushes, size_t count)
{
    sheet->brushes = brushes;
    sheet->count = (int)count;
    sheet->columns = count && brushes->columns > 0 ? brushes->columns : LOOSE_COLUMNS;
    sheet->slot = CLAMP(ROOM / sheet->columns, MIN_SLOT, MAX_SLOT);
    g_hash_table_remove_all(sheet->textures);

    const int rows = (sheet->count + sheet->columns - 1) / sheet->columns;
    gtk_widget_set_size_request(GTK_WIDGET(sheet), MIN(sheet->columns, sheet->count) * sheet->slot,
                                rows * sheet->slot);
    gtk_widget_queue_draw(GTK_WIDGET(sheet));
}

/* The range may not have followed a new tileset yet. */
static void scroll_to(GtkAdjustment *scroll, double from, double size)
{
    gtk_adjustment_set_upper(scroll, MAX(gtk_adjustment_get_upper(scroll), from + size));
    if (gtk_adjustment_get_page_size(scroll) > 0)
        gtk_adjustment_clamp_page(scroll, from, from + size);
}

void tile_sheet_mark(EditorTileSheet *sheet, const fell_level_brush *brush)
{
    const bool is_shown = brush && brush >= sheet->brushes && brush < sheet->brushes + sheet->count;
    sheet->marked = is_shown ? brush : NULL;
    gtk_widget_queue_draw(GTK_WIDGET(sheet));
    if (!is_shown)
        return;
    const graphene_rect_t box = box_of_tile(sheet, (int)(brush - sheet->brushes));
    scroll_to(gtk_scrolled_window_get_hadjustment(scroller_of(sheet)), box.origin.x, sheet->slot);
    scroll_to(gtk_scrolled_window_get_vadjustment(scroller_of(sheet)), box.origin.y, sheet->slot);
}

static void follow_scrolling(EditorTileSheet *sheet)
{
    GtkAdjustment *both[] = {gtk_scrolled_window_get_hadjustment(scroller_of(sheet)),
                             gtk_scrolled_window_get_vadjustment(scroller_of(sheet))};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
        g_signal_connect_object(both[i], "notify", G_CALLBACK(gtk_widget_queue_draw), sheet,
                                G_CONNECT_SWAPPED);
}

static void finalize(GObject *object)
{
    g_hash_table_unref(EDITOR_TILE_SHEET(object)->textures);
    G_OBJECT_CLASS(editor_tile_sheet_parent_class)->finalize(object);
}

static void editor_tile_sheet_class_init(EditorTileSheetClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->snapshot = draw;
    GTK_WIDGET_CLASS(class)->query_tooltip = name_tile;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
    g_signal_new("chosen", EDITOR_TYPE_TILE_SHEET, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_BOOLEAN);
}

static void editor_tile_sheet_init(EditorTileSheet *sheet)
{
    sheet->textures = g_hash_table_new_full(NULL, NULL, NULL, g_object_unref);
    tile_sheet_show(sheet, NULL, 0);
    g_object_set(sheet, "has-tooltip", TRUE, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_START,
                 NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(sheet), GTK_ACCESSIBLE_PROPERTY_LABEL, "Tiles",
                                   -1);

    GtkEventController *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
    g_signal_connect(click, "pressed", G_CALLBACK(press), sheet);
    gtk_widget_add_controller(GTK_WIDGET(sheet), click);
    g_signal_connect(sheet, "realize", G_CALLBACK(follow_scrolling), NULL);
}
