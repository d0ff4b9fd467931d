CUresult cuWiden(long long size);
typedef CUresult (*PFN_cuWiden_v13000)(int size);
