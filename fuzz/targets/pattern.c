/* A pattern, a code to match, and the keys of a mask's rule, which hold patterns too. */
#include "fuzz.h"

#include <fellmap/internal/code.h>
#include <fellmap/internal/entry.h>

#include <string.h>

static bool matches(const fuzz_input *input, const char *text, const fell_palette_entry *entry)
{
    fell_pattern *pattern;
    FUZZ_REQUIRE(fell_pattern_parse(input->ctx, text, input->variant, &pattern, NULL) == FELL_OK);
    const bool answer = fell_pattern_matches(pattern, entry);
    fell_pattern_destroy(pattern);
    return answer;
}

static void run(const fuzz_input *input)
{
    g_autofree char *text = g_strndup(input->parts[0].text, input->parts[0].size);
    g_autofree char *opposite = g_strconcat("!,", text, NULL);
    g_autofree char *name = g_strndup(input->parts[1].text, input->parts[1].size);
    fell_entry_text storage;
    const fell_palette_entry entry = fell_entry_split(name, &storage);
    FUZZ_REQUIRE(matches(input, text, &entry) != matches(input, opposite, &entry));

    fell_code code;
    if (fell_code_parse(name, strlen(name), &code)) {
        char base[5];
        fell_code_unpack(code.base, base);
        FUZZ_REQUIRE(strcmp(base, entry.terrain) == 0);
        fell_code_naming(code.base);
        fell_code_naming(code.overlay);
    }

    /* With the last ';', it is never taken for the path of a .cfg. */
    g_autofree char *keys =
        g_strdup_printf("%.*s;", (int)input->parts[2].size, input->parts[2].text);
    fell_rules *rules;
    if (fuzz_ok(fell_rules_parse(input->ctx, (const char *[]){keys, NULL}, &rules, &fuzz_error)))
        fell_rules_destroy(rules);
}

const fuzz_target fuzz_pattern = {"pattern", run, .variants = 2};
