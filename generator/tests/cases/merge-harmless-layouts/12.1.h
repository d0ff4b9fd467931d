typedef struct CUspare_st { int used; int fresh; int reserved[2]; } CUspare;
typedef struct CUpadded_st { double wide; int narrow; int fresh; } CUpadded;
typedef struct CUplace_st { int type; union { int id; short halves[2]; }; } CUplace;
typedef struct CUinner_st { int first; int second; } CUinner;
typedef struct CUouter_st { union { CUinner inner; long long reserved[4]; }; } CUouter;
typedef struct CUtag_v1_st { struct { int x; } part; } CUtag;
CUresult cuUse(CUouter *outer);
