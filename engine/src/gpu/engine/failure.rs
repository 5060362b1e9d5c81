//! Converts wgpu's errors, which it delivers to scopes and callbacks, to results.

use effuse_compiler::error::{Error, Result};
use wgpu::ErrorFilter;

/// The source of an [`Error::Device`].
#[derive(Debug, thiserror::Error)]
pub(super) enum DeviceFailure {
    #[error("the device was lost; start again. {0}")]
    Lost(String),
    #[error("out of memory; use a smaller size or fewer buffers")]
    OutOfMemory(#[source] wgpu::Error),
    #[error(transparent)]
    Rejected(wgpu::Error),
}

impl From<wgpu::Error> for DeviceFailure {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory(error),
            _ => Self::Rejected(error),
        }
    }
}

/// Runs `operation`, and returns any error that it raises on `device` in place of its result.
pub(super) fn capture_errors<T>(device: &wgpu::Device, operation: impl FnOnce() -> Result<T>) -> Result<T> {
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let result = operation();
    let mut first_error = None;
    for scope in scopes.into_iter().rev() {
        first_error = first_error.or(pollster::block_on(scope.pop()));
    }
    match first_error {
        Some(error) => Err(Error::Device(DeviceFailure::from(error).into())),
        None => result,
    }
}
