// What nvcc includes before every file.
#pragma once
#include "libc.h"
#include "../crt/host_defines.h"
#include <builtin_types.h>
#include <library_types.h>

#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

// For constants such as `constexpr float3 up = make_float3(0, 1, 0)`.
#define CUBIND_MAKERS(name, type)                                                              \
    constexpr name##1 make_##name##1(type x) { return {x}; }                                   \
    constexpr name##2 make_##name##2(type x, type y) { return {x, y}; }                        \
    constexpr name##3 make_##name##3(type x, type y, type z) { return {x, y, z}; }             \
    constexpr name##4 make_##name##4(type x, type y, type z, type w) { return {x, y, z, w}; }
CUBIND_MAKERS(char, signed char) CUBIND_MAKERS(uchar, unsigned char)
CUBIND_MAKERS(short, short) CUBIND_MAKERS(ushort, unsigned short)
CUBIND_MAKERS(int, int) CUBIND_MAKERS(uint, unsigned int)
CUBIND_MAKERS(long, long) CUBIND_MAKERS(ulong, unsigned long)
CUBIND_MAKERS(longlong, long long) CUBIND_MAKERS(ulonglong, unsigned long long)
CUBIND_MAKERS(float, float) CUBIND_MAKERS(double, double)
