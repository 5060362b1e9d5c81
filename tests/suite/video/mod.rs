//! Video input and output, through the real ffmpeg. `EFFUSE_FFMPEG` selects another version of it.

mod clips;
mod color;
mod output;
mod round_trip;
mod source_clip;
mod timing;
