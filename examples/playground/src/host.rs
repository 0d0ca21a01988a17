//! What differs between the desktop and a browser: the clock, files and the clipboard.
//!
//! A browser answers in its own time, so `copy`, `save` and `load` all answer through `reply`.

pub use platform::{copy, load, reply, report_widgets, save, seconds, wants_widgets};

pub enum Reply {
    /// Words for the user.
    Notice(String),
    /// The text of the file that `load` asked for.
    File(String),
}

#[cfg(not(target_arch = "wasm32"))]
mod platform {
    use super::Reply;
    use macroquad::miniquad::window::{clipboard_get, clipboard_set};
    use std::{cell::Cell, fs, sync::LazyLock, time::Instant};

    thread_local!(static REPLY: Cell<Option<Reply>> = const { Cell::new(None) });

    pub fn seconds() -> f64 {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed().as_secs_f64()
    }

    pub fn copy(text: &str) {
        clipboard_set(text);
        let taken = clipboard_get().is_some_and(|held| held == text);
        let words = if taken { "Copied" } else { "The clipboard refused. Save it instead." };
        REPLY.set(Some(Reply::Notice(words.into())));
    }

    /// Writes a file in the current directory.
    pub fn save(name: &str, text: &str) {
        REPLY.set(Some(Reply::Notice(match fs::write(name, text) {
            Ok(()) => format!("Saved as {name}"),
            Err(error) => format!("{name} was not saved: {error}"),
        })));
    }

    /// Reads a file in the current directory.
    pub fn load(name: &str) {
        REPLY.set(Some(match fs::read_to_string(name) {
            Ok(text) => Reply::File(text),
            Err(error) => Reply::Notice(format!("{name} was not loaded: {error}")),
        }));
    }

    pub fn reply() -> Option<Reply> {
        REPLY.take()
    }

    pub fn wants_widgets() -> bool {
        false
    }

    pub fn report_widgets(_json: &str) {}
}

#[cfg(target_arch = "wasm32")]
mod platform {
    use super::Reply;
    use serde_json::{Value, json};

    // These are in web/index.html.
    #[link(wasm_import_module = "env")]
    unsafe extern "C" {
        safe fn page_seconds() -> f64;
        safe fn page_wants_widgets() -> bool;
        safe fn page_reply_length() -> usize;
        fn page_take_reply(buffer: *mut u8);
        fn page_call(json: *const u8, length: usize);
    }

    /// Macroquad's own clock counts whole milliseconds in a browser, and a step is often shorter.
    pub fn seconds() -> f64 {
        page_seconds()
    }

    pub fn copy(text: &str) {
        call(json!(["copy", text]));
    }

    /// Offers a download.
    pub fn save(name: &str, text: &str) {
        call(json!(["save", name, text]));
    }

    /// The user picks the file, whatever its name.
    pub fn load(_name: &str) {
        call(json!(["load"]));
    }

    pub fn reply() -> Option<Reply> {
        let mut buffer = vec![0; Some(page_reply_length()).filter(|&length| length > 0)?];
        // SAFETY: the page writes as many bytes as it has just said.
        unsafe { page_take_reply(buffer.as_mut_ptr()) };
        let (sort, text): (String, String) = serde_json::from_slice(&buffer).ok()?;
        Some(if sort == "file" { Reply::File(text) } else { Reply::Notice(text) })
    }

    /// Whether a test is driving the page.
    pub fn wants_widgets() -> bool {
        page_wants_widgets()
    }

    pub fn report_widgets(json: &str) {
        call(json!(["reportWidgets", json]));
    }

    /// `request` is the name of one of the page's services, and then its arguments.
    fn call(request: Value) {
        let json = request.to_string();
        // SAFETY: the page only reads the string, and is done with it when it returns.
        unsafe { page_call(json.as_ptr(), json.len()) };
    }
}
