typedef struct CUnode_st { int a; } CUnode_v1;
typedef CUnode_v1 CUnode;
CUresult cuNodeAdd(CUnode node);
