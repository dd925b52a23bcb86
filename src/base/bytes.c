#include "base/bytes.h"

#include <string.h>

void fell_pack_bytes(fell_record_packer *packer, const void *data, size_t size)
{
    packer->failed |= !FELL_RESERVE(packer->allocator, &packer->bytes, size);
    if (packer->failed || size == 0)
        return;
    memcpy(packer->bytes.items + packer->bytes.count, data, size);
    packer->bytes.count += size;
}

void fell_pack_number(fell_record_packer *packer, int32_t number)
{
    const uint32_t bits = (uint32_t)number;
    const uint8_t bytes[] = {(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                             (uint8_t)(bits >> 24)};
    fell_pack_bytes(packer, bytes, sizeof bytes);
}

void fell_pack_text(fell_record_packer *packer, const char *text)
{
    fell_pack_bytes(packer, text, strlen(text) + 1);
}

int32_t fell_unpack_number(fell_record_unpacker *unpacker, int32_t min, int32_t max)
{
    unpacker->failed |= unpacker->left < 4;
    if (unpacker->failed)
        return min;
    const uint8_t *at = unpacker->at;
    const int32_t number =
        (int32_t)(at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24);
    unpacker->at += 4;
    unpacker->left -= 4;
    unpacker->failed = number < min || number > max;
    return unpacker->failed ? min : number;
}

const char *fell_unpack_text(fell_record_unpacker *unpacker)
{
    const uint8_t *end = unpacker->left ? memchr(unpacker->at, 0, unpacker->left) : NULL;
    unpacker->failed |= !end;
    if (unpacker->failed)
        return "";
    const char *text = (const char *)unpacker->at;
    unpacker->left -= (size_t)(end + 1 - unpacker->at);
    unpacker->at = end + 1;
    return text;
}
