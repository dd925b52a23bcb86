/* A command's options and operands. */
#ifndef FELL_CLI_OPTIONS_H
#define FELL_CLI_OPTIONS_H

#include <fellmap/formats.h>
#include <fellmap/internal/error.h>

#include <glib.h>

enum {
    EXIT_DONE = 0,
    EXIT_REFUSED = 1,
    EXIT_USAGE = 2,
};

typedef enum option {
    OPTION_END,
    OPTION_OUTPUT,
    OPTION_SIZE,
    OPTION_SEED,
    OPTION_SEEDS,
    OPTION_ENGINE,
    OPTION_SET,
    OPTION_BASE,
    OPTION_SCRIPT,
    OPTION_BEST_OF,
    OPTION_PLAYERS,
    OPTION_ZOOM,
    OPTION_GRID,
    OPTION_BORDER,
    OPTION_EVALUATOR,
    OPTION_FROM,
    OPTION_TO,
    OPTION_LETTER,
    OPTION_PAD,
    OPTION_LOSSY,
    OPTION_DEPRECATED,
    OPTION_KEEP_CODES,
    OPTION_RAW_SIZE,
    OPTION_RESAMPLE,
    OPTION_UNITS,
    OPTION_RANGE,
    OPTION_Z_SCALE,
    OPTION_SEA_RISE,
    OPTION_VOIDS,
    OPTION_REPAIR,
    OPTION_SEA,
    OPTION_NO_HEIGHT_WARNING,
    OPTION_PLANE,
    OPTION_TO_RANGE,
    OPTION_BOX,
    OPTION_NODATA,
    OPTION_WATER_MASK,
    OPTION_NO_LAKES,
    OPTION_PLACES,
    OPTION_CLIMATE,
    OPTION_TILES,
    OPTION_COORDINATES,
    OPTION_OUTLINES,
    OPTION_STARTS,
    OPTION_AT,
    OPTION_AREA,
    OPTION_RADIUS,
    OPTION_LAYER,
    OPTION_TEXTURE,
    OPTION_UNDERGROUND,
    OPTION_LEFT,
    OPTION_TOP,
    OPTION_RIGHT,
    OPTION_BOTTOM,
    OPTION_NEW_SIZE,
    OPTION_FILL,
    OPTION_KEEP,
    OPTION_ALIGN,
    OPTION_RULE,
    OPTION_IGNORE_LOCATIONS,
    OPTION_REMOVE,
    OPTION_GIT,
    OPTION_PREFER,
    OPTION_MOVETYPE,
    OPTION_ADDON,
    OPTION_FORCE,
    OPTION_USER_DATA,
    OPTION_ADD,
    OPTION_TEMPLATE,
    OPTION_BLANK_SIZE,
    OPTION_BLANK_FILL,
    OPTION_HEIGHT,
    OPTION_POINT,
    OPTION_VERTEX,
    OPTION_LAND_AREA,
    OPTION_LAND_RADIUS,
    OPTION_BY,
    OPTION_TO_HEIGHT,
    OPTION_GRADE,
    OPTION_MAX_GRADE,
    OPTION_START_HEIGHT,
    OPTION_FIND,
    OPTION_STRUCTURES,
    OPTION_WHOLE,
    OPTION_LAND_SCALE,
    OPTION_TRIANGLE,
    OPTION_REASON,
    OPTION_PLUG,
    OPTION_CATCHMENT,
    OPTION_BREACH,
    OPTION_CONNECT,
    OPTION_TICKS,
    OPTION_FIRST_TICK,
    OPTION_STRENGTH,
    OPTION_NATURE_SEED,
    OPTION_DRY_RUN,
    OPTION_BUDGET,
    OPTION_OVERRIDE_LOCKS,
    OPTION_STEPS,
    OPTION_LIMIT,
    OPTION_CLEAR,
    OPTION_CODE,
    OPTION_UNLOCK,
    OPTION_YES,
    OPTION_VARIANTS,
    OPTION_STYLE,
    OPTION_CELL,
    OPTION_REGION,
    OPTION_SHRINK,
    OPTION_TINT,
    OPTION_CONTOURS,
    OPTION_SHOW_LOCKS,
    OPTION_MESH,
    OPTION_AS_PLAYED,
    OPTION_TIME,
    OPTION_IGNORE,
    OPTION_GITHUB,
    /* Every command takes the options from here on. */
    OPTION_TERRAIN,
    OPTION_GAME_DATA,
    OPTION_GAME_VERSION,
    OPTION_THREADS,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_COUNT,
} option;

/* What a command that reads maps can be told about them. */
#define INPUT_OPTIONS OPTION_FROM, OPTION_LETTER, OPTION_GRID, OPTION_BORDER
#define HEIGHTMAP_OPTIONS                                                                          \
    OPTION_RAW_SIZE, OPTION_RESAMPLE, OPTION_UNITS, OPTION_RANGE, OPTION_Z_SCALE, OPTION_SEA_RISE, \
        OPTION_VOIDS, OPTION_REPAIR, OPTION_SEA, OPTION_NO_HEIGHT_WARNING, OPTION_BOX,             \
        OPTION_NODATA, OPTION_WATER_MASK, OPTION_NO_LAKES

/* For `input_operands`: the last operand is the output, unless --output names that. */
#define ALL_BUT_THE_OUTPUT (-1)

typedef struct arguments arguments;
typedef struct session session;

typedef struct command {
    const char *name;
    const char *synopsis; /* What follows the name. */
    const char *summary;  /* For the list of commands. */
    const char *details;  /* The rest of its help, with an example. */
    bool lists_formats;   /* In its help. */
    int min_operands, max_operands;
    int input_operands;    /* So many of the first may name files that no output is to replace. */
    const option *options; /* Ends with OPTION_END. */
    int (*run)(session *run, arguments *args);
} command;

/*
 * The getters below report a malformed value themselves, and set `wrong`. So a command reads all
 * its options and then looks at `wrong` once.
 */
struct arguments {
    const command *command;
    const option *allowed; /* The command's options, or those of its operation. */
    char **operands;
    int operand_count;
    char **values[OPTION_COUNT]; /* Each time that an option was given. */
    gboolean flags[OPTION_COUNT];
    fell_grid grid;
    int32_t border;
    const char *layer; /* As in fell_load_options. */
    fell_import_options heights;
    bool wrong;
};

/* `argv[0]` is the command's name. Release `args` whatever the outcome. */
void arguments_parse(arguments *args, const command *chosen, char **argv);
void arguments_release(arguments *args);
void command_print_help(const command *chosen);

/* How many of the first operands name files that no output is to replace. */
int arguments_input_count(const arguments *args);
/* The operands from `first` on and the command's own options, as one line. Free it with g_free. */
char *arguments_describe(const arguments *args, int first);

/* Reports wrong usage, once, and returns EXIT_USAGE. */
int arguments_refuse(arguments *args, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same for an unknown operation, once all the known ones have been offered. */
int arguments_refuse_operation(arguments *args, const fell_suggestion *offered);

/* For a command with several operations: refuses the options that one of them does not take. */
void arguments_allow_only(arguments *args, const char *operation, const option *allowed);

/* Whether the command, or its operation, takes the option of that name. */
bool arguments_allow(const arguments *args, const char *name, size_t length);

bool option_given(const arguments *args, option which);
/* The last value given, or NULL. */
const char *option_text(const arguments *args, option which);

/*
 * Reads whole numbers that are joined by the characters of `separators`: "x" reads 3x4. Returns
 * whether the option was given and well-formed.
 */
bool option_numbers(arguments *args, option which, const char *separators, int32_t *numbers);
/* The same for one of the values of an option that is repeated. */
bool option_parse_numbers(arguments *args, option which, const char *text, const char *separators,
                          int32_t *numbers);
bool option_rect(arguments *args, option which, fell_rect *rect);
/* A number with up to `places` decimals, times 10 for each of them. */
bool option_decimal(arguments *args, option which, int places, int32_t *number);
bool option_wide_decimal(arguments *args, option which, int places, int64_t *number);
/* One bit for each choice that was given. */
unsigned option_choices(arguments *args, option which);
/* 0 if the option was not given. */
int32_t option_positive(arguments *args, option which);
/* The value's place among the option's choices, or -1 if it was not given. */
int option_choice(arguments *args, option which);

fell_import_options option_importing(arguments *args);
/* Leaves out --resample, which is the import's unless a command says otherwise. */
fell_export_options option_exporting(arguments *args);
/* All options about the output. */
fell_save_options option_saving(arguments *args);

#endif
