//! Waits for a device's verdict on some calls.
//!
//! A browser may tell of an invalid call after it has told of the frame's completion, which would pass a broken first
//! frame as good.

use wgpu::{ErrorFilter, ErrorScopeGuard};

use crate::{Gpu, device::fault_of};

/// The calls that are made while this is held.
pub struct Checked(ErrorScopeGuard);

impl Gpu {
    /// Starts to watch calls.
    pub fn check(&self) -> Checked {
        Checked(self.device.push_error_scope(ErrorFilter::Validation))
    }

    /// Once this returns, [`Self::fault`] has any that those calls caused.
    pub async fn verdict(&self, Checked(scope): Checked) {
        if let Some(error) = scope.pop().await {
            self.fault.get_or_init(|| fault_of(error));
        }
    }
}
