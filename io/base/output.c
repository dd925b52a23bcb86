#include "base/output.h"

#include "base/commit.h"
#include "base/system.h"

#include <assert.h>
#include <glib/gstdio.h>
#include <string.h>

/* Sets errno on failure. */
static FILE *open_stream(fell_output *output)
{
    /* Through a link, it is the file behind it that is replaced. */
    g_autofree char *target = fell_path_follow(output->name);
    if (!target)
        return NULL;

    const int descriptor = fell_system_descriptor_named(target);
    if (descriptor >= 0)
        return fell_system_stream(fell_system_duplicate(descriptor), "wb");

    fell_file_info old;
    output->replaces = fell_system_stat(target, &old);
    if (output->replaces && !old.is_regular)
        return g_fopen(target, "wbe");

    fell_commit_recover(NULL, target);
    if (!fell_stage(target, &output->staged))
        return NULL;
    return fell_system_stream(fell_system_duplicate(output->staged.fd), "wb");
}

fell_status fell_output_open(fell_output *output, const char *path, fell_error *err)
{
    if (strcmp(path, "-") == 0) {
        *output = (fell_output){.name = "<stdout>", .stream = stdout};
        return FELL_OK;
    }

    *output = (fell_output){.name = path};
    output->stream = open_stream(output);
    if (output->stream)
        return FELL_OK;

    fell_output_close(output, fell_file_fail(path, "write", err), err);
    if (fell_path_is_packed(path))
        fell_error_hint(
            err, "fellmap does not change packed groups; write it elsewhere, or unpack the group");
    return FELL_ERROR_IO;
}

void fell_output_open_memory(fell_output *output, const char *name, GArray *finished)
{
    *output = (fell_output){.name = name, .finished = finished};
}

fell_status fell_output_open_companion(fell_output *output, fell_output *partner, const char *path,
                                       fell_error *err)
{
    if (partner->finished) {
        fell_output_open_memory(output, path, partner->finished);
        return FELL_OK;
    }

    FELL_TRY(fell_output_open(output, path, err));
    output->partner = partner;
    return FELL_OK;
}

fell_status fell_output_write_companion(fell_output *partner, const char *path, const void *bytes,
                                        size_t size, fell_error *err)
{
    fell_output output;
    FELL_TRY(fell_output_open_companion(&output, partner, path, err));
    return fell_output_close(&output, fell_output_write(&output, bytes, size, err), err);
}

bool fell_output_is_stream(const fell_output *output)
{
    return !output->staged.path && !output->finished;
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
    const bool is_stdout = output->stream == stdout;
    if (output->stream && (is_stdout ? fflush : fclose)(output->stream) != 0 && status == FELL_OK)
        status = fell_file_fail(output->name, "write", err);

    /* The caller has this fault now, so its own last look at the stream need not find it again. */
    if (is_stdout && status != FELL_OK)
        clearerr(stdout);
    output->stream = is_stdout ? stdout : NULL;
    return status;
}

static void discard_staged(void *staged)
{
    fell_staged_discard(staged);
}

/* Takes the staged file. */
static void add_to_commit(fell_output *output, const char *name, fell_staged *staged, bool is_first)
{
    if (!output->companions) {
        output->companions = g_array_new(FALSE, FALSE, sizeof(fell_staged));
        g_array_set_clear_func(output->companions, discard_staged);
        output->companion_names = g_ptr_array_new_with_free_func(g_free);
    }
    const guint index = is_first ? 0 : output->companions->len;
    g_array_insert_vals(output->companions, index, staged, 1);
    g_ptr_array_insert(output->companion_names, (int)index, g_strdup(name));
    *staged = (fell_staged){0};
}

static fell_status commit_output(fell_output *output, fell_error *err)
{
    const bool is_file = output->staged.path != NULL;
    if (is_file)
        add_to_commit(output->partner ? output->partner : output, output->name, &output->staged,
                      !output->partner);
    if (output->companions)
        FELL_TRY(fell_commit(&g_array_index(output->companions, fell_staged, 0),
                             output->companions->len, fell_file_lock_descriptor(output->lock),
                             err));

    if (output->written && !is_file)
        output->written(output->user, output->stream == stdout ? "-" : output->name);
    for (guint i = 0; output->written && output->companions && i < output->companions->len; i++)
        output->written(output->user, output->companion_names->pdata[i]);
    return FELL_OK;
}

fell_status fell_output_close(fell_output *output, fell_status status, fell_error *err)
{
    if (!output->name)
        return status;
    if (output->finished)
        close_memory(output, status);
    else
        status = close_stream(output, status, err);

    if (status == FELL_OK && !output->finished)
        status = commit_output(output, err);

    fell_staged_discard(&output->staged);
    g_clear_pointer(&output->companions, g_array_unref);
    g_clear_pointer(&output->companion_names, g_ptr_array_unref);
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

bool fell_path_is_stdout(const char *path)
{
    g_autofree char *target = fell_path_follow(path);
    return strcmp(path, "-") == 0 ||
           (target && fell_system_descriptor_named(target) == FELL_STDOUT);
}
