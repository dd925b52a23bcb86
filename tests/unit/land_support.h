/* What the tests of land and water share. */
#ifndef FELL_TESTS_LAND_SUPPORT_H
#define FELL_TESTS_LAND_SUPPORT_H

#include "support.h"

#include <fellmap/internal/blocks.h>

/* Takes the heights. Sizes count vertices. */
fell_map *land_of(uint16_t *heights, int32_t width, int32_t height);
/* Rough hills that keep the slope rule, from `lowest` up by at most `range`. */
fell_map *random_land(GRand *random, int32_t width, int32_t height, int32_t lowest, int32_t range);

/* Commits the order unless it is refused. */
fell_outcome try_order(fell_map *map, const fell_order *order);
fell_outcome carry_out(fell_map *map, const fell_order *order);

void assert_legal(const fell_view *view);
/* Of all planes, and of the land's records. Free it with g_free. */
char *fingerprint(const fell_view *view);

#endif
