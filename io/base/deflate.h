/* A zlib stream whose bands are made and compressed on all threads, and the same for any number. */
#ifndef FELL_IO_BASE_DEFLATE_H
#define FELL_IO_BASE_DEFLATE_H

#include <fellmap/internal/error.h>

#include <isa-l/igzip_lib.h>

/* Working memory for one thread. */
typedef struct fell_deflater {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    struct isal_hufftables code; /* For a band that is noise. */
} fell_deflater;

typedef struct fell_band {
    size_t number;
    void *bytes, *scratch; /* Both are aligned for any number. */
    size_t size;           /* Of what was put in `bytes`. */
    fell_deflater *packer;
    bool is_noise; /* No repeats are sought in it. Only fell_band_try_noise sets this. */
} fell_band;

/* Of a band that can be written in two forms: one that repeats, and one that is noise. */
typedef struct fell_band_samples {
    uint8_t *repeating, *noise;
    size_t repeating_size, noise_size;
    uint8_t *spare; /* With FELL_PACKED_ROOM for the repeating one. */
} fell_band_samples;

/* Sets `is_noise` if that form packs smaller. The band is then to be filled with it. */
fell_status fell_band_try_noise(fell_band *band, fell_band_samples samples, fell_error *err);

typedef struct fell_deflation {
    size_t bands, band_bytes, scratch_bytes;
    /* Called from several threads. */
    fell_status (*fill)(void *user, fell_band *band, fell_error *err);
    /* Gets the stream piece by piece, on the calling thread. */
    fell_status (*take)(void *user, const uint8_t *bytes, size_t size, fell_error *err);
    void *user;
    const char *stage;
} fell_deflation;

fell_status fell_deflate(const fell_context *ctx, const fell_deflation *deflation, fell_error *err);

/* What `size` bytes may come to if they do not compress. */
#define FELL_PACKED_ROOM(size) ((size) + (size) / 64 + 1024)

/* Makes a whole zlib stream at once. */
fell_status fell_deflate_whole(fell_deflater *packer, void *bytes, size_t size, uint8_t *out,
                               size_t *out_size, fell_error *err);

#endif
