#include "import/import_form.h"

#include "base/widgets.h"
#include "land/numbers.h"

#include <math.h>

#define HIGHEST_METERS 6553.5

/* The first are the fell_units. */
enum {
    MEANING_RANGE = FELL_UNITS_TERRARIUM + 1,
    MEANING_FIRST_GAME,
};

static const char *const meanings[] = {"As the file says",
                                       "Steps of 0.1 m",
                                       "Meters above the sea",
                                       "Feet above the sea",
                                       "Terrain-RGB colors",
                                       "Terrarium colors",
                                       "From black to white",
                                       "As in OpenTTD",
                                       "As in Simutrans",
                                       "As in Unity",
                                       NULL};
static const char *const games[] = {"openttd", "simutrans", "unity"};

struct import_form {
    void (*changed)(void *data);
    void *data;
    GtkWidget *widget;
    GtkSizeGroup *labels;
    GtkEditable *raw_size, *size, *box, *scale, *nodata;
    GtkSpinButton *black, *white, *sea_rise;
    GtkDropDown *meaning, *sea, *repair, *voids, *lakes;
};

static void show_row(void *field, bool is_shown)
{
    gtk_widget_set_visible(gtk_widget_get_parent(field), is_shown);
}

static void show_range(const import_form *f)
{
    show_row(f->black, gtk_drop_down_get_selected(f->meaning) == MEANING_RANGE);
    show_row(f->white, gtk_drop_down_get_selected(f->meaning) == MEANING_RANGE);
}

static void tell(import_form *f)
{
    show_range(f);
    f->changed(f->data);
}

static void *add(import_form *f, const char *label, const char *tip, GtkWidget *field)
{
    GtkWidget *name = g_object_new(GTK_TYPE_LABEL, "label", label, "xalign", 0.0F,
                                   "mnemonic-widget", field, NULL);
    gtk_size_group_add_widget(f->labels, name);
    gtk_widget_set_hexpand(widget_describe(field, tip), TRUE);

    g_signal_connect_swapped(field, GTK_IS_EDITABLE(field) ? "changed" : "notify::selected",
                             G_CALLBACK(tell), f);
    gtk_box_append(GTK_BOX(f->widget), ROW(10, name, field));
    return field;
}

static GtkWidget *entry_new(const char *placeholder)
{
    return g_object_new(GTK_TYPE_ENTRY, "placeholder-text", placeholder, "width-chars", 8, NULL);
}

static GtkWidget *number_new(double value, double min, double max, double step, guint digits)
{
    GtkWidget *spin = gtk_spin_button_new_with_range(min, max, step);
    g_object_set(spin, "digits", digits, "value", value, NULL);
    return spin;
}

#define CHOICES(...) gtk_drop_down_new_from_strings((const char *[]){__VA_ARGS__, NULL})

import_form *import_form_new(const char *path, void (*changed)(void *data), void *data)
{
    import_form *f = g_memdup2(&(import_form){changed, .data = data}, sizeof *f);
    f->labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    f->widget = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    g_object_set_data_full(G_OBJECT(f->widget), "form", f, g_free);

    f->raw_size =
        add(f, "File size", "Samples in the Raw File, as in 1024x512", entry_new("Automatic"));
    f->box = add(f, "Box", "West, South, East and North in Degrees, as in 1.2,41.5,1.9,42",
                 entry_new("All of it"));
    f->size = add(f, "Size", "Vertices of the Map, as in 1024x512", entry_new("True to scale"));
    f->meaning =
        add(f, "Values", "What the Numbers Mean", gtk_drop_down_new_from_strings(meanings));
    f->black = add(f, "Black, m", "Height of Black, With the Sea at 32 m",
                   number_new(0, -HIGHEST_METERS, HIGHEST_METERS, 1, 1));
    f->white = add(f, "White, m", "Height of White, With the Sea at 32 m",
                   number_new(255, -HIGHEST_METERS, 2 * HIGHEST_METERS, 10, 1));
    f->scale = add(f, "Height scale", "Multiplies Each Distance From Sea Level",
                   entry_new("Keeps the shape"));
    f->sea_rise = add(f, "Sea rise, m", "How Much Higher the Sea Is Than in the File",
                      number_new(0, -HIGHEST_METERS, HIGHEST_METERS, 1, 1));
    f->sea = add(f, "Sea", "Which Low Land Is Under Water",
                 CHOICES("As suits the file", "On all low land", "From the edge", "None"));
    f->repair = add(f, "Repair", "For Tiles That Would Rise More Than 10 m",
                    CHOICES("Cut the high side", "Fill the low side", "Meet halfway"));
    f->voids = add(f, "Voids", "For Samples Without Data", CHOICES("Interpolate", "Make them sea"));
    f->nodata =
        add(f, "No data", "A Sample That Stands for No Data", entry_new("As the file says"));
    f->lakes = add(f, "Lakes", "Elevation Data Shows a Lake as a Level Area",
                   CHOICES("In level hollows", "None"));

    g_autofree char *lower = g_ascii_strdown(path, -1);
    show_row(f->raw_size, g_str_has_suffix(lower, ".r16") || g_str_has_suffix(lower, ".raw"));
    show_range(f);
    g_object_unref(f->labels); /* The labels keep it. */
    return f;
}

GtkWidget *import_form_widget(const import_form *f)
{
    return f->widget;
}

void import_form_set_box(import_form *f, const fell_box *box)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; box && i < 4; i++) {
        const double sides[] = {box->west, box->south, box->east, box->north};
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(text, "%s%s", i ? "," : "",
                               g_ascii_formatd(number, sizeof number, "%.4f", sides[i]));
    }
    gtk_editable_set_text(f->box, text->str);
}

/* Reads numbers that commas separate. An empty text leaves them alone. */
static bool read_numbers(GtkEditable *field, size_t count, double *numbers)
{
    g_auto(GStrv) parts = g_strsplit(gtk_editable_get_text(field), ",", -1);
    for (size_t i = 0; i < count && parts[i]; i++) {
        char *end;
        numbers[i] = g_ascii_strtod(g_strstrip(parts[i]), &end);
        if (*end || end == parts[i] || !isfinite(numbers[i]))
            return false;
    }
    return !*parts || g_strv_length(parts) == count;
}

static fell_status read_texts(const import_form *f, fell_import_options *heights, fell_error *err)
{
    if (!size_from_text(gtk_editable_get_text(f->size), &heights->width, &heights->height) ||
        !size_from_text(gtk_editable_get_text(f->raw_size), &heights->raw_width,
                        &heights->raw_height))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a size is written as in 1024x512");

    double box[4] = {0};
    if (!read_numbers(f->box, G_N_ELEMENTS(box), box))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a box is four numbers of degrees, as in 1.2,41.5,1.9,42");
    heights->box = (fell_box){box[0], box[1], box[2], box[3]};

    if (!read_numbers(f->scale, 1, &heights->z_scale) || heights->z_scale < 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a height scale is a number above 0, as in 0.5");
    heights->has_nodata = *gtk_editable_get_text(f->nodata) != '\0';
    if (!read_numbers(f->nodata, 1, &heights->nodata))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the value for no data is a number, as in -9999");
    return FELL_OK;
}

fell_status import_form_read(const import_form *f, fell_load_options *options, fell_error *err)
{
    const guint meaning = gtk_drop_down_get_selected(f->meaning);
    const guint sea = gtk_drop_down_get_selected(f->sea);
    *options = (fell_load_options){
        .format = meaning >= MEANING_FIRST_GAME ? games[meaning - MEANING_FIRST_GAME] : NULL,
        .heights = {.units = meaning < MEANING_RANGE ? (fell_units)meaning : FELL_UNITS_OF_FILE,
                    .sea_rise = typed_number(f->sea_rise),
                    .voids = (fell_voids)gtk_drop_down_get_selected(f->voids),
                    .repair = (fell_repair)gtk_drop_down_get_selected(f->repair),
                    .has_sea = sea > 0,
                    .sea = sea > 0 ? (fell_sea)(sea - 1) : FELL_SEA_ALL,
                    .no_lakes = gtk_drop_down_get_selected(f->lakes) > 0}};

    fell_import_options *heights = &options->heights;
    FELL_TRY(read_texts(f, heights, err));
    if (meaning != MEANING_RANGE)
        return FELL_OK;
    heights->range = (fell_height_range){typed_number(f->black), typed_number(f->white)};
    return heights->range.low == heights->range.high
               ? FELL_FAIL(err, FELL_ERROR_ARGUMENT, "black and white need different heights")
               : FELL_OK;
}
