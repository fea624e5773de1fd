//! A profile in Chrome's trace event format, which Perfetto opens.
//!
//! Invariant: slices nest on every track. Times are whole microseconds, so a reader's rounding cannot undo that.

use oriel_core::{Value, json};

use crate::Profile;

const GPU: &str = "gpu (lengths measured, starts not)";

fn microseconds(ms: f64) -> i64 {
    (ms * 1e3).round() as i64
}

impl Profile {
    /// The trace's JSON.
    pub fn trace(&self) -> String {
        // Tracks are numbered from 1, since 0 is the idle thread's.
        let (frames, gpu) = (1, self.threads.len() + 2);
        let has_gpu = self.frames.iter().any(|frame| frame.passes().is_some());
        let tracks =
            ["frames"].into_iter().chain(self.threads.iter().map(String::as_str)).chain(has_gpu.then_some(GPU));
        let about = |name, tid: usize, args| json!({ "ph": "M", "pid": 1, "tid": tid, "name": name, "args": args });
        let mut events =
            vec![about("process_name", 1, json!({ "name": format!("Oriel ({})", self.host) })).to_string()];
        events.extend(
            (1..).zip(tracks).map(|(tid, name)| about("thread_name", tid, json!({ "name": name })).to_string()),
        );
        let mut slice = |tid: usize, kind: Value, name: &str, [start, end]: [i64; 2], args: Value| {
            let (ts, dur) = (start, end - start);
            let event = json!({ "ph": "X", "pid": 1, "tid": tid, "cat": kind, "name": name, "ts": ts, "dur": dur, "args": args });
            events.push(event.to_string());
        };

        let mut gpu_free = 0i64;
        for (number, frame) in self.frames.iter().enumerate() {
            let receipt = frame.receipt.as_ref();
            let args = json!({
                "tick": frame.tick, "receipt": receipt.map(|it| it.frame), "completedMs": receipt.map(|it| it.completed),
                "draws": receipt.map(|it| it.draws), "uploadedBytes": receipt.map(|it| it.uploaded_bytes),
            });
            slice(frames, "frame".into(), &format!("frame {number}"), [frame.start, frame.end].map(microseconds), args);
            for event in &frame.events {
                let (label, span) = (&event.label, [event.start, event.end].map(microseconds));
                slice(
                    event.thread + 2,
                    json!(label.kind),
                    &label.name,
                    span,
                    json!({ "frame": number, "within": label.within }),
                );
            }
            let Some(receipt) = receipt else { continue };
            gpu_free = gpu_free.max(microseconds(receipt.submitted));
            for (name, ms) in receipt.passes.iter().flatten() {
                let span = [gpu_free, gpu_free.saturating_add(microseconds(*ms))];
                slice(gpu, "pass".into(), name, span, json!({ "frame": number, "receipt": receipt.frame }));
                gpu_free = span[1];
            }
        }
        format!(r#"{{"displayTimeUnit":"ms","otherData":{},"traceEvents":[{}]}}"#, self.about(), events.join(",\n"))
    }
}
