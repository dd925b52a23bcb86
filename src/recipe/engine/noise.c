/* Fractal gradient noise. */
#include "recipe/engine/tile.h"

enum {
    BATCH = 256
};

static inline float lean(uint32_t hash, float x, float y)
{
    return ((float)(int32_t)(hash >> 24) - 127.5F) * x +
           ((float)(int32_t)(hash >> 16 & 255) - 127.5F) * y;
}

static inline float fade(float t)
{
    return t * t * t * (10 + t * (6 * t - 15));
}

static void one_octave(uint32_t seed, const float *u, const float *v, size_t count,
                       float *restrict values)
{
    for (size_t i = 0; i < count; i++) {
        const float east = fell_clampf(u[i], -1e8F, 1e8F);
        const float south = fell_clampf(v[i], -1e8F, 1e8F);
        const int32_t column = fell_floor(east);
        const int32_t row = fell_floor(south);
        const float x = east - (float)column;
        const float y = south - (float)row;
        const float northwest = lean(fell_hash_place(seed, column, row), x, y);
        const float southwest = lean(fell_hash_place(seed, column, row + 1), x, y - 1);
        const float top =
            northwest +
            fade(x) * (lean(fell_hash_place(seed, column + 1, row), x - 1, y) - northwest);
        const float bottom =
            southwest +
            fade(x) * (lean(fell_hash_place(seed, column + 1, row + 1), x - 1, y - 1) - southwest);
        values[i] = (top + fade(y) * (bottom - top)) / 64;
    }
}

/* Each octave is turned and shifted against the last, so that no lattice shows. */
static void add_batch(const fell_noise *noise, const float *u, const float *v, size_t count,
                      float *restrict sums)
{
    float x[BATCH];
    float y[BATCH];
    float values[BATCH];
    float crests[BATCH];
    float frequency = 0.5F / noise->scale;
    float weight = 1;
    for (size_t i = 0; i < count; i++)
        crests[i] = 1;
    for (int octave = 0; octave < noise->octaves; octave++) {
        const uint64_t key = noise->seed + ((uint64_t)octave << 32);
        const float cosine = frequency * fell_cosine(fell_draw(key, 0));
        const float sine = frequency * fell_sine(fell_draw(key, 0));
        const fell_vec2 shift = {fell_draw(key, 1), fell_draw(key, 2)};
        for (size_t i = 0; i < count; i++) {
            x[i] = u[i] * cosine - v[i] * sine + shift.x;
            y[i] = u[i] * sine + v[i] * cosine + shift.y;
        }
        one_octave((uint32_t)fell_mix(key), x, y, count, values);
        /* Small ridges grow on large ones, and leave the valleys smooth. */
        for (size_t i = 0; noise->is_ridged && i < count; i++) {
            const float ridge = fell_maxf(1 - fabsf(values[i]), 0);
            values[i] = ridge * ridge * crests[i];
            crests[i] = fell_minf(1.6F * values[i], 1);
        }
        for (size_t i = 0; i < count; i++)
            sums[i] += weight * values[i];
        frequency *= 2;
        weight *= noise->rough;
    }
}

void fell_noise_add(const fell_noise *noise, const float *u, const float *v, size_t count,
                    float *sums)
{
    for (size_t done = 0; done < count; done += BATCH)
        add_batch(noise, u + done, v + done, count - done < BATCH ? count - done : BATCH,
                  sums + done);
}
