#include "commands.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void report_input(void *run, const fell_document *document)
{
    session_report(run, "from", json_string(fell_format_name(fell_document_format(document))));
}

static void report_import(void *run, const fell_view *view, const fell_import_report *report)
{
    (void)view;
    session_report(run, "source_width", json_integer(report->source_width));
    session_report(run, "source_height", json_integer(report->source_height));
    session_report(run, "width", json_integer(report->width));
    session_report(run, "height", json_integer(report->height));
    session_report(run, "voids", json_integer((json_int_t)report->voids));
    session_report(run, "clamped", json_integer((json_int_t)report->clamped));
    session_report(run, "z_scale", json_real(report->z_scale));
    session_report(run, "lakes", json_integer((json_int_t)report->lakes));
    session_report(run, "moved", json_integer((json_int_t)report->repairs.moved));
    session_report(run, "largest_move", json_real(report->repairs.farthest / 10.0));
    session_clear_bar(run);
    print_to(stderr, "%dx%d vertices", report->width, report->height);
    if (report->lakes > 0)
        print_to(stderr, ", with %" PRIu64 " %s", report->lakes,
                 report->lakes == 1 ? "lake" : "lakes");
    fputc('\n', stderr);
}

static char *const *outputs_of(const arguments *args)
{
    const int inputs = arguments_input_count(args);
    return inputs < args->operand_count ? args->operands + inputs : args->values[OPTION_OUTPUT];
}

static fell_status convert(session *run, const arguments *args, const fell_save_options *saving,
                           fell_error *err)
{
    fell_convert_options options = {.save = *saving,
                                    .keeps_codes = args->flags[OPTION_KEEP_CODES],
                                    .deprecated = args->flags[OPTION_DEPRECATED],
                                    .opened = report_input,
                                    .imported = report_import,
                                    .user = run,
                                    .places = option_text(args, OPTION_PLACES)};
    FELL_TRY(open_options(run, args, &options.open, err));
    session_track_outputs(run, &options.save);

    g_autofree const char **more = g_new0(const char *, (size_t)args->operand_count);
    for (int i = 1; i < arguments_input_count(args); i++)
        more[i - 1] = args->operands[i];
    options.open.load.heights.more_paths = more;
    return fell_convert(run->ctx, args->operands[0], outputs_of(args)[0], &options, err);
}

static int run_convert(session *run, arguments *args)
{
    fell_save_options saving = option_saving(args);
    char *const *outputs = outputs_of(args);
    const bool may_join =
        option_given(args, OPTION_FROM) ||
        fell_format_has(fell_format_of_path(args->operands[0]), FELL_READS_HEIGHTMAP);
    if (!outputs || outputs[1] || (arguments_input_count(args) > 1 && !may_join))
        return arguments_refuse(
            args, "give one output, after the input or with -o; only elevation tiles are joined");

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
    .synopsis = "IN... [-o] OUT [OPTION]...",
    .summary = "Write a map in another format, and upgrade old maps and WML",
    .details =
        "A .png is written as a picture and read as a heightmap. Standard output gets json unless\n"
        "--to says otherwise. From a .cfg to a .cfg, all terrain in the WML is upgraded.\n"
        "Several tiles of elevation data are joined.\n\n"
        "Examples:\n"
        "  fellmap convert island.txt island.tmx\n"
        "  fellmap convert Hamlets Hamlets.map --letter x=Gg^Vh\n"
        "  fellmap convert Hamlets.map old.map --to wesnoth-1.12\n"
        "  fellmap convert old/terrain.cfg new/terrain.cfg\n"
        "  fellmap convert N44W072.hgt hills.png --to openttd\n"
        "  fellmap convert N41E001.hgt.zip N42E001.hgt.zip pyrenees.scn --places towns.csv\n",
    .lists_formats = true,
    .min_operands = 1,
    .max_operands = INT_MAX,
    .input_operands = ALL_BUT_THE_OUTPUT,
    .options = (const option[]){OPTION_OUTPUT, OPTION_FORCE, INPUT_OPTIONS, OPTION_TO, OPTION_PAD,
                                OPTION_LOSSY, OPTION_DEPRECATED, OPTION_KEEP_CODES, OPTION_STYLE,
                                OPTION_VARIANTS, OPTION_CELL, OPTION_REGION, HEIGHTMAP_OPTIONS,
                                OPTION_PLANE, OPTION_TO_RANGE, OPTION_TILES, OPTION_PLACES,
                                OPTION_CLIMATE, OPTION_END},
    .run = run_convert,
};
