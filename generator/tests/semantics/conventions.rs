use cubind::model::Type;

use super::{callback_pointers, field, open, pointers};
use crate::support::{Invented, api};

const TYPES: &str = "typedef int CUdevice; typedef unsigned cuuint32_t;
    typedef struct Thing_st *Thing; typedef struct { int x; } Desc; typedef enum { A } Mode;";

#[test]
fn single_values_strings_and_user_data_need_no_rule() {
    let api = api(&format!(
        "{TYPES} typedef void *Foreign; typedef void (*Notify)(void *userData);
        typedef struct {{ void *userData; void *reserved0; }} Node;
        CUresult cuMake(Thing *out, const Desc *params, CUdevice dev, unsigned flags);
        CUresult cuAsk(int *pValue, Mode mode, Thing thing);
        CUresult cuFind(Desc *found, const char *name);
        CUresult cuWatch(Notify notify, void *userData, Foreign window, int count);"
    ));
    assert_eq!(pointers(&api, "cuMake"), ["out: out one", "params: in one"]);
    assert_eq!(pointers(&api, "cuAsk"), ["pValue: out one"]);
    assert_eq!(pointers(&api, "cuFind"), ["found: out one", "name: in terminated"]);
    let user_data = "userData: in address nullable retained";
    assert_eq!(pointers(&api, "cuWatch"), [user_data, "window: in address nullable"]);
    assert_eq!(callback_pointers(&api, &Type::named("Notify")), [user_data]);
    assert_eq!(field(&api, "Node", &["reserved0"]).unwrap(), "in address nullable");
    assert_eq!(open(&api), [""; 0]);
}

#[test]
fn what_could_be_an_array_is_never_guessed() {
    let parameter_lists = [
        "Thing *p, int howMany",
        "const Desc *p, cuuint32_t n",
        "Desc *p, unsigned *total",
        "const char *p, int end",
        "Thing *pNodes",
        "const Desc *paramList",
        "Mode *supported_modes_out",
        "const int *p",
        "const Thing *p",
        "char *p",
        "unsigned char *p",
        "float *p",
        "void *p",
        "const void *p",
        "void **p",
        "const char **p",
    ];
    let declare = |(i, parameters)| format!("CUresult cuCase{i}({parameters});\n");
    let functions: String = parameter_lists.iter().enumerate().map(declare).collect();
    let api = api(&format!("{TYPES} {functions}"));
    for (i, parameters) in parameter_lists.iter().enumerate() {
        let first = &api.functions[&format!("cuCase{i}")].signature.parameters[0];
        assert_eq!(first.pointer, None, "{parameters}");
        assert!(open(&api).contains(&format!("cuCase{i}.{}", first.name)), "{parameters}");
    }
}

#[test]
fn fields_are_never_guessed() {
    let api = api(&format!(
        "{TYPES} typedef struct Job_st {{ Thing thing; const Desc *desc; const char *name; }} Job;"
    ));
    assert_eq!(open(&api), ["Job.desc", "Job.name"]);
}

#[test]
fn a_header_that_java_does_not_bind_needs_no_rules() {
    let invented = Invented::new()
        .release("13.0", "CUresult cuOurs(void *p);")
        .file("13.0", "other.h", "CUresult cuTheirs(void *p, int *one);")
        .with("[[header]]\nfile = \"other.h\"\nlibrary = \"cuda\"");
    let api = invented.analyze().unwrap();
    assert_eq!(pointers(&api, "cuTheirs"), [""; 0]);
    assert_eq!(open(&api), ["cuOurs.p"]);
}
