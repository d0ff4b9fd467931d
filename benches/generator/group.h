/* One group of declarations. The invented headers repeat it, each time with a number for NUMBER. */
#define CU_THING_NUMBER_LIMIT NUMBER

typedef struct CUthingNUMBER_st *CUthingNUMBER;

typedef enum CUthingNUMBERKind_enum {
    CU_THING_NUMBER_KIND_SMALL = 0,
    CU_THING_NUMBER_KIND_MEDIUM = 1,
    CU_THING_NUMBER_KIND_LARGE = 2,
    CU_THING_NUMBER_KIND_HUGE = 4
} CUthingNUMBERKind;

typedef struct CUthingNUMBERDesc_st {
    CUthingNUMBERKind kind;
    CUthingNUMBER parent;
    union {
        unsigned long long bytes;
        float weights[4];
    } size;
    unsigned int reserved[8];
} CUthingNUMBERDesc;

/**
 * \return ::CUDA_SUCCESS, ::CUDA_ERROR_INVALID_VALUE
 */
CUresult cuThingNUMBERCreate(CUthingNUMBER *thing, const CUthingNUMBERDesc *desc, unsigned int flags);

#define cuThingNUMBERGetKind cuThingNUMBERGetKind_v2
CUresult cuThingNUMBERGetKind(CUthingNUMBERKind *kind, CUthingNUMBER thing);

CUresult cuThingNUMBERDestroy(CUthingNUMBER thing);
