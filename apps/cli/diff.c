#include "diff_picture.h"
#include "message.h"

#include <fellmap/internal/level.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct differ {
    FILE *text; /* NULL if standard output is taken. */
    json_t *cells, *locations, *placements, *changes;
    size_t change_count;
} differ;

static char *spell(const fell_palette_entry *entry)
{
    return g_strconcat(fell_entry_join(entry).text, *entry->texture ? "-" : "", entry->texture,
                       entry->underground ? " (underground)" : "", NULL);
}

static void on_cell(void *user, fell_point cell, const fell_palette_entry *before,
                    const fell_palette_entry *after)
{
    const differ *d = user;
    g_autofree char *old = spell(before);
    g_autofree char *now = spell(after);
    if (d->text)
        print_to(d->text, "%d,%d: %s -> %s\n", cell.x, cell.y, old, now);
    if (d->cells)
        json_array_append_new(d->cells,
                              json_pack("{s:o, s:o, s:o}", "cell", point_to_json(&cell), "before",
                                        text_to_json(old), "after", text_to_json(now)));
}

static void on_location(void *user, const char *name, const fell_point *before,
                        const fell_point *after)
{
    const differ *d = user;
    g_autofree char *old =
        before ? g_strdup_printf("%d,%d", before->x, before->y) : g_strdup("none");
    g_autofree char *now = after ? g_strdup_printf("%d,%d", after->x, after->y) : g_strdup("none");
    if (d->text)
        print_to(d->text, "%s %s: %s -> %s\n", fell_location_side(name) ? "start" : "location",
                 name, old, now);
    if (d->locations)
        json_array_append_new(d->locations,
                              json_pack("{s:o, s:o, s:o}", "name", text_to_json(name), "before",
                                        point_to_json(before), "after", point_to_json(after)));
}

static char *spell_cells(const fell_placement *placement)
{
    if (!placement || placement->count == 0)
        return g_strdup("none");
    const fell_point first = placement->cells[0];
    return placement->count == 1
               ? g_strdup_printf("%d,%d", first.x, first.y)
               : g_strdup_printf("%zu cells from %d,%d", placement->count, first.x, first.y);
}

static json_t *cells_to_json(const fell_placement *placement)
{
    json_t *cells = placement ? json_array() : json_null();
    for (size_t i = 0; placement && i < placement->count; i++)
        json_array_append_new(cells, point_to_json(&placement->cells[i]));
    return cells;
}

static void on_placement(void *user, const fell_placement *before, const fell_placement *after)
{
    const differ *d = user;
    const fell_placement *either = after ? after : before;
    g_autofree char *old = spell_cells(before);
    g_autofree char *now = spell_cells(after);
    g_autofree char *name = g_strdelimit(g_strdup(either->name), "\n", ' ');
    g_autofree char *place =
        either->file ? g_strdup_printf(" (%s:%d)", either->file, either->line) : g_strdup("");
    if (d->text)
        print_to(d->text, "%s%s%s: %s -> %s%s\n", either->kind, *name ? " " : "", name, old, now,
                 place);
    if (d->placements)
        json_array_append_new(
            d->placements, json_pack("{s:o, s:o, s:o, s:o, s:o*, s:o*}", "kind",
                                     text_to_json(either->kind), "name", text_to_json(either->name),
                                     "before", cells_to_json(before), "after", cells_to_json(after),
                                     "file", either->file ? text_to_json(either->file) : NULL,
                                     "line", either->file ? json_integer(either->line) : NULL));
}

static json_t *text_or_null(const char *text)
{
    return text ? text_to_json(text) : json_null();
}

static void on_level_change(void *user, const fell_level_change *change)
{
    differ *d = user;
    d->change_count++;
    if (d->changes)
        json_array_append_new(
            d->changes,
            json_pack("{s:o, s:o, s:o, s:o, s:o}", "owner", text_to_json(change->owner), "what",
                      text_to_json(change->what), "cell", point_to_json(change->cell), "before",
                      text_or_null(change->before), "after", text_or_null(change->after)));
    if (!d->text)
        return;

    const char *value = change->after ? change->after : change->before;
    const char *either = value ? value : "";
    print_to(d->text, "%s", change->owner);
    if (change->cell)
        print_to(d->text, " %d,%d", change->cell->x, change->cell->y);
    else if (*change->what)
        print_to(d->text, ", %s", change->what);
    if (!*change->what && (!change->before || !change->after))
        print_to(d->text, ": %s%s%s\n", change->after ? "added" : "removed",
                 *either ? ", with " : "", either);
    else
        print_to(d->text, ": %s -> %s\n", change->before ? change->before : "none",
                 change->after ? change->after : "none");
}

static void sum_up(session *run, const differ *d, const fell_view *const views[2],
                   const fell_difference *found)
{
    const fell_rect old = fell_view_playable(views[0]);
    const fell_rect now = fell_view_playable(views[1]);
    const fell_offset by = found->offset;
    session_report(run, "added", json_integer((json_int_t)found->added));
    session_report(run, "removed", json_integer((json_int_t)found->removed));
    session_report(run, "offset", json_pack("{s:i, s:[ii]}", "x", by.x, "y", by.y[0], by.y[1]));
    if (!d->text || (!found->added && !found->removed))
        return;

    print_to(d->text, "size: %dx%d -> %dx%d, with %" PRIu64 " cells added and %" PRIu64 " removed",
             old.width, old.height, now.width, now.height, found->added, found->removed);
    if (by.x || by.y[0] || by.y[1])
        print_to(d->text, "; the rest moved by %d,%d", by.x, by.y[0]);
    if (by.y[0] != by.y[1])
        print_to(d->text, " from even columns and %d,%d from odd ones", by.x, by.y[1]);
    fputc('\n', d->text);
}

/* What it has told of the cells is not told again of the flattened maps. */
static fell_status compare_levels(session *run, differ *d, const fell_document *before,
                                  const fell_document *after, fell_error *err)
{
    bool has_cells;
    d->changes = run->report ? json_array() : NULL;
    session_report(run, "changes", d->changes);
    FELL_TRY(
        fell_document_diff_levels(run->ctx, before, after, on_level_change, d, &has_cells, err));
    if (has_cells)
        d->text = NULL;
    return FELL_OK;
}

static fell_status compare(session *run, arguments *args, char *const paths[2], bool *differs,
                           fell_error *err)
{
    const fell_render_options picture = option_saving(args).picture;
    g_autoptr(fell_document) before = NULL;
    g_autoptr(fell_document) after = NULL;
    FELL_TRY(open_map(run, args, paths[0], &before, err));
    FELL_TRY(open_map(run, args, paths[1], &after, err));

    const fell_view *const views[] = {fell_map_view(fell_document_map(before)),
                                      fell_map_view(fell_document_map(after))};
    const bool draws_to_stdout = g_strcmp0(option_text(args, OPTION_OUTPUT), "-") == 0;
    differ d = {run->report || draws_to_stdout ? NULL : stdout,
                run->report ? json_array() : NULL,
                run->report ? json_array() : NULL,
                run->report ? json_array() : NULL,
                NULL,
                0};
    session_report(run, "cells", d.cells);
    session_report(run, "locations", d.locations);
    session_report(run, "placements", d.placements);
    session_clear_bar(run);

    const bool are_levels = fell_document_is_level(before) && fell_document_is_level(after);
    if (are_levels)
        FELL_TRY(compare_levels(run, &d, before, after, err));

    fell_difference found;
    FELL_TRY(fell_view_diff(run->ctx, views[0], views[1],
                            &(fell_diff_listener){on_cell, on_location, &d}, &found, err));
    fell_placement_listener placements = {.changed = on_placement, .user = &d};
    if (!are_levels)
        FELL_TRY(
            fell_document_diff_placements(run->ctx, before, after, found.offset, &placements, err));
    sum_up(run, &d, views, &found);
    if (placements.carried && d.text)
        print_to(d.text, "%zu placement%s moved with the cells\n", placements.carried,
                 plural(placements.carried));

    const bool around =
        args->flags[OPTION_GIT] && !are_levels && !fell_document_same_around(before, after);
    if (around && d.text)
        fputs("the text around the map differs too\n", d.text);
    session_report(run, "land", json_integer((json_int_t)found.land));
    if (found.land && d.text)
        print_to(d.text, "%llu of the heights, waters, locks and objects differ\n",
                 (unsigned long long)found.land);
    session_report(run, "routes",
                   json_pack("{s:I, s:I}", "added", (json_int_t)found.routes_added, "removed",
                             (json_int_t)found.routes_removed));
    if ((found.routes_added || found.routes_removed) && d.text)
        print_to(d.text, "routes: %zu added, %zu removed\n", found.routes_added,
                 found.routes_removed);
    *differs = found.land || found.routes_added || found.routes_removed || found.changed ||
               found.added || found.removed || found.locations || placements.changes ||
               d.change_count;
    if (!option_given(args, OPTION_OUTPUT))
        return FELL_OK;
    return save_diff_picture(run, args, (fell_document *[]){before, after}, found.offset, picture,
                             err);
}

/* Git passes: path, then file, hash and mode of each version. It stops at any exit code but 0. */
static int run_for_git(session *run, arguments *args)
{
    char **words = args->operands;
    if (args->operand_count != 1 && args->operand_count != 7 && args->operand_count != 9)
        return arguments_refuse(args, "--git takes the arguments that git gives a diff driver");
    print("map %s\n", words[0]);

    bool differs = true;
    fell_error err;
    if (args->operand_count == 1)
        puts("not merged");
    else if (strcmp(words[1], "/dev/null") == 0 || strcmp(words[4], "/dev/null") == 0)
        print("%s\n", strcmp(words[1], "/dev/null") == 0 ? "added" : "removed");
    else
        session_finish(run, compare(run, args, (char *[]){words[1], words[4]}, &differs, &err),
                       &err);
    if (!differs)
        puts("no cell differs");
    return EXIT_DONE;
}

static int run_diff(session *run, arguments *args)
{
    if (args->flags[OPTION_GIT])
        return run_for_git(run, args);
    option_saving(args);
    if (args->operand_count != 2 || args->wrong)
        return arguments_refuse(args, "give two maps");

    const int code =
        option_given(args, OPTION_OUTPUT) ? check_picture_outputs(run, args) : EXIT_DONE;
    if (code != EXIT_DONE)
        return code;

    bool differs = false;
    fell_error err;
    return session_finish(run, compare(run, args, args->operands, &differs, &err), &err) || differs
               ? EXIT_REFUSED
               : EXIT_DONE;
}

const command diff_command = {
    .name = "diff",
    .synopsis = "A B [-o PICTURE.png] [OPTION]...",
    .summary = "List the cells, locations and placements that differ, also across a resize",
    .details = "Exits with 1 if there is a difference. Cells are counted as in B. Padding and "
               "dialect play no part.\nTwo Tiled maps are compared by layer, cell, object and "
               "property.\n\n"
               "Example:\n  fellmap diff old.map new.map -o changes.png\n",
    .min_operands = 1,
    .max_operands = 9,
    .input_operands = 2,
    .options =
        (const option[]){OPTION_OUTPUT, OPTION_FORCE, OPTION_STYLE, OPTION_CELL, OPTION_COORDINATES,
                         OPTION_OUTLINES, OPTION_GIT, INPUT_OPTIONS, OPTION_END},
    .run = run_diff,
};
