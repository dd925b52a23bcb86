#include "recipe/preview.h"

#include "base/widgets.h"
#include "canvas/overlay.h"
#include "recipe/debouncer.h"
#include "recipe/layers.h"

enum {
    ROUGH_CELLS = 128 * 128,
    ROUGH_PIXELS = 512,
    /* Above this, a map and its trace would crowd the memory. */
    MAX_CELLS = 4096 * 4096,
    REDUCED_CELLS = 2048 * 2048,
    QUICK_MS = 150, /* What is ready so soon needs no rough picture. */
};

struct preview {
    const recipe_draft *draft;
    preview_listener listener;
    debouncer debouncer;
    /* These are the job's while it runs. */
    draft_generator *making;
    GdkTexture *next_rough;
    double quick_cells;
    GArray *problems;
    /* Either the one is shown, or a rough picture stretched over a blank map. */
    draft_generator *shown;
    GdkTexture *rough;
    fell_map *blank;
    layers *layers;
    EditorCanvas *canvas;
    GtkWidget *widget, *status;
};

static bool is_reduced(const draft_generator *m)
{
    return area_of(generator_size(m)) > MAX_CELLS;
}

static fell_point sharp_size(const draft_generator *m)
{
    return is_reduced(m) ? generator_size_within(m, REDUCED_CELLS) : m->draft.size;
}

static fell_status make_sharp(const fell_context *ctx, void *data, fell_error *err)
{
    preview *p = data;
    FELL_TRY(generator_resize(ctx, p->making, sharp_size(p->making), err));
    generator_check(ctx, p->making);
    const gint64 start = g_get_monotonic_time();
    FELL_TRY(generator_make(ctx, p->making, true, err));
    const fell_rect all = fell_view_bounds(fell_map_view(p->making->map), FELL_PLANE_TERRAIN);
    p->quick_cells = area_of((fell_point){all.width, all.height}) * QUICK_MS *
                     G_TIME_SPAN_MILLISECOND / (double)(g_get_monotonic_time() - start + 1);
    return FELL_OK;
}

static fell_status make_rough(const fell_context *ctx, void *data, fell_error *err)
{
    preview *p = data;
    draft_generator *m = p->making;
    const fell_point size = generator_size_within(m, ROUGH_CELLS);
    if (area_of(generator_size(m)) <= MAX(p->quick_cells, 3 * area_of(size)))
        return FELL_OK;
    FELL_TRY(generator_resize(ctx, m, size, err));
    FELL_TRY(generator_make(ctx, m, false, err));
    p->next_rough = generator_picture(m, ROUGH_PIXELS);
    return FELL_OK;
}

static fell_status open_draft(const fell_context *ctx, void *data, fell_error *err)
{
    draft_generator *m = ((preview *)data)->making;
    const fell_status status = generator_open(ctx, m, err);
    if (status == FELL_ERROR_INPUT)
        generator_open_materials(ctx, m);
    return status;
}

static void forget_picture(preview *p)
{
    canvas_show(p->canvas, NULL, NULL);
    layers_follow(p->layers, NULL);
    g_clear_pointer(&p->shown, generator_destroy);
    g_clear_pointer(&p->blank, fell_map_destroy);
    g_clear_object(&p->rough);
}

static void draw_rough(void *data, GtkSnapshot *snapshot)
{
    const preview *p = data;
    const vec2 origin = canvas_origin(p->canvas);
    const vec2 size = layout_size(canvas_layout(p->canvas));
    if (p->rough)
        gtk_snapshot_append_texture(snapshot, p->rough,
                                    &(graphene_rect_t){{(float)-origin.x, (float)-origin.y},
                                                       {(float)size.x, (float)size.y}});
}

/* The blank map has the cells of the sharp one, so that the camera stays where it is. */
static void show_rough(preview *p)
{
    const draft_generator *m = p->making;
    const fell_view *view = fell_map_view(m->map);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_point size = is_reduced(m) ? sharp_size(m) : generator_size(m);
    const fell_map_desc desc = {fell_view_grid(view), .width = size.x + all.width - m->size.x,
                                .height = size.y + all.height - m->size.y};
    fell_map *blank;
    if (fell_map_create(NULL, &desc, &blank, NULL) != FELL_OK)
        return;

    forget_picture(p);
    p->blank = blank;
    p->rough = g_steal_pointer(&p->next_rough);
    canvas_show(p->canvas, fell_map_view(blank), &(fell_render_options){0});
    gtk_widget_set_visible(GTK_WIDGET(p->canvas), TRUE);
    label_printf(p->status, "A rough picture; generating…");
}

static void show_sharp(preview *p)
{
    static const char *const engines[] = {"OpenClonk", "LegacyClonk", "fellmap"};
    forget_picture(p);
    const draft_generator *m = p->shown = g_steal_pointer(&p->making);
    const fell_view *view = fell_map_view(m->map);
    canvas_show(p->canvas, view, &m->render_options);
    layers_follow(p->layers, m);
    const fell_rect size = fell_view_has_plane(view, FELL_PLANE_HEIGHT)
                               ? fell_view_bounds(view, FELL_PLANE_HEIGHT)
                               : fell_view_playable(view);
    label_printf(p->status, "%s%d×%d, seed %d, %s", is_reduced(m) ? "Reduced to " : "", size.width,
                 size.height, m->draft.seed, engines[generator_engine(m)]);
}

static bool is_same_message(const fell_error *a, const fell_error *b)
{
    return a->line == b->line && a->column == b->column && g_str_equal(a->message, b->message) &&
           g_str_equal(a->file, b->file);
}

/* Checking and generating have some warnings in common. */
static void collect_messages(preview *p)
{
    const GArray *messages = worker_messages(p->debouncer.worker);
    for (guint i = 0; i < messages->len; i++) {
        const fell_error *message = &g_array_index(messages, fell_error, i);
        bool is_new = true;
        for (guint known = 0; known < p->problems->len; known++)
            is_new &= !is_same_message(message, &g_array_index(p->problems, fell_error, known));
        if (is_new)
            g_array_append_vals(p->problems, message, 1);
    }
}

static void end_sharp(void *data, fell_status status, const fell_error *err)
{
    preview *p = data;
    if (p->debouncer.timer)
        return;
    collect_messages(p);
    if (status == FELL_OK) {
        show_sharp(p);
    } else {
        g_array_prepend_vals(p->problems, err, 1);
        label_printf(p->status, p->shown || p->rough ? "The last good picture" : "No picture");
    }
    gtk_widget_set_visible(GTK_WIDGET(p->canvas), p->shown || p->rough);
    p->listener.ended(p->listener.data, status == FELL_OK ? p->shown : p->making, status == FELL_OK,
                      p->problems);
}

/* A map may fail or warn only for being small, so that is left to the sharp one. */
static void end_rough(void *data, fell_status status G_GNUC_UNUSED,
                      const fell_error *err G_GNUC_UNUSED)
{
    preview *p = data;
    if (p->debouncer.timer)
        return;
    if (p->next_rough)
        show_rough(p);
    worker_start(p->debouncer.worker, (job){make_sharp, end_sharp, .data = p});
}

static void end_opening(void *data, fell_status status, const fell_error *err)
{
    preview *p = data;
    if (status != FELL_OK || p->debouncer.timer) {
        end_sharp(p, status, err);
        return;
    }
    collect_messages(p);
    worker_start(p->debouncer.worker, (job){make_rough, end_rough, .data = p});
}

static void start(void *data)
{
    preview *p = data;
    generator_destroy(p->making);
    p->making = generator_create(p->draft);
    g_clear_object(&p->next_rough);
    g_array_set_size(p->problems, 0);
    worker_start(p->debouncer.worker, (job){open_draft, end_opening, .data = p});
}

void preview_update(preview *p)
{
    label_printf(p->status, "Generating…");
    debouncer_restart(&p->debouncer);
}

void preview_point_at(preview *p, size_t offset)
{
    layers_point_at(p->layers, offset);
}

preview *preview_create(const recipe_draft *d, commands *set, preview_listener listener)
{
    preview *p = g_new(preview, 1);
    *p = (preview){d,
                   listener,
                   {worker_create(), start, .data = p},
                   .problems = g_array_new(FALSE, FALSE, sizeof(fell_error)),
                   .canvas = canvas_new(),
                   .status = line_new("", "")};
    canvas_add_commands(p->canvas, set);
    canvas_add_overlay(p->canvas, draw_rough, p);
    p->layers = layers_create(d, p->canvas, set, listener);

    GtkWidget *placeholder_label =
        line_new("The picture comes when the error is mended.", "dim-label");
    g_object_set(placeholder_label, "halign", GTK_ALIGN_CENTER, "vexpand", TRUE, NULL);
    g_object_bind_property(p->canvas, "visible", placeholder_label, "visible",
                           G_BINDING_SYNC_CREATE | G_BINDING_INVERT_BOOLEAN);
    gtk_label_set_ellipsize(GTK_LABEL(p->status), PANGO_ELLIPSIZE_NONE);
    p->widget = COLUMN(0, GTK_WIDGET(p->canvas), placeholder_label,
                       styled(ROW(18, p->status, layers_label(p->layers)), "status"));
    return p;
}

void preview_stop(preview *p)
{
    debouncer_stop(&p->debouncer);
    forget_picture(p);
}

void preview_destroy(preview *p)
{
    layers_destroy(p->layers);
    generator_destroy(p->making);
    g_clear_object(&p->next_rough);
    g_array_unref(p->problems);
    worker_destroy(p->debouncer.worker);
    g_free(p);
}

GtkWidget *preview_widget(const preview *p)
{
    return p->widget;
}
