//! The sizes of a world's buffers.

use mote_physics::Buffer;

/// How many slots each buffer of a world has.
///
/// ```
/// let capacity = host_sim::Capacity::new(32, 96).joints(4);
/// assert_eq!(capacity.of(mote_physics::Buffer::Shapes), 32);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capacity {
    pub(crate) bodies: usize,
    pub(crate) shapes: usize,
    pub(crate) contacts: usize,
    pub(crate) joints: usize,
    pub(crate) events: usize,
}

impl Capacity {
    /// With the defaults of the kernel's stores: a shape for each body, no joints, and 16 events.
    pub const fn new(bodies: usize, contacts: usize) -> Self {
        Self { bodies, shapes: bodies, contacts, joints: 0, events: 16 }
    }

    /// With room for this many shapes.
    pub const fn shapes(self, shapes: usize) -> Self {
        Self { shapes, ..self }
    }

    /// With room for this many joints.
    pub const fn joints(self, joints: usize) -> Self {
        Self { joints, ..self }
    }

    /// With room for this many events.
    pub const fn events(self, events: usize) -> Self {
        Self { events, ..self }
    }

    /// The slots of one buffer.
    pub const fn of(&self, buffer: Buffer) -> usize {
        match buffer {
            Buffer::Bodies => self.bodies,
            Buffer::Shapes => self.shapes,
            Buffer::Contacts => self.contacts,
            Buffer::Joints => self.joints,
            Buffer::Events => self.events,
            _ => 0,
        }
    }

    pub(crate) fn from_fn(mut slots: impl FnMut(Buffer) -> usize) -> Self {
        Self {
            bodies: slots(Buffer::Bodies),
            shapes: slots(Buffer::Shapes),
            contacts: slots(Buffer::Contacts),
            joints: slots(Buffer::Joints),
            events: slots(Buffer::Events),
        }
    }

    /// The kernel's store of this size, as Rust.
    pub(crate) fn storage_type(&self, dimension: usize) -> String {
        let Self { bodies, shapes, contacts, joints, events } = self;
        format!("Storage{dimension}<'static, {bodies}, {contacts}, {shapes}, {joints}, {events}>")
    }
}

/// The sizes of a player's [`Props`](mote_physics::scene::Props).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PropSizes {
    pub handles: usize,
    pub characters: usize,
    pub hits: usize,
    pub found: usize,
    pub cells: usize,
    pub particles: usize,
}

impl PropSizes {
    /// The type as Rust, where `D` names the dimension.
    pub fn type_name(&self) -> String {
        let Self { handles, characters, hits, found, cells, particles } = self;
        format!("mote_physics::scene::Props<D, {handles}, {characters}, {hits}, {found}, {cells}, {particles}>")
    }
}
