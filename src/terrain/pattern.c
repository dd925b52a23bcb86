/* Callers match each palette entry once, not each cell, so a pattern simply keeps its text. */
#include "base/memory.h"
#include "terrain/list.h"

#include <fellmap/internal/error.h>
#include <fellmap/terrain.h>

struct fell_pattern {
    fell_allocator allocator;
    bool any_overlay;
    char text[];
};

/* As in Wesnoth, "!Gg" is an item like any other, which no terrain matches. */
static void warn_of_joined_modifier(const fell_context *ctx, const char *text)
{
    fell_item item;
    while (fell_list_next(&text, &item)) {
        if (item.length < 2 || *item.text != '!')
            continue;
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "'%.*s' matches no terrain", (int)item.length, item.text);
        fell_error_hint(&warning, "a comma follows the '!': !,%.*s", (int)item.length - 1,
                        item.text + 1);
        fell_context_warn(ctx, &warning);
        return;
    }
}

fell_status fell_pattern_parse(const fell_context *ctx, const char *text, bool any_overlay,
                               fell_pattern **pattern, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    const size_t size = strlen(text) + 1;
    *pattern = fell_alloc(&allocator, 1, sizeof **pattern + size);
    if (!*pattern)
        return FELL_FAIL_MEMORY(err);
    (*pattern)->allocator = allocator;
    (*pattern)->any_overlay = any_overlay;
    memcpy((*pattern)->text, text, size);
    warn_of_joined_modifier(ctx, text);
    return FELL_OK;
}

void fell_pattern_destroy(fell_pattern *pattern)
{
    if (!pattern)
        return;
    const fell_allocator allocator = pattern->allocator;
    fell_free(&allocator, pattern);
}

static bool layer_matches(fell_item wanted, const char *name)
{
    const char *star = memchr(wanted.text, '*', wanted.length);
    name = name ? name : "";
    return star ? strncmp(wanted.text, name, (size_t)(star - wanted.text)) == 0
                : fell_item_is(wanted, name);
}

static bool item_matches(fell_item item, bool any_overlay, const fell_palette_entry *entry)
{
    const char *caret = memchr(item.text, '^', item.length);
    const fell_item base = {item.text, caret ? (size_t)(caret - item.text) : item.length};
    const fell_item overlay = caret ? (fell_item){caret + 1, item.length - base.length - 1}
                                    : (fell_item){"*", any_overlay};
    if (fell_item_is(base, "*") && overlay.length == 0)
        return true;
    return layer_matches(base, entry->terrain) && layer_matches(overlay, entry->overlay);
}

bool fell_pattern_matches(const fell_pattern *pattern, const fell_palette_entry *entry)
{
    bool answer = true;
    fell_item item;
    for (const char *rest = pattern->text; fell_list_next(&rest, &item);) {
        if (fell_item_is(item, "!"))
            answer = !answer;
        else if (item_matches(item, pattern->any_overlay, entry))
            return answer;
    }
    return !answer;
}
