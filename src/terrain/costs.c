/* A terrain's own list of costs, such as "foot:2, boat:no". */
#include "terrain/list.h"
#include "terrain/set.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>

enum {
    MAX_NAME_BYTES = 48,
    MAX_MOVEMENTS = 64,
};

static fell_item name_of(fell_item item)
{
    return (fell_item){item.text, strspn(item.text, "abcdefghijklmnopqrstuvwxyz"
                                                    "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")};
}

/* 0 if the item is faulty. */
static int32_t cost_in(fell_item item)
{
    const size_t name_length = name_of(item).length;
    const char *at = item.text + name_length;
    const char *end = item.text + item.length;
    at += strspn(at, " \t");
    if (name_length == 0 || name_length > MAX_NAME_BYTES || *at != ':')
        return 0;

    at += 1 + strspn(at + 1, " \t");
    if (end - at == 2 && fell_lower_case(at[0]) == 'n' && fell_lower_case(at[1]) == 'o')
        return FELL_IMPASSABLE;
    int32_t cost = 0;
    for (; at < end && *at >= '0' && *at <= '9' && cost <= FELL_IMPASSABLE; at++)
        cost = 10 * cost + (*at - '0');
    return at == end && cost <= FELL_IMPASSABLE ? cost : 0;
}

const char *fell_costs_fault(const char *costs)
{
    int count = 0;
    for (fell_item item; fell_list_next(&costs, &item);) {
        if (!cost_in(item))
            return "a cost is a movement type and 1 to 98 or no, as in foot:2,boat:no";
        if (++count > MAX_MOVEMENTS)
            return "a terrain lists at most 64 costs";
    }
    return NULL;
}

fell_status fell_terrain_set_add_movements(fell_terrain_set *set, const char *costs,
                                           fell_error *err)
{
    size_t index;
    for (fell_item item; fell_list_next(&costs, &item);) {
        const size_t length = name_of(item).length;
        if (set->movements.list.count >= MAX_MOVEMENTS &&
            !fell_names_find(&set->movements, item.text, length, &index))
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "a set's costs name at most %d movement types",
                             MAX_MOVEMENTS);
        if (!fell_names_intern(&set->movements, &set->allocator, item.text, length, &index))
            return FELL_FAIL_MEMORY(err);
        set->has_costs = true;
    }
    return FELL_OK;
}

int32_t fell_terrain_listed_cost(const fell_terrain *terrain, const char *movement)
{
    int32_t cost = 0;
    const char *rest = terrain->costs;
    for (fell_item item; *rest && fell_list_next(&rest, &item);)
        if (fell_item_is(name_of(item), movement))
            cost = cost_in(item);
    return cost;
}

bool fell_terrain_set_has_costs(const fell_terrain_set *set)
{
    return set && set->has_costs;
}
