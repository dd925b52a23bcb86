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
#else
    return FELL_CPU_PORTABLE;
#endif
}
