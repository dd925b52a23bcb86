#include "support.h"

#include <fellmap/internal/heap.h>

#include <stdlib.h>

static int by_value(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* The buffer has no spare room, so that a sanitizer sees any access past it. */
static void check_against_sorting(uint64_t *keys, size_t count)
{
    g_autofree uint64_t *items = g_new(uint64_t, count);
    fell_heap heap = {.items = items, .capacity = count};
    for (size_t i = 0; i < count; i++)
        fell_heap_push(&heap, keys[i]);

    qsort(keys, count, sizeof *keys, by_value);
    for (size_t i = 0; i < count; i++) {
        require(fell_heap_peek(&heap) == keys[i]);
        require(fell_heap_pop(&heap) == keys[i]);
    }
    assert_int_equal(heap.count, 0);
}

/* Every list of n keys below n, which covers each order and each pattern of ties. */
TEST(every_short_list_pops_sorted)
{
    uint64_t keys[6];
    for (size_t count = 1; count <= G_N_ELEMENTS(keys); count++) {
        size_t lists = 1;
        for (size_t i = 0; i < count; i++)
            lists *= count;

        for (size_t list = 0; list < lists; list++) {
            for (size_t i = 0, digits = list; i < count; i++, digits /= count)
                keys[i] = digits % count;
            check_against_sorting(keys, count);
        }
    }
}

TEST(mixed_pushes_and_pops_agree_with_a_sorted_list)
{
    enum {
        CAPACITY = 300
    };
    static const uint32_t halves[] = {0, 1, 2, 3, INT32_MAX, 1U << 31, UINT32_MAX - 1, UINT32_MAX};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint64_t items[CAPACITY];
    uint64_t sorted[CAPACITY];
    fell_heap heap = {.items = items, .capacity = CAPACITY};
    size_t count = 0;

    for (int step = 0; step < 20000; step++) {
        /* It fills up and runs empty by turns. */
        const bool pushes = chance(random, step / 1000 % 2 ? 30 : 70);
        if (pushes && count < CAPACITY) {
            const uint32_t priority = halves[pick(random, 0, 7)];
            const uint32_t index = halves[pick(random, 0, 7)];
            sorted[count++] = fell_heap_key(priority, index);
            fell_heap_push(&heap, fell_heap_key(priority, index));
            qsort(sorted, count, sizeof *sorted, by_value);
        } else if (!pushes && count > 0) {
            require(fell_heap_pop(&heap) == sorted[0]);
            memmove(sorted, sorted + 1, --count * sizeof *sorted);
        }
        assert_int_equal(heap.count, count);
    }
}

TEST(keys_order_by_priority_and_then_by_index)
{
    require(fell_heap_key(1, UINT32_MAX) < fell_heap_key(2, 0));
    require(fell_heap_key(2, 0) < fell_heap_key(2, 1));
    assert_int_equal(fell_heap_key_priority(fell_heap_key(UINT32_MAX, 7)), UINT32_MAX);
    assert_int_equal(fell_heap_key_index(fell_heap_key(7, UINT32_MAX)), UINT32_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_short_list_pops_sorted),
        cmocka_unit_test(mixed_pushes_and_pops_agree_with_a_sorted_list),
        cmocka_unit_test(keys_order_by_priority_and_then_by_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
