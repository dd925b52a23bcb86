#include "base/text.h"

#include "base/integer.h"

#include <fellmap/internal/error.h>

#include <string.h>

bool fell_same_in_any_case(const char *a, const char *b)
{
    while (*a && fell_lower(*a) == fell_lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

size_t fell_copy_lower(char *copy, size_t size, const char *text)
{
    size_t length = 0;
    for (; length + 1 < size && text[length]; length++)
        copy[length] = fell_lower(text[length]);
    copy[length] = '\0';
    return length;
}

size_t fell_bom_size(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

uint64_t fell_hash_bytes(const char *bytes, size_t size)
{
    uint64_t hash = 0xCBF29CE484222325U; /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001B3U;
    return fell_mix(hash);
}

enum {
    MAX_SUGGESTED_LENGTH = 40,
    SLIP = 1,  /* The cost of a wrong letter case */
    TYPO = 16, /* and of a missing, extra, wrong or swapped letter. */
};

static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    int32_t cost[MAX_SUGGESTED_LENGTH + 1][MAX_SUGGESTED_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (int32_t)(i + j) * TYPO;
                continue;
            }
            const bool alike = fell_lower(a[i - 1]) == fell_lower(b[j - 1]);
            const int32_t replace = a[i - 1] == b[j - 1] ? 0 : alike ? SLIP : TYPO;
            cost[i][j] = fell_min(cost[i - 1][j - 1] + replace,
                                  fell_min(cost[i - 1][j], cost[i][j - 1]) + TYPO);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = fell_min(cost[i][j], cost[i - 2][j - 2] + TYPO);
        }
    }
    return (size_t)cost[a_length][b_length];
}

void fell_suggestion_offer(fell_suggestion *suggestion, const char *candidate)
{
    const size_t length = strlen(suggestion->word);
    const size_t other = strlen(candidate);
    if (length > MAX_SUGGESTED_LENGTH || other > MAX_SUGGESTED_LENGTH)
        return;
    const size_t typos = length < 3 ? 0 : length < 5 ? 1 : 2;
    if (length > other + typos || other > length + typos)
        return;
    const size_t distance = edit_distance(suggestion->word, length, candidate, other);
    if (distance < (typos + 1) * TYPO && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
