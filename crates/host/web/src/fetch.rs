//! A cooked folder on a web server.
//!
//! Invariant: a file is fetched whole and once, and ranges are cut from it here, since many hosts ignore `Range`.
//! It stays outside wasm memory, which never shrinks. Only a file that is read with no range, as the catalog is, can
//! change, so that is fetched each time.

use std::{cell::RefCell, ops::Range, rc::Rc};

use js_sys::{Promise, Uint8Array};
use oriel_assets::{Catalog, Reading, Source};
use oriel_core::{Error, Result, SortedMap, codes};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::Response;

#[wasm_bindgen]
extern "C" {
    fn fetch(address: &str) -> Promise;
    #[wasm_bindgen(js_name = String)]
    fn to_text(value: &JsValue) -> String;
}

pub struct Remote {
    /// The catalog's address, up to its usual name. A build puts a hash after the folder's slash.
    cooked: String,
    /// Each resolves to an `ArrayBuffer`, or rejects with an error as JSON.
    files: Rc<RefCell<SortedMap<String, Promise>>>,
}

impl Remote {
    pub fn new(cooked: String) -> Self {
        Self { cooked, files: Rc::default() }
    }

    fn start(&self, file: &str) -> Promise {
        let start = self.cooked.trim_end_matches(|letter| letter != '/' && file != Catalog::FILE);
        let (address, file, files) = (format!("{start}{file}"), file.to_owned(), self.files.clone());
        future_to_promise(async move {
            download(&address).await.map_err(|error| {
                // The next read tries again.
                files.borrow_mut().remove(&file);
                serde_json::to_string(&error).expect("errors are plain data").into()
            })
        })
    }
}

impl Source for Remote {
    fn read(&self, file: &str, range: Option<Range<u64>>) -> Reading {
        if range.is_none() {
            self.files.borrow_mut().remove(file);
        }
        // Made before the first poll, so that every read of a file is ready as soon as the file is.
        let whole =
            JsFuture::from(self.files.borrow_mut().entry(file.into()).or_insert_with(|| self.start(file)).clone());
        Box::pin(async move {
            let rejected =
                |error| serde_json::from_slice::<Error>(to_text(&error).as_bytes()).expect("`start` wrote it");
            let bytes = Uint8Array::new(&whole.await.map_err(rejected)?);
            // A file that was cut short gives short bytes, which then fail their digest.
            let within = |offset: u64| offset.min(bytes.length().into()) as u32;
            let range = range.unwrap_or(0..u64::MAX);
            Ok(bytes.subarray(within(range.start), within(range.end)).to_vec())
        })
    }
}

async fn download(address: &str) -> Result<JsValue> {
    let failed = |status, reason| Error::from(codes::FetchFailed { address: address.into(), status, reason });
    let response = JsFuture::from(fetch(address)).await.map_err(|error| failed(0, to_text(&error)))?;
    let response: Response = response.unchecked_into();
    let status = response.status();
    if !response.ok() {
        return Err(failed(status, format!("the server answered {status} {}", response.status_text())));
    }
    // Hosts of single-page sites answer any unknown path with their front page, and login walls with theirs.
    if response.headers().get("content-type").ok().flatten().is_some_and(|kind| kind.starts_with("text/html")) {
        return Err(failed(status, "the server sent an HTML page in its place".into()));
    }
    let body = async { JsFuture::from(response.array_buffer()?).await };
    body.await.map_err(|error| failed(status, to_text(&error)))
}
