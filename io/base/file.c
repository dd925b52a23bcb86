#include "base/file.h"

#include <fellmap/internal/files.h>
#include <fellmap/internal/work.h>

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static fell_status fail_with_errno(const char *name, const char *verb, fell_error *err)
{
    fell_error_set(err, FELL_ERROR_IO, "cannot %s it: %s", verb, g_strerror(errno));
    fell_error_set_file(err, name);
    return FELL_ERROR_IO;
}

static fell_status refuse_size(const char *name, size_t limit, fell_error *err)
{
    fell_error_set(err, FELL_ERROR_LIMIT, "the file is larger than the limit of %zu MiB",
                   limit >> 20);
    fell_error_set_file(err, name);
    return FELL_ERROR_LIMIT;
}

static fell_status read_all(const fell_context *ctx, int fd, size_t limit, fell_source *source,
                            fell_error *err)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return fail_with_errno(source->name, "read", err);
    if ((uint64_t)info.st_size > limit)
        return refuse_size(source->name, limit, err);
    char *text = NULL;
    for (size_t room = 0; source->size <= limit;) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        if (!text || source->size == room) {
            room = MIN(MAX(2 * room, (size_t)info.st_size + 4096), limit + 1);
            text = g_try_realloc(text, room + 1);
            if (!text)
                return FELL_FAIL_MEMORY(err);
            source->text = text;
        }
        const ssize_t count = read(fd, text + source->size, MIN(room - source->size, 1U << 26));
        if (count < 0 && errno != EINTR)
            return fail_with_errno(source->name, "read", err);
        source->size += (size_t)MAX(count, 0);
        text[source->size] = '\0';
        if (count == 0)
            return FELL_OK;
    }
    return refuse_size(source->name, limit, err);
}

fell_status fell_file_read(const fell_context *ctx, const char *path, size_t limit,
                           fell_source *source, fell_error *err)
{
    const bool standard = strcmp(path, "-") == 0;
    *source = (fell_source){.name = standard ? "<stdin>" : path};
    const int fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_with_errno(path, "read", err);
    const fell_status status = read_all(ctx, fd, limit, source, err);
    if (!standard)
        close(fd);
    if (status != FELL_OK)
        fell_file_release(source);
    return status;
}

void fell_file_release(fell_source *source)
{
    g_free((char *)source->text);
    source->text = NULL;
    source->size = 0;
}

size_t fell_file_start(const fell_source *source)
{
    return strncmp(source->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool fell_path_ends_in(const char *path, const char *extension)
{
    const size_t length = strlen(path);
    const size_t wanted = strlen(extension);
    return length >= wanted && g_ascii_strcasecmp(path + length - wanted, extension) == 0;
}

bool fell_path_is_recipe(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_ascii_strcasecmp(name, "Landscape.txt") == 0 || fell_path_ends_in(name, ".recipe");
}

bool fell_path_is_same_file(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* `old` is the file to replace, if `output->replaces`. Sets errno on failure. */
static FILE *open_temporary(fell_output *output, const struct stat *old)
{
    if (output->replaces && access(output->name, W_OK) != 0)
        return NULL;
    /* Through a link, it is the file behind it that is replaced. */
    output->target = output->replaces ? realpath(output->name, NULL) : strdup(output->name);
    if (!output->target)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *temporary = g_build_filename(folder, ".fellmap-XXXXXX", NULL);
    const int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0)
        return NULL;
    output->temporary = g_steal_pointer(&temporary);
    if (output->replaces)
        fchmod(fd, old->st_mode & 0777);
    FILE *stream = fdopen(fd, "wb");
    if (!stream)
        close(fd);
    return stream;
}

fell_status fell_output_open(fell_output *output, const char *path, fell_error *err)
{
    if (strcmp(path, "-") == 0) {
        *output = (fell_output){.name = "<stdout>", .stream = stdout};
        return FELL_OK;
    }
    struct stat old;
    *output = (fell_output){.name = path, .replaces = stat(path, &old) == 0};
    output->stream = output->replaces && !S_ISREG(old.st_mode) ? fopen(path, "wbe")
                                                               : open_temporary(output, &old);
    if (output->stream)
        return FELL_OK;
    fell_output_close(output, fail_with_errno(path, "write", err), err);
    return FELL_ERROR_IO;
}

fell_status fell_output_write(fell_output *output, const void *bytes, size_t size, fell_error *err)
{
    if (fwrite(bytes, 1, size, output->stream) != size)
        return fail_with_errno(output->name, "write", err);
    return FELL_OK;
}

fell_status fell_output_flush(fell_output *output, fell_error *err)
{
    /* Only where a crash could lose the old contents is it worth waiting for the disk. */
    const bool sync = output->temporary && output->replaces;
    if (fflush(output->stream) != 0 || (sync && fsync(fileno(output->stream)) != 0))
        return fail_with_errno(output->name, "write", err);
    return FELL_OK;
}

fell_status fell_output_close(fell_output *output, fell_status status, fell_error *err)
{
    if (!output->name)
        return status;
    if (status == FELL_OK)
        status = fell_output_flush(output, err);
    if (output->stream && output->stream != stdout && fclose(output->stream) != 0 &&
        status == FELL_OK)
        status = fail_with_errno(output->name, "write", err);
    /* The caller has this fault now, so its own last look at the stream need not find it again. */
    if (output->stream == stdout && status != FELL_OK)
        clearerr(stdout);
    if (output->temporary && status == FELL_OK && rename(output->temporary, output->target) != 0)
        status = fail_with_errno(output->name, "write", err);
    if (output->temporary && status != FELL_OK)
        unlink(output->temporary);
    g_free(output->temporary);
    free(output->target);
    *output = (fell_output){0};
    return status;
}

fell_status fell_output_check(const char *path, fell_error *err)
{
    struct stat info;
    /* Opening a pipe just to try it would end it for its reader. */
    if (stat(path, &info) == 0 && S_ISFIFO(info.st_mode))
        return FELL_OK;
    fell_output output;
    FELL_TRY(fell_output_open(&output, path, err));
    fell_output_close(&output, FELL_ERROR_CANCELED, NULL);
    return FELL_OK;
}

fell_status fell_file_write(const char *path, const void *bytes, size_t size, fell_error *err)
{
    fell_output output;
    FELL_TRY(fell_output_open(&output, path, err));
    return fell_output_close(&output, fell_output_write(&output, bytes, size, err), err);
}

const char *fell_file_line_end(const fell_source *source)
{
    const char *end = source->text + strcspn(source->text, "\r\n");
    return *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

fell_status fell_folder_list(const char *folder, GPtrArray **paths, fell_error *err)
{
    *paths = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return fail_with_errno(folder, "read", err);
    *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing)) != NULL;)
        if (name[0] != '.')
            g_ptr_array_add(*paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(*paths, by_name);
    return FELL_OK;
}
