#include <fellmap/internal/work.h>

fell_cpu fell_cpu_detect(void)
{
#ifdef FELL_X86_KERNELS
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("popcnt"))
        return FELL_CPU_PORTABLE;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return FELL_CPU_AVX512;
    return FELL_CPU_AVX2;
#elif defined(FELL_NEON_KERNELS) || defined(FELL_SIMD128_KERNELS)
    return FELL_CPU_VECTOR128;
#else
    return FELL_CPU_PORTABLE;
#endif
}

bool fell_cpu_has(fell_cpu cpu)
{
    const fell_cpu best = fell_cpu_detect();
    return cpu == best || cpu == FELL_CPU_PORTABLE ||
           (cpu == FELL_CPU_AVX2 && best == FELL_CPU_AVX512);
}
