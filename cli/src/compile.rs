//! `effuse compile`.

use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use effuse::Plan;
use effuse::compiler::{IrSnapshot, dump_ir};
use effuse::plan::Pass;
use serde_json::{Value, json};

use crate::arguments::GraphArgs;
use crate::bench::to_milliseconds;

/// Shows a graph's passes, the nodes fused into each, and the work that was hoisted. It needs no GPU
#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    graph: GraphArgs,
    /// Prints JSON, with each pass's WGSL
    #[arg(long, group = "format")]
    json: bool,
    /// Prints each pass's WGSL
    #[arg(long, group = "format")]
    wgsl: bool,
    /// Prints the compiler's IR after each transform that changes it
    #[arg(long, group = "format")]
    ir: bool,
    /// Compiles for a software adapter, whose costs differ from a GPU's
    #[arg(long)]
    software: bool,
}

impl Compile {
    pub fn run(&self, output: &mut impl Write) -> Result<()> {
        let (graph, mut options) = self.graph.open_graph()?;
        options.advanced.device.is_software = self.software;
        options.advanced.device.has_storage_buffers = !self.software;
        if self.ir {
            return write_snapshots(output, dump_ir(&graph, &options)?);
        }

        let start_time = Instant::now();
        let plan = effuse::compile(&graph, &options)?;
        // The reported time includes assembling the complete WGSL of each pass.
        let modules: Vec<String> = plan.passes.iter().map(Pass::to_wgsl).collect();
        let compile_ms = to_milliseconds(start_time.elapsed());

        if self.json {
            writeln!(output, "{:#}", build_json_report(&plan, modules, compile_ms))?;
        } else if self.wgsl {
            write!(output, "{}", plan.format_wgsl_listing())?;
        } else {
            writeln!(output, "{plan}\nCompiled in {compile_ms:.2} ms.")?;
        }
        Ok(())
    }
}

/// Writes each of `snapshots` that differs from the one before it.
fn write_snapshots(output: &mut impl Write, mut snapshots: Vec<IrSnapshot>) -> Result<()> {
    snapshots.dedup_by(|snapshot, previous| snapshot.text == previous.text);
    for snapshot in snapshots {
        writeln!(output, "{snapshot}")?;
    }
    Ok(())
}

/// `modules` holds the WGSL of each pass of `plan`.
fn build_json_report(plan: &Plan, modules: Vec<String>, compile_ms: f64) -> Value {
    let mut passes = Vec::new();
    let mut helpers = Vec::new();
    for (pass, wgsl) in plan.passes.iter().zip(modules) {
        let list = if pass.is_helper { &mut helpers } else { &mut passes };
        list.push(json!({
            "wgsl": wgsl,
            "reason": pass.reason,
            "nodes": pass.nodes,
            "writes": plan.describe_target(pass),
            "cost": pass.cost,
        }));
    }
    json!({ "passes": passes, "helpers": helpers, "per_frame_nodes": plan.per_frame_nodes, "compile_ms": compile_ms })
}
