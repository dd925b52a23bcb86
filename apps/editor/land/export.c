/* Writing the heights for a game or another program. */
#include "land/land_editor.h"

#include "base/dialogs.h"
#include "land/numbers.h"
#include "map/parts.h"

static const struct heightmap_target {
    const char *title, *format, *extension, *note;
} targets[] = {
    {"OpenTTD", "openttd", ".png", "An 8-bit PNG whose sides are powers of two, up to 4096."},
    {"OpenTTD scenario", "openttd-scenario", ".scn",
     "With rivers, lakes, trees and towns, in the climate that you choose."},
    {"Simutrans", "simutrans", ".png", "An 8-bit PNG in which the sea is black."},
    {"Unity", "unity", ".raw", "A raw square of 2ⁿ+1, up to 4097."},
    {"Unreal", "unreal", ".png", "A 16-bit PNG of whole components, such as 1009."},
    {"Godot Terrain3D", "godot", ".r16", "Raw, in 16 bits."},
    {"16-bit PNG", "png16", ".png", "It keeps every step of 0.1 m."},
    {"8-bit PNG", "png8", ".png", "Its 256 grays span the heights of the map."},
    {"TIFF", "tiff", ".tif", "It keeps every step of 0.1 m, and the scale."},
    {"Raw r16", "r16", ".r16", "It keeps every step of 0.1 m. Its size goes in a second file."},
    {"16-bit PGM", "pgm", ".pgm", "It keeps every step of 0.1 m."},
    {"glTF mesh", "glb", ".glb", "Four triangles a tile, for up to 2048×2048 tiles."},
};

static fell_status run_export(const fell_context *ctx, void *data, fell_error *err)
{
    const export_job *e = data;
    const draft *d = &e->session->draft;
    if (d->target && fell_path_is_same_file(e->path, d->target))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "that is the map’s own file");
    return draft_save(ctx, d, e->path, e->options, err);
}

/* A preset's messages say what to enter in its game, so they stay until they are read. */
static void end_export(void *data, fell_status status, const fell_error *err)
{
    const export_job *e = data;
    GtkWidget *page = GTK_WIDGET(e->session->page);
    g_autofree char *name = g_filename_display_basename(e->path);
    g_autofree char *heading = g_strdup_printf("Exported “%s”", name);
    g_autofree char *messages = messages_text(worker_messages(page_worker(e->session->page)));
    if (status != FELL_OK)
        dialog_error(page, "The Heightmap Was Not Saved", err);
    else if (*messages)
        dialog_tell(page, heading, messages);
    else
        page_toast(e->session->page, "%s", heading);
}

static void export_to(void *data, const char *path)
{
    export_job *e = data;
    e->path = g_strdup(path);
    if (path)
        export_start("Exporting", (job){run_export, end_export, .data = e});
    else
        export_job_free(e);
}

static fell_rect region_in(const form *f, const map_session *session)
{
    const cell_layout *l = canvas_layout(session->canvas);
    return form_choice(f, "Part") ? canvas_visible(session->canvas)
                                  : (fell_rect){0, 0, l->columns, l->rows};
}

static bool read_size(const form *f, fell_export_options *options)
{
    return size_from_text(form_text(f, "Size"), &options->width, &options->height);
}

static void choose_path(form *f, void *data)
{
    const struct heightmap_target *target = &targets[form_choice(f, "Format")];
    export_job e = {data, .options = {target->format, .heights.plane = FELL_EXPORT_HEIGHT +
                                                                       form_choice(f, "Values")}};
    e.options.heights.climate = (fell_climate)form_choice(f, "Climate");
    read_size(f, &e.options.heights);
    if (form_choice(f, "Part"))
        e.options.picture.region = region_in(f, e.session);
    g_autofree char *suggestion = saving_suggest(e.session, target->extension);
    dialog_choose_file(GTK_WIDGET(e.session->page),
                       (file_dialog_options){"Export a Heightmap", GTK_FILE_CHOOSER_ACTION_SAVE,
                                             .suggestion = suggestion},
                       export_to, g_memdup2(&e, sizeof e));
}

static bool check(form *f, void *data)
{
    const fell_rect tiles = region_in(f, data);
    const bool has_size = read_size(f, &(fell_export_options){0});
    if (has_size)
        form_note(f, "From %d×%d vertices. %s", tiles.width + 1, tiles.height + 1,
                  targets[form_choice(f, "Format")].note);
    else
        form_note(f, "A size is written as in 1024x512.");
    return has_size && !fell_rect_is_empty(tiles);
}

static void ask(void *data)
{
    map_session *session = data;
    const char *titles[G_N_ELEMENTS(targets) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        titles[i] = targets[i].title;
    form *f = form_new(GTK_WIDGET(session->page), "Export a Heightmap", NULL, "_Export…");
    form_add_choice(f, "Format", titles, 0);
    form_add_choice(
        f, "Values",
        (const char *[]){"Heights", "Water surface", "Flow of rain", "Terrain mask", NULL}, 0);
    form_add_choice(f, "Climate",
                    (const char *[]){"Temperate", "Sub-arctic", "Sub-tropical", "Toyland", NULL},
                    0);
    form_add_choice(f, "Part", (const char *[]){"The whole map", "What is in sight", NULL}, 0);
    gtk_entry_set_placeholder_text(GTK_ENTRY(form_add_text(f, "Size", "")),
                                   "The nearest that fits");
    form_show(f, (form_handler){choose_path, check, .data = session});
}

void land_export_add(map_session *session)
{
    static const editor_command table[] = {
        {"export-heights", "Export a Heightmap…", "<Control><Shift>e", .run = ask}, {0}};
    commands_add(session->commands, "Land", table, session);
}
