//! An HTTP client that shows each chunk, and how the body ended.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub status: u16,
    pub chunks: Vec<Vec<u8>>,
    pub complete: bool,
}

impl Answer {
    pub fn text(&self) -> String {
        String::from_utf8(self.chunks.concat()).unwrap()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.text()).unwrap()
    }
}

pub struct Client {
    pub head: String,
    stream: BufReader<TcpStream>,
}

impl Client {
    /// Sends a request, and reads the head of its reply.
    pub fn send(address: SocketAddr, line: &str, headers: &[&str], body: &[u8]) -> Self {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let head = format!("{line} HTTP/1.1\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n", body.len());
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut client = Self { head: String::new(), stream: BufReader::new(stream) };
        while !client.head.ends_with("\r\n\r\n") {
            assert_ne!(client.stream.read_line(&mut client.head).unwrap(), 0, "no head");
        }
        client
    }

    /// The next HTTP chunk: empty for the last, and none if the connection closed first.
    pub fn chunk(&mut self) -> Option<Vec<u8>> {
        let mut line = String::new();
        self.stream.read_line(&mut line).unwrap();
        let size = usize::from_str_radix(line.trim(), 16).ok()?;
        let mut chunk = vec![0; size + 2];
        self.stream.read_exact(&mut chunk).unwrap();
        chunk.truncate(size);
        Some(chunk)
    }

    pub fn answer(mut self) -> Answer {
        let mut answer = Answer { status: self.head[9..12].parse().unwrap(), chunks: Vec::new(), complete: true };
        if !self.head.contains("transfer-encoding: chunked") {
            answer.chunks.push(Vec::new());
            self.stream.read_to_end(&mut answer.chunks[0]).unwrap();
            return answer;
        }
        loop {
            match self.chunk() {
                Some(chunk) if !chunk.is_empty() => answer.chunks.push(chunk),
                last => return Answer { complete: last.is_some(), ..answer },
            }
        }
    }
}
