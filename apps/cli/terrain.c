#include "database.h"
#include "message.h"

#include <fellmap/internal/assets.h>
#include <fellmap/internal/code.h>
#include <fellmap/internal/database.h>
#include <fellmap/internal/inspect.h>
#include <fellmap/internal/wesnoth.h>

#include <stdio.h>
#include <string.h>

typedef struct inquiry {
    session *run;
    arguments *args;
    char **words; /* The operation's own operands. */
    const fell_terrain_set *set;
    bool unmatched;
} inquiry;

static json_t *traits_to_json(unsigned traits)
{
    static const char *const names[] = {"village", "keep",       "castle",
                                        "hidden",  "deprecated", "blocks_sight"};
    json_t *list = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (traits >> i & 1)
            json_array_append_new(list, json_string(names[i]));
    return list;
}

static const char *naming_of(const char *id)
{
    static const char *const names[] = {"official", "custom", "internal", "irregular", "reserved"};
    fell_code code;
    if (!fell_code_parse(id, strlen(id), &code))
        return "too long";
    const fell_naming base = code.base ? fell_code_naming(code.base) : FELL_NAMING_OFFICIAL;
    const fell_naming overlay =
        code.overlay ? fell_code_naming(code.overlay) : FELL_NAMING_OFFICIAL;
    return names[MAX(base, overlay)];
}

static json_t *list_to_json(const char *text)
{
    g_auto(GStrv) items = g_strsplit(text, ",", 0);
    json_t *list = json_array();
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item))
            json_array_append_new(list, text_to_json(*item));
    return list;
}

static const char *layout_of(const fell_terrain *t)
{
    return *t->layout ? t->layout : FELL_STRIP;
}

/* As a database writes it, without an overlay's alpha. */
static char *format_color(uint32_t color)
{
    return color && color >> 24 == 0 ? g_strdup("none")
                                     : g_strdup_printf("#%06x", color & 0xFFFFFF);
}

static json_t *terrain_to_json(const fell_terrain *t)
{
    g_autofree char *color = t->color ? format_color(t->color) : NULL;
    json_t *object = json_pack(
        "{s:o, s:o*, s:o, s:o, s:s*, s:o, s:o, s:s, s:i, s:f, s:f, s:f}", "id", text_to_json(t->id),
        "letter", t->letter ? text_to_json((char[]){t->letter, '\0'}) : NULL, "name",
        text_to_json(t->name), "description", text_to_json(t->description), "color", color,
        "traits", traits_to_json(t->traits), "default_base", text_to_json(t->default_base), "type",
        fell_graphic_name(t->graphic), "icons", fell_icon_count(t, FELL_GRID_SQUARE), "cut_rate",
        t->cut_rate, "fill_rate", t->fill_rate, "clearing_rate", t->clearing_rate);
    json_object_update_new(object, json_pack("{s:o, s:i, s:o, s:b}", "layout",
                                             text_to_json(layout_of(t)), "rank", t->rank, "base",
                                             text_to_json(t->base), "spreads", !t->no_spread));
    const char *const lists[][2] = {
        {"themes", t->themes},
        {"movement_aliases", t->move_aliases},
        {"defense_aliases", t->defense_aliases},
        {"sisters", t->sisters},
        {"hex_sisters", *t->hex_sisters ? t->hex_sisters : t->sisters},
        {"buildings", t->buildings},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        json_object_set_new(object, lists[i][0], list_to_json(lists[i][1]));
    return object;
}

static void print_terrain(const fell_terrain *t)
{
    print("%-10s %c  %-36s %-28s %s\n", t->id, t->letter ? t->letter : ' ', t->name, t->themes,
          t->move_aliases);
}

/* What only a database says. */
static void print_details(const fell_terrain *t)
{
    if (*t->description)
        print("  %s\n", t->description);

    /* With a layout, the type's count of icons no longer holds for squares. */
    if (g_ascii_strcasecmp(layout_of(t), FELL_STRIP) == 0)
        print("  type: %s, with %d icons\n", fell_graphic_name(t->graphic),
              fell_icon_count(t, FELL_GRID_SQUARE));
    else if (t->graphic != FELL_GRAPHIC_NONE)
        print("  type: %s, on hexes\n", fell_graphic_name(t->graphic));

    g_autofree char *color = format_color(t->color);
    print("  color: %s\n  sisters: %s\n  buildings: %s\n  rates: cut %g, fill %g, clearing %g\n",
          color, t->sisters, t->buildings, t->cut_rate, t->fill_rate, t->clearing_rate);
    print("  layout: %s\n  rank: %d%s%s%s\n", layout_of(t), t->rank, *t->base ? ", on " : "",
          t->base, t->no_spread ? ", does not spread" : "");
}

static fell_status list(inquiry *q, fell_error *err)
{
    g_autoptr(fell_pattern) pattern = NULL;
    FELL_TRY(
        fell_pattern_parse(q->run->ctx, q->words[0] ? q->words[0] : "*", false, &pattern, err));

    json_t *terrains = json_array();
    size_t count;
    for (const fell_terrain *t = fell_terrain_set_list(q->set, &count); count > 0; count--, t++) {
        fell_entry_text storage;
        const fell_palette_entry entry = fell_entry_split(t->id, &storage);
        if (fell_pattern_matches(pattern, &entry) && q->run->report)
            json_array_append_new(terrains, terrain_to_json(t));
        else if (fell_pattern_matches(pattern, &entry))
            print_terrain(t);
    }
    session_report(q->run, "terrains", terrains);
    return FELL_OK;
}

static json_t *show_one(const inquiry *q, const char *code, const fell_palette_entry *entry)
{
    const fell_terrain_facts facts = fell_terrain_set_describe(q->set, entry);
    const fell_terrain *const layers[] = {facts.base, facts.overlay};
    const bool prints = !q->run->report;
    json_t *parts = json_array();
    json_t *movements = json_object();
    const bool has_movements = fell_terrain_set_movement(q->set, 0) != NULL;
    const bool is_games = has_movements && !fell_terrain_set_has_costs(q->set);
    if (prints && is_games)
        print("%s%s (%s)\n", code == q->words[0] ? "" : "\n", code, naming_of(code));
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        if (layers[i])
            json_array_append_new(parts, terrain_to_json(layers[i]));
        if (layers[i] && prints)
            print_terrain(layers[i]);
        if (layers[i] && prints && !is_games)
            print_details(layers[i]);
    }

    if (prints && facts.traits & FELL_TRAIT_BLOCKS_SIGHT)
        print("  blocks sight\n");
    if (prints && has_movements)
        print("  %-20s cost%s\n", "movement", is_games ? "  defense" : "");
    const char *name;
    for (size_t i = 0; (name = fell_terrain_set_movement(q->set, i)); i++) {
        const fell_footing footing = fell_terrain_set_footing(q->set, name, entry);
        json_object_set_new(
            movements, name,
            json_pack("{s:i, s:i}", "cost", footing.cost, "defense", footing.defense));
        if (prints && is_games)
            print("  %-20s %4d  %6d%%\n", name, footing.cost, footing.defense);
        else if (prints && footing.cost < FELL_IMPASSABLE)
            print("  %-20s %4d\n", name, footing.cost);
        else if (prints)
            print("  %-20s %4s\n", name, "no");
    }

    return json_pack("{s:o, s:s*, s:o, s:o, s:o}", "code", text_to_json(code), "naming",
                     is_games ? naming_of(code) : NULL, "traits", traits_to_json(facts.traits),
                     "layers", parts, "movetypes", movements);
}

static fell_status show(inquiry *q, fell_error *err)
{
    json_auto_t *terrains = json_array();
    for (char **code = q->words; *code; code++) {
        fell_entry_text storage;
        const fell_palette_entry entry = fell_entry_split(*code, &storage);
        if (!fell_terrain_set_knows(q->set, &entry)) {
            fell_entry_describe_unknown(q->set, &entry, err);
            return FELL_ERROR_INPUT;
        }
        json_array_append_new(terrains, show_one(q, *code, &entry));
    }
    session_report(q->run, "terrains", json_incref(terrains));
    return FELL_OK;
}

static fell_status match(inquiry *q, fell_error *err)
{
    if (!q->words[1])
        return list(q, err);
    g_autoptr(fell_pattern) pattern = NULL;
    FELL_TRY(fell_pattern_parse(q->run->ctx, q->words[0], false, &pattern, err));

    json_t *matches = json_object();
    for (char **code = q->words + 1; *code; code++) {
        fell_entry_text storage;
        const fell_palette_entry entry = fell_entry_split(*code, &storage);
        const bool matched = fell_pattern_matches(pattern, &entry);
        q->unmatched |= !matched;
        json_object_set_new(matches, *code, json_boolean(matched));
        if (!q->run->report)
            print("%s: %s\n", *code, matched ? "yes" : "no");
    }
    session_report(q->run, "matches", matches);
    return FELL_OK;
}

static fell_status list_additions(const inquiry *q, GPtrArray *codes, fell_error *err)
{
    for (char **word = q->args->values[OPTION_ADD]; word && *word; word++) {
        fell_code code;
        if (!g_file_test(*word, G_FILE_TEST_IS_REGULAR)) {
            if (strpbrk(*word, ", \t\r\n\"{}.") || !fell_code_parse(*word, strlen(*word), &code))
                return FELL_FAIL(err, FELL_ERROR_INPUT, "'%s' is neither a terrain code nor a map",
                                 *word);
            g_ptr_array_add(codes, g_strdup(*word));
            continue;
        }
        g_autoptr(fell_document) document = NULL;
        FELL_TRY(open_map(q->run, q->args, *word, &document, err));
        const fell_view *view = fell_map_view(fell_document_map(document));
        for (size_t i = 0; i < fell_view_palette_size(view); i++) {
            const fell_palette_entry entry = fell_view_palette_entry(view, i);
            g_ptr_array_add(codes, g_strdup(fell_entry_join(&entry).text));
        }
    }
    g_ptr_array_add(codes, NULL);
    return FELL_OK;
}

static fell_status encountered(inquiry *q, fell_error *err)
{
    g_autofree char *path =
        q->words[0] ? g_strdup(q->words[0]) : fell_assets_preferences(q->run->assets);
    if (!path)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "Wesnoth's preferences were not found; name the file");

    g_autoptr(GPtrArray) additions = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) codes = NULL;
    FELL_TRY(list_additions(q, additions, err));
    FELL_TRY(
        fell_encountered(q->run->ctx, path, (const char *const *)additions->pdata, &codes, err));

    json_t *listed = json_array();
    for (char **code = codes; *code; code++) {
        json_array_append_new(listed, text_to_json(*code));
        if (!q->run->report)
            print("%s\n", *code);
    }
    session_report(q->run, "codes", listed);
    return FELL_OK;
}

static const struct {
    const char *name, *operands;
    int min, max;
    fell_status (*apply)(inquiry *q, fell_error *err);
    option options[2];
} operations[] = {
    {"list", "at most a PATTERN", 0, 1, list, {OPTION_END}},
    {"show", "CODE...", 1, INT_MAX, show, {OPTION_END}},
    {"match", "PATTERN [CODE]...", 1, INT_MAX, match, {OPTION_END}},
    {"encountered", "at most a PREFERENCES file", 0, 1, encountered, {OPTION_ADD}},
};

static fell_status swap_set(session *run, arguments *args, fell_error *err)
{
    const char *path = args->operands[1];
    g_strfreev(args->values[OPTION_TERRAIN]);
    args->values[OPTION_TERRAIN] = g_strdupv(args->operands + 2);
    fell_open_options options;
    const fell_terrain_set *set;
    FELL_TRY(open_options(run, args, &options, err));
    FELL_TRY(fell_assets_terrain(run->ctx, run->assets, &set, err));

    g_autoptr(fell_map) map = NULL;
    FELL_TRY(fell_world_open(run->ctx, path, FELL_ACCESS_WRITE, &map, err));
    FELL_TRY(fell_assets_add_sheets(run->ctx, run->assets, fell_view_grid(fell_map_view(map)), true,
                                    &set, err));
    fell_view_warn_of_unknown(run->ctx, fell_map_view(map), set);

    g_autofree char *name = arguments_describe(args, 2);
    g_autofree char *label = g_strconcat("terrain swap ", name, NULL);
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, label, &edit, err));
    FELL_TRY(fell_world_set_terrain(edit, set, err));
    return fell_edit_commit(edit, err);
}

static int run_swap(session *run, arguments *args)
{
    if (args->operand_count != 3)
        arguments_refuse(args, "'swap' takes WORLD SET");
    static const option none[] = {OPTION_END};
    arguments_allow_only(args, "swap", none);
    fell_error err;
    return args->wrong ? EXIT_USAGE : session_finish(run, swap_set(run, args, &err), &err);
}

static fell_status pack_set(session *run, arguments *args, fell_error *err)
{
    g_strfreev(args->values[OPTION_TERRAIN]);
    args->values[OPTION_TERRAIN] = g_strdupv((char *[]){args->operands[1], NULL});
    fell_open_options options;
    const fell_terrain_set *set;
    FELL_TRY(open_options(run, args, &options, err));
    FELL_TRY(fell_assets_terrain_with_sheets(run->ctx, run->assets, &set, err));

    const fell_save_options saving = {.replacing = args->flags[OPTION_FORCE] ? FELL_REPLACE_ANY
                                                                             : FELL_REPLACE_ALIKE,
                                      .written = session_note_output,
                                      .user = run};
    return fell_terrain_set_save(run->ctx, set, args->operands[2], &saving, err);
}

static int run_pack(session *run, arguments *args)
{
    if (args->operand_count != 3 || !fell_path_ends_in(args->operands[2], ".fset"))
        arguments_refuse(args, "'pack' takes SET FILE.fset");
    arguments_allow_only(args, "pack", (const option[]){OPTION_FORCE, OPTION_END});
    fell_error err;
    return args->wrong ? EXIT_USAGE : session_finish(run, pack_set(run, args, &err), &err);
}

static fell_status find_set(inquiry *q, const char *world, fell_document **document,
                            fell_error *err)
{
    fell_open_options options;
    FELL_TRY(open_options(q->run, q->args, &options, err));
    if (!world)
        return fell_assets_terrain(q->run->ctx, q->run->assets, &q->set, err);
    FELL_TRY(fell_document_open(q->run->ctx, world, &options, document, err));
    q->set = fell_document_terrain(*document);
    if (q->set)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_INPUT, "the world has no terrain set");
    fell_error_set_file(err, world);
    fell_error_hint(err, "'terrain swap' gives it one");
    return FELL_ERROR_INPUT;
}

static int refuse_operation(arguments *args)
{
    fell_suggestion suggestion = {.word = args->operands[0]};
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        fell_suggestion_offer(&suggestion, operations[i].name);
    offer_database_operations(&suggestion);
    fell_suggestion_offer(&suggestion, "swap");
    fell_suggestion_offer(&suggestion, "pack");
    return arguments_refuse_operation(args, &suggestion);
}

static int run_terrain(session *run, arguments *args)
{
    const int code = strcmp(args->operands[0], "swap") == 0   ? run_swap(run, args)
                     : strcmp(args->operands[0], "pack") == 0 ? run_pack(run, args)
                                                              : run_database_operation(run, args);
    if (code >= 0)
        return code;

    /* As with the operations that change one, a database may come first. */
    char **words = args->operands + 1;
    if (*words && !option_given(args, OPTION_TERRAIN) &&
        (fell_path_is_database(*words) || fell_path_ends_in(*words, ".fset")))
        args->values[OPTION_TERRAIN] = g_strdupv((char *[]){*words++, NULL});

    const bool has_world = *words && !option_given(args, OPTION_TERRAIN) &&
                           fell_format_has(fell_format_of_path(*words), FELL_HOLDS_TERRAIN_SET);
    const char *world = has_world ? *words++ : NULL;
    const int count = (int)g_strv_length(words);
    size_t i = 0;
    while (i < G_N_ELEMENTS(operations) && strcmp(args->operands[0], operations[i].name) != 0)
        i++;
    if (i == G_N_ELEMENTS(operations))
        return refuse_operation(args);

    if (count < operations[i].min || count > operations[i].max)
        arguments_refuse(args, "'%s' takes %s", operations[i].name, operations[i].operands);
    arguments_allow_only(args, operations[i].name, operations[i].options);
    if (args->wrong)
        return EXIT_USAGE;

    inquiry q = {run, args, .words = words};
    g_autoptr(fell_document) document = NULL;
    fell_error err;
    fell_status status = find_set(&q, world, &document, &err);
    if (status == FELL_OK)
        status = operations[i].apply(&q, &err);
    return session_finish(run, status, &err) || q.unmatched ? EXIT_REFUSED : EXIT_DONE;
}

const command terrain_command = {
    .name = "terrain",
    .synopsis = "OPERATION [ARGUMENT]... [OPTION]...",
    .summary = "Look up terrain, and make and change terrain databases",
    .details =
        "Looking up, in DB, a database or a world, or else in Wesnoth's terrain:\n"
        "  list [DB] [PATTERN]          id, letter, name, themes and aliases\n"
        "  show [DB] CODE...            all about it; for Wesnoth, each movement type's cost and "
        "defense\n"
        "  match PATTERN CODE...        exits with 1 unless all match\n"
        "  encountered [PREFERENCES]    what a Wesnoth player has met; --add extends it\n\n"
        "Databases:\n"
        "  new DB                       --template adds blank sheets of every type\n"
        "  add DB ID [KEY=VALUE]...     with an image, it makes DB if need be; --template draws a "
        "blank one\n"
        "  copy DB ID NEW_ID            may be followed by KEY=VALUE...\n"
        "  set DB ID KEY=VALUE...       an empty value removes the key\n"
        "  remove DB ID...\n"
        "  merge DB OTHER               changes nothing on a conflict, unless --prefer picks a "
        "side\n"
        "  lock DB NEW_CODE             or --remove; changes then need --lock-code\n"
        "  save-as DB FOLDER            a copy without the lock code\n"
        "  delete DB                    the folder and all in it; asks, unless --yes\n\n"
        "Keys:\n"
        "  id, name, letter, description, themes, aliases\n"
        "  color                        #rrggbb, or none for a clear sky; default: from the image\n"
        "  image, layout                the sheet for squares; its layout is recognized if it is "
        "left out:\n"
        "                               strip, single, sides-4x4, blob-12x4, blob-7x7, blob-11x5,\n"
        "                               blob-running, corners-4x4, corners-5x3, lpc, rpgmaker-a2,\n"
        "                               rpgmaker-xp or minitiles\n"
        "  tile_size, margin, spacing   in pixels, where the image's shape does not tell\n"
        "  at=COLUMN,ROW                the layout's first tile in a larger image\n"
        "  variants=1,0.2               the image repeats the layout, once for each weight\n"
        "  table='2 6 4 / 3 15 12 ...'  each tile's mask, for layout=sides, blob or corners\n"
        "  rank                         the higher lies on top; of equals, the later one\n"
        "  base=ID                      a lower terrain that always lies beneath it\n"
        "  spreads=no                   it does not go on beneath its higher neighbors\n"
        "  sisters=ID,...               the terrains that it joins without an outline\n"
        "  type, icons, hex_image,      for strips, and for hexes\n"
        "  hex_sisters\n"
        "  costs=foot:2,boat:no         movement points to enter, for each movement type\n"
        "  blocks_sight=yes             it hides what lies behind it\n"
        "  buildings, cut_rate,         for landscaping\n"
        "  fill_rate, clearing_rate\n\n"
        "Worlds:\n"
        "  swap WORLD SET               gives it a copy of that set in place of its own\n\n"
        "Games:\n"
        "  pack SET FILE.fset           the set and its art in one file, which the core library "
        "reads\n\n"
        "Examples:\n"
        "  fellmap terrain show Hh^Fp\n"
        "  fellmap terrain add MyTiles Moss image=moss.png letter=o\n"
        "  fellmap render map.txt --terrain MyTiles --style icons -o map.png\n",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .options = (const option[]){OPTION_ADD, OPTION_TEMPLATE, OPTION_CODE, OPTION_PREFER,
                                OPTION_UNLOCK, OPTION_YES, OPTION_FORCE, OPTION_END},
    .run = run_terrain,
};
