/* The styles, and what can be shown on top of them. */
#include "map/parts.h"

#include "base/dialogs.h"
#include "canvas/overlay.h"

enum {
    MIN_CODED_CELL = 36
};

static const char *const style_names[] = {[FELL_STYLE_COLOR] = "color",
                                          [FELL_STYLE_ICONS] = "icons",
                                          [FELL_STYLE_RELIEF] = "relief",
                                          [FELL_STYLE_GAME] = "game"};

/* A failure leaves the render options as they were. */
static fell_status load_style(const fell_context *ctx, map_session *session, fell_style style,
                              fell_error *err)
{
    const fell_terrain_set *terrain = session->draft.terrain;
    fell_terrain_graphics *graphics = NULL;
    if (style == FELL_STYLE_ICONS) {
        FELL_TRY(draft_icons(ctx, &session->draft, &terrain, err));
        if (!terrain)
            return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "this map’s terrain set has no icons");
    } else if (style == FELL_STYLE_GAME) {
        FELL_TRY(fell_document_art(ctx, session->draft.document, &session->art, err));
        FELL_TRY(fell_terrain_graphics_create(ctx, session->art, fell_map_view(session->draft.map),
                                              &graphics, err));
    }

    fell_terrain_graphics_destroy(session->graphics);
    session->graphics = graphics;
    session->render_options.style = style;
    session->render_options.terrain = terrain;
    session->render_options.art =
        graphics ? fell_terrain_graphics_art(graphics) : (fell_cell_art){0};
    return FELL_OK;
}

fell_status styles_prepare(const fell_context *ctx, map_session *session, fell_error *err)
{
    session->render_options = (fell_render_options){.locations = true, .label = fell_label_draw};
    fell_document_set_colors(session->draft.document, &session->render_options);

    if (!draft_has_terrain(&session->draft)) {
        session->render_options.style = FELL_STYLE_ICONS;
        return FELL_OK;
    }

    fell_style best = FELL_STYLE_ICONS;
    if (fell_view_has_plane(fell_map_view(session->draft.map), FELL_PLANE_HEIGHT))
        best = FELL_STYLE_RELIEF;
    else if (fell_document_has_art(session->draft.document) && !session->draft.is_mask)
        best = FELL_STYLE_GAME;

    const fell_status status = load_style(ctx, session, best, err);
    if (status == FELL_ERROR_INPUT)
        fell_context_warn(ctx, err);
    return status == FELL_OK || status == FELL_ERROR_CANCELED
               ? status
               : load_style(ctx, session, FELL_STYLE_COLOR, err);
}

void styles_follow_terrain(map_session *session, bool had_icons)
{
    /* These were the old document's. */
    session->render_options.side_colors = NULL;
    session->render_options.side_color_count = 0;
    fell_document_set_colors(session->draft.document, &session->render_options);

    fell_style style = session->render_options.style;
    if (style == FELL_STYLE_COLOR && !had_icons)
        style = FELL_STYLE_ICONS;

    fell_error err;
    if (load_style(NULL, session, style, &err) != FELL_OK)
        load_style(NULL, session, FELL_STYLE_COLOR, &err);
    session_restyle(session);
}

typedef struct style_job {
    map_session *session;
    fell_style style;
} style_job;

static fell_status run_styling(const fell_context *ctx, void *data, fell_error *err)
{
    const style_job *s = data;
    return load_style(ctx, s->session, s->style, err);
}

static void end_styling(void *data, fell_status status, const fell_error *err)
{
    map_session *session = ((style_job *)data)->session;
    session_restyle(session);
    if (status != FELL_OK)
        dialog_error(GTK_WIDGET(session->page), "Cannot Use That Style", err);
}

static void choose_style(void *data)
{
    style_job s = {data, FELL_STYLE_COLOR};
    while (!g_str_equal(style_names[s.style], commands_choice(s.session->commands, "style")))
        s.style++;
    session_read(s.session, "Loading the Art",
                 (job){run_styling, end_styling, g_memdup2(&s, sizeof s), g_free});
}

static void follow_style(void *data, session_event event)
{
    map_session *session = data;
    if (event == SESSION_RESTYLED)
        commands_choose(session->commands, "style", style_names[session->render_options.style]);
}

static void toggle(void *data)
{
    map_session *session = data;
    session->render_options.outlines = commands_is_on(session->commands, "grid");
    session->render_options.coordinates = commands_is_on(session->commands, "coordinates");
    session_restyle(session);
}

static void toggle_text(void *data)
{
    map_session *session = data;
    toggle(session);
    if ((session->render_options.coordinates || commands_is_on(session->commands, "codes")) &&
        canvas_layout(session->canvas)->cell < MIN_CODED_CELL)
        page_toast(session->page, "Zoom in to read them");
}

static void draw_codes(void *data, GtkSnapshot *snapshot)
{
    const map_session *session = data;
    const cell_layout *l = canvas_layout(session->canvas);
    if (!commands_is_on(session->commands, "codes") || l->cell < MIN_CODED_CELL ||
        !session_view(session))
        return;

    const fell_rect seen = canvas_visible(session->canvas);
    for (int32_t i = 0; i < seen.width * seen.height; i++) {
        const fell_point cell = {seen.x + i % seen.width, seen.y + i / seen.width};
        fell_palette_entry entry;
        if (!view_entry_at(session_view(session), cell, &entry))
            continue;
        const int room = l->cell / 9;
        g_autofree char *code = g_strdup_printf("%.*s%s%.*s", room, entry.terrain,
                                                *entry.overlay ? "\n^" : "", room, entry.overlay);
        overlay_text(session->canvas, snapshot, layout_center(l, cell), code);
    }
}

static void go_to(form *f, void *data)
{
    canvas_center_on(((map_session *)data)->canvas,
                     (fell_point){(int32_t)form_number(f, "X"), (int32_t)form_number(f, "Y")}, 32);
}

static void ask_where(void *data)
{
    map_session *session = data;
    const cell_layout *l = canvas_layout(session->canvas);
    const fell_rect seen = canvas_visible(session->canvas);
    const fell_point middle = {seen.x + seen.width / 2, seen.y + seen.height / 2};
    form *f = form_new(GTK_WIDGET(session->page), "Go to a Cell", NULL, "_Go");
    form_add_number(f, "X", middle.x, 0, l->columns - 1, 1);
    form_add_number(f, "Y", middle.y, 0, l->rows - 1, 1);
    form_show(f, (form_handler){go_to, .data = session});
}

void styles_add(map_session *session)
{
    static const editor_command table[] = {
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
    commands_add(session->commands, "View", table, session);
    commands_enable(session->commands, "style::icons",
                    !session->draft.is_wesnoth && session->draft.terrain);
    commands_enable(session->commands, "style::game", session->draft.is_wesnoth);
    commands_enable(session->commands, "style::relief",
                    session->render_options.style == FELL_STYLE_RELIEF);
    canvas_add_commands(session->canvas, session->commands);
    canvas_add_overlay(session->canvas, draw_codes, session);
    session_listen(session, follow_style, session);
}
