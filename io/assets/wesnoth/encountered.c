/* The list of terrain that a player has met. Only the key that the game reads is written. */
#include "assets/wesnoth/eras.h"
#include "assets/wesnoth/wml/walk.h"
#include "base/file.h"

#include <fellmap/internal/wesnoth.h>

#include <string.h>

enum {
    MAX_PREFERENCES = 16 << 20
};

enum {
    TODAYS_KEY,
    PROPOSED_KEY,
    LETTER_KEY, /* Counts only without the other two. */
    KEY_COUNT
};
static const char *const keys[KEY_COUNT] = {"encountered_terrain_list", "encountered_terrains13",
                                            "encountered_terrains"};

static bool add_code(GPtrArray *codes, GHashTable *seen, const char *code)
{
    if (!*code || g_hash_table_contains(seen, code))
        return false;
    char *copy = g_strdup(code);
    g_ptr_array_add(codes, copy);
    return g_hash_table_add(seen, copy);
}

static void read_list(const fell_context *ctx, const fell_walk *walk, bool has_letters,
                      GPtrArray *codes, GHashTable *seen)
{
    g_autofree char *value = fell_walk_value(walk);
    g_auto(GStrv) items = g_strsplit(value, ",", 0);
    for (char **item = items; *item; item++) {
        if (!has_letters)
            add_code(codes, seen, g_strstrip(*item));
        /* A space alone is the letter of void. */
        for (const char *letter = strcmp(*item, " ") == 0 ? *item : g_strstrip(*item);
             has_letters && *letter; letter++) {
            const char *code = fell_letter_code(NULL, *letter);
            fell_error warning;
            if (code) {
                add_code(codes, seen, code);
            } else {
                (void)FELL_FAIL_AT(&warning, FELL_OK, walk->source, walk->value,
                                   "the letter '%c' has no code, and is left out", *letter);
                fell_context_warn(ctx, &warning);
            }
        }
    }
}

static fell_status write_list(const char *path, const fell_source *source,
                              const fell_walk *existing, char **codes, fell_error *err)
{
    g_autofree char *list = g_strjoinv(",", codes);
    const size_t start = existing ? existing->value - existing->quoted : fell_file_start(source);
    const size_t end = existing ? existing->value_end + existing->quoted : start;
    g_autoptr(GString) out = g_string_new_len(source->text, (gssize)start);
    if (!existing)
        g_string_append_printf(out, "%s=", keys[TODAYS_KEY]);
    fell_wml_append_string(out, list);
    g_string_append(out, existing ? "" : fell_file_line_end(source));
    g_string_append_len(out, source->text + end, (gssize)(source->size - end));
    return fell_file_write(path, out->str, out->len, err);
}

fell_status fell_encountered(const fell_context *ctx, const char *path,
                             const char *const *additions, char ***codes, fell_error *err)
{
    *codes = NULL;
    g_autoptr(fell_file_lock) lock = NULL;
    if (additions && *additions)
        FELL_TRY(fell_file_lock_take(ctx, path, "file", &lock, err));

    fell_source source;
    FELL_TRY(fell_file_read(ctx, path, MAX_PREFERENCES, &source, err));
    fell_walk found[KEY_COUNT] = {0};
    for (fell_walk walk = {.source = &source}; fell_walk_next(&walk);)
        for (size_t key = 0; key < KEY_COUNT && walk.depth == 0; key++)
            if (fell_walk_is(&walk, keys[key]))
                found[key] = walk;

    GPtrArray *list = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const bool has_codes = found[TODAYS_KEY].source || found[PROPOSED_KEY].source;
    for (size_t key = 0; key < (has_codes ? LETTER_KEY : KEY_COUNT); key++)
        if (found[key].source)
            read_list(ctx, &found[key], key == LETTER_KEY, list, seen);

    bool grown = false;
    for (; additions && *additions; additions++)
        grown |= add_code(list, seen, *additions);
    g_ptr_array_add(list, NULL);
    *codes = (char **)g_ptr_array_free(list, FALSE);

    const fell_status status =
        grown ? write_list(path, &source, found[TODAYS_KEY].source ? &found[TODAYS_KEY] : NULL,
                           *codes, err)
              : FELL_OK;
    fell_file_release(&source);
    return status;
}
