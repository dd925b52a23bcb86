/* Codes, patterns and aliases. The expected values are those that Wesnoth 1.16 gives. */
#include "support.h"

#include <fellmap/internal/assets.h>
#include <fellmap/internal/code.h>
#include <fellmap/internal/entry.h>

static bool matches(const char *code, const char *text, bool any_overlay)
{
    fell_pattern *pattern;
    fell_entry_text storage;
    const fell_palette_entry entry = fell_entry_split(code, &storage);
    assert_ok(fell_pattern_parse(NULL, text, any_overlay, &pattern, NULL));
    const bool matched = fell_pattern_matches(pattern, &entry);
    fell_pattern_destroy(pattern);
    return matched;
}

TEST(patterns_match_as_in_the_game)
{
    static const char *const yes[][2] = {
        {"Gg", "Gg"},
        {"Gg", "G*"},
        {"Gg", "Gg*"},
        {"Gg^Fp", "G*^*"},
        {"Gg", "G*^*"},
        {"Gg^Fp", "*"},
        {"Gg^Fp", "*^F*"},
        {"Gg^Fp", "*^"},
        {"Gg", "Gg^"},
        {"Gg", "G*z"},
        {"Hh", "*g"},
        {"Gg", "!"},
        {"Hh", "!,Gg"},
        {"Gg", "!,!,Gg"},
        {"Wwf", "W*,!,Wwf"},
        {"Mm", "Gg,!,Hh"},
        {"Hh^Fp", "!,*^V*,!,H*^*"},
        {"Gg", " Hh , Gg "},
        {"Gg", "Hh,,Gg"},
        {"Vhaa", "Vh*"},
    };
    static const char *const no[][2] = {
        {"Gg", "gg"},
        {"Gg", "G"},
        {"Gg^Fp", "Gg"},
        {"Gg^Fp", "G*"},
        {"Gg", "*^F*"},
        {"Gg^Fp", "^Fp"},
        {"Hh^Fp", "*g"},
        {"Gg", "!,Gg"},
        {"Hh", "!Gg"},
        {"Gg", "!,*"},
        {"Hh^Vhh", "!,*^V*,!,H*^*"},
        {"Gg", "!,*^V*,!,H*^*"},
        {"Gg", ""},
        {"VH", "Vh*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(yes); i++)
        if (!matches(yes[i][0], yes[i][1], false))
            fail_msg("'%s' should match '%s'", yes[i][0], yes[i][1]);
    for (size_t i = 0; i < G_N_ELEMENTS(no); i++)
        if (matches(no[i][0], no[i][1], false))
            fail_msg("'%s' should not match '%s'", no[i][0], no[i][1]);
    assert_true(matches("Gg^Fp", "Gg", true));
    assert_false(matches("Gg^Fp", "Gg^", true));
}

TEST(codes_pack_four_bytes_a_layer)
{
    fell_code code;
    char name[5];
    require(fell_code_parse("Ww^Bw|r", 7, &code));
    assert_int_equal(code.base, 0x57770000);
    fell_code_unpack(code.overlay, name);
    assert_string_equal(name, "Bw|r");
    assert_true(fell_code_parse("^Fp", 3, &code) && code.base == 0);
    assert_true(fell_code_parse("Hh^", 3, &code) && code.overlay == 0);
    assert_false(fell_code_parse("Ggggg", 5, &code) || fell_code_parse("Gg^Fp^Vh", 8, &code) ||
                 fell_code_parse("^", 1, &code));
}

TEST(naming_follows_the_conventions)
{
    static const struct {
        const char *name;
        fell_naming naming;
    } cases[] = {
        {"Gg", FELL_NAMING_OFFICIAL},   {"Bw\\r", FELL_NAMING_OFFICIAL},
        {"Gyl", FELL_NAMING_CUSTOM},    {"Zw", FELL_NAMING_CUSTOM},
        {"_off", FELL_NAMING_INTERNAL}, {"G", FELL_NAMING_IRREGULAR},
        {"WWg", FELL_NAMING_IRREGULAR}, {"Gg2", FELL_NAMING_IRREGULAR},
        {"2Gg", FELL_NAMING_RESERVED},  {"G_g", FELL_NAMING_RESERVED},
        {"Gy*", FELL_NAMING_RESERVED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fell_code code;
        require(fell_code_parse(cases[i].name, strlen(cases[i].name), &code));
        assert_int_equal(fell_code_naming(code.base), cases[i].naming);
    }
}

static void assert_costs_and_defense(const char *version, const char *swimmer)
{
    static const char *const codes[] = {"Gg",     "Hh",    "Gg^Fp", "Hh^Fp", "Wwf",    "Ww^Bw|",
                                        "Hh^Vhh", "Ww^Vm", "Mm^Xm", "Ha",    "Aa^Fpa", "Chw"};
    const char *const expected[][2] = {
        {"smallfoot", "1/40 2/50 2/50 2/50 1/40 1/40 1/60 3/20 99/0 3/50 3/50 1/60 "},
        {"mounted", "1/40 2/40 3/30 3/30 1/40 1/40 1/40 4/20 99/0 2/40 3/30 1/40 "},
        {"woodland", "1/40 2/50 1/70 2/70 1/40 1/40 1/60 3/20 99/0 2/50 2/70 1/60 "},
        {"swimmer", swimmer},
    };
    fell_assets *assets;
    const fell_terrain_set *set;
    const fell_assets_desc desc = {.game_data = "none", .game_version = version};
    assert_ok(fell_assets_create(NULL, &desc, &assets, NULL));
    assert_ok(fell_assets_terrain(NULL, assets, &set, NULL));
    for (size_t row = 0; row < G_N_ELEMENTS(expected); row++) {
        g_autoptr(GString) found = g_string_new(NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
            fell_entry_text storage;
            const fell_palette_entry entry = fell_entry_split(codes[i], &storage);
            const fell_footing footing = fell_terrain_set_footing(set, expected[row][0], &entry);
            g_string_append_printf(found, "%d/%d ", footing.cost, footing.defense);
        }
        assert_string_equal(found->str, expected[row][1]);
    }
    fell_assets_destroy(assets);
}

/* In the game's units.cfg, forest and hills cost a swimmer 5 in 1.16, and 4 in 1.18. */
TEST(costs_and_defense_are_the_games)
{
    assert_costs_and_defense("1.16",
                             "2/30 5/30 5/30 5/30 1/60 1/60 1/40 1/60 99/0 5/30 5/30 1/60 ");
    assert_costs_and_defense("1.18",
                             "2/30 4/30 4/30 4/30 1/60 1/60 1/40 1/60 99/0 4/30 4/30 1/60 ");
}

TEST(aliases_that_branch_forever_are_impassable)
{
    fell_terrain_set *set;
    assert_ok(fell_terrain_set_create(NULL, NULL, &set, NULL));
    assert_ok(fell_terrain_set_put(set, &(fell_terrain){"Gt", .key = "flat"}, NULL));
    assert_ok(fell_terrain_set_put(set, &(fell_terrain){"Ya", .move_aliases = "Gt,Yb,Yb"}, NULL));
    assert_ok(fell_terrain_set_put(set, &(fell_terrain){"Yb", .move_aliases = "Ya,Ya"}, NULL));
    assert_ok(fell_terrain_set_put_rate(set, "foot", "flat", FELL_RATE_COST, 2, NULL));
    assert_int_equal(
        fell_terrain_set_footing(set, "foot", &(fell_palette_entry){.terrain = "Gt"}).cost, 2);
    assert_int_equal(
        fell_terrain_set_footing(set, "foot", &(fell_palette_entry){.terrain = "Ya"}).cost,
        FELL_IMPASSABLE);
    fell_terrain_set_destroy(set);
}

TEST(the_first_sides_have_colors_that_differ_clearly)
{
    for (int32_t a = 1; a <= 20; a++) {
        for (int32_t b = 1; b < a; b++) {
            int distance = 0;
            for (int shift = 0; shift < 24; shift += 8)
                distance += abs((int)(fell_side_color(a) >> shift & 255) -
                                (int)(fell_side_color(b) >> shift & 255));
            if (distance < 60)
                fail_msg("sides %d and %d differ by only %d", a, b, distance);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_as_in_the_game),
        cmocka_unit_test(codes_pack_four_bytes_a_layer),
        cmocka_unit_test(naming_follows_the_conventions),
        cmocka_unit_test(costs_and_defense_are_the_games),
        cmocka_unit_test(aliases_that_branch_forever_are_impassable),
        cmocka_unit_test(the_first_sides_have_colors_that_differ_clearly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
