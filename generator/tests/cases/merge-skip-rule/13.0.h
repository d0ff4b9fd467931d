typedef struct CUflags_st { unsigned a : 1; } CUflags;
CUresult cuFlagsSet(CUflags flags);
CUresult cuKept(int value);
