// NVIDIA's own headers, read as NVRTC reads them, since then they need no C++ library. Each includes
// those of the wider formats.
#pragma once
#pragma push_macro("__CUDACC_RTC__")
#define __CUDACC_RTC__
#if __has_include_next(<cuda_fp4.h>)
#include_next <cuda_fp4.h>
#else
#include_next <cuda_bf16.h>
#include_next <cuda_fp8.h>
#endif
#pragma pop_macro("__CUDACC_RTC__")
