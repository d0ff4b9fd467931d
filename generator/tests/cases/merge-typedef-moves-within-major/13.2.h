typedef struct CUdesc_st { int a; } CUdesc_v1;
typedef struct CUdesc_v2_st { int a, b; } CUdesc_v2;
typedef CUdesc_v2 CUdesc;
#define cuMake cuMake_v2
CUresult cuMake(CUdesc desc);
