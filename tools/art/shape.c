/* The patches and ways that a mask stands for. */
#include "tile.h"

/* Each open neighbor pushes the rim back. Its reach ends before any side whose other cell cannot
 * see it, so two cells always agree on the side that they share. */
static double hex_depth(const tile *t, int x, int y)
{
    double squares = 0;
    double fourths = 0;
    for (int side = 0; side < sides(t); side++) {
        const point step = step_to(t, side);
        const double push = SIDE - length((x + 0.5 - HALF - step.x) * 1.1, y + 0.5 - HALF - step.y);
        const double square = joins(t, side) || push < 0 ? 0 : push * push;
        squares += square;
        fourths += square * square;
    }
    return HALF - 1.5 - mix(sqrt(squares), sqrt(sqrt(fourths)), 0.55);
}

double patch_depth(const tile *t, int x, int y)
{
    return t->hex ? hex_depth(t, x, y) + 0.6 - 2.2 * varied(t, x, y, (point){8, 8}, 1)
                  : blob_depth(t, x, y, 1);
}

double wall_depth(const tile *t, int x, int y)
{
    double depth = SIDE;
    for (int side = 0; side < sides(t); side++) {
        const point step = step_to(t, side);
        const point next = step_to(t, side + 1);
        if (!joins(t, side))
            depth = fmin(depth, -cell_depth(t, x - step.x, y - step.y));
        if (has_inner_corner(t, side))
            depth = fmin(depth, -cell_depth(t, x - step.x - next.x, y - step.y - next.y));
    }
    return depth;
}

typedef struct vector {
    double x, y;
} vector;

static vector gate(const tile *t, int side)
{
    return (vector){step_to(t, side).x / 2.0, step_to(t, side).y / 2.0};
}

static double segment_square(vector at, vector from, vector to)
{
    const vector run = {to.x - from.x, to.y - from.y};
    const vector off = {at.x - from.x, at.y - from.y};
    const double part = unit((off.x * run.x + off.y * run.y) / (run.x * run.x + run.y * run.y));
    const vector gap = {off.x - part * run.x, off.y - part * run.y};
    return gap.x * gap.x + gap.y * gap.y;
}

double spoke_distance(const tile *t, int x, int y, int *along)
{
    const vector at = {x + 0.5 - HALF, y + 0.5 - HALF};
    double best = SIDE * SIDE;
    *along = x;
    for (int side = 0; side < sides(t); side++) {
        const vector end = {step_to(t, side).x, step_to(t, side).y};
        const double square = joins(t, side) ? segment_square(at, (vector){0}, end) : best;
        if (square < best) {
            best = square;
            *along = step_to(t, side).x ? x : y;
        }
    }
    return fmin(sqrt(best), length(at.x, at.y));
}

double pool_distance(const tile *t, int x, int y)
{
    double best = SIDE * SIDE;
    for (int side = 0; side < sides(t); side++) {
        const vector middle = {(gate(t, side).x + gate(t, side + 1).x) / 1.5,
                               (gate(t, side).y + gate(t, side + 1).y) / 1.5};
        if (joins(t, side) && joins(t, side + 1))
            best = fmin(best, segment_square((vector){x + 0.5 - HALF, y + 0.5 - HALF}, (vector){0},
                                             middle));
    }
    return sqrt(best);
}

static double bend_distance(vector at, vector from, vector pull, vector to)
{
    enum {
        PIECES = 6
    };
    double best = SIDE * SIDE;
    vector last = from;
    for (int i = 1; i <= PIECES; i++) {
        const double part = (double)i / PIECES;
        const vector next = {mix(mix(from.x, pull.x, part), mix(pull.x, to.x, part), part),
                             mix(mix(from.y, pull.y, part), mix(pull.y, to.y, part), part)};
        const double square = segment_square(at, last, next);
        best = square < best ? square : best;
        last = next;
    }
    return sqrt(best);
}

double curve_distance(const tile *t, int x, int y, double sway)
{
    int joined[6];
    int count = 0;
    for (int side = 0; side < sides(t); side++)
        if (joins(t, side))
            joined[count++] = side;
    int along;
    const double straight = spoke_distance(t, x, y, &along);
    if (count < 2)
        return straight;
    const double lean = t->icon % 2 ? sway : -sway;
    const vector at = {x + 0.5 - HALF, y + 0.5 - HALF};
    const vector pull = {lean, joins(t, 1) == t->hex ? lean : -lean};
    double curved = count > 2 ? straight : SIDE;
    for (int i = 0; i < (count > 2 ? count : 1); i++)
        curved = fmin(curved, bend_distance(at, gate(t, joined[i]), count > 2 ? (vector){0} : pull,
                                            gate(t, joined[(i + 1) % count])) +
                                  (count > 2));
    return mix(straight, curved, unit(2 * freedom(t, x, y)));
}
