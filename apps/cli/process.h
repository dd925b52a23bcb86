/* The signals, streams and memory of the process. No other file of the command needs the operating
 * system.
 */
#ifndef FELL_CLI_PROCESS_H
#define FELL_CLI_PROCESS_H

#include <stdbool.h>
#include <stdio.h>

/* Keeps files from taking the numbers of closed standard streams. False if it cannot. */
bool process_occupy_closed_streams(void);
/* Has malloc keep freed memory for the next request, since fresh pages are slow to get. */
void process_tune_allocator(void);
bool process_is_terminal(FILE *stream);

/* From now on, Ctrl+C and a closed pipe are only noted, so that work can clean up first. */
void process_catch_signals(void);
bool process_is_interrupted(void);
bool process_has_lost_reader(void);
/* Each ends the process by the signal that was noted, if there was one. */
void process_heed_interruption(void);
void process_heed_closed_pipe(void);

#endif
