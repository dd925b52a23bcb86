#include "database.h"

#include "message.h"
#include "process.h"

#include <fellmap/internal/database.h>

#include <stdio.h>
#include <string.h>

#define BACKGROUND "Background"
#define BACKGROUND_LETTER "~"

typedef struct database_job {
    session *run;
    arguments *args;
    const char *folder;
    char **words; /* The operands after the database. */
    fell_database *database;
    bool is_new;         /* The folder has yet to be made. */
    bool has_background; /* It has been added. */
} database_job;

/* A change that would leave the database unreadable is refused. */
static fell_status save(const database_job *job, fell_error *err)
{
    fell_terrain_set *set;
    fell_error problem;
    const fell_status status =
        fell_database_terrain(job->database, FELL_USE_WITHOUT_ICONS, &set, &problem);
    fell_terrain_set_destroy(set);
    if (status != FELL_OK)
        return FELL_FAIL(err, status, "nothing is changed, since then %s", problem.message);
    return job->is_new ? fell_database_save_as(job->database, job->folder, false, err)
                       : fell_database_save(job->database, err);
}

/* It is no error, since a sheet and its type may be set one after the other. */
static void warn_of_bad_sheet(const database_job *job)
{
    fell_terrain_set *set;
    fell_error problem;
    if (fell_database_terrain(job->database, FELL_USE_WITH_ICONS, &set, &problem) != FELL_OK) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "the database cannot draw icons: %s", problem.message);
        if (*problem.hint)
            fell_error_hint(&warning, "%s", problem.hint);
        else
            fell_error_hint(&warning, "'fellmap check %s' shows where", job->folder);
        session_tell(job->run, &warning);
    }
    fell_terrain_set_destroy(set);
}

static bool sets_key(const char *setting, const char *key)
{
    return g_ascii_strncasecmp(setting, key, strlen(key)) == 0 && setting[strlen(key)] == '=';
}

/* The value of the first setting for the key, or NULL. */
static const char *find_setting(char *const *settings, const char *key)
{
    for (; *settings; settings++)
        if (sets_key(*settings, key))
            return *settings + strlen(key) + 1;
    return NULL;
}

static void tell_fit(const database_job *job, const char *id, const fell_sheet_fit *fit)
{
    session_report(job->run, "sheet",
                   json_pack("{s:s, s:[ii], s:[ii], s:b, s:b}", "layout", fit->layout, "tile_size",
                             fit->tile_size.x, fit->tile_size.y, "at", fit->at.x, fit->at.y,
                             "recognized", fit->was_recognized, "painted_in", fit->outside != 0));
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the tiles of '%s' do not look like the layout %s", id,
                   fit->layout);
    if (fit->is_doubtful)
        session_tell(job->run, &warning);
    if (job->run->report || (!fit->was_recognized && strcmp(fit->layout, FELL_STRIP) == 0))
        return;

    print("%s: %s%s, with tiles of %dx%d pixels\n", id, fit->was_recognized ? "recognized " : "",
          fit->layout, fit->tile_size.x, fit->tile_size.y);
    if (fit->has_more_blocks)
        print("It starts at tile %d,%d of a larger image; at=COLUMN,ROW picks another place.\n",
              fit->at.x, fit->at.y);
    if (job->has_background)
        print("The new database also has " BACKGROUND ", with the letter " BACKGROUND_LETTER
              ", for what lies around it.\n");
    else if (fit->has_background)
        print("Its background is painted in. A terrain with this image and layout=single "
              "tile_size=%dx%d at=%d,%d continues that.\n",
              fit->tile_size.x, fit->tile_size.y, fit->background.x, fit->background.y);
    else if (fit->outside)
        print("Its background is painted in, and looks best beside a terrain of color=#%06x.\n",
              fit->outside & 0xFFFFFF);
}

/* A database that is made for one sheet needs something to put around it. */
static fell_status add_background(database_job *job, const char *id, const fell_sheet_fit *fit,
                                  fell_error *err)
{
    const char *letter = fell_database_get(job->database, id, "letter");
    if (strcmp(id, BACKGROUND) == 0 || strcmp(*letter ? letter : id, BACKGROUND_LETTER) == 0)
        return FELL_OK;
    job->has_background = true;
    FELL_TRY(fell_database_add_background(job->database, BACKGROUND, id, fit, err));
    return fell_database_set(job->database, BACKGROUND, "letter", BACKGROUND_LETTER, err);
}

/* No database is made for an image that cannot be drawn. */
static fell_status check_sheets(const database_job *job, fell_error *err)
{
    fell_terrain_set *set;
    fell_error problem;
    const fell_status status =
        fell_database_terrain(job->database, FELL_USE_WITH_SQUARE_ICONS, &set, &problem);
    fell_terrain_set_destroy(set);
    return status == FELL_OK ? FELL_OK : FELL_FAIL(err, status, "%s", problem.message);
}

static fell_status apply_settings(database_job *job, const char *id, char *const *settings,
                                  fell_error *err)
{
    /* A new layout removes the old one's details, so it comes before the new ones. */
    const char *layout = find_setting(settings, "layout");
    const char *image = find_setting(settings, "image");
    if (layout)
        FELL_TRY(fell_database_set(job->database, id, "layout", layout, err));

    for (; *settings; settings++) {
        const char *equals = strchr(*settings, '=');
        if (!equals) {
            arguments_refuse(job->args, "expected KEY=VALUE, not '%s'", *settings);
            return FELL_ERROR_ARGUMENT;
        }
        g_autofree char *key = g_strndup(*settings, (size_t)(equals - *settings));
        const bool renames = sets_key(*settings, "id");
        FELL_TRY(renames ? fell_database_rename(job->database, id, equals + 1, err)
                         : fell_database_set(job->database, id, key, equals + 1, err));
        id = renames ? equals + 1 : id;
    }

    fell_sheet_fit fit = {0};
    if (job->args->flags[OPTION_TEMPLATE])
        FELL_TRY(fell_database_add_template(job->database, id, err));
    if ((image && *image) || (layout && *layout))
        FELL_TRY(fell_database_fit_sheet(job->database, id, layout && *layout, &fit, err));
    if (job->is_new)
        FELL_TRY(fit.layout ? add_background(job, id, &fit, err) : check_sheets(job, err));
    FELL_TRY(save(job, err));

    if (fit.layout)
        tell_fit(job, id, &fit);
    warn_of_bad_sheet(job);
    return FELL_OK;
}

static fell_status create(database_job *job, fell_error *err)
{
    static const char *const samples[] = {"Edge", "Unexplored", "Water", "Shallow",
                                          "Land", "River",      "Other"};
    job->database = fell_database_create(job->run->ctx);
    for (size_t i = 0; job->args->flags[OPTION_TEMPLATE] && i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *type = g_ascii_strdown(samples[i], -1);
        if (i >= 2) {
            FELL_TRY(fell_database_add(job->database, samples[i], NULL, err));
            FELL_TRY(fell_database_set(job->database, samples[i], "type", type, err));
        }
        FELL_TRY(fell_database_add_template(job->database, samples[i], err));
    }
    return fell_database_save_as(job->database, job->folder, job->args->flags[OPTION_FORCE], err);
}

static fell_status add(database_job *job, fell_error *err)
{
    FELL_TRY(fell_database_add(job->database, job->words[0], NULL, err));
    return apply_settings(job, job->words[0], job->words + 1, err);
}

static fell_status copy(database_job *job, fell_error *err)
{
    FELL_TRY(fell_database_add(job->database, job->words[1], job->words[0], err));
    return apply_settings(job, job->words[1], job->words + 2, err);
}

static fell_status set(database_job *job, fell_error *err)
{
    if (job->words[1] || job->args->flags[OPTION_TEMPLATE])
        return apply_settings(job, job->words[0], job->words + 1, err);
    arguments_refuse(job->args, "say what to set, as in color=#4a8ccb");
    return FELL_ERROR_ARGUMENT;
}

static fell_status take_out(database_job *job, fell_error *err)
{
    for (char **id = job->words; *id; id++)
        FELL_TRY(fell_database_remove(job->database, *id, err));
    return save(job, err);
}

static fell_status merge(database_job *job, fell_error *err)
{
    const fell_merge_side preferred =
        (fell_merge_side)(option_choice(job->args, OPTION_PREFER) + 1);
    fell_database *other;
    FELL_TRY(job->args->wrong ? FELL_ERROR_ARGUMENT
                              : fell_database_open(job->run->ctx, job->words[0], &other, err));
    const fell_status status = fell_database_merge(job->database, other, preferred, err);
    fell_database_close(other);
    return status == FELL_OK ? save(job, err) : status;
}

static fell_status lock(database_job *job, fell_error *err)
{
    if ((job->words[0] && *job->words[0]) == (bool)job->args->flags[OPTION_UNLOCK]) {
        arguments_refuse(job->args, "give either the new code or --remove");
        return FELL_ERROR_ARGUMENT;
    }
    fell_database_lock(job->database, job->args->flags[OPTION_UNLOCK] ? NULL : job->words[0]);
    return fell_database_save(job->database, err);
}

static fell_status save_as(database_job *job, fell_error *err)
{
    return fell_database_save_as(job->database, job->words[0], job->args->flags[OPTION_FORCE], err);
}

static fell_status erase(database_job *job, fell_error *err)
{
    char answer[8] = "";
    if (!job->args->flags[OPTION_YES] && process_is_terminal(stdin)) {
        print_to(stderr, "Delete the folder of '%s' and everything in it? [y/N] ", job->folder);
        if (!fgets(answer, sizeof answer, stdin))
            fputc('\n', stderr);
    }
    if (!job->args->flags[OPTION_YES] && g_ascii_tolower(*answer) != 'y')
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "nothing is deleted unless you confirm it, or give --yes");
    return fell_database_delete(job->database, err);
}

typedef enum access_needed {
    NOTHING,
    READING,
    CHANGING
} access_needed;

typedef struct database_operation {
    const char *name, *operands;
    int min, max; /* After the database. */
    fell_status (*apply)(database_job *job, fell_error *err);
    access_needed needs;
    option options[3];
} database_operation;

static const database_operation operations[] = {
    {"new", "DB", 0, 0, create, NOTHING, {OPTION_TEMPLATE, OPTION_FORCE}},
    {"add", "DB ID [KEY=VALUE]...", 1, INT_MAX, add, CHANGING, {OPTION_CODE, OPTION_TEMPLATE}},
    {"copy", "DB ID NEW_ID [KEY=VALUE]...", 2, INT_MAX, copy, CHANGING, {OPTION_CODE}},
    {"set", "DB ID KEY=VALUE...", 1, INT_MAX, set, CHANGING, {OPTION_CODE, OPTION_TEMPLATE}},
    {"remove", "DB ID...", 1, INT_MAX, take_out, CHANGING, {OPTION_CODE}},
    {"merge", "DB OTHER", 1, 1, merge, CHANGING, {OPTION_CODE, OPTION_PREFER}},
    {"lock", "DB NEW_CODE", 0, 1, lock, CHANGING, {OPTION_CODE, OPTION_UNLOCK}},
    {"save-as", "DB FOLDER", 1, 1, save_as, READING, {OPTION_FORCE}},
    {"delete", "DB", 0, 0, erase, CHANGING, {OPTION_CODE, OPTION_YES}},
};

static bool is_missing_or_empty(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return listing ? !g_dir_read_name(listing) : !g_file_test(folder, G_FILE_TEST_EXISTS);
}

static fell_status carry_out(database_job *job, const database_operation *chosen, fell_error *err)
{
    if (strcmp(job->folder, "wesnoth") == 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'wesnoth' is a built-in set and cannot be changed; a folder of that name "
                         "is ./wesnoth");

    job->is_new = chosen->apply == add && !fell_path_is_database(job->folder) &&
                  is_missing_or_empty(job->folder) &&
                  (find_setting(job->words + 1, "image") || find_setting(job->words + 1, "layout"));
    if (job->is_new)
        job->database = fell_database_create(job->run->ctx);
    if (chosen->needs == READING)
        FELL_TRY(fell_database_open(job->run->ctx, job->folder, &job->database, err));
    if (chosen->needs == CHANGING && !job->is_new) {
        FELL_TRY(fell_database_open_to_change(job->run->ctx, job->folder, &job->database, err));
        FELL_TRY(fell_database_unlock(job->database, option_text(job->args, OPTION_CODE), err));
    }
    return chosen->apply(job, err);
}

void offer_database_operations(fell_suggestion *suggestion)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        fell_suggestion_offer(suggestion, operations[i].name);
}

int run_database_operation(session *run, arguments *args)
{
    const database_operation *chosen = operations;
    while (chosen < operations + G_N_ELEMENTS(operations) &&
           strcmp(chosen->name, args->operands[0]) != 0)
        chosen++;
    if (chosen == operations + G_N_ELEMENTS(operations))
        return -1;
    if (args->operand_count - 2 < chosen->min || args->operand_count - 2 > chosen->max)
        return arguments_refuse(args, "'%s' takes %s", chosen->name, chosen->operands);

    arguments_allow_only(args, chosen->name, chosen->options);
    if (args->wrong)
        return EXIT_USAGE;

    database_job job = {run, args, args->operands[1], .words = args->operands + 2};
    fell_error err;
    const fell_status status = carry_out(&job, chosen, &err);
    fell_database_close(job.database);
    return args->wrong ? EXIT_USAGE : session_finish(run, status, &err);
}
