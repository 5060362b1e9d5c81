//! The checks that every fuzz target applies to a graph.

use std::io::ErrorKind;
use std::path::Path;

use effuse::compiler::DeviceProfile;
use effuse::{Graph, Options, Origin};
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Returns an origin at which the only file is `node.wgsl`, with the contents `node_file`.
pub fn create_origin(node_file: &[u8]) -> Origin {
    let contents = node_file.to_vec();
    let read_file = move |path: &Path| {
        if path.ends_with("node.wgsl") { Ok(contents.clone()) } else { Err(ErrorKind::NotFound.into()) }
    };
    Origin::new("graph.json", read_file)
}

/// Panics unless `graph` compiles to valid WGSL, or fails with an error that is not internal. The low three bits of
/// `configuration` select the options.
pub fn check_graph(graph: &Graph, configuration: usize) {
    let [is_software, forces_transforms, has_live_literals] = [0, 1, 2].map(|bit| (configuration >> bit) & 1 == 1);
    let device = DeviceProfile { is_software, has_storage_buffers: !is_software, ..DeviceProfile::default() };
    let options = Options::default()
        .with_device(device)
        .with_forced_transforms(forces_transforms)
        .with_live_literals(has_live_literals);
    match effuse::compile(graph, &options) {
        Ok(plan) => {
            for pass in &plan.passes {
                assert_valid_wgsl(&pass.to_wgsl());
            }
        }
        Err(error) => {
            for diagnostic in error.into_diagnostics() {
                let report = diagnostic.to_string();
                assert!(!report.is_empty());
                assert_ne!(diagnostic.code, effuse::DiagnosticCode::Internal, "{report}");
            }
        }
    }
}

fn assert_valid_wgsl(wgsl: &str) {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    if let Err(error) = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module) {
        panic!("{}", error.emit_to_string(wgsl));
    }
}
