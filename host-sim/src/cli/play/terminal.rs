//! Plays an app with the keyboard.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use console::{Key, Term};
use mote_physics::Clock;

use super::firmware::apps::{App, DT, Frame, Input};
use super::{BRAILLE, HALF_BLOCKS, picture};
use crate::error::{Error, Result};

/// A terminal tells of presses and repeats, never of releases. So a press holds its key for this many steps, which
/// is about as long as a keyboard waits before it repeats.
const FIRST_HOLD: u32 = 24;
const REPEAT_HOLD: u32 = 8;

const HELP: &str = "arrows or WASD: play   R: start again   Q: quit";

pub(super) fn play(app: &mut dyn App) -> Result<()> {
    let terminal = Term::stdout();
    if !terminal.is_term() || !io::stdin().is_terminal() {
        return Err(Error::plain("playing needs a terminal; without one, give --keys"));
    }
    // Onto the alternate screen without a cursor, and back.
    terminal.write_str("\x1b[?1049h\x1b[?25l").map_err(Error::plain)?;
    let played = play_on(&terminal, app, &read_keys());
    terminal.write_str("\x1b[?25h\x1b[?1049l").map_err(Error::plain)?;
    played
}

/// The keys, up to one that quits. The terminal is raw only while a key is awaited, so it is then as it was before.
fn read_keys() -> Receiver<Key> {
    let (sender, keys) = mpsc::channel();
    thread::spawn(move || {
        while let Ok(key) = Term::stdout().read_key_raw()
            && !matches!(key, Key::Char('q' | 'Q') | Key::Escape | Key::CtrlC)
            && sender.send(key).is_ok()
        {}
    });
    keys
}

fn play_on(terminal: &Term, app: &mut dyn App, keys: &Receiver<Key>) -> Result<()> {
    let (mut clock, mut then) = (Clock::new(DT).map_err(Error::plain)?, Instant::now());
    // The steps for which left, right, up and down are still held.
    let mut holds = [0_u32; 4];
    loop {
        loop {
            match keys.try_recv() {
                Ok(Key::Char('r' | 'R')) => app.restart().map_err(Error::plain)?,
                Ok(key) => press(&mut holds, &key),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return Ok(()),
            }
        }
        let now = Instant::now();
        for _ in 0..clock.tick((now - then).as_micros().try_into().unwrap_or(u32::MAX)).steps {
            let [left, right, up, down] = holds.map(|steps| steps > 0);
            app.step(&Input { left, right, up, down, tilt: None }).map_err(Error::plain)?;
            holds = holds.map(|steps| steps.saturating_sub(1));
        }
        then = now;

        let (rows, columns) = terminal.size();
        let is_large = usize::from(columns) >= Frame::WIDTH && usize::from(rows) > Frame::HEIGHT / 2;
        let lines = picture(app, if is_large { &HALF_BLOCKS } else { &BRAILLE });
        let lines: String = (1..).zip(lines).map(|(row, line)| format!("\x1b[{row}H\x1b[2K{line}")).collect();
        terminal.write_str(&format!("{lines}\r\n{HELP}\x1b[J")).map_err(Error::plain)?;
        thread::sleep(Duration::from_secs_f32(2.0 * DT).saturating_sub(now.elapsed()));
    }
}

fn press(holds: &mut [u32; 4], key: &Key) {
    let arrow = match key {
        Key::ArrowLeft | Key::Char('a' | 'A') => 0,
        Key::ArrowRight | Key::Char('d' | 'D') => 1,
        Key::ArrowUp | Key::Char('w' | 'W' | ' ') => 2,
        Key::ArrowDown | Key::Char('s' | 'S') => 3,
        _ => return,
    };
    holds[arrow] = if holds[arrow] > 0 { holds[arrow].max(REPEAT_HOLD) } else { FIRST_HOLD };
    holds[arrow ^ 1] = 0;
    // Only the last key repeats, so one that crosses it is kept held: a jump does not end a run.
    for crossing in [arrow ^ 2, arrow ^ 3] {
        if holds[crossing] > 0 && arrow >= 2 {
            holds[crossing] = 2 * FIRST_HOLD;
        }
    }
}
