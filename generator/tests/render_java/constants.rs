use super::{assert_has, class};
use crate::support::{self, Invented};

#[test]
fn a_constant_has_its_c_types_width_and_bits() {
    let api = support::api(
        r#"
        typedef struct CUstream_st *CUstream;
        typedef enum CUmode_enum { CU_MODE_LAST = 0x80000000 } CUmode;
        #define CU_ALL (~0u)
        #define CU_BIG (~0ull)
        #define CU_CPU ((int)-1)
        #define CU_BYTE ((unsigned char)200)
        #define CU_LEGACY ((CUstream)1)
        #define CU_HALF 0.5f
        #define CU_TEXT "a\"\n*/\\u000a"
        "#,
    );
    assert_has(
        &class(&api, "CU"),
        &[
            "{@code CUmode}; since CUDA 13.0 or earlier. */ public static final int CU_MODE_LAST = 0x80000000;",
            "int CU_ALL = 0xFFFFFFFF;",
            "long CU_BIG = 0xFFFFFFFFFFFFFFFFL;",
            "int CU_CPU = -1;",
            "byte CU_BYTE = (byte) 200;",
            "long CU_LEGACY = 1L;",
            "float CU_HALF = 0.5f;",
            r#"String CU_TEXT = "a\"\012*/\\u000a";"#,
        ],
    );
}

#[test]
fn a_dropped_constant_stays_as_deprecated() {
    let api = Invented::new().release("12.0", "#define CU_OLD 1").release("13.0", "").analyze();
    assert_has(
        &class(&api.unwrap(), "CU"),
        &[
            "CUDA 13.0 dropped it from the header. */ @Deprecated public static final int CU_OLD = 1;",
        ],
    );
}
