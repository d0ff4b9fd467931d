//! The Java expression for an [`Amount`].

use super::layout::{self, WIDTH};
use crate::model::{Amount, Formula};

/// Room for the deepest indentation that a check has.
const CASE_WIDTH: usize = WIDTH - 24;

/// The lines of a statement that has the amount between `open` and `close`. `value` gives the Java
/// for a sibling, and `scope` is what goes before the name of a constant.
pub fn statement(
    (open, close): (&str, &str),
    amount: &Amount,
    scope: impl Fn(&str) -> String,
    value: impl Fn(&str) -> String,
) -> Vec<String> {
    // The library refuses a divisor of zero itself.
    let spelt = |formula: &Formula| {
        formula.spelt(|name, divides| match divides {
            true => format!("Math.max(1L, {})", value(name)),
            false => value(name),
        })
    };
    let Some(by) = amount.by.as_deref().filter(|_| !amount.cases.is_empty()) else {
        return vec![format!("{open}{}{close}", spelt(&amount.usually))];
    };
    let mut lines = vec![format!("{open}switch ({}) {{", value(by))];
    for (formula, constants) in &amount.cases {
        let constants: Vec<_> = constants.iter().map(|name| scope(name) + name).collect();
        let case = format!("case {} -> {};", constants.join(", "), spelt(formula));
        let filled = layout::fill(case.split(' '), CASE_WIDTH).into_iter().enumerate();
        lines.extend(filled.map(|(n, line)| format!("{}{line}", " ".repeat(4 + 8 * n.min(1)))));
    }
    lines.push(format!("    default -> {};", spelt(&amount.usually)));
    lines.push(format!("}}{close}"));
    lines
}
