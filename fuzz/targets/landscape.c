/* Landscape.txt in both Clonk dialects. The tuned evaluator must agree with the reference. */
#include "fuzz.h"

#include <fellmap/internal/clonk.h>

static void run(const fuzz_input *input)
{
    const fell_recipe_desc desc = {input->parts[0].text, input->parts[0].size, "Landscape.txt",
                                   .engine = (fell_engine)input->variant};
    fell_recipe_has_map(desc.text, desc.size);
    fell_recipe *recipe;
    if (!fuzz_ok(fell_recipe_parse(input->ctx, &desc, &recipe, &fuzz_error)))
        return;
    const fell_generate_options options = {.width = 19, .height = 7, .seed = 1};
    const bool is_sound = fuzz_ok(fell_recipe_check(input->ctx, recipe, &options, &fuzz_error));
    fell_map *tuned = NULL;
    fell_map *reference = NULL;
    if (fuzz_ok(fell_recipe_generate(input->ctx, recipe, &options, &tuned, &fuzz_error))) {
        FUZZ_REQUIRE(is_sound);
        if (fuzz_ok(fell_recipe_generate_with(input->ctx, recipe, &options,
                                              (fell_evaluator){.reference = true}, &reference,
                                              &fuzz_error)))
            fuzz_require_same_cells(fell_map_view(tuned), fell_map_view(reference));
    }
    fell_map_destroy(reference);
    fell_map_destroy(tuned);
    fell_recipe_destroy(recipe);
}

const fuzz_target fuzz_landscape = {"landscape", run, .variants = 2};
