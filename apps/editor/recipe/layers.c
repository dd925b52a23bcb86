#include "recipe/layers.h"

#include "base/widgets.h"
#include "canvas/overlay.h"

#define WHITE 0xFFFFFFFFU
#define SHADE 0x58000000U

enum {
    MIN_OUTLINED_CELL = 6 /* Smaller ones overlay_cells only fills. */
};

struct layers {
    const recipe_draft *draft;
    EditorCanvas *canvas;
    commands *commands;
    preview_listener listener;
    GtkWidget *label;
    const draft_generator *shown;
    size_t cursor;
    bool is_lit;
    fell_traced_layer lit;
    int lit_line; /* In a Map.c, in place of a layer. */
};

/* The text may have changed since the picture was made. What lies between goes to its start. */
static size_t carry_offset(size_t offset, const char *from, const char *to)
{
    size_t start = 0;
    while (from[start] && from[start] == to[start])
        start++;
    size_t from_end = strlen(from);
    size_t to_end = strlen(to);
    for (; MIN(from_end, to_end) > start && from[from_end - 1] == to[to_end - 1]; to_end--)
        from_end--;
    return offset < from_end ? MIN(offset, start) : offset - from_end + to_end;
}

static int line_at(const char *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset && text[i]; i++)
        line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return line;
}

/* Where a line of the picture's text starts, without its indent, in the text as it is now. */
static size_t start_of_line(const layers *l, int line)
{
    const char *text = l->shown->draft.text;
    size_t at = 0;
    for (; line > 1 && text[at]; at++)
        line -= text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
    return carry_offset(at + strspn(text + at, " \t"), text, l->draft->text);
}

static bool shows_script(const layers *l)
{
    return recipe_draft_is_script(&l->shown->draft);
}

static char *name_of_line(const layers *l, int line, const char *file)
{
    g_autofree char *name = g_path_get_basename(file);
    return shows_script(l)
               ? g_strdup_printf("line %d", line_at(l->draft->text, start_of_line(l, line)))
               : g_strdup_printf("“%s”, line %d", name, line);
}

static char *name_of(const layers *l, const fell_traced_layer *layer)
{
    GString *text = g_string_new(layer->kind);
    if (*layer->name)
        g_string_append_printf(text, " %s", layer->name);
    if (shows_script(l))
        return g_string_free(g_string_append(text, " in “Landscape.txt”"), FALSE);
    if (layer->place != layer->offset) {
        fell_error place = {0};
        fell_recipe_locate(fell_generator_recipe(l->shown->generator), layer->place, &place);
        g_autofree char *file = g_path_get_basename(place.file);
        g_string_append_printf(text, " in “%s”, line %d", file, place.line);
        return g_string_free(text, FALSE);
    }

    const char *now = l->draft->text;
    g_string_append_printf(text, ", line %d",
                           line_at(now, carry_offset(layer->offset, l->shown->draft.text, now)));
    return g_string_free(text, FALSE);
}

static void describe_cell(const layers *l, fell_point cell)
{
    const fell_view *view = fell_map_view(l->shown->map);
    uint16_t index = 0;
    fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){cell.x, cell.y, 1, 1}, &index, 1, NULL);
    const fell_palette_entry entry = fell_view_palette_entry(view, index);

    const char *file;
    const int line = fell_trace_find_line(l->shown->trace, cell, &file);
    fell_traced_layer layer;
    g_autofree char *name = line ? name_of_line(l, line, file) : NULL;
    if (fell_trace_find(l->shown->trace, cell, &layer))
        name = name_of(l, &layer);
    label_printf(l->label, "%s%s%s%s%s", fell_entry_join(&entry).text, *entry.texture ? "-" : "",
                 entry.texture, name ? " from " : "", name ? name : "");
}

static void describe(layers *l)
{
    const pointer *p = l->shown ? canvas_pointer(l->canvas) : NULL;
    g_autofree char *name = NULL;
    if (l->shown && l->is_lit)
        name = l->lit_line ? name_of_line(l, l->lit_line, "") : name_of(l, &l->lit);
    if (p && p->is_on_map)
        describe_cell(l, p->cell);
    else
        label_printf(l->label, "%s%s", name ? "Lit: " : "", name ? name : "");
}

static bool select_at_cursor(layers *l)
{
    const size_t offset = carry_offset(l->cursor, l->draft->text, l->shown->draft.text);
    l->lit_line = shows_script(l) ? line_at(l->shown->draft.text, offset) : 0;
    return l->lit_line ? fell_trace_select_line(l->shown->trace, l->lit_line)
                       : fell_trace_select(l->shown->trace, offset, &l->lit);
}

/* Differs for each thing that can be lit. */
static size_t lit_place(const layers *l)
{
    if (!l->is_lit)
        return SIZE_MAX;
    return l->lit_line ? (size_t)l->lit_line : l->lit.place;
}

static void light(void *data)
{
    layers *l = data;
    const size_t before = lit_place(l);
    l->is_lit = l->shown && commands_is_on(l->commands, "light") && select_at_cursor(l);
    if (before != lit_place(l))
        gtk_widget_queue_draw(GTK_WIDGET(l->canvas));
    describe(l);
}

static bool is_unlit(const void *data, fell_point cell)
{
    return !fell_trace_is_selected(((const layers *)data)->shown->trace, cell);
}

/* About two pixels wide, and outside, so that a thin layer keeps its color. */
static bool is_rim(const void *data, fell_point cell)
{
    const layers *l = data;
    const int32_t reach = MAX(1, (int32_t)(2 / layout_pitch(canvas_layout(l->canvas)).y));
    return is_unlit(l, cell) && !(is_unlit(l, (fell_point){cell.x - reach, cell.y}) &&
                                  is_unlit(l, (fell_point){cell.x + reach, cell.y}) &&
                                  is_unlit(l, (fell_point){cell.x, cell.y - reach}) &&
                                  is_unlit(l, (fell_point){cell.x, cell.y + reach}));
}

/* A tint would pass for a material, so all the rest is shaded instead. */
static void draw_light(void *data, GtkSnapshot *snapshot)
{
    const layers *l = data;
    const cell_layout *cells = canvas_layout(l->canvas);
    /* With a margin, so that no line goes around the map. */
    const fell_rect all = {-1, -1, cells->columns + 2, cells->rows + 2};
    if (!l->is_lit)
        return;

    if (cells->cell >= MIN_OUTLINED_CELL) {
        overlay_cells(l->canvas, snapshot, (fell_cell_set){all, is_unlit, l}, WHITE, SHADE);
        return;
    }

    gtk_snapshot_push_opacity(snapshot, 0.6);
    overlay_cells(l->canvas, snapshot, (fell_cell_set){all, is_unlit, l}, SHADE, SHADE);
    gtk_snapshot_pop(snapshot);
    overlay_cells(l->canvas, snapshot, (fell_cell_set){all, is_rim, l}, WHITE, WHITE);
}

static void pick(void *data, const pointer *p)
{
    const layers *l = data;
    if (!l->shown || p->is_secondary)
        return;

    const int line = fell_trace_find_line(l->shown->trace, p->cell, &(const char *){NULL});
    fell_traced_layer layer;
    if (shows_script(l) && line)
        l->listener.picked(l->listener.data, start_of_line(l, line));
    else if (!shows_script(l) && fell_trace_find(l->shown->trace, p->cell, &layer) &&
             layer.offset != SIZE_MAX)
        l->listener.picked(l->listener.data,
                           carry_offset(layer.offset, l->shown->draft.text, l->draft->text));
}

layers *layers_create(const recipe_draft *d, EditorCanvas *canvas, commands *set,
                      preview_listener listener)
{
    static const tool picker = {.release = pick};
    static const editor_command table[] = {
        {"light", "Light Up the Layer at the Cursor", "<Control>l", light,
         "display-brightness-symbolic", true},
        {0},
    };
    layers *l = g_new(layers, 1);
    *l = (layers){d, canvas, set, listener, .label = line_new("", "")};
    g_object_set(l->label, "hexpand", TRUE, "xalign", 1.0F, NULL);
    commands_add(set, "View", table, l);
    commands_switch(set, "light", true);
    canvas_set_tool(canvas, &picker, l);
    canvas_add_overlay(canvas, draw_light, l);
    g_signal_connect_swapped(canvas, "pointed", G_CALLBACK(describe), l);
    return l;
}

void layers_destroy(layers *l)
{
    g_free(l);
}

GtkWidget *layers_label(const layers *l)
{
    return l->label;
}

void layers_follow(layers *l, const draft_generator *shown)
{
    l->shown = shown;
    light(l);
}

void layers_point_at(layers *l, size_t offset)
{
    l->cursor = offset;
    light(l);
}
