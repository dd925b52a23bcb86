/* What the unit tests share. */
#ifndef FELL_TESTS_SUPPORT_H
#define FELL_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fellmap/fellmap.h>
#include <fellmap/io.h>
#include <glib.h>
#include <string.h>

/* cmocka's failures never return, but do not tell the static analyzer so. */
#define require(condition)              \
    do {                                \
        if (!(condition)) {             \
            fail_msg("%s", #condition); \
            abort();                    \
        }                               \
    } while (0)

#define assert_ok(call) require((call) == FELL_OK)

#define assert_contains(text, part)                      \
    do {                                                 \
        if (!strstr((text), (part)))                     \
            fail_msg("'%s' lacks '%s'", (text), (part)); \
    } while (0)

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_context, fell_context_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_map, fell_map_destroy)

/* From `low` to `high`, both included. */
int32_t pick(GRand *random, int32_t low, int32_t high);
bool chance(GRand *random, int percent);

/* An allocator that refuses one request, after `allowed` others. */
typedef struct ledger {
    long allowed, live;
} ledger;

void *resize_until_refused(void *user, void *block, size_t size);

fell_context *context_with_threads(int threads);
fell_recipe *parse(const char *text, fell_engine engine);

/* A whole plane, row by row. Free it with g_free. */
uint16_t *read_plane(const fell_view *view, fell_plane plane);
void assert_same_terrain(const fell_view *a, const fell_view *b);

/* Random cells from `entries` palette entries. */
fell_map *random_map(GRand *random, fell_map_desc desc, int entries);

/* An empty folder, which is gone when the program ends. Always the same one. */
const char *scratch_folder(void);

/* Takes the map and gives it back from a world file, which is gone when the program ends. */
fell_map *as_world(fell_map *map);
/* The same world, opened afresh. */
fell_map *reopened(fell_map *world);

#endif
