//! `landwright edit`: a server on loopback that holds one recipe, and the page that shows it.
//!
//! The page sends changes to the recipe's text and asks for pictures, all over one websocket.

mod calls;
mod changes;
mod desk;
mod document;
mod export;
mod files;
mod folder;
mod jobs;
mod model;
mod outline;
mod place;
mod server;
mod socket;
mod token;
mod views;

use desk::Desk;
use files::{Readers, place};
use landwright_core::{Error, Result};
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, io, thread};
use token::{Token, state_folder};

/// The first of these that is free, so that an open page finds a restarted editor.
const USUAL_PORTS: Range<u16> = 7420..7440;

/// Enough for a slow browser to start.
const LAUNCHER_LIFE: Duration = Duration::from_secs(60);

/// An editor that listens, but does not answer yet.
pub struct Editor {
    listener: TcpListener,
    port: u16,
    token: Token,
    /// Why the token lasts for this run only, if so.
    key_fault: Option<io::Error>,
    desk: Arc<Desk>,
}

fn failed(fault: io::Error) -> Error {
    Error::failure(format!("the editor cannot serve its page: {fault}"))
}

impl Editor {
    /// `source` is a recipe, a preset or an elevation file, and `site` the id of one of its places.
    /// `nodes` is what `landwright nodes --json` prints.
    pub fn open(
        (source, site): (Option<&Path>, Option<String>),
        port: Option<u16>,
        nodes: serde_json::Value,
    ) -> Result<Self> {
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => bind(port).map_err(|fault| {
                let cause = if fault.kind() == io::ErrorKind::AddrInUse { "another program is using it".into() } else { fault.to_string() };
                Error::failure(format!("cannot listen on port {port}: {cause}\n  help: name another with --port, or leave that out to take a free one"))
            })?,
            None => USUAL_PORTS.into_iter().find_map(|port| bind(port).ok()).map_or_else(|| bind(0), Ok).map_err(failed)?,
        };
        let port = listener.local_addr().map_err(failed)?.port();
        let (token, key_fault) =
            match state_folder().and_then(|folder| Token::lasting(&folder, port)) {
                Ok(token) => (token, None),
                Err(fault) => (Token::for_one_run(port).map_err(failed)?, Some(fault)),
            };
        let desk = Desk::open(source, nodes, state_folder().ok())?;
        if site.is_some() {
            desk.go(place::Place { site, ..Default::default() })?;
        }
        Ok(Self { listener, port, token, key_fault, desk })
    }

    /// It holds the token, so it is for the user's eyes only.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token.as_str())
    }

    /// Why the address will be another in the next run, if it will.
    pub fn key_fault(&self) -> Option<&io::Error> {
        self.key_fault.as_ref()
    }

    /// Writes a private page that leads to the address, and removes it a little later.
    /// A browser is started on that, since any user can list a program's arguments.
    pub fn launcher(&self) -> io::Result<PathBuf> {
        // A browser that is installed as a snap can read no hidden folder.
        let snap_home = env::home_dir().filter(|home| home.join("snap").is_dir());
        let folder = snap_home.map_or_else(state_folder, Ok)?;
        let path = folder.join(format!("landwright-editor-{}.html", self.port));
        let page = format!(r#"<meta http-equiv="refresh" content="0; url={}">"#, self.address());
        if !place(&path, page.as_bytes(), Readers::Owner)? {
            return Err(io::Error::other(format!("{} is in the way", path.display())));
        }
        let (written, version) = (path.clone(), files::version(&path));
        thread::spawn(move || {
            thread::sleep(LAUNCHER_LIFE);
            (files::version(&written) == version).then(|| fs::remove_file(written))
        });
        Ok(path)
    }

    /// The recipe's file, which may not exist yet.
    pub fn file(&self) -> PathBuf {
        dunce::simplified(&self.desk.file()).into()
    }

    /// Answers until the program is stopped.
    pub fn serve(self) -> Result<()> {
        self.desk.start();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // A small reply would otherwise wait for the last one's acknowledgement.
            let listener =
                axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, server::routes(self.desk, self.port, self.token)).await
        };
        runtime.and_then(|runtime| runtime.block_on(serve)).map_err(failed)
    }
}
