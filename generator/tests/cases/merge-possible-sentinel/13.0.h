enum CUkind { CU_KIND_A, CU_KIND_COUNT };
