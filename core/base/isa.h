// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { FB_ISA_BASELINE, FB_ISA_AVX2, FB_N_ISAS } FbIsa;

// The best instruction set of this processor, or the one that FROSTBLOOM_ISA names.
FbIsa fb_isa(void);
const char *fb_isa_name(FbIsa isa);

// For tests and benchmarks. False if the processor lacks it.
bool fb_isa_force(FbIsa isa);

// FB_DECLARE_KERNELS(Type, name) declares name(), which returns the table of kernels for fb_isa().
// The kernel file defines the table as `const Type FB_KERNELS(name) = {…}`.
#ifdef __x86_64__
#define FB_PICK_KERNELS(name) (fb_isa() == FB_ISA_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define FB_PICK_KERNELS(name) (&name##_baseline)
#endif

#define FB_DECLARE_KERNELS(Type, name)            \
  extern const Type name##_baseline, name##_avx2; \
  static inline const Type *name(void) {          \
    return FB_PICK_KERNELS(name);                 \
  }

#define FB_KERNELS(name) G_PASTE(name##_, FB_ISA_NAME)
