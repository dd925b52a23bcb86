#include "recipe/source_file.h"

#include <glib/gstdio.h>

/* To GtkSourceView it is a character like any other, before which the user could type. */
#define BOM "\xEF\xBB\xBF"

/* Waits for a GIO operation on a main context of its own, so that no event arrives meanwhile. */
typedef struct blocking_call {
    GMainContext *context;
    GAsyncResult *result;
} blocking_call;

static blocking_call begin_call(void)
{
    GMainContext *context = g_main_context_new();
    g_main_context_push_thread_default(context);
    return (blocking_call){.context = context};
}

static void keep_result(GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *data)
{
    blocking_call *call = data;
    call->result = g_object_ref(result);
}

static GAsyncResult *finish_call(blocking_call *call)
{
    while (!call->result)
        g_main_context_iteration(call->context, TRUE);

    g_main_context_pop_thread_default(call->context);
    g_main_context_unref(call->context);
    return call->result;
}

/* With an implicit final newline, saving would add one to a file that has none. */
static GtkSourceBuffer *buffer_new(void)
{
    return g_object_new(GTK_SOURCE_TYPE_BUFFER, "implicit-trailing-newline", FALSE, "enable-undo",
                        FALSE, NULL);
}

fell_status source_file_check(const char *path, fell_error *err)
{
    GStatBuf info;
    if (g_stat(path, &info) == 0 &&
        (!S_ISREG(info.st_mode) || info.st_size > FELL_MAX_RECIPE_BYTES))
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a recipe is a file of at most %d MiB",
                         FELL_MAX_RECIPE_BYTES >> 20);
    return FELL_OK;
}

/* Old Clonk files are in Windows-1252. Latin-1 also takes the five bytes that it leaves undefined.
 */
static GSList *candidate_encodings(bool is_latin1)
{
    GSList *list =
        g_slist_prepend(NULL, (void *)gtk_source_encoding_get_from_charset("ISO-8859-1"));
    if (is_latin1)
        return list;

    list = g_slist_prepend(list, (void *)gtk_source_encoding_get_from_charset("WINDOWS-1252"));
    return g_slist_prepend(list, (void *)gtk_source_encoding_get_utf8());
}

static bool has_other_newlines(const char *text, GtkSourceNewlineType newline)
{
    /* A text buffer also ends a line at U+2029, the paragraph separator. */
    static const char *const others[] = {
        [GTK_SOURCE_NEWLINE_TYPE_LF] = "\\r|\\x{2029}",
        [GTK_SOURCE_NEWLINE_TYPE_CR] = "\\n|\\x{2029}",
        [GTK_SOURCE_NEWLINE_TYPE_CR_LF] = "\\r(?!\\n)|(?<!\\r)\\n|\\x{2029}",
    };
    g_assert(newline < G_N_ELEMENTS(others));

    return g_regex_match_simple(others[newline], text, 0, 0);
}

static fell_status fail_to_load(const GError *error, fell_error *err)
{
    if (error->domain == GTK_SOURCE_FILE_LOADER_ERROR || error->domain == G_CONVERT_ERROR)
        return FELL_FAIL(
            err, FELL_ERROR_INPUT,
            "it has bytes that are not text, as UTF-16 does; save it as UTF-8 or ANSI first");
    return FELL_FAIL(err, FELL_ERROR_IO, "%s", error->message);
}

static fell_status load_plain(const char *path, bool is_latin1, char **text, text_format *format,
                              fell_error *err)
{
    FELL_TRY(source_file_check(path, err));

    g_autoptr(GError) error = NULL;
    g_autoptr(GFile) location = g_file_new_for_path(path);
    g_autoptr(GFileInputStream) stream = g_file_read(location, NULL, &error);
    if (!stream)
        return fail_to_load(error, err);

    /* The loader would unpack gzip, to any size. It is not given the stream instead, since newer
     * versions assume that there is a location. */
    char start[2] = "";
    g_input_stream_read(G_INPUT_STREAM(stream), start, sizeof start, NULL, NULL);
    if (memcmp(start, "\x1F\x8B", sizeof start) == 0)
        return FELL_FAIL(err, FELL_ERROR_IO, "it is compressed; unpack it first");

    g_autoptr(GtkSourceBuffer) buffer = buffer_new();
    g_autoptr(GtkSourceFile) file = gtk_source_file_new();
    gtk_source_file_set_location(file, location);
    g_autoptr(GtkSourceFileLoader) loader = gtk_source_file_loader_new(buffer, file);
    g_autoptr(GSList) candidates = candidate_encodings(is_latin1);
    gtk_source_file_loader_set_candidate_encodings(loader, candidates);

    blocking_call call = begin_call();
    gtk_source_file_loader_load_async(loader, G_PRIORITY_DEFAULT, NULL, NULL, NULL, NULL,
                                      keep_result, &call);
    g_autoptr(GAsyncResult) result = finish_call(&call);
    if (!gtk_source_file_loader_load_finish(loader, result, &error))
        return fail_to_load(error, err);

    g_autofree char *loaded = NULL;
    g_object_get(buffer, "text", &loaded, NULL);
    format->encoding = gtk_source_file_loader_get_encoding(loader);
    format->newline = gtk_source_file_loader_get_newline_type(loader);
    format->has_mixed_newlines = has_other_newlines(loaded, format->newline);
    format->has_bom = g_str_has_prefix(loaded, BOM);
    *text = g_strdup(loaded + (format->has_bom ? strlen(BOM) : 0));
    return FELL_OK;
}

fell_status source_file_load(const char *path, bool is_latin1, char **text, text_format *format,
                             fell_error *err)
{
    if (!fell_path_is_packed(path))
        return load_plain(path, is_latin1, text, format, err);

    /* The loader needs a file of its own. */
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("fellmap-XXXXXX", &error);
    if (!folder)
        return fail_to_load(error, err);

    g_autofree char *copy = g_build_filename(folder, "text", NULL);
    fell_status status = fell_file_unpack(path, FELL_MAX_RECIPE_BYTES, copy, err);
    if (status == FELL_OK)
        status = load_plain(copy, is_latin1, text, format, err);
    g_remove(copy);
    g_rmdir(folder);
    return status;
}

bool source_file_can_encode(const char *text, text_format format)
{
    const char *charset =
        format.encoding ? gtk_source_encoding_get_charset(format.encoding) : "UTF-8";
    g_autofree char *encoded = g_convert(text, -1, charset, "UTF-8", NULL, NULL, NULL);
    return encoded != NULL;
}

static bool run_saver(GFile *target, const char *text, text_format format, GError **error)
{
    g_autoptr(GtkSourceBuffer) buffer = buffer_new();
    g_autofree char *whole = g_strconcat(format.has_bom ? BOM : "", text, NULL);
    gtk_text_buffer_set_text(GTK_TEXT_BUFFER(buffer), whole, -1);

    g_autoptr(GtkSourceFile) file = gtk_source_file_new();
    g_autoptr(GtkSourceFileSaver) saver =
        gtk_source_file_saver_new_with_target(buffer, file, target);
    gtk_source_file_saver_set_encoding(saver, format.encoding);
    gtk_source_file_saver_set_newline_type(
        saver, format.has_mixed_newlines ? GTK_SOURCE_NEWLINE_TYPE_LF : format.newline);

    blocking_call call = begin_call();
    gtk_source_file_saver_save_async(saver, G_PRIORITY_DEFAULT, NULL, NULL, NULL, NULL, keep_result,
                                     &call);
    g_autoptr(GAsyncResult) result = finish_call(&call);
    return gtk_source_file_saver_save_finish(saver, result, error);
}

/* The saver gives all lines one kind of end. This gives each of its "\n" the text's own back. */
static GString *restore_line_ends(const char *bytes, gsize size, const char *text)
{
    GString *restored = g_string_sized_new(size);
    int left = (int)strlen(text);
    for (const char *at = bytes; at < bytes + size; at++) {
        if (*at != '\n') {
            g_string_append_c(restored, *at);
            continue;
        }
        int end;
        int next;
        pango_find_paragraph_boundary(text, left, &end, &next);
        g_string_append_len(restored, text + end, next - end);
        text += next;
        left -= next;
    }
    return restored;
}

/*
 * The saver is not given the user's file, since its failures can destroy that: if the disk fills
 * during the last block of a text that it converts, it still puts the cut-off file in place.
 */
fell_status source_file_save(const char *path, const char *text, text_format format,
                             fell_error *err)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GFileIOStream) stream = NULL;
    g_autoptr(GFile) temporary = g_file_new_tmp("fellmap-XXXXXX", &stream, &error);
    if (!temporary)
        return FELL_FAIL(err, FELL_ERROR_IO, "%s", error->message);

    g_autofree char *bytes = NULL;
    gsize size = 0;
    const bool is_encoded = run_saver(temporary, text, format, &error) &&
                            g_file_load_contents(temporary, NULL, &bytes, &size, NULL, &error);
    g_file_delete(temporary, NULL, NULL);
    if (!is_encoded)
        return FELL_FAIL(err, FELL_ERROR_IO, "%s", error->message);

    if (!format.has_mixed_newlines)
        return fell_file_write(path, bytes, size, err);
    g_autoptr(GString) restored = restore_line_ends(bytes, size, text);
    return fell_file_write(path, restored->str, restored->len, err);
}
