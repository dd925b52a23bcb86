/* Checks many files on all threads, and reports on them in order. */
#include "assets/wesnoth/eras.h"
#include "base/groups.h"
#include "workspace/check.h"
#include "workspace/document.h"
#include "workspace/ignore.h"

#include <fellmap/internal/database.h>
#include <fellmap/internal/work.h>

#include <string.h>

enum {
    FILES_PER_WORKER = 64
}; /* Whose messages are held back at once. */

typedef struct check_job {
    char *path;
    const char *folder;
    GArray *messages;
    size_t count;
} check_job;

typedef struct checking {
    const fell_context *ctx;
    const fell_check_options *options;
    GArray *jobs;
    size_t first;
    GHashTable *surveys;
} checking;

static void release_job(void *data)
{
    check_job *job = data;
    g_free(job->path);
    g_clear_pointer(&job->messages, g_array_unref);
}

/* A folder, or a group that is packed. */
static bool can_be_listed(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) ||
           (fell_path_is_group(path) && fell_path_is_packed(path));
}

static void list_folder(checking *c, const char *folder, const char *named)
{
    fell_error err;
    g_autoptr(GPtrArray) paths = NULL;
    fell_groups *groups = fell_assets_groups(c->options->open.assets);
    const bool is_scenario = fell_path_is_group_of(folder, 's');
    if (!is_scenario && fell_groups_list(c->ctx, groups, folder, &paths, &err) != FELL_OK)
        fell_context_warn(c->ctx, &err);
    if (is_scenario || fell_listing_find(paths, "Scenario.txt")) {
        g_array_append_val(c->jobs, ((check_job){g_strdup(folder), .folder = named}));
        return;
    }

    for (guint i = 0; paths && i < paths->len && !fell_context_canceled(c->ctx); i++) {
        const char *path = paths->pdata[i];
        if (fell_file_may_be_ours(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_array_append_val(c->jobs, ((check_job){g_strdup(path), .folder = named}));
        else if (can_be_listed(path) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            list_folder(c, path, named);
    }
}

typedef struct listener {
    const fell_context *outer;
    const char *path;
    GArray *messages;
} listener;

static void hold_back(void *user, const fell_error *message)
{
    const listener *own = user;
    fell_error named = *message;
    named.code =
        named.code ? named.code : fell_file_default_code(own->path, named.status != FELL_OK);
    g_array_append_val(own->messages, named);
}

static bool ask_outer(void *user)
{
    return fell_context_canceled(((listener *)user)->outer);
}

static fell_status check_item(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    const checking *c = user;
    check_job *job = &g_array_index(c->jobs, check_job, c->first + item);
    job->messages = g_array_new(FALSE, FALSE, sizeof(fell_error));
    listener own = {c->ctx, job->path, job->messages};
    const fell_context_desc desc = {fell_context_describe(c->ctx).allocator, .canceled = ask_outer,
                                    .warn = hold_back, .user = &own};
    fell_context *ctx;
    FELL_TRY(fell_context_create(&desc, &ctx, err));
    job->count = fell_file_check(ctx, job->path, job->folder, c->options, c->surveys);
    fell_context_destroy(ctx);
    return FELL_OK;
}

static fell_status check_jobs(checking *c, fell_error *err)
{
    const size_t at_once = (size_t)fell_context_workers(c->ctx) * FILES_PER_WORKER;
    for (; c->first < c->jobs->len; c->first += at_once) {
        const size_t count = MIN(at_once, c->jobs->len - c->first);
        fell_context_progress(c->ctx, "checking", c->first, c->jobs->len);
        FELL_TRY(fell_work_run(c->ctx, &(fell_work){check_item, c, count, NULL}, err));
        for (size_t i = c->first; i < c->first + count; i++) {
            g_autoptr(GArray) messages =
                g_steal_pointer(&g_array_index(c->jobs, check_job, i).messages);
            for (guint m = 0; m < messages->len; m++)
                fell_context_warn(c->ctx, &g_array_index(messages, fell_error, m));
        }
    }
    return FELL_OK;
}

static fell_status survey(const checking *c, fell_error *err)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(fell_checked_file));
    for (guint i = 0; i < c->jobs->len; i++) {
        const check_job *job = &g_array_index(c->jobs, check_job, i);
        g_array_append_val(files, ((fell_checked_file){job->path, job->folder}));
    }

    const fell_format *format;
    for (size_t i = 0; files->len > 0 && (format = fell_format_at(i)) != NULL; i++) {
        if (!format->survey)
            continue;
        fell_surveying surveying = {c->ctx, &g_array_index(files, fell_checked_file, 0), files->len,
                                    c->options->open.assets, NULL};
        const fell_status status = format->survey(&surveying, err);
        g_hash_table_insert(c->surveys, (void *)format, surveying.state);
        FELL_TRY(status);
    }
    return FELL_OK;
}

static void end_survey(void *format, void *state, void *user)
{
    (void)user;
    ((const fell_format *)format)->end_survey(state);
}

static fell_status survey_and_check(checking *c, fell_error *err)
{
    g_autoptr(GHashTable) surveys = c->surveys = g_hash_table_new(NULL, NULL);
    fell_status status = survey(c, err);
    if (status == FELL_OK)
        status = check_jobs(c, err);
    g_hash_table_foreach(surveys, end_survey, NULL);
    return status;
}

/* Faults in the options are said once, and first. */
static fell_status check_options(const fell_context *ctx, const fell_check_options *options,
                                 fell_error *err)
{
    const fell_terrain_set *named;
    if (options->width || options->height)
        FELL_TRY(fell_map_size_check(ctx, options->width, options->height, false, err));
    if (fell_assets_describe(options->open.assets).terrain)
        FELL_TRY(fell_assets_terrain(ctx, options->open.assets, &named, err));

    const fell_format *format;
    FELL_TRY(fell_letters_check(options->open.load.letters, err));
    return options->open.load.format ? fell_format_find("", options->open.load.format, &format, err)
                                     : FELL_OK;
}

static fell_status check_paths(const fell_context *ctx, const char *const *paths,
                               const fell_check_options *options, size_t *count, fell_error *err)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(check_job));
    g_autoptr(GHashTable) empty_folders = g_hash_table_new(g_str_hash, g_str_equal);
    g_array_set_clear_func(jobs, release_job);
    checking c = {ctx, options, .jobs = jobs};
    for (const char *const *path = paths; *path; path++) {
        if (can_be_listed(*path) && strcmp(*path, FELL_DEFAULT_DATABASE) != 0) {
            g_hash_table_add(empty_folders, (void *)*path);
            list_folder(&c, *path, *path);
        } else {
            g_array_append_val(jobs, ((check_job){.path = g_strdup(*path)}));
        }
    }

    FELL_TRY(survey_and_check(&c, err));

    for (guint i = 0; i < jobs->len; i++) {
        const check_job *job = &g_array_index(jobs, check_job, i);
        *count += job->count;
        if (job->folder && job->count > 0)
            g_hash_table_remove(empty_folders, job->folder);
    }

    for (const char *const *path = paths; *path; path++) {
        fell_error problem;
        fell_error_set(&problem, FELL_ERROR_INPUT,
                       "the folder holds no map, no terrain and no recipe");
        fell_error_set_code(&problem, FELL_CODE_NOTHING_TO_CHECK);
        fell_error_set_file(&problem, *path);
        if (g_hash_table_contains(empty_folders, *path))
            fell_context_warn(ctx, &problem);
    }
    return FELL_OK;
}

/* Stands between the checks and the caller's context. */
typedef struct sieve {
    const fell_context *outer;
    fell_ignores *ignores;
} sieve;

static void sift(void *user, const fell_error *message)
{
    const sieve *s = user;
    fell_error named = *message;
    named.code = named.code ? named.code : FELL_CODE_BAD_FILE;
    if (!fell_ignores_cover(s->ignores, &named))
        fell_context_warn(s->outer, &named);
}

static bool is_canceled(void *user)
{
    return fell_context_canceled(((const sieve *)user)->outer);
}

static void pass_progress(void *user, const char *stage, uint64_t done, uint64_t total)
{
    fell_context_progress(((const sieve *)user)->outer, stage, done, total);
}

static fell_status check_sifted(sieve *s, const char *const *paths,
                                const fell_check_options *options, size_t *count, fell_error *err)
{
    fell_context_desc desc = fell_context_describe(s->outer);
    desc.warn = sift;
    desc.canceled = is_canceled;
    desc.progress = pass_progress;
    desc.user = s;
    fell_context *ctx;
    FELL_TRY(fell_context_create(&desc, &ctx, err));

    fell_status status = check_options(ctx, options, err);
    if (status == FELL_OK)
        status = check_paths(ctx, paths, options, count, err);
    fell_context_destroy(ctx);
    return status;
}

fell_status fell_paths_check(const fell_context *ctx, const char *const *paths,
                             const fell_check_options *options, size_t *count, fell_error *err)
{
    fell_check_options full = options ? *options : (fell_check_options){0};
    g_autoptr(fell_assets) own_assets = NULL;
    *count = 0;
    if (!full.open.assets) {
        FELL_TRY(fell_assets_create(ctx, &full.open.assets_desc, &own_assets, err));
        full.open.assets = own_assets;
    }

    sieve s = {.outer = ctx};
    FELL_TRY(fell_ignores_create(ctx, full.ignored, &s.ignores, err));
    const fell_status status = check_sifted(&s, paths, &full, count, err);
    fell_ignores_destroy(s.ignores);
    return status;
}
