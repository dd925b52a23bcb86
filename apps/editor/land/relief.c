#include "land/relief.h"

#include "base/widgets.h"
#include "canvas/overlay.h"

#include <fellmap/internal/picture.h>

enum {
    MIN_LABELED_CELL = 56,
    MIN_LOCKED_CELL = 6,
    KEY_PIXELS = 16,
};

typedef struct relief {
    map_session *session;
    GskRenderNode *labels; /* They outlast the view while a job has the map. */
    graphene_size_t room;  /* The canvas's, when they were made. */
    bool is_stale;
    bool was_painted; /* So that the colors are turned on only once. */
    guint restyling;
} relief;

bool relief_shows_heights(const map_session *session)
{
    return canvas_layout(session->canvas)->cell >= MIN_LABELED_CELL &&
           commands_is_on(session->commands, "heights");
}

void relief_draw_height(EditorCanvas *canvas, GtkSnapshot *snapshot, fell_point vertex, int drop,
                        uint16_t height, uint32_t ground)
{
    char text[8];
    g_snprintf(text, sizeof text, "%d.%d", height / 10, height % 10);
    g_autoptr(PangoLayout) words = gtk_widget_create_pango_layout(GTK_WIDGET(canvas), text);
    g_autoptr(PangoAttrList) looks = pango_attr_list_new();
    pango_attr_list_insert(looks, pango_attr_scale_new(0.75));
    pango_layout_set_attributes(words, looks);

    int width;
    int rows;
    pango_layout_get_pixel_size(words, &width, &rows);

    const vec2 at = layout_corner(canvas_layout(canvas), vertex);
    const vec2 start = canvas_origin(canvas);
    const graphene_point_t corner = {(float)(int)(at.x - start.x - width / 2.0),
                                     (float)(int)(at.y - start.y - rows / 2.0 + drop)};
    const GdkRGBA paper = rgba_of(ground);
    const GdkRGBA ink = rgba_of(0xFFFFFFFF);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &corner);
    gtk_snapshot_append_color(snapshot, &paper,
                              &(graphene_rect_t){{-2, 0}, {(float)width + 4, (float)rows}});
    gtk_snapshot_append_layout(snapshot, words, &ink);
    gtk_snapshot_restore(snapshot);
}

static GskRenderNode *labels_of(const map_session *session)
{
    fell_rect seen = canvas_visible(session->canvas);
    if (fell_rect_is_empty(seen))
        return NULL;
    seen.width++;
    seen.height++;

    g_autofree uint16_t *heights = g_new(uint16_t, (size_t)seen.width * (size_t)seen.height);
    if (fell_view_read(session_view(session), FELL_PLANE_HEIGHT, seen, heights, (size_t)seen.width,
                       NULL) != FELL_OK)
        return NULL;

    GtkSnapshot *snapshot = gtk_snapshot_new();
    for (int32_t i = 0; i < seen.width * seen.height; i++)
        relief_draw_height(session->canvas, snapshot,
                           (fell_point){seen.x + i % seen.width, seen.y + i / seen.width}, 0,
                           heights[i], 0x90202020);
    return gtk_snapshot_free_to_node(snapshot);
}

static void draw_heights(void *data, GtkSnapshot *snapshot)
{
    relief *r = data;
    if (!relief_shows_heights(r->session))
        return;
    const graphene_size_t room = {(float)gtk_widget_get_width(GTK_WIDGET(r->session->canvas)),
                                  (float)gtk_widget_get_height(GTK_WIDGET(r->session->canvas))};
    if (r->is_stale || !graphene_size_equal(&room, &r->room))
        g_clear_pointer(&r->labels, gsk_render_node_unref);
    r->is_stale = false;
    r->room = room;
    if (!r->labels && session_view(r->session))
        r->labels = labels_of(r->session);
    if (r->labels)
        gtk_snapshot_append_node(snapshot, r->labels);
}

static void invalidate(relief *r)
{
    r->is_stale = true;
}

static void follow_session(void *r, session_event event G_GNUC_UNUSED)
{
    invalidate(r);
}

/* From afar they would hide the shores and rivers that they lie on. */
static bool wants_locks(const map_session *session)
{
    return g_str_has_suffix(commands_choice(session->commands, "tool"), "lock") ||
           (commands_is_on(session->commands, "locks") &&
            canvas_layout(session->canvas)->cell >= MIN_LOCKED_CELL);
}

static void read_switches(map_session *session)
{
    session->render_options.relief = (fell_relief_options){
        commands_is_on(session->commands, "terrain-colors") ? FELL_TINT_TERRAIN : FELL_TINT_HEIGHT,
        commands_is_on(session->commands, "contours") ? 0 : FELL_NO_CONTOURS, wants_locks(session),
        .mesh = commands_is_on(session->commands, "triangles")};
}

static void toggle(void *session)
{
    read_switches(session);
    session_restyle(session);
}

static gboolean restyle(void *data)
{
    relief *r = data;
    r->restyling = 0;
    if (session_view(r->session))
        toggle(r->session);
    return G_SOURCE_REMOVE;
}

fell_tint relief_tint_for(const fell_view *view)
{
    return fell_view_palette_size(view) > 1 ? FELL_TINT_TERRAIN : FELL_TINT_HEIGHT;
}

/* Turns on the terrain's colors with the first stroke. */
static void notice_paint(relief *r, const fell_view *view)
{
    if (r->was_painted || !view || relief_tint_for(view) != FELL_TINT_TERRAIN)
        return;

    r->was_painted = true;
    commands_switch(r->session->commands, "terrain-colors", true);
}

static void follow_frame(void *data, GtkSnapshot *snapshot G_GNUC_UNUSED)
{
    relief *r = data;
    const fell_relief_options *shown = &r->session->render_options.relief;
    notice_paint(r, session_view(r->session));
    const bool is_outdated = wants_locks(r->session) != shown->locks ||
                             commands_is_on(r->session->commands, "terrain-colors") !=
                                 (shown->tint == FELL_TINT_TERRAIN);
    if (is_outdated && !r->restyling)
        r->restyling = g_idle_add_full(G_PRIORITY_DEFAULT, restyle, r, NULL);
}

static void destroy(void *data)
{
    relief *r = data;
    g_clear_handle_id(&r->restyling, g_source_remove);
    g_clear_pointer(&r->labels, gsk_render_node_unref);
    g_free(r);
}

void relief_add(map_session *session)
{
    static const editor_command table[] = {
        {"terrain-colors", "Colors of the Terrain", .run = toggle, .is_switch = true},
        {"contours", "Contours, From Close By", .run = toggle, .is_switch = true},
        {"locks", "Locks, From Close By", .run = toggle, .is_switch = true},
        {"triangles", "Triangles, From Close By", .run = toggle, .is_switch = true},
        {"heights", "Heights, From Very Close By", .run = toggle, .is_switch = true},
        {0},
    };
    relief *r = session_own(session, g_memdup2(&(relief){.session = session}, sizeof *r), destroy);
    commands_add(session->commands, "Land", table, session);
    for (const editor_command *row = table + 1; row->name; row++)
        commands_switch(session->commands, row->name, true);
    notice_paint(r, fell_map_view(session->draft.map));
    read_switches(session);
    canvas_add_overlay(session->canvas, draw_heights, r);
    canvas_add_overlay(session->canvas, follow_frame, r);
    g_signal_connect_swapped(session->canvas, "moved", G_CALLBACK(invalidate), r);
    session_listen(session, follow_session, r);
}

static GtkWidget *hatch_key_new(void)
{
    const uint32_t ground = 0xFFB4C8A0;
    uint32_t *pixels = g_new(uint32_t, (size_t)KEY_PIXELS * KEY_PIXELS);
    for (int i = 0; i < KEY_PIXELS * KEY_PIXELS; i++)
        pixels[i] = (i % KEY_PIXELS + i / KEY_PIXELS) % FELL_HATCH_PERIOD ? ground : FELL_HATCH_INK;

    g_autoptr(GdkTexture) texture = texture_take(pixels, KEY_PIXELS, KEY_PIXELS);
    return gtk_image_new_from_paintable(GDK_PAINTABLE(texture));
}

static void show_legend(void *legend, session_event event G_GNUC_UNUSED)
{
    const map_session *session = g_object_get_data(legend, "session");
    gtk_widget_set_visible(legend, session->render_options.style == FELL_STYLE_RELIEF &&
                                       session->render_options.relief.locks);
}

GtkWidget *relief_legend_new(map_session *session)
{
    GtkWidget *legend = ROW(6, hatch_key_new(), styled(gtk_label_new("Locked"), "caption"));
    gtk_widget_set_tooltip_text(
        legend, "Bedrock, shores, rivers, lakes and the land under structures may be locked, "
                "and so is what you lock yourself. “Override locks” moves them anyway.");
    g_object_set_data(G_OBJECT(legend), "session", session);
    show_legend(legend, SESSION_RESTYLED);
    session_listen(session, show_legend, legend);
    return legend;
}
