//! Headless contexts through EGL, with no display server.

use std::ffi::{CStr, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::Arc;

use khronos_egl as egl;

use super::{Choice, DeviceEntry, Error, Platform, Sibling};
use crate::script::Side;
use crate::spec::{Api, Version};

type Instance = egl::DynamicInstance<egl::EGL1_5>;

const INSTALL: &str = "Check the driver's environment, or install your GPU's driver with its EGL library. For a \
    software renderer on Debian or Ubuntu: apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri";
const OWN_LIBRARY: &str = "The library must be a libEGL, and ANGLE's needs its libGLESv2 beside it";

const PLATFORM_DEVICE: egl::Enum = 0x313F;
const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;
/// Stands for `eglGetDisplay`, which is all that some embedded drivers have.
const DEFAULT_PLATFORM: egl::Enum = 0;
const PLATFORM_ANGLE: egl::Enum = 0x3202;
/// On Windows ANGLE's default, which is Direct3D. Elsewhere Vulkan, on the system's driver with no window system.
const ANGLE_NATIVE: &[egl::Attrib] =
    if cfg!(windows) { &[egl::ATTRIB_NONE] } else { &[0x3203, 0x3450, 0x348F, 0x31DD, egl::ATTRIB_NONE] };
/// The second is Vulkan on SwiftShader.
const ANGLE_BACKENDS: [&[egl::Attrib]; 2] = [ANGLE_NATIVE, &[0x3203, 0x3450, 0x3209, 0x3487, egl::ATTRIB_NONE]];
const ANGLE_BACKWARDS_COMPATIBLE: egl::Int = 0x3483;
const ONE_PIXEL: [egl::Int; 5] = [egl::WIDTH, 1, egl::HEIGHT, 1, egl::NONE];

/// One way to get a display.
struct Candidate {
    platform: egl::Enum,
    native: *mut c_void,
    attributes: &'static [egl::Attrib],
}

pub(super) struct Library {
    instance: Arc<Instance>,
    candidates: Vec<Candidate>,
    /// What to do if it does not work.
    advice: &'static str,
}

pub(super) struct Egl {
    instance: Arc<Instance>,
    display: egl::Display,
    config: egl::Config,
    surface: egl::Surface,
    attributes: Vec<egl::Int>,
    main: egl::Context,
    shared: Option<egl::Context>,
}

/// khronos-egl panics when a call fails and sets no error, as Mesa's `eglInitialize` does if its driver does not load.
/// The panic hook belongs to the process, so this is for calls that are made before any other thread can panic.
fn at_start<T>(call: impl FnOnce() -> Result<T, egl::Error>) -> Result<T, egl::Error> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    panic::set_hook(hook);
    result.unwrap_or(Err(egl::Error::NotInitialized))
}

fn has(instance: &Instance, display: Option<egl::Display>, extension: &str) -> bool {
    let list = instance.query_string(display, egl::EXTENSIONS).map(CStr::to_string_lossy);
    list.is_ok_and(|list| list.split(' ').any(|name| name == extension))
}

impl Library {
    pub fn load(choice: &Choice) -> Result<Self, Error> {
        let path = choice.egl_library.clone().unwrap_or("libEGL.so.1".into());
        let advice = if choice.egl_library.is_some() { OWN_LIBRARY } else { INSTALL };
        // SAFETY: loading runs the library's initialisers, and the user chose it as an EGL library.
        let loaded = unsafe { Instance::load_required_from_filename(&path) };
        let instance = loaded.map_err(|cause| {
            Error::NoDriver(format!("cannot load EGL 1.5 from {}: {cause}. {advice}", path.display()))
        })?;
        let on = |platform, native, attributes| Candidate { platform, native, attributes };
        let plain: &[egl::Attrib] = &[egl::ATTRIB_NONE];
        let mut candidates: Vec<Candidate> = match has(&instance, None, "EGL_ANGLE_platform_angle") {
            true => ANGLE_BACKENDS.iter().map(|attributes| on(PLATFORM_ANGLE, ptr::null_mut(), attributes)).collect(),
            false => native_devices(&instance).into_iter().map(|device| on(PLATFORM_DEVICE, device, plain)).collect(),
        };
        if candidates.is_empty() {
            let surfaceless = has(&instance, None, "EGL_MESA_platform_surfaceless");
            candidates.push(on(
                if surfaceless { PLATFORM_SURFACELESS } else { DEFAULT_PLATFORM },
                ptr::null_mut(),
                plain,
            ));
        }
        Ok(Self { instance: Arc::new(instance), candidates, advice })
    }

    pub fn devices(&self) -> Result<Vec<DeviceEntry>, Error> {
        let entry = |index| {
            let egl = [Api::Es2, Api::Gl].into_iter().find_map(|api| self.open_on(index, api).ok())?;
            Some(DeviceEntry::of(index, &egl))
        };
        let devices: Vec<_> = (0..self.candidates.len()).filter_map(entry).collect();
        if devices.is_empty() {
            Err(Error::NoDriver(format!("EGL has no device that gives a context. {}", self.advice)))
        } else {
            Ok(devices)
        }
    }

    /// Also returns the device's index.
    pub fn open(&self, choice: &Choice, api: Api) -> Result<(Egl, usize), Error> {
        let index = match (&choice.device, self.candidates.len()) {
            // Asking a device for its name takes a context, which costs as much as the real one.
            (None, 1) => 0,
            (wanted, _) => super::pick(&self.devices()?, wanted.as_deref())?.index,
        };
        Ok((self.open_on(index, api)?, index))
    }

    fn open_on(&self, index: usize, api: Api) -> Result<Egl, Error> {
        let (instance, candidate) = (&self.instance, &self.candidates[index]);
        // SAFETY: the native display is null or a device from this library, and the attributes end with NONE.
        let get = || unsafe {
            match candidate.platform {
                DEFAULT_PLATFORM => instance.get_display(egl::DEFAULT_DISPLAY).ok_or(egl::Error::BadDisplay),
                platform => instance.get_platform_display(platform, candidate.native, candidate.attributes),
            }
        };
        let display = at_start(|| get().and_then(|display| instance.initialize(display).map(|_| display)));
        let display = display
            .map_err(|cause| Error::NoDriver(format!("EGL has no display to give ({cause}). {}", self.advice)))?;

        let (client, renderable) = match api {
            Api::Gl => (egl::OPENGL_API, egl::OPENGL_BIT),
            Api::Es3 => (egl::OPENGL_ES_API, egl::OPENGL_ES3_BIT),
            Api::Es2 => (egl::OPENGL_ES_API, egl::OPENGL_ES2_BIT),
        };
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, renderable, egl::NONE];
        let config =
            at_start(|| instance.bind_api(client).and_then(|()| instance.choose_first_config(display, &wanted)));
        let config = config.ok().flatten().ok_or(super::no_context(api))?;
        let exact = api == Api::Es2 && has(instance, Some(display), "EGL_ANGLE_create_context_backwards_compatible");
        let mut attempts = super::versions(api)
            .iter()
            .flat_map(|&version| [true, false].map(|resets| attributes(api, version, exact, resets)));
        let created = attempts
            .find_map(|list| Some((at_start(|| instance.create_context(display, config, None, &list)).ok()?, list)));
        let (main, attributes) = created.ok_or(super::no_context(api))?;
        let surface = at_start(|| instance.create_pbuffer_surface(display, config, &ONE_PIXEL)).map_err(refused)?;
        let mut egl = Egl { instance: instance.clone(), display, config, surface, attributes, main, shared: None };
        egl.make_current(Side::Main).map(|()| egl)
    }
}

/// `exact` keeps ANGLE from returning a higher version. `resets` asks to be told of a GPU reset.
fn attributes(api: Api, (major, minor): Version, exact: bool, resets: bool) -> Vec<egl::Int> {
    let pairs = [
        (true, egl::CONTEXT_MAJOR_VERSION, major.into()),
        (true, egl::CONTEXT_MINOR_VERSION, minor.into()),
        (api == Api::Gl, egl::CONTEXT_OPENGL_PROFILE_MASK, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT),
        (exact, ANGLE_BACKWARDS_COMPATIBLE, egl::FALSE as egl::Int),
        (resets, egl::CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, egl::LOSE_CONTEXT_ON_RESET),
    ];
    pairs.into_iter().filter(|pair| pair.0).flat_map(|(_, name, value)| [name, value]).chain([egl::NONE]).collect()
}

fn native_devices(instance: &Instance) -> Vec<*mut c_void> {
    type Query = unsafe extern "system" fn(egl::Int, *mut *mut c_void, *mut egl::Int) -> egl::Boolean;
    let supported = ["EGL_EXT_device_enumeration", "EGL_EXT_device_base"].iter().any(|name| has(instance, None, name));
    let Some(query) = instance.get_proc_address("eglQueryDevicesEXT").filter(|_| supported) else { return Vec::new() };
    let (mut devices, mut count) = (vec![ptr::null_mut(); 64], 0);
    // SAFETY: this is the signature in EGL_EXT_device_enumeration, and the list has the room that is stated.
    unsafe {
        std::mem::transmute::<extern "system" fn(), Query>(query)(
            devices.len() as egl::Int,
            devices.as_mut_ptr(),
            &mut count,
        )
    };
    devices.truncate(count as usize);
    devices
}

fn refused(cause: egl::Error) -> Error {
    Error::Refused(format!("EGL refused to make a context current: {cause}"))
}

impl Platform for Egl {
    fn name(&self) -> &'static str {
        "egl"
    }

    fn address(&self, function: &str) -> *const c_void {
        self.instance.get_proc_address(function).map_or(ptr::null(), |function| function as *const c_void)
    }

    fn make_current(&mut self, side: Side) -> Result<(), Error> {
        let context = match (side, self.shared) {
            (Side::Main, _) => self.main,
            (Side::Shared, Some(shared)) => shared,
            (Side::Shared, None) => {
                let created =
                    self.instance.create_context(self.display, self.config, Some(self.main), &self.attributes);
                *self.shared.insert(created.map_err(refused)?)
            }
        };
        self.instance.make_current(self.display, Some(self.surface), Some(self.surface), Some(context)).map_err(refused)
    }

    fn sibling(&self) -> Result<Sibling, Error> {
        struct Handles(egl::Display, egl::Config, egl::Context);
        // SAFETY: EGL's handles are valid on every thread of the process.
        unsafe impl Send for Handles {}
        let handles = Handles(self.display, self.config, self.main);
        let (instance, attributes, api) = (self.instance.clone(), self.attributes.clone(), self.instance.query_api());
        Ok(Box::new(move |work| {
            let Handles(display, config, main) = { handles };
            // The bound API belongs to the thread, and a surface can be current on only one.
            instance.bind_api(api).map_err(refused)?;
            let context = instance.create_context(display, config, Some(main), &attributes).map_err(refused)?;
            let surface = instance.create_pbuffer_surface(display, config, &ONE_PIXEL).map_err(refused)?;
            instance.make_current(display, Some(surface), Some(surface), Some(context)).map_err(refused)?;
            work();
            instance.make_current(display, None, None, None).map_err(refused)?;
            instance.destroy_surface(display, surface).and(instance.destroy_context(display, context)).map_err(refused)
        }))
    }
}

impl Drop for Egl {
    fn drop(&mut self) {
        // Nothing can be done about a failure here.
        let _ = self.instance.make_current(self.display, None, None, None);
        let _ = self.instance.destroy_surface(self.display, self.surface);
        for context in self.shared.into_iter().chain([self.main]) {
            let _ = self.instance.destroy_context(self.display, context);
        }
    }
}
