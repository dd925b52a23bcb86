/* The kernels for AVX-512 (F, BW, DQ and VL). kernel_vector.h explains the stages of a move. */
#include "recipe/tuned/kernels.h"

#include <immintrin.h>

typedef __m512i vector;
enum {
    WIDTH = 16
};

struct avx512_constants {
    vector add, phase, round_up, strengths, bias;
    __m512d reciprocal, rebias;
    const int16_t *sine_pairs;
};

struct avx512_angle {
    vector degrees;
    vector sum; /* Its sign is still to be applied. */
};

struct avx512_lookup {
    vector index;
    __mmask16 negative;
};

/* The names by which kernel_vector.h knows them. */
typedef struct avx512_constants constants;
typedef struct avx512_angle angle;
typedef struct avx512_lookup lookup;

/* A double that is this much above a whole number holds that number in its low bits. */
#define BIAS 0x1p52
#define ROUND_DOWN (_MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)

static inline vector all(int32_t value)
{
    return _mm512_set1_epi32(value);
}

/* `phase` is already times the strength, so that it can be added before dividing. */
static inline constants prepare(const fell_plan *plan, const fell_turbulence_pass *pass,
                                int32_t add, int32_t phase)
{
    const int64_t rounded_up = (INT64_C(1) << 52) / pass->strength + 1;
    const double scaled_reciprocal = (double)rounded_up;
    return (constants){
        .add = all(add + phase),
        .phase = all(phase),
        .round_up = all(pass->strength - 1),
        .strengths = all(pass->strength * 0x10001),
        .bias = all(pass->strength * (FELL_FIXED_ONE / 2)),
        .reciprocal = _mm512_set1_pd(scaled_reciprocal / BIAS),
        .rebias = _mm512_set1_pd(BIAS - scaled_reciprocal),
        .sine_pairs = plan->sine_pairs,
    };
}

/* On biased doubles, a fused multiply-add that rounds down is a whole division or product. */
static inline __m512 divide_and_scale(const constants *k, vector biased)
{
    const double degrees_per_radian = 3754936.0 / FELL_FIXED_ONE;
    const __m512d radians =
        _mm512_fmadd_round_pd(_mm512_castsi512_pd(biased), k->reciprocal, k->rebias, ROUND_DOWN);
    return _mm512_castpd_ps(_mm512_fmadd_round_pd(radians, _mm512_set1_pd(degrees_per_radian),
                                                  _mm512_set1_pd(BIAS - BIAS * degrees_per_radian),
                                                  ROUND_DOWN));
}

static inline angle to_degrees(const constants *k, vector moved, vector other, bool cosine)
{
    const vector seventh = all(613566757);
    const vector even = _mm512_mul_epi32(moved, seventh);
    const vector odd = _mm512_mul_epi32(_mm512_srli_epi64(moved, 32), seventh);
    const vector floored = _mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_CDAB);
    const vector rest =
        _mm512_sub_epi32(_mm512_add_epi32(other, k->add), _mm512_srai_epi32(moved, 31));
    const vector sum = _mm512_add_epi32(floored, rest);
    /* Where the phase changed the sign, the division would have rounded the other way. */
    const __mmask16 flipped =
        cosine ? _mm512_cmpge_epu32_mask(sum, k->phase) : _mm512_cmplt_epu32_mask(sum, k->phase);
    vector size = _mm512_abs_epi32(sum);
    size = _mm512_mask_add_epi32(size, flipped, size, k->round_up);

    const vector exponent = all(0x43300000);
    const __m512 low = divide_and_scale(k, _mm512_unpacklo_epi32(size, exponent));
    const __m512 high = divide_and_scale(k, _mm512_unpackhi_epi32(size, exponent));
    return (angle){_mm512_castps_si512(_mm512_shuffle_ps(low, high, 0x88)), sum};
}

/* Whole degrees and their fraction are 16 bits each, so one instruction can work on both. */
static inline lookup to_steps(const constants *k, angle in, bool cosine)
{
    (void)k;
    const vector size = _mm512_abs_epi32(in.degrees);
    const vector centered = _mm512_add_epi32(size, all((cosine ? 180 : 90) << 16));
    const vector turns_and_steps = _mm512_mulhi_epu16(centered, all(65536 / 360 << 16 | 100));
    const vector degrees_and_steps = _mm512_mask_sub_epi16(
        turns_and_steps, 0xAAAAAAAA, size, _mm512_mullo_epi16(turns_and_steps, all(360 << 16)));
    vector from_peak = _mm512_madd_epi16(degrees_and_steps, all(100 << 16 | 1));
    if (!cosine)
        from_peak = _mm512_sub_epi32(from_peak, all(FELL_QUARTER_TURN));
    const vector steps = _mm512_sub_epi32(all(FELL_QUARTER_TURN), _mm512_abs_epi32(from_peak));
    const vector sign = cosine ? steps : _mm512_ternarylogic_epi32(steps, in.degrees, in.sum, 0x96);
    return (lookup){_mm512_abs_epi32(steps), _mm512_movepi32_mask(sign)};
}

static inline vector apply(const constants *k, vector moved, lookup in)
{
    const vector pairs = _mm512_i32gather_epi32(in.index, k->sine_pairs, 2);
    const vector size =
        _mm512_srli_epi32(_mm512_add_epi32(_mm512_madd_epi16(pairs, k->strengths), k->bias), 1);
    return _mm512_mask_sub_epi32(_mm512_add_epi32(moved, size), in.negative, moved, size);
}

static inline uint16_t hit_bits(const int32_t *hit)
{
    return _mm512_test_epi32_mask(_mm512_load_si512(hit), all(1));
}

#include "recipe/tuned/kernel_bmi2.h"
#include "recipe/tuned/kernel_vector.h"

static size_t pack(const fell_cells *cells, fell_point corner, fell_cell_batch *batch)
{
    const vector lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    size_t count = 0;
    for (int32_t i = 0; i < (int32_t)FELL_TILE_WORDS; i++) {
        const uint64_t word = cells->words[i];
        if (!word)
            continue;
        const vector y = all(corner.y + i / FELL_ROW_WORDS);
        vector x = _mm512_add_epi32(lanes, all(corner.x + i % FELL_ROW_WORDS * 64));
        for (int bit = 0; bit < 64; bit += WIDTH) {
            const __mmask16 live = (__mmask16)(word >> bit);
            _mm512_storeu_si512(batch->x + count, _mm512_maskz_compress_epi32(live, x));
            _mm512_storeu_si512(batch->y + count, y);
            count += (size_t)_mm_popcnt_u32(live);
            x = _mm512_add_epi32(x, all(WIDTH));
        }
    }
    return count;
}

static void paint(const fell_cells *cells, uint16_t value, uint16_t *tile)
{
    const vector values = _mm512_set1_epi16((int16_t)value);
    for (size_t i = 0; i < FELL_TILE_WORDS; i++, tile += 64) {
        const uint64_t word = cells->words[i];
        if (!word)
            continue;
        _mm512_mask_storeu_epi16(tile, (__mmask32)word, values);
        _mm512_mask_storeu_epi16(tile + 32, (__mmask32)(word >> 32), values);
    }
}

const fell_kernels fell_kernels_avx512 = {pack, test, unpack, paint};
