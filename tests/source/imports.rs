//! Which files of a crate each file takes names from. A name that is re-exported is traced to the file that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Ident, ItemMod, ItemUse, UseTree, Visibility};

/// A path's segments. That of a module starts below the crate's root.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// What each `use` at the top of the file brings in, by the name that it gets.
    imported: BTreeMap<String, Segments>,
    /// Every path that the file has, in a `use` or in its code.
    paths: Vec<Segments>,
    children: Vec<String>,
    /// How many inline modules are around the item being visited.
    depth: usize,
}

impl Module {
    fn add_path(&mut self, path: Segments) {
        // Out of an inline module, `super` is still this file.
        let own_supers = path.iter().take(self.depth).take_while(|segment| *segment == "super").count();
        self.paths.push(path[own_supers..].to_vec());
    }

    fn add_use(&mut self, tree: &UseTree, prefix: &[String]) {
        let longer = |last: &Ident| [prefix, &[last.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(path) => return self.add_use(&path.tree, &longer(&path.ident)),
            UseTree::Group(group) => return group.items.iter().for_each(|item| self.add_use(item, prefix)),
            UseTree::Glob(_) => return self.add_path(prefix.to_vec()),
            UseTree::Name(name) if name.ident == "self" => (prefix.last().unwrap().clone(), prefix.to_vec()),
            UseTree::Name(name) => (name.ident.to_string(), longer(&name.ident)),
            UseTree::Rename(rename) => (rename.rename.to_string(), longer(&rename.ident)),
        };
        if self.depth == 0 {
            self.imported.insert(name, path.clone());
        }
        self.add_path(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(&item.tree, &[]);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.add_path(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident == "tests" {
            return;
        }
        if item.content.is_none() {
            self.children.push(item.ident.to_string());
        } else {
            self.depth += 1;
            visit::visit_item_mod(self, item);
            self.depth -= 1;
        }
    }

    /// `pub(super)` takes no name from anywhere.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    /// Reads a module's file, and those of its children, which are in `folder`.
    fn read(&mut self, name: Segments, file: PathBuf, folder: &Path) {
        let syntax = syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap();
        let mut module = Module { file, ..Module::default() };
        module.visit_file(&syntax);
        for child in &module.children {
            let beside = folder.join(format!("{child}.rs"));
            let file = if beside.exists() { beside } else { folder.join(child).join("mod.rs") };
            self.read([&name[..], std::slice::from_ref(child)].concat(), file, &folder.join(child));
        }
        self.0.insert(name, module);
    }

    /// The module that defines what `path` names within `module`. Another crate's name leads nowhere else.
    fn definer(&self, module: &[String], path: &[String]) -> Segments {
        let Some((first, rest)) = path.split_first() else { return module.to_vec() };
        let own = &self.0[module];
        match first.as_str() {
            "crate" => self.definer(&[], rest),
            "self" => self.definer(module, rest),
            "super" => self.definer(&module[..module.len() - 1], rest),
            _ if own.children.contains(first) => self.definer(&[module, &path[..1]].concat(), rest),
            _ => match own.imported.get(first).filter(|source| source[0] != *first) {
                Some(source) => self.definer(module, &[source, rest].concat()),
                None => module.to_vec(),
            },
        }
    }
}

/// For each file of the crate whose root is `root`, the other files that it imports from.
pub fn by_file(root: &Path) -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
    let mut modules = Crate(BTreeMap::new());
    modules.read(vec![], root.to_owned(), root.parent().unwrap());
    let imports = |name: &Segments, module: &Module| {
        let definers = module.paths.iter().map(|path| modules.definer(name, path));
        definers.filter(|definer| definer != name).map(|definer| modules.0[&definer].file.clone()).collect()
    };
    modules.0.iter().map(|(name, module)| (module.file.clone(), imports(name, module))).collect()
}
