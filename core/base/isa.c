// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/base/isa.h"

#include <stdatomic.h>

static _Atomic FbIsa chosen = FB_N_ISAS;

static bool supported(FbIsa isa) {
#ifdef __x86_64__
  if (isa == FB_ISA_AVX2)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
  return isa == FB_ISA_BASELINE;
}

static FbIsa choose(void) {
  const char *wanted = g_getenv("FROSTBLOOM_ISA");
  FbIsa best = FB_ISA_BASELINE;
  for (FbIsa isa = FB_ISA_BASELINE; isa < FB_N_ISAS && supported(isa); isa++) {
    best = isa;
    if (g_strcmp0(wanted, fb_isa_name(isa)) == 0)
      break;
  }
  return best;
}

FbIsa fb_isa(void) {
  if (chosen == FB_N_ISAS)
    chosen = choose();
  return chosen;
}

const char *fb_isa_name(FbIsa isa) {
  return isa == FB_ISA_AVX2 ? "avx2" : "baseline";
}

bool fb_isa_force(FbIsa isa) {
  if (supported(isa))
    chosen = isa;
  return supported(isa);
}
