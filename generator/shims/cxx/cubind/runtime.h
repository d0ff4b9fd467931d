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

#include <vector_functions.h>
