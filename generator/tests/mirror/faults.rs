//! What an error in a header costs: nothing, the types that depend on it, or the whole run.

use super::{layout, lines, mirror, try_mirror, type_names};
use crate::sync::helpers::assert_mentions;

#[test]
fn errors_that_cannot_touch_a_layout_cost_nothing() {
    let twins = mirror(
        "#include <chrono>
         #include <thrust/random.h>
         #include <cub/block/block_reduce.cuh>
         EXPORT void launch(Unknown argument);
         texture<float, 2> image;
         __global__ void kernel() { other<<<1, 1>>>(); asm(\"\" : \"=l\"(undeclared)); }
         struct Plain {
             int a = rand();
             thrust::zip_iterator<int> begin() { return {}; }
             short b{std::missing()};
             using Reduce = cub::BlockReduce<float, 32>;
             static constexpr int n = std::missing<int>::value;
             char c;
         };
         template <class T> struct Vec {
             T x, y;
             std::chrono::seconds age() const;
             auto length() const { return std::hypot(x, y); }
             constexpr bool operator<(Vec other) const { return std::less<T>()(x, other.x); }
         };
         using Vec2f = Vec<float>;
         struct Base { Base(std::chrono::seconds s) : a{0}, b{0} {} int a; char b; };
         struct Derived : Base { char c; };",
    );
    assert_eq!(layout(&twins, "Plain"), "8/4 a@0 b@4 c@6");
    assert_eq!(layout(&twins, "Vec2f"), "8/4 x@0 y@4");
    assert_eq!(layout(&twins, "Derived"), "8/4 a@0 b@4 c@5");
}

#[test]
fn a_type_with_no_faithful_twin_is_skipped_with_its_line_and_reason() {
    let twins = mirror(
        "#include <vector>
         struct Shape { virtual float area() const; int id; };
         struct List { std::vector<int> items; };
         struct Square : Shape { float side; };
         struct Holder { List list; };
         struct Empty {}; struct Shared : virtual Empty {};
         struct Precise { long double value; };
         struct Kept { Shape *shape; std::vector<int> *items; };",
    );
    assert_eq!(type_names(&twins), ["CUdeviceptr", "Empty", "Kept"]);
    let reasons = [
        "a.cuh:2: skipped `Shape`: it has a virtual function, `area`",
        "a.cuh:3: skipped `List`: the layout of `std::vector<int>` belongs to the C++ library",
        "a.cuh:4: skipped `Square`: its base `Shape`: it has a virtual function",
        "a.cuh:5: skipped `Holder`: the layout of `std::vector<int>`",
        "a.cuh:6: skipped `Shared`: it has a virtual base",
        "a.cuh:7: skipped `Precise`: field `value`: `long double` has no twin",
    ];
    assert_mentions(lines(&twins.skipped), &reasons);
}

/// clang reports none of these at the struct: it goes on with a guess.
#[test]
fn a_layout_that_is_computed_from_an_error_is_never_written() {
    let twins = mirror(
        "#include <chrono>
         enum Guess { FIRST = std::missing::value, SECOND };
         struct ByLength { int a[SECOND + 1]; };
         struct ByWidth { int a : SECOND + 1; };
         struct alignas(SECOND ? 8 : 16) ByAlignment { char c; };
         struct ByField { __align__(SECOND ? 8 : 16) char c; };
         constexpr int twice() { return 2 * SECOND + 1; }
         struct ByFunction { char a[twice()]; };
         template <int N> struct Bytes { char a[N + 1]; };
         struct ByArgument { Bytes<SECOND> bytes; };
         typedef std::chrono::seconds Seconds;
         struct ByAlias { Seconds s; };
         struct Virtual { virtual std::chrono::seconds age(); int a; };
         struct BySize { char raw[sizeof(Virtual)]; };
         template <class T> struct Storage { char raw[sizeof(T)]; };
         struct ByStorage { Storage<Virtual> storage; };
         struct Trailing { char c; } __attribute__((aligned(sizeof(std::missing))));
         template <class T, class = void> struct Trait { using type = char; };
         template <class T> struct Trait<T, std::missing_t<T>> { using type = double; };
         struct ByTrait { Trait<int>::type value; };
         struct Disproved { int a; char b; };
         static_assert(sizeof(Disproved) == 5, \"packed\");
         struct Callback { std::missing (*call)(int); std::missing<int(int)> f; };
         #define DERIVED (SECOND + 1)
         struct Sound { int a; };",
    );
    assert_eq!(type_names(&twins), ["Sound"]);
    assert!(twins.api.constants.is_empty(), "{:?}", twins.api.constants.keys());
}

#[test]
fn a_base_that_a_trait_chooses_is_judged_like_any_other() {
    let twins = mirror(
        "#include <type_traits>
         struct Shape { virtual float area() const; };
         struct Sound { int a; };
         template <bool B> struct Either : std::conditional<B, Sound, Shape>::type { char c; };
         using Plain = Either<true>;
         using Virtual = Either<false>;
         struct Outer { template <class... Parts> struct All : Parts... { char c; }; };
         using Nested = Outer::All<Sound>;",
    );
    assert_eq!(layout(&twins, "Plain"), "8/4 a@0 c@4");
    let reasons =
        ["Shape>::type`: it has a virtual function", "cannot tell where its base `Parts`"];
    assert_mentions(lines(&twins.skipped), &reasons);
}

#[test]
fn what_a_flag_would_mend_stops_the_run_and_names_the_flag() {
    for (header, words) in [
        (
            "struct S { float a[COUNT]; };",
            &["a.cuh:1", "undeclared identifier 'COUNT'", "-D COUNT="][..],
        ),
        ("#include <vector>\ntypedef REAL real;\nstruct S { real a; };", &["a.cuh:2", "-D REAL="]),
        ("struct S { real a; };", &["unknown type name 'real'", "-D real="]),
        ("struct ALIGN(16) S { int a; };", &["-D 'ALIGN(...)="]),
        ("class API S { public: int a; };", &["-D API="]),
        ("struct S { char c; int a; } PACKED;", &["-D PACKED="]),
        ("typedef struct { char c; int a; } PACKED S;", &["-D PACKED="]),
        ("PACK_PUSH(1)\nstruct S { char c; int a; };", &["-D 'PACK_PUSH(...)="]),
        ("struct S { COMMON_FIELDS void f(); int a; };", &["-D COMMON_FIELDS="]),
        ("#pragma pack(BYTES)\nstruct S { char c; int a; };", &["#pragma pack", "-D"]),
        ("#if AT_LEAST(2)\n#endif", &["'AT_LEAST' is not defined", "-D 'AT_LEAST(...)="]),
        ("#error choose a precision", &["choose a precision", "-D"]),
        ("#include \"b/c.h\"", &["'b/c.h' file not found", "-I DIR"]),
        ("struct S { int a int b; };", &["expected ';'"]),
        ("namespace open {", &["ends inside a declaration"]),
    ] {
        let outcome = try_mirror(format!("{header}\nstruct Other {{ int a; }};"), &[]);
        assert_mentions(outcome.map(drop).expect_err(header), words);
    }
}

#[test]
fn a_header_with_nothing_to_mirror_is_an_error() {
    assert_mentions(try_mirror("", &[]).unwrap_err(), &["declares nothing"]);
    assert_mentions(
        try_mirror(b"\xff\xfes\0t\0", &[]).unwrap_err(),
        &["UTF-16", "save the file as UTF-8"],
    );
}
