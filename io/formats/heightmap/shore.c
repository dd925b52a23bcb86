/*
 * Elevation data gives the sea a height of 0, which would be dry. This floods from the edges, a
 * block at a time. Blocks share their border vertices, and only those remember being reached.
 */
#include "formats/heightmap/field.h"

#include <fellmap/internal/work.h>

#include <string.h>

enum {
    STEP = FELL_CHUNK_SIDE,
    MAX_VERTICES = (STEP + 1) * (STEP + 1),
};

typedef struct flood {
    const fell_heightfield *field;
    int32_t columns, rows;
    bool *on_rows, *on_columns; /* For each vertex of every STEPth row, and column. */
    bool *is_waiting;           /* For each block. */
    GQueue waiting;
    /* The block at hand. */
    fell_rect area;
    bool has_sunk;
    size_t count;
    int32_t stack[MAX_VERTICES];
    uint16_t heights[MAX_VERTICES];
    bool is_wet[MAX_VERTICES];
} flood;

static void ask_for(flood *f, int32_t column, int32_t row)
{
    if (column < 0 || row < 0 || column >= f->columns || row >= f->rows ||
        f->is_waiting[row * f->columns + column])
        return;
    f->is_waiting[row * f->columns + column] = true;
    g_queue_push_tail(&f->waiting, &f->is_waiting[row * f->columns + column]);
}

/* NULL for a vertex that no blocks share. */
static bool *memory_of(const flood *f, int32_t x, int32_t y)
{
    if (y % STEP == 0)
        return &f->on_rows[y / STEP * f->field->width + x];
    return x % STEP == 0 ? &f->on_columns[x / STEP * f->field->height + y] : NULL;
}

static void reach(flood *f, int32_t at)
{
    const uint16_t sea = f->field->gauge.sea;
    if (f->is_wet[at] || f->heights[at] > sea)
        return;
    f->has_sunk |= f->heights[at] == sea;
    f->heights[at] = (uint16_t)MIN(f->heights[at], sea - 1);
    f->is_wet[at] = true;
    f->stack[f->count++] = at;
}

static void take_in(flood *f, int32_t x, int32_t y, int32_t at)
{
    if (x == 0 || y == 0 || x == f->field->width - 1 || y == f->field->height - 1 ||
        *memory_of(f, x, y))
        reach(f, at);
}

static void pass_on(flood *f, int32_t x, int32_t y, int32_t at)
{
    bool *is_reached = memory_of(f, x, y);
    if (!f->is_wet[at] || !is_reached || *is_reached)
        return;
    *is_reached = true;
    for (int32_t i = 0; i < 4; i++)
        ask_for(f, (x - i % 2) / STEP, (y - i / 2) / STEP);
}

static void along_border(flood *f, void (*visit)(flood *, int32_t x, int32_t y, int32_t at))
{
    const fell_rect a = f->area;
    for (int32_t y = 0; y < a.height; y++)
        for (int32_t x = 0; x < a.width; x += y == 0 || y == a.height - 1 ? 1 : MAX(a.width - 1, 1))
            visit(f, a.x + x, a.y + y, y * a.width + x);
}

static fell_status flood_block(flood *f, int32_t block, fell_error *err)
{
    const fell_point corner = {block % f->columns * STEP, block / f->columns * STEP};
    const int32_t width = MIN(STEP + 1, f->field->width - corner.x);
    const int32_t height = MIN(STEP + 1, f->field->height - corner.y);
    f->area = (fell_rect){corner.x, corner.y, width, height};
    FELL_TRY(fell_view_read(fell_edit_view(f->field->edit), FELL_PLANE_HEIGHT, f->area, f->heights,
                            (size_t)width, err));
    memset(f->is_wet, 0, sizeof f->is_wet);
    f->has_sunk = false;
    along_border(f, take_in);
    while (f->count > 0) {
        const int32_t at = f->stack[--f->count];
        reach(f, at >= width ? at - width : at);
        reach(f, at + width < width * height ? at + width : at);
        reach(f, at - (at % width > 0));
        reach(f, at + (at % width < width - 1));
    }

    along_border(f, pass_on);
    f->is_waiting[block] = false;
    return f->has_sunk ? fell_edit_write(f->field->edit, FELL_PLANE_HEIGHT, f->area, f->heights,
                                         (size_t)width, err)
                       : FELL_OK;
}

fell_status fell_heightfield_sink_sea(const fell_context *ctx, fell_heightfield *field,
                                      fell_error *err)
{
    g_autofree flood *f = g_new0(flood, 1);
    f->field = field;
    f->columns = (field->width - 1) / STEP + 1;
    f->rows = (field->height - 1) / STEP + 1;

    g_autofree bool *on_rows = g_new0(bool, (size_t)f->rows *(size_t)field->width);
    g_autofree bool *on_columns = g_new0(bool, (size_t)f->columns *(size_t)field->height);
    g_autofree bool *is_waiting = g_new0(bool, (size_t)f->columns *(size_t)f->rows);
    f->on_rows = on_rows;
    f->on_columns = on_columns;
    f->is_waiting = is_waiting;
    for (int32_t row = 0; row < f->rows; row++)
        for (int32_t column = 0; column < f->columns; column++)
            if (row == 0 || column == 0 || row == f->rows - 1 || column == f->columns - 1)
                ask_for(f, column, row);

    fell_status status = FELL_OK;
    for (const bool *next; status == FELL_OK && (next = g_queue_pop_head(&f->waiting)) != NULL;)
        status = fell_context_canceled(ctx) ? FELL_FAIL_CANCELED(err)
                                            : flood_block(f, (int32_t)(next - is_waiting), err);
    g_queue_clear(&f->waiting);
    return status;
}
