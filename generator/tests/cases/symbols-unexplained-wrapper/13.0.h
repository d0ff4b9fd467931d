CUresult cuFind(int flags);
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
static inline CUresult cuFind_ptsz(int flags) { return cuFind(flags | 2); }
#define cuFind cuFind_ptsz
#endif
