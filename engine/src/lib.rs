//! Effuse turns a node graph into fused GPU passes, and runs them on wgpu.
//!
//! ```no_run
//! use effuse::{Effect, Engine, Graph};
//!
//! let engine = Engine::headless()?; // Or `Engine::new(&device, &queue)`, on your own device.
//! let mut effect = Effect::new(&engine, &Graph::shipped("rain")?)?;
//! effect.set("rain", 0.6)?;
//! effect.image([1280, 720], 12.0)?.save("rain.png")?; // Or `effect.render(&mut encoder, &target, time)`.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Graph`] is the document. [`compile`] turns it into a [`Plan`], with no GPU. An [`Effect`] runs that plan on
//! an [`Engine`], which holds a device and the resources that effects share on it.
//!
//! The crate root has what a program needs to load and render effects. The modules have the rest:
//!
//! | Module | For |
//! |---|---|
//! | [`graph`], [`edit`] | The parts of a document, and the operations that an editor applies to it |
//! | [`library`] | Node definitions and their ports |
//! | [`compiler`] | Compile options, and the compiler's output beyond the plan |
//! | [`plan`] | The plan as serializable data, for another runtime |
//! | [`gpu`] | Live editing, incremental rendering and readback |
//! | [`media`], `fs`, `export` | Image and video files, safe file output, and code for other engines |
//! | `testing` | Regression tests for graphs |

#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "fs")]
pub mod fs;
pub mod gpu;
pub mod media;
mod shot;
#[cfg(feature = "testing")]
pub mod testing;
#[cfg(feature = "watch")]
mod watch;

pub use effuse_compiler::diagnostic::{Diagnostic, DiagnosticCode, Location};
pub use effuse_compiler::error::{Error, ErrorSource, Result};
pub use effuse_compiler::graph::{Graph, Node, Origin, Param, Type};
pub use effuse_compiler::library::Catalog;
pub use effuse_compiler::options::Options;
pub use effuse_compiler::{compile, edit, graph, limits, open};
pub use effuse_plan::{self as plan, Plan};
pub use {image, serde_json, wgpu};

pub use self::gpu::{Effect, Engine, Target};
pub use self::shot::{Depth, Progress, Shot};
#[cfg(feature = "watch")]
pub use self::watch::Watcher;

/// Compile options, and the compiler's output beyond the plan.
pub mod compiler {
    pub use effuse_compiler::compilation::Compilation;
    pub use effuse_compiler::options::{AdvancedOptions, DeviceProfile, Probe, Transform};
    pub use effuse_compiler::{Inspection, IrSnapshot, dump_ir, inspect_graph};
}

/// Node definitions and their ports.
pub mod library {
    pub use effuse_compiler::library::{Definition, Library, OutputSelection};
    pub use effuse_compiler::port::{Output, Port};
}

/// Compiles the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;
