use cubind::model::{Direction, Extent};
use cubind::semantics;

use super::{field, open, pointers};
use crate::support::{Invented, REAL_API};

#[test]
fn every_pointer_that_java_binds_is_classified() {
    let entries = semantics::unclassified(&REAL_API);
    let rules: Vec<_> = entries.into_iter().map(|entry| entry.toml).collect();
    assert!(rules.is_empty(), "complete these in generator/semantics:\n\n{}", rules.join("\n"));
}

#[test]
fn every_built_in_rule_matches_something() {
    let problems = semantics::unmatched_built_in_rules(&REAL_API).unwrap();
    cubind::error::Error::check(problems).unwrap();
}

#[test]
fn a_built_in_rule_that_matches_nothing_is_listed_but_no_error() {
    let api = crate::support::api("CUresult cuMemAlloc(unsigned long long *dptr, int size);");
    let problems = semantics::unmatched_built_in_rules(&api).unwrap();
    let mentions = |name| problems.iter().any(|problem| problem.message.contains(name));
    assert!(mentions("`cuMemAllocPitch`") && !mentions("`cuMemAlloc`"));
}

#[test]
fn a_declaration_that_outgrows_its_built_in_rule_is_left_open() {
    let api = crate::support::api("CUresult cuDeviceGetName_v9(char *name, int capacity);");
    assert_eq!(open(&api), ["cuDeviceGetName_v9.name"]);
}

#[test]
fn a_renamed_parameter_keeps_its_rule_in_older_headers() {
    let header = "typedef struct { int n; } R;
        CUresult cuDevSmResourceSplitByCount(unsigned *nbGroups, R *remaining);";
    let api = Invented::new().release("12.4", header).analyze().unwrap();
    assert_eq!(pointers(&api, "cuDevSmResourceSplitByCount")[1], "remaining: out one nullable");
}

#[test]
fn each_version_of_a_function_gets_the_rules_for_its_own_parameters() {
    assert_eq!(
        pointers(&REAL_API, "cuGraphInstantiate_v2"),
        [
            "phGraphExec: out one",
            "phErrorNode: out one nullable",
            "logBuffer: out bytes(bufferSize) nullable"
        ]
    );
    assert_eq!(pointers(&REAL_API, "cuCtxCreate_v2"), ["pctx: out one"]);
    assert_eq!(pointers(&REAL_API, "cuCtxCreate_v4")[1], "ctxCreateParams: in one nullable");
    for name in ["CUDA_KERNEL_NODE_PARAMS_v1", "CUDA_KERNEL_NODE_PARAMS_v3"] {
        assert_eq!(field(&REAL_API, name, &["extra"]).unwrap(), "in unchecked nullable");
    }
}

/// The driver reads such a count before it overwrites it, so it can be neither absent nor unset.
#[test]
fn a_capacity_behind_a_pointer_is_required_and_read() {
    let mut checked = 0;
    for function in REAL_API.functions.values() {
        let parameters = &function.signature.parameters;
        for count in parameters.iter().filter_map(|p| p.pointer.as_ref()?.extent.count()) {
            let count = parameters.iter().find(|parameter| parameter.name == count).unwrap();
            if let Some(pointer) = &count.pointer {
                let found = (pointer.direction, pointer.nullable, &pointer.extent);
                assert_eq!(
                    found,
                    (Direction::InOut, false, &Extent::Fixed(1)),
                    "{}",
                    function.name
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 10);
}
