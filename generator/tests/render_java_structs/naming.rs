use cubind::model::Type;
use cubind::render::java::structs::Classes;

use super::{assert_has, source};
use crate::support::{self, Invented};

#[test]
fn a_plain_class_name_stays_with_its_cuda_12_layout() {
    let v1 = "typedef struct Node_st { int a; } Node_v1;";
    let api = Invented::new()
        .release("12.0", &format!("{v1} typedef Node_v1 Node;"))
        .release(
            "13.0",
            &format!(
                "{v1} typedef struct Node_v2_st {{ int a, b; }} Node_v2; typedef Node_v2 Node;"
            ),
        )
        .analyze()
        .unwrap();
    let classes = Classes::new(&api).unwrap();
    let class = |name: &str| classes.record(&Type::named(name)).unwrap().name.as_str();
    assert_eq!(["Node_v1", "Node_st", "Node_v2"].map(class), ["Node", "Node", "Node_v2"]);
}

#[test]
fn a_header_without_a_java_class_gets_none() {
    let api = Invented::new()
        .release("13.0", "typedef struct { int a; } Bound;")
        .file("13.0", "other.h", "typedef struct { int a; } Unbound; typedef void (*Hook)(void);")
        .with("[[header]]\nfile = \"other.h\"\nlibrary = \"cuda\"")
        .analyze()
        .unwrap();
    assert!(api.types.contains_key("Unbound"));
    let files = Classes::new(&api).unwrap().render().unwrap();
    let paths: Vec<_> = files.keys().collect();
    assert_eq!(paths, ["org/lwjgl/cuda/Bound.java", "org/lwjgl/cuda/StructSupport.java"]);
}

#[test]
fn a_name_that_is_taken_gets_underscores() {
    let api = support::api(
        "typedef struct { int a; } BOX;
         typedef struct { int class, free, free_, position, x, X, nx, ew, SIZEOF; BOX box; } Buffer;",
    );
    assert_has(
        &source(&api, "Buffer_"),
        &[
            "public int class_()",
            // The field that is called so keeps its name.
            "{@code free_}. */ public int free_()",
            "{@code free}. */ public int free__()",
            "public Buffer_ position(int value)",
            "public Buffer position_(int value)",
            "{@code X}. */ public static final int X_ =",
            "public static int nx_(long struct) { return memGetInt(struct + X); }",
            "public static int new_(long struct)",
            "int SIZEOF_ =",
            "BOX.create(struct + BOX_)",
        ],
    );
}
