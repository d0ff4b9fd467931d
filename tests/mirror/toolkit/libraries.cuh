// The library types for which cubind has stand-ins. Only nvcc has the real headers to check them by.
#pragma once
#include <cuComplex.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include <curand_kernel.h>
#include <thrust/complex.h>
#include <thrust/pair.h>

#include <array>
#include <atomic>
#include <complex>
#include <cstdint>
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <limits>
#include <type_traits>
#include <utility>

template <typename T> struct After { char gap; T value; };

struct Standard {
    After<std::array<short, 3>> array;
    After<std::atomic<long long>> atomic;
    After<std::complex<float>> complex;
    After<std::pair<char, double>> pair;
    After<std::conditional_t<std::is_signed<int>::value, std::make_unsigned_t<short>, int>> chosen;
    After<std::int_fast16_t> fast;
    char digits[std::numeric_limits<float>::digits];
};

struct Cccl {
    After<cuda::atomic<int, cuda::thread_scope_device>> atomic;
    After<cuda::std::array<float, 3>> array;
    After<cuda::std::complex<float>> complex;
    After<thrust::complex<double>> wide;
    After<thrust::pair<int, char>> pair;
};

struct Toolkit {
    After<curandState> xorwow;
    After<curandStatePhilox4_32_10_t> philox;
    After<cuDoubleComplex> complex;
    After<cudaPitchedPtr> pitched;
    After<cudaTextureObject_t> texture;
    After<__nv_fp8_e4m3> fp8;
    After<__nv_fp8x2_e5m2> fp8x2;
    After<__nv_fp8x4_e8m0> fp8x4;
    After<__nv_fp6x2_e2m3> fp6x2;
    After<__nv_fp6x4_e3m2> fp6x4;
    After<__nv_fp4x2_e2m1> fp4x2;
    After<__nv_fp4x4_e2m1> fp4x4;
};

// NVRTC has no flexible arrays.
typedef struct {
    uint8_t length;
    uint32_t words[];
} Message;

// NVRTC lays these out otherwise.
#pragma pack(push, 1)
struct NineBytes { uint8_t low : 3; uint64_t wide : 64; uint8_t high : 5; };
#pragma pack(pop)
struct __align__(2) Lowered { int value; };
struct Trailing { char kind; int value; } __attribute__((packed));

constexpr int Float = 1;
constexpr float kFar = std::numeric_limits<float>::infinity();
