//! Clang's sizes, alignments and offsets, read from the layout assertions that bindgen writes.

use std::collections::HashMap;

use syn::{Expr, Item, Lit, Stmt};

use super::types::integer;

/// Each number by its assertion's label.
pub struct Layouts(HashMap<String, u64>);

impl Layouts {
    pub fn read(file: &syn::File) -> Self {
        let blocks = file.items.iter().filter_map(|item| match item {
            Item::Const(syn::ItemConst { expr, .. }) => match &**expr {
                Expr::Block(block) => Some(&block.block.stmts),
                _ => None,
            },
            _ => None,
        });
        Self(blocks.flatten().filter_map(assertion).collect())
    }

    /// `None` for a struct that is only declared.
    pub fn size_and_align(&self, record: &syn::Ident) -> Option<(u64, u64)> {
        let size = self.0.get(&format!("Size of {record}"))?;
        Some((*size, *self.0.get(&format!("Alignment of {record}"))?))
    }

    /// `None` for a member that has no name in C.
    pub fn offset(&self, record: &syn::Ident, field: &syn::Ident) -> Option<u64> {
        self.0.get(&format!("Offset of field: {record}::{field}")).copied()
    }
}

/// Reads `["label"][what_rust_computes - what_clang_says];`.
fn assertion(statement: &Stmt) -> Option<(String, u64)> {
    let Stmt::Expr(Expr::Index(index), _) = statement else { return None };
    let (Expr::Array(labels), Expr::Binary(difference)) = (&*index.expr, &*index.index) else {
        return None;
    };
    let Expr::Lit(syn::ExprLit { lit: Lit::Str(label), .. }) = labels.elems.first()? else {
        return None;
    };
    Some((label.value(), integer(&difference.right)?.try_into().ok()?))
}
