#include "recipe/gallery.h"

#include "base/dialogs.h"
#include "base/widgets.h"
#include "recipe/debouncer.h"

enum {
    COUNT = 6,
    HEIGHT = 64,
    PIXELS = 256,
    SCALED_CELLS = 160 * 160,
    UNSCALED_CELLS = 2048 * 2048,
};

struct gallery {
    const recipe_draft *draft;
    void (*picked)(void *data, int32_t seed);
    void *data;
    debouncer debouncer;
    int32_t first;
    int painted;
    bool is_sound;  /* The draft works. */
    bool is_needed; /* Some pictures are stale, and nothing is under way. */
    /* These are the job's while it runs. */
    draft_generator *generator;
    GdkTexture *picture;
    GtkWidget *widget, *buttons[COUNT], *pictures[COUNT], *labels[COUNT];
};

static fell_status open_small(const fell_context *ctx, void *data, fell_error *err)
{
    draft_generator *m = ((gallery *)data)->generator;
    FELL_TRY(generator_open(ctx, m, err));
    const double cells = generator_scales(m) ? SCALED_CELLS : UNSCALED_CELLS;
    return area_of(generator_size(m)) > cells
               ? generator_resize(ctx, m, generator_size_within(m, cells), err)
               : FELL_OK;
}

static fell_status paint(const fell_context *ctx, void *data, fell_error *err)
{
    gallery *g = data;
    FELL_TRY(generator_make(ctx, g->generator, false, err));
    g->picture = generator_picture(g->generator, PIXELS);
    return FELL_OK;
}

static void show_picture(void *data, fell_status status, const fell_error *err);

static void paint_next(void *data, fell_status status, const fell_error *err G_GNUC_UNUSED)
{
    gallery *g = data;
    if (status != FELL_OK || g->debouncer.timer || g->painted == COUNT)
        return;
    g->generator->draft.seed = g->first + g->painted;
    worker_start(g->debouncer.worker, (job){paint, show_picture, .data = g});
}

/* Some seeds may fail where others do not. */
static void show_picture(void *data, fell_status status, const fell_error *err)
{
    gallery *g = data;
    g_autoptr(GdkTexture) picture = g_steal_pointer(&g->picture);
    if (g->debouncer.timer)
        return;
    g_autofree char *why = status == FELL_OK ? NULL : error_text(err);
    GtkWidget *frame = g->pictures[g->painted++];
    g_object_set(frame, "paintable", picture, "tooltip-text", why, "opacity", 1.0, NULL);
    paint_next(g, FELL_OK, NULL);
}

static void start(void *data)
{
    gallery *g = data;
    g_clear_pointer(&g->generator, generator_destroy);
    g->is_needed = !g->is_sound || !gtk_widget_get_visible(g->widget);
    if (g->is_needed)
        return;
    g->painted = 0;
    g->generator = generator_create(g->draft);
    worker_start(g->debouncer.worker, (job){open_small, paint_next, .data = g});
}

void gallery_invalidate(gallery *g)
{
    g->is_sound = false;
    for (int i = 0; i < COUNT; i++)
        gtk_widget_set_opacity(g->pictures[i], 0.4);
    debouncer_restart(&g->debouncer);
}

static void resume(gallery *g)
{
    if (g->is_needed)
        debouncer_restart(&g->debouncer);
}

void gallery_paint(gallery *g)
{
    g->is_sound = true;
    resume(g);
}

static void mark_seed(const gallery *g)
{
    for (int i = 0; i < COUNT; i++)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(g->buttons[i]),
                                     g->first + i == g->draft->seed);
}

static void turn_to(gallery *g, int64_t first)
{
    g->first = (int32_t)CLAMP(first, INT32_MIN, INT32_MAX - COUNT + 1);
    for (int i = 0; i < COUNT; i++) {
        g_autofree char *name = g_strdup_printf("Seed %d", g->first + i);
        widget_describe(g->buttons[i], name);
        label_printf(g->labels[i], "%d", g->first + i);
        g_object_set(g->pictures[i], "paintable", NULL, "tooltip-text", NULL, NULL);
    }
    mark_seed(g);
    debouncer_restart(&g->debouncer);
}

void gallery_follow_seed(gallery *g)
{
    if (g->draft->seed < g->first || g->draft->seed > g->first + (COUNT - 1))
        turn_to(g, g->draft->seed);
    mark_seed(g);
}

static void turn_back(gallery *g)
{
    turn_to(g, (int64_t)g->first - COUNT);
}

static void turn_on(gallery *g)
{
    turn_to(g, (int64_t)g->first + COUNT);
}

static void pick(GtkWidget *button, gallery *g)
{
    for (int i = 0; i < COUNT; i++)
        if (g->buttons[i] == button)
            g->picked(g->data, g->first + i);
    mark_seed(g);
}

static GtkWidget *tile_new(gallery *g, int index)
{
    /* In an overlay, a picture takes the room that there is and asks for none. */
    GtkOverlay *frame = g_object_new(GTK_TYPE_OVERLAY, "height-request", HEIGHT, NULL);
    gtk_overlay_add_overlay(frame, g->pictures[index] = gtk_picture_new());
    g->labels[index] = line_new("", "caption numeric");
    g_object_set(g->labels[index], "xalign", 0.5F, "ellipsize", PANGO_ELLIPSIZE_START, NULL);
    g->buttons[index] =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", COLUMN(2, frame, g->labels[index]),
                     "focus-on-click", FALSE, NULL);
    g_signal_connect(g->buttons[index], "clicked", G_CALLBACK(pick), g);
    return styled(g->buttons[index], "flat tile");
}

static GtkWidget *page_button_new(gallery *g, const char *icon, const char *name,
                                  void (*turn)(gallery *g))
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "focus-on-click", FALSE, NULL);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(turn), g);
    return widget_describe(styled(button, "flat"), name);
}

gallery *gallery_create(const recipe_draft *d, void (*picked)(void *data, int32_t seed), void *data)
{
    gallery *g = g_new(gallery, 1);
    *g = (gallery){d, picked, data, .debouncer = {worker_create(), start, .data = g}};
    GtkWidget *tiles =
        g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "hexpand", TRUE, "spacing", 2, NULL);
    for (int i = 0; i < COUNT; i++)
        gtk_box_append(GTK_BOX(tiles), tile_new(g, i));
    g->widget =
        styled(ROW(2, page_button_new(g, "go-previous-symbolic", "Earlier Seeds", turn_back), tiles,
                   page_button_new(g, "go-next-symbolic", "More Seeds", turn_on)),
               "bar");
    g_signal_connect_swapped(g->widget, "show", G_CALLBACK(resume), g);
    turn_to(g, d->seed);
    return g;
}

void gallery_destroy(gallery *g)
{
    debouncer_stop(&g->debouncer);
    g_clear_object(&g->picture);
    generator_destroy(g->generator);
    worker_destroy(g->debouncer.worker);
    g_free(g);
}

GtkWidget *gallery_widget(const gallery *g)
{
    return g->widget;
}
