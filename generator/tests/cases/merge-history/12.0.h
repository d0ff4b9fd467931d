typedef enum CUkind_enum { CU_KIND_OLD = 1, CU_KIND_KEPT = 2, CU_KIND_MAX = 3 } CUkind;
typedef enum { CU_SPLIT_EVEN = 1 } CUsplit;
typedef int CUgone;
#define CU_GONE 4
CUresult cuStays(int before);
CUresult cuGoes(void);
