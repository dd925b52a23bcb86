#include "base/deflate.h"

#include "base/huffman.h"

#include <fellmap/internal/work.h>

#include <glib.h>
#include <string.h>
#include <zlib.h>

enum {
    /* Between two hand-overs. */
    MAX_BANDS_PER_WORKER = 16,
    BYTES_PER_WORKER = 8 << 20,
};

typedef struct packed {
    uint8_t *bytes;
    size_t size, raw_size;
    uint32_t adler;
} packed;

typedef struct compressor {
    fell_deflater packer;
    uint64_t room[]; /* The scratch, then the band. */
} compressor;

typedef struct deflater {
    const fell_deflation *job;
    size_t first; /* The band in `done[0]`. */
    packed *done;
    compressor **compressors; /* For each worker. */
} deflater;

static const uint8_t zlib_header[] = {0x78, 0x01};

/*
 * Without history, ISA-L's x86 code hashes its stream's address in place of the third byte, so that
 * its output would differ now and then. So the first byte is stored, and given to it as history.
 */
static fell_status pack(fell_deflater *packer, uint8_t *bytes, size_t size, bool is_last,
                        uint8_t *out, size_t *out_size, fell_error *err)
{
    const uint8_t lead = size > 0;
    const uint8_t stored[] = {0, lead, 0, (uint8_t)~lead, 0xFF, lead ? bytes[0] : 0};
    const size_t start = sizeof stored - 1 + lead;
    memcpy(out, stored, start);

    struct isal_zstream *stream = &packer->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = packer->tables;
    stream->level_buf_size = sizeof packer->tables;

    int result = isal_deflate_set_dict(stream, bytes, lead);
    stream->end_of_stream = is_last;
    stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
    stream->next_in = bytes + lead;
    stream->avail_in = (uint32_t)size - lead;
    stream->next_out = out + start;

    /* Some is kept back for this block and for zlib's frame. */
    stream->avail_out = (uint32_t)FELL_PACKED_ROOM(size) - 16;
    if (result == COMP_OK)
        result = isal_deflate(stream);
    if (result != COMP_OK || stream->avail_out == 0)
        return FELL_FAIL(err, FELL_ERROR_IO, "compressing failed with code %d", result);
    *out_size = start + stream->total_out;
    return FELL_OK;
}

fell_status fell_deflate_whole(fell_deflater *packer, void *bytes, size_t size, uint8_t *out,
                               size_t *out_size, fell_error *err)
{
    const uint32_t adler = GUINT32_TO_BE(isal_adler32(1, bytes, size));
    memcpy(out, zlib_header, sizeof zlib_header);
    FELL_TRY(pack(packer, bytes, size, true, out + sizeof zlib_header, out_size, err));
    memcpy(out + sizeof zlib_header + *out_size, &adler, sizeof adler);
    *out_size += sizeof zlib_header + sizeof adler;
    return FELL_OK;
}

fell_status fell_band_try_noise(fell_band *band, fell_band_samples samples, fell_error *err)
{
    size_t repeating;
    FELL_TRY(pack(band->packer, samples.repeating, samples.repeating_size, true, samples.spare,
                  &repeating, err));
    const size_t noise = fell_huffman_fit(&band->packer->code, samples.noise, samples.noise_size);
    band->is_noise = (double)noise / (double)samples.noise_size <
                     (double)repeating / (double)samples.repeating_size;
    return FELL_OK;
}

static fell_status pack_band(void *user, uint64_t item, int worker, fell_error *err)
{
    const deflater *d = user;
    const fell_deflation *job = d->job;
    const size_t scratch_words = job->scratch_bytes / 8 + 1;

    packed *made = &d->done[item];
    if (!d->compressors[worker])
        d->compressors[worker] =
            g_try_malloc0(sizeof(compressor) + 8 * scratch_words + job->band_bytes);
    if (!made->bytes)
        made->bytes = g_try_malloc(FELL_PACKED_ROOM(job->band_bytes));
    compressor *own = d->compressors[worker];
    if (!own || !made->bytes)
        return FELL_FAIL_MEMORY(err);

    fell_band band = {d->first + (size_t)item, own->room + scratch_words, .scratch = own->room,
                      .packer = &own->packer};
    FELL_TRY(job->fill(job->user, &band, err));
    made->raw_size = band.size;
    made->adler = isal_adler32(1, band.bytes, band.size);

    const bool is_last = band.number + 1 == job->bands;
    if (band.is_noise) {
        made->size = fell_huffman_pack(&own->packer.code, band.bytes, band.size, is_last,
                                       made->bytes, FELL_PACKED_ROOM(band.size));
        if (made->size > 0)
            return FELL_OK;
    }
    return pack(&own->packer, band.bytes, band.size, is_last, made->bytes, &made->size, err);
}

static fell_status pack_all(const fell_context *ctx, deflater *d, size_t at_once, fell_error *err)
{
    const fell_deflation *job = d->job;
    uLong adler = 1;
    FELL_TRY(job->take(job->user, zlib_header, sizeof zlib_header, err));
    for (; d->first < job->bands; d->first += at_once) {
        const size_t count = MIN(at_once, job->bands - d->first);
        FELL_TRY(fell_work_run(ctx, &(fell_work){pack_band, d, count, NULL}, err));
        for (const packed *band = d->done; band < d->done + count; band++) {
            FELL_TRY(job->take(job->user, band->bytes, band->size, err));
            adler = adler32_combine(adler, band->adler, (z_off_t)band->raw_size);
        }
        fell_context_progress(ctx, job->stage, d->first + count, job->bands);
    }
    const uint32_t trailer = GUINT32_TO_BE((uint32_t)adler);
    return job->take(job->user, (const uint8_t *)&trailer, sizeof trailer, err);
}

fell_status fell_deflate(const fell_context *ctx, const fell_deflation *deflation, fell_error *err)
{
    const size_t workers = (size_t)fell_context_workers(ctx);
    const size_t at_once =
        workers * CLAMP(BYTES_PER_WORKER / (deflation->band_bytes + 1), 1, MAX_BANDS_PER_WORKER);
    deflater d = {deflation, 0, g_new0(packed, at_once), g_new0(compressor *, workers)};
    const fell_status status = pack_all(ctx, &d, at_once, err);
    for (size_t i = 0; i < at_once; i++)
        g_free(d.done[i].bytes);
    for (size_t i = 0; i < workers; i++)
        g_free(d.compressors[i]);
    g_free(d.done);
    g_free(d.compressors);
    return status;
}
