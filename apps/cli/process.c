#include "process.h"

#include <fcntl.h>
#include <glib.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int caught_signal;
static atomic_bool has_lost_reader;

/* A file that got the number of a closed stream would get its messages too. The stand-in is opened
 * the wrong way, so using it still fails. */
bool process_occupy_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
            return false;
    return true;
}

void process_tune_allocator(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_TOP_PAD, 2 << 20);
#endif
}

bool process_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

static void on_signal(int number)
{
    caught_signal = number;
}

static void on_closed_pipe(int number)
{
    (void)number;
    has_lost_reader = true;
}

/* Work stops at its next poll and cleans up. Without SA_RESTART a waiting read stops too. */
void process_catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction old;
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = on_closed_pipe, .sa_flags = SA_RESTART},
              NULL);
    signal(SIGXFSZ, SIG_IGN); /* Then the write fails, and its temporary file is removed. */
}

bool process_is_interrupted(void)
{
    return caught_signal != 0;
}

bool process_has_lost_reader(void)
{
    return has_lost_reader;
}

void process_heed_interruption(void)
{
    if (!caught_signal)
        return;
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

/* A closed pipe ends the command as it does any other, but only once its files are in order. */
void process_heed_closed_pipe(void)
{
    signal(SIGPIPE, SIG_DFL);
    if (has_lost_reader)
        raise(SIGPIPE);
}
