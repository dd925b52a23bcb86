/* A Script.c in both Clonk dialects, whose ScriptAlgoA answers for a few cells. */
#include "fuzz.h"

#include <string.h>

static void run(const fuzz_input *input)
{
    static const char text[] = "map M { overlay A { algo=script; a=3; b=5; mat=Earth; }; };";
    fell_script *script;
    if (!fuzz_ok(fell_script_parse(input->ctx, input->parts[0].text, input->parts[0].size,
                                   "Script.c", &script, &fuzz_error)))
        return;
    const fell_recipe_desc desc = {text, strlen(text), .engine = (fell_engine)input->variant};
    fell_recipe *recipe;
    FUZZ_REQUIRE(fell_recipe_parse(NULL, &desc, &recipe, NULL) == FELL_OK);
    const fell_generate_options options = {.width = 3, .height = 2, .seed = 1, .program = script};
    fuzz_ok(fell_recipe_check(input->ctx, recipe, &options, &fuzz_error));
    fell_map *map = NULL;
    const bool is_made =
        fuzz_ok(fell_recipe_generate(input->ctx, recipe, &options, &map, &fuzz_error));
    FUZZ_REQUIRE(is_made == (map != NULL));
    fell_map_destroy(map);
    fell_recipe_destroy(recipe);
    fell_script_destroy(script);
}

const fuzz_target fuzz_script = {"script", run, .variants = 2};
