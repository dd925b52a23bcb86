#include "recipe/clonk/mapalgo_loops.h"

const fell_mapalgo_kernels fell_mapalgo_avx2 = FELL_MAPALGO_KERNELS;
