#include "support.h"

#include <fellmap/world.h>
#include <glib/gstdio.h>
#include <stdlib.h>

int32_t pick(GRand *random, int32_t low, int32_t high)
{
    return g_rand_int_range(random, low, high + 1);
}

bool chance(GRand *random, int percent)
{
    return pick(random, 0, 99) < percent;
}

void *resize_until_refused(void *user, void *block, size_t size)
{
    ledger *book = user;
    if (size == 0) {
        book->live--;
        free(block);
        return NULL;
    }
    if (book->allowed-- == 0)
        return NULL;
    book->live += !block;
    return realloc(block, size);
}

fell_context *context_with_threads(int threads)
{
    fell_context *ctx;
    assert_ok(fell_context_create(&(fell_context_desc){.runner = fell_thread_runner(threads)}, &ctx,
                                  NULL));
    return ctx;
}

fell_recipe *parse(const char *text, fell_engine engine)
{
    fell_recipe *recipe;
    fell_error err;
    const fell_recipe_desc desc = {text, strlen(text), "test.txt", .engine = engine};
    if (fell_recipe_parse(NULL, &desc, &recipe, &err) != FELL_OK)
        fail_msg("%d:%d: %s in\n%s", err.line, err.column, err.message, text);
    return recipe;
}

uint16_t *read_plane(const fell_view *view, fell_plane plane)
{
    const fell_rect all = fell_view_bounds(view, plane);
    uint16_t *values = g_new(uint16_t, (size_t)all.width * (size_t)all.height);
    assert_ok(fell_view_read(view, plane, all, values, (size_t)all.width, NULL));
    return values;
}

void assert_same_terrain(const fell_view *a, const fell_view *b)
{
    const fell_rect all = fell_view_bounds(a, FELL_PLANE_TERRAIN);
    const fell_rect other = fell_view_bounds(b, FELL_PLANE_TERRAIN);
    require(all.width == other.width && all.height == other.height);
    g_autofree uint16_t *first = read_plane(a, FELL_PLANE_TERRAIN);
    g_autofree uint16_t *second = read_plane(b, FELL_PLANE_TERRAIN);
    for (size_t i = 0; i < (size_t)all.width * (size_t)all.height; i++) {
        const fell_palette_entry one = fell_view_palette_entry(a, first[i]);
        const fell_palette_entry two = fell_view_palette_entry(b, second[i]);
        assert_string_equal(one.terrain, two.terrain);
        assert_string_equal(one.overlay, two.overlay);
        assert_string_equal(one.texture, two.texture);
        assert_int_equal(one.underground, two.underground);
    }
}

fell_map *random_map(GRand *random, fell_map_desc desc, int entries)
{
    fell_map *map;
    fell_edit *edit;
    assert_ok(fell_map_create(NULL, &desc, &map, NULL));
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    for (int i = 1; i < entries; i++) {
        g_autofree char *name = g_strdup_printf("t\"\\\xC3\xA9%d", i);
        const fell_palette_entry entry = {name, i % 2 ? "Over" : NULL, i % 3 ? NULL : "rough",
                                          .underground = i % 5 == 0};
        uint16_t index;
        assert_ok(fell_edit_intern(edit, &entry, &index, NULL));
    }
    const size_t count = (size_t)desc.width * (size_t)desc.height;
    g_autofree uint16_t *values = g_new(uint16_t, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (uint16_t)pick(random, 0, entries - 1);
    assert_ok(fell_edit_write(edit, FELL_PLANE_TERRAIN, (fell_rect){0, 0, desc.width, desc.height},
                              values, (size_t)desc.width, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    return map;
}

static char *folder, *world_path;

static void remove_all(const char *path)
{
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        remove_all(inner);
    }
    g_remove(path);
}

static void remove_folder(void)
{
    remove_all(folder);
    g_free(folder);
    g_free(world_path);
}

const char *scratch_folder(void)
{
    if (!folder)
        require((folder = g_dir_make_tmp(NULL, NULL)) && atexit(remove_folder) == 0);
    return folder;
}

fell_map *reopened(fell_map *world)
{
    fell_map_destroy(world);
    assert_ok(fell_world_open(NULL, world_path, FELL_ACCESS_WRITE, &world, NULL));
    return world;
}

fell_map *as_world(fell_map *map)
{
    if (!world_path)
        world_path = g_build_filename(scratch_folder(), "world.fell", NULL);
    assert_ok(fell_view_save(NULL, fell_map_view(map), world_path,
                             &(fell_save_options){.replacing = FELL_REPLACE_ANY}, NULL));
    return reopened(map);
}
