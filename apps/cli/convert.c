#include "commands.h"

#include <stdio.h>
#include <string.h>

static void report_input(void *run, const fell_document *document)
{
    session_report(run, "from", json_string(fell_format_name(fell_document_format(document))));
}

static void report_import(void *run, const fell_view *view, const fell_import_report *report)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_HEIGHT);
    session_report(run, "source_width", json_integer(report->source_width));
    session_report(run, "source_height", json_integer(report->source_height));
    report_size(run, view);
    session_report(run, "voids", json_integer((json_int_t)report->voids));
    session_report(run, "clamped", json_integer((json_int_t)report->clamped));
    session_report(run, "moved", json_integer((json_int_t)report->repairs.moved));
    session_report(run, "largest_move", json_real(report->repairs.farthest / 10.0));
    session_clear_bar(run);
    /* Otherwise there was a warning. */
    if (report->repairs.moved == 0)
        print_to(stderr, "%dx%d vertices, of which repairing slopes moved 0\n", all.width,
                 all.height);
}

static char *const *outputs_of(const arguments *args)
{
    return args->operand_count > 1 ? args->operands + 1 : args->values[OPTION_OUTPUT];
}

static fell_status convert(session *run, const arguments *args, const fell_save_options *saving,
                           fell_error *err)
{
    fell_convert_options options = {.save = *saving,
                                    .keeps_codes = args->flags[OPTION_KEEP_CODES],
                                    .deprecated = args->flags[OPTION_DEPRECATED],
                                    .has_sea = option_given(args, OPTION_SEA),
                                    .opened = report_input,
                                    .imported = report_import,
                                    .user = run};
    FELL_TRY(open_options(run, args, &options.open, err));
    session_track_outputs(run, &options.save);
    return fell_convert(run->ctx, args->operands[0], outputs_of(args)[0], &options, err);
}

static int run_convert(session *run, arguments *args)
{
    fell_save_options saving = option_saving(args);
    char *const *outputs = outputs_of(args);
    if (!outputs || outputs[1] || (args->operand_count > 1 && option_given(args, OPTION_OUTPUT)))
        return arguments_refuse(args, "give one output, after the input or with -o");

    const fell_format *format = output_format(outputs[0], &saving);
    if (format && !fell_format_is_heightmap(format)) {
        if (saving.heights.plane || option_given(args, OPTION_TO_RANGE))
            return arguments_refuse(args, "--%s is for writing a heightmap, not %s",
                                    saving.heights.plane ? "plane" : "to-range",
                                    fell_format_name(format));
        if (option_given(args, OPTION_REGION) && fell_format_is_flat(format))
            return arguments_refuse(args, "--region does not go with %s; 'edit resize' crops a map",
                                    fell_format_name(format));
    }

    const int code = session_check_outputs(run, args, outputs, &saving);
    fell_error err;
    return code != EXIT_DONE ? code : session_finish(run, convert(run, args, &saving, &err), &err);
}

const command convert_command = {
    .name = "convert",
    .synopsis = "IN [-o] OUT [OPTION]...",
    .summary = "Write a map in another format, and upgrade old maps and WML",
    .details =
        "A .png is written as a picture and read as a heightmap. Standard output gets json unless\n"
        "--to says otherwise. From a .cfg to a .cfg, all terrain in the WML is upgraded.\n\n"
        "Examples:\n"
        "  fellmap convert island.txt island.tmx\n"
        "  fellmap convert Hamlets Hamlets.map --letter x=Gg^Vh\n"
        "  fellmap convert Hamlets.map old.map --to wesnoth-1.12\n"
        "  fellmap convert old/terrain.cfg new/terrain.cfg\n"
        "  fellmap convert N44W072.hgt hills.png --to openttd --resample 1024x1024 --z-scale "
        "0.15\n",
    .lists_formats = true,
    .min_operands = 1,
    .max_operands = 2,
    .input_operands = 1,
    .options = (const option[]){OPTION_OUTPUT, OPTION_FORCE, INPUT_OPTIONS, OPTION_TO, OPTION_PAD,
                                OPTION_LOSSY, OPTION_DEPRECATED, OPTION_KEEP_CODES, OPTION_STYLE,
                                OPTION_VARIANTS, OPTION_CELL, OPTION_REGION, HEIGHTMAP_OPTIONS,
                                OPTION_PLANE, OPTION_TO_RANGE, OPTION_END},
    .run = run_convert,
};
