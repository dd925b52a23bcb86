/*
 * Each value is guessed from those to its left and above. A row is then a list of varints: an odd
 * one for a run of right guesses, and an even one for the difference from a wrong guess.
 */
#include "pack/pack.h"

enum {
    MAX_RUN = 4096, /* So that a few bytes cannot ask for much work. */
    MAX_VARINT_BYTES = 3,
};

/* Smooth values lie on a plane. Others go on as an edge above or to the left does. */
static inline uint16_t guess(const uint16_t *above, const uint16_t *row, size_t x, bool is_smooth)
{
    if (x == 0)
        return above[0];
    if (is_smooth)
        return (uint16_t)(row[x - 1] + above[x] - above[x - 1]);
    return row[x - 1] == above[x - 1] ? above[x] : row[x - 1];
}

static uint8_t *put_varint(uint8_t *to, uint32_t value)
{
    for (; value >= 128; value >>= 7)
        *to++ = (uint8_t)(value | 128);
    *to++ = (uint8_t)value;
    return to;
}

void fell_pack_row(fell_record_packer *out, const uint16_t *above, const uint16_t *row,
                   size_t width, bool is_smooth)
{
    out->failed |= !FELL_RESERVE(out->allocator, &out->bytes, MAX_VARINT_BYTES * width);
    if (out->failed)
        return;

    uint8_t *to = out->bytes.items + out->bytes.count;
    for (size_t x = 0; x < width;) {
        uint32_t run = 0;
        for (; x < width && run < MAX_RUN && row[x] == guess(above, row, x, is_smooth); x++)
            run++;
        if (run > 0) {
            to = put_varint(to, 2 * run - 1);
            continue;
        }

        /* Zigzag: -1, 1, -2 and so on become 1, 2, 3. */
        const uint16_t difference = (uint16_t)(row[x] - guess(above, row, x, is_smooth));
        to = put_varint(to, 2U * (uint16_t)(difference << 1 ^ -(difference >> 15)));
        x++;
    }
    out->bytes.count = (size_t)(to - out->bytes.items);
}

static uint32_t take_varint(fell_record_unpacker *in)
{
    uint32_t value = 0;
    for (int i = 0; i < MAX_VARINT_BYTES && in->left > 0; i++) {
        const uint32_t byte = *in->at++;
        in->left--;
        value |= (byte & 127) << 7 * i;
        if (byte < 128)
            return value;
    }
    in->failed = true;
    return 0;
}

void fell_unpack_row(fell_record_unpacker *in, const uint16_t *above, uint16_t *row, size_t width,
                     bool is_smooth)
{
    for (size_t x = 0; x < width && !in->failed;) {
        const uint32_t token = take_varint(in);
        const uint32_t number = token / 2;
        if (token % 2 == 0) {
            row[x] = (uint16_t)(guess(above, row, x, is_smooth) + (number >> 1 ^ -(number & 1)));
            x++;
        } else if (number < MAX_RUN && number < width - x) {
            for (const size_t end = x + number + 1; x < end; x++)
                row[x] = guess(above, row, x, is_smooth);
        } else {
            in->failed = true;
        }
    }
}
