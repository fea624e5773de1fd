//! A room's connection, over the browser's WebSocket.

use oriel_app::Socket;
use oriel_core::Result;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `Line` in `web/src/room.ts`.
    type Line;

    #[wasm_bindgen(js_name = orielDial)]
    fn open(address: &str) -> Line;
    #[wasm_bindgen(method)]
    fn send(this: &Line, message: &[u8]);
    #[wasm_bindgen(method)]
    fn receive(this: &Line) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = isClosed)]
    fn is_closed(this: &Line) -> bool;
    #[wasm_bindgen(method)]
    fn close(this: &Line);
}

struct Connection(Line);

pub fn dial(address: &str) -> Result<Box<dyn Socket>> {
    Ok(Box::new(Connection(open(address))))
}

impl Socket for Connection {
    fn send(&mut self, message: Vec<u8>) {
        self.0.send(&message);
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        self.0.receive()
    }

    fn is_closed(&self) -> bool {
        self.0.is_closed()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.close();
    }
}
