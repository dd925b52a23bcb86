#include "recipe/text_file.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#define BOM "\xEF\xBB\xBF"
/* Any bytes are Latin-1, so those of other encodings also come back unchanged. */
#define LATIN1 "ISO-8859-1"

static fell_status read_bytes(const char *path, char **bytes, fell_error *err)
{
    GStatBuf facts;
    if (g_stat(path, &facts) == 0 &&
        (!S_ISREG(facts.st_mode) || facts.st_size > FELL_MAX_RECIPE_BYTES))
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a recipe is a file of at most %d MiB",
                         FELL_MAX_RECIPE_BYTES >> 20);
    gsize size;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, bytes, &size, &error))
        return FELL_FAIL(err, FELL_ERROR_IO, "%s", error->message);
    if (strlen(*bytes) != size)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "it has NUL bytes, as UTF-16 does; save it as UTF-8 or ANSI first");
    return FELL_OK;
}

fell_status text_file_read(const char *path, char **text, text_manner *manner, fell_error *err)
{
    g_autofree char *bytes = NULL;
    FELL_TRY(read_bytes(path, &bytes, err));
    const bool has_bom = g_str_has_prefix(bytes, BOM);
    const char *body = bytes + (has_bom ? strlen(BOM) : 0);
    *manner = (text_manner){has_bom, !g_utf8_validate(body, -1, NULL), strchr(body, '\n') != NULL};
    for (const char *at = body; (at = strchr(at, '\n')); at++)
        manner->has_crlf &= at > body && at[-1] == '\r' && (at == body + 1 || at[-2] != '\r');
    *text =
        manner->is_latin1 ? g_convert(body, -1, "UTF-8", LATIN1, NULL, NULL, NULL) : g_strdup(body);
    char *end = *text;
    for (const char *at = *text; *at; at++)
        if (!manner->has_crlf || *at != '\r' || at[1] != '\n')
            *end++ = *at;
    *end = '\0';
    return FELL_OK;
}

static char *encode(const char *text, text_manner manner)
{
    return manner.is_latin1 ? g_convert(text, -1, LATIN1, "UTF-8", NULL, NULL, NULL)
                            : g_strdup(text);
}

bool text_fits(const char *text, text_manner manner)
{
    g_autofree char *encoded = encode(text, manner);
    return encoded != NULL;
}

fell_status text_file_write(const char *path, const char *text, text_manner manner, fell_error *err)
{
    g_autofree char *encoded = encode(text, manner);
    g_autoptr(GString) bytes = g_string_new(manner.has_bom ? BOM : "");
    for (const char *at = encoded; *at; at++) {
        if (manner.has_crlf && *at == '\n' && (at == encoded || at[-1] != '\r'))
            g_string_append_c(bytes, '\r');
        g_string_append_c(bytes, *at);
    }
    FELL_TRY(fell_output_check(path, err));
    /* A link stays a link, and a file keeps its permissions. */
    g_autofree char *real = realpath(path, NULL);
    GStatBuf old;
    const bool exists = real && g_stat(real, &old) == 0;
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(real ? real : path, bytes->str, (gssize)bytes->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  exists ? 0600 : 0666, &error))
        return FELL_FAIL(err, FELL_ERROR_IO, "%s", error->message);
    if (exists)
        g_chmod(real, old.st_mode & 0777);
    return FELL_OK;
}
