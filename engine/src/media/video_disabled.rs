//! Video is not available, since the cargo feature `video` is disabled.

use effuse_compiler::assets::Asset;
use effuse_compiler::error::{Error, Result};

/// It has no values: opening a video always fails.
pub(crate) enum VideoDecoder {}

impl VideoDecoder {
    pub fn open(file: &Asset) -> Result<Self> {
        Err(Error::file(&file.path, "reading video needs Effuse's cargo feature `video`"))
    }

    pub fn open_data(file: &Asset) -> Result<Self> {
        Self::open(file)
    }

    pub fn get_size(&self) -> [u32; 2] {
        match *self {}
    }

    pub fn is_opaque(&self) -> bool {
        match *self {}
    }

    pub fn advance(&mut self, _time: f64) -> Result<Option<&[u8]>> {
        match *self {}
    }
}
