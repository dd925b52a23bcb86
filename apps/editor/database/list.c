/* A row is a plain object, whose data holds a text for each column's key and maybe a picture. */
#include "database/list.h"

#include "base/widgets.h"
#include "database/sample.h"

enum {
    ICON_PIXELS = 32
};

struct terrain_list {
    GtkWidget *view;
    GListStore *rows;
    GtkSingleSelection *selection;
    void (*selected)(void *data);
    void *data;
    gulong selection_handler;
    guint scrolling;
};

typedef struct column {
    const char *title, *key;
    const char *picture; /* Its name in a row. */
    int picture_size;
    int min_letters, max_letters;
    bool expands;
} column;

static const column columns[] = {
    {"Icon", NULL, "icon", .picture_size = ICON_PIXELS},
    {"Color", "color", "swatch", 18, 9, .max_letters = 9},
    {"Id", "id", .min_letters = 10, .max_letters = 20},
    {"Letter", "letter", .min_letters = 1, .max_letters = 2},
    {"Name", "name", .min_letters = 11, .max_letters = 24},
    {"Layout", "layout", .min_letters = 11, .max_letters = 12},
    {"Rank", "rank", .min_letters = 3, .max_letters = 4},
    {"Type", "type", .min_letters = 7, .max_letters = 8},
    {"Icons", "icons", .min_letters = 3, .max_letters = 4},
    {"Image", "image", .min_letters = 10, .max_letters = 20},
    {"Sisters", "sisters", .min_letters = 7, .max_letters = 7, .expands = true},
    {"Description", "description", .min_letters = 10, .max_letters = 10, .expands = true},
};

static const char *text_of(const void *row, const char *key)
{
    return g_object_get_data(G_OBJECT(row), key);
}

static void set_up_cell(GtkListItemFactory *factory G_GNUC_UNUSED, GtkListItem *item,
                        const column *c)
{
    GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    if (c->picture)
        gtk_box_append(GTK_BOX(cell),
                       g_object_new(GTK_TYPE_IMAGE, "pixel-size", c->picture_size,
                                    "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
    if (c->key) {
        GtkWidget *label = line_new("", "");
        g_object_set(label, "width-chars", c->min_letters, "max-width-chars", c->max_letters,
                     "single-line-mode", TRUE, "hexpand", TRUE, NULL);
        gtk_box_append(GTK_BOX(cell), label);
    }
    gtk_list_item_set_child(item, cell);
}

static void bind_cell(GtkListItemFactory *factory G_GNUC_UNUSED, GtkListItem *item, const column *c)
{
    GObject *row = gtk_list_item_get_item(item);
    GtkWidget *cell = gtk_list_item_get_child(item);
    if (c->picture)
        gtk_image_set_from_paintable(GTK_IMAGE(gtk_widget_get_first_child(cell)),
                                     g_object_get_data(row, c->picture));
    if (!c->key)
        return;
    const char *text = text_of(row, c->key);
    label_printf(gtk_widget_get_last_child(cell), "%s", text);
    gtk_widget_set_tooltip_text(cell, (int)strlen(text) > c->min_letters ? text : NULL);
}

/* As with file names, numbers go by their value. */
static int compare_rows(const void *a, const void *b, void *key)
{
    g_autofree char *folded_a = g_utf8_casefold(text_of(a, key), -1);
    g_autofree char *folded_b = g_utf8_casefold(text_of(b, key), -1);
    g_autofree char *first = g_utf8_collate_key_for_filename(folded_a, -1);
    g_autofree char *second = g_utf8_collate_key_for_filename(folded_b, -1);
    return strcmp(first, second);
}

static void add_column(GtkColumnView *view, const column *c)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), (void *)c);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), (void *)c);
    g_autoptr(GtkColumnViewColumn) added = gtk_column_view_column_new(c->title, factory);
    g_autoptr(GtkCustomSorter) sorter =
        c->key ? gtk_custom_sorter_new(compare_rows, (void *)c->key, NULL) : NULL;
    g_object_set(added, "sorter", sorter, "expand", c->expands, "resizable", c->key != NULL, NULL);
    gtk_column_view_append_column(view, added);
}

terrain_list *terrain_list_create(void (*selected)(void *data), void (*activated)(void *data),
                                  void *data)
{
    terrain_list *list = g_new(terrain_list, 1);
    *list = (terrain_list){styled(gtk_column_view_new(NULL), "data-table"),
                           g_list_store_new(G_TYPE_OBJECT), .selected = selected, .data = data};

    GtkColumnView *view = GTK_COLUMN_VIEW(list->view);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        add_column(view, &columns[i]);
    list->selection = gtk_single_selection_new(G_LIST_MODEL(gtk_sort_list_model_new(
        G_LIST_MODEL(list->rows), g_object_ref(gtk_column_view_get_sorter(view)))));
    g_object_set(view, "model", list->selection, "show-row-separators", TRUE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(view), GTK_ACCESSIBLE_PROPERTY_LABEL, "Terrains",
                                   -1);
    list->selection_handler = g_signal_connect_swapped(list->selection, "notify::selected-item",
                                                       G_CALLBACK(selected), data);
    g_signal_connect_swapped(view, "activate", G_CALLBACK(activated), data);
    return list;
}

void terrain_list_destroy(terrain_list *list)
{
    g_clear_handle_id(&list->scrolling, g_source_remove);
    g_signal_handler_disconnect(list->selection, list->selection_handler);
    g_object_unref(list->selection);
    g_free(list);
}

GtkWidget *terrain_list_widget(const terrain_list *list)
{
    return list->view;
}

static GdkTexture *swatch_of(const fell_terrain *terrain)
{
    const size_t count = (size_t)ICON_PIXELS * ICON_PIXELS;
    uint32_t *pixels = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        pixels[i] = terrain->color;
    return texture_on_checkerboard(texture_take(pixels, ICON_PIXELS, ICON_PIXELS));
}

/* A cell among its like, as a map draws it: on its base, if it has one. */
static GdkTexture *stacked_icon_of(const fell_terrain_set *set, const fell_terrain *terrain)
{
    const fell_map_desc desc = {FELL_GRID_SQUARE, 1, 1, .fill.terrain = terrain->id};
    const fell_render_options options = {FELL_STYLE_ICONS, ICON_PIXELS, .terrain = set};
    g_autoptr(fell_map) map = NULL;
    return fell_map_create(NULL, &desc, &map, NULL) == FELL_OK
               ? texture_render(fell_map_view(map), &options)
               : NULL;
}

/* The icon that joins all its neighbors shows most of a terrain. */
static GdkTexture *icon_of(const fell_terrain_set *set, const fell_terrain *terrain)
{
    const fell_icon_sheet *square = fell_terrain_set_sheet(set, terrain, FELL_GRID_SQUARE);
    const fell_icon_sheet *sheet =
        square ? square : fell_terrain_set_sheet(set, terrain, FELL_GRID_HEX);
    if (!sheet)
        return swatch_of(terrain);

    GdkTexture *icon = square && *terrain->base ? stacked_icon_of(set, terrain) : NULL;
    icon = icon ? icon : texture_of_icons(sheet, fell_sheet_fill_icon(sheet, terrain), 1);
    return square ? texture_on_checkerboard(icon) : icon;
}

static void describe_appearance(GObject *row, const fell_terrain_set *set,
                                const fell_terrain *terrain)
{
    g_object_set_data_full(row, "name", g_strdup(terrain->name), g_free);
    g_object_set_data_full(row, "icon", icon_of(set, terrain), g_object_unref);
    if (*text_of(row, "color"))
        g_object_set_data_full(row, "swatch", swatch_of(terrain), g_object_unref);

    const fell_icon_sheet *sheet = fell_terrain_set_sheet(set, terrain, FELL_GRID_SQUARE);
    const int32_t count = sheet ? sheet->count : fell_icon_count(terrain, FELL_GRID_SQUARE);
    if (count)
        g_object_set_data_full(row, "icons", g_strdup_printf("%d", count), g_free);
}

static GObject *row_new(const fell_database *database, const fell_terrain_set *set, const char *id)
{
    GObject *row = g_object_new(G_TYPE_OBJECT, NULL);
    for (const column *c = columns; c < columns + G_N_ELEMENTS(columns); c++)
        if (c->key)
            g_object_set_data_full(row, c->key, g_strdup(fell_database_get(database, id, c->key)),
                                   g_free);
    g_object_set_data_full(row, "id", g_strdup(id), g_free);
    const fell_terrain *terrain = fell_terrain_set_find(set, id);
    if (terrain)
        describe_appearance(row, set, terrain);
    return row;
}

static guint place_of(const terrain_list *list, const char *id, guint otherwise)
{
    const guint count = terrain_list_count(list);
    for (guint i = 0; id && i < count; i++) {
        g_autoptr(GObject) row = g_list_model_get_item(G_LIST_MODEL(list->selection), i);
        if (g_str_equal(text_of(row, "id"), id))
            return i;
    }
    return MIN(otherwise, count - 1);
}

/* GTK 4.8 scrolls only through an action of the rows' view, and only once they are laid out. */
static gboolean scroll_to_selected(void *data)
{
    terrain_list *list = data;
    list->scrolling = 0;
    const guint place = gtk_single_selection_get_selected(list->selection);
    for (GtkWidget *child = gtk_widget_get_first_child(list->view); child;
         child = gtk_widget_get_next_sibling(child))
        if (GTK_IS_LIST_VIEW(child) && place != GTK_INVALID_LIST_POSITION)
            gtk_widget_activate_action(child, "list.scroll-to-item", "u", place);
    return G_SOURCE_REMOVE;
}

void terrain_list_show(terrain_list *list, const fell_database *database,
                       const fell_terrain_set *set, const char *id)
{
    g_autofree char *wanted = g_strdup(id ? id : terrain_list_selected(list));
    const guint before = wanted ? gtk_single_selection_get_selected(list->selection) : 0;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_object_unref);
    for (const char *next; (next = fell_database_id(database, rows->len));)
        g_ptr_array_add(rows, row_new(database, set, next));
    g_signal_handler_block(list->selection, list->selection_handler);
    g_list_store_splice(list->rows, 0, terrain_list_count(list), rows->pdata, rows->len);
    gtk_single_selection_set_selected(list->selection, place_of(list, wanted, before));
    g_signal_handler_unblock(list->selection, list->selection_handler);
    list->selected(list->data);
    if (!list->scrolling)
        list->scrolling = g_idle_add(scroll_to_selected, list);
}

guint terrain_list_count(const terrain_list *list)
{
    return g_list_model_get_n_items(G_LIST_MODEL(list->rows));
}

const char *terrain_list_selected(const terrain_list *list)
{
    const void *row = gtk_single_selection_get_selected_item(list->selection);
    return row ? text_of(row, "id") : NULL;
}
