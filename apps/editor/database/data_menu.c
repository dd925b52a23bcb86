/* The Data menu: what is done to a database as a whole. */
#include "base/dialogs.h"
#include "base/preferences.h"
#include "database/database_page.h"
#include "database/keeper.h"

static GtkWidget *parent_of(const keeper *k)
{
    return GTK_WIDGET(k->page);
}

static void choose_database(keeper *k, const char *title, void (*chosen)(void *, const char *))
{
    static const char *const filters[] = {"Terrain Databases (TerrDB.ini)|*.ini", NULL};
    dialog_choose_file(
        parent_of(k), (file_wish){title, GTK_FILE_CHOOSER_ACTION_OPEN, page_path(k->page), filters},
        chosen, k);
}

static void create(void *data)
{
    page_spawn(((keeper *)data)->page, database_page_new(NULL));
}

static void load_chosen(void *data, const char *path)
{
    if (path)
        page_spawn(((keeper *)data)->page, database_page_new(path));
}

static void load(void *k)
{
    choose_database(k, "Load a Terrain Database", load_chosen);
}

static void load_builtin(void *k)
{
    load_chosen(k, FELL_DEFAULT_DATABASE);
}

static void reload_if_confirmed(void *k, answer a)
{
    if (a == ANSWER_DESTROY)
        keeper_open(k);
}

static void reload(void *data)
{
    keeper *k = data;
    if (page_is_unsaved(k->page))
        dialog_ask(parent_of(k),
                   (question){"Reload the Database?", "Its unsaved changes will be lost.",
                              .destroy = "_Discard Changes"},
                   reload_if_confirmed, k);
    else
        keeper_open(k);
}

/* Lock codes */

typedef struct unlocking {
    keeper *k;
    void (*next)(keeper *k);
} unlocking;

static void ask_for_code(unlocking u, const char *body);

static void add_code_field(form *f, const char *label)
{
    g_object_set(form_add_text(f, label, ""), "visibility", FALSE, "input-purpose",
                 GTK_INPUT_PURPOSE_PASSWORD, NULL);
}

static void try_code(form *f, void *data)
{
    const unlocking *u = data;
    if (fell_database_unlock(keeper_database(u->k), form_text(f, "Lock code"), NULL) == FELL_OK)
        u->next(u->k);
    else
        ask_for_code(*u, "That is not its lock code. Save As makes a copy that has none.");
}

static void ask_for_code(unlocking u, const char *body)
{
    form *f = form_new(parent_of(u.k), "The Database Is Locked", body, "_Unlock");
    add_code_field(f, "Lock code");
    form_show(f, (form_handler){try_code, .data = g_memdup2(&u, sizeof u), g_free});
}

void keeper_unlock(keeper *k, void (*next)(keeper *k))
{
    fell_database *database = keeper_database(k);
    if (!fell_database_folder(database) || fell_database_unlock(database, NULL, NULL) == FELL_OK)
        next(k);
    else
        ask_for_code((unlocking){k, next}, "Enter its lock code to change it.");
}

static bool check_new_code(form *f, void *k)
{
    const char *code = form_text(f, "New code");
    if (!g_str_equal(code, form_text(f, "Once more"))) {
        form_note(f, "Enter the same code twice.");
        return false;
    }
    const bool has_lock = fell_database_has_lock(keeper_database(k));
    form_note(f, !*code && has_lock ? "An empty code removes the lock."
                                    : "It takes effect when you save the database.");
    return *code || has_lock;
}

static void set_new_code(form *f, void *k)
{
    const char *code = form_text(f, "New code");
    fell_database *changed = fell_database_copy(keeper_database(k));
    fell_database_lock(changed, *code ? code : NULL);
    keeper_change(k, changed, NULL);
}

static void ask_for_new_code(keeper *k)
{
    form *f = form_new(parent_of(k), "Set Lock Code",
                       "The code is asked for before any change. It guards against mistakes, not "
                       "against people.",
                       "_Set");
    add_code_field(f, "New code");
    add_code_field(f, "Once more");
    form_show(f, (form_handler){set_new_code, check_new_code, .data = k});
}

static void lock(void *k)
{
    if (fell_database_folder(keeper_database(k)))
        keeper_unlock(k, ask_for_new_code);
    else
        dialog_tell(parent_of(k), "Save the Database First",
                    "Only a database that has a folder can have a lock code.");
}

/* Merging */

typedef struct merger {
    keeper *k;
    fell_merge_side side;
    fell_database *merged;
    bool has_conflicts;
} merger;

static void merge_preferring(keeper *k, fell_merge_side side);

static fell_status run_merge(const fell_context *ctx, void *data, fell_error *err)
{
    merger *m = data;
    g_autoptr(fell_database) other = NULL;
    FELL_TRY(fell_database_open(ctx, m->k->merging, &other, err));
    m->merged = fell_database_copy(keeper_database(m->k));
    m->has_conflicts = fell_database_merge(m->merged, other, m->side, err) != FELL_OK;
    return m->has_conflicts ? FELL_OK : check_change(keeper_database(m->k), m->merged, err);
}

static void settle_conflicts(void *k, answer a)
{
    if (a != ANSWER_CANCEL)
        merge_preferring(k, a == ANSWER_ACCEPT ? FELL_MERGE_OURS : FELL_MERGE_THEIRS);
}

/* Both files have the same name, so naming one would only mislead. */
static char *conflicts_text(const keeper *k)
{
    g_autoptr(GArray) notes = g_array_copy((GArray *)worker_notes(page_worker(k->page)));
    for (guint i = 0; i < notes->len; i++)
        *g_array_index(notes, fell_error, i).file = '\0';
    return notes_text(notes);
}

static void tell_growth(const keeper *k, const fell_database *merged)
{
    guint added = 0;
    while (fell_database_id(merged, terrain_list_count(k->list) + added))
        added++;
    page_toast(k->page, "Merged, with %u new %s", added, added == 1 ? "terrain" : "terrains");
}

static void end_merge(void *data, fell_status status, const fell_error *err)
{
    merger *m = data;
    if (status != FELL_OK) {
        dialog_error(parent_of(m->k), "Nothing Is Merged", err);
    } else if (m->has_conflicts) {
        g_autofree char *notes = conflicts_text(m->k);
        dialog_ask(parent_of(m->k),
                   (question){"The Databases Conflict", notes, "Keep _Ours", "Take _Theirs"},
                   settle_conflicts, m->k);
    } else {
        tell_growth(m->k, m->merged);
        keeper_change(m->k, g_steal_pointer(&m->merged), NULL);
    }
}

static void release_merger(void *data)
{
    fell_database_close(((merger *)data)->merged);
    g_free(data);
}

static void merge_preferring(keeper *k, fell_merge_side side)
{
    const merger m = {k, .side = side};
    page_run(k->page, "Merging",
             (job){run_merge, end_merge, g_memdup2(&m, sizeof m), release_merger});
}

static void merge_chosen(void *data, const char *path)
{
    keeper *k = data;
    g_free(k->merging);
    k->merging = g_strdup(path);
    if (path)
        merge_preferring(k, FELL_MERGE_NEITHER);
}

static void choose_other(keeper *k)
{
    choose_database(k, "Merge Another Terrain Database", merge_chosen);
}

static void merge(void *k)
{
    keeper_unlock(k, choose_other);
}

static void choose_builtin(keeper *k)
{
    merge_chosen(k, FELL_DEFAULT_DATABASE);
}

static void merge_builtin(void *k)
{
    keeper_unlock(k, choose_builtin);
}

/* Saving */

typedef struct saving {
    keeper *k;
    char *folder; /* NULL for its own. */
} saving;

static fell_status run_save(const fell_context *ctx G_GNUC_UNUSED, void *data, fell_error *err)
{
    const saving *s = data;
    /* Saving as another drops the lock code, even if it fails. */
    g_autoptr(fell_database) copy = fell_database_copy(keeper_database(s->k));
    return s->folder ? fell_database_save_as(copy, s->folder, err) : fell_database_save(copy, err);
}

static void end_save(void *data, fell_status status, const fell_error *err)
{
    saving *s = data;
    keeper *k = s->k;
    if (status == FELL_OK) {
        k->saved = k->now;
        file_watch_reset(k->watch, fell_database_file(keeper_database(k)));
    } else {
        dialog_error(parent_of(k), "Cannot Save the Database", err);
    }
    page_end_save(k->page, status == FELL_OK);
    if (status == FELL_OK && s->folder) {
        g_free(k->origin);
        k->origin = g_steal_pointer(&s->folder);
        keeper_open(k);
    }
}

static void release_saving(void *data)
{
    g_free(((saving *)data)->folder);
    g_free(data);
}

static void save_to(keeper *k, const char *folder)
{
    const saving s = {k, g_strdup(folder)};
    page_run(k->page, "Saving", (job){run_save, end_save, g_memdup2(&s, sizeof s), release_saving});
}

static void save_chosen(void *data, const char *folder)
{
    keeper *k = data;
    if (folder)
        save_to(k, folder);
    else
        page_end_save(k->page, false);
}

static void save_as(void *data)
{
    keeper *k = data;
    g_autofree char *name =
        page_path(k->page) ? g_strconcat(page_path(k->page), "-copy", NULL) : g_strdup("MyTerrain");
    dialog_choose_file(parent_of(k),
                       (file_wish){"Name the Database's New Folder", GTK_FILE_CHOOSER_ACTION_SAVE,
                                   .suggestion = name},
                       save_chosen, k);
}

static void save_unless_canceled(void *data, answer a)
{
    keeper *k = data;
    if (a == ANSWER_CANCEL)
        page_end_save(k->page, false);
    else
        save_to(k, NULL);
}

/* A database that has changes was unlocked before the first of them. */
static void save(void *data)
{
    keeper *k = data;
    if (!page_path(k->page) || !g_file_test(page_path(k->page), G_FILE_TEST_IS_DIR))
        save_as(k);
    else if (page_is_unsaved(k->page))
        file_watch_confirm_save(k->watch, save_unless_canceled, k);
    else
        page_end_save(k->page, true);
}

/* Deleting */

static fell_status run_delete(const fell_context *ctx G_GNUC_UNUSED, void *k, fell_error *err)
{
    return fell_database_delete(keeper_database(k), err);
}

static void end_delete(void *data, fell_status status, const fell_error *err)
{
    keeper *k = data;
    if (status != FELL_OK) {
        dialog_error(parent_of(k), "Cannot Delete the Database", err);
        return;
    }
    preferences_set_listed("recent", page_path(k->page), false);
    page_dismiss(k->page);
}

static void delete_if_confirmed(void *data, answer a)
{
    keeper *k = data;
    if (a == ANSWER_DESTROY)
        page_run(k->page, "Deleting", (job){run_delete, end_delete, .data = k});
}

static void confirm_delete(keeper *k)
{
    g_autofree char *body = g_strdup_printf(
        "The folder “%s” and everything in it will be gone for good.", page_path(k->page));
    dialog_ask(parent_of(k), (question){"Delete the Database?", body, .destroy = "_Delete Folder"},
               delete_if_confirmed, k);
}

static void delete_database(void *k)
{
    keeper_unlock(k, confirm_delete);
}

const command data_commands[] = {
    {"new-database", "New Database", .run = create},
    {"load", "Load Database…", .run = load},
    {"load-builtin", "Load Built-in Database", .run = load_builtin},
    {"reload", "Reload", "F5", .run = reload},
    {"lock", "Set Lock Code…", .run = lock},
    {"merge", "Merge Another Database…", .run = merge},
    {"merge-builtin", "Merge Built-in Database", .run = merge_builtin},
    {"save", "Save Database", "<Control>s", .run = save},
    {"save-as", "Save Database As…", "<Control><Shift>s", .run = save_as},
    {"delete-database", "Delete Database…", .run = delete_database},
    {0},
};
