//! The Java classes of structs and callbacks, from invented headers. `cargo xtask test java-structs`
//! runs the real ones.

mod callbacks;
mod naming;

use cubind::model::{Api, Direction, Extent, PointerUse, TypeKind};
use cubind::render::java::structs::Classes;

use crate::support::{self, Invented, REAL_API};

/// The source of a class, with each run of white space as one space.
fn source(api: &Api, class: &str) -> String {
    let files = Classes::new(api).unwrap().render().unwrap();
    let path = format!("org/lwjgl/cuda/{class}.java");
    let text = files.get(&path).unwrap_or_else(|| panic!("no {class} in {:?}", files.keys()));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(source: &str, parts: &[&str]) {
    for part in parts {
        assert!(source.contains(part), "`{part}` is not in:\n{source}");
    }
}

/// The declarations of a class's public methods and constants.
fn public_members(source: &str) -> Vec<&str> {
    let declarations = source.split(" public ").skip(1);
    declarations.map(|rest| rest.split(['{', '=', ';']).next().unwrap()).collect()
}

#[track_caller]
fn assert_only_gains(before: &str, after: &str) {
    let (before, after) = (public_members(before), public_members(after));
    let lost: Vec<_> = before.iter().filter(|member| !after.contains(member)).collect();
    assert!(lost.is_empty() && before.len() < after.len(), "lost {lost:#?}");
}

fn classify(api: &mut Api, record: &str, field: &str, usage: Option<PointerUse>) {
    let TypeKind::Record(record) = &mut api.types.get_mut(record).unwrap().kind else { panic!() };
    record.fields.iter_mut().find(|it| it.name == field).unwrap().pointer = usage;
}

#[test]
fn every_entry_of_the_lwjgl_file_is_used() {
    assert_eq!(Classes::new(&REAL_API).unwrap().unused_lwjgl_entries(), [""; 0]);
}

#[test]
fn an_unused_entry_is_noticed_but_is_no_error() {
    let api =
        support::api("typedef struct CUmemPoolProps_st { char reserved[64]; } CUmemPoolProps;");
    let unused = Classes::new(&api).unwrap().unused_lwjgl_entries();
    for entry in [
        "struct.CUIPCMemHandle",
        "struct.CUmemPoolProps: maxSize",
        "callback.CUgraphRecaptureCallback",
    ] {
        assert!(unused.iter().any(|it| it == entry), "{entry} is not in {unused:?}");
    }
    assert_has(&source(&api, "CUmemPoolProps"), &["memByteBuffer(struct + RESERVED, 64)"]);
}

#[test]
fn anonymous_members_are_drawn_up_with_their_offsets() {
    let api = support::api(
        "typedef struct Shape_st { char tag; union { struct { int w; double h; } box; short r; } as;
         union { int a; float b; }; } Shape;",
    );
    assert_has(
        &source(&api, "Shape"),
        &[
            "SIZEOF = 32; ALIGNOF = 8;",
            "int AS = 8;",
            "int AS_BOX_H = 16;",
            "int B = 24;",
            "double nas_box_h(long struct) { return memGetDouble(struct + AS_BOX_H); }",
            "public Buffer b(float value)",
            "* struct { * int w; * double h; * } box;",
        ],
    );
}

#[test]
fn arrays_take_an_index_for_each_rank() {
    let api =
        support::api("typedef struct { struct { short x; } cells[2][3]; void *slots[2]; } Grid;");
    assert_has(
        &source(&api, "Grid"),
        &[
            "Grid_cells.create(struct + CELLS, 6)",
            "CELLS + Objects.checkIndex(index0, 2) * 6L + Objects.checkIndex(index1, 3) * 2L",
            "public PointerBuffer slots()",
        ],
    );
    assert_has(&source(&api, "Grid_cells"), &["public short x()"]);
}

#[test]
fn only_an_over_aligned_struct_frees_in_another_way() {
    let api = support::api(
        "typedef struct { _Alignas(32) char c; } Wide; typedef struct { _Alignas(16) char c; } Narrow;",
    );
    assert_has(
        &source(&api, "Wide"),
        &["nmemAlignedFree(address())", "nmemAlignedFree(address0())"],
    );
    assert!(!source(&api, "Narrow").contains("nmemAlignedFree"));
}

#[test]
fn a_struct_that_grows_loses_nothing_and_zeroes_what_is_new() {
    let job = |rest: &str| format!("typedef struct Job_st {{ int a; int b; {rest} }} Job;");
    let first = Invented::new().release("12.0", &job("int reserved[6];"));
    let before = source(&first.analyze().unwrap(), "Job");
    let second = first.release("12.1", &job("union { int c; unsigned d; }; int reserved[5];"));
    let between = source(&second.analyze().unwrap(), "Job");
    let third = second.release("12.2", &job("union { int c; unsigned d; float e; }; int f[5];"));
    let after = source(&third.analyze().unwrap(), "Job");

    assert_only_gains(&before, &between);
    assert_only_gains(&between, &after);
    assert_has(
        &after,
        &[
            "int b) { memSet(address() + 8, 0, 24); a(a); b(b); return this; }",
            "int c) { memSet(address() + 12, 0, 20);",
            "Returns {@code e}. Since CUDA 12.2.",
        ],
    );
}

#[test]
fn a_rule_for_a_pointer_only_adds_methods() {
    let mut api =
        support::api("typedef struct List_st { const float *values; long long size; } List;");
    classify(&mut api, "List_st", "values", None);
    let raw = source(&api, "List");
    assert_has(&raw, &["public long valuesAddress()"]);
    assert!(!raw.contains("FloatBuffer"));

    let size = || "size".to_owned();
    for (extent, expected) in [
        (Extent::Address, "public long values()"),
        (Extent::Unchecked, "FloatBuffer values(int capacity)"),
        (Extent::Fixed(3), "checkRoom(value.remaining(), 3, \"values\")"),
        (Extent::Elements(size()), "nsize(struct, value == null ? 0 : value.remaining());"),
        (Extent::Bytes(size()), "Math.toIntExact(nsize(struct) / 4L)"),
    ] {
        classify(&mut api, "List_st", "values", Some(PointerUse::new(Direction::In, extent)));
        let typed = source(&api, "List");
        assert_only_gains(&raw, &typed);
        assert_has(&typed, &[expected, "require(memGetAddress(struct + VALUES), \"values\")"]);
    }
}

#[test]
fn validation_reaches_into_structs_but_not_into_unions() {
    let api = support::api(
        "typedef void (*Task)(void); typedef struct { Task run; } Inner;
         typedef struct { int pad0; Inner inner; } Outer; typedef union { Inner inner; int none; } Either;",
    );
    let classes = Classes::new(&api).unwrap();
    let validating: Vec<_> =
        classes.records().filter(|it| it.validates).map(|it| &it.name).collect();
    assert_eq!(validating, ["Inner", "Outer"]);
    assert_has(&source(&api, "Outer"), &["Inner.validate(struct + INNER);"]);
}

#[test]
fn a_removed_struct_stays_as_a_deprecated_class() {
    let releases =
        Invented::new().release("12.0", "typedef struct { int a; } Old;").release("13.0", "");
    assert_has(
        &source(&releases.analyze().unwrap(), "Old"),
        &[
            "@since CUDA 12.0 or earlier * @deprecated CUDA 13.0 removed it. */ @Deprecated public class",
        ],
    );
}
