//! The world: its store, its step, and everything that a program calls.

mod ahead;
mod announce;
mod bodies;
mod body;
mod body_mut;
mod body_ref;
mod cells;
mod clock;
mod contacts;
mod event;
mod events;
mod gravity;
mod handle;
mod joints;
mod mass;
mod motion;
mod narrowphase;
mod part;
mod part_mut;
mod query;
mod report;
mod review;
mod settings;
mod shapes;
mod sharing;
mod sleep;
mod snapshot;
mod solve;
mod spatial;
mod step;
mod storage;
mod sweep;

pub(crate) use ahead::{Obstacle, Outlook, Walker};
pub use body::Body;
pub use body_mut::BodyMut;
pub use body_ref::{BodyRef, ContactRef, PartRef};
pub use clock::{Clock, Progress, Tick};
pub use contacts::ContactSlot;
pub use event::{Event, EventKind, Touch};
pub use events::EventSlot;
pub use gravity::Gravity;
pub use handle::{BodyId, JointId};
pub use joints::{Joint, JointMut, JointRef, JointSlot, JointType, joint_kind};
pub use part::Part;
pub use part_mut::PartMut;
pub use query::{Filter, Found, Hit, Ray};
pub use report::StepReport;
pub use settings::{Mix, Settings};
pub use shapes::ShapeSlot;
pub(crate) use spatial::ShapeView;
pub use storage::{Buffers, Storage, Storage2, Storage3};

use crate::collide::tree::{MAX_LEAVES, Tree};
use crate::dynamics::{BodySlot, Dim, NONE, Tuning};
use crate::error::{Buffer, Error};
use crate::math::{D2, D3, Hasher};
use bodies::Pool;
use contacts::Contacts;
use events::Events;
use joints::Joints;

/// Bodies, joints and all that happens between them, in a store that the program owns.
///
/// ```
/// use mote_physics::{Body, Settings, Shape, Storage2, World};
/// use static_cell::ConstStaticCell;
///
/// // Room for 32 bodies and 96 contacts.
/// static STORAGE: ConstStaticCell<Storage2<32, 96>> = ConstStaticCell::new(Storage2::EMPTY);
///
/// let mut world = World::new(STORAGE.take(), Settings::default())?;
/// world.add_body(Body::fixed(Shape::rect(40.0, 1.0)).at([0.0, -0.5]))?;
/// let ball = world.add_body(Body::dynamic(Shape::circle(0.25)).at([0.0, 2.0]))?;
/// for _ in 0..120 {
///     world.step();
/// }
/// assert!((world.body(ball)?.position().y - 0.25).abs() < 0.001);
/// # Ok::<(), mote_physics::Error>(())
/// ```
///
/// `'a` is how long the store and any borrowed geometry live. It is `'static` in most firmware.
pub struct World<'a, D: Dim> {
    bodies: &'a mut [BodySlot<D>],
    shapes: &'a mut [ShapeSlot<'a, D>],
    contacts: Contacts<'a, D>,
    events: Events<'a, D>,
    joints: Joints<'a, D>,
    tuning: Tuning,
    gravity: Gravity<D>,
    tree: Tree,
    body_pool: Pool,
    shape_pool: Pool,
    /// The head of the list of bodies that a step visits: the awake ones, and static ones that have just changed.
    first_awake: u16,
    /// Some body has the flag `DISTURBED`.
    disturbed: bool,
    /// Some body has woken or fallen asleep since the contacts were sorted by that.
    regroup: bool,
    /// Some island may have become ready to sleep.
    recheck_islands: bool,
    report: StepReport,
    settings: Settings<D>,
}

/// A 2D world.
pub type World2<'a> = World<'a, D2>;
/// A 3D world.
pub type World3<'a> = World<'a, D3>;

impl<'a, D: Dim> World<'a, D> {
    /// An empty world in a store. It fails on bad settings, and on a store beyond the limits of [`Storage`].
    pub fn new<
        const BODIES: usize,
        const CONTACTS: usize,
        const SHAPES: usize,
        const JOINTS: usize,
        const EVENTS: usize,
    >(
        storage: &'a mut Storage<'a, D, BODIES, CONTACTS, SHAPES, JOINTS, EVENTS>,
        settings: Settings<D>,
    ) -> Result<Self, Error> {
        Self::from_buffers(storage.buffers(), settings)
    }

    /// An empty world in buffers whose sizes are chosen at run time.
    #[inline]
    pub fn from_buffers(buffers: Buffers<'a, D>, settings: Settings<D>) -> Result<Self, Error> {
        let Buffers { bodies, shapes, contacts, joints, events } = buffers;
        if bodies.len().max(shapes.len()).max(joints.len()) > MAX_LEAVES || contacts.len().max(events.len()) > 1 << 24 {
            return Err(Error::OutOfRange("capacity"));
        }
        let (tuning, gravity) = settings.resolve()?;
        Ok(Self {
            bodies,
            shapes,
            contacts: Contacts::new(contacts),
            events: Events::new(events),
            joints: Joints::new(joints),
            tuning,
            gravity,
            tree: Tree::EMPTY,
            body_pool: Pool::EMPTY,
            shape_pool: Pool::EMPTY,
            first_awake: NONE,
            disturbed: false,
            regroup: false,
            recheck_islands: false,
            report: StepReport::CLEAN,
            settings,
        })
    }

    /// The settings in use.
    pub fn settings(&self) -> Settings<D> {
        self.settings
    }

    /// Changes the settings, all but the `id`, and wakes every body.
    pub fn set_settings(&mut self, settings: Settings<D>) -> Result<(), Error> {
        if settings.id != self.settings.id {
            return Err(Error::Invalid("a world's id cannot change"));
        }
        let (tuning, gravity) = settings.resolve()?;
        // Stored impulses are those of a substep.
        let ratio = tuning.h / self.tuning.h;
        self.contacts.iter_mut().for_each(|contact| contact.scale_impulses(ratio));
        (self.settings, self.tuning, self.gravity) = (settings, tuning, gravity);
        (0..self.body_pool.end).for_each(|index| self.disturb(index));
        Ok(())
    }

    /// The length of a step in seconds.
    pub fn dt(&self) -> f32 {
        self.tuning.dt
    }

    /// World units in a metre.
    pub fn length_unit(&self) -> f32 {
        self.settings.length_unit
    }

    /// The field of gravity.
    pub fn gravity(&self) -> Gravity<D> {
        self.gravity
    }

    /// Changes gravity. If it differs from what it was, every body wakes.
    pub fn set_gravity(&mut self, gravity: impl Into<Gravity<D>>) -> Result<(), Error> {
        let gravity = gravity.into().checked()?;
        self.settings.gravity = Some(gravity);
        if gravity != self.gravity {
            self.gravity = gravity;
            (0..self.body_pool.end).for_each(|index| self.rouse(index));
        }
        Ok(())
    }

    /// How many slots a buffer has.
    pub fn capacity(&self, buffer: Buffer) -> usize {
        match buffer {
            Buffer::Bodies => self.bodies.len(),
            Buffer::Shapes => self.shapes.len(),
            Buffer::Contacts => self.contacts.slots.len(),
            Buffer::Joints => self.joints.capacity(),
            Buffer::Events => self.events.slots.len(),
        }
    }

    /// The most slots of a buffer that have been in use at once. A store of just that size runs the same.
    pub fn high_water(&self, buffer: Buffer) -> usize {
        match buffer {
            Buffer::Bodies => self.body_pool.end.into(),
            Buffer::Shapes => self.shape_pool.end.into(),
            Buffer::Contacts => self.contacts.high_water,
            Buffer::Joints => self.joints.high_water(),
            Buffer::Events => self.events.high_water,
        }
    }

    /// A digest of every body's pose, velocity and sleep. Two worlds that have had the same calls have the same
    /// one on any target, if their [`SIMULATION_VERSION`](crate::SIMULATION_VERSION) is the same.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Hasher::NEW;
        for body in self.bodies() {
            hasher.vector(body.position());
            hasher.rotation(body.rotation());
            hasher.vector(body.velocity());
            hasher.vector(body.angular_velocity());
            hasher.word(body.is_asleep().into());
        }
        hasher.finish()
    }
}
