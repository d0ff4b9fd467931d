//! What is mirrored, and under which name.

use super::{layout, lines, mirror, try_mirror, type_names};
use crate::sync::helpers::assert_mentions;

#[test]
fn only_own_declarations_and_what_they_need_are_mirrored() {
    let twins = mirror(
        "#include <cuda.h>
         #include <cuda_fp16.h>
         #include <cstdint>
         struct Skipped { double4 unused; long double no_twin; };
         struct Mesh { float3 origin; const uchar4 *colours; CUstream stream; };
         __global__ void draw(Mesh mesh, int2 size);",
    );
    assert_eq!(type_names(&twins), ["CUdeviceptr", "Mesh", "float3", "uchar4"]);
    assert!(twins.api.constants.is_empty());
}

#[test]
fn constants_have_their_types_and_values() {
    let header = "#define GUARD
        #define OPEN (
        #define DERAILS OPEN 1
        #define COUNT (4 * LANES)
        #define LANES 8u
        #define INDEX threadIdx.x
        #define TYPE float
        #define PAIR 1, 2
        #define RATE .5f
        #define GONE 1
        #undef GONE
        #ifndef DEPTH
        #define DEPTH 1
        #endif
        namespace n { constexpr long long big = -(1ll << 40); enum { A = 2, B }; enum class E : char { X = 'x' }; }
        struct S { static constexpr double k = 1.0 / 4; enum Kind { ONE = 1 }; };
        __constant__ int changes = 3;
        extern const int elsewhere;
        const size_t bytes = sizeof(float4);";
    let api = try_mirror(header, &["DEPTH=7", "FOREIGN=1"]).unwrap().api;
    let constants = api.constants.values();
    let found: Vec<_> =
        constants.map(|c| format!("{} {} = {}", c.ty, c.name, api.value(c))).collect();
    let expected = [
        "unsigned int COUNT = 32",
        "int DEPTH = 7",
        "unsigned int LANES = 8",
        "float RATE = 0.5",
        "S_Kind S_Kind::ONE = 1",
        "double S_k = 0.25",
        "size_t bytes = 16",
        "int n::A = 2",
        "int n::B = 3",
        "n::E n::E::X = 120",
        "long long n::big = -1099511627776",
    ];
    assert_eq!(found, expected);
}

#[test]
fn names_follow_typedefs_and_scopes() {
    let twins = mirror(
        "typedef struct node_s { int a; } node_t;
         namespace { struct Hidden { int a; }; }
         extern \"C\" { struct Linked { int a; }; }
         namespace lib { namespace detail { struct Real { struct In { int a; } in; }; } using detail::Real; }
         template <class T, int N> struct Vec { T v[N]; };
         typedef Vec<float, 2> Vec2f, AlsoVec2f;
         struct Uses { Vec<lib::Real *, 3> a; Vec<unsigned char, 1> b; };
         __constant__ struct { int a; } settings;",
    );
    let expected = [
        "AlsoVec2f",
        "CUdeviceptr",
        "Hidden",
        "Linked",
        "Uses",
        "Vec2f",
        "Vec_Real_ptr_3",
        "Vec_unsigned_char_1",
        "lib::Real",
        "lib::detail::Real",
        "lib::detail::Real_In",
        "node_s",
        "node_t",
        "settings_type",
    ];
    assert_eq!(type_names(&twins), expected);
}

#[test]
fn a_template_is_whole_only_if_no_parameter_can_change_its_layout() {
    let twins = mirror(
        "template <class T> struct Span { T *data; int length; };
         template <class T, bool B> struct Nested : Span<T> { union { T *p; int i; }; Span<T> more[2]; };
         template <class T> struct Picky { static_assert(T::ok); T *p; };
         struct Ok { static constexpr bool ok = true; };
         using PickyOk = Picky<Ok>;
         template <class T> struct ByValue { T value; };
         template <int N> struct ByLength { char bytes[N > 1000 ? 2 : 1]; };
         template <int N> struct ByWidth { unsigned bits : N; };
         template <class T> struct __align__(sizeof(T)) ByAlignment { char c; };
         template <class T> struct ByMember { static constexpr int n = sizeof(T); alignas(n) char c; };
         template <class T> struct ByUnion { union { T t; char c; }; };
         template <class T> struct Special { char c; };
         template <> struct Special<double> { double d; };",
    );
    assert_eq!(layout(&twins, "Span"), "16/8 data@0 length@8");
    assert_eq!(layout(&twins, "Nested"), "56/8 data@0 length@8 u@16 more@24");
    assert_eq!(layout(&twins, "Picky"), layout(&twins, "PickyOk"));
    assert_eq!(layout(&twins, "Special_double"), "8/8 d@0");
    for name in ["ByValue", "ByLength", "ByWidth", "ByAlignment", "ByMember", "ByUnion"] {
        assert!(!twins.api.types.contains_key(name), "{name}");
        assert_mentions(lines(&twins.skipped), &[&format!("`{name}`: its layout depends")]);
    }
    assert!(!twins.api.types.contains_key("Special"));
}

#[test]
fn a_template_may_have_only_specialisations_and_members_outside_it() {
    let twins = mirror(
        "template <int Bytes> struct Word;
         template <class T> struct Pick;
         template <class T> struct Pick<T *> { T value; };
         using Picked = Pick<short *>;
         template <class T> struct List { static const int limit; struct Node { int a; }; T *items; };
         template <class T> const int List<T>::limit = 3;
         struct Uses { List<int>::Node node; Word<4> *opaque; };",
    );
    assert_eq!(type_names(&twins), ["CUdeviceptr", "List", "List_Node", "Picked", "Uses"]);
    assert_eq!(layout(&twins, "Picked"), "2/2 value@0");
    assert!(twins.api.constants.is_empty());
}

#[test]
fn a_template_that_points_to_ever_new_instances_ends() {
    let twins = mirror(
        "template <class T> struct Grow { T t; Grow<Grow<T>> *next; }; using Start = Grow<int>;",
    );
    assert_eq!(layout(&twins, "Start"), "16/8 t@0 next@8");
}

#[test]
fn defines_choose_fields() {
    let header = "struct ALIGN(16) S { int a;\n#if WITH_TAGS\n TAG tag[N];\n#endif\n};";
    let read = |defines| layout(&try_mirror(header, defines).unwrap(), "S");
    assert_eq!(read(&["ALIGN(n)="]), "4/4 a@0");
    assert_eq!(
        read(&["ALIGN(n)=__align__(n)", "WITH_TAGS", "TAG=short", "N=7"]),
        "32/16 a@0 tag@4"
    );
}

#[test]
fn a_header_may_lean_on_its_includer_or_on_a_newer_language() {
    let twins =
        mirror("struct S { uint32_t a; uint b; half c; Elsewhere *d; std::array<char, 3> e; };");
    assert_eq!(layout(&twins, "S"), "32/8 a@0 b@4 c@8 d@16 e@24");
    let twins = mirror(
        "template <class T> concept Any = true; template <Any T> struct Box { T t; }; using B = Box<int>;",
    );
    assert_eq!(layout(&twins, "B"), "4/4 t@0");
    let twins = mirror(
        "typedef unsigned long long uint64_t, ulong; struct half { int i; }; struct S { ulong a; half b; };",
    );
    assert_eq!(layout(&twins, "S"), "16/8 a@0 b@8");
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let plain =
        mirror("// a\nstruct S { char c; /* b */ int i; };\n#define N \\\n 3\n").rust().unwrap();
    let marked = "\u{feff}// 粒子\r\nstruct S { char c; /* جسيم */ int i; };\r\n#define N \\\r\n 3";
    assert_eq!(mirror(marked).rust().unwrap(), plain);
    let latin =
        b"// Gr\xf6\xdfe\nstruct S { char c; /* \xe9\xff */ int i; };\n#define N 3 // \xb5m\n";
    assert_eq!(mirror(latin).rust().unwrap(), plain);
}
