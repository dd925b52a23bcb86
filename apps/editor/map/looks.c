/* The styles, and what can be shown on top of them. */
#include "map/parts.h"

#include "base/dialogs.h"
#include "canvas/sketch.h"

enum {
    LEAST_CODED_CELL = 36
};

static const char *const style_names[] = {[FELL_STYLE_COLOR] = "color",
                                          [FELL_STYLE_ICONS] = "icons",
                                          [FELL_STYLE_RELIEF] = "relief",
                                          [FELL_STYLE_GAME] = "game"};

/* A failure leaves the look as it was. */
static fell_status load_style(const fell_context *ctx, desk *d, fell_style style, fell_error *err)
{
    const fell_terrain_set *terrain = d->draft.terrain;
    fell_scenery *scenery = NULL;
    if (style == FELL_STYLE_ICONS) {
        FELL_TRY(draft_icons(ctx, &d->draft, &terrain, err));
        if (!terrain)
            return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "this map’s terrain set has no icons");
    } else if (style == FELL_STYLE_GAME) {
        FELL_TRY(draft_art(&d->draft, &d->art, err));
        FELL_TRY(fell_scenery_create(ctx, d->art, fell_map_view(d->draft.map), &scenery, err));
    }
    fell_scenery_destroy(d->scenery);
    d->scenery = scenery;
    d->look.style = style;
    d->look.terrain = terrain;
    d->look.art = scenery ? fell_scenery_art(scenery) : (fell_cell_art){0};
    return FELL_OK;
}

fell_status looks_prepare(const fell_context *ctx, desk *d, fell_error *err)
{
    d->look = (fell_render_options){.locations = true, .label = fell_label_draw};
    if (d->draft.document)
        fell_document_dress(d->draft.document, &d->look);
    const fell_style best = fell_view_has_plane(fell_map_view(d->draft.map), FELL_PLANE_HEIGHT)
                                ? FELL_STYLE_RELIEF
                            : draft_has_art(&d->draft) && !d->draft.is_mask ? FELL_STYLE_GAME
                                                                            : FELL_STYLE_ICONS;
    const fell_status status = load_style(ctx, d, best, err);
    if (status == FELL_ERROR_INPUT)
        fell_context_warn(ctx, err);
    return status == FELL_OK || status == FELL_ERROR_CANCELED
               ? status
               : load_style(ctx, d, FELL_STYLE_COLOR, err);
}

typedef struct styling {
    desk *desk;
    fell_style style;
} styling;

static fell_status run_styling(const fell_context *ctx, void *data, fell_error *err)
{
    const styling *s = data;
    return load_style(ctx, s->desk, s->style, err);
}

static void end_styling(void *data, fell_status status, const fell_error *err)
{
    desk *d = ((styling *)data)->desk;
    desk_restyle(d);
    if (status != FELL_OK)
        dialog_error(GTK_WIDGET(d->page), "Cannot Use That Style", err);
}

static void choose_style(void *data)
{
    styling s = {data, FELL_STYLE_COLOR};
    while (!g_str_equal(style_names[s.style], commands_choice(s.desk->commands, "style")))
        s.style++;
    desk_read(s.desk, "Loading the Art",
              (job){run_styling, end_styling, g_memdup2(&s, sizeof s), g_free});
}

static void follow_style(void *data, desk_event event)
{
    desk *d = data;
    if (event == DESK_RESTYLED)
        commands_choose(d->commands, "style", style_names[d->look.style]);
}

static void toggle(void *data)
{
    desk *d = data;
    d->look.outlines = commands_is_on(d->commands, "grid");
    d->look.coordinates = commands_is_on(d->commands, "coordinates");
    desk_restyle(d);
}

static void toggle_text(void *data)
{
    desk *d = data;
    toggle(d);
    if ((d->look.coordinates || commands_is_on(d->commands, "codes")) &&
        canvas_layout(d->canvas)->cell < LEAST_CODED_CELL)
        page_toast(d->page, "Zoom in to read them");
}

static void draw_codes(void *data, GtkSnapshot *snapshot)
{
    const desk *d = data;
    const layout *l = canvas_layout(d->canvas);
    if (!commands_is_on(d->commands, "codes") || l->cell < LEAST_CODED_CELL || !desk_view(d))
        return;
    const fell_rect seen = canvas_visible(d->canvas);
    for (int32_t i = 0; i < seen.width * seen.height; i++) {
        const fell_point cell = {seen.x + i % seen.width, seen.y + i / seen.width};
        fell_palette_entry entry;
        if (!view_entry_at(desk_view(d), cell, &entry))
            continue;
        const int room = l->cell / 9;
        g_autofree char *code = g_strdup_printf("%.*s%s%.*s", room, entry.terrain,
                                                *entry.overlay ? "\n^" : "", room, entry.overlay);
        sketch_text(d->canvas, snapshot, layout_center(l, cell), code);
    }
}

static void go_to(form *f, void *data)
{
    canvas_center_on(((desk *)data)->canvas,
                     (fell_point){(int32_t)form_number(f, "X"), (int32_t)form_number(f, "Y")}, 32);
}

static void ask_where(void *data)
{
    desk *d = data;
    const layout *l = canvas_layout(d->canvas);
    const fell_rect seen = canvas_visible(d->canvas);
    const fell_point middle = {seen.x + seen.width / 2, seen.y + seen.height / 2};
    form *f = form_new(GTK_WIDGET(d->page), "Go to a Cell", NULL, "_Go");
    form_add_number(f, "X", middle.x, 0, l->columns - 1, 1);
    form_add_number(f, "Y", middle.y, 0, l->rows - 1, 1);
    form_show(f, (form_handler){go_to, .data = d});
}

void looks_add(desk *d)
{
    static const command table[] = {
        {"style::color", "Colors", "<Control>1", .run = choose_style},
        {"style::icons", "Icons", "<Control>2", .run = choose_style},
        {"style::game", "Game Art", "<Control>3", .run = choose_style},
        {"style::relief", "Relief", "<Control>4", .run = choose_style},
        {"grid", "Grid", "<Control>g", toggle, "view-grid-symbolic", true},
        {"coordinates", "Coordinates", "<Control><Shift>g", toggle_text, .is_switch = true},
        {"codes", "Terrain Codes", "<Control>t", toggle_text, .is_switch = true},
        {"go-to", "Go to a Cell…", "<Control>j", .run = ask_where},
        {0},
    };
    commands_add(d->commands, "View", table, d);
    commands_enable(d->commands, "style::icons", !d->draft.is_wesnoth && d->draft.terrain);
    commands_enable(d->commands, "style::game", d->draft.is_wesnoth);
    commands_enable(d->commands, "style::relief", d->look.style == FELL_STYLE_RELIEF);
    canvas_add_commands(d->canvas, d->commands);
    canvas_add_overlay(d->canvas, draw_codes, d);
    desk_listen(d, follow_style, d);
}
