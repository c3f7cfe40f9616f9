//! The lid-driven cavity at Reynolds number 100, from the public grid operations alone.
//!
//! A unit square of fluid is stirred by its top wall, which slides to the right at unit speed. This prints u on the
//! vertical centre line beside the values of Ghia, Ghia and Shin (1982).
//!
//! `cargo run --release -p mote-physics --example cavity`

use mote_physics::grid::{Boundary, Grid, SolveLimits};
use mote_physics::{Error, Vec2};

const N: usize = 32;
const H: f32 = 1.0 / N as f32;
const VISCOSITY: f32 = 1.0 / 100.0;
/// Explicit viscosity is stable up to H²/(4·VISCOSITY).
const DT: f32 = 0.02;
const STEPS: usize = 750;

/// (y, u) on the line x = 0.5.
const PUBLISHED: [(f32, f32); 8] = [
    (0.9531, 0.68717),
    (0.8516, 0.23151),
    (0.7344, 0.00332),
    (0.6172, -0.13641),
    (0.4531, -0.21090),
    (0.2813, -0.15662),
    (0.1719, -0.10150),
    (0.0547, -0.03717),
];

fn main() -> Result<(), Error> {
    let flow = Cavity::solve()?;
    println!("     y        u  published");
    for (y, published) in PUBLISHED {
        println!("{y:.4} {:8.4} {published:10.4}", flow.u_at(y)?);
    }
    println!("least u: {:.4}", flow.least_u()?);
    Ok(())
}

struct Cavity {
    grid: Grid,
    velocity: Vec<f32>,
}

impl Cavity {
    fn solve() -> Result<Self, Error> {
        let grid = Grid::new_2d([N, N], [H, H])?;
        let [mut velocity, mut next, mut back] = [(); 3].map(|()| vec![0.0; grid.face_count()]);
        let mut potential = vec![0.0; grid.cell_count()];
        let mut scratch = vec![0.0; grid.projection_scratch_len()];
        for _ in 0..STEPS {
            // Plain advection blurs like a viscosity of its own. Going there and back shows twice that error, and
            // taking it off is MacCormack's method.
            grid.advect_faces(&velocity, DT, &velocity, &mut next)?;
            grid.advect_faces(&velocity, -DT, &next, &mut back)?;
            for ((next, start), back) in next.iter_mut().zip(&velocity).zip(&back) {
                *next += 0.5 * (start - back);
            }
            add_viscosity(&grid, &velocity, &mut next)?;
            grid.project(&mut next, None, &mut potential, &mut scratch, SolveLimits::DEFAULT.tolerance(1e-3))?;
            std::mem::swap(&mut velocity, &mut next);
        }
        Ok(Self { grid, velocity })
    }

    fn u_at(&self, y: f32) -> Result<f32, Error> {
        Ok(self.grid.sample_faces(&self.velocity, Vec2::new(0.5, y))?.x)
    }

    fn least_u(&self) -> Result<f32, Error> {
        (0..N).try_fold(0.0, |least, j| Ok(self.u_at((j as f32 + 0.5) * H)?.min(least)))
    }
}

/// Adds dt·ν·∇²`velocity` to `out`. Each component's faces are the cells of a grid of their own.
fn add_viscosity(grid: &Grid, velocity: &[f32], out: &mut [f32]) -> Result<(), Error> {
    let [u, v, _] = grid.components(velocity)?;
    let [new_u, new_v, _] = grid.components_mut(out)?;
    for (size, old, new) in [([N + 1, N], u, &mut *new_u), ([N, N + 1], v, &mut *new_v)] {
        let mut bend = vec![0.0; old.len()];
        Grid::new_2d(size, [H, H])?.laplacian(Boundary::Neumann, old, &mut bend)?;
        new.iter_mut().zip(bend).for_each(|(new, bend)| *new -= DT * VISCOSITY * bend);
    }

    // The Neumann Laplacian lets the fluid slip. A wall half a cell away drags it toward the wall's own speed.
    let drag = 2.0 * DT * VISCOSITY / (H * H);
    for n in 0..=N {
        for (face, wall) in [(grid.u_index(n, 0, 0)?, 0.0), (grid.u_index(n, N - 1, 0)?, 1.0)] {
            new_u[face] += drag * (wall - u[face]);
        }
        for face in [grid.v_index(0, n, 0)?, grid.v_index(N - 1, n, 0)?] {
            new_v[face] -= drag * v[face];
        }
    }
    Ok(())
}

#[test]
fn the_centre_line_matches_the_published_one() -> Result<(), Error> {
    let flow = Cavity::solve()?;
    let least = flow.least_u()?;
    assert!((least / -0.21 - 1.0).abs() < 0.05, "least u is {least}");
    for (y, published) in PUBLISHED {
        assert!((flow.u_at(y)? - published).abs() < 0.01, "u at {y} is {}", flow.u_at(y)?);
    }
    Ok(())
}
