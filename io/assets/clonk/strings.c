#include "assets/clonk/strings.h"

#include <string.h>

fell_status fell_clonk_strings_read(const fell_context *ctx, fell_groups *groups,
                                    const GPtrArray *listing, GHashTable **strings, fell_error *err)
{
    static const char *const names[] = {"StringTbl.txt", "StringTblUS.txt", "StringTblDE.txt"};
    const char *path = NULL;
    for (size_t i = 0; !path && i < G_N_ELEMENTS(names); i++)
        path = fell_listing_find(listing, names[i]);
    *strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!path)
        return FELL_OK;

    fell_source source;
    FELL_TRY(fell_groups_read(ctx, groups, path, FELL_MAX_CLONK_TEXT, &source, err));
    for (const char *line = source.text + fell_file_start(&source); *line;
         line += strspn(line, "\r\n")) {
        const size_t size = strcspn(line, "\r\n");
        const char *sign = memchr(line, '=', size);
        if (sign)
            g_hash_table_insert(*strings, g_strndup(line, (size_t)(sign - line)),
                                g_strndup(sign + 1, (size_t)(line + size - sign - 1)));
        line += size;
    }
    fell_file_release(&source);
    return FELL_OK;
}

GString *fell_clonk_strings_replace(GHashTable *strings, const char *text, size_t size)
{
    GString *out = g_string_sized_new(size);
    const char *end = text + size;
    for (const char *sign;
         out->len <= FELL_MAX_CLONK_TEXT && (sign = memchr(text, '$', (size_t)(end - text)));) {
        const char *after = sign + 1;
        while (after < end && (g_ascii_isalnum(*after) || *after == '_'))
            after++;
        g_autofree char *key = g_strndup(sign + 1, (size_t)(after - sign - 1));
        const char *value = after < end && *after == '$' ? g_hash_table_lookup(strings, key) : NULL;

        g_string_append_len(out, text, (value ? sign : after) - text);
        g_string_append(out, value ? value : "");
        text = after + (value != NULL);
    }
    return g_string_append_len(out, text, end - text);
}
