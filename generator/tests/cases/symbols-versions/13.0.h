#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __PTSZ(name) name##_ptsz
#else
#define __PTSZ(name) name
#endif
#define cuCopy __PTSZ(cuCopy_v3)
#define cuWait __PTSZ(cuWait)
#define cuBuild cuBuildWithFlags
#define cuTime cuTime_v2
CUresult cuCopy(int bytes, int flags);
CUresult cuWait(void);
CUresult cuBuild(long long flags);
CUresult cuTime(float milliseconds);
CUresult cuSync(void);
CUresult cuSync_v2(int context);
CUresult cuLate(void);
