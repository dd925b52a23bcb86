/* The preview is the whole import, since a smaller one would have other slopes to repair. */
#include "import/import_page.h"

#include "base/preferences.h"
#include "base/widgets.h"
#include "base/wording.h"
#include "canvas/canvas.h"
#include "import/crop_box.h"
#include "import/import_form.h"
#include "land/numbers.h"
#include "land/plan.h"
#include "map_page/map_page.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <math.h>

enum {
    SIDEBAR_PIXELS = 320,
    QUIET_MS = 150,
    PROGRESS_MS = 100,
    MARKS_SIDE = 1024,
};

/* What one try has made. */
typedef struct import_preview {
    fell_load_options options;
    fell_rect region; /* Of the tiles that these give. Empty for all. */
    fell_import_report report;
    fell_map *map;
    uint16_t lowest, highest;
    uint64_t wet;
    GdkTexture *marks; /* The slopes that are at the limit, if any were repaired. */
    int32_t step;      /* Vertices across one of its pixels. */
} import_preview;

typedef struct import_page {
    EditorPage *page;
    char *path;
    import_form *form;
    EditorCanvas *canvas;
    GtkWidget *facts, *messages, *progress, *bar, *marked, *pointed;
    worker *worker;
    guint delay, ticker;
    fell_rect region; /* The crop of a file that has no place on Earth, and so takes no box. */
    bool is_accepted; /* The user did not wait for the preview. */
    import_preview shown, next; /* The second is the worker's. */
} import_page;

static void clear_trial(import_preview *t)
{
    fell_map_destroy(t->map);
    g_clear_object(&t->marks);
    *t = (import_preview){0};
}

static bool is_at_limit(const uint16_t *north, const uint16_t *south)
{
    const int highest = MAX(MAX(north[0], north[1]), MAX(south[0], south[1]));
    const int lowest = MIN(MIN(north[0], north[1]), MIN(south[0], south[1]));
    return highest - lowest == FELL_MAX_STEP;
}

static fell_status survey_block(import_preview *t, fell_rect block, uint16_t *values,
                                uint32_t *marks, size_t marks_width, fell_error *err)
{
    const fell_view *view = fell_map_view(t->map);
    const fell_rect corners =
        fell_rect_intersection((fell_rect){block.x, block.y, block.width + 1, block.height + 1},
                               fell_view_bounds(view, FELL_PLANE_HEIGHT));
    const size_t stride = (size_t)corners.width;
    g_assert(stride * (size_t)corners.height <= 2 * FELL_CHUNK_VALUES);

    FELL_TRY(fell_view_read(view, FELL_PLANE_HEIGHT, corners, values, stride, err));
    for (size_t i = 0; i < stride * (size_t)corners.height; i++) {
        t->lowest = MIN(t->lowest, values[i]);
        t->highest = MAX(t->highest, values[i]);
    }

    for (int32_t y = 0; marks && y + 1 < corners.height; y++) {
        const uint16_t *north = values + (size_t)y * stride;
        uint32_t *row = marks + (size_t)((block.y + y) / t->step) * marks_width;
        for (int32_t x = 0; x + 1 < corners.width; x++)
            if (is_at_limit(north + x, north + stride + x))
                row[(block.x + x) / t->step] = LOSS_COLOR & 0xA0FFFFFF;
    }

    FELL_TRY(fell_view_read(view, FELL_PLANE_WATER, block, values, (size_t)block.width, err));
    for (int32_t i = 0; i < block.width * block.height; i++)
        t->wet += values[i] > 0;
    return FELL_OK;
}

/* As the command does with a region. */
static fell_status crop_to_region(const fell_context *ctx, import_preview *t, fell_error *err)
{
    g_autoptr(fell_map) whole = g_steal_pointer(&t->map);
    fell_import_options options = {.no_height_warning = true};
    FELL_TRY(fell_view_sea(fell_map_view(whole), &options.sea, err));
    return fell_view_resample(ctx, fell_map_view(whole), t->region, &options, &t->map, err);
}

static fell_status run_trial(const fell_context *ctx, void *data, fell_error *err)
{
    import_page *im = data;
    import_preview *t = &im->next;
    t->options.heights.report = &t->report;
    FELL_TRY(fell_map_load(ctx, im->path, &t->options, &t->map, err));
    if (!fell_rect_is_empty(t->region))
        FELL_TRY(crop_to_region(ctx, t, err));

    const fell_view *view = fell_map_view(t->map);
    const fell_rect tiles = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    t->step = 1 + (MAX(tiles.width, tiles.height) - 1) / MARKS_SIDE;
    t->lowest = UINT16_MAX;
    const fell_rect box = fell_rect_shrunk(tiles, t->step);
    g_autofree uint32_t *marks =
        t->report.repairs.moved ? g_new0(uint32_t, (size_t)box.width * (size_t)box.height) : NULL;
    g_autofree uint16_t *values = g_new(uint16_t, 2 * FELL_CHUNK_VALUES);

    const fell_blocks blocks = fell_view_blocks(view, FELL_PLANE_HEIGHT, FELL_CHUNK_SIDE, NULL);
    for (size_t i = 0; i < fell_blocks_count(&blocks); i++) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        fell_context_progress(ctx, "surveying", i, fell_blocks_count(&blocks));
        FELL_TRY(survey_block(t, fell_block_at(&blocks, fell_blocks_in_turn(&blocks, i)), values,
                              marks, (size_t)box.width, err));
    }

    if (marks)
        t->marks = texture_take(g_steal_pointer(&marks), box.width, box.height);
    return FELL_OK;
}

static void show_facts(import_page *im)
{
    const import_preview *t = &im->shown;
    const fell_rect all = fell_view_bounds(fell_map_view(t->map), FELL_PLANE_HEIGHT);
    g_autofree char *moved = count_text(t->report.repairs.moved, "vertex", "vertices");
    g_autofree char *repairs = t->report.repairs.moved
                                   ? g_strdup_printf("Repair moves %s,\nby up to %.1f m", moved,
                                                     t->report.repairs.farthest / 10.0)
                                   : g_strdup("No slope needs repair");

    label_printf(im->facts,
                 "%d×%d vertices, from %d×%d samples\n%.1f by %.1f km\n"
                 "Heights from %.1f to %.1f m\n%.1f%% under water\n%s",
                 all.width, all.height, t->report.source_width, t->report.source_height,
                 (all.width - 1) * FELL_TILE_METERS / 1000.0,
                 (all.height - 1) * FELL_TILE_METERS / 1000.0, t->lowest / 10.0, t->highest / 10.0,
                 100.0 * (double)t->wet / all.width / all.height, repairs);
    gtk_widget_set_visible(im->marked, t->marks != NULL);
}

/* The facts tell of the repair, so its warning is left out. */
static void show_messages(import_page *im, const fell_error *messages, guint count, bool is_failure)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        g_autofree char *message = error_sentence(&messages[i]);
        *message = g_ascii_toupper(*message);
        if (messages[i].code != FELL_CODE_SLOPES_REPAIRED)
            g_string_append_printf(text, "%s%s", text->len ? "\n\n" : "", message);
    }

    label_printf(im->messages, "%s", text->str);
    gtk_widget_set_css_classes(im->messages,
                               (const char *[]){is_failure ? "error" : "warning", NULL});
    gtk_widget_set_visible(im->facts, !is_failure);
}

static void stop_trying(import_page *im)
{
    g_clear_handle_id(&im->delay, g_source_remove);
    g_clear_handle_id(&im->ticker, g_source_remove);
    worker_stop(im->worker);
    clear_trial(&im->next);
}

static void take_map(void *data)
{
    import_page *im = data;
    im->is_accepted = im->delay || im->ticker;
    if (im->is_accepted)
        return;

    /* An archive has a second extension, as in N42E001.hgt.zip. */
    g_autofree char *stem = page_stem(im->page);
    if (import_opens(stem) && strchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    g_autofree char *name = g_strconcat(stem, ".fell", NULL);

    canvas_show(im->canvas, NULL, NULL);
    commands_enable(page_commands(im->page), "import", false);
    page_dismiss(im->page);
    page_spawn(im->page,
               map_page_new(g_steal_pointer(&im->shown.map), name, preferred_assets.terrain));
}

static void end_trial(void *data, fell_status status, const fell_error *err)
{
    import_page *im = data;
    if (status == FELL_OK) {
        const cell_layout before = *canvas_layout(im->canvas);
        canvas_show(im->canvas, fell_map_view(im->next.map),
                    &(fell_render_options){.style = FELL_STYLE_RELIEF});
        const cell_layout *now = canvas_layout(im->canvas);
        if (im->shown.map && (now->columns != before.columns || now->rows != before.rows))
            commands_run(page_commands(im->page), "zoom-fit");
        clear_trial(&im->shown);
        im->shown = im->next;
        im->next = (import_preview){0};
        show_facts(im);
        const GArray *messages = worker_messages(im->worker);
        show_messages(im, (const fell_error *)(void *)messages->data, messages->len, false);
    } else {
        show_messages(im, err, 1, true);
    }

    stop_trying(im);
    gtk_widget_hide(im->progress);
    gtk_widget_set_opacity(GTK_WIDGET(im->canvas), status == FELL_OK ? 1 : 0.4);
    commands_enable(page_commands(im->page), "import", status == FELL_OK);

    if (status == FELL_OK && im->is_accepted)
        take_map(im);
    im->is_accepted = false;
}

static gboolean show_progress(void *data)
{
    const import_page *im = data;
    gtk_widget_show(im->progress);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(im->bar), MAX(worker_progress(im->worker), 0));
    return G_SOURCE_CONTINUE;
}

static gboolean try(void *data)
{
    import_page *im = data;
    im->delay = 0;
    stop_trying(im);

    fell_error err;
    const fell_status status = import_form_read(im->form, &im->next.options, &err);
    const fell_box *box = &im->next.options.heights.box;
    im->next.region = im->region;
    commands_enable(page_commands(im->page), "uncrop",
                    im->region.width > 0 || box->west != box->east);
    if (status == FELL_OK) {
        im->ticker = g_timeout_add(PROGRESS_MS, show_progress, im);
        worker_start(im->worker, (job){run_trial, end_trial, .data = im});
    } else {
        end_trial(im, err.status, &err);
    }
    return G_SOURCE_REMOVE;
}

static void try_soon(void *data)
{
    import_page *im = data;
    stop_trying(im);
    im->is_accepted = false;
    im->delay = g_timeout_add(QUIET_MS, try, im);
}

static void try_again(void *im)
{
    stop_trying(im);
    try(im);
}

/* The box around the middles of the tiles' four sides. False if the map has no place on Earth. */
static bool find_box(const fell_view *view, fell_rect tiles, fell_box *box)
{
    const double x = tiles.x + tiles.width / 2.0;
    const double y = tiles.y + tiles.height / 2.0;
    double other;
    return fell_view_degrees(view, tiles.x, y, &box->west, &other, NULL) == FELL_OK &&
           fell_view_degrees(view, tiles.x + tiles.width, y, &box->east, &other, NULL) == FELL_OK &&
           fell_view_degrees(view, x, tiles.y, &other, &box->north, NULL) == FELL_OK &&
           fell_view_degrees(view, x, tiles.y + tiles.height, &other, &box->south, NULL) ==
               FELL_OK &&
           !isnan(box->west + box->east + box->north + box->south);
}

/* Elevation data is read again within the box, so that its scale and sea suit that part. */
static void crop(void *data, fell_rect tiles)
{
    import_page *im = data;
    if (!im->shown.map)
        return;

    fell_box box;
    if (find_box(fell_map_view(im->shown.map), tiles, &box)) {
        import_form_set_box(im->form, &box);
    } else {
        im->region = (fell_rect){im->shown.region.x + tiles.x, im->shown.region.y + tiles.y,
                                 tiles.width, tiles.height};
    }
    try_again(im);
}

static void uncrop(void *data)
{
    import_page *im = data;
    im->region = (fell_rect){0};
    import_form_set_box(im->form, NULL);
    try_again(im);
}

static void draw_marks(void *data, GtkSnapshot *snapshot)
{
    const import_page *im = data;
    GdkTexture *marks = im->shown.marks;
    if (!marks || !gtk_check_button_get_active(GTK_CHECK_BUTTON(im->marked)))
        return;

    const double side = layout_pitch(canvas_layout(im->canvas)).x * im->shown.step;
    const vec2 start = canvas_origin(im->canvas);
    const graphene_rect_t box = {{(float)-start.x, (float)-start.y},
                                 {(float)(gdk_texture_get_width(marks) * side),
                                  (float)(gdk_texture_get_height(marks) * side)}};
    gtk_snapshot_append_texture(snapshot, marks, &box);
}

static void show_height(import_page *im)
{
    const pointer *p = canvas_pointer(im->canvas);
    fell_ground ground;
    if (p && p->is_on_map && im->shown.map &&
        fell_view_ground(fell_map_view(im->shown.map), p->exact.x, p->exact.y, &ground, NULL) ==
            FELL_OK)
        label_printf(im->pointed, "%d, %d   %.1f m", p->cell.x, p->cell.y, ground.meters);
    else
        label_printf(im->pointed, "%s", "");
}

static GtkWidget *sidebar_new(import_page *im)
{
    const commands *set = page_commands(im->page);

    im->facts = paragraph_new("", "numeric");
    im->messages = paragraph_new("", "warning");
    im->marked =
        g_object_new(GTK_TYPE_CHECK_BUTTON, "label", "Mark the steepest slopes in red",
                     "tooltip-text", "Tiles That Rise by the Full 10 m, as Repair Leaves Them",
                     "active", TRUE, "visible", FALSE, NULL);
    g_signal_connect_swapped(im->marked, "toggled", G_CALLBACK(gtk_widget_queue_draw), im->canvas);

    im->bar =
        g_object_new(GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    GtkWidget *cancel =
        widget_describe(gtk_button_new_with_label("Cancel"), "Stop Reading the File");
    g_signal_connect_swapped(cancel, "clicked", G_CALLBACK(worker_cancel), im->worker);
    im->progress = ROW(8, im->bar, cancel);
    gtk_widget_hide(im->progress);

    GtkWidget *import = styled(commands_button(set, "import"), "suggested-action");
    gtk_widget_set_hexpand(import, TRUE);
    GtkWidget *sidebar = COLUMN(
        8, line_new("Import a Heightmap", "title-4"),
        scroller_new(COLUMN(10, import_form_widget(im->form), im->facts, im->marked, im->messages)),
        im->progress, ROW(6, commands_button(set, "reload"), import));
    g_object_set(sidebar, "width-request", SIDEBAR_PIXELS, "hexpand", FALSE, NULL);
    return styled(sidebar, "padded");
}

static void start(void *data)
{
    static const editor_command table[] = {{"import", "Import", "<Control>Return", .run = take_map},
                                           {"reload", "Read Again", "F5", .run = try_again},
                                           {"uncrop", "Undo the Crop", "<Control>z", .run = uncrop},
                                           {0}};

    import_page *im = data;
    commands *set = page_commands(im->page);
    im->canvas = canvas_new();
    im->form = import_form_new(im->path, try_soon, im);
    im->pointed = line_new("", "");

    commands_add(set, "Import", table, im);
    canvas_add_commands(im->canvas, set);
    canvas_add_overlay(im->canvas, draw_marks, im);
    crop_box_add(im->canvas, crop, im);
    g_signal_connect_swapped(im->canvas, "pointed", G_CALLBACK(show_height), im);

    GtkWidget *status =
        ROW(6, im->pointed, spacer_new(), line_new("Drag a box to crop", "dim-label"),
            styled(commands_button(set, "uncrop"), "flat"),
            styled(commands_button(set, "zoom-out"), "flat"),
            styled(commands_button(set, "zoom-fit"), "flat"),
            styled(commands_button(set, "zoom-in"), "flat"));
    page_set_content(im->page,
                     ROW(0, sidebar_new(im), gtk_separator_new(GTK_ORIENTATION_VERTICAL),
                         COLUMN(0, GTK_WIDGET(im->canvas), styled(status, "status"))),
                     GTK_WIDGET(im->canvas));

    try(im);
}

static void stop(void *data)
{
    import_page *im = data;
    stop_trying(im);
    if (im->canvas) {
        canvas_set_tool(im->canvas, NULL, NULL);
        canvas_show(im->canvas, NULL, NULL);
    }
}

static void destroy(void *data)
{
    import_page *im = data;
    stop_trying(im);
    clear_trial(&im->shown);
    worker_destroy(im->worker);
    g_free(im->path);
    g_free(im);
}

EditorPage *import_page_new(const char *path)
{
    static const page_kind kind = {"fell-land-symbolic", start, stop, destroy};
    import_page *im = g_new0(import_page, 1);
    im->path = g_canonicalize_filename(path, NULL);
    im->worker = worker_create();
    im->page = page_new(&kind, im);
    page_set_file(im->page, path, NULL);
    return im->page;
}

bool import_opens(const char *path)
{
    return fell_format_has(fell_format_of_path(path), FELL_READS_HEIGHTMAP);
}
