/* The front door: documents, formats, the generator, checks and installing. */
#include "support.h"

#include <fellmap/check.h>
#include <fellmap/generator.h>
#include <fellmap/install.h>
#include <fellmap/internal/document.h>
#include <fellmap/internal/lock.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_document, fell_document_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_generator, fell_generator_destroy)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_files, fell_files_release)

static const fell_open_options without_game = {.assets_desc.game_data = "none"};

static const char duel[] =
    "Gg, Gg, Gg, Gg\nGg, 1 Kh, Ww, Gg\nGg, Gg^Fp, 2 Kh, Gg\nGg, Gg, Gg, Gg\n";

static void collect(void *user, const fell_error *problem)
{
    g_array_append_vals(user, problem, 1);
}

/* A context whose warnings go to `problems`. */
static fell_context *collecting_context(GArray **problems)
{
    fell_context *ctx;
    *problems = g_array_new(FALSE, FALSE, sizeof(fell_error));
    assert_ok(
        fell_context_create(&(fell_context_desc){.warn = collect, .user = *problems}, &ctx, NULL));
    return ctx;
}

static fell_document *read_text(const char *name, const char *text)
{
    fell_document *document;
    assert_ok(fell_document_read(NULL, &(fell_file){name, text, strlen(text)}, &without_game,
                                 &document, NULL));
    return document;
}

static fell_document *generate(const char *recipe, int32_t side, fell_generator **generator)
{
    const fell_generator_desc desc = {
        .path = recipe, .width = side, .height = side, .assets_desc.game_data = "none"};
    fell_document *document;
    assert_ok(fell_generator_open(NULL, &desc, generator, NULL));
    assert_ok(
        fell_generator_run(NULL, *generator, &(fell_run_options){.seed = 3}, &document, NULL));
    return document;
}

static const fell_view *view_of(const fell_document *document)
{
    return fell_map_view(fell_document_map(document));
}

static void assert_file_holds(const fell_file *file)
{
    g_autofree char *bytes = NULL;
    gsize size;
    require(g_file_get_contents(file->name, &bytes, &size, NULL));
    if (size != file->size || memcmp(bytes, file->bytes, size) != 0)
        fail_msg("%s differs", file->name);
}

TEST(every_format_writes_the_same_to_memory_as_to_a_file)
{
    g_autoptr(fell_generator) generator = NULL;
    g_autoptr(fell_document) land = generate("island", 129, &generator);
    g_autoptr(fell_document) hexes = read_text("duel.map", duel);

    size_t tried = 0;
    const fell_format *format;
    for (size_t i = 0; (format = fell_format_at(i)) != NULL; i++) {
        const char *name = fell_format_name(format);
        /* A static map needs Clonk's materials, and a world's pages may lie in any order. */
        if (!fell_format_has(format, FELL_CAN_WRITE) || strcmp(name, "bmp") == 0 ||
            fell_format_has(format, FELL_HOLDS_HISTORY))
            continue;

        const fell_document *document = fell_format_game(format) ? hexes : land;
        g_autofree char *path =
            g_strconcat(scratch_folder(), "/", name, fell_format_suffix(format, 0), NULL);
        const fell_save_options options = {.format = name, .lossy = true};
        g_auto(fell_files) files = {0};
        fell_error err;
        if (fell_document_write(NULL, document, path, &options, &files, &err) != FELL_OK)
            fail_msg("%s: %s", name, err.message);
        assert_false(g_file_test(path, G_FILE_TEST_EXISTS));

        assert_ok(fell_document_save(NULL, document, path, &options, NULL));
        require(files.count > 0);
        assert_string_equal(files.items[0].name, path);
        for (size_t f = 0; f < files.count; f++)
            assert_file_holds(&files.items[f]);
        tried++;
    }
    assert_in_range(tried, 20, 100);
}

TEST(maps_come_back_from_memory)
{
    g_autoptr(fell_generator) generator = NULL;
    g_autoptr(fell_document) land = generate("island", 129, &generator);
    g_autofree uint16_t *heights = read_plane(view_of(land), FELL_PLANE_HEIGHT);

    const char *const names[] = {"a.fell", "a.json", "a.csv", "a.tmx", "a.tmj", "a.tif", "a.r16"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(fell_files) files = {0};
        g_autoptr(fell_document) back = NULL;
        assert_ok(fell_document_write(NULL, land, names[i], NULL, &files, NULL));
        assert_ok(fell_document_read(NULL, &files.items[0], &without_game, &back, NULL));

        const fell_format *format = fell_document_format(back);
        assert_ptr_equal(format, fell_format_of_path(names[i]));
        if (fell_format_has(format, FELL_HOLDS_TERRAIN))
            assert_same_terrain(view_of(back), view_of(land));
        if (fell_format_has(format, FELL_HOLDS_HEIGHTS)) {
            g_autofree uint16_t *read = read_plane(view_of(back), FELL_PLANE_HEIGHT);
            assert_memory_equal(read, heights, sizeof *read * 129 * 129);
        }
    }
}

TEST(a_file_without_a_name_is_known_by_its_contents)
{
    g_autoptr(fell_document) document = read_text(NULL, duel);
    assert_string_equal(fell_format_game(fell_document_format(document)), "wesnoth");
    assert_non_null(fell_terrain_set_find(fell_document_terrain(document), "Kh"));
    assert_null(fell_document_path(document));

    const char recipe[] = "map Flat { height { set=50; }; };";
    const fell_generator_desc desc = {
        .text = {"flat.recipe", recipe, strlen(recipe)}, .width = 128, .height = 128};
    g_autoptr(fell_generator) generator = NULL;
    g_autoptr(fell_document) land = NULL;
    assert_ok(fell_generator_open(NULL, &desc, &generator, NULL));
    assert_ok(fell_generator_run(NULL, generator, NULL, &land, NULL));

    for (const char *const *name = (const char *[]){"png16", "tiff", "pgm", NULL}; *name; name++) {
        g_auto(fell_files) files = {0};
        g_autoptr(fell_document) back = NULL;
        assert_ok(fell_document_write(NULL, land, NULL, &(fell_save_options){.format = *name},
                                      &files, NULL));
        assert_ok(fell_document_read(NULL, &files.items[0], NULL, &back, NULL));
        assert_string_equal(fell_format_name(fell_document_format(back)), *name);
    }
}

TEST(errors_and_hints_have_codes_and_values)
{
    fell_document *document;
    fell_error err;
    const char recipe[] = "map Plain { mat=Grass; };";
    const fell_file file = {"plain.recipe", recipe, strlen(recipe)};
    assert_int_equal(fell_document_read(NULL, &file, &without_game, &document, &err),
                     FELL_ERROR_INPUT);
    assert_null(document);
    assert_int_equal(err.code, FELL_CODE_IS_RECIPE);
    assert_int_equal(err.hint_code, FELL_HINT_GENERATE_RECIPE);

    const fell_open_options raw = {.load.heights = {.raw_width = 200, .raw_height = 200}};
    const fell_file short_file = {"a.r16", (char[64]){0}, 64};
    assert_int_equal(fell_document_read(NULL, &short_file, &raw, &document, &err),
                     FELL_ERROR_INPUT);
    assert_int_equal(err.code, FELL_CODE_RAW_SIZE_WRONG);
    assert_string_equal(fell_error_value(&err, "bytes"), "64");
    assert_string_equal(fell_error_value(&err, "needed"), "80000");
    assert_string_equal(fell_error_value(&err, "other"), "");
}

TEST(losses_are_listed_without_writing)
{
    g_autoptr(GArray) problems = NULL;
    g_autoptr(fell_context) ctx = collecting_context(&problems);
    g_autoptr(fell_document) document = read_text("duel.map", duel);
    g_autofree char *path = g_build_filename(scratch_folder(), "losses.csv", NULL);

    assert_ok(fell_document_list_losses(ctx, document, "duel.json", NULL, NULL));
    assert_int_equal(problems->len, 0);
    assert_ok(fell_document_list_losses(ctx, document, path, NULL, NULL));
    require(problems->len > 0);
    assert_contains(g_array_index(problems, fell_error, 0).message, "locations");
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void add_placement(void *user, const fell_placement *placement)
{
    g_string_append_printf(user, "%s %d,%d;", placement->kind, placement->cells->x,
                           placement->cells->y);
}

TEST(starts_are_placements)
{
    g_autoptr(fell_document) document = read_text("duel.map", duel);
    g_autoptr(GString) listed = g_string_new(NULL);
    assert_ok(fell_document_list_placements(NULL, document, add_placement, listed, NULL));
    assert_string_equal(listed->str, "location 1,1;location 2,2;");
}

TEST(checking_finds_unknown_terrain)
{
    g_autoptr(GArray) problems = NULL;
    g_autoptr(fell_context) ctx = collecting_context(&problems);
    g_autoptr(fell_document) document = read_text("a.map", "Gg, Gg, Gg\nGg, Qq, Gg\nGg, Gg, Gg\n");
    assert_ok(fell_document_check(ctx, document, 0, NULL));

    require(problems->len > 0);
    const fell_error *first = &g_array_index(problems, fell_error, 0);
    assert_int_equal(first->code, FELL_CODE_UNKNOWN_TERRAIN);
    assert_true(first->has_cell && first->cell_x == 1 && first->cell_y == 1);
}

TEST(a_blank_map_suits_its_format)
{
    fell_blank_desc desc = {
        .path = "a.map", .width = 2, .height = 1, .assets_desc.game_data = "none"};
    g_autoptr(fell_document) hexes = NULL;
    g_auto(fell_files) files = {0};
    assert_ok(fell_document_create(NULL, &desc, &hexes, NULL));
    assert_ok(fell_document_write(NULL, hexes, "a.map", NULL, &files, NULL));
    const char expected[] = "Gg, Gg, Gg, Gg\nGg, Gg, Gg, Gg\nGg, Gg, Gg, Gg\n";
    assert_int_equal(files.items[0].size, strlen(expected));
    assert_memory_equal(files.items[0].bytes, expected, strlen(expected));

    desc.path = "a.csv";
    g_autoptr(fell_document) squares = NULL;
    assert_ok(fell_document_create(NULL, &desc, &squares, NULL));
    assert_int_equal(fell_view_grid(view_of(squares)), FELL_GRID_SQUARE);
    assert_false(fell_document_can_install(squares));
}

TEST(installing_replaces_no_other_map)
{
    g_autoptr(fell_document) document = read_text("duel.map", duel);
    fell_install_desc desc = {.documents = (const fell_document *[]){document},
                              .count = 1,
                              .user_folder = scratch_folder()};
    assert_ok(fell_install(NULL, &desc, NULL));
    g_autofree char *path = g_build_filename(scratch_folder(), "editor", "maps", "duel.map", NULL);
    assert_file_holds(&(fell_file){path, duel, strlen(duel)});

    fell_error err;
    require(g_file_set_contents(path, "Ww\n", -1, NULL));
    assert_int_not_equal(fell_install(NULL, &desc, &err), FELL_OK);
    assert_int_equal(err.hint_code, FELL_HINT_FORCE_INSTALL);

    desc.names = (const char *[]){"../duel"};
    assert_int_equal(fell_install(NULL, &desc, NULL), FELL_ERROR_ARGUMENT);
}

TEST(write_access_lasts_across_saves)
{
    g_autofree char *path = g_build_filename(scratch_folder(), "held.map", NULL);
    require(g_file_set_contents(path, duel, -1, NULL));
    g_autoptr(fell_document) document = NULL;
    const fell_open_options options = {.assets_desc.game_data = "none",
                                       .access = FELL_ACCESS_WRITE};
    assert_ok(fell_document_open(NULL, path, &options, &document, NULL));

    for (int saves = 0; saves < 3; saves++) {
        assert_null(fell_file_lock_try(path));
        assert_ok(fell_document_save(NULL, document, path, NULL, NULL));
    }
}

TEST(a_program_keeps_what_it_did_not_read)
{
    const char level[] =
        "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>"
        "<tileset firstgid='1' name='yard'/><layer><data encoding='csv'>1</data></layer></map>";
    g_autofree char *path = g_build_filename(scratch_folder(), "level.tmx", NULL);
    require(g_file_set_contents(path, level, -1, NULL));

    g_autoptr(fell_map) map = NULL;
    assert_ok(fell_map_load(NULL, path, NULL, &map, NULL));
    assert_ok(fell_view_save(NULL, fell_map_view(map), path, NULL, NULL));
    assert_file_holds(&(fell_file){path, level, strlen(level)});
}

TEST(a_footprint_is_the_cells_within_its_radius)
{
    /* Centered hexagonal and centered square numbers. */
    for (int32_t radius = 0; radius < 6; radius++) {
        for (int shape = 0; shape < 4; shape++) {
            const bool is_hex = shape >= 2;
            const fell_footprint footprint = {
                is_hex ? FELL_GRID_HEX : FELL_GRID_SQUARE, {10 + shape % 2, 10}, radius};
            const fell_rect box = fell_footprint_bounds(&footprint);
            int count = 0;
            for (int32_t y = box.y; y < box.y + box.height; y++)
                for (int32_t x = box.x; x < box.x + box.width; x++)
                    count += fell_footprint_has(&footprint, (fell_point){x, y});
            assert_int_equal(count, (is_hex ? 3 : 2) * radius * (radius + 1) + 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_writes_the_same_to_memory_as_to_a_file),
        cmocka_unit_test(maps_come_back_from_memory),
        cmocka_unit_test(a_file_without_a_name_is_known_by_its_contents),
        cmocka_unit_test(errors_and_hints_have_codes_and_values),
        cmocka_unit_test(losses_are_listed_without_writing),
        cmocka_unit_test(starts_are_placements),
        cmocka_unit_test(checking_finds_unknown_terrain),
        cmocka_unit_test(a_blank_map_suits_its_format),
        cmocka_unit_test(installing_replaces_no_other_map),
        cmocka_unit_test(write_access_lasts_across_saves),
        cmocka_unit_test(a_program_keeps_what_it_did_not_read),
        cmocka_unit_test(a_footprint_is_the_cells_within_its_radius),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
