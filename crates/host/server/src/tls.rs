//! TLS for a native client. A server leaves that to its proxy.
//!
//! Invariant: it trusts what this machine does, or what `SSL_CERT_FILE` names instead.

use std::{net::TcpStream, sync::Arc};

use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned, crypto::ring};

use crate::line::Stream;

type Secure = StreamOwned<ClientConnection, TcpStream>;

impl Stream for Secure {
    fn tcp(&self) -> &TcpStream {
        &self.sock
    }
}

/// Shakes hands, or gives the reason why the host is not trusted. None if the connection failed.
pub fn secure(mut tcp: TcpStream, host: &str) -> Option<Result<Secure, String>> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but the other provider takes minutes to compile")]
    let config = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().ok()?.with_root_certificates(roots).with_no_client_auth();
    let mut connection = ClientConnection::new(Arc::new(config), host.to_owned().try_into().ok()?).ok()?;
    match connection.complete_io(&mut tcp) {
        Ok(_) => Some(Ok(StreamOwned::new(connection, tcp))),
        Err(error) => error.downcast::<rustls::Error>().ok().map(|error| Err(error.to_string())),
    }
}
