/* Saving a map. */
#include "map/parts.h"

#include "base/dialogs.h"
#include "base/preferences.h"

typedef struct map_save_job {
    map_session *session;
    char *path;
    fell_save_options options;
    bool adopts;
    bool is_allowed; /* To drop what the format cannot hold. */
    bool is_written;
} map_save_job;

static void end(map_save_job *s, bool is_saved)
{
    if (s->adopts)
        page_end_save(s->session->page, is_saved);
    g_free(s->path);
    g_free(s);
}

/* Until the user has seen what the save would lose, this only finds that out. */
static fell_status run_save(const fell_context *ctx, void *data, fell_error *err)
{
    map_save_job *s = data;
    const draft *d = &s->session->draft;
    if (s->is_allowed || (d->owns_target && g_strcmp0(s->path, d->target) == 0))
        s->options.replacing = FELL_REPLACE_ANY;
    if (!s->is_allowed) {
        FELL_TRY(fell_output_check(s->path, err));
        s->options.keeps_history = true;
        return fell_document_list_losses(ctx, d->document, s->path, &s->options, err);
    }

    FELL_TRY(draft_save(ctx, d, s->path, s->options, err));
    s->is_written = true;
    return FELL_OK;
}

static void adopt(map_session *session, const char *path)
{
    draft *own = &session->draft;
    own->owns_target = true;
    draft_note_motion(own);
    if (g_strcmp0(path, own->target) != 0) {
        g_free(own->target);
        g_free(own->origin.path);
        g_free(own->origin.name);
        own->target = g_strdup(path);
        own->origin.path = g_strdup(path);
        own->origin.name = g_path_get_basename(path);
    }

    file_watch_reset(session->file_watch, path);
    g_free(own->origin.stamp);
    own->origin.stamp = g_strdup(file_watch_stamp(session->file_watch));

    page_set_file(session->page, own->origin.path, NULL);
    session_mark_saved(session);
    preferences_set_terrain(own->origin.path, own->origin.terrain);
}

/* A level's steps name its tilesets from its old folder, and in its old format. */
static bool needs_reopening(const draft *d, const char *path)
{
    if (!d->level)
        return false;
    g_autofree char *old = g_path_get_dirname(d->target);
    g_autofree char *now = g_path_get_dirname(path);
    return !g_str_equal(old, now) || fell_format_of_path(path) != fell_format_of_path(d->target);
}

/* The document still holds the old scenario's WML, which later saves would put in the new file. */
static bool leaves_scenario(const draft *d, const char *path)
{
    return fell_document_can_move_placements(d->document) &&
           fell_format_of_path(path) == fell_format_of_path(d->origin.path) &&
           !fell_path_is_same_file(path, d->origin.path) &&
           !fell_path_is_same_file(path, d->target);
}

static void write_file(map_save_job *s);

static void allow_losses(void *data, answer a)
{
    map_save_job *s = data;
    s->is_allowed = true;
    if (a == ANSWER_CANCEL)
        end(s, false);
    else
        write_file(s);
}

static const char *heading_for(fell_error_code code)
{
    if (code == FELL_CODE_CANNOT_MOVE)
        return "Some Places Cannot Move with the Map";
    return code == FELL_CODE_WOULD_LOSE ? "Saving Would Lose Something"
                                        : "This Format Cannot Keep Everything";
}

static void end_save(void *data, fell_status status, const fell_error *err)
{
    map_save_job *s = data;
    map_session *session = s->session;
    const GArray *messages = worker_messages(page_worker(session->page));
    g_autofree char *losses = messages_text(messages);
    g_autofree char *name = g_filename_display_basename(s->path);
    if (status != FELL_OK) {
        dialog_error(GTK_WIDGET(session->page), "The Map Was Not Saved", err);
        end(s, false);
    } else if (s->is_written) {
        const bool reopens = s->adopts && needs_reopening(&session->draft, s->path);
        const bool follows = s->adopts && leaves_scenario(&session->draft, s->path);
        if (s->adopts)
            adopt(session, s->path);
        else
            page_toast(session->page, "Exported “%s”", name);
        end(s, true);
        if (reopens)
            commands_run(session->commands, "reload");
        else if (follows)
            commands_run(session->commands, "follow-file");
    } else if (messages->len > 0) {
        dialog_ask(GTK_WIDGET(session->page),
                   (question){.heading = heading_for(g_array_index(messages, fell_error, 0).code),
                              .body = losses,
                              .destroy = "_Save Anyway"},
                   allow_losses, s);
    } else {
        allow_losses(s, ANSWER_ACCEPT);
    }
}

static void write_file(map_save_job *s)
{
    session_read(s->session, "Saving", (job){run_save, end_save, .data = s});
}

static void allow_overwriting(void *s, answer a)
{
    if (a == ANSWER_CANCEL)
        end(s, false);
    else
        write_file(s);
}

void saving_start(map_session *session, const char *path, fell_save_options options, bool adopts)
{
    options.lossy = true;
    map_save_job *s =
        g_memdup2(&(map_save_job){session, g_strdup(path), options, .adopts = adopts}, sizeof *s);

    if (g_strcmp0(path, session->draft.target) == 0)
        file_watch_confirm_save(session->file_watch, allow_overwriting, s);
    else
        write_file(s);
}

char *saving_suggest(const map_session *session, const char *extension)
{
    const char *path = session->draft.target ? session->draft.target : session->draft.origin.name;
    const char *dot = strrchr(path, '.');
    const size_t stem = dot && !strchr(dot, G_DIR_SEPARATOR) ? (size_t)(dot - path) : strlen(path);
    return g_strdup_printf("%.*s%s", (int)stem, path, extension ? extension : path + stem);
}

static void save_to(void *data, const char *path)
{
    map_session *session = data;
    if (!path) {
        page_end_save(session->page, false);
        return;
    }

    const fell_format *format = fell_format_of_path(path);
    /* The map cannot be read back from these. */
    const bool is_export = format && (fell_format_has(format, FELL_WRITES_PICTURE) ||
                                      !fell_format_has(format, FELL_CAN_READ));
    if (is_export)
        page_end_save(session->page, false);
    saving_start(session, path, (fell_save_options){0}, !is_export);
}

static void save_as(void *data)
{
    map_session *session = data;
    g_autofree char *suggestion = saving_suggest(session, NULL);
    dialog_choose_file(GTK_WIDGET(session->page),
                       (file_dialog_options){"Save As .map, .mask, .tmx, .tmj, .json or .fell",
                                             GTK_FILE_CHOOSER_ACTION_SAVE,
                                             .suggestion = suggestion},
                       save_to, session);
}

static void save(void *data)
{
    map_session *session = data;
    if (session->draft.target)
        saving_start(session, session->draft.target, (fell_save_options){0}, true);
    else
        save_as(session);
}

static void lose_file(void *session)
{
    session_mark_unsaved(session);
}

static void undo(void *session)
{
    session_undo(session);
}

static void redo(void *session)
{
    session_redo(session);
}

void saving_add(map_session *session)
{
    static const editor_command table[] = {
        {"undo", "Undo", "<Control>z", .run = undo},
        {"redo", "Redo", "<Control>y|<Control><Shift>z", .run = redo},
        {"save", "Save", "<Control>s", .run = save},
        {"save-as", "Save As…", "<Control><Shift>s", .run = save_as},
        {0},
    };
    commands_add(session->commands, "File", table, session);

    session->file_watch = session_own(session, file_watch_create(session->page, lose_file, session),
                                      (GDestroyNotify)file_watch_destroy);
    file_watch_reset(session->file_watch, session->draft.target);
    /* The file may have changed since it was read, above all before a recovery. */
    file_watch_set_stamp(session->file_watch, session->draft.origin.stamp);
}
