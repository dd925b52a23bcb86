#include "base/deflate.h"

#include <fellmap/unstable/work.h>

#include <glib.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

enum {
    /* Between two hand-overs. */
    MOST_BANDS_PER_WORKER = 16,
    BYTES_PER_WORKER = 8 << 20,
};

typedef struct packed {
    uint8_t *bytes;
    size_t size, raw_size;
    uint32_t adler;
} packed;

typedef struct compressor {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    uint64_t room[]; /* The scratch, then the band. */
} compressor;

typedef struct deflater {
    const fell_deflation *job;
    size_t first; /* The band in `done[0]`. */
    packed *done;
    compressor **compressors; /* For each worker. */
} deflater;

static fell_status pack_band(void *user, uint64_t item, int worker, fell_error *err)
{
    const deflater *d = user;
    const fell_deflation *job = d->job;
    const size_t scratch_words = job->scratch_bytes / 8 + 1;
    const size_t room = job->band_bytes + job->band_bytes / 64 + 1024;
    packed *made = &d->done[item];
    if (!d->compressors[worker])
        d->compressors[worker] =
            g_try_malloc0(sizeof(compressor) + 8 * scratch_words + job->band_bytes);
    if (!made->bytes)
        made->bytes = g_try_malloc(room);
    compressor *own = d->compressors[worker];
    if (!own || !made->bytes)
        return FELL_FAIL_MEMORY(err);

    fell_band band = {d->first + (size_t)item, own->room + scratch_words, .scratch = own->room};
    FELL_TRY(job->fill(job->user, &band, err));
    struct isal_zstream *stream = &own->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = own->tables;
    stream->level_buf_size = sizeof own->tables;
    stream->end_of_stream = band.number + 1 == job->bands;
    stream->flush = stream->end_of_stream ? NO_FLUSH : FULL_FLUSH;
    stream->next_in = band.bytes;
    stream->avail_in = (uint32_t)band.size;
    stream->next_out = made->bytes;
    stream->avail_out = (uint32_t)room;
    const int result = isal_deflate_stateless(stream);
    if (result != COMP_OK)
        return FELL_FAIL(err, FELL_ERROR_IO, "compressing failed with code %d", result);
    *made =
        (packed){made->bytes, stream->total_out, band.size, isal_adler32(1, band.bytes, band.size)};
    return FELL_OK;
}

static fell_status pack_all(const fell_context *ctx, deflater *d, size_t at_once, fell_error *err)
{
    const fell_deflation *job = d->job;
    uLong adler = 1;
    FELL_TRY(job->take(job->user, (const uint8_t[]){0x78, 0x01}, 2, err));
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
        workers * CLAMP(BYTES_PER_WORKER / (deflation->band_bytes + 1), 1, MOST_BANDS_PER_WORKER);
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
