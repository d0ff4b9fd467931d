use cubind::model::Type;
use cubind::render::java::structs::Classes;

use super::{assert_has, source};
use crate::support::{self, Invented};

#[test]
fn each_primitive_is_described_to_libffi() {
    let api = support::api(
        "typedef double (*Mix)(signed char a, unsigned short b, long long c, float d, _Bool e);",
    );
    assert_has(
        &source(&api, "MixI"),
        &[
            "ffi_type_double, ffi_type_sint8, ffi_type_uint16, ffi_type_sint64, ffi_type_float, ffi_type_uint8);",
            "memGetFloat(Upcalls.argument(args, 3))",
            "memGetByte(Upcalls.argument(args, 4)) != 0",
        ],
    );
    assert_has(
        &source(&api, "Mix"),
        &["double invoke(byte a, short b, long c, float d, boolean e)"],
    );
}

#[test]
fn a_type_that_is_written_inline_is_named_by_its_oldest_use() {
    let oldest = "CUresult cuWatch(int (*hook)(int level));";
    let api = Invented::new()
        .release("12.0", oldest)
        .release("12.1", &format!("{oldest} CUresult cuAlert(int (*on)(int other));"))
        .analyze()
        .unwrap();
    let classes = Classes::new(&api).unwrap();
    for function in ["cuWatch", "cuAlert"] {
        let ty = &api.functions[function].signature.parameters[0].ty;
        assert_eq!(classes.callback(ty).unwrap().interface, "cuWatch_hookI");
    }
}

#[test]
fn a_callback_that_takes_a_struct_by_value_stays_an_address() {
    let api = support::api(
        "typedef struct { int x; } Point; typedef void (*Plot)(Point at); typedef struct { Plot plot; } Pen;",
    );
    assert_eq!(Classes::new(&api).unwrap().callback(&Type::named("Plot")), None);
    assert_has(&source(&api, "Pen"), &["public long plot()"]);
}
