// The handles and generator states of other libraries that turn up as fields.
#pragma once
#include "partial.h"
#include "integers.h"
#include <cuComplex.h>

namespace cooperative_groups {
class coalesced_group;
class grid_group;
class thread_block;
class thread_group;
template <unsigned, class = void> class thread_block_tile;
}
namespace nvcuda { namespace wmma {} }

struct curandStateXORWOW {
    unsigned int d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned int STATE;
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStateXORWOW curandState, curandState_t, curandStateXORWOW_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

typedef struct curandGenerator_st *curandGenerator_t;
typedef struct cublasContext *cublasHandle_t;
typedef struct cudnnContext *cudnnHandle_t;
typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusparseContext *cusparseHandle_t;
typedef struct ncclComm *ncclComm_t;
typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

typedef unsigned int GLenum, GLuint;
typedef int GLint, GLsizei;
typedef float GLfloat;

typedef unsigned long long CUdeviceptr, OptixTraversableHandle;
#define OPTIX_SBT_RECORD_ALIGNMENT 16ull
#define OPTIX_SBT_RECORD_HEADER_SIZE ((size_t)32)
