typedef struct CUgrows_st { int a; } CUgrows;
typedef struct CUswaps_st { struct { int a; int b; } inner; } CUswaps;
typedef struct CUretyped_st { int a; } CUretyped;
typedef enum { CU_OP_MAX = 1, CU_OP_MIN = 5 } CUop;
typedef int CUhandle;
#define CU_VALUE 1
CUresult cuChanges(CUgrows *grows, int count);
