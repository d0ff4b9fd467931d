typedef struct CUspare_st { int used; int reserved[3]; } CUspare;
typedef struct CUpadded_st { double wide; int narrow; } CUpadded;
typedef struct CUplace_st { int type; int id; } CUplace;
typedef struct CUinner_st { int first; } CUinner;
typedef struct CUouter_st { union { CUinner inner; long long reserved[4]; }; } CUouter;
typedef struct CUtag_st { struct { int x; } part; } CUtag;
CUresult cuUse(CUouter *outer);
