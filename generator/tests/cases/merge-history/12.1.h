typedef enum CUkind_enum { CU_KIND_KEPT = 2, CU_KIND_NEW = 3, CU_KIND_MAX = 4 } CUkind;
typedef enum { CU_SPLIT_EVEN = 1 } CUsplitByCount;
__attribute__((deprecated)) CUresult cuStays(int after);
CUresult cuComes(void);
