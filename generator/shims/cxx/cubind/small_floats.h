// NVIDIA's own headers, read as NVRTC reads them, since then they need no C++ library.
#pragma once
#pragma push_macro("__CUDACC_RTC__")
#define __CUDACC_RTC__
#include_next <cuda_fp16.h>
#include_next <cuda_bf16.h>
#if CUDART_VERSION >= 11080
#include_next <cuda_fp8.h>
#endif
#if CUDART_VERSION >= 12080
#include_next <cuda_fp4.h>
#endif
#pragma pop_macro("__CUDACC_RTC__")
