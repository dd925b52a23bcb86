#include "database/sheet_pane.h"

#include "base/widgets.h"
#include "database/sheet_view.h"

#include <math.h>

enum {
    MAX_CANDIDATES = 4
};

struct sheet_pane {
    fields *fields;
    void (*picked)(void *data, const char *key);
    void *data;

    sheet_view *view;
    GtkWidget *widget, *note, *candidates, *tile, *unused, *weight, *reset, *whole;
    bool is_showing; /* A widget's signal does not come from the user. */

    fell_database *database;
    char *id;
    fell_sheet_image image;
    fell_sheet_plan plan;
    bool is_cut;
};

/* Changes */

static void write_table(void *data)
{
    sheet_pane *p = data;
    if (fell_database_set_table(p->database, p->id, &p->plan, NULL) == FELL_OK)
        fields_set(p->fields, "table", fell_database_get(p->database, p->id, "table"));
}

static void write_place(void *data, fell_point at)
{
    const sheet_pane *p = data;
    g_autofree char *text = g_strdup_printf("%d,%d", at.x, at.y);
    fields_set(p->fields, "at", text);
    p->picked(p->data, "at");
}

static void reset_table(sheet_pane *p)
{
    fields_set(p->fields, "table", "");
}

static void follow_unused(sheet_pane *p)
{
    if (!p->is_showing)
        sheet_view_toggle_use(p->view);
}

static void follow_weight(sheet_pane *p)
{
    const int32_t cell = sheet_view_selected(p->view);
    if (p->is_showing || cell == NO_TILE)
        return;

    const double weight = gtk_spin_button_get_value(GTK_SPIN_BUTTON(p->weight));
    p->plan.cells[cell].weight = (uint32_t)lround(weight * FELL_WEIGHT_ONE);
    write_table(p);
}

static void take_candidate(GtkButton *button, sheet_pane *p)
{
    fields_set(p->fields, "layout", gtk_button_get_label(button));
    p->picked(p->data, "layout");
}

/* The selected tile */

static void name_tile(const sheet_pane *p, int32_t cell)
{
    const fell_sheet_plan *plan = &p->plan;
    if (cell == NO_TILE) {
        const bool has_masks = p->is_cut && plan->matching >= FELL_MATCH_SIDES;
        label_printf(p->tile, "%s", has_masks ? "Click a side or a corner to change it." : "");
        return;
    }

    g_autofree char *label =
        g_strdup_printf("%s %d", plan->in_quarters ? "piece" : "mask", plan->cells[cell].label);
    label_printf(p->tile, "Tile %d,%d: %s", cell % plan->columns, cell / plan->columns,
                 plan->cells[cell].label == FELL_NO_LABEL ? "unused" : label);
}

static void show_tile(void *data)
{
    sheet_pane *p = data;
    const int32_t cell = sheet_view_selected(p->view);
    const bool is_used = cell != NO_TILE && p->plan.cells[cell].label != FELL_NO_LABEL;
    const uint32_t weight = is_used ? p->plan.cells[cell].weight : FELL_WEIGHT_ONE;
    name_tile(p, cell);

    p->is_showing = true;
    g_object_set(p->unused, "sensitive", cell != NO_TILE, "active", cell != NO_TILE && !is_used,
                 NULL);
    g_object_set(p->weight, "value", (double)weight / FELL_WEIGHT_ONE, "sensitive", is_used, NULL);
    p->is_showing = false;
}

/* The whole sheet */

static void show_view(sheet_pane *p)
{
    sheet_view_show(p->view, &p->image, p->is_cut ? &p->plan : NULL,
                    gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(p->whole)));
    show_tile(p);
}

static void describe_cut(const sheet_pane *p)
{
    const fell_sheet_plan *plan = &p->plan;
    if (p->is_cut)
        label_printf(p->note, "Cut as %s, with tiles of %d×%d pixels.", plan->layout,
                     plan->tile_size.x, plan->tile_size.y);
    else if (p->image.pixels)
        label_printf(p->note, "The image has %d×%d pixels.", p->image.width, p->image.height);
    else
        label_printf(p->note, "Choose a square sheet, or a layout and a blank template.");
}

void sheet_pane_show(sheet_pane *p, const fell_database *database, const char *id)
{
    fell_database_close(p->database);
    g_free(p->id);
    fell_sheet_image_release(&p->image);
    p->database = fell_database_copy(database);
    p->id = g_strdup(id);
    p->is_cut = fell_database_open_sheet(database, id, &p->image, &p->plan, NULL) == FELL_OK;

    describe_cut(p);
    gtk_widget_set_visible(p->candidates, FALSE);
    gtk_widget_set_sensitive(p->reset, *fields_get(p->fields, "table") != '\0');
    show_view(p);
}

static void offer_candidates(sheet_pane *p)
{
    fell_sheet_guesses guesses;
    if (fell_sheet_recognize(NULL, &p->image, &(fell_sheet_desc){0}, &guesses, NULL) != FELL_OK ||
        guesses.count == 0) {
        label_printf(p->note, "No layout fits these %d×%d pixels. Choose one and a tile size.",
                     p->image.width, p->image.height);
        return;
    }

    GtkWidget *button = gtk_widget_get_first_child(p->candidates);
    for (size_t i = 0; button; i++, button = gtk_widget_get_next_sibling(button)) {
        gtk_widget_set_visible(button, i < guesses.count);
        if (i < guesses.count)
            gtk_button_set_label(GTK_BUTTON(button), guesses.items[i].desc.layout);
    }
    gtk_widget_set_visible(p->candidates, TRUE);
    label_printf(p->note, "The layout is not clear. It may be one of these:");
}

void sheet_pane_tell_fit(sheet_pane *p, const fell_sheet_fit *fit)
{
    if (!fit->layout || fell_is_sliver(fit->tile_size.x, fit->tile_size.y)) {
        if (p->image.pixels)
            offer_candidates(p);
        return;
    }

    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s, with tiles of %d×%d pixels.",
                    fit->was_recognized ? "Recognized" : "Cut as", fit->layout, fit->tile_size.x,
                    fit->tile_size.y);
    if (fit->is_doubtful)
        g_string_append(text, " The tiles do not look like that layout.");
    if (fit->has_more_blocks)
        g_string_append(text, " The image has more: show it whole, and click another place.");
    if (fit->outside)
        g_string_append_printf(text, " Its background is painted in, and suits the color #%06x.",
                               fit->outside & 0xFFFFFF);
    label_printf(p->note, "%s", text->str);
}

/* Widgets */

static GtkWidget *note_row_new(sheet_pane *p)
{
    p->note = paragraph_new("", "");
    gtk_widget_set_hexpand(p->note, TRUE);

    p->candidates = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    for (int i = 0; i < MAX_CANDIDATES; i++) {
        GtkWidget *button = gtk_button_new();
        g_signal_connect(button, "clicked", G_CALLBACK(take_candidate), p);
        gtk_box_append(GTK_BOX(p->candidates), button);
    }

    /* A longer note must not move the tiles from under the pointer. */
    GtkWidget *row = ROW(12, p->note, p->candidates);
    gtk_widget_set_size_request(row, -1, 40);
    return row;
}

static GtkWidget *tile_row_new(sheet_pane *p)
{
    p->tile = line_new("", "");
    gtk_widget_set_hexpand(p->tile, TRUE);
    p->unused = gtk_check_button_new_with_label("Unused");
    p->weight = gtk_spin_button_new_with_range(0, (double)FELL_MAX_WEIGHT / FELL_WEIGHT_ONE, 0.1);
    gtk_spin_button_set_digits(GTK_SPIN_BUTTON(p->weight), 3);
    widget_describe(p->weight, "Its share among the tiles with the same mask");
    p->reset = gtk_button_new_with_label("Reset Tiles");
    p->whole = gtk_toggle_button_new_with_label("Whole Image");

    g_signal_connect_swapped(p->unused, "toggled", G_CALLBACK(follow_unused), p);
    g_signal_connect_swapped(p->weight, "value-changed", G_CALLBACK(follow_weight), p);
    g_signal_connect_swapped(p->reset, "clicked", G_CALLBACK(reset_table), p);
    g_signal_connect_swapped(p->whole, "toggled", G_CALLBACK(show_view), p);
    return ROW(12, p->tile, p->unused, gtk_label_new("Weight"), p->weight, p->reset, p->whole);
}

sheet_pane *sheet_pane_create(fields *f, void (*picked)(void *data, const char *key), void *data)
{
    sheet_pane *p = g_new0(sheet_pane, 1);
    p->fields = f;
    p->picked = picked;
    p->data = data;
    p->view = sheet_view_create((sheet_view_listener){show_tile, write_table, write_place, p});
    p->widget = COLUMN(6, fields_widget(f, GROUP_SHEET), note_row_new(p),
                       sheet_view_widget(p->view), tile_row_new(p));
    return p;
}

void sheet_pane_destroy(sheet_pane *p)
{
    /* It reads its text once more when it loses the focus. */
    g_signal_handlers_disconnect_by_data(p->weight, p);
    sheet_view_destroy(p->view);
    fell_sheet_image_release(&p->image);
    fell_database_close(p->database);
    g_free(p->id);
    g_free(p);
}

GtkWidget *sheet_pane_widget(const sheet_pane *p)
{
    return p->widget;
}
