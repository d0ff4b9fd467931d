// The floating-point types of fewer than 32 bits, as their bits. Each has a constructor, as the
// real one does, because that changes how classes built from it are laid out.
#pragma once
#include "runtime.h"

#define __CUDA_FP16_H__
#define __CUDA_BF16_H__
#define __CUDA_FP16_TYPES_EXIST__
#define __CUDA_BF16_TYPES_EXIST__
#define __CUDA_FP8_TYPES_EXIST__

#define CUBIND_FLOAT(name, storage)       \
    struct name {                         \
        storage bits;                     \
        name() = default;                 \
        name(float);                      \
        operator float() const;           \
    };
#define CUBIND_FLOAT_PAIR(name)                                     \
    CUBIND_FLOAT(name, unsigned short)                              \
    struct name##_raw { unsigned short x; };                        \
    struct __align__(4) name##2_raw { unsigned short x, y; };       \
    struct __align__(4) name##2 {                                   \
        name x, y;                                                  \
        name##2() = default;                                        \
        name##2(const name &, const name &);                        \
    };
#define CUBIND_FLOAT_PACKS(width, format, one, two, four) \
    CUBIND_FLOAT(__nv_fp##width##_##format, one)          \
    CUBIND_FLOAT(__nv_fp##width##x2_##format, two)        \
    CUBIND_FLOAT(__nv_fp##width##x4_##format, four)
#define CUBIND_BYTE_FLOAT(width, format) \
    CUBIND_FLOAT_PACKS(width, format, unsigned char, unsigned short, unsigned int)

CUBIND_FLOAT_PAIR(__half)
CUBIND_FLOAT_PAIR(__nv_bfloat16)
CUBIND_BYTE_FLOAT(8, e4m3) CUBIND_BYTE_FLOAT(8, e5m2) CUBIND_BYTE_FLOAT(8, e8m0)
CUBIND_BYTE_FLOAT(6, e2m3) CUBIND_BYTE_FLOAT(6, e3m2)
CUBIND_FLOAT_PACKS(4, e2m1, unsigned char, unsigned char, unsigned short)

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
typedef unsigned char __nv_fp8_storage_t, __nv_fp6_storage_t, __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp8x2_storage_t, __nv_fp6x2_storage_t, __nv_fp4x4_storage_t;
typedef unsigned int __nv_fp8x4_storage_t, __nv_fp6x4_storage_t;
