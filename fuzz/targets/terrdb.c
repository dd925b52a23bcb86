/* A TerrDB.ini: checked, loaded, changed and saved. Its images cannot lie outside its folder. */
#include "fuzz.h"

#include <fellmap/internal/database.h>

static void use(const fell_database *database, fell_database_use how)
{
    fell_terrain_set *set;
    if (!fuzz_ok(fell_database_terrain(database, how, &set, &fuzz_error)))
        return;
    fuzz_use_terrain(set);
    fell_terrain_set_destroy(set);
}

static void change(fell_database *database, const char *path)
{
    g_autofree char *id = g_strdup(fell_database_id(database, 0));
    if (!id || !fuzz_ok(fell_database_unlock(database, "code", &fuzz_error)) ||
        !fuzz_ok(fell_database_add(database, "Added", id, &fuzz_error)) ||
        !fuzz_ok(fell_database_set(database, id, "name", " a ; \"b\"", &fuzz_error)) ||
        !fuzz_ok(fell_database_rename(database, id, "Renamed", &fuzz_error)) ||
        !fuzz_ok(fell_database_remove(database, "Added", &fuzz_error)))
        return;
    fuzz_vacant_path("set/TerrDB.ini");
    if (!fuzz_ok(fell_database_save(database, &fuzz_error)))
        return;
    fell_database *again;
    if (fell_database_open(NULL, path, &again, &fuzz_error) != FELL_OK)
        g_error("what was saved does not load: %s", fuzz_error.message);
    FUZZ_REQUIRE(g_str_equal(fell_database_get(again, "Renamed", "name"), " a ; \"b\""));
    fell_database_close(again);
}

static void run(const fuzz_input *input)
{
    fuzz_write_image("set/a.png", 64, 2);
    const char *path = fuzz_write("set/TerrDB.ini", input->whole);
    fell_database *database;
    if (!fuzz_ok(fell_database_open(input->ctx, path, &database, &fuzz_error)))
        return;
    use(database, FELL_USE_TO_CHECK);
    use(database, FELL_USE_WITH_ICONS);
    change(database, path);
    fell_database_close(database);
}

const fuzz_target fuzz_terrdb = {"terrdb", run, .variants = 1};
