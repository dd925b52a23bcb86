/* The states that a database goes through, and showing one of them. */
#include "base/dialogs.h"
#include "base/recovery.h"
#include "base/widgets.h"
#include "database/page_state.h"

enum {
    MAX_STEPS = 200
};

typedef struct step {
    page_state *state;
    fell_database *database; /* A new state, or NULL to go to an old one: */
    guint place;
    char *selected;
    fell_terrain_set *set;
} step;

fell_database *page_state_database(const page_state *state)
{
    return state->history->pdata[state->now];
}

static fell_status check_readable(const fell_database *database, fell_error *err)
{
    g_autoptr(fell_terrain_set) set = NULL;
    return fell_database_terrain(database, FELL_USE_WITHOUT_ICONS, &set, err);
}

fell_status check_change(const fell_database *before, const fell_database *changed, fell_error *err)
{
    fell_error fault;
    if (check_readable(changed, &fault) == FELL_OK || check_readable(before, NULL) != FELL_OK)
        return FELL_OK;
    /* Its line is that of the file on the disk, which may say something else by now. */
    return FELL_FAIL(err, fault.status, "%s", fault.message);
}

static void show_problems(page_state *state)
{
    const GArray *messages = worker_messages(page_worker(state->page));
    g_ptr_array_set_size(state->problems, 0);
    for (guint i = 0; i < messages->len; i++) {
        fell_error fault = g_array_index(messages, fell_error, i);
        /* After a change, its line is no longer that of the file. */
        if (state->history->len > 1)
            *fault.file = '\0';
        if (fault.status != FELL_OK)
            g_ptr_array_add(state->problems, error_text(&fault));
    }
    page_banner(state->page, "problems", state->problems->len ? state->problems->pdata[0] : NULL,
                state->problems->len > 1 ? "problems" : NULL);
}

static void show_state(page_state *state)
{
    const fell_database *database = page_state_database(state);
    const bool has_folder = fell_database_folder(database);
    const guint count = terrain_list_count(state->list);
    label_printf(state->status, "%u %s%s", count, count == 1 ? "terrain" : "terrains",
                 fell_database_has_lock(database) ? " · Has a lock code"
                 : !has_folder && state->origin   ? " · Built in, so saving makes a copy"
                                                  : "");
    commands *set = page_commands(state->page);
    commands_enable(set, "undo", state->now > 0);
    commands_enable(set, "redo", state->now + 1 < state->history->len);
    commands_enable(set, "delete-database", has_folder);
    commands_enable(set, "reload", has_folder);
    page_set_unsaved(state->page, state->now != state->saved);
    backup_follow(state->backup);
}

static void append(page_state *state, fell_database *database)
{
    g_ptr_array_set_size(state->history, (int)state->now + 1);
    if (state->saved > state->now)
        state->saved = G_MAXUINT;
    g_ptr_array_add(state->history, database);
    if (state->history->len > MAX_STEPS) {
        g_ptr_array_remove_index(state->history, 0);
        state->saved--; /* From 0 that is no place. */
    }
    state->now = state->history->len - 1;
}

static fell_status read_terrain(const fell_context *ctx G_GNUC_UNUSED, void *data, fell_error *err)
{
    step *s = data;
    return fell_database_terrain(s->database ? s->database : s->state->history->pdata[s->place],
                                 FELL_USE_TO_CHECK, &s->set, err);
}

static void show(const step *s)
{
    terrain_list_show(s->state->list, page_state_database(s->state), s->set, s->selected);
    show_problems(s->state);
    show_state(s->state);
}

static void take_step(void *data, fell_status status, const fell_error *err)
{
    step *s = data;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(s->state->page), "Nothing Is Changed", err);
        /* Work that was about to be recovered stays for another try. */
        if (!page_is_unsaved(s->state->page))
            backup_leave(s->state->backup);
        return;
    }
    if (s->database)
        append(s->state, g_steal_pointer(&s->database));
    else
        s->state->now = s->place;
    show(s);
}

static void release_step(void *data)
{
    step *s = data;
    fell_database_close(s->database);
    fell_terrain_set_destroy(s->set);
    g_free(s->selected);
    g_free(s);
}

static void go(step s)
{
    page_run(s.state->page, "Reading the icons",
             (job){read_terrain, take_step, g_memdup2(&s, sizeof s), release_step});
}

void page_state_change(page_state *state, fell_database *changed, const char *id)
{
    go((step){state, changed, .selected = g_strdup(id)});
}

void page_state_undo(void *data)
{
    page_state *state = data;
    go((step){state, .place = state->now - 1});
}

void page_state_redo(void *data)
{
    page_state *state = data;
    go((step){state, .place = state->now + 1});
}

void page_state_lose_file(void *data)
{
    page_state *state = data;
    state->saved = G_MAXUINT;
    show_state(state);
}

void page_state_recover(void *data)
{
    page_state *state = data;
    if (!state->lost_work)
        return;

    g_autofree char *copy = g_steal_pointer(&state->lost_work);
    g_autoptr(fell_database) recovered = fell_database_copy(page_state_database(state));
    fell_error err;
    page_banner(state->page, "lost", NULL, NULL);
    if (fell_database_load_working_copy(recovered, copy, &err) != FELL_OK ||
        backup_take(state->backup, copy, &err) != FELL_OK)
        dialog_error(GTK_WIDGET(state->page), "Cannot Recover the Database", &err);
    else
        page_state_change(state, g_steal_pointer(&recovered), NULL);
}

/* Whoever opens the folder directly never sees the start page's offer. */
static void offer_lost_work(page_state *state)
{
    g_free(state->lost_work);
    state->lost_work = recovery_find(page_path(state->page), RECOVERY_DATABASE);
    page_banner(state->page, "lost",
                state->lost_work ? "A crash left unsaved work on this database." : NULL, "recover");
}

static fell_status open_origin(const fell_context *ctx, void *data, fell_error *err)
{
    step *s = data;
    if (s->state->origin)
        FELL_TRY(fell_database_open(ctx, s->state->origin, &s->database, err));
    else
        s->database = fell_database_create(ctx);
    return read_terrain(ctx, s, err);
}

static void start_history(void *data, fell_status status, const fell_error *err)
{
    step *s = data;
    page_state *state = s->state;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(state->page), "Cannot Open the Database", err);
        if (state->history->len > 0)
            return;
        commands_block(page_commands(state->page), true);
        page_dismiss(state->page);
        return;
    }

    const char *folder = fell_database_folder(s->database);
    page_set_file(state->page, folder, folder ? NULL : state->origin ? state->origin : "Untitled");
    g_ptr_array_set_size(state->history, 0);
    g_ptr_array_add(state->history, g_steal_pointer(&s->database));
    state->now = state->saved = 0;
    file_watch_reset(state->watch, fell_database_file(page_state_database(state)));
    page_set_address(state->page, state->origin);
    show(s);

    const bool recovers = state->is_recovered;
    state->is_recovered = false;
    if (recovers)
        page_state_recover(state);
    else
        offer_lost_work(state);
}

void page_state_open(page_state *state)
{
    const step s = {.state = state};
    page_run(state->page, "Opening the database",
             (job){open_origin, start_history, g_memdup2(&s, sizeof s), release_step});
}
