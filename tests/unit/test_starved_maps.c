/* Each allocation fails in turn: maps, terrain sets, painting and analysis. */
#include "starving.h"

#include <fellmap/balance.h>
#include <fellmap/compare.h>
#include <fellmap/icons.h>
#include <fellmap/internal/entry.h>
#include <fellmap/internal/inspect.h>
#include <fellmap/internal/stroke.h>
#include <fellmap/internal/work.h>
#include <fellmap/world.h>

static fell_terrain_set *set;
static fell_map *hexes, *altered, *wide;

static const fell_brush swamp = {{"Swamp", "", "", .background = ""}, FELL_LAYERS_BOTH};

static fell_status begin(trial *t)
{
    return fell_edit_begin(t->map, "change", &t->edit, t->err);
}

static fell_status create(trial *t)
{
    fell_context *own;
    FELL_TRY(fell_context_create(
        &(fell_context_desc){.allocator = fell_context_describe(t->ctx).allocator}, &own, t->err));
    const fell_map_desc desc = {FELL_GRID_HEX, 9, 9, 1,
                                .fill = {"Grass", "Road", .texture = "rough"}};
    const fell_status status = fell_map_create(own, &desc, &t->made, t->err);
    fell_context_destroy(own);
    return status;
}

/* An edit that is spoiled must not get through, so these insist on their commit. */
static fell_status begin_and_insist(trial *t)
{
    t->insists = true;
    return begin(t);
}

static fell_status write_across_chunks(trial *t)
{
    static const uint16_t values[] = {1, 2, 3, 4};
    FELL_TRY(begin_and_insist(t));
    return fell_edit_write(t->edit, FELL_PLANE_TERRAIN, (fell_rect){254, 1, 4, 1}, values, 4,
                           t->err);
}

static fell_status fill_new_plane(trial *t)
{
    FELL_TRY(begin_and_insist(t));
    return fell_edit_fill(t->edit, FELL_PLANE_OBJECTS, (fell_rect){0, 0, 258, 3}, 7, t->err);
}

static fell_status resize(trial *t)
{
    FELL_TRY(begin_and_insist(t));
    return fell_edit_resize(t->edit, (fell_margins){300, 2, -10, 1}, 2, t->err);
}

static fell_status add_location(trial *t)
{
    FELL_TRY(begin_and_insist(t));
    return fell_edit_set_location(t->edit, "Port", &(fell_point){2, 2}, t->err);
}

static fell_status set_record(trial *t)
{
    FELL_TRY(begin_and_insist(t));
    return fell_edit_set_record(t->edit, FELL_RECORD_MAKER, "me", 2, t->err);
}

static fell_status grow_palette(trial *t)
{
    FELL_TRY(begin(t));
    for (uint16_t i = 0, index; i < 40; i++) {
        const char name[] = {(char)('A' + i), '\0'};
        FELL_TRY(fell_edit_intern(t->edit, &(fell_palette_entry){.terrain = name}, &index, t->err));
    }
    return fell_edit_set_location(t->edit, "1", NULL, t->err);
}

static fell_status undo(trial *t)
{
    feed(t);
    assert_ok(resize(t));
    assert_ok(fell_edit_commit(g_steal_pointer(&t->edit), NULL));
    fast(t);
    return fell_map_undo(t->map, t->err);
}

static fell_status redo(trial *t)
{
    feed(t);
    assert_ok(resize(t));
    assert_ok(fell_edit_commit(g_steal_pointer(&t->edit), NULL));
    assert_ok(fell_map_undo(t->map, NULL));
    fast(t);
    return fell_map_redo(t->map, t->err);
}

static fell_status copy(trial *t)
{
    FELL_TRY(begin(t));
    return fell_edit_copy(t->ctx, t->edit, fell_map_view(wide), t->err);
}

static fell_status open_world(trial *t)
{
    return fell_world_open(t->ctx, t->with, FELL_ACCESS_READ, &t->made, t->err);
}

#define STARVE(act, map) starve(#act, fell_map_view(map), act, NULL)

TEST(maps_in_memory_and_in_files)
{
    static const struct {
        const char *name;
        action *act;
    } edits[] = {{"write", write_across_chunks},
                 {"fill", fill_new_plane},
                 {"resize", resize},
                 {"location", add_location},
                 {"record", set_record},
                 {"palette", grow_palette},
                 {"undo", undo},
                 {"redo", redo}};
    starve("create", NULL, create, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        starve(edits[i].name, fell_map_view(wide), edits[i].act, NULL);
        starve_world(edits[i].name, fell_map_view(wide), edits[i].act, NULL);
    }
    const fell_map_desc desc = {.width = 260, .height = 4, .fill = {.terrain = "Grass"}};
    g_autoptr(fell_map) blank = NULL;
    assert_ok(fell_map_create(NULL, &desc, &blank, NULL));
    STARVE(copy, blank);
    g_autofree char *path = g_build_filename(scratch_folder(), "wide.fell", NULL);
    assert_ok(fell_view_save(NULL, fell_map_view(wide), path, NULL, NULL));
    starve("open", NULL, open_world, path);
}

static void note_set(trial *t, const fell_terrain_set *own)
{
    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(own, &count); count > 0; count--, at++) {
        const fell_palette_entry entry = {.terrain = at->id};
        const int32_t facts[] = {fell_terrain_set_footing(own, "boat", &entry).cost,
                                 fell_terrain_set_find(own, at->id) == at,
                                 fell_terrain_set_sheet(own, at, FELL_GRID_SQUARE) != NULL};
        note(t, at->id, strlen(at->id));
        note(t, at->name, strlen(at->name));
        note(t, facts, sizeof facts);
    }
    for (size_t i = 0; fell_terrain_set_movement(own, i); i++)
        note(t, fell_terrain_set_movement(own, i), strlen(fell_terrain_set_movement(own, i)));
}

static fell_status change_set(fell_terrain_set *own, int step, fell_error *err)
{
    static const uint32_t pixels[2] = {0xFF102030, 0xFF405060};
    const char id[] = {'T', (char)('a' + step / 3 % 10), '\0'};
    const char name[] = {(char)('A' + step), '\0'};
    const fell_terrain terrain = {id, id, name, .graphic = FELL_GRAPHIC_OTHER};
    if (step % 3 == 0)
        return fell_terrain_set_put(own, &terrain, err);
    if (step % 3 == 1)
        return fell_terrain_set_put_rate(own, step % 2 ? "boat" : name, id, FELL_RATE_COST, step,
                                         err);
    return fell_terrain_set_put_sheet(
        own, id, FELL_GRID_SQUARE,
        &(fell_icon_sheet){.width = 1, .height = 1, .count = 2, .pixels = pixels}, err);
}

static fell_status build_set(trial *t)
{
    fell_terrain_set *own;
    FELL_TRY(fell_terrain_set_create(t->ctx, t->with, &own, t->err));
    fell_status status = FELL_OK;
    for (int step = 0; status == FELL_OK && step < 36; step++) {
        trial before = {0};
        trial after = {0};
        note_set(&before, own);
        status = change_set(own, step, t->err);
        note_set(&after, own);
        require(status == FELL_OK || before.answer == after.answer);
    }
    note_set(t, own);
    fell_terrain_set_destroy(own);
    return status;
}

TEST(terrain_sets)
{
    starve("a new set", NULL, build_set, NULL);
    starve("a copied set", NULL, build_set, set);
}

static fell_status paint(trial *t)
{
    FELL_TRY(begin(t));
    return fell_edit_paint(t->edit, &swamp, (fell_point){4, 4}, 2, t->err);
}

static fell_status replace(trial *t)
{
    fell_pattern *pattern;
    FELL_TRY(begin(t));
    FELL_TRY(fell_pattern_parse(t->ctx, "!, W*, !, G*, *^V*", false, &pattern, t->err));
    const fell_status status =
        fell_edit_replace(t->ctx, t->edit, &swamp, fell_view_playable(t->view), pattern, t->err);
    fell_pattern_destroy(pattern);
    return status;
}

static fell_status flood(trial *t)
{
    FELL_TRY(begin(t));
    return fell_edit_flood(t->ctx, t->edit, &swamp, (fell_point){0, 0}, t->err);
}

static fell_status reshape(trial *t)
{
    const fell_reshaping how = {FELL_FLIP_VERTICAL, 60, {2, 1, -1, 0}, .terrain = set};
    FELL_TRY(begin(t));
    return fell_edit_reshape(t->ctx, t->edit, &how, t->err);
}

static fell_status widen(trial *t)
{
    const fell_reshaping how = {.margins = {2, 2, 2, 2}, .terrain = set};
    FELL_TRY(begin(t));
    return fell_edit_reshape(t->ctx, t->edit, &how, t->err);
}

static fell_status mirror(trial *t)
{
    FELL_TRY(begin(t));
    return fell_edit_symmetry(t->ctx, t->edit, &(fell_symmetry){true, .terrain = set}, t->err);
}

static fell_status make_mask(trial *t)
{
    return fell_mask_create(t->ctx, t->view, fell_map_view(altered), &t->made, t->err);
}

static fell_status lay_mask(trial *t)
{
    const fell_masking how = {{2, 1}, .terrain = set};
    FELL_TRY(begin(t));
    return fell_edit_mask(t->ctx, t->edit, fell_map_view(altered), &how, t->err);
}

static fell_status stroke(trial *t)
{
    const fell_stroke line = {{.bounds = {2, 2, 3, 1}}, swamp, .symmetry = {.parts = 2}};
    FELL_TRY(begin(t));
    return fell_edit_stroke(t->ctx, t->edit, &line, NULL, t->err);
}

static fell_status paste(trial *t)
{
    fell_clip *clip;
    FELL_TRY(begin(t));
    FELL_TRY(fell_clip_create(t->ctx, fell_map_view(altered),
                              &(fell_cell_set){.bounds = {1, 1, 6, 5}}, &clip, t->err));
    const fell_status status =
        fell_edit_stroke(t->ctx, t->edit, &(fell_stroke){.clip = clip, .at = {7, 5}}, NULL, t->err);
    fell_clip_destroy(clip);
    return status;
}

static fell_status diff(trial *t)
{
    fell_difference found;
    FELL_TRY(fell_view_diff(t->ctx, t->view, t->with, NULL, &found, t->err));
    note(t, &found.offset, sizeof found.offset);
    note(t, &found.changed, sizeof found.changed);
    return FELL_OK;
}

static fell_status merge(trial *t)
{
    return fell_view_merge(t->ctx, t->view, fell_map_view(altered), t->with, false, &t->made,
                           &t->answer, t->err);
}

static fell_map *sketch(fell_map_desc desc, int32_t shift, const char *extra)
{
    const char *const cells[] = {"Keep", "Castle", "Water",  "Grass^Village", "Hills",
                                 extra,  "Forest", "Castle", "Keep"};
    fell_map *map;
    fell_edit *edit;
    desc.fill.terrain = "Grass";
    assert_ok(fell_map_create(NULL, &desc, &map, NULL));
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    for (int32_t i = 0; i < (int32_t)G_N_ELEMENTS(cells); i++) {
        fell_entry_text text;
        const fell_brush brush = {fell_entry_split(cells[i], &text), FELL_LAYERS_BOTH};
        assert_ok(fell_edit_paint(edit, &brush, (fell_point){shift + 1 + i, 1 + i / 3}, 0, NULL));
    }
    assert_ok(fell_edit_set_location(edit, "1", &(fell_point){shift + 1, 1}, NULL));
    assert_ok(fell_edit_set_location(edit, "2", &(fell_point){shift + 9, 3}, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    return map;
}

TEST(painting_and_comparing)
{
    STARVE(paint, hexes);
    STARVE(replace, hexes);
    STARVE(flood, hexes);
    STARVE(reshape, hexes);
    STARVE(widen, hexes);
    STARVE(mirror, hexes);
    STARVE(make_mask, hexes);
    STARVE(lay_mask, hexes);
    STARVE(stroke, hexes);
    STARVE(paste, hexes);
    g_autoptr(fell_map) moved =
        sketch((fell_map_desc){FELL_GRID_HEX, 14, 8, .border = 1}, 2, "Peaks");
    starve("diff", fell_map_view(hexes), diff, fell_map_view(moved));
    starve("merge", fell_map_view(hexes), merge, fell_map_view(moved));
}

static void note_problem(void *user, fell_error *problem)
{
    note(user, problem->message, strlen(problem->message));
}

static fell_status inspect(trial *t)
{
    return fell_view_inspect(t->ctx, t->view,
                             &(fell_inspection){.terrain = set,
                                                .for_play = true,
                                                .advises = true,
                                                .max_alike = 5,
                                                .report = note_problem,
                                                .user = t},
                             t->err);
}

static fell_status survey(trial *t)
{
    fell_balance found;
    const fell_status status = fell_view_balance(t->ctx, t->view, set, NULL, 5, &found, t->err);
    for (size_t i = 0; status == FELL_OK && i < found.side_count; i++)
        note(t, &found.sides[i].territory, sizeof found.sides[i].territory);
    fell_balance_release(&found);
    return status;
}

static fell_status weigh(trial *t)
{
    return fell_view_unfairness(t->ctx, t->view, set, &t->answer, t->err);
}

static fell_status find_symmetry(trial *t)
{
    fell_symmetry_match found;
    FELL_TRY(fell_view_find_symmetry(t->ctx, t->view, set, &found, t->err));
    t->answer = found.alike;
    return FELL_OK;
}

TEST(analysis)
{
    STARVE(inspect, altered);
    STARVE(survey, hexes);
    STARVE(weigh, hexes);
    STARVE(find_symmetry, hexes);
}

static int make_maps(void **state G_GNUC_UNUSED)
{
    hexes = sketch((fell_map_desc){FELL_GRID_HEX, 12, 8, .border = 1}, 0, "Beach");
    altered = sketch((fell_map_desc){FELL_GRID_HEX, 12, 8, .border = 1}, 0, "Unheard");
    wide = sketch((fell_map_desc){.width = 260, .height = 4}, 250, "Beach");
    return fell_terrain_set_load(NULL, "default", &set, NULL) != FELL_OK;
}

static int destroy_maps(void **state G_GNUC_UNUSED)
{
    fell_map_destroy(hexes);
    fell_map_destroy(altered);
    fell_map_destroy(wide);
    fell_terrain_set_destroy(set);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_in_memory_and_in_files),
        cmocka_unit_test(terrain_sets),
        cmocka_unit_test(painting_and_comparing),
        cmocka_unit_test(analysis),
    };
    return cmocka_run_group_tests(tests, make_maps, destroy_maps);
}
