//! The exported EGL 1.5 entry points. All but four go straight to the system's library.
#![allow(non_snake_case)]

use std::ffi::{CStr, c_char, c_int, c_void};

use crate::{hooks, identity, world};

/// Any handle or pointer: this library passes them on unread.
type Word = usize;

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

fn system_symbol(name: &CStr) -> *const c_void {
    const RTLD_NOW: c_int = 2;
    // SAFETY: both names end in NUL, and the library is never closed.
    let symbol = unsafe {
        let library = dlopen(c"libEGL.so.1".as_ptr(), RTLD_NOW);
        assert!(!library.is_null(), "the system has no libEGL.so.1");
        dlsym(library, name.as_ptr())
    };
    assert!(!symbol.is_null(), "the system's libEGL.so.1 lacks {name:?}");
    symbol
}

/// Calls the function `$name`, which `$lookup` finds on first use. Needs an `unsafe` block.
macro_rules! call_by_name {
    ($lookup:path, $name:ident($($argument:expr => $type:ty),*) -> $result:ty) => {{
        type Function = unsafe extern "C" fn($($type),*) -> $result;
        static ADDRESS: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| {
            $lookup(std::ffi::CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()).unwrap()) as usize
        });
        std::mem::transmute::<usize, Function>(*ADDRESS)($($argument),*)
    }};
}
pub(crate) use call_by_name;

macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            // SAFETY: the signature is EGL's, and the caller answers for the arguments.
            unsafe { call_by_name!(system_symbol, $name($($argument => $type),*) -> $result) }
        }
    )*};
}

forward! {
    eglBindAPI(api: u32) -> u32;
    eglBindTexImage(display: Word, surface: Word, buffer: i32) -> u32;
    eglChooseConfig(display: Word, attributes: Word, configs: Word, size: i32, count: Word) -> u32;
    eglClientWaitSync(display: Word, sync: Word, flags: i32, timeout: u64) -> i32;
    eglCopyBuffers(display: Word, surface: Word, pixmap: Word) -> u32;
    eglCreateImage(display: Word, context: Word, target: u32, buffer: Word, attributes: Word) -> Word;
    eglCreatePbufferFromClientBuffer(display: Word, kind: u32, buffer: Word, config: Word, attributes: Word) -> Word;
    eglCreatePbufferSurface(display: Word, config: Word, attributes: Word) -> Word;
    eglCreatePixmapSurface(display: Word, config: Word, pixmap: Word, attributes: Word) -> Word;
    eglCreatePlatformPixmapSurface(display: Word, config: Word, pixmap: Word, attributes: Word) -> Word;
    eglCreatePlatformWindowSurface(display: Word, config: Word, window: Word, attributes: Word) -> Word;
    eglCreateSync(display: Word, kind: u32, attributes: Word) -> Word;
    eglCreateWindowSurface(display: Word, config: Word, window: Word, attributes: Word) -> Word;
    eglDestroyContext(display: Word, context: Word) -> u32;
    eglDestroyImage(display: Word, image: Word) -> u32;
    eglDestroySurface(display: Word, surface: Word) -> u32;
    eglDestroySync(display: Word, sync: Word) -> u32;
    eglGetConfigAttrib(display: Word, config: Word, attribute: i32, value: Word) -> u32;
    eglGetConfigs(display: Word, configs: Word, size: i32, count: Word) -> u32;
    eglGetCurrentContext() -> Word;
    eglGetCurrentDisplay() -> Word;
    eglGetCurrentSurface(which: i32) -> Word;
    eglGetDisplay(native: Word) -> Word;
    eglGetError() -> i32;
    eglGetPlatformDisplay(platform: u32, native: Word, attributes: Word) -> Word;
    eglGetSyncAttrib(display: Word, sync: Word, attribute: i32, value: Word) -> u32;
    eglQueryAPI() -> u32;
    eglQueryContext(display: Word, context: Word, attribute: i32, value: Word) -> u32;
    eglQueryString(display: Word, name: i32) -> Word;
    eglQuerySurface(display: Word, surface: Word, attribute: i32, value: Word) -> u32;
    eglReleaseTexImage(display: Word, surface: Word, buffer: i32) -> u32;
    eglReleaseThread() -> u32;
    eglSurfaceAttrib(display: Word, surface: Word, attribute: i32, value: i32) -> u32;
    eglSwapBuffers(display: Word, surface: Word) -> u32;
    eglSwapInterval(display: Word, interval: i32) -> u32;
    eglTerminate(display: Word) -> u32;
    eglWaitClient() -> u32;
    eglWaitGL() -> u32;
    eglWaitNative(engine: i32) -> u32;
    eglWaitSync(display: Word, sync: Word, flags: i32) -> u32;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn eglInitialize(display: Word, major: Word, minor: Word) -> u32 {
    if !identity::start_up() {
        return 0;
    }
    // SAFETY: the signature is EGL's, and the caller answers for the arguments.
    unsafe { call_by_name!(system_symbol, eglInitialize(display => Word, major => Word, minor => Word) -> u32) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn eglCreateContext(display: Word, config: Word, share: Word, attributes: Word) -> Word {
    // Without a display the system's library fails, and sets an error for eglGetError.
    let display = if identity::is_dead() { 0 } else { display };
    // SAFETY: the signature is EGL's, and the caller answers for the arguments.
    let context = unsafe {
        call_by_name!(system_symbol,
            eglCreateContext(display => Word, config => Word, share => Word, attributes => Word) -> Word)
    };
    if context != 0 {
        world::add_context(context, share);
    }
    context
}

#[unsafe(no_mangle)]
unsafe extern "C" fn eglMakeCurrent(display: Word, draw: Word, read: Word, context: Word) -> u32 {
    // SAFETY: the signature is EGL's, and the caller answers for the arguments.
    let done = unsafe {
        call_by_name!(system_symbol, eglMakeCurrent(display => Word, draw => Word, read => Word, context => Word) -> u32)
    };
    if done != 0 {
        world::make_current(context);
    }
    done
}

#[unsafe(no_mangle)]
unsafe extern "C" fn eglGetProcAddress(name: *const c_char) -> *const c_void {
    // SAFETY: EGL requires a string that ends in NUL.
    let name = unsafe { CStr::from_ptr(name) };
    let real = system_proc(name);
    name.to_str().ok().and_then(hooks::named).filter(|_| !real.is_null()).unwrap_or(real)
}

/// The real driver's entry point.
pub fn system_proc(name: &CStr) -> *const c_void {
    // SAFETY: the signature is EGL's, and the name ends in NUL.
    unsafe { call_by_name!(system_symbol, eglGetProcAddress(name.as_ptr() => *const c_char) -> *const c_void) }
}
