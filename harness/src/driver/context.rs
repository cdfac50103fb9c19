//! A current context, what it is and what it supports.

use std::ffi::{CStr, c_char, c_void};

use glow::HasContext;

use super::{Choice, Error, Identity, Platform};
use crate::spec::{Api, Caps, Feature, Limits};

pub struct Context {
    pub(super) gl: glow::Context,
    pub(super) platform: Box<dyn Platform>,
    identity: Identity,
    caps: Caps,
}

/// The renderer's name, without the cost of loading every function.
pub(super) fn renderer(platform: &dyn Platform) -> String {
    type GetString = Option<unsafe extern "system" fn(u32) -> *const c_char>;
    // SAFETY: the platform's context is current, this is glGetString's signature, and it returns null or a C string.
    unsafe {
        let text = std::mem::transmute::<*const c_void, GetString>(platform.address("glGetString"))
            .map(|get| get(glow::RENDERER));
        text.filter(|text| !text.is_null())
            .map(|text| CStr::from_ptr(text).to_string_lossy().into_owned())
            .unwrap_or_default()
    }
}

impl Context {
    pub fn open(choice: &Choice, api: Api) -> Result<Self, Error> {
        let (platform, device) = super::open(choice, api)?;
        let context = Self::new(platform, api, device);
        // SAFETY: the context is current, and ES 2.0 has the function.
        let highp = || unsafe { context.gl.get_shader_precision_format(glow::FRAGMENT_SHADER, glow::HIGH_FLOAT) };
        match context.caps.rules() == Api::Es2 && highp().is_none() {
            true => {
                Err(Error::NoContext("needs `highp` in fragment shaders, to address and read texels exactly".into()))
            }
            false => Ok(context),
        }
    }

    fn new(platform: Box<dyn Platform>, api: Api, device: usize) -> Self {
        let es = api != Api::Gl;
        // ES has this one only under its extension's name.
        let address =
            |name: &str| platform.address(if es && name == "glBufferStorage" { "glBufferStorageEXT" } else { name });
        // SAFETY: the platform's context is current, and the addresses are its own.
        let gl = unsafe { glow::Context::from_loader_function(address) };
        // SAFETY: the context is current, and every context has these strings.
        let [vendor, renderer, version] =
            [glow::VENDOR, glow::RENDERER, glow::VERSION].map(|name| unsafe { gl.get_parameter_string(name) });
        let software = super::is_software(&renderer);
        let identity = Identity {
            vendor,
            renderer,
            version,
            platform: platform.name().into(),
            device: device.to_string(),
            software,
            libraries: super::libraries::digest(),
        };

        let version = (gl.version().major as u8, gl.version().minor as u8);
        let extensions =
            gl.supported_extensions().iter().filter_map(|name| name.strip_prefix("GL_")).map(str::to_owned);
        // SAFETY: the context is current, and each limit is one integer, asked only of a context that has it.
        let limit = |name, exists: bool| if exists { unsafe { gl.get_parameter_i32(name) }.max(0) as u32 } else { 0 };
        let limits = Limits {
            size: limit(glow::MAX_TEXTURE_SIZE, true),
            cube: limit(glow::MAX_CUBE_MAP_TEXTURE_SIZE, true),
            volume: limit(glow::MAX_3D_TEXTURE_SIZE, version.0 >= 3),
            rectangle: limit(glow::MAX_RECTANGLE_TEXTURE_SIZE, !es),
            layers: limit(glow::MAX_ARRAY_TEXTURE_LAYERS, version.0 >= 3),
            units: limit(glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS, true),
        };
        let caps = Caps::new(es, version, extensions.collect(), limits);
        Self { gl, platform, identity, caps }
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn caps(&self) -> &Caps {
        &self.caps
    }

    /// The first error flag, or 0. Any others are cleared: a driver may keep several (GL §2.3.1).
    pub fn take_error(&self) -> u32 {
        // SAFETY: the context is current.
        let mut errors = (0..8).map(|_| unsafe { self.gl.get_error() }).take_while(|&code| code != glow::NO_ERROR);
        let first = errors.next();
        first.inspect(|_| errors.for_each(drop)).unwrap_or(glow::NO_ERROR)
    }

    /// Whether the GPU was reset under this context.
    pub fn was_reset(&self) -> bool {
        type Status = Option<unsafe extern "system" fn() -> u32>;
        let address = self.platform.address("glGetGraphicsResetStatus");
        // SAFETY: the context is current and has the function, whose signature this is.
        self.caps.has(Feature::ResetStatus)
            && unsafe { std::mem::transmute::<*const c_void, Status>(address).is_some_and(|status| status() != 0) }
    }

    pub fn log_messages(&self, on: bool) {
        if self.caps.has(Feature::Debug) {
            // SAFETY: the context is current.
            unsafe { if on { self.gl.enable(glow::DEBUG_OUTPUT) } else { self.gl.disable(glow::DEBUG_OUTPUT) } }
        }
    }

    /// Empties the driver's debug log.
    pub fn take_messages(&self) -> Vec<String> {
        type Log =
            unsafe extern "system" fn(u32, i32, *mut u32, *mut u32, *mut u32, *mut u32, *mut i32, *mut u8) -> u32;
        let address =
            self.platform.address(if self.caps.es { "glGetDebugMessageLogKHR" } else { "glGetDebugMessageLog" });
        if address.is_null() || !self.caps.has(Feature::Debug) {
            return Vec::new();
        }
        let (mut text, none) = (vec![0; 1 << 16], std::ptr::null_mut());
        // SAFETY: the context is current and has the function. All lists but the text, whose size is given, may be null.
        let count = unsafe {
            std::mem::transmute::<*const c_void, Log>(address)(
                64,
                text.len() as i32,
                none,
                none,
                none,
                none,
                none.cast(),
                text.as_mut_ptr(),
            )
        };
        text.split(|&byte| byte == 0)
            .take(count as usize)
            .map(|message| String::from_utf8_lossy(message).into_owned())
            .collect()
    }
}
