//! A world's store on the heap.

use mote_physics::{BodySlot, Buffers, ContactSlot, Dim, Error, EventSlot, JointSlot, Settings, ShapeSlot, World};

use crate::Capacity;

/// A store whose sizes are chosen at run time. A world in it gives the same bits as one in a static store.
///
/// ```
/// use host_sim::{Capacity, Storage};
/// use mote_physics::{Body, D2, Settings, Shape};
///
/// let mut storage = Storage::<D2>::new(Capacity::new(10_000, 40_000));
/// let mut world = storage.world(Settings::default())?;
/// let ball = world.add_body(Body::dynamic(Shape::circle(0.5)))?;
/// world.step();
/// assert!(world.body(ball)?.position().y < 0.0);
/// # Ok::<(), mote_physics::Error>(())
/// ```
pub struct Storage<'a, D: Dim> {
    bodies: Vec<BodySlot<D>>,
    shapes: Vec<ShapeSlot<'a, D>>,
    contacts: Vec<ContactSlot<D>>,
    joints: Vec<JointSlot<D>>,
    events: Vec<EventSlot<D>>,
}

impl<'a, D: Dim> Storage<'a, D> {
    /// An empty store.
    pub fn new(capacity: Capacity) -> Self {
        fn slots<T>(count: usize, empty: impl FnMut() -> T) -> Vec<T> {
            std::iter::repeat_with(empty).take(count).collect()
        }
        Self {
            bodies: slots(capacity.bodies, || BodySlot::EMPTY),
            shapes: slots(capacity.shapes, || ShapeSlot::EMPTY),
            contacts: slots(capacity.contacts, || ContactSlot::EMPTY),
            joints: slots(capacity.joints, || JointSlot::EMPTY),
            events: slots(capacity.events, || EventSlot::EMPTY),
        }
    }

    /// An empty world in this store.
    pub fn world(&'a mut self, settings: Settings<D>) -> Result<World<'a, D>, Error> {
        let Self { bodies, shapes, contacts, joints, events } = self;
        World::from_buffers(Buffers::new(bodies, shapes, contacts, joints, events), settings)
    }
}
