//! Parses the modules of a crate, and resolves each path in them to the module that defines its item.

use std::collections::BTreeMap;
use std::path::Path;

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, ItemMod, ItemUse, Macro, Token, UseTree};

/// The names from the crate root to a module. The root's path is empty.
pub type ModulePath = Vec<String>;
/// The segments of a path as the source spells it, such as `["super", "op", "Op"]`.
pub type SourcePath = Vec<String>;

/// The modules of one crate, without those that only tests compile.
#[derive(Default)]
pub struct CrateSource {
    pub modules: BTreeMap<ModulePath, Module>,
}

#[derive(Default)]
pub struct Module {
    /// Every imported or qualified path.
    pub used_paths: Vec<SourcePath>,
    /// The path behind each name that a `use` declaration binds.
    imports: BTreeMap<String, SourcePath>,
}

impl CrateSource {
    pub fn load(root_file: &Path) -> Self {
        let mut crate_source = Self::default();
        crate_source.add_module(ModulePath::new(), &parse_file(root_file), root_file.parent().unwrap());
        crate_source
    }

    /// Adds the module that consists of `items`, and its submodules, whose files are in `directory`.
    fn add_module(&mut self, module_path: ModulePath, items: &[Item], directory: &Path) {
        let mut module = Module::default();
        for item in items {
            match item {
                Item::Mod(submodule) if submodule.attrs.iter().any(is_test_attribute) => {}
                Item::Mod(submodule) => self.add_submodule(&module_path, submodule, directory),
                _ => module.visit_item(item),
            }
        }
        self.modules.insert(module_path, module);
    }

    fn add_submodule(&mut self, parent_path: &[String], submodule: &ItemMod, parent_directory: &Path) {
        let name = submodule.ident.to_string();
        let directory = parent_directory.join(&name);
        let module_path = [parent_path, &[name]].concat();
        if let Some((_, items)) = &submodule.content {
            return self.add_module(module_path, items, &directory);
        }
        let named_file = directory.with_extension("rs");
        let file = if named_file.exists() { named_file } else { directory.join("mod.rs") };
        self.add_module(module_path, &parse_file(&file), &directory);
    }

    /// Returns the module that defines the item which `path` names in the module `scope`, following re-exports.
    ///
    /// An item of another crate counts as defined by the module that imports it, and so does one from a glob import.
    pub fn find_defining_module(&self, scope: &[String], path: &[String]) -> ModulePath {
        let Some((name, rest)) = path.split_first() else { return scope.to_vec() };
        let child_path = [scope, std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => self.find_defining_module(&[], rest),
            "super" => self.find_defining_module(&scope[..scope.len() - 1], rest),
            "self" => self.find_defining_module(scope, rest),
            _ if self.modules.contains_key(&child_path) => self.find_defining_module(&child_path, rest),
            _ => match self.modules[scope].imports.get(name) {
                // An import such as `use bitflags::bitflags` starts with its own name, which is another crate's.
                Some(import) if import[0] != *name => self.find_defining_module(scope, &[import, rest].concat()),
                _ => scope.to_vec(),
            },
        }
    }
}

impl Module {
    fn add_imports(&mut self, prefix: &[String], tree: &UseTree) {
        let append = |segment: &syn::Ident| [prefix, &[segment.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_imports(&append(&path.ident), &path.tree),
            UseTree::Group(group) => {
                for subtree in &group.items {
                    self.add_imports(prefix, subtree);
                }
            }
            UseTree::Name(leaf) if leaf.ident == "self" => self.add_import(&prefix[prefix.len() - 1], prefix.to_vec()),
            UseTree::Name(leaf) => self.add_import(&leaf.ident.to_string(), append(&leaf.ident)),
            UseTree::Rename(leaf) => self.add_import(&leaf.rename.to_string(), append(&leaf.ident)),
            UseTree::Glob(_) => self.used_paths.push(prefix.to_vec()),
        }
    }

    fn add_import(&mut self, name: &str, path: SourcePath) {
        self.used_paths.push(path.clone());
        self.imports.insert(name.to_owned(), path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_imports(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A single name is local, or comes from an import.
        if path.segments.len() > 1 {
            self.used_paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// Visits the arguments of macros that take expressions, such as `format!` and `assert!`.
    fn visit_macro(&mut self, invocation: &Macro) {
        self.visit_path(&invocation.path);
        if let Ok(arguments) = invocation.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
            for argument in &arguments {
                self.visit_expr(argument);
            }
        }
    }
}

fn parse_file(path: &Path) -> Vec<Item> {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display())).items
}

/// Returns whether `attribute` is `#[cfg(test)]`.
fn is_test_attribute(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
}
