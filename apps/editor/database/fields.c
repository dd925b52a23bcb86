#include "database/fields.h"

#include "base/dialogs.h"
#include "base/widgets.h"
#include "database/sample.h"

#include <math.h>

enum {
    COLUMNS = 6,
    ICONS_SHOWN = 8,
    ICON_SIZE = 32,
};

typedef struct sheet_field {
    fields *owner;
    char *value;
    GtkWidget *strip, *name, *remove;
} sheet_field;

struct fields {
    GtkWidget *grid, *swatch, *template;
    GHashTable *widgets;
    sheet_field sheets[2];
    void (*changed)(void *data);
    void (*entered)(void *data);
    void *data;
};

typedef struct field_spec {
    const char *key, *label;
    int span; /* In columns, with its label. */
    const char *tip, *placeholder;
} field_spec;

static const field_spec layout[] = {
    {"id", "Id", 4, .tip = "What maps call it. The id of an overlay starts with ^."},
    {"letter", "Letter", 2, .tip = "The character that stands for it in plain text"},
    {"name", "Name", 6, "What people call it", "The same as the id"},
    {"description", "Description", 6, .tip = "A sentence for players"},
    {"type", "Type", 4, .tip = "How the icons of its sheets are laid out and chosen"},
    {"icons", "Icons", 2, .tip = "How many icons a sheet of the type “other” has"},
    {"color", "Color", 6, "Shows at low zoom, and where there is no sheet", "#rrggbb"},
    {"sisters", "Sisters", 6, "The terrains that its icons join", "Ids, with commas between them"},
    {"image", "Square sheet", 6, .tip = "Choose the sheet for squares"},
    {"hex_image", "Hex sheet", 6, .tip = "Choose the sheet for hexes"},
    {"themes", "Themes", 4, "The groups that it belongs to", "Such as flat,forest"},
    {"cut_rate", "Cut rate", 2, "The price of lowering it", "1"},
    {"aliases", "Aliases", 4, "The terrains that it counts as", "Ids, with commas between them"},
    {"fill_rate", "Fill rate", 2, "The price of raising it", "1"},
    {"buildings", "Buildings", 4, "What may stand on it", "Such as house,road"},
    {"clearing_rate", "Clearing rate", 2, "The price of clearing its objects away", "0"},
};

const char *fields_key(size_t index)
{
    return index < G_N_ELEMENTS(layout) ? layout[index].key : NULL;
}

const char *fields_label(size_t index)
{
    return layout[index].label;
}

GtkWidget *fields_find(const fields *f, const char *key)
{
    return g_hash_table_lookup(f->widgets, key);
}

/* -1 if the key is not that of a sheet. */
static int grid_of(const char *key)
{
    return g_str_equal(key, "image")       ? FELL_GRID_SQUARE
           : g_str_equal(key, "hex_image") ? FELL_GRID_HEX
                                           : -1;
}

static fell_graphic type_of(const fields *f)
{
    return (fell_graphic)gtk_drop_down_get_selected(GTK_DROP_DOWN(fields_find(f, "type")));
}

static void tell(fields *f)
{
    f->changed(f->data);
}

static void follow_type(fields *f)
{
    const int32_t count = fell_icon_count(&(fell_terrain){.graphic = type_of(f)}, FELL_GRID_SQUARE);
    g_autofree char *default_count = g_strdup_printf("%d", count);
    const bool is_free = type_of(f) == FELL_GRAPHIC_OTHER;
    g_object_set(fields_find(f, "icons"), "placeholder-text", default_count, "sensitive", is_free,
                 NULL);
    if (!is_free)
        fields_set(f, "icons", "");
    tell(f);
}

static GtkWidget *type_new(fields *f)
{
    const char *names[FELL_GRAPHIC_EDGE + 2] = {0};
    for (fell_graphic type = FELL_GRAPHIC_NONE; type <= FELL_GRAPHIC_EDGE; type++)
        names[type] = fell_graphic_name(type);
    GtkWidget *list = gtk_drop_down_new_from_strings(names);
    g_signal_connect_swapped(list, "notify::selected", G_CALLBACK(follow_type), f);
    return list;
}

/* The database puts the alpha first, and GTK puts it last. */
static void follow_color_text(GtkEditable *entry, GtkColorChooser *swatch)
{
    const char *text = gtk_editable_get_text(entry);
    text += *text == '#';
    g_autofree char *css = strlen(text) == 8 ? g_strdup_printf("#%s%.2s", text + 2, text)
                                             : g_strconcat("#", text, NULL);
    GdkRGBA color;
    gtk_color_chooser_set_rgba(
        swatch, gdk_rgba_parse(&color, css) ? &color : &(GdkRGBA){0.5F, 0.5F, 0.5F, 1});
}

static unsigned byte_of(float channel)
{
    return (unsigned)lroundf(channel * 255);
}

static void follow_swatch(GtkColorChooser *swatch, GtkEditable *entry)
{
    GdkRGBA color;
    gtk_color_chooser_get_rgba(swatch, &color);
    const unsigned rgb = byte_of(color.red) << 16 | byte_of(color.green) << 8 | byte_of(color.blue);
    g_autofree char *text = color.alpha < 1
                                ? g_strdup_printf("#%02x%06x", byte_of(color.alpha), rgb)
                                : g_strdup_printf("#%06x", rgb);
    gtk_editable_set_text(entry, text);
}

static void follow_id(GtkEditable *id, GtkColorChooser *swatch)
{
    gtk_color_chooser_set_use_alpha(swatch, *gtk_editable_get_text(id) == '^');
}

static GtkWidget *with_swatch(fields *f, GtkWidget *entry)
{
    f->swatch = g_object_new(GTK_TYPE_COLOR_BUTTON, "title", "Terrain Color", "modal", TRUE, NULL);
    follow_color_text(GTK_EDITABLE(entry), GTK_COLOR_CHOOSER(f->swatch));
    g_signal_connect_object(entry, "changed", G_CALLBACK(follow_color_text), f->swatch, 0);
    g_signal_connect_object(fields_find(f, "id"), "changed", G_CALLBACK(follow_id), f->swatch, 0);
    g_signal_connect(f->swatch, "color-set", G_CALLBACK(follow_swatch), entry);
    return ROW(6, widget_describe(f->swatch, "Choose a color"), entry);
}

static void set_sheet(void *data, const char *value)
{
    sheet_field *s = data;
    if (!value)
        return;
    g_free(s->value);
    s->value = g_strdup(value);
    gtk_widget_set_sensitive(s->remove, *value != '\0');
    tell(s->owner);
}

static void choose_sheet(sheet_field *s)
{
    static const char *const filters[] = {"Icon Sheets|*.png *.bmp", NULL};
    dialog_choose_file(s->name,
                       (file_dialog_options){"Choose an Icon Sheet", GTK_FILE_CHOOSER_ACTION_OPEN,
                                             g_path_is_absolute(s->value) ? s->value : NULL,
                                             filters},
                       set_sheet, s);
}

static void remove_sheet(sheet_field *s)
{
    set_sheet(s, "");
}

static GtkWidget *sheet_button_new(fields *f, fell_grid grid)
{
    sheet_field *s = &f->sheets[grid];
    *s = (sheet_field){f, g_strdup(""), gtk_picture_new(), line_new("", "body"),
                       gtk_button_new_from_icon_name("edit-clear-symbolic")};
    g_object_set(s->name, "max-width-chars", 1, "hexpand", TRUE, NULL);
    widget_describe(s->remove,
                    grid == FELL_GRID_HEX ? "Remove the hex sheet" : "Remove the square sheet");
    g_signal_connect_swapped(s->remove, "clicked", G_CALLBACK(remove_sheet), s);

    /* A scrolled window asks for no more room than it is told, however large the icons are. */
    GtkWidget *frame = g_object_new(
        GTK_TYPE_SCROLLED_WINDOW, "child", s->strip, "can-target", FALSE, "can-focus", FALSE,
        "hscrollbar-policy", GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_EXTERNAL,
        "width-request", ICONS_SHOWN * ICON_SIZE, "height-request", ICON_SIZE, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", ROW(12, s->name, frame), NULL);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(choose_sheet), s);
    return button;
}

void fields_show_sheet(fields *f, fell_grid grid, const fell_icon_sheet *sheet)
{
    const sheet_field *s = &f->sheets[grid];
    g_autoptr(GdkTexture) strip =
        sheet ? texture_of_icons(sheet, 0, MIN(sheet->count, ICONS_SHOWN)) : NULL;
    gtk_picture_set_paintable(GTK_PICTURE(s->strip), GDK_PAINTABLE(strip));
    g_autofree char *name = g_path_get_basename(s->value);
    label_printf(s->name, "%s", *s->value ? name : sheet ? "Blank template" : "Choose an image…");
}

static GtkWidget *entry_new(fields *f, const field_spec *row)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", row->placeholder,
                                    "width-chars", 5, "max-width-chars", 5, NULL);
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(tell), f);
    /* A default button would answer only after a pause, and take what is typed meanwhile. */
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(f->entered), f->data);
    return entry;
}

static void add_field(fields *f, const field_spec *row, int x, int y)
{
    const int grid = grid_of(row->key);
    GtkWidget *widget = grid >= 0                       ? sheet_button_new(f, (fell_grid)grid)
                        : g_str_equal(row->key, "type") ? type_new(f)
                                                        : entry_new(f, row);
    g_object_set(widget, "tooltip-text", row->tip, "hexpand", row->span > 2, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   row->label, -1);
    g_hash_table_insert(f->widgets, (char *)row->key, widget);

    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", row->label, "xalign", x ? 1.0F : 0.0F,
                                    "mnemonic-widget", widget, NULL);
    GtkWidget *whole = grid >= 0                        ? ROW(6, widget, f->sheets[grid].remove)
                       : g_str_equal(row->key, "color") ? with_swatch(f, widget)
                                                        : widget;
    gtk_grid_attach(GTK_GRID(f->grid), label, x, y, 1, 1);
    gtk_grid_attach(GTK_GRID(f->grid), whole, x + 1, y, row->span - 1, 1);
}

static void add_template_switch(fields *f, int y)
{
    f->template = gtk_check_button_new_with_label("Use a blank template where there is no sheet");
    gtk_widget_set_tooltip_text(f->template,
                                "It shows each icon's number and joined sides. Saving "
                                "the database writes it to the folder, to paint over.");
    g_signal_connect_swapped(f->template, "toggled", G_CALLBACK(tell), f);
    gtk_grid_attach(GTK_GRID(f->grid), f->template, 1, y, COLUMNS - 1, 1);
}

fields *fields_create(void (*changed)(void *data), void (*entered)(void *data), void *data)
{
    fields *f = g_new(fields, 1);
    *f = (fields){g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL),
                  .widgets = g_hash_table_new(g_str_hash, g_str_equal), .changed = changed,
                  .entered = entered, .data = data};

    int at = 0;
    for (const field_spec *row = layout; row < layout + G_N_ELEMENTS(layout); row++) {
        add_field(f, row, at % COLUMNS, at / COLUMNS);
        at += row->span;
        if (grid_of(row->key) == FELL_GRID_HEX) {
            add_template_switch(f, at / COLUMNS);
            at += COLUMNS;
        }
    }
    follow_type(f);
    return f;
}

static void disconnect(void *key G_GNUC_UNUSED, void *widget, void *f)
{
    g_signal_handlers_disconnect_by_data(widget, f);
}

void fields_destroy(fields *f)
{
    g_hash_table_foreach(f->widgets, disconnect, f);
    g_hash_table_unref(f->widgets);
    g_free(f->sheets[0].value);
    g_free(f->sheets[1].value);
    g_free(f);
}

GtkWidget *fields_widget(const fields *f)
{
    return f->grid;
}

void fields_set(fields *f, const char *key, const char *value)
{
    GtkWidget *widget = fields_find(f, key);
    if (grid_of(key) >= 0)
        set_sheet(&f->sheets[grid_of(key)], value);
    else if (GTK_IS_EDITABLE(widget))
        gtk_editable_set_text(GTK_EDITABLE(widget), value);
    else
        for (fell_graphic type = FELL_GRAPHIC_NONE; type <= FELL_GRAPHIC_EDGE; type++)
            if (g_ascii_strcasecmp(value, fell_graphic_name(type)) == 0)
                gtk_drop_down_set_selected(GTK_DROP_DOWN(widget), type);
}

const char *fields_get(const fields *f, const char *key)
{
    GtkWidget *widget = fields_find(f, key);
    if (grid_of(key) >= 0)
        return f->sheets[grid_of(key)].value;
    if (GTK_IS_EDITABLE(widget))
        return gtk_editable_get_text(GTK_EDITABLE(widget));
    return type_of(f) == FELL_GRAPHIC_NONE ? "" : fell_graphic_name(type_of(f));
}

bool fields_want_template(const fields *f)
{
    return gtk_check_button_get_active(GTK_CHECK_BUTTON(f->template));
}
