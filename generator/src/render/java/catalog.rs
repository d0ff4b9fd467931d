//! The tables that the run time reads when something is asked for by name, or goes wrong.

use super::surface::{ApiClass, twin};
use crate::model::{Api, Function, Type, TypeKind, Value};
use crate::render::Files;

/// Resources of class `cubind.internal.Catalog`, which describes their columns.
pub fn render(api: &Api, classes: &[ApiClass<'_>]) -> Files {
    let symbols = |f: &Function| format!("{}\t{}", f.symbol, twin(f).unwrap_or(&f.symbol));
    let mut functions = String::new();
    let mut results = String::new();
    for class in classes {
        let library = &class.library.name;
        for name in &class.names {
            let since = api.since(&name.function.origin);
            let fallback = name.plain.as_ref().and_then(|plain| plain.fallback);
            let symbols = [Some(name.function), fallback].into_iter().flatten().map(symbols);
            let symbols = symbols.collect::<Vec<_>>().join("\t");
            functions += &format!("{}\t{library}\t{since}\t{symbols}\n", name.name);
        }
        let result = api.definition(&Type::named(&class.library.result)).filter(|_| class.is_main);
        if let Some(TypeKind::Enum(result)) = result.map(|definition| &definition.kind) {
            for constant in result.enumerators.iter().filter_map(|name| api.constants.get(name)) {
                if let Value::Int(value) = api.value(constant) {
                    results += &format!("{library} {}\t{}\n", *value as i32, constant.name);
                }
            }
        }
    }
    Files::from([
        ("cubind/internal/functions.tsv".into(), functions),
        ("cubind/internal/results.tsv".into(), results),
    ])
}
