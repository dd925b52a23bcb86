/* One run of a command: its context, its messages, its progress bar and Ctrl+C. */
#ifndef FELL_CLI_SESSION_H
#define FELL_CLI_SESSION_H

#include "message.h"
#include "options.h"

#include <fellmap/internal/document.h>

struct session {
    const arguments *args;
    fell_context *ctx;
    fell_assets *assets; /* NULL until it is needed. */
    json_t *report;      /* NULL without --json. A command adds its fields. */
    json_t *problems;    /* The report's list of errors and warnings. */
    GPtrArray *inputs;   /* The files that the command reads, up to a NULL. */
    const char *edited;  /* The map that is being edited, or NULL. */
    size_t errors, warnings;
    bool names_problems;
    size_t unsettled;    /* Counts the errors that preferring a side in a merge cannot settle. */
    bool forgiving;      /* Tells the conflicts that a preferred side settles as warnings. */
    bool muted;          /* Drops warnings, for work that would repeat them. */
    const char *subject; /* What errors are about for now, such as "seed 3", or NULL. */
    /* The progress of a call is one of `parts` equal shares of the bar. */
    uint64_t part, parts;
    GMutex bar_lock;
    const char *stage;
    double share;
    bool has_terminal, bar_shown;
    int64_t next_bar_time;
};

/* Runs the command and returns its exit code. After Ctrl+C, ends the process by that signal. */
int session_run(arguments *args);

/* Reports an error or a warning. */
void session_tell(session *run, const fell_error *message);
/* Reports `err` if `status` is a failure, and returns the exit code. */
int session_finish(session *run, fell_status status, const fell_error *err);

/* Erases the progress bar. Call before printing. */
void session_clear_bar(session *run);

/* Sets a field of the report, if there is one. Takes `value`. */
void session_report(session *run, const char *field, json_t *value);

/* Has a save list its files in the report, and keep off the command's inputs. */
void session_track_outputs(session *run, fell_save_options *options);
/* Lists a file in the report. `user` is the session. */
void session_note_output(void *user, const char *path);

/* Checks the outputs' formats and folders before any long work. Returns an exit code. */
int session_check_outputs(session *run, arguments *args, char *const *paths,
                          const fell_save_options *options);
/* The same for --output, or else `own`, where a path of any name keeps the input's format. */
int session_check_kept_outputs(session *run, arguments *args, char *own,
                               const fell_save_options *options);

#endif
