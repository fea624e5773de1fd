//! Tickets, which are JSON Web Tokens signed with HS256, so that any backend can make them.
//!
//! Invariant: nothing in a ticket is read before its signature has been checked, and that is always as HS256.

use std::time::{SystemTime, UNIX_EPOCH};

use data_encoding::BASE64URL_NOPAD as BASE64;
use hmac_sha256::HMAC;
use oriel_core::{Error, Result, codes, json};
use serde::{Deserialize, Serialize};

/// The variable that holds the secret. A server that has it admits nobody without a ticket.
pub const SECRET: &str = "ORIEL_TICKET_SECRET";
const SHORTEST_SECRET: usize = 32;
const LONGEST_TEXT: usize = 128;

/// Lets one player into one room.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ticket {
    /// The room's id.
    pub room: String,
    /// Who the player is. The same `sub` gets the same seat.
    pub sub: String,
    /// What they are called.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// When it lets nobody in any more, in seconds since 1970.
    pub exp: f64,
}

impl Ticket {
    /// Seconds since 1970.
    pub fn now() -> f64 {
        SystemTime::now().duration_since(UNIX_EPOCH).map_or(0.0, |time| time.as_secs() as f64)
    }

    /// This process's secret, if it has one.
    pub fn secret() -> Result<Option<Vec<u8>>> {
        match std::env::var_os(SECRET).map(|secret| secret.into_encoded_bytes()) {
            Some(secret) if secret.len() < SHORTEST_SECRET => {
                let (wanted, found) = (format!("{SHORTEST_SECRET} bytes or more"), secret.len().to_string());
                Err(codes::InvalidValue { field: SECRET.into(), wanted, found }.into())
            }
            secret => Ok(secret),
        }
    }

    /// Its text.
    pub fn sign(&self, secret: &[u8]) -> String {
        let parts = [json!({ "alg": "HS256", "typ": "JWT" }), json!(self)];
        let signed = parts.map(|part| BASE64.encode(part.to_string().as_bytes())).join(".");
        format!("{signed}.{}", BASE64.encode(&HMAC::mac(&signed, secret)))
    }

    /// The ticket that this text is, if it lets its bearer into `room` now.
    pub fn check(text: Option<&str>, secret: &[u8], room: &str) -> Result<Self> {
        let refused = |reason: &str| Error::from(codes::TicketRefused { reason: reason.into() });
        let text = text.ok_or_else(|| refused("the link has none"))?;
        let claims = || {
            let (signed, signature) = text.rsplit_once('.')?;
            let signature: [u8; 32] = BASE64.decode(signature.as_bytes()).ok()?.try_into().ok()?;
            HMAC::verify(signed, secret, &signature).then_some(())?;
            BASE64.decode(signed.split_once('.')?.1.as_bytes()).ok()
        };
        let claims = claims().ok_or_else(|| refused("its signature is wrong"))?;
        let this: Self = serde_json::from_slice(&claims)
            .map_err(|_| refused("it needs `room` and `sub` as strings, and `exp` as a whole number"))?;
        match this {
            _ if this.room != room => Err(refused("it is for another room")),
            _ if this.exp <= Self::now() => Err(refused("it has expired")),
            _ if this.sub.len().max(this.name.as_ref().map_or(0, String::len)) > LONGEST_TEXT => {
                Err(refused("its `sub` or `name` is over 128 bytes"))
            }
            _ => Ok(this),
        }
    }
}
