/* Writing the heights for a game or another program. */
#include "land/landscaper.h"

#include "base/dialogs.h"
#include "land/words.h"
#include "map/parts.h"

static const struct target {
    const char *title, *format, *extension, *note;
} targets[] = {
    {"OpenTTD", "openttd", ".png", "An 8-bit PNG whose sides are powers of two, up to 4096."},
    {"Simutrans", "simutrans", ".ppm", "An 8-bit PPM in which the sea is black."},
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
    const exporting *e = data;
    const draft *d = &e->desk->draft;
    if (d->target && fell_path_is_same_file(e->path, d->target))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "that is the map’s own file");
    return draft_save(ctx, d, e->path, e->options, err);
}

/* A preset's notes say what to enter in its game, so they stay until they are read. */
static void end_export(void *data, fell_status status, const fell_error *err)
{
    const exporting *e = data;
    GtkWidget *page = GTK_WIDGET(e->desk->page);
    g_autofree char *name = g_filename_display_basename(e->path);
    g_autofree char *heading = g_strdup_printf("Exported “%s”", name);
    g_autofree char *notes = notes_text(worker_notes(page_worker(e->desk->page)));
    if (status != FELL_OK)
        dialog_error(page, "The Heightmap Was Not Saved", err);
    else if (*notes)
        dialog_tell(page, heading, notes);
    else
        page_toast(e->desk->page, "%s", heading);
}

static void export_to(void *data, const char *path)
{
    exporting *e = data;
    e->path = g_strdup(path);
    if (path)
        desk_read(e->desk, "Exporting", (job){run_export, end_export, e, exporting_free});
    else
        exporting_free(e);
}

static fell_rect region_in(const form *f, const desk *d)
{
    const layout *l = canvas_layout(d->canvas);
    return form_choice(f, "Part") ? canvas_visible(d->canvas)
                                  : (fell_rect){0, 0, l->columns, l->rows};
}

static bool read_size(const form *f, fell_export_options *options)
{
    return size_from_text(form_text(f, "Size"), &options->width, &options->height);
}

static void choose_path(form *f, void *data)
{
    const struct target *target = &targets[form_choice(f, "Format")];
    exporting e = {data, .options = {target->format, .heights.plane = FELL_EXPORT_HEIGHT +
                                                                      form_choice(f, "Values")}};
    read_size(f, &e.options.heights);
    if (form_choice(f, "Part"))
        e.options.picture.region = region_in(f, e.desk);
    g_autofree char *suggestion = saving_suggest(e.desk, target->extension);
    dialog_choose_file(
        GTK_WIDGET(e.desk->page),
        (file_wish){"Export a Heightmap", GTK_FILE_CHOOSER_ACTION_SAVE, .suggestion = suggestion},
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
    desk *d = data;
    const char *titles[G_N_ELEMENTS(targets) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        titles[i] = targets[i].title;
    form *f = form_new(GTK_WIDGET(d->page), "Export a Heightmap", NULL, "_Export…");
    form_add_choice(f, "Format", titles, 0);
    form_add_choice(f, "Values", (const char *[]){"Heights", "Water surface", "Flow of rain", NULL},
                    0);
    form_add_choice(f, "Part", (const char *[]){"The whole map", "What is in sight", NULL}, 0);
    gtk_entry_set_placeholder_text(GTK_ENTRY(form_add_text(f, "Size", "")),
                                   "The nearest that fits");
    form_show(f, (form_handler){choose_path, check, .data = d});
}

void land_export_add(desk *d)
{
    static const command table[] = {
        {"export-heights", "Export a Heightmap…", "<Control><Shift>e", .run = ask}, {0}};
    commands_add(d->commands, "Land", table, d);
}
