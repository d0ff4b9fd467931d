typedef struct CUgrows_st { int a; int b; } CUgrows;
typedef struct CUswaps_st { struct { int b; int a; } inner; } CUswaps;
typedef struct CUretyped_st { float a; } CUretyped;
typedef enum { CU_OP_MAX = 2, CU_OP_MIN = 5 } CUop;
typedef long long CUhandle;
#define CU_VALUE 2
CUresult cuChanges(CUgrows *grows, long long count);
