//! Named streams, which give a script the numbers that they would give Rust.

use oriel_core::Result;
use oriel_ecs::{Random, Stream};

use crate::{Context, functions};

fn stream<'a>(cx: &'a mut Context, name: &str) -> Result<Stream<'a>> {
    Ok(cx.world_mut()?.resource_mut::<Random>()?.stream(name))
}

functions! { random:
    /// From 0 up to, but not including, 1.
    fn f32(cx, name: String) -> f64 {
        Ok(stream(cx, &name)?.f32().into())
    }

    /// From 0 up to, but not including, 1.
    fn f64(cx, name: String) -> f64 {
        Ok(stream(cx, &name)?.f64())
    }

    /// A number between two others.
    fn range(cx, name: String, start: f64, end: f64) -> f64 {
        Ok(stream(cx, &name)?.range(start as f32..end as f32).into())
    }

    /// A whole number from 0 up to, but not including, `count`.
    fn below(cx, name: String, count: u32) -> u32 {
        Ok(stream(cx, &name)?.below(count))
    }

    /// True with this probability.
    fn chance(cx, name: String, probability: f64) -> bool {
        Ok(stream(cx, &name)?.chance(probability as f32))
    }
}
