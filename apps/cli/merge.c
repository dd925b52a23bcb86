#include "commands.h"

#include <fellmap/internal/file.h>

#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdio.h>

static fell_status merge(session *run, const arguments *args, int preferred,
                         const fell_save_options *saving, uint64_t *conflicts, fell_error *err)
{
    g_autoptr(fell_document) base = NULL;
    g_autoptr(fell_document) ours = NULL;
    g_autoptr(fell_document) theirs = NULL;
    GStatBuf info;
    if (g_file_test(args->operands[0], G_FILE_TEST_IS_REGULAR) &&
        g_stat(args->operands[0], &info) == 0 && info.st_size == 0)
        return FELL_FAIL(
            err, FELL_ERROR_INPUT,
            "the base is empty: both sides added this map, so one of them has to be chosen");
    FELL_TRY(open_map(run, args, args->operands[0], &base, err));
    FELL_TRY(open_map_to_change(run, args, args->operands[1], &ours, err));
    FELL_TRY(open_map(run, args, args->operands[2], &theirs, err));

    g_autoptr(fell_document) merged = NULL;
    run->forgiving = preferred >= 0;
    FELL_TRY(
        fell_document_merge(run->ctx, base, ours, theirs, preferred == 1, &merged, conflicts, err));
    run->forgiving = false;

    session_report(run, "conflicts", json_integer((json_int_t)*conflicts));
    const bool is_step =
        fell_format_has(fell_document_format(ours), FELL_HOLDS_HISTORY) &&
        fell_path_is_same_file(option_text(args, OPTION_OUTPUT), args->operands[1]);
    if (is_step) {
        /* Either may be the same file, whose readers a writer would wait for. */
        g_clear_pointer(&base, fell_document_destroy);
        g_clear_pointer(&theirs, fell_document_destroy);
        FELL_TRY(fell_document_commit_merge(run->ctx, ours, merged, err));
    }
    FELL_TRY(save_map(run, is_step ? ours : merged, args->values[OPTION_OUTPUT], saving, err));

    const uint64_t settled = *conflicts - run->unsettled;
    if (settled > 0)
        print_to(stderr, "%" PRIu64 " conflict%s; there the merged map has %s\n", settled,
                 plural(settled), preferred == 1 ? "theirs" : "ours");
    if (run->unsettled > 0)
        print_to(stderr, "%zu conflict%s that --prefer cannot settle\n", run->unsettled,
                 plural(run->unsettled));
    return FELL_OK;
}

static int run_merge(session *run, arguments *args)
{
    const int preferred = option_choice(args, OPTION_PREFER);
    const fell_save_options saving = option_saving(args);
    if (!option_given(args, OPTION_OUTPUT))
        return arguments_refuse(args, "say where to write, as in -o merged.map");
    const int code = session_check_kept_outputs(run, args, NULL, &saving);
    if (code != EXIT_DONE)
        return code;
    uint64_t conflicts = 0;
    fell_error err;
    const fell_status status = merge(run, args, preferred, &saving, &conflicts, &err);
    const bool has_conflicts = preferred < 0 ? conflicts > 0 : run->unsettled > 0;
    return session_finish(run, status, &err) || has_conflicts ? EXIT_REFUSED : EXIT_DONE;
}

const command merge_command = {
    .name = "merge",
    .synopsis = "BASE OURS THEIRS -o OUT [OPTION]...",
    .summary = "Combine two sets of changes to one map, cell by cell",
    .details = "OUT has the layout of OURS, and is always a map that loads: at a conflict it has "
               "ours, the\n"
               "conflict is named and the exit code is 1. One side may have resized the map.\n"
               "Tiled maps are merged by layer, cell, object and property.\n\n"
               "Example:\n  fellmap merge base.map mine.map yours.map -o merged.map\n",
    .min_operands = 3,
    .max_operands = 3,
    .input_operands = 3,
    .options = (const option[]){OPTION_OUTPUT, OPTION_FORCE, OPTION_PREFER, INPUT_OPTIONS,
                                OPTION_TO, OPTION_LOSSY, OPTION_END},
    .run = run_merge,
};
