//! The strategies that get a frame's bytes to the driver. All end in the same upload calls.

use glow::HasContext;

use super::stream::Work;
use super::uploader::Uploader;
use super::{Error, Executor, Resolved, Textures};
use crate::matrix::{Fill, Route};

const UNPACK: u32 = glow::PIXEL_UNPACK_BUFFER;

/// A frame's upload calls, each with where its bytes start.
pub(super) struct Calls {
    calls: Vec<(Resolved, usize)>,
    /// All that they read lies within this many bytes.
    length: usize,
}

// SAFETY: the pointers in it are the addresses of GL functions, which any thread may call.
unsafe impl Send for Calls {}

impl Calls {
    pub fn resolve(executor: &mut Executor, textures: &Textures, work: &Work) -> Result<Self, Error> {
        let resolve = |&(upload, at): &(&crate::script::Upload, usize)| {
            let read = upload.call.addressing(&work.plan.store).map(|addressing| at + addressing.length);
            assert!(read.is_some_and(|end| end <= work.frame_bytes), "an upload reads past its frame");
            Ok((executor.resolve(upload, textures)?, at))
        };
        Ok(Self { calls: work.uploads.iter().map(resolve).collect::<Result<_, _>>()?, length: work.frame_bytes })
    }

    /// # Safety
    /// A context of the driver is current, with the plan's pixel-store state. `frame` is an offset into its unpack
    /// buffer if it has one, and otherwise points to a whole frame.
    #[inline]
    pub unsafe fn make(&self, frame: *const u8) {
        for (call, at) in &self.calls {
            // SAFETY: as the caller promises, and `resolve` saw that each call stays within the frame.
            unsafe { call.upload(frame.wrapping_add(*at).cast()) };
        }
    }

    pub fn frame<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[..self.length]
    }
}

pub(super) enum Feed<'a> {
    Client(Calls),
    Buffer(Ring<'a>),
    Shared(Uploader<'a>),
}

impl<'a> Feed<'a> {
    /// For the routes that stay in this context.
    pub fn new(gl: &'a glow::Context, calls: Calls, work: &Work) -> Result<Self, Error> {
        match work.route {
            Route::Buffer(fill, slots) => Ring::new(gl, calls, fill, slots, work.buffer_offset).map(Self::Buffer),
            Route::Client | Route::Shared => Ok(Self::Client(calls)),
        }
    }

    #[inline]
    pub fn send(&mut self, bytes: &[u8]) {
        match self {
            // SAFETY: the context is current, no buffer is bound, and this is a whole frame.
            Self::Client(calls) => unsafe { calls.make(calls.frame(bytes).as_ptr()) },
            Self::Buffer(ring) => ring.send(bytes),
            Self::Shared(uploader) => uploader.send(bytes),
        }
    }

    /// Says what went wrong since the start, if anything did.
    pub fn close(self) -> Result<(), Error> {
        match self {
            Self::Client(_) => Ok(()),
            Self::Buffer(ring) => ring.trouble.map_or(Ok(()), |trouble| Err(Error::Refused(trouble.into()))),
            Self::Shared(uploader) => uploader.close(),
        }
    }
}

/// An unpack buffer that stays bound while this lives.
pub(super) struct Ring<'a> {
    gl: &'a glow::Context,
    calls: Calls,
    fill: Fill,
    buffer: glow::Buffer,
    /// From one slot to the next.
    stride: usize,
    /// Of the frame within its slot.
    start: usize,
    /// The whole buffer, if it is persistently mapped.
    mapped: *mut u8,
    /// For each slot, the end of the uploads that last read it.
    fences: Vec<Option<glow::Fence>>,
    slot: usize,
    trouble: Option<&'static str>,
}

impl<'a> Ring<'a> {
    fn new(gl: &'a glow::Context, calls: Calls, fill: Fill, slots: usize, start: usize) -> Result<Self, Error> {
        let stride = (start + calls.length).next_multiple_of(crate::script::ALIGNED_OFFSET);
        let size = i32::try_from(stride * slots).map_err(|_| Error::Refused("the ring would exceed 2 GiB".into()))?;
        // SAFETY: the context is current, and no data is passed.
        unsafe {
            let buffer = gl.create_buffer().map_err(Error::Refused)?;
            gl.bind_buffer(UNPACK, Some(buffer));
            let mapped = if fill == Fill::Persistent {
                let flags = glow::MAP_WRITE_BIT | glow::MAP_PERSISTENT_BIT | glow::MAP_COHERENT_BIT;
                gl.buffer_storage(UNPACK, size, None, flags);
                gl.map_buffer_range(UNPACK, 0, size, flags)
            } else {
                gl.buffer_data_size(UNPACK, size, glow::STREAM_DRAW);
                std::ptr::null_mut()
            };
            Ok(Self {
                gl,
                calls,
                fill,
                buffer,
                stride,
                start,
                mapped,
                fences: vec![None; slots],
                slot: 0,
                trouble: None,
            })
        }
    }

    fn send(&mut self, bytes: &[u8]) {
        let (gl, bytes, slot) = (self.gl, self.calls.frame(bytes), self.slot);
        let (offset, length) = (slot * self.stride + self.start, bytes.len() as i32);
        self.slot = (slot + 1) % self.fences.len();
        // SAFETY: the context is current and the buffer bound. The slot has room for the frame, a map is written only
        // if it is not null, and the fence is one that this ring made.
        unsafe {
            if let Some(fence) = self.fences[slot].take() {
                // A driver that never signals it is the watchdog's business.
                while gl.client_wait_sync(fence, glow::SYNC_FLUSH_COMMANDS_BIT, i32::MAX) == glow::TIMEOUT_EXPIRED {}
                gl.delete_sync(fence);
            }
            let mut write = |map: *mut u8, offset: usize| match map.is_null() {
                true => self.trouble = Some("the driver would not map the unpack buffer"),
                false => map.add(offset).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()),
            };
            let mut map_and_write = |flags: u32| {
                write(gl.map_buffer_range(UNPACK, offset as i32, length, glow::MAP_WRITE_BIT | flags), 0);
                gl.unmap_buffer(UNPACK);
            };
            match self.fill {
                Fill::SubData => gl.buffer_sub_data_u8_slice(UNPACK, offset as i32, bytes),
                Fill::Orphan => {
                    gl.buffer_data_size(UNPACK, (self.stride * self.fences.len()) as i32, glow::STREAM_DRAW);
                    map_and_write(glow::MAP_INVALIDATE_BUFFER_BIT);
                }
                Fill::Unsynchronised => map_and_write(glow::MAP_UNSYNCHRONIZED_BIT | glow::MAP_INVALIDATE_RANGE_BIT),
                Fill::Persistent => write(self.mapped, offset),
            }
            self.calls.make(std::ptr::without_provenance(offset));
            if matches!(self.fill, Fill::Unsynchronised | Fill::Persistent) {
                self.fences[slot] = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).ok();
            }
        }
    }
}

impl Drop for Ring<'_> {
    fn drop(&mut self) {
        // SAFETY: the context is current. Deleting a buffer unmaps and unbinds it.
        unsafe {
            self.fences.iter().flatten().for_each(|&fence| self.gl.delete_sync(fence));
            self.gl.delete_buffer(self.buffer);
        }
    }
}
