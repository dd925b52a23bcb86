#include "base/file.h"

#include "base/system.h"

#include <fellmap/internal/work.h>

#include <errno.h>
#include <string.h>

fell_status fell_file_fail(const char *name, const char *verb, fell_error *err)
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
    fell_file_info info;
    if (!fell_system_stat_open(fd, &info))
        return fell_file_fail(source->name, "read", err);
    if ((uint64_t)info.size > limit)
        return refuse_size(source->name, limit, err);

    char *text = NULL;
    for (size_t room = 0; source->size <= limit;) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        if (!text || source->size == room) {
            room = MIN(MAX(2 * room, (size_t)info.size + 4096), limit + 1);
            text = g_try_realloc(text, room + 1);
            if (!text)
                return FELL_FAIL_MEMORY(err);
            source->text = text;
        }
        const int64_t count =
            fell_system_read(fd, text + source->size, MIN(room - source->size, 1U << 26));
        if (count < 0 && errno != EINTR)
            return fell_file_fail(source->name, "read", err);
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
    const int fd = standard ? FELL_STDIN : fell_system_open(path, false);
    if (fd < 0)
        return fell_file_fail(path, "read", err);
    const fell_status status = read_all(ctx, fd, limit, source, err);
    if (!standard)
        fell_system_close(fd);
    if (status != FELL_OK)
        fell_file_release(source);
    return status;
}

fell_status fell_file_copy(const fell_source *bytes, size_t limit, fell_source *source,
                           fell_error *err)
{
    *source = (fell_source){.name = bytes->name};
    if (bytes->size > limit)
        return refuse_size(bytes->name, limit, err);
    char *text = g_try_malloc(bytes->size + 1);
    if (!text)
        return FELL_FAIL_MEMORY(err);

    if (bytes->size > 0)
        memcpy(text, bytes->text, bytes->size);
    text[bytes->size] = '\0';
    *source = (fell_source){bytes->name, text, bytes->size};
    return FELL_OK;
}

void fell_file_release(fell_source *source)
{
    g_free((char *)source->text);
    source->text = NULL;
    source->size = 0;
}

bool fell_file_has_bytes(const char *path, const void *bytes, size_t size)
{
    fell_source source;
    const bool is_same = fell_file_read(NULL, path, size, &source, NULL) == FELL_OK &&
                         source.size == size && memcmp(source.text, bytes, size) == 0;
    fell_file_release(&source);
    return is_same;
}

fell_status fell_file_refuse_utf16(const fell_source *source, fell_error *err)
{
    const char *text = source->text;
    const bool has_mark = g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF");
    const bool has_zeros =
        source->size >= 4 && !text[0] == !text[2] && !text[1] == !text[3] && !text[0] != !text[1];
    if (!has_mark && !has_zeros)
        return FELL_OK;

    /* None of it can be quoted. */
    return FELL_FAIL_AT(err, FELL_ERROR_INPUT, (&(fell_source){source->name, "", 0}), 0,
                        "the file is UTF-16, not UTF-8; save it as UTF-8");
}

size_t fell_file_start(const fell_source *source)
{
    return strncmp(source->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool fell_path_ends_in(const char *path, const char *suffix)
{
    const size_t length = strlen(path);
    const size_t wanted = strlen(suffix);
    return length >= wanted && g_ascii_strcasecmp(path + length - wanted, suffix) == 0;
}

bool fell_path_is_same_file(const char *path, const char *other)
{
    fell_file_info a;
    fell_file_info b;
    return fell_system_stat(path, &a) && fell_system_stat(other, &b) && a.device == b.device &&
           a.number == b.number;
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
        return fell_file_fail(folder, "read", err);
    *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing)) != NULL;)
        if (name[0] != '.')
            g_ptr_array_add(*paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(*paths, by_name);
    return FELL_OK;
}

char *fell_path_beside(const char *from, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(from);
    return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

char *fell_path_follow(const char *path)
{
    enum {
        MAX_LINKS = 40
    };
    g_autofree char *reached = g_strdup(path);
    for (int links = 0; links < MAX_LINKS; links++) {
        g_autofree char *next =
            fell_system_descriptor_named(reached) < 0 ? g_file_read_link(reached, NULL) : NULL;
        if (!next)
            return g_steal_pointer(&reached);

        g_autofree char *from = reached;
        reached = fell_path_beside(from, next);
    }
    errno = ELOOP;
    return NULL;
}

char *fell_path_absolute(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

bool fell_path_is_below(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (!path[length] || G_IS_DIR_SEPARATOR(path[length]));
}

char *fell_path_shorten(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    const bool is_inside = fell_path_is_below(path, here) && strcmp(path, here) != 0;
    return g_strdup(is_inside ? path + strlen(here) + 1 : path);
}
