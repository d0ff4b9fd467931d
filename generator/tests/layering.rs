//! No two modules of the generator import each other, directly or through others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::{Item, UseTree};

type Module = Vec<String>;

/// Each module, with every path that it imports.
fn read(file: &Path, module: Module, imports: &mut BTreeMap<Module, Vec<Module>>) {
    let mut paths = Vec::new();
    for item in syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items {
        match item {
            Item::Use(import) => flatten(&import.tree, module.clone(), &mut paths),
            Item::Mod(child) if child.content.is_none() => {
                let name = child.ident.to_string();
                let places = [format!("{name}.rs"), format!("{name}/mod.rs")];
                let file = places.iter().map(|it| file.with_file_name(it)).find(|it| it.exists());
                read(&file.unwrap(), [module.clone(), vec![name]].concat(), imports);
            }
            _ => {}
        }
    }
    imports.insert(module, paths);
}

fn flatten(tree: &UseTree, mut path: Module, paths: &mut Vec<Module>) {
    match tree {
        UseTree::Path(step) => {
            match step.ident.to_string().as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                name => path.push(name.to_owned()),
            }
            flatten(&step.tree, path, paths);
        }
        UseTree::Group(group) => group.items.iter().for_each(|it| flatten(it, path.clone(), paths)),
        UseTree::Name(name) => paths.push([path, vec![name.ident.to_string()]].concat()),
        UseTree::Rename(_) | UseTree::Glob(_) => paths.push(path),
    }
}

/// The modules that lie on a cycle. An import counts for the two siblings that hold its ends, so a
/// module may use its parent's types.
fn on_cycles(imports: &BTreeMap<Module, Vec<Module>>) -> BTreeSet<String> {
    let mut edges = BTreeSet::new();
    for (from, paths) in imports {
        for to in paths {
            let depth = 1 + from.iter().zip(to).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (from.get(..depth), to.get(..depth))
                && imports.contains_key(to)
            {
                edges.insert((from.join("::"), to.join("::")));
            }
        }
    }
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| ends.contains(from) && starts.contains(to));
        if edges.len() == before {
            return starts;
        }
    }
}

#[test]
fn imports_lead_only_downwards() {
    let mut imports = BTreeMap::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("generator/src/lib.rs");
    read(&root, Vec::new(), &mut imports);
    assert_eq!(on_cycles(&imports), BTreeSet::new());

    imports.get_mut(&vec!["model".to_owned()]).unwrap().push(vec!["manifest".to_owned()]);
    assert!(on_cycles(&imports).contains("manifest"));
}
