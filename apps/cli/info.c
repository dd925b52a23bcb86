#include "info.h"

#include "message.h"

#include <fellmap/internal/level.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct entry_count {
    uint64_t cells;
    size_t index;
} entry_count;

static int most_first(const void *a, const void *b)
{
    const entry_count *first = a;
    const entry_count *second = b;
    if (first->cells != second->cells)
        return first->cells > second->cells ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

static fell_status count_cells(session *run, const fell_view *view, entry_count *tallies,
                               fell_error *err)
{
    g_autofree uint64_t *counts = NULL;
    FELL_TRY(count_values(run->ctx, view, FELL_PLANE_TERRAIN, &counts, err));
    for (size_t i = 0; i < fell_view_palette_size(view); i++)
        tallies[i] = (entry_count){counts[i], i};
    return FELL_OK;
}

static const char *grid_name(const fell_view *view)
{
    return fell_view_grid(view) == FELL_GRID_HEX ? "hex" : "square";
}

static void report(session *run, const fell_document *document, const entry_count *tallies)
{
    const fell_view *view = fell_map_view(fell_document_map(document));
    const fell_terrain_set *terrain = fell_document_terrain(document);
    session_report(run, "format", json_string(fell_format_name(fell_document_format(document))));

    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    session_report(run, "grid", json_string(grid_name(view)));
    session_report(run, "width", json_integer(bounds.width));
    session_report(run, "height", json_integer(bounds.height));
    session_report(run, "border", json_integer(fell_view_border(view)));

    json_t *palette = json_array();
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        const fell_terrain_facts facts = fell_terrain_set_describe(terrain, &entry);
        g_autofree char *color = g_strdup_printf("#%06x", facts.color & 0xFFFFFF);
        json_array_append_new(
            palette, json_pack("{s:o, s:o*, s:o*, s:o*, s:s, s:I, s:o*}", "terrain",
                               text_to_json(entry.terrain), "overlay",
                               *entry.overlay ? text_to_json(entry.overlay) : NULL, "texture",
                               *entry.texture ? text_to_json(entry.texture) : NULL, "underground",
                               entry.underground ? json_true() : NULL, "color", color, "cells",
                               (json_int_t)tallies[i].cells, "known",
                               terrain ? json_boolean(facts.known) : NULL));
    }

    session_report(run, "palette", palette);
    size_t count;
    const fell_location *at = fell_view_locations(view, &count);
    json_t *locations = json_object();
    for (; count > 0; count--, at++)
        json_object_set_new(locations, at->name, point_to_json(&at->cell));
    session_report(run, "locations", locations);
}

static void print_entry(const fell_terrain_set *terrain, const fell_palette_entry *entry)
{
    const fell_terrain_facts facts = fell_terrain_set_describe(terrain, entry);
    print("%-*s%s%s%s", terrain ? 10 : 0, fell_entry_join(entry).text, *entry->texture ? "-" : "",
          entry->texture, entry->underground ? " (underground)" : "");
    if (terrain && !facts.known)
        fputs(" unknown", stdout);
    else if (terrain)
        print(" %s%s%s", facts.overlay ? facts.overlay->name : "",
              facts.base && facts.overlay ? " on " : "", facts.base ? facts.base->name : "");
    putchar('\n');
}

static void print_facts(const fell_document *document, entry_count *tallies)
{
    const fell_view *view = fell_map_view(fell_document_map(document));
    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_rect playable = fell_view_playable(view);
    print("format:  %s%s\ngrid:    %s\nsize:    %dx%d",
          fell_format_name(fell_document_format(document)),
          fell_document_is_mask(document) ? ", a mask" : "", grid_name(view), playable.width,
          playable.height);
    if (fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        print(" tiles, or %dx%d vertices", bounds.width + 1, bounds.height + 1);
    else if (fell_view_border(view) > 0)
        print(", or %dx%d with the border", bounds.width, bounds.height);
    const fell_point first = fell_document_first_cell(document);
    if (first.x || first.y)
        print(", from cell %d,%d", first.x, first.y);
    puts("\nterrain:");

    const size_t entries = fell_view_palette_size(view);
    qsort(tallies, entries, sizeof *tallies, most_first);
    for (const entry_count *at = tallies; at < tallies + entries && at->cells > 0; at++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, at->index);
        print("  %10" PRIu64 " %5.1f%%  ", at->cells,
              100.0 * (double)at->cells / bounds.width / bounds.height);
        print_entry(fell_document_terrain(document), &entry);
    }

    size_t count;
    const fell_location *at = fell_view_locations(view, &count);
    if (count > 0)
        puts("locations:");
    for (; count > 0; count--, at++)
        print("  %s at %d,%d\n", at->name, at->cell.x, at->cell.y);
}

static fell_status tell_layers(session *run, const fell_document *document, fell_error *err)
{
    static const char *const kinds[] = {[FELL_LAYER_TILES] = "tiles",
                                        [FELL_LAYER_OBJECTS] = "objects",
                                        [FELL_LAYER_IMAGE] = "image",
                                        [FELL_LAYER_GROUP] = "group"};
    fell_level *level;
    FELL_TRY(
        fell_level_create(NULL, document, fell_map_view(fell_document_map(document)), &level, err));
    json_t *layers = run->report ? json_array() : NULL;
    if (layers)
        session_report(run, "layers", layers);
    else
        puts("layers, from the lowest up:");

    size_t count;
    for (const fell_level_layer *at = fell_level_layers(level, &count); count > 0; count--, at++) {
        if (layers)
            json_array_append_new(layers, json_pack("{s:o, s:s, s:i, s:b}", "name",
                                                    text_to_json(at->name), "kind", kinds[at->kind],
                                                    "depth", at->depth, "visible", at->is_visible));
        else
            print("  %*s%s (%s%s)\n", 2 * at->depth, "", at->name, kinds[at->kind],
                  at->is_visible ? "" : ", hidden");
    }
    fell_level_destroy(level);
    return FELL_OK;
}

static fell_status describe(session *run, const arguments *args, const double *point,
                            fell_error *err)
{
    fell_open_options options;
    g_autoptr(fell_document) document = NULL;
    FELL_TRY(open_options(run, args, &options, err));
    options.keeps_masks_bare = true;
    /* A heightmap is shown as it is, and not as the world that it would become. */
    if (!options.load.heights.has_repair)
        options.load.heights.repair = FELL_REPAIR_NONE;
    FELL_TRY(fell_document_open(run->ctx, args->operands[0], &options, &document, err));

    const fell_view *view = fell_map_view(fell_document_map(document));
    if (point)
        return tell_point(run, view, point[0], point[1], err);

    g_autofree entry_count *tallies = g_new0(entry_count, fell_view_palette_size(view));
    FELL_TRY(count_cells(run, view, tallies, err));
    session_clear_bar(run);
    if (run->report)
        report(run, document, tallies);
    else
        print_facts(document, tallies);
    return fell_document_is_level(document) ? tell_layers(run, document, err)
                                            : tell_land(run, document, err);
}

static int run_info(session *run, arguments *args)
{
    const char *at = option_text(args, OPTION_POINT);
    char *comma = NULL;
    char *end = NULL;
    const double x = at ? g_ascii_strtod(at, &comma) : 0;
    const double y = at && *comma == ',' ? g_ascii_strtod(comma + 1, &end) : 0;
    if (at && (comma == at || !end || end == comma + 1 || *end))
        return arguments_refuse(args, "--at is written X,Y, not '%s'", at);
    fell_error err;
    return session_finish(run, describe(run, args, at ? (double[]){x, y} : NULL, &err), &err);
}

const command info_command = {
    .name = "info",
    .synopsis = "MAP [OPTION]...",
    .summary = "Show a map's format, size, terrain and locations",
    .details = "Examples:\n  fellmap info duel.map --json\n  fellmap info w.fell --at 10.5,20.25\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const option[]){OPTION_POINT, INPUT_OPTIONS, HEIGHTMAP_OPTIONS, OPTION_END},
    .run = run_info,
};
