#include "formats/json/json.h"

#include <string.h>

bool fell_json_is_likely(const fell_source *source)
{
    const char *text = source->text + fell_file_start(source);
    text += strspn(text, " \t\r\n");
    return *text == '{' && strchr("\"}", text[1 + strspn(text + 1, " \t\r\n")]);
}

static bool is_ours(const fell_sniffing *sniffing)
{
    return sniffing->by_suffix && strstr(sniffing->source->text, "\"fellmap");
}

static fell_confidence sniff(const fell_sniffing *sniffing)
{
    return fell_json_is_likely(sniffing->source) ? FELL_CONFIDENCE_LIKELY : FELL_CONFIDENCE_NONE;
}

static void release(void *state)
{
    fell_json_file *file = state;
    g_array_unref(file->rows);
    g_ptr_array_unref(file->keys);
    g_free(file);
}

const fell_format fell_format_json = {
    .name = "json",
    .title = "fellmap JSON",
    .suffixes = {".json"},
    .capabilities = FELL_HOLDS_TERRAIN | FELL_HOLDS_BACKGROUNDS | FELL_HOLDS_MARKS,
    .max_bytes = FELL_MAX_VERBOSE_TEXT,
    .has_shared_suffix = true,
    .sniff = sniff,
    .is_relevant = is_ours,
    .read = fell_json_read,
    .release = release,
    .write = fell_json_write,
    .rewrite = fell_json_rewrite,
    .merge = fell_json_merge,
    .placements = fell_json_list_marks,
};
