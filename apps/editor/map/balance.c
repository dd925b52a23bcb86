/* Outlines the land that each side reaches first, and sums that up in a card. */
#include "map/parts.h"

#include "base/dialogs.h"
#include "base/widgets.h"
#include "canvas/overlay.h"

#include <fellmap/balance.h>

#define TIED_COLOR 0xFFFFFF

enum {
    MOVES = 5,
    MAX_ROWS = 12,
    MIN_OUTLINED_CELL = 10,
};

typedef struct balance_result {
    fell_balance survey;
    fell_rect bounds;
} balance_result;

typedef struct balance {
    map_session *session;
    background_reader *reader;
    bool is_on;
    balance_result shown, found; /* The second is the background reader's. */
    GtkWidget *card, *table;
} balance;

static void forget(balance_result *r)
{
    if (r->bounds.width)
        fell_balance_release(&r->survey);
    *r = (balance_result){0};
}

static fell_status compute(const fell_context *ctx, void *data, fell_error *err)
{
    balance *b = data;
    if (!b->is_on)
        return FELL_OK;
    const fell_terrain_set *set = b->session->draft.terrain;
    const fell_view *view = fell_map_view(b->session->draft.map);
    const char *movement = NULL;
    for (size_t i = 0; set && fell_terrain_set_movement(set, i); i++)
        if (!movement || g_str_equal(fell_terrain_set_movement(set, i), "smallfoot"))
            movement = fell_terrain_set_movement(set, i);
    b->found.bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    return fell_view_balance(ctx, view, set, movement, MOVES, &b->found.survey, err);
}

static uint32_t color_of(const balance *b, size_t index)
{
    return session_side_color(b->session, b->shown.survey.sides[index].number);
}

static int8_t owner_of(const balance *b, fell_point cell)
{
    return b->shown.survey.owners[cell.y * b->shown.bounds.width + cell.x];
}

/* Faint, so that the terrain can still be told. */
static fell_highlight highlight_owner(void *data, fell_point cell)
{
    const balance *b = data;
    if (!fell_rect_has_point(b->shown.bounds, cell) || owner_of(b, cell) == FELL_CONTESTED)
        return (fell_highlight){0};
    const int8_t owner = owner_of(b, cell);
    return (fell_highlight){.tint = owner == FELL_NOBODY ? 0x48101014
                                                         : 0x18000000 | color_of(b, (size_t)owner)};
}

typedef struct side_land {
    const balance *balance;
    int8_t owner;
} side_land;

static bool is_in_territory(const void *data, fell_point cell)
{
    const side_land *t = data;
    return owner_of(t->balance, cell) == t->owner;
}

static void draw_village(const balance *b, GtkSnapshot *snapshot, fell_point cell)
{
    const cell_layout *l = canvas_layout(b->session->canvas);
    const int8_t owner = owner_of(b, cell);
    cairo_t *cr = owner == FELL_NOBODY
                      ? NULL
                      : overlay_begin(b->session->canvas, snapshot, fell_rect_between(cell, cell));
    if (!cr)
        return;
    const vec2 center = layout_center(l, cell);
    cairo_arc(cr, center.x, center.y, 0.4 * l->cell, 0, 2 * G_PI);
    overlay_stroke(cr, 0xFF000000 | (owner >= 0 ? color_of(b, (size_t)owner) : TIED_COLOR));
    cairo_destroy(cr);
}

static void draw_outlines(void *data, GtkSnapshot *snapshot)
{
    const balance *b = data;
    const fell_balance *survey = &b->shown.survey;
    if (!b->is_on || canvas_layout(b->session->canvas)->cell < MIN_OUTLINED_CELL)
        return;
    for (size_t i = 0; i < MIN(survey->side_count, MAX_ROWS); i++)
        overlay_cells(b->session->canvas, snapshot,
                      (fell_cell_set){b->shown.bounds, is_in_territory, &(side_land){b, (int8_t)i}},
                      0xFF000000 | color_of(b, i), 0);
    for (size_t i = 0; i < survey->village_count; i++)
        draw_village(b, snapshot, survey->villages[i]);
}

static void show_table(balance *b)
{
    g_autoptr(GString) markup = g_string_new("<b>Side  Villages  Tied  Cells  Castle</b>");
    const fell_balance *survey = &b->shown.survey;
    for (size_t i = 0; i < MIN(survey->side_count, MAX_ROWS); i++) {
        const fell_side *side = &survey->sides[i];
        g_string_append_printf(markup, "\n<span color='#%06X'>■</span>%3d %9d %5d %6d %7d",
                               color_of(b, i), side->number, side->villages_first,
                               side->villages_shared, side->territory, side->castle);
    }
    gtk_label_set_markup(GTK_LABEL(b->table), markup->str);
}

static void show_balance(void *data, fell_status status, const fell_error *err)
{
    balance *b = data;
    if (!b->is_on && !b->session->render_options.highlight)
        return;
    forget(&b->shown);
    if (b->is_on && status == FELL_OK && b->found.survey.side_count > 0) {
        b->shown = b->found;
        b->found = (balance_result){0};
        show_table(b);
    } else {
        g_autofree char *why = status != FELL_OK ? error_text(err) : NULL;
        label_printf(b->table, "%s", why ? why : "Place the starts first");
    }

    b->session->render_options.highlight = b->shown.bounds.width ? highlight_owner : NULL;
    b->session->render_options.user = b;
    session_restyle(b->session);
}

static void end_run(void *data)
{
    forget(&((balance *)data)->found);
}

static void toggle(void *data)
{
    balance *b = data;
    session_restart_reader(b->session, b->reader);
    b->is_on = commands_is_on(b->session->commands, "balance");
    gtk_widget_set_visible(b->card, b->is_on);
}

static void destroy(void *data)
{
    forget(&((balance *)data)->shown);
    g_free(data);
}

GtkWidget *balance_card_new(map_session *session)
{
    static const editor_command table[] = {
        {"balance", "Balance", "<Control>b", toggle, "fell-balance-symbolic", true},
        {0},
    };
    balance *b =
        session_own(session, g_memdup2(&(balance){.session = session}, sizeof *b), destroy);
    commands_add(session->commands, "View", table, b);
    b->reader = session_add_reader(session, (job){compute, show_balance, b, end_run});
    canvas_add_overlay(session->canvas, draw_outlines, b);
    b->table = line_new("", "monospace");
    b->card =
        styled(COLUMN(4, line_new("Who gets there first on foot", "caption dim-label"), b->table),
               "floating padded");
    g_object_set(b->card, "visible", FALSE, "can-target", FALSE, "halign", GTK_ALIGN_END, "valign",
                 GTK_ALIGN_START, "margin-top", 10, "margin-end", 10, NULL);
    return b->card;
}
