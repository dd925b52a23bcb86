/* Usage: fellmap-fuzz --TARGET --SECONDS [libFuzzer's arguments]. It skips those with two dashes.
 */
#include "fuzz.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

#define PATIENCE 0.25

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const fuzz_target *target;
static double seconds;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    char **words = *argv;
    if (*argc < 3 || !g_str_has_prefix(words[1], "--") || !g_str_has_prefix(words[2], "--")) {
        g_printerr("Usage: %s --TARGET --SECONDS [FLAG]... [FOLDER|FILE]...\n", words[0]);
        exit(2);
    }
    target = fuzz_start(words[1] + 2);
    seconds = g_ascii_strtod(words[2] + 2, NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run(target, (fuzz_bytes){(const char *)data, size}, size % target->variants, PATIENCE);
    /* libFuzzer's own limit is by the wall clock, which says little on a busy machine. */
    if ((double)clock() / CLOCKS_PER_SEC > seconds)
        raise(SIGUSR1);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return target->mutate ? target->mutate(data, size, room, seed, LLVMFuzzerMutate)
                          : LLVMFuzzerMutate(data, size, room);
}
