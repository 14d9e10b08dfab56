//! An HTTP/1.1 client that sends a request target exactly as written, which libraries will not.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    time::Duration,
};

use serde_json::Value;

pub(crate) struct Connection {
    pub(crate) stream: BufReader<TcpStream>,
    host: String,
}

#[derive(Debug)]
pub(crate) struct Response {
    pub(crate) status: u16,
    /// Names are in lower case.
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Vec<u8>,
}

impl Connection {
    pub(crate) fn open(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Self { stream: BufReader::new(stream), host: address.to_owned() }
    }

    pub(crate) fn request(
        &mut self,
        method: &str,
        target: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Response {
        let mut head = format!("{method} {target} HTTP/1.1\r\n");
        if !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("host")) {
            head += &format!("host: {}\r\n", self.host);
        }
        if !body.is_empty() {
            head += &format!("content-length: {}\r\n", body.len());
        }
        head.extend(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        self.stream.get_mut().write_all(&[head.as_bytes(), b"\r\n", body].concat()).unwrap();
        self.response(method)
    }

    /// Reads the answer to a request with that method.
    pub(crate) fn response(&mut self, method: &str) -> Response {
        let status = self.line().split(' ').nth(1).expect("a status line").parse().unwrap();
        let headers = std::iter::from_fn(|| {
            let line = self.line();
            let (name, value) = line.split_once(':')?;
            Some((name.to_lowercase(), value.trim().to_owned()))
        });
        let mut response = Response { status, headers: headers.collect(), body: Vec::new() };
        if method == "HEAD" || matches!(status, 204 | 304) {
            return response;
        }
        if let Some(length) = response.header("content-length") {
            self.read_into(length.parse().unwrap(), &mut response.body);
        } else if response.header("transfer-encoding").is_some() {
            let mut length = 1;
            while length > 0 {
                length = u64::from_str_radix(&self.line(), 16).unwrap();
                self.read_into(length, &mut response.body);
                self.line();
            }
        } else {
            self.stream.read_to_end(&mut response.body).unwrap();
        }
        response
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.stream.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    fn read_into(&mut self, length: u64, body: &mut Vec<u8>) {
        let read = (&mut self.stream).take(length).read_to_end(body).unwrap();
        assert_eq!(read as u64, length, "the body was cut short");
    }
}

impl Response {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body)
            .unwrap_or_else(|error| panic!("{error}: {}", self.text()))
    }

    /// The status must be this one.
    #[track_caller]
    pub(crate) fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", String::from_utf8_lossy(&self.body));
        self
    }
}
