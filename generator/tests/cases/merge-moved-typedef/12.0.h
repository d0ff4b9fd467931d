typedef struct CUnode_st { int a; } CUnode_v1;
typedef struct CUnode_v2_st { int a; int b; } CUnode_v2;
typedef CUnode_v2 CUnode;
#define cuNodeAdd cuNodeAdd_v2
CUresult cuNodeAdd(CUnode node);
