//! The stable records of settings, shapes and events. The order of their fields is part of the format.

use crate::dynamics::Dim;
use crate::math::{Pose, Space, Vector};
use crate::wire::Wire;
use crate::world::event::{Detail, Event, Touch};
use crate::world::shapes::Attached;
use crate::world::{BodyId, Gravity, JointId, Mix, Settings};

impl<D: Space> Gravity<D> {
    fn transfer(wire: &mut Wire, gravity: &mut Self) {
        let (kind, mut center, mut strength) = match *gravity {
            Self::Uniform(acceleration) => (0, acceleration, 0.0),
            Self::Central { center, strength } => (1, center, strength),
            Self::InverseSquare { center, strength } => (2, center, strength),
        };
        let kind = wire.count(kind, 2);
        wire.finite(&mut center);
        wire.finite(&mut strength);
        *gravity = match kind {
            0 => Self::Uniform(center),
            1 => Self::Central { center, strength },
            _ => Self::InverseSquare { center, strength },
        };
    }
}

impl<D: Space> Settings<D> {
    pub(super) fn transfer(&mut self, wire: &mut Wire) {
        for value in [&mut self.dt, &mut self.length_unit, &mut self.sleep_time] {
            wire.finite(value);
        }
        wire.option(&mut self.gravity, Gravity::Uniform(D::Vector::ZERO), Gravity::transfer);
        for value in [&mut self.slop, &mut self.bounce_threshold, &mut self.sleep_speed] {
            wire.option(value, 0.0, Wire::finite);
        }
        wire.short(&mut self.id);
        wire.byte(&mut self.substeps);
        wire.flag(&mut self.sleep);
        for mix in [&mut self.friction_mix, &mut self.restitution_mix] {
            wire.choice(mix, &[Mix::Mean, Mix::Min, Mix::Max, Mix::Product]);
        }
    }
}

impl<D: Dim> Attached<'_, D> {
    /// All but the shape itself.
    pub(super) fn transfer(&mut self, wire: &mut Wire) {
        wire.flag(&mut self.offset);
        if self.offset {
            wire.pose(&mut self.pose);
        } else {
            self.pose = Pose::IDENTITY;
        }
        for value in [&mut self.friction, &mut self.restitution, &mut self.density] {
            wire.size(value);
        }
        // Inverted, because most shapes are in all layers.
        for layers in [&mut self.layers, &mut self.collides_with] {
            let mut missing = !*layers;
            wire.word(&mut missing);
            *layers = !missing;
        }
        wire.flag(&mut self.sensor);
        wire.flag(&mut self.is_one_way);
        if self.is_one_way {
            wire.finite(&mut self.one_way);
        }
    }
}

impl<D: Space> Event<D> {
    pub(in crate::world) fn transfer(&mut self, wire: &mut Wire) {
        for ((body, user_data), part) in self.bodies.iter_mut().zip(&mut self.user_data).zip(&mut self.parts) {
            let mut bits = body.to_bits();
            wire.long(&mut bits);
            *body = BodyId::from_bits(bits);
            wire.word(user_data);
            wire.short(part);
        }
        let zero = D::Vector::ZERO;
        let mut touch =
            self.touch().unwrap_or(Touch { point: zero, normal: zero, penetration: 0.0, approach_speed: 0.0 });
        let mut joint = self.joint().map_or(0, JointId::to_bits);
        let kind = match self.detail {
            Detail::Stop => 0,
            Detail::SensorStart => 1,
            Detail::SensorStop => 2,
            Detail::Start(_) => 3,
            Detail::Break(_) => 4,
        };
        self.detail = match wire.count(kind, 4) {
            0 => Detail::Stop,
            1 => Detail::SensorStart,
            2 => Detail::SensorStop,
            3 => {
                wire.finite(&mut touch.point);
                wire.finite(&mut touch.normal);
                wire.number(&mut touch.penetration);
                wire.number(&mut touch.approach_speed);
                Detail::Start(touch)
            }
            _ => {
                wire.long(&mut joint);
                Detail::Break(JointId::from_bits(joint))
            }
        };
    }
}
