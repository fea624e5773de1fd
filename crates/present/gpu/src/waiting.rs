//! Waits for buffers to be mapped, which is how the CPU learns that the GPU is done with them.
//!
//! Invariant: every callback runs once, in the order given, even after a fault.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use crate::Gpu;

/// `Send` natively, where callbacks run on another thread; anything in a browser.
#[cfg(not(target_arch = "wasm32"))]
pub trait MaybeSend: Send {}
#[cfg(not(target_arch = "wasm32"))]
impl<T: Send> MaybeSend for T {}

/// `Send` natively, where callbacks run on another thread; anything in a browser.
#[cfg(target_arch = "wasm32")]
pub trait MaybeSend {}
#[cfg(target_arch = "wasm32")]
impl<T> MaybeSend for T {}

/// It is told whether its buffer was mapped.
trait Callback: FnOnce(bool) + MaybeSend {}
impl<T: FnOnce(bool) + MaybeSend> Callback for T {}

/// A shared handle to the callbacks that wait.
#[derive(Clone, Default)]
pub(crate) struct Line(Arc<Mutex<Waiting>>);

#[derive(Default)]
struct Waiting {
    /// Each with its answer, once that has come.
    callbacks: VecDeque<(Box<dyn Callback>, Option<bool>)>,
    /// How many have left the line.
    retired: u64,
}

impl Line {
    /// Tells every callback that its buffer will never be mapped.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn abandon(&self) {
        let mut waiting = lock(&self.0);
        waiting.callbacks.iter_mut().for_each(|(_, answer)| _ = answer.get_or_insert(false));
        waiting.retire();
    }
}

impl Waiting {
    fn retire(&mut self) {
        while let Some((callback, Some(mapped))) = self.callbacks.pop_front_if(|(_, answer)| answer.is_some()) {
            self.retired += 1;
            callback(mapped);
        }
    }
}

impl Gpu {
    /// Maps `buffer` for reading once the GPU is done with it, and tells `callback` whether that worked.
    pub(crate) fn when_mapped(&self, buffer: &wgpu::Buffer, callback: impl FnOnce(bool) + MaybeSend + 'static) {
        let line = self.line.clone();
        let ticket = {
            let mut waiting = lock(&line.0);
            waiting.callbacks.push_back((Box::new(callback), None));
            waiting.retired + waiting.callbacks.len() as u64 - 1
        };
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            let mut waiting = lock(&line.0);
            // It has left already if it was abandoned.
            if let Some(place) = ticket.checked_sub(waiting.retired) {
                waiting.callbacks[place as usize].1 = Some(result.is_ok());
                waiting.retire();
            }
        });
        #[cfg(not(target_arch = "wasm32"))]
        self.poller.wake();
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
