#include "base/output.h"

#include "base/system.h"

#include <assert.h>
#include <glib/gstdio.h>
#include <string.h>

/* `old` is the file to replace, if `output->replaces`. Sets errno on failure. */
static FILE *open_temporary(fell_output *output, const fell_file_info *old)
{
    if (output->replaces && !fell_system_can_write(output->name))
        return NULL;
    /* Through a link, it is the file behind it that is replaced. */
    output->target =
        output->replaces ? fell_system_real_path(output->name) : g_strdup(output->name);
    if (!output->target)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *temporary = g_build_filename(folder, ".fellmap-XXXXXX", NULL);
    const int fd = fell_system_create_unique(temporary);
    if (fd < 0)
        return NULL;

    output->temporary = g_steal_pointer(&temporary);
    if (output->replaces)
        fell_system_set_permissions(fd, old->permissions);
    return fell_system_stream(fd, "wb");
}

fell_status fell_output_open(fell_output *output, const char *path, fell_error *err)
{
    if (strcmp(path, "-") == 0) {
        *output = (fell_output){.name = "<stdout>", .stream = stdout};
        return FELL_OK;
    }

    fell_file_info old;
    *output = (fell_output){.name = path, .replaces = fell_system_stat(path, &old)};
    output->stream =
        output->replaces && !old.is_regular ? g_fopen(path, "wbe") : open_temporary(output, &old);
    if (output->stream)
        return FELL_OK;

    fell_output_close(output, fell_file_fail(path, "write", err), err);
    return FELL_ERROR_IO;
}

void fell_output_open_memory(fell_output *output, const char *name, GArray *finished)
{
    *output = (fell_output){.name = name, .finished = finished};
}

static fell_status flush(fell_output *output, fell_error *err)
{
    /* Only where a crash could lose the old contents is it worth waiting for the disk. */
    const bool syncs = output->temporary && output->replaces;
    if (fflush(output->stream) != 0 || (syncs && !fell_system_sync(output->stream)))
        return fell_file_fail(output->name, "write", err);
    return FELL_OK;
}

fell_status fell_output_open_companion(fell_output *output, fell_output *partner, const char *path,
                                       fell_error *err)
{
    if (partner->finished) {
        fell_output_open_memory(output, path, partner->finished);
        return FELL_OK;
    }

    /* That shows whether the disk has room, so that both files stay old or both become new. */
    FELL_TRY(flush(partner, err));
    return fell_output_open(output, path, err);
}

bool fell_output_is_stream(const fell_output *output)
{
    return !output->temporary && !output->finished;
}

static fell_status write_to_memory(fell_output *output, const void *bytes, size_t size,
                                   fell_error *err)
{
    const size_t end = output->position + size;
    if (end > output->capacity) {
        const size_t capacity = MAX(end, 2 * output->capacity);
        uint8_t *grown = g_try_realloc(output->bytes, capacity);
        if (!grown)
            return FELL_FAIL_MEMORY(err);
        output->bytes = grown;
        output->capacity = capacity;
    }

    if (output->position > output->size)
        memset(output->bytes + output->size, 0, output->position - output->size);
    memcpy(output->bytes + output->position, bytes, size);
    output->position = end;
    output->size = MAX(output->size, end);
    return FELL_OK;
}

fell_status fell_output_write(fell_output *output, const void *bytes, size_t size, fell_error *err)
{
    assert(output->name);
    if (size == 0)
        return FELL_OK;
    if (output->finished)
        return write_to_memory(output, bytes, size, err);
    return fwrite(bytes, 1, size, output->stream) == size
               ? FELL_OK
               : fell_file_fail(output->name, "write", err);
}

int64_t fell_output_seek(fell_output *output, int64_t offset, int whence)
{
    if (!output->finished)
        return fell_system_seek(output->stream, offset, whence);

    if (whence != SEEK_SET)
        offset += (int64_t)(whence == SEEK_END ? output->size : output->position);
    assert(offset >= 0);
    output->position = (size_t)offset;
    return offset;
}

static void close_memory(fell_output *output, fell_status status)
{
    if (status != FELL_OK) {
        g_free(output->bytes);
        return;
    }
    const fell_memory_file file = {g_strdup(output->name), output->bytes, output->size};
    g_array_prepend_vals(output->finished, &file, 1);
}

static fell_status close_stream(fell_output *output, fell_status status, fell_error *err)
{
    if (status == FELL_OK)
        status = flush(output, err);
    if (output->stream && output->stream != stdout && fclose(output->stream) != 0 &&
        status == FELL_OK)
        status = fell_file_fail(output->name, "write", err);
    /* The caller has this fault now, so its own last look at the stream need not find it again. */
    if (output->stream == stdout && status != FELL_OK)
        clearerr(stdout);

    if (output->temporary && status == FELL_OK && g_rename(output->temporary, output->target) != 0)
        status = fell_file_fail(output->name, "write", err);
    if (output->temporary && status != FELL_OK)
        g_unlink(output->temporary);
    return status;
}

fell_status fell_output_close(fell_output *output, fell_status status, fell_error *err)
{
    if (!output->name)
        return status;
    if (output->finished)
        close_memory(output, status);
    else
        status = close_stream(output, status, err);

    g_free(output->temporary);
    g_free(output->target);
    *output = (fell_output){0};
    return status;
}

fell_status fell_output_check(const char *path, fell_error *err)
{
    /* Opening a pipe just to try it would end it for its reader. */
    fell_file_info info;
    if (fell_system_stat(path, &info) && info.is_pipe)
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
