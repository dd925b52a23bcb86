/* The Data menu: what is done to a database as a whole. */
#include "base/dialogs.h"
#include "base/preferences.h"
#include "database/database_page.h"
#include "database/page_state.h"

static GtkWidget *parent_of(const page_state *state)
{
    return GTK_WIDGET(state->page);
}

static void choose_database(page_state *state, const char *title,
                            void (*chosen)(void *, const char *))
{
    static const char *const filters[] = {"Terrain Databases (TerrDB.ini)|*.ini", NULL};
    dialog_choose_file(parent_of(state),
                       (file_dialog_options){title, GTK_FILE_CHOOSER_ACTION_OPEN,
                                             page_path(state->page), .filters = filters},
                       chosen, state);
}

static void create(void *data)
{
    page_spawn(((page_state *)data)->page, database_page_new(NULL));
}

static void load_chosen(void *data, const char *path)
{
    if (path)
        page_spawn(((page_state *)data)->page, database_page_new(path));
}

static void load(void *state)
{
    choose_database(state, "Load a Terrain Database", load_chosen);
}

static void load_builtin(void *state)
{
    load_chosen(state, FELL_DEFAULT_DATABASE);
}

static void reload_if_confirmed(void *state, answer a)
{
    if (a == ANSWER_DESTROY)
        page_state_open(state);
}

static void reload(void *data)
{
    page_state *state = data;
    if (page_is_unsaved(state->page))
        dialog_ask(parent_of(state),
                   (question){"Reload the Database?", "Its unsaved changes will be lost.",
                              .destroy = "_Discard Changes"},
                   reload_if_confirmed, state);
    else
        page_state_open(state);
}

/* Lock codes */

typedef struct unlock_request {
    page_state *state;
    void (*next)(page_state *state);
} unlock_request;

static void ask_for_code(unlock_request u, const char *body);

static void add_code_field(form *f, const char *label)
{
    g_object_set(form_add_text(f, label, ""), "visibility", FALSE, "input-purpose",
                 GTK_INPUT_PURPOSE_PASSWORD, NULL);
}

static void try_code(form *f, void *data)
{
    const unlock_request *u = data;
    if (fell_database_unlock(page_state_database(u->state), form_text(f, "Lock code"), NULL) ==
        FELL_OK)
        u->next(u->state);
    else
        ask_for_code(*u, "That is not its lock code. Save As makes a copy that has none.");
}

static void ask_for_code(unlock_request u, const char *body)
{
    form *f = form_new(parent_of(u.state), "The Database Is Locked", body, "_Unlock");
    add_code_field(f, "Lock code");
    form_show(f, (form_handler){try_code, .data = g_memdup2(&u, sizeof u), g_free});
}

void page_state_unlock(page_state *state, void (*next)(page_state *state))
{
    fell_database *database = page_state_database(state);
    if (!fell_database_folder(database) || fell_database_unlock(database, NULL, NULL) == FELL_OK)
        next(state);
    else
        ask_for_code((unlock_request){state, next}, "Enter its lock code to change it.");
}

static bool check_new_code(form *f, void *state)
{
    const char *code = form_text(f, "New code");
    if (!g_str_equal(code, form_text(f, "Once more"))) {
        form_note(f, "Enter the same code twice.");
        return false;
    }
    const bool has_lock = fell_database_has_lock(page_state_database(state));
    form_note(f, !*code && has_lock ? "An empty code removes the lock."
                                    : "It takes effect when you save the database.");
    return *code || has_lock;
}

static void set_new_code(form *f, void *state)
{
    const char *code = form_text(f, "New code");
    fell_database *changed = fell_database_copy(page_state_database(state));
    fell_database_lock(changed, *code ? code : NULL);
    page_state_change(state, changed, NULL);
}

static void ask_for_new_code(page_state *state)
{
    form *f = form_new(parent_of(state), "Set Lock Code",
                       "The code is asked for before any change. It guards against mistakes, not "
                       "against people.",
                       "_Set");
    add_code_field(f, "New code");
    add_code_field(f, "Once more");
    form_show(f, (form_handler){set_new_code, check_new_code, .data = state});
}

static void lock(void *state)
{
    if (fell_database_folder(page_state_database(state)))
        page_state_unlock(state, ask_for_new_code);
    else
        dialog_tell(parent_of(state), "Save the Database First",
                    "Only a database that has a folder can have a lock code.");
}

/* Merging */

typedef struct merge_job {
    page_state *state;
    fell_merge_side side;
    fell_database *merged;
    bool has_conflicts;
} merge_job;

static void merge_preferring(page_state *state, fell_merge_side side);

static fell_status run_merge(const fell_context *ctx, void *data, fell_error *err)
{
    merge_job *m = data;
    g_autoptr(fell_database) other = NULL;
    FELL_TRY(fell_database_open(ctx, m->state->merging, &other, err));
    m->merged = fell_database_copy(page_state_database(m->state));
    m->has_conflicts = fell_database_merge(m->merged, other, m->side, err) != FELL_OK;
    return m->has_conflicts ? FELL_OK : check_change(page_state_database(m->state), m->merged, err);
}

static void settle_conflicts(void *state, answer a)
{
    if (a != ANSWER_CANCEL)
        merge_preferring(state, a == ANSWER_ACCEPT ? FELL_MERGE_OURS : FELL_MERGE_THEIRS);
}

/* Both files have the same name, so naming one would only mislead. */
static char *conflicts_text(const page_state *state)
{
    g_autoptr(GArray) messages = g_array_copy((GArray *)worker_messages(page_worker(state->page)));
    for (guint i = 0; i < messages->len; i++)
        *g_array_index(messages, fell_error, i).file = '\0';
    return messages_text(messages);
}

static void tell_growth(const page_state *state, const fell_database *merged)
{
    guint added = 0;
    while (fell_database_id(merged, terrain_list_count(state->list) + added))
        added++;
    page_toast(state->page, "Merged, with %u new %s", added, added == 1 ? "terrain" : "terrains");
}

static void end_merge(void *data, fell_status status, const fell_error *err)
{
    merge_job *m = data;
    if (status != FELL_OK) {
        dialog_error(parent_of(m->state), "Nothing Is Merged", err);
    } else if (m->has_conflicts) {
        g_autofree char *messages = conflicts_text(m->state);
        dialog_ask(parent_of(m->state),
                   (question){"The Databases Conflict", messages, "Keep _Ours", "Take _Theirs"},
                   settle_conflicts, m->state);
    } else {
        tell_growth(m->state, m->merged);
        page_state_change(m->state, g_steal_pointer(&m->merged), NULL);
    }
}

static void release_merge_job(void *data)
{
    fell_database_close(((merge_job *)data)->merged);
    g_free(data);
}

static void merge_preferring(page_state *state, fell_merge_side side)
{
    const merge_job m = {state, .side = side};
    page_run(state->page, "Merging",
             (job){run_merge, end_merge, g_memdup2(&m, sizeof m), release_merge_job});
}

static void merge_chosen(void *data, const char *path)
{
    page_state *state = data;
    g_free(state->merging);
    state->merging = g_strdup(path);
    if (path)
        merge_preferring(state, FELL_MERGE_NEITHER);
}

static void choose_other(page_state *state)
{
    choose_database(state, "Merge Another Terrain Database", merge_chosen);
}

static void merge(void *state)
{
    page_state_unlock(state, choose_other);
}

static void choose_builtin(page_state *state)
{
    merge_chosen(state, FELL_DEFAULT_DATABASE);
}

static void merge_builtin(void *state)
{
    page_state_unlock(state, choose_builtin);
}

/* Saving */

typedef struct database_save_job {
    page_state *state;
    char *folder; /* NULL for its own. */
} database_save_job;

static fell_status run_save(const fell_context *ctx G_GNUC_UNUSED, void *data, fell_error *err)
{
    const database_save_job *s = data;
    /* Saving as another drops the lock code, even if it fails. */
    g_autoptr(fell_database) copy = fell_database_copy(page_state_database(s->state));
    return s->folder ? fell_database_save_as(copy, s->folder, false, err)
                     : fell_database_save(copy, err);
}

static void end_save(void *data, fell_status status, const fell_error *err)
{
    database_save_job *s = data;
    page_state *state = s->state;
    if (status == FELL_OK) {
        state->saved = state->now;
        file_watch_reset(state->watch, fell_database_file(page_state_database(state)));
    } else {
        dialog_error(parent_of(state), "Cannot Save the Database", err);
    }

    page_end_save(state->page, status == FELL_OK);
    backup_follow(state->backup);
    if (status == FELL_OK && s->folder) {
        g_free(state->origin);
        state->origin = g_steal_pointer(&s->folder);
        page_state_open(state);
    }
}

static void release_saving(void *data)
{
    g_free(((database_save_job *)data)->folder);
    g_free(data);
}

static void save_to(page_state *state, const char *folder)
{
    const database_save_job s = {state, g_strdup(folder)};
    page_run(state->page, "Saving",
             (job){run_save, end_save, g_memdup2(&s, sizeof s), release_saving});
}

static void save_chosen(void *data, const char *folder)
{
    page_state *state = data;
    if (folder)
        save_to(state, folder);
    else
        page_end_save(state->page, false);
}

static void save_as(void *data)
{
    page_state *state = data;
    g_autofree char *name = page_path(state->page)
                                ? g_strconcat(page_path(state->page), "-copy", NULL)
                                : g_strdup("MyTerrain");
    dialog_choose_file(parent_of(state),
                       (file_dialog_options){"Name the Database's New Folder",
                                             GTK_FILE_CHOOSER_ACTION_SAVE, .suggestion = name,
                                             .extension = ""},
                       save_chosen, state);
}

static void save_unless_canceled(void *data, answer a)
{
    page_state *state = data;
    if (a == ANSWER_CANCEL)
        page_end_save(state->page, false);
    else
        save_to(state, NULL);
}

/* A database that has changes was unlocked before the first of them. */
static void save(void *data)
{
    page_state *state = data;
    if (!page_path(state->page) || !g_file_test(page_path(state->page), G_FILE_TEST_IS_DIR))
        save_as(state);
    else if (page_is_unsaved(state->page))
        file_watch_confirm_save(state->watch, save_unless_canceled, state);
    else
        page_end_save(state->page, true);
}

/* Deleting */

static fell_status run_delete(const fell_context *ctx G_GNUC_UNUSED, void *state, fell_error *err)
{
    return fell_database_delete(page_state_database(state), err);
}

static void end_delete(void *data, fell_status status, const fell_error *err)
{
    page_state *state = data;
    if (status != FELL_OK) {
        dialog_error(parent_of(state), "Cannot Delete the Database", err);
        return;
    }
    preferences_set_listed("recent", page_path(state->page), false);
    page_dismiss(state->page);
}

static void delete_if_confirmed(void *data, answer a)
{
    page_state *state = data;
    if (a == ANSWER_DESTROY)
        page_run(state->page, "Deleting", (job){run_delete, end_delete, .data = state});
}

static void confirm_delete(page_state *state)
{
    g_autofree char *body = g_strdup_printf(
        "The folder “%s” and everything in it will be gone for good.", page_path(state->page));
    dialog_ask(parent_of(state),
               (question){"Delete the Database?", body, .destroy = "_Delete Folder"},
               delete_if_confirmed, state);
}

static void delete_database(void *state)
{
    page_state_unlock(state, confirm_delete);
}

const editor_command data_commands[] = {
    {"new-database", "New Database", .run = create},
    {"load", "Load Database…", .run = load},
    {"load-builtin", "Load Built-in Database", .run = load_builtin},
    {"reload", "Reload", "F5", .run = reload},
    {"recover", "Recover", .run = page_state_recover},
    {"lock", "Set Lock Code…", .run = lock},
    {"merge", "Merge Another Database…", .run = merge},
    {"merge-builtin", "Merge Built-in Database", .run = merge_builtin},
    {"save", "Save Database", "<Control>s", .run = save},
    {"save-as", "Save Database As…", "<Control><Shift>s", .run = save_as},
    {"delete-database", "Delete Database…", .run = delete_database},
    {0},
};
