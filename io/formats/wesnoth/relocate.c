/*
 * Most patches stay rectangles of hexes, and then only their numbers change, each where it was
 * typed. An odd shift, a flip or a turn can break one up, since half of its columns slide. Both
 * lists are then written anew, with a run of hexes for each column.
 */
#include "formats/wesnoth/relocate.h"

#include <fellmap/internal/rect.h>

#include <string.h>

typedef enum patch_fate {
    STAYS_WHOLE,
    BREAKS_UP,
    IS_STUCK,
} patch_fate;

typedef struct relocator {
    const fell_expansion *expansion;
    const fell_wml_position *position;
    const fell_reshape *reshape;
    const GArray *drags;
    fell_relocation result;
} relocator;

static fell_point moved(const fell_reshape *reshape, int32_t x, int32_t y)
{
    return fell_motion_of_cell(&reshape->motion, (fell_point){x, y});
}

/* Whether columns stay columns. A hex's new x then follows from its old x alone. */
static bool keeps_columns(const fell_reshape *reshape)
{
    return reshape->motion.turns % 3 == 0;
}

/* The same for rows. */
static bool keeps_rows(const fell_reshape *reshape)
{
    return keeps_columns(reshape) && moved(reshape, 0, 0).y == moved(reshape, 1, 0).y;
}

static bool reverses(const fell_reshape *reshape, int axis)
{
    return (reshape->motion.turns == 3) != (axis == FELL_AXIS_X && reshape->motion.mirrored);
}

bool fell_reshape_is_even_shift(const fell_reshape *reshape)
{
    return !reshape->motion.mirrored && !reshape->motion.turns && keeps_rows(reshape);
}

static void release_edit(void *edit)
{
    g_free(((fell_text_edit *)edit)->text);
}

GArray *fell_text_edits_create(void)
{
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(fell_text_edit));
    g_array_set_clear_func(edits, release_edit);
    return edits;
}

static patch_fate stick(relocator *r, const char *obstacle)
{
    r->result.obstacle = r->result.obstacle ? r->result.obstacle : obstacle;
    return IS_STUCK;
}

static bool has_kind(const fell_coordinate *coordinate, fell_bound_kind kind)
{
    return coordinate->low.kind == kind || coordinate->high.kind == kind;
}

static bool is_single(const fell_coordinate *coordinate)
{
    return fell_coordinate_is_literal(coordinate) &&
           coordinate->high.value <= coordinate->low.value;
}

/* Such as "recall", and the 0 or -1 that stands for nowhere. */
static bool is_nowhere(const relocator *r, const fell_wml_patch *patch)
{
    const int32_t min =
        r->position->kind == FELL_POSITION_UNIT || r->position->kind == FELL_POSITION_VALUE;
    for (int axis = 0; axis < FELL_AXES; axis++) {
        const fell_coordinate *given = &patch->axes[axis];
        if (has_kind(given, FELL_BOUND_WORD) ||
            (given->low.kind == FELL_BOUND_NUMBER && given->low.value < min &&
             r->position->kind != FELL_POSITION_ANCHOR))
            return true;
    }
    return false;
}

static patch_fate judge(relocator *r, const fell_wml_patch *patch)
{
    const fell_coordinate *x = &patch->axes[FELL_AXIS_X];
    const fell_coordinate *y = &patch->axes[FELL_AXIS_Y];
    if (has_kind(x, FELL_BOUND_FORMULA) || has_kind(y, FELL_BOUND_FORMULA))
        return stick(r, "this position is worked out by arithmetic");
    if (is_nowhere(r, patch) || (is_single(x) && is_single(y)))
        return STAYS_WHOLE;

    const bool needs_x = has_kind(x, FELL_BOUND_NUMBER);
    const bool needs_y = has_kind(y, FELL_BOUND_NUMBER);
    const bool is_open_ended[FELL_AXES] = {needs_x && !fell_coordinate_is_literal(x),
                                           needs_y && !fell_coordinate_is_literal(y)};
    for (int axis = 0; axis < FELL_AXES; axis++)
        if (is_open_ended[axis] && reverses(r->reshape, axis))
            return stick(r, "one end of this range is a variable, so it cannot be turned around");
    if ((!needs_x && !needs_y) ||
        (keeps_columns(r->reshape) && (!needs_y || is_single(x) || keeps_rows(r->reshape))))
        return STAYS_WHOLE;

    if (has_kind(x, FELL_BOUND_VARIABLE) || has_kind(y, FELL_BOUND_VARIABLE) ||
        r->position->kind >= FELL_POSITION_VALUE)
        return stick(r,
                     "where this goes depends on its other coordinate, which is not a number here");
    return BREAKS_UP;
}

/* Units cannot be in the border, so for these that is off the map too. */
static bool is_about_units(const fell_wml_position *position)
{
    static const char *const tags[] = {"filter",  "filter_second", "have_unit", "teleport",
                                       "village", "move_unit",     NULL};
    return position->kind == FELL_POSITION_UNIT || g_strv_contains(tags, position->tag->name);
}

static bool is_cropped(const relocator *r, const fell_wml_patch *patch)
{
    const fell_rect before = r->reshape->before;
    const fell_rect after = r->reshape->after;
    const int32_t ring = is_about_units(r->position);
    const fell_rect kept = {ring, ring, after.width - 2 * ring, after.height - 2 * ring};
    const fell_drag *drag = fell_drags_find(r->drags, r->expansion, patch);
    if (drag)
        return !fell_rect_has_point(kept, drag->to);

    fell_rect area;
    if (r->position->kind > FELL_POSITION_UNIT || is_nowhere(r, patch) ||
        !fell_patch_rect(patch, before, &area))
        return false;

    area = fell_rect_intersection(area, (fell_rect){1, 1, before.width - 2, before.height - 2});
    return !fell_rect_is_empty(area) && fell_rect_is_empty(fell_rect_intersection(
                                            fell_motion_of_rect(&r->reshape->motion, area), kept));
}

static void set_bound(relocator *r, const fell_bound *bound, int32_t value)
{
    if (bound->kind != FELL_BOUND_NUMBER)
        return;
    /* What moves off the map stops at 0, since a list takes a '-' for a range. What is infinite
     * stays so. */
    if (value != bound->value && r->position->kind != FELL_POSITION_ANCHOR)
        value = MAX(value, 0);
    const bool stays =
        value == bound->value || (bound->value == FELL_FAR_OFF && value > FELL_FAR_OFF / 2);
    const fell_slice slice = fell_expansion_trace(r->expansion, bound->start, bound->end);
    /* Zeros in front stay, so that moving back gives the same text. */
    const char *old = r->expansion->text->str + bound->start;
    const int zeros = (int)MIN(strspn(old, "0"), bound->end - bound->start - 1);
    if (slice.source)
        g_array_append_val(
            r->result.edits,
            ((fell_text_edit){slice, stays ? NULL : g_strdup_printf("%.*s%d", zeros, old, value)}));
    else if (!stays)
        stick(r, "this number is put together from several parts");
}

/* Where the bounds of a patch that stays whole go. */
static void move_bounds(const relocator *r, const fell_wml_patch *patch, int32_t low[FELL_AXES],
                        int32_t high[FELL_AXES])
{
    const fell_coordinate *x = &patch->axes[FELL_AXIS_X];
    const fell_coordinate *y = &patch->axes[FELL_AXIS_Y];
    const fell_drag *drag = fell_drags_find(r->drags, r->expansion, patch);
    const fell_point first = drag ? drag->to : moved(r->reshape, x->low.value, y->low.value);
    const fell_point last = drag ? drag->to
                                 : moved(r->reshape, is_single(x) ? x->low.value : x->high.value,
                                         is_single(y) ? y->low.value : y->high.value);
    const int32_t ends[FELL_AXES][2] = {{first.x, last.x}, {first.y, last.y}};
    for (int axis = 0; axis < FELL_AXES; axis++) {
        low[axis] = ends[axis][reverses(r->reshape, axis)];
        high[axis] = ends[axis][!reverses(r->reshape, axis)];
        /* A range that runs backward is its first number to the game, and stays as it is written.
         */
        const fell_coordinate *given = &patch->axes[axis];
        high[axis] += is_single(given) ? given->high.value - given->low.value : 0;
    }
}

static void edit_numbers(relocator *r, const fell_wml_patch *patch, bool moves)
{
    int32_t low[FELL_AXES];
    int32_t high[FELL_AXES];
    move_bounds(r, patch, low, high);
    for (int axis = 0; axis < FELL_AXES; axis++) {
        const fell_coordinate *given = &patch->axes[axis];
        set_bound(r, &given->low, moves ? low[axis] : given->low.value);
        if (given->high.start != given->low.start)
            set_bound(r, &given->high, moves ? high[axis] : given->high.value);
    }
}

static void append_range(GString *list, int32_t low, int32_t high)
{
    g_string_append_printf(list, "%s%d", list->len ? "," : "", MAX(low, 0));
    if (high > MAX(low, 0))
        g_string_append_printf(list, "-%d", high);
}

static int by_column(const void *first, const void *second)
{
    const fell_point *a = first;
    const fell_point *b = second;
    return a->x != b->x ? a->x - b->x : a->y - b->y;
}

/* The image of the hexes in `area`, as runs down a column. Neighbors that are alike are joined. */
static GArray *list_runs(const fell_reshape *reshape, fell_rect area)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(fell_point));
    for (int32_t x = area.x; x < area.x + area.width; x++) {
        for (int32_t y = area.y; y < area.y + area.height; y++) {
            const fell_point cell = moved(reshape, x, y);
            if (fell_rect_has_point(reshape->after, cell))
                g_array_append_val(cells, cell);
        }
    }
    g_array_sort(cells, by_column);

    GArray *runs = g_array_new(FALSE, FALSE, sizeof(fell_rect));
    const fell_point *all = (const fell_point *)(void *)cells->data;
    for (guint first = 0, end; first < cells->len; first = end) {
        for (end = first + 1;
             end < cells->len && all[end].x == all[first].x && all[end].y == all[end - 1].y + 1;)
            end++;
        const fell_rect run = {all[first].x, all[first].y, 1, (int32_t)(end - first)};
        fell_rect *last = runs->len ? &g_array_index(runs, fell_rect, runs->len - 1) : NULL;
        if (last && last->x + last->width == run.x && last->y == run.y &&
            last->height == run.height)
            last->width++;
        else
            g_array_append_val(runs, run);
    }
    return runs;
}

static bool spell_patch(relocator *r, const fell_wml_patch *patch, GString *const lists[FELL_AXES])
{
    const fell_drag *drag = fell_drags_find(r->drags, r->expansion, patch);
    if (drag) {
        append_range(lists[FELL_AXIS_X], drag->to.x, drag->to.x);
        append_range(lists[FELL_AXIS_Y], drag->to.y, drag->to.y);
        return true;
    }

    fell_rect area;
    if (is_nowhere(r, patch) || !fell_patch_rect(patch, r->reshape->before, &area))
        return false;
    g_autoptr(GArray) runs =
        list_runs(r->reshape, fell_rect_intersection(area, r->reshape->before));
    for (guint i = 0; i < runs->len; i++) {
        const fell_rect run = g_array_index(runs, fell_rect, i);
        append_range(lists[FELL_AXIS_X], run.x, run.x + run.width - 1);
        append_range(lists[FELL_AXIS_Y], run.y, run.y + run.height - 1);
    }
    return true;
}

/* What goes between two keys so that the second lines up with the one at the slice's start. */
static char *line_break_at(fell_slice slice)
{
    const char *text = slice.source->text;
    size_t start = slice.start;
    while (start > 0 && !strchr("\r\n", text[start - 1]))
        start--;
    g_autofree char *indent = g_strndup(text + start, slice.start - start);
    return g_strconcat(fell_file_line_end(slice.source), g_strcanon(indent, " \t", ' '), NULL);
}

/* For "x,y=", which cannot take two lists, and for a key that needs its partner now. */
static void replace_line(relocator *r, const fell_attribute *first, const fell_attribute *last,
                         GString *const lists[FELL_AXES])
{
    const char *text = r->expansion->text->str;
    const size_t keys = strcspn(text + first->start, "=");
    const char *comma = memchr(text + first->start, ',', keys);
    const bool has_others =
        comma &&
        (first == last || memchr(comma + 1, ',', keys - (size_t)(comma + 1 - text - first->start)));
    const fell_slice slice = fell_expansion_trace(r->expansion, first->start, last->end);
    const fell_piece *piece =
        fell_expansion_piece(r->expansion, fell_expansion_find(r->expansion, first->start));
    const bool is_word = piece->kind == FELL_PIECE_WORD;
    if (!slice.source || has_others || first->start != last->start ||
        (is_word && (!g_ascii_isspace(slice.source->text[slice.start - 1]) ||
                     !strchr(" \t\r\n}", slice.source->text[slice.end])))) {
        stick(r, "this range breaks up into lists, for which its macro or its line has no room");
        return;
    }

    const int stem = (int)strlen(first->key) - 1;
    g_autofree char *between = line_break_at(slice);
    char *line = g_strdup_printf("%s%.*sx=%s%s%s%.*sy=%s%s", is_word ? "(" : "", stem, first->key,
                                 lists[FELL_AXIS_X]->str, between, is_word ? " " : "", stem,
                                 first->key, lists[FELL_AXIS_Y]->str, is_word ? ")" : "");
    g_array_append_val(r->result.edits, ((fell_text_edit){slice, line}));
}

static void rewrite_lists(relocator *r)
{
    g_autoptr(GString) xs = g_string_new(NULL);
    g_autoptr(GString) ys = g_string_new(NULL);
    GString *const lists[FELL_AXES] = {xs, ys};
    const GArray *patches = r->position->patches;
    for (guint i = 0; i < patches->len; i++)
        if (!spell_patch(r, &g_array_index(patches, fell_wml_patch, i), lists))
            stick(r, "this list has ranges that break up, beside items that are no numbers");
    /* An empty list would stand for the whole map. */
    for (int axis = 0; ys->len == 0 && axis < FELL_AXES; axis++)
        append_range(lists[axis], 0, 0);

    const fell_attribute *x = r->position->axes[FELL_AXIS_X];
    const fell_attribute *y = r->position->axes[FELL_AXIS_Y];
    if (!x || !y || x->is_joint || y->is_joint) {
        const fell_attribute *first = !y || (x && x->offset < y->offset) ? x : y;
        replace_line(r, first, x && y ? (first == x ? y : x) : first, lists);
        return;
    }
    for (int axis = 0; axis < FELL_AXES; axis++) {
        const fell_attribute *list = r->position->axes[axis];
        const fell_slice slice = fell_expansion_trace(r->expansion, list->offset, list->end);
        if (slice.source && slice.start < slice.end)
            g_array_append_val(r->result.edits,
                               ((fell_text_edit){slice, g_strdup(lists[axis]->str)}));
        else
            stick(r,
                  "this range breaks up into lists, for which its macro or its line has no room");
    }
}

static void judge_kind(relocator *r)
{
    const fell_wml_position *position = r->position;
    const bool turns = r->reshape->motion.mirrored || r->reshape->motion.turns;
    const bool is_raw = strcmp(fell_tag_text(position->tag, "alignment"), "raw") == 0;
    if (position->kind == FELL_POSITION_ANCHOR && (turns || (is_raw && !keeps_rows(r->reshape))))
        stick(r, fell_tag_is(position->tag, "terrain_mask")
                     ? "this mask does not turn or slide with the map"
                     : "this graphics rule does not turn with the map");
    if (position->kind == FELL_POSITION_THRESHOLD &&
        reverses(r->reshape, position->axes[FELL_AXIS_X] ? FELL_AXIS_X : FELL_AXIS_Y))
        stick(r, "this comparison would have to be turned around");
}

fell_relocation fell_position_relocate(const fell_tree *tree, const fell_wml_position *position,
                                       const fell_reshape *reshape, const GArray *drags)
{
    relocator r = {&tree->expansion, position, reshape, drags, {.edits = fell_text_edits_create()}};
    const fell_wml_patch *patches = (const fell_wml_patch *)(void *)position->patches->data;
    bool breaks_up = false;
    judge_kind(&r);
    for (guint i = 0; i < position->patches->len; i++) {
        breaks_up |= judge(&r, &patches[i]) == BREAKS_UP;
        r.result.is_cropped |= is_cropped(&r, &patches[i]);
        r.result.is_dragged |= fell_drags_find(drags, r.expansion, &patches[i]) != NULL;
    }

    if (breaks_up && !r.result.obstacle)
        rewrite_lists(&r);
    for (guint i = 0; !breaks_up && !r.result.obstacle && i < position->patches->len; i++)
        edit_numbers(&r, &patches[i], !is_nowhere(&r, &patches[i]));

    /* What is stuck keeps all its numbers, also from others that share them. */
    if (r.result.obstacle)
        g_array_set_size(r.result.edits, 0);
    for (guint i = 0; r.result.obstacle && i < position->patches->len; i++)
        edit_numbers(&r, &patches[i], false);
    return r.result;
}
