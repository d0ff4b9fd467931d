//! An OpenGL context with no display, through EGL, and the few calls that the scenarios need.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use cubind_sys::CUdevice;
use libloading::Library;

use crate::gpu::skip;

const EGL_CUDA_DEVICE_NV: i32 = 0x323A;
const EGL_OPENGL_API: u32 = 0x30A2;
const EGL_PLATFORM_DEVICE_EXT: u32 = 0x313F;
const GL_ARRAY_BUFFER: u32 = 0x8892;
const GL_DYNAMIC_DRAW: u32 = 0x88E8;
const GL_FLOAT: u32 = 0x1406;
const GL_R32F: u32 = 0x822E;
const GL_RED: u32 = 0x1903;
pub const GL_TEXTURE_2D: u32 = 0x0DE1;

type Handle = *mut c_void;

/// Calls an entry point by name, with the signature that the arguments' types spell.
macro_rules! call {
    ($gl:expr, $name:literal($($value:expr => $ty:ty),*) $(-> $result:ty)?) => {
        $gl.entry_point::<unsafe extern "system" fn($($ty),*) $(-> $result)?>($name)($($value),*)
    };
}

pub struct HeadlessGl {
    egl: Library,
}

impl HeadlessGl {
    /// Makes a context on the same GPU as `device` current, or skips the scenario.
    pub fn on(device: CUdevice) -> Self {
        // SAFETY: loading EGL runs nothing harmful, and the signatures are the specification's.
        unsafe {
            let egl = Library::new("libEGL.so.1").unwrap_or_else(|_| skip("no libEGL.so.1"));
            let gl = Self { egl };
            let (mut devices, mut count) = ([null_mut(); 32], 0);
            call!(gl, c"eglQueryDevicesEXT"(
                32 => i32, devices.as_mut_ptr() => *mut Handle, &mut count => *mut i32) -> u32);
            let same_gpu = devices[..count as usize].iter().find(|&&candidate| {
                let mut cuda = -1;
                call!(gl, c"eglQueryDeviceAttribEXT"(
                    candidate => Handle, EGL_CUDA_DEVICE_NV => i32, &mut cuda => *mut isize) -> u32);
                cuda == device as isize
            });
            let &same_gpu = same_gpu.unwrap_or_else(|| skip("EGL does not offer the CUDA device"));

            let none = null_mut();
            let display = call!(gl, c"eglGetPlatformDisplayEXT"(
                EGL_PLATFORM_DEVICE_EXT => u32, same_gpu => Handle, none => Handle) -> Handle);
            call!(gl, c"eglInitialize"(display => Handle, none => Handle, none => Handle) -> u32);
            call!(gl, c"eglBindAPI"(EGL_OPENGL_API => u32) -> u32);
            let context = call!(gl, c"eglCreateContext"(
                display => Handle, none => Handle, none => Handle, none => Handle) -> Handle);
            assert!(!context.is_null(), "EGL error {:#x}", call!(gl, c"eglGetError"() -> i32));
            let is_current = call!(gl, c"eglMakeCurrent"(
                display => Handle, none => Handle, none => Handle, context => Handle) -> u32);
            assert_ne!(is_current, 0, "EGL error {:#x}", call!(gl, c"eglGetError"() -> i32));
            gl
        }
    }

    /// `F` must be the entry point's signature.
    unsafe fn entry_point<F: Copy>(&self, name: &CStr) -> F {
        type LookUp = unsafe extern "system" fn(*const c_char) -> Handle;
        // SAFETY: the caller vouches for `F`, which is as large as an address.
        unsafe {
            let address = self.egl.get::<LookUp>(b"eglGetProcAddress").unwrap()(name.as_ptr());
            if address.is_null() {
                skip(format!("EGL lacks {name:?}"));
            }
            std::mem::transmute_copy(&address)
        }
    }

    /// Creates and binds a buffer that holds `data`.
    pub fn buffer(&self, data: &[f32]) -> u32 {
        let mut name = 0;
        // SAFETY: the signatures are the specification's, and GL reads exactly `data`.
        unsafe {
            call!(self, c"glGenBuffers"(1 => i32, &mut name => *mut u32));
            call!(self, c"glBindBuffer"(GL_ARRAY_BUFFER => u32, name => u32));
            call!(self, c"glBufferData"(GL_ARRAY_BUFFER => u32, size_of_val(data) => usize,
                data.as_ptr() => *const f32, GL_DYNAMIC_DRAW => u32));
        }
        name
    }

    pub fn read_buffer(&self, count: usize) -> Vec<f32> {
        let mut data = vec![f32::NAN; count];
        // SAFETY: the signature is the specification's, and GL writes exactly `data`.
        unsafe {
            call!(self, c"glGetBufferSubData"(GL_ARRAY_BUFFER => u32, 0 => usize,
                count * 4 => usize, data.as_mut_ptr() => *mut f32));
        }
        data
    }

    /// Creates and binds an image with one float in each pixel.
    pub fn image(&self, width: i32, height: i32) -> u32 {
        let mut name = 0;
        // SAFETY: the signatures are the specification's.
        unsafe {
            call!(self, c"glGenTextures"(1 => i32, &mut name => *mut u32));
            call!(self, c"glBindTexture"(GL_TEXTURE_2D => u32, name => u32));
            call!(self, c"glTexStorage2D"(
                GL_TEXTURE_2D => u32, 1 => i32, GL_R32F => u32, width => i32, height => i32));
        }
        name
    }

    pub fn read_image(&self, count: usize) -> Vec<f32> {
        let mut data = vec![f32::NAN; count];
        // SAFETY: the signature is the specification's, and GL writes no more than `data`.
        unsafe {
            call!(self, c"glGetnTexImage"(GL_TEXTURE_2D => u32, 0 => i32, GL_RED => u32,
                GL_FLOAT => u32, count as i32 * 4 => i32, data.as_mut_ptr() => *mut f32));
        }
        data
    }
}
