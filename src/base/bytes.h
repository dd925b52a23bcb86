/* Records of little-endian numbers and terminated texts. A fault sticks, so it is checked once. */
#ifndef FELL_BASE_BYTES_H
#define FELL_BASE_BYTES_H

#include "base/memory.h"

typedef struct fell_record_packer {
    const fell_allocator *allocator;
    FELL_ARRAY(uint8_t) bytes;
    bool failed;
} fell_record_packer;

void fell_pack_bytes(fell_record_packer *packer, const void *data, size_t size);
void fell_pack_number(fell_record_packer *packer, int32_t number);
void fell_pack_text(fell_record_packer *packer, const char *text);

typedef struct fell_record_unpacker {
    const uint8_t *at;
    size_t left;
    bool failed;
} fell_record_unpacker;

/* A number outside the range is a fault, and gives `min`. */
int32_t fell_unpack_number(fell_record_unpacker *unpacker, int32_t min, int32_t max);
/* The text lies in the record. A fault gives "". */
const char *fell_unpack_text(fell_record_unpacker *unpacker);

#endif
