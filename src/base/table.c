#include "base/table.h"

#include "base/integer.h"
#include "base/memory.h"

static fell_table_slot *slot_for(const fell_table *table, uint64_t key)
{
    const size_t mask = table->capacity - 1;
    size_t at = (size_t)fell_mix(key) & mask;
    while (table->slots[at].key != key && table->slots[at].key != 0)
        at = (at + 1) & mask;
    return &table->slots[at];
}

bool fell_table_reserve(fell_table *table, const fell_allocator *allocator, size_t extra)
{
    const size_t wanted = (table->count + extra) * 2;
    if (wanted <= table->capacity)
        return true;

    fell_table grown = {.count = table->count, .capacity = 16};
    while (grown.capacity < wanted)
        grown.capacity *= 2;
    grown.slots = fell_alloc_zeroed(allocator, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;

    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key != 0)
            *slot_for(&grown, table->slots[i].key) = table->slots[i];
    fell_free(allocator, table->slots);
    *table = grown;
    return true;
}

void fell_table_set(fell_table *table, uint64_t key, uint64_t value)
{
    fell_table_slot *slot = slot_for(table, key);
    table->count += slot->key == 0;
    *slot = (fell_table_slot){key, value};
}

uint64_t fell_table_get(const fell_table *table, uint64_t key)
{
    return table->capacity ? slot_for(table, key)->value : 0;
}

void fell_table_release(fell_table *table, const fell_allocator *allocator)
{
    fell_free(allocator, table->slots);
    *table = (fell_table){0};
}
