/* What a level shows in place of the renderer's own marks, and which commands suit it. */
#include "level/parts.h"

#include "canvas/overlay.h"

enum {
    MIN_GRID_CELL = 8,
    MAX_LOCATIONS = 300,
};

static void draw_grid(void *data, GtkSnapshot *snapshot)
{
    const map_session *session = data;
    const cell_layout *l = canvas_layout(session->canvas);
    const fell_rect seen = canvas_visible(session->canvas);
    if (!commands_is_on(session->commands, "grid") || l->cell < MIN_GRID_CELL)
        return;
    cairo_t *cr = overlay_begin(session->canvas, snapshot, seen);
    if (!cr)
        return;

    /* The other half of each outline is drawn by the neighbors. */
    cairo_set_source_rgba(cr, 0, 0, 0, 0.35);
    cairo_set_line_width(cr, 1);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_BUTT);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_MITER);
    cairo_translate(cr, 0.5, 0.5);
    for (int32_t y = seen.y; y < seen.y + seen.height; y++) {
        for (int32_t x = seen.x; x < seen.x + seen.width; x++) {
            vec2 corners[6];
            const int sides = layout_outline(l, (fell_point){x, y}, corners);
            cairo_move_to(cr, corners[0].x, corners[0].y);
            for (int i = 1; i <= sides / 2; i++)
                cairo_line_to(cr, corners[i].x, corners[i].y);
        }
        cairo_stroke(cr);
    }
    cairo_destroy(cr);
}

/* Our own exports keep them in a hidden layer. */
static void draw_locations(void *data, GtkSnapshot *snapshot)
{
    const map_session *session = data;
    if (!session_view(session))
        return;

    size_t count;
    const fell_location *all = fell_view_locations(session_view(session), &count);
    for (size_t i = 0; i < MIN(count, MAX_LOCATIONS); i++)
        if (objects_hide_name(session, all[i].name))
            overlay_text(session->canvas, snapshot,
                         layout_center(canvas_layout(session->canvas), all[i].cell), all[i].name);
}

void level_view_add(map_session *session)
{
    const draft *d = &session->draft;
    /* A scenario has its own commands of these names. */
    if (fell_document_can_move_placements(d->document))
        return;
    objects_add(session);
    if (!d->level) {
        commands_hide(session->commands, "objects tool::object");
        return;
    }

    canvas_add_overlay(session->canvas, draw_grid, session);
    if (draft_has_terrain(d))
        canvas_add_overlay(session->canvas, draw_locations, session);
    commands_hide(session->commands,
                  "style::color style::icons style::game style::relief coordinates terrain-set");
    if (!draft_has_terrain(d))
        commands_hide(session->commands, "codes balance symmetric apply-mask make-mask install "
                                         "paste-across paste-down paste-right paste-left");
    if (!d->lacks_tiles)
        return;

    commands_hide(
        session->commands,
        "tool::brush tool::line tool::rectangle tool::fill tool::eraser tool::picker "
        "tool::area tool::wand tool::alike larger smaller cut copy paste keep-stamp select-all "
        "select-none invert fill-selection erase replace swap");
    commands_run(session->commands, "tool::object");
}
