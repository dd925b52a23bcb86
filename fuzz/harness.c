/* Runs one input against a clock, in a temporary folder. */
#include "fuzz.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#define SEPARATOR "\n--8<--\n"

enum {
    GRACE_SECONDS = 5
};

fell_error fuzz_error;

static char *folder;
static GHashTable *paths;
static fell_context *context;
static volatile sig_atomic_t is_late;

static void on_timer(int number)
{
    (void)number;
    if (is_late) {
        static const char message[] = "The input runs on after it was canceled.\n";
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        abort();
    }
    is_late = true;
}

/* GLib's own handler ends with a breakpoint, after which libFuzzer would not keep the input. */
static void on_message(const char *domain, GLogLevelFlags level, const char *text, void *user)
{
    (void)user;
    g_printerr("%s: %s\n", domain ? domain : "fellmap", text);
    if (level & G_LOG_FLAG_FATAL)
        abort();
}

static bool canceled(void *user)
{
    (void)user;
    return is_late;
}

bool fuzz_was_canceled(void)
{
    return is_late;
}

static void require_sound(void *user, const fell_error *problem)
{
    (void)user;
    FUZZ_REQUIRE(*problem->message);
    FUZZ_REQUIRE((size_t)problem->source_offset <= strlen(problem->source));
}

bool fuzz_ok(fell_status status)
{
    if (status != FELL_OK) {
        FUZZ_REQUIRE(fuzz_error.status == status);
        require_sound(NULL, &fuzz_error);
    }
    fuzz_error.status = FELL_OK;
    return status == FELL_OK;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info;
    (void)kind;
    (void)place;
    return g_remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const fuzz_target *fuzz_start(const char *name)
{
    static const fuzz_target *const targets[] = {
        &fuzz_bmp,       &fuzz_graphics, &fuzz_group,     &fuzz_map_script,
        &fuzz_heightmap, &fuzz_json,     &fuzz_landscape, &fuzz_packed,
        &fuzz_pattern,   &fuzz_recipe,   &fuzz_script,    &fuzz_terrdb,
        &fuzz_tiled,     &fuzz_wesnoth,  &fuzz_wml,       &fuzz_world};
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_log_set_default_handler(on_message, NULL);
    folder = g_dir_make_tmp("fellmap-fuzz-XXXXXX", NULL);
    FUZZ_REQUIRE(folder && atexit(remove_folder) == 0);
    paths = g_hash_table_new(g_str_hash, g_str_equal);
    const fell_context_desc desc = {.canceled = canceled, .warn = require_sound};
    FUZZ_REQUIRE(fell_context_create(&desc, &context, NULL) == FELL_OK);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (strcmp(name, targets[i]->name) == 0)
            return targets[i];
    g_printerr("There is no fuzz target '%s'.\n", name);
    exit(2);
}

void fuzz_run(const fuzz_target *target, fuzz_bytes bytes, size_t variant, double patience)
{
    fuzz_input input = {context, bytes, .variant = variant};
    for (size_t i = 0; i < FUZZ_MAX_PARTS; i++) {
        const char *end = memmem(bytes.text, bytes.size, SEPARATOR, strlen(SEPARATOR));
        const size_t size = end ? (size_t)(end - bytes.text) : bytes.size;
        /* A block of its own, so that ASan sees a read past its end. */
        input.parts[i] = (fuzz_bytes){size ? g_memdup2(bytes.text, size) : "", size};
        const size_t used = end ? size + strlen(SEPARATOR) : size;
        bytes = (fuzz_bytes){bytes.text + used, bytes.size - used};
    }
    const long microseconds = (long)(patience * G_USEC_PER_SEC);
    const struct itimerval timer = {
        .it_interval = {GRACE_SECONDS, 0},
        .it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC}};
    is_late = false;
    setitimer(ITIMER_PROF, &timer, NULL);
    target->run(&input);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    for (size_t i = 0; i < FUZZ_MAX_PARTS; i++)
        g_free(input.parts[i].size ? (char *)input.parts[i].text : NULL);
}

const char *fuzz_path(const char *name)
{
    char *path = g_hash_table_lookup(paths, name);
    if (!path) {
        path = g_build_filename(folder, name, NULL);
        g_hash_table_insert(paths, g_strdup(name), path);
        g_autofree char *parent = g_path_get_dirname(path);
        FUZZ_REQUIRE(g_mkdir_with_parents(parent, 0700) == 0);
    }
    return path;
}

const char *fuzz_vacant_path(const char *name)
{
    const char *path = fuzz_path(name);
    g_unlink(path);
    return path;
}

const char *fuzz_write(const char *name, fuzz_bytes bytes)
{
    const char *path = fuzz_vacant_path(name);
    FUZZ_REQUIRE(g_file_set_contents_full(path, bytes.text, (gssize)bytes.size,
                                          G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

void fuzz_write_if_any(const char *name, fuzz_bytes bytes)
{
    if (bytes.size)
        fuzz_write(name, bytes);
    else
        fuzz_vacant_path(name);
}

fuzz_bytes fuzz_text(const char *text)
{
    return (fuzz_bytes){text, strlen(text)};
}

void fuzz_write_image(const char *name, int32_t width, int32_t height)
{
    if (g_hash_table_contains(paths, name))
        return;
    static const uint32_t colors[] = {0xFFFF00FF, 0xFF208040, 0x80C0A060, 0};
    const size_t count = (size_t)width * (size_t)height;
    g_autofree uint32_t *pixels = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        pixels[i] = GUINT32_TO_LE(colors[i / 5 % G_N_ELEMENTS(colors)]);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_BGRA};
    FUZZ_REQUIRE(png_image_write_to_file(&image, fuzz_path(name), 0, pixels, 0, NULL));
}
