/* A driver with a handful of symbols. -DRELEASE picks how old it is; -DSTUB makes it NVIDIA's stub. */
#include <stddef.h>
#include <stdint.h>

#ifdef STUB
int cuInit(void) { return 34; }
int cuDriverGetVersion(void) { return 34; }
#else

static _Atomic int version_calls;

int cuDriverGetVersion(int *version) {
    version_calls++;
    *version = RELEASE;
    return 0;
}

/* Tells how often the version was asked for, which loading does once. */
int cuDeviceGetCount(int *count) {
    *count = version_calls;
    return 0;
}

/* Returns its flags, so that a test can have any result. */
int cuInit(unsigned flags) { return (int)flags; }

int cuCtxSetCurrent(void *context) { return context == NULL ? 0 : 1; }

int cuGetErrorName(int code, const char **name) {
    *name = code == 1 ? "the driver's own name" : NULL;
    return *name == NULL;
}

int cuGetProcAddress_v2(const char *name, void **address, int version, uint64_t flags, int *status) {
    (void)name, (void)version, (void)status;
    *address = (void *)(uintptr_t)flags;
    return 0;
}

/* Each of these ignores its arguments and returns a number of its own. */
#define RETURNS(number, symbol) \
    int symbol(void) { return number; }

RETURNS(1001, cuMemAlloc)
RETURNS(1002, cuMemAlloc_v2)
RETURNS(2002, cuCtxCreate_v2)
RETURNS(3001, cuEventElapsedTime)
RETURNS(4002, cuMemcpyHtoD_v2)
RETURNS(4012, cuMemcpyHtoD_v2_ptds)
RETURNS(5001, cuMemPrefetchAsync)
RETURNS(5011, cuMemPrefetchAsync_ptsz)
RETURNS(6001, cuGraphAddNode)
RETURNS(7001, cuStreamSynchronize)
RETURNS(8001, cuProfilerStart)
RETURNS(8002, cuGraphicsGLRegisterBuffer)
RETURNS(8003, cuEGLStreamConsumerConnect)
RETURNS(8004, cuVDPAUGetDevice)

#if RELEASE >= 13000
RETURNS(2004, cuCtxCreate_v4)
RETURNS(3002, cuEventElapsedTime_v2)
RETURNS(5002, cuMemPrefetchAsync_v2)
RETURNS(5012, cuMemPrefetchAsync_v2_ptsz)
RETURNS(6002, cuGraphAddNode_v2)
#endif
#endif
