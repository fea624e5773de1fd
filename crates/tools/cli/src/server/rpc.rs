//! JSON-RPC 2.0, and its way into a session over a WebSocket.
//!
//! Invariant: a bad message is answered with an error and never reaches the session. One that is too large also ends
//! its own connection, since the rest of it is not read.

use std::{
    io,
    net::{Shutdown, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{Sender, channel},
    },
};

use oriel_core::{Code, Error, Map, Result, Value, codes, json};
use tungstenite::{
    Message, WebSocket,
    error::CapacityError,
    protocol::{Role, WebSocketConfig},
};

use super::Files;

/// The largest message.
pub const MOST_BYTES: usize = 4 << 20;

/// How connections reach a session.
pub struct Door {
    pub token: String,
    pub asked: Sender<Asked>,
    /// Set by `dev stop`, which must work however busy the session is.
    pub stopping: Arc<AtomicBool>,
    /// Is asked first, with that request's arguments.
    pub may_stop: Box<MayStop>,
    /// The editor's page.
    pub editor: Box<dyn Files>,
    /// What operations have written, for those who have the token.
    pub outputs: Box<dyn Files>,
}

type MayStop = dyn Fn(&Map<String, Value>) -> Result<()> + Send + Sync;

/// What a connection wants of a session.
pub enum Asked {
    Call {
        owner: u64,
        method: String,
        arguments: Map<String, Value>,
        reply: Sender<Result<Value>>,
    },
    /// This owner has gone.
    Release(u64),
}

impl Door {
    /// Answers a connection until it drops. Owner 0 outlives every connection.
    pub(super) fn attend(&self, mut stream: &TcpStream, early: Vec<u8>, owner: u64) -> io::Result<()> {
        let config = WebSocketConfig::default().max_message_size(Some(MOST_BYTES)).max_frame_size(Some(MOST_BYTES));
        let mut socket = WebSocket::from_partially_read(stream, early, Role::Server, Some(config));
        let ended = loop {
            let answer = match socket.read() {
                Ok(message @ (Message::Text(_) | Message::Binary(_))) => {
                    answer_message(&message.into_data(), &mut |method, arguments| self.call(owner, method, arguments))
                }
                Ok(_) => None,
                Err(error) => break error,
            };
            if let Some(Err(error)) = answer.map(|answer| socket.send(Message::text(answer.to_string()))) {
                break error;
            }
        };
        if owner != 0 {
            let _ = self.asked.send(Asked::Release(owner));
        }
        if let tungstenite::Error::Capacity(CapacityError::MessageTooLong { size, .. }) = ended {
            let (what, found, limit) = ("bytes in a message".into(), size as u64, MOST_BYTES as u64);
            let refusal = failure(Value::Null, -32600, &codes::LimitExceeded { what, found, limit }.into());
            let _ = socket.send(Message::text(refusal.to_string())).and_then(|()| socket.close(None));
            // Closing with bytes unread would reset the connection, and the refusal might be lost.
            stream.shutdown(Shutdown::Write)?;
            io::copy(&mut stream, &mut io::sink())?;
        }
        Ok(())
    }

    fn call(&self, owner: u64, method: &str, arguments: Map<String, Value>) -> Result<Value> {
        if method == "dev.stop" {
            (self.may_stop)(&arguments)?;
            self.stopping.store(true, SeqCst);
            // Only the end of the connection can show that it has stopped.
            return Ok(json!({ "stopping": true }));
        }
        let (reply, replied) = channel();
        let _ = self.asked.send(Asked::Call { owner, method: method.into(), arguments, reply });
        replied.recv().unwrap_or_else(|_| Err(codes::SessionLost { reason: "it was stopped".into() }.into()))
    }
}

type Call<'a> = dyn FnMut(&str, Map<String, Value>) -> Result<Value> + 'a;

/// The answer to a request or a batch. A notification has none.
pub fn answer_message(message: &[u8], call: &mut Call) -> Option<Value> {
    match serde_json::from_slice(message) {
        Ok(Value::Array(batch)) if !batch.is_empty() => {
            let answers: Vec<_> = batch.into_iter().filter_map(|request| answer(request, call)).collect();
            (!answers.is_empty()).then(|| answers.into())
        }
        Ok(request) => answer(request, call),
        Err(error) => Some(failure(Value::Null, -32700, &codes::RequestMalformed { reason: error.to_string() }.into())),
    }
}

fn answer(request: Value, call: &mut Call) -> Option<Value> {
    let id = request.get("id").cloned();
    let refuse = |number, reason: &str| {
        Some(failure(id.clone().unwrap_or_default(), number, &codes::RequestMalformed { reason: reason.into() }.into()))
    };
    let Some(method) = request["method"].as_str().filter(|_| request["jsonrpc"] == "2.0") else {
        return refuse(-32600, "it needs `\"jsonrpc\": \"2.0\"` and a `method`");
    };
    let result = match &request["params"] {
        Value::Object(arguments) => call(method, arguments.clone()),
        Value::Null => call(method, Map::new()),
        Value::Array(none) if none.is_empty() => call(method, Map::new()),
        _ => return refuse(-32602, "`params` must be an object"),
    };
    Some(match result {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id?, "result": result }),
        Err(error) if error.code == Code::UnknownOperation => failure(id?, -32601, &error),
        Err(error) if error.code == Code::Usage => failure(id?, -32602, &error),
        Err(error) => failure(id?, -32000, &error),
    })
}

fn failure(id: Value, number: i32, error: &Error) -> Value {
    let message = format!("{}: expected {}", error.code, error.expected);
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": number, "message": message, "data": error } })
}
