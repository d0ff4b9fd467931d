//! Files as real projects have them: with host code, with a build's flags, and several at once.

use super::command::Folder;

#[test]
fn host_code_costs_only_the_types_that_need_it() {
    let folder = Folder::with(
        "#include <glob.h>
         #include <arpa/inet.h>
         #include <torch/extension.h>
         struct Peer { char address[INET_ADDRSTRLEN]; };
         struct Job { torch::Tensor input; };
         TORCH_LIBRARY(ops, m) { m.def(\"run\"); }
         struct Shape { int rows, columns; };",
    );
    let words = [
        "Shape: size 8",
        "skipped `Peer`",
        "skipped `Job`",
        "'torch/extension.h' file not found",
        "--library DIR",
    ];
    assert!(!folder.run("mirror a.cuh", 0, &words).contains("manifest"));

    folder.put("a.cuh", "#include <cstdio>\nstruct Overrun : std::exception { int at; };\nstruct Entry { int id; };");
    folder.run("mirror a.cuh", 0, &["Entry: size 4", "skipped `Overrun`"]);
    folder.put("a.cuh", "#include \"glm/glm.hpp\"\nstruct Entry { int id; };");
    folder.run("mirror a.cuh", 2, &["-I DIR if it is yours", "--library DIR"]);
    assert!(!folder.run("mirror --help", 0, &[]).contains("manifest"));
}

#[test]
fn a_header_sees_the_host_compiler_that_nvcc_would_have() {
    let folder = Folder::with(
        "#if __GNUC__ < 7 || !defined(__GLIBC__)
         #error unsupported platform
         #endif
         #define TRACE_HEADER <libunwind.h>
         #include TRACE_HEADER
         struct Entry { int id; };",
    );
    folder.run("mirror a.cuh", 0, &["Entry: size 4", "'libunwind.h' file not found"]);
}

#[test]
fn the_small_floats_are_nvidias_own_and_bring_no_other_library() {
    let folder = Folder::with(
        "#include <cuda_fp8.h>
         typedef long long int64_t;
         struct Cast { __nv_fp8_interpretation_t to; __nv_fp8x2_e4m3 pair; int64_t count; };",
    );
    folder.run("mirror a.cuh", 0, &["Cast: size 16", "unsigned short bits", "skipped 0"]);
}

#[test]
fn a_toolkits_libraries_take_the_place_of_their_stand_ins() {
    let folder =
        Folder::with("#include <cublas_v2.h>\nstruct Gemm { cublasOperation_t a; }; struct B {};");
    folder.run("mirror a.cuh", 0, &["skipped `Gemm`"]);
    folder.put("toolkit/builtin_types.h", "struct uint3; struct dim3;");
    folder.put("toolkit/cuda.h", "#define CUDA_VERSION 13000");
    folder.put("toolkit/cublas_v2.h", "enum cublasOperation_t { CUBLAS_OP_N };");
    for name in
        ["cuda_runtime_api", "driver_types", "library_types", "vector_functions", "vector_types"]
    {
        folder.put(&format!("toolkit/{name}.h"), "");
    }
    folder.run("mirror a.cuh -I toolkit", 0, &["Gemm: size 4", "skipped 0"]);
}

#[test]
fn what_a_missing_header_could_change_is_not_written() {
    let folder = Folder::with(
        "#include <app/config.h>
         #ifdef WIDE
         typedef double real;
         #else
         typedef float real;
         #endif
         #ifndef SLOTS
         #define SLOTS 4
         #endif
         struct Point { real x; };
         struct Path { Point *points; Point first; };
         struct Table { int slots[SLOTS]; };
         struct Sound { int a; };",
    );
    let words = [
        "skipped `Point`: it depends on `WIDE`, which <app/config.h> may define",
        "skipped `Path`",
        "skipped `Table`",
        "Sound: size 4",
    ];
    assert!(!folder.run("mirror a.cuh", 0, &words).contains("Point: size"));
    folder.run(
        "mirror a.cuh -U WIDE -D SLOTS=2",
        0,
        &["Point: size 4", "Table: size 8", "skipped 0"],
    );
}

#[test]
fn nothing_inside_a_template_vanishes_unreported() {
    let header = "template <bool Wide> struct Planner { struct Settings { int tiles, heads; }; enum Step { First }; };
                  template <class T> struct Box; template <class T> struct Box<T *> { T value; };
                  constexpr const char *name = \"a\";";
    let folder = Folder::with(header);
    let words = [
        "`using Name = Planner<...>::Settings;`",
        "Planner<...>::Step",
        "skipped `Box<...>`",
        "no numbers",
        ": name",
    ];
    folder.run("mirror a.cuh", 0, &words);
    folder.run(
        "mirror a.cuh --only Planner<true>::Settings",
        0,
        &["Settings: size 8", "skipped 0"],
    );
    folder.put("a.cuh", &format!("{header} using Settings = Planner<true>::Settings;"));
    assert!(!folder.run("mirror a.cuh", 0, &["Settings: size 8"]).contains("::Settings;"));
}

#[test]
fn standard_traits_and_tags_cost_nothing() {
    let folder = Folder::with(
        "#include <iterator>
         #include <type_traits>
         template <class Tag> struct Steps {};
         struct Cursor : Steps<std::random_access_iterator_tag> { float *at; };
         static_assert(std::is_trivially_copy_assignable<Cursor>::value);
         static_assert(std::has_unique_object_representations<Cursor>::value);
         struct Pick { std::conditional_t<std::is_copy_constructible_v<Cursor>, char, int> value; };",
    );
    assert!(
        !folder
            .run("mirror a.cuh", 0, &["Cursor: size 8", "Pick: size 1", "skipped 0"])
            .contains("warning")
    );
}

#[test]
fn a_header_behind_a_macro_names_that() {
    let folder = Folder::with(
        "#ifndef A_H\n#define A_H\n#if defined(FOR_CUDA)\nstruct Packet { short scale; };\n#endif\n#endif",
    );
    assert!(!folder.run("mirror a.cuh", 2, &["declares nothing", "FOR_CUDA"]).contains("A_H"));
}

const NEEDS_FLAGS: &str = "#include <lib.h>
    #include \"own.h\"
    struct Spot { Own own; Lent lent; char a[FROM_PRELUDE + LEFT + RIGHT + sizeof(TEXT)]; };
    #if __cplusplus > 201703L && !defined(GONE)
    struct New { char a[__CUDA_ARCH__]; };
    #endif";

fn needing_flags() -> Folder {
    let folder = Folder::with(NEEDS_FLAGS);
    folder.put("my include/own.h", "struct Own { char a; }; struct Spare { int a; };");
    folder.put("vendor/lib.h", "struct Lent { char a; }; struct Unneeded { int a; };");
    folder.put("prelude.h", "#define FROM_PRELUDE 1");
    folder
}

#[test]
fn a_compilers_own_spellings_work() {
    let folder = needing_flags();
    folder.put("own.h", "struct Own { char a; };");
    for flags in [
        "-isystem vendor -include prelude.h -std=c++20",
        "-isystem=vendor -includeprelude.h -std c++20",
    ] {
        let text = folder.run(
            &format!("mirror a.cuh -DLEFT=2 -DRIGHT=4 -DTEXT=char {flags}"),
            0,
            &["Spot: size 10", "New: size 900"],
        );
        assert!(!text.contains("Unneeded"), "{text}");
    }
    folder.run("mirror a.cuh -std=c99", 2, &["no C++ standard"]);
}

#[test]
fn the_flags_come_from_what_cmake_writes_for_nvcc() {
    let folder = needing_flags();
    folder.put(
        "build/includes.rsp",
        "\u{feff}-I\"../my include\" -I../absent -isystem ../vendor\r\n",
    );
    folder.put("a.cu", "");
    let command = r#"/usr/local/cuda/bin/nvcc -forward-unknown-to-host-compiler -DLEFT=2,RIGHT=4 -DTEXT=\"abc\" -DGONE -UGONE --options-file includes.rsp -Xcompiler -DLEFT=9 -std=c++20 "--generate-code=arch=compute_86,code=[compute_86,sm_86]" --pre-include ../prelude.h -x cu -c ../a.cu"#;
    let build = folder.0.path().join("build");
    let entries = serde_json::json!([
        {"directory": build, "file": "../main.cpp", "arguments": ["c++", "-DLEFT=100"]},
        {"directory": build, "file": "../a.cu", "command": command},
    ]);
    folder.put("build/compile_commands.json", &entries.to_string());
    let words = ["the flags of ../a.cu", "Spot: size 13", "New: size 860", "Spare"];
    assert!(
        !folder
            .run("mirror a.cuh --compile-commands build/compile_commands.json", 0, &words)
            .contains("Unneeded")
    );
    folder.run("mirror a.cuh --compile-commands build -D RIGHT=5", 0, &["Spot: size 14"]);

    folder.put("build/includes.rsp", "@includes.rsp");
    folder.run("mirror a.cuh --compile-commands build", 2, &["includes itself"]);
    folder.put("build/compile_commands.json", "{");
    folder.run("mirror a.cuh --compile-commands build", 2, &["is no list of compile commands"]);
}

#[test]
fn several_files_share_their_types_and_keep_their_own_constants_and_kernels() {
    let source = |block| {
        format!("#include \"shared.h\"\n#define BLOCK {block}\n__global__ void run(Shared s) {{}}")
    };
    let folder = Folder::with(&source(128));
    folder.put("b.cu", &source(256));
    folder.put("shared.h", "struct Shared { float3 at; };");
    let both = "mirror a.cuh b.cu --kernels --rust all.rs --java java --package app";
    folder.run(both, 0, &["Mirrored 2 types", "Bound 2 kernels"]);
    let rust = folder.read("all.rs").unwrap();
    for item in [
        "pub struct Shared ",
        "pub const a_BLOCK",
        "pub const b_BLOCK",
        "pub struct AKernels",
        "pub struct BKernels",
    ] {
        assert_eq!(rust.matches(item).count(), 1, "{item}");
    }
    folder.run("mirror b.cu --kernels --java java --package app --check", 0, &[]);

    folder.put("shared.h", "struct Shared { double at; };");
    assert!(!folder.run(both, 0, &["Removed"]).contains("warning"));
    folder.run(&format!("{both} --check"), 0, &[]);
    folder.put("b.cu", "struct Shared { char other; };");
    folder.run(both, 2, &["a.cuh and b.cu have different types called `Shared`"]);
}

#[test]
fn only_takes_what_is_named_with_what_that_needs() {
    let folder = Folder::with(
        "namespace app { enum Kind { Small }; struct Node { Kind kind; }; struct Tree { Node *nodes; }; struct Other { int a; }; }
         struct Broken { float a[UNDEFINED]; };
         constexpr int kLimit = 3, kOther = 4;
         struct Params { int n; };
         __global__ void grow_one(Params p) {} __global__ void grow_all() {} __global__ void prune(app::Other o) {}",
    );
    let text = folder.run(
        "mirror a.cuh --kernels --only Tree --only grow_* --only kLimit",
        0,
        &["Mirrored 5 types and 2 constants; skipped 0", "Bound 2 kernels"],
    );
    assert!(!text.contains("Other") && text.contains("app::Node: size 4"), "{text}");
    folder.run("mirror a.cuh --only float4", 0, &["float4: size 16"]);
    folder.run("mirror a.cuh --only Parms", 2, &["matches nothing", "did you mean `Params`"]);
    folder.run("mirror a.cuh --only Broken", 2, &["-D UNDEFINED"]);
}
