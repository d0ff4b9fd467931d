typedef struct CUprops_st { union { int a; float b; } v; int reserved; } CUprops;
typedef struct CUjob_st { CUprops props; union { int id; float cost; } key; } CUjob;
CUresult cuJobRun(CUjob job);
