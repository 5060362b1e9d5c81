//! A hand-written plan for the unit tests. Its shader code is placeholder text.
//!
//! | Pass | Writes | Reads | Depends on |
//! |---|---|---|---|
//! | 0 | texture 0, cached | the image, magnified if the output is wider | `gain` |
//! | 1 | texture 1, transient: a scene with one mesh, mirrored if `gain` is negative | | the time |
//! | 2 | texture 2, feedback | its previous copy | |
//! | 3 | the output, in tiles, while the time is below 10 | textures 0 to 2 | |
//! | 4 | the output, as the fallback for pass 3 | texture 2 | |

use crate::{FrameInputs, ImageInput, OutputTarget, Plan};

pub const FIXTURE_JSON: &str = include_str!("fixture.json");

pub fn load_fixture() -> Plan {
    Plan::from_json(FIXTURE_JSON).unwrap()
}

/// Returns inputs at time 0 with `gain` = 1, an output of 64x40, and an unchanged image of 100x100.
pub fn create_inputs() -> FrameInputs<'static> {
    let images = &[ImageInput { size: [100, 100], has_changed: false }];
    FrameInputs { parameters: &[1.0], images, ..FrameInputs::new(OutputTarget::new([64, 40])) }
}
