CUresult cuAlloc(unsigned long long bytes);
typedef CUresult (*PFN_cuAlloc_v2000)(unsigned int bytes);
