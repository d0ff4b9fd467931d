//! Layouts that depend on the platform, the pass, the release or the compiler.

use super::{layout, lines, mirror, type_names};
use crate::sync::helpers::assert_mentions;

#[test]
fn a_layout_that_differs_elsewhere_is_written_with_a_warning() {
    let twins = mirror(
        "struct Long { long a; double b; };
         struct Arch { int a;\n#ifdef __CUDA_ARCH__\nint b;\n#endif\n};
         struct Copy { cudaMemcpy3DParms parameters; };
         struct __align__(2) Lowered { int a; };
         struct Trailing { char c; } __align__(8);
         #define BYTES 1
         #pragma pack(push, BYTES)
         struct Bits { unsigned char a : 3; unsigned long long b : 64; };
         #pragma pack(pop)",
    );
    assert_eq!(layout(&twins, "Long"), "16/8 a@0 b@8");
    assert_eq!(layout(&twins, "Arch"), "8/4 a@0 b@4");
    let warnings = [
        "a.cuh:1: `Long` has another layout on Windows: the size of `a` is 4, not 8",
        "a.cuh:2: `Arch` has another layout in host code: its size is 4, not 8",
        "`cudaMemcpy3DParms` has the layout of CUDA",
        "`Lowered` has nvcc's layout",
        "`Trailing` has nvcc's layout",
        "`Bits` has nvcc's layout",
        "nvcc does not expand `BYTES`",
    ];
    assert_mentions(lines(&twins.warnings), &warnings);
}

#[test]
fn a_portable_layout_gets_no_warning() {
    let twins = mirror(
        "#include <stdint.h>
         #ifdef _WIN32\n#include <nowhere.h>\n#endif
         #define RECORD(name) struct __align__(16) name { int64_t a; size_t b; float4 c; }
         RECORD(Made);
         enum Kind { A };
         struct alignas(8) Bits { uint32_t a : 3, : 2, b : 5; Kind kind; };",
    );
    assert_eq!(lines(&twins.warnings), "");
}

/// nvcc gives records like these another layout than clang does.
#[test]
fn what_compilers_disagree_on_is_skipped() {
    let twins = mirror(
        "struct Base { double d; };
         struct __align__(2) Empty {};
         struct __attribute__((packed)) NoPragma { int a; unsigned short : 9; float b; };
         struct __attribute__((packed)) PackedBase : Base { char c; };
         struct Derived : Base {};
         struct __attribute__((packed)) HoldsDerived { char c; Derived d; };
         struct Overlaps { [[no_unique_address]] int a; char b; };
         #pragma pack(push, 1)
         struct AlignedField { char c; __align__(8) int a; };
         struct ZeroWidth { char a; unsigned : 0; char b; };
         struct Agreed { unsigned a : 3, : 4, b : 5; };
         struct OnEmpty : Empty {};
         #pragma pack(2)
         struct __align__(8) __attribute__((packed)) Hidden { unsigned long long a : 37; int : 0; int b : 8, c : 15; };
         struct __attribute__((packed)) Both { int a; unsigned short : 9; float b; };
         #pragma pack(8)
         struct __align__(2) __attribute__((packed)) Twice { unsigned a : 13; int b; };
         struct Filler { char a; unsigned : 8; };
         #pragma pack(pop)",
    );
    assert_eq!(type_names(&twins), ["Agreed", "Base", "Derived", "Empty", "NoPragma"]);
    assert_eq!(lines(&twins.skipped).matches("compilers disagree").count(), 10);
}
