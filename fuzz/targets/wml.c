/*
 * An add-on's _main.cfg and a file beside it: terrain definitions, maps in scenarios, mask rules
 * and upgrading. The reader follows no ".." and no absolute path, so includes stay in the folder.
 */
#include "fuzz.h"

static void check(const fuzz_input *input, const char *path, const fell_open_options *options)
{
    size_t count;
    fuzz_ok(fell_paths_check(input->ctx, (const char *[]){path, NULL},
                             &(fell_check_options){.open = *options}, &count, &fuzz_error));
    const fell_terrain_set *set;
    if (fuzz_ok(fell_assets_resolve(input->ctx, options->assets,
                                    &(fell_terrain_query){.game = "wesnoth", .path = path}, &set,
                                    &fuzz_error)))
        fuzz_use_terrain(set);
}

static void rewrite(const fuzz_input *input, const char *path, const fell_open_options *options)
{
    fuzz_ok(fell_convert(input->ctx, path, fuzz_vacant_path("new.cfg"),
                         &(fell_convert_options){.open = *options, .deprecated = true},
                         &fuzz_error));
    fell_document *document;
    if (fuzz_ok(fell_document_open(input->ctx, path, options, &document, &fuzz_error)))
        fell_document_destroy(document);
}

static void read_lists(const fuzz_input *input, const char *path)
{
    fell_rules *rules;
    if (fuzz_ok(fell_rules_parse(input->ctx, (const char *[]){path, NULL}, &rules, &fuzz_error)))
        fell_rules_destroy(rules);
    g_auto(GStrv) codes = NULL;
    fuzz_ok(fell_encountered(input->ctx, path, (const char *[]){NULL}, &codes, &fuzz_error));
}

static void run(const fuzz_input *input)
{
    static const char *data;
    if (!data) {
        data = fuzz_path("game/data");
        fuzz_write("game/data/core/terrain.cfg",
                   fuzz_text("[terrain_type]\nstring=Gg\nid=flat\n[/terrain_type]\n"
                             "[terrain_type]\nstring=^Fp\nid=forest\n[/terrain_type]\n"));
        fuzz_write("game/data/core/macros/a.cfg", fuzz_text("#define CORE X\nname={X}\n#enddef\n"));
        fuzz_write("add-ons/A/maps/a.map", fuzz_text("Gg, Gg, Gg\nGg, 1 Gg, Gg\nGg, Gg, Gg\n"));
    }
    const char *path = fuzz_write("add-ons/A/_main.cfg", input->parts[0]);
    fuzz_write_if_any("add-ons/A/more/b.cfg", input->parts[1]);
    fell_open_options options = {0};
    FUZZ_REQUIRE(fell_assets_create(input->ctx, &(fell_assets_desc){.game_data = data},
                                    &options.assets, NULL) == FELL_OK);
    if (input->variant == 0) {
        check(input, path, &options);
    } else {
        rewrite(input, path, &options);
        read_lists(input, path);
    }
    fell_assets_destroy(options.assets);
}

const fuzz_target fuzz_wml = {"wml", run, .variants = 2};
