#include <fellmap/internal/entry.h>

#include <string.h>

/* Returns the new length. */
static size_t append(fell_entry_text *to, size_t length, const char *text)
{
    for (; text && *text && length + 1 < sizeof to->text; text++)
        to->text[length++] = *text;
    to->text[length] = '\0';
    return length;
}

fell_entry_text fell_entry_join(const fell_palette_entry *entry)
{
    fell_entry_text joined;
    const size_t length = append(&joined, 0, entry->terrain);
    if (entry->overlay && *entry->overlay)
        append(&joined, append(&joined, length, "^"), entry->overlay);
    return joined;
}

fell_palette_entry fell_entry_split(const char *text, fell_entry_text *storage)
{
    append(storage, 0, text);
    char *caret = strchr(storage->text, '^');
    if (caret)
        *caret = '\0';
    return (fell_palette_entry){storage->text, caret ? caret + 1 : "", "", .background = ""};
}

bool fell_entry_equal(const fell_palette_entry *a, const fell_palette_entry *b)
{
    return strcmp(a->terrain, b->terrain) == 0 && strcmp(a->overlay, b->overlay) == 0 &&
           strcmp(a->texture, b->texture) == 0 && a->underground == b->underground &&
           strcmp(a->background ? a->background : "", b->background ? b->background : "") == 0;
}
