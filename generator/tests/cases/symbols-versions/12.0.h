#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __PTSZ(name) name##_ptsz
#else
#define __PTSZ(name) name
#endif
#define cuCopy __PTSZ(cuCopy_v2)
#define cuWait __PTSZ(cuWait)
CUresult cuCopy(int bytes);
CUresult cuWait(void);
CUresult cuBuild(int flags);
CUresult cuTime(float ms);
CUresult cuSync(void);
CUresult cuLate(void);
