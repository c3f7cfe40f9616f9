//! Runs the kernel's `robot` example. Prints the mean and the greatest number of instructions in a step, and the
//! greatest in a run of the controller.

#![no_std]
#![no_main]

#[path = "../../../kernel/examples/robot/robot.rs"]
mod robot;

use mote_harness::{count, entry, fail, finish};
use mote_physics::Error;
use robot::{Robot, STEPS, Store};
use static_cell::ConstStaticCell;

fn run() -> Result<bool, Error> {
    static STORE: ConstStaticCell<Store> = ConstStaticCell::new(Store::EMPTY);
    let mut robot = Robot::new(STORE.take())?;
    let (mut sum, mut worst, mut controller, mut clean) = (0, 0, 0, true);
    for step in 0..STEPS {
        controller = count(|| clean &= robot.prepare(step).is_ok()).max(controller);
        let cost = count(|| clean &= robot.world.step().is_clean());
        (sum, worst) = (sum + cost, cost.max(worst));
    }
    semihosting::println!("{} {} {}", sum / STEPS, worst, controller);
    Ok(clean && robot.has_arrived()?)
}

#[entry]
fn main() -> ! {
    if run() == Ok(true) { finish() } else { fail("the robot has missed its goal") }
}
