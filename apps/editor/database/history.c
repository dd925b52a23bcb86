/* The states that a database goes through, and showing one of them. */
#include "base/dialogs.h"
#include "base/widgets.h"
#include "database/keeper.h"

enum {
    MOST_STEPS = 200
};

typedef struct step {
    keeper *k;
    fell_database *database; /* A new state, or NULL to go to an old one: */
    guint place;
    char *selected;
    fell_terrain_set *set;
} step;

fell_database *keeper_database(const keeper *k)
{
    return k->history->pdata[k->now];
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

static void show_problems(keeper *k)
{
    const GArray *notes = worker_notes(page_worker(k->page));
    g_ptr_array_set_size(k->problems, 0);
    for (guint i = 0; i < notes->len; i++) {
        fell_error fault = g_array_index(notes, fell_error, i);
        /* After a change, its line is no longer that of the file. */
        if (k->history->len > 1)
            *fault.file = '\0';
        if (fault.status != FELL_OK)
            g_ptr_array_add(k->problems, error_text(&fault));
    }
    page_banner(k->page, "problems", k->problems->len ? k->problems->pdata[0] : NULL,
                k->problems->len > 1 ? "problems" : NULL);
}

static void show_state(keeper *k)
{
    const fell_database *database = keeper_database(k);
    const bool has_folder = fell_database_folder(database);
    const guint count = terrain_list_count(k->list);
    label_printf(k->status, "%u %s%s", count, count == 1 ? "terrain" : "terrains",
                 fell_database_has_lock(database) ? " · Has a lock code"
                 : !has_folder && k->origin       ? " · Built in, so saving makes a copy"
                                                  : "");
    commands *set = page_commands(k->page);
    commands_enable(set, "undo", k->now > 0);
    commands_enable(set, "redo", k->now + 1 < k->history->len);
    commands_enable(set, "delete-database", has_folder);
    commands_enable(set, "reload", has_folder);
    page_set_unsaved(k->page, k->now != k->saved);
}

static void append(keeper *k, fell_database *database)
{
    g_ptr_array_set_size(k->history, (int)k->now + 1);
    if (k->saved > k->now)
        k->saved = G_MAXUINT;
    g_ptr_array_add(k->history, database);
    if (k->history->len > MOST_STEPS) {
        g_ptr_array_remove_index(k->history, 0);
        k->saved--; /* From 0 that is no place. */
    }
    k->now = k->history->len - 1;
}

static fell_status read_terrain(const fell_context *ctx G_GNUC_UNUSED, void *data, fell_error *err)
{
    step *s = data;
    return fell_database_terrain(s->database ? s->database : s->k->history->pdata[s->place],
                                 FELL_USE_TO_CHECK, &s->set, err);
}

static void show(const step *s)
{
    terrain_list_show(s->k->list, keeper_database(s->k), s->set, s->selected);
    show_problems(s->k);
    show_state(s->k);
}

static void take_step(void *data, fell_status status, const fell_error *err)
{
    step *s = data;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(s->k->page), "Nothing Is Changed", err);
        return;
    }
    if (s->database)
        append(s->k, g_steal_pointer(&s->database));
    else
        s->k->now = s->place;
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
    page_run(s.k->page, "Reading the icons",
             (job){read_terrain, take_step, g_memdup2(&s, sizeof s), release_step});
}

void keeper_change(keeper *k, fell_database *changed, const char *id)
{
    go((step){k, changed, .selected = g_strdup(id)});
}

void keeper_undo(void *data)
{
    keeper *k = data;
    go((step){k, .place = k->now - 1});
}

void keeper_redo(void *data)
{
    keeper *k = data;
    go((step){k, .place = k->now + 1});
}

void keeper_lose_file(void *data)
{
    keeper *k = data;
    k->saved = G_MAXUINT;
    show_state(k);
}

static fell_status open_origin(const fell_context *ctx, void *data, fell_error *err)
{
    step *s = data;
    if (s->k->origin)
        FELL_TRY(fell_database_open(ctx, s->k->origin, &s->database, err));
    else
        s->database = fell_database_create(ctx);
    return read_terrain(ctx, s, err);
}

static void start_history(void *data, fell_status status, const fell_error *err)
{
    step *s = data;
    keeper *k = s->k;
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(k->page), "Cannot Open the Database", err);
        if (k->history->len > 0)
            return;
        commands_block(page_commands(k->page), true);
        page_dismiss(k->page);
        return;
    }
    const char *folder = fell_database_folder(s->database);
    page_set_file(k->page, folder, folder ? NULL : k->origin ? k->origin : "Untitled");
    g_ptr_array_set_size(k->history, 0);
    g_ptr_array_add(k->history, g_steal_pointer(&s->database));
    k->now = k->saved = 0;
    file_watch_reset(k->watch, fell_database_file(keeper_database(k)));
    show(s);
}

void keeper_open(keeper *k)
{
    const step s = {.k = k};
    page_run(k->page, "Opening the database",
             (job){open_origin, start_history, g_memdup2(&s, sizeof s), release_step});
}
