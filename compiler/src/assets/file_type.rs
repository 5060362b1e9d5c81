//! Classifies files by their extension.

use std::path::Path;

/// The extensions of single and animated images.
const IMAGE_EXTENSIONS: [&str; 15] =
    ["png", "apng", "jpg", "jpeg", "jpe", "jfif", "webp", "gif", "tif", "tiff", "bmp", "dib", "tga", "exr", "hdr"];
const VIDEO_EXTENSIONS: [&str; 15] =
    ["mp4", "m4v", "mov", "3gp", "webm", "mkv", "avi", "gif", "ogv", "mpg", "mpeg", "ts", "mts", "m2ts", "y4m"];

/// Returns the extension of `path` in lowercase, or an empty string.
pub fn get_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns whether an image input accepts `path`: an image, a video or a color table.
pub fn is_image(path: &Path) -> bool {
    is_video(path) || is_cube(path) || has_image_extension(path)
}

/// Returns whether `path` names a `.cube` color table.
pub fn is_cube(path: &Path) -> bool {
    get_extension(path) == "cube"
}

/// Returns whether `path` names a video that ffmpeg may read. A GIF is both a video and an image.
pub fn is_video(path: &Path) -> bool {
    VIDEO_EXTENSIONS.contains(&get_extension(path).as_str())
}

pub(super) fn has_image_extension(path: &Path) -> bool {
    IMAGE_EXTENSIONS.contains(&get_extension(path).as_str())
}
