#include "commands.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/level.h>
#include <fellmap/internal/wesnoth.h>

#include <stdio.h>
#include <string.h>

typedef struct editor {
    session *run;
    arguments *args;
    char **words; /* The operation's own operands. */
    fell_document *document;
    const fell_terrain_set *terrain;
    fell_edit *edit;
    fell_map *product; /* Saved instead of the map, if the operation makes one. */
    fell_entry_text storage;
    const fell_save_options *saving;
} editor;

/* Reports wrong usage, which `arguments` remembers, and fails. */
#define WRONG_USAGE(e, ...) (arguments_refuse((e)->args, __VA_ARGS__), FELL_ERROR_ARGUMENT)
#define STOP_IF_WRONG(e) FELL_TRY((e)->args->wrong ? FELL_ERROR_ARGUMENT : FELL_OK)

static void warn_if_unknown(const editor *e, const fell_palette_entry *entry)
{
    /* A layer's tiles are too many to be terrains. Saving refuses those that it lacks. */
    if (!e->terrain || fell_document_shows_layer(e->document) ||
        (!*entry->terrain && !*entry->overlay) || fell_terrain_set_knows(e->terrain, entry))
        return;
    fell_error warning;
    fell_entry_describe_unknown(e->terrain, entry, &warning);
    warning.status = FELL_OK;
    session_tell(e->run, &warning);
}

/* -1 if --layer is not given. */
static int option_layers(const editor *e)
{
    static const char *const names[] = {[FELL_LAYERS_BOTH] = "both",
                                        [FELL_LAYERS_BASE] = "base",
                                        [FELL_LAYERS_OVERLAY] = "overlay"};
    const char *text = option_text(e->args, OPTION_LAYER);
    if (fell_document_shows_layer(e->document))
        return FELL_LAYERS_BOTH;
    for (int i = 0; text && i < (int)G_N_ELEMENTS(names); i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    if (text && !fell_document_is_level(e->document))
        arguments_refuse(e->args, "--layer is both, base or overlay, not '%s'", text);
    return -1;
}

static fell_status read_brush(editor *e, const char *code, bool whole, fell_brush *brush)
{
    const int layers = whole ? FELL_LAYERS_BOTH : option_layers(e);
    const char *texture = option_text(e->args, OPTION_TEXTURE);
    fell_palette_entry entry = fell_entry_split(code, &e->storage);
    if (layers == FELL_LAYERS_OVERLAY && !strchr(code, '^') && e->terrain &&
        !fell_terrain_set_find(e->terrain, code))
        entry = (fell_palette_entry){"", entry.terrain, .texture = ""};
    entry.texture = texture ? texture : "";
    entry.underground = e->args->flags[OPTION_UNDERGROUND];
    *brush = (fell_brush){entry, layers >= 0      ? (fell_layers)layers
                                 : *entry.terrain ? FELL_LAYERS_BOTH
                                                  : FELL_LAYERS_OVERLAY};

    const fell_terrain *overlay = fell_terrain_set_describe(e->terrain, &entry).overlay;
    if (!*entry.terrain && brush->layers != FELL_LAYERS_OVERLAY && overlay)
        brush->entry.terrain = overlay->default_base;
    if (strpbrk(code, "*!"))
        return WRONG_USAGE(e, "'%s' is a pattern, not one terrain; --layer changes a single layer",
                           code);
    if (!*code || (!*brush->entry.terrain && brush->layers != FELL_LAYERS_OVERLAY))
        return WRONG_USAGE(e, "'%s' has no base terrain; write one, as in Gg^Fp", code);

    STOP_IF_WRONG(e);
    warn_if_unknown(e, &brush->entry);
    return FELL_OK;
}

/* From the cell that the user names to the map's. They differ in an infinite level. */
static fell_status find_cell(const editor *e, int32_t *x, int32_t *y, bool may_be_outside,
                             fell_error *err)
{
    const fell_point first = fell_document_first_cell(e->document);
    const fell_rect all = fell_view_bounds(fell_edit_view(e->edit), FELL_PLANE_TERRAIN);
    const int64_t column = (int64_t)*x - first.x;
    const int64_t row = (int64_t)*y - first.y;
    const bool is_outside = column < 0 || row < 0 || column >= all.width || row >= all.height;
    if ((first.x || first.y) && is_outside && !may_be_outside)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "cell %d,%d is outside the map, which goes from %d,%d to %d,%d", *x, *y,
                         first.x, first.y, first.x + all.width - 1, first.y + all.height - 1);
    *x = (int32_t)CLAMP(column, INT32_MIN, INT32_MAX);
    *y = (int32_t)CLAMP(row, INT32_MIN, INT32_MAX);
    return FELL_OK;
}

static fell_status find_area(const editor *e, fell_rect *area, fell_error *err)
{
    fell_point last = {(int32_t)CLAMP((int64_t)area->x + area->width - 1, INT32_MIN, INT32_MAX),
                       (int32_t)CLAMP((int64_t)area->y + area->height - 1, INT32_MIN, INT32_MAX)};
    FELL_TRY(find_cell(e, &area->x, &area->y, false, err));
    return find_cell(e, &last.x, &last.y, false, err);
}

static fell_status apply_brush(editor *e, bool floods, fell_error *err)
{
    fell_brush brush;
    fell_rect area;
    int32_t radius = 0;
    const bool has_area = option_rect(e->args, OPTION_AREA, &area);
    if (option_numbers(e->args, OPTION_RADIUS, "", &radius) && (radius < 0 || has_area))
        return WRONG_USAGE(e, "--radius is 0 or more, and goes with --at");
    if (!option_given(e->args, OPTION_AREA) && !option_given(e->args, OPTION_AT))
        return WRONG_USAGE(e, "say where, with --at X,Y%s", floods ? "" : " or --area X,Y,WxH");

    FELL_TRY(read_brush(e, e->words[0], false, &brush));
    if (has_area)
        FELL_TRY(find_area(e, &area, err));
    for (char **at = e->args->values[OPTION_AT]; at && *at; at++) {
        int32_t xy[2];
        option_parse_numbers(e->args, OPTION_AT, *at, ",", xy);
        STOP_IF_WRONG(e);
        FELL_TRY(find_cell(e, &xy[0], &xy[1], false, err));
        const fell_point cell = {xy[0], xy[1]};
        FELL_TRY(floods ? fell_edit_flood(e->run->ctx, e->edit, &brush, cell, err)
                        : fell_edit_paint(e->edit, &brush, cell, radius, err));
    }
    return has_area ? fell_edit_replace(e->run->ctx, e->edit, &brush, area, NULL, err) : FELL_OK;
}

static fell_status paint(editor *e, fell_error *err)
{
    return apply_brush(e, false, err);
}

static fell_status fill(editor *e, fell_error *err)
{
    return apply_brush(e, true, err);
}

static fell_status replace(editor *e, fell_error *err)
{
    fell_brush brush;
    fell_rect area;
    if (option_rect(e->args, OPTION_AREA, &area))
        FELL_TRY(find_area(e, &area, err));
    else
        area = fell_view_bounds(fell_edit_view(e->edit), FELL_PLANE_TERRAIN);
    FELL_TRY(read_brush(e, e->words[1], false, &brush));
    g_autoptr(fell_pattern) pattern = NULL;
    FELL_TRY(fell_pattern_parse(e->run->ctx, e->words[0], false, &pattern, err));
    return fell_edit_replace(e->run->ctx, e->edit, &brush, area, pattern, err);
}

static fell_status reshape(editor *e, fell_reshaping desc, fell_error *err)
{
    fell_brush filler;
    const char *code = option_text(e->args, OPTION_FILL);
    if (code)
        FELL_TRY(read_brush(e, code, true, &filler));
    STOP_IF_WRONG(e);
    desc.fill = code ? &filler.entry : fell_document_filler(e->document);
    desc.terrain = e->terrain;
    desc.is_mask = fell_document_is_mask(e->document);
    return fell_land_reshape(e->run->ctx, e->edit, &desc, err);
}

/* Before any cell is made. */
static fell_status check_new_size(const editor *e, fell_margins by, fell_error *err)
{
    const fell_rect old = fell_view_bounds(fell_edit_view(e->edit), FELL_PLANE_TERRAIN);
    char *const *outputs = e->args->values[OPTION_OUTPUT];
    for (char *const *path = outputs ? outputs : (char *[]){e->args->operands[0], NULL}; *path;
         path++) {
        const fell_format *format;
        FELL_TRY(fell_document_format_to_save(e->document, *path, e->saving, &format, err));
        FELL_TRY(fell_format_check_size(format, (int64_t)old.width + by.left + by.right,
                                        (int64_t)old.height + by.top + by.bottom, err));
    }
    return FELL_OK;
}

static fell_status resize(editor *e, fell_error *err)
{
    const fell_view *view = fell_edit_view(e->edit);
    const fell_rect old = stated_size(view);
    fell_margins by = {0};
    int32_t size[2];
    bool any = option_numbers(e->args, OPTION_LEFT, "", &by.left);
    any |= option_numbers(e->args, OPTION_TOP, "", &by.top);

    const bool has_far_side = option_numbers(e->args, OPTION_RIGHT, "", &by.right) +
                              option_numbers(e->args, OPTION_BOTTOM, "", &by.bottom);
    const bool has_size = option_numbers(e->args, OPTION_NEW_SIZE, "x", size);
    if (has_size == has_far_side && (has_size || !any))
        return WRONG_USAGE(
            e, "give --left, --top, --right or --bottom; --size may stand for the last two");

    if (has_size) {
        const int32_t gained = fell_view_grid(view) == FELL_GRID_HEX && by.left % 2 != 0;
        by.right = (int32_t)CLAMP((int64_t)size[0] - old.width - by.left, INT32_MIN, INT32_MAX);
        by.bottom =
            (int32_t)CLAMP((int64_t)size[1] - old.height - by.top - gained, INT32_MIN, INT32_MAX);
    }
    STOP_IF_WRONG(e);
    FELL_TRY(check_new_size(e, by, err));
    return reshape(e, (fell_reshaping){.margins = by}, err);
}

static fell_flip flip_named(const char *word)
{
    if (strcmp(word, "horizontal") == 0)
        return FELL_FLIP_HORIZONTAL;
    return strcmp(word, "vertical") == 0 ? FELL_FLIP_VERTICAL : FELL_FLIP_NONE;
}

static fell_status flip(editor *e, fell_error *err)
{
    if (flip_named(e->words[0]) == FELL_FLIP_NONE)
        return WRONG_USAGE(e, "flip is 'horizontal' or 'vertical', not '%s'", e->words[0]);
    return reshape(e, (fell_reshaping){.flip = flip_named(e->words[0])}, err);
}

static fell_status rotate(editor *e, fell_error *err)
{
    int64_t degrees = 180;
    if (e->words[0] && !g_ascii_string_to_signed(e->words[0], 10, -360, 360, &degrees, NULL))
        return WRONG_USAGE(e, "rotate takes degrees clockwise, up to 360, not '%s'", e->words[0]);
    return reshape(e, (fell_reshaping){.degrees = (int32_t)degrees}, err);
}

/* Recipes have their own words for the same. */
static const char *symmetry_named(const char *word)
{
    return strcmp(word, "mirror") == 0      ? "horizontal"
           : strcmp(word, "mirror4") == 0   ? "both"
           : g_str_has_prefix(word, "turn") ? word + strlen("turn")
                                            : word;
}

static fell_status symmetry(editor *e, fell_error *err)
{
    const char *kind = symmetry_named(e->words[0]);
    const bool both = strcmp(kind, "both") == 0;
    const int kept = option_choice(e->args, OPTION_KEEP);
    fell_symmetry desc = {both || flip_named(kind) == FELL_FLIP_HORIZONTAL,
                          both || flip_named(kind) == FELL_FLIP_VERTICAL,
                          strcmp(kind, "rotate") == 0 ? 2 : fell_location_side(kind),
                          .terrain = e->terrain};
    desc.source = kept >= 0 ? kept : desc.vertical && !both;
    if (!desc.horizontal && !desc.vertical && !desc.parts)
        return WRONG_USAGE(
            e, "a symmetry is horizontal, vertical, both, rotate or a number of parts, not '%s'",
            kind);
    if (desc.horizontal != desc.vertical && desc.source % 2 != desc.vertical)
        return WRONG_USAGE(e, "a %s mirror keeps %s", kind,
                           desc.vertical ? "the top or the bottom" : "the left or the right");
    STOP_IF_WRONG(e);
    return fell_document_make_symmetric(e->run->ctx, e->document, e->edit, &desc, e->saving->lossy,
                                        err);
}

static fell_status mask(editor *e, fell_error *err)
{
    const int alignment = option_choice(e->args, OPTION_ALIGN);
    const int32_t border = fell_view_border(fell_edit_view(e->edit));
    int32_t at[2] = {border, border};
    const bool is_placed = option_numbers(e->args, OPTION_AT, ",", at);
    STOP_IF_WRONG(e);
    if (is_placed)
        FELL_TRY(find_cell(e, &at[0], &at[1], true, err));

    fell_open_options options;
    g_autoptr(fell_document) laid = NULL;
    FELL_TRY(open_options(e->run, e->args, &options, err));
    options.load.format = NULL;
    options.keeps_masks_bare = true;
    FELL_TRY(fell_document_open(e->run->ctx, e->words[0], &options, &laid, err));

    const fell_view *view = fell_map_view(fell_document_map(laid));
    fell_masking desc = {{at[0], at[1]},
                         .ignore_locations = e->args->flags[OPTION_IGNORE_LOCATIONS],
                         .terrain = e->terrain};
    desc.alignment =
        alignment >= 0 ? (fell_alignment)alignment : fell_document_mask_alignment(laid);

    fell_rules *rules;
    FELL_TRY(fell_rules_parse(e->run->ctx, (const char *const *)e->args->values[OPTION_RULE],
                              &rules, err));
    desc.rules = fell_rules_list(rules, &desc.rule_count);

    const fell_status status = fell_land_mask(e->run->ctx, e->edit, view, &desc, err);
    fell_rules_destroy(rules);
    return status;
}

static fell_status make_mask(editor *e, fell_error *err)
{
    if (!option_given(e->args, OPTION_OUTPUT))
        return WRONG_USAGE(e, "say where to write the mask, as in -o change.mask");
    g_autoptr(fell_document) changed = NULL;
    FELL_TRY(open_map(e->run, e->args, e->words[0], &changed, err));
    return fell_mask_create(e->run->ctx, fell_edit_view(e->edit),
                            fell_map_view(fell_document_map(changed)), &e->product, err);
}

static fell_status location(editor *e, fell_error *err)
{
    int32_t at[2];
    const bool places = option_numbers(e->args, OPTION_AT, ",", at);
    if (places == (bool)e->args->flags[OPTION_REMOVE])
        return WRONG_USAGE(e, "give either --at X,Y or --remove");
    if (places)
        FELL_TRY(find_cell(e, &at[0], &at[1], false, err));

    size_t counts[2];
    fell_view_locations(fell_edit_view(e->edit), &counts[0]);
    FELL_TRY(fell_edit_set_location(e->edit, e->words[0],
                                    places ? &(fell_point){at[0], at[1]} : NULL, err));
    fell_view_locations(fell_edit_view(e->edit), &counts[1]);
    return places || counts[1] < counts[0]
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_INPUT, "the map has no location '%s'", e->words[0]);
}

#define FILE_OPTIONS OPTION_OUTPUT, OPTION_FORCE, INPUT_OPTIONS, OPTION_TO, OPTION_PAD, OPTION_LOSSY
#define BRUSH_OPTIONS OPTION_LAYER, OPTION_TEXTURE, OPTION_UNDERGROUND
#define EDGE_OPTIONS OPTION_LEFT, OPTION_TOP, OPTION_RIGHT, OPTION_BOTTOM, OPTION_NEW_SIZE
#define MASK_OPTIONS OPTION_ALIGN, OPTION_RULE, OPTION_IGNORE_LOCATIONS

typedef struct operation {
    const char *name, *operands;
    int min, max;
    fell_status (*apply)(editor *e, fell_error *err);
    option options[20];
} operation;

static const operation operations[] = {
    {"paint",
     "CODE",
     1,
     1,
     paint,
     {FILE_OPTIONS, BRUSH_OPTIONS, OPTION_AT, OPTION_AREA, OPTION_RADIUS}},
    {"fill", "CODE", 1, 1, fill, {FILE_OPTIONS, BRUSH_OPTIONS, OPTION_AT}},
    {"replace", "PATTERN CODE", 2, 2, replace, {FILE_OPTIONS, BRUSH_OPTIONS, OPTION_AREA}},
    {"resize",
     "only options",
     0,
     0,
     resize,
     {FILE_OPTIONS, EDGE_OPTIONS, OPTION_FILL, OPTION_LAYER}},
    {"flip", "horizontal or vertical", 1, 1, flip, {FILE_OPTIONS, OPTION_FILL}},
    {"rotate", "DEGREES", 0, 1, rotate, {FILE_OPTIONS, OPTION_FILL}},
    {"symmetry",
     "horizontal, vertical, both, rotate or a number of parts",
     1,
     1,
     symmetry,
     {FILE_OPTIONS, OPTION_KEEP, OPTION_LAYER}},
    {"mask", "MASK", 1, 1, mask, {FILE_OPTIONS, MASK_OPTIONS, OPTION_AT, OPTION_LAYER}},
    {"make-mask", "CHANGED_MAP", 1, 1, make_mask, {FILE_OPTIONS, OPTION_LAYER}},
    {"location", "NAME", 1, 1, location, {FILE_OPTIONS, OPTION_AT, OPTION_REMOVE}},
};

static const operation *find_operation(arguments *args)
{
    const char *name = args->operands[1];
    fell_suggestion suggestion = {.word = name};
    for (const operation *at = operations; at < operations + G_N_ELEMENTS(operations); at++) {
        fell_suggestion_offer(&suggestion, at->name);
        if (strcmp(name, at->name) != 0)
            continue;
        if (args->operand_count - 2 < at->min || args->operand_count - 2 > at->max)
            arguments_refuse(args, "'%s' takes %s", name, at->operands);
        arguments_allow_only(args, name, at->options);
        return at;
    }
    arguments_refuse_operation(args, &suggestion);
    return NULL;
}

static void tell_outcome(const editor *e, fell_rect old)
{
    const fell_view *view = fell_map_view(fell_document_map(e->document));
    const fell_rect now = stated_size(view);
    tell_if_changed(e->run, fell_document_map(e->document));
    if (now.width != old.width || now.height != old.height)
        print_to(stderr, "the map goes from %dx%d to %dx%d%s\n", old.width, old.height, now.width,
                 now.height,
                 fell_view_grid(view) == FELL_GRID_HEX ? ", and every hex keeps its neighbors"
                                                       : "");
}

static fell_status save_product(editor *e, const fell_save_options *saving, fell_error *err)
{
    g_autoptr(fell_document) document = NULL;
    FELL_TRY(fell_document_adopt(e->run->ctx, g_steal_pointer(&e->product), NULL,
                                 &(fell_open_options){.assets = e->run->assets}, &document, err));
    return save_map(e->run, document, e->args->values[OPTION_OUTPUT], saving, err);
}

static fell_status edit(editor *e, const operation *chosen, fell_save_options *saving,
                        fell_error *err)
{
    FELL_TRY(open_map_to_change(e->run, e->args, e->args->operands[0], &e->document, err));
    fell_map *map = fell_document_map(e->document);
    const fell_rect old = stated_size(fell_map_view(map));
    e->terrain = fell_document_terrain(e->document);
    /* A world that is among its own outputs saves the edit at once, so the others are checked
     * first. */
    char *const *outputs = e->args->values[OPTION_OUTPUT];
    if (outputs && outputs[1])
        FELL_TRY(check_saves(e->run, e->document, outputs, saving, err));

    g_autofree char *label = arguments_describe(e->args, 1);
    FELL_TRY(fell_edit_begin(map, label, &e->edit, err));
    FELL_TRY(chosen->apply(e, err));
    FELL_TRY(fell_edit_commit_in(e->run->ctx, e->edit, err));
    saving->is_mask = e->product != NULL;
    if (e->product)
        return save_product(e, saving, err);

    const char *own = fell_document_path(e->document);
    if (!outputs && strcmp(own, e->args->operands[0]) != 0)
        print_to(stderr, "the scenario's map is %s\n", own);

    e->run->edited = own;
    FELL_TRY(save_map(e->run, e->document, outputs ? outputs : (char *[]){(char *)own, NULL},
                      saving, err));
    tell_outcome(e, old);
    return FELL_OK;
}

/* Overlays and locations are those of a Tiled map as a whole. */
static const char *layer_to_open(const arguments *args, const operation *chosen)
{
    if (option_given(args, OPTION_LAYER))
        return option_text(args, OPTION_LAYER);
    for (int i = 2; i < args->operand_count; i++)
        if (strchr(args->operands[i], '^'))
            return NULL;
    return chosen->apply == location ? NULL : "";
}

static int run_edit(session *run, arguments *args)
{
    const operation *chosen = find_operation(args);
    fell_save_options saving = option_saving(args);
    if (!chosen || args->wrong)
        return EXIT_USAGE;
    const int code = session_check_kept_outputs(run, args, args->operands[0], &saving);
    if (code != EXIT_DONE)
        return code;
    args->layer = layer_to_open(args, chosen);
    editor e = {.run = run, .args = args, .words = args->operands + 2, .saving = &saving};
    fell_error err;
    const fell_status status = edit(&e, chosen, &saving, &err);
    fell_map_destroy(e.product);
    fell_document_destroy(e.document);
    return args->wrong ? EXIT_USAGE : session_finish(run, status, &err);
}

const command edit_command = {
    .name = "edit",
    .synopsis = "MAP OPERATION [ARGUMENT]... [-o OUT] [OPTION]...",
    .summary = "Paint, resize, flip or mask a map, keeping its file's layout",
    .details =
        "Operations:\n"
        "  paint CODE --at X,Y       also --radius, --area, --layer; the code '^' removes an "
        "overlay\n"
        "  fill CODE --at X,Y        paints all joined cells of the same terrain\n"
        "  replace PATTERN CODE      a pattern such as '!,Gs,!,G*^*'; --area\n"
        "  resize --left N           also --top, --right, --bottom, --size, --fill\n"
        "  flip horizontal|vertical\n"
        "  rotate [DEGREES]          clockwise, by 60s on hexes and 90s on squares (default: 180)\n"
        "  symmetry KIND             horizontal, vertical, both, rotate, or 3, 4 or 6 parts; "
        "--keep\n"
        "  mask MASK                 also --at, --align, --rule, --ignore-locations\n"
        "  make-mask CHANGED_MAP     writes to -o the mask that turns MAP into it\n"
        "  location NAME --at X,Y    or --remove; a number is that side's start\n\n"
        "Without -o the map is changed in place. A hex map gains a row or a column where that is\n"
        "the only way for every hex to keep its neighbors.\n\n"
        "In a Tiled map, a CODE is a Wang color or a tile such as desert_29, and --layer names "
        "the\n"
        "tile layer. Resizing and flipping move all layers and objects.\n\n"
        "Examples:\n"
        "  fellmap edit duel.map paint Gg^Vh --at 12,7\n"
        "  fellmap edit duel.map resize --left 1 --bottom -2 -o wider.map\n"
        "  fellmap edit town.tmx paint Sand --at 12,7 --radius 2 --layer Ground\n",
    .min_operands = 2,
    .max_operands = INT_MAX,
    .input_operands = 3,
    .options = (const option[]){FILE_OPTIONS, OPTION_AT, OPTION_RADIUS, OPTION_AREA, BRUSH_OPTIONS,
                                EDGE_OPTIONS, OPTION_FILL, OPTION_KEEP, MASK_OPTIONS, OPTION_REMOVE,
                                OPTION_END},
    .run = run_edit,
};
