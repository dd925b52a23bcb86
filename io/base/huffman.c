#include "base/huffman.h"

#include <glib.h>
#include <string.h>

enum {
    END_OF_BLOCK = 256,
    STRETCH = 3 * 128, /* Bytes that are coded between two looks at the room. */
    /* A code has up to 15 bits. The rest is for the end of the stream, and for writing ahead. */
    STRETCH_ROOM = 2 * STRETCH + 16,
};

typedef struct bit_writer {
    uint8_t *out;
    uint64_t bits; /* That are not yet in `out`. */
    uint64_t count;
} bit_writer;

static inline void put_symbol(bit_writer *w, const struct isal_hufftables *code, size_t symbol)
{
    w->bits |= (uint64_t)code->lit_table[symbol] << w->count;
    w->count += code->lit_table_sizes[symbol];
}

/* Leaves up to 7 bits, so that three more symbols fit. */
static inline void flush_bytes(bit_writer *w)
{
    const uint64_t little = GUINT64_TO_LE(w->bits);
    memcpy(w->out, &little, sizeof little);
    w->out += w->count / 8;
    w->bits >>= w->count & ~7U;
    w->count %= 8;
}

size_t fell_huffman_fit(struct isal_hufftables *code, const uint8_t *sample, size_t size)
{
    struct isal_huff_histogram histogram = {0};
    uint64_t *counts = histogram.lit_len_histogram;
    /* With counts of 0 the tree gets too deep, and limiting it lengthens common codes. */
    for (size_t i = 0; i < ISAL_DEF_LIT_LEN_SYMBOLS; i++)
        counts[i] = 1;
    for (size_t i = 0; i < ISAL_DEF_DIST_SYMBOLS; i++)
        histogram.dist_histogram[i] = 1;
    for (size_t i = 0; i < size; i++)
        counts[sample[i]]++;
    if (isal_create_hufftables(code, &histogram) != 0)
        return SIZE_MAX;

    uint64_t bits = 0;
    for (size_t i = 0; i < END_OF_BLOCK; i++)
        bits += (counts[i] - 1) * code->lit_table_sizes[i];
    return (size_t)(bits / 8) + code->deflate_hdr_count;
}

size_t fell_huffman_pack(const struct isal_hufftables *code, const uint8_t *bytes, size_t size,
                         bool is_last, uint8_t *out, size_t room)
{
    const size_t head = code->deflate_hdr_count;
    if (room < head + STRETCH_ROOM)
        return 0;
    memcpy(out, code->deflate_hdr, head);
    out[0] &= 0xFE; /* This is not the last block. */
    const unsigned extra = code->deflate_hdr_extra_bits;
    bit_writer w = {out + head, code->deflate_hdr[head] & ((1U << extra) - 1), extra};

    for (size_t i = 0; i < size;) {
        if ((size_t)(out + room - w.out) < STRETCH_ROOM)
            return 0;
        const size_t end = MIN(i + STRETCH, size);
        for (; i + 3 <= end; i += 3) {
            put_symbol(&w, code, bytes[i]);
            put_symbol(&w, code, bytes[i + 1]);
            put_symbol(&w, code, bytes[i + 2]);
            flush_bytes(&w);
        }
        for (; i < end; i++)
            put_symbol(&w, code, bytes[i]);
    }
    put_symbol(&w, code, END_OF_BLOCK);

    /* An empty stored block: three bits, padding, and a length of 0 with its complement. */
    w.bits |= (uint64_t)is_last << w.count;
    w.count = (w.count + 3 + 7) / 8 * 8;
    flush_bytes(&w);
    static const uint8_t no_length[] = {0, 0, 0xFF, 0xFF};
    memcpy(w.out, no_length, sizeof no_length);
    return (size_t)(w.out - out) + sizeof no_length;
}
