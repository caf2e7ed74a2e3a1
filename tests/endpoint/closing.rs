//! A server that closes a kept connection just as the next request comes.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::runs::{base_url, conform, right_server};
use crate::support::Sandbox;

/// Passes each connection's first request on to `port`, and closes it when another begins. Gives its origin.
fn closing_before(port: u16) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let relay = move |mut client: TcpStream| -> std::io::Result<()> {
        let mut server = TcpStream::connect(("127.0.0.1", port))?;
        let (mut from, mut to) = (server.try_clone()?, client.try_clone()?);
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        let (mut buffer, mut requests) = (vec![0; 1 << 16], 0);
        loop {
            let length = client.read(&mut buffer)?;
            requests += usize::from(buffer[..length].starts_with(b"POST "));
            if length == 0 || requests > 1 {
                return client.shutdown(std::net::Shutdown::Both);
            }
            server.write_all(&buffer[..length])?;
        }
    };
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            std::thread::spawn(move || relay(client));
        }
    });
    origin
}

#[test]
fn it_gets_a_verdict_as_a_server_and_live() {
    let server = right_server("openai");
    let origin = closing_before(server.address().port());
    conform(&origin, &["openai"]).exits(0).says("ai conforms");

    let app = Sandbox::app("openai", &base_url(&origin, "openai"), "");
    let live = ["package", "conform", "openai", "ai", "--live"];
    app.run(&live).exits(2).says("no reply came");
    app.edit("wireproof.toml", "retries = 0", "retries = 1");
    app.run(&live).exits(0).says("ai conforms");
}
