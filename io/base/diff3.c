#include "base/diff3.h"

#include <string.h>

enum {
    /* Past this many changed lines, all between the first and the last counts as one change. */
    MAX_DISTANCE = 2048,
    UNMATCHED = -1,
};

typedef struct line_list {
    const char *text;
    GArray *starts; /* Of size_t: of each line, and then of the end. */
    int count;
} line_list;

static line_list split_lines(const fell_source *source, fell_span part)
{
    line_list lines = {.text = source->text, .starts = g_array_new(FALSE, FALSE, sizeof(size_t))};
    for (size_t at = part.start; at < part.end; lines.count++) {
        g_array_append_val(lines.starts, at);
        const char *end = memchr(lines.text + at, '\n', part.end - at);
        at = end ? (size_t)(end - lines.text) + 1 : part.end;
    }
    g_array_append_val(lines.starts, part.end);
    return lines;
}

static size_t start_of(const line_list *lines, int index)
{
    return g_array_index(lines->starts, size_t, index);
}

static bool is_same_text(const line_list *a, int a_first, int a_end, const line_list *b,
                         int b_first, int b_end)
{
    const size_t size = start_of(a, a_end) - start_of(a, a_first);
    return size == start_of(b, b_end) - start_of(b, b_first) &&
           memcmp(a->text + start_of(a, a_first), b->text + start_of(b, b_first), size) == 0;
}

static bool is_same_line(const line_list *a, int x, const line_list *b, int y)
{
    return is_same_text(a, x, x + 1, b, y, y + 1);
}

/* In Myers' algorithm, row d holds how far each diagonal from -d to d gets with d changes. */
static int *reach_at(const GArray *rows, int d, int diagonal)
{
    return &g_array_index(rows, int, d *(d + 1) / 2 + (diagonal + d) / 2);
}

static int previous_diagonal(const GArray *rows, int d, int k)
{
    const bool goes_down =
        k == -d || (k != d && *reach_at(rows, d - 1, k - 1) < *reach_at(rows, d - 1, k + 1));
    return goes_down ? k + 1 : k - 1;
}

/* Where the run of equal lines on diagonal k starts, after d changes. */
static int run_start(const GArray *rows, int d, int k)
{
    if (d == 0)
        return 0;
    const int previous = previous_diagonal(rows, d, k);
    return *reach_at(rows, d - 1, previous) + (previous < k);
}

static void trace_back(const GArray *rows, int d, int k, int *matches)
{
    for (; d >= 0; d--) {
        for (int x = run_start(rows, d, k); x < *reach_at(rows, d, k); x++)
            matches[x] = x - k;
        if (d > 0)
            k = previous_diagonal(rows, d, k);
    }
}

/* For each line of `a`, the line of `b` in a longest common subsequence. Free it with g_free. */
static int *match_lines(const line_list *a, const line_list *b)
{
    int *matches = g_new(int, (size_t)a->count + 1);
    for (int x = 0; x < a->count; x++)
        matches[x] = UNMATCHED;
    matches[a->count] = b->count;

    int n = a->count;
    int m = b->count;
    while (n > 0 && m > 0 && is_same_line(a, n - 1, b, m - 1))
        matches[--n] = --m;

    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(int));
    for (int d = 0; d <= MAX_DISTANCE; d++) {
        for (int k = -d; k <= d; k += 2) {
            int x = run_start(rows, d, k);
            while (x < n && x - k < m && is_same_line(a, x, b, x - k))
                x++;
            g_array_append_val(rows, x);
            if (x == n && x - k == m) {
                trace_back(rows, d, k, matches);
                return matches;
            }
        }
    }
    trace_back(rows, 0, 0, matches);
    return matches;
}

int fell_merge_conflict(fell_text_merge *merge, size_t offset, const char *what)
{
    fell_error conflict;
    fell_error_set(&conflict, FELL_ERROR_INPUT, "conflict: both sides changed %s", what);
    fell_error_locate(&conflict, merge->sources[FELL_OURS], offset);
    fell_context_warn(merge->ctx, &conflict);
    merge->conflicts++;
    return merge->prefers_theirs ? FELL_THEIRS : FELL_OURS;
}

/* Appends the lines from `first` up to `end` of the side that changed them. */
static void merge_hunk(fell_text_merge *merge, const line_list *lines, const int *first,
                       const int *end)
{
#define SAME(a, b) is_same_text(&lines[a], first[a], end[a], &lines[b], first[b], end[b])
    int side = FELL_OURS;
    if (SAME(FELL_BASE, FELL_OURS))
        side = FELL_THEIRS;
    else if (!SAME(FELL_BASE, FELL_THEIRS) && !SAME(FELL_OURS, FELL_THEIRS))
        side = fell_merge_conflict(merge, start_of(&lines[FELL_OURS], first[FELL_OURS]),
                                   "the text around the map here");
#undef SAME

    const size_t start = start_of(&lines[side], first[side]);
    g_string_append_len(merge->out, lines[side].text + start,
                        (gssize)(start_of(&lines[side], end[side]) - start));
}

void fell_merge_lines(fell_text_merge *merge, const fell_span parts[FELL_SIDES])
{
    line_list lines[FELL_SIDES];
    for (int side = 0; side < FELL_SIDES; side++)
        lines[side] = split_lines(merge->sources[side], parts[side]);
    g_autofree int *ours = match_lines(&lines[FELL_BASE], &lines[FELL_OURS]);
    g_autofree int *theirs = match_lines(&lines[FELL_BASE], &lines[FELL_THEIRS]);

    /* The lines that all three share divide the rest into hunks. */
    int first[FELL_SIDES] = {0};
    for (int x = 0; x <= lines[FELL_BASE].count; x++) {
        if (ours[x] == UNMATCHED || theirs[x] == UNMATCHED)
            continue;
        const int shared[FELL_SIDES] = {x, ours[x], theirs[x]};
        merge_hunk(merge, lines, first, shared);
        for (int side = 0; side < FELL_SIDES; side++)
            first[side] = shared[side] + 1;
        if (x < lines[FELL_BASE].count)
            merge_hunk(merge, lines, shared, first);
    }

    for (int side = 0; side < FELL_SIDES; side++)
        g_array_unref(lines[side].starts);
}
