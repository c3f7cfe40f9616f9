//! The cores, and the QEMU machines that have them.

use std::fmt;

/// A Cortex-M core that a scene can run on, under QEMU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Core {
    /// Cortex-M0 or M0+, without an FPU
    M0,
    /// Cortex-M3, without an FPU
    M3,
    /// Cortex-M4 with an FPU
    M4,
    /// Cortex-M7 with an FPU
    M7,
    /// Cortex-M33 with an FPU
    M33,
}

impl Core {
    /// Every core.
    pub const ALL: &'static [Self] = &[Self::M0, Self::M3, Self::M4, Self::M7, Self::M33];

    /// The Rust target that its firmware is compiled for.
    pub const fn rust_target(self) -> &'static str {
        match self {
            Self::M0 => "thumbv6m-none-eabi",
            Self::M3 => "thumbv7m-none-eabi",
            Self::M4 | Self::M7 => "thumbv7em-none-eabihf",
            Self::M33 => "thumbv8m.main-none-eabihf",
        }
    }

    /// The machine that holds any image that links. There is no such M0, but an M3 runs the same instructions.
    pub(super) const fn large_machine(self) -> Machine {
        let name = match self {
            Self::M0 | Self::M3 => "mps2-an385",
            Self::M4 => "mps2-an386",
            Self::M7 => "mps2-an500",
            Self::M33 => "mps2-an505",
        };
        Machine { name, icount_shift: 7 }
    }

    /// The model of a real microcontroller with this core, where QEMU has one.
    pub(super) const fn small_machine(self) -> Option<(Machine, Memory)> {
        match self {
            Self::M0 => Some((Machine { name: "microbit", icount_shift: 7 }, Memory::kib(16, 256))),
            Self::M3 => Some((Machine { name: "lm3s6965evb", icount_shift: 8 }, Memory::kib(64, 256))),
            Self::M4 | Self::M7 | Self::M33 => None,
        }
    }
}

impl fmt::Display for Core {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Machine {
    pub name: &'static str,
    /// An instruction takes 2^shift ns. Counts are exact when that is more than two ticks of the machine's clock.
    pub icount_shift: u8,
}

/// Sizes in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Memory {
    pub ram: u32,
    pub flash: u32,
}

impl Memory {
    pub const fn kib(ram: u32, flash: u32) -> Self {
        Self { ram: ram * 1024, flash: flash * 1024 }
    }
}
