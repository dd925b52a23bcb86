#include "balance_report.h"

#include <fellmap/internal/entry.h>

#include <string.h>

enum {
    DEFAULT_MOVES = 5
};

/* Between them these differ in all that terrain can do. The moves are those of typical units. */
static const char *const default_movements[] = {
    "smallfoot:5", "mounted:8", "woodland:5", "dwarvishfoot:4", "swimmer:6", "fly:8", NULL};

static void release_weighing(void *data)
{
    weighing *w = data;
    g_free(w->movement);
    fell_balance_release(&w->survey);
}

static int32_t moves_of(const char *movement)
{
    for (const char *const *spec = default_movements; *spec; spec++)
        if (g_str_has_prefix(*spec, movement) && (*spec)[strlen(movement)] == ':')
            return fell_location_side(*spec + strlen(movement) + 1);
    return DEFAULT_MOVES;
}

static fell_status add_movement(GArray *all, const fell_terrain_set *terrain, const char *spec,
                                fell_error *err)
{
    g_auto(GStrv) parts = g_strsplit(*spec ? spec : ":", ":", 2);
    const bool wants_all = strcmp(parts[0], "all") == 0;
    const guint before = all->len;
    fell_suggestion suggestion = {.word = parts[0]};
    const char *name;
    for (size_t i = 0; terrain && (name = fell_terrain_set_movement(terrain, i)); i++) {
        fell_suggestion_offer(&suggestion, name);
        if (wants_all || strcmp(name, parts[0]) == 0)
            g_array_append_val(
                all, ((weighing){g_strdup(name), .moves = parts[1] ? fell_location_side(parts[1])
                                                                   : moves_of(name)}));
    }
    if (all->len > before)
        return FELL_OK;

    fell_error_set(err, FELL_ERROR_INPUT, "there is no movement type '%s'", parts[0]);
    if (suggestion.best)
        fell_error_hint(err, "did you mean '%s'?", suggestion.best);
    else
        fell_error_hint(err, "'fellmap terrain show %s' lists them",
                        fell_terrain_set_has_costs(terrain) ? "ID --terrain SET" : "Gg");
    return FELL_ERROR_INPUT;
}

typedef struct territory {
    const fell_balance *survey;
    size_t width;
    uint32_t colors[FELL_MAX_BALANCE_SIDES];
} territory;

static fell_highlight highlight_owner(void *user, fell_point cell)
{
    const territory *t = user;
    const int8_t *owner = &t->survey->owners[(size_t)cell.y * t->width + (size_t)cell.x];
    if (*owner < 0)
        return (fell_highlight){.tint = *owner == FELL_NOBODY ? 0x90101014 : 0};
    return (fell_highlight){.tint = 0x60000000 | (t->colors[*owner] & 0xFFFFFF)};
}

static fell_status draw_territory(session *run, const arguments *args,
                                  const fell_document *document, const fell_balance *survey,
                                  fell_save_options saving, fell_error *err)
{
    const fell_view *view = fell_map_view(fell_document_map(document));
    territory t = {survey, .width = (size_t)fell_view_bounds(view, FELL_PLANE_TERRAIN).width};
    fell_document_set_colors(document, &saving.picture);
    for (size_t i = 0; i < survey->side_count; i++) {
        const int32_t side = survey->sides[i].number;
        const uint32_t own = (size_t)side <= saving.picture.side_color_count
                                 ? saving.picture.side_colors[side - 1]
                                 : 0;
        t.colors[i] = own ? own : fell_side_color(side);
    }

    saving.format = "png";
    saving.picture.locations = true;
    /* Territories are easier to tell apart on flat colors. */
    if (saving.picture.style == FELL_STYLE_AUTO && !fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        saving.picture.style = FELL_STYLE_COLOR;
    saving.picture.highlight = highlight_owner;
    saving.picture.user = &t;
    return save_map(run, document, args->values[OPTION_OUTPUT], &saving, err);
}

static void warn_of_guesses(session *run, const fell_document *document)
{
    const fell_view *view = fell_map_view(fell_document_map(document));
    for (size_t i = 0; fell_document_terrain(document) && i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        if (fell_terrain_set_describe(fell_document_terrain(document), &entry).known)
            continue;
        fell_error warning;
        fell_error_set(&warning, FELL_OK,
                       "unknown terrain '%s' counts as costing 1 and giving no defense",
                       fell_entry_join(&entry).text);
        session_tell(run, &warning);
    }
}

static fell_status balance(session *run, const arguments *args, const fell_save_options *saving,
                           fell_error *err)
{
    g_autoptr(fell_document) document = NULL;
    FELL_TRY(open_map(run, args, args->operands[0], &document, err));
    const fell_view *view = fell_map_view(fell_document_map(document));
    const fell_terrain_set *terrain = fell_document_terrain(document);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(weighing));
    g_array_set_clear_func(all, release_weighing);
    for (char **spec = args->values[OPTION_MOVETYPE]; spec && *spec; spec++)
        FELL_TRY(add_movement(all, terrain, *spec, err));
    if (all->len == 0 && fell_terrain_set_has_costs(terrain))
        FELL_TRY(add_movement(all, terrain, "all", err));
    else if (all->len == 0)
        for (const char *const *spec = default_movements; *spec; spec++)
            add_movement(all, terrain, *spec, NULL);
    if (all->len == 0)
        g_array_append_val(all, ((weighing){.moves = DEFAULT_MOVES}));
    warn_of_guesses(run, document);

    weighing *weighings = &g_array_index(all, weighing, 0);
    for (run->parts = all->len; run->part < run->parts; run->part++) {
        weighing *w = &weighings[run->part];
        FELL_TRY(
            fell_view_balance(run->ctx, view, terrain, w->movement, w->moves, &w->survey, err));
    }
    run->part = 0;
    run->parts = 1;
    if (weighings->survey.side_count == 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the map has no start, so there is nothing to weigh");
    fell_symmetry_match likeness;
    FELL_TRY(fell_view_find_symmetry(run->ctx, view, terrain, &likeness, err));
    session_clear_bar(run);
    if (run->report)
        balance_report(run, weighings, all->len, &likeness);
    else if (g_strcmp0(option_text(args, OPTION_OUTPUT), "-") != 0)
        balance_print(weighings, all->len, &likeness);
    return option_given(args, OPTION_OUTPUT)
               ? draw_territory(run, args, document, &weighings->survey, *saving, err)
               : FELL_OK;
}

static int run_balance(session *run, arguments *args)
{
    for (char **spec = args->values[OPTION_MOVETYPE]; spec && *spec; spec++) {
        const char *moves = strchr(*spec, ':');
        if (moves && !g_ascii_string_to_signed(moves + 1, 10, 1, FELL_IMPASSABLE - 1, NULL, NULL))
            return arguments_refuse(args, "a unit has 1 to %d moves, not '%s'", FELL_IMPASSABLE - 1,
                                    moves + 1);
    }

    const fell_save_options saving = option_saving(args);
    const int code = option_given(args, OPTION_OUTPUT) ? check_picture_outputs(run, args)
                     : args->wrong                     ? EXIT_USAGE
                                                       : EXIT_DONE;
    fell_error err;
    return code != EXIT_DONE ? code : session_finish(run, balance(run, args, &saving, &err), &err);
}

const command balance_command = {
    .name = "balance",
    .synopsis = "MAP [-o TERRITORY.png] [OPTION]...",
    .summary = "Weigh how fair a map is for each side and movement type",
    .details = "A village or a cell is a side's if it gets there in fewer turns than any other. "
               "Defense is the\n"
               "mean along its quickest ways. The picture shows the first movement type. The "
               "default types are\n"
               "smallfoot:5, mounted:8, woodland:5, dwarvishfoot:4, swimmer:6 and fly:8 on "
               "Wesnoth's terrain,\n"
               "and else all that the terrain set has, with 5 moves.\n\n"
               "Example:\n  fellmap balance duel.map --movetype mounted:8 -o territory.png\n",
    .min_operands = 1,
    .max_operands = 1,
    .input_operands = 1,
    .options =
        (const option[]){OPTION_MOVETYPE, OPTION_OUTPUT, OPTION_FORCE, OPTION_STYLE, OPTION_CELL,
                         OPTION_COORDINATES, OPTION_OUTLINES, INPUT_OPTIONS, OPTION_END},
    .run = run_balance,
};
