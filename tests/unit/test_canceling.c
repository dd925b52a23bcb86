/* Whole jobs, canceled at one poll after another. The sanitizers judge how they clean up. */
#include "support.h"

#include <fellmap/check.h>
#include <fellmap/generator.h>
#include <fellmap/internal/error.h>

#include <stdatomic.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_document, fell_document_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_generator, fell_generator_destroy)

typedef fell_status job(const fell_context *ctx, const char *path);

static bool poll_once(void *polls_left)
{
    return atomic_fetch_sub((atomic_int *)polls_left, 1) <= 0;
}

/* At each of the first polls, and then at ever fewer, until the job gets to its end. */
static void cancel_everywhere(job *run, const char *path)
{
    int canceled = 0;
    for (int polls = 0;; polls += 1 + polls / 16, canceled++) {
        atomic_int left = polls;
        g_autoptr(fell_context) ctx = NULL;
        assert_ok(fell_context_create(&(fell_context_desc){.canceled = poll_once, .user = &left},
                                      &ctx, NULL));
        const fell_status status = run(ctx, path);
        if (status == FELL_OK && left >= 0)
            break;
        if (left >= 0 || (status != FELL_OK && status != FELL_ERROR_CANCELED))
            fail_msg("%s ended with status %d at poll %d", path, status, polls);
    }
    assert_true(canceled > 0);
}

static fell_status check(const fell_context *ctx, const char *path)
{
    size_t count;
    return fell_paths_check(ctx, (const char *[]){path, NULL},
                            &(fell_check_options){.open.assets_desc.game_data = "none"}, &count,
                            NULL);
}

static fell_status generate(const fell_context *ctx, const char *path)
{
    g_autoptr(fell_generator) generator = NULL;
    g_autoptr(fell_document) document = NULL;
    const fell_generator_desc desc = {
        .path = path, .width = 32, .height = 32, .assets_desc.game_data = "none"};
    FELL_TRY(fell_generator_open(ctx, &desc, &generator, NULL));
    return fell_generator_run(ctx, generator, &(fell_run_options){0}, &document, NULL);
}

static fell_status convert(const fell_context *ctx, const char *path)
{
    g_autoptr(fell_document) document = NULL;
    FELL_TRY(fell_document_open(ctx, path, &(fell_open_options){.assets_desc.game_data = "none"},
                                &document, NULL));
    fell_files files = {0};
    const fell_status status = fell_document_write(ctx, document, "a.json", NULL, &files, NULL);
    fell_files_release(&files);
    return status;
}

static void write_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    require(g_file_set_contents(path, text, -1, NULL));
}

TEST(a_scenario_with_all_its_files)
{
    const char *folder = scratch_folder();
    write_file(folder, "Scenario.txt", "[Landscape]\nMapWidth=20\n");
    write_file(folder, "ParameterDefs.txt", "[ParameterDef]\nName=$Rows$\nID=Rows\nDefault=9\n");
    write_file(folder, "StringTblUS.txt", "Rows=Depth\n");
    write_file(folder, "Teams.txt", "[Teams]\n");
    write_file(folder, "Landscape.txt", "map M { overlay { mat=Earth; y=50; }; };");
    write_file(folder, "Script.c", "func Rows() { return SCENPAR_Rows; }");
    write_file(folder, "Map.c", "func InitializeMap() { return Resize(20, SCENPAR_Rows); }");
    cancel_everywhere(generate, folder);
    cancel_everywhere(check, folder);
}

TEST(recipes_and_scenarios)
{
    cancel_everywhere(generate, "island");
    cancel_everywhere(generate, "duel");
    cancel_everywhere(generate, PROJECT_FOLDER "/tests/data/scenarios/zoom4");
}

TEST(maps)
{
    static const char *const paths[] = {
        PROJECT_FOLDER "/examples/ford/2p_Ford.map",
        PROJECT_FOLDER "/tests/data/released/1/pond.json",
        PROJECT_FOLDER "/tests/data/released/1/pond.tmx",
        PROJECT_FOLDER "/tests/data/released/1/pond.tmj",
        PROJECT_FOLDER "/tests/data/tiled/infinite.tmx",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        cancel_everywhere(convert, paths[i]);
        cancel_everywhere(check, paths[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_with_all_its_files),
        cmocka_unit_test(recipes_and_scenarios),
        cmocka_unit_test(maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
