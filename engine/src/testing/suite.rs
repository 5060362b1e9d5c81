//! Runs the checks of each graph.

use std::path::{Path, PathBuf};

use effuse_compiler::error::Result;
use effuse_compiler::graph::Graph;
use effuse_compiler::options::Options;
use effuse_plan::Plan;

use super::cases::{list_test_cases, render_test_case};
use super::compare::Tolerance;
use super::discovery::find_graph_files;
use super::outcome::Outcome;
use super::references::References;
use super::report::{Check, Report};
use super::settings::{CodeSnapshot, Settings};
use crate::gpu::Engine;

const PLAN_FILE_NAME: &str = "plan.txt";
const WGSL_FILE_NAME: &str = "passes.wgsl";
/// The first line of a pass summary. The images beside it come from the plan for the adapter that renders them.
const SUMMARY_HEADING: &str = "Compiled for a GPU with WebGPU's default limits";

/// The configuration of a test run.
#[derive(Clone, Debug)]
pub struct Suite {
    /// The engine that renders the images. With `None`, only plans and WGSL are checked.
    pub engine: Option<Engine>,
    /// Whether a reference that is missing or differs is written.
    pub updates_references: bool,
}

/// A graph file, compiled for the default device profile so that its plan is the same on every machine.
struct CompiledGraph {
    path: PathBuf,
    graph: Graph,
    plan: Plan,
}

impl CompiledGraph {
    fn from_file(path: &Path) -> Result<Self> {
        let graph = effuse_compiler::open(path)?;
        let plan = effuse_compiler::compile(&graph, &Options::default())?;
        Ok(Self { path: path.to_owned(), graph, plan })
    }
}

impl Suite {
    /// Checks the graph files in `paths`, and every graph under the directories in `paths`.
    ///
    /// # Errors
    ///
    /// Fails if a path cannot be read or no graph is found. An invalid graph is a failed check, not an error.
    pub fn run(&self, paths: &[PathBuf]) -> Result<Report> {
        let graph_paths = find_graph_files(paths)?;
        let compile_results: Vec<_> = graph_paths.iter().map(|path| CompiledGraph::from_file(path)).collect();
        let dependencies = list_dependencies(compile_results.iter().flatten());
        let mut report = Report::default();
        for (path, compile_result) in graph_paths.iter().zip(compile_results) {
            // A subgraph file may output a mesh or require an input. The graphs that use it test it.
            if compile_result.is_err() && !paths.contains(path) && is_only_a_dependency(path, &dependencies) {
                continue;
            }
            match compile_result.and_then(|compiled| self.check_graph(&compiled)) {
                Ok(checks) => report.checks.extend(checks),
                Err(error) => report.checks.push(Check::new(path, "graph", error.into())),
            }
        }
        Ok(report)
    }

    fn check_graph(&self, compiled: &CompiledGraph) -> Result<Vec<Check>> {
        let settings = Settings::load_nearest(&compiled.graph.origin.path)?;
        let references = References::new(&compiled.path, &compiled.graph, &compiled.plan, self.updates_references);
        let mut checks = check_code(compiled, &references, settings.code_snapshot)?;
        let Some(engine) = &self.engine else { return Ok(checks) };
        let image_checks = check_images(engine, compiled, &references, settings.tolerance)?;
        if settings.allows_code_changes && image_checks.iter().all(|check| check.outcome.is_pass()) {
            for check in &mut checks {
                if matches!(check.outcome, Outcome::TextChanged(_)) {
                    check.outcome = Outcome::Allowed;
                }
            }
        }
        checks.extend(image_checks);
        Ok(checks)
    }
}

/// Returns the canonical path of every existing file that one of `graphs` reads.
fn list_dependencies<'a>(graphs: impl Iterator<Item = &'a CompiledGraph>) -> Vec<PathBuf> {
    let files = graphs.flat_map(|compiled| &compiled.plan.files);
    files.filter_map(|file| file.canonicalize().ok()).collect()
}

/// Returns whether the graph at `path` is one of `dependencies`, and has no references of its own.
fn is_only_a_dependency(path: &Path, dependencies: &[PathBuf]) -> bool {
    !References::exist_for(path) && path.canonicalize().is_ok_and(|path| dependencies.contains(&path))
}

fn check_code(compiled: &CompiledGraph, references: &References, snapshot: CodeSnapshot) -> Result<Vec<Check>> {
    let CompiledGraph { path, plan, .. } = compiled;
    match snapshot {
        CodeSnapshot::Full => {
            let plan_outcome = references.check_text(PLAN_FILE_NAME, &format!("{plan}\n{}", plan.format_details()))?;
            let wgsl_outcome = references.check_text(WGSL_FILE_NAME, &plan.format_wgsl_listing())?;
            Ok(vec![Check::new(path, "plan", plan_outcome), Check::new(path, "WGSL", wgsl_outcome)])
        }
        CodeSnapshot::Summary => {
            let plan_outcome = references.check_text(PLAN_FILE_NAME, &format!("{SUMMARY_HEADING}\n\n{plan}"))?;
            references.remove_obsolete_text(WGSL_FILE_NAME)?;
            Ok(vec![Check::new(path, "plan", plan_outcome)])
        }
    }
}

fn check_images(
    engine: &Engine,
    compiled: &CompiledGraph,
    references: &References,
    tolerance: Tolerance,
) -> Result<Vec<Check>> {
    let cases = list_test_cases(&compiled.graph, &compiled.plan);
    let mut checks = Vec::new();
    for (case_name, case) in &cases {
        let outcome = render_test_case(engine, &compiled.graph, case).and_then(|rendered| {
            let adapter = rendered.depends_on_adapter.then(|| engine.get_adapter_info());
            references.check_image(case_name, adapter, &rendered.image, tolerance)
        });
        checks.push(Check::new(&compiled.path, format!("image {case_name}"), outcome.unwrap_or_else(Outcome::from)));
    }
    references.remove_obsolete_images(cases.iter().map(|(case_name, _)| case_name.as_str()))?;
    Ok(checks)
}
