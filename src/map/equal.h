/* Comparing runs of values, which storing a chunk spends much of its time on. */
#ifndef FELL_MAP_EQUAL_H
#define FELL_MAP_EQUAL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool fell_values_equal(const uint16_t *a, const uint16_t *b, size_t count)
{
#ifdef __wasi__
    /* Its memcmp goes byte by byte. */
    for (; count >= 32; a += 32, b += 32, count -= 32) {
        uint64_t differences = 0;
        for (size_t i = 0; i < 32; i += 4) {
            uint64_t words[2];
            memcpy(&words[0], a + i, sizeof *words);
            memcpy(&words[1], b + i, sizeof *words);
            differences |= words[0] ^ words[1];
        }
        if (differences)
            return false;
    }
#endif
    return memcmp(a, b, count * sizeof *a) == 0;
}

#endif
