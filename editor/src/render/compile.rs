//! Creates the effects that the editor renders.

use effuse::compiler::Probe;
use effuse::{Effect, Engine, Options, Result, Type};

use super::snapshot::Snapshot;

/// Returns options under which literals are uniforms, so that changing one needs no compile.
pub fn create_live_options(engine: &Engine, snapshot: &Snapshot, probe: Option<Probe>) -> Options {
    Options::from_catalog(snapshot.catalog.clone())
        .with_device(engine.get_device_profile())
        .with_live_literals(true)
        .with_probe(probe)
}

/// Binds the test card to each image parameter that has no default, since the editor has no host to supply an image.
pub fn bind_placeholder_images(effect: &mut Effect) -> Result<()> {
    let params = effect.get_graph().params.clone();
    for (name, param) in &params {
        if param.ty == Some(Type::Image) && param.default.is_none() {
            effect.set_image(name, effuse::media::create_test_pattern())?;
        }
    }
    Ok(())
}
