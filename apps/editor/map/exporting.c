/* Writing the map for elsewhere: as a picture, in a named format, or into Wesnoth. */
#include "map/parts.h"

#include "base/dialogs.h"

#include <fellmap/install.h>
#include <fellmap/internal/fit.h>
#include <fellmap/internal/wesnoth.h>

void export_job_free(void *data)
{
    g_free(((export_job *)data)->path);
    g_free(data);
}

static void start_export(export_job *e);

static void allow_replacing(void *data, answer a)
{
    export_job *e = data;
    e->options.replacing = FELL_REPLACE_ANY;
    if (a == ANSWER_CANCEL)
        export_job_free(e);
    else
        start_export(e);
}

static void end_export(void *data, fell_status status, const fell_error *err)
{
    export_job *e = data;
    if (status == FELL_OK || err->code != FELL_CODE_WOULD_LOSE) {
        e->work.done(e, status, err);
        return;
    }

    export_job *again = g_memdup2(e, sizeof *e);
    again->path = g_strdup(e->path);
    g_autoptr(GArray) messages =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *err), err, 1);
    g_autofree char *body = messages_text(messages);
    dialog_ask(GTK_WIDGET(e->session->page),
               (question){.heading = "Saving Would Lose Something",
                          .body = body,
                          .destroy = "_Save Anyway"},
               allow_replacing, again);
}

static void start_export(export_job *e)
{
    session_read(e->session, e->title, (job){e->work.run, end_export, e, export_job_free});
}

void export_start(const char *title, job work)
{
    export_job *e = work.data;
    e->title = title;
    e->work = work;
    start_export(e);
}

static void ask_for_path(map_session *session, fell_save_options options, const char *extension,
                         void (*chosen)(void *data, const char *path))
{
    g_autofree char *plain = saving_suggest(session, extension);
    g_autofree char *ending =
        g_strconcat(g_strcmp0(plain, session->draft.target) == 0 ? "-copy" : "", extension, NULL);
    g_autofree char *suggestion = saving_suggest(session, ending);
    dialog_choose_file(
        GTK_WIDGET(session->page),
        (file_dialog_options){"Export", GTK_FILE_CHOOSER_ACTION_SAVE, .suggestion = suggestion},
        chosen, g_memdup2(&(export_job){session, .options = options}, sizeof(export_job)));
}

static void export_map(void *data, const char *path)
{
    export_job *e = data;
    if (path) {
        e->options.format =
            fell_format_name(format_to_export(fell_format_named(e->options.format), path));
        saving_start(e->session, path, e->options, false);
    }
    export_job_free(e);
}

/* Goes through the formats that can hold a map's cells, the best for it first. NULL past the last.
 */
static const fell_format *map_format_at(const toolbox *t, size_t index)
{
    const fell_map_traits traits = fell_document_traits(t->session->draft.document, NULL);
    const fell_format *format;
    for (size_t i = 0; (format = fell_format_by_fit(&traits, i)) != NULL; i++)
        if (fell_format_has(format, FELL_HOLDS_TERRAIN) && index-- == 0)
            break;
    return format;
}

static void choose_format(form *f, void *data)
{
    const fell_format *format = map_format_at(data, form_choice(f, "Format"));
    const fell_save_options options = {.format = fell_format_name(format),
                                       .pad = form_is_on(f, "Align columns")};
    ask_for_path(((toolbox *)data)->session, options, fell_format_suffix(format, 0), export_map);
}

static void ask_format(void *data)
{
    toolbox *t = data;
    session_abort(t->session);
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    for (const fell_format *format; (format = map_format_at(t, titles->len)) != NULL;)
        g_ptr_array_add(titles, (void *)fell_format_title(format));
    g_ptr_array_add(titles, NULL);

    form *f = form_new(GTK_WIDGET(t->session->page), "Export a Copy", "The map keeps its own file.",
                       "_Export…");
    form_add_choice(f, "Format", (const char *const *)titles->pdata, 0);
    gtk_widget_set_sensitive(form_add_switch(f, "Align columns", false),
                             t->session->draft.is_wesnoth);
    form_show(f, (form_handler){choose_format, .data = t});
}

static fell_status draw_picture(const fell_context *ctx, void *data, fell_error *err)
{
    const export_job *e = data;
    return fell_view_save(ctx, fell_map_view(e->session->draft.map), e->path, &e->options, err);
}

static void end_picture(void *data, fell_status status, const fell_error *err)
{
    const export_job *e = data;
    g_autofree char *name = g_filename_display_basename(e->path);
    if (status == FELL_OK)
        page_toast(e->session->page, "Exported “%s”", name);
    else
        dialog_error(GTK_WIDGET(e->session->page), "The Picture Was Not Saved", err);
}

static void export_picture(void *data, const char *path)
{
    export_job *e = data;
    e->path = g_strdup(path);
    /* The render options may have changed while the user chose. */
    e->options.picture.highlight = e->session->render_options.highlight;
    if (path)
        export_start("Drawing the Picture", (job){draw_picture, end_picture, .data = e});
    else
        export_job_free(e);
}

static void choose_picture(form *f, void *data)
{
    toolbox *t = data;
    fell_save_options options = {"png", .picture = t->session->render_options};
    options.picture.cell = (int32_t)form_number(f, "Pixels a cell");
    options.picture.locations = !t->session->draft.level && form_is_on(f, "Starts and locations");
    options.picture.outlines &= !t->session->draft.level;
    options.picture.region = t->selection.bounds;
    options.picture.relief.mesh &= options.picture.cell >= FELL_MIN_MESH_CELL;
    ask_for_path(t->session, options, ".png", export_picture);
}

static bool check_picture(form *f, void *data)
{
    const toolbox *t = data;
    cell_layout l = *canvas_layout(t->session->canvas);
    l.cell = l.cell_height = (int32_t)form_number(f, "Pixels a cell");
    l.shrink = 1;
    l.reduction = 0;
    const fell_rect box = t->selection.bounds;
    l.columns = box.width ? box.width : l.columns;
    l.rows = box.width ? box.height : l.rows;
    vec2 size = layout_size(&l);
    if (l.level && box.width) {
        vec2 corner;
        layout_box(&l, box, &corner, &size);
        size = (vec2){size.x - corner.x, size.y - corner.y};
    }
    form_note(f, "The %s, in about %.0f×%.0f pixels.", box.width ? "selection" : "whole map",
              size.x, size.y);
    return MAX(size.x, size.y) <= FELL_MAX_PICTURE_SIDE;
}

static void ask_picture(void *data)
{
    toolbox *t = data;
    const cell_layout *l = canvas_layout(t->session->canvas);
    int32_t default_cell = t->session->render_options.style == FELL_STYLE_GAME ? 72 : 32;
    if (l->level)
        default_cell = (int32_t)MIN(l->level_cell.x, 256);
    form *f = form_new(GTK_WIDGET(t->session->page), "Export a Picture",
                       "It looks as the map does now.", "_Export…");
    form_add_number(f, "Pixels a cell", CLAMP(8192 / MAX(l->columns, l->rows), 1, default_cell), 1,
                    256, 1);
    if (!l->level)
        form_add_switch(f, "Starts and locations", true);
    form_show(f, (form_handler){choose_picture, check_picture, .data = t});
}

typedef struct install_request {
    map_session *session;
    char *folder, *name, *addon;
    bool overwrites;
} install_request;

static fell_status run_install(const fell_context *ctx, void *data, fell_error *err)
{
    const install_request *in = data;
    const fell_install_desc desc = {.documents =
                                        (const fell_document *const *)&in->session->draft.document,
                                    .count = 1,
                                    .names = (const char *const *)&in->name,
                                    .user_folder = in->folder,
                                    .addon = *in->addon ? in->addon : NULL,
                                    .force = in->overwrites};
    return fell_install(ctx, &desc, err);
}

static void end_install(void *data, fell_status status, const fell_error *err)
{
    EditorPage *page = ((const install_request *)data)->session->page;
    if (status == FELL_OK) {
        page_toast(page, "Installed. Wesnoth lists it among its multiplayer maps.");
        return;
    }

    /* The first reason for which the game would refuse it goes with the refusal. */
    fell_error shown = *err;
    const GArray *messages = worker_messages(page_worker(page));
    for (guint i = messages->len; i-- > 0;)
        if (g_array_index(messages, fell_error, i).status != FELL_OK)
            g_snprintf(shown.message, sizeof shown.message, "the game would refuse it: %.280s",
                       g_array_index(messages, fell_error, i).message);
    dialog_error(GTK_WIDGET(page), "The Map Was Not Installed", &shown);
}

static void free_install_job(void *data)
{
    install_request *in = data;

    g_free(in->folder);
    g_free(in->name);
    g_free(in->addon);
    g_free(in);
}

static void install(form *f, void *data)
{
    const install_request in = {((toolbox *)data)->session, g_strdup(form_text(f, "User folder")),
                                g_strdup(form_text(f, "Name")), g_strdup(form_text(f, "Add-on")),
                                .overwrites = form_is_on(f, "Replace an older one")};
    session_read(in.session, "Installing",
                 (job){run_install, end_install, g_memdup2(&in, sizeof in), free_install_job});
}

static bool check_install(form *f, void *data G_GNUC_UNUSED)
{
    const bool has_folder = *form_text(f, "User folder");
    const bool has_name = *form_text(f, "Name") && !strchr(form_text(f, "Name"), G_DIR_SEPARATOR);
    form_note(f, !has_folder ? "Wesnoth’s user folder was not found. Type its path."
                 : !has_name ? "The map needs a name, without a slash."
                             : "Without an add-on, it goes with the maps of the game’s editor.");
    return has_folder && has_name;
}

static void ask_install(void *data)
{
    toolbox *t = data;
    g_autofree char *folder =
        fell_assets_user_folder(fell_document_assets(t->session->draft.document));
    g_autofree char *stem = saving_suggest(t->session, "");
    g_autofree char *name = g_path_get_basename(stem);
    form *f = form_new(GTK_WIDGET(t->session->page), "Install in Wesnoth", NULL, "_Install");
    form_add_text(f, "Name", name);
    form_add_text(f, "Add-on", "");
    form_add_text(f, "User folder", folder ? folder : "");
    form_add_switch(f, "Replace an older one", false);
    form_show(f, (form_handler){install, check_install, .data = t});
}

void exporting_add(toolbox *t)
{
    static const editor_command table[] = {
        {"export-picture", "Export a Picture…", "<Control>p", .run = ask_picture},
        {"export", "Export a Copy…", "<Control>e", .run = ask_format},
        {"install", "Install in Wesnoth…", .run = ask_install},
        {0},
    };
    const draft *d = &t->session->draft;
    commands_add(t->session->commands, "File", table, t);
    commands_enable(t->session->commands, "install",
                    d->is_wesnoth && fell_document_can_install(d->document));
}
