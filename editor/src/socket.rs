//! One page's websocket.
//!
//! The page sends JSON: `{ id, call, ... }`. Each answer is binary: the length of a JSON head as four bytes,
//! that head, and any samples, which start at a multiple of four.

use crate::calls::{Call, dispatch};
use crate::desk::Desk;
use axum::extract::ws::{Message, WebSocket};
use landwright_core::{Error, Result};
use landwright_values::Shown;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

/// The calls of one page that may wait at once.
const MOST_WAITING: usize = 4096;

/// The way back to whoever made a call.
pub struct Caller {
    id: u64,
    is_cancelled: AtomicBool,
    out: UnboundedSender<Message>,
}

fn message(head: &Value, bytes: &[u8]) -> Message {
    let mut head = head.to_string().into_bytes();
    head.resize(head.len().next_multiple_of(4), b' ');
    Message::binary([&(head.len() as u32).to_le_bytes()[..], &head, bytes].concat())
}

impl Caller {
    pub fn is_waiting(&self) -> bool {
        !self.is_cancelled.load(Ordering::Relaxed) && !self.out.is_closed()
    }

    pub fn tell(&self, task: &str, done: f32) {
        let _ = self.out.send(message(
            &json!({ "id": self.id, "progress": { "task": task, "done": done } }),
            &[],
        ));
    }

    /// `fault` describes an error.
    pub fn answer(&self, answer: Result<Shown>, fault: impl FnOnce(&Error) -> Value) {
        let _ = self.out.send(match answer {
            Ok(Shown { head, bytes }) => message(&json!({ "id": self.id, "answer": head }), &bytes),
            Err(error) => message(&json!({ "id": self.id, "fault": fault(&error) }), &[]),
        });
    }
}

pub async fn talk(mut socket: WebSocket, desk: Arc<Desk>) {
    let ((out, mut answers), mut states) = (unbounded_channel(), desk.states());
    let mut callers = HashMap::<u64, Weak<Caller>>::new();
    let _ = socket.send(message(&json!({ "catalogue": desk.catalogue }), &[])).await;
    states.mark_changed();
    loop {
        // A new state goes before the answer to the call that made it.
        let sent = tokio::select! {
            biased;
            _ = states.changed() => message(&json!({ "state": states.borrow_and_update().json }), &[]),
            Some(answer) = answers.recv() => answer,
            received = socket.recv() => {
                let Some(Ok(received)) = received else { return };
                let Message::Text(text) = received else { continue };
                let json: Value = serde_json::from_str(&text).unwrap_or_default();
                let id = json["id"].as_u64().unwrap_or_default();
                callers.retain(|_, caller| caller.strong_count() > 0);
                if json["call"] == "cancel" {
                    callers.get(&id).and_then(Weak::upgrade).inspect(|caller| caller.is_cancelled.store(true, Ordering::Relaxed));
                    continue;
                }
                let caller = Arc::new(Caller { id, is_cancelled: AtomicBool::new(false), out: out.clone() });
                let call = match serde_json::from_value::<Call>(json) {
                    _ if callers.len() >= MOST_WAITING => Err(Error::failure(format!("more than {MOST_WAITING} calls are waiting"))),
                    call => call.map_err(|fault| Error::input(format!("this is not a call: {fault}"), "reload the page")),
                };
                callers.insert(id, Arc::downgrade(&caller));
                let desk = desk.clone();
                // Waiting for it keeps changes in their order.
                let _ = tokio::task::spawn_blocking(move || dispatch(call, &desk, caller)).await;
                continue;
            }
        };
        if socket.send(sent).await.is_err() {
            return;
        }
    }
}
