/*
 * Has a map follow its terrain database. It looks at the files, so a save in another tab counts
 * just as a change by the command or by a paint program does.
 */
#include "map/parts.h"

#include <fellmap/internal/database.h>

enum {
    POLL_MS = 700
};

typedef struct database_watch {
    map_session *session;
    GPtrArray *paths; /* The TerrDB.ini, and then its images. */
    char *stamps;     /* Theirs, when the database was last read. */
    draft_renewal renewal;
    guint timer, soon;
} database_watch;

static char *stamps_of(const GPtrArray *paths)
{
    GString *stamps = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *stamp = file_stamp(paths->pdata[i]);
        g_string_append_printf(stamps, "%s\n", stamp ? stamp : "");
    }
    return g_string_free(stamps, FALSE);
}

static void list_files(GPtrArray *paths, const fell_database *database)
{
    static const char *const keys[] = {"image", "hex_image"};
    g_ptr_array_set_size(paths, 0);
    if (!fell_database_file(database))
        return;

    g_ptr_array_add(paths, g_strdup(fell_database_file(database)));
    const char *id;
    for (size_t i = 0; (id = fell_database_id(database, i)); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(keys); k++) {
            const char *name = fell_database_get(database, id, keys[k]);
            if (*name)
                g_ptr_array_add(paths,
                                g_build_filename(fell_database_folder(database), name, NULL));
        }
    }
}

/* A database that cannot be read keeps its old list, so that mending it is noticed. */
static void note_files(database_watch *w)
{
    fell_database *database;
    if (fell_database_open(NULL, w->session->draft.origin.terrain, &database, NULL) == FELL_OK) {
        list_files(w->paths, database);
        fell_database_close(database);
    }
    g_free(w->stamps);
    w->stamps = stamps_of(w->paths);
}

static fell_status read_again(const fell_context *ctx, void *data, fell_error *err)
{
    database_watch *w = data;
    return draft_prepare_renewal(ctx, &w->session->draft, &w->renewal, err);
}

static void take_terrain(void *data, fell_status status, const fell_error *err)
{
    database_watch *w = data;
    map_session *session = w->session;
    if (status != FELL_OK) {
        g_autofree char *cause = error_text(err);
        g_autofree char *text = g_strconcat("The map keeps its earlier terrain: ", cause, NULL);
        page_banner(session->page, "database", text, NULL);
        return;
    }

    const bool had_icons = draft_has_icons(&session->draft);
    page_banner(session->page, "database", NULL, NULL);
    session_restart_readers(session);
    draft_renew(&session->draft, &w->renewal);
    styles_follow_terrain(session, had_icons);
}

static void release_renewal(void *data)
{
    draft_renewal_release(&((database_watch *)data)->renewal);
}

/* Its answer may start a job, which would cut ours short. */
static bool is_dialog_open(void)
{
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (gtk_window_get_modal(window) && gtk_widget_get_visible(GTK_WIDGET(window)))
            return true;
    }
    return false;
}

static gboolean poll_files(void *data)
{
    database_watch *w = data;
    g_clear_handle_id(&w->soon, g_source_remove);
    if (!gtk_widget_get_mapped(GTK_WIDGET(w->session->page)) || session_is_in_use(w->session) ||
        is_dialog_open())
        return G_SOURCE_CONTINUE;

    g_autofree char *stamps = stamps_of(w->paths);
    if (g_str_equal(stamps, w->stamps))
        return G_SOURCE_CONTINUE;

    note_files(w);
    session_read(w->session, "Loading the Terrain",
                 (job){read_again, take_terrain, w, release_renewal});
    return G_SOURCE_CONTINUE;
}

/* Before the tab's first frame, so that the old terrain does not show in it. */
static void poll_soon(database_watch *w)
{
    if (!w->soon)
        w->soon = g_idle_add_full(G_PRIORITY_HIGH_IDLE, poll_files, w, NULL);
}

static void destroy(void *data)
{
    database_watch *w = data;
    g_source_remove(w->timer);
    g_clear_handle_id(&w->soon, g_source_remove);
    g_ptr_array_unref(w->paths);
    g_free(w->stamps);
    g_free(w);
}

void database_watch_add(map_session *session)
{
    const char *terrain = session->draft.origin.terrain;
    if (!terrain || session->draft.level || !fell_path_is_database(terrain))
        return;

    database_watch *w = session_own(session, g_new0(database_watch, 1), destroy);
    w->session = session;
    w->paths = g_ptr_array_new_with_free_func(g_free);
    note_files(w);

    w->timer = g_timeout_add(POLL_MS, poll_files, w);
    g_signal_connect_swapped(session->canvas, "map", G_CALLBACK(poll_soon), w);
}
