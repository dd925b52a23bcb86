/* The pane that offers a level's Wang colors and tiles, and holds those of the two mouse buttons.
 */
#include "level/parts.h"

#include "base/widgets.h"
#include "level/tile_sheet.h"

enum {
    HELD_PIXELS = 32,
    COLOR_PIXELS = 40,
    COLORS_HEIGHT = 132, /* At most, so that the tiles keep some room. */
    MAX_COLORS = 1024,
};

typedef struct held_tile {
    fell_palette_entry entry;
    GtkWidget *image, *name;
} held_tile;

struct tile_palette {
    map_session *session;
    fell_level *level; /* Its own, since the draft's is replaced at each step. */
    const fell_level_brush *brushes;
    size_t color_count;
    GArray *starts; /* The index of each tileset's first brush, and then the number of brushes. */
    GStringChunk *names;
    held_tile held[2];
    GtkWidget *widget;
    GtkFlowBox *colors;
    GtkDropDown *tilesets;
    EditorTileSheet *sheet;
};

char *tile_title(const fell_palette_entry *entry)
{
    if (g_str_equal(entry->terrain, fell_level_empty_entry().terrain))
        return g_strdup("No tile");
    return *entry->texture ? g_strdup_printf("%s (%s)", entry->terrain, entry->texture)
                           : g_strdup(entry->terrain);
}

static size_t start_of(const tile_palette *p, guint tileset)
{
    return g_array_index(p->starts, size_t, tileset);
}

static void show_tileset(tile_palette *p)
{
    const guint chosen = gtk_drop_down_get_selected(p->tilesets);
    if (chosen == GTK_INVALID_LIST_POSITION)
        return;
    tile_sheet_show(p->sheet, p->brushes + start_of(p, chosen),
                    start_of(p, chosen + 1) - start_of(p, chosen));
}

static void mark(tile_palette *p, const fell_level_brush *brush)
{
    const size_t index = brush ? (size_t)(brush - p->brushes) : SIZE_MAX;
    GtkFlowBoxChild *color =
        index < p->color_count ? gtk_flow_box_get_child_at_index(p->colors, (int)index) : NULL;
    gtk_flow_box_unselect_all(p->colors);
    if (color)
        gtk_flow_box_select_child(p->colors, color);
    for (guint i = 0; i + 1 < p->starts->len; i++)
        if (start_of(p, i) <= index && index < start_of(p, i + 1))
            gtk_drop_down_set_selected(p->tilesets, i);
    tile_sheet_mark(p->sheet, brush);
}

static void hold(void *data, const fell_palette_entry *entry, bool is_secondary)
{
    tile_palette *p = data;
    held_tile *held = &p->held[is_secondary];
    held->entry =
        (fell_palette_entry){.terrain = g_string_chunk_insert_const(p->names, entry->terrain),
                             .overlay = "",
                             .texture = g_string_chunk_insert_const(p->names, entry->texture),
                             .background = ""};

    const fell_level_brush *brush = fell_level_find_brush(p->level, &held->entry);
    g_autoptr(GdkTexture) picture = brush_thumbnail(brush, HELD_PIXELS);
    g_autofree char *title = tile_title(&held->entry);
    gtk_image_set_from_paintable(GTK_IMAGE(held->image), GDK_PAINTABLE(picture));
    label_printf(held->name, "%s", brush && brush->is_color ? brush->title : title);
    if (!is_secondary)
        mark(p, brush);
}

static const fell_palette_entry *held_entry(const void *p, bool is_secondary)
{
    return &((const tile_palette *)p)->held[is_secondary].entry;
}

paint_source tile_palette_source(tile_palette *p)
{
    return (paint_source){held_entry, hold, p};
}

static void choose(tile_palette *p, const fell_level_brush *brush, gboolean is_secondary)
{
    hold(p, &brush->entry, is_secondary);
    take_painting_tool(p->session);
    gtk_widget_grab_focus(GTK_WIDGET(p->session->canvas));
}

static void choose_first_color(tile_palette *p, GtkFlowBoxChild *child)
{
    choose(p, &p->brushes[gtk_flow_box_child_get_index(child)], false);
}

static void choose_second_color(tile_palette *p, int presses G_GNUC_UNUSED, double x, double y)
{
    GtkFlowBoxChild *child = gtk_flow_box_get_child_at_pos(p->colors, (int)x, (int)y);
    if (child)
        choose(p, &p->brushes[gtk_flow_box_child_get_index(child)], true);
}

static void swap(void *data)
{
    tile_palette *p = data;
    const fell_palette_entry both[] = {p->held[0].entry, p->held[1].entry};
    hold(p, &both[1], false);
    hold(p, &both[0], true);
}

static GtkWidget *held_new(held_tile *held, const char *mouse_button)
{
    held->image = g_object_new(GTK_TYPE_IMAGE, "pixel-size", HELD_PIXELS, NULL);
    held->name = line_new("", "");
    g_object_set(held->name, "hexpand", TRUE, "max-width-chars", 1, "ellipsize",
                 PANGO_ELLIPSIZE_MIDDLE, NULL);
    return ROW(6, held->image, COLUMN(0, line_new(mouse_button, "caption dim-label"), held->name));
}

static GtkWidget *color_new(const fell_level_brush *brush)
{
    g_autoptr(GdkTexture) picture = brush_thumbnail(brush, COLOR_PIXELS);
    g_autofree char *title = g_strdup_printf("%s (%s)", brush->title, brush->group);
    GtkWidget *name = line_new(brush->title, "caption");
    g_object_set(name, "xalign", 0.5F, "max-width-chars", 1, NULL);
    GtkWidget *image =
        g_object_new(GTK_TYPE_IMAGE, "paintable", picture, "pixel-size", COLOR_PIXELS, NULL);
    return widget_describe(
        g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", COLUMN(0, image, name), NULL), title);
}

static GtkWidget *colors_new(tile_palette *p)
{
    p->colors = g_object_new(GTK_TYPE_FLOW_BOX, "homogeneous", TRUE, "valign", GTK_ALIGN_START,
                             "min-children-per-line", 4, "max-children-per-line", 4, NULL);
    for (size_t i = 0; i < MIN(p->color_count, MAX_COLORS); i++)
        gtk_flow_box_append(p->colors, color_new(&p->brushes[i]));
    g_signal_connect_swapped(p->colors, "child-activated", G_CALLBACK(choose_first_color), p);

    GtkEventController *right =
        g_object_new(GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);
    g_signal_connect_swapped(right, "pressed", G_CALLBACK(choose_second_color), p);
    gtk_widget_add_controller(styled(GTK_WIDGET(p->colors), "tile-grid"), right);

    GtkWidget *scroller = scroller_new(GTK_WIDGET(p->colors));
    g_object_set(scroller, "vexpand", FALSE, "propagate-natural-height", TRUE, "max-content-height",
                 COLORS_HEIGHT, "visible", p->color_count > 0, NULL);
    return scroller;
}

static GtkWidget *tilesets_new(tile_palette *p, size_t count)
{
    GtkStringList *names = gtk_string_list_new(NULL);
    for (size_t i = p->color_count; i < count; i++) {
        if (i > p->color_count && p->brushes[i].group == p->brushes[i - 1].group)
            continue;
        g_autofree char *name = g_utf8_make_valid(p->brushes[i].group, -1);
        g_autofree char *start = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 28));
        gtk_string_list_append(names, start);
        g_array_append_val(p->starts, i);
    }
    g_array_append_val(p->starts, count);

    p->tilesets = GTK_DROP_DOWN(gtk_drop_down_new(G_LIST_MODEL(names), NULL));
    g_signal_connect_swapped(p->tilesets, "notify::selected", G_CALLBACK(show_tileset), p);
    return widget_describe(GTK_WIDGET(p->tilesets), "Tileset");
}

static void destroy(void *data)
{
    tile_palette *p = data;
    fell_level_destroy(p->level);
    g_array_unref(p->starts);
    g_string_chunk_free(p->names);
    g_free(p);
}

/* The first tileset is often one for collisions, so a tile of the layer comes before it. */
static const fell_level_brush *first_brush(const tile_palette *p)
{
    const fell_view *view = fell_map_view(p->session->draft.map);
    for (size_t i = 0; p->color_count == 0 && i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        const fell_level_brush *brush = fell_level_find_brush(p->level, &entry);
        if (brush)
            return brush;
    }
    return p->brushes;
}

tile_palette *tile_palette_new(map_session *session)
{
    static const editor_command table[] = {
        {"swap", "Swap Left and Right Tile", "<Shift>x", swap,
         .icon = "object-flip-horizontal-symbolic"},
        {0},
    };
    tile_palette *p = session_own(session, g_new0(tile_palette, 1), destroy);
    p->session = session;
    p->level = g_steal_pointer(&session->draft.brush_level);
    p->starts = g_array_new(FALSE, FALSE, sizeof(size_t));
    p->names = g_string_chunk_new(256);
    commands_add(session->commands, "Tiles", table, p);

    size_t count;
    p->brushes = fell_level_brushes(p->level, &count);
    while (p->color_count < count && p->brushes[p->color_count].is_color)
        p->color_count++;

    p->sheet = g_object_new(EDITOR_TYPE_TILE_SHEET, NULL);
    g_signal_connect_swapped(p->sheet, "chosen", G_CALLBACK(choose), p);
    p->widget =
        COLUMN(6,
               ROW(4, held_new(&p->held[0], "Left button"), held_new(&p->held[1], "Right button"),
                   styled(commands_button(session->commands, "swap"), "flat")),
               colors_new(p), tilesets_new(p, count),
               g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", p->sheet, "vexpand", TRUE, NULL));
    show_tileset(p);

    const fell_palette_entry empty = fell_level_empty_entry();
    hold(p, count > 0 ? &first_brush(p)->entry : &empty, false);
    hold(p, &empty, true);
    return p;
}

GtkWidget *tile_palette_widget(const tile_palette *p)
{
    return p->widget;
}
