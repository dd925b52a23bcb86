/* Changes to the whole map: its size, flips and turns, symmetry, masks and replacing. */
#include "map/parts.h"

#include "base/dialogs.h"
#include "map/swatches.h"

#include <fellmap/internal/inspect.h>
#include <fellmap/internal/water.h>

const char *map_size_warning(fell_point size)
{
    return MIN(size.x, size.y) < FELL_MIN_ADVISED_SIDE
               ? "A map under 20×20 may not work well as a scenario’s main map."
               : "";
}

static fell_status run_reshaping(const fell_context *ctx, fell_map *map, fell_edit **edit,
                                 void *data, fell_error *err)
{
    FELL_TRY(fell_edit_begin(map, "reshape", edit, err));
    return fell_land_reshape(ctx, *edit, data, err);
}

static void reshape(toolbox *t, fell_reshaping options)
{
    const draft *d = &t->session->draft;
    options.terrain = d->terrain;
    options.is_mask = d->is_mask;
    options.fill = options.fill ? options.fill : fell_document_filler(d->document);
    commands_run(t->session->commands, "select-none");
    session_change(
        t->session, "Reshaping the Map",
        (change){run_reshaping, .data = g_memdup2(&options, sizeof options), .release = g_free});
}

static fell_margins margins_in(const form *f)
{
    return (fell_margins){(int32_t)form_number(f, "Left"), (int32_t)form_number(f, "Top"),
                          (int32_t)form_number(f, "Right"), (int32_t)form_number(f, "Bottom")};
}

static bool check_size(form *f, void *data)
{
    const toolbox *t = data;
    if (form_choice(f, "New cells") && !*toolbox_entry(t, true)->terrain) {
        form_note(f, "The right button holds only an overlay, and new cells need a base.");
        return false;
    }

    const draft *d = &t->session->draft;
    const fell_view *view = fell_map_view(d->map);
    const fell_rect old = fell_view_playable(view);
    const fell_margins by = margins_in(f);
    fell_point size = {0, 0};
    const bool is_possible =
        fell_view_reshaped_size(view, &(fell_reshaping){.margins = by}, &size, NULL) == FELL_OK;
    const bool gains_row = size.y > old.height + by.top + by.bottom;
    /* The size of land is stated in vertices. */
    const int32_t rim = fell_view_has_plane(view, FELL_PLANE_HEIGHT)
                            ? fell_view_bounds(view, FELL_PLANE_HEIGHT).width - old.width
                            : 0;
    if (is_possible)
        form_note(f, "From %d×%d to %d×%d. %s%s", old.width + rim, old.height + rim, size.x + rim,
                  size.y + rim,
                  gains_row ? "It gains a row, so that every hex keeps its neighbors. " : "",
                  d->is_wesnoth && !d->is_mask ? map_size_warning(size) : "");
    else
        form_note(f, "Nothing would be left.");
    return is_possible;
}

static void resize(form *f, void *data)
{
    toolbox *t = data;
    reshape(t,
            (fell_reshaping){.margins = margins_in(f),
                             .fill = form_choice(f, "New cells") ? toolbox_entry(t, true) : NULL});
}

static void ask_size(void *data)
{
    toolbox *t = data;
    canvas_interrupt(t->session->canvas);
    session_abort(t->session);
    form *f = form_new(GTK_WIDGET(t->session->page), "Resize the Map",
                       "Cells to add on each side. A negative number crops.", "_Resize");
    for (const char *const *side = (const char *[]){"Left", "Top", "Right", "Bottom", NULL}; *side;
         side++)
        form_add_number(f, *side, 0, -FELL_MAX_SIDE, FELL_MAX_SIDE, 1);
    form_add_choice(f, "New cells",
                    fell_document_filler(t->session->draft.document)
                        ? (const char *[]){"Empty", "Right button’s tile", NULL}
                        : (const char *[]){"Continue the edge", "Right button’s terrain", NULL},
                    0);
    form_show(f, (form_handler){resize, check_size, .data = t});
}

typedef struct turn_request {
    toolbox *toolbox;
    fell_reshaping options;
} turn_request;

static void turn_if_accepted(void *data, answer a)
{
    g_autofree turn_request *request = data;
    if (a == ANSWER_ACCEPT)
        reshape(request->toolbox, request->options);
}

static void ask_to_grow(turn_request request, fell_rect old, fell_point size)
{
    const bool flips = request.options.flip != FELL_FLIP_NONE;
    const bool gains_row = size.x == old.width && size.y == old.height + 1;
    g_autofree char *body = g_strdup_printf(
        "From %d×%d to %d×%d. It %s, so that every hex keeps its neighbors.", old.width, old.height,
        size.x, size.y, gains_row ? "gains a row" : "gets new corners");
    dialog_ask(GTK_WIDGET(request.toolbox->session->page),
               (question){flips ? "Flip the Map?" : "Turn the Map?", body,
                          .accept = flips ? "_Flip" : "_Turn"},
               turn_if_accepted, g_memdup2(&request, sizeof request));
}

static void turn(toolbox *t, fell_flip flip, int sides)
{
    canvas_interrupt(t->session->canvas);
    session_abort(t->session);
    if (toolbox_has_selection(t)) {
        moving_turn(t, flip, sides);
        return;
    }

    const fell_view *view = fell_map_view(t->session->draft.map);
    const fell_rect old = fell_view_playable(view);
    const fell_reshaping options = {.flip = flip,
                                    .degrees = sides * 360 / fell_grid_sides(fell_view_grid(view))};
    fell_point size;
    if (fell_view_reshaped_size(view, &options, &size, NULL) == FELL_OK &&
        (int64_t)size.x * size.y > (int64_t)old.width * old.height)
        ask_to_grow((turn_request){t, options}, old, size);
    else
        reshape(t, options);
}

static void flip_across(void *t)
{
    turn(t, FELL_FLIP_HORIZONTAL, 0);
}

static void flip_down(void *t)
{
    turn(t, FELL_FLIP_VERTICAL, 0);
}

static void turn_right(void *t)
{
    turn(t, FELL_FLIP_NONE, 1);
}

static void turn_left(void *t)
{
    turn(t, FELL_FLIP_NONE, -1);
}

static void turn_half(void *data)
{
    toolbox *t = data;
    turn(t, FELL_FLIP_NONE, fell_grid_sides(canvas_layout(t->session->canvas)->grid) / 2);
}

static fell_status run_symmetry(const fell_context *ctx, fell_map *map, fell_edit **edit,
                                void *data, fell_error *err)
{
    FELL_TRY(selection_check_size(fell_view_bounds(fell_map_view(map), FELL_PLANE_TERRAIN), err));
    FELL_TRY(fell_edit_begin(map, "symmetry", edit, err));
    return fell_edit_symmetry(ctx, *edit, data, err);
}

static void make_symmetric(form *f, void *data)
{
    toolbox *t = data;
    gtk_drop_down_set_selected(t->symmetry, form_choice(f, "Symmetry") + 1);
    fell_symmetry options = toolbox_symmetry(t);
    options.source = (int)form_choice(f, "Keep");
    session_change(
        t->session, "Mirroring the Map",
        (change){run_symmetry, .data = g_memdup2(&options, sizeof options), .release = g_free});
}

static bool check_symmetry(form *f, void *data G_GNUC_UNUSED)
{
    const guint kind = form_choice(f, "Symmetry");
    const bool fits = kind > 1 || form_choice(f, "Keep") % 2 == kind;
    form_note(f, fits   ? "Painting then goes on with this symmetry."
                 : kind ? "This mirror keeps the top or the bottom."
                        : "This mirror keeps the left or the right.");
    return fits;
}

static void ask_symmetry(void *data)
{
    toolbox *t = data;
    GtkStringList *kinds = GTK_STRING_LIST(gtk_drop_down_get_model(t->symmetry));
    const char *names[8] = {0};
    for (guint i = 0; i + 1 < G_N_ELEMENTS(names); i++)
        names[i] = gtk_string_list_get_string(kinds, i + 1);
    const guint kind = MAX(gtk_drop_down_get_selected(t->symmetry), 1) - 1;
    form *f = form_new(GTK_WIDGET(t->session->page), "Make the Map Symmetric",
                       "One part is copied over the others, with its starts.", "_Apply");
    form_add_choice(f, "Symmetry", names, kind);
    form_add_choice(f, "Keep", (const char *[]){"Left", "Top", "Right", "Bottom", NULL}, kind == 1);
    form_show(f, (form_handler){make_symmetric, check_symmetry, .data = t});
}

typedef struct replace_job {
    fell_pattern *pattern;
    fell_stroke stroke;
} replace_job;

static fell_status run_replacing(const fell_context *ctx, fell_map *map, fell_edit **edit,
                                 void *data, fell_error *err)
{
    const replace_job *r = data;
    const fell_cell_set *within = r->stroke.within;
    const fell_rect box =
        within ? within->bounds : fell_view_bounds(fell_map_view(map), FELL_PLANE_TERRAIN);
    FELL_TRY(fell_edit_begin(map, "replace", edit, err));
    if (!within || !within->has)
        return fell_edit_replace(ctx, *edit, &r->stroke.brush, box, r->pattern, err);

    for (int32_t y = box.y; y < box.y + box.height; y++) {
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const int32_t first = x;
            while (fell_cell_set_has(within, (fell_point){x, y}))
                x++;
            if (x > first)
                FELL_TRY(fell_edit_replace(ctx, *edit, &r->stroke.brush,
                                           (fell_rect){first, y, x - first, 1}, r->pattern, err));
        }
    }
    return FELL_OK;
}

static void free_replacing(void *data)
{
    fell_pattern_destroy(((replace_job *)data)->pattern);
    g_free(data);
}

static void replace(form *f, void *data)
{
    toolbox *t = data;
    replace_job *r = g_new0(replace_job, 1);
    r->stroke = toolbox_stroke(t, NULL);
    fell_pattern_parse(NULL, form_text(f, "Terrain"), false, &r->pattern, NULL);
    session_change(t->session, "Replacing",
                   (change){run_replacing, .data = r, .release = free_replacing});
}

static bool check_pattern(form *f, void *data G_GNUC_UNUSED)
{
    g_autoptr(fell_pattern) pattern = NULL;
    fell_error err;
    const bool is_valid =
        fell_pattern_parse(NULL, form_text(f, "Terrain"), false, &pattern, &err) == FELL_OK;
    form_note(f, "%s", is_valid ? "A code, or a pattern such as G*^F*,Hh." : err.message);
    return is_valid && *form_text(f, "Terrain");
}

static void ask_replacement(void *data)
{
    toolbox *t = data;
    g_autofree char *title = entry_title(t->session->draft.terrain, toolbox_entry(t, false));
    g_autofree char *body = g_strdup_printf(
        "%s, matching cells become the left button’s terrain: %s.",
        fell_rect_is_empty(t->selection.bounds) ? "In the whole map" : "In the selection", title);
    form *f = form_new(GTK_WIDGET(t->session->page), "Replace All", body, "_Replace");
    form_add_text(f, "Terrain", fell_entry_join(toolbox_entry(t, true)).text);
    form_show(f, (form_handler){replace, check_pattern, .data = t});
}

typedef struct mask_file_job {
    map_session *session;
    char *path;
    fell_point at;
    bool makes; /* A mask from the file to this map, instead of laying the file over it. */
    fell_map *made;
} mask_file_job;

static fell_status run_masking(const fell_context *ctx, fell_map *map, fell_edit **edit, void *data,
                               fell_error *err)
{
    mask_file_job *m = data;
    g_autoptr(fell_document) other = NULL;
    const fell_open_options options = {.assets = fell_document_assets(m->session->draft.document),
                                       .keeps_masks_bare = true};
    FELL_TRY(fell_document_open(ctx, m->path, &options, &other, err));
    const fell_view *view = fell_map_view(fell_document_map(other));
    FELL_TRY(selection_check_size(fell_view_bounds(fell_map_view(map), FELL_PLANE_TERRAIN), err));
    if (m->makes)
        return fell_mask_create(ctx, view, fell_map_view(map), &m->made, err);

    const fell_masking masking = {m->at, fell_document_mask_alignment(other),
                                  .terrain = m->session->draft.terrain};
    FELL_TRY(fell_edit_begin(map, "mask", edit, err));
    return fell_land_mask(ctx, *edit, view, &masking, err);
}

static void end_masking(void *data, fell_status status, const fell_error *err)
{
    mask_file_job *m = data;
    if (status != FELL_OK)
        dialog_error(GTK_WIDGET(m->session->page), "Cannot Use That File", err);
    else if (m->makes)
        page_spawn(m->session->page,
                   m->session->new_map_page(g_steal_pointer(&m->made), "Changes.mask",
                                            m->session->draft.origin.terrain));
}

static void free_masking(void *data)
{
    mask_file_job *m = data;
    fell_map_destroy(m->made);
    g_free(m->path);
    g_free(m);
}

static void start_masking(void *data, const char *path)
{
    mask_file_job *m = data;
    m->path = g_strdup(path);
    if (path)
        session_change(m->session, "Masking", (change){run_masking, end_masking, m, free_masking});
    else
        free_masking(m);
}

static void ask_for_file(toolbox *t, bool makes, const char *title)
{
    const int32_t border = fell_view_border(fell_map_view(t->session->draft.map));
    const fell_rect box = t->selection.bounds;
    const mask_file_job m = {
        t->session, .at = {box.width ? box.x : border, box.width ? box.y : border}, .makes = makes};
    dialog_choose_file(GTK_WIDGET(t->session->page),
                       (file_dialog_options){title, GTK_FILE_CHOOSER_ACTION_OPEN,
                                             .suggestion = t->session->draft.target},
                       start_masking, g_memdup2(&m, sizeof m));
}

static void apply_mask(void *t)
{
    ask_for_file(t, false, "Choose a Mask to Lay at the Corner of the Selection or the Map");
}

static void make_mask(void *t)
{
    ask_for_file(t, true, "Choose the Map That the Mask Should Turn Into This One");
}

void reshaping_add(toolbox *t)
{
    static const editor_command table[] = {
        {"resize", "Resize…", "<Control>r", .run = ask_size},
        {"replace", "Replace All…", "<Control>h", .run = ask_replacement},
        {"flip-across", "Flip Left–Right", .run = flip_across},
        {"flip-down", "Flip Top–Bottom", .run = flip_down},
        {"turn-right", "Turn Right", .run = turn_right},
        {"turn-left", "Turn Left", .run = turn_left},
        {"turn-half", "Turn Around", .run = turn_half},
        {"symmetric", "Make Symmetric…", .run = ask_symmetry},
        {"apply-mask", "Apply a Mask…", .run = apply_mask},
        {"make-mask", "Make a Mask From Another Map…", .run = make_mask},
        {0},
    };
    commands_add(t->session->commands, "Map", table, t);
}
