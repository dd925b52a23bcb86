#include "land/weather/network.h"

#include "land/weather/chance.h"

#include <assert.h>
#include <string.h>

#define UNROUTED 1e9F

enum {
    DIGIT = 11, /* Bits. Two digits hold a height in 64ths of a step. */
    BUCKETS = 1 << DIGIT,
};

typedef enum mark {
    EDGE = 1,
    WAITING = 2, /* No neighbor drained when its turn came: it is in a pit. */
    NEAR_WAITING = 4,
} mark;

size_t fell_flow_network_room(fell_rect area)
{
    return fell_rect_size(area) * (3 * sizeof(uint64_t) + sizeof(float) + sizeof(uint32_t) + 2);
}

fell_flow_network fell_flow_network_start(fell_height_grid land, const uint16_t *water,
                                          uint64_t key, void *room)
{
    const size_t count = fell_rect_size(land.area);
    const ptrdiff_t row = land.area.width;
    fell_flow_network n = {
        land, water, {1, row + 1, row, row - 1, -1, -row - 1, -row, 1 - row, 0}, .chances = room};
    n.sorted = n.chances + count;
    n.heap = (fell_heap){.items = n.sorted + count, .capacity = count};
    n.drained = (float *)(n.heap.items + count);
    n.order = (uint32_t *)(n.drained + count);
    n.ways = (uint8_t *)(n.order + count);
    n.marks = memset(n.ways + count, 0, count);

    for (int32_t y = 0, i = 0; y < land.area.height; y++)
        for (int32_t x = 0; x < land.area.width; x++, i++)
            n.chances[i] = fell_chance_at(key, land.area.x + x, land.area.y + y);
    return n;
}

static uint64_t key_of(const fell_flow_network *n, size_t node)
{
    const float height = fell_minf(fell_maxf(n->land.values[node], 0), UINT16_MAX);
    return fell_heap_key((uint32_t)(int32_t)(height * 64), node);
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, int shift)
{
    uint32_t starts[BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift) % BUCKETS + 1]++;
    for (size_t i = 1; i < BUCKETS; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) % BUCKETS]++] = from[i];
}

static void sort_land(fell_flow_network *n)
{
    const size_t width = (size_t)n->land.area.width;
    const size_t height = (size_t)n->land.area.height;
    n->land_count = 0;
    for (size_t i = 0; i < width * height; i++)
        n->drained[i] = UNROUTED;

    for (size_t y = 1; y + 1 < height; y++) {
        for (size_t x = 1, i = y * width + 1; x + 1 < width; x++, i++) {
            n->marks[i] = x == 1 || y == 1 || x + 2 == width || y + 2 == height ? EDGE : 0;
            if (n->water[i])
                n->drained[i] = n->land.values[i];
            else
                n->sorted[n->land_count++] = key_of(n, i);
        }
    }

    /* A radix sort, which borrows the memory of the heap. */
    assert(n->heap.count == 0);
    sort_by_digit(n->sorted, n->heap.items, n->land_count, 32);
    sort_by_digit(n->heap.items, n->sorted, n->land_count, 32 + DIGIT);
}

/*
 * The steepest way among the neighbors that drain, or FELL_OUTLET if none does. Each slope has a
 * random weight, or streams on even ground would all follow the nearest of eight directions.
 */
static uint8_t choose_way(const fell_flow_network *n, size_t node)
{
    const float height = n->land.values[node];
    const float *drained = n->drained + node;
    const uint64_t chance = n->chances[node];

    float best = -UNROUTED;
    int32_t way = FELL_OUTLET;
    for (int32_t i = 0; i < 8; i++) {
        const float weight =
            (float)((int32_t)(chance >> 8 * i & 255) + 96) * (1 / fell_way_length(i));
        const float fall = (height - drained[n->around[i]]) * weight;
        way += (i - way) & -(int32_t)(fall > best);
        best = fell_maxf(fall, best);
    }
    return (uint8_t)(n->marks[node] & EDGE && best <= 0 ? FELL_OUTLET : way);
}

static void route_node(fell_flow_network *n, size_t node)
{
    const uint8_t way = choose_way(n, node);
    uint8_t *marks = n->marks + node;
    if (way == FELL_OUTLET && !(*marks & EDGE)) {
        *marks |= WAITING;
        for (size_t i = 0; i < 8; i++)
            marks[n->around[i]] |= NEAR_WAITING;
        return;
    }

    assert(n->routed < n->land_count); /* Each node is routed once. */
    n->drained[node] = n->land.values[node];
    n->order[n->routed++] = (uint32_t)node;
    n->ways[node] = way;

    if (!(*marks & NEAR_WAITING))
        return;
    for (size_t i = 0; i < 8; i++) {
        if (marks[n->around[i]] & WAITING) {
            marks[n->around[i]] &= (uint8_t)~WAITING;
            fell_heap_push(&n->heap, key_of(n, (size_t)((ptrdiff_t)node + n->around[i])));
        }
    }
}

/* From low to high. A pit waits for its lowest pass, and is then entered by the lowest path. */
void fell_flow_network_route(fell_flow_network *n)
{
    sort_land(n);
    n->routed = 0;
    for (size_t i = 0; i < n->land_count; i++) {
        route_node(n, fell_heap_key_index(n->sorted[i]));
        while (n->heap.count > 0)
            route_node(n, fell_heap_key_index(fell_heap_pop(&n->heap)));
    }
}
