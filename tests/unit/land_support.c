#include "land_support.h"

fell_map *land_of(uint16_t *heights, int32_t width, int32_t height)
{
    fell_map *map;
    fell_edit *edit;
    assert_ok(fell_map_create(
        NULL,
        &(fell_map_desc){.width = width - 1, .height = height - 1, .fill = {.terrain = "Grass"}},
        &map, NULL));
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_edit_write(edit, FELL_PLANE_HEIGHT, (fell_rect){0, 0, width, height}, heights,
                              (size_t)width, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    g_free(heights);
    return map;
}

fell_map *random_land(GRand *random, int32_t width, int32_t height, int32_t lowest, int32_t range)
{
    uint16_t *heights = g_new0(uint16_t, (size_t)width * (size_t)height);
    for (int32_t i = 0; i < width * height; i++) {
        const int32_t x = i % width;
        const int32_t earlier[] = {x > 0 ? i - 1 : -1, x > 0 ? i - width - 1 : -1, i - width,
                                   x + 1 < width ? i - width + 1 : -1};
        int32_t low = lowest;
        int32_t high = lowest + range;
        for (size_t n = 0; n < G_N_ELEMENTS(earlier); n++) {
            low = earlier[n] < 0 ? low : MAX(low, heights[earlier[n]] - FELL_MAX_STEP);
            high = earlier[n] < 0 ? high : MIN(high, heights[earlier[n]] + FELL_MAX_STEP);
        }
        heights[i] = (uint16_t)pick(random, low, MAX(low, high));
    }
    fell_map *map = land_of(heights, width, height);
    fell_edit *edit;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_land_repair(NULL, edit, FELL_REPAIR_CUT, NULL, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    assert_legal(fell_map_view(map));
    return map;
}

fell_outcome try_order(fell_map *map, const fell_order *order)
{
    fell_edit *edit;
    fell_outcome outcome;
    const fell_status status = fell_land_plan(NULL, map, order, &edit, &outcome, NULL);
    if (status != FELL_ERROR_REFUSED) {
        assert_ok(status);
        assert_ok(fell_edit_commit(edit, NULL));
    }
    return outcome;
}

fell_outcome carry_out(fell_map *map, const fell_order *order)
{
    const fell_outcome outcome = try_order(map, order);
    assert_int_equal(outcome.refusal, FELL_REFUSAL_NONE);
    return outcome;
}

void assert_legal(const fell_view *view)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_HEIGHT);
    g_autofree uint16_t *heights = read_plane(view, FELL_PLANE_HEIGHT);
    for (int32_t y = 1; y < all.height; y++) {
        for (int32_t x = 1; x < all.width; x++) {
            const uint16_t *south = heights + (size_t)y * (size_t)all.width + x - 1;
            const uint16_t *north = south - all.width;
            const int highest = MAX(MAX(north[0], north[1]), MAX(south[0], south[1]));
            const int lowest = MIN(MIN(north[0], north[1]), MIN(south[0], south[1]));
            require(highest - lowest <= FELL_MAX_STEP);
        }
    }
}

char *fingerprint(const fell_view *view)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    for (fell_plane plane = 0; plane <= FELL_PLANE_LOCKS; plane++) {
        const fell_rect all = fell_view_bounds(view, plane);
        g_autofree uint16_t *values = read_plane(view, plane);
        g_checksum_update(sum, (const guchar *)values, (gssize)all.width * all.height * 2);
    }
    for (fell_record record = 0; record < FELL_RECORD_COUNT; record++) {
        if (record > FELL_RECORD_WATERS && record < FELL_RECORD_GEOREFERENCE)
            continue;
        fell_bytes bytes;
        assert_ok(fell_view_record(view, record, &bytes, NULL));
        g_checksum_update(sum, bytes.data, (gssize)bytes.size);
        fell_view_release_record(view, &bytes);
    }
    return g_strdup(g_checksum_get_string(sum));
}
