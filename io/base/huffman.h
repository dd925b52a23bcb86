/* Deflate blocks with a Huffman code and no matches. For noise, that is smaller and far faster. */
#ifndef FELL_IO_BASE_HUFFMAN_H
#define FELL_IO_BASE_HUFFMAN_H

#include <isa-l/igzip_lib.h>
#include <stdbool.h>
#include <stddef.h>

/* Makes a code for all bytes that suits the sample. Returns what the sample comes to in it. */
size_t fell_huffman_fit(struct isal_hufftables *code, const uint8_t *sample, size_t size);

/* Writes blocks that end on a whole byte. Returns their size, or 0 if `room` may be too little. */
size_t fell_huffman_pack(const struct isal_hufftables *code, const uint8_t *bytes, size_t size,
                         bool is_last, uint8_t *out, size_t room);

#endif
