// RUN: -fsyntax-only -nostdlibinc -Wall -Wsystem-headers
// RUN: -fsyntax-only -ffreestanding -std=c23 -funsigned-char -fshort-wchar
// RUN: -fsyntax-only -std=gnu11
#define __need_size_t
#include <stddef.h>
#ifdef offsetof
#error only size_t was asked for
#endif

#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <stdnoreturn.h>

#define HAS_TYPE(value, type) _Generic(value, type: true, default: false)

_Static_assert(sizeof(uintptr_t) == 8 and sizeof(int_fast16_t) == 2 and alignof(max_align_t) == 8, "");
_Static_assert(HAS_TYPE(UINT64_C(1), uint64_t) and HAS_TYPE(INT_MIN, int) and HAS_TYPE(SIZE_MAX, size_t), "");
_Static_assert(INT64_MIN == -9223372036854775807 - 1 and UINT_MAX == 4294967295 and UCHAR_MAX == 255, "");
_Static_assert(CHAR_MAX == (char)CHAR_MAX and WCHAR_MAX == (wchar_t)WCHAR_MAX and FLT_DIG == 6, "");
_Static_assert(offsetof(struct { char a; atomic_long b; }, b) == 8, "");
