/* The kernels for AVX2 with BMI2. kernel_vector.h explains the stages of a move. */
#include "recipe/tuned/kernels.h"

#include <immintrin.h>

typedef __m256i vector;
enum {
    WIDTH = 8
};

struct avx2_constants {
    vector add, phase, round_up, strengths, bias, multiplier, shift;
    const int16_t *sine_pairs;
};

struct avx2_angle {
    vector degrees; /* With its sign, unless it is for the cosine. */
};

struct avx2_lookup {
    vector steps; /* From -90 to 90 degrees, or a little more. */
};

/* The names by which kernel_vector.h knows them. */
typedef struct avx2_constants constants;
typedef struct avx2_angle angle;
typedef struct avx2_lookup lookup;

static inline vector all(int32_t value)
{
    return _mm256_set1_epi32(value);
}

/* `phase` is already times the strength, so that it can be added before dividing. */
static inline constants prepare(const fell_plan *plan, const fell_turbulence_pass *pass,
                                int32_t add, int32_t phase)
{
    return (constants){
        .add = all(add),
        .phase = all(phase),
        .round_up = all(pass->strength - 1),
        .strengths = all(pass->strength * 0x10001),
        .bias = all(pass->strength * (FELL_FIXED_ONE / 2)),
        .multiplier = all((int32_t)pass->multiplier),
        .shift = _mm256_set1_epi64x(pass->shift),
        .sine_pairs = plan->sine_pairs,
    };
}

/* For the even lanes. Degrees per radian are 469367 / 8192; the caller shifts. */
static inline vector divide_and_scale(const constants *k, vector size)
{
    return _mm256_mul_epu32(_mm256_srlv_epi64(_mm256_mul_epu32(size, k->multiplier), k->shift),
                            all(469367));
}

static inline angle to_degrees(const constants *k, vector moved, vector other, bool cosine)
{
    const vector seventh = all(613566757);
    const vector even = _mm256_shuffle_epi32(_mm256_mul_epi32(moved, seventh), 0xF5);
    const vector odd = _mm256_mul_epi32(_mm256_shuffle_epi32(moved, 0xF5), seventh);
    const vector rest =
        _mm256_sub_epi32(_mm256_add_epi32(other, k->add), _mm256_srai_epi32(moved, 31));
    const vector plain = _mm256_add_epi32(_mm256_blend_epi32(even, odd, 0xAA), rest);
    const vector sum = _mm256_add_epi32(plain, k->phase);
    /* Where the phase changed the sign, the division would have rounded the other way. */
    const vector flipped = _mm256_srai_epi32(_mm256_xor_si256(plain, sum), 31);
    const vector size =
        _mm256_add_epi32(_mm256_abs_epi32(sum), _mm256_and_si256(flipped, k->round_up));
    const vector low = _mm256_srli_epi64(divide_and_scale(k, size), 13);
    const vector high =
        _mm256_slli_epi64(divide_and_scale(k, _mm256_shuffle_epi32(size, 0xF5)), 19);
    const vector degrees = _mm256_blend_epi32(low, high, 0xAA);
    /* A sum of 0 may clear the lane: the angle is 0 there anyway. */
    return (angle){cosine ? degrees : _mm256_sign_epi32(degrees, sum)};
}

/* Whole degrees and their fraction are 16 bits each, so one instruction can work on both. */
static inline lookup to_steps(const constants *k, angle in, bool cosine)
{
    (void)k;
    const vector size = _mm256_abs_epi32(in.degrees);
    const vector centered = _mm256_add_epi32(size, all((cosine ? 180 : 90) << 16));
    const vector turns_and_steps = _mm256_mulhi_epu16(centered, all(65536 / 360 << 16 | 100));
    /* The low half is multiplied by -1, so subtracting it from 0 brings the steps back. */
    const vector degrees_and_steps =
        _mm256_sub_epi16(_mm256_and_si256(size, all(~0xFFFF)),
                         _mm256_mullo_epi16(turns_and_steps, all(360 << 16 | 0xFFFF)));
    vector from_peak = _mm256_madd_epi16(degrees_and_steps, all(100 << 16 | 1));
    if (!cosine)
        from_peak = _mm256_sub_epi32(from_peak, all(FELL_QUARTER_TURN));
    const vector steps = _mm256_sub_epi32(all(FELL_QUARTER_TURN), _mm256_abs_epi32(from_peak));
    return (lookup){cosine ? steps : _mm256_sign_epi32(steps, in.degrees)};
}

static inline vector apply(const constants *k, vector moved, lookup in)
{
    const vector pairs =
        _mm256_i32gather_epi32((const void *)k->sine_pairs, _mm256_abs_epi32(in.steps), 2);
    const vector size =
        _mm256_srli_epi32(_mm256_add_epi32(_mm256_madd_epi16(pairs, k->strengths), k->bias), 1);
    return _mm256_add_epi32(moved, _mm256_sign_epi32(size, in.steps));
}

static inline uint16_t hit_bits(const int32_t *hit)
{
    const vector *hits = (const vector *)hit;
    return (uint16_t)(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(hits[0], 31))) |
                      _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(hits[1], 31))) << 8);
}

#include "recipe/tuned/kernel_bmi2.h"
#include "recipe/tuned/kernel_vector.h"

static size_t pack(const fell_cells *cells, fell_point corner, fell_cell_batch *batch)
{
    size_t count = 0;
    for (int32_t i = 0; i < (int32_t)FELL_TILE_WORDS; i++) {
        const vector y = all(corner.y + i / FELL_ROW_WORDS);
        vector x = all(corner.x + i % FELL_ROW_WORDS * 64);
        for (uint64_t word = cells->words[i]; word; word >>= WIDTH) {
            const uint64_t live = _pdep_u64(word, 0x0101010101010101) * 0xFF;
            const __m128i lanes = _mm_cvtsi64_si128((int64_t)_pext_u64(0x0706050403020100, live));
            _mm256_storeu_si256((void *)(batch->x + count),
                                _mm256_add_epi32(x, _mm256_cvtepu8_epi32(lanes)));
            _mm256_storeu_si256((void *)(batch->y + count), y);
            count += (size_t)_mm_popcnt_u64(word & 0xFF);
            x = _mm256_add_epi32(x, all(WIDTH));
        }
    }
    return count;
}

static void paint(const fell_cells *cells, uint16_t value, uint16_t *tile)
{
    const vector values = _mm256_set1_epi16((int16_t)value);
    const vector bits = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096,
                                          8192, 16384, INT16_MIN);
    for (size_t i = 0; i < FELL_TILE_WORDS; i++) {
        uint16_t *to = tile + i * 64;
        for (uint64_t word = cells->words[i]; word; word >>= 16, to += 16) {
            const vector live =
                _mm256_cmpeq_epi16(_mm256_and_si256(_mm256_set1_epi16((int16_t)word), bits), bits);
            _mm256_storeu_si256((void *)to,
                                _mm256_blendv_epi8(_mm256_loadu_si256((void *)to), values, live));
        }
    }
}

const fell_kernels fell_kernels_avx2 = {pack, test, unpack, paint};
