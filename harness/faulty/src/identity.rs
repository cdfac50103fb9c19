//! Test aids that need no upload: how the driver starts and what it says about itself.
#![allow(non_snake_case)]

use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_char};
use std::sync::Mutex;

use crate::gl;
use crate::settings::SETTINGS;

#[derive(Clone, Copy, PartialEq)]
pub enum Disguise {
    CrashAtStart,
    HangAtStart,
    FailAtStart,
    MarkupRenderer,
    NewVersion,
    HideAstc,
}

const MARKUP_RENDERER: &str = "=1+1 <script>alert(\"&'\")</script> ]]> */ |`*_[x](y), llvmpipe";

impl Disguise {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "crash-at-start" => Self::CrashAtStart,
            "hang-at-start" => Self::HangAtStart,
            "fail-at-start" => Self::FailAtStart,
            "markup-renderer" => Self::MarkupRenderer,
            "new-version" => Self::NewVersion,
            "hide-astc" => Self::HideAstc,
            _ => return None,
        })
    }

    fn is_on(self) -> bool {
        SETTINGS.disguises.contains(&self)
    }
}

pub fn crash() -> ! {
    unsafe extern "C" {
        safe fn raise(signal: i32) -> i32;
    }
    const SIGSEGV: i32 = 11;
    // Rust's own handler returns from the first one, having put the default action back.
    raise(SIGSEGV);
    raise(SIGSEGV);
    std::process::abort()
}

pub fn hang() -> ! {
    loop {
        std::thread::park();
    }
}

/// Whether the driver starts.
pub fn start_up() -> bool {
    if Disguise::CrashAtStart.is_on() {
        crash();
    }
    if Disguise::HangAtStart.is_on() {
        hang();
    }
    !Disguise::FailAtStart.is_on()
}

/// Whether `context-dead` has struck, in this process or another.
pub fn is_dead() -> bool {
    SETTINGS.faults.iter().any(|fault| fault.name == "context-dead") && SETTINGS.marks() > 0
}

pub extern "C" fn glGetString(name: i32) -> *const c_char {
    disguise(name, gl::glGetString(name))
}

pub extern "C" fn glGetStringi(name: i32, index: i32) -> *const c_char {
    disguise(name, gl::glGetStringi(name, index))
}

fn disguise(name: i32, real: *const c_char) -> *const c_char {
    /// GL's strings stay valid for good.
    static KEPT: Mutex<BTreeSet<CString>> = Mutex::new(BTreeSet::new());
    if real.is_null() {
        return real;
    }
    // SAFETY: GL's strings end in NUL.
    let text = unsafe { CStr::from_ptr(real) }.to_string_lossy();
    let text = match name {
        gl::RENDERER if Disguise::MarkupRenderer.is_on() => MARKUP_RENDERER.to_owned(),
        gl::VERSION if Disguise::NewVersion.is_on() => format!("{text}-next"),
        gl::EXTENSIONS if Disguise::HideAstc.is_on() => text.replace("_astc", "_hidden"),
        _ => return real,
    };
    let text = CString::new(text).expect("GL's strings hold no NUL");
    let mut kept = KEPT.lock().unwrap();
    kept.insert(text.clone());
    kept.get(&text).map_or(real, |text| text.as_ptr())
}
