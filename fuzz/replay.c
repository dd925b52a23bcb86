/*
 * Usage: fellmap-replay TARGET FILE|FOLDER...
 * Each input must end by itself, soon and in little memory. One named canceled-* may ask for long
 * work, and must stop when it is told to.
 */
#include "fuzz.h"

#include <sys/resource.h>

#define PATIENCE 4.0
#define SHORT_PATIENCE 0.1

enum {
    MAX_KIB = 200 << 10
};

static void replay_file(const fuzz_target *target, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    const bool is_long = g_str_has_prefix(name, "canceled-");
    g_autofree char *text = NULL;
    gsize size;
    g_printerr("%s\n", path);
    FUZZ_REQUIRE(g_file_get_contents(path, &text, &size, NULL));
    for (size_t variant = 0; variant < target->variants; variant++) {
        fuzz_run(target, (fuzz_bytes){text, size}, variant, is_long ? SHORT_PATIENCE : PATIENCE);
        FUZZ_REQUIRE(is_long || !fuzz_was_canceled());
    }
    struct rusage usage;
    FUZZ_REQUIRE(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < MAX_KIB);
}

static void replay(const fuzz_target *target, const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    if (!listing) {
        replay_file(target, path);
        return;
    }
    size_t count = 0;
    for (const char *name; (name = g_dir_read_name(listing)) != NULL; count++) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        replay_file(target, entry);
    }
    FUZZ_REQUIRE(count > 0);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        g_printerr("Usage: %s TARGET FILE|FOLDER...\n", argv[0]);
        return 2;
    }
    const fuzz_target *target = fuzz_start(argv[1]);
    for (int i = 2; i < argc; i++)
        replay(target, argv[i]);
    return 0;
}
