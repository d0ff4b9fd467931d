//! CUDA writes to OpenGL's objects, and OpenGL reads the result.

use std::ptr::null_mut;

use cubind_sys::*;

use crate::gpu::{COUNT, Gpu, assert_same, check, ramp};
use crate::headless_gl::{GL_TEXTURE_2D, HeadlessGl};
use crate::textures::fill_array;

pub fn buffer(gpu: &Gpu) {
    let gl = HeadlessGl::on(gpu.device);
    let buffer = gl.buffer(&ramp(COUNT, 1.0, 0.0));
    let (mut devices, mut count) = ([-1; 4], 0);
    let (mut resource, mut data, mut size) = (null_mut(), 0, 0);
    // SAFETY: the pointers are to live locals.
    unsafe {
        check(cuGLGetDevices(&mut count, devices.as_mut_ptr(), 4, CU_GL_DEVICE_LIST_ALL));
        check(cuGraphicsGLRegisterBuffer(&mut resource, buffer, 0));
        check(cuGraphicsMapResources(1, &mut resource, null_mut()));
        check(cuGraphicsResourceGetMappedPointer(&mut data, &mut size, resource));
        gpu.scale(null_mut(), data, 3.0, 1.0);
        check(cuGraphicsUnmapResources(1, &mut resource, null_mut()));
        check(cuGraphicsUnregisterResource(resource));
    }
    assert_eq!((&devices[..count as usize], size), (&[gpu.device][..], COUNT * 4));
    assert_same(&gl.read_buffer(COUNT), &ramp(COUNT, 3.0, 1.0));
}

pub fn image(gpu: &Gpu) {
    let gl = HeadlessGl::on(gpu.device);
    let (image, pixels) = (gl.image(16, 8), ramp(16 * 8, 0.5, 1.0));
    let (mut resource, mut array) = (null_mut(), null_mut());
    // SAFETY: the pointers are to live locals.
    unsafe {
        let flags = CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD.into();
        check(cuGraphicsGLRegisterImage(&mut resource, image, GL_TEXTURE_2D, flags));
        check(cuGraphicsMapResources(1, &mut resource, null_mut()));
        check(cuGraphicsSubResourceGetMappedArray(&mut array, resource, 0, 0));
        fill_array(array, &pixels, 16);
        check(cuGraphicsUnmapResources(1, &mut resource, null_mut()));
        check(cuGraphicsUnregisterResource(resource));
    }
    assert_same(&gl.read_image(16 * 8), &pixels);
}
