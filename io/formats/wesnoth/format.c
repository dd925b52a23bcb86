/* Wesnoth's maps, masks and scenarios as formats, one for each dialect. */
#include "assets/wesnoth/conventions.h"
#include "assets/wesnoth/scenario/sides.h"
#include "base/commit.h"
#include "base/system.h"
#include "formats/wesnoth/project.h"
#include "formats/wesnoth/survey.h"

#include <string.h>

extern const fell_format fell_format_wesnoth, fell_format_wesnoth_1_12, fell_format_wesnoth_1_3_2,
    fell_format_wesnoth_1_3_1, fell_format_wesnoth_letters;

static const fell_format *const dialects[] = {
    [FELL_DIALECT_LETTERS] = &fell_format_wesnoth_letters,
    [FELL_DIALECT_UNLAYERED] = &fell_format_wesnoth_1_3_1,
    [FELL_DIALECT_LAYERED] = &fell_format_wesnoth_1_3_2,
    [FELL_DIALECT_HEADER] = &fell_format_wesnoth_1_12,
    [FELL_DIALECT_CURRENT] = &fell_format_wesnoth,
};

fell_dialect fell_format_dialect(const fell_format *format)
{
    for (fell_dialect dialect = FELL_DIALECT_LETTERS; dialect <= FELL_DIALECT_CURRENT; dialect++)
        if (dialects[dialect] == format)
            return dialect;
    return FELL_DIALECT_UNKNOWN;
}

const char *fell_dialect_name(fell_dialect dialect)
{
    return dialect ? dialects[dialect]->name : "";
}

bool fell_wml_is_likely(const fell_source *source)
{
    return strstr(source->text, "[/") && strchr(source->text, '=');
}

static bool has_scenario_text(const fell_source *source)
{
    static const char *const signs[] = {"map_data", "map_file", "[/scenario]", "[/multiplayer]"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(source->text, signs[i]))
            return strstr(source->text, "[/") != NULL;
    return false;
}

/* Old maps have no suffix, and neither have the files that git hands its drivers. */
static fell_confidence sniff(const fell_sniffing *sniffing)
{
    const fell_format *by_suffix = sniffing->by_suffix;
    if (by_suffix && (!fell_format_has(by_suffix, FELL_WRITES_LETTERS) || sniffing->has_database))
        return FELL_CONFIDENCE_NONE;

    /* Unlike plain text, the rows have commas, or in the oldest dialect a 1 for the first start. */
    const fell_source *source = sniffing->source;
    if (!by_suffix && has_scenario_text(source))
        return FELL_CONFIDENCE_LIKELY;
    if (strpbrk(source->text, sniffing->has_database ? "," : ",1") &&
        (fell_map_text_is_likely(source) || strstr(source->text, "map_data")))
        return FELL_CONFIDENCE_LIKELY;
    return FELL_CONFIDENCE_FALLBACK;
}

/* Most WML has nothing to do with terrain. */
static bool is_relevant(const fell_sniffing *sniffing)
{
    static const char *const signs[] = {"map_data",  "map_file",   "mask",       "terrain_type]",
                                        "[terrain]", "[movetype]", "[scenario]", "[multiplayer]"};
    const fell_source *source = sniffing->source;
    if (!sniffing->by_suffix)
        return !fell_wml_is_likely(source) && fell_map_text_is_likely(source);
    if (!fell_path_ends_in(sniffing->path, ".cfg"))
        return true;

    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(source->text, signs[i]))
            return true;
    return false;
}

static bool is_scenario(const fell_reading *reading)
{
    return fell_path_ends_in(reading->path, ".cfg") || has_scenario_text(reading->source);
}

/* Makes the file that a scenario names the document's own. Takes `path`. */
static fell_status enter_file(const fell_reading *reading, char *path, fell_error *err)
{
    fell_origin *origin = reading->origin;
    fell_file_release(&origin->source);
    g_clear_pointer(&origin->lock, fell_file_lock_destroy);
    g_free(origin->path);
    origin->path = path;
    fell_commit_recover(reading->ctx, path);

    if (reading->access == FELL_ACCESS_WRITE && fell_system_can_write(path))
        FELL_TRY(fell_file_lock_take(reading->ctx, path, "map", &origin->lock, err));
    return fell_file_read(reading->ctx, path, FELL_MAX_MAP_TEXT, &origin->source, err);
}

static int count_line_ends(const fell_source *source, size_t end)
{
    int count = 0;
    for (size_t i = 0; i < end; i++)
        count +=
            source->text[i] == '\n' || (source->text[i] == '\r' && source->text[i + 1] != '\n');
    return count;
}

/* Narrows the text to the scenario's map, after going on to the file that holds it. */
static fell_status enter_scenario(const fell_reading *reading, fell_wesnoth_file *file,
                                  fell_error *err)
{
    fell_origin *origin = reading->origin;
    g_auto(fell_project) project = {0};
    FELL_TRY(fell_project_open(reading->ctx, reading->assets, origin->path, &origin->source,
                               &project, err));
    if (project.opened.scenario.tag) {
        origin->side_colors = fell_wml_scenario_side_colors(&project.opened.scenario);
        origin->is_scripted = !fell_tag_is(project.opened.scenario.tag, "multiplayer");
    }
    origin->container = strcmp(origin->path, "-") != 0 ? g_strdup(origin->path) : NULL;
    file->scenario_path = g_strdup(origin->path);

    const fell_slice rows = project.map.rows;
    if (origin->is_in_memory || rows.source == project.file)
        FELL_TRY(fell_file_copy(project.file, FELL_MAX_MAP_TEXT, &file->scenario_text, err));
    if (rows.source != project.file) {
        FELL_TRY(fell_file_copy(project.file, FELL_MAX_MAP_TEXT, &origin->container_source, err));
        origin->container_source.name = file->scenario_path;
        FELL_TRY(
            enter_file(reading, g_strdup(rows.source ? rows.source->name : project.map.path), err));
    }
    file->text.end = origin->source.size;
    if (!rows.source)
        return FELL_OK;

    if (rows.source->size != origin->source.size)
        return FELL_FAIL(err, FELL_ERROR_IO, "'%s' has changed while it was being read",
                         origin->path);
    file->text.lines_before = count_line_ends(rows.source, rows.start);
    file->text.start = origin->cells_start = rows.start;
    file->text.end = origin->cells_end = rows.end;
    origin->extras = g_strdup("the scenario around its map");
    return FELL_OK;
}

static fell_status read_map(fell_reading *reading, fell_error *err)
{
    fell_origin *origin = reading->origin;
    fell_wesnoth_file *file = g_new0(fell_wesnoth_file, 1);
    origin->state = file;
    file->assets = reading->assets;
    file->saved_motion.grid = FELL_GRID_HEX;
    file->letters = g_strdupv((char **)reading->options->letters);
    file->text = (fell_map_text){
        .ctx = reading->ctx,
        .source = &origin->source,
        .end = origin->source.size,
        .dialect =
            reading->options->format ? fell_format_dialect(origin->format) : FELL_DIALECT_UNKNOWN,
        .is_mask = fell_path_ends_in(reading->path, ".mask"),
        .letters = (const char *const *)file->letters,
        .keeps_masks_bare = reading->keeps_masks_bare,
    };

    if (is_scenario(reading))
        FELL_TRY(enter_scenario(reading, file, err));
    FELL_TRY(fell_map_text_read(&file->text, &reading->map, err));

    file->text.ctx = NULL;
    origin->format = dialects[file->text.dialect];
    origin->is_mask = file->text.is_mask;
    origin->is_bare = file->text.bare;
    origin->has_placements = true;
    file->saved_bounds = fell_view_bounds(fell_map_view(reading->map), FELL_PLANE_TERRAIN);
    const GArray *rows = file->text.rows;
    origin->rows = (fell_span){g_array_index(rows, fell_row, 0).start,
                               g_array_index(rows, fell_row, rows->len - 1).end};
    return FELL_OK;
}

static void release(void *state)
{
    fell_wesnoth_file *file = state;
    fell_map_text_release(&file->text);
    fell_file_release(&file->scenario_text);
    g_free(file->saved_moves);
    g_free(file->scenario_path);
    g_strfreev(file->letters);
    g_free(file);
}

#define SHARED                                                                                 \
    .capabilities = FELL_HOLDS_TERRAIN | FELL_CAN_PAD, .game = FELL_WESNOTH, .read = read_map, \
    .release = release, .write = fell_wesnoth_write, .rewrite = fell_wesnoth_rewrite,          \
    .losses = fell_wesnoth_rewrite, .check = fell_wesnoth_check, .guard = fell_wesnoth_guard,  \
    .placements = fell_wesnoth_list_placements, .move_placement = fell_wesnoth_move_placement, \
    .max_cells = FELL_WESNOTH_MAX_CELLS

const fell_format fell_format_wesnoth = {
    .name = FELL_WESNOTH,
    .title = "Wesnoth",
    .suffixes = {".map", ".mask", ".cfg"},
    .mask_suffix = ".mask",
    .sniff = sniff,
    .is_relevant = is_relevant,
    .survey = fell_wesnoth_survey,
    .end_survey = fell_wesnoth_end_survey,
    .upgrade = fell_wesnoth_upgrade,
    SHARED,
};

#define DIALECT(id, era)                           \
    const fell_format fell_format_wesnoth_##id = { \
        .name = FELL_WESNOTH "-" era,              \
        .title = "Wesnoth " era,                   \
        .suffixes = {".map"},                      \
        .parent = &fell_format_wesnoth,            \
        SHARED,                                    \
    }

DIALECT(1_12, "1.12");
DIALECT(1_3_2, "1.3.2");
DIALECT(1_3_1, "1.3.1");
DIALECT(letters, "letters");
