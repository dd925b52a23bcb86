#include "database/fields.h"

#include "base/dialogs.h"
#include "base/widgets.h"
#include "database/color_button.h"
#include "database/id_picker.h"
#include "database/sample.h"

enum {
    ICONS_SHOWN = 3,
    ICON_SIZE = 32,
};

typedef enum field_kind {
    FIELD_TEXT,
    FIELD_COLOR,
    FIELD_IDS,
    FIELD_CHOICE, /* Its first item stands for no value. */
    FIELD_IMAGE,
    FIELD_ON_IF_SET,
    FIELD_OFF_IF_NO,
    FIELD_HIDDEN,
} field_kind;

typedef struct field_spec {
    const char *key, *label;
    int span; /* In columns, with its label. */
    field_kind kind;
    const char *tip, *placeholder;
} field_spec;

#define ID_LIST "Ids, with commas between them"
#define FIRST_SHEET_KEY "image"

static const int group_columns[] = {[GROUP_TERRAIN] = 6, [GROUP_SHEET] = 10};

static const field_spec specs[] = {
    {"id", "Id", 4, FIELD_TEXT, .tip = "What maps call it. The id of an overlay starts with ^."},
    {"letter", "Letter", 2, FIELD_TEXT, .tip = "The character that stands for it in plain text"},
    {"name", "Name", 6, FIELD_TEXT, .tip = "What people call it",
     .placeholder = "The same as the id"},
    {"description", "Description", 6, FIELD_TEXT, .tip = "A sentence for players"},
    {"color", "Color", 6, FIELD_COLOR, .tip = "Shows at low zoom, and where there is no sheet",
     .placeholder = "#rrggbb, or none"},
    {"sisters", "Sisters", 6, FIELD_IDS, .tip = "The terrains that its icons join",
     .placeholder = ID_LIST},
    {"hex_sisters", "Hex sisters", 6, FIELD_IDS,
     .tip = "On hexes, these take the place of the sisters",
     .placeholder = "The same as the sisters"},
    {"base", "Base", 4, FIELD_CHOICE, .tip = "A lower terrain that lies beneath it everywhere"},
    {"rank", "Rank", 2, FIELD_TEXT, .tip = "The higher rank is drawn on top", .placeholder = "0"},
    {"spreads", "Spreads beneath higher neighbors", 6, FIELD_OFF_IF_NO,
     .tip = "Turn it off for trees and roads, which stay on their own cells"},
    {"themes", "Themes", 4, FIELD_TEXT, .tip = "The groups that it belongs to",
     .placeholder = "Such as flat,forest"},
    {"cut_rate", "Cut rate", 2, FIELD_TEXT, .tip = "The price of lowering it", .placeholder = "1"},
    {"aliases", "Aliases", 4, FIELD_TEXT, .tip = "The terrains that it counts as",
     .placeholder = ID_LIST},
    {"fill_rate", "Fill rate", 2, FIELD_TEXT, .tip = "The price of raising it", .placeholder = "1"},
    {"buildings", "Buildings", 4, FIELD_TEXT, .tip = "What may stand on it",
     .placeholder = "Such as house,road"},
    {"clearing_rate", "Clearing rate", 2, FIELD_TEXT,
     .tip = "The price of clearing its objects away", .placeholder = "0"},

    {"image", "Square sheet", 6, FIELD_IMAGE, .tip = "Choose the sheet for squares"},
    {"hex_image", "Hex sheet", 4, FIELD_IMAGE, .tip = "Choose the sheet for hexes"},
    {"layout", "Layout", 4, FIELD_CHOICE, .tip = "How the tiles of the square sheet are arranged"},
    {"variants", "Variants", 2, FIELD_TEXT,
     .tip = "A weight for each repeat of the layout, as in 1,1,0.2", .placeholder = "1"},
    {"type", "Type", 2, FIELD_CHOICE,
     .tip = "The order of the icons in a strip, such as the hex sheet"},
    {"icons", "Icons", 2, FIELD_TEXT, .tip = "How many icons a strip of the type “other” has"},
    {"tile_size", "Tile size", 2, FIELD_TEXT, .tip = "In pixels, as in 16 or 32x16",
     .placeholder = "To fit"},
    {"at", "Place", 2, FIELD_TEXT, .tip = "The layout’s first column and row in a larger image",
     .placeholder = "0,0"},
    {"margin", "Margin", 2, FIELD_TEXT, .tip = "The pixels around all tiles", .placeholder = "0"},
    {"spacing", "Spacing", 2, FIELD_TEXT, .tip = "The pixels between tiles", .placeholder = "0"},
    {TEMPLATE_FIELD, "Use a blank template", 2, FIELD_ON_IF_SET,
     .tip = "Where there is no sheet. Saving the database writes it to the folder, to paint over."},
    {"table", "Table", .kind = FIELD_HIDDEN},
};

typedef struct key_field {
    fields *owner;
    const field_spec *spec;
    char *value; /* As it is written, which a list or a check box cannot always show. */
    GtkWidget *widget;
    GtkWidget *strip, *name, *remove; /* Of an image. */
} key_field;

struct fields {
    GtkWidget *grids[G_N_ELEMENTS(group_columns)];
    key_field all[G_N_ELEMENTS(specs)];
    fields_listener listener;
    bool is_showing; /* A widget's signal does not come from the user. */
};

const char *fields_key(size_t index)
{
    return index < G_N_ELEMENTS(specs) ? specs[index].key : NULL;
}

const char *fields_label(size_t index)
{
    return specs[index].label;
}

static size_t index_of(const char *key)
{
    size_t index = 0;
    while (!g_str_equal(specs[index].key, key))
        index++;
    return index;
}

GtkWidget *fields_find(const fields *f, const char *key)
{
    return f->all[index_of(key)].widget;
}

const char *fields_get(const fields *f, const char *key)
{
    return f->all[index_of(key)].value;
}

GtkWidget *fields_widget(const fields *f, field_group group)
{
    return f->grids[group];
}

static void follow_type(const fields *f)
{
    const fell_graphic type = gtk_drop_down_get_selected(GTK_DROP_DOWN(fields_find(f, "type")));
    const int32_t count =
        fell_icon_count(&(fell_terrain){.graphic = MIN(type, FELL_GRAPHIC_EDGE)}, FELL_GRID_SQUARE);
    g_autofree char *default_count = g_strdup_printf("%d", count);
    g_object_set(fields_find(f, "icons"), "placeholder-text", default_count, "sensitive",
                 type == FELL_GRAPHIC_OTHER, NULL);
}

static void store(key_field *field, const char *value)
{
    char *copy = g_strdup(value);
    g_free(field->value);
    field->value = copy;

    const fields *f = field->owner;
    if (field->remove)
        gtk_widget_set_sensitive(field->remove, *field->value != '\0');
    if (g_str_equal(field->spec->key, "type"))
        follow_type(f);
    f->listener.changed(f->listener.data);
}

static void pick(void *data, const char *value)
{
    key_field *field = data;
    const fields *f = field->owner;
    if (!value || f->is_showing)
        return;

    store(field, value);
    f->listener.picked(f->listener.data, field->spec->key);
}

/* Entries */

static void follow_entry(key_field *field)
{
    if (!field->owner->is_showing)
        store(field, gtk_editable_get_text(GTK_EDITABLE(field->widget)));
}

static void enter(key_field *field)
{
    field->owner->listener.entered(field->owner->listener.data);
}

static GtkWidget *entry_new(key_field *field)
{
    field->widget = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", field->spec->placeholder,
                                 "width-chars", 5, "max-width-chars", 5, NULL);
    g_signal_connect_swapped(field->widget, "changed", G_CALLBACK(follow_entry), field);
    /* A default button would answer only after a pause, and take what is typed meanwhile. */
    g_signal_connect_swapped(field->widget, "activate", G_CALLBACK(enter), field);
    return field->widget;
}

static GtkWidget *id_list_new(key_field *field, const char *const *others)
{
    g_autofree char *label = g_ascii_strdown(field->spec->label, -1);
    g_autofree char *tip = g_strconcat("Choose the ", label, NULL);
    GtkWidget *entry = entry_new(field);
    return styled(ROW(0, entry, widget_describe(id_picker_new(entry, others), tip)), "linked");
}

/* Lists */

static GtkStringList *choices_of(const char *key, const char *const *others)
{
    static const char *const with_own_table[] = {"sides", "blob", "corners", "quarters", NULL};
    GtkStringList *names = gtk_string_list_new(NULL);

    if (g_str_equal(key, "type")) {
        for (fell_graphic type = FELL_GRAPHIC_NONE; type <= FELL_GRAPHIC_EDGE; type++)
            gtk_string_list_append(names, fell_graphic_name(type));
    } else if (g_str_equal(key, "layout")) {
        for (size_t i = 0; fell_layout_name(i); i++)
            gtk_string_list_append(names, fell_layout_name(i));
        gtk_string_list_splice(names, g_list_model_get_n_items(G_LIST_MODEL(names)), 0,
                               with_own_table);
    } else {
        gtk_string_list_append(names, "No base");
        for (; *others; others++)
            if (**others != '^' && !fell_is_mandatory_id(*others))
                gtk_string_list_append(names, *others);
    }
    return names;
}

static void follow_list(key_field *field)
{
    GtkDropDown *list = GTK_DROP_DOWN(field->widget);
    const guint chosen = gtk_drop_down_get_selected(list);
    GtkStringList *names = GTK_STRING_LIST(gtk_drop_down_get_model(list));
    pick(field, chosen ? gtk_string_list_get_string(names, chosen) : "");
}

static GtkWidget *list_new(key_field *field, const char *const *others)
{
    field->widget = gtk_drop_down_new(G_LIST_MODEL(choices_of(field->spec->key, others)), NULL);
    g_signal_connect_swapped(field->widget, "notify::selected", G_CALLBACK(follow_list), field);
    return field->widget;
}

/* A value that the list lacks is added to it, so that a fault can be seen and mended. */
static void show_choice(GtkDropDown *list, const char *value)
{
    GtkStringList *names = GTK_STRING_LIST(gtk_drop_down_get_model(list));
    guint place = 0;
    const char *name;
    while ((name = gtk_string_list_get_string(names, place)) && *value && !g_str_equal(name, value))
        place++;

    if (!name)
        gtk_string_list_take(names, g_utf8_make_valid(value, -1));
    gtk_drop_down_set_selected(list, place);
}

/* Check boxes */

static void follow_box(key_field *field)
{
    const bool is_on = gtk_check_button_get_active(GTK_CHECK_BUTTON(field->widget));
    if (field->spec->kind == FIELD_ON_IF_SET)
        pick(field, is_on ? "yes" : "");
    else
        pick(field, is_on ? "" : "no");
}

static GtkWidget *box_new(key_field *field)
{
    field->widget = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", field->spec->label, "halign",
                                 GTK_ALIGN_START, NULL);
    g_signal_connect_swapped(field->widget, "toggled", G_CALLBACK(follow_box), field);
    return field->widget;
}

static bool is_no(const char *value)
{
    g_autofree char *word = g_ascii_strdown(value, -1);
    return g_strv_contains((const char *[]){"no", "false", "0", NULL}, word);
}

/* Images */

static void choose_image(key_field *field)
{
    static const char *const filters[] = {"Icon Sheets|*.png *.bmp", NULL};
    dialog_choose_file(field->widget,
                       (file_dialog_options){"Choose an Icon Sheet", GTK_FILE_CHOOSER_ACTION_OPEN,
                                             g_path_is_absolute(field->value) ? field->value : NULL,
                                             .filters = filters},
                       pick, field);
}

static void remove_image(key_field *field)
{
    pick(field, "");
}

static GtkWidget *image_button_new(key_field *field)
{
    g_autofree char *label = g_ascii_strdown(field->spec->label, -1);
    g_autofree char *tip = g_strconcat("Remove the ", label, NULL);
    field->remove = widget_describe(gtk_button_new_from_icon_name("edit-clear-symbolic"), tip);
    g_signal_connect_swapped(field->remove, "clicked", G_CALLBACK(remove_image), field);

    field->name = line_new("", "body");
    g_object_set(field->name, "max-width-chars", 1, "hexpand", TRUE, NULL);
    field->strip = gtk_picture_new();
    /* A scrolled window asks for no more room than it is told, however large the icons are. */
    GtkWidget *frame = g_object_new(
        GTK_TYPE_SCROLLED_WINDOW, "child", field->strip, "can-target", FALSE, "can-focus", FALSE,
        "hscrollbar-policy", GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_EXTERNAL,
        "width-request", ICONS_SHOWN * ICON_SIZE, "height-request", ICON_SIZE, NULL);

    field->widget = g_object_new(GTK_TYPE_BUTTON, "child", ROW(12, field->name, frame), NULL);
    g_signal_connect_swapped(field->widget, "clicked", G_CALLBACK(choose_image), field);
    return ROW(6, field->widget, field->remove);
}

void fields_show_sheet(fields *f, fell_grid grid, const fell_icon_sheet *sheet)
{
    const key_field *field = &f->all[index_of(grid == FELL_GRID_HEX ? "hex_image" : "image")];
    g_autoptr(GdkTexture) strip =
        sheet ? texture_of_icons(sheet, 0, MIN(sheet->count, ICONS_SHOWN)) : NULL;
    gtk_picture_set_paintable(GTK_PICTURE(field->strip), GDK_PAINTABLE(strip));
    gtk_widget_set_visible(gtk_widget_get_next_sibling(field->name), sheet != NULL);

    g_autofree char *name = g_path_get_basename(field->value);
    const char *stand_in = sheet ? "Blank template" : "Choose an image…";
    label_printf(field->name, "%s", *field->value ? name : stand_in);
}

/* All of them */

/* Returns the field's widget with any buttons beside it. */
static GtkWidget *control_new(key_field *field, const char *const *others)
{
    switch (field->spec->kind) {
    case FIELD_COLOR:
        entry_new(field);
        return ROW(6, color_button_new(field->widget, fields_find(field->owner, "id")),
                   field->widget);
    case FIELD_IDS:
        return id_list_new(field, others);
    case FIELD_CHOICE:
        return list_new(field, others);
    case FIELD_IMAGE:
        return image_button_new(field);
    case FIELD_ON_IF_SET:
    case FIELD_OFF_IF_NO:
        return box_new(field);
    default:
        return entry_new(field);
    }
}

static void attach(key_field *field, GtkWidget *control, GtkGrid *grid, fell_point at)
{
    const field_spec *spec = field->spec;
    g_object_set(field->widget, "tooltip-text", spec->tip, "hexpand", spec->span > 2, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(field->widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   spec->label, -1);

    const bool has_own_label = GTK_IS_CHECK_BUTTON(control);
    if (!has_own_label)
        gtk_grid_attach(grid,
                        g_object_new(GTK_TYPE_LABEL, "label", spec->label, "xalign",
                                     at.x ? 1.0F : 0.0F, "mnemonic-widget", field->widget, NULL),
                        at.x, at.y, 1, 1);
    const int indent = !has_own_label || at.x == 0;
    gtk_grid_attach(grid, control, at.x + indent, at.y, spec->span - indent, 1);
}

fields *fields_create(const char *const *others, fields_listener listener)
{
    fields *f = g_new0(fields, 1);
    f->listener = listener;
    for (size_t i = 0; i < G_N_ELEMENTS(f->grids); i++)
        f->grids[i] = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL);

    int filled[G_N_ELEMENTS(f->grids)] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
        const field_group group = i < index_of(FIRST_SHEET_KEY) ? GROUP_TERRAIN : GROUP_SHEET;
        const int columns = group_columns[group];
        f->all[i] = (key_field){f, &specs[i], .value = g_strdup("")};
        if (specs[i].kind != FIELD_HIDDEN)
            attach(&f->all[i], control_new(&f->all[i], others), GTK_GRID(f->grids[group]),
                   (fell_point){filled[group] % columns, filled[group] / columns});
        filled[group] += specs[i].span;
    }
    return f;
}

void fields_destroy(fields *f)
{
    for (key_field *field = f->all; field < f->all + G_N_ELEMENTS(f->all); field++) {
        if (field->widget)
            g_signal_handlers_disconnect_by_data(field->widget, field);
        g_free(field->value);
    }
    g_free(f);
}

void fields_set(fields *f, const char *key, const char *value)
{
    key_field *field = &f->all[index_of(key)];
    GtkWidget *widget = field->widget;

    f->is_showing = true;
    if (GTK_IS_EDITABLE(widget) && !g_str_equal(value, field->value))
        gtk_editable_set_text(GTK_EDITABLE(widget), value);
    else if (GTK_IS_DROP_DOWN(widget))
        show_choice(GTK_DROP_DOWN(widget), value);
    else if (GTK_IS_CHECK_BUTTON(widget))
        gtk_check_button_set_active(GTK_CHECK_BUTTON(widget), field->spec->kind == FIELD_ON_IF_SET
                                                                  ? *value != '\0'
                                                                  : !is_no(value));
    f->is_showing = false;

    store(field, value);
}
