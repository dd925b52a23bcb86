#include "recipe/storage.h"

#include "base/backup.h"
#include "base/dialogs.h"
#include "base/file_watch.h"
#include "base/recovery.h"
#include "recipe/settings.h"
#include "recipe/source_file.h"

#include <fellmap/internal/recipes.h>

#define NO_LANDSCAPE                               \
    "// This scenario has no Landscape.txt yet.\n" \
    "// Write a map here and save it to give it one.\n"

struct storage {
    EditorPage *page;
    GtkTextBuffer *buffer;
    recipe_draft *draft;
    void (*moved)(void *data);
    void *data;
    char *saved_text;
    text_format format;
    bool is_undecoded;  /* The loader's own choice of encoding has just failed. */
    bool is_latin1;     /* The user's choice, for the next load only. */
    bool is_recovering; /* A scenario's path then stands for its Landscape.txt. */
    /* The save that is under way. */
    char *target;
    text_format target_format;
    file_watch *watch;
    backup *backup;
    char *lost_work; /* The working copy that is on offer. */
};

static void replace(char **old, char *text)
{
    g_free(*old);
    *old = text;
}

const char *storage_builtin(const char *path, const char **text)
{
    g_autofree char *base = g_path_get_basename(path);
    const bool is_bare = g_str_equal(base, path);
    const char *name;
    for (size_t i = 0; (name = fell_recipe_builtin(i, text)); i++)
        if (g_str_equal(name, base))
            return is_bare || !g_file_test(path, G_FILE_TEST_EXISTS) ? name : NULL;
    return NULL;
}

void storage_follow_text(const storage *s)
{
    page_set_unsaved(s->page, g_strcmp0(s->draft->text, s->saved_text) != 0);
    backup_follow(s->backup);
}

void storage_follow_settings(const storage *s)
{
    g_autofree char *settings = recipe_settings_print(s->draft);
    page_set_settings(s->page, settings);
    backup_follow(s->backup);
}

static bool can_save_in_place(const storage *s)
{
    return page_path(s->page) && !fell_path_is_packed(s->draft->file);
}

/* The page's path must lead to the same text again, for recovering it. */
static void name_page(const storage *s)
{
    const recipe_draft *d = s->draft;
    const bool is_script = recipe_draft_is_script(d);
    g_autofree char *name = d->scenario ? g_filename_display_basename(d->scenario) : NULL;
    page_set_file(s->page, d->scenario && !is_script ? d->scenario : d->file, name);
    page_banner(s->page, "packed",
                fell_path_is_packed(d->file)
                    ? "This scenario is packed, so saving makes a copy of it."
                    : NULL,
                "save-as");
}

static void mark_saved(storage *s, const char *text)
{
    replace(&s->saved_text, g_strdup(text));
    file_watch_reset(s->watch, can_save_in_place(s) ? s->draft->file : NULL);
    storage_follow_text(s);
}

static void lose_file(void *data)
{
    storage *s = data;
    g_clear_pointer(&s->saved_text, g_free);
    storage_follow_text(s);
}

/* Like the command, the page reads a Landscape.txt without the files beside it. */
static void offer_scenario(const storage *s)
{
    const recipe_draft *d = s->draft;
    g_autofree char *folder = g_path_get_dirname(d->file);
    g_autofree char *landscape = fell_scenario_find_text(folder, false);
    const bool is_offered =
        !d->scenario && fell_path_is_scenario(folder) && g_strcmp0(landscape, d->file) == 0;
    page_banner(s->page, "scenario",
                is_offered ? "This file is read without the size, materials and script of the "
                             "scenario that it lies in."
                           : NULL,
                "use-scenario");
}

static void use_scenario(void *data)
{
    storage *s = data;
    replace(&s->draft->scenario, g_path_get_dirname(s->draft->file));
    name_page(s);
    backup_follow(s->backup);
    offer_scenario(s);
    s->moved(s->data);
}

static void put_cursor(GtkTextBuffer *buffer, int offset)
{
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_offset(buffer, &place, offset);
    gtk_text_buffer_place_cursor(buffer, &place);
}

/* As one step, so that undoing brings back what was typed. */
static void put_text(const storage *s, const char *text)
{
    int cursor;
    g_object_get(s->buffer, "cursor-position", &cursor, NULL);
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_bounds(s->buffer, &start, &end);
    gtk_text_buffer_begin_user_action(s->buffer);
    gtk_text_buffer_delete(s->buffer, &start, &end);
    gtk_text_buffer_insert(s->buffer, &start, text, -1);
    gtk_text_buffer_end_user_action(s->buffer);
    put_cursor(s->buffer, cursor);
}

static fell_status load_text(storage *s, char **text, fell_error *err)
{
    const fell_status status =
        source_file_load(s->draft->file, s->is_latin1, text, &s->format, err);
    s->is_undecoded = status == FELL_ERROR_INPUT && !s->is_latin1;
    s->is_latin1 = false;
    return status;
}

bool storage_offer_latin1(storage *s, void (*answered)(void *data, answer a), void *data)
{
    if (!s->is_undecoded)
        return false;

    dialog_ask(
        GTK_WIDGET(s->page),
        (question){.heading = "Open as Latin-1?",
                   .body =
                       "The file’s encoding was not recognized. Old Clonk files are in Latin-1.",
                   .accept = "_Open as Latin-1"},
        answered, data);
    return true;
}

void storage_use_latin1(storage *s)
{
    s->is_latin1 = true;
}

static void reload(void *data);

static void reload_as_latin1(void *s, answer a)
{
    if (a == ANSWER_CANCEL)
        return;

    storage_use_latin1(s);
    reload(s);
}

static void reload(void *data)
{
    storage *s = data;
    g_autofree char *text = NULL;
    fell_error err;
    if (load_text(s, &text, &err) != FELL_OK) {
        if (!storage_offer_latin1(s, reload_as_latin1, s))
            dialog_error(GTK_WIDGET(s->page), "Cannot Reload the Recipe", &err);
        return;
    }

    put_text(s, text);
    mark_saved(s, text);
}

static fell_status take_lost_work(storage *s, const char *copy, fell_error *err)
{
    page_banner(s->page, "lost", NULL, NULL);
    FELL_TRY(backup_take(s->backup, copy, err));
    g_autofree char *bytes = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(copy, &bytes, NULL, &error)) {
        backup_leave(s->backup);
        return FELL_FAIL(err, FELL_ERROR_IO, "%s", error->message);
    }

    /* The settings come last, since a page without changes drops its copy. */
    recovery_origin o;
    recovery_read(copy, &o);
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    put_text(s, text);
    page_restore(s->page, o.settings);
    origin_clear(&o);
    return FELL_OK;
}

static void recover(void *data)
{
    storage *s = data;
    fell_error err;
    if (s->lost_work && take_lost_work(s, s->lost_work, &err) != FELL_OK)
        dialog_error(GTK_WIDGET(s->page), "Cannot Recover the Recipe", &err);
}

static char *example_text(void)
{
    g_autoptr(GBytes) bytes =
        g_resources_lookup_data("/org/fellmap/Editor/recipe/new.recipe", 0, NULL);
    return g_strdup(g_bytes_get_data(bytes, NULL));
}

static fell_status open_scenario(storage *s, const char *folder, char **text, fell_error *err)
{
    recipe_draft *d = s->draft;
    replace(&d->scenario, g_canonicalize_filename(folder, NULL));
    replace(&d->file, fell_scenario_find_text(d->scenario, !s->is_recovering));
    if (d->file)
        return load_text(s, text, err);

    d->file = g_build_filename(d->scenario, "Landscape.txt", NULL);
    *text = g_strdup(NO_LANDSCAPE);
    return FELL_OK;
}

/* A Map.c means nothing without the files beside it. */
static void set_file(storage *s, const char *path)
{
    recipe_draft *d = s->draft;
    replace(&d->file, g_canonicalize_filename(path, NULL));
    replace(&d->scenario, fell_path_is_map_script(d->file) ? g_path_get_dirname(d->file) : NULL);
}

static fell_status open_path(storage *s, const char *path, char **text, fell_error *err)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (fell_path_stands_for_scenario(path) && !fell_path_is_map_script(path))
        return open_scenario(s, folder, text, err);
    if ((fell_path_is_scenario(path) && !fell_path_is_map_script(path)) ||
        g_file_test(path, G_FILE_TEST_IS_DIR))
        return open_scenario(s, path, text, err);

    set_file(s, path);
    return load_text(s, text, err);
}

static fell_status open_text(storage *s, const char *path, fell_error *err)
{
    recipe_draft *d = s->draft;
    g_autofree char *text = NULL;
    const char *builtin_text;
    const char *builtin = path ? storage_builtin(path, &builtin_text) : NULL;
    if (path && !builtin) {
        FELL_TRY(open_path(s, path, &text, err));
        name_page(s);
    } else {
        g_autofree char *name = g_strconcat(builtin ? builtin : "Untitled", ".recipe", NULL);
        d->file = g_strdup(builtin ? builtin : name);
        text = builtin ? g_strdup(builtin_text) : example_text();
        page_set_file(s->page, NULL, name);
        page_set_address(s->page, builtin);
    }

    gtk_text_buffer_begin_irreversible_action(s->buffer);
    gtk_text_buffer_set_text(s->buffer, text, -1);
    gtk_text_buffer_end_irreversible_action(s->buffer);
    put_cursor(s->buffer, 0);
    mark_saved(s, text);
    offer_scenario(s);
    return FELL_OK;
}

fell_status storage_open(storage *s, const char *path, fell_error *err)
{
    FELL_TRY(open_text(s, path, err));
    /* Whoever opens the file directly never sees the start page's offer. */
    s->lost_work = recovery_find(page_path(s->page), RECOVERY_RECIPE);
    if (s->lost_work)
        page_banner(s->page, "lost", "A crash left unsaved work on this recipe.", "recover");
    return FELL_OK;
}

fell_status storage_recover(storage *s, const char *copy, fell_error *err)
{
    recovery_origin o;
    recovery_read(copy, &o);
    /* The work may outlive its file, and then is as if never saved. */
    s->is_recovering = true;
    if (!o.path || (!g_file_test(o.path, G_FILE_TEST_EXISTS) && !fell_path_is_packed(o.path)) ||
        open_text(s, o.path, err) != FELL_OK) {
        g_clear_pointer(&s->draft->scenario, g_free);
        replace(&s->draft->file, g_strdup(o.name ? o.name : "Recovered.recipe"));
        page_set_file(s->page, NULL, s->draft->file);
    }
    origin_clear(&o);
    return take_lost_work(s, copy, err);
}

static void write_target(storage *s)
{
    recipe_draft *d = s->draft;
    fell_error err;
    if (source_file_save(s->target, d->text, s->target_format, &err) != FELL_OK) {
        page_end_save(s->page, false);
        dialog_error(GTK_WIDGET(s->page), "Cannot Save the Recipe", &err);
        return;
    }

    s->format = s->target_format;
    if (!g_str_equal(s->target, d->file)) {
        /* A script's copy that lies in no scenario goes on with the one that it came from. */
        g_autofree char *folder = g_path_get_dirname(s->target);
        if (recipe_draft_is_script(d) && g_str_has_suffix(s->target, ".c") &&
            !(fell_path_is_map_script(s->target) && fell_path_is_scenario(folder)))
            replace(&d->file, g_canonicalize_filename(s->target, NULL));
        else
            set_file(s, s->target);
        name_page(s);
        offer_scenario(s);
        s->moved(s->data);
    }

    mark_saved(s, d->text);
    page_end_save(s->page, true);
}

static void settle_encoding(void *data, answer a)
{
    storage *s = data;
    if (a == ANSWER_CANCEL)
        page_end_save(s->page, false);
    else
        write_target(s);
}

static void confirm_encoding(storage *s)
{
    text_format *format = &s->target_format;
    if (source_file_can_encode(s->draft->text, *format)) {
        write_target(s);
        return;
    }

    g_autofree char *body =
        g_strdup_printf("The file is in %s, which lacks some characters of the text.",
                        gtk_source_encoding_get_charset(format->encoding));
    format->encoding = gtk_source_encoding_get_utf8();
    dialog_ask(GTK_WIDGET(s->page),
               (question){.heading = "Save as UTF-8?", .body = body, .accept = "_Save as UTF-8"},
               settle_encoding, s);
}

static void save_to(void *data, const char *path)
{
    storage *s = data;
    if (!path) {
        page_end_save(s->page, false);
        return;
    }

    replace(&s->target, g_strdup(path));
    s->target_format = s->format;
    confirm_encoding(s);
}

/* A name like that of a scenario gets all of this one, and the text goes in there. */
static void save_chosen(void *data, const char *path)
{
    storage *s = data;
    recipe_draft *d = s->draft;
    if (!path || !d->scenario || !fell_path_names_scenario(path)) {
        save_to(s, path);
        return;
    }

    fell_error err;
    if (fell_scenario_copy(NULL, d->scenario, path, &err) != FELL_OK) {
        page_end_save(s->page, false);
        dialog_error(GTK_WIDGET(s->page), "Cannot Copy the Scenario", &err);
        return;
    }

    g_autofree char *name = recipe_draft_is_script(d) && !fell_path_is_map_script(d->file)
                                ? g_strdup("Map.c")
                                : g_path_get_basename(d->file);
    replace(&d->scenario, g_canonicalize_filename(path, NULL));
    replace(&d->file, g_build_filename(d->scenario, name, NULL));
    name_page(s);
    s->moved(s->data);
    save_to(s, d->file);
}

/* The game lists the copy if it is in the user's folder. */
static void save_scenario_as(storage *s)
{
    g_autofree char *folder = fell_clonk_user_folder();
    g_autofree char *name = g_filename_display_basename(s->draft->scenario);
    g_autofree char *own = g_strconcat("My", name, NULL);
    g_autofree char *suggestion =
        g_build_filename(g_file_test(folder, G_FILE_TEST_IS_DIR) ? folder : ".", own, NULL);
    dialog_choose_file(GTK_WIDGET(s->page),
                       (file_dialog_options){"Save a Copy of the Scenario",
                                             GTK_FILE_CHOOSER_ACTION_SAVE,
                                             .suggestion = suggestion},
                       save_chosen, s);
}

/* The extension decides the engine, and how the file is opened the next time. */
static const char *extension_for(const recipe_draft *d)
{
    if (recipe_draft_is_script(d))
        return ".c";
    return recipe_draft_engine(d) == FELL_ENGINE_FELLMAP ? ".recipe" : ".txt";
}

static void save_as(void *data)
{
    static const char *const filters[] = {"Recipes|*.recipe *.txt *.c", "All Files|*", NULL};
    storage *s = data;
    if (s->draft->scenario && fell_path_is_packed(s->draft->file)) {
        save_scenario_as(s);
        return;
    }

    g_autofree char *name =
        g_filename_display_basename(page_path(s->page) ? s->draft->file : page_name(s->page));
    dialog_choose_file(GTK_WIDGET(s->page),
                       (file_dialog_options){"Save Recipe", GTK_FILE_CHOOSER_ACTION_SAVE,
                                             can_save_in_place(s) ? s->draft->file : name, filters,
                                             extension_for(s->draft)},
                       save_chosen, s);
}

static void settle_conflict(void *data, answer a)
{
    storage *s = data;
    save_to(s, a == ANSWER_CANCEL ? NULL : s->draft->file);
}

static void save(void *data)
{
    storage *s = data;
    if (!can_save_in_place(s))
        save_as(s);
    else
        file_watch_confirm_save(s->watch, settle_conflict, s);
}

static fell_status write_backup(void *data, const char *copy, fell_error *err)
{
    const char *text = ((const storage *)data)->draft->text;
    return fell_file_write(copy, text, strlen(text), err);
}

storage *storage_create(EditorPage *page, GtkTextBuffer *buffer, recipe_draft *d,
                        void (*moved)(void *data), void *data)
{
    static const editor_command table[] = {
        {"save", "Save", "<Control>s", .run = save},
        {"save-as", "Save As…", "<Control><Shift>s", .run = save_as},
        {"reload", "Reload", .run = reload},
        {"recover", "Recover", .run = recover},
        {"use-scenario", "Use the Scenario", .run = use_scenario},
        {0},
    };
    storage *s = g_new(storage, 1);
    *s = (storage){page, buffer, d, moved, data, .watch = file_watch_create(page, lose_file, s)};
    s->backup = backup_create(page, s->watch, RECOVERY_RECIPE, write_backup, s);
    commands_add(page_commands(page), "File", table, s);
    return s;
}

void storage_destroy(storage *s)
{
    backup_destroy(s->backup);
    file_watch_destroy(s->watch);
    g_free(s->lost_work);
    g_free(s->saved_text);
    g_free(s->target);
    g_free(s);
}
