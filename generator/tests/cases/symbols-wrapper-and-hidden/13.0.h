enum { CU_FIND_LEGACY = 1, CU_FIND_PER_THREAD = 2 };
CUresult cuFind(int flags);
#define cuBegin cuBegin_v2
CUresult cuBegin(int mode);
#if defined(SHOW_ALL)
#undef cuBegin
CUresult cuBegin(void);
CUresult cuBegin_ptsz(void);
CUresult cuNotAskedFor(void);
#elif defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
static inline CUresult cuFind_ptsz(int flags) { return cuFind(flags ? flags : CU_FIND_PER_THREAD); }
#define cuFind cuFind_ptsz
#endif
