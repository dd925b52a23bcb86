#include "scenario/markers.h"

#include "canvas/overlay.h"

#define ITEM_COLOR 0xFFFFD84A
#define LABEL_COLOR 0xFFFFFFFF

enum {
    MAX_MARKERS = 2000,
    MAX_TITLE_LETTERS = 40,
    MIN_LETTERED_CELL = 18,
    MIN_LABELED_CELL = 12,
};

static void clear_marker(void *data)
{
    marker *m = data;
    g_free((char *)m->placement.kind);
    g_free((char *)m->placement.name);
    g_free((char *)m->placement.event);
    g_free((char *)m->placement.path);
    g_free(m->title);
}

GArray *markers_new(void)
{
    GArray *markers = g_array_new(FALSE, FALSE, sizeof(marker));
    g_array_set_clear_func(markers, clear_marker);
    return markers;
}

/* An item is mostly known by the path of its image. */
static char *title_of(const fell_placement *placement)
{
    g_autofree char *name =
        g_utf8_make_valid(*placement->name ? placement->name : placement->kind, -1);
    const char *start = name;
    if (placement->role == FELL_ROLE_ITEM) {
        name[strcspn(name, ".~")] = '\0';
        start = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    }
    return g_strdelimit(
        g_utf8_substring(start, 0, MIN(g_utf8_strlen(start, -1), MAX_TITLE_LETTERS)), "\r\n", ' ');
}

static void add_markers(void *user, const fell_placement *placement)
{
    GArray *markers = user;
    if (placement->role == FELL_ROLE_OTHER)
        return;
    for (size_t i = 0; i < placement->count && markers->len < MAX_MARKERS; i++) {
        const marker m = {{.kind = g_strdup(placement->kind),
                           .name = g_strdup(placement->name),
                           .line = placement->line,
                           .role = placement->role,
                           .index = placement->index,
                           .side = placement->side,
                           .event = g_strdup(placement->event),
                           .path = g_strdup(placement->path)},
                          placement->cells[i],
                          title_of(placement)};
        g_array_append_val(markers, m);
    }
}

/* Units first, and of each kind first those that are there from the start. */
static int by_rank(const void *first, const void *second)
{
    const fell_placement *a = &((const marker *)first)->placement;
    const fell_placement *b = &((const marker *)second)->placement;
    return a->role != b->role ? (int)a->role - (int)b->role
                              : (a->event != NULL) - (b->event != NULL);
}

fell_status markers_list(const fell_context *ctx, const fell_document *document, GArray *markers,
                         fell_error *err)
{
    FELL_TRY(fell_document_list_placements(ctx, document, add_markers, markers, err));
    g_array_sort(markers, by_rank);
    return FELL_OK;
}

int markers_find(const GArray *markers, fell_point cell)
{
    for (guint i = 0; i < markers->len; i++)
        if (same_point(g_array_index(markers, marker, i).cell, cell))
            return (int)i;
    return -1;
}

uint32_t marker_color(const map_session *session, const marker *m)
{
    if (m->placement.role == FELL_ROLE_UNIT)
        return 0xFF000000 | session_side_color(session, m->placement.side);
    return m->placement.role == FELL_ROLE_ITEM ? ITEM_COLOR : LABEL_COLOR;
}

static void draw_initial(cairo_t *cr, EditorCanvas *canvas, const marker *m, vec2 center,
                         bool is_on_light)
{
    g_autofree char *initial = g_utf8_strup(m->title, g_utf8_next_char(m->title) - m->title);
    g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(GTK_WIDGET(canvas), initial);
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Sans Bold");
    pango_font_description_set_absolute_size(font,
                                             0.45 * canvas_layout(canvas)->cell * PANGO_SCALE);
    pango_layout_set_font_description(text, font);

    int width;
    int height;
    pango_layout_get_pixel_size(text, &width, &height);
    cairo_set_source_rgb(cr, !is_on_light, !is_on_light, !is_on_light);
    cairo_move_to(cr, center.x - width / 2.0, center.y - height / 2.0);
    pango_cairo_show_layout(cr, text);
}

static void trace_shape(cairo_t *cr, const marker *m, vec2 center, double cell)
{
    const double radius = (m->placement.role == FELL_ROLE_LABEL ? 0.12 : 0.32) * cell;
    if (m->placement.role != FELL_ROLE_ITEM) {
        cairo_arc(cr, center.x, center.y, radius, 0, 2 * G_PI);
        return;
    }
    cairo_move_to(cr, center.x, center.y - radius);
    cairo_line_to(cr, center.x + radius, center.y);
    cairo_line_to(cr, center.x, center.y + radius);
    cairo_line_to(cr, center.x - radius, center.y);
    cairo_close_path(cr);
}

/* What a later event brings is hollow. */
static void draw_marker(const map_session *session, GtkSnapshot *snapshot, const marker *m,
                        fell_point cell)
{
    const cell_layout *l = canvas_layout(session->canvas);
    const vec2 center = layout_center(l, cell);
    cairo_t *cr = overlay_begin(session->canvas, snapshot, fell_rect_between(cell, cell));
    if (!cr)
        return;

    const GdkRGBA color = rgba_of(marker_color(session, m));
    const bool is_solid = !m->placement.event;
    trace_shape(cr, m, center, l->cell);
    if (is_solid) {
        gdk_cairo_set_source_rgba(cr, &color);
        cairo_fill_preserve(cr);
    }
    overlay_stroke(cr, marker_color(session, m));
    if (m->placement.role == FELL_ROLE_UNIT && l->cell >= MIN_LETTERED_CELL && *m->title)
        draw_initial(cr, session->canvas, m, center,
                     is_solid && 3 * color.red + 6 * color.green + color.blue > 6);
    cairo_destroy(cr);
}

static void draw_title(const map_session *session, GtkSnapshot *snapshot, const char *title,
                       fell_point cell)
{
    const cell_layout *l = canvas_layout(session->canvas);
    const vec2 center = layout_center(l, cell);
    overlay_text(session->canvas, snapshot, (vec2){center.x, center.y - 0.4 * l->cell - 8}, title);
}

void markers_draw(const map_session *session, GtkSnapshot *snapshot, const GArray *markers)
{
    const fell_rect seen = canvas_visible(session->canvas);
    const bool has_texts = canvas_layout(session->canvas)->cell >= MIN_LABELED_CELL;
    for (guint i = markers->len; i-- > 0;) {
        const marker *m = &g_array_index(markers, marker, i);
        if (!fell_rect_has_point(seen, m->cell))
            continue;
        draw_marker(session, snapshot, m, m->cell);
        if (has_texts && m->placement.role == FELL_ROLE_LABEL)
            draw_title(session, snapshot, m->title, m->cell);
    }
}

void marker_draw_chosen(const map_session *session, GtkSnapshot *snapshot, const marker *m,
                        fell_point cell)
{
    overlay_cells(session->canvas, snapshot,
                  (fell_cell_set){.bounds = fell_rect_between(cell, cell)}, LABEL_COLOR, 0);
    draw_marker(session, snapshot, m, cell);
    draw_title(session, snapshot, m->title, cell);
}
