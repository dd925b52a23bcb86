#include "database.h"
#include "process.h"

#include <fellmap/internal/database.h>

#include <stdio.h>
#include <string.h>

typedef struct keeper {
    session *run;
    arguments *args;
    const char *folder;
    char **words; /* The operands after the database. */
    fell_database *database;
} keeper;

/* A change that would leave the database unreadable is refused. */
static fell_status save(const keeper *k, fell_error *err)
{
    fell_terrain_set *set;
    fell_error problem;
    const fell_status status =
        fell_database_terrain(k->database, FELL_USE_WITHOUT_ICONS, &set, &problem);
    fell_terrain_set_destroy(set);
    if (status != FELL_OK)
        return FELL_FAIL(err, status, "nothing is changed, since then %s", problem.message);
    return fell_database_save(k->database, err);
}

/* It is no error, since a sheet and its type may be set one after the other. */
static void warn_of_bad_sheet(const keeper *k)
{
    fell_terrain_set *set;
    fell_error problem;
    if (fell_database_terrain(k->database, FELL_USE_WITH_ICONS, &set, &problem) != FELL_OK) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "the database cannot draw icons: %s", problem.message);
        fell_error_hint(&warning, "'fellmap check %s' shows where", k->folder);
        session_tell(k->run, &warning);
    }
    fell_terrain_set_destroy(set);
}

static fell_status apply_settings(const keeper *k, const char *id, char *const *settings,
                                  fell_error *err)
{
    for (; *settings; settings++) {
        const char *equals = strchr(*settings, '=');
        if (!equals) {
            arguments_refuse(k->args, "expected KEY=VALUE, not '%s'", *settings);
            return FELL_ERROR_ARGUMENT;
        }
        g_autofree char *key = g_strndup(*settings, (size_t)(equals - *settings));
        const bool renames = g_ascii_strcasecmp(key, "id") == 0;
        FELL_TRY(renames ? fell_database_rename(k->database, id, equals + 1, err)
                         : fell_database_set(k->database, id, key, equals + 1, err));
        id = renames ? equals + 1 : id;
    }
    if (k->args->flags[OPTION_TEMPLATE])
        FELL_TRY(fell_database_add_template(k->database, id, err));
    FELL_TRY(save(k, err));
    warn_of_bad_sheet(k);
    return FELL_OK;
}

static fell_status create(keeper *k, fell_error *err)
{
    static const char *const samples[] = {"Edge", "Unexplored", "Water", "Shallow",
                                          "Land", "River",      "Other"};
    k->database = fell_database_create(k->run->ctx);
    for (size_t i = 0; k->args->flags[OPTION_TEMPLATE] && i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *type = g_ascii_strdown(samples[i], -1);
        if (i >= 2) {
            FELL_TRY(fell_database_add(k->database, samples[i], NULL, err));
            FELL_TRY(fell_database_set(k->database, samples[i], "type", type, err));
        }
        FELL_TRY(fell_database_add_template(k->database, samples[i], err));
    }
    return fell_database_save_as(k->database, k->folder, err);
}

static fell_status add(keeper *k, fell_error *err)
{
    FELL_TRY(fell_database_add(k->database, k->words[0], NULL, err));
    return apply_settings(k, k->words[0], k->words + 1, err);
}

static fell_status copy(keeper *k, fell_error *err)
{
    FELL_TRY(fell_database_add(k->database, k->words[1], k->words[0], err));
    return apply_settings(k, k->words[1], k->words + 2, err);
}

static fell_status set(keeper *k, fell_error *err)
{
    if (k->words[1] || k->args->flags[OPTION_TEMPLATE])
        return apply_settings(k, k->words[0], k->words + 1, err);
    arguments_refuse(k->args, "say what to set, as in color=#4a8ccb");
    return FELL_ERROR_ARGUMENT;
}

static fell_status take_out(keeper *k, fell_error *err)
{
    for (char **id = k->words; *id; id++)
        FELL_TRY(fell_database_remove(k->database, *id, err));
    return save(k, err);
}

static fell_status merge(keeper *k, fell_error *err)
{
    const fell_merge_side preferred = (fell_merge_side)(option_choice(k->args, OPTION_PREFER) + 1);
    fell_database *other;
    FELL_TRY(k->args->wrong ? FELL_ERROR_ARGUMENT
                            : fell_database_open(k->run->ctx, k->words[0], &other, err));
    const fell_status status = fell_database_merge(k->database, other, preferred, err);
    fell_database_close(other);
    return status == FELL_OK ? save(k, err) : status;
}

static fell_status lock(keeper *k, fell_error *err)
{
    if ((k->words[0] && *k->words[0]) == (bool)k->args->flags[OPTION_UNLOCK]) {
        arguments_refuse(k->args, "give either the new code or --remove");
        return FELL_ERROR_ARGUMENT;
    }
    fell_database_lock(k->database, k->args->flags[OPTION_UNLOCK] ? NULL : k->words[0]);
    return fell_database_save(k->database, err);
}

static fell_status save_as(keeper *k, fell_error *err)
{
    return fell_database_save_as(k->database, k->words[0], err);
}

static fell_status erase(keeper *k, fell_error *err)
{
    char answer[8] = "";
    if (!k->args->flags[OPTION_YES] && process_is_terminal(stdin)) {
        fprintf(stderr, "Delete the folder of '%s' and everything in it? [y/N] ", k->folder);
        if (!fgets(answer, sizeof answer, stdin))
            fputc('\n', stderr);
    }
    if (!k->args->flags[OPTION_YES] && g_ascii_tolower(*answer) != 'y')
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "nothing is deleted unless you confirm it, or give --yes");
    return fell_database_delete(k->database, err);
}

typedef enum access_needed {
    NOTHING,
    READING,
    CHANGING
} access_needed;

typedef struct database_operation {
    const char *name, *operands;
    int least, most; /* After the database. */
    fell_status (*apply)(keeper *k, fell_error *err);
    access_needed needs;
    option options[3];
} database_operation;

static const database_operation operations[] = {
    {"new", "DB", 0, 0, create, NOTHING, {OPTION_TEMPLATE}},
    {"add", "DB ID [KEY=VALUE]...", 1, INT_MAX, add, CHANGING, {OPTION_CODE, OPTION_TEMPLATE}},
    {"copy", "DB ID NEW_ID [KEY=VALUE]...", 2, INT_MAX, copy, CHANGING, {OPTION_CODE}},
    {"set", "DB ID KEY=VALUE...", 1, INT_MAX, set, CHANGING, {OPTION_CODE, OPTION_TEMPLATE}},
    {"remove", "DB ID...", 1, INT_MAX, take_out, CHANGING, {OPTION_CODE}},
    {"merge", "DB OTHER", 1, 1, merge, CHANGING, {OPTION_CODE, OPTION_PREFER}},
    {"lock", "DB NEW_CODE", 0, 1, lock, CHANGING, {OPTION_CODE, OPTION_UNLOCK}},
    {"save-as", "DB FOLDER", 1, 1, save_as, READING, {OPTION_END}},
    {"delete", "DB", 0, 0, erase, CHANGING, {OPTION_CODE, OPTION_YES}},
};

static fell_status carry_out(keeper *k, const database_operation *chosen, fell_error *err)
{
    if (strcmp(k->folder, "wesnoth") == 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'wesnoth' is a built-in set and cannot be changed; a folder of that name "
                         "is ./wesnoth");
    if (chosen->needs == READING)
        FELL_TRY(fell_database_open(k->run->ctx, k->folder, &k->database, err));
    if (chosen->needs == CHANGING) {
        FELL_TRY(fell_database_open_to_change(k->run->ctx, k->folder, &k->database, err));
        FELL_TRY(fell_database_unlock(k->database, option_text(k->args, OPTION_CODE), err));
    }
    return chosen->apply(k, err);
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
    if (args->operand_count - 2 < chosen->least || args->operand_count - 2 > chosen->most)
        return arguments_refuse(args, "'%s' takes %s", chosen->name, chosen->operands);
    arguments_allow_only(args, chosen->name, chosen->options);
    if (args->wrong)
        return EXIT_USAGE;
    keeper k = {run, args, args->operands[1], .words = args->operands + 2};
    fell_error err;
    const fell_status status = carry_out(&k, chosen, &err);
    fell_database_close(k.database);
    return args->wrong ? EXIT_USAGE : session_finish(run, status, &err);
}
