#include "commands.h"

static fell_status make(session *run, const arguments *args, fell_blank_desc desc,
                        const fell_save_options *saving, fell_error *err)
{
    fell_open_options options;
    FELL_TRY(open_options(run, args, &options, err));
    desc.assets = options.assets;

    g_autoptr(fell_document) document = NULL;
    FELL_TRY(fell_document_create(run->ctx, &desc, &document, err));
    return save_map(run, document, args->operands, saving, err);
}

static int run_new(session *run, arguments *args)
{
    fell_save_options saving = option_saving(args);
    if (saving.replacing != FELL_REPLACE_ANY)
        saving.replacing = FELL_REPLACE_NONE;
    const int sea = option_choice(args, OPTION_SEA);
    int32_t size[2] = {0};
    if (!option_numbers(args, OPTION_BLANK_SIZE, "x", size))
        return arguments_refuse(args, "say how large, with --size WxH");
    fell_blank_desc desc = {.path = args->operands[0],
                            .format = saving.format,
                            .width = size[0],
                            .height = size[1],
                            .has_grid = option_given(args, OPTION_GRID),
                            .grid = args->grid,
                            .fill = option_text(args, OPTION_BLANK_FILL),
                            .sea = (fell_sea)MAX(sea, 0),
                            .no_height_warning = args->flags[OPTION_NO_HEIGHT_WARNING]};
    desc.has_heights = option_decimal(args, OPTION_HEIGHT, 1, &desc.land_height);
    if (desc.has_heights && MIN(desc.width, desc.height) < FELL_MIN_VERTEX_SIDE)
        return arguments_refuse(
            args, "with --height, --size %dx%d is outside the limit of %d to %d vertices a side",
            desc.width, desc.height, FELL_MIN_VERTEX_SIDE, FELL_MAX_SIDE);

    const int code = session_check_outputs(run, args, args->operands, &saving);
    if (code != EXIT_DONE)
        return code;

    fell_error err;
    const fell_status status = make(run, args, desc, &saving, &err);
    if (status != FELL_OK && err.code == FELL_CODE_NEEDS_SQUARES)
        return arguments_refuse(args, "%s", err.message);
    return session_finish(run, status, &err);
}

const command new_command = {
    .name = "new",
    .synopsis = "OUT --size WxH [OPTION]...",
    .summary = "Make a blank map of any kind",
    .details = "A hex map gets a border of one. A Wesnoth map is of hexes unless --grid says "
               "otherwise.\n\n"
               "Examples:\n"
               "  fellmap new w.fell --size 170x2021 --height 50\n"
               "  fellmap new duel.map --size 30x24\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const option[]){OPTION_BLANK_SIZE, OPTION_GRID, OPTION_HEIGHT, OPTION_SEA,
                                OPTION_BLANK_FILL, OPTION_TO, OPTION_FORCE,
                                OPTION_NO_HEIGHT_WARNING, OPTION_END},
    .run = run_new,
};
