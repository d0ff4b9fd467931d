// CUDA's keywords, as plain C++. The guard is that of NVIDIA's file, which this one replaces.
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __attribute__((aligned(n)))
#define __forceinline__ inline

#define __constant__
#define __cudart_builtin__
#define __device__
#define __device_builtin__
#define __device_builtin_surface_type__
#define __device_builtin_texture_type__
#define __global__
#define __grid_constant__
#define __host__
#define __inline_hint__
#define __managed__
#define __noinline__
#define __nv_pure__
#define __shared__
#define __tile__
#define __tile_global__
#define __NV_TL__
#define __NV_TL_BUILTIN__
#define CUDARTAPI

#define __block_size__(...)
#define __cluster_dims__(...)
#define __launch_bounds__(...)
#define __local_maxnreg__(...)
#define __maxnreg__(...)
#define __CUDA_ARCH_HAS_FEATURE__(...) 0
#define __CUDA_HAS_ARCH_FAMILY_SPECIFIC(...) 0
#define __CUDA_HAS_ARCH_SPECIFIC(...) 0

#endif
