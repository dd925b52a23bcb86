#include "assets/wesnoth/graphics/names.h"

#include <string.h>

enum {
    MAX_EXPANSIONS = 1000
};

const char *fell_find_outside_brackets(const char *text, char mark)
{
    for (int depth = 0; *text && (*text != mark || depth > 0); text++)
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
    return text;
}

/* `choices` is what stands between square brackets, such as "01~15,a*3,b". */
static bool append_choice(GString *name, const char *choices, int64_t number)
{
    for (const char *end = choices - 1; *end != ']';) {
        const char *item = end + 1 + strspn(end + 1, " ");
        end = item + strcspn(item, ",]");
        const char *sign = item + strcspn(item, "~*,]");
        const int64_t first = CLAMP(g_ascii_strtoll(item, NULL, 10), 0, INT32_MAX);
        const int64_t second =
            sign < end ? CLAMP(g_ascii_strtoll(sign + 1, NULL, 10), 0, INT32_MAX) : 1;
        const int64_t count = *sign == '~' ? ABS(second - first) + 1 : second;

        if (number >= count) {
            number -= count;
        } else if (*sign == '~') {
            const int width = *item == '0'     ? (int)(sign - item)
                              : sign[1] == '0' ? (int)(end - sign - 1)
                                               : 0;
            g_string_append_printf(name, "%0*d", width,
                                   (int)(first < second ? first + number : first - number));
            return true;
        } else {
            g_string_append_len(name, item, sign - item);
            return true;
        }
    }
    return false;
}

/* All brackets of an item move in step. False past the last name. */
static bool spell(GString *name, const char *item, int number)
{
    g_string_truncate(name, 0);
    bool has_brackets = false;

    for (const char *open; (open = strchr(item, '[')) != NULL && strchr(open, ']');) {
        g_string_append_len(name, item, open - item);
        if (!append_choice(name, open + 1, number))
            return false;
        item = strchr(open, ']') + 1;
        has_brackets = true;
    }
    g_string_append(name, item);
    return has_brackets || number == 0;
}

void fell_names_each(const char *list, bool (*take)(void *user, const char *name), void *user)
{
    if (!*list)
        return;

    g_autoptr(GString) name = g_string_new(NULL);
    while (*list) {
        const char *end = fell_find_outside_brackets(list, ',');
        g_autofree char *item = g_strstrip(g_strndup(list, (size_t)(end - list)));
        for (int number = 0; *item && number < MAX_EXPANSIONS && spell(name, item, number);
             number++)
            if (!take(user, name->str))
                return;
        list = end + (*end == ',');
    }
}

char *fell_names_turn(const char *text, char *const *rotations, int turn)
{
    const char *mark = rotations ? strstr(text, "@R") : NULL;
    if (!mark)
        return g_strdup(text);

    GString *turned = g_string_new(NULL);
    for (; mark; mark = strstr(text, "@R")) {
        const bool is_turn = mark[2] >= '0' && mark[2] <= '5';
        g_string_append_len(turned, text, mark - text);
        g_string_append(turned, is_turn ? rotations[(mark[2] - '0' + turn) % 6] : "@R");
        text = mark + 2 + is_turn;
    }
    return g_string_free(g_string_append(turned, text), FALSE);
}
