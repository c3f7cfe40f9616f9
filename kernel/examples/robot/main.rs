//! A two-wheeled robot at 500 Hz, balanced by a controller that reads its wheel angles and the motion of its chassis,
//! and answers with a torque for each wheel.
//!
//! `cargo run --release -p mote-physics --example robot`

mod robot;

use mote_physics::Error;
use robot::{RATE, Robot, STEPS, Store};

fn main() -> Result<(), Error> {
    let mut store = Store::EMPTY;
    let mut robot = Robot::new(&mut store)?;
    println!("time (s)  travel (m)  lean (rad)");
    for step in 0..STEPS {
        if step % (RATE / 4) == 0 {
            let (at, lean) = robot.state()?;
            println!("{:8.2} {:11.3} {lean:11.3}", step as f32 / RATE as f32, at.x);
        }
        robot.prepare(step)?;
        robot.world.step();
    }
    println!("{}", if robot.has_arrived()? { "it stands at the goal" } else { "it has missed the goal" });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_upright_and_arrives() -> Result<(), Error> {
        let mut store = Store::EMPTY;
        let mut robot = Robot::new(&mut store)?;
        for step in 0..STEPS {
            robot.prepare(step)?;
            assert!(robot.world.step().is_clean());
            assert!(robot.state()?.1.abs() < 0.2, "at step {step}");
        }
        assert!(robot.has_arrived()?, "{:?}", robot.state());
        Ok(())
    }

    #[test]
    fn it_falls_without_its_controller() -> Result<(), Error> {
        let mut store = Store::EMPTY;
        let mut robot = Robot::new(&mut store)?;
        for _ in 0..RATE / 4 {
            robot.world.step();
        }
        assert!(robot.state()?.1 > 0.5);
        Ok(())
    }
}
