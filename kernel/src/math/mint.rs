//! Conversions to and from `mint`, and so to and from glam and nalgebra.

use super::{Quat, Vec2, Vec3};

macro_rules! through_array {
    ($($ours:ty = $theirs:ty, $len:literal;)+) => {$(
        impl From<$theirs> for $ours {
            fn from(value: $theirs) -> Self {
                Into::<[f32; $len]>::into(value).into()
            }
        }

        impl From<$ours> for $theirs {
            fn from(value: $ours) -> Self {
                <[f32; $len]>::from(value).into()
            }
        }
    )+};
}

through_array! {
    Vec2 = mint::Vector2<f32>, 2;
    Vec2 = mint::Point2<f32>, 2;
    Vec3 = mint::Vector3<f32>, 3;
    Vec3 = mint::Point3<f32>, 3;
    Quat = mint::Quaternion<f32>, 4;
}

#[test]
fn components_keep_their_places() {
    let q: mint::Quaternion<f32> = Quat::new(1.0, 2.0, 3.0, 4.0).into();
    assert_eq!((q.v.x, q.v.y, q.v.z, q.s), (1.0, 2.0, 3.0, 4.0));
    assert_eq!(Vec2::from(mint::Point2 { x: 1.0, y: 2.0 }), Vec2::new(1.0, 2.0));
}
