//! Runs the integrators, the grid operations and the liquid, and digests every bit of their results.
//!
//! The same text is compiled for the desktop and into firmware, so it uses only `core` and the kernel.

use core::hint::black_box;

use mote_physics::grid::{Boundary, Grid, Liquid, LiquidSettings, LiquidStorage, SolveLimits, cell_slots};
use mote_physics::math::{Sym3, sin};
use mote_physics::numeric::*;
use mote_physics::{Error, Vec2, Vec3};

/// One line for each part, so that a difference says where it is.
pub fn digests() -> Result<[(&'static str, u64); 5], Error> {
    Ok([
        ("integrators", integrators()?),
        ("rigid body", rigid_body()?),
        ("2D grid", grid_operations(Grid::new_2d(black_box([9, 6]), [0.1, 0.23])?)?),
        ("3D grid", grid_operations(Grid::new(black_box([5, 4, 3]), [0.3, 0.1, 0.17])?)?),
        ("liquid", liquid()?),
    ])
}

struct Digest(u64);

impl Digest {
    fn add(&mut self, values: &[f32]) {
        for value in values {
            self.0 = (self.0 ^ u64::from(value.to_bits())).wrapping_mul(0x0100_0000_01b3).rotate_left(29);
        }
    }

    fn add_vector(&mut self, v: Vec3) {
        self.add(&[v.x, v.y, v.z]);
    }
}

fn integrators() -> Result<u64, Error> {
    let lorenz = |y: &[f32], slope: &mut [f32]| {
        slope.copy_from_slice(&[10.0 * (y[1] - y[0]), y[0] * (28.0 - y[2]) - y[1], y[0] * y[1] - 2.5 * y[2]]);
    };
    let (mut digest, mut y, mut scratch) = (Digest(1), black_box([1.0, 2.0, 20.0]), [0.0; 9]);
    let (mut x, mut v, mut a) = black_box(([2.0], [0.0], [-sin(2.0)]));
    for _ in 0..200 {
        let dt = cfl_step(0.3, 0.5, 10.0 + y[2])?;
        rk2(&mut y, dt, &mut scratch, lorenz)?;
        rk4(&mut y, dt, &mut scratch, lorenz)?;
        semi_implicit_euler(&mut x, &mut v, &a, dt)?;
        velocity_verlet(&mut x, &mut v, &mut a, dt, |x, a| a[0] = -sin(x[0]))?;
        baumgarte(&mut x[0], &mut v[0], 1.0, y[0], 1e-3, 1e-5, dt)?;
        digest.add(&[y[0], y[1], y[2], x[0], v[0]]);
    }
    Ok(digest.0)
}

fn rigid_body() -> Result<u64, Error> {
    let inertia = black_box(Sym3 { diagonal: Vec3::new(6.5, 5.0, 2.5), off_diagonal: Vec3::new(0.3, -0.2, 0.1) });
    let (mut digest, mut body) = (Digest(1), RigidState::REST);
    // The torque spins it up past the speed at which the gyroscopic step is divided.
    for _ in 0..200 {
        rigid_step(&mut body, 6.0, &inertia, Vec3::new(1.0, -9.0, 0.3), Vec3::new(60.0, 9.0, -4.0), 0.02)?;
        let turned = world_inertia(body.rotation, &inertia)?;
        digest.add_vector(angular_velocity_from_momentum(&turned, body.position));
        digest.add(&[kinetic_energy(6.0, body.velocity, &inertia, body.angular_velocity)?]);
    }
    Ok(digest.0)
}

fn grid_operations(grid: Grid) -> Result<u64, Error> {
    let (n, limits, mut digest) = (grid.cell_count(), SolveLimits::DEFAULT, Digest(1));
    let [a, b] = &mut [1.7, 0.0].map(|k| core::array::from_fn::<_, 256, _>(|i| sin(k * (i * i % 97) as f32)));
    let (velocity, faces) = (&mut a[..grid.face_count()], &mut b[..grid.face_count()]);
    let [a, b] = &mut [[0.0; 64]; 2];
    let (cells, x, scratch) = (&mut a[..n], &mut b[..n], &mut [0.0; 256]);

    grid.divergence(velocity, cells)?;
    for boundary in [Boundary::Neumann, Boundary::Dirichlet] {
        let entries = grid.laplacian_entry_count(boundary);
        let (row_starts, columns, values) = (&mut [0; 65][..=n], &mut [0; 400][..entries], &mut [0.0; 400][..entries]);
        grid.assemble_laplacian(boundary, row_starts, columns, values)?.multiply(cells, x)?;
        digest.add(x);
        grid.laplacian(boundary, cells, x)?;
        digest.add(x);
        grid.move_boundary_values(cells)?;
        let report = grid.solve_poisson(boundary, cells, x, scratch, limits)?;
        digest.add(x);
        digest.add(&[report.residual, report.iterations as f32]);
    }
    grid.gradient(x, faces)?;
    digest.add(faces);

    let solid: [bool; 64] = core::array::from_fn(|i| i % 11 == 3);
    grid.advect_faces(velocity, 0.13, velocity, faces)?;
    grid.project(faces, Some(&solid[..n]), x, scratch, limits)?;
    digest.add(faces);
    grid.curl_z(faces, cells)?;
    grid.advect_cells(faces, 0.13, cells, x)?;
    digest.add(x);
    let point = Vec3::new(0.77, 0.31, 0.2);
    digest.add_vector(grid.sample_faces(faces, point)? * grid.sample_cells(x, point)?);
    Ok(digest.0)
}

/// Solid cells, and a gravity that needs substeps: what the bundled scene does not have.
fn liquid() -> Result<u64, Error> {
    let mut storage = LiquidStorage::<{ cell_slots(10, 8) }, 70>::EMPTY;
    let mut liquid = Liquid::new(&mut storage, black_box(LiquidSettings::new([10, 8], 0.02)))?;
    liquid.set_solid(2, 1, true)?;
    liquid.fill([0.0, 0.0], [0.09, 0.11], 70)?;
    for step in 0..40 {
        liquid.set_solid(6, 0, step > 20)?;
        liquid.step(0.02, Vec2::new(25.0 * sin(0.3 * step as f32), -9.81))?;
    }
    Ok(liquid.state_hash())
}
