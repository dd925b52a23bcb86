#include "recipe/export.h"

#include "base/dialogs.h"
#include "base/wording.h"

#include <fellmap/internal/fit.h>

struct recipe_export {
    EditorPage *page;
    recipe_draft *draft;
    void (*changed)(void *data);
    void *data;
    fell_map_traits traits; /* Of the last preview. */
    fell_map_traits listed; /* The same when the formats were listed. */

    /* The export that is under way. */
    const fell_format *format;
    char *path;
    draft_generator *generator;
    bool is_allowed;        /* To lose what the user was told of. */
    bool waits_for_terrain; /* It was refused, and is tried again with another set. */
};

static fell_save_options options_of(const recipe_export *e)
{
    return (fell_save_options){.format = fell_format_name(e->format),
                               .lossy = true,
                               .picture.relief = e->generator->render_options.relief,
                               .replacing = e->is_allowed ? FELL_REPLACE_ANY : FELL_REPLACE_ALIKE};
}

static fell_status make_map(const fell_context *ctx, void *data, fell_error *err)
{
    recipe_export *e = data;
    FELL_TRY(fell_output_check(e->path, err));
    FELL_TRY(generator_open_for(ctx, e->generator, e->format, err));
    return generator_make(ctx, e->generator, false, err);
}

static fell_status list_losses(const fell_context *ctx, void *data, fell_error *err)
{
    const recipe_export *e = data;
    const fell_save_options options = options_of(e);
    return fell_document_list_losses(ctx, e->generator->document, e->path, &options, err);
}

static fell_status write_map(const fell_context *ctx, void *data, fell_error *err)
{
    const recipe_export *e = data;
    const fell_save_options options = options_of(e);
    return fell_document_save(ctx, e->generator->document, e->path, &options, err);
}

/* A game's preset says what to enter in that game, so messages stay until they are read. */
static void tell_success(const recipe_export *e)
{
    g_autofree char *name = g_filename_display_basename(e->path);
    g_autofree char *heading = g_strdup_printf("Exported “%s”", name);
    g_autofree char *messages = messages_text(worker_messages(page_worker(e->page)));
    if (*messages)
        dialog_tell(GTK_WIDGET(e->page), heading, messages);
    else
        page_toast(e->page, "%s", heading);
}

static void end_export(void *data, fell_status status, const fell_error *err)
{
    recipe_export *e = data;
    g_clear_pointer(&e->generator, generator_destroy);
    e->waits_for_terrain = status != FELL_OK && g_strcmp0(error_remedy(err), "terrain-set") == 0;
    if (status == FELL_OK)
        tell_success(e);
    else
        dialog_error(GTK_WIDGET(e->page), "The Map Was Not Exported", err);
}

static void allow_losses(void *data, answer a)
{
    recipe_export *e = data;
    e->is_allowed = true;
    if (a == ANSWER_CANCEL)
        g_clear_pointer(&e->generator, generator_destroy);
    else
        page_run(e->page, "Exporting", (job){write_map, end_export, .data = e});
}

static void confirm_losses(void *data, fell_status status, const fell_error *err)
{
    recipe_export *e = data;
    g_autofree char *losses = messages_text(worker_messages(page_worker(e->page)));
    if (status != FELL_OK)
        end_export(e, status, err);
    else if (*losses)
        dialog_ask(
            GTK_WIDGET(e->page),
            (question){"Exporting Would Lose Something", losses, .destroy = "_Export Anyway"},
            allow_losses, e);
    else
        allow_losses(e, ANSWER_ACCEPT);
}

/* In a job of its own, so that the recipe's warnings do not pass for losses. */
static void check_map(void *data, fell_status status, const fell_error *err)
{
    recipe_export *e = data;
    if (status != FELL_OK)
        end_export(e, status, err);
    else
        page_run(e->page, "Exporting", (job){list_losses, confirm_losses, .data = e});
}

/* Afresh, since the preview may be stale, rough or reduced. */
static void start_export(recipe_export *e)
{
    generator_destroy(e->generator);
    e->generator = generator_create(e->draft);
    e->is_allowed = false;
    page_run(e->page, "Making the map", (job){make_map, check_map, .data = e});
}

static void export_to(void *data, const char *path)
{
    recipe_export *e = data;
    if (!path)
        return;

    g_free(e->path);
    e->path = g_strdup(path);
    e->format = format_to_export(e->format, path);
    start_export(e);
}

static void choose_path(form *f, void *data)
{
    recipe_export *e = data;
    e->format = fell_format_by_fit(&e->listed, form_choice(f, "Format"));
    g_autofree char *stem = page_stem(e->page);
    g_autofree char *name = g_strconcat(stem, fell_format_suffix(e->format, 0), NULL);

    const char *own = page_path(e->page);
    g_autofree char *folder =
        own && !fell_path_is_packed(own) ? g_path_get_dirname(own) : g_strdup(".");
    g_autofree char *suggestion = g_build_filename(folder, name, NULL);
    dialog_choose_file(
        GTK_WIDGET(e->page),
        (file_dialog_options){"Export", GTK_FILE_CHOOSER_ACTION_SAVE, .suggestion = suggestion},
        export_to, e);
}

static bool describe_format(form *f, void *data)
{
    const recipe_export *e = data;
    const fell_format *format = fell_format_by_fit(&e->listed, form_choice(f, "Format"));
    if (fell_format_fit(format, &e->listed) == FELL_FIT_POOR)
        form_note(f, "This format may not hold all of this map.");
    else if (fell_format_game(format) && !e->listed.game)
        form_note(f, "The map is made anew for the game, on its grid and with its terrain.");
    else
        form_note(f, "At its full size, with seed %d.", e->draft->seed);
    return true;
}

static void ask_format(void *data)
{
    recipe_export *e = data;
    e->listed = e->traits;
    e->waits_for_terrain = false;

    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    for (const fell_format *format; (format = fell_format_by_fit(&e->listed, titles->len));)
        g_ptr_array_add(titles, (void *)fell_format_title(format));
    g_ptr_array_add(titles, NULL);

    form *f = form_new(GTK_WIDGET(e->page), "Export the Map", NULL, "_Export…");
    form_add_choice(f, "Format", (const char *const *)titles->pdata, 0);
    form_show(f, (form_handler){choose_path, describe_format, .data = e});
}

static void use_terrain(void *data, const char *path)
{
    recipe_export *e = data;
    const bool resumes = e->waits_for_terrain;
    e->waits_for_terrain = false;
    if (!path)
        return;

    g_free(e->draft->terrain);
    e->draft->terrain = g_strdup(path);
    e->changed(e->data);
    if (resumes)
        start_export(e);
}

static void ask_terrain(void *data)
{
    recipe_export *e = data;
    const bool is_clonk = recipe_draft_engine(e->draft) != FELL_ENGINE_FELLMAP;
    dialog_choose_file(GTK_WIDGET(e->page),
                       (file_dialog_options){is_clonk ? "Choose a Material Folder"
                                                      : "Choose a Terrain Database or an Add-on",
                                             GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                             .suggestion = page_path(e->page)},
                       use_terrain, e);
}

void recipe_export_follow(recipe_export *e, const draft_generator *made)
{
    e->traits = fell_document_traits(made->document, made->generator);
}

recipe_export *recipe_export_create(EditorPage *page, recipe_draft *d, void (*changed)(void *data),
                                    void *data)
{
    static const editor_command table[] = {
        {"export", "Export…", "<Control><Shift>e", .run = ask_format},
        {"terrain-set", "Use Another Terrain Set…", .run = ask_terrain},
        {0},
    };
    recipe_export *e = g_new(recipe_export, 1);
    *e = (recipe_export){.page = page, .draft = d, .changed = changed, .data = data};
    commands_add(page_commands(page), "Recipe", table, e);
    return e;
}

void recipe_export_destroy(recipe_export *e)
{
    generator_destroy(e->generator);
    g_free(e->path);
    g_free(e);
}
