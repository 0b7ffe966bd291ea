//! A running `sortilege serve`, and a client plain enough to send any header.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::Scratch;

/// It serves the folder `game`, so that a test can put files outside that.
pub struct Server {
    pub folder: Scratch,
    pub port: u16,
    child: Child,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Server {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Scratch::with(files);
        std::fs::create_dir_all(folder.path("game")).unwrap();
        let mut command = folder.command("serve game --port 0");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let port =
            line.split("http://127.0.0.1:").nth(1).and_then(|rest| rest.split('/').next()?.parse().ok());
        Self { folder, port: port.unwrap_or_else(|| panic!("no address in `{line}`")), child }
    }

    pub fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}", self.port)
    }

    pub fn start(&self, request: &str, headers: &[&str], body: &str) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        let headers: String = headers.iter().flat_map(|header| [header, "\r\n"]).collect();
        let length = body.len();
        let whole = format!(
            "{request} HTTP/1.1\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        );
        // The server may answer, and hang up, before a body that it refuses is all sent.
        let _ = stream.write_all(whole.as_bytes());
        stream
    }

    pub fn send(&self, request: &str, headers: &[&str], body: &str) -> Reply {
        Reply::read(self.start(request, headers, body))
    }

    pub fn start_asking(&self, question: &str, body: &Value) -> TcpStream {
        self.start(&format!("POST /api/{question}"), &[&self.host(), JSON], &body.to_string())
    }

    pub fn ask(&self, question: &str, body: Value) -> Reply {
        Reply::read(self.start_asking(question, &body))
    }

    /// The view that a rule or scenario opens with, and then these changes.
    #[track_caller]
    pub fn view(&self, source: &str, changes: Value) -> Value {
        let mut view = self.ask("open", json!({ "view": { "source": source } })).answer();
        view.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        view
    }

    /// A line of the chance of success in `ritual`, and then these changes.
    pub fn ritual(&self, changes: Value) -> Value {
        let line = json!({ "kind": "line", "measure": "success", "sweep": { "presence": ["7..8"] } });
        let mut view = self.view("ritual", line);
        view.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        view
    }
}

pub const JSON: &str = "Content-Type: application/json";

impl Reply {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        let _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").expect("a whole reply");
        Self { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    #[track_caller]
    pub fn answer(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    /// Holds that it was refused with these words, and gives nothing away.
    #[track_caller]
    pub fn refused(self, words: &str) {
        assert_eq!(self.status, 422, "{}", self.body);
        assert!(self.body.contains(words) && !self.body.contains("secret_word"), "{}", self.body);
    }
}
