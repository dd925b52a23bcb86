/* Reads lists of coordinates from the text as it is written, so that each number has its place. */
#include "assets/wesnoth/scenario/positions.h"

#include <string.h>

#define PADDING " \t\r\n\"+<>"

static bool is_padding(char c)
{
    return c && strchr(PADDING, c);
}

/* Whether a formula has a number of its own, and not only those in names such as x1 and list[0]. */
static bool has_number(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (g_ascii_isdigit(text[i]) &&
            (i == 0 || !(g_ascii_isalnum(text[i - 1]) || strchr("_[", text[i - 1]))))
            return true;
    return false;
}

static fell_bound read_bound(const char *text, size_t start, size_t end)
{
    while (start < end && is_padding(text[start]))
        start++;
    while (start < end && is_padding(text[end - 1]))
        end--;

    fell_bound bound = {FELL_BOUND_WORD, 0, (uint32_t)start, (uint32_t)end};
    const char *word = text + start;
    const size_t length = end - start;
    const size_t sign = *word == '-';
    if (length == 0) {
        bound.kind = FELL_BOUND_ANY;
    } else if (length > sign && strspn(word + sign, G_CSET_DIGITS) >= length - sign) {
        const int64_t number = g_ascii_strtoll(word, NULL, 10);
        bound.kind = FELL_BOUND_NUMBER;
        bound.value = (int32_t)CLAMP(number, -FELL_FAR_OFF, FELL_FAR_OFF);
    } else if (length == strlen("infinity") && strncmp(word, "infinity", length) == 0) {
        bound.kind = FELL_BOUND_NUMBER;
        bound.value = FELL_FAR_OFF;
    } else if (has_number(word, length)) {
        bound.kind = FELL_BOUND_FORMULA;
    } else if (memchr(word, '$', length)) {
        bound.kind = FELL_BOUND_VARIABLE;
    }
    return bound;
}

/* The first `wanted` outside brackets, or `end`. */
static size_t find_outside(const char *text, size_t start, size_t end, char wanted)
{
    for (int open = 0; start < end && (open > 0 || text[start] != wanted); start++)
        open +=
            (text[start] == '(' || text[start] == '[') - (text[start] == ')' || text[start] == ']');
    return start;
}

static fell_coordinate read_coordinate(const char *text, size_t start, size_t end)
{
    const fell_bound whole = read_bound(text, start, end);
    const size_t dash = find_outside(text, MIN(whole.start + 1, whole.end), whole.end, '-');
    if (dash == whole.end)
        return (fell_coordinate){whole, whole};

    /* A range without an end is its first number to the game. */
    const fell_coordinate range = {read_bound(text, whole.start, dash),
                                   read_bound(text, dash + 1, whole.end)};
    return range.high.kind == FELL_BOUND_ANY ? (fell_coordinate){range.low, range.low} : range;
}

GArray *fell_patches_parse(const fell_tree *tree, const fell_attribute *x, const fell_attribute *y)
{
    const char *text = tree->expansion.text->str;
    const fell_attribute *const lists[FELL_AXES] = {x, y};
    GArray *patches = g_array_new(FALSE, TRUE, sizeof(fell_wml_patch));
    for (int axis = 0; axis < FELL_AXES; axis++) {
        const fell_attribute *list = lists[axis];
        guint count = 0;
        for (size_t at = list ? list->offset : 0, end; list && at < list->end; at = end + 1) {
            end = find_outside(text, at, list->end, ',');
            const fell_coordinate coordinate = read_coordinate(text, at, end);
            if (coordinate.low.kind == FELL_BOUND_ANY)
                continue;
            g_array_set_size(patches, MAX(patches->len, count + 1));
            g_array_index(patches, fell_wml_patch, count++).axes[axis] = coordinate;
        }
    }
    return patches;
}

bool fell_patch_rect(const fell_wml_patch *patch, fell_rect map, fell_rect *rect)
{
    int32_t starts[FELL_AXES] = {map.x, map.y};
    int32_t sizes[FELL_AXES] = {map.width, map.height};
    for (int axis = 0; axis < FELL_AXES; axis++) {
        const fell_coordinate *given = &patch->axes[axis];
        if (given->low.kind == FELL_BOUND_ANY)
            continue;
        if (!fell_coordinate_is_literal(given))
            return false;
        starts[axis] = given->low.value;
        sizes[axis] = MAX(given->high.value - given->low.value, 0) + 1;
    }
    *rect = (fell_rect){starts[0], starts[1], sizes[0], sizes[1]};
    return true;
}

bool fell_patch_cell(const fell_wml_patch *patch, fell_point *cell)
{
    fell_rect rect;
    if (!fell_patch_rect(patch, (fell_rect){0}, &rect) || rect.width != 1 || rect.height != 1)
        return false;
    *cell = (fell_point){rect.x, rect.y};
    return true;
}
