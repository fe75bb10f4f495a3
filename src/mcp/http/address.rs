//! Where the server listens.

use std::net::{Ipv4Addr, SocketAddr};

use crate::Error;

pub(super) struct Address {
    pub(super) socket: SocketAddr,
    /// The host's name, if it was given by name.
    pub(super) name: Option<String>,
}

impl Address {
    /// Reads `PORT`, `:PORT`, `IP:PORT` or `NAME:PORT`. The first two mean loopback.
    pub(super) async fn resolve(given: &str) -> Result<Address, Error> {
        if let Ok(port) = given.strip_prefix(':').unwrap_or(given).parse::<u16>() {
            return Ok(Address { socket: (Ipv4Addr::LOCALHOST, port).into(), name: None });
        }
        if let Ok(socket) = given.parse() {
            return Ok(Address { socket, name: None });
        }
        let bad = |cause: &dyn std::fmt::Display| {
            Error::Usage(format!(
                "`{given}` is no address to listen on: {cause}. Give a port, or a host and a port such as 127.0.0.1:7868."
            ))
        };
        let sockets = tokio::net::lookup_host(given).await.map_err(|error| bad(&error))?;
        // More clients reach IPv4.
        let socket = sockets.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| bad(&"the name is unknown"))?;
        Ok(Address { socket, name: given.rsplit_once(':').map(|(name, _)| name.to_owned()) })
    }

    pub(super) fn is_loopback(&self) -> bool {
        self.socket.ip().to_canonical().is_loopback()
    }
}
