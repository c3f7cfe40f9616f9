//! Puts a drawing on an embedded-graphics display.

use embedded_graphics::prelude::{DrawTarget, Pixel, Point, PointsIter};
use embedded_graphics::primitives::{self, Rectangle};

use super::Drawing;
use crate::math::{Aabb, Pose, Rotation, Space, Vec2, Vector, max, min};
use crate::{Dim, World};

/// Shows the world on a display, in parallel projection. Unless it is turned, X is to the right and Y is up.
///
/// ```
/// use embedded_graphics::mock_display::MockDisplay;
/// use embedded_graphics::pixelcolor::BinaryColor;
/// use embedded_graphics::prelude::Point;
/// use mote_physics::draw::{Camera, Drawing};
/// use mote_physics::{Body, Settings, Shape, Storage2, World};
///
/// let mut storage = Storage2::<4, 4>::EMPTY;
/// let mut world = World::new(&mut storage, Settings::default())?;
/// world.add_body(Body::dynamic(Shape::rect(2.0, 1.0)))?;
///
/// let mut display = MockDisplay::new();
/// display.set_allow_overdraw(true);
/// let Ok(()) = world.draw_on(&mut display, &Camera::new([0.0, 0.0], 10.0), &Drawing::DEFAULT, BinaryColor::On);
/// assert_eq!(display.get_pixel(Point::new(42, 27)), Some(BinaryColor::On));
/// # Ok::<(), mote_physics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera<D: Space> {
    center: D::Vector,
    scale: f32,
    rotation: Option<D::Rotation>,
}

impl<D: Space> Camera<D> {
    /// A camera that has `center` in the middle of the display.
    pub fn new(center: impl Into<D::Vector>, pixels_per_unit: f32) -> Self {
        Self { center: center.into(), scale: pixels_per_unit, rotation: None }
    }

    /// Turns the camera. In 3D it looks along its own −Z.
    #[must_use]
    pub fn rotation(self, rotation: impl Into<D::Rotation>) -> Self {
        Self { rotation: Some(rotation.into()), ..self }
    }

    /// The pixel that shows a point of the world, on a display with this bounding box. It may lie outside that.
    pub fn pixel(&self, screen: &Rectangle, point: D::Vector) -> Point {
        round(screen, self.project(point))
    }

    /// Draws the visible part of a line of the world.
    pub fn draw_line<T: DrawTarget>(
        &self,
        target: &mut T,
        from: D::Vector,
        to: D::Vector,
        color: T::Color,
    ) -> Result<(), T::Error> {
        let screen = target.bounding_box();
        let Some([from, to]) = clip([self.project(from), self.project(to)], half_size(&screen)) else { return Ok(()) };
        let points = primitives::Line::new(round(&screen, from), round(&screen, to)).points();
        let last = screen.bottom_right().unwrap_or(screen.top_left);
        let (xs, ys) = (screen.top_left.x..=last.x, screen.top_left.y..=last.y);
        target.draw_iter(points.filter(|at| xs.contains(&at.x) && ys.contains(&at.y)).map(|at| Pixel(at, color)))
    }

    /// In pixels from the middle, with Y up.
    #[inline(never)]
    fn project(&self, point: D::Vector) -> Vec2 {
        let arm = point - self.center;
        let seen = self.rotation.map_or(arm, |rotation| rotation.unrotate(arm));
        Vec2::new(seen.get(0), seen.get(1)) * self.scale
    }
}

impl<D: Dim> World<'_, D> {
    /// Draws the world on a display, in one colour. It stops at the display's first error.
    ///
    /// For a colour for each kind of line, call [`Camera::draw_line`] from [`draw`](Self::draw).
    pub fn draw_on<T: DrawTarget>(
        &self,
        target: &mut T,
        camera: &Camera<D>,
        drawing: &Drawing<D>,
        color: T::Color,
    ) -> Result<(), T::Error> {
        let mut drawing = *drawing;
        // A 3D view has no end in depth, so no box holds it.
        if D::Vector::LEN == 2 && drawing.region.is_none() {
            let half = (half_size(&target.bounding_box()) / camera.scale).abs_each();
            let pose = Pose { position: camera.center, rotation: camera.rotation.unwrap_or(D::Rotation::IDENTITY) };
            drawing.region =
                Some(Aabb::around(D::Vector::ZERO, D::Vector::from_fn(|i| half.get(i))).transformed(&pose));
        }
        let mut result = Ok(());
        self.draw(&drawing, |line| {
            if result.is_ok() {
                result = camera.draw_line(target, line.from, line.to, color);
            }
        });
        result
    }
}

/// With a pixel to spare.
fn half_size(screen: &Rectangle) -> Vec2 {
    Vec2::new((screen.size.width / 2 + 1) as f32, (screen.size.height / 2 + 1) as f32)
}

fn round(screen: &Rectangle, at: Vec2) -> Point {
    let along = |start: i32, size: u32, offset: f32| {
        start.saturating_add_unsigned(size / 2).saturating_add((offset + 0.5_f32.copysign(offset)) as i32)
    };
    Point::new(along(screen.top_left.x, screen.size.width, at.x), along(screen.top_left.y, screen.size.height, -at.y))
}

/// The part of a line within ±`half`, by Liang and Barsky's method. A line of any length thus takes bounded time.
fn clip([from, to]: [Vec2; 2], half: Vec2) -> Option<[Vec2; 2]> {
    if [from, to].iter().all(|end| end.all(half, |at, half| at.abs() <= half)) {
        return Some([from, to]);
    }
    let (along, mut enter, mut leave) = (to - from, 0.0, 1.0);
    for (start, along, half) in [(from.x, along.x, half.x), (from.y, along.y, half.y)] {
        if !along.is_finite() || (along == 0.0 && start.abs() > half) {
            return None;
        } else if along != 0.0 {
            let (a, b) = ((-half - start) / along, (half - start) / along);
            (enter, leave) = (max(enter, min(a, b)), min(leave, max(a, b)));
        }
    }
    // Rounding can leave the ends of a very long line far outside.
    (enter <= leave).then(|| [enter, leave].map(|t| (from + along * t).min_each(half).max_each(-half)))
}
