#include "recipe/materials.h"

#include "base/widgets.h"

enum {
    WIDTH = 180,
    SWATCH = 16,
};

typedef struct item {
    const char *name, *title; /* Interned, so that they can be compared and kept. */
    uint32_t color;
    uint32_t is_texture;
} item;

typedef struct materials {
    text_pane *text;
    GArray *items;
    GtkWidget *list, *search, *notice;
} materials;

static const item *item_of(const materials *m, GtkListBoxRow *row)
{
    return &g_array_index(m->items, item, gtk_list_box_row_get_index(row));
}

static void add(GArray *items, const char *name, const char *title, uint32_t color, bool is_texture)
{
    const item one = {g_intern_string(name), g_intern_string(title), color, is_texture};
    for (guint i = 0; i < items->len; i++)
        if (memcmp(&one, &g_array_index(items, item, i), sizeof one) == 0)
            return;
    if (*name && g_utf8_validate(name, -1, NULL))
        g_array_append_val(items, one);
}

static void add_name(GArray *items, const char *name, bool is_texture)
{
    if (!g_str_equal(name, "Sky"))
        add(items, name, "", fell_palette_entry_color(&(fell_palette_entry){.terrain = name}),
            is_texture);
}

/* Codes such as "Gg" need their names beside them, but words do not. */
static bool is_informative(const fell_terrain *terrain)
{
    const char *id = terrain->id + (*terrain->id == '^');
    return strlen(id) < 4 || !g_str_match_string(id, terrain->name, FALSE);
}

static void add_set(GArray *items, const fell_terrain_set *set)
{
    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(set, &count); count > 0; count--, at++) {
        fell_entry_text storage;
        const fell_palette_entry entry = fell_entry_split(at->id, &storage);
        if (!(at->traits & (FELL_TRAIT_HIDDEN | FELL_TRAIT_DEPRECATED)))
            add(items, at->id, is_informative(at) ? at->name : "",
                fell_terrain_set_describe(set, &entry).color, false);
    }
}

static void add_scenario(GArray *items, const fell_materials *known, bool are_textures)
{
    g_auto(GStrv) names = fell_materials_names(known, are_textures);
    for (char **name = names; *name; name++)
        add_name(items, *name, are_textures);
}

static int compare(const void *a, const void *b)
{
    const item *one = a;
    const item *other = b;
    return one->is_texture != other->is_texture ? (int)one->is_texture - (int)other->is_texture
                                                : g_ascii_strcasecmp(one->name, other->name);
}

static GArray *list_items(const draft_generator *m)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(item));
    if (generator_terrain(m)) {
        add_set(items, generator_terrain(m));
        return items;
    }

    if (generator_materials(m)) {
        add_scenario(items, generator_materials(m), false);
        add_scenario(items, generator_materials(m), true);
    }

    const fell_view *view = generator_materials(m) ? NULL : fell_map_view(m->map);
    for (size_t i = 0; view && i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        add_name(items, fell_entry_join(&entry).text, false);
        add_name(items, entry.texture, true);
    }
    g_array_sort(items, compare);
    return items;
}

/* With a gray edge, so that coal and snow show on any ground. */
static GtkWidget *swatch_new(uint32_t color)
{
    uint32_t *pixels = g_new(uint32_t, (size_t)SWATCH * SWATCH);
    for (int i = 0; i < SWATCH * SWATCH; i++) {
        const bool is_inside = i % SWATCH % (SWATCH - 1) && i / SWATCH % (SWATCH - 1);
        pixels[i] = is_inside ? color | 0xFF000000 : 0xFF909090;
    }
    g_autoptr(GdkTexture) texture = texture_take(pixels, SWATCH, SWATCH);
    return gtk_image_new_from_paintable(GDK_PAINTABLE(texture));
}

static GtkWidget *row_new(const item *one)
{
    GtkWidget *name = line_new(one->name, "");
    GtkWidget *box = one->is_texture ? ROW(6, name) : ROW(6, swatch_new(one->color), name);
    if (*one->title) {
        g_object_set(name, "width-chars", (int)MIN(strlen(one->name), 7), NULL);
        gtk_box_append(GTK_BOX(box), line_new(one->title, "dim-label"));
    }
    g_autofree char *tip =
        g_strconcat("Insert ", one->name, *one->title ? ": " : "", one->title, NULL);
    return widget_describe(g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", styled(box, "status"),
                                        "focus-on-click", FALSE, NULL),
                           tip);
}

void materials_show(GtkWidget *widget, const draft_generator *made)
{
    materials *m = g_object_get_data(G_OBJECT(widget), "materials");
    g_autoptr(GArray) items = list_items(made);
    label_printf(m->notice, "Without a terrain set or a Material folder, any name is a material.");
    gtk_widget_set_visible(m->notice,
                           !generator_terrain(made) && (!generator_materials(made) || !items->len));
    if (items->len == m->items->len &&
        (!items->len || memcmp(items->data, m->items->data, items->len * sizeof(item)) == 0))
        return;

    list_clear(GTK_LIST_BOX(m->list));
    g_array_unref(m->items);
    m->items = g_array_ref(items);
    for (guint i = 0; i < items->len; i++)
        gtk_list_box_append(GTK_LIST_BOX(m->list), row_new(&g_array_index(items, item, i)));
}

void materials_each(GtkWidget *widget, bool are_textures,
                    void (*visit)(void *data, const char *name, const char *title), void *data)
{
    const materials *m = g_object_get_data(G_OBJECT(widget), "materials");
    for (guint i = 0; i < m->items->len; i++) {
        const item *one = &g_array_index(m->items, item, i);
        if (one->is_texture == are_textures)
            visit(data, one->name, one->title);
    }
}

static void insert(const materials *m, GtkListBoxRow *row)
{
    text_pane_insert(m->text, item_of(m, row)->name, item_of(m, row)->is_texture);
}

static gboolean matches_search(GtkListBoxRow *row, void *data)
{
    const materials *m = data;
    g_autofree char *words = g_strconcat(item_of(m, row)->name, " ", item_of(m, row)->title, NULL);
    g_autofree char *valid = g_utf8_make_valid(words, -1);
    return g_str_match_string(gtk_editable_get_text(GTK_EDITABLE(m->search)), valid, TRUE);
}

static void put_heading(GtkListBoxRow *row, GtkListBoxRow *before, void *data)
{
    const uint32_t is_texture = item_of(data, row)->is_texture;
    const bool is_first = !before || item_of(data, before)->is_texture != is_texture;
    gtk_list_box_row_set_header(
        row,
        is_first ? line_new(is_texture ? "Textures" : "Materials", "heading sidebar-pane") : NULL);
}

static void destroy(void *data)
{
    g_array_unref(((materials *)data)->items);
    g_free(data);
}

GtkWidget *materials_new(text_pane *text)
{
    materials *m = g_new(materials, 1);
    *m = (materials){
        text, g_array_new(FALSE, FALSE, sizeof(item)),
        g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL),
        widget_describe(g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", "Find", NULL),
                        "Find a Material or a Texture"),
        paragraph_new("The list comes once the recipe can be read.",
                      "dim-label caption sidebar-pane")};

    gtk_list_box_set_filter_func(GTK_LIST_BOX(m->list), matches_search, m, NULL);
    gtk_list_box_set_header_func(GTK_LIST_BOX(m->list), put_heading, m, NULL);
    g_signal_connect_swapped(m->list, "row-activated", G_CALLBACK(insert), m);
    g_signal_connect_object(m->search, "search-changed", G_CALLBACK(gtk_list_box_invalidate_filter),
                            m->list, G_CONNECT_SWAPPED);
    gtk_widget_set_hexpand(m->search, TRUE);
    GtkWidget *column = COLUMN(0, styled(ROW(0, m->search), "bar"),
                               scroller_new(styled(m->list, "tile-grid")), m->notice);
    g_object_set(column, "width-request", WIDTH, "hexpand", FALSE, NULL);
    GtkWidget *widget =
        ROW(0, g_object_new(ADW_TYPE_CLAMP, "child", column, "maximum-size", WIDTH, NULL),
            gtk_separator_new(GTK_ORIENTATION_VERTICAL));
    g_object_set_data_full(G_OBJECT(widget), "materials", m, destroy);
    return widget;
}
