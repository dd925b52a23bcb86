/* What an editor needs of a terrain database beyond what the command uses. */
#include "support.h"

#include <fellmap/internal/database.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_database, fell_database_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_terrain_set, fell_terrain_set_destroy)

TEST(a_copy_goes_its_own_way)
{
    g_autoptr(fell_database) original = fell_database_create(NULL);
    assert_ok(fell_database_add(original, "Moor", NULL, NULL));
    assert_ok(fell_database_set(original, "Moor", "name", "High moor", NULL));
    g_autoptr(fell_database) copy = fell_database_copy(original);
    assert_ok(fell_database_rename(copy, "Moor", "Fen", NULL));
    fell_database_lock(copy, "secret");

    assert_string_equal(fell_database_id(original, 2), "Moor");
    assert_string_equal(fell_database_id(copy, 2), "Fen");
    assert_null(fell_database_id(copy, 3));
    assert_string_equal(fell_database_get(copy, "Fen", "NAME"), "High moor");
    assert_string_equal(fell_database_get(copy, "Moor", "name"), "");
    assert_true(fell_database_has_lock(copy));
    assert_false(fell_database_has_lock(original));
    assert_null(fell_database_folder(copy));
}

TEST(a_copy_keeps_its_images_when_the_original_is_gone)
{
    fell_database *original;
    assert_ok(fell_database_open(NULL, FELL_DEFAULT_DATABASE, &original, NULL));
    assert_ok(fell_database_add(original, "Moor", NULL, NULL));
    assert_ok(fell_database_set(original, "Moor", "type", "land", NULL));
    assert_ok(fell_database_add_template(original, "Moor", NULL));
    g_autoptr(fell_database) copy = fell_database_copy(original);
    fell_database_close(original);

    g_autoptr(fell_terrain_set) set = NULL;
    assert_ok(fell_database_terrain(copy, FELL_USE_WITHOUT_ICONS, &set, NULL));
    assert_ok(fell_database_load_sheet(copy, "Moor", FELL_GRID_HEX, set, NULL));
    assert_ok(fell_database_load_sheet(copy, "Grass", FELL_GRID_SQUARE, set, NULL));
    const fell_terrain *moor = fell_terrain_set_find(set, "Moor");
    assert_int_equal(fell_terrain_set_sheet(set, moor, FELL_GRID_HEX)->count, 128);
    assert_null(fell_terrain_set_sheet(set, moor, FELL_GRID_SQUARE));
    assert_non_null(
        fell_terrain_set_sheet(set, fell_terrain_set_find(set, "Grass"), FELL_GRID_SQUARE));
    assert_int_equal(fell_database_unlock(copy, NULL, NULL), FELL_ERROR_INPUT);
}

TEST(a_sheet_that_does_not_divide_is_refused)
{
    g_autoptr(fell_database) database = NULL;
    assert_ok(fell_database_open(NULL, FELL_DEFAULT_DATABASE, &database, NULL));
    assert_ok(fell_database_set(database, "Grass", "layout", "strip", NULL));
    assert_ok(fell_database_set(database, "Grass", "type", "edge", NULL));
    g_autoptr(fell_terrain_set) set = NULL;
    assert_ok(fell_database_terrain(database, FELL_USE_WITHOUT_ICONS, &set, NULL));
    fell_error err;
    assert_int_equal(fell_database_load_sheet(database, "Grass", FELL_GRID_SQUARE, set, &err),
                     FELL_ERROR_INPUT);
    assert_contains(err.message, "does not divide into 30 icons");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_goes_its_own_way),
        cmocka_unit_test(a_copy_keeps_its_images_when_the_original_is_gone),
        cmocka_unit_test(a_sheet_that_does_not_divide_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
