// Stand-ins for the standard headers, which NVRTC lacks. A line `//// NAME...` begins the text of those headers.
// NVRTC itself declares size_t, printf, assert, malloc, memcpy and the mathematical functions.
// `cubind mirror` reads the integers, limits and constants here too, with clang, so that both agree on them.

//// stdint.h cstdint
#ifndef CUBIND_STDINT_H
#define CUBIND_STDINT_H
// The types are the host's, so that mangled names are those that nvcc gives. A compilation in which other code
// declares them otherwise is repeated with CUBIND_LONG_LONG.
#if defined(CUBIND_LONG_LONG) && __has_include(<cuda/std/version>)
#include <cuda/std/cstdint>
#elif defined(CUBIND_LONG_LONG) || !defined(__LP64__)
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef int int_fast16_t, int_fast32_t;
typedef unsigned uint_fast16_t, uint_fast32_t;
#else
typedef long int64_t, int_fast16_t, int_fast32_t;
typedef unsigned long uint64_t, uint_fast16_t, uint_fast32_t;
#endif
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef short int16_t, int_least16_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef int int32_t, int_least32_t;
typedef unsigned uint32_t, uint_least32_t;
typedef int64_t int_least64_t, int_fast64_t, intptr_t, intmax_t;
typedef uint64_t uint_least64_t, uint_fast64_t, uintptr_t, uintmax_t;
#define CUBIND_USING_INTEGERS \
    using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; \
    using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; \
    using ::int_least8_t; using ::int_least16_t; using ::int_least32_t; using ::int_least64_t; \
    using ::uint_least8_t; using ::uint_least16_t; using ::uint_least32_t; using ::uint_least64_t; \
    using ::int_fast8_t; using ::int_fast16_t; using ::int_fast32_t; using ::int_fast64_t; \
    using ::uint_fast8_t; using ::uint_fast16_t; using ::uint_fast32_t; using ::uint_fast64_t; \
    using ::intptr_t; using ::uintptr_t; using ::intmax_t; using ::uintmax_t;
namespace std { CUBIND_USING_INTEGERS using ::size_t; using ::ptrdiff_t; }
#ifndef INT64_C
#if defined(CUBIND_LONG_LONG) || !defined(__LP64__)
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#else
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#endif
#define INT8_C(value) value
#define INT16_C(value) value
#define INT32_C(value) value
#define UINT8_C(value) value
#define UINT16_C(value) value
#define UINT32_C(value) value##U
#endif
#ifndef INT8_MAX
#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647
#define INT64_MAX INT64_C(9223372036854775807)
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX UINT64_C(18446744073709551615)
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
#endif
#endif

//// cuda/std/cstdint
// Under NVRTC, NVIDIA's header makes int64_t a long long. So it is included, by another spelling, with those types renamed.
#ifndef CUBIND_CCCL_CSTDINT
#define CUBIND_CCCL_CSTDINT
#ifdef CUBIND_LONG_LONG
#include <cuda/std/./cstdint>
#else
#pragma nv_diagnostic push
#pragma nv_diag_suppress 47
#include <cuda/std/version>
#include <cuda/std/climits>
#define int64_t cubind_unused_int64_t
#define int_least64_t cubind_unused_int_least64_t
#define int_fast16_t cubind_unused_int_fast16_t
#define int_fast32_t cubind_unused_int_fast32_t
#define int_fast64_t cubind_unused_int_fast64_t
#define intptr_t cubind_unused_intptr_t
#define intmax_t cubind_unused_intmax_t
#define uint64_t cubind_unused_uint64_t
#define uint_least64_t cubind_unused_uint_least64_t
#define uint_fast16_t cubind_unused_uint_fast16_t
#define uint_fast32_t cubind_unused_uint_fast32_t
#define uint_fast64_t cubind_unused_uint_fast64_t
#define uintptr_t cubind_unused_uintptr_t
#define uintmax_t cubind_unused_uintmax_t
#include <cuda/std/./cstdint>
#undef int64_t
#undef int_least64_t
#undef int_fast16_t
#undef int_fast32_t
#undef int_fast64_t
#undef intptr_t
#undef intmax_t
#undef uint64_t
#undef uint_least64_t
#undef uint_fast16_t
#undef uint_fast32_t
#undef uint_fast64_t
#undef uintptr_t
#undef uintmax_t
#include <stdint.h>
#pragma nv_diagnostic pop
#ifdef _CCCL_BEGIN_NAMESPACE_CUDA_STD
_CCCL_BEGIN_NAMESPACE_CUDA_STD CUBIND_USING_INTEGERS _CCCL_END_NAMESPACE_CUDA_STD
#else
_LIBCUDACXX_BEGIN_NAMESPACE_STD CUBIND_USING_INTEGERS _LIBCUDACXX_END_NAMESPACE_STD
#endif
#endif
#endif

//// inttypes.h cinttypes
#include <stdint.h>
#define PRId32 "d"
#define PRIi32 "i"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "lld"
#define PRIi64 "lli"
#define PRIu64 "llu"
#define PRIx64 "llx"

//// stddef.h cstddef
namespace std {
using ::size_t; using ::ptrdiff_t;
typedef decltype(nullptr) nullptr_t;
}
#undef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))

//// limits.h climits
#ifndef CHAR_BIT
#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-SCHAR_MAX - 1)
#define UCHAR_MAX 255
#define CHAR_MAX ('\xff' < 0 ? SCHAR_MAX : UCHAR_MAX)
#define CHAR_MIN ('\xff' < 0 ? SCHAR_MIN : 0)
#define SHRT_MAX 32767
#define SHRT_MIN (-SHRT_MAX - 1)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#ifdef __LP64__
#define LONG_MAX 9223372036854775807L
#else
#define LONG_MAX 2147483647L
#endif
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX (2UL * LONG_MAX + 1)
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ULL
#endif

//// float.h cfloat
#ifndef FLT_MAX
#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_EPSILON 1.1920928955078125e-7F
#define FLT_MIN 1.17549435082228750797e-38F
#define FLT_MAX 3.40282346638528859812e+38F
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_EPSILON 2.22044604925031308085e-16
#define DBL_MIN 2.22507385850720138309e-308
#define DBL_MAX 1.79769313486231570815e+308
#endif

//// math.h cmath
#ifndef CUBIND_MATH_H
#define CUBIND_MATH_H
#include <stdlib.h>
#ifndef INFINITY
// Both forms are constant expressions, but the second divides at run time where none is needed.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1206
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#else
#define INFINITY (1.0f / 0.0f)
#define NAN (0.0f / 0.0f)
#endif
#endif
#ifndef HUGE_VAL
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#endif
#ifndef M_PI
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#endif
#ifndef CUBIND_MIRROR
#define CUBIND_USING(name) using ::name; using ::name##f;
namespace std {
CUBIND_USING(acos) CUBIND_USING(acosh) CUBIND_USING(asin) CUBIND_USING(asinh) CUBIND_USING(atan) CUBIND_USING(atan2)
CUBIND_USING(atanh) CUBIND_USING(cbrt) CUBIND_USING(ceil) CUBIND_USING(copysign) CUBIND_USING(cos) CUBIND_USING(cosh)
CUBIND_USING(erf) CUBIND_USING(erfc) CUBIND_USING(exp) CUBIND_USING(exp2) CUBIND_USING(expm1) CUBIND_USING(fabs)
CUBIND_USING(fdim) CUBIND_USING(floor) CUBIND_USING(fma) CUBIND_USING(fmax) CUBIND_USING(fmin) CUBIND_USING(fmod)
CUBIND_USING(frexp) CUBIND_USING(hypot) CUBIND_USING(ilogb) CUBIND_USING(ldexp) CUBIND_USING(lgamma) CUBIND_USING(llrint)
CUBIND_USING(llround) CUBIND_USING(log) CUBIND_USING(log10) CUBIND_USING(log1p) CUBIND_USING(log2) CUBIND_USING(logb)
CUBIND_USING(lrint) CUBIND_USING(lround) CUBIND_USING(modf) CUBIND_USING(nan) CUBIND_USING(nearbyint)
CUBIND_USING(nextafter) CUBIND_USING(pow) CUBIND_USING(remainder) CUBIND_USING(remquo) CUBIND_USING(rint)
CUBIND_USING(round) CUBIND_USING(scalbn) CUBIND_USING(sin) CUBIND_USING(sinh) CUBIND_USING(sqrt) CUBIND_USING(tan)
CUBIND_USING(tanh) CUBIND_USING(tgamma) CUBIND_USING(trunc)
using ::isfinite; using ::isinf; using ::isnan; using ::signbit;
}
#undef CUBIND_USING
#endif
#endif

//// stdlib.h cstdlib
#include <stddef.h>
namespace std {
using ::abs; using ::labs; using ::llabs; using ::malloc; using ::free;
}

//// stdio.h cstdio
#include <stddef.h>
namespace std {
using ::printf;
}

//// string.h cstring
#include <stddef.h>
namespace std {
using ::memcpy; using ::memset;
}

//// assert.h cassert stdbool.h
// All of it is built in.

//// type_traits
#include <cuda/std/type_traits>
namespace std { using namespace ::cuda::std; }

//// limits
#include <cuda/std/limits>
namespace std { using namespace ::cuda::std; }

//// utility
#include <cuda/std/utility>
namespace std { using namespace ::cuda::std; }
