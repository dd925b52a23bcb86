#include "formats/wesnoth/drags.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/rect.h>

#include <stdlib.h>
#include <string.h>

/* A line of the log, which has these six numbers. Its hexes are those of the map before it was ever
 * resized, flipped or turned. */
typedef struct logged_move {
    uint32_t hash;  /* Of the tag and its name. */
    uint32_t index; /* Of the position. It decides only among those that are otherwise alike. */
    fell_point from, to;
} logged_move;

/* A patch that is one hex, and whose numbers can be traced. */
typedef struct typed_hex {
    uint32_t hash, index;
    fell_point written; /* In the view. */
    fell_drag drag;
} typed_hex;

typedef struct hex_search {
    const fell_expansion *expansion;
    fell_motion motion;
    uint32_t positions;
    GArray *hexes;
} hex_search;

static bool trace_numbers(const fell_expansion *expansion, const fell_wml_patch *patch,
                          fell_slice numbers[FELL_AXES])
{
    fell_point cell;
    if (!fell_patch_cell(patch, &cell))
        return false;
    for (int axis = 0; axis < FELL_AXES; axis++) {
        const fell_bound *bound = &patch->axes[axis].low;
        numbers[axis] = fell_expansion_trace(expansion, bound->start, bound->end);
    }
    return numbers[FELL_AXIS_X].source && numbers[FELL_AXIS_Y].source;
}

/* They may be from two readings of the add-on. */
static bool are_same_numbers(const fell_slice a[FELL_AXES], const fell_slice b[FELL_AXES])
{
    for (int axis = 0; axis < FELL_AXES; axis++)
        if (a[axis].start != b[axis].start ||
            (a[axis].source != b[axis].source &&
             !fell_path_is_same_file(a[axis].source->name, b[axis].source->name)))
            return false;
    return true;
}

const fell_drag *fell_drags_find(const GArray *drags, const fell_expansion *expansion,
                                 const fell_wml_patch *patch)
{
    fell_slice numbers[FELL_AXES];
    if (!drags || drags->len == 0 || !trace_numbers(expansion, patch, numbers))
        return NULL;
    for (guint i = 0; i < drags->len; i++)
        if (are_same_numbers(g_array_index(drags, fell_drag, i).numbers, numbers))
            return &g_array_index(drags, fell_drag, i);
    return NULL;
}

const char *fell_placement_name(const fell_tag *tag)
{
    static const char *const keys[] = {"id", "text", "type", "image", "name", "terrain", "halo"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (*fell_tag_text(tag, keys[i]))
            return fell_tag_text(tag, keys[i]);
    return "";
}

fell_motion fell_placing_motion(const fell_placing *placing)
{
    const fell_wesnoth_file *file = placing->origin->state;
    const fell_motion back = fell_motion_inverse(&file->saved_motion);
    return fell_motion_then(&back, &placing->motion);
}

static uint32_t hash_of(const char *kind, const char *name)
{
    return g_str_hash(kind) * 31 + g_str_hash(name);
}

static const char *saved_log(const fell_origin *origin)
{
    const fell_wesnoth_file *file = origin->state;
    const char *log = file->saved_moves ? file->saved_moves : origin->saved_moves;
    return log ? log : "";
}

bool fell_drags_are_pending(const fell_origin *origin, const fell_view *view)
{
    const fell_wesnoth_file *file = origin->state;
    g_autofree char *log = NULL;
    return file->scenario_path && (fell_view_placement_moves(view, &log, NULL) != FELL_OK ||
                                   strcmp(log, saved_log(origin)) != 0);
}

static void collect_hexes(void *user, const fell_wml_position *position)
{
    hex_search *search = user;
    typed_hex hex = {.hash = hash_of(position->tag->name, fell_placement_name(position->tag)),
                     .index = search->positions++};
    for (guint i = 0; i < position->patches->len; i++) {
        const fell_wml_patch *patch = &g_array_index(position->patches, fell_wml_patch, i);
        if (!trace_numbers(search->expansion, patch, hex.drag.numbers))
            continue;
        fell_patch_cell(patch, &hex.written);
        hex.drag.to = hex.written = fell_motion_of_cell(&search->motion, hex.written);
        g_array_append_val(search->hexes, hex);
    }
}

static fell_point read_cell(char **at, const fell_motion *motion)
{
    int32_t numbers[FELL_AXES];
    for (int axis = 0; axis < FELL_AXES; axis++) {
        const gint64 number = g_ascii_strtoll(*at, at, 10);
        numbers[axis] = (int32_t)CLAMP(number, -FELL_FAR_OFF, FELL_FAR_OFF);
    }
    return fell_motion_of_cell(motion, (fell_point){numbers[FELL_AXIS_X], numbers[FELL_AXIS_Y]});
}

/* Its hexes come out as those of the view, which has made this motion. */
static logged_move read_move(char *line, const fell_motion *motion)
{
    logged_move move;
    move.hash = (uint32_t)g_ascii_strtoull(line, &line, 10);
    move.index = (uint32_t)g_ascii_strtoull(line, &line, 10);
    move.from = read_cell(&line, motion);
    move.to = read_cell(&line, motion);
    return move;
}

/* False if nothing of that name stands where the move starts. */
static bool replay(GArray *hexes, logged_move move)
{
    typed_hex *all = (typed_hex *)(void *)hexes->data;
    const typed_hex *best = NULL;
    for (guint i = 0; i < hexes->len; i++)
        if (all[i].hash == move.hash && fell_point_equal(all[i].drag.to, move.from) &&
            (!best ||
             llabs((int64_t)all[i].index - move.index) < llabs((int64_t)best->index - move.index)))
            best = &all[i];

    for (guint i = 0; best && i < hexes->len; i++)
        if (are_same_numbers(all[i].drag.numbers, best->drag.numbers))
            all[i].drag.to = move.to;
    return best != NULL;
}

/* Returns how many moves are lost. One that cannot be taken back needs it no more. */
static size_t replay_difference(GArray *hexes, const char *saved_text, const char *text,
                                const fell_motion *motion)
{
    g_auto(GStrv) saved = g_strsplit(saved_text, "\n", -1);
    g_auto(GStrv) now = g_strsplit(text, "\n", -1);
    guint shared = 0;
    while (saved[shared] && now[shared] && strcmp(saved[shared], now[shared]) == 0)
        shared++;

    for (guint i = g_strv_length(saved); i-- > shared;) {
        const logged_move move = read_move(saved[i], motion);
        replay(hexes, (logged_move){move.hash, move.index, move.to, move.from});
    }
    size_t lost = 0;
    for (guint i = shared; now[i]; i++)
        lost += !replay(hexes, read_move(now[i], motion));
    return lost;
}

fell_status fell_drags_list(const fell_placing *placing, const fell_wml_scenario *scenario,
                            GArray *drags, size_t *lost, fell_error *err)
{
    g_autofree char *log = NULL;
    fell_motion tracked;
    *lost = 0;
    FELL_TRY(fell_view_placement_moves(placing->view, &log, err));
    FELL_TRY(fell_view_motion(placing->view, &tracked, err));
    if (!scenario->tag || strcmp(log, saved_log(placing->origin)) == 0)
        return FELL_OK;

    g_autoptr(GArray) hexes = g_array_new(FALSE, FALSE, sizeof(typed_hex));
    hex_search search = {&scenario->build->tree.expansion, fell_placing_motion(placing), 0, hexes};
    fell_wml_scenario_visit(scenario, scenario->tag,
                            &(fell_position_visitor){.position = collect_hexes, .user = &search});
    *lost = replay_difference(hexes, saved_log(placing->origin), log, &tracked);

    for (guint i = 0; i < hexes->len; i++) {
        const typed_hex *hex = &g_array_index(hexes, typed_hex, i);
        if (!fell_point_equal(hex->drag.to, hex->written))
            g_array_append_val(drags, hex->drag);
    }
    return FELL_OK;
}

fell_status fell_drags_log(const fell_placement_move *move, fell_error *err)
{
    g_autofree char *log = NULL;
    fell_motion tracked;
    FELL_TRY(fell_view_placement_moves(move->placing.view, &log, err));
    FELL_TRY(fell_view_motion(move->placing.view, &tracked, err));

    const fell_motion back = fell_motion_inverse(&tracked);
    const fell_point from = fell_motion_of_cell(&back, move->from);
    const fell_point to = fell_motion_of_cell(&back, move->to);
    const fell_placement *moved = move->placement;
    g_autofree char *longer = g_strdup_printf("%s%s%u %u %d %d %d %d", log, *log ? "\n" : "",
                                              hash_of(moved->kind, moved->name ? moved->name : ""),
                                              moved->index, from.x, from.y, to.x, to.y);
    return fell_edit_set_record(move->edit, FELL_RECORD_MOVES, longer, strlen(longer), err);
}
