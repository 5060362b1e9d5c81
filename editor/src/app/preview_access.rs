//! The state of the preview, for tests and benchmarks.

use effuse::image::RgbaImage;

use super::Editor;

impl Editor {
    /// Reads back the latest frame of the preview, at the size at which it was rendered. It waits for the device.
    ///
    /// Returns `None` before the first frame. Unless [`Editor::is_idle`], the frame may be partly overwritten.
    pub fn read_preview_image(&self) -> effuse::Result<Option<RgbaImage>> {
        match self.get_workspace().and_then(|workspace| workspace.get_rendering().get_frame_target()) {
            Some(target) => Ok(Some(target.read_image()?.into_rgba8())),
            None => Ok(None),
        }
    }

    /// Returns whether the preview and the thumbnails are up to date with the document.
    pub fn is_idle(&self) -> bool {
        self.get_workspace().is_none_or(|workspace| workspace.get_rendering().is_idle(workspace.get_session()))
    }

    /// Returns the number of times that the preview has compiled the open document.
    pub fn get_compilation_count(&self) -> u64 {
        self.get_workspace().map_or(0, |workspace| workspace.get_rendering().get_compilation_count())
    }

    /// Returns the number of frames that the preview has displayed of the open document.
    pub fn get_preview_frame_count(&self) -> u64 {
        self.get_workspace().map_or(0, |workspace| workspace.get_rendering().get_frame_count())
    }
}
