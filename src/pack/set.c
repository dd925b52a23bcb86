/* A terrain set: its terrains with their sheets, its movement types, and its conventions. */
#include "terrain/set.h"

#include "pack/pack.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define MAX_RATE 1e9
#define MAX_MOVEMENTS 1024

static const size_t text_fields[] = {
    offsetof(fell_terrain, id),           offsetof(fell_terrain, key),
    offsetof(fell_terrain, name),         offsetof(fell_terrain, themes),
    offsetof(fell_terrain, move_aliases), offsetof(fell_terrain, defense_aliases),
    offsetof(fell_terrain, default_base), offsetof(fell_terrain, description),
    offsetof(fell_terrain, sisters),      offsetof(fell_terrain, buildings),
    offsetof(fell_terrain, layout),       offsetof(fell_terrain, hex_sisters),
    offsetof(fell_terrain, base),         offsetof(fell_terrain, costs)};

static const char **text_at(fell_terrain *terrain, size_t field)
{
    return (const char **)(void *)((char *)terrain + text_fields[field]);
}

static void pack_real(fell_record_packer *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    fell_pack_number(out, (int32_t)(uint32_t)bits);
    fell_pack_number(out, (int32_t)(uint32_t)(bits >> 32));
}

static double unpack_rate(fell_record_unpacker *in)
{
    uint64_t bits = (uint32_t)fell_unpack_any(in);
    bits |= (uint64_t)(uint32_t)fell_unpack_any(in) << 32;
    double value;
    memcpy(&value, &bits, sizeof value);
    in->failed |= !(value >= -MAX_RATE && value <= MAX_RATE);
    return value;
}

static fell_status pack_terrain(fell_record_packer *out, const fell_terrain_set *set,
                                const fell_terrain *terrain, unsigned grids, uint64_t *pixels,
                                fell_error *err)
{
    fell_terrain t = *terrain;
    for (size_t i = 0; i < FELL_COUNT(text_fields); i++)
        fell_pack_text(out, *text_at(&t, i));
    const int32_t numbers[] = {(int32_t)t.color,   (int32_t)t.traits, (uint8_t)t.letter,
                               (int32_t)t.graphic, t.icon_count,      t.rank,
                               t.no_spread};
    for (size_t i = 0; i < FELL_COUNT(numbers); i++)
        fell_pack_number(out, numbers[i]);
    pack_real(out, t.cut_rate);
    pack_real(out, t.fill_rate);
    pack_real(out, t.clearing_rate);

    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++) {
        const fell_icon_sheet *sheet =
            grids >> grid & 1 ? fell_terrain_set_sheet(set, terrain, grid) : NULL;
        fell_pack_number(out, sheet != NULL);
        if (sheet)
            FELL_TRY(fell_pack_sheet(out, sheet, pixels, err));
    }
    return FELL_OK;
}

static fell_status unpack_terrain(fell_record_unpacker *in, fell_terrain_set *set, uint64_t *pixels,
                                  fell_error *err)
{
    fell_terrain t = {0};
    for (size_t i = 0; i < FELL_COUNT(text_fields); i++)
        *text_at(&t, i) = fell_unpack_text(in);
    t.color = (uint32_t)fell_unpack_any(in);
    t.traits = (unsigned)fell_unpack_any(in);
    t.letter = (char)fell_unpack_number(in, 0, UINT8_MAX);
    t.graphic = (fell_graphic)fell_unpack_number(in, FELL_GRAPHIC_NONE, FELL_GRAPHIC_EDGE);
    t.icon_count = fell_unpack_number(in, 0, FELL_MAX_ICONS);
    t.rank = fell_unpack_any(in);
    t.no_spread = fell_unpack_number(in, 0, 1);
    t.cut_rate = unpack_rate(in);
    t.fill_rate = unpack_rate(in);
    t.clearing_rate = unpack_rate(in);
    in->failed |= fell_terrain_set_find(set, t.id) != NULL;
    FELL_TRY(fell_frame_check(in, false, err));
    FELL_TRY(fell_terrain_set_put(set, &t, err));

    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++)
        if (fell_unpack_number(in, 0, 1))
            FELL_TRY(fell_unpack_sheet(in, set, t.id, grid, pixels, err));
    return FELL_OK;
}

/* By movement type first, so that those keep their order. */
static int compare_rates(const void *first, const void *second)
{
    const fell_rate_entry *a = first;
    const fell_rate_entry *b = second;
    if (a->movement != b->movement)
        return a->movement < b->movement ? -1 : 1;
    return a->rate != b->rate ? (int)a->rate - (int)b->rate : strcmp(a->key, b->key);
}

/* Users of a set go through all terrains for each movement type. */
static fell_status check_movements(const fell_terrain_set *set, fell_error *err)
{
    return set->movements.list.count <= MAX_MOVEMENTS
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_LIMIT, "a packed set has at most %d movement types",
                           MAX_MOVEMENTS);
}

static fell_status pack_rates(fell_record_packer *out, const fell_terrain_set *set, fell_error *err)
{
    FELL_TRY(check_movements(set, err));
    fell_rate_entry *entries = fell_alloc(out->allocator, set->rates.count + 1, sizeof *entries);
    if (!entries)
        return FELL_FAIL_MEMORY(err);
    size_t count = 0;
    for (size_t slot = 0; slot < set->rates.capacity; slot++)
        count += fell_terrain_set_rate_at(set, slot, &entries[count]);
    qsort(entries, count, sizeof *entries, compare_rates);

    fell_pack_number(out, (int32_t)count);
    for (const fell_rate_entry *at = entries; at < entries + count; at++) {
        fell_pack_text(out, fell_terrain_set_movement(set, at->movement));
        fell_pack_text(out, at->key);
        fell_pack_number(out, (int32_t)at->rate);
        fell_pack_number(out, at->value);
    }
    fell_free(out->allocator, entries);
    return FELL_OK;
}

static fell_status unpack_rates(fell_record_unpacker *in, fell_terrain_set *set, fell_error *err)
{
    for (size_t count = fell_unpack_count(in, INT32_MAX); count > 0 && !in->failed; count--) {
        const char *movement = fell_unpack_text(in);
        const char *key = fell_unpack_text(in);
        const fell_rate rate =
            (fell_rate)fell_unpack_number(in, FELL_RATE_COST, FELL_RATE_EXPOSURE);
        FELL_TRY(fell_terrain_set_put_rate(set, movement, key, rate, fell_unpack_any(in), err));
    }
    return check_movements(set, err);
}

static void pack_conventions(fell_record_packer *out, const fell_conventions *c)
{
    fell_pack_number(out, c != NULL);
    if (!c)
        return;
    const char *const texts[] = {c->game, c->ground, c->water, c->off_map, c->transparent};
    for (size_t i = 0; i < FELL_COUNT(texts); i++)
        fell_pack_text(out, texts[i] ? texts[i] : "");
    fell_pack_number(out, (int32_t)c->grid);

    int32_t count = 0;
    while (c->synonyms[count].name)
        count++;
    fell_pack_number(out, count);
    for (const fell_synonym *at = c->synonyms; at->name; at++) {
        fell_pack_text(out, at->name);
        fell_pack_text(out, at->id);
    }
}

/* NULL for an empty one, unless it is needed. */
static const char *unpack_name(fell_record_unpacker *in, bool is_needed)
{
    const char *name = fell_unpack_text(in);
    in->failed |= strlen(name) > FELL_MAX_NAME || (is_needed && !*name);
    return *name || is_needed ? name : NULL;
}

static fell_status unpack_conventions(fell_record_unpacker *in, fell_terrain_set *set,
                                      fell_error *err)
{
    if (!fell_unpack_number(in, 0, 1))
        return FELL_OK;

    fell_synonym synonyms[FELL_MAX_SYNONYMS + 1] = {0};
    fell_conventions c = {.synonyms = synonyms};
    c.game = unpack_name(in, false);
    c.ground = unpack_name(in, true);
    c.water = unpack_name(in, true);
    c.off_map = unpack_name(in, false);
    c.transparent = unpack_name(in, false);
    c.grid = (fell_grid)fell_unpack_number(in, FELL_GRID_SQUARE, FELL_GRID_HEX);
    for (size_t i = 0, count = fell_unpack_count(in, FELL_MAX_SYNONYMS); i < count; i++) {
        synonyms[i].name = unpack_name(in, true);
        synonyms[i].id = unpack_name(in, true);
    }
    FELL_TRY(fell_frame_check(in, false, err));
    return fell_terrain_set_keep_conventions(set, &c, err);
}

fell_status fell_pack_set(fell_record_packer *out, const fell_terrain_set *set, unsigned grids,
                          fell_error *err)
{
    uint64_t pixels = 0;
    fell_pack_number(out, (int32_t)set->terrains.count);
    for (size_t i = 0; i < set->terrains.count; i++)
        FELL_TRY(pack_terrain(out, set, &set->terrains.items[i], grids, &pixels, err));
    FELL_TRY(pack_rates(out, set, err));
    pack_conventions(out, set->conventions);
    return FELL_OK;
}

fell_status fell_unpack_set(const fell_context *ctx, fell_record_unpacker *in,
                            fell_terrain_set **set, fell_error *err)
{
    uint64_t pixels = 0;
    FELL_TRY(fell_terrain_set_create(ctx, NULL, set, err));
    for (size_t count = fell_unpack_count(in, INT32_MAX); count > 0; count--)
        FELL_TRY(unpack_terrain(in, *set, &pixels, err));
    FELL_TRY(unpack_rates(in, *set, err));
    return unpack_conventions(in, *set, err);
}

fell_status fell_terrain_set_pack(const fell_context *ctx, const fell_terrain_set *set,
                                  fell_packed *packed, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_record_packer out = {.allocator = &allocator};
    fell_frame_start(&out, FELL_PACK_SET);
    return fell_frame_finish(
        &out, fell_pack_set(&out, set, 1U << FELL_GRID_SQUARE | 1U << FELL_GRID_HEX, err), packed,
        err);
}

fell_status fell_terrain_set_unpack(const fell_context *ctx, const void *bytes, size_t size,
                                    fell_terrain_set **set, fell_error *err)
{
    fell_record_unpacker in;
    *set = NULL;
    FELL_TRY(fell_frame_open(bytes, size, FELL_PACK_SET, &in, err));
    fell_status status = fell_unpack_set(ctx, &in, set, err);
    if (status == FELL_OK)
        status = fell_frame_check(&in, true, err);
    if (status == FELL_OK)
        return FELL_OK;

    fell_terrain_set_destroy(*set);
    *set = NULL;
    return fell_blame_packed_data(status, err);
}
