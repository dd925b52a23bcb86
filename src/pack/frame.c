#include "pack/pack.h"

#include <string.h>

enum {
    SIGNATURE_BYTES = 8,
    HEAD_BYTES = SIGNATURE_BYTES + 4,
    SUM_BYTES = 4,
};

static const struct {
    char signature[SIGNATURE_BYTES + 1];
    const char *name;
} kinds[] = {
    [FELL_PACK_MAP] = {FELL_PACKED_MAP_SIGNATURE, "map"},
    [FELL_PACK_SET] = {FELL_PACKED_SET_SIGNATURE, "terrain set"},
};

/* The CRC-32 of zlib and PNG. */
static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    uint32_t table[256];
    for (uint32_t i = 0; i < FELL_COUNT(table); i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320U : 0);
    }

    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        sum = sum >> 8 ^ table[(sum ^ bytes[i]) & 255];
    return ~sum;
}

void fell_frame_start(fell_record_packer *out, fell_pack_kind kind)
{
    fell_pack_bytes(out, kinds[kind].signature, SIGNATURE_BYTES);
    fell_pack_number(out, FELL_PACK_VERSION);
}

fell_status fell_frame_finish(fell_record_packer *out, fell_status status, fell_packed *packed,
                              fell_error *err)
{
    if (status == FELL_OK && !out->failed)
        fell_pack_number(out, (int32_t)checksum(out->bytes.items, out->bytes.count));
    if (status == FELL_OK && out->failed)
        status = FELL_FAIL_MEMORY(err);

    *packed = (fell_packed){out->bytes.items, out->bytes.count, *out->allocator};
    if (status != FELL_OK)
        fell_packed_release(packed);
    return status;
}

void fell_packed_release(fell_packed *packed)
{
    if (packed->bytes)
        fell_free(&packed->allocator, packed->bytes);
    *packed = (fell_packed){0};
}

static bool is_signed(const void *bytes, size_t size, fell_pack_kind kind)
{
    return size >= SIGNATURE_BYTES && memcmp(bytes, kinds[kind].signature, SIGNATURE_BYTES) == 0;
}

fell_status fell_frame_open(const void *bytes, size_t size, fell_pack_kind kind,
                            fell_record_unpacker *in, fell_error *err)
{
    const fell_pack_kind other = kind == FELL_PACK_MAP ? FELL_PACK_SET : FELL_PACK_MAP;
    if (is_signed(bytes, size, other))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "this is a packed %s, and not a %s",
                         kinds[other].name, kinds[kind].name);
    if (!is_signed(bytes, size, kind))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "this is no packed %s", kinds[kind].name);

    const uint8_t *start = bytes;
    *in = (fell_record_unpacker){.at = start + SIGNATURE_BYTES, .left = size - SIGNATURE_BYTES};
    const int32_t version = fell_unpack_any(in);
    if (version > FELL_PACK_VERSION)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the %s is packed in version %d, and this fellmap reads up to %d",
                         kinds[kind].name, version, FELL_PACK_VERSION);
    if (version < 1 || size < HEAD_BYTES + SUM_BYTES ||
        (uint32_t)fell_unpack_any(
            &(fell_record_unpacker){.at = start + size - SUM_BYTES, .left = SUM_BYTES}) !=
            checksum(start, size - SUM_BYTES))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the packed %s is damaged or cut short: its checksum is wrong",
                         kinds[kind].name);

    in->left -= SUM_BYTES;
    return FELL_OK;
}

fell_status fell_frame_check(const fell_record_unpacker *in, bool is_done, fell_error *err)
{
    return in->failed || (is_done && in->left > 0)
               ? FELL_FAIL(err, FELL_ERROR_INPUT, "the packed data make no sense")
               : FELL_OK;
}

fell_status fell_blame_packed_data(fell_status status, fell_error *err)
{
    if (status == FELL_ERROR_ARGUMENT && err)
        err->status = FELL_ERROR_INPUT;
    return status == FELL_ERROR_ARGUMENT ? FELL_ERROR_INPUT : status;
}
